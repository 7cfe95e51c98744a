//! Formulae of work as a person writes them.

use itertools::Itertools;

use super::Wording;
use crate::algebra::Atom;
use crate::facts::{self, SourceLanguage, VariableKind};
use crate::model::{Loop, rows_with};
use crate::polyhedra::{Amount, Integer, Unknown};

/// The amount for sizes at which no count is negative.
pub fn for_plain_sizes(amount: Amount<'_>) -> Amount<'_> {
    fn unclamped(atom: Atom<'_>) -> Option<Integer<'_>> {
        let Unknown::Max(x, y) = atom.into() else { return None };
        let arm = x.constant().map(|_| y).or(y.constant().map(|_| x))?;
        arm.terms().any(|it| it.0 > 0).then(|| arm.substituted(&unclamped))
    }
    amount.substituted(&unclamped)
}

impl<'a> Wording<'a> {
    /// Such as `(n*n + n)/2`, for the work of a loop.
    pub fn amount(&self, amount: Amount<'a>, of: Loop<'a>) -> String {
        let numerator = self.integer(amount.numerator, of.parent());
        if amount.denominator == 1 { numerator } else { format!("({numerator})/{}", amount.denominator) }
    }

    /// Whether the text may be evaluated before the loop: an integer variable, or in C one cell of a global.
    fn is_at_hand(&self, text: &str, l: Loop<'a>) -> bool {
        let (facts, (name, index)) = (self.function.facts, text.split_once('[').unwrap_or((text, "")));
        let is_cell = |global: facts::Value| {
            // Anything smaller may be a pointer.
            let is_array = rows_with(&facts.object_size, global, |row| row.0).iter().any(|row| row.1 > 8);
            rows_with(&facts.source_name, global, |row| row.0)
                .iter()
                .any(|row| facts.symbols.resolve(&row.1) == name)
                && (index.is_empty()
                    || is_array && index.strip_suffix(']').is_some_and(|it| it.parse::<u32>().is_ok()))
        };
        let is_c = facts.source_language.iter().any(|row| row.0 == SourceLanguage::C);
        let named = self.function.variables().filter(|it| it.name == text).exactly_one().ok();
        named.is_some_and(|it| {
            matches!(it.kind, VariableKind::Signed | VariableKind::Unsigned) && !l.declares(it)
        }) || is_c && facts.global.iter().any(|row| is_cell(row.0))
    }

    /// The sizes at hand in the amount's leading product, and code that multiplies them without an overflow.
    pub fn size_of(&self, amount: Amount<'a>, l: Loop<'a>) -> Option<(Integer<'a>, String)> {
        let plain = for_plain_sizes(amount).numerator;
        let (_, factors) = plain.terms().filter(|it| it.0 > 0).max_by_key(|it| it.1.len())?;
        let named = factors.iter().map(|&it| (it, self.integer(plain.term(1, &[it]), l.parent())));
        let (factors, names): (Vec<_>, Vec<_>) = named.filter(|it| self.is_at_hand(&it.1, l)).unzip();
        let code = match &names[..] {
            [] => return None,
            [only] => only.clone(),
            all if self.function.is_fortran() => format!("1d0 * {}", all.join(" * ")),
            all => format!("1.0 * {}", all.join(" * ")),
        };
        Some((plain.term(1, &factors), code))
    }
}
