//! The open assumptions that the source language forbids to be false. They stay open to all other rules.

use crate::model::{Assumption, Family, Hoisting, Kind, Node, Site};
use crate::polyhedra::{Condition, Integer};
use crate::prelude::*;

/// That each declared subscript of the access stays within its extent.
pub fn declared_bounds<'a>(t: Site<'a>, h: Hoisting<'a>) -> impl Iterator<Item = Assumption<'a>> {
    let block = t.access.block;
    let read = move |x: Value<'a>| {
        let (number, assumed) =
            t.scope.read(h.apply(x.numeric_form(Signed, block)), Some(Signed), Node::Block(block))?;
        let holds = |it: Assumption<'a>| {
            matches!(it, Assumption::Invariant(_))
                || never_overflows(it, block.function)
                || it.is_proved_in(block)
        };
        assumed.all().all(holds).then_some(number)
    };
    t.access.declared_subscripts().filter_map(move |(index, extent)| {
        let subscript = read(index)?;
        // An extent that is accessed is positive, so max(n, 0) is n.
        let Condition::NonNegative(room) = Condition::below(subscript, read(extent)?) else {
            return Some(Assumption::InBounds { subscript, span: subscript.number(1), size: read(extent)? });
        };
        Some(Assumption::InBounds { subscript, span: subscript.number(1), size: (room + subscript).plus(1) })
    })
}

/// Whether the assumption holds in the block wherever the bounds do.
pub fn follows<'a>(assumption: Assumption<'a>, bounds: &[Assumption<'a>], block: Block<'a>) -> bool {
    let given: Vec<Integer<'a>> = bounds.iter().filter_map(|it| it.inequalities()).flatten().collect();
    let follows =
        |claim| given.contains(&claim) || block.follows(claim, &[&given, block.constraints()].concat());
    assumption.inequalities().is_some_and(|claims| claims.into_iter().all(follows))
}

/// All of Fortran's integers are signed, and may not overflow. So an offset is the true one, and leads into its object.
pub fn never_overflows<'a>(assumption: Assumption<'a>, function: &Function<'a>) -> bool {
    function.is_fortran()
        && match assumption {
            Assumption::Fits(fit) => fit.sign == Signed,
            other => matches!(
                other,
                Assumption::AddressFits(_) | Assumption::Scev(ScevPredicate::NoWrap(_, _, Signed))
            ),
        }
}

/// Whether the object is one variable's own.
pub fn is_owned(f: Family<'_>) -> bool {
    f.root.is_exclusive_array()
        || matches!(f.kind, Kind::Local | Kind::Global | Kind::Hidden | Kind::ReadOnly)
}

/// Where the vector lies whose elements the value points to, if it still has them as the loop starts.
pub fn owning_vector<'a>(elements: Value<'a>, h: Hoisting<'a>) -> Option<Expr<'a>> {
    let (function, l) = (elements.function, h.scope.first);
    function.facts.vector_elements.binary_search(&(elements.id,)).ok()?;
    let may_write =
        |it: Value<'a>| matches!(it.opcode(), "store" | "call" | "invoke" | "atomicrmw" | "cmpxchg");
    let mut later =
        function.live_values().filter(|&it| it.block() == elements.block() && elements.precedes(it));
    let is_current = h.hoists(elements)
        || elements.block()?.successors().eq([l.header()]) && !l.defines(elements) && !later.any(may_write);
    elements.loaded_from().filter(|_| is_current).map(|it| h.apply(it).0)
}

