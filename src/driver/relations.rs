//! The derived relations of a run, gathered for `--relations`.

use std::iter::once;
use std::path::Path;

use super::{Diagnostic, Program};
use crate::analysis::Analysis;
use crate::facts::FunctionFacts;
use crate::facts::directory::{self, Declaration, Kind, Shard};
use crate::report;

/// Functions keep the numbers that `export` gives them, so derived rows join with base facts. The
/// numbers of a later input go on from those of the one before.
#[derive(Default)]
pub struct Relations {
    shards: Vec<(usize, Shard)>,
    function_count: usize,
}

impl Relations {
    pub(super) fn shard(
        facts: &FunctionFacts,
        analysis: &Analysis,
        input_name: &str,
    ) -> Result<Shard, String> {
        let mut shard = Shard::default();
        shard.push_relation(&[vec![facts.function_name().to_owned(), input_name.to_owned()]])?;
        report::derived_rows(analysis).iter().try_for_each(|rows| shard.push_relation(rows))?;
        Ok(shard)
    }

    pub(super) fn add(&mut self, program: &Program, shards: impl Iterator<Item = (usize, Shard)>) {
        let first = self.function_count;
        self.shards.extend(shards.map(|(function, shard)| (first + function, shard)));
        self.function_count += program.function_count();
    }

    pub fn write(&self, destination: &Path) -> Result<(), Diagnostic> {
        let functions = Declaration {
            name: "analyzed_function",
            doc: "Every function that was analysed, with the name of its input if there were several.",
            columns: vec![("name", "symbol"), ("input_name", "symbol")],
        };
        let derived = report::DERIVED.iter().map(|relation| Declaration {
            name: relation.name,
            doc: relation.doc,
            columns: relation.columns.to_vec(),
        });
        let declarations: Vec<_> = once(functions).chain(derived).collect();
        Ok(directory::write(destination, Kind::Relations, &declarations, &self.shards)?)
    }
}
