//! Derivations as a Graphviz graph, with an edge from each claim to its premises.

use itertools::{Itertools, chain};

use super::derivation::Derivations;
use crate::demangle;
use crate::wording::printable;

pub(super) fn render(functions: &[Derivations]) -> String {
    let mut text =
        "digraph explanation {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n".to_owned();
    for (f, function) in functions.iter().enumerate() {
        text +=
            &format!("  subgraph cluster_{f} {{\n    label={};\n", label([&demangle(&function.function)]));
        for (s, subject) in function.subjects.iter().enumerate() {
            let title = format!("{} {}", subject.kind, subject.name);
            text += &format!(
                "    f{f}_subject{s} [label={}, style=bold];\n",
                label(chain([&title], &subject.location))
            );
            for result in &subject.results {
                text += &format!("    f{f}_subject{s} -> f{f}_step{} [label={}];\n", result.step, result.key);
            }
        }
        for (number, step) in function.steps.iter().enumerate() {
            let rule = step.rule.map(|rule| format!("[{rule}]"));
            let style = if step.fact { "filled" } else { "rounded" };
            let lines = label(chain!([&step.claim], &rule, &step.location));
            text += &format!("    f{f}_step{number} [label={lines}, style={style}];\n");
            for premise in &step.premises {
                text += &format!("    f{f}_step{number} -> f{f}_step{premise};\n");
            }
        }
        text += "  }\n";
    }
    text + "}\n"
}

/// Graphviz reads escapes after a backslash, and entities after an ampersand.
fn label<'t>(lines: impl IntoIterator<Item = &'t String>) -> String {
    let escape =
        |line: &String| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(escape).join("\\n"))
}
