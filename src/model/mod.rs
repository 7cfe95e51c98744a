//! What rules talk about: handles on a function's values, blocks and loops, and what earlier stages found.

mod access;
mod assumption;
mod feasibility;
mod function;
mod guards;
mod handles;
mod instruction;
pub mod journal;
mod levels;
mod premises;
mod proviso;
mod reading;
mod records;
mod reloads;
mod scope;
mod solutions;

pub use access::{Access, Touch};
pub use assumption::{Assumed, Assumption};
pub use function::{Function, rows_with};
pub use handles::{Block, Edge, Loop, Value};
pub use levels::{Levels, Node};
pub use premises::Bound;
pub use proviso::{Proviso, Provisos};
pub use reading::{Reading, View};
pub use scope::{Hoisting, Provided, Scope, Site};
