//! The storage under the rules. Ascent plans and compiles each program, and its code calls into this.
//!
//! Most programs here see a few dozen rows, so what counts is the cost of a relation that is empty, tiny or never
//! asked. Ascent's own indices copy each row into a hash map for each way of reading it, and read the clock for each
//! stratum. Here a relation has one list of rows, an index is built when it is first needed, and nothing is timed.
//!
//! The generated code names all that it needs under `ascent::`. The rules give that name to this crate.

#[cfg(test)]
extern crate self as ascent;

pub mod aggregators;
#[cfg(not(feature = "upstream-storage"))]
mod chains;
#[cfg(not(feature = "upstream-storage"))]
mod columns;
#[cfg(not(feature = "upstream-storage"))]
mod hash;
#[cfg(not(feature = "upstream-storage"))]
mod index;
mod scratch;
#[cfg(not(feature = "upstream-storage"))]
#[expect(unsafe_code)]
mod table;
#[cfg(not(feature = "upstream-storage"))]
pub mod unlisted;

use std::ops::Deref;

pub use upstream::{Lattice, ascent, ascent_run, lattice};
#[cfg(feature = "upstream-storage")]
pub use upstream::{internal, rel, rel as unlisted};

/// What rules name.
pub mod prelude {
    pub use upstream::Dual;
    pub use upstream::aggregators::{count, max, min};
    pub use upstream::lattice::ord_lattice::OrdLattice;

    pub use super::aggregators::only;
}

/// A program after its run. It cannot run again, as its indices are gone.
pub struct Solved<P>(P);

impl<P> Solved<P> {
    /// `run` is Ascent's own, which panics at the first row unless it is called from here.
    #[inline]
    pub fn by(mut program: P, run: fn(&mut P)) -> Self {
        scratch::during(&mut || run(&mut program));
        Solved(program)
    }
}

/// For `ascent_run!`, whose rules may name local variables.
pub fn in_scratch<R>(run: impl FnOnce() -> R) -> R {
    let (mut run, mut result) = (Some(run), None);
    scratch::during(&mut || result = run.take().map(|run| run()));
    result.expect("it has run")
}

impl<P> Deref for Solved<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.0
    }
}

/// What `ascent::internal` is to the generated code. Lattices keep Ascent's own indices.
#[cfg(not(feature = "upstream-storage"))]
pub mod internal {
    use std::ops::AddAssign;
    use std::time::Duration;

    pub use upstream::internal::*;

    pub use super::index::{RelFullIndexRead, RelFullIndexWrite};
    pub use super::index::{RelIndexCombined, RelIndexWrite};

    /// The generated code imports this. Indices have its methods as their own, which are quicker to look up.
    pub enum ToRelIndex0 {}

    /// Whatever features others ask of Ascent, a stratum's rules stay together.
    #[inline(always)]
    pub fn run_rule<R>(rule: impl FnOnce() -> R) -> R {
        rule()
    }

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

/// The macros by which the generated code asks for the types of a relation.
#[cfg(not(feature = "upstream-storage"))]
pub mod rel {
    pub use upstream::rel::{rel, rel_codegen};

    pub use super::columns::{At0, At1, At2, At3, At4, At5, By};
    pub use super::index::{FullIndex, Index};
    pub use super::table::Table;

    #[macro_export]
    macro_rules! rel_ind_common {
        ($name:tt, $row:ty, $($rest:tt)*) => {
            $crate::rel::Table<$row>
        };
    }

    #[macro_export]
    macro_rules! rel_full_ind {
        ($($relation:tt)*) => {
            $crate::rel::FullIndex
        };
    }

    #[macro_export]
    macro_rules! rel_ind {
        ($name:tt, $row:tt, $indices:tt, ser, (), [], $($rest:tt)*) => {
            $crate::rel::Index<()>
        };
        ($name:tt, $row:tt, $indices:tt, ser, (), [$($column:tt),+], $($rest:tt)*) => {
            $crate::rel::Index<$crate::rel::By<($($crate::at!($column),)+)>>
        };
    }

    pub use {rel_full_ind, rel_ind, rel_ind_common};
}

#[cfg(test)]
mod tests;
