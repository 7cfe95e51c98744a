//! Which inputs are one program, and the passes over them that come before their analysis.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use loopfacts_linking::{Library, Linked, Outline, Overview, Purpose, Review, Table, Trust, Unit};
use rayon::prelude::*;

use super::input::Content;
use super::{Diagnostic, Input, Job, Observer, Program, read_text};
use crate::facts::FunctionFacts;
use crate::ir;
use crate::temporary::Temporary;

const MAX_LIBRARY_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Linking {
    pub trust: Trust,
    /// Otherwise only source files are one program.
    pub links_all: bool,
    pub library: Library,
    /// Whether summaries are to have the work of callees.
    pub counts_work: bool,
}

impl Linking {
    fn link(&self, units: Vec<Unit>) -> Linked {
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
    fn unit(&self, name: String, holds: &(dyn Fn(usize) -> bool + Sync)) -> Unit {
        let (table, all) = (Table::of(&self.module_facts()), (0..self.function_count()).collect_vec());
        Unit { name, outlines: self.survey(&all, holds, |_, facts| Outline::of(facts, &table)), table }
    }

    fn reviews(&self, linked: &Linked, unit: usize, holds: &(dyn Fn(usize) -> bool + Sync)) -> Vec<Review> {
        let reviews =
            self.survey(&linked.to_review(unit), holds, |number, facts| linked.review(unit, number, facts));
        reviews.into_iter().flatten().flatten().collect()
    }

    /// Makes the input a program of its own, unless it is part of one. The selected functions are analysed next.
    pub fn link(&self, linking: &Linking, selected: &[usize]) {
        if self.membership.get().is_none() {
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
        let (linked, unit) = self.membership.get().expect("an input is linked before it is analysed");
        linked.overview(*unit, function)
    }

    /// A function's facts with all that the program tells of it.
    pub fn informed(
        &self,
        function: usize,
        facts: Cow<'_, FunctionFacts>,
        purpose: Purpose,
    ) -> FunctionFacts {
        let (linked, unit) = self.membership.get().expect("an input is linked before it is analysed");
        linked.inform(*unit, function, facts.into_owned(), purpose)
    }
}

/// An input between two passes. Text that is costly to get again waits in a file.
struct Parked {
    input: Input,
    file: PathBuf,
}

struct Member {
    unit: usize,
    /// `None` if it is simply read again.
    parked: Result<Option<Parked>, Diagnostic>,
}

/// Several inputs that are one program. Only a few of them are in memory at a time.
pub struct Group {
    linked: Arc<Linked>,
    /// By the numbers of their jobs.
    members: BTreeMap<usize, Member>,
    _folder: Temporary,
}

impl Member {
    fn load(&self, job: &Job) -> Result<Input, Diagnostic> {
        let Some(Parked { input, file }) = self.parked.as_ref().map_err(Clone::clone)? else {
            return job.load();
        };
        let text = std::fs::read_to_string(file).map_err(|error| Diagnostic::new(file.display(), error))?;
        Ok(Input { content: Content::Text(text), ..input.clone() })
    }
}

/// For the passes in which no report is made.
fn open(input: &Input, lowering: ir::Options, wants_lanes: bool) -> Result<Program<'_>, Diagnostic> {
    let mut program = Program::open(input, lowering)?;
    program.leave_out(ir::Unwanted { source_details: false, alias_metadata: true, operands: !wants_lanes });
    Ok(program)
}

fn survey(job: &Job, lowering: ir::Options, file: PathBuf) -> Result<(Unit, Option<Parked>), Diagnostic> {
    let mut input = job.load()?;
    let unit = open(&input, lowering, false)?.unit(job.source.to_string(), &|_| false);
    let is_plain = job.source.path().is_file() && input.name == job.source.to_string();
    match &mut input.content {
        Content::Text(text) if !is_plain => {
            std::fs::write(&file, std::mem::take(text))
                .map_err(|error| Diagnostic::new(file.display(), error))?;
            Ok((unit, Some(Parked { input, file })))
        }
        _ => Ok((unit, None)),
    }
}

impl Group {
    /// `None` if no two of the jobs belong together.
    pub fn of(
        jobs: &[Result<Job, Diagnostic>],
        linking: &Linking,
        lowering: ir::Options,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Option<Self>, Diagnostic> {
        let belongs =
            |job: &Result<Job, _>| linking.links_all || job.as_ref().is_ok_and(|it: &Job| it.unit.is_some());
        let numbers = jobs.iter().positions(belongs).collect_vec();
        if numbers.len() < 2 {
            return Ok(None);
        }
        let folder =
            Temporary::new().map_err(|error| Diagnostic::new(std::env::temp_dir().display(), error))?;
        let first = |&number: &usize| {
            let job = jobs[number].as_ref().map_err(Clone::clone)?;
            let outcome = job.guarded(|| survey(job, lowering, folder.path().join(number.to_string())));
            advance();
            outcome
        };
        let (mut units, mut members) = (Vec::new(), BTreeMap::new());
        for (&number, outcome) in numbers.iter().zip(in_turns(jobs, &numbers, &first)) {
            // A unit that cannot be read may call anything.
            let missing = || Unit { name: String::new(), table: Table::default(), outlines: vec![None] };
            let (unit, parked) = outcome.map_or_else(|error| (missing(), Err(error)), |it| (it.0, Ok(it.1)));
            members.insert(number, Member { unit: units.len(), parked });
            units.push(unit);
        }
        let mut linked = linking.link(units);
        let second = |number: &usize| {
            let (job, member) = (jobs[*number].as_ref().ok()?, &members[number]);
            let review = || {
                Ok(open(&member.load(job)?, lowering, linking.counts_work)?.reviews(
                    &linked,
                    member.unit,
                    &|_| false,
                ))
            };
            (!linked.to_review(member.unit).is_empty()).then(|| job.guarded(review).ok())?
        };
        linked.conclude(in_turns(jobs, &numbers, &second).into_iter().flatten().flatten().collect());
        Ok(Some(Group { linked: Arc::new(linked), members, _folder: folder }))
    }

    /// `None` unless the job is one of the group.
    pub fn load(&self, number: usize, job: &Job) -> Option<Result<Input, Diagnostic>> {
        Some(self.members.get(&number)?.load(job))
    }

    pub fn introduce(&self, number: usize, program: &Program) {
        if let Some(member) = self.members.get(&number) {
            program.membership.get_or_init(|| (self.linked.clone(), member.unit));
        }
    }

    /// Of the inputs that could not be read, in order.
    pub fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        self.members.values().filter_map(|it| it.parked.as_ref().err())
    }

    pub(super) fn has(&self, number: usize) -> bool {
        self.members.contains_key(&number)
    }
}

/// Compilers run side by side. IR may be large, and comes one input at a time.
fn in_turns<R: Send>(
    jobs: &[Result<Job, Diagnostic>],
    numbers: &[usize],
    work: &(dyn Fn(&usize) -> R + Sync),
) -> Vec<R> {
    let is_source = |number: &usize| jobs[*number].as_ref().is_ok_and(|it| it.unit.is_some());
    let runs = numbers.chunk_by(|a, b| is_source(a) && is_source(b));
    let turns = runs.flat_map(|it| it.chunks(super::run::UNITS_AHEAD * rayon::current_num_threads()));
    turns.flat_map(|turn| turn.par_iter().with_max_len(1).map(work).collect::<Vec<_>>()).collect()
}
