//! All that keeps a scope from being a region. `docs/regions.md` has an entry for each kind.

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Hindrance {
    IrreducibleControl,
    NoExit,
    SeveralExits,
    NonAffineBound,
    NonAffineBranch,
    UnknownCall,
    VolatileAccess,
    AtomicAccess,
    StackAllocation,
    IntegerToPointer,
    MissingBase,
    VaryingBase,
    NonAffineAccess,
    MixedElementSizes,
    UnsettledAliasing,
    TooLarge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Obstacle<'a> {
    pub kind: Hindrance,
    /// The instruction at fault.
    pub culprit: Value<'a>,
    /// The address, base, count or side of a comparison that is at fault.
    pub expr: Option<Expr<'a>>,
}

impl Hindrance {
    pub(super) fn at<'a>(self, culprit: Value<'a>, expr: impl Into<Option<Expr<'a>>>) -> Obstacle<'a> {
        Obstacle { kind: self, culprit, expr: expr.into().filter(|it| !it.is_nameless()) }
    }
}

/// The side of a comparison that is computed last, or else the condition itself.
pub fn tested<'a>(c: Value<'a>) -> Expr<'a> {
    let sides = c.comparison().map(|it| [it.left, it.right].map(|side| c.closed_here(side.form())));
    let has_values =
        |side: &Expr<'a>| c.innermost_loop().is_some_and(|l| !side.is_free_of_values_in(l.counter()));
    sides
        .and_then(|sides| sides.into_iter().max_by_key(|side| (has_values(side), side.time())))
        .unwrap_or(c.atom())
}

ascent::ascent_source! { obstacles:
    /// An obstacle that is found without looking at branches.
    relation flaw(Scope<'a>, Obstacle<'a>);
    flaw(s, Hindrance::TooLarge.at(s.first.header().terminator(), None)) <-- crowded(s);
    flaw(s, Hindrance::IrreducibleControl.at(edge.from.terminator(), None)) <--
        stray_edge(edge), if let Some(l) = edge.from.innermost_loop(), nest(s, l), !crowded(s);
    flaw(s, Hindrance::NoExit.at(l.header().terminator(), None)) <-- nest(s, l), !exit(l, _);

    // Exits that meet at once are one way out. Of those that do not, all but the first are named.
    relation exit_of(Loop<'a>, (Time, Edge<'a>));
    exit_of(l, (edge.from.time(), *edge)) <-- exit(l, edge);
    relation surveyed(Loop<'a>);
    surveyed(l) <-- nest(s, l), !crowded(s);
    relation side_exit(Loop<'a>, Block<'a>);
    side_exit(l, other.1.from) <--
        surveyed(l), agg first = min(it) in exit_of(l, it), exit_of(l, other), if other.1.to != first.1.to;
    flaw(s, Hindrance::SeveralExits.at(b.terminator(), None)) <-- side_exit(l, b), nest(s, l);

    flaw(s, Hindrance::UnknownCall.at(*v, None)) <-- opaque_effect(s, v, _), if !v.has(Atomic) && !v.has(Volatile);
    flaw(s, Hindrance::VolatileAccess.at(*v, None)) <-- event(s, v), if v.has(Volatile);
    flaw(s, Hindrance::AtomicAccess.at(*v, None)) <-- event(s, v), if v.has(Atomic);
    flaw(s, Hindrance::StackAllocation.at(*v, None)) <-- event(s, v), if v.opcode() == "alloca";

    relation baseless(Site<'a>, Obstacle<'a>);
    baseless(t, Hindrance::IntegerToPointer.at(f.root, None)) <--
        site(t, _, f), if f.root.opcode() == "inttoptr" && f.root.atom().varies_in(t.scope.since());
    baseless(t, Hindrance::MissingBase.at(t.access.instruction, t.access.address)) <--
        site(t, _, f), if f.kind == Kind::Invalid || f.root.name().is_empty();
    flaw(t.scope, found) <-- baseless(t, found);

    relation wanders(Site<'a>);
    wanders(t), flaw(t.scope, Hindrance::VaryingBase.at(t.access.instruction, *start)) <--
        base(t, _, start), !fixed_base(t, _, _), !baseless(t, _);
    flaw(t.scope, Hindrance::NonAffineAccess.at(t.access.instruction, found.0)) <--
        fixed_base(t, _, _), !subscripts(t, _), !idle(t), !baseless(t, _), address(t, found);
    flaw(t.scope, Hindrance::MixedElementSizes.at(t.access.instruction, t.access.address)) <-- mixed(t);

    // A check before the scope compares the ends of two arrays, and an array whose base varies has none.
    relation company(Scope<'a>, &'a [(Family<'a>, bool)]);
    relation has_wanderer(Scope<'a>);
    has_wanderer(t.scope) <-- wanders(t);
    company(s, s.function().list(&bases)) <-- has_wanderer(s), agg bases = all(it) in touches(s, it);
    flaw(t.scope, Hindrance::UnsettledAliasing.at(t.access.instruction, *start)) <--
        wanders(t), family_of(t, f), if f.root.atom().varies_in(t.scope.since()), company(t.scope, others), base(t, _, start),
        agg kinds = all(it) in apart(f.kind, it),
        if others.iter().any(|&(g, is_written)| (is_written || t.access.may_write()) && !kinds.contains(&g.kind) && f.may_be(g));

    relation obstacle(Scope<'a>, Obstacle<'a>);
    obstacle(s, found) <-- flaw(s, found);

    /// What the end of the block looks at.
    relation decider(Block<'a>, Value<'a>, Expr<'a>);
    relation blamed(Block<'a>);
    blamed(b) <-- (untamed(_, _, b) | murky(_, b));
    decider(b, if c.block().is_some() { *c } else { b.terminator() }, obstacles::tested(*c)) <-- blamed(b), branch(b, c, _, _);
    decider(b, b.terminator(), b.terminator().closed_here(x.form())) <-- blamed(b), switch(b, x, _);

    // The other exits of a loop are named as such, whatever they test.
    obstacle(s, Hindrance::NonAffineBound.at(*v, *e)) <-- untamed(s, l, b), !side_exit(l, b), decider(b, v, e);
    obstacle(s, Hindrance::NonAffineBound.at(b.terminator(), None)) <-- untamed(s, l, b), !side_exit(l, b), !decider(b, _, _);

    // A branch on data is over-approximated, unless a loop lies under it.
    relation murky(Scope<'a>, Block<'a>);
    murky(s, b) <-- matters(s, from, edge), if let Node::Block(b) = from, !taken(s, edge, _), !exiting(_, b);
    obstacle(s, Hindrance::NonAffineBranch.at(*v, *e)) <-- murky(s, b), decider(b, v, e);
    obstacle(s, Hindrance::NonAffineBranch.at(b.terminator(), None)) <-- murky(s, b), !decider(b, _, _);

    relation is_static(Scope<'a>);
    is_static(s) <-- scope(s), !obstacle(s, _);

    /// A scope of static control that no other holds.
    relation region(Scope<'a>);
    relation inner(Scope<'a>);
    inner(Scope::of(*l)) <-- is_static(s), nest(s, l), if *s != Scope::of(*l);
    region(s) <-- is_static(s), !inner(s);
}
