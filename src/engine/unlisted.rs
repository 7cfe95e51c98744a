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

    pub fn iter(&self) -> std::iter::Empty<&Row> {
        std::iter::empty()
    }
}

#[macro_export]
macro_rules! unlisted_rows {
    ($name:tt, $row:ty, $($rest:tt)*) => {
        $crate::unlisted::Unlisted<$row>
    };
}

pub use unlisted_rows as rel;
