//! What the comments of a case say.

use std::path::{Path, PathBuf};

use super::Answer;
use crate::driver::{Diagnostic, MAX_INPUT_BYTES, read_text};

pub struct Case {
    pub rules: Vec<PathBuf>,
    pub facts: Vec<PathBuf>,
    pub is_strict: bool,
    /// Those of each function: they stand in its body, or before it.
    pub expectations: Vec<Vec<Expectation>>,
}

#[derive(Clone)]
pub struct Expectation {
    pub line: usize,
    question: String,
    expected: String,
}

impl Case {
    pub fn read(path: &Path, function_count: usize) -> Result<Self, Diagnostic> {
        let text = read_text(path, MAX_INPUT_BYTES)?;
        let paths = |prefix| {
            let named = text.lines().filter_map(|line| line.trim().strip_prefix::<&str>(prefix));
            named.map(|name| path.with_file_name(name.trim())).collect()
        };
        let mut expectations = vec![Vec::new(); function_count];
        let mut function = 0;
        for (line, text) in (1..).zip(text.lines().map(str::trim)) {
            function += usize::from(text.split(';').next().map(str::trim_end) == Some("}"));
            let comment = text.strip_prefix(";;").filter(|it| it.starts_with(' ') || it.contains(" = "));
            let Some(comment) = comment.map(str::trim_start) else { continue };
            let error = |cause| Diagnostic::new(path.display(), cause).at(line);
            let (question, expected) =
                comment.split_once(" = ").ok_or_else(|| error("expected `;; QUESTION = ANSWER`"))?;
            let own = expectations
                .get_mut(function)
                .ok_or_else(|| error("an expectation must stand in a function's body"))?;
            let (question, expected) = (question.to_owned(), expected.trim().to_owned());
            own.push(Expectation { line, question, expected });
        }
        if expectations.iter().all(Vec::is_empty) {
            let cause = "the case expects nothing; add a line `;; QUESTION = ANSWER`";
            return Err(Diagnostic::new(path.display(), cause));
        }
        let is_strict = text.lines().any(|line| line.trim() == "; strict aliasing");
        Ok(Case { rules: paths("; rules:"), facts: paths("; facts:"), is_strict, expectations })
    }
}

impl Expectation {
    pub fn words(&self) -> Vec<&str> {
        self.question.split_whitespace().collect()
    }

    pub fn complaint(&self, answer: Answer) -> Option<String> {
        let Self { question, expected, .. } = self;
        match answer.map(|found| found.unwrap_or_else(|| "none".into())) {
            Ok(found) if found == *expected => None,
            Ok(found) => Some(format!("{question}\n  expected {expected}\n     found {found}")),
            Err(cause) => Some(format!("{question}: {cause}")),
        }
    }
}
