//! Which leaves must be frozen.
//!
//! If a leaf of its own line is poison, a use was poison before, and any value will do. But a formula may
//! also read leaves that cancel, as when a counter is taken from a pointer. Frozen, they still cancel.

use crate::algebra::Atom;
use crate::facts::Attribute;
use crate::model::Loop;
use crate::rules::reduction::registers::{self, Leaf};
use crate::{Plan, body};
use loopfacts_core::sorting::sort;

pub fn leaves_to_freeze<'a>(l: Loop<'a>, plan: &Plan<'a>) -> Vec<Atom<'a>> {
    let mut frozen = Vec::new();
    for group in &plan.groups {
        let formula = group.chosen().formula;
        let recurrence = registers::line(l, formula.scaled);
        let at_start: Vec<_> =
            formula.bases().chain([recurrence.start]).flat_map(registers::leaves).collect();
        let in_step = registers::leaves(recurrence.step);
        for &(_, used) in group.group.members {
            // A step's poison reaches a value only from the second iteration on.
            let (always, later) =
                (registers::leaves(registers::line(l, used.line).start), registers::leaves(used.line));
            frozen.extend(at_start.iter().filter(|leaf| !always.contains(leaf)));
            let poisoning = if used.is_late { &always } else { &later };
            frozen.extend(in_step.iter().filter(|leaf| !poisoning.contains(leaf)));
        }
    }
    sort(&mut frozen);
    frozen.dedup();
    frozen.retain(|leaf| !plan.never_poison.contains(leaf));
    frozen.retain(|&atom| match registers::leaf(l, atom) {
        Some(Leaf::Value(value)) => {
            !(value.is(Attribute::Noundef) || body::is_global(value) || body::is_stack_slot(value))
        }
        leaf => leaf != Some(Leaf::Vscale),
    });
    frozen
}
