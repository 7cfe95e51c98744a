//! What an access touches, as the source writes it: `s->t[i]`, `b(i, k)`.

use itertools::Itertools;

use super::Wording;
use super::formula::Writer;
use crate::algebra::{Atom, AtomKind, Expr, Sign, Term, bits};
use crate::facts::{AccessKind, SourceLanguage, spelled};
use crate::model::{Access, Inquiry, Value, rows_with};

/// A division stops after this many terms of the quotient.
const MAX_TERMS: usize = 32;
/// A subscript that rises starts at most this far before its row, as under `if (j > 0)`.
const NEIGHBOURHOOD: i128 = 2;

/// One subscript of a designator.
struct Axis<'a> {
    /// In bytes. `None` if it is in a descriptor, and the address does not read it.
    stride: Option<Expr<'a>>,
    lower: Expr<'a>,
}

fn signed(number: u128, like: Expr<'_>) -> i128 {
    bits::signed(number, like.width())
}

/// The quotient and the remainder, by a stride that is no constant.
fn divided<'a>(offset: Expr<'a>, stride: Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    let leading = stride.terms().iter().max_by_key(|it| it.factors.len()).expect("it is no constant");
    let part = |term: &Term<'a>| {
        let mut rest = term.factors.to_vec();
        for factor in leading.factors {
            rest.remove(rest.iter().position(|it| it == factor)?);
        }
        let times = signed(term.coefficient, offset).checked_div(signed(leading.coefficient, offset))?;
        (times != 0).then(|| offset.product_of(times as u128, &rest))
    };
    let (mut quotient, mut remainder) = (offset.number(0), offset);
    for _ in 0..MAX_TERMS {
        let Some(part) = remainder.terms().iter().find_map(part) else { break };
        (quotient, remainder) = (quotient + part, remainder - part * stride);
    }
    (quotient, remainder)
}

/// The part of a flat index that lies within a row of this size. Its constant is the one that a programmer would write.
fn column<'a>(index: Expr<'a>, size: i128, lower: i128) -> Expr<'a> {
    let nearest = |number: i128| (number.rem_euclid(size) + (size - 1) / 2) % size - (size - 1) / 2;
    let own = index
        .terms()
        .iter()
        .map(|it| (nearest(signed(it.coefficient, index)), it.factors))
        .filter(|it| it.0 != 0)
        .collect_vec();
    let constant = signed(index.constant_term(), index);
    let constant = match own.iter().all(|it| it.1.iter().all(|atom| atom.is_counter())) {
        true if size > 4 * NEIGHBOURHOOD && own.iter().any(|it| it.0 > 0) => {
            (constant.rem_euclid(size) + NEIGHBOURHOOD) % size - NEIGHBOURHOOD
        }
        true => constant.rem_euclid(size),
        false => nearest(constant.wrapping_add(lower)).wrapping_sub(lower),
    };
    own.into_iter().fold(index.number(constant as u128), |sum, it| sum + index.product_of(it.0 as u128, it.1))
}

