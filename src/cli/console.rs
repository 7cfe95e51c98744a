//! Standard output, diagnostics and the progress bar. Colour and the bar appear on terminals only.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::driver::{Diagnostic, Observer, Source};
use crate::report::Format;
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

const NOTE: Style = Style::new().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Console {
    /// Hides itself unless standard error is a terminal.
    progress: ProgressBar,
    /// Whether the bar counts the inputs of the run, and not the work on one.
    counts_inputs: AtomicBool,
    warned: Mutex<HashSet<String>>,
    has_failed: AtomicBool,
    is_gate_closed: AtomicBool,
    is_output_closed: AtomicBool,
}

impl Console {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%").expect("a valid template");
        Self {
            progress: ProgressBar::no_length().with_style(style),
            counts_inputs: AtomicBool::new(false),
            warned: Mutex::default(),
            has_failed: AtomicBool::new(false),
            is_gate_closed: AtomicBool::new(false),
            is_output_closed: AtomicBool::new(false),
        }
    }

    /// Shows one bar for all these inputs, until `finish_inputs`.
    pub fn start_inputs(&self, count: usize) {
        if count > 1 {
            self.start(count as u64);
            self.counts_inputs.store(true, Relaxed);
        }
    }

    pub fn advance_inputs(&self) {
        if self.counts_inputs.load(Relaxed) {
            self.progress.inc(1);
        }
    }

    pub fn finish_inputs(&self) {
        self.counts_inputs.store(false, Relaxed);
        self.finish();
    }

    /// The bar, unless it counts inputs.
    fn work(&self) -> Option<&ProgressBar> {
        (!self.counts_inputs.load(Relaxed)).then_some(&self.progress)
    }

    fn diagnose(&self, style: Style, label: &str, message: impl Display) {
        // If standard error is gone too, the exit status is all that is left to tell.
        let _ = self.progress.suspend(|| writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}"));
    }

    /// Prints to standard output. That its reader has gone is no error.
    pub fn print(&self, format: Format, pieces: &[String]) {
        self.print_bytes(format == Format::Text, &mut pieces.iter().map(String::as_bytes));
    }

    pub fn print_bytes(&self, has_colours: bool, pieces: &mut dyn Iterator<Item = &[u8]>) {
        if self.is_output_closed() {
            return;
        }
        let outcome = self.progress.suspend(|| match has_colours {
            true => write_all(anstream::stdout().lock(), pieces),
            false => write_all(io::stdout().lock(), pieces),
        });
        if let Err(error) = outcome {
            self.is_output_closed.store(true, Relaxed);
            if error.kind() != ErrorKind::BrokenPipe {
                self.error(format!("cannot write to standard output: {error}"));
            }
        }
    }

    pub fn error(&self, message: impl Display) {
        self.has_failed.store(true, Relaxed);
        self.diagnose(ERROR, "error", message);
    }

    pub fn note(&self, message: &str) {
        self.diagnose(NOTE, "note", message);
    }

    /// An empty input is valid, but more often the sign of a compiler that failed earlier in a pipe.
    pub fn warn_of_emptiness(&self, source: &Source) {
        let why = source.unit().map_or("", |_| "; the compiler leaves out unused static and inline ones");
        self.diagnose(WARNING, "warning", Diagnostic::new(source, format!("no function is defined{why}")));
    }

    /// The run has found what it was told to forbid.
    pub fn close_gate(&self) {
        self.is_gate_closed.store(true, Relaxed);
    }

    pub fn exit_code(&self) -> ExitCode {
        match (self.has_failed(), self.is_gate_closed.load(Relaxed)) {
            (true, _) => ExitCode::FAILURE,
            (_, true) => ExitCode::from(3),
            _ => ExitCode::SUCCESS,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub fn is_output_closed(&self) -> bool {
        self.is_output_closed.load(Relaxed)
    }
}

impl Observer for Console {
    fn start(&self, size: u64) {
        if let Some(bar) = self.work() {
            bar.set_length(size);
            bar.reset();
        }
    }

    fn advance(&self, size: u64) {
        if let Some(bar) = self.work() {
            bar.inc(size);
        }
    }

    fn finish(&self) {
        if let Some(bar) = self.work() {
            bar.finish_and_clear();
        }
    }

    /// Each unknown thing is reported once in a run, where it is first met.
    fn warn(&self, warning: Diagnostic) {
        if self.warned.lock().expect("no holder panics").insert(warning.text.clone()) {
            self.diagnose(WARNING, "warning", warning);
        }
    }

    fn lose(&self, failure: Diagnostic) -> Result<(), Diagnostic> {
        self.error(failure);
        Ok(())
    }
}

fn write_all<'p>(stream: impl Write, mut pieces: impl Iterator<Item = &'p [u8]>) -> io::Result<()> {
    let mut stream = BufWriter::with_capacity(1 << 16, stream);
    pieces.try_for_each(|piece| stream.write_all(piece))?;
    stream.flush()
}
