//! From a program to a fact directory.

use std::path::Path;

use super::{Diagnostic, Observer, Program};
use crate::directory::{self, Kind, Shard};

/// Writes the selected functions' facts, and numbers the functions from 0.
pub fn export(
    program: &Program,
    selected: &[usize],
    destination: &Path,
    observer: &dyn Observer,
) -> Result<(), Diagnostic> {
    let shards = program.run(selected, observer, |_, facts| {
        // Never write a directory that reading would refuse.
        loopfacts_input::validate(facts)
            .map_err(|violation| format!("the IR is not well formed: {violation}"))?;
        Shard::of_facts(facts)
    })?;
    if shards.len() < selected.len() {
        return Err(Diagnostic::new(destination.display(), "not written, because of the errors above"));
    }
    let numbered: Vec<_> = shards.into_iter().enumerate().collect();
    let mut module = program.module_facts().into_owned();
    module.normalize();
    let module = Shard::of_module(&module).map_err(|cause| program.error(cause))?;
    Ok(directory::write(destination, Kind::Facts, &directory::base_declarations(), &numbered, Some(&module))?)
}
