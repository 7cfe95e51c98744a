//! The source files that locations name.

use std::collections::HashMap;

/// The lines of each file that could be read, by its name in the debug information.
#[derive(Default)]
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    pub fn add(&mut self, name: &str, text: &str) {
        self.0.insert(name.to_owned(), text.lines().map(str::to_owned).collect());
    }

    pub fn lines(&self, name: &str) -> Option<&[String]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// From 1.
    pub fn line(&self, name: &str, number: u32) -> Option<&str> {
        self.lines(name)?.get((number as usize).checked_sub(1)?).map(String::as_str)
    }
}
