//! The frame of a rule file's program: `PROGRAM STAGE INPUT OUTPUT`.

use std::cell::RefCell;
use std::fmt::{Debug, Display};

use super::wire::{Reader, Writer};

/// The exit status after a panic. The output then holds its file, line and message.
pub const PANICKED: i32 = 101;

/// Rules may recurse in Rust, and Ascent's frames are large.
const STACK_BYTES: usize = 256 << 20;

pub type Stage = fn(&mut Reader<'static>, &mut Writer);

pub fn main(stages: &[(&str, Stage)]) {
    let [_, name, input, output] =
        <[_; 4]>::try_from(std::env::args_os().collect::<Vec<_>>()).expect("3 arguments");
    let stage = stages.iter().find(|stage| name == stage.0).expect("a stage").1;
    let destination = output.clone();
    std::panic::set_hook(Box::new(move |panic| {
        let mut report = Writer::default();
        report.text(panic.location().map_or("", |at| at.file()));
        report.small(panic.location().map_or(0, |at| at.line()));
        report.text(panic.payload_as_str().unwrap_or_default());
        std::process::exit(std::fs::write(&destination, report.0).map_or(1, |()| PANICKED));
    }));
    let work = move || {
        let mut results = Writer::default();
        stage(&mut Reader(std::fs::read(input).expect("the input").leak()), &mut results);
        std::fs::write(output, results.0).expect("room for the results");
    };
    let worker = std::thread::Builder::new().name("rules".into()).stack_size(STACK_BYTES).spawn(work);
    worker.expect("a thread").join().expect("a panic ends the process");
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
