//! All that is done with the facts of a module.

use loopfacts_analysis::{self as analysis, Options};
use loopfacts_core::facts::{FunctionFacts, ModuleFacts};
use loopfacts_input::ir::patch::Patch;
use loopfacts_linking::{Library, Linked, Purpose, Trust};
use loopfacts_reduce::{Reduction, Target};
use loopfacts_report::{self as report, Format};

/// Gives the patch of each function.
pub fn run(module: &ModuleFacts, functions: &[FunctionFacts], strict_aliasing: bool) -> Vec<Patch> {
    let linked = Linked::of_facts(&[(module, functions)], Trust::Whole, &Library::default());
    let options = Options { strict_aliasing, ..Options::default() };
    let one = |(number, facts): (usize, &FunctionFacts)| {
        analysis::analyze(&linked.inform(0, number, facts.clone(), Purpose::Report), options, |analysis| {
            for format in [Format::Text, Format::Jsonl, Format::Csv] {
                report::render(analysis, format, "");
            }
        });
        analysis::analyze(facts, options, |analysis| Reduction::of(analysis, &Target::fallback()).patch())
    };
    functions.iter().enumerate().map(one).collect()
}
