//! The writes that a search meets on its way back, and those among them that cannot clobber its cell.
//!
//! Two rules take for granted what the search is to show. That is an induction over time: the first write to clobber
//! the cell would have its address from before that.
//! Terminates: a search visits each version once, and starts others only at a few copies.

use super::Bytes;
use crate::model::Kind;

/// Whether two objects of these kinds are never one.
pub fn never_coincide<'a>(a: &Bytes<'a>, b: &Bytes<'a>) -> bool {
    let one_way = |own: Kind, other: Kind| match own {
        Kind::Hidden | Kind::ReadOnly => true,
        Kind::Local => matches!(other, Kind::Local | Kind::Global | Kind::Argument | Kind::Constant),
        _ => own == Kind::Global && other == Kind::Global,
    };
    a.object != b.object && (one_way(a.kind, b.kind) || one_way(b.kind, a.kind))
}

crate::rules! { clobbers:
    relation search(Search<'a>);
    search(s) <-- asked(s);

    relation visits(Search<'a>, Version);
    visits(s, s.start) <-- search(s), if s.cell.kind != Kind::ReadOnly;

    relation meets(Search<'a>, Write<'a>);
    meets(s, Write(&s.writes[*at as usize])) <-- visits(s, at), if !s.ends_at(*at) && s.is_near(*at);
    visits(s, at) <-- meets(s, w), if matches!(w.change, Change::Merge(_)), for at in w.earlier;
    visits(s, w.earlier[0]) <-- passes(s, w);

    /// {w} does not write what {s.load} reads.
    #[rules_out(clobbered(s.first()))]
    relation passes(s: Search<'a>, w: Write<'a>);

    /// The addresses are a constant apart, and the sizes keep the bytes apart.
    #[rule(other_bytes)]
    passes(s, w) <--
        meets(s, w), if let Some(target) = &w.target,
        if [(&s.cell, target), (target, &s.cell)].iter().all(|(a, b)| a.distance_to(b).zip(a.size).is_some_and(|(gap, size)| gap >= size.into()));

    /// Two locals or globals are two objects, an argument is no local, and nothing else leads to a hidden global.
    #[rule(other_object)]
    passes(s, w) <-- meets(s, w), if w.target.as_ref().is_some_and(|target| clobbers::never_coincide(&s.cell, target));

    /// The program never makes the two one object.
    #[rule(known_other_object)]
    passes(s, w) <-- meets(s, w), if let Some(target) = &w.target, distinct(s.cell.object, target.object);

    /// A pointer that is made before a local escapes, and not from that local, points elsewhere.
    #[rule(pointer_before_escape)]
    passes(s, w) <--
        meets(s, w), if let Some(target) = &w.target,
        if [(&s.cell, target), (target, &s.cell)].iter().any(|(a, b)| matches!(b.kind, Kind::Foreign | Kind::Many) && a.is_hidden_at(b.object));

    /// No callee can reach a local that has not escaped.
    #[rule(call_before_escape)]
    passes(s, w) <-- meets(s, w), if matches!(w.change, Change::Anywhere(call) if s.cell.is_hidden_at(call));

    /// A write that starts after the cell, with indices that are not negative, stays after it.
    #[rule(later_member)]
    passes(s, w) <--
        meets(s, w), if w.target.as_ref().is_some_and(|target| s.cell.ends_before(target)),
        if s.cell.place.is_some_and(|it| it.terms.is_none()), !may_step_back(w);

    /// A write through the very pointer that the cell holds goes to that pointer's object, which is another.
    #[rule(through_the_cell)]
    passes(s, w) <--
        meets(s, w), if let Some(((since, pointee), (load, cell))) = s.expected.as_ref().zip(w.loaded_object),
        if cell.is_same(&s.cell) && since.precedes(*load) && clobbers::never_coincide(&s.cell, pointee);

    /// The search rests on the cell's being no negative number.
    relation leans_on_sign(Search<'a>);

    /// A write after the cell, indexed by the counter that the cell holds, stays after it while that is not negative.
    #[rule(indexed_by_the_cell)]
    passes(s, w), leans_on_sign(s) <--
        meets(s, w), if let Some(((store, target), (load, cell))) = s.round.zip(w.target.as_ref()).zip(w.loaded_index),
        if cell.is_same(&s.cell) && s.cell.ends_before(target) && s.cell.place.is_some_and(|it| it.terms.is_none()),
        if store.innermost_loop().is_some_and(|l| l.defines(*load));

    visits(s, w.earlier[0]) <-- meets(s, w), if s.round == Some(w.change.instruction());

    // The cell holds what the same bytes of a copy's source did.
    relation continues(Search<'a>, Write<'a>);
    continues(s, w), search(behind) <-- meets(s, w), if let Some(behind) = s.through(*w);
}
