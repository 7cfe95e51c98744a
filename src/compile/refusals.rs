//! Finds the flags of a build that the compiler refuses, by trying them on an empty file. So its wording is no matter.

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_core::parallel;
use loopfacts_core::sorting::Ordered;

use super::Unit;
use super::flags::BuildFlags;
use super::options::Flag;
use crate::files::Diagnostic;

/// Leaves them out, and gives a warning for each in each unit. The units have the same flags of the user's.
pub fn drop_refused_flags<'u>(units: impl Iterator<Item = &'u mut Unit>) -> Vec<Diagnostic> {
    let units = units.filter(|it| !it.build.others.is_empty()).collect_vec();
    let key = |unit: &Unit| (unit.language, BuildFlags { needed: Vec::new(), ..unit.build.clone() });
    let samples = units.iter().map(|it| (key(it), &**it)).unique_by(|it| it.0.clone()).collect_vec();
    let tried = |(key, unit): ((_, BuildFlags), &Unit)| {
        let refused = refused(&Unit { build: key.1.clone(), ..unit.clone() });
        (key, refused)
    };
    let refusals: HashMap<_, _> = parallel::map(samples, tried).into_iter().collect();

    let mut warnings = Vec::new();
    for unit in units {
        let refused = &refusals[&key(unit)];
        unit.build.others.retain(|it| !refused.contains(it));
        warnings.extend(refused.iter().map(|flag| {
            let (compiler, words) = (unit.language.compiler_name(), flag.words().iter().join(" "));
            Diagnostic::new(unit.file.display(), format!("{compiler} refuses `{words}`, so it is left out"))
        }));
    }
    warnings
}

fn refused(unit: &Unit) -> Vec<Flag> {
    let all = &unit.build.others;
    let are_taken = |chosen: &[usize]| {
        let others = chosen.iter().copied().ordered().map(|at| all[at].clone()).collect();
        Unit { build: BuildFlags { others, ..unit.build.clone() }, ..unit.clone() }.compiles_nothing()
    };
    let places = (0..all.len()).collect_vec();
    // If it fails without any, compiling the unit will say why.
    if are_taken(&places) || !are_taken(&[]) {
        return Vec::new();
    }
    let (mut taken, mut refused) = (Vec::new(), Vec::new());
    let mut pending = places.chunks(places.len().div_ceil(2)).rev().collect_vec();
    while let Some(part) = pending.pop() {
        match part {
            _ if are_taken(&[&taken[..], part].concat()) => taken.extend(part),
            &[place] => refused.push(place),
            _ => pending.extend(part.chunks(part.len().div_ceil(2)).rev()),
        }
    }
    // A flag may need a later one, as `-mfloat-abi=hard` needs its processor.
    refused.retain(|&place| {
        let is_taken = are_taken(&[&taken[..], &[place]].concat());
        taken.extend(is_taken.then_some(place));
        !is_taken
    });
    refused.into_iter().map(|at| all[at].clone()).collect()
}
