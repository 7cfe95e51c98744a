//! Where the rest of the program takes an induction expression.

use super::registers;
use crate::prelude::*;
use crate::target::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Address(Size),
    /// Part of an address that is no induction expression, which may still take a constant for nothing.
    Index,
    Value,
    /// The comparison `line predicate 0`.
    Test(Predicate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use<'a> {
    /// New code for the use stands before this instruction.
    pub anchor: Value<'a>,
    pub user: Value<'a>,
    /// The operand, or for a test the comparison.
    pub value: Value<'a>,
    /// The block of a phi's input.
    pub from: Option<Block<'a>>,
    pub role: Role,
    pub line: Expr<'a>,
    /// The anchor comes after the increments, which stand at the end of the latch.
    pub is_late: bool,
}

impl<'a> Use<'a> {
    pub fn block(self) -> Block<'a> {
        self.anchor.block().expect("an anchor is an instruction")
    }

    /// A line of this use, in terms of the registers as they are at its anchor.
    pub fn aligned(self, l: Loop<'a>, line: Expr<'a>) -> Expr<'a> {
        if self.is_late { line - registers::line(l, line).step } else { line }
    }
}

/// Whatever the latch dominates outside the loop is reached only through the latch's own exit.
pub fn is_late<'a>(l: Loop<'a>, latch: Block<'a>, anchor: Value<'a>) -> bool {
    anchor == latch.terminator() || anchor.block().is_some_and(|b| !l.contains(b) && latch.dominates(b))
}

crate::rules! { uses:
    /// The comparison is made again after the increments.
    relation moves_down(Value<'a>);
    moves_down(c) <-- subject(_, latch), decides(c, latch);

    /// An operand that is an induction expression, of a user that is none.
    relation taken(/* user */ Value<'a>, Value<'a>, Option<Block<'a>>, Expr<'a>);
    taken(user, v, from, line) <-- inductive(v, line), operand(user, v, from), !inductive(user, _), !zero_test(user, _, _);

    relation in_address(/* user */ Value<'a>, Value<'a>);
    in_address(user, v) <-- taken(user, v, _, _), gep(user, _, _), if v.width() == user.width(), accesses(_, user, _);

    relation role(/* user */ Value<'a>, Value<'a>, Role);
    role(user, v, Role::Address(*size)) <-- taken(user, v, _, _), accesses(user, v, size);
    role(user, v, Role::Index) <-- in_address(user, v);
    role(user, v, Role::Value) <-- taken(user, v, _, _), !accesses(user, v, _), !in_address(user, v);

    relation anchored(/* anchor */ Value<'a>, Value<'a>, Value<'a>, Option<Block<'a>>, Role, Expr<'a>);
    anchored(from.map_or(*user, Block::terminator), user, v, from, role, line) <--
        taken(user, v, from, line), role(user, v, role), !moves_down(user);
    anchored(latch.terminator(), user, v, None, Role::Value, line) <-- subject(_, latch), taken(user, v, _, line), moves_down(user);
    anchored(b.terminator(), c, c, None, Role::Test(*predicate), line) <-- zero_test(c, predicate, line), decides(c, b);
    anchored(c, c, c, None, Role::Test(*predicate), line) <-- zero_test(c, predicate, line), !decides(c, _);

    pub relation induction_use(Use<'a>);
    induction_use(Use { anchor: *anchor, user: *user, value: *v, from: *from, role: *role, line: *line, is_late }) <--
        subject(l, latch), anchored(anchor, user, v, from, role, line), let is_late = uses::is_late(*l, *latch, *anchor);

    /// Some run of the loop may end before it gets to the use.
    relation is_avoidable(Use<'a>);
    is_avoidable(used) <-- subject(l, _), induction_use(used), (may_stop(l) | if !l.defines(used.user) || !l.always_runs(used.block()));
    is_avoidable(used) <-- induction_use(used), exit(edge), if !used.block().dominates(edge.from);

    /// Were the leaf poison, the first iteration would access memory at poison, or branch on it.
    pub relation never_poison(Atom<'a>);
    never_poison(leaf) <--
        subject(l, _), induction_use(used), !is_avoidable(used),
        if matches!(used.role, Role::Address(_)) || matches!(used.role, Role::Test(_)) && used.anchor != used.user,
        for leaf in registers::leaves(registers::line(*l, used.line).start);
}
