//! The totals that a run's text report ends with.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::style::{FAINT, STRONG, paint};
use crate::content::tallies::{Tally, Topic};
use crate::wording::spaced;
use crate::{Detail, Report};

/// In functions or loops.
const SHORT: usize = 20;

#[derive(Default)]
pub struct Summary {
    counts: BTreeMap<Tally, usize>,
    functions: usize,
    /// The functions that hooks state something about.
    hooked: usize,
}

fn plural(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

impl Summary {
    pub fn add(&mut self, report: &Report) {
        report.tallies.iter().for_each(|it| *self.counts.entry(it.clone()).or_default() += 1);
        self.functions += 1;
        self.hooked += usize::from(!report.statements.is_empty());
    }

    /// A short report in full detail on one input needs no tables.
    pub fn print(&self, detail: Detail, inputs: usize) -> String {
        if detail == Detail::Full && inputs < 2 && self.functions.max(self.total(Topic::Verdict)) <= SHORT {
            return String::new();
        }
        let mut text = if detail == Detail::Brief { self.sentence() } else { self.tables() };
        if self.hooked > 0 {
            text += &format!("\nfunctions whose answers may rest on what hooks state: {}", self.hooked);
        }
        text + "\n"
    }

    fn rows(&self, topic: Topic) -> impl Iterator<Item = (&str, usize)> {
        self.counts.iter().filter(move |it| it.0.0 == topic).map(|it| (&*it.0.2, *it.1))
    }

    fn total(&self, topic: Topic) -> usize {
        self.rows(topic).map(|row| row.1).sum()
    }

    fn sentence(&self) -> String {
        let (loops, functions) = (self.total(Topic::Verdict), plural(self.functions, "function"));
        if loops == 0 {
            return format!("no loops in {functions}");
        }
        let title = paint(
            STRONG,
            format!("{} in {} of {functions}", plural(loops, "loop"), self.total(Topic::WithLoops)),
        );
        let verdicts = self.rows(Topic::Outlook).map(|(words, count)| format!("{count} {words}")).join(", ");
        format!(
            "{title}: {verdicts}\n{}",
            paint(FAINT, "-v shows every access and condition, and `loopfacts explain` says why.")
        )
    }

    fn tables(&self) -> String {
        let (rows, total) = (|topic| self.rows(topic), |topic| self.total(topic));
        let title = paint(STRONG, format!("functions: {}", self.functions));
        let mut text = format!("{title}, {} with loops", total(Topic::WithLoops));
        if let limited @ 1.. = total(Topic::AtLimit) {
            text += &format!(", {limited} at a limit");
        }
        for (topic, title) in [
            (Topic::Count, "loops"),
            (Topic::Uncounted, "loops without an exact count, by reason"),
            (Topic::Verdict, "loops, by whether they may run in parallel"),
            (Topic::Obstacle, "loops outside affine regions, by obstacle (one may have several)"),
            (Topic::Access, "accesses in loops, by class in the innermost"),
        ] {
            let whole = total(if topic == Topic::Obstacle { Topic::OutsideRegions } else { topic });
            if whole > 0 {
                text += &format!("\n{}", paint(STRONG, format!("{title}: {whole}")));
            }
            let is_commonest_first = matches!(topic, Topic::Uncounted | Topic::Obstacle);
            for (word, count) in rows(topic).ordered_by(|row| is_commonest_first.then_some(Reverse(row.1))) {
                text +=
                    &format!("\n{count:>8} {:>5.1}%  {}", 100.0 * count as f64 / whole as f64, spaced(word));
            }
        }
        text
    }
}
