//! A hash that gives neighbouring ids neighbouring buckets.
//!
//! Rules mostly visit values in order. With a hash that scatters them, each lookup in a large function misses the
//! cache.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

/// This many buckets fill a line of the cache.
const NEIGHBOURS: u32 = 16;

#[derive(Default)]
struct Neighbourly {
    scattered: FxHasher,
    /// The place of the key's first id among its neighbours.
    place: Option<u32>,
}

macro_rules! scatter {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(&mut self, part: $type) {
            self.scattered.$method(part);
        }
    )*};
}

impl Hasher for Neighbourly {
    scatter!(write: &[u8], write_u8: u8, write_u16: u16, write_u64: u64, write_u128: u128, write_usize: usize);

    #[inline]
    fn write_u32(&mut self, id: u32) {
        self.scattered.write_u32(if self.place.is_none() { id / NEIGHBOURS } else { id });
        self.place.get_or_insert(id % NEIGHBOURS);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.scattered.finish() ^ u64::from(self.place.unwrap_or(0))
    }
}

#[inline]
pub fn hash_of(key: &impl Hash) -> u32 {
    let mut hasher = Neighbourly::default();
    key.hash(&mut hasher);
    hasher.finish() as u32
}
