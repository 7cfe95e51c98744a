//! Text for people, as spans that say what each piece is. A format decides how that looks.

use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Plain,
    Strong,
    Faint,
    Good,
    Doubtful,
    Bad,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Line {
    pub spans: Vec<(Role, String)>,
    /// Without what hooks state, the report would not have this line.
    pub is_stated: bool,
}

impl Role {
    pub fn span(self, text: impl Into<String>) -> Line {
        Line { spans: vec![(self, text.into())], is_stated: false }
    }
}

impl Line {
    pub fn indented(self) -> Line {
        Line::from("  ") + self
    }

    pub fn plain(&self) -> String {
        self.spans.iter().map(|it| &it.1[..]).collect()
    }

    /// Plain neighbours become one span, so that lines which read alike are equal.
    fn append(&mut self, other: Line) {
        for (role, text) in other.spans {
            match (self.spans.last_mut(), role) {
                (Some((Role::Plain, last)), Role::Plain) => *last += &text,
                _ => self.spans.push((role, text)),
            }
        }
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Role::Plain.span(text)
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Role::Plain.span(text)
    }
}

impl<T: Into<Line>> AddAssign<T> for Line {
    fn add_assign(&mut self, other: T) {
        self.append(other.into());
    }
}

impl<T: Into<Line>> Add<T> for Line {
    type Output = Line;

    fn add(mut self, other: T) -> Line {
        self += other;
        self
    }
}
