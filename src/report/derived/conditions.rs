//! The rows about what conditional answers, regions, subscripts and verdicts assume.

use itertools::Itertools;

use super::Derived;
use super::cell::row;
use crate::algebra::Sign;
use crate::analysis::{Conditional, Proof};
use crate::model::{Assumption, Proviso};

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_condition(&mut self, conditional: &Conditional<'a>) -> usize {
        self.add_provisos(
            &conditional.assumptions.iter().map(|&(it, proof)| (Proviso::Counting(it), proof)).collect_vec(),
        )
    }

    /// Gives the set a number.
    pub(super) fn add_provisos(&mut self, provisos: &[(Proviso<'a>, Proof)]) -> usize {
        let (condition, tables) = (self.conditions.len(), &mut self.tables);
        let weakest = provisos.iter().map(|it| it.1).min().unwrap_or(Proof::Proved);
        tables.condition_proof.push(row![condition, <&str>::from(weakest)]);
        for &(proviso, proof) in provisos {
            let proof = <&str>::from(proof);
            match proviso {
                Proviso::Counting(Assumption::Unchanged(l, load)) => {
                    tables.assumes_unchanged.push(row![condition, l, load, proof])
                }
                Proviso::Counting(Assumption::NoWrap(l, line, sign)) => {
                    let sign = if sign == Sign::Signed { "signed" } else { "unsigned" };
                    tables.assumes_no_wrap.push(row![condition, l, line, sign, proof]);
                }
                Proviso::Counting(Assumption::Positive(l, expr)) => {
                    tables.assumes_positive.push(row![condition, l, expr, proof])
                }
                Proviso::Counting(Assumption::Multiple(l, expr, of)) => {
                    tables.assumes_multiple.push(row![condition, l, expr, of, proof])
                }
                Proviso::NoOverlap(a, b) => tables.assumes_no_overlap.push(row![condition, a, b, proof]),
                _ => {}
            }
        }
        self.conditions.push(provisos.iter().map(|it| it.0).collect());
        condition
    }
}
