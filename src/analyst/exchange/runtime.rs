//! The frame of a rule file's program: `PROGRAM STAGE DIRECTORY MIB`.
//!
//! It reads `input` in the directory and writes `output`. It ends early if its standard input closes, or has a byte.

use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::{fs, io, process, thread};

use super::memory;
use super::wire::{Reader, Writer};

/// The exit status after a panic. The output then holds its file, line and message.
pub const PANICKED: i32 = 101;

/// The exit status when memory is refused. The output then says whether by the limit, and has the relations' sizes.
pub const OUT_OF_MEMORY: i32 = 102;

/// The exit status when it is told to stop. The output then has Ascent's summary of the rule that was running.
pub const STOPPED: i32 = 103;

static RUNNING: Mutex<&str> = Mutex::new("");
static OUTPUT: OnceLock<PathBuf> = OnceLock::new();

/// Rules may recurse in Rust, and Ascent's frames are large.
const STACK_BYTES: usize = 256 << 20;

pub type Stage = fn(&mut Reader<'static>, &mut Writer);

pub fn main(stages: &[(&str, Stage)]) {
    let [_, name, directory, mebibytes] =
        <[_; 4]>::try_from(std::env::args_os().collect::<Vec<_>>()).expect("3 arguments");
    let stage = stages.iter().find(|stage| name == stage.0).expect("a stage").1;
    let directory = PathBuf::from(directory);
    let input = directory.join("input");
    OUTPUT.get_or_init(|| directory.join("output"));
    std::panic::set_hook(Box::new(|panic| {
        let mut report = Writer::default();
        report.text(panic.location().map_or("", |at| at.file()));
        report.small(panic.location().map_or(0, |at| at.line()));
        report.text(panic.payload_as_str().unwrap_or_default());
        end(PANICKED, report)
    }));
    memory::limit(mebibytes.to_string_lossy().parse().expect("a number"));
    let work = move || {
        let mut results = Writer::default();
        stage(&mut Reader(fs::read(input).expect("the input").leak()), &mut results);
        end(0, results)
    };
    if thread::Builder::new().name("rules".into()).stack_size(STACK_BYTES).spawn(work).is_err() {
        memory::give_up(false);
    }

    if io::stdin().read_exact(&mut [0]).is_ok() {
        let mut report = Writer::default();
        let summary = RUNNING.lock().map_or("", |it| *it);
        report.text(summary);
        end(STOPPED, report)
    }
    // loopfacts is gone.
    let _ = fs::remove_dir_all(directory);
    process::exit(1)
}

/// Ascent's code calls this before each rule.
pub fn comment(summary: &'static str) {
    if let Ok(mut running) = RUNNING.lock() {
        *running = summary;
    }
}

pub(super) fn end(status: i32, report: Writer) -> ! {
    // Of two threads that end at once, only one may write.
    let _only = RUNNING.lock();
    let is_written = OUTPUT.get().is_some_and(|output| fs::write(output, report.0).is_ok());
    process::exit(if is_written { status } else { 1 })
}

/// A cell of any type. `(&Cell(x)).text()` uses `Display` if there is one, and else `Debug`.
pub struct Cell<'a, T>(pub &'a T);

pub trait Displayed {
    fn text(&self) -> String;
}

impl<T: Display> Displayed for Cell<'_, T> {
    fn text(&self) -> String {
        self.0.to_string()
    }
}

pub trait Debugged {
    fn text(&self) -> String;
}

impl<T: Debug> Debugged for &Cell<'_, T> {
    fn text(&self) -> String {
        format!("{:?}", self.0)
    }
}

thread_local! {
    static MATCHES: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Under `--profile`, each rule's body ends in a loop over this.
pub fn count_match(rule: usize) -> [(); 1] {
    MATCHES.with_borrow_mut(|matches| {
        if matches.len() <= rule {
            matches.resize(rule + 1, 0);
        }
        matches[rule] += 1;
    });
    [()]
}

pub fn matches_of(rule: usize) -> u64 {
    MATCHES.with_borrow(|matches| matches.get(rule).copied().unwrap_or(0))
}
