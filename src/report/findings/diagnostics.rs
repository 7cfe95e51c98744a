//! Findings as a compiler would print them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

use super::{Finding, Severity, Sources};
use crate::wording::printable;

pub fn text(findings: &[Finding], sources: &Sources) -> String {
    // Unoptimised code does one thing again and again at one place.
    let distinct = findings.iter().unique_by(|it| (&it.function.exact, it.location(), &it.rule, &it.message));
    let renderer = Renderer::styled();
    distinct.map(|finding| renderer.render(&[diagnostic(finding, sources)]) + "\n\n").collect()
}

fn diagnostic<'f>(finding: &'f Finding, sources: &'f Sources) -> Group<'f> {
    let level = match finding.severity {
        Severity::Note => Level::NOTE,
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let mut group =
        Group::with_title(level.primary_title(printable(&finding.message)).id(printable(&finding.rule)));
    let mut context = format!("in {}", finding.function.text);
    match finding.location() {
        Some(at) => {
            let column = (at.column as usize).max(1);
            group = match sources.line(&at.file, at.line).filter(|line| line.is_char_boundary(column - 1)) {
                Some(line) => {
                    let mark = AnnotationKind::Primary
                        .span(column - 1..column - 1 + token_length(&line[column - 1..]));
                    group.element(
                        Snippet::source(line).line_start(at.line as usize).path(&at.file).annotation(mark),
                    )
                }
                None => group.element(Origin::path(&at.file).line(at.line as usize).char_column(column)),
            };
        }
        None if finding.subject != finding.function => {
            context += &format!(", at {}", printable(&finding.subject.exact))
        }
        None => {}
    }
    if finding.is_stated {
        context += "; this may rest on what hooks state";
    }
    group.element(Level::NOTE.no_name().message(context))
}

/// That of the word or the one character that the text starts with.
fn token_length(text: &str) -> usize {
    let word = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
    word.max(text.chars().next().map_or(0, char::len_utf8))
}
