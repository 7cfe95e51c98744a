//! The library's public face: load a module, analyse it, and read its relations as typed rows.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use crate::analysis::{Depth, Options};
use crate::analyst::catalog::Relation;
use crate::analyst::derived::{Column, Derived};
use crate::analyst::legend::{Legend, decoded};
use crate::analyst::{Extract, RuleSet, Wanted};
use crate::driver::{self, Diagnostic, Input, Linking, Program, Quiet, Source, Study, Subject};
use crate::exchange::ids::Id;
use crate::exchange::wire::{Reader, Row};
use crate::report::{Label, SourceLocation};

/// Why a module could not be analysed, or a relation could not be read.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Diagnostic);

/// Some base and derived relations of one module. `loopfacts relations` lists them all.
pub struct Relations {
    wanted: Wanted,
    extracts: Vec<Extract>,
    legends: HashMap<usize, Legend>,
}

fn given(name: &str) -> Result<&'static Relation, Error> {
    let relation = Relation::named(name).filter(|it| it.is_given());
    relation.ok_or_else(|| Error(Diagnostic::new(name, "no base or derived relation has this name")))
}

impl Relations {
    /// Analyses source code (through your compiler), LLVM IR, bitcode or a fact directory on all cores, and keeps
    /// the named relations.
    pub fn analyze(path: impl AsRef<Path>, names: &[&str]) -> Result<Self, Error> {
        let wanted = Wanted::new(names.iter().map(|name| given(name)).collect::<Result<Vec<_>, _>>()?);
        let source = Source::Path(path.as_ref().to_owned());
        // No number asks for all cores.
        let pool = driver::thread_pool(0).map_err(|error| Error(Diagnostic::new(&source, error)))?;
        let (extracts, legends) =
            pool.install(|| Self::extract(&source, &wanted)).map_err(Error)?.into_iter().unzip();
        Ok(Self { wanted, extracts, legends })
    }

    #[expect(clippy::type_complexity)]
    fn extract(source: &Source, wanted: &Wanted) -> Result<Vec<(Extract, (usize, Legend))>, Diagnostic> {
        let (input, rules, wanted_derived) = (Input::load(source)?, RuleSet::default(), wanted.derived());
        let program = Program::open(&input, Default::default())?;
        let all = program.select(None);
        program.link(&Linking { counts_work: wanted.has_work(), ..Linking::default() }, &all);
        let options = Options {
            depth: wanted.depth().unwrap_or(Depth::Scalars).max(Depth::Scalars),
            ..Options::default()
        };
        let study = Study::begin(&program, &all, options, &rules, &Quiet)?;
        study.run(&all, |subject: &Subject<'_, '_>| {
            let (derived, mut ids) =
                (Derived::new(subject.analysis, &study.context(subject), &wanted_derived), Vec::new());
            let rows =
                wanted.extract(subject.number, &study.facts(subject), Some(&derived), |row| ids.extend(row));
            Ok((rows, (subject.number, Legend::of(subject.number, &derived, ids))))
        })
    }

    /// The rows of a relation that `analyze` was asked for. The tuple must have the relation's types, with `&str`
    /// for text and for words such as `unit_stride`.
    pub fn rows<'a, R: Row<'a>>(&'a self, name: &str) -> Result<Vec<R>, Error> {
        let relation = given(name)?;
        if !self.wanted.includes(name) {
            return Err(Error(Diagnostic::new(name, "the relation was not named in the call of `analyze`")));
        }
        let types = relation.columns.iter().map(|(_, column)| match column {
            Column::Text | Column::Word { .. } => "&str",
            other => other.rust_type(),
        });
        if !types.clone().eq(R::TYPES.iter().copied()) {
            let cause = format!("its rows are ({}), not ({})", types.format(", "), R::TYPES.join(", "));
            return Err(Error(Diagnostic::new(name, cause)));
        }
        Ok(self
            .wanted
            .pieces(relation, &self.extracts)
            .into_iter()
            .flat_map(|piece| Reader(piece).rows())
            .collect())
    }

    /// The text with a name or a formula for each id that was printed into it.
    pub fn decode(&self, text: &str) -> String {
        decoded(text, |id| self.label(id))
    }

    /// Where a function, instruction, loop or access is, if the module has debug information.
    pub fn location(&self, id: impl Into<Id>) -> Option<&SourceLocation> {
        self.label(id.into())?.location.as_ref()
    }

    fn label(&self, id: Id) -> Option<&Label> {
        self.legends.get(&(id.function as usize))?.get(id)
    }
}
