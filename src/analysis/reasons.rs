//! Runs the rules for the classes of accesses, and for what is to blame.

use loopfacts_core::sorting::Ordered;
use rustc_hash::FxHashMap;

use super::evolution::Settled;
use super::{Analysis, Movement, inputs};
use crate::model::{Access, Value};
use crate::rules::reasons::{Blame, Reasons};

/// Those in inner loops first.
pub(super) fn movements<'a>(rules: &Reasons<'a>) -> impl Iterator<Item = (Access<'a>, Movement<'a>)> {
    let strides: FxHashMap<_, _> = rules.stride.iter().map(|&(a, l, stride)| ((a, l), stride)).collect();
    let reasons: FxHashMap<_, _> =
        rules.address_reason.iter().map(|&(a, l, reason)| ((a, l), reason)).collect();
    rules.class.iter().ordered_by(|row| std::cmp::Reverse(row.1.depth())).map(move |&(access, of, class)| {
        let (stride, reason) = (strides.get(&(access, of)).copied(), reasons.get(&(access, of)).copied());
        (access, Movement { of, class, stride, reason })
    })
}

impl<'a> Analysis<'a> {
    pub(super) fn explain(&mut self, settled: &Settled<'a>) {
        let mut rules = inputs::reasons(self.function, &self.structure);
        rules.access = self.accesses_in_loops();
        rules.countless = self.loops.iter().filter(|it| it.count.is_none()).map(|it| (it.of,)).collect();
        rules.uncounted = settled.counted.uncounted.clone();
        rules.stated = settled.counted.stated.clone();
        let rules = rules.solved(self.function);
        rules.loop_reason.iter().for_each(|&(l, reason)| self.loops[l.id.index()].reason = Some(reason));
        movements(&rules).for_each(|(access, it)| self.accesses[access.number as usize].movements.push(it));
    }

    /// Why a value is no recurrence of its innermost loop.
    pub fn obstacle(&self, value: Value<'a>) -> Option<Blame<'a>> {
        let l = value.innermost_loop()?;
        let mut rules = inputs::reasons(self.function, &self.structure);
        let accesses = self.accesses.iter().map(|it| (it.access.instruction, it.access));
        rules.access = accesses.filter(|row| l.defines(row.0)).collect();
        rules.examined = vec![(l, value)];
        let rules = rules.solved(self.function);
        rules.blame.iter().filter(|row| (row.0, row.1) == (l, value)).map(|row| row.2).min()
    }
}
