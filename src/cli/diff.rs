//! `loopfacts diff`.

use std::path::PathBuf;

use crate::diff;
use crate::driver::Diagnostic;
use crate::report::Format;
use anstyle::AnsiColor;
use clap::Args;
use loopfacts_core::sorting::Ordered;

use super::console::Console;

#[derive(Args)]
#[command(after_help = "\
Example:
  loopfacts analyze -p build --format jsonl -o new.jsonl
  loopfacts diff old.jsonl new.jsonl

The exit status is 3 if something became worse.")]
pub struct Diff {
    /// The earlier report, from `analyze --format jsonl`
    old: PathBuf,
    /// The later report
    new: PathBuf,
}

pub fn run(arguments: &Diff, console: &Console) -> Result<(), Diagnostic> {
    let diff::Comparison { changes, matched_loops, added_loops, removed_loops } =
        diff::compare(&arguments.old, &arguments.new)?;
    let lines = changes.iter().ordered_by(|it| !it.is_worse).map(|change| {
        let (word, colour) =
            if change.is_worse { ("worse", AnsiColor::Red) } else { ("better", AnsiColor::Green) };
        let style = colour.on_default().bold();
        format!("{style}{word}:{style:#} {}\n", change.text)
    });
    let worse = changes.iter().filter(|it| it.is_worse).count();
    let better = changes.len() - worse;
    let totals = format!(
        "{worse} worse, {better} better; loops: {matched_loops} matched, {added_loops} added, {removed_loops} removed\n"
    );
    console.print(Format::Text, &[lines.collect(), totals]);
    if worse > 0 {
        console.close_gate();
    }
    Ok(())
}
