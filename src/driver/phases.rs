//! The passes over a program as steps of their own, which meet in a folder. So many machines can share them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use loopfacts_linking::Linked;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::group::{Member, Surveyed, survey};
use super::{Diagnostic, Group, Job, Linking, Source};
use crate::compile::{Language, Unit};
use crate::files::{MAX_INPUT_BYTES, read_bytes};
use crate::ir;
use crate::store::{Digest, Sealed, digest};

const LIST: &str = "inputs";
const SUMMARIES: &str = "summaries";

/// Of each job: its file, its language if it is source code, and whether it hides system code.
type Listed = Result<(OsString, Option<Language>, bool), Diagnostic>;

/// What all shards of `summarise` agree on.
#[derive(Serialize, Deserialize)]
struct Plan {
    jobs: Vec<Listed>,
    /// Of those that compile them.
    commands: Digest,
    keep_slots: bool,
}

/// A program whose summaries are combined.
pub struct Combined {
    pub jobs: Vec<Result<Job, Diagnostic>>,
    pub group: Group,
    pub lowering: ir::Options,
    pub counts_work: bool,
}

impl Plan {
    fn jobs(&self) -> Vec<Result<Job, Diagnostic>> {
        let job = |(file, language, hides_system_code): (OsString, Option<Language>, bool)| Job {
            unit: language.map(|it| Unit::in_language(file.as_ref(), it)),
            source: Source::Path(file.into()),
            hides_system_code,
        };
        self.jobs.iter().map(|it| it.clone().map(job)).collect()
    }

    fn lowering(&self) -> ir::Options {
        ir::Options { keep_slots: self.keep_slots }
    }
}

fn outline_file(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.outline"))
}

/// `None` unless it is a source file that can be read. The later phases need no such file.
fn source_digest(job: &Result<Job, Diagnostic>) -> Option<Digest> {
    Some(xxh3_128(&read_bytes(&job.as_ref().ok()?.unit.as_ref()?.file, MAX_INPUT_BYTES).ok()?))
}

fn read<T: DeserializeOwned>(file: &Path, writer: &str) -> Result<T, Diagnostic> {
    let value = Sealed::read(file)
        .and_then(|it| it.value().ok_or_else(|| Diagnostic::new(file.display(), "it holds something else")));
    value.map_err(|error| Diagnostic {
        text: format!("{}; `loopfacts {writer}` writes it", error.text),
        ..error
    })
}

/// Outlines the jobs with these numbers. Gives the errors of the bad ones, which the later phases are told of too.
pub fn summarise(
    (jobs, numbers): (&[Result<Job, Diagnostic>], &[usize]),
    linking: &Linking,
    lowering: ir::Options,
    folder: &Path,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    std::fs::create_dir_all(folder).map_err(|error| Diagnostic::new(folder.display(), error))?;
    let listed =
        |it: &Job| (it.source.path().into(), it.unit.as_ref().map(|it| it.language), it.hides_system_code);
    let plan = Plan {
        jobs: jobs.iter().map(|it| it.as_ref().map(listed).map_err(Clone::clone)).collect(),
        commands: digest(
            &jobs.iter().flatten().flat_map(|it| &it.unit).map(Unit::command_text).collect_vec(),
        ),
        keep_slots: lowering.keep_slots,
    };
    Sealed::of(&plan).write(&folder.join(LIST))?;
    let stamp = digest(&plan);
    let keep = |number: usize, outcome: Surveyed| {
        Sealed::of(&(stamp, source_digest(&jobs[number]), &outcome))
            .write(&outline_file(folder, number))
            .map(|()| outcome.err())
    };
    survey((jobs, numbers), linking, lowering, folder, &keep).into_iter().flatten_ok().collect()
}

pub fn combine(folder: &Path, linking: &Linking) -> Result<(), Diagnostic> {
    let plan: Plan = read(&folder.join(LIST), "summarise")?;
    let (stamp, jobs) = (digest(&plan), plan.jobs());
    let outline = |number: usize| {
        let file = outline_file(folder, number);
        let (own, source, outcome): (Digest, Option<Digest>, Surveyed) = read(&file, "summarise")?;
        let is_current = own == stamp && source_digest(&jobs[number]).is_none_or(|it| source == Some(it));
        let stale = || {
            Diagnostic::new(
                file.display(),
                "it is of a run with other inputs; let each shard of `summarise` finish",
            )
        };
        is_current.then_some((number, outcome)).ok_or_else(stale)
    };
    let surveyed = (0..plan.jobs.len()).map(outline).try_collect()?;
    let group = Group::combined(&jobs, surveyed, linking, plan.lowering(), folder);
    Sealed::of(&(plan, group.members, group.linked, linking.counts_work)).write(&folder.join(SUMMARIES))
}

impl Combined {
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let (plan, members, linked, counts_work): (Plan, BTreeMap<usize, Member>, Arc<Linked>, bool) =
            read(&folder.join(SUMMARIES), "combine")?;
        let group = Group { linked, members, folder: folder.to_owned(), _temporary: None };
        Ok(Combined { jobs: plan.jobs(), group, lowering: plan.lowering(), counts_work })
    }
}
