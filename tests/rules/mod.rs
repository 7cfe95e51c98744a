//! Analysts' rule files, as their users run them.

mod checks;
mod documents;
mod faults;
mod hooks;
mod imports;
mod library;
mod relations;
mod statements;

use crate::support::{CACHE, PROGRAM, Workspace, project, without_notice};
