//! The totals that a long report starts with.

use std::cmp::Reverse;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::style::{STRONG, paint};
use crate::Report;
use crate::content::tallies::Topic;
use crate::wording::spaced;

pub fn summary(reports: &[&Report]) -> String {
    let counts = reports.iter().flat_map(|it| &it.tallies).counts().into_iter().ordered().collect_vec();
    let rows = |topic| counts.iter().filter(move |it| it.0.0 == topic).map(|it| (it.0.2, it.1));
    let total = |topic| rows(topic).map(|row| row.1).sum::<usize>();

    let title = paint(STRONG, format!("functions: {}", reports.len()));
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
            text += &format!("\n{count:>8} {:>5.1}%  {}", 100.0 * count as f64 / whole as f64, spaced(word));
        }
    }
    if let hooked @ 1.. = reports.iter().filter(|it| !it.statements.is_empty()).count() {
        text += &format!("\nfunctions whose answers may rest on what hooks state: {hooked}");
    }
    text + "\n\n"
}
