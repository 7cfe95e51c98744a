//! Cases: `.ll` files whose comments say what the analyses must find.

mod questions;

use itertools::Itertools;

use crate::{analysis, ir};

/// The failures of one file. An expectation belongs to the function in whose body it stands.
pub fn failures(name: &str, text: &str) -> Result<Vec<String>, ir::Error> {
    let module = ir::Module::parse(text)?;
    let options = analysis::Options { strict_aliasing: text.lines().any(|line| line == "; strict aliasing") };
    let mut expectations = vec![Vec::new(); module.functions().len()];
    let mut function = 0;
    for (number, line) in (1..).zip(text.lines()) {
        function += usize::from(line == "}");
        if let Some(expectation) = line.trim().strip_prefix(";; ") {
            expectations[function].push((number, expectation.split_once(" = ").unwrap_or((expectation, ""))));
        }
    }
    let mut failures = Vec::new();
    for (function, expectations) in expectations.iter().enumerate() {
        let mut facts = module.lower(function, ir::Options { keep_slots: true })?.facts;
        facts.normalize();
        analysis::analyze(&facts, options, |analysis| {
            for &(number, (question, expected)) in expectations {
                let answer = questions::answer(analysis, &question.split(' ').collect_vec());
                let found = answer.map_or_else(|cause| cause, |it| it.unwrap_or("none".into()));
                if found != expected {
                    failures.push(format!(
                        "{name}:{number}: {question}\n  expected {expected}\n     found {found}"
                    ));
                }
            }
        });
    }
    Ok(failures)
}
