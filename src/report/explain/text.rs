//! Derivations as trees. A step that is needed twice is derived once, under a number.

use std::collections::VecDeque;

use itertools::Itertools;

use super::derivation::Derivations;
use crate::demangle;
use crate::text::style::{DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::wording::printable;

/// A deeper step starts a tree of its own.
const MAX_DEPTH: usize = 20;

struct Printer<'d> {
    derivations: &'d Derivations,
    uses: Vec<usize>,
    /// The number of each step that has been shown or put off, if it has one.
    labels: Vec<Option<usize>>,
    label_count: usize,
    put_off: VecDeque<usize>,
    text: String,
}

pub(super) fn render(derivations: &Derivations, shows_steps: bool) -> String {
    let mut uses = vec![0; derivations.steps.len()];
    let roots = derivations.subjects.iter().flat_map(|it| &it.results).map(|it| &it.step);
    derivations.steps.iter().flat_map(|it| &it.premises).chain(roots).for_each(|&step| uses[step] += 1);
    let text = format!("{}\n", paint(STRONG, printable(&demangle(&derivations.function))));
    let labels = vec![None; uses.len()];
    let mut printer = Printer { derivations, uses, labels, label_count: 0, put_off: VecDeque::new(), text };
    for limit in &derivations.limits {
        printer.text += &format!("{} {limit}\n", paint(DOUBTFUL, "limit:"));
    }
    if derivations.hooked {
        printer.text +=
            &format!("{} the instructions below are as the hooks restate them\n", paint(DOUBTFUL, "hooked:"));
    }
    for subject in &derivations.subjects {
        printer.text += &format!("\n{}\n", subject.heading.join("\n"));
        if !shows_steps {
            continue;
        }
        printer.branches(&subject.results.iter().map(|it| it.step).collect_vec(), "", 0);
        while let Some(step) = printer.put_off.pop_front() {
            printer.derive(step, "", "", 0);
        }
    }
    printer.text
}

impl Printer<'_> {
    fn branches(&mut self, steps: &[usize], indent: &str, depth: usize) {
        for (position, &number) in steps.iter().enumerate() {
            let (fork, stem) = if position + 1 == steps.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
            let (start, step) = (format!("{indent}{fork}"), &self.derivations.steps[number]);
            let is_put_off = depth >= MAX_DEPTH && !step.premises.is_empty() && self.labels[number].is_none();
            if is_put_off {
                self.label(number);
                self.put_off.push_back(number);
            }
            match self.labels[number] {
                Some(label) => {
                    let pointer = paint(FAINT, format!("see ({label})"));
                    self.text += &format!("{}{}  {pointer}\n", paint(FAINT, start), step.claim);
                }
                None => self.derive(number, &start, &format!("{indent}{stem}"), depth),
            }
        }
    }

    fn label(&mut self, number: usize) {
        self.label_count += 1;
        self.labels[number] = Some(self.label_count);
    }

    fn derive(&mut self, number: usize, start: &str, indent: &str, depth: usize) {
        let step = &self.derivations.steps[number];
        if self.uses[number] > 1 && !step.premises.is_empty() && self.labels[number].is_none() {
            self.label(number);
        }
        let notes = itertools::chain!(
            step.rule.map(|rule| paint(GOOD, format!("[{rule}]"))),
            step.variable.iter().chain(&step.location).map(|it| paint(FAINT, it)),
            self.labels[number].map(|label| paint(FAINT, format!("({label})"))),
        );
        let notes: String = notes.map(|note| format!("  {note}")).collect();
        self.text += &format!("{}{}{notes}\n", paint(FAINT, start), step.claim);
        self.branches(&step.premises, indent, depth + 1);
    }
}
