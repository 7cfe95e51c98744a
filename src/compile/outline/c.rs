//! The loop statements, assignments and pragmas of C and C++.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{LoopHeader, construct, pattern};
use crate::ir::outline::{Construct, LoopStatement, Outline};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) //[^\n]* | (?s:/\*.*?\*/) | \#(?:\\\r?\n|[^\n])* | "(?:\\.|[^"\\\n])*" | \d[\w.']* | '(?:\\.|[^'\\\n])*'
        | \w+ | \+\+ | -- | -> | :: | && | \|\| | (?:<<|>>|[-+*/%&|^<>=!])=? | \S"#,
    )
});
static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^#(?:line)? (\d+) "(.*)""#));
static PRAGMA: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*#\s*pragma\s+omp\s+(.*)"));

#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    line: u32,
    column: u32,
    /// For an opening bracket, the position of its partner; for any other token, its own.
    end: usize,
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)).collect_vec();
    let (mut all, mut open) = (Vec::<Token<'_>>::new(), Vec::<usize>::new());
    for found in TOKEN.find_iter(text) {
        let (text, line, end) =
            (found.as_str(), starts.partition_point(|&it| it <= found.start()), all.len());
        match text {
            _ if text.starts_with("//") || text.starts_with("/*") => continue,
            _ if text.starts_with('#') && !PRAGMA.is_match(text) => continue,
            "(" | "[" | "{" => open.push(end),
            ")" | "]" | "}" => open.pop().into_iter().for_each(|it| all[it].end = end),
            _ => {}
        }
        all.push(Token {
            text,
            line: line as u32,
            column: (found.start() - starts[line - 1] + 1) as u32,
            end,
        });
    }
    all
}

