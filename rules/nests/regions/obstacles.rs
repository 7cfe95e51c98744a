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

impl<'a> From<Obstacle<'a>> for Term<'a> {
    fn from(found: Obstacle<'a>) -> Self {
        citing(joined(", at ", [word(found.kind), found.culprit.into()]), &[found.culprit])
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

crate::rules! { obstacles:
    /// {s} is no affine region: {found}. That is found without looking at branches.
    relation flaw(s: Scope<'a>, found: Obstacle<'a>);

    /// The scope is past a limit of size.
    #[rule(too_large)]
    flaw(s, Hindrance::TooLarge.at(s.first.header().terminator(), None)) <-- crowded(s);

    /// A cycle in the scope is no natural loop.
    #[rule(irreducible_control)]
    flaw(s, Hindrance::IrreducibleControl.at(edge.from.terminator(), None)) <--
        stray_edge(edge), if let Some(l) = edge.from.innermost_loop(), nest(s, l), !crowded(s);

    /// A loop of the scope has no exit.
    #[rule(no_exit)]
    flaw(s, Hindrance::NoExit.at(l.header().terminator(), None)) <-- nest(s, l), !exit(l, _);

    // Exits that meet at once are one way out. Of those that do not, all but the first are named.
    relation exit_of(Loop<'a>, (Time, Edge<'a>));
    exit_of(l, (edge.from.time(), *edge)) <-- exit(l, edge);
    relation surveyed(Loop<'a>);
    surveyed(l) <-- nest(s, l), !crowded(s);
    relation side_exit(Loop<'a>, Block<'a>);
    side_exit(l, other.1.from) <--
        surveyed(l), agg first = min(it) in exit_of(l, it), exit_of(l, other), if other.1.to != first.1.to;

    /// The exits of a loop do not meet at once.
    #[rule(several_exits)]
    flaw(s, Hindrance::SeveralExits.at(b.terminator(), None)) <-- side_exit(l, b), nest(s, l);

    /// A call touches memory in a way that no access describes.
    #[rule(unknown_call)]
    flaw(s, Hindrance::UnknownCall.at(*v, None)) <-- opaque_effect(s, v, _), if !v.is_ordered();

    /// A volatile access may not be moved.
    #[rule(volatile_access)]
    flaw(s, Hindrance::VolatileAccess.at(*v, None)) <-- event(s, v), if v.has(Volatile);

    /// An atomic access may not be moved.
    #[rule(atomic_access)]
    flaw(s, Hindrance::AtomicAccess.at(*v, None)) <-- event(s, v), if v.has(Atomic);

    /// An `alloca` makes a new object in each iteration.
    #[rule(stack_allocation)]
    flaw(s, Hindrance::StackAllocation.at(*v, None)) <-- event(s, v), if v.opcode() == "alloca";

    /// {t.scope} is no affine region: {found}.
    relation baseless(t: Site<'a>, found: Obstacle<'a>);

    /// A base is made from an integer that varies.
    #[rule(integer_to_pointer)]
    baseless(t, Hindrance::IntegerToPointer.at(f.root, None)) <--
        site(t, _, f), if f.root.opcode() == "inttoptr" && f.root.atom().varies_in(t.scope.since());

    /// An access has no object.
    #[rule(missing_base)]
    baseless(t, Hindrance::MissingBase.at(t.access.instruction, t.access.address())) <--
        site(t, _, f), if f.kind == Kind::Invalid || f.root.name().is_empty();
    flaw(t.scope, found) <-- baseless(t, found);

    pub relation wanders(Site<'a>);

    /// The base of an access is not invariant.
    #[rule(varying_base)]
    wanders(t), flaw(t.scope, Hindrance::VaryingBase.at(t.access.instruction, *start)) <--
        base(t, _, start), !fixed_base(t, _, _), !baseless(t, _);

    /// An offset has no affine subscripts.
    #[rule(non_affine_access)]
    flaw(t.scope, Hindrance::NonAffineAccess.at(t.access.instruction, found.0)) <--
        fixed_base(t, _, _), !subscripts(t, _), !idle(t), !baseless(t, _), address(t, found);

    /// Accesses of different sizes may touch one byte.
    #[rule(mixed_element_sizes)]
    flaw(t.scope, Hindrance::MixedElementSizes.at(t.access.instruction, t.access.address())) <-- mixed(t);

    relation company(Scope<'a>, &'a [(Family<'a>, bool)]);
    relation has_wanderer(Scope<'a>);
    has_wanderer(t.scope) <-- wanders(t);
    company(s, s.function().list(&bases)) <-- has_wanderer(s), agg bases = all(it) in touches(s, it);

    /// An array whose base varies has no ends that a check before the scope could compare.
    #[rule(unsettled_aliasing)]
    flaw(t.scope, Hindrance::UnsettledAliasing.at(t.access.instruction, *start)) <--
        wanders(t), family_of(t, f), if f.root.atom().varies_in(t.scope.since()), company(t.scope, others), base(t, _, start),
        agg kinds = all(it) in apart(f.kind, it),
        if others.iter().any(|&(g, is_written)| (is_written || t.access.may_write()) && !kinds.contains(&g.kind) && f.may_be(g));

    /// {s} is no affine region: {found}.
    #[absent("no other exit, call, branch or access is an obstacle in {s}")]
    pub relation obstacle(s: Scope<'a>, found: Obstacle<'a>);
    obstacle(s, found) <-- flaw(s, found);

    /// What the end of the block looks at.
    #[cited] relation decider(Block<'a>, Value<'a>, Expr<'a>);
    relation blamed(Block<'a>);
    blamed(b) <-- (untamed(_, _, b) | murky(_, b));
    decider(b, if c.block().is_some() { *c } else { b.terminator() }, obstacles::tested(*c)) <-- blamed(b), branch(b, c, _, _);
    decider(b, b.terminator(), b.terminator().closed_here(x.form())) <-- blamed(b), switch(b, x, _);

    /// Neither the count of a loop nor its test is affine. Its other exits are named as such, whatever they test.
    #[rule(non_affine_bound)]
    obstacle(s, Hindrance::NonAffineBound.at(*v, *e)) <-- untamed(s, l, b), !side_exit(l, b), decider(b, v, e);

    /// A loop is left by a terminator that tests nothing.
    #[rule(non_affine_bound_without_test)]
    obstacle(s, Hindrance::NonAffineBound.at(b.terminator(), None)) <-- untamed(s, l, b), !side_exit(l, b), !decider(b, _, _);

    // A branch on data is over-approximated, unless a loop lies under it.
    relation murky(Scope<'a>, Block<'a>);
    murky(s, b) <-- matters(s, from, edge), if let Node::Block(b) = from, !taken(s, edge, _), !exiting(_, b);

    /// A loop lies under a branch that is not affine.
    #[rule(non_affine_branch)]
    obstacle(s, Hindrance::NonAffineBranch.at(*v, *e)) <-- murky(s, b), decider(b, v, e);

    /// A loop lies under a terminator that tests nothing.
    #[rule(non_affine_branch_without_test)]
    obstacle(s, Hindrance::NonAffineBranch.at(b.terminator(), None)) <-- murky(s, b), !decider(b, _, _);

    /// {s} has static control.
    relation is_static(s: Scope<'a>);

    /// All bounds, branches above loops, and subscripts are affine.
    #[rule(static_control)]
    is_static(s) <-- scope(s), !obstacle(s, _);

    /// A scope of static control that no other holds.
    pub relation region(Scope<'a>);
    relation inner(Scope<'a>);
    inner(Scope::of(*l)) <-- is_static(s), nest(s, l), if *s != Scope::of(*l);
    region(s) <-- is_static(s), !inner(s);
}
