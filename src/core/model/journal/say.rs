//! The claims that all stages share: instructions, flags, guards, ranges and forms.

use itertools::{Itertools, chain};

pub use super::support::{given_at, given_on_entry};
use super::{Claim, Term, claims, fired};
use crate::algebra::{Comparison, Expr, Range};
use crate::facts::Flag;
use crate::model::guards::Guard;
use crate::model::solutions::Substitution;
use crate::model::{Access, Block, CastedValue, Edge, Loop, ScevPredicate, Value, View};

claims! {
    Fact instruction(v: Value<'a>) => "{}", Term::Definition(v);
    Fact flag(v: Value<'a>, flag: Flag) => "{} has the flag {}", v, Term::word(flag);
    Fact assumption(assumed: ScevPredicate<'a>) => "assumed: {}", assumed;

    Derived proved(v: Value<'a>, flag: Flag) => "{} behaves as if it had the flag {}", v, Term::word(flag);
    Derived guard(edge: Edge<'a>, holds: Guard<'a>) => "{} on the way to {}", holds.map(Value::atom), edge.to, edge.from;
    Derived lies_in(v: Value<'a>, range: Range) => "{} is {}", v, range;
    Derived equals(t: CastedValue<'a>, form: Expr<'a>) => "{} = {}", t, form;
    Derived opaque(v: Value<'a>) => "{} stands for itself", v;
    Derived solution(atom: Expr<'a>, closed: Expr<'a>) => "{} = {}", atom, closed;
    Derived last_counter(l: Loop<'a>, last: Expr<'a>) => "{} ends in iteration {}", l, last;
    Derived at_most(l: Loop<'a>, most: u128) => "{} takes its back edges at most {} times", l, most;
    Derived must_end(l: Loop<'a>) => "{} must end", l;
    Derived has_address(a: Access<'a>) => "{} has the address {}", a, a.address;
}

/// The instruction has the flag, or is proved to behave so.
pub fn holds(v: Value<'_>, wanted: Flag) -> Option<Claim<'_>> {
    v.holds(wanted).then(|| if v.has(wanted) { flag(v, wanted) } else { proved(v, wanted) })
}

/// A guard of a block is told by the edge from its immediate dominator.
pub fn block_guard<'a>(block: Block<'a>, holds: Guard<'a>) -> Claim<'a> {
    guard(block.immediate_dominator().unwrap_or(block).to(block), holds)
}

/// One of the guards that hold as the edge is taken.
pub(super) fn edge_guard<'a>(edge: Edge<'a>, holds: Guard<'a>) -> Option<Claim<'a>> {
    let own = edge.own_guards().contains(&holds).then(|| guard(edge, holds));
    own.or_else(|| inherited_guard(edge.from, holds))
}

/// One of the guards that hold in the block.
pub fn inherited_guard<'a>(block: Block<'a>, holds: Guard<'a>) -> Option<Claim<'a>> {
    let mut dominators = std::iter::successors(Some(block), |it| it.immediate_dominator());
    dominators.find(|it| it.own_guards().contains(&holds)).map(|it| block_guard(it, holds))
}

/// The range that the value has now, if that says anything.
pub fn range(v: Value<'_>) -> Option<Claim<'_>> {
    (v.is_scalar() && v.constant().is_none() && !v.range().is_full()).then(|| lies_in(v, v.range()))
}

/// The range of a value, and the guards that narrow it, which `cite` turns into claims.
fn narrowed<'a>(
    x: Value<'a>,
    guards: impl Iterator<Item = Guard<'a>>,
    cite: impl Fn(Guard<'a>) -> Option<Claim<'a>>,
) -> Vec<Claim<'a>> {
    let mut needed = guards.filter(|_| x.constant().is_none()).collect_vec();
    let best = x.narrowed_by(x.range(), needed.iter().copied());
    for at in (0..needed.len()).rev() {
        let left_out = needed.remove(at);
        if x.narrowed_by(x.range(), needed.iter().copied()) != best {
            needed.insert(at, left_out);
        }
    }
    let with_bound = |holds: Guard<'a>| {
        chain(holds.both_ways().into_iter().find_map(&cite), chain(range(holds.left), range(holds.right)))
    };
    range(x).into_iter().chain(needed.into_iter().flat_map(with_bound)).collect()
}

/// The range of a value in a block.
pub fn range_in<'a>(x: Value<'a>, block: Option<Block<'a>>) -> Vec<Claim<'a>> {
    let guards = block.into_iter().flat_map(|block| x.guards_in(block));
    narrowed(x, guards, |holds| inherited_guard(block?, holds))
}

/// The range of a value as an edge is taken.
pub fn range_on<'a>(x: Value<'a>, edge: Edge<'a>) -> Vec<Claim<'a>> {
    narrowed(x, x.guards_in(edge.from).chain(edge.own_guards()), |holds| edge_guard(edge, holds))
}

/// An instruction, and the ranges that its operands have there.
pub fn operand_ranges(v: Value<'_>) -> Vec<Claim<'_>> {
    let ranges = match v.is_phi() {
        true => v.inputs().flat_map(|(edge, x)| range_on(x, edge)).collect_vec(),
        false => v.operands().flat_map(|x| range_in(x, v.block())).collect(),
    };
    chain(instruction(v), ranges).collect()
}

/// The form that a rule has just written, unless it was refused.
pub fn written(t: CastedValue<'_>) -> Option<Claim<'_>> {
    let form = if t.view == View::Wrapped { Some(t.form()) } else { t.own_form() };
    form.filter(|&form| form != t.opaque()).map(|form| equals(t, form))
}

/// What `t.form()` rests on.
pub fn form(t: CastedValue<'_>) -> Vec<Claim<'_>> {
    match t.view {
        View::Wide(sign, width) if t.own_form().is_none() => {
            let other = t.value.widened(sign.other(), width);
            match other.own_form().filter(|_| t.value.range().is_nonnegative()) {
                Some(_) => chain(written(other), range(t.value)).collect(),
                None => form(t.value.wrapped()),
            }
        }
        _ => written(t).into_iter().collect(),
    }
}

/// An instruction, and the forms of its operands.
pub fn operand_forms(v: Value<'_>, view: View) -> Vec<Claim<'_>> {
    chain(instruction(v), v.operands().flat_map(|x| form(x.read(view)))).collect()
}

/// The closed form of a casted value at a place whose innermost loop is `place`.
pub fn closed<'a>(t: CastedValue<'a>, place: Option<Loop<'a>>) -> Vec<Claim<'a>> {
    substituted(t, t.form(), form(t), place)
}

/// The same, after `edge.decided`.
pub fn closed_on<'a, I: Iterator<Item = Guard<'a>>>(
    t: CastedValue<'a>,
    edge: Edge<'a>,
    guards: fn(Edge<'a>) -> I,
    place: Option<Loop<'a>>,
) -> Vec<Claim<'a>> {
    let atoms = t.form().atoms_within(|_| true).into_iter();
    let tests = atoms.filter_map(|atom| t.value.function.value_of(atom)?.comparison()).collect_vec();
    let decides = |it: &Comparison<Value<'a>>| {
        it.both_ways().iter().any(|it| tests.contains(it) || tests.contains(&it.negated()))
    };
    let deciding = guards(edge).filter(decides).filter_map(|holds| edge_guard(edge, holds));
    substituted(t, edge.decided(t.form(), guards), chain(form(t), deciding).collect(), place)
}

fn substituted<'a>(
    t: CastedValue<'a>,
    open: Expr<'a>,
    grounds: Vec<Claim<'a>>,
    place: Option<Loop<'a>>,
) -> Vec<Claim<'a>> {
    let function = t.value.function;
    let cite = |made: Substitution<'a>| match made {
        Substitution::Solved(atom, closed) => solution(open.lift(atom), closed),
        Substitution::Ended(id, last) => last_counter(function.natural_loop(id), last),
    };
    let closed = function.closed(open, place);
    let solutions = function.substitutions(open, place).into_iter().map(cite).collect_vec();
    match solutions.len() {
        _ if closed == open => grounds,
        1 if grounds.is_empty() && open.as_atom().is_some() => solutions,
        _ => {
            fired!(t.value, "substitution", [grounds, solutions] => equals(t, closed));
            vec![equals(t, closed)]
        }
    }
}

/// The phi of a casted value, and the closed forms of its inputs.
pub fn phi_inputs<'a>(l: Loop<'a>, t: CastedValue<'a>) -> Vec<Claim<'a>> {
    let input = |(edge, x): (Edge<'a>, Value<'a>)| match l.contains(edge.from) {
        true => closed_on(x.read(t.view), edge, Edge::guards, Some(l)),
        false => closed(x.read(t.view), Some(l)),
    };
    chain(instruction(t.value), t.value.inputs().flat_map(input)).collect()
}

/// The address of an access is the closed form of its pointer.
pub fn address(a: Access<'_>) -> Claim<'_> {
    let (at, pointer) = (a.instruction, a.pointer);
    let opaque =
        (pointer.form() == pointer.atom() && pointer.constant().is_none()).then(|| instruction(pointer));
    let form = || Some(closed(pointer.wrapped(), at.innermost_loop())).filter(|it| !it.is_empty());
    fired!(at, "pointer_form", [instruction(at), form().unwrap_or_else(|| Vec::from_iter(opaque))] => has_address(a));
    has_address(a)
}
