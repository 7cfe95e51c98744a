//! Runs one stage of a rule file's program, and reads what it leaves.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use itertools::Itertools;
use wait_timeout::ChildExt;

use super::plan::{Output, Stage};
use super::{RuleFile, profile};
use crate::exchange::runtime::{OUT_OF_MEMORY, PANICKED, STOPPED};
use crate::exchange::wire::{Reader, Writer};
use crate::files::Diagnostic;
use crate::temporary::Temporary;

/// How long the quick build of a file may run.
const PATIENCE: Duration = Duration::from_secs(3);

/// The rows of a relation as text, with tokens for ids.
pub struct Table {
    pub name: String,
    /// For each column, whether it is declared as text, whatever it looks like.
    pub is_text: Vec<bool>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn take_rows(&mut self, is_taken: impl Fn(&[String]) -> bool) -> Table {
        let rows = self.rows.extract_if(.., |row| is_taken(row)).collect();
        Table { name: self.name.clone(), is_text: self.is_text.clone(), rows }
    }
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
    match status.code() {
        Some(0) if !output.is_empty() => {
            let tables = file.plan.part(stage).outputs.iter().map(|it| table(it, &mut reader)).collect();
            let profile =
                if file.settings.profile { profile::table(file, stage, &mut reader) } else { String::new() };
            Ok(Outcome { tables, profile })
        }
        Some(PANICKED) if !output.is_empty() => Err(panic(file, &mut reader)),
        Some(OUT_OF_MEMORY) => Err(failure(lack_of_memory(file, &mut reader))),
        Some(STOPPED) if !output.is_empty() => Err(timeout(file, stage, reader.text())),
        _ => Err(failure(format!("the rules ended without a result ({status})"))),
    }
}

/// The program's status and its output. If the quick build takes long, an optimised one starts anew.
fn exchange<'p>(
    file: &RuleFile,
    stage: Stage,
    inputs: impl Iterator<Item = Vec<&'p [u8]>>,
) -> io::Result<(ExitStatus, Vec<u8>)> {
    let directory = Temporary::new()?;
    let (output, timeout) = (directory.path().join("output"), file.settings.timeout);
    write_input(&directory.path().join("input"), inputs)?;
    let attempt = |program: &Path, patience: Option<Duration>| {
        File::create(&output)?;
        let mut command = Command::new(program);
        let memory_limit = file.settings.memory_limit.unwrap_or(0);
        command.arg(stage.to_string()).arg(directory.path()).arg(memory_limit.to_string());
        // What a rule prints must not mix with the report.
        directory.run(command.stdin(Stdio::piped()).stdout(io::stderr()), |mut child| {
            // The program ends when this pipe closes, as it does however loopfacts ends. Waiting would close it.
            let mut lifeline = child.stdin.take();
            if let Some(patience) = patience
                && child.wait_timeout(patience)?.is_none()
            {
                // It may have ended just now.
                let _ = lifeline.as_mut().map(|it| it.write_all(b"."));
            }
            child.wait()
        })
    };
    let mut status = match file.optimised.get() {
        Some(program) => return Ok((attempt(program, timeout)?, fs::read(output)?)),
        None => attempt(&file.quick, Some(timeout.map_or(PATIENCE, |it| it.min(PATIENCE))))?,
    };
    if status.code() == Some(STOPPED) {
        status = attempt(file.optimise(), timeout)?;
    }
    Ok((status, fs::read(output)?))
}

fn timeout(file: &RuleFile, stage: Stage, summary: &str) -> Diagnostic {
    let cause = format!("the rules were stopped after {:?}", file.settings.timeout.unwrap_or_default());
    let help = "look for a recursion that keeps making new values, or clauses that share no variable; or raise --timeout";
    match file.plan.rule_summarised(stage, summary) {
        Some(rule) => {
            file.source.error_with(&rule.span, &format!("{cause}, in this one"), "", &[help.to_owned()])
        }
        None => Diagnostic::new(file.name(), format!("{cause}; {help}")),
    }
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
