//! The time and the tuples of each rule, from the summaries that Ascent writes.

use itertools::Itertools;
use loopfacts_core::sorting::sort_by;
use regex::Regex;

use super::RuleFile;
use super::generate::COUNTER_PREFIX;
use super::plan::Stage;
use crate::exchange::wire::Reader;

pub fn table(file: &RuleFile, stage: Stage, reader: &mut Reader<'_>) -> String {
    let (times, sizes) = (milliseconds(reader.text()), reader.text());
    let rules = file.plan.part(stage).rules.iter().map(|&index| {
        // Ascent runs a rule in several variants.
        let time: f64 = times.iter().filter(|it| it.0 == index).map(|it| it.1).sum();
        (time, reader.unsigned(), &file.plan.outline.rules[index])
    });
    let mut text = format!("{}, {stage}\n{:>12} {:>10}  rule\n", file.name(), "ms", "tuples");
    let mut rules = rules.collect_vec();
    sort_by(&mut rules, |a, b| b.0.total_cmp(&a.0));
    for (time, tuples, rule) in rules {
        let ((name, line), heads) =
            (file.source.place(rule.span.start), rule.heads.iter().map(|it| &it.name).join(", "));
        let within = if name == file.name() { String::new() } else { format!(" of {name}") };
        text += &format!("{time:>12.2} {tuples:>10}  line {line}{within}: {heads}\n");
    }
    text += &format!("{:>23}  relation\n", "rows");
    text.extend(relation_sizes(sizes).map(|(name, rows)| format!("{rows:>23}  {name}\n")));
    text
}

/// Each relation, and its rows.
pub fn relation_sizes(summary: &str) -> impl Iterator<Item = (&str, u64)> {
    let sizes = summary.lines().filter_map(|it| it.split_once(" size: "));
    sizes.filter_map(|(name, rows)| Some((name, rows.parse().ok()?)))
}

/// Each variant's rule, and its time.
fn milliseconds(summary: &str) -> Vec<(usize, f64)> {
    let pattern = format!(r"for_{COUNTER_PREFIX}(\d+).*\n\s*time: ([0-9.]+)(ns|µs|ms|s)");
    let entry = Regex::new(&pattern).expect("a valid pattern");
    let read = |found: regex::Captures| {
        let scale = match &found[3] {
            "ns" => 1e-6,
            "µs" => 1e-3,
            "ms" => 1.0,
            _ => 1e3,
        };
        Some((found[1].parse().ok()?, found[2].parse::<f64>().ok()? * scale))
    };
    entry.captures_iter(summary).filter_map(read).collect()
}
