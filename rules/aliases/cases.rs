//! A pair as a tree of cases, one for each input of the phis and selects that its pointers come from.
//!
//! A phi that is on no cycle takes an input of the same iteration, so that input's form may stand for it.
//! Terminates: a case is deeper than its parent.

use super::pair::{Case, Choices, Pair};
use crate::prelude::*;

/// Of splits within splits.
const MAX_DEPTH: u8 = 3;
/// A phi with more inputs is not split.
pub const MAX_ALTERNATIVES: usize = 6;
/// In a function with more pairs that could be split, none is split twice.
pub const MAX_FORKED_PAIRS: usize = 8192;

/// What makes a phi or select take an input. Two that have the same selector take their inputs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selector<'a> {
    Edge(Edge<'a>),
    Truth(Value<'a>, bool),
}

impl<'a> Pair<'a> {
    pub(super) fn whole(self, origins: [Value<'a>; 2]) -> Case<'a> {
        Choices { pair: self, origins, moved: None, depth: 0 }.case()
    }
}

impl<'a> Choices<'a> {
    pub(super) fn case(self) -> Case<'a> {
        self.origins[0].function.hashed(self)
    }

    /// The case in which one side's origin is `input`, which has the origin given.
    pub(super) fn choosing(mut self, side: usize, input: Value<'a>, origin: Value<'a>) -> Self {
        let at = self.pair.sides()[side].instruction;
        let change = at.closed_here(input.form()) - at.closed_here(self.origins[side].form());
        let moved = |distance: Expr<'a>| if side == 0 { distance + change } else { distance - change };
        self.moved = self
            .distance()
            .filter(|it| it.width() == change.width())
            .map(moved)
            .filter(|it| !it.is_too_large());
        self.origins[side] = origin;
        Choices { depth: self.depth + 1, ..self }
    }

    /// The first address less the second, where that has a meaning.
    pub(super) fn distance(self) -> Option<Expr<'a>> {
        if self.depth == 0 { self.pair.distance() } else { self.moved }
    }

    /// The case in which a condition has this truth, and so each of its selects takes that arm.
    pub(super) fn given(self, truth: bool, selects: &[(Value<'a>, Value<'a>, Value<'a>)]) -> Self {
        let at = self.pair.second.instruction;
        let arm = |atom: Atom<'a>| {
            let &(_, x, y) = selects.iter().find(|(select, ..)| select.atom().as_atom() == Some(atom))?;
            Some(at.closed_here(if truth { x } else { y }.form()))
        };
        let moved = self.distance().map(|distance| distance.rewritten(&arm, &Default::default()));
        Choices { moved: moved.filter(|it| !it.is_too_large()), depth: self.depth + 1, ..self }
    }

    pub(super) fn may_split(self) -> bool {
        let is_settled = self.distance().is_some_and(|distance| distance.constant().is_some());
        !is_settled
            && self.depth < MAX_DEPTH
            && self.origins[0] != self.origins[1]
            && self.pair.scope != super::Scope::Any
    }
}

crate::rules! { cases:
    /// The distance is not a constant that decides. With the origins of the two pointers.
    #[cited] relation unplaced(Value<'a>, Value<'a>, Pair<'a>);
    unplaced(a, b, p) <--
        pair(p), if p.constant_distance().and_then(|distance| p.at_distance(distance)).is_none(),
        origin(p.first.pointer, a), origin(p.second.pointer, b);

    /// Something is known of an object of this origin, or it has several.
    relation telling(Value<'a>);
    telling(o) <-- object(o, x, kind), if o != x || !matches!(kind, Kind::Foreign | Kind::Argument);
    telling(o) <-- (whole_object(o) | distinct(o, _));

    /// The origins of which objects may tell something.
    relation origins(Value<'a>, Value<'a>);
    relation compared(Value<'a>, Value<'a>);
    compared(a, b) <-- unplaced(a, b, _);
    origins(a, b) <-- compared(a, b), (telling(a) | telling(b) | separate_storage(_, _, _) | if a == b);
    origins(part.origins[0], part.origins[1]) <-- subcase(_, part);

    /// Pointers from the two origins may lie in one object of which something is known.
    relation close(Value<'a>, Value<'a>);
    close(a, b) <-- objects(a, b, x, y), if x == y;
    close(a, b) <-- objects(a, b, x, y), !apart(x.1, y.1, _), for (object, _) in [x, y], whole_object(object), !private(object);
    close(a, b) <-- separate_storage(_, _, _), origins(a, b);

    relation case(/* origins */ Value<'a>, Value<'a>, Case<'a>);
    case(a, b, p.whole([*a, *b])) <-- close(a, b), unplaced(a, b, p);

    /// Pointers from the two origins may point into these two objects.
    #[cited] relation objects(Value<'a>, Value<'a>, (Value<'a>, Kind), (Value<'a>, Kind));
    objects(a, b, (*x, *x_kind), (*y, *y_kind)) <-- origins(a, b), object(a, x, x_kind), object(b, y, y_kind);

    relation splittable(Value<'a>);
    splittable(m) <--
        merged(m, _), !cyclic_phi(m), agg inputs = count() in alternative(m, _, _), if inputs <= cases::MAX_ALTERNATIVES;

    /// The two take their inputs together.
    relation in_step(Value<'a>, Value<'a>);
    in_step(a, b) <-- splittable(a), alternative(a, by, _), alternative(b, by, _), splittable(b), if a != b;

    /// Cases may tell more than objects do, as both origins may lie in one object.
    relation share_object(Value<'a>, Value<'a>);
    share_object(a, b) <-- objects(a, b, x, y), if a != b && x == y;

    relation divisible(Value<'a>, Value<'a>, Case<'a>);
    divisible(a, b, c) <-- share_object(a, b), case(a, b, c), if c.may_split(), !splits_once(c.depth > 0);

    relation forked(Pair<'a>);
    forked(p) <-- compared(a, b), if a != b, (splittable(a) | splittable(b)), object(a, x, _), object(b, x, _), unplaced(a, b, p);
    pub relation splits_once(bool);
    splits_once(true) <-- agg pairs = count() in forked(_), if pairs > cases::MAX_FORKED_PAIRS;

    relation subcase(/* whole */ Case<'a>, Case<'a>);
    case(part.origins[0], part.origins[1], part) <-- subcase(_, part);

    subcase(c, c.choosing(0, *x, *x_origin).choosing(1, *y, *y_origin).case()) <--
        divisible(a, b, c), in_step(a, b), alternative(a, by, x), alternative(b, by, y), origin(x, x_origin), origin(y, y_origin);

    /// The distance within one origin depends on a select with this condition.
    relation depends_on(Case<'a>, Value<'a>);
    depends_on(c, condition) <--
        varying(c, distance), if c.origins[0] == c.origins[1] && c.depth < 2 && c.pair.scope == Scope::Iteration,
        if let Some(v) = distance.atoms_within(|_| true).into_iter().filter_map(|atom| c.origins[0].function.value_of(atom)).filter(|v| v.opcode() == "select").max(),
        select(v, condition, _, _);
    relation select_on(/* condition */ Value<'a>, (Value<'a>, Value<'a>, Value<'a>));
    select_on(condition, (*v, *x, *y)) <-- select(v, condition, x, y);
    subcase(c, c.given(truth, &selects).case()) <--
        depends_on(c, condition), agg selects = all(it) in select_on(condition, it), for truth in [true, false];

    // The later origin goes first, as the other may be among its inputs.
    relation splits_on(Case<'a>, usize);
    splits_on(c, usize::from(a < b)) <-- divisible(a, b, c), splittable(a), splittable(b), !in_step(a, b);
    splits_on(c, 0) <-- divisible(a, b, c), splittable(a), !splittable(b);
    splits_on(c, 1) <-- divisible(a, b, c), splittable(b), !splittable(a);
    subcase(c, c.choosing(*side, *x, *o).case()) <-- splits_on(c, side), alternative(c.origins[*side], _, x), origin(x, o);
}
