//! What loopfacts and an analyst's program both know: ids, the encoding of rows, and the program's frame.
//!
//! These files are also compiled into each rule file's program, so they use only `std` and `ascent`.

pub mod aggregators;
#[allow(dead_code, reason = "only the program builds formulae")]
pub mod formula;
pub mod ids;
#[expect(unsafe_code)]
#[allow(dead_code, reason = "only the program allocates through it")]
mod memory;
#[allow(dead_code, reason = "loopfacts needs only its exit statuses")]
pub mod runtime;
pub mod wire;

/// The path and the text of each file in such a program.
pub const SOURCES: [(&str, &str); 6] = [
    ("src/own_aggregators.rs", include_str!("aggregators.rs")),
    ("src/formula.rs", include_str!("formula.rs")),
    ("src/ids.rs", include_str!("ids.rs")),
    ("src/memory.rs", include_str!("memory.rs")),
    ("src/runtime.rs", include_str!("runtime.rs")),
    ("src/wire.rs", include_str!("wire.rs")),
];
