//! Replaces the new phis that merge only one value by that value.

use rustc_hash::FxHashMap;

use super::{Phi, Replacements};
use crate::flow::Dominators;
use crate::ir::body::{Body, Id, Op};

pub fn remove(body: &Body, phis: &[Phi], dominators: &Dominators, replacements: &mut Replacements) {
    let mut users = FxHashMap::<Id, Vec<&Phi>>::default();
    for phi in phis {
        for &input in body.operands(phi.id).iter().filter(|&&input| body[input].op == Op::Phi) {
            users.entry(input).or_default().push(phi);
        }
    }
    let mut work: Vec<&Phi> = phis.iter().rev().collect();
    while let Some(phi) = work.pop() {
        if replacements.is_replaced(phi.id) {
            continue;
        }
        let Some(value) = sole_input(body, phi, dominators, replacements) else { continue };
        replacements.set(phi.id, value);
        let mut affected = users.remove(&phi.id).unwrap_or_default();
        affected.retain(|user| !replacements.is_replaced(user.id));
        work.extend(&affected);
        users.entry(value).or_default().append(&mut affected);
    }
}

/// The value that may stand for the phi. An undefined input may be taken to equal any other, but then
/// that other need not dominate the phi.
fn sole_input(
    body: &Body,
    phi: &Phi,
    dominators: &Dominators,
    replacements: &mut Replacements,
) -> Option<Id> {
    let (mut defined, mut undefined) = (None, None);
    for &input in body.operands(phi.id) {
        let input = replacements.resolve(input);
        if body[input].op == Op::Undefined {
            undefined = Some(input);
        } else if input != phi.id && defined.replace(input).is_some_and(|other| other != input) {
            return None;
        }
    }
    let Some(value) = defined else { return undefined };
    let is_available =
        |home| home != phi.block && dominators.dominates(home, phi.block) && !body[value].unwinds;
    (undefined.is_none() || body[value].block.is_none_or(is_available)).then_some(value)
}
