//! The values that a loop only accumulates into, with one associative and commutative operator.
//!
//! Terminates: the recursive relations stay among the values and blocks of the loop.

use crate::facts::Operator;
use crate::model::Hoisting;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reduction<'a> {
    /// The header phi, or the load from the cell.
    pub accumulator: Value<'a>,
    pub operator: Operator,
    /// The store into the cell, if there is one.
    pub store: Option<Access<'a>>,
}

/// Cells in memory with their operator, and the register that they are a copy of, if they are one.
pub type Cell<'a> = ((Expr<'a>, Option<u64>), Operator, Option<Value<'a>>);

/// The address without its whole steps of the access's size. Accesses that agree in this are one cell or share no byte.
pub fn grid<'a>(a: Access<'a>, h: Hoisting<'a>) -> (Expr<'a>, Option<u64>) {
    let address = h.apply(a.address()).0;
    let Some(size) = a.size().filter(|it| it.is_power_of_two()).map(u128::from) else {
        return (address, a.size());
    };
    let is_base = |atom: &Atom<'a>| a.block.function.value_behind(*atom).is_some_and(Value::is_pointer);
    let kept =
        address.terms().iter().filter(|it| it.coefficient % size != 0 || it.factors.iter().any(is_base));
    let start = address.number(0).plus((address.constant_term() % size) as i128);
    (kept.fold(start, |sum, it| sum + address.product_of(it.coefficient, it.factors)), a.size())
}

/// What putting the constant in the accumulator's place amounts to.
pub fn setting_to<'a>(constant: Value<'a>, accumulator: Value<'a>) -> Option<Operator> {
    let bits = constant.constant().filter(|_| accumulator.is_integer())?;
    if bits == 0 {
        Some(Operator::And)
    } else {
        (bits == 1 && accumulator.range().umax <= 1).then_some(Operator::Or)
    }
}

