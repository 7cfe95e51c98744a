//! What is known of a variable whose uses are all known.

use crate::prelude::*;
use crate::summary::{Id, Origin, Span};

/// The cells of a variable with more kinds of store than this are not told apart.
const MAX_STORES: usize = 256;

/// A global, null, or all that one call of a function allocates.
pub type Object = (Option<Id>, Origin);

pub fn overlap(a: Span, b: Span) -> bool {
    let is_before = |a: Span, b: Span| a.end.zip(b.start).is_some_and(|(end, start)| end <= start);
    !is_before(a, b) && !is_before(b, a)
}

program! {
    struct Globals<'a>;

    /// All code that names it is known, and no initialiser has its address.
    pub relation closed(Id);
    /// Some function may keep its address where others find it.
    pub relation kept(Id);
    /// Some function may write it, on any path.
    pub relation written(Id);
    /// Some call gets its address, of a library function (`true`) or of another.
    pub relation passed(Id, bool);
    /// A store to these bytes, of a pointer into this object, or of anything else.
    pub relation stores(Id, Span, Option<Object>);

    pub relation never_written(Id);
    never_written(g) <-- closed(g), !kept(g), !written(g);

    /// No pointer but its name leads to it. A library function has no body in which the two could meet.
    pub relation hidden(Id);
    hidden(g) <-- closed(g), !kept(g), !passed(g, false);

    /// Only the stores that are listed write it.
    relation plain(Id);
    plain(g) <-- hidden(g), !passed(g, _), agg all = count() in stores(g, _, _), if all <= MAX_STORES;

    relation mixed(Id, Span);
    mixed(g, cell) <--
        plain(g), stores(g, cell, object), if object.is_some(), stores(g, span, other),
        if overlap(*cell, *span) && (cell != span || other.is_none());

    /// The cell holds its initialiser, or a pointer into one of the objects that are listed for it.
    pub relation may_hold(Id, Span, Object);
    may_hold(g, cell, object) <-- plain(g), stores(g, cell, stored), if let Some(object) = stored, if cell.size().is_some(), !mixed(g, cell);
}
