//! The storage of a relation that only rules read. Ascent lists each row a second time for Rust, and here that does nothing.

use std::marker::PhantomData;

pub use crate::rel::{rel_codegen, rel_full_ind, rel_ind, rel_ind_common};

pub struct Unlisted<Row>(PhantomData<Row>);

impl<Row> Default for Unlisted<Row> {
    fn default() -> Self {
        Unlisted(PhantomData)
    }
}

#[expect(clippy::len_without_is_empty, reason = "the generated code calls only these")]
impl<Row> Unlisted<Row> {
    #[inline(always)]
    pub fn push(&mut self, _: Row) {}

    #[inline(always)]
    pub fn len(&self) -> usize {
        0
    }

    #[inline(always)]
    pub fn iter(&self) -> &Self {
        self
    }

    #[inline(always)]
    pub fn enumerate(&self) -> &Self {
        self
    }
}

/// Unlike with `iter::empty`, the compiler drops a loop over this before it makes code for the body.
impl<'r, Row> Iterator for &'r Unlisted<Row> {
    type Item = (usize, &'r Row);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        None
    }
}

#[macro_export]
macro_rules! unlisted_rows {
    ($name:tt, $row:ty, $($rest:tt)*) => {
        $crate::unlisted::Unlisted<$row>
    };
}

pub use unlisted_rows as rel;
