//! Where the time of one input went.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use strum::{EnumCount, IntoEnumIterator};

use crate::analysis::{Stage, Stopwatch};

#[derive(Default)]
pub struct Profile {
    stages: [Duration; Stage::COUNT],
    /// A table for each stage of each rule file.
    pub rules: String,
}

impl Profile {
    pub fn add_stages(&mut self, stopwatch: &Stopwatch) {
        Stage::iter().for_each(|stage| self.stages[stage as usize] += stopwatch.spent_in(stage));
    }
}

impl Display for Profile {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "built-in rules, summed over threads\n{:>12}  stage", "ms")?;
        for (stage, spent) in Stage::iter().zip(self.stages).filter(|it| !it.1.is_zero()) {
            writeln!(out, "{:>12.2}  {}", spent.as_secs_f64() * 1e3, <&str>::from(stage))?;
        }
        out.write_str(&self.rules)
    }
}
