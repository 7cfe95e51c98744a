//! Any text is refused, or else analysed, reported and reduced.

#![no_main]

mod analyses;

use loopfacts_input::ir::{Module, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(module) = Module::parse(text) else { return };
    let keep_slots = text.len().is_multiple_of(2);
    for function in 0..module.functions().len() {
        let Ok(mut lowered) = module.lower(function, Options { keep_slots }) else { continue };
        lowered.facts.normalize();
        let patch = analyses::run(&lowered.facts, !keep_slots);
        if keep_slots && !patch.is_empty() {
            module.patch(function, &patch).expect("what could be read can be rewritten");
        }
    }
});
