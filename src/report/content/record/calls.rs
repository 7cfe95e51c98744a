//! What calls touch, and the statements of callees, in the record.

use std::sync::Arc;

use loopfacts_core::summary::Spot;
use serde::Serialize;

use super::{InstructionEntry, instruction};
use crate::Notation;
use crate::model::Access;

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct TouchEntry {
    #[serde(flatten)]
    call: InstructionEntry,
    callee: Option<String>,
    effect: &'static str,
    address: Option<String>,
    length: Option<String>,
    /// Whether bytes before the address may be among them.
    whole_object: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    in_callee: Vec<SpotEntry>,
}

#[derive(Serialize)]
pub struct SpotEntry {
    function: String,
    block: String,
    index: u32,
}

pub fn trail(spots: &[Arc<Spot>]) -> Vec<SpotEntry> {
    spots
        .iter()
        .map(|it| SpotEntry {
            function: it.function.to_string(),
            block: it.block.to_string(),
            index: it.position,
        })
        .collect()
}

pub fn touch(touch: &Access<'_>) -> TouchEntry {
    let function = touch.block.function;
    TouchEntry {
        call: instruction(touch.instruction),
        callee: touch.instruction.callee().map(str::to_owned),
        effect: if touch.may_write() { "write" } else { "read" },
        address: Some(touch.address)
            .filter(|it| !it.is_nameless())
            .map(|it| Notation::pointer(function, it).text()),
        length: touch.length_form().map(|it| Notation::typed(function, it).text()),
        whole_object: !touch.is_forward(),
        in_callee: touch.by_call.map(|it| trail(&it.trail)).unwrap_or_default(),
    }
}

/// Its number among `accesses`, or else among `call_touches`.
pub fn numbers(access: Access<'_>) -> (Option<u32>, Option<u32>) {
    let touch = access.touch_number;
    (touch.is_none().then_some(access.number), touch)
}