crate::rules! { language:
    pub relation bounds_of(Site<'a>, &'a [Assumption<'a>]);
    bounds_of(t, t.scope.function().list(&bounds)) <--
        site(t, _, _), hoisting(t.scope, h),
        let bounds = language::declared_bounds(*t, *h).collect_vec();

    /// In some iteration, {a} breaks that {bound}.
    pub relation overrun(a: Access<'a>, bound: Assumption<'a>);

    /// The bounds of the loops refute that a subscript stays within its declared extent.
    #[rule(refuted_extent)]
    overrun(t.access, bound) <--
        bounds_of(t, bounds), if t.access.by_call.is_none() && t.access.loops().next() == Some(t.scope.first),
        for bound in bounds.iter(), if !bound.is_tenable_in(t.access.block);

    relation breaks_language(Scope<'a>);
    breaks_language(s) <-- overrun(a, _), if let Some(l) = a.loops().next(), nest(s, l);
    pub relation trusted(Scope<'a>);
    trusted(s) <-- trusts_language(_), scope(s), !breaks_language(s);

    relation declares(Scope<'a>);
    declares(t.scope) <-- bounds_of(t, bounds), if !bounds.is_empty(), trusted(t.scope);
    relation open_bound(Site<'a>, Assumption<'a>);
    open_bound(t, p) <--
        (subscripts(t, found) | own_subscripts(t, found)), declares(t.scope),
        for p in found.assumptions.all(), if matches!(p, Assumption::InBounds { .. } | Assumption::NonNegative(_)), open(t.scope, p);

    relation implied(Block<'a>, &'a [Assumption<'a>], Assumption<'a>);
    relation to_imply(Block<'a>, &'a [Assumption<'a>], Assumption<'a>);
    to_imply(t.access.block, bounds, p) <-- open_bound(t, p), bounds_of(t, bounds), if !bounds.is_empty();
    implied(b, bounds, p) <-- to_imply(b, bounds, p), if language::follows(*p, bounds, *b);

    #[absent("each access of {s} that needs {p} has declared subscripts that imply it")]
    relation undeclared(s: Scope<'a>, p: Assumption<'a>);
    undeclared(t.scope, p) <--
        open_bound(t, p), bounds_of(t, bounds), !implied(t.access.block, bounds, p), if !p.is_proved_in(t.access.block);

    /// The language demands that {p}.
    pub relation by_language(Scope<'a>, p: Assumption<'a>);

    /// A subscript may not leave its declared extent.
    #[rule(declared_extent)]
    by_language(t.scope, p) <-- open_bound(t, p), !undeclared(t.scope, p);

    /// Fortran's subscript arithmetic does not overflow, and an address inside an object does not wrap.
    #[rule(no_overflow_in_fortran)]
    by_language(s, p) <-- trusted(s), if s.function().is_fortran(), open(s, p), if language::never_overflows(*p, s.function());

    relation separate_variables(Scope<'a>, Assumption<'a>);

    /// What is written through an allocatable array or a dummy argument is reached through no other variable.
    #[rule(separate_variables)]
    by_language(s, p), separate_variables(s, p) <--
        overlap(s, f, g), if f.root.is_exclusive_array() || g.root.is_exclusive_array(), trusted(s),
        if language::is_owned(*f) && language::is_owned(*g) && f.root.original() != g.root.original(),
        let p = Assumption::NoOverlap(f.root, g.root);

    // Two vectors that lie side by side, as members do, share no element.
    by_language(s, p), separate_variables(s, p) <--
        overlap(s, f, g), trusted(s), hoisting(s, h), if let Some(x) = language::owning_vector(f.root, *h),
        if let Some(y) = language::owning_vector(g.root, *h), if (x - y).constant().is_some_and(|it| it != 0),
        let p = Assumption::NoOverlap(f.root, g.root);

    #[absent("only other variables are written in {s}")]
    relation at_risk(s: Scope<'a>, Assumption<'a>);
    at_risk(s, p) <-- contested(s, p);
    at_risk(s, p) <-- exposed_load(s, p, overlap), !separate_variables(s, overlap);

    /// A load is invariant if all that may overlap it is another variable.
    #[rule(written_variables_are_others)]
    by_language(s, p) <-- exposed_load(s, p, _), !at_risk(s, p);
}
