//! A loop of the source is told once, however often it was inlined, unless its answers differ.

use std::collections::HashMap;
use std::sync::LazyLock;

use anstream::adapter::strip_str;
use itertools::Itertools;
use regex::Regex;

use super::style::{FAINT, paint};
use crate::{demangle, printable};

/// What differs between copies: the call that they were inlined at, and the numbers of loops and values.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(:[0-9]+) in .*?, inlined at \S+:[0-9]+|#[0-9]+|%[\w.]+|^[ │]+")
        .expect("a valid pattern")
});

/// The text without what tells one copy of a loop from another.
pub fn essence(text: &str) -> String {
    INCIDENTAL.replace_all(&strip_str(text).to_string(), "$1").into_owned()
}

/// The essence of each loop so far, with the function that has it.
#[derive(Default)]
pub struct ToldLoops(HashMap<String, String>);

impl ToldLoops {
    /// One function's text report, in which a loop that was told before has only its title.
    pub fn abridge(&mut self, function: &str, report: &str) -> String {
        let lines = report.split_inclusive('\n').collect_vec();
        let (mut text, mut at) = (String::new(), 0);
        while let Some(&line) = lines.get(at) {
            text += line;
            at += 1;
            let plain = strip_str(line).to_string();
            // Only a place in the source says that two loops are one.
            if !plain.trim_start_matches([' ', '│']).starts_with("loop #") || !plain.contains(':') {
                continue;
            }
            let depth = depth_of(line);
            let length = lines[at..].iter().take_while(|it| depth_of(it) > depth).count();
            let key = essence(&lines[at - 1..at + length].concat());
            if let Some(first) = self.0.get(&key) {
                text += &format!("  {}\n", paint(FAINT, format!("{}as in {first}", "│ ".repeat(depth + 1))));
                at += length;
            } else {
                self.0.insert(key, printable(&demangle(function)));
            }
        }
        text
    }
}

/// How many loops the line lies in.
fn depth_of(line: &str) -> usize {
    strip_str(line)
        .to_string()
        .chars()
        .take_while(|it| [' ', '│'].contains(it))
        .filter(|&it| it == '│')
        .count()
}
