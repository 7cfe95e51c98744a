//! The storage under the rules. Ascent plans and compiles each program, and its code calls into this.
//!
//! Most programs here see a few dozen rows, so what counts is the cost of a relation that is empty, tiny or never
//! asked. Ascent's own indices copy each row into a hash map for each way of reading it, and read the clock for each
//! stratum. Here a relation has one list of rows, an index is built when it is first needed, and nothing is timed.
//!
//! The generated code names all that it needs under `ascent::`. `lib.rs` gives that name to this crate.

mod columns;
mod hash;
mod index;
mod scratch;
mod table;

use std::ops::Deref;

/// An Ascent program.
pub trait Program: Sized {
    /// Ascent's own `run`, which works only under `solved`.
    fn derive(&mut self);

    /// Derives all that follows from the rows that were put in.
    fn solved(mut self) -> Solved<Self> {
        scratch::during(|| self.derive());
        Solved(self)
    }
}

/// A program after its run. It cannot run again, as its indices are gone.
pub struct Solved<P>(P);

impl<P> Deref for Solved<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.0
    }
}

/// What `ascent::internal` is to the generated code. Lattices keep Ascent's own indices.
pub mod internal {
    use std::ops::AddAssign;
    use std::time::Duration;

    pub use upstream::internal::*;

    pub use super::index::RelIndexCombined;

    /// A clock that stands still.
    pub struct Instant;

    impl Instant {
        pub fn now() -> Self {
            Instant
        }

        pub fn elapsed(self) -> Self {
            self
        }
    }

    impl AddAssign<Instant> for Duration {
        fn add_assign(&mut self, _: Instant) {}
    }
}

/// What the generated code makes of `!`.
pub mod aggregators {
    /// Ascent's own is a call, and most negations are of an empty relation.
    #[inline(always)]
    pub fn not(mut rows: impl Iterator<Item = ()>) -> impl Iterator<Item = ()> {
        rows.next().is_none().then_some(()).into_iter()
    }
}

/// The macros by which the generated code asks for the types of a relation.
pub mod rel {
    pub use upstream::rel::{rel, rel_codegen};

    pub use super::columns::{At, Every};
    pub use super::index::{Index, Unkeyed};
    pub use super::table::Table;

    macro_rules! rel_ind_common {
        ($($relation:tt)*) => {
            $crate::rel::Table
        };
    }

    macro_rules! rel_full_ind {
        ($name:ident, $row:ty, $($rest:tt)*) => {
            $crate::rel::Index<$row, $crate::rel::Every>
        };
    }

    macro_rules! rel_ind {
        ($name:ident, $row:ty, $indices:tt, ser, (), [], $($rest:tt)*) => {
            $crate::rel::Unkeyed<$row>
        };
        ($name:ident, $row:ty, $indices:tt, ser, (), [$($column:tt),+], $($rest:tt)*) => {
            $crate::rel::Index<$row, ($($crate::rel::At<$column>,)+)>
        };
    }

    pub(crate) use {rel_full_ind, rel_ind, rel_ind_common};
}

#[cfg(test)]
mod tests;
