//! The first pass over one input of a program, and what the cache keeps of that.

use std::ffi::OsString;
use std::path::Path;

use itertools::Itertools;
use loopfacts_linking::Unit;
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Input, Job, Program};
use crate::ir;
use crate::store::{Cache, Digest, Sealed, digest};

/// The files that a unit rests on, their state, the digest of its input, and its outlines.
type Entry = (Vec<OsString>, Digest, Digest, Unit);

/// For the passes in which no report is made.
pub fn open(input: &Input, lowering: ir::Options, wants_lanes: bool) -> Result<Program<'_>, Diagnostic> {
    let mut program = Program::open(input, lowering)?;
    program.leave_out(ir::Unwanted { source_details: false, alias_metadata: true, operands: !wants_lanes });
    Ok(program)
}

fn unit_of(job: &Job, input: &Input, lowering: ir::Options) -> Result<Unit, Diagnostic> {
    Ok(open(input, lowering, false)?.unit(job.source.to_string(), &|_| false))
}

/// How an input is had again in a later pass.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Parking {
    /// A fact directory is loaded anew.
    Directory,
    /// So is a file of IR text, which must still have this digest.
    InPlace(Digest),
    /// Any other is costly to get again, and waits in a file with this digest.
    Copied(Digest),
}

/// The outlines, where the input waits, and the copy if it needs one.
pub fn outlined(
    job: &Job,
    lowering: ir::Options,
    cache: Option<&Cache>,
) -> Result<(Unit, Parking, Option<Sealed>), Diagnostic> {
    let copied = |unit: Unit, copy: Sealed| (unit, Parking::Copied(copy.digest()), Some(copy));
    let keyed =
        job.unit.as_ref().zip(cache).and_then(|(unit, cache)| Some((unit, cache, unit.command_key(cache)?)));
    let Some((source, cache, command)) = keyed else {
        let input = job.load()?;
        let (unit, path) = (unit_of(job, &input, lowering)?, job.source.path());
        let is_plain = job.unit.is_none() && path.extension().is_some_and(|it| it == "ll") && path.is_file();
        return Ok(match input.digest() {
            None => (unit, Parking::Directory, None),
            Some(own) if is_plain => (unit, Parking::InPlace(own), None),
            Some(_) => copied(unit, Sealed::of(&input)),
        });
    };
    let key = digest(&(command, job.hides_system_code, lowering.keep_slots));
    let state_of = |files: &[OsString]| digest(&files.iter().map(|it| cache.content(it)).collect_vec());
    let kept = || {
        let (files, state, input, unit): Entry = cache.get(key)?.value()?;
        Some(copied(unit, (state_of(&files) == state).then(|| cache.get(input))??))
    };
    if let Some(found) = kept() {
        return Ok(found);
    }
    let (input, reads) = Input::compile_with_reads(source, job.hides_system_code, true)?;
    let (unit, input) = (unit_of(job, &input, lowering)?, Sealed::of(&input));
    if let Some(files) = reads.map(|it| source.watched(&it)) {
        let state = state_of(&files);
        if files.iter().all(|it| cache.content(it).is_none() || cache.is_unchanged(Path::new(it))) {
            cache.put(input.digest(), &input);
            cache.put(key, &Sealed::of(&(files, state, input.digest(), &unit)));
        }
    }
    Ok(copied(unit, input))
}
