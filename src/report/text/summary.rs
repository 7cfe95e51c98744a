//! The totals that a long report starts with.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::AddAssign;

use itertools::Itertools;

use super::style::{STRONG, paint};
use crate::analysis::{Analysis, LoopFindings, Proof};
use crate::rules::dependences::Parallelism;
use crate::rules::reasons::{Cause, Class};
use crate::rules::regions::Hindrance;
use crate::wording::{class_phrase, hindrance_phrase};

#[derive(Debug, Default)]
pub struct Summary(BTreeMap<Tally, usize>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Tally {
    Function,
    FunctionWithLoops,
    FunctionAtLimit,
    Loop(Answer),
    Uncounted(Cause),
    InRegion,
    /// Once for each loop that has an obstacle of the kind.
    Hindered(Hindrance),
    Verdict(Parallelism),
    /// In its innermost loop.
    Access(Class),
}

/// The best that is known of a loop's count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Answer {
    Exact,
    Proved,
    Conditional,
    Bound,
    Nothing,
}

impl Answer {
    fn of(findings: &LoopFindings<'_>) -> Self {
        match findings.conditional.as_ref().map(|it| it.proof()) {
            _ if findings.count.is_some() => Answer::Exact,
            Some(Proof::Proved) => Answer::Proved,
            Some(_) => Answer::Conditional,
            None if findings.upper_bound().is_some() => Answer::Bound,
            None => Answer::Nothing,
        }
    }

    fn phrase(self) -> &'static str {
        match self {
            Answer::Exact => "exact count",
            Answer::Proved => "conditional count, with its assumptions proved",
            Answer::Conditional => "conditional count",
            Answer::Bound => "bound only",
            Answer::Nothing => "no count and no bound",
        }
    }
}

impl Summary {
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let tallies = itertools::chain![
            [Tally::Function],
            analysis.loops.first().map(|_| Tally::FunctionWithLoops),
            analysis.limits.first().map(|_| Tally::FunctionAtLimit),
            analysis.loops.iter().map(|it| Tally::Loop(Answer::of(it))),
            analysis.loops.iter().filter_map(|it| Some(Tally::Uncounted(it.reason?.cause))),
            analysis.loops.iter().filter_map(|it| it.region.map(|_| Tally::InRegion)),
            analysis.loops.iter().flat_map(|it| it
                .obstacles
                .iter()
                .map(|it| Tally::Hindered(it.kind))
                .dedup()),
            analysis.loops.iter().map(|it| match it.concurrency.verdict {
                Parallelism::Vectorisable(_) => Tally::Verdict(Parallelism::Vectorisable(None)),
                verdict => Tally::Verdict(verdict),
            }),
            analysis.accesses.iter().filter_map(|it| Some(Tally::Access(it.movements.first()?.class))),
        ];
        Summary(tallies.counts().into_iter().collect())
    }

    fn count(&self, tally: Tally) -> usize {
        self.0.get(&tally).copied().unwrap_or(0)
    }

    fn rows(&self, label: impl Fn(Tally) -> Option<String>) -> Vec<(String, usize)> {
        self.0.iter().filter_map(|(&tally, &count)| Some((label(tally)?, count))).collect()
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        other.0.into_iter().for_each(|(tally, count)| *self.0.entry(tally).or_default() += count);
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let title = paint(STRONG, format!("functions: {}", self.count(Tally::Function)));
        write!(out, "{title}, {} with loops", self.count(Tally::FunctionWithLoops))?;
        match self.count(Tally::FunctionAtLimit) {
            0 => writeln!(out)?,
            limited => writeln!(out, ", {limited} at a limit")?,
        }
        let loops =
            self.rows(|it| if let Tally::Loop(answer) = it { Some(answer.phrase().into()) } else { None });
        let mut causes = self.rows(|it| match it {
            Tally::Uncounted(cause) => Some(<&str>::from(cause).replace('_', " ")),
            _ => None,
        });
        causes.sort_by_key(|row| Reverse(row.1));
        let accesses =
            self.rows(|it| if let Tally::Access(class) = it { Some(class_phrase(class)) } else { None });
        section(out, "loops", &loops)?;
        section(out, "loops without an exact count, by reason", &causes)?;
        let verdicts =
            self.rows(|it| if let Tally::Verdict(it) = it { Some(<&str>::from(it).into()) } else { None });
        section(out, "loops, by whether they may run in parallel", &verdicts)?;
        let mut obstacles =
            self.rows(|it| if let Tally::Hindered(kind) = it { Some(hindrance_phrase(kind)) } else { None });
        obstacles.sort_by_key(|row| Reverse(row.1));
        let all: usize = loops.iter().map(|row| row.1).sum();
        let title = "loops outside affine regions, by obstacle (one may have several)";
        shares(out, title, all - self.count(Tally::InRegion), &obstacles)?;
        section(out, "accesses in loops, by class in the innermost", &accesses)
    }
}

fn section(out: &mut Formatter<'_>, title: &str, rows: &[(String, usize)]) -> fmt::Result {
    shares(out, title, rows.iter().map(|row| row.1).sum(), rows)
}

fn shares(out: &mut Formatter<'_>, title: &str, total: usize, rows: &[(String, usize)]) -> fmt::Result {
    if total > 0 {
        writeln!(out, "{}", paint(STRONG, format!("{title}: {total}")))?;
    }
    rows.iter().try_for_each(|(label, count)| {
        writeln!(out, "{count:>8} {:>5.1}%  {label}", 100.0 * *count as f64 / total as f64)
    })
}
