//! The subscripts that the language keeps within their extents, from addresses as the front ends write them.

use itertools::Itertools;

use super::Lowering;
use super::designators::Designators;
use crate::facts::{BinaryOp, Flag, SourceLanguage, UnaryOp, Value};
use crate::ir::body::{Id, Op};
use crate::ir::source_types::{Bound, Dimension};
use crate::ir::types::{Shape, Type};

/// A longer chain of `getelementptr`s, or of dimensions, is not followed.
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy)]
enum Number {
    Node(Id),
    Constant(i128),
}

/// The subscripts on the way to an address, each with its extent.
type Subscripts = Vec<(Number, Number)>;

impl Lowering<'_, '_> {
    pub(super) fn declare_subscripts(&mut self, mut designators: Option<Designators>) {
        let (facts, types) = (&self.facts, self.source_types());
        let pointers =
            facts.access.iter().map(|row| row.2).chain(facts.call_argument.iter().map(|row| row.2));
        let addresses = pointers.filter(|it| matches!(self.body[self.nodes[it.index()]].op, Op::Gep(_)));
        for pointer in addresses.unique().collect_vec() {
            let designator = designators.as_mut().and_then(|it| it.of(types, pointer, None));
            let dimensions = designator.as_ref().map_or(&[][..], |it| &it.path.dimensions);
            let id = self.nodes[pointer.index()];
            let found = match self.language {
                Some(SourceLanguage::Fortran) => self.fortran_subscripts(id, dimensions),
                _ => {
                    let has_variable_rows =
                        dimensions.iter().any(|it| !it.is_first && !matches!(it.extent, Bound::Constant(_)));
                    self.c_subscripts(
                        id,
                        designator
                            .as_ref()
                            .filter(|_| has_variable_rows)
                            .map(|it| self.nodes[it.base.index()]),
                    )
                }
            };
            for (index, extent) in found.unwrap_or_default() {
                let extent =
                    designators.as_ref().and_then(|it| self.signed_extent(extent, it)).unwrap_or(extent);
                let constants = self.constant_of(index).zip(self.constant_of(extent));
                if !constants.is_some_and(|(index, extent)| (0..extent).contains(&index)) {
                    let row = (pointer, self.value_of(index), self.value_of(extent));
                    self.facts.declared_subscript.push(row);
                }
            }
        }
    }

    /// clang extends an extent with zeros, as a signed one must be positive.
    fn signed_extent(&self, extent: Number, designators: &Designators) -> Option<Number> {
        let Number::Node(wide) = extent else { return None };
        let narrow =
            *self.body.operands(wide).first().filter(|_| self.body[wide].op == Op::Unary(UnaryOp::Zext))?;
        let is_declared_so = || {
            self.values[narrow.index()]
                .and_then(|it| designators.type_of(it))
                .is_some_and(|it| self.source_types().is_signed(it))
        };
        (self.body[narrow].flags.has(Flag::Nsw) || is_declared_so()).then_some(Number::Node(narrow))
    }

    fn constant_of(&self, number: Number) -> Option<i128> {
        match number {
            Number::Node(id) => {
                Some(crate::algebra::bits::signed(self.body.bits(id)?, self.body[id].ty.width()?))
            }
            Number::Constant(it) => Some(it),
        }
    }

    fn value_of(&mut self, number: Number) -> Value {
        match number {
            Number::Node(id) => self.value(id),
            Number::Constant(it) => self.number(it),
        }
    }

    /// The `getelementptr`s on the way to the pointer, first to last.
    fn chain(&self, pointer: Id) -> Vec<Id> {
        let is_step = |id: &Id| matches!(self.body[*id].op, Op::Gep(_)) && self.body[*id].ty.is_pointer();
        let chain = std::iter::successors(Some(pointer).filter(is_step), |&id| {
            Some(self.body.operands(id)[0]).filter(is_step)
        });
        chain.take(MAX_STEPS).collect_vec().into_iter().rev().collect()
    }

    fn operands_of(&self, id: Id, op: BinaryOp, flag: Flag) -> Option<(Id, Id)> {
        let (node, operands) = (&self.body[id], self.body.operands(id));
        (node.op == Op::Binary(op) && node.flags.has(flag) && node.ty.width().is_some())
            .then(|| (operands[0], operands[1]))
    }

    /// clang scales a subscript of an array of variable length by the product of the later extents.
    fn scaled(&self, index: Id) -> Option<(Id, Vec<Id>)> {
        let (subscript, mut product) = self.operands_of(index, BinaryOp::Mul, Flag::Nsw)?;
        let mut extents = Vec::new();
        while let Some((rest, extent)) =
            self.operands_of(product, BinaryOp::Mul, Flag::Nuw).filter(|_| extents.len() < MAX_STEPS)
        {
            extents.insert(0, extent);
            product = rest;
        }
        Some((subscript, [&[product][..], &extents].concat()))
    }

    /// Those of all dimensions but the first, if the pointer leads into such an array.
    pub(super) fn variable_extents(&self, pointer: Id) -> Vec<Id> {
        let scaled =
            self.chain(pointer).into_iter().find_map(|it| self.scaled(*self.body.operands(it).get(1)?));
        scaled.map_or(Vec::new(), |it| it.1)
    }

