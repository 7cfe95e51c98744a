//! The exits that can only end in `exit`, `abort`, a panic or a throw.

crate::rules! { errors:
    relation fatal_exit(Loop<'a>, Edge<'a>, Value<'a>);
    fatal_exit(l, edge, call) <-- exit(l, edge), if let Some(call) = edge.to.error();

    relation comes_back(Loop<'a>);
    comes_back(l) <-- fatal_exit(l, _, _), exit(l, edge), if edge.to.error().is_none();

    /// Where all exits end the program, as in `main`, the usual one is a latch's, or else the header's, or else any.
    relation rank(Loop<'a>, u8, Block<'a>);
    rank(l, if l.latches().contains(&edge.from) { 0 } else if edge.from == l.header() { 1 } else { 2 }, edge.to) <--
        fatal_exit(l, edge, _), !comes_back(l);
    relation usual_end(Block<'a>);
    usual_end(b) <-- rank(l, own, b), agg best = min(it) in rank(l, it, _), if *own == best;

    /// The edge leaves the loop on an error path that ends in this instruction. A call that throws stands for itself.
    pub relation error_exit(Loop<'a>, Edge<'a>, Value<'a>);
    error_exit(l, edge, if last.opcode() == "invoke" && call.opcode() == "resume" { last } else { *call }) <--
        fatal_exit(l, edge, call), !usual_end(edge.to), let last = edge.from.terminator();

    relation leaves_well(Loop<'a>, Block<'a>);
    leaves_well(l, edge.from) <-- has_error(l), exit(l, edge), !error_exit(l, edge, _);

    /// Only an error follows if the test fails.
    pub relation error_test(Test<'a>, Value<'a>);
    error_test(t, call) <-- error_exit(l, edge, call), !leaves_well(l, edge.from), test_at(l, edge.from, t);
    relation test_at(Loop<'a>, Block<'a>, Test<'a>);
    test_at(l, t.block, t) <-- has_error(l), test(l, t);
    relation has_error(Loop<'a>);
    has_error(l) <-- error_exit(l, _, _);
}
