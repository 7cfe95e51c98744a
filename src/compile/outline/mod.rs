//! Reads from a unit's text what its IR does not say: the form of its loops, and its OpenMP directives.

mod c;
mod fortran;

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Language, Unit};
use crate::ir::outline::{Construct, Outline};

/// The words of which the names of directives are made.
const NAMES: &str = "parallel for do simd atomic critical ordered single master masked sections section task taskloop \
    target teams distribute loop workshare threadprivate barrier flush taskwait taskyield declare end data";

static CLAUSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*(?:\(((?:[^()]|\([^()]*\))*)\))?"));
static SECTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[^\]]*\]|\([^()]*\)|[\s/]"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The text of a `for` or a `do` before its body.
pub struct LoopHeader {
    /// In bytes.
    pub span: Range<usize>,
    /// Empty unless it has the canonical form.
    pub counter: String,
    /// Whether its body is the next loop, and nothing else.
    pub holds_only_next: bool,
    /// Whether it may load, divide or call, and so must not run where it did not before.
    pub may_trap: bool,
}

/// Each byte keeps its offset, whatever the encoding.
fn in_ascii(bytes: &[u8]) -> String {
    let mark = bytes.len() - crate::files::without_mark(bytes).len();
    bytes
        .iter()
        .enumerate()
        .map(|(at, &it)| {
            if at < mark {
                ' '
            } else if it.is_ascii() {
                it.into()
            } else {
                '_'
            }
        })
        .collect()
}

pub fn loop_headers(bytes: &[u8], language: Language) -> Vec<LoopHeader> {
    if language == Language::Fortran {
        fortran::headers(&in_ascii(bytes))
    } else {
        c::headers(&in_ascii(bytes))
    }
}

impl Unit {
    pub(super) fn outline(&self) -> Option<Outline> {
        let text = in_ascii(&self.stand_in.clone().or_else(|| std::fs::read(&self.file).ok())?);
        // Advice must not repeat a directive, even if the build leaves it out.
        let has_openmp = self.has_openmp()
            || self.optimisation.is_some() && (text.contains("omp") || text.contains("OMP"));
        let mut outline = match self.language {
            Language::Rust => return None,
            Language::Fortran => fortran::outline(&text, has_openmp),
            Language::C | Language::Cpp => c::outline(&text),
        };
        if has_openmp && self.language != Language::Fortran {
            outline.constructs = c::constructs(&String::from_utf8_lossy(&self.preprocessed()?));
        }
        outline.file = self.file.file_name()?.to_string_lossy().into_owned();
        Some(outline)
    }
}

/// The directive whose text follows `omp`. It governs no line yet.
fn construct(line: u32, text: &str) -> Construct {
    let parts = CLAUSE
        .captures_iter(text)
        .map(|it| (it[1].to_owned(), it.get(2).map(|it| it.as_str())))
        .collect_vec();
    // After `for`, `ordered` is a clause.
    let is_name = |(at, part): &(usize, &(String, _))| {
        NAMES.split_whitespace().contains(&&part.0[..])
            && (*at == 0 || part.0 != "ordered" || parts[0].0 == "end")
    };
    let words = parts.iter().enumerate().take_while(is_name).map(|it| &it.1.0[..]).collect_vec();
    let clauses = parts.iter().enumerate().filter(|(at, part)| *at >= words.len() || part.1.is_some());
    let clauses = clauses.flat_map(|(_, (clause, inside))| {
        let inside = SECTION.replace_all(inside.unwrap_or_default(), "");
        // The variables of `linear` come before its colon, and all others after.
        let list = if clause == "linear" { inside.split(':').next() } else { inside.rsplit(':').next() };
        list.unwrap_or_default().split(',').map(|it| (clause.clone(), it.to_owned())).collect_vec()
    });
    Construct { line, lines: (line, line), clauses: clauses.collect(), name: words.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(all: &[Construct]) -> Vec<String> {
        let clauses = |it: &Construct| it.clauses.iter().map(|it| format!(" {}({})", it.0, it.1)).join("");
        all.iter().map(|it| format!("{}-{} {}{}", it.lines.0, it.lines.1, it.name, clauses(it))).collect()
    }

    #[test]
    fn only_canonical_loops_have_a_counter() {
        for (header, counter) in [
            ("for (int i = 0; i < n; i++) x;", Some("i")),
            ("for (i = f(a, b); n - 1 >= i; i = i - 2) x;", Some("i")),
            ("for (std::vector<int>::iterator p = v.begin(); p != v.end(); ++p) x;", Some("p")),
            ("for (auto &x : v) x;", Some("")),
            ("for (i = 0, j = 0; i < n; i++) x;", None),
            ("for (; i < n; i++) x;", None),
            ("for (i = 0; i < n && ok; i++) x;", None),
            ("for (i = 0; i + 1 < n; i++) x;", None),
            ("for (i = 0; i != n; i += 2) x;", None),
            ("for (i = 0; i < n; i++, j++) x;", None),
            ("for (i = 0; i < n; i++) { i += 1; }", None),
            ("while (i < n) i++;", None),
        ] {
            assert_eq!(c::outline(header).loops[0].counter.as_deref(), counter, "{header}");
        }
    }

    #[test]
    fn a_pragma_governs_the_next_statement() {
        let text = "# 1 \"a.c\"\n# 1 \"b.h\" 1\n#pragma omp threadprivate(g)\n# 2 \"a.c\" 2\n#pragma omp parallel for ordered \
            reduction(+: s, h[0:n]) linear(k:2)\nfor (;;)\n if (a) b; else\n#pragma omp critical(z)\n { c; }\nd;";
        let expected = [
            "0-0 threadprivate threadprivate(g)",
            "3-6 parallel for ordered() reduction(s) reduction(h) linear(k)",
            "6-6 critical critical(z)",
        ];
        assert_eq!(shown(&c::constructs(text)), expected);
    }

    #[test]
    fn fortran_constructs_end_with_their_loops_or_end_lines() {
        let text = "!$OMP PARALLEL PRIVATE(t, &\n!$OMP& u)\n!$omp do\nouter: do j = 1, n\n do 10 i = 1, n\n!$omp atomic\n\
            s = s + &\n 1\n10 continue\nend do outer\n!$omp end parallel\n";
        let found = fortran::outline(text, true);
        assert_eq!(
            shown(&found.constructs),
            ["1-11 parallel private(t) private(u)", "4-10 do", "7-8 atomic"]
        );
        assert_eq!(found.assignments.iter().map(|it| &it.2).join(" "), "j i s");
    }
}
