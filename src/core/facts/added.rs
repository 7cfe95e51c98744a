//! The added knowledge that no base relation can hold. The rest of it is plain rows, which an `Editor` writes.

use std::sync::{Arc, OnceLock};

use super::{Block, Effect, Operator, Value};
use crate::flow::Flow;
use crate::summary::{Behaviour, Cell, Contents, Id, Span, Trail, WorkSummary};

#[derive(Clone, Debug, Default)]
pub struct Added {
    /// No edit changes an edge, so all passes over a function share this.
    pub flow: OnceLock<Arc<Flow>>,
    /// The values from this one on are not in the IR.
    pub first_value: Option<Value>,
    /// In the order of their calls.
    pub touches: Vec<CallTouch>,
    /// What summaries say of calls. Sorted.
    pub behaviours: Vec<(Value, Behaviour)>,
    /// For a call in a loop, the statement that is the cause of a behaviour. In the same order.
    pub trails: Vec<(Value, Behaviour, Trail)>,
    /// The work of callees, where a run counts that. Sorted.
    pub works: Vec<(Value, Arc<WorkSummary>)>,
    /// If the call runs another unit's definition, it returns the second value.
    pub assumed_results: Vec<(Value, Value)>,
    /// These are never one object. Each is an argument, a global, or a pointer that is loaded from one.
    pub distinct: Vec<(Value, Value)>,
    /// The variables, with their numbers in the program.
    pub symbols: Vec<(Value, Id)>,
    /// The values that stand for what cells hold throughout the function.
    pub cells: Vec<(Value, Cell)>,
    /// The globals whose address is never taken.
    pub hidden: Vec<Value>,
    /// Those of which each thread has its own.
    pub thread_locals: Vec<Value>,
    /// What the globals hold that nothing writes. Sorted.
    pub contents: Vec<(Value, Arc<Contents>)>,
    /// The loads of `errno`, and the calls that make one.
    pub errno_readers: Vec<Value>,
    /// A caller may read `errno` once the function has returned.
    pub is_errno_read_later: bool,
    /// Hooks state that the loop with this header takes its back edges so often.
    pub counts: Vec<(Block, Value)>,
    /// Hooks state that its loop only accumulates into this header phi.
    pub accumulators: Vec<(Value, Operator)>,
    /// Hooks state that this load gives different values from different cells.
    pub distinct_indices: Vec<Value>,
    /// Why the rows about a value hold, if explanations are wanted.
    pub grounds: Vec<(Value, String, Trail)>,
    /// The touches of all calls are made like those in loops, as the function's own extents are sought.
    pub is_for_summary: bool,
    /// A search through memory or a summary met its limit.
    pub is_cut_short: bool,
}

impl Added {
    #[inline]
    pub fn includes(&self, value: Value) -> bool {
        self.first_value.is_some_and(|first| value >= first)
    }
}

/// Memory that a call may read or write, besides its `memory_effect` rows.
#[derive(Clone, Debug)]
pub struct CallTouch {
    pub call: Value,
    pub effect: Effect,
    pub pointer: Value,
    /// In bytes from the pointer.
    pub span: Span,
    /// In a loop, a touch with two ends starts at its pointer, and has this many bytes.
    pub length: Option<Value>,
    /// Whenever the call returns, it has written all those bytes.
    pub fills: bool,
    pub trail: Trail,
}
