//! The ways out of a loop, as a set of tests: the loop goes on exactly as long as all of them pass.

use crate::prelude::*;

/// In a loop with more exiting blocks than this, only the tests of the header and the latches are compared.
pub const MAX_EXITS: usize = 2048;

/// One condition for staying in a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test<'a> {
    pub of: Loop<'a>,
    /// The block whose terminator leaves the loop if the test fails.
    pub block: Block<'a>,
    pub subject: Tested<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tested<'a> {
    /// The condition must have this truth.
    Condition(Value<'a>, bool),
    /// The selector of a switch must, or must not, be this constant.
    Selector(Value<'a>, bool, u128),
    /// The terminator decides in a way that no comparison states.
    Terminator,
}

impl<'a> Test<'a> {
    /// The closed form of an operand of the test, given that a latch's other tests pass.
    pub fn closed(self, operand: CastedValue<'a>) -> Expr<'a> {
        let form = self.block.to(self.of.header()).decided(operand.form(), Edge::own_guards);
        self.of.function.closed(form, self.block.innermost_loop())
    }

    /// The test's condition, or else the terminator.
    pub fn maker(self) -> Value<'a> {
        if let Tested::Condition(c, _) = self.subject { c } else { self.block.terminator() }
    }

    /// Whether every iteration that is followed by another has passed the test.
    pub fn is_unavoidable(self) -> bool {
        self.of.always_runs(self.block)
    }
}

impl<'a> From<Test<'a>> for Term<'a> {
    fn from(t: Test<'a>) -> Self {
        t.maker().into()
    }
}

crate::rules! { exits:
    /// Entering the block is undefined: it runs into `unreachable` with no way to leave first.
    pub relation doomed(Block<'a>);
    doomed(b) <-- dead_end(b), !may_leave_at(b, _);

    pub relation exit(Loop<'a>, Edge<'a>);
    exit(l, edge) <-- edge(edge), !doomed(edge.to), for l in edge.from.loops(), if !l.contains(edge.to);

    /// To stay in the loop at this block, the condition must have this truth.
    relation stays_if(Loop<'a>, Block<'a>, Value<'a>, bool);
    stays_if(l, edge.from, c, edge.to == *no) <-- exit(l, edge), branch(edge.from, c, _, no);
    stays_if(l, b, part, part_truth) <-- stays_if(l, b, c, truth), amounts_to(c, truth, part, part_truth);

    relation exit_test(Test<'a>);
    exit_test(Test { of: *l, block: *b, subject: Tested::Condition(*c, *truth) }) <--
        stays_if(l, b, c, truth), !amounts_to(c, truth, _, _);

    /// A case of a switch that stays in the loop, while the default does not.
    relation staying_case(Loop<'a>, Block<'a>, u128);
    staying_case(l, b, bits) <--
        switch(b, _, default), for l in b.loops(), if !l.contains(*default),
        switch_case(b, bits, target), if l.contains(*target);

    // With a default that stays, each case that leaves is a test.
    exit_test(Test { of: *l, block: edge.from, subject: Tested::Selector(*x, false, *bits) }) <--
        exit(l, edge), switch(edge.from, x, default), if l.contains(*default), switch_case(edge.from, bits, edge.to);

    // With one case that stays, the selector must be its constant.
    exit_test(Test { of: *l, block: *b, subject: Tested::Selector(*x, true, *bits) }) <--
        staying_case(l, b, bits), switch(b, x, _), exits_at(l, b),
        agg cases = count() in staying_case(l, b, _), if cases == 1;

    pub relation exits_at(Loop<'a>, Block<'a>);
    exits_at(l, edge.from) <-- exit(l, edge);

    relation is_tested(Loop<'a>, Block<'a>);
    is_tested(test.of, test.block) <-- exit_test(test);

    /// All the tests of a loop.
    pub relation test(Loop<'a>, Test<'a>);
    test(test.of, test) <-- exit_test(test);
    test(l, Test { of: *l, block: *b, subject: Tested::Terminator }) <-- exits_at(l, b), !is_tested(l, b);

    /// The test passes when the switch's selector is one of these.
    pub relation chooses_among(Test<'a>, Value<'a>, &'a [u128]);
    chooses_among(t, x, l.function.list(&cases)) <--
        test(l, t), if t.subject == Tested::Terminator, switch(t.block, x, default), if !l.contains(*default),
        agg cases = all(it) in staying_case(l, t.block, it);

    /// Even the last iteration makes the test: it is the header's one test, and nothing can leave before it.
    pub relation always_made(Test<'a>);
    always_made(t) <--
        test(l, t), if t.block == l.header(), !may_leave_at(t.block, _),
        if let Tested::Condition(c, _) = t.subject, branch(t.block, c, _, _);

    /// The casted values that show an operand of a test not to wrap, if their forms are recurrences.
    pub relation headroom(Test<'a>, Value<'a>, CastedValue<'a>);
    pub relation operand(Test<'a>, Value<'a>, Predicate);
    operand(test, x, c.predicate) <-- compares(test, c), for x in [c.left, c.right];
    operand(test, x, predicate) <-- compares_with(test, x, predicate, _);
    headroom(test, x, wide) <--
        operand(test, x, predicate), if test.of.defines(*x) && x.width() > 1,
        for sign in Sign::BOTH, if !x.is_pointer() || sign == Unsigned || predicate.sign() == Some(Signed),
        if let Some(wide) = x.with_headroom(sign);

    /// Past the limit, the test is not compared, and so stays uncounted.
    pub relation set_aside(Test<'a>);
    set_aside(t) <--
        natural_loop(l), agg blocks = count() in exits_at(l, _), if blocks > exits::MAX_EXITS,
        test(l, t), if t.block != l.header(), !edge(t.block.to(l.header()));

    /// The test passes when the comparison holds.
    pub relation compares(Test<'a>, Comparison<Value<'a>>);
    compares(test, comparison) <--
        exit_test(test), !set_aside(test), if let Tested::Condition(c, truth) = test.subject,
        if let Some(written) = c.comparison(), for comparison in stated(c, written, truth);

    /// The test passes when the value compares so with a constant.
    pub relation compares_with(Test<'a>, Value<'a>, Predicate, u128);
    compares_with(test, x, Ne.given(!equal), bits) <-- exit_test(test), if let Tested::Selector(x, equal, bits) = test.subject;
    compares_with(test, c, Ne.given(truth), 0) <--
        exit_test(test), if let Tested::Condition(c, truth) = test.subject, !compare(c, _, _, _), !overflow(c, _, _, _, _);

    // x + c does not overflow while x <= greatest - c, and x - c while x >= least + c, for c >= 0
    compares_with(test, x, if rises { at_most } else { at_most.swapped() }, limit) <--
        exit_test(test), if let Tested::Condition(c, false) = test.subject,
        overflow(c, op, flag, x, y), if matches!(op, Add | Sub), if let Some(amount) = y.constant(),
        let sign = if *flag == Nsw { Signed } else { Unsigned },
        let rises = (*op == Add) == (sign == Unsigned || y.range().is_nonnegative()),
        let at_most = Predicate::less(sign, false),
        let end = if rises { sign.greatest(x.width()) } else { sign.least(x.width()) },
        let limit = if *op == Add { end.wrapping_sub(amount) } else { end.wrapping_add(amount) };
}
