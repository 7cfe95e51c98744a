//! The stages, and the time spent in each.

use std::cell::Cell;
use std::time::{Duration, Instant};

use strum::{EnumCount, EnumIter, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Structure,
    Ranges,
    Forms,
    Recurrences,
    Counts,
    Predicated,
    Reasons,
    Aliases,
    Regions,
    Dependences,
}

/// Stages take turns, so a benchmark cannot time one from outside.
#[derive(Default)]
pub struct Stopwatch([Cell<Duration>; Stage::COUNT]);

impl Stopwatch {
    pub fn spent_in(&self, stage: Stage) -> Duration {
        self.0[stage as usize].get()
    }

    pub(super) fn time<R>(&self, stage: Stage, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.0[stage as usize].set(self.spent_in(stage) + start.elapsed());
        result
    }
}
