//! A row as the columns that an index is keyed by, and the others.

use std::hash::Hash;

/// The column at this position. A tuple of these, in ascending order, is a choice of columns.
pub struct At<const POSITION: usize>;

/// All the columns.
pub struct Every;

pub trait Split<Columns>: Copy {
    /// One bit for each column of the key.
    const KEYED: u8;
    /// Whether `Key` is the row's own type.
    const IS_WHOLE: bool;
    type Key: Hash + Eq + Copy;
    type Rest;
    type KeyRefs<'r>
    where
        Self: 'r;
    type RestRefs<'r>
    where
        Self: 'r;

    fn key(&self) -> Self::Key;
    fn key_refs(&self) -> Self::KeyRefs<'_>;
    fn rest_refs(&self) -> Self::RestRefs<'_>;
}

macro_rules! split {
    ($columns:ty, $is_whole:literal, [$($all:ident)*] [$($key:ident $at:tt)*] [$($rest:ident $rest_at:tt)*]) => {
        #[allow(clippy::unused_unit)]
        impl<$($all: Hash + Eq + Copy),*> Split<$columns> for ($($all,)*) {
            const KEYED: u8 = 0 $(| 1 << $at)*;
            const IS_WHOLE: bool = $is_whole;
            type Key = ($($key,)*);
            type Rest = ($($rest,)*);
            type KeyRefs<'r> = ($(&'r $key,)*) where Self: 'r;
            type RestRefs<'r> = ($(&'r $rest,)*) where Self: 'r;

            #[inline]
            fn key(&self) -> Self::Key {
                ($(self.$at,)*)
            }

            #[inline]
            fn key_refs(&self) -> Self::KeyRefs<'_> {
                ($(&self.$at,)*)
            }

            #[inline]
            fn rest_refs(&self) -> Self::RestRefs<'_> {
                ($(&self.$rest_at,)*)
            }
        }
    };
}

/// Puts each remaining column into the key, and into the rest.
macro_rules! every_split {
    ($all:tt $key:tt []) => {
        split!(Every, true, $all $key []);
    };
    ($all:tt [$($key:ident $at:tt)*] $rest:tt) => {
        split!(($(At<$at>,)*), false, $all [$($key $at)*] $rest);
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
