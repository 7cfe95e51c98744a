//! The points of a run, and whether it honours some assumptions.

use loopfacts_analysis::Proof;
use loopfacts_core::algebra::Counter;
use loopfacts_core::model::{Assumption, Function, Value};
use loopfacts_core::polyhedra::Unknown;

use super::visits::{Run, Visit};
use crate::property::valuation::Valuation;

/// Some iterations of the scope's loops, which need not have happened.
#[derive(Clone, Copy)]
pub struct Point<'p, 'r, 'a> {
    pub run: Run<'r, 'a>,
    pub iterations: &'p [i128],
}

impl<'a> Valuation<'a> for Point<'_, '_, 'a> {
    fn function(self) -> &'a Function<'a> {
        self.run.scope.function()
    }

    /// A value from before the scope, or one that the scope takes to be the same whenever it is computed.
    fn value(self, value: Value<'a>) -> Option<u128> {
        let is_inside = value.atom().varies_in(self.run.scope.since());
        let visit = self.run.visits.iter().find(|it| !is_inside || Some(it.block) == value.block())?;
        Some(visit.values[self.run.execution.id(value)])
    }

    fn counter(self, counter: Counter) -> Option<i128> {
        let is_inside = counter.header >= self.run.scope.since().header;
        Some((if is_inside { self.iterations } else { &self.run.visits[0].iterations })[counter.of.index()])
    }
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn at(self, visit: &'r Visit<'a>) -> Point<'r, 'r, 'a> {
        Point { run: self, iterations: &visit.iterations }
    }

    /// Whether no store of the run touches what the load reads.
    pub fn leaves_alone(self, load: Value<'a>) -> bool {
        let read = self.touches().find(|it| it.1.access.instruction == load);
        read.is_some_and(|read| !self.touches().any(|it| it.1.access.may_write() && it.1.meets(read.1)))
    }

    /// Whether the assumptions that are not proved hold wherever they may be meant to. Overlaps are left aside.
    pub fn honours(self, assumptions: &[(Assumption<'a>, Proof)]) -> bool {
        let function = self.scope.function();
        let applies = |assumption: Assumption<'a>, visit: &Visit<'a>| match assumption {
            Assumption::Scev(assumption) => visit.block == assumption.about().header(),
            _ => assumption.inequalities().into_iter().flatten().all(|number| {
                number.all_leaves(&mut |atom| match atom.into() {
                    Unknown::Counter(k) if atom.varies_in(self.scope.since()) => {
                        function.natural_loop(k.of).contains(visit.block)
                    }
                    _ => true,
                })
            }),
        };
        assumptions.iter().filter(|it| it.1 != Proof::Proved).all(|&(assumption, _)| match assumption {
            Assumption::Invariant(load) => self.leaves_alone(load),
            Assumption::AddressFits(access) => {
                self.touches().filter(|it| it.1.access == access).all(|(visit, touch)| {
                    let subscripted =
                        self.execution.analysis.accesses[access.number as usize].subscripted.as_ref();
                    subscripted.and_then(|it| self.at(visit).address(it.subscripts))
                        == Some(touch.address as i128)
                })
            }
            _ => self
                .visits
                .iter()
                .filter(|it| applies(assumption, it))
                .all(|it| self.at(it).obeys(assumption) == Some(true)),
        })
    }
}
