//! What a run is to make of its inputs.

use std::sync::Arc;

use loopfacts_linking::Trust;
use strum::IntoEnumIterator;

use super::{Diagnostic, Filter, Gates, Group, Input, Job, Linking};
use crate::advice::Samples;
use crate::analysis::Depth;
use crate::analyst::{RuleSet, Stage};
use crate::report::{BuiltIn, Detail, Format, Wishes};
use crate::{analysis, ir};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Printed input by input. The others are documents about the whole run.
    Streamed(Format),
    Sarif,
    Html,
}

pub struct Request<'a> {
    pub options: analysis::Options,
    pub lowering: ir::Options,
    pub linking: &'a Linking,
    pub group: Option<&'a Group>,
    pub filter: Option<&'a Filter>,
    pub rules: &'a RuleSet,
    pub gates: &'a Gates,
    pub samples: Option<&'a Samples>,
    pub wishes: &'a Arc<Wishes>,
    pub form: Form,
    pub detail: Detail,
    pub findings_only: bool,
    /// The report is the ranked advice. In text it has this many items.
    pub advises: Option<usize>,
    /// Whether JSON Lines have the work of loops.
    pub shows_work: bool,
    /// A lone input goes unnamed, so that a fact directory and its IR give the same bytes.
    pub names_inputs: bool,
    /// Whether JSON Lines say by what a repeat in another shard is known.
    pub shows_identities: bool,
    /// Whether the stages are timed, and so must run.
    pub is_timed: bool,
}

impl Request<'_> {
    /// The built-in findings that are shown.
    pub(super) fn built_in(&self) -> Vec<BuiltIn> {
        let is_document = !matches!(self.form, Form::Streamed(_));
        let wants_all = match self.advises {
            Some(_) => self.form == Form::Html,
            None if self.findings_only => !self.rules.has(Stage::Checks),
            None => is_document,
        };
        if wants_all && self.gates.only.is_empty() {
            BuiltIn::iter().collect()
        } else {
            self.gates.built_in()
        }
    }

    /// The analyses that the report reads. Those of rule files come on top.
    pub(super) fn demand(&self, wants_relations: bool) -> analysis::Options {
        let (mut options, description) = (self.options, self.description());
        if wants_relations {
            options.depth = Depth::Neighbours;
        } else if description.is_none() && !self.ranks() && self.built_in().is_empty() {
            options.depth = Depth::Structure;
        } else if self.rules.is_empty() && description != Some(Format::Jsonl) {
            (options.left_out.pairs, options.left_out.straight_code) =
                (true, description != Some(Format::Csv) && !self.ranks());
        }
        options
    }

    /// All of it that shapes what is said of a function. `None` if that cannot be kept for a later run.
    pub(super) fn fingerprint(&self) -> Option<String> {
        let Request {
            options,
            lowering,
            filter,
            rules,
            wishes,
            form,
            detail,
            shows_work,
            names_inputs,
            shows_identities,
            is_timed,
            // These are in the key of the summaries.
            linking: _,
            group: _,
            // These matter only by `parts`, or once the functions are described.
            gates: _,
            samples: _,
            findings_only: _,
            advises: _,
        } = self;
        let parts = (self.description(), self.built_in(), self.ranks(), shows_work, shows_identities);
        let all = (
            options,
            lowering,
            filter.map(Filter::pattern),
            &wishes.assumed,
            form,
            detail,
            names_inputs,
            parts,
        );
        (rules.is_empty() && wishes.sizes.is_empty() && !is_timed).then(|| format!("{all:?}"))
    }

    /// Whether loops get shares and advice.
    pub(super) fn ranks(&self) -> bool {
        self.advises.is_some() || self.form == Form::Html
    }

    /// Those of the jobs that rule files see at once: the inputs of a program that is surely one.
    pub(super) fn shared_inputs<'j>(
        &self,
        jobs: &'j [Result<Job, Diagnostic>],
        numbers: &[usize],
    ) -> Vec<(usize, &'j Job)> {
        let group = self.group.filter(|_| !self.rules.is_empty() && self.linking.trust > Trust::Assumed);
        let members = numbers.iter().filter(|&&number| group.is_some_and(|it| it.has(number)));
        members.filter_map(|&number| Some((number, jobs[number].as_ref().ok()?))).collect()
    }

    pub(super) fn load(&self, number: usize, job: &Job) -> Result<Input, Diagnostic> {
        job.guarded(|| self.group.and_then(|it| it.load(number, job)).unwrap_or_else(|| job.load()))
    }

    /// The format in which functions are described, if they are.
    pub(super) fn description(&self) -> Option<Format> {
        match self.form {
            // CSV is one table, and that of the findings wins.
            Form::Streamed(Format::Csv)
                if self.rules.has(Stage::Checks)
                    || !self.gates.built_in().is_empty()
                    || !self.gates.denied.is_empty() =>
            {
                None
            }
            Form::Streamed(format) if !self.findings_only && self.advises.is_none() => Some(format),
            _ => None,
        }
    }
}
