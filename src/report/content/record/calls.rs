//! What calls touch, and the statements of callees, in the record.

use std::sync::Arc;

use loopfacts_core::summary::Spot;

use super::instruction;
use crate::Notation;
use crate::model::Access;
use crate::object::Object;

/// A statement in a callee, after the calls that lead there.
pub fn in_callee<'o>(out: &'o mut Object, trail: &[Arc<Spot>]) -> &'o mut Object {
    out.list_if_any("in_callee", trail, |out, it| {
        out.put("function", &*it.function).put("block", &*it.block).put("index", it.position);
    })
}

pub fn touch(out: &mut Object, touch: &Access<'_>) {
    let (function, address) = (touch.block.function, Some(touch.address).filter(|it| !it.is_nameless()));
    instruction(out, touch.instruction)
        .maybe("callee", touch.instruction.callee())
        .put("effect", if touch.may_write() { "write" } else { "read" })
        .maybe("address", address.map(|it| Notation::pointer(function, it)))
        .maybe("length", touch.length_form().map(|it| Notation::typed(function, it)))
        .put("whole_object", !touch.is_forward());
    in_callee(out, touch.by_call.map_or(&[], |it| &it.trail));
}

/// Its number among `accesses`, unless it has one among `call_touches`.
pub fn own_number(access: Access<'_>) -> Option<u32> {
    access.touch_number.is_none().then_some(access.number)
}
