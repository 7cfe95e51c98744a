//! Runs one stage of a rule file's program, and reads what it leaves.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use itertools::Itertools;
use wait_timeout::ChildExt;

use super::plan::{Output, Stage};
use super::{RuleFile, profile};
use crate::exchange::runtime::{OUT_OF_MEMORY, PANICKED};
use crate::exchange::wire::{Reader, Writer};
use crate::files::Diagnostic;
use crate::temporary::Temporary;

/// The rows of a relation as text, with tokens for ids.
pub struct Table {
    pub name: String,
    /// For each column, whether it is declared as text, whatever it looks like.
    pub is_text: Vec<bool>,
    pub rows: Vec<Vec<String>>,
}

pub struct Outcome {
    pub tables: Vec<Table>,
    /// Empty without `--profile`.
    pub profile: String,
}

/// Each input relation comes in pieces.
pub fn run<'p>(
    file: &RuleFile,
    stage: Stage,
    inputs: impl Iterator<Item = Vec<&'p [u8]>>,
) -> Result<Outcome, Diagnostic> {
    let failure = |cause: String| Diagnostic::new(file.name(), cause);
    let (status, output) =
        exchange(file, stage, inputs).map_err(|error| failure(format!("cannot run the rules: {error}")))?;
    let mut reader = Reader(&output);
    match status {
        Some(status) if status.success() && !output.is_empty() => {
            let tables = file.plan.part(stage).outputs.iter().map(|it| table(it, &mut reader)).collect();
            let profile =
                if file.settings.profile { profile::table(file, stage, &mut reader) } else { String::new() };
            Ok(Outcome { tables, profile })
        }
        Some(status) if status.code() == Some(PANICKED) && !output.is_empty() => {
            Err(panic(file, &mut reader))
        }
        Some(status) if status.code() == Some(OUT_OF_MEMORY) => {
            Err(failure(lack_of_memory(file, &mut reader)))
        }
        Some(status) => Err(failure(format!("the rules ended without a result ({status})"))),
        None => Err(failure(format!(
            "the rules were stopped after {:?}; look for a recursion that keeps making new values, or raise --timeout",
            file.settings.timeout.unwrap_or_default()
        ))),
    }
}

/// The program's status, unless its time ran out, and its output.
fn exchange<'p>(
    file: &RuleFile,
    stage: Stage,
    inputs: impl Iterator<Item = Vec<&'p [u8]>>,
) -> io::Result<(Option<ExitStatus>, Vec<u8>)> {
    let directory = Temporary::new()?;
    let (input, output) = (directory.path().join("input"), directory.path().join("output"));
    write_input(&input, inputs)?;
    File::create(&output)?;
    let mut command = Command::new(&file.program);
    let memory_limit = file.settings.memory_limit.unwrap_or(0);
    command.arg(stage.to_string()).arg(directory.path()).arg(memory_limit.to_string());
    // What a rule prints must not mix with the report.
    let status = directory.run(command.stdin(Stdio::piped()).stdout(io::stderr()), |mut child| {
        // The program ends when this pipe closes, as it does however loopfacts ends. Waiting would close it.
        let _lifeline = child.stdin.take();
        let status = match file.settings.timeout {
            Some(timeout) => child.wait_timeout(timeout)?,
            None => Some(child.wait()?),
        };
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status)
    })?;
    Ok((status, fs::read(output)?))
}

fn write_input<'p>(path: &Path, inputs: impl Iterator<Item = Vec<&'p [u8]>>) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path)?);
    for pieces in inputs {
        let mut length = Writer::default();
        length.unsigned(pieces.iter().map(|piece| piece.len() as u128).sum());
        file.write_all(&length.0)?;
        pieces.iter().try_for_each(|piece| file.write_all(piece))?;
    }
    file.flush()
}

fn table(output: &Output, reader: &mut Reader<'_>) -> Table {
    let rows =
        (0..reader.unsigned()).map(|_| output.types.iter().map(|_| reader.text().to_owned()).collect_vec());
    let is_text = output.types.iter().map(|name| name == "String" || name.ends_with("str")).collect();
    Table { name: output.name.clone(), is_text, rows: rows.collect() }
}

fn lack_of_memory(file: &RuleFile, reader: &mut Reader<'_>) -> String {
    // Without memory, even the report may be missing.
    let (is_at_limit, sizes) =
        if reader.0.is_empty() { (false, "") } else { (reader.small() != 0, reader.text()) };
    let largest = profile::relation_sizes(sizes).max_by_key(|it| it.1);
    let largest = largest.map(|(name, rows)| format!("; the largest relation is `{name}`, with {rows} rows"));
    let cause = match file.settings.memory_limit.filter(|_| is_at_limit) {
        Some(limit) => format!("the rules were stopped at the --memory-limit of {limit} MiB"),
        None => "the rules ran out of memory".to_owned(),
    };
    cause + &largest.unwrap_or_default()
}

fn panic(file: &RuleFile, reader: &mut Reader<'_>) -> Diagnostic {
    let (path, line) = (Path::new(reader.text()), reader.small());
    let cause = format!("a rule panicked: {}", reader.text());
    let is_analysts =
        ["src/hooks.rs", "src/checks.rs", "src/items.rs"].iter().any(|it| path == Path::new(it));
    match file.source.span_of_line(line as usize).filter(|_| is_analysts) {
        Some(span) => file.source.error(&span, cause),
        None => Diagnostic::new(file.name(), cause),
    }
}
