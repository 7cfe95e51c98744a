//! What the count rules pass along: a test, the terms on which it is read, and its sides.

use std::rc::Rc;

use crate::algebra::Knowledge;
use crate::prelude::*;
use crate::structure::Test;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExitCondition<'a> {
    pub test: Test<'a>,
    pub assumed: ScevPredicates<'a>,
    /// The real test may fail sooner than the one stated, so that a count is only a bound.
    pub is_relaxed: bool,
}

impl<'a> ExitCondition<'a> {
    pub fn of(test: Test<'a>) -> Self {
        ExitCondition { test, assumed: ScevPredicates::NOTHING, is_relaxed: false }
    }

    pub fn assuming(self, assumption: ScevPredicate<'a>) -> Self {
        ExitCondition { assumed: self.assumed.with(assumption), ..self }
    }

    /// What holds as the loop is entered.
    pub fn known(self) -> Rc<Knowledge<'a>> {
        self.test.of.known()
    }
}

/// The rule that gave a count. Of two counts that are equally simple, the earlier rule's is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    FailsAtOnce,
    Evaluation,
    GuardedDistance,
    Distance,
    LandsOnBound,
    ModularInverse,
    LeavesEquality,
    Stated,
}

/// An ordered test, `iv predicate bound`, of an induction variable (IV), in which the bound stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoundTest<'a> {
    pub exit: ExitCondition<'a>,
    pub iv: Line<'a>,
    pub predicate: Predicate,
    pub bound: Expr<'a>,
}

impl<'a> BoundTest<'a> {
    pub fn test(self) -> Test<'a> {
        self.exit.test
    }

    pub fn known(self) -> Rc<Knowledge<'a>> {
        self.exit.known()
    }

    pub fn assuming(self, assumption: ScevPredicate<'a>) -> Self {
        BoundTest { exit: self.exit.assuming(assumption), ..self }
    }

    pub fn sign(self) -> Sign {
        self.predicate.sign().expect("a test is ordered")
    }

    /// Whether the IV must rise to fail the test.
    pub fn is_upward(self) -> bool {
        self.predicate.is_less()
    }

    pub fn is_strict(self) -> bool {
        self.predicate.is_strict()
    }

    /// An amount in the direction of the bound.
    pub fn onward(self, amount: Expr<'a>) -> Expr<'a> {
        if self.is_upward() { amount } else { -amount }
    }

    /// The step towards the bound, read as unsigned.
    pub fn stride(self) -> Expr<'a> {
        self.onward(self.iv.step)
    }

    /// Whether what is known of the stride holds even if it is poison, as it may be in a loop that makes no step.
    pub fn has_firm_stride(self) -> bool {
        let atoms = self.iv.step.atoms_within(|_| true).into_iter();
        let mut values = atoms.filter_map(|atom| self.test().of.function.value_of(atom));
        values.all(|v| v.range().is_full() || v.is(Attribute::Noundef))
    }

    /// How far the bound is, at least, from the end of the numbers.
    pub fn room(self) -> u128 {
        self.known().range(self.bound).room(self.sign(), self.is_upward())
    }

    pub fn has_room_for_a_step(self) -> bool {
        self.known().range(self.stride()).umax.saturating_sub(1) <= self.room()
    }

    /// The test with `<` for `<=`, after moving the start and the bound onward by these amounts.
    pub fn made_strict(self, start: i128, bound: i128) -> Self {
        let by = |amount: i128| if self.is_upward() { amount } else { -amount };
        let less = Predicate::less(self.sign(), true);
        BoundTest {
            exit: self.exit,
            iv: Line { start: self.iv.start.plus(by(start)), ..self.iv },
            predicate: if self.is_upward() { less } else { less.swapped() },
            bound: self.bound.plus(by(bound)),
        }
    }

    /// The test between the same true numbers, with bits to spare.
    pub fn widened(self) -> Option<Self> {
        let width = [64, 128].into_iter().find(|&width| width > self.bound.width() + 1)?;
        let wide = |expr: Expr<'a>, sign: Sign| self.known().resized(expr, sign, width);
        Some(BoundTest {
            exit: self.exit,
            iv: Line {
                start: wide(self.iv.start, self.sign()),
                step: self.onward(wide(self.stride(), Unsigned)),
            },
            predicate: self.predicate.with_sign(Signed),
            bound: wide(self.bound, self.sign()),
        })
    }

    /// The way from the start to the bound, or 0 if the start is beyond it.
    pub fn gap(self) -> Expr<'a> {
        let (start, sign) = (self.iv.start, self.sign());
        let (nearer, further) =
            if self.is_upward() { (sign.min_op(), sign.max_op()) } else { (sign.max_op(), sign.min_op()) };
        // Both are the same number. The first names the start twice, and the second the bound.
        self.onward(match start.size() <= self.bound.size() {
            true => self.known().extreme(further, self.bound, start) - start,
            false => self.bound - self.known().extreme(nearer, self.bound, start),
        })
    }

    /// Whether the start is a whole number of steps from the bound.
    pub fn lands_on_bound(self) -> bool {
        let (start, bound) = (self.iv.start, self.bound);
        let (low, high) = if self.is_upward() { (start, bound) } else { (bound, start) };
        self.stride()
            .constant()
            .is_some_and(|stride| self.known().divides_distance(stride, low, high, self.sign()))
    }

    /// ⌈gap / stride⌉ for the longest gap and the least stride in their ranges.
    pub fn most_steps(self) -> u128 {
        let (known, sign) = (self.known(), self.sign());
        let (start, bound) = (known.range(self.iv.start), known.range(self.bound));
        let (low, high) = if self.is_upward() { (start, bound) } else { (bound, start) };
        let [low, high] = [low.least(sign), high.greatest(sign)].map(|end| Range::exactly(end, bound.width));
        let gap = high.apply(sign.max_op(), &low).apply(Sub, &low);
        gap.umax.div_ceil(known.range(self.stride()).umin.max(1))
    }

    /// ⌈gap / stride⌉, written so that nothing overflows.
    pub fn steps_to_bound(self) -> Expr<'a> {
        let (known, gap, stride) = (self.known(), self.gap(), self.stride());
        let room = known.range(gap).room(Unsigned, true);
        let mut strides = known.range(stride);
        if self.exit.assumed.all().contains(&ScevPredicate::Positive(self.test().of, stride)) {
            strides = strides.satisfying(Predicate::Sgt, &Range::exactly(0, stride.width()));
        }
        match () {
            _ if self.lands_on_bound() => known.quotient(gap, stride),
            _ if strides.umin > 0 && strides.umax - 1 <= room && self.has_firm_stride() => {
                known.quotient((gap + stride).plus(-1), stride)
            }
            _ => {
                let first = if known.is_nonzero(gap) { gap.number(1) } else { gap.is_nonzero() };
                first + known.quotient(gap - first, stride)
            }
        }
    }
}

impl<'a> From<ExitCondition<'a>> for Term<'a> {
    fn from(p: ExitCondition<'a>) -> Self {
        if p.is_relaxed { ", or sooner".into() } else { p.assumed.into() }
    }
}

impl<'a> From<BoundTest<'a>> for Term<'a> {
    fn from(r: BoundTest<'a>) -> Self {
        Comparison::new(r.iv.along(r.test().of.counter()), r.predicate, r.bound).into()
    }
}
