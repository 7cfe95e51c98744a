//! All that is done with one function's facts.

use loopfacts_analysis::{self as analysis, Options};
use loopfacts_core::facts::FunctionFacts;
use loopfacts_input::ir::patch::Patch;
use loopfacts_reduce::{Reduction, Target};
use loopfacts_report::{self as report, Format};

pub fn run(facts: &FunctionFacts, strict_aliasing: bool) -> Patch {
    analysis::analyze(facts, Options { strict_aliasing, ..Options::default() }, |analysis| {
        for format in [Format::Text, Format::Jsonl, Format::Csv] {
            report::render(analysis, format, "");
        }
        Reduction::of(analysis, &Target::fallback()).patch()
    })
}
