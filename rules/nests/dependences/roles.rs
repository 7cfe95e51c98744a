//! The role of each variable of a loop in the source, and what keeps the loop from having an OpenMP directive.

use crate::facts::{Operator, VariableKind};
use crate::model::Variable;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Counter,
    Shared,
    Private,
    /// Private, and some of it is read as it was before the loop.
    FirstValue,
    /// Private, and read after the loop.
    LastValue,
    FirstAndLastValue,
    /// Only some iterations set it, and the last of those counts.
    ConditionalLastValue,
    Linear(i128),
    Reduction(Operator),
    /// The same for the one cell that a pointer leads to.
    #[strum(serialize = "reduction")]
    CellReduction(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal<'a> {
    NotCanonical,
    MayThrow(Value<'a>),
    /// A callee names this global, and would not see a private copy.
    NamedByCallee(Value<'a>),
    /// The counter is read after a loop that may not run.
    CounterLiveOut(&'a str),
    /// No clause says what the loop does with this variable.
    NoClause(&'a str),
    /// Nor with this accumulator or object.
    #[strum(serialize = "no_clause")]
    NoClauseFor(Value<'a>),
}

/// Whether OpenMP's operator does to the variable what the loop's does.
pub fn is_spelled(operator: Operator, v: Variable<'_>) -> bool {
    match operator {
        _ if matches!(v.kind, VariableKind::Pointer | VariableKind::Other) => false,
        Operator::Smin | Operator::Smax => v.kind != VariableKind::Unsigned,
        Operator::Umin | Operator::Umax => v.kind == VariableKind::Unsigned,
        other => other.is_plain(),
    }
}

/// A directive allows a loop to end the program, but not to jump out.
pub fn ends_program(call: Value<'_>) -> bool {
    let names = ["@abort", "@exit", "@_exit", "@__assert_fail", "@_FortranAStopStatement"];
    call.callee().is_some_and(|it| names.contains(&it))
}

crate::rules! { roles:
    /// The loop has a statement in the source, and its variables are asked about.
    relation cast(Loop<'a>);
    cast(l) <-- statement(l, _), (marked(l) | verdict(l, v), if *v != Parallelism::Blocked);

    /// The variable is declared outside the loop, is set in it, and lives in a register.
    pub relation sets(Loop<'a>, Variable<'a>, /* in every iteration */ bool);
    relation set_in(Loop<'a>, Variable<'a>, Block<'a>);
    set_in(l, v, b) <-- (assignment(v, b) | live_at(v, b)), !lives_at(v, _), for l in b.loops(), cast(l), if !l.declares(*v);
    sets(l, v, blocks.iter().any(|b| l.contains(*b) && witnesses::is_unconditional(*b, *l))) <-- set_in(l, v, _), agg blocks = all(it) in assignment(v, it);

    /// It comes round from one iteration to the next, or is read after the loop.
    relation comes_round(Loop<'a>, Variable<'a>, Value<'a>);
    comes_round(l, v, p) <-- cast(l), holds(v, l.header(), p), if p.opcode() == "phi" && p.block() == Some(l.header());

    // flang counts in a phi of its own, which it copies to the `do` variable.
    comes_round(l, v, p) <-- sets(l, v, _), statement(l, Some(v.name)), if l.function.is_fortran(), holds(v, _, p), if p.is_phi() && p.block() == Some(l.header());

    relation read_after(Loop<'a>, Value<'a>);
    read_after(l, p) <-- comes_round(l, _, p), uses(user, p), if !l.defines(*user);

    pub relation role(Loop<'a>, Variable<'a>, Role);
    pub relation refusal(Loop<'a>, Refusal<'a>);

    // OpenMP leaves the counter open after a loop that does not run.
    role(l, v, Role::Counter) <-- sets(l, v, _), statement(l, Some(v.name)), comes_round(l, v, p), !read_after(l, p);
    relation runs_at_all(Loop<'a>);
    runs_at_all(l) <-- cast(l), extent(l, l, count, _), if l.header().proves(count.plus(-1));
    role(l, v, Role::LastValue) <-- sets(l, v, _), statement(l, Some(v.name)), comes_round(l, v, p), read_after(l, p);
    refusal(l, Refusal::CounterLiveOut(v.name)) <-- role(l, v, Role::LastValue), statement(l, Some(v.name)), !runs_at_all(l);

    relation passed_on(Loop<'a>, Variable<'a>, Value<'a>);
    passed_on(l, v, p) <-- sets(l, v, _), !statement(l, Some(v.name)), comes_round(l, v, p), examined(l);
    role(l, v, Role::LastValue) <-- passed_on(l, v, p), !carried(l, p), if v.kind != VariableKind::Other;
    role(l, v, Role::Linear(step)) <--
        passed_on(l, v, p), induction(l, p, _), if p.is_integer() && matches!(v.kind, VariableKind::Signed | VariableKind::Unsigned),
        if let Some(step) = p.evolution().line(l.counter()).and_then(|it| it.step.signed_constant());
    role(l, v, Role::Reduction(r.operator)) <--
        passed_on(l, v, p), reduction(l, r), if r.accumulator == *p && r.store.is_none() && roles::is_spelled(r.operator, *v);
    role(l, v, Role::ConditionalLastValue) <--
        passed_on(l, v, p), reduction(l, r), if r.accumulator == *p && r.operator == Operator::Last && v.kind != VariableKind::Other && !l.function.is_fortran();

    // A variable that is only ever set to one value has no phi, even if it is read before or afterwards.
    relation set_alike(Loop<'a>, Variable<'a>);
    relation set_afresh(Loop<'a>, Variable<'a>);
    set_afresh(l, v) <-- set_in(l, v, b), holds(v, b, x), if l.defines(*x);
    set_alike(l, v) <-- sets(l, v, _), !comes_round(l, v, _), (live_at(v, l.header()) | !set_afresh(l, v), if l.function.language() != Some(SourceLanguage::C));
    role(l, v, Role::FirstAndLastValue) <-- set_alike(l, v), sets(l, v, true), if v.kind != VariableKind::Other;
    role(l, v, Role::Private) <-- sets(l, v, _), !comes_round(l, v, _), !set_alike(l, v), if v.kind != VariableKind::Other;

    /// The object is a variable that is declared outside the loop.
    relation names(Loop<'a>, Family<'a>, Variable<'a>);
    names(l, f, v) <-- cast(l), touch(l, f, _), lives_at(v, f.root), if !l.declares(*v);

    /// A copy of the variable would not be reached through another that points into it.
    relation is_pointed_at(Loop<'a>, Family<'a>);
    is_pointed_at(l, f) <--
        names(l, f, v), holds(other, b, p), if other != v && p.is_pointer() && !l.contains(*b) && !l.declares(*other),
        if kinship::pointers_behind(*p).contains(&f.root);
    relation named_by_callee(Loop<'a>, Family<'a>);
    named_by_callee(l, f) <-- cast(l), touch(l, f, a), if a.by_call.is_some() && privates::is_global(*f);

    relation copied(Loop<'a>, Family<'a>);
    copied(l, f) <-- cast(l), private(l, f), contended(l, a), touch(l, f, a), !own_object(l, f);
    relation reads_first_value(Loop<'a>, Family<'a>);
    reads_first_value(l, f) <-- work_array(l, f), uncovered(l, f, a), if !a.may_write();
    role(l, v, role) <--
        copied(l, f), names(l, f, v), !is_pointed_at(l, f), !named_by_callee(l, f), !per_thread(f.root),
        agg first = count() in reads_first_value(l, f), agg last = count() in live_after(l, f),
        let role = match (first > 0, last > 0) {
            (false, false) => Role::Private,
            (true, false) => Role::FirstValue,
            (false, true) if v.kind.is_scalar() => Role::LastValue,
            (_, true) => Role::FirstAndLastValue,
        };
    refusal(l, Refusal::NamedByCallee(f.root)) <-- copied(l, f), named_by_callee(l, f), !per_thread(f.root);

    // Other threads have other values in a variable of their own, which serves only as a work array.
    refusal(l, Refusal::NoClauseFor(f.root)) <--
        cast(l), touch(l, f, _), per_thread(f.root), (!copied(l, f) | reads_first_value(l, f) | live_after(l, f));
    refusal(l, Refusal::NoClauseFor(f.root)) <-- copied(l, f), !per_thread(f.root), (is_pointed_at(l, f) | !names(l, f, _), if f.root.opcode() != "alloca");

    /// The loop does nothing to the object but accumulate into it.
    relation gathers(Loop<'a>, Family<'a>, Reduction<'a>);
    relation gathered(Loop<'a>, Family<'a>, Reduction<'a>);
    relation does_more(Loop<'a>, Family<'a>, Operator);
    gathered(l, f, r) <-- cast(l), reduction(l, r), if let Some(store) = r.store, touch(l, f, store), !copied(l, f), !own_object(l, f);
    does_more(l, f, r.operator) <-- gathered(l, f, r), touch(l, f, a), (!reduces(l, a, _) | reduces(l, a, cell), if cell.1 != r.operator || cell.2.is_some_and(|it| it.constant().is_none()));
    gathers(l, f, r) <-- gathered(l, f, r), !does_more(l, f, r.operator), !is_pointed_at(l, f);

    relation moves_in(Loop<'a>, Family<'a>);
    moves_in(l, f) <-- gathers(l, f, _), touch(l, f, a), if a.address() != f.root.atom();
    relation reduced_as(Loop<'a>, Family<'a>, Variable<'a>, Role);
    reduced_as(l, f, v, Role::Reduction(r.operator)) <-- gathers(l, f, r), names(l, f, v), if roles::is_spelled(r.operator, *v);
    reduced_as(l, f, v, Role::CellReduction(r.operator)) <--
        gathers(l, f, r), if f.root.block().is_none() && matches!(r.operator, Operator::Add | Operator::Fadd | Operator::Mul | Operator::Fmul), !moves_in(l, f),
        agg v = only(it) in holds(it, _, f.root), if v.kind == VariableKind::Pointer && !l.declares(v), agg _ = only(it) in holds(v, _, it);
    reduced_as(l, f, v, role) <--
        gathers(l, f, r), if r.operator == Operator::Set, names(l, f, v), if v.kind.is_scalar(), stored_value(r.accumulator, x),
        if v.kind == VariableKind::Logical || !l.function.is_fortran(),
        let role = if v.kind != VariableKind::Logical { Role::ConditionalLastValue } else if x.constant() == Some(0) { Role::Reduction(Operator::And) } else { Role::Reduction(Operator::Or) };
    role(l, v, role) <-- reduced_as(l, _, v, role);
    refusal(l, Refusal::NoClauseFor(f.root)) <-- gathered(l, f, _), !reduced_as(l, f, _, _);

    role(l, v, Role::Shared) <--
        cast(l), touch(l, f, _), (names(l, f, v) | holds(v, _, f.root), if !l.declares(*v) && f.root.block().is_none(), !sets(l, v, _)),
        !copied(l, f), !gathered(l, f, _);

    // All that the loop sets must have a role, be it known from the IR or only from the text.
    refusal(l, Refusal::NoClause(v.name)) <-- sets(l, v, _), !role(l, v, _);
    relation accounted_for(Loop<'a>, &'a str);
    accounted_for(l, v.name) <-- cast(l), (sets(l, v, _) | lives_at(v, _) | variable(v), if l.declares(*v));
    refusal(l, Refusal::NoClause(name)) <-- cast(l), for name in l.assigned_names(), !accounted_for(l, name);

    // A range's iterator, or flang's count of the iterations, is the one phi that may be no variable.
    relation nameless(Loop<'a>, Value<'a>);
    nameless(l, p) <-- cast(l), phi_in(l.header(), p), !comes_round(l, _, p);
    refusal(l, Refusal::NoClauseFor(*p)) <-- nameless(l, p), (!induction(l, p, _) | nameless(l, q), if q < p);

    refusal(l, Refusal::NotCanonical) <-- cast(l), (statement(l, Option::<&str>::None) | if l.usual_exits().count() != 1);
    refusal(l, Refusal::MayThrow(*call)) <--
        cast(l), open(l, p), if let Assumption::Returns(call) | Assumption::Scev(ScevPredicate::NoError(_, call)) = p, if !roles::ends_program(*call);

    // `simd` has no clause for a first value, and gives no lane an object of its own.
    refusal(l, Refusal::NoClause(v.name)) <--
        verdict(l, verdict), if matches!(verdict, Parallelism::Vectorisable(_)), role(l, v, role),
        if *role != Role::Shared, (lives_at(v, _) | if matches!(role, Role::FirstAndLastValue | Role::CellReduction(_)));
}