crate::rules! { reductions:
    /// A header phi whose value the loop uses.
    relation carried(Loop<'a>, Value<'a>);
    carried(l, p) <-- phi_in(b, p), if let Some(l) = b.headed_loop(), examined(l), uses(user, p), if l.defines(*user);

    /// Each iteration of {l} can compute {p} from its own number{assumed}.
    #[rules_out(blocker(l))]
    relation induction(l: Loop<'a>, p: Value<'a>, assumed: Assumptions<'a>);

    /// A recurrence is a function of the counter.
    #[rule(induction_variable)]
    induction(l, p, Assumptions::NONE) <--
        carried(l, p), if p.is_scalar() && p.evolution().is_free_of_values_in(l.counter());

    /// A phi is a function of the counter if its step is invariant once loads are hoisted.
    #[rule(induction_with_reloaded_step)]
    induction(l, p, assumptions) <--
        carried(l, p), if p.is_scalar() && l.latches().len() == 1, phi_input(p, edge, next), if l.contains(edge.from), hoisting(l, h),
        let (step, assumptions) = h.apply(l.closed(next.form() - p.atom())), if !assumptions.is_empty() && !step.varies_in(l.counter());

    /// A load and a later store of one cell in one block. With the counters of inner loops held still, the cell
    /// does not move.
    relation update(Loop<'a>, Family<'a>, Access<'a>, Access<'a>);
    update(l, f, load, store) <--
        write(l, f, store), examined(l), !busy(l, f, _), if store.kind == Some(AccessKind::Store),
        footprint(l.site(*store), print), if print.offset.is_affine(l.counter(), &|k| k != l.counter()) && Scope::of(*l).is_affine(print.offset, store.block),
        touch(l, f, load), if load.kind == Some(AccessKind::Load) && load.block == store.block && load < store,
        footprint(l.site(*load), print);

    // Or the cell moves, as in a histogram, and iterations may come to the same one.
    relation on_grid(Loop<'a>, Access<'a>);
    on_grid(l, a) <--
        contended(l, a), examined(l), if a.may_write() && a.by_call.is_none() && !a.address().is_nameless(), hoisting(l, h),
        if !reductions::grid(*a, *h).0.varies_in(l.counter());
    update(l, f, load, store) <--
        on_grid(l, store), if store.kind == Some(AccessKind::Store), write(l, f, store), !busy(l, f, _), !private(l, f), touch(l, f, load),
        if load.kind == Some(AccessKind::Load) && load.block == store.block && load < store && load.address() == store.address() && load.size() == store.size();
    relation interrupted(Access<'a>, Access<'a>);
    interrupted(load, store) <-- update(l, f, load, store), write(l, f, other), if load < other && other < store;

    /// {cited(v)} is a partial result of {acc}. It is the accumulator, combined with others zero or more times.
    #[rules_out(broken(l, acc))]
    relation link(l: Loop<'a>, acc: Value<'a>, v: Value<'a>);
    link(l, p, p) <-- carried(l, p), !induction(l, p, _);
    link(l, load.instruction, load.instruction) <-- update(l, _, load, store), !interrupted(load, store);

    relation use_of(Loop<'a>, /* accumulator */ Value<'a>, /* link */ Value<'a>, /* user */ Value<'a>);
    use_of(l, acc, x, v) <-- link(l, acc, x), uses(v, x), if l.defines(*v);

    relation merges(Value<'a>, Value<'a>);
    merges(v, x) <-- phi_input(v, _, x);
    merges(v, x), merges(v, y) <-- select(v, _, x, y);

    /// The user passes the link on: with an operator, or else as it is.
    relation passes(Loop<'a>, Value<'a>, Value<'a>, Value<'a>, Option<Operator>);
    passes(l, acc, x, v, Some(*op)) <-- use_of(l, acc, x, v), combines(v, op, x);
    passes(l, acc, x, v, Some(*op)) <-- use_of(l, acc, x, v), picks(v, op, _), merges(v, x);
    passes(l, acc, x, v, None) <-- use_of(l, acc, x, v), merges(v, x), !picks(v, _, _);
    passes(l, acc, x, v, None) <-- use_of(l, acc, x, v), resizes(v, x), if v.width() >= acc.width();

    // A flag is 0 or 1, and so equal to its own truth.
    passes(l, acc, x, v, None) <--
        use_of(l, acc, x, v), if acc.is_integer() && acc.range().umax <= 1,
        (resizes(v, x) | if v.comparison().is_some_and(|it| it.predicate == Predicate::Ne && it.right.constant() == Some(0)));
    passes(l, acc, c, p, Some(*op)) <-- link(l, acc, c), short_cut(p, c, op, _);

    /// An operator, a choice or a cast passes a partial result on.
    #[rule(partial_result)]
    link(l, acc, v) <-- passes(l, acc, _, v, _);

    /// The store keeps the accumulator in memory: the cell that it was loaded from, or a copy of the register.
    relation deposit(Loop<'a>, Value<'a>, Access<'a>);
    deposit(l, load.instruction, store) <--
        update(l, _, load, store), !interrupted(load, store), stored_value(store.instruction, x), link(l, load.instruction, x);
    deposit(l, p, store) <--
        carried(l, p), phi_input(p, edge, x), link(l, p, x), if l.contains(edge.from) && l.latches().len() == 1,
        stored_value(v, x), write(l, _, store), if store.instruction == *v && store.kind == Some(AccessKind::Store),
        if l.always_runs(store.block) && !store.address().varies_in(l.counter());

    relation is_harmless(Loop<'a>, Value<'a>, Value<'a>, Value<'a>);
    is_harmless(l, acc, x, v) <-- passes(l, acc, x, v, _);
    is_harmless(l, acc, x, c) <-- passes(l, acc, y, v, _), picks(v, _, c), (resizes(x, y) | let x = y);
    is_harmless(l, acc, c, test) <-- link(l, acc, c), short_cut(_, c, _, test);
    is_harmless(l, acc, x, store.instruction) <-- deposit(l, acc, store), stored_value(store.instruction, x), if store.pointer != *x;

    /// Something sees a partial result, counts the accumulator twice, or puts another value in its place.
    #[absent("nothing else in {l} uses a partial result of {acc}")]
    relation broken(l: Loop<'a>, acc: Value<'a>);
    broken(l, acc) <-- use_of(l, acc, x, v), !is_harmless(l, acc, x, v);
    broken(l, acc) <-- passes(l, acc, x, v, op), if op.is_some(), use_of(l, acc, y, v), if x != y;
    broken(l, acc) <-- replaced(l, acc, _, _), !carried(l, acc);
    broken(l, p) <-- link(l, p, p), phi_input(p, edge, x), if l.contains(edge.from) && edge.to == l.header(), !link(l, p, x);

    /// The choice may put the last value in the accumulator's place.
    relation replaced(Loop<'a>, Value<'a>, /* choice */ Value<'a>, Value<'a>);
    replaced(l, acc, v, x) <-- passes(l, acc, _, v, op), if op.is_none() && v != acc, merges(v, x), !link(l, acc, x);

    /// Whenever the extremum takes a new value in this choice, the header phi does too: it says where that was found.
    relation companion(Loop<'a>, /* extremum */ Value<'a>, /* choice */ Value<'a>, /* phi */ Value<'a>, /* its choice */ Value<'a>);
    companion(l, acc, v, p, q) <--
        passes(l, acc, kept, v, _), picks(v, _, c), choice(v, c, x, _, _), choice(q, c, first, second, _), if q != v,
        let (own, new) = if kept == x { (first, second) } else { (second, first) }, replaced(l, p, q, new), link(l, p, own), carried(l, acc);
    broken(l, acc) <-- passes(l, acc, _, v, _), picks(v, _, c), choice(q, c, _, _, _), if q != v, !companion(l, acc, v, _, q);
    broken(l, p) <-- companion(l, acc, _, p, _), passes(l, acc, _, v, op), if op.is_some(), !companion(l, acc, v, p, _);
    operator(l, p, Operator::Index) <-- companion(l, _, _, p, _);

    // Setting a flag is an `or`, and clearing anything an `and`. Otherwise the last iteration that sets it counts.
    relation flagged(Loop<'a>, Value<'a>, Option<Operator>);
    flagged(l, acc, reductions::setting_to(*x, *acc)) <-- replaced(l, acc, v, x), !companion(l, _, _, acc, v);
    operator(l, acc, found.unwrap_or(Operator::Last)) <--
        flagged(l, acc, _), agg kinds = all(it) in flagged(l, acc, it), let found = kinds.iter().exactly_one().ok().copied().flatten();
    broken(l, acc) <-- operator(l, acc, op), if op.needs_order(), link(l, acc, v), if v != acc, !merges(v, _);

    // Two loads of one cell that meet in one store count it twice.
    broken(l, acc) <-- deposit(l, acc, store), deposit(l, other, store), if acc != other;

    /// After the loop, the link is read by way of this edge. One from a block to itself stands for that block.
    relation read_later(Loop<'a>, Value<'a>, Value<'a>, Edge<'a>);
    read_later(l, acc, x, way) <-- link(l, acc, x), phi_input(v, way, x), if !l.defines(*v);
    read_later(l, acc, x, b.to(b)) <-- link(l, acc, x), uses(v, x), if let Some(b) = v.block(), if !l.contains(b), !phi_input(v, _, _);

    /// As the loop is left from this block, the link must be the whole result.
    relation result(Loop<'a>, Value<'a>, Value<'a>, Block<'a>);
    result(l, acc, x, exit.from) <--
        read_later(l, acc, x, way), agg exits = all(it) in exit(l, it), let taken = exits.iter().find(|it| it.dominates(*way)),
        for exit in exits.iter().filter(|&it| taken.is_none_or(|taken| taken == it)), if x.block().is_some_and(|b| b.dominates(exit.from));
    result(l, p, p, exit.from) <-- deposit(l, p, copy), carried(l, p), exit(l, exit), if !copy.block.dominates(exit.from);

    /// By the end of the block, another link may have been computed since this one.
    relation outdated(Loop<'a>, Value<'a>, Value<'a>, Block<'a>);
    outdated(l, acc, x, b) <--
        result(l, acc, x, _), link(l, acc, y), if let Some(b) = y.block(), if x.block() != Some(b) || x.position() < y.position();
    outdated(l, acc, x, next) <-- outdated(l, acc, x, b), for next in b.successors(), if l.contains(next) && x.block() != Some(next);

    /// The link leads on to the accumulator of the next iteration.
    relation leads_back(Loop<'a>, Value<'a>, Value<'a>);
    leads_back(l, acc, acc) <-- result(l, acc, _, _);
    leads_back(l, acc, x) <-- leads_back(l, acc, v), passes(l, acc, x, v, _);

    // No thread's accumulator holds an earlier link, one on a side branch, or one with further bits.
    broken(l, acc) <-- result(l, acc, x, b), (outdated(l, acc, x, b) | !leads_back(l, acc, x) | if x.width() != acc.width());
    broken(l, acc) <-- read_later(l, acc, _, _), !carried(l, acc);

    // A change of width keeps the low bits, but not the order.
    broken(l, acc) <-- passes(l, acc, v, _, _), resizes(v, _), operator(l, acc, op), if op.is_extremum();

    relation operator(Loop<'a>, Value<'a>, Operator);
    operator(l, acc, op) <-- passes(l, acc, _, _, found), if let Some(op) = found;

    /// {l} only accumulates into {cited(acc)}, with {word(op)}.
    relation accumulates(l: Loop<'a>, acc: Value<'a>, op: Operator);

    /// All that changes the accumulator has one associative and commutative operator.
    #[rule(one_operator)]
    accumulates(l, acc, op) <-- link(l, acc, acc), !broken(l, acc), agg op = only(it) in operator(l, acc, it);

    /// Where the rules find no reduction, that of a hook is believed.
    #[rule(stated_accumulator)]
    accumulates(l, p, op) <-- stated_accumulator(p, op), carried(l, p), broken(l, p);

    #[cited] relation candidate(Loop<'a>, Reduction<'a>);
    candidate(l, Reduction { accumulator: *acc, operator: *op, store: Some(store) }) <--
        accumulates(l, acc, op), agg store = only(it) in deposit(l, acc, it);
    candidate(l, Reduction { accumulator: *p, operator: *op, store: None }) <-- accumulates(l, p, op), carried(l, p), !deposit(l, p, _);

    // A store under a comparison with what the cell holds, and one that always writes the same number.
    candidate(l, Reduction { accumulator: load.instruction, operator: *op, store: Some(*store) }) <-- improves(l, load, store, op, _, _), on_grid(l, store);
    candidate(l, Reduction { accumulator: store.instruction, operator: Operator::Set, store: Some(*store) }) <-- sets_flag(l, store, _);
    relation sets_flag(Loop<'a>, Access<'a>, Value<'a>);
    sets_flag(l, store, x) <--
        on_grid(l, store), if store.kind == Some(AccessKind::Store) && !store.instruction.is_ordered() && !store.address().varies_in(l.counter()),
        stored_value(store.instruction, x), if x.constant().is_some() && !l.always_runs(store.block), write(l, f, store), !private(l, f), !busy(l, f, _);

    /// The access updates the cell. Updates with one operator may come in any order; the copy of a register has no
    /// partner but itself.
    relation updates(Loop<'a>, Access<'a>, reductions::Cell<'a>);
    updates(l, a, (reductions::grid(*load, *h), r.operator, None)) <--
        candidate(l, r), if let Some(store) = r.store, load_of(r.accumulator, load), hoisting(l, h), for a in [*load, store];
    updates(l, store, (reductions::grid(store, *h), r.operator, Some(r.accumulator))) <--
        candidate(l, r), carried(l, r.accumulator), if let Some(store) = r.store, hoisting(l, h), footprint(l.site(store), _);
    updates(l, store, (reductions::grid(*store, *h), Operator::Set, Some(*x))) <-- sets_flag(l, store, x), hoisting(l, h);
    assumes(l, p) <-- reduces(l, a, _), hoisting(l, h), for p in h.apply(a.address()).1.all();

    /// Some other access of the loop may read a partial result from the cell, or reset it, in any iteration.
    relation disturbed(Loop<'a>, reductions::Cell<'a>);
    disturbed(l, cell) <--
        dependence(d), for (own, other) in [(d.source, d.sink), (d.sink, d.source)], updates(l, own, cell),
        if l.contains(d.of.header()), !updates(l, other, cell);

    relation reduces(Loop<'a>, Access<'a>, reductions::Cell<'a>);
    reduces(l, a, cell) <-- updates(l, a, cell), !disturbed(l, cell);

    relation orphaned(Loop<'a>, Value<'a>);
    orphaned(l, p) <-- companion(l, acc, _, p, _), !accumulates(l, acc, _);

    #[rules_out(blocker(l))]
    #[cited] pub relation reduction(l: Loop<'a>, Reduction<'a>);
    reduction(l, r) <-- candidate(l, r), if r.store.is_none(), !orphaned(l, r.accumulator);
    reduction(l, r) <-- candidate(l, r), if let Some(store) = r.store, reduces(l, store, _);

    /// A NaN in this comparison would take the place of the least or greatest so far.
    relation lost_on_nan(Loop<'a>, Value<'a>);
    lost_on_nan(l, c) <--
        reduction(l, r), if matches!(r.operator, Operator::Fmin | Operator::Fmax),
        passes(l, r.accumulator, x, v, _), picks(v, _, c), !chosen_on_nan(v, x);
    lost_on_nan(l, c) <--
        improves(l, _, store, _, c, truth), reduces(l, store, _), float_order_on_nan(c, outcome),
        if *outcome != if *truth { NanOutcome::False } else { NanOutcome::True };
}
