//! Analysts' rule files, as their users run them.

mod checks;
mod documents;
mod faults;
mod hooks;
mod library;
#[path = "../support/mod.rs"]
mod support;

use support::{CACHE, PROGRAM, Workspace, project, without_notice};
