//! Callgrind's format, of which the first event counts.

use std::collections::HashMap;
use std::path::Path;

use super::{Sample, Samples, modified};
use crate::files::Diagnostic;
use crate::ir::is_system_path;

#[derive(Default)]
struct Reader<'t> {
    /// By their kind and number.
    names: HashMap<(&'static str, &'t str), &'t str>,
    program: &'t str,
    file: &'t str,
    function: &'t str,
    /// That of the next callee, if it is another.
    called_program: Option<&'t str>,
    /// Whether the next costs are those of a call.
    is_call: bool,
    /// The names of the columns before the events, and their last values.
    positions: Vec<(&'t str, u64)>,
    last_line: u32,
}

impl<'t> Reader<'t> {
    /// `(3) name` also gives the name a number, and `(3)` uses that.
    fn name(&mut self, kind: &'static str, text: &'t str) -> &'t str {
        match text
            .strip_prefix('(')
            .and_then(|it| it.split_once(')'))
            .filter(|it| it.0.parse::<u64>().is_ok())
        {
            Some((number, name)) => self.names.entry((kind, number)).or_insert(name.trim()),
            None => text,
        }
    }

    fn take_setting(&mut self, key: &str, text: &'t str) {
        match key {
            "ob" => self.program = self.name("ob", text),
            "cob" => self.called_program = Some(self.name("ob", text)),
            "fl" | "fi" | "fe" => self.file = self.name("fl", text),
            "cfi" | "cfl" | "jfi" => _ = self.name("fl", text),
            "fn" => self.function = self.name("fn", text),
            "cfn" | "jfn" => _ = self.name("fn", text),
            "calls" => self.is_call = true,
            _ => {}
        }
    }

    /// `None` if it is no line of costs.
    fn take_costs(&mut self, text: &str, samples: &mut Samples) -> Option<()> {
        let number = |it: &str| {
            it.strip_prefix("0x").map_or_else(|| it.parse().ok(), |it| u64::from_str_radix(it, 16).ok())
        };
        let mut words = text.split_whitespace();
        for (_, last) in &mut self.positions {
            let word = words.next()?;
            *last = match word.split_at_checked(1)? {
                ("*", _) => *last,
                ("+", step) => last.checked_add(number(step)?)?,
                ("-", step) => last.checked_sub(number(step)?)?,
                _ => number(word)?,
            };
        }
        let weight = words.next().map_or(Some(0), number)? as f64;
        let line = self.positions.iter().find(|it| it.0 == "line").map_or(0, |it| it.1 as u32);
        // Code that the compiler has made up has line 0, and counts with what comes before it.
        self.last_line = if line == 0 { self.last_line } else { line };
        let has_line = self.file != "???" && self.last_line > 0;
        let frame = has_line.then(|| samples.frame(self.file, self.last_line, Path::new(self.program)));
        let is_call = std::mem::take(&mut self.is_call);
        let is_into_library =
            is_call && self.called_program.take().is_some_and(|it| is_system_path(Path::new(it)));
        samples.total += if is_call { 0.0 } else { weight };
        match frame {
            None if is_call => {}
            None => *samples.lineless.entry(self.program.into()).or_default() += weight,
            Some(frame) if is_call && !is_into_library => samples.calls.push((frame, weight)),
            Some(frame) => samples.all.push(Sample {
                weight,
                frames: vec![frame],
                inlined: (!is_call).into(),
                symbol: Some(self.function.to_owned()),
            }),
        }
        Some(())
    }
}

pub fn read(text: &str, samples: &mut Samples) -> Result<(), Diagnostic> {
    if !text.lines().any(|it| it.starts_with("events:")) {
        return Err(samples.refusal("this is neither perf.data nor a file of Callgrind's"));
    }
    let mut reader = Reader { positions: vec![("line", 0)], ..Reader::default() };
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        if let Some(names) = line.strip_prefix("positions:") {
            reader.positions = names.split_whitespace().map(|it| (it, 0)).collect();
        } else if line.starts_with(|it: char| it.is_ascii_digit() || "+-*".contains(it)) {
            reader
                .take_costs(line, samples)
                .ok_or_else(|| samples.refusal("expected a position and its costs").at(number))?;
        } else if let Some((key, text)) = line.split_once('=') {
            reader.take_setting(key, text.trim());
        }
    }
    let is_newer = |it: &&Path| !is_system_path(it) && modified(it) > modified(&samples.path);
    samples.files.iter().map(|it| it.1.as_path()).find(is_newer).map_or(Ok(()), |program| {
        Err(samples.refusal(format!(
            "it is of another build: {} has been built again since it was recorded",
            program.display()
        )))
    })
}
