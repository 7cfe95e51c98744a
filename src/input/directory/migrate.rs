//! What an older format did not state, as far as its other rows tell.

use crate::facts::FunctionFacts;

/// The functions that compilers mark `returns_twice`, without leading underscores.
const RETURN_TWICE: &[&str] = &["setjmp", "sigsetjmp", "setjmpex", "savectx", "vfork", "getcontext"];

pub(super) fn migrate(facts: &mut FunctionFacts, version: u32) {
    if version < 2 {
        let is_known = |name: &str| RETURN_TWICE.contains(&name.trim_start_matches(['@', '_']));
        let calls = facts.call.iter().filter(|(_, callee)| is_known(facts.symbols.resolve(callee)));
        facts.returns_twice = calls.map(|row| (row.0,)).collect();
    }
}
