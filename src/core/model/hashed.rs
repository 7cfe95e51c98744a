//! A wide value as one cell of a row. Many relations copy and hash such a cell, and its width is most of their cost.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;

use rustc_hash::FxBuildHasher;

use super::Function;
use super::journal::Term;

/// It is compared and ordered as its value is.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Hashed<'a, T>(&'a (u64, T));

impl<'a> Function<'a> {
    pub fn hashed<T: Hash + Copy>(&self, value: T) -> Hashed<'a, T> {
        Hashed(self.algebra.arena().alloc((FxBuildHasher.hash_one(value), value)))
    }
}

impl<T> Deref for Hashed<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T: PartialEq> PartialEq for Hashed<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0.0 == other.0.0 && are_equal(&self.0.1, &other.0.1)
    }
}

#[inline(never)]
fn are_equal<T: PartialEq>(first: &T, second: &T) -> bool {
    first == second
}

impl<T> Hash for Hashed<'_, T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}

impl<T: Ord> Ord for Hashed<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.1.cmp(&other.0.1)
    }
}

impl<T: Ord> PartialOrd for Hashed<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a, T: Copy + Into<Term<'a>>> From<Hashed<'a, T>> for Term<'a> {
    fn from(cell: Hashed<'a, T>) -> Self {
        cell.0.1.into()
    }
}
