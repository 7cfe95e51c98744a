//! Prints the text report: a function's loops as a tree, with the accesses in each.

mod repeats;
pub mod style;
mod summary;

use itertools::Itertools;
pub use repeats::{ToldLoops, essence};
use style::{DOUBTFUL, FAINT, STRONG, paint};
pub use summary::Summary;

use crate::content::Line;
use crate::content::Role::Faint;
use crate::content::outline::{Item, LoopOutline};
use crate::{Report, printable};

struct Printer<'p> {
    text: String,
    function: &'p str,
    told: Option<&'p mut ToldLoops>,
}

/// What comes before the functions of one input among several.
pub fn input_heading(name: &str) -> String {
    paint(STRONG, format!("==> {} <==", printable(name))) + "\n\n"
}

/// A loop among those `told` has only its title.
pub(super) fn print(report: &Report, told: Option<&mut ToldLoops>) -> String {
    let Some(outline) = &report.outline else { return String::new() };
    let mut printer = Printer { text: format!("{}\n", outline.title), function: &report.function, told };
    printer.items(&outline.loops, 0);
    printer.lines(&outline.notes, 0);
    printer.text + "\n"
}

impl Printer<'_> {
    fn items(&mut self, items: &[Item], depth: usize) {
        // Unoptimised code loads one thing again and again on a line.
        let mut repeats = items.iter().filter_map(Item::access).map(|it| &it.lines).counts();
        for item in items {
            match item {
                Item::Loop(inner) => self.natural_loop(inner, depth),
                Item::Access(access) => {
                    let Some(times) = repeats.remove(&access.lines) else { continue };
                    let mut title = access.lines[0].clone();
                    if times > 1 {
                        title += Faint.span(format!(" ×{times}"));
                    }
                    self.line(&title, depth);
                    self.lines(&access.lines[1..], depth);
                }
            }
        }
    }

    fn natural_loop(&mut self, l: &LoopOutline, depth: usize) {
        self.line(&l.title, depth);
        if let Some(first) = self.told.as_mut().and_then(|told| told.tell(l, self.function)) {
            self.text += &format!("  {}\n", paint(FAINT, format!("{}as in {first}", "│ ".repeat(depth + 1))));
            return;
        }
        self.lines(&l.count, depth + 1);
        self.lines(&l.iterations, depth + 1);
        self.lines(&l.region, depth + 1);
        self.items(&l.body, depth + 1);
        self.lines(&l.overlaps, depth + 1);
    }

    fn lines(&mut self, lines: &[Line], depth: usize) {
        lines.iter().for_each(|line| self.line(line, depth));
    }

    /// `depth` is the number of loops that the line lies in.
    fn line(&mut self, line: &Line, depth: usize) {
        let guides = (paint(FAINT, "│") + " ").repeat(depth);
        let mark = if line.is_stated { format!("  {}", paint(DOUBTFUL, "[stated]")) } else { String::new() };
        self.text += &format!("  {guides}{line}{mark}\n");
    }
}
