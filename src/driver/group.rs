//! Several inputs that are one program, and the passes over them that come before their analysis.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use loopfacts_core::parallel;
use loopfacts_linking::{Linked, Purpose, Table, Unit};
use serde::{Deserialize, Serialize};

use super::outlining::{Parking, open, outlined};
use super::{Diagnostic, Input, Job, Linking, Program};
use crate::ir;
use crate::store::{Digest, Sealed, digest};
use crate::temporary::Temporary;

/// What the first pass makes of an input: its outlines, and where it waits.
pub(super) type Surveyed = Result<(Unit, Parking), Diagnostic>;

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    unit: usize,
    parked: Result<Parking, Diagnostic>,
}

/// Only a few of the inputs are in memory at a time.
pub struct Group {
    pub(super) linked: Arc<Linked>,
    /// By the numbers of their jobs.
    pub(super) members: BTreeMap<usize, Member>,
    /// Where text that is costly to get again waits between the passes.
    pub(super) folder: PathBuf,
    pub(super) _temporary: Option<Temporary>,
}

fn parking(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.input"))
}

impl Member {
    fn load(&self, file: &Path, job: &Job) -> Result<Input, Diagnostic> {
        let input = match self.parked.clone()? {
            Parking::Directory => return job.load(),
            Parking::InPlace(expected) => Some(job.load()?).filter(|it| it.digest() == Some(expected)),
            Parking::Copied(expected) => {
                Some(Sealed::read(file)?).filter(|it| it.digest() == expected).and_then(|it| it.value())
            }
        };
        input.ok_or_else(|| Diagnostic::new(&job.source, "it has changed since it was summarised"))
    }
}

/// The first pass, over the jobs with these numbers. `keep` is given each outcome.
pub(super) fn survey<R: Send>(
    (jobs, numbers): (&[Result<Job, Diagnostic>], &[usize]),
    linking: &Linking,
    lowering: ir::Options,
    folder: &Path,
    keep: &(dyn Fn(usize, Surveyed) -> R + Sync),
) -> Vec<R> {
    let first = |number: usize| {
        let job = jobs[number].as_ref().map_err(Clone::clone)?;
        let (unit, parked, copy) = job.guarded(|| outlined(job, lowering, linking.cache.as_ref()))?;
        copy.iter().try_for_each(|it| it.write(&parking(folder, number)))?;
        Ok((unit, parked))
    };
    in_turns(jobs, numbers, &|&number| keep(number, first(number)))
}

impl Group {
    /// `None` if no two of the jobs belong together, and the cache has no use for one alone.
    pub fn of(
        jobs: &[Result<Job, Diagnostic>],
        linking: &Linking,
        lowering: ir::Options,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Option<Self>, Diagnostic> {
        let belongs =
            |job: &Result<Job, _>| linking.links_all || job.as_ref().is_ok_and(|it: &Job| it.unit.is_some());
        let numbers = jobs.iter().positions(belongs).collect_vec();
        if numbers.len() + usize::from(linking.cache.is_some()) < 2 || linking.is_off {
            return Ok(None);
        }
        let folder =
            Temporary::new().map_err(|error| Diagnostic::new(std::env::temp_dir().display(), error))?;
        let surveyed = survey((jobs, &numbers), linking, lowering, folder.path(), &|number, outcome| {
            advance();
            (number, outcome)
        });
        let group = Self::combined(jobs, surveyed, linking, lowering, folder.path());
        Ok(Some(Group { _temporary: Some(folder), ..group }))
    }

    /// Links the outlines, and makes the second pass.
    pub(super) fn combined(
        jobs: &[Result<Job, Diagnostic>],
        surveyed: Vec<(usize, Surveyed)>,
        linking: &Linking,
        lowering: ir::Options,
        folder: &Path,
    ) -> Self {
        let (mut units, mut members) = (Vec::new(), BTreeMap::new());
        for (number, outcome) in surveyed {
            // A unit that cannot be read may call anything.
            let missing = || Unit { name: String::new(), table: Table::default(), outlines: vec![None] };
            let (unit, parked) = outcome.map_or_else(|error| (missing(), Err(error)), |it| (it.0, Ok(it.1)));
            members.insert(number, Member { unit: units.len(), parked });
            units.push(unit);
        }
        let mut linked = linking.link(units);
        let second = |&number: &usize| {
            let (job, member) = (jobs[number].as_ref().ok()?, &members[&number]);
            let review = || {
                let input = member.load(&parking(folder, number), job)?;
                Ok(open(&input, lowering, linking.counts_work)?.reviews(&linked, member.unit, &|_| false))
            };
            (!linked.to_review(member.unit).is_empty()).then(|| job.guarded(review).ok())?
        };
        let reviews = in_turns(jobs, &members.keys().copied().collect_vec(), &second);
        linked.conclude(reviews.into_iter().flatten().flatten().collect());
        Group { linked: Arc::new(linked), members, folder: folder.to_owned(), _temporary: None }
    }

    /// `None` unless the job is one of the group.
    pub fn load(&self, number: usize, job: &Job) -> Option<Result<Input, Diagnostic>> {
        Some(self.members.get(&number)?.load(&parking(&self.folder, number), job))
    }

    pub fn introduce(&self, number: usize, program: &Program) {
        if let Some(member) = self.members.get(&number) {
            program.membership.get_or_init(|| (self.linked.clone(), member.unit));
        }
    }

    /// Of an input, and of all that the other ones tell it.
    pub(super) fn digest_of(&self, number: usize, purpose: Purpose) -> Option<Digest> {
        let Member { unit, parked } = self.members.get(&number)?;
        let (Parking::InPlace(own) | Parking::Copied(own)) = parked.clone().ok()? else { return None };
        Some(digest(&(own, self.linked.basis(*unit, purpose))))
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
    turns.flat_map(|turn| parallel::map(turn, work)).collect()
}
