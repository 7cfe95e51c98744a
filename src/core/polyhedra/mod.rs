//! Arithmetic on true integers, which never wrap: subscripts, iteration domains, and their inequalities.

mod condition;
mod division;
mod elimination;
mod integer;
mod summation;
mod system;
mod unwrapping;

pub use condition::Condition;
pub use division::sizes_from;
pub use elimination::Interval;
pub use integer::{Integer, Monomial, Unknown};
pub use summation::Amount;
pub use system::System;
pub use unwrapping::{Fit, Unwrapper};
