//! The order in which rules visit values: wave after wave, each value later than its operands.

use std::hash::{Hash, Hasher};

use super::{Function, Value};
use crate::sorting::Groups;

/// One wave, and those that follow it.
#[derive(Clone, Copy, Eq)]
pub struct Wave<'a>(&'a [&'a [Value<'a>]]);

impl<'a> Wave<'a> {
    /// The first, unless there is no value. Each value comes with the number of its wave.
    pub fn first(function: &Function<'a>, numbered: &[(u32, Value<'a>)]) -> Option<Self> {
        let count = numbered.iter().map(|it| it.0 + 1).max()?;
        let waves = Groups::new(count as usize, numbered);
        Some(Wave(function.list(&Vec::from_iter((0..count).map(|number| function.list(waves.of(number)))))))
    }

    #[inline]
    pub fn values(self) -> &'a [Value<'a>] {
        self.0[0]
    }

    pub fn following(self) -> Option<Self> {
        (self.0.len() > 1).then(|| Wave(&self.0[1..]))
    }

    /// Those of all later waves too.
    pub fn all_values(self) -> impl Iterator<Item = Value<'a>> {
        self.0.iter().copied().flatten().copied()
    }
}

/// A program sees one row of waves.
impl PartialEq for Wave<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
    }
}

impl Hash for Wave<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.len() as u32);
    }
}
