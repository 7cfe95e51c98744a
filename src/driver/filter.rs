//! Which functions `--function PATTERN` selects.

use regex::Regex;

use crate::report::demangle;

/// Matches a name that contains the pattern, as plain text or as a regular expression.
///
/// Plain text comes first because names such as `operator[]` and `f(int*)` get pasted as they are.
#[derive(Clone, Debug)]
pub struct Filter {
    text: String,
    regex: Option<Regex>,
}

impl Filter {
    pub fn new(pattern: &str) -> Self {
        Self { text: pattern.to_owned(), regex: Regex::new(pattern).ok() }
    }

    /// For when it selects nothing.
    pub fn complaint(&self) -> String {
        format!("no function matches `{}`", self.pattern())
    }

    pub fn pattern(&self) -> &str {
        &self.text
    }

    /// `name` is spelled as in the IR, with its `@`.
    pub fn matches(&self, name: &str) -> bool {
        any_spelling(name, |spelling| {
            spelling.contains(&self.text) || self.regex.as_ref().is_some_and(|regex| regex.is_match(spelling))
        })
    }

    /// Whether the pattern is the whole name, with or without its parameters.
    pub fn is_name_of(&self, name: &str) -> bool {
        any_spelling(name, |spelling| {
            spelling.strip_prefix(&self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
        })
    }
}

fn any_spelling(name: &str, test: impl Fn(&str) -> bool) -> bool {
    test(name) || test(name.trim_start_matches('@').trim_matches('"')) || test(&demangle(name))
}