/// The positions from this one on, with each bracketed group as its opening bracket.
fn outermost(all: &[Token<'_>], from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |&at| Some(all.get(at)?.end + 1)).take_while(|&at| at < all.len())
}

/// The last token of the statement that starts here.
fn statement_end(all: &[Token<'_>], mut at: usize) -> Option<usize> {
    let find = |from: usize, text: &str| outermost(all, from).find(|&it| all[it].text == text);
    let mut unfinished = Vec::new();
    loop {
        let first = all.get(at)?.text;
        unfinished.extend(matches!(first, "if" | "do").then_some(first));
        let mut end = match first {
            "{" => all[at].end,
            "for" | "while" | "switch" | "if" => {
                at = all[find(at, "(")?].end + 1;
                continue;
            }
            _ if first == "do" || first.starts_with('#') => {
                at += 1;
                continue;
            }
            _ => find(at, ";")?,
        };
        at = loop {
            match unfinished.pop() {
                None => return Some(end),
                Some("do") => end = find(end + 1, ";")?,
                _ if all.get(end + 1).is_some_and(|it| it.text == "else") => break end + 2,
                _ => {}
            }
        };
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

fn is_assignment(text: &str) -> bool {
    text.ends_with('=') && !matches!(text, "==" | "!=" | "<=" | ">=")
}

/// Whether the token is a plain variable, and is assigned to.
fn is_assigned(all: &[Token<'_>], at: usize) -> bool {
    let text = |at: usize| all.get(at).map_or("", |it| it.text);
    match (text(at.wrapping_sub(1)), text(at + 1)) {
        _ if !is_name(text(at)) => false,
        ("." | "->" | "::", _) | (_, "[" | "->" | "." | "(") => false,
        ("++" | "--", _) | (_, "++" | "--") => true,
        (before, after) => before != "*" && is_assignment(after),
    }
}

/// The counter of a `for` whose parts are OpenMP's: `i = a; i < b; i += c`.
fn counter<'t>(parts: &[&[&'t str]]) -> Option<&'t str> {
    let is_operand = |it: &[&str]| {
        let loose = [",", "?", "&&", "||", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=", "++", "--"];
        !it.is_empty() && !it.iter().any(|it| loose.contains(it) || is_assignment(it))
    };
    let &[start, test, step] = parts else { return parts.first()?.contains(&":").then_some("") };
    let equals = start.iter().position(|&it| it == "=").filter(|&at| !start[at..].contains(&","))?;
    let i = *start[..equals].last().filter(|it| is_name(it))?;
    let is_unit = matches!(*step, ["++" | "--", own] | [own, "++" | "--"] if own == i);
    let is_step = match *step {
        [own, "+=" | "-=", ref by @ ..] => own == i && is_operand(by),
        [own, "=", again, "+" | "-", by] => own == i && again == i && by != i,
        _ => is_unit,
    };
    let is_test = |own: &str, relation: &str, bound: &[&str]| {
        let is_order = matches!(relation, "<" | "<=" | ">" | ">=") || relation == "!=" && is_unit;
        own == i && is_order && is_operand(bound) && !bound.contains(&i)
    };
    let is_bounded = matches!(test, [own, relation, bound @ ..] if is_test(own, relation, bound))
        || matches!(test, [bound @ .., relation, own] if is_test(own, relation, bound));
    (is_step && is_bounded).then_some(i)
}

pub fn outline(text: &str) -> Outline {
    let all = tokens(text);
    let assigned = (0..all.len()).filter(|&at| is_assigned(&all, at)).collect_vec();
    let statement = |at: usize| {
        let (last, body) = (statement_end(&all, at)?, all.get(at + 1)?.end);
        let header = outermost(&all, at + 2).take_while(|&it| it < body).map(|it| all[it].text).collect_vec();
        let mut in_body =
            assigned[assigned.partition_point(|&it| it < body)..].iter().take_while(|&&it| it < last);
        let counter = (all[at].text == "for").then(|| counter(&header.split(|&it| it == ";").collect_vec()));
        let counter = counter.flatten().filter(|&i| !in_body.any(|&it| all[it].text == i)).map(str::to_owned);
        Some(LoopStatement { line: all[at].line, column: all[at].column, last_line: all[last].line, counter })
    };
    let starts = all.iter().positions(|it| matches!(it.text, "for" | "while" | "do"));
    Outline {
        loops: starts.filter_map(statement).collect(),
        assignments: assigned.iter().map(|&at| (all[at].line, all[at].column, all[at].text.into())).collect(),
        ..Outline::default()
    }
}

pub fn headers(text: &str) -> Vec<LoopHeader> {
    let (all, statements) = (tokens(text), outline(text).loops);
    let offset = |at: usize| all[at].text.as_ptr().addr() - text.as_ptr().addr();
    let header = |at: usize| {
        let (close, last) = (all.get(at + 1)?.end, statement_end(&all, at)?);
        let braces = all[close + 1..].iter().take_while(|it| it.text == "{").count();
        let inner = close + 1 + braces;
        let is_alone = all.get(inner)?.text == "for" && statement_end(&all, inner) == Some(last - braces);
        let is_risky = |it: usize| match all[it].text {
            "*" => {
                !(is_name(all[it - 1].text)
                    || all[it - 1].text.starts_with(|it: char| it == ')' || it.is_ascii_digit()))
            }
            "/" | "%" => !all[it + 1].text.starts_with(|it: char| it.is_ascii_digit()),
            "(" => is_name(all[it - 1].text),
            other => other == "[" || other == "->",
        };
        let own = statements
            .binary_search_by_key(&(all[at].line, all[at].column), |it| (it.line, it.column))
            .ok()?;
        Some(LoopHeader {
            span: offset(at)..offset(close) + 1,
            counter: statements[own].counter.clone().unwrap_or_default(),
            holds_only_next: is_alone && !text[offset(at)..offset(last)].contains('#'),
            may_trap: (at + 2..close).any(is_risky),
        })
    };
    all.iter().positions(|it| it.text == "for").filter_map(header).collect()
}

/// Those of the main file in the preprocessor's output, and the `threadprivate` of all files.
pub fn constructs(preprocessed: &str) -> Vec<Construct> {
    let (mut found, mut own, mut lines) = (Vec::new(), String::new(), Vec::new());
    let (mut main, mut is_main, mut line) = (None, false, 1u32);
    for text in preprocessed.lines() {
        if let Some(marker) = MARKER.captures(text) {
            is_main = *main.get_or_insert_with(|| marker[2].to_owned()) == marker[2];
            line = marker[1].parse().unwrap_or(0);
            continue;
        }
        match PRAGMA.captures(text).filter(|it| it[1].starts_with("threadprivate")) {
            Some(pragma) => found.push(construct(0, &pragma[1])),
            None if is_main => {
                own.extend([text, "\n"]);
                lines.push(line);
            }
            None => {}
        }
        line = line.saturating_add(1);
    }
    let all = tokens(&own);
    let line_of = |at: usize| lines[all[at].line as usize - 1];
    for (at, pragma) in all.iter().enumerate().filter_map(|(at, it)| Some((at, PRAGMA.captures(it.text)?))) {
        let own = construct(line_of(at), &pragma[1]);
        let first = (at..all.len()).find(|&it| !all[it].text.starts_with('#'));
        let lines = first.and_then(|it| Some((line_of(it), line_of(statement_end(&all, it)?))));
        found.push(Construct { lines: lines.unwrap_or(own.lines), ..own });
    }
    found
}
