//! Each pointer as a base, variable terms and a constant, and the one object that it leads back to.
//!
//! This needs no scalar evolution, so summaries and the search through memory can come before that.

use super::function::Function;
use super::handles::Value;
use super::objects::{Kind, Moment};
use crate::algebra::{Expr, Sign, bits};
use crate::facts::{self, Attribute, BinaryOp, Flag, Promise, UnaryOp};

/// How many operations of an index are compared.
const INDEX_DEPTH: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    /// The pointer that no `getelementptr` computes.
    pub base: Value<'a>,
    /// Equal terms are equal numbers, wherever the values in them are the same.
    pub terms: Option<Expr<'a>>,
    pub offset: i64,
    /// The greatest common divisor of the indices' scales.
    pub stride: u64,
    /// No step from the base wraps.
    pub is_true: bool,
}

impl<'a> Place<'a> {
    fn at(base: Value<'a>) -> Self {
        Place { base, terms: None, offset: 0, stride: 0, is_true: true }
    }

    /// How far the other lies after this one, modulo the width, if that is a constant.
    pub fn distance_to(self, other: Self) -> Option<u128> {
        let gap =
            (i128::from(other.offset) - i128::from(self.offset)) as u128 & bits::mask(self.base.width());
        (self.base == other.base && self.terms == other.terms).then_some(gap)
    }
}

/// What is known of the objects behind a phi or select.
#[derive(Clone, Copy, PartialEq)]
enum Behind<'a> {
    Nothing,
    One(Value<'a>),
    Several,
}

pub struct Places<'a> {
    function: &'a Function<'a>,
    /// Otherwise a place only says whether it has terms, and all look alike.
    compares_terms: bool,
    /// By value: what a load is known to give, or what a pointer is derived from at an unknown offset.
    equals: Vec<Option<Value<'a>>>,
    derived_from: Vec<Option<Value<'a>>>,
    places: Vec<Option<Place<'a>>>,
    /// By base.
    objects: Vec<Option<Behind<'a>>>,
    /// By object: when its address is first kept where others find it.
    escapes: Vec<Option<Moment>>,
    /// The pointers that go into a choice among several objects.
    pub blurred: Vec<Value<'a>>,
}

