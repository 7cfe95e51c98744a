//! How each address moves in each loop around it, and the value at fault where that is not affine.

use std::collections::VecDeque;

use itertools::Itertools;
use loopfacts_analysis::{FirstRound, Movement};
use loopfacts_core::facts::Flag;
use loopfacts_core::model::{Access, Loop, Value, rows_with};
use loopfacts_rules::reasons::{Blame, Cause, Class};
use rustc_hash::FxHashMap;

use super::identities::{irregularity, own_cause};

/// The values of one loop that keep some address from being affine.
struct Suspects<'r, 'a> {
    of: Loop<'a>,
    /// In the order of their instructions.
    accesses: &'r [Access<'a>],
    /// Of each value that has been looked at, the cause that it shows, if any.
    shown: FxHashMap<Value<'a>, Option<Cause>>,
    /// An operand, and a suspect that uses it.
    uses: Vec<(Value<'a>, Value<'a>)>,
    faults: Vec<Blame<'a>>,
}

/// The forms must have been found.
pub fn run<'a>(round: &FirstRound<'a>) -> Vec<(Access<'a>, Movement<'a>)> {
    let accesses = round.accesses().into_iter().sorted_by_key(|it| it.instruction).collect_vec();
    let (mut movements, mut troubled) = (Vec::new(), Vec::new());
    for (&access, of) in accesses.iter().flat_map(|access| access.loops().map(move |l| (access, l))) {
        match irregularity(access.address, of, access.block) {
            Some(cause) => troubled.push((of, access, cause)),
            None => movements.push((access, regular(access, of))),
        }
    }
    troubled.sort_by_key(|it| it.0);
    for alike in troubled.chunk_by(|a, b| a.0 == b.0) {
        let of = alike[0].0;
        let mut suspects = Suspects {
            of,
            accesses: &accesses,
            shown: FxHashMap::default(),
            uses: Vec::new(),
            faults: Vec::new(),
        };
        alike.iter().for_each(|it| _ = suspects.examine(it.1.pointer));
        let blames = suspects.blames();
        movements.extend(alike.iter().map(|&(_, access, cause)| {
            let reason =
                blames.get(&access.pointer).copied().unwrap_or(Blame { cause, culprit: access.pointer });
            let is_loaded =
                matches!(reason.cause, Cause::LinkedStructure | Cause::LoadedData | Cause::ReloadedValue);
            (
                access,
                Movement {
                    of,
                    class: if is_loaded { Class::Indirect } else { Class::Irregular },
                    stride: None,
                    reason: Some(reason),
                },
            )
        }));
    }
    movements
}

fn regular<'a>(access: Access<'a>, of: Loop<'a>) -> Movement<'a> {
    let stride = match access.address.coefficients(of.counter())[..] {
        [start] => start.number(0),
        [_, step] if !step.varies_in(of.counter()) => step,
        _ => {
            let reason = Some(Blame { cause: Cause::Nonlinear, culprit: access.pointer });
            return Movement { of, class: Class::Polynomial, stride: None, reason };
        }
    };
    let class = match stride.signed_constant() {
        Some(0) => Class::Invariant,
        Some(bytes) if Some(bytes.unsigned_abs()) == access.size().map(u128::from) => Class::UnitStride,
        Some(_) => Class::ConstantStride,
        None => Class::SymbolicStride,
    };
    Movement { of, class, stride: Some(stride), reason: None }
}

fn is_call(value: Value<'_>) -> bool {
    let facts = value.function.facts;
    let has_effects = || !rows_with(&facts.memory_effect, value.id, |row| row.0).is_empty();
    !rows_with(&facts.call, value.id, |row| row.0).is_empty() && (!value.is_intrinsic() || has_effects())
}

/// The loop that a phi heads, and what its back edges bring.
fn returning<'a>(phi: Value<'a>) -> Option<(Loop<'a>, Vec<Value<'a>>)> {
    let (function, l) = (phi.function, phi.block()?.headed_loop().filter(|_| phi.is_phi())?);
    let rows = rows_with(&function.facts.phi_input, phi.id, |row| row.0)
        .iter()
        .filter(|row| l.contains(function.block(row.1)));
    Some((l, rows.map(|row| function.value(row.2)).collect()))
}

