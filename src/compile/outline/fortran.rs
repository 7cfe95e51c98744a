//! The `do` statements, assignments and OpenMP directives of Fortran.

use std::sync::LazyLock;

use regex::Regex;

use super::{LoopHeader, construct, pattern};
use crate::ir::outline::{Construct, LoopStatement, Outline};

static SENTINEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\s*!|[c*])\$(?:(omp)([&+]?)|\s)(.*)"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[c*](?:\s[^=]*)?$|^#.*|'[^']*'|"[^"]*"|!.*"#));
static DO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s*(?:\d+\s+)?(?:\w+\s*:\s*)?do\b\s*(?:(\d+)\s*,?\s*)?(?:(\w+)\s*=|while|concurrent|$)")
});
static CONTROL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(?:\w+\s*:\s*)?do\b\s*(?:\d+\s*,?\s*)?(\w+\s*=[^!;]*[^!;\s])"));
/// A subscript, a call, or a division by a variable. The bounds of an array can always be asked for.
static RISKY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\w\s*\(|/\s*[^\d\s]"));
static END_DO: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:\d+\s+)?end\s*do\b"));
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(integer|real|double|complex|logical|character|type)\b[^=]*(::|$)"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(\d+)\s"));
static ASSIGNED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^\s*(?:\d+\s+)?|\)\s*|\bdo\s+(?:\d+\s*,?\s*)?)([a-z]\w*)\s*=[^=>]"));

/// A statement or a directive, with its continuation lines.
struct Statement {
    lines: (u32, u32),
    text: String,
    is_directive: bool,
}

/// Lines that only OpenMP compiles are given as directives named `conditional`.
fn statements(text: &str) -> Vec<Statement> {
    let mut all = Vec::<Statement>::new();
    for (line, whole) in (1..).zip(text.to_lowercase().lines()) {
        let sentinel = SENTINEL.captures(whole);
        let (own, is_continued) = match &sentinel {
            Some(it) if it.get(1).is_some() => (it[3].to_owned(), !it[2].is_empty()),
            Some(it) if it[3].contains('=') => ("conditional".to_owned(), false),
            Some(_) => continue,
            None if whole.starts_with("     ") && whole[5..].starts_with(['&', '>', '$', '+', '*', '.']) => {
                (whole[6..].to_owned(), true)
            }
            None => (whole.to_owned(), false),
        };
        let own = COMMENT.replace_all(&own, "");
        let mut parts = own.split(';').map(str::trim_end).filter(|it| !it.is_empty()).peekable();
        if let Some(last) = all.last_mut().filter(|it| is_continued || it.text.ends_with('&'))
            && let Some(part) = parts.next()
        {
            last.text =
                format!("{} {}", last.text.trim_end_matches('&'), part.trim_start_matches([' ', '&']));
            last.lines.1 = line;
        }
        let is_directive = sentinel.is_some();
        all.extend(parts.map(|it| Statement { lines: (line, line), text: it.to_owned(), is_directive }));
    }
    all
}

pub fn outline(text: &str, has_openmp: bool) -> Outline {
    let (all, mut found) = (statements(text), Outline::default());
    let mut open: Vec<(usize, Option<&str>)> = Vec::new();
    for it in all.iter().filter(|it| !it.is_directive) {
        found.assignments.extend(ASSIGNED.captures(&it.text).map(|name| (it.lines.0, 0, name[1].to_owned())));
        found
            .declarations
            .extend(DECLARATION.is_match(&it.text).then_some(it.lines.0..=it.lines.1).into_iter().flatten());
        if let Some(parts) = DO.captures(&it.text) {
            open.push((found.loops.len(), parts.get(1).map(|it| it.as_str())));
            let counter = parts.get(2).map(|it| it.as_str().to_owned());
            found.loops.push(LoopStatement { line: it.lines.0, column: 0, last_line: it.lines.1, counter });
            continue;
        }
        let label = LABEL.captures(&it.text).and_then(|it| it.get(1)).map(|it| it.as_str());
        let by_label = open.iter().rev().take_while(|it| label.is_some() && it.1 == label).count();
        let ended = by_label.max(END_DO.is_match(&it.text).into()).min(open.len());
        open.drain(open.len() - ended..).for_each(|(at, _)| found.loops[at].last_line = it.lines.1);
    }
    if has_openmp {
        found.constructs = constructs(&all, &found.loops);
    }
    found
}

/// Only of a `do` that starts its line. One with a name or a label keeps that, and gives up its control alone.
pub fn headers(text: &str) -> Vec<LoopHeader> {
    let (all, loops, lines) = (statements(text), outline(text, false).loops, Vec::from_iter(text.lines()));
    let starting = |line: u32| all.partition_point(|it| it.lines.0 < line);
    let header = |(at, own): (usize, &LoopStatement)| {
        let (line, first) = (lines[own.line as usize - 1], starting(own.line));
        let control = CONTROL.captures(line)?.get(1)?;
        let is_simple =
            all[first].lines.1 == own.line && all.get(first + 1).is_some_and(|it| it.lines.0 > own.line);
        let is_alone = |inner: &LoopStatement| {
            starting(inner.line) == first + 1 && starting(own.last_line) <= starting(inner.last_line) + 1
        };
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        Some(LoopHeader {
            span: start + control.start()..start + control.end(),
            counter: own.counter.clone().filter(|_| is_simple).unwrap_or_default(),
            holds_only_next: loops.get(at + 1).is_some_and(is_alone),
            may_trap: RISKY.is_match(
                &control
                    .as_str()
                    .to_lowercase()
                    .replace("size(", "(")
                    .replace("ubound(", "(")
                    .replace("lbound(", "("),
            ),
        })
    };
    loops.iter().enumerate().filter_map(header).collect()
}

fn constructs(all: &[Statement], loops: &[LoopStatement]) -> Vec<Construct> {
    let (mut found, mut open) = (Vec::<Construct>::new(), Vec::<usize>::new());
    for (at, it) in all.iter().enumerate().filter(|it| it.1.is_directive) {
        let mut own = construct(it.lines.0, &it.text);
        let next = all[at..].iter().find(|it| !it.is_directive).map_or(it.lines, |it| it.lines);
        if let Some(name) = own.name.strip_prefix("end ") {
            let begun = open.iter().rposition(|&it| found[it].name == name).map(|it| open.remove(it));
            begun.into_iter().for_each(|it| found[it].lines.1 = own.line);
            continue;
        }
        match own.name.rsplit(' ').next().unwrap_or_default() {
            _ if it.text == "conditional" => own.name = it.text.clone(),
            "do" | "simd" | "taskloop" | "distribute" | "loop" => {
                own.lines =
                    loops.iter().find(|it| it.line == next.0).map_or(next, |it| (it.line, it.last_line))
            }
            word => {
                own.lines = if word == "atomic" { next } else { own.lines };
                open.push(found.len());
            }
        }
        found.push(own);
    }
    found
}
