//! What the count rules pass along: a test, the terms on which it is read, and its sides.

use std::rc::Rc;

use crate::algebra::Knowledge;
use crate::rules::prelude::*;
use crate::rules::structure::Test;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Premise<'a> {
    pub test: Test<'a>,
    pub assumed: Assumed<'a>,
    /// The real test may fail sooner than the one stated, so that a count is only a bound.
    pub is_relaxed: bool,
}

impl<'a> Premise<'a> {
    pub fn of(test: Test<'a>) -> Self {
        Premise { test, assumed: Assumed::NOTHING, is_relaxed: false }
    }

    pub fn assuming(self, assumption: Assumption<'a>) -> Self {
        Premise { assumed: self.assumed.with(assumption), ..self }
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
}

/// An ordered test, `runner predicate goal`, in which the goal stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Race<'a> {
    pub premise: Premise<'a>,
    pub runner: Line<'a>,
    pub predicate: Predicate,
    pub goal: Expr<'a>,
}

impl<'a> Race<'a> {
    pub fn test(self) -> Test<'a> {
        self.premise.test
    }

    pub fn known(self) -> Rc<Knowledge<'a>> {
        self.premise.known()
    }

    pub fn assuming(self, assumption: Assumption<'a>) -> Self {
        Race { premise: self.premise.assuming(assumption), ..self }
    }

    pub fn sign(self) -> Sign {
        self.predicate.sign().expect("a race is ordered")
    }

    /// Whether the runner must rise to fail the test.
    pub fn is_upward(self) -> bool {
        self.predicate.is_less()
    }

    pub fn is_strict(self) -> bool {
        self.predicate.is_strict()
    }

    /// An amount in the direction of the goal.
    pub fn onward(self, amount: Expr<'a>) -> Expr<'a> {
        if self.is_upward() { amount } else { -amount }
    }

    /// The step towards the goal, read as unsigned.
    pub fn speed(self) -> Expr<'a> {
        self.onward(self.runner.step)
    }

    /// Whether what is known of the speed holds even if it is poison, as it may be in a loop that makes no step.
    pub fn has_firm_speed(self) -> bool {
        let atoms = self.runner.step.atoms_within(|_| true).into_iter();
        let mut values = atoms.filter_map(|atom| self.test().of.function.value_of(atom));
        values.all(|v| v.range().is_full() || v.is(Attribute::Noundef))
    }

    /// How far the goal is, at least, from the end of the numbers.
    pub fn room(self) -> u128 {
        self.known().range(self.goal).room(self.sign(), self.is_upward())
    }

    pub fn has_room_for_a_step(self) -> bool {
        self.known().range(self.speed()).umax.saturating_sub(1) <= self.room()
    }

    /// The race with `<` for `<=`, after moving the start and the goal onward by these amounts.
    pub fn made_strict(self, start: i128, goal: i128) -> Self {
        let by = |amount: i128| if self.is_upward() { amount } else { -amount };
        let less = Predicate::less(self.sign(), true);
        Race {
            premise: self.premise,
            runner: Line { start: self.runner.start.plus(by(start)), ..self.runner },
            predicate: if self.is_upward() { less } else { less.swapped() },
            goal: self.goal.plus(by(goal)),
        }
    }

    /// The race between the same true numbers, with bits to spare.
    pub fn widened(self) -> Option<Self> {
        let width = [64, 128].into_iter().find(|&width| width > self.goal.width() + 1)?;
        let wide = |expr: Expr<'a>, sign: Sign| self.known().resized(expr, sign, width);
        Some(Race {
            premise: self.premise,
            runner: Line {
                start: wide(self.runner.start, self.sign()),
                step: self.onward(wide(self.speed(), Unsigned)),
            },
            predicate: self.predicate.with_sign(Signed),
            goal: wide(self.goal, self.sign()),
        })
    }

    /// The way from the start to the goal, or 0 if the start is beyond it.
    pub fn gap(self) -> Expr<'a> {
        let (start, sign) = (self.runner.start, self.sign());
        let (nearer, further) =
            if self.is_upward() { (sign.min_op(), sign.max_op()) } else { (sign.max_op(), sign.min_op()) };
        // Both are the same number. The first names the start twice, and the second the goal.
        self.onward(match start.size() <= self.goal.size() {
            true => self.known().extreme(further, self.goal, start) - start,
            false => self.goal - self.known().extreme(nearer, self.goal, start),
        })
    }

    /// Whether the start is a whole number of steps from the goal.
    pub fn lands_on_goal(self) -> bool {
        let (start, goal) = (self.runner.start, self.goal);
        let (low, high) = if self.is_upward() { (start, goal) } else { (goal, start) };
        self.speed()
            .constant()
            .is_some_and(|speed| self.known().divides_distance(speed, low, high, self.sign()))
    }

    /// ⌈gap / speed⌉ for the longest gap and the least speed in their ranges.
    pub fn most_steps(self) -> u128 {
        let (known, sign) = (self.known(), self.sign());
        let (start, goal) = (known.range(self.runner.start), known.range(self.goal));
        let (low, high) = if self.is_upward() { (start, goal) } else { (goal, start) };
        let [low, high] = [low.least(sign), high.greatest(sign)].map(|end| Range::exactly(end, goal.width));
        let gap = high.apply(sign.max_op(), &low).apply(Sub, &low);
        gap.umax.div_ceil(known.range(self.speed()).umin.max(1))
    }

    /// ⌈gap / speed⌉, written so that nothing overflows.
    pub fn steps_to_goal(self) -> Expr<'a> {
        let (known, gap, speed) = (self.known(), self.gap(), self.speed());
        let room = known.range(gap).room(Unsigned, true);
        let mut speeds = known.range(speed);
        if self.premise.assumed.all().contains(&Assumption::Positive(self.test().of, speed)) {
            speeds = speeds.satisfying(Predicate::Sgt, &Range::exactly(0, speed.width()));
        }
        match () {
            _ if self.lands_on_goal() => known.quotient(gap, speed),
            _ if speeds.umin > 0 && speeds.umax - 1 <= room && self.has_firm_speed() => {
                known.quotient((gap + speed).plus(-1), speed)
            }
            _ => {
                let first = if known.is_nonzero(gap) { gap.number(1) } else { gap.is_nonzero() };
                first + known.quotient(gap - first, speed)
            }
        }
    }
}