/// The subscripts of an offset in bytes.
fn split<'a>(mut offset: Expr<'a>, axes: &[Axis<'a>]) -> Option<Vec<Expr<'a>>> {
    let mut subscripts = axes.iter().map(|it| it.lower).collect_vec();
    let mut fixed = Vec::new();
    for (at, stride) in axes.iter().enumerate().filter_map(|(at, it)| Some((at, it.stride?))) {
        if let Some(bytes) = stride.constant() {
            fixed.push((at, Some(bytes).filter(|&it| it > 0 && it < 1 << 62)?));
        } else {
            let (quotient, remainder) = divided(offset, stride);
            (subscripts[at], offset) = (subscripts[at] + quotient, remainder);
        }
    }
    while let Some((at, bytes)) = fixed.pop() {
        let (index, _) = offset
            .split_multiple(bytes)
            .filter(|it| it.1 == 0)
            .or_else(|| Some((offset.number(0), 0)).filter(|_| offset.is_zero()))?;
        let row = fixed.last().map(|it| (it.1 / bytes).max(1) as i128);
        let own =
            row.map_or(index, |size| column(index, size, axes[at].lower.signed_constant().unwrap_or(0)));
        (subscripts[at], offset) = (subscripts[at] + own, offset - own.times(bytes));
    }
    offset.is_zero().then_some(subscripts)
}

impl<'a> Wording<'a> {
    pub fn designator(&self, access: Access<'a>) -> Option<String> {
        self.designator_within(access, 0)
    }

    /// `depth` is the number of designators that it is a part of.
    pub(super) fn designator_within(&self, access: Access<'a>, depth: u32) -> Option<String> {
        let (function, id, place) = (self.function, access.instruction.id, access.block.innermost_loop());
        let is_described = access.by_call.is_none()
            && !matches!(access.kind?, AccessKind::MemcpyRead | AccessKind::MemmoveRead);
        let &(_, base, members, text) =
            rows_with(&function.facts.designator, id, |row| row.0).first().filter(|_| is_described)?;
        let (base, mut text) = (function.value(base), super::printable(function.text(text)));
        let write = |expr: Expr<'a>| Writer::new(self, expr, place, depth + 1);
        if self.arrays.contains(&base) && text == "*{}" && function.language() != Some(SourceLanguage::Rust) {
            text = "{}[0]".into();
        }
        if text.contains("{0}") {
            let start = Some(access.instruction.closed_here(base.form()))
                .filter(|it| it.width() == access.address.width())?;
            let offset =
                Some(access.address - start).filter(|it| !it.is_nameless())?.plus(-i128::from(members));
            let is_pointer = |atom: Atom<'a>| function.value_behind(atom).is_some_and(Value::is_pointer);
            let subscripts = split(offset, &self.axes(access, base, offset))
                .filter(|_| !offset.atoms().any(is_pointer))?;
            for (position, subscript) in subscripts.into_iter().enumerate() {
                let written =
                    if self.is_section(subscript) { ":".into() } else { write(subscript).text(subscript) };
                text = text.replace(&format!("{{{position}}}"), &written);
            }
        }
        Some(spelled(&text, &write(base.atom()).value(base)))
    }

    /// Whether the subscript is that of Fortran's array syntax, whose loops have no variables.
    fn is_section(&self, subscript: Expr<'a>) -> bool {
        let is_anonymous = |atom: Atom<'a>| matches!(atom.kind(), AtomKind::Binomial(k, _) if !self.has_variable(self.function.natural_loop(k.of)));
        self.function.is_fortran() && subscript.atoms().any(is_anonymous)
    }

    /// Outermost first.
    fn axes(&self, access: Access<'a>, base: Value<'a>, offset: Expr<'a>) -> Vec<Axis<'a>> {
        let form = |id| {
            access
                .instruction
                .closed_here(self.function.value(id).form())
                .resized(Sign::Signed, offset.width())
        };
        let (mut axes, mut factors) = (Vec::new(), offset.number(1));
        for &(.., bytes, factor, lower) in
            rows_with(&self.function.facts.designator_subscript, access.instruction.id, |row| row.0)
                .iter()
                .rev()
        {
            factors = factors * form(factor);
            axes.insert(0, Axis { stride: Some(factors.times(bytes.into())), lower: form(lower) });
        }
        let Some(array) = base.descriptor().filter(|it| it.rank <= axes.len()) else { return axes };
        let read = |inquiry: Inquiry, dimension: usize| {
            offset
                .atoms()
                .find(|&it| base.inquiry(it) == Some((inquiry, dimension)))
                .map(|it| offset.lift(it))
        };
        let mut contiguous = Some(offset.number(array.element.into()));
        for (dimension, axis) in axes[..array.rank].iter_mut().rev().enumerate() {
            *axis = Axis {
                stride: read(Inquiry::Stride, dimension).or(contiguous),
                lower: read(Inquiry::Lower, dimension).unwrap_or(axis.lower),
            };
            contiguous =
                contiguous.zip(read(Inquiry::Extent, dimension)).map(|(stride, extent)| stride * extent);
        }
        axes
    }
}
