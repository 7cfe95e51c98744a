//! What rules talk about: handles on a function's values, blocks and loops, and what earlier stages found.

mod access;
mod assumption;
mod calls;
mod casted_value;
mod constraints;
mod feasibility;
mod function;
mod guards;
mod handles;
mod instruction;
pub mod journal;
mod language;
mod levels;
mod objects;
mod places;
mod records;
mod reloads;
mod scev_predicate;
mod scope;
mod solutions;
mod writes;

pub use access::{Access, Class, Touch};
pub use assumption::{Assumption, Assumptions};
pub use calls::reports_bad_index;
pub use casted_value::{CastedValue, View};
pub use constraints::Bound;
pub use function::{Function, rows_with};
pub use guards::MAX_CONDITION_DEPTH;
pub use handles::{Block, Edge, Loop, Value};
pub use language::{Descriptor, Inquiry};
pub use levels::{Levels, Node};
pub use objects::{Family, Kind, Moment};
pub use places::{Place, Places};
pub use scev_predicate::{ScevPredicate, ScevPredicates};
pub use scope::{Hoisting, Provided, Scope, Site};
pub use writes::{Change, Target, Version, Versions};
