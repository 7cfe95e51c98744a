//! Any text is refused, or else analysed, reported and reduced.

#![no_main]

mod analyses;

use loopfacts_input::ir::{Module, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(module) = Module::parse(text) else { return };
    let keep_slots = text.len().is_multiple_of(2);
    let lower = |function: usize| {
        let mut facts = module.lower(function, Options { keep_slots }).ok()?.facts;
        facts.normalize();
        Some((function, facts))
    };
    let (numbers, functions): (Vec<_>, Vec<_>) = (0..module.functions().len()).filter_map(lower).unzip();
    for (function, patch) in numbers.into_iter().zip(analyses::run(&module.facts(), &functions, !keep_slots)) {
        if keep_slots && !patch.is_empty() {
            module.patch(function, &patch).expect("what could be read can be rewritten");
        }
    }
});
