//! A function's summary, from its own statements and from the summaries of its callees.
//!
//! The driver runs this on one level of the call graph at a time, callees first.
//! Terminates: within a cycle of calls, a touch is one of the whole object.

use crate::prelude::*;
use crate::summary::{Id, Origin, Root, Span, Statement};

/// A call, by its caller.
pub type Site = (Id, Statement);

program! {
    struct Summaries<'a>;

    /// An access on the way to a return.
    pub relation accesses(Site, Origin, Effect, Span);
    /// The call has this behaviour, or the statement has, on the way to a return.
    pub relation shows(Site, Behaviour);
    /// What the call touches, in its callee's terms.
    pub relation call_touches(Site, Root, Effect, Span);
    /// The call's pointer at a position, and how far from its origin it lies.
    pub relation passes(Site, u32, Origin, Option<i64>);
    /// The callee is in a cycle with its caller, and has no summary yet. The call is on the way to a return, or not.
    pub relation recurs(Site, Id, bool);
    /// On any path, the function may keep a pointer of this origin where others find it.
    pub relation keeps(Id, Origin);
    /// On any path, it may write through such a pointer.
    pub relation writes(Id, Origin);
    /// It has a loop that must end only if it talks to nobody.
    pub relation must_progress(Site);

    // A callee's touch is the caller's access, to what it passes or to the same global.
    accesses(at, origin, effect, span.moved(*offset)) <--
        call_touches(at, root, effect, span), if let Root::Argument(position) = root, passes(at, position, origin, offset);
    accesses(at, Origin::Outside(*root), effect, span) <-- call_touches(at, root, effect, span), if let Root::Global(_) = root;

    /// Stack slots and new memory are of no concern to a caller.
    pub relation touches(Id, Root, Effect, Span, Statement);
    touches(at.0, root, effect, span, at.1) <-- accesses(at, origin, effect, span), if let Origin::Outside(root) = origin;
    shows(at, Behaviour::anywhere(*effect)) <-- accesses(at, origin, effect, _), if *origin == Origin::Unknown;
    shows(at, if *effect == Effect::Read { Behaviour::ReadsErrno } else { Behaviour::SetsErrno }) <--
        accesses(at, origin, effect, _), if *origin == Origin::Errno;

    relation has(Id, Behaviour);
    has(at.0, behaviour) <-- shows(at, behaviour);

    // A loop that talks to the world may do so for ever, and so may a recursion.
    shows(at, Behaviour::MayNotReturn) <-- has(f, behaviour), if *behaviour <= Behaviour::ReadsState && *behaviour != Behaviour::ReadsAnywhere, looping(f, at);
    relation looping(Id, Site);
    looping(at.0, at) <-- must_progress(at);
    shows(at, Behaviour::MayNotReturn) <-- recurs(at, _, true);

    // In a cycle, offsets are given up. So are globals, of which every member would otherwise list all.
    relation calls(Id, Site, bool);
    calls(callee, at, returns) <-- recurs(at, callee, returns);
    shows(at, behaviour) <-- has(callee, behaviour), calls(callee, at, true), if behaviour.is_inherited();
    call_touches(at, root, effect, Span::WHOLE) <-- touches(callee, root, effect, _, _), if let Root::Argument(_) = root, calls(callee, at, true);
    shows(at, Behaviour::anywhere(*effect)) <-- touches(callee, root, effect, _, _), if let Root::Global(_) = root, calls(callee, at, true), if at.0 != *callee;
    keeps(at.0, origin) <-- keeps(callee, kept), if let Origin::Outside(Root::Argument(position)) = kept, calls(callee, at, _), passes(at, position, origin, _);
    writes(at.0, origin) <-- writes(callee, own), if let Origin::Outside(Root::Argument(position)) = own, calls(callee, at, _), passes(at, position, origin, _);
}
