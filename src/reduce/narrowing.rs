//! Drops the formulae that no cheapest solution needs.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use smallvec::SmallVec;

use super::Verdict;
use super::solver::{Choice, Price, Problem};
use crate::sorting::sorted_by_key;

/// Each round can leave more registers to a single group.
const ROUNDS: usize = 2;

/// For each choice of each group, why it is dropped, if it is.
pub fn narrow(problem: &Problem) -> Vec<Vec<Option<Verdict>>> {
    let mut verdicts = problem.groups.iter().map(|choices| vec![None; choices.len()]).collect_vec();
    drop_dominated(problem, &mut verdicts, |_| false, Verdict::Superset);
    for _ in 0..ROUNDS {
        let mut users = vec![0; problem.registers.len()];
        for (choices, verdicts) in problem.groups.iter().zip(&verdicts) {
            let open = choices.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_none());
            let registers = open.flat_map(|(choice, _)| &choice.registers).copied();
            registers.ordered().dedup().for_each(|it| users[it] += 1);
        }
        drop_dominated(problem, &mut verdicts, |register| users[register] == 1, Verdict::Dominated);
    }
    verdicts
}

/// A choice with the registers that no other group can use counted as part of it.
struct Bundle {
    price: Price,
    extra: usize,
    shared: SmallVec<[usize; 4]>,
}

/// A choice is dominated if another costs no more, and needs no shared register that it does not.
fn drop_dominated(
    problem: &Problem,
    verdicts: &mut [Vec<Option<Verdict>>],
    is_dedicated: impl Fn(usize) -> bool,
    verdict: Verdict,
) {
    let bundle = |choice: &Choice| {
        let dedicated =
            choice.registers.iter().filter(|&&it| is_dedicated(it)).map(|&it| problem.registers[it]);
        Bundle {
            price: choice.price + dedicated.clone().map(|it| it.price).sum::<Price>(),
            extra: dedicated.filter(|it| it.is_extra).count(),
            shared: choice.registers.iter().copied().filter(|&it| !is_dedicated(it)).collect(),
        }
    };
    for (choices, verdicts) in problem.groups.iter().zip(verdicts) {
        let open =
            (0..choices.len()).filter(|&it| verdicts[it].is_none()).map(|it| (it, bundle(&choices[it])));
        let mut kept: Vec<Bundle> = Vec::new();
        for (index, bundle) in sorted_by_key(open, |(_, it)| (it.price, it.extra, it.shared.len())) {
            let dominates = |it: &Bundle| {
                it.extra <= bundle.extra && it.shared.iter().all(|it| bundle.shared.contains(it))
            };
            if kept.iter().any(dominates) {
                verdicts[index] = Some(verdict);
            } else {
                kept.push(bundle);
            }
        }
    }
}
