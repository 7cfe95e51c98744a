//! Formulae of work as a person writes them.

use itertools::Itertools;

use super::Wording;
use crate::algebra::Atom;
use crate::facts::VariableKind;
use crate::model::Loop;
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

    /// The leading product of variables in the amount, and code that computes it before the loop without an overflow.
    pub fn size_of(&self, amount: Amount<'a>, l: Loop<'a>) -> Option<(Integer<'a>, String)> {
        let plain = for_plain_sizes(amount).numerator;
        let (_, factors) = plain.terms().filter(|it| it.0 > 0).max_by_key(|it| it.1.len())?;
        let is_variable = |name: &String| {
            let named = self.function.variables().filter(|it| it.name == name).exactly_one().ok();
            named.is_some_and(|it| {
                matches!(it.kind, VariableKind::Signed | VariableKind::Unsigned) && !l.declares(it)
            })
        };
        let names = factors
            .iter()
            .map(|&it| Some(self.integer(plain.term(1, &[it]), l.parent())).filter(is_variable));
        let code = match &names.collect::<Option<Vec<_>>>()?[..] {
            [only] => only.clone(),
            all if self.function.is_fortran() => format!("1d0 * {}", all.join(" * ")),
            all => format!("1.0 * {}", all.join(" * ")),
        };
        Some((plain.term(1, factors), code))
    }
}
