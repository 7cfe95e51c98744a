//! The colours of reports for people. The console strips them unless it prints to a terminal.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use crate::content::{Line, Role};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

impl Display for Line {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.spans.iter().try_for_each(|(role, text)| {
            let style = match role {
                Role::Plain => Style::new(),
                Role::Strong => STRONG,
                Role::Faint => FAINT,
                Role::Good => GOOD,
                Role::Doubtful => DOUBTFUL,
                Role::Bad => BAD,
            };
            write!(out, "{style}{text}{style:#}")
        })
    }
}
