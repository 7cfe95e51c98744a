//! The rows about the assumptions of conditional answers.

use super::cell::row;
use super::{Derived, proof_word};
use crate::algebra::Sign;
use crate::analysis::Conditional;
use crate::model::Assumption;

impl<'a> Derived<'_, 'a> {
    /// Gives the answer's set of assumptions a number.
    pub(super) fn add_condition(&mut self, conditional: &Conditional<'a>) -> usize {
        let (condition, tables) = (self.conditions.len(), &mut self.tables);
        for &(assumption, proof) in &conditional.assumptions {
            let proof = proof_word(proof);
            match assumption {
                Assumption::Unchanged(l, load) => {
                    tables.assumes_unchanged.push(row![condition, l, load, proof])
                }
                Assumption::NoWrap(l, line, sign) => {
                    let sign = if sign == Sign::Signed { "signed" } else { "unsigned" };
                    tables.assumes_no_wrap.push(row![condition, l, line, sign, proof]);
                }
                Assumption::Positive(l, expr) => {
                    tables.assumes_positive.push(row![condition, l, expr, proof])
                }
                Assumption::Multiple(l, expr, of) => {
                    tables.assumes_multiple.push(row![condition, l, expr, of, proof])
                }
            }
        }
        self.conditions.push(conditional.assumptions.iter().map(|it| it.0).collect());
        condition
    }
}
