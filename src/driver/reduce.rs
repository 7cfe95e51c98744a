//! From a program to the report on its strength reduction, and to its rewritten text.

use std::path::Path;

use itertools::Itertools;

use super::{Diagnostic, Observer, Program, read_text};
use crate::analysis;
use crate::facts::FunctionFacts;
use crate::flow::Flow;
use crate::ir::patch::Patch;
use crate::reduce::{Reduction, Target};
use crate::report::reduction::{self, Style, Totals};

/// A file that describes a target is smaller than this.
const MAX_TARGET_BYTES: u64 = 1 << 20;

pub struct Reduced {
    /// In pieces to be printed in order.
    pub report: Vec<String>,
    /// The whole module, if it was asked for.
    pub text: Option<String>,
}

/// A shipped target by its name, or else the one that a file describes.
pub fn load_target(name: &Path) -> Result<Target, Diagnostic> {
    if let Some(shipped) = name.to_str().and_then(Target::shipped) {
        return Ok(shipped);
    }
    let text = read_text(name, MAX_TARGET_BYTES).map_err(|error| {
        let shipped = Target::shipped_names().join(", ");
        Diagnostic { text: format!("{} (the shipped targets are {shipped})", error.text), ..error }
    })?;
    Target::parse(&name.display().to_string(), &text).map_err(|error| Diagnostic {
        file: name.display().to_string(),
        line: error.line,
        text: error.cause,
    })
}

/// Reduces the selected functions of a program that was opened with its stack slots kept.
pub fn reduce(
    program: &Program,
    selected: &[usize],
    target: &Target,
    style: Style,
    wants_text: bool,
    observer: &dyn Observer,
) -> Result<Reduced, Diagnostic> {
    let refusal =
        || program.error("a fact directory holds no IR to rewrite; leave out -o, or give the .ll file");
    let module = wants_text.then(|| program.module().ok_or_else(refusal)).transpose()?;
    let task = |number, facts: &FunctionFacts| {
        if Flow::of(facts).loops.is_empty() {
            return Ok(Default::default());
        }
        let (report, totals, patch) =
            analysis::analyze(facts, analysis::Options::for_addresses(), |analysis| {
                let reduction = Reduction::of(analysis, target);
                let patch = if wants_text { reduction.patch() } else { Patch::default() };
                (reduction::render(analysis, &reduction, target, style), Totals::of(&reduction), patch)
            });
        Ok((report, totals, module.filter(|_| !patch.is_empty()).map(|module| module.patch(number, &patch))))
    };
    // A function that is lost keeps its text.
    let mut functions: Vec<(String, Totals, _)> = program.run(selected, observer, task)?;
    let bodies: Result<Vec<_>, _> = functions.iter_mut().filter_map(|it| it.2.take()).collect();
    let bodies = bodies.map_err(|error| program.error(error.cause).at(error.line))?;
    let summary = reduction::summary(functions.iter().map(|it| it.1), target, style);
    Ok(Reduced {
        text: module.map(|module| module.with_bodies(&bodies)),
        report: functions.into_iter().map(|it| it.0).chain([summary]).collect(),
    })
}
