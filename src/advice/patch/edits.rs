//! Where in a source file an edit goes, and how it is spelled there.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::compile::{Language, LoopHeader, Unit, loop_headers};
use crate::files::without_mark;
use crate::report::{Edit, Fix, SourceLocation};

/// What a line of fixed form may hold, and a usual length for the others.
const FIXED_WIDTH: usize = 72;
const FREE_WIDTH: usize = 100;
/// These pragmas must be followed by their loop at once.
const LOOP_PRAGMAS: [&str; 8] = ["omp", "clang", "GCC", "unroll", "nounroll", "ivdep", "acc", "vector"];

#[derive(Clone)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

pub struct Text<'t> {
    bytes: &'t [u8],
    line_starts: Vec<usize>,
    /// In the order of the text. A loop that a macro makes has none.
    headers: Vec<LoopHeader>,
    is_fortran: bool,
    is_fixed_form: bool,
}

impl<'t> Text<'t> {
    pub fn new(bytes: &'t [u8], unit: &Unit) -> Self {
        let line_starts = [0].into_iter().chain(bytes.find_iter("\n").map(|it| it + 1)).collect();
        let is_fortran = unit.language == Language::Fortran;
        Text {
            bytes,
            line_starts,
            headers: loop_headers(bytes, unit.language),
            is_fortran,
            is_fixed_form: is_fortran && unit.is_fixed_form(),
        }
    }

    /// From 1, with its end.
    fn line(&self, number: u32) -> Option<Range<usize>> {
        let start = *self.line_starts.get((number as usize).checked_sub(1)?)?;
        Some(start..self.line_starts.get(number as usize).copied().unwrap_or(self.bytes.len()))
    }

    fn header(&self, at: &SourceLocation) -> Option<usize> {
        let line = self.line(at.line)?;
        let is_at = |it: &LoopHeader| {
            line.contains(&it.span.start)
                && (self.is_fortran || it.span.start - line.start + 1 == at.column as usize)
        };
        self.headers.iter().position(is_at)
    }

    /// These lines, with the indentation and the end of that one.
    fn like(&self, line: &Range<usize>, lines: &[String]) -> Vec<u8> {
        let model = without_mark(&self.bytes[line.clone()]);
        let indent =
            &model[..if self.is_fixed_form { 0 } else { model.len() - model.trim_ascii_start().len() }];
        let end: &[u8] =
            if self.bytes[..line.end].rfind("\n").is_some_and(|at| self.bytes[..at].ends_with(b"\r")) {
                b"\r\n"
            } else {
                b"\n"
            };
        lines.iter().flat_map(|it| [indent, it.as_bytes(), end].concat()).collect()
    }

    fn width(&self, line: &Range<usize>) -> usize {
        let indent = self.like(line, &[String::new()]).len();
        if self.is_fixed_form { FIXED_WIDTH } else { FREE_WIDTH.saturating_sub(indent).max(FIXED_WIDTH / 2) }
    }

    fn comment(&self, line: &Range<usize>, text: &str) -> Vec<String> {
        match self.is_fortran {
            true => textwrap::wrap(text, self.width(line) - 2).iter().map(|it| format!("! {it}")).collect(),
            false => vec![format!("/* {} */", text.replace("*/", "* /").replace("/*", "/ *"))],
        }
    }

    pub fn comment_above(&self, number: u32, text: &str) -> Option<Replacement> {
        let line = self.line(number)?;
        let start = line.end - without_mark(&self.bytes[line.clone()]).len();
        Some(Replacement { range: start..start, text: self.like(&line, &self.comment(&line, text)) })
    }

    /// Fortran's lines have a greatest length.
    fn wrapped(&self, line: &Range<usize>, directive: &str) -> Vec<String> {
        let Some(clauses) = directive.strip_prefix("!$omp ") else { return vec![directive.to_owned()] };
        let parts = textwrap::wrap(
            clauses,
            textwrap::Options::new(self.width(line) - "!$omp&  &".len()).break_words(false),
        );
        let spelled = |(at, part): (usize, _)| {
            let goes_on = at + 1 < parts.len() && !self.is_fixed_form;
            format!("!$omp{} {part}{}", if at > 0 { "&" } else { "" }, if goes_on { " &" } else { "" })
        };
        parts.iter().enumerate().map(spelled).collect()
    }

