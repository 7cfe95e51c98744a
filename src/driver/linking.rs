//! How inputs are linked, and what a program tells each of its functions.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use loopfacts_linking::{Library, Linked, Outline, Overview, Purpose, Review, Table, Trust, Unit};

use super::{Diagnostic, Observer, Program, read_text};
use crate::facts::FunctionFacts;
use crate::store::Cache;

const MAX_LIBRARY_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Linking {
    pub trust: Trust,
    /// Otherwise only source files are one program.
    pub links_all: bool,
    pub library: Library,
    /// Whether summaries are to have the work of callees.
    pub counts_work: bool,
    /// Each function is analysed as it stands, with no summaries and no loaded values.
    pub is_off: bool,
    pub cache: Option<Cache>,
}

impl Linking {
    pub(super) fn link(&self, units: Vec<Unit>) -> Linked {
        let mut linked = Linked::new(units, self.trust, &self.library);
        if self.counts_work {
            linked.count_work();
        }
        linked
    }

    pub fn add_libraries(&mut self, files: &[PathBuf]) -> Result<(), Diagnostic> {
        files.iter().try_for_each(|file| {
            let outcome = self.library.extend(&read_text(file, MAX_LIBRARY_BYTES)?);
            outcome.map_err(|(line, cause)| Diagnostic::new(file.display(), cause).at(line))
        })
    }
}

/// An input's program, and its number among the units of that.
pub(super) type Membership = (Arc<Linked>, usize);

impl Program<'_> {
    pub(super) fn unit(&self, name: String, holds: &(dyn Fn(usize) -> bool + Sync)) -> Unit {
        let (table, all) = (Table::of(&self.module_facts()), (0..self.function_count()).collect_vec());
        Unit { name, outlines: self.survey(&all, holds, |_, facts| Outline::of(facts, &table)), table }
    }

    pub(super) fn reviews(
        &self,
        linked: &Linked,
        unit: usize,
        holds: &(dyn Fn(usize) -> bool + Sync),
    ) -> Vec<Review> {
        let reviews =
            self.survey(&linked.to_review(unit), holds, |number, facts| linked.review(unit, number, facts));
        reviews.into_iter().flatten().flatten().collect()
    }

    /// Makes the input a program of its own, unless it is part of one. The selected functions are analysed next.
    pub fn link(&self, linking: &Linking, selected: &[usize]) {
        if self.membership.get().is_none() && !linking.is_off {
            let holds = |function: usize| selected.binary_search(&function).is_ok();
            let mut linked = linking.link(vec![self.unit(String::new(), &holds)]);
            linked.conclude(self.reviews(&linked, 0, &holds));
            self.membership.get_or_init(|| (Arc::new(linked), 0));
        }
    }

    /// Like `run`, on the facts with all that the program tells.
    pub fn run_informed<R: Send>(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: impl Fn(&FunctionFacts) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        self.run_together(selected, observer, &|batch| {
            batch
                .into_iter()
                .map(|(number, facts)| task(&self.informed(number, facts, Purpose::Report)))
                .collect()
        })
    }

    pub(super) fn overview(&self, function: usize) -> Overview {
        self.membership.get().map(|(linked, unit)| linked.overview(*unit, function)).unwrap_or_default()
    }

    /// A function's facts with all that the program tells of it, if that was linked.
    pub fn informed(
        &self,
        function: usize,
        facts: Cow<'_, FunctionFacts>,
        purpose: Purpose,
    ) -> FunctionFacts {
        let Some((linked, unit)) = self.membership.get() else { return facts.into_owned() };
        linked.inform(*unit, function, facts.into_owned(), purpose)
    }
}
