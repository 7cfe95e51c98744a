//! The derived relations of a run, gathered for `--relations`.

use std::path::Path;

use super::{Diagnostic, Program};
use crate::analysis::Analysis;
use crate::analyst::derived::{Context, DERIVED, derived_rows};
use crate::directory::{self, Declaration, Kind, Shard};
use crate::report::Stated;

/// Functions keep the numbers that `export` gives them, so derived rows join with base facts. The
/// numbers of a later input go on from those of the one before.
#[derive(Default)]
pub struct Relations {
    shards: Vec<(usize, Shard)>,
    function_count: usize,
}

impl Relations {
    pub(super) fn shard(
        analysis: &Analysis,
        context: &Context,
        statements: &[Stated],
        input_name: &str,
    ) -> Result<Shard, String> {
        let mut shard = Shard::default();
        shard.push_relation(&[vec![
            analysis.function.facts.function_name().to_owned(),
            input_name.to_owned(),
        ]])?;
        let stated = |it: &Stated| vec![it.hook.clone(), it.value.clone(), it.text.clone()];
        shard.push_relation(&statements.iter().map(stated).collect::<Vec<_>>())?;
        derived_rows(analysis, context).iter().try_for_each(|rows| shard.push_relation(rows))?;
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
        let statements = Declaration {
            name: "hook_statement",
            doc: "A hook states this of a value, and the function's other rows may rest on it.",
            columns: vec![("hook", "symbol"), ("value_name", "symbol"), ("statement", "symbol")],
        };
        let derived = DERIVED.iter().map(|relation| Declaration {
            name: relation.name,
            doc: relation.doc,
            columns: relation.columns.iter().map(|&(name, column)| (name, column.souffle_type())).collect(),
        });
        let declarations: Vec<_> = [functions, statements].into_iter().chain(derived).collect();
        Ok(directory::write(destination, Kind::Relations, &declarations, &self.shards, None)?)
    }
}
