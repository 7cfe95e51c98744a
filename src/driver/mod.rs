//! From inputs to reports: loads an input, and runs one task for each function under rayon.
//!
//! Nothing here prints, and no result depends on the number of threads.

mod alias;
mod analyze;
mod bitcode;
mod decode;
mod explain;
mod export;
mod filter;
mod input;
mod profile;
mod program;
mod reduce;
mod relations;
mod repeats;
mod study;
mod text_files;
mod trees;

pub use alias::alias;
pub use analyze::{Report, Request, analyze};
pub use explain::explain;
pub use export::export;
pub use filter::Filter;
pub use input::{Input, MAX_INPUT_BYTES, Source};
pub use program::{Observer, Program, Quiet};
pub use reduce::{Reduced, load_target, reduce, write_whole};
pub use relations::Relations;
pub use repeats::Repeats;
pub use study::{Study, Subject};
pub use text_files::{read_sources, read_text};
pub use trees::modules_under;

use crate::facts::directory;

/// The analyses recurse along expressions, which generated code can make deep.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// A message about a place in an input.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}{}: {text}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct Diagnostic {
    pub file: String,
    pub line: Option<usize>,
    pub text: String,
}

impl Diagnostic {
    pub fn new(file: impl ToString, text: impl ToString) -> Self {
        Self { file: file.to_string(), line: None, text: text.to_string() }
    }

    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<directory::Error> for Diagnostic {
    fn from(error: directory::Error) -> Self {
        Self { file: error.path.display().to_string(), line: error.line, text: error.cause }
    }
}

/// The workers on which to run everything else in this module.
pub fn thread_pool(jobs: usize) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(WORKER_STACK_BYTES).build()
}
