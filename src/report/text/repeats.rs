//! A loop of the source is told once, however often it was inlined, unless its answers differ.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::content::outline::LoopOutline;
use crate::{Report, demangle, printable};

/// What differs between copies: the call that they were inlined at, and the numbers of loops and values.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(:[0-9]+) in .*?, inlined at \S+:[0-9]+|#[0-9]+|%[\w.]+|^ +").expect("a valid pattern")
});

/// The text without what tells one copy of a loop from another.
pub fn essence(text: &str) -> String {
    INCIDENTAL.replace_all(text, "$1").into_owned()
}

/// The essence of each loop so far, with the function that has it.
#[derive(Default)]
pub struct ToldLoops(HashMap<String, String>);

impl ToldLoops {
    /// One function's text report, in which a loop that was told before has only its title.
    pub fn abridged(&mut self, report: &Report) -> String {
        super::print(report, Some(self))
    }

    /// Notes the loop. If it was told before, gives the function in which that was.
    pub(super) fn tell(&mut self, l: &LoopOutline, function: &str) -> Option<String> {
        // Only a place in the source says that two loops are one.
        if !l.is_located {
            return None;
        }
        let mut lines =
            l.lines().into_iter().map(|it| it.plain() + if it.is_stated { " [stated]" } else { "" });
        let key = essence(&lines.join("\n"));
        let first = self.0.get(&key).cloned();
        self.0.entry(key).or_insert_with(|| printable(&demangle(function)));
        first
    }
}
