//! A row as the columns that an index is keyed by, and the others.

use std::hash::Hash;

/// The key of an index: `Every`, or a tuple of `at!`s in ascending order. An index without a key has `()`.
pub struct By<Columns>(Columns);
pub struct Every;

// A constant parameter would be one more body to check, wherever the generated code names an index.
pub struct At0;
pub struct At1;
pub struct At2;
pub struct At3;
pub struct At4;
pub struct At5;

#[macro_export]
macro_rules! at {
    (0) => {
        $crate::rel::At0
    };
    (1) => {
        $crate::rel::At1
    };
    (2) => {
        $crate::rel::At2
    };
    (3) => {
        $crate::rel::At3
    };
    (4) => {
        $crate::rel::At4
    };
    (5) => {
        $crate::rel::At5
    };
}

pub trait Keyed<Columns> {
    /// One bit for each column of the key, or 0 if the key is the whole row.
    const COLUMNS: u8;
    type Key: Hash + Eq;

    fn key(&self) -> Self::Key;
}

/// Apart from `Keyed`, so that a clause can bind its variables with nothing to prove about their types.
pub trait Split<'r, Columns> {
    type Key;
    type Rest;

    fn key_columns(&'r self) -> Self::Key;
    fn other_columns(&'r self) -> Self::Rest;
}

macro_rules! split {
    ($columns:ty, [$($all:ident)*] [$($key:ident $at:tt)*] [$($rest:ident $rest_at:tt)*]) => {
        #[allow(clippy::unused_unit)]
        impl<'r, $($all: 'r),*> Split<'r, $columns> for ($($all,)*) {
            type Key = ($(&'r $key,)*);
            type Rest = ($(&'r $rest,)*);

            #[inline]
            fn key_columns(&'r self) -> Self::Key {
                ($(&self.$at,)*)
            }

            #[inline]
            fn other_columns(&'r self) -> Self::Rest {
                ($(&self.$rest_at,)*)
            }
        }
    };
}

macro_rules! keyed {
    ($columns:ty, $bits:expr, [$($all:ident)*] [$($key:ident $at:tt)*]) => {
        impl<$($all),*> Keyed<$columns> for ($($all,)*) where $($key: Hash + Eq + Copy),* {
            const COLUMNS: u8 = $bits;
            type Key = ($($key,)*);

            #[inline]
            fn key(&self) -> Self::Key {
                ($(self.$at,)*)
            }
        }
    };
}

/// Puts each remaining column into the key, and into the rest.
macro_rules! every_split {
    ($all:tt [] $rest:tt) => {
        split!((), $all [] $rest);
    };
    ($all:tt $key:tt []) => {
        split!(By<Every>, $all $key []);
        keyed!(Every, 0, $all $key);
    };
    ($all:tt [$($key:ident $at:tt)*] $rest:tt) => {
        split!(By<($(at!($at),)*)>, $all [$($key $at)*] $rest);
        keyed!(($(at!($at),)*), $(1 << $at)|*, $all [$($key $at)*]);
    };
    ($all:tt [$($key:tt)*] [$($rest:tt)*] $next:ident $at:tt $($remaining:tt)*) => {
        every_split!($all [$($key)* $next $at] [$($rest)*] $($remaining)*);
        every_split!($all [$($key)*] [$($rest)* $next $at] $($remaining)*);
    };
}

every_split!([A] [] [] A 0);
every_split!([A B] [] [] A 0 B 1);
every_split!([A B C] [] [] A 0 B 1 C 2);
every_split!([A B C D] [] [] A 0 B 1 C 2 D 3);
every_split!([A B C D E] [] [] A 0 B 1 C 2 D 3 E 4);
every_split!([A B C D E F] [] [] A 0 B 1 C 2 D 3 E 4 F 5);
