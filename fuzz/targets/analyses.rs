//! All that is done with one function's facts.

use loopfacts::analysis::{self, Options};
use loopfacts::facts::FunctionFacts;
use loopfacts::ir::patch::Patch;
use loopfacts::reduce::{Reduction, Target};
use loopfacts::report::{self, Format};

pub fn run(facts: &FunctionFacts, strict_aliasing: bool) -> Patch {
    analysis::analyze(facts, Options { strict_aliasing, ..Options::default() }, |analysis| {
        for format in [Format::Text, Format::Jsonl, Format::Csv] {
            report::render(analysis, format, "");
        }
        Reduction::of(analysis, &Target::fallback()).patch()
    })
}
