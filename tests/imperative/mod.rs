//! Linear decomposition, scalar evolution and access affinity again, as plain Rust on the same facts and the
//! same algebra. They are an oracle for the rules' first round, and what its speed is measured against.

pub mod affinity;
pub mod decomposition;
mod definitions;
pub mod evolution;
mod identities;

pub use definitions::Definitions;
