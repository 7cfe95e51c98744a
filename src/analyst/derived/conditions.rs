//! The rows about what conditional answers, regions, subscripts and verdicts assume.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::Derived;
use super::cell::row;
use crate::algebra::Sign;
use crate::analysis::{Conditional, Proof};
use crate::model::{Assumption, Entries, ScevPredicate};

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_condition(&mut self, conditional: &Conditional<'a>) -> usize {
        self.add_assumptions(
            &conditional.assumptions.iter().map(|&(it, proof)| (Assumption::Scev(it), proof)).collect_vec(),
        )
    }

    fn add_open_assumptions(&mut self, condition: usize, all: &[(Assumption<'a>, Proof)]) {
        let open = all.iter().copied().filter(|it| !it.1.is_proved());
        let has_overlap = open.clone().any(|it| matches!(it.0, Assumption::NoOverlap(..)));
        let kind = |assumption: Assumption<'a>| {
            Some(match assumption {
                Assumption::NoOverlap(..) => "overlap",
                // That follows where the arrays do not overlap.
                Assumption::Invariant(_) if has_overlap => return None,
                Assumption::Distinct(Entries::Rows, _) => "rows",
                Assumption::Private(_) => "private",
                Assumption::NotNan(_) => "nan",
                Assumption::InOrder(_) => "order",
                _ => "other",
            })
        };
        let (wording, arena) = (self.wording(), self.analysis.function.algebra.arena());
        let kinds = open.filter_map(|it| Some((kind(it.0)?, it))).into_group_map();
        for (kind, alike) in kinds.into_iter().ordered_by(|it| it.0) {
            let mut texts = wording.assumptions(&alike);
            texts.extend(texts.is_empty().then(|| wording.assumption(alike[0].0)));
            self.tables
                .open_assumption
                .extend(texts.iter().map(|it| row![condition, kind, &*arena.alloc_str(it)]));
        }
    }

    /// Gives the set a number.
    pub(super) fn add_assumptions(&mut self, assumptions: &[(Assumption<'a>, Proof)]) -> usize {
        let (condition, tables) = (self.conditions.len(), &mut self.tables);
        let weakest = assumptions.iter().map(|it| it.1).min().unwrap_or(Proof::Proved);
        let word = |proof: Proof| <&str>::from(if proof.is_proved() { Proof::Proved } else { proof });
        tables.condition_proof.push(row![condition, word(weakest)]);
        tables
            .rests_on_language
            .extend(assumptions.iter().any(|it| it.1 == Proof::ByLanguage).then(|| row![condition]));
        for &(assumption, proof) in assumptions {
            let proof = word(proof);
            match assumption {
                Assumption::Scev(ScevPredicate::Unchanged(l, load)) => {
                    tables.assumes_unchanged.push(row![condition, l, load, proof])
                }
                Assumption::Scev(ScevPredicate::NoWrap(l, line, sign)) => {
                    let sign = if sign == Sign::Signed { "signed" } else { "unsigned" };
                    tables.assumes_no_wrap.push(row![condition, l, line, sign, proof]);
                }
                Assumption::Scev(ScevPredicate::Positive(l, expr)) => {
                    tables.assumes_positive.push(row![condition, l, expr, proof])
                }
                Assumption::Scev(ScevPredicate::Multiple(l, expr, of)) => {
                    tables.assumes_multiple.push(row![condition, l, expr, of, proof])
                }
                Assumption::Scev(ScevPredicate::NoError(_, call)) => {
                    tables.assumes_no_error.push(row![condition, call])
                }
                Assumption::Scev(ScevPredicate::Definition(_, call)) => {
                    tables.assumes_definition.push(row![condition, call])
                }
                Assumption::NoOverlap(a, b) => tables.assumes_no_overlap.push(row![condition, a, b, proof]),
                _ => {}
            }
        }
        if self.tables.open_assumption.is_wanted {
            self.add_open_assumptions(condition, assumptions);
        }
        self.conditions.push(assumptions.iter().map(|it| it.0).collect());
        condition
    }
}
