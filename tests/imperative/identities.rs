//! What the imperative versions decide by themselves. They share with the rules only the algebra and the limits.

use loopfacts_core::algebra::{Atom, AtomKind, Comparison, Expr, Sign, bits};
use loopfacts_core::facts::{BinaryOp, Flag, Predicate};
use loopfacts_core::model::{Block, Loop, Value};
use loopfacts_rules::reasons::Cause;

/// The sign with which a `zext` is read.
pub fn sign_of_zext<'a>(zext: Value<'a>, x: Value<'a>) -> Sign {
    let inputs = x.operands().filter(|_| x.is_phi());
    let is_unsigned = inputs.chain([x]).any(|it| it.has(Flag::Nuw) && !it.has(Flag::Nsw));
    if zext.has(Flag::Nneg) && !is_unsigned { Sign::Signed } else { Sign::Unsigned }
}

/// Whether the operation gets a form even where it varies.
pub fn is_arithmetic<'a>(op: BinaryOp, x: Value<'a>, y: Value<'a>) -> bool {
    let runs_of_ones = |mask: u128| (mask & !(mask << 1)).count_ones();
    match (op, y.constant().or(x.constant())) {
        (BinaryOp::And, Some(mask)) => runs_of_ones(mask) <= 1,
        (BinaryOp::Or, Some(mask)) => mask < 64,
        (BinaryOp::Xor, Some(mask)) => {
            mask.trailing_ones() == mask.count_ones() || mask == bits::sign_bit(x.width())
        }
        (BinaryOp::Lshr | BinaryOp::Ashr, _) => y.constant().is_some(),
        (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, None) => false,
        _ => true,
    }
}

/// `test ? x : y` as a minimum or a maximum.
pub fn extreme<'a>(test: Comparison<Expr<'a>>, x: Expr<'a>, y: Expr<'a>) -> Option<Expr<'a>> {
    let (width, Comparison { left: a, predicate, right: b }) = (x.width(), test.ascending());
    if a.width() != width {
        return None;
    }
    let Some(sign) = predicate.sign() else {
        let (at_zero, elsewhere) = if predicate == Predicate::Eq { (x, y) } else { (y, x) };
        let (rest, floor) = (elsewhere - (a - b), at_zero - elsewhere + (a - b));
        return matches!(floor.constant(), Some(0 | 1)).then(|| (a - b).apply(BinaryOp::Umax, floor) + rest);
    };
    // A strict test against a constant is a weak one against its neighbour, and the other way round.
    let (top, bottom) = (sign.greatest(width), sign.least(width));
    let (by, right_end, left_end) = if predicate.is_strict() { (1, bottom, top) } else { (-1, top, bottom) };
    let other = match (a.constant(), b.constant()) {
        (_, Some(c)) if c != right_end => (a, b.plus(-by)),
        (Some(c), _) if c != left_end => (a.plus(by), b),
        _ => (a, b),
    };
    let find =
        |rule: &dyn Fn(Expr<'a>, Expr<'a>) -> Option<Expr<'a>>| rule(a, b).or_else(|| rule(other.0, other.1));
    let is_magnitude = |a: Expr<'a>, b: Expr<'a>| [(y, x.number(0)), (x.number(0), x)].contains(&(a, b));
    find(&|a, b| (x - y == a - b).then(|| a.apply(sign.min_op(), b) + y - b))
        .or_else(|| find(&|a, b| (x - y == b - a).then(|| a.apply(sign.max_op(), b) + y - a)))
        .or_else(|| {
            find(&|a, b| {
                (sign == Sign::Signed && (x + y).is_zero() && is_magnitude(a, b))
                    .then(|| x.apply(BinaryOp::Smax, y))
            })
        })
}

/// The gravest reason why the expression is no polynomial in the counters of the loops around the block.
pub fn irregularity<'a>(expr: Expr<'a>, l: Loop<'a>, block: Block<'a>) -> Option<Cause> {
    let cause = |atom: Atom<'a>| match atom.kind() {
        AtomKind::Binomial(k, _) if block.loops().any(|around| around.id == k.of) => None,
        AtomKind::Binomial(..) => Some(Cause::InnerLoop),
        AtomKind::Extension(_, x) if matches!(x.width(), 8 | 16 | 32 | 64) => Some(Cause::MayWrap),
        _ => Some(Cause::Nonlinear),
    };
    expr.varies_in(l.counter())
        .then(|| expr.atoms_varying_in(l.counter()).into_iter().filter_map(cause).min())?
}

/// The cause that a value of the loop shows by itself, if it is no recurrence.
pub fn own_cause<'a>(value: Value<'a>, l: Loop<'a>) -> Option<Cause> {
    match value.block().filter(|&block| l.contains(block))? {
        block if value.is_scalar() => irregularity(value.evolution(), l, block),
        _ => Some(Cause::NotInteger),
    }
}