impl<'a> Suspects<'_, 'a> {
    fn access(&self, instruction: Value<'a>) -> Option<Access<'a>> {
        rows_with(self.accesses, instruction, |it| it.instruction).first().copied()
    }

    /// What a suspect is computed from in the loop. Nothing is followed through memory or a call.
    fn sources(&self, value: Value<'a>) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let (l, is_open) = (self.of, self.access(value).is_none() && !is_call(value));
        value.operands().filter(move |&it| is_open && l.defines(it))
    }

    /// Says whether the value is a suspect.
    fn examine(&mut self, value: Value<'a>) -> bool {
        if let Some(known) = self.shown.get(&value) {
            return known.is_some();
        }
        let own = own_cause(value, self.of);
        self.shown.insert(value, own);
        let Some(own) = own else { return false };
        let mut inherits = false;
        for operand in self.sources(value) {
            inherits |= self.examine(operand);
            self.uses.push((operand, value));
        }
        let (access, carried) = (self.access(value), returning(value));
        let is_steady = |load: Access<'a>| {
            !load.address.varies_in(self.of.counter())
                && !value.has(Flag::Volatile)
                && !value.has(Flag::Atomic)
        };
        let causes = [
            (!inherits || carried.is_some()).then_some(own),
            (!value.is_scalar()).then_some(Cause::NotInteger),
            value.is_outgrown().then_some(Cause::Limit),
            (access.is_none() && is_call(value)).then_some(Cause::Call),
            access.map(|load| if is_steady(load) { Cause::ReloadedValue } else { Cause::LoadedData }),
            (value.is_choice() && value.evolution() == value.atom()).then_some(Cause::ConditionalStep),
            carried.as_ref().and_then(|(l, back)| match *l == self.of {
                true => (!back.iter().all_equal()).then_some(Cause::ConditionalStep),
                false => Some(Cause::InnerLoop),
            }),
        ];
        self.faults.extend(causes.into_iter().flatten().min().map(|cause| Blame { cause, culprit: value }));
        if let Some((_, back)) = carried.filter(|it| it.0 == self.of) {
            self.find_links(value, back);
        }
        true
    }

    /// Blames the loads through the phi that make its next value.
    fn find_links(&mut self, phi: Value<'a>, mut way: Vec<Value<'a>>) {
        way.retain(|next| phi.is_pointer() || next.form().terms().len() == 1);
        let mut next = 0;
        while let Some(&value) = way.get(next) {
            let names_phi = |load: Access<'a>| {
                phi.atom().atoms().all(|it| load.address.atoms_varying_in(self.of.counter()).contains(&it))
            };
            if self.access(value).is_some_and(names_phi) {
                self.faults.push(Blame { cause: Cause::LinkedStructure, culprit: value });
            }
            let sources =
                self.sources(value).filter(|it| it.is_pointer() == phi.is_pointer() && !way.contains(it));
            way.extend(sources.filter(|_| own_cause(value, self.of).is_some()).collect_vec());
            next += 1;
        }
    }

    /// Spreads each cause, the gravest first, to all that use its culprits: the nearest one wins, and then the first.
    fn blames(mut self) -> FxHashMap<Value<'a>, Blame<'a>> {
        self.uses.sort_unstable();
        self.faults.sort_unstable();
        let mut blames = FxHashMap::default();
        for alike in self.faults.chunk_by(|a, b| a.cause == b.cause) {
            let mut queue: VecDeque<_> = alike.iter().map(|&blame| (blame.culprit, blame)).collect();
            while let Some((value, blame)) = queue.pop_front() {
                if let std::collections::hash_map::Entry::Vacant(entry) = blames.entry(value) {
                    entry.insert(blame);
                    queue.extend(rows_with(&self.uses, value, |row| row.0).iter().map(|row| (row.1, blame)));
                }
            }
        }
        blames
    }
}
