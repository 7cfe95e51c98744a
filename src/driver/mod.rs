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
mod gates;
mod group;
mod guard;
mod hooking;
mod input;
mod jobs;
mod linking;
mod outlining;
mod phases;
mod profile;
mod program;
mod reduce;
mod relations;
mod repeats;
mod request;
mod run;
mod sources;
mod study;
mod trees;

pub use alias::alias;
pub use explain::explain;
pub use export::export;
pub use filter::Filter;
pub use gates::{Gates, Kinds};
pub use group::Group;
pub use guard::{guarded, silence_panics, with_subject};
pub use input::{Input, Source};
pub use jobs::{Job, Shard};
pub use linking::Linking;
pub use phases::{Combined, combine, summarise};
pub use program::{Observer, Program, Quiet};
pub use reduce::{load_target, reduce};
pub use relations::Relations;
pub use request::{Form, Request};
pub use run::{Outcome, Run};
pub use study::{Study, Subject};
pub use trees::modules_under;

pub use crate::files::{Diagnostic, MAX_INPUT_BYTES, read_text, write_whole};

/// The analyses recurse along expressions, which generated code can make deep.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// The workers on which to run everything else in this module.
pub fn thread_pool(jobs: usize) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(WORKER_STACK_BYTES).build()
}