    /// An extent counts if its array is a variable, a row of another, or a member before the last. Arithmetic on a
    /// pointer may leave all arrays so far. `rows` is a base that is declared with rows of variable length.
    fn c_subscripts(&self, pointer: Id, rows: Option<Id>) -> Option<Subscripts> {
        let (body, chain) = (self.body, self.chain(pointer));
        let mut is_trusted =
            matches!(body[body.operands(*chain.first()?)[0]].op, Op::Global(_) | Op::Alloca { .. });
        let (mut found, mut extents, mut reached) = (Vec::new(), Vec::new(), None);
        for step in chain {
            let (Op::Gep(mut ty), &[base, first, ref further @ ..]) = (body[step].op, body.operands(step))
            else {
                continue;
            };
            let (constant, scaled) = (self.constant_of(Number::Node(first)), self.scaled(first));
            match (extents.split_first(), scaled) {
                (Some((&extent, later)), Some((subscript, own))) if own == later => {
                    found.push((Number::Node(subscript), Number::Node(extent)));
                    extents = own;
                }
                (Some((&extent, [])), scaled)
                    if further.is_empty() && scaled.as_ref().is_none_or(|it| it.1 != [extent]) =>
                {
                    found.push((Number::Node(first), Number::Node(extent)));
                    extents.clear();
                }
                (_, scaled) => {
                    extents = scaled.filter(|_| rows == Some(base)).map_or(Vec::new(), |it| it.1);
                    constant.is_none_or(i128::is_negative).then(|| found.clear());
                }
            }
            if body[step].block.is_some() && (further.is_empty() || constant != Some(0)) {
                is_trusted = matches!(body.types.shape(ty), Some(Shape::Array { .. }));
            } else if reached.is_some_and(|it| it != ty) {
                is_trusted = false;
            }
            for &index in further {
                body[index].ty.width()?;
                (ty, is_trusted) = match body.types.shape(ty)? {
                    &Shape::Array { length, element } => {
                        found.extend(
                            (is_trusted && length > 1)
                                .then_some((Number::Node(index), Number::Constant(length.into()))),
                        );
                        (element, true)
                    }
                    Shape::Struct { fields, .. } => {
                        let (own, later) =
                            fields.get(usize::try_from(body.bits(index)?).ok()?..)?.split_first()?;
                        (*own, !later.iter().all(|&it| self.may_be_padding(it)))
                    }
                    _ => return None,
                };
            }
            reached = body[step].block.and(Some(ty));
        }
        Some(found)
    }

    fn may_be_padding(&self, ty: Type) -> bool {
        let element =
            if let Some(&Shape::Array { element, .. }) = self.body.types.shape(ty) { element } else { ty };
        element.width() == Some(8)
    }

    /// flang adds a term `subscript * 1 * stride` for each dimension, and multiplies each stride by an extent to get
    /// the next. Constants are folded. The last extent counts only in a variable of a constant size.
    fn fortran_subscripts(&self, pointer: Id, declared: &[Dimension]) -> Option<Subscripts> {
        let (body, constant) = (self.body, |id: Id| self.constant_of(Number::Node(id)));
        let product = |id: Id| self.operands_of(id, BinaryOp::Mul, Flag::Nsw);
        let &[base, mut rest] = body.operands(pointer) else { return None };
        let mut terms = Vec::new();
        while let Some((term, inner)) =
            self.operands_of(rest, BinaryOp::Add, Flag::Nsw).filter(|_| terms.len() < MAX_STEPS)
        {
            terms.push(match product(term) {
                Some((subscript, stride)) if constant(subscript).is_some() => Some((subscript, stride)),
                Some((stepped, stride)) => {
                    Some((product(stepped).filter(|it| constant(it.1) == Some(1))?.0, stride))
                }
                None => constant(term).map(|_| None)?,
            });
            rest = inner;
        }
        let folded = constant(rest).filter(|_| terms.iter().any(Option::is_some))?;
        let own = &declared[declared.iter().rposition(|it| it.is_first).unwrap_or(0)..];
        let is_variable = matches!(body[base].op, Op::Global(_) | Op::Alloca { .. });
        let mut found = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            let outer = at.checked_sub(1).and_then(|it| terms[it]).map(|it| it.1);
            let ratio = || constant(outer?)?.checked_div(constant(term.as_ref()?.1)?).filter(|&it| it > 0);
            let extent = match (outer.and_then(product), own.get(at).map(|it| it.extent)) {
                (Some((_, extent)), _) => Some(Number::Node(extent)),
                (_, Some(Bound::Constant(extent))) if at > 0 || is_variable && extent > 1 => {
                    Some(Number::Constant(extent))
                }
                _ => ratio().map(Number::Constant),
            };
            found.extend(term.map(|it| Number::Node(it.0)).zip(extent));
        }
        if let Some((inner, extent)) = terms.last()?.and_then(|it| product(it.1)) {
            found.push((
                Number::Constant(if constant(inner) == Some(1) { folded } else { 0 }),
                Number::Node(extent),
            ));
        }
        Some(found)
    }
}
