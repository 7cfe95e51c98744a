//! What a load gives, from all the writes at which its search ends.

use super::Search;
use crate::model::rows_with;
use crate::prelude::*;

pub fn has_type_of<'a>(a: Value<'a>, b: Value<'a>) -> bool {
    (a.width(), a.is_pointer(), a.address_space) == (b.width(), b.is_pointer(), b.address_space)
}

/// Whether the earlier load has the later one's type, and what is declared of it makes it no more often poison.
pub fn may_stand_for<'a>(earlier: Value<'a>, later: Value<'a>) -> bool {
    let facts = earlier.function.facts;
    let ranges =
        |v: Value<'a>| rows_with(&facts.declared_range, v.id, |row| row.0).iter().map(|row| (row.1, row.2));
    let alignment = |v: Value<'a>| rows_with(&facts.alignment, v.id, |row| row.0).first().map(|row| row.1);
    has_type_of(earlier, later)
        && ranges(earlier).all(|it| ranges(later).contains(&it))
        && alignment(earlier) <= alignment(later)
}

/// The entries of a table that an index may choose.
pub fn entries(s: Search<'_>) -> Option<Range> {
    let (contents, place, size) = (s.cell.contents()?, s.cell.place.filter(|it| it.is_true)?, s.cell.size?);
    let stride = place.terms.map(|_| place.stride).filter(|&it| it > 0)?;
    let offsets = (i128::from(place.offset).rem_euclid(stride.into()) as u64
        ..=contents.size.checked_sub(size)?)
        .step_by(stride as usize);
    offsets
        .map(|at| Some(Range::exactly(contents.at(at, size)?, s.load.width())))
        .reduce(|a, b| Some(a?.join(&b?)))?
}

pub fn hull(sources: &[super::Source<'_>], width: u8) -> Option<Range> {
    sources.iter().map(|it| Some(Range::exactly(it.bits()?, width))).reduce(|a, b| Some(a?.join(&b?)))?
}

crate::rules! { sources:
    /// {s.load} may give {source}.
    relation source(s: Search<'a>, source: Source<'a>);
    relation defines(Search<'a>, Write<'a>);

    /// A store to the same bytes leaves its value there.
    #[rule(stored_value)]
    source(s.first(), Source::of(x)), defines(s, w) <--
        meets(s, w), if let Some((x, target)) = w.stored.zip(w.target.as_ref()),
        if target.is_same(&s.cell) && sources::has_type_of(x, s.load) && s.round.is_none() && !w.change.instruction().is_ordered();

    /// `memset` with 0 leaves zeros, and so does `calloc`.
    #[rule(zeroed)]
    source(s.first(), Source::Bits(0)), defines(s, w) <--
        meets(s, w), if w.is_zeroing && s.round.is_none() && s.load.address_space == 0, if let Some(target) = &w.target,
        if target.offset_of(&s.cell).is_some() || s.cell.place.is_some_and(|it| it.base == w.change.instruction());

    /// Memory that has not changed gives what it gave before.
    #[rule(earlier_load)]
    source(s, Source::Value(earlier)) <--
        (search(s), if s.cell.kind == Kind::ReadOnly, !is_initial(s) | visits(s, at), if s.ends_at(*at)),
        if let Some((_, earlier)) = s.until, if s.round.is_none();

    relation is_initial(Search<'a>);

    /// A global that nothing writes holds its initialiser.
    #[rule(initial_value)]
    source(s.first(), Source::Bits(bits)), is_initial(s) <--
        search(s), if let Some((contents, place)) = s.cell.contents().zip(s.cell.place), if place.terms.is_none() && s.cell.object.is(Attribute::Constant),
        if let Some(bits) = u64::try_from(place.offset).ok().zip(s.cell.size).and_then(|(at, size)| contents.at(at, size)),
        if bits <= bits::mask(s.load.width()) && (s.load.is_integer() || bits == 0 && s.load.address_space == 0);

    /// The search is past its limit.
    pub relation gives_up(Search<'a>);
    gives_up(s.first()) <-- visits(s, at), if !s.ends_at(*at) && !s.is_near(*at);

    #[absent("no other write may reach {s.load}")]
    pub relation clobbered(s: Search<'a>);
    clobbered(s) <-- gives_up(s);
    clobbered(s) <-- source(s, found), if s.until.is_some_and(|(_, it)| *found == Source::Value(it) && !sources::may_stand_for(it, s.load));
    clobbered(s.first()) <-- search(s), if s.behind.is_some() && s.cell.kind == Kind::ReadOnly, !is_initial(s);
    clobbered(s.first()) <--
        meets(s, w), if !matches!(w.change, Change::Merge(_)) && s.round != Some(w.change.instruction()),
        !passes(s, w), !defines(s, w), !continues(s, w);

    /// {cited(v)} gives {source}.
    pub relation loaded(v: Value<'a>, source: Source<'a>);

    /// All writes that may reach the load leave one value.
    #[rule(only_source)]
    loaded(s.load, found) <--
        asked(s), !clobbered(s), agg found = only(it) in source(s, it), if found.is_available_at(s.load);

    /// {cited(v)} is {range}
    pub relation loaded_within(v: Value<'a>, range: Range);

    /// All writes that may reach the load leave constants.
    #[rule(constant_sources)]
    loaded_within(s.load, range) <--
        asked(s), if s.load.is_integer(), !clobbered(s), agg found = all(it) in source(s, it), if found.len() > 1,
        if let Some(range) = sources::hull(&found, s.load.width());

    /// A load from a table that nothing writes gives one of its entries.
    #[rule(entry_of_table)]
    loaded_within(s.load, range) <-- asked(s), if s.load.is_integer() && s.load.width() >= 8, if let Some(range) = sources::entries(*s), if !range.is_full();
}