    /// OpenMP allows no threads there, although flang does.
    fn is_in_pure_procedure(&self, offset: usize) -> bool {
        let has = |line: &[u8], wanted: [&str; 2]| {
            let mut words = line
                .split_str("!")
                .next()
                .unwrap_or_default()
                .fields_with(|it| !it.is_alphanumeric() && it != '_');
            words.any(|word| wanted.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())))
        };
        let heading = self.bytes[..offset].lines().rev().find(|it| has(it, ["subroutine", "function"]));
        heading.is_some_and(|it| has(it, ["pure", "elemental"]) && !has(it, ["impure"; 2]))
    }

    pub fn directive(&self, at: &SourceLocation, directive: &str, assumes: &str) -> Option<Replacement> {
        let (line, start) = (self.line(at.line)?, self.headers[self.header(at)?].span.start);
        let before = self.bytes[..line.start]
            .lines()
            .rev()
            .map(<[u8]>::trim_ascii)
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let pragma = before
            .strip_prefix(b"#")
            .and_then(|it| it.trim_ascii().strip_prefix(b"pragma"))
            .unwrap_or_default()
            .trim_ascii();
        if LOOP_PRAGMAS.iter().any(|it| pragma.starts_with_str(it)) && !pragma.ends_with(b"parallel")
            || before.ends_with(b"\\")
        {
            return None;
        }
        if directive.starts_with("!$omp parallel") && self.is_in_pure_procedure(line.start) {
            return None;
        }
        let comment =
            (!assumes.is_empty()).then(|| self.comment(&line, &format!("This assumes that {assumes}.")));
        let lines = self.like(&line, &[comment.unwrap_or_default(), self.wrapped(&line, directive)].concat());
        let lead = self.bytes[line.start..start].trim_ascii_end();
        if self.is_fortran || lead.is_empty() {
            return Some(Replacement { range: line.start..line.start, text: lines });
        }
        // A pragma needs a line of its own.
        let blank = self.like(&line, &[String::new()]);
        let (indent, end) = blank.split_at(blank.find_byteset("\r\n")?);
        Some(Replacement { range: line.start + lead.len()..start, text: [end, &lines, indent].concat() })
    }

    /// The two headers, the outer one first. They must be those of a perfect nest, and make sense in either place.
    pub fn interchange(&self, outer: &SourceLocation, inner: &SourceLocation) -> Option<Vec<Replacement>> {
        let band = self.headers.get(self.header(outer)?..=self.header(inner)?).filter(|it| it.len() > 1)?;
        let (first, last, text) =
            (&band[0], &band[band.len() - 1], |it: &LoopHeader| &self.bytes[it.span.clone()]);
        let names = |it: &LoopHeader, other: &LoopHeader| {
            let mut words = text(it).split(|it| !it.is_ascii_alphanumeric() && *it != b'_');
            words.any(|word| word.eq_ignore_ascii_case(other.counter.as_bytes()))
        };
        let is_plain = band[..band.len() - 1].iter().all(|it| it.holds_only_next)
            && band[1..].iter().all(|it| !it.may_trap)
            && band.iter().all(|it| !it.counter.is_empty() && !text(it).contains(&b'\n'))
            && band.iter().permutations(2).all(|it| !names(it[0], it[1]));
        let fits = |place: &LoopHeader, it: &LoopHeader| {
            let line =
                self.line_starts[self.line_starts.partition_point(|&start| start <= place.span.start) - 1];
            !self.is_fixed_form || place.span.start - line + it.span.len() <= FIXED_WIDTH
        };
        let put = |place: &LoopHeader, it: &LoopHeader| Replacement {
            range: place.span.clone(),
            text: text(it).to_vec(),
        };
        (is_plain && fits(first, last) && fits(last, first)).then(|| vec![put(first, last), put(last, first)])
    }

    /// The line, and the column in UTF-16 code units.
    fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&it| it <= offset);
        (
            line,
            1 + without_mark(&self.bytes[self.line_starts[line - 1]..offset])
                .to_str_lossy()
                .encode_utf16()
                .count(),
        )
    }
}

/// One edit of the file as it is, for SARIF. It is empty where the text does not allow it.
pub fn fix(unit: &Unit, bytes: &[u8], at: &SourceLocation, edit: &Edit) -> Vec<Fix> {
    let text = Text::new(bytes, unit);
    let replacements = match edit {
        Edit::Directive { text: directive, assumes } => {
            Vec::from_iter(text.directive(at, directive, assumes))
        }
        Edit::Interchange { outer, assumes } => text.interchange(outer, at).map_or(Vec::new(), |swap| {
            let comment =
                (!assumes.is_empty()).then(|| format!("The order of these loops assumes that {assumes}."));
            comment.and_then(|it| text.comment_above(outer.line, &it)).into_iter().chain(swap).collect()
        }),
    };
    let fix = |it: Replacement| Fix {
        start: text.position(it.range.start),
        end: text.position(it.range.end),
        text: it.text.to_str_lossy().into_owned(),
    };
    replacements.into_iter().map(fix).collect()
}
