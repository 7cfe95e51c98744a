//! Reads textual LLVM IR and lowers it to base facts, one function at a time.
//!
//! `module` finds the top-level items. Each body then goes through `parse`, `verify`, `promote` and
//! `lower` on its own, reading the module and never changing it.

mod attributes;
mod body;
mod data_layout;
mod error;
mod files;
mod inlining;
mod locals;
mod lower;
mod metadata;
mod module;
pub mod outline;
mod parse;
pub mod patch;
mod promote;
mod source_types;
mod syntax;
mod system;
mod types;
mod verify;

pub use error::{Error, Warning};
pub use files::{SourceFile, path_named};
pub use module::{FunctionText, Module};
pub use system::is_system_path;

use crate::facts::{FunctionFacts, SourceLanguage};
use crate::flow::{Dominators, Graph, Loops};

/// How functions are lowered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Leave stack slots in memory, so that the facts describe the IR as it is written.
    pub keep_slots: bool,
}

/// Facts that a report would not show, and that are costly to find in the metadata.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwanted {
    /// Source names, and all locations but those of the accesses and branches in loops.
    pub source_details: bool,
    /// Type-based and scoped.
    pub alias_metadata: bool,
    /// The positions of operands and the types of values, which only rule files read.
    pub operands: bool,
}

/// The facts of one function.
#[derive(Debug)]
pub struct Lowered {
    /// Neither sorted nor free of duplicates.
    pub facts: FunctionFacts,
    /// What the reader did not know, in the function or outside all bodies.
    pub warnings: Vec<Warning>,
}

impl Module<'_> {
    /// Descriptors and arrays of variable length are known by their debug information, which is then read anyway.
    pub fn leave_out(&mut self, unwanted: Unwanted) {
        let has = |words: &str| memchr::memmem::find(self.text.as_bytes(), words.as_bytes()).is_some();
        let is_needed =
            || self.metadata.has_fortran || self.is_unoptimised && (has("(count: -1)") || has("(count: !"));
        self.unwanted = Unwanted { source_details: unwanted.source_details && !is_needed(), ..unwanted };
    }

    /// Reads, checks and lowers the body of `self.functions()[index]`.
    pub fn lower(&self, index: usize, options: Options) -> Result<Lowered, Error> {
        self.lower_function(&self.functions()[index], options).map_err(|fault| self.lines.error(*fault))
    }

    fn lower_function(&self, function: &FunctionText, options: Options) -> error::Result<Lowered> {
        let (mut body, remarks) = parse::parse(self, function)?;
        let graph = Graph::new(body.blocks.len(), body.edges());
        let dominators = Dominators::new(&graph);
        verify::verify(&body, &graph, &dominators)?;
        if !options.keep_slots {
            promote::promote(&mut body, &graph, &dominators, &self.metadata)?;
            if self.language_of(function)? == Some(SourceLanguage::Fortran) {
                promote::unpack_descriptors(&mut body);
            }
        }
        let is_located = || self.globals[function.global as usize].debug.is_some();
        let loops = (self.unwanted.source_details && is_located()).then(|| Loops::new(&graph, &dominators));
        Ok(Lowered {
            facts: lower::lower(self, function, &body, &graph, loops.as_ref())?.0,
            warnings: self.remarks.iter().chain(&remarks).map(|remark| self.lines.warning(remark)).collect(),
        })
    }
}
