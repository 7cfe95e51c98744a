//! What a bound on the iterations says of recurrences: their ranges, and that they do not wrap.
//!
//! None of this rests on a flag, so it holds of an expression whichever value has it.

use crate::prelude::*;

/// Whether `most` of the line's longest steps fit between its start and either end of the numbers of a sign.
pub fn has_room<'a>(l: Loop<'a>, line: Line<'a>, sign: Sign, most: u128) -> bool {
    let (start, step) = (l.known().range(line.start), l.known().range(line.step));
    [(step.smax.max(0), true), (step.smin.min(0), false)].into_iter().all(|(step, is_upward)| {
        step.unsigned_abs().checked_mul(most).is_some_and(|way| way <= start.room(sign, is_upward))
    })
}

/// Whether a line with a constant step is still among the numbers of a sign in iteration `last`.
pub fn ends_within<'a>(l: Loop<'a>, line: Line<'a>, sign: Sign, last: Expr<'a>) -> bool {
    let (known, width) = (l.known(), line.start.width());
    let is_small = |step: &i128| width <= 64 && last.width() <= 64 && step.unsigned_abs() < 1 << 32;
    line.step.signed_constant().filter(is_small).is_some_and(|step| {
        let end = known
            .resized(line.start, sign, 128)
            .plus_scaled(step as u128, known.resized(last, Unsigned, 128));
        let (limit, predicate) = if step > 0 {
            (sign.greatest(width), Predicate::Sle)
        } else {
            (sign.least(width), Predicate::Sge)
        };
        known.proves(end, predicate, line.start.number(limit).resized(sign, 128))
    })
}

crate::rules! { sweeps:
    /// {v} is {range}
    pub relation range(v: Value<'a>, range: Range);

    /// p is in start + [0, most] * step
    #[rule(sweep)]
    range(p, range) <--
        bound(l, most), enters_with(l, p, x), if p.is_integer(), if let Some(line) = p.evolution().line(l.counter()),
        agg entries = count() in enters_with(l, p, _), if entries == 1,
        let range = l.known().range(line.start).meet(&x.range()).swept(&l.known().range(line.step), *most);

    obstacle(t.of, atom) <--
        stated(t, c), for side in [c.left, c.right], for atom in side.atoms_varying_in(t.of.counter()),
        if atom.operands().next().is_some();

    /// An atom whose operand is a line, which it reads with this sign.
    relation reads_line(Loop<'a>, Atom<'a>, Line<'a>, Sign);
    reads_line(l, atom, line, sign) <--
        obstacle(l, atom),
        if let Some((x, sign)) = match atom.kind() {
            AtomKind::Extension(sign, x) => Some((x, sign)),
            AtomKind::Operation(Udiv, x, _) => Some((x, Unsigned)),
            AtomKind::Operation(Sdiv | Ashr, x, _) => Some((x, Signed)),
            _ => None,
        },
        if let Some(line) = x.line(l.counter()), if !line.step.is_zero();

    /// {line.along(l.counter())} does not wrap as {sign} number. Its step is read as signed.
    relation stays_within(l: Loop<'a>, line: Line<'a>, sign: Sign);

    /// There is room for the longest sweep, either way.
    #[rule(room_for_sweep)]
    stays_within(l, line, sign) <--
        reads_line(l, _, line, sign), bound(l, most), if sweeps::has_room(*l, *line, *sign, *most);

    /// A line that ends within the numbers never left them.
    #[rule(ends_in_range)]
    stays_within(l, line, sign) <--
        reads_line(l, _, line, sign), symbolic_bound(l, last), if sweeps::ends_within(*l, *line, *sign, *last);

    /// {closed.lift(atom)} = {closed}
    pub relation solution(atom: Atom<'a>, closed: Expr<'a>);

    /// ext {a,+,b} = {ext a,+,sext b}
    #[rule(extension_of_line)]
    solution(atom, wide) <--
        stays_within(l, line, sign), reads_line(l, atom, line, sign), if matches!(atom.kind(), AtomKind::Extension(..)), let width = atom.width(),
        let wide = Line { start: l.known().resized(line.start, *sign, width), step: l.known().resized(line.step, Signed, width) }.along(l.counter());

    /// {a,+,d*b} / d = {a / d,+,b}, for a division that rounds down, or that has nothing to round
    #[rule(division_of_line)]
    solution(atom, quotient) <--
        stays_within(l, line, sign), reads_line(l, atom, line, sign), if let AtomKind::Operation(op, _, by) = atom.kind(),
        if let Some((step, amount)) = line.step.signed_constant().zip(by.signed_constant()), if amount > 0,
        if let Some(divisor) = if op == Ashr { (amount < 64).then(|| 1 << amount) } else { Some(amount) }, if step % divisor == 0,
        let start = || l.known().range(line.start),
        if op != Sdiv || step > 0 && start().is_nonnegative() || start().apply(Srem, &l.known().range(by)).constant() == Some(0), let quotient = Line { start: line.start.apply(op, by), step: line.step.number((step / divisor) as u128) }.along(l.counter());
}
