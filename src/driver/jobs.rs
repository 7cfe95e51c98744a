//! The inputs of a run, before they are loaded.

use std::str::FromStr;

use super::{Diagnostic, Input, Source, guarded};
use crate::compile::Unit;

pub struct Job {
    pub source: Source,
    /// Present if it is source code.
    pub unit: Option<Unit>,
    pub hides_system_code: bool,
}

impl Job {
    pub fn load(&self) -> Result<Input, Diagnostic> {
        match &self.unit {
            Some(unit) => Input::compile(unit, self.hides_system_code),
            None if self.hides_system_code => Input::load(&self.source).map(Input::without_system_code),
            None => Input::load(&self.source),
        }
    }

    /// A panic outside the work on functions costs this input.
    pub(super) fn guarded<R>(&self, work: impl FnOnce() -> Result<R, Diagnostic>) -> Result<R, Diagnostic> {
        guarded(self.source.to_string(), work).map_err(|bug| Diagnostic::new(&self.source, bug))?
    }
}

/// One of several runs that share the inputs.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(number, count)| Shard { number, count });
        shard.filter(|it| (1..=it.count).contains(&it.number)).ok_or("expected K/N, with K from 1 to N")
    }
}

impl Shard {
    /// A stretch of the list, so that the shards' reports in order are that of one run.
    pub fn of<T>(self, all: &[T]) -> &[T] {
        let end_of =
            |number: u32| (all.len() as u64 * u64::from(number)).div_ceil(self.count.into()) as usize;
        &all[end_of(self.number - 1)..end_of(self.number)]
    }
}
