//! The bytes that an access touches in a whole call, as bounds in the function's arguments and in the globals that it leaves alone.
//!
//! Terminates: each step leaves one loop.

use crate::algebra::{Counter, Time};
use crate::polyhedra::{Integer, Unknown, Unwrapper};
use crate::prelude::*;

/// An expression in a block, as a true integer. Nothing varies since the end of time, so that assumes nothing.
fn read<'a>(expr: Expr<'a>, sign: Option<Sign>, block: Block<'a>) -> Option<Integer<'a>> {
    let (known, never) = (block.known(), Counter { of: loopfacts_core::flow::Loop(0), header: Time::END });
    let mut reader = Some(Unwrapper::new(&known, never, 0)).filter(|_| !expr.is_too_large())?;
    Some(match sign {
        Some(sign) => reader.exact(expr, sign),
        None => reader.congruent(expr, Signed),
    })
}

fn length(a: Access<'_>) -> Option<Integer<'_>> {
    a.size().map(|it| Integer::new(a.block.function.algebra, it.into())).or_else(|| {
        // No object fills half of the address space.
        let sign = if a.length()?.width() >= a.address.width() { Signed } else { Unsigned };
        read(a.length()?.numeric_form(sign, a.block), Some(sign), a.block)
    })
}

/// `(c, r)` with `x = c * k + r`, where neither has the counter `k`.
fn line<'a>(x: Integer<'a>, l: Loop<'a>) -> Option<(Integer<'a>, Integer<'a>)> {
    let (k, slope) = (x.counter(l.counter()), x.coefficient(l.counter()));
    let rest = x - slope * k;
    [slope, rest].iter().all(|it| !it.varies_in(l.counter())).then_some((slope, rest))
}

/// Whether it is a polynomial in counters and arguments.
fn is_plain<'a>(x: Integer<'a>, function: &'a Function<'a>) -> bool {
    x.atoms().all(|atom| match Unknown::from(atom) {
        Unknown::Counter(_) => true,
        Unknown::Parameter(it, _) => it
            .as_atom()
            .and_then(|it| function.value_of(it))
            .is_some_and(|it| it.block().is_none() && it.is_integer()),
        _ => false,
    })
}

program! {
    struct Extents<'a>;

    /// No step from the argument or the global to the access's pointer wraps.
    pub relation access(Access<'a>, Value<'a>);

    /// In one iteration of the loop, or in the whole call, the integer is at least the access's end (`true`), or at
    /// least its start negated.
    relation bound(Access<'a>, bool, Option<Loop<'a>>, Integer<'a>);
    bound(a, false, a.block.innermost_loop(), -offset), bound(a, true, a.block.innermost_loop(), offset + bytes) <--
        access(a, root), if a.address.width() == root.width() && !a.address.is_too_large(),
        if let Some((offset, bytes)) = read(a.address - root.atom(), None, a.block).zip(length(*a));

    // c * k + r <= r, where c <= 0
    bound(a, is_end, l.parent(), rest) <--
        bound(a, is_end, within, x), if let Some(l) = within, if let Some((slope, rest)) = line(*x, *l), if a.block.proves(-slope);

    /// Whenever the access runs, `step * k <= most`.
    relation limit(Access<'a>, Loop<'a>, (u32, i128, Integer<'a>));
    limit(a, l, (most.size(), step, most)) <--
        access(a, _), for l in a.loops(), for x in a.block.constraints(), if let Some((slope, most)) = line(*x, l),
        if let Some(step @ 1..) = slope.constant().map(|it| -it), if is_plain(most, l.function);

    // c * k + r <= c / step * most + r, where c >= 0
    bound(a, is_end, l.parent(), rest + times * best.2) <--
        bound(a, is_end, within, x), if let Some(l) = within, if let Some((slope, rest)) = line(*x, *l),
        if !a.block.proves(-slope) && a.block.proves(slope), agg best = min(it) in limit(a, l, it),
        if let Some(times) = slope.over(slope.number(best.1));

    /// The access lies from the first offset up to the second.
    pub relation extent(Access<'a>, Integer<'a>, Integer<'a>);
    extent(a, -*start, end) <--
        bound(a, false, within, start), if within.is_none(), bound(a, true, within, end),
        if [start, end].iter().all(|it| is_plain(**it, a.block.function) && it.counters().next().is_none());
}
