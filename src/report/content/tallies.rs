//! What one function adds to the summary of a long report.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Grade, Word};
use crate::analysis::{Analysis, Concurrency};
use crate::rules::dependences::Parallelism;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    WithLoops,
    AtLimit,
    Count,
    Uncounted,
    Verdict,
    /// The verdict in fewer words, with whether it is proved.
    Outlook,
    OutsideRegions,
    /// Once for each loop that has an obstacle of the kind.
    Obstacle,
    /// In its innermost loop.
    Access,
}

/// The topic, the rank of the answer among those of the topic, and the answer.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tally(pub Topic, u8, pub Word);

fn tally(topic: Topic, rank: u8, answer: &'static str) -> Tally {
    Tally(topic, rank, answer.into())
}

pub(super) fn of(analysis: &Analysis<'_>) -> Vec<Tally> {
    let mut tallies = Vec::new();
    tallies.extend(analysis.loops.first().map(|_| tally(Topic::WithLoops, 0, "")));
    tallies.extend(analysis.limits.first().map(|_| tally(Topic::AtLimit, 0, "")));
    for findings in &analysis.loops {
        tallies.extend([
            count(Grade::of(findings)),
            verdict(findings.concurrency.verdict),
            outlook(&findings.concurrency),
        ]);
        tallies.extend(findings.reason.map(|it| tally(Topic::Uncounted, it.cause as u8, it.cause.into())));
        tallies.extend(findings.region.is_none().then_some(tally(Topic::OutsideRegions, 0, "")));
        let obstacles = findings.obstacles.iter().map(|it| it.kind).dedup();
        tallies.extend(obstacles.map(|kind| tally(Topic::Obstacle, kind as u8, kind.into())));
    }
    let innermost = analysis.accesses.iter().filter_map(|it| it.movements.first());
    tallies.extend(innermost.map(|it| tally(Topic::Access, it.class as u8, it.class.into())));
    tallies
}

fn count(grade: Grade) -> Tally {
    let phrase = match grade {
        Grade::Exact => "exact count",
        Grade::Proved => "conditional count, with its assumptions proved",
        Grade::Conditional => "conditional count",
        Grade::Bound => "bound only",
        Grade::Unknown => "no count and no bound",
    };
    tally(Topic::Count, grade as u8, phrase)
}

fn verdict(verdict: Parallelism) -> Tally {
    let rank = match verdict {
        Parallelism::Parallel => 0,
        Parallelism::Reduction => 1,
        Parallelism::Vectorisable(_) => 2,
        Parallelism::Blocked => 3,
    };
    tally(Topic::Verdict, rank, verdict.into())
}

fn outlook(found: &Concurrency<'_>) -> Tally {
    let (rank, words) = match found.verdict {
        Parallelism::Blocked => (3, "not parallel"),
        Parallelism::Vectorisable(_) => (2, "only vectorisable"),
        _ if found.assumptions.iter().all(|it| it.1.is_proved()) => (0, "parallel"),
        _ => (1, "parallel under conditions"),
    };
    tally(Topic::Outlook, rank, words)
}
