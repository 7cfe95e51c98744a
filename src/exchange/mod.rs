//! What loopfacts and an analyst's program both know: ids, the encoding of rows, and the program's frame.
//!
//! These files are also compiled into each rule file's program, so they use only `std` and `ascent`.

pub mod formula;
pub mod ids;
pub mod memory;
pub mod runtime;
pub mod wire;
