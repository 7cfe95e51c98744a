//! Standard output, diagnostics and the progress bar. Colour and the bar appear on terminals only.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use loopfacts::driver::{Diagnostic, Observer, Program, Source};
use loopfacts::report::Format;

pub const HEADING: Style = Style::new().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Console {
    /// Hides itself unless standard error is a terminal.
    progress: ProgressBar,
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
            warned: Mutex::default(),
            has_failed: AtomicBool::new(false),
            is_gate_closed: AtomicBool::new(false),
            is_output_closed: AtomicBool::new(false),
        }
    }

    /// Prints to standard output. That its reader has gone is no error.
    pub fn print<'a>(&self, format: Format, pieces: impl IntoIterator<Item = &'a str>) {
        if self.is_output_closed() {
            return;
        }
        let outcome = match format {
            Format::Text => write_all(anstream::stdout().lock(), pieces),
            Format::Jsonl | Format::Csv => write_all(io::stdout().lock(), pieces),
        };
        if let Err(error) = outcome {
            self.is_output_closed.store(true, Relaxed);
            if error.kind() != ErrorKind::BrokenPipe {
                self.error(format!("cannot write to standard output: {error}"));
            }
        }
    }

    pub fn error(&self, message: impl Display) {
        self.has_failed.store(true, Relaxed);
        diagnose(ERROR, "error", message);
    }

    pub fn note(&self, message: &str) {
        diagnose(HEADING, "note", message);
    }

    /// An empty input is valid, but more often the sign of a compiler that failed earlier in a pipe.
    pub fn warn_if_empty(&self, source: &Source, program: &Program) {
        if program.function_count() == 0 {
            diagnose(WARNING, "warning", Diagnostic::new(source, "no function is defined"));
        }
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
        self.progress.set_length(size);
        self.progress.reset();
    }

    fn advance(&self, size: u64) {
        self.progress.inc(size);
    }

    fn finish(&self) {
        self.progress.finish_and_clear();
    }

    /// Each unknown thing is reported once in a run, where it is first met.
    fn warn(&self, warning: Diagnostic) {
        if self.warned.lock().expect("no holder panics").insert(warning.text.clone()) {
            diagnose(WARNING, "warning", warning);
        }
    }
}

fn write_all<'a>(stream: impl Write, pieces: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
    let mut stream = BufWriter::with_capacity(1 << 16, stream);
    pieces.into_iter().try_for_each(|piece| stream.write_all(piece.as_bytes()))?;
    stream.flush()
}

fn diagnose(style: Style, label: &str, message: impl Display) {
    // If standard error is gone too, the exit status is all that is left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
