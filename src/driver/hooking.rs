//! The rounds in which hooks state things, and the analyses go on from them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use loopfacts_linking::Purpose;

use super::{Diagnostic, Study, Subject};
use crate::analysis::{self, Depth, Options};
use crate::analyst::derived::Derived;
use crate::analyst::hooks::{self, Rewritten, Statement};
use crate::analyst::{Extract, Stage, Wanted};
use crate::facts::FunctionFacts;

const MAX_ROUNDS: usize = 8;

/// A function that hooks state something about.
pub(super) struct Hooked {
    pub statements: Vec<Statement>,
    pub facts: FunctionFacts,
}

impl Study<'_, '_> {
    /// A statement is never taken back, so a rule may ask that the very answer which it gives is missing.
    pub(super) fn hook(&mut self, mut stale: Vec<usize>) -> Result<(), Diagnostic> {
        let (wanted, mut extracts) = (self.rules.wanted(Stage::Hooks), BTreeMap::new());
        for round in 0..=MAX_ROUNDS {
            extracts.extend(self.rows_for_hooks(&wanted, &stale)?);
            let mut fresh = Vec::new();
            for file in self.rules.with(Stage::Hooks) {
                let outcome = file.run(Stage::Hooks, &wanted, &extracts.values().collect_vec())?;
                self.profile().rules += &outcome.profile;
                fresh.extend(hooks::statements(file, &outcome.tables)?);
            }
            let known = |function: usize| self.hooked.get(&function).map_or(&[][..], |it| &it.statements);
            fresh.retain(|it| !known(it.subject.function as usize).iter().any(|earlier| it.repeats(earlier)));
            if round == MAX_ROUNDS {
                fresh.iter().take(1).for_each(|it| self.observer.warn(it.unsettled(MAX_ROUNDS)));
                break;
            }
            stale = self.believe(fresh)?;
            if stale.is_empty() || wanted.depth().is_none() {
                break;
            }
        }
        Ok(())
    }

    fn rows_for_hooks(
        &self,
        wanted: &Wanted,
        functions: &[usize],
    ) -> Result<Vec<(usize, Extract)>, Diagnostic> {
        let Some(depth) = wanted.depth() else {
            let of_base = |(number, facts): (usize, Cow<'_, _>)| {
                Ok((number, wanted.extract(number, &facts, None, |_| {})))
            };
            return self.each(functions, &|batch| batch.into_iter().map(of_base).collect());
        };
        let wanted_derived = wanted.derived();
        self.run_to(depth, functions, &|it: &Subject<'_, '_>| {
            let derived = Derived::new(it.analysis, &self.context(it), &wanted_derived);
            Ok((it.number, wanted.extract(it.number, &self.facts(it), Some(&derived), |_| {})))
        })
    }

    /// Gives the functions whose facts have changed.
    fn believe(&mut self, fresh: Vec<Statement>) -> Result<Vec<usize>, Diagnostic> {
        let fresh = fresh.into_iter().into_group_map_by(|it| it.subject.function as usize);
        let rewrite = |(number, facts): (usize, Cow<'_, FunctionFacts>)| {
            Ok((number, self.with_statements(number, &facts, &fresh[&number])))
        };
        let functions = fresh.keys().copied().ordered().collect_vec();
        let mut changed = Vec::new();
        for (number, outcome) in self.each(&functions, &|batch| batch.into_iter().map(rewrite).collect())? {
            let Some((hooked, warnings)) = outcome? else { continue };
            warnings.into_iter().for_each(|it| self.observer.warn(it));
            self.hooked.insert(number, hooked);
            changed.push(number);
        }
        Ok(changed)
    }

    /// With the warnings about contradictions. `None` if no statement is about the function's own values.
    fn with_statements(
        &self,
        function: usize,
        facts: &FunctionFacts,
        fresh: &[Statement],
    ) -> Result<Option<(Hooked, Vec<Diagnostic>)>, Diagnostic> {
        let known = self.hooked.get(&function).map_or(&[][..], |it| &it.statements);
        let statements =
            known.iter().chain(fresh.iter().filter(|it| it.is_about(facts))).cloned().collect_vec();
        if statements.len() == known.len() {
            return Ok(None);
        }
        let (Rewritten { facts, probe, results }, (program, number)) =
            (hooks::rewritten(facts, &statements)?, self.locate(function));
        let probe = program.informed(number, Cow::Owned(probe), Purpose::Report);
        let options = Options { depth: Depth::Dependences, ..self.options };
        let refuted =
            analysis::analyze(&probe, options, |it| hooks::contradictions(it, &statements, &results));
        let warning = |(statement, complaint): (&Statement, Diagnostic)| {
            if statement.is_checked_strictly() { Err(complaint) } else { Ok(complaint) }
        };
        let warnings = refuted.into_iter().map(warning).try_collect()?;
        Ok(Some((Hooked { statements, facts }, warnings)))
    }
}
