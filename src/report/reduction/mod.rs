//! The report of `loopfacts reduce`.

mod json;
mod spelling;
mod text;

pub use spelling::Spelling;

use crate::analysis::Analysis;
use crate::reduce::{Reduction, Target};

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub is_json: bool,
    /// With the candidates that lost.
    pub is_verbose: bool,
}

/// How many innermost loops there are, and what became of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    loops: usize,
    rewritten: usize,
    limited: usize,
}

impl Totals {
    pub fn of(reduction: &Reduction<'_>) -> Self {
        let outcomes = || reduction.loops.iter().map(|it| it.outcome.as_ref());
        Totals {
            loops: reduction.loops.len(),
            rewritten: outcomes().flatten().filter(|plan| plan.is_rewritten).count(),
            limited: outcomes()
                .filter(|it| it.map_or_else(|obstacle| obstacle.is_limit(), |plan| !plan.is_optimal))
                .count(),
        }
    }
}

/// One function's part of the report.
pub fn render<'a>(
    analysis: &Analysis<'a>,
    reduction: &Reduction<'a>,
    target: &Target,
    style: Style,
) -> String {
    if style.is_json {
        json::render(analysis.function.facts.function_name(), reduction, target, style.is_verbose)
    } else {
        text::render(analysis, reduction, style.is_verbose)
    }
}

/// The last line of a text report.
pub fn summary(functions: impl Iterator<Item = Totals>, target: &Target, style: Style) -> String {
    let (loops, rewritten, limited) =
        functions.fold((0, 0, 0), |sum, it| (sum.0 + it.loops, sum.1 + it.rewritten, sum.2 + it.limited));
    let limits = if limited > 0 { format!("; {limited} hit a limit") } else { String::new() };
    let line = format!(
        "{rewritten} of {loops} innermost loops reduced for {}{limits}\n",
        super::wording::printable(target.name())
    );
    if style.is_json { String::new() } else { line }
}
