//! Why a loop is left as it is without a search.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    SeveralLatches,
    TooManyInstructions,
    /// As `NoUses`, in a loop that may count in a stack slot.
    StackSlots,
    NoUses,
    /// The way into the loop cannot be given a block of its own.
    NoPreheader,
    /// No instruction may stand before one of the uses, or among the increments.
    NoRoom,
    TooManyUses,
    TooManyLoops,
}

impl Obstacle {
    pub fn is_limit(self) -> bool {
        matches!(self, Obstacle::TooManyInstructions | Obstacle::TooManyUses | Obstacle::TooManyLoops)
    }
}

/// Such an instruction must come first in its block.
pub fn is_pad(opcode: &str) -> bool {
    matches!(opcode, "landingpad" | "catchpad" | "cleanuppad" | "catchswitch")
}

crate::rules! { reduction_obstacles:
    pub relation obstacle(Obstacle);
    obstacle(Obstacle::NoUses) <-- agg uses = count() in induction_use(_), if uses == 0;

    obstacle(Obstacle::StackSlots) <--
        subject(l, _), agg uses = count() in induction_use(_), if uses == 0, operation(next, _, _, _), operand(store, next, _),
        accesses(store, p, _), if l.defines(*store) && l.function.facts.stack_slot.binary_search(&(p.id,)).is_ok();

    // Only the edges of these terminators can be led elsewhere, and not those of an exception.
    obstacle(Obstacle::NoPreheader) <-- entry(b), if !matches!(b.terminator().opcode(), "br" | "switch" | "invoke");
    obstacle(Obstacle::NoPreheader) <--
        subject(l, _), entry(b), if l.function.facts.unwind_edge.binary_search(&(b.id, l.header().id)).is_ok();

    obstacle(Obstacle::NoRoom) <-- induction_use(used), if obstacles::is_pad(used.anchor.opcode());
    obstacle(Obstacle::NoRoom) <-- subject(_, latch), if obstacles::is_pad(latch.terminator().opcode());
}