impl<'a> Places<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        Self::new(function, true)
    }

    /// For objects and constant offsets alone: no distance between two of its places means anything.
    pub fn rough(function: &'a Function<'a>) -> Self {
        Self::new(function, false)
    }

    fn new(function: &'a Function<'a>, compares_terms: bool) -> Self {
        let (facts, count) = (function.facts, function.facts.value.len());
        let mut derived_from = vec![None; count];
        let returned = facts.call_promise.iter().filter(|row| row.2 == Promise::Returned).filter_map(|row| {
            Some((
                row.0,
                function.value(row.0).arguments().find(|it| it.0 == row.1 && it.1.is_pointer())?.1.id,
            ))
        });
        for (pointer, base) in facts.derived_pointer.iter().copied().chain(returned) {
            derived_from[pointer.index()] = Some(function.value(base));
        }
        let (equals, places, objects, escapes) = (vec![None; count], Vec::new(), Vec::new(), Vec::new());
        let mut all = Places {
            function,
            compares_terms,
            equals,
            derived_from,
            places,
            objects,
            escapes,
            blurred: Vec::new(),
        };
        all.renew();
        all
    }

    /// Takes effect with the next `renew`.
    pub fn equate(&mut self, load: Value<'a>, value: Value<'a>) {
        self.equals[load.id.index()] = Some(value);
    }

    pub fn renew(&mut self) {
        let (function, count) = (self.function, self.equals.len());
        (self.places, self.objects) = (vec![None; count], vec![None; count]);
        let pointers =
            || function.facts.pointer.iter().map(|row| function.value(row.0)).filter(|it| it.is_live());
        let mut chain = Vec::new();
        for pointer in pointers() {
            let unplaced = |it: &Value<'a>| self.places[it.id.index()].is_none();
            chain.extend(std::iter::successors(Some(pointer), |&it| self.previous(it)).take_while(unplaced));
            while let Some(next) = chain.pop() {
                self.places[next.id.index()] = Some(self.placed(next));
            }
        }
        let merges: Vec<_> =
            pointers().filter(|it| self.place(*it).base == *it && self.is_merge(*it)).collect();
        self.find_objects(&merges);
    }

    /// The value itself, or else the earliest that it is known to equal.
    pub fn original(&self, value: Value<'a>) -> Value<'a> {
        std::iter::successors(Some(value), |&it| self.equal(it)).take(64).last().unwrap_or(value)
    }

    /// What was equated with a load, and not what an earlier search has left in the facts.
    pub fn equal(&self, value: Value<'a>) -> Option<Value<'a>> {
        self.equals[value.id.index()].or_else(|| value.copied().filter(|_| value.opcode() != "load"))
    }

    fn previous(&self, pointer: Value<'a>) -> Option<Value<'a>> {
        pointer.gep().map(|it| it.0).or_else(|| self.equal(pointer))
    }

    fn placed(&self, pointer: Value<'a>) -> Place<'a> {
        let own = Place::at(pointer);
        let Some((base, constant)) = pointer.gep() else {
            return self.equal(pointer).map_or(own, |it| self.place(it));
        };
        let (from, width) = (self.place(base), pointer.width());
        let terms = pointer.indices().fold(from.terms, |sum, (index, scale)| {
            if !self.compares_terms {
                return sum.or_else(|| Some(self.function.algebra.constant(0, width)));
            }
            let term = self.index(index, INDEX_DEPTH).resized(Sign::Signed, width).times(scale.into());
            Some(sum.map_or(term, |sum| sum + term))
        });
        let stride = pointer.indices().fold(from.stride, |all, it| bits::gcd(all.into(), it.1.into()) as u64);
        let offset = constant.checked_add(from.offset.into()).and_then(|it| it.try_into().ok());
        match offset.filter(|_| !terms.is_some_and(Expr::is_too_large)) {
            Some(offset) => {
                Place { terms, offset, stride, is_true: from.is_true && pointer.has(Flag::Nusw), ..from }
            }
            None => own,
        }
    }

    fn index(&self, index: Value<'a>, depth: u32) -> Expr<'a> {
        let (index, inner) = (self.original(index), |x: Value<'a>| self.index(x, depth - 1));
        match (index.binary(), index.unary()) {
            (Some((op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), x, y)), _) if depth > 0 => {
                inner(x).apply(op, inner(y))
            }
            (_, Some((UnaryOp::Sext, x))) if depth > 0 => inner(x).resized(Sign::Signed, index.width()),
            (_, Some((UnaryOp::Zext, x))) if depth > 0 => inner(x).resized(Sign::Unsigned, index.width()),
            _ => index.atom(),
        }
    }

    pub fn place(&self, pointer: Value<'a>) -> Place<'a> {
        self.places[pointer.id.index()].unwrap_or(Place::at(pointer))
    }

    /// The indices on the way from the pointer to its base.
    pub fn indices(&self, pointer: Value<'a>) -> impl Iterator<Item = Value<'a>> {
        let steps = std::iter::successors(Some(pointer), |&it| self.previous(it));
        steps.take_while(|&it| self.place(it).terms.is_some()).flat_map(Value::indices).map(|it| it.0)
    }

    fn is_merge(&self, base: Value<'a>) -> bool {
        base.is_phi()
            || base.select().is_some()
            || base.gep().is_some()
            || self.derived_from[base.id.index()].is_some()
    }

    /// The pointers that a base stands for.
    fn inputs(&self, merge: Value<'a>) -> impl Iterator<Item = Value<'a>> {
        let single = merge.gep().map(|it| it.0).or(self.derived_from[merge.id.index()]);
        let arms = merge.select().into_iter().flat_map(|(_, x, y)| [x, y]);
        single
            .into_iter()
            .chain(arms)
            .chain(merge.is_phi().then(|| merge.inputs()).into_iter().flatten().map(|it| it.1))
    }

    /// Terminates: what is behind a merge changes at most twice.
    fn find_objects(&mut self, merges: &[Value<'a>]) {
        merges.iter().for_each(|it| self.objects[it.id.index()] = Some(Behind::Nothing));
        let uses = merges.iter().flat_map(|&merge| self.inputs(merge).map(move |it| (it, merge)));
        let uses =
            crate::sorting::sorted_by_ids(uses.map(|(it, merge)| (self.place(it).base, merge)), |it| {
                [0, it.0.id.0, it.1.id.0]
            });
        let mut pending = uses.clone();
        while let Some((input, merge)) = pending.pop() {
            let (old, more) = (self.behind(merge), self.behind(input));
            let new = match (old, more) {
                (Behind::Nothing, _) => more,
                _ if more == Behind::Nothing || more == old => old,
                _ => Behind::Several,
            };
            if new != old {
                self.objects[merge.id.index()] = Some(new);
                pending.extend(super::rows_with(&uses, merge, |it| it.0));
            }
        }
        self.escapes = vec![None; self.equals.len()];
        let blurred = uses.into_iter().filter(|it| self.behind(it.1) == Behind::Several).collect::<Vec<_>>();
        self.blurred = blurred.iter().map(|it| it.0).collect();
        let kept: Vec<_> = self.function.captures().chain(blurred).collect();
        for (pointer, by) in kept {
            let (object, moment) = (self.object(pointer).id.index(), Moment::of(by));
            self.escapes[object] = Some(self.escapes[object].map_or(moment, |it| it.min(moment)));
        }
    }

    fn behind(&self, base: Value<'a>) -> Behind<'a> {
        let is_null = || {
            base.constant().is_some()
                && base.address_space == 0
                && !self.function.has(facts::Property::NullIsValid)
        };
        self.objects[base.id.index()]
            .unwrap_or_else(|| if is_null() { Behind::Nothing } else { Behind::One(base) })
    }

    /// The one object that the pointer leads back to, or else the choice among several.
    pub fn object(&self, pointer: Value<'a>) -> Value<'a> {
        let base = self.place(pointer).base;
        if let Behind::One(object) = self.behind(base) { object } else { base }
    }

    /// That of an object.
    pub fn kind(&self, object: Value<'a>) -> Kind {
        let facts = self.function.facts;
        match object.block() {
            _ if self.objects[object.id.index()].is_some() => Kind::Many,
            _ if object.opcode() == "alloca"
                || object.is(Attribute::Noalias)
                || object.is(Attribute::Byval) =>
            {
                Kind::Local
            }
            Some(_) => Kind::Foreign,
            None if facts.argument.binary_search_by_key(&object.id, |row| row.0).is_ok() => Kind::Argument,
            None if facts.global.binary_search(&(object.id,)).is_ok() => object.kind_of_global(),
            None => Kind::Constant,
        }
    }

    pub fn escape(&self, object: Value<'a>) -> Option<Moment> {
        self.escapes[object.id.index()]
    }
}

impl<'a> Function<'a> {
    /// Each pointer with an instruction that may keep it where others find it. A return is none.
    pub fn captures(&'a self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        self.stored_pointers().chain(
            (self.facts.call_argument.iter().map(|row| (self.value(row.0), row.1, self.value(row.2))))
                .filter(|&(call, position, it)| {
                    it.is_pointer() && call.is_live() && !call.promises(position, Promise::NoCapture)
                })
                .map(|(call, _, pointer)| (pointer, call)),
        )
    }

    /// The same but for arguments of calls.
    pub fn stored_pointers(&'a self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let facts = self.facts;
        let casts = facts.unary.iter().filter(|row| row.1 != UnaryOp::Copy).map(|row| (row.0, row.2));
        (facts.stored_value.iter().chain(&facts.opaque_use).copied().chain(casts))
            .map(|(user, used)| (self.value(used), self.value(user)))
            .filter(|(used, user)| {
                used.is_pointer() && used.is_live() && user.is_live() && user.opcode() != "ret"
            })
    }
}
