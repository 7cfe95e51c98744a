//! `loopfacts summarise` and `loopfacts combine`, after which `analyze --summaries` reports.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use loopfacts_linking::Trust;

use super::arguments::{Lowering, source};
use super::console::Console;
use super::inputs::Compiling;
use crate::driver::{self, Diagnostic, Linking, Shard, Source};

#[derive(Args)]
#[command(after_help = "\
Example, with each shard on a machine of its own:
  loopfacts summarise -p build --shard 1/2 -o work
  loopfacts summarise -p build --shard 2/2 -o work
  loopfacts combine work
  loopfacts analyze --summaries work --shard 1/2 -o part-1.jsonl
  loopfacts analyze --summaries work --shard 2/2 -o part-2.jsonl")]
pub struct Summarise {
    /// All inputs of one program, as for `analyze`
    #[arg(required_unless_present = "build", value_name = "INPUT", value_parser = source())]
    inputs: Vec<Source>,

    /// The folder that all shards write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Take only the Kth of N equal stretches of the inputs, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    compiling: Compiling,
}

#[derive(Args)]
pub struct Combine {
    /// The folder that `summarise` has written
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// No other code calls the program's functions or names its variables
    #[arg(long)]
    whole_program: bool,

    /// A table of what further library functions do
    #[arg(long, value_name = "FILE")]
    library: Vec<PathBuf>,

    /// Also summarise the work of callees, for a report that shows work
    #[arg(long)]
    work: bool,
}

pub fn summarise(arguments: &Summarise, console: &Console) -> Result<(), Diagnostic> {
    let Summarise { inputs, output, shard, lowering, compiling } = arguments;
    let linking = Linking { cache: compiling.cache()?, ..Linking::default() };
    let jobs = compiling.jobs(inputs, console)?;
    let all = (0..jobs.len()).collect_vec();
    let failures = driver::summarise((&jobs, shard.of(&all)), &linking, lowering.options(), output)?;
    // They fail the report. Here they must not be taken for a shard that did not finish.
    failures.into_iter().for_each(|it| driver::Observer::warn(console, it));
    Ok(())
}

pub fn combine(Combine { folder, whole_program, library, work }: &Combine) -> Result<(), Diagnostic> {
    let trust = if *whole_program { Trust::Whole } else { Trust::Linked };
    let mut linking = Linking { trust, counts_work: *work, ..Linking::default() };
    linking.add_libraries(library)?;
    driver::combine(folder, &linking)
}
