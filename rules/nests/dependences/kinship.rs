//! The base objects of a loop that are most likely one, so that no assumption that they do not overlap could hold.

use crate::prelude::*;

/// The pointers that the value is computed from, with one name for all loads from one place.
pub fn pointers_behind<'a>(v: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let atoms = v.evolution().atoms_within(|_| true).into_iter();
    atoms.filter_map(move |atom| v.function.value_of(atom)).filter(|it| it.is_pointer()).map(Value::original)
}

crate::rules! { kinship:
    /// The base is the pointer, a reload of it, or an integer that was made from it.
    relation stems_from(Loop<'a>, Family<'a>, Value<'a>);
    relation fixed_base(Loop<'a>, Family<'a>);
    fixed_base(l, f) <-- examined(l), touch(l, f, a), !wanders(l, a);
    stems_from(l, f, f.root.original()) <-- fixed_base(l, f);
    stems_from(l, f, p) <--
        fixed_base(l, f), if f.root.opcode() == "inttoptr", if let Ok(p) = kinship::pointers_behind(f.root).exactly_one();

    relation akin(Loop<'a>, Family<'a>, Family<'a>);
    akin(l, f, g) <-- stems_from(l, f, p), stems_from(l, g, p), if f != g;

    // A guard says that they are equal.
    akin(l, f, g), akin(l, g, f) <--
        examined(l), for guard in l.header().guards(), if guard.predicate == Predicate::Eq && guard.left.is_pointer(),
        if let Ok(p) = kinship::pointers_behind(guard.left).exactly_one(), stems_from(l, f, p),
        if let Ok(q) = kinship::pointers_behind(guard.right).exactly_one(), stems_from(l, g, q);

    // A choice is one of its inputs, and the loop touches them all.
    relation has_other_input(Loop<'a>, Family<'a>);
    relation input_base(Loop<'a>, Family<'a>, Value<'a>);
    input_base(l, f, p) <-- fixed_base(l, f), if f.root.is_choice(), for x in f.root.operands(), for p in kinship::pointers_behind(x);
    has_other_input(l, f) <-- input_base(l, f, p), !stems_from(l, _, p);
    akin(l, f, g) <-- input_base(l, f, p), !has_other_input(l, f), stems_from(l, g, p);
}
