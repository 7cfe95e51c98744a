//! Which function, loop or access of a new report is which of an old one.
//!
//! Lines and the numbers of values are not trusted. Each thing is described by its traits, and the most alike pair first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter::successors;
use std::sync::LazyLock;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use regex::Regex;

use super::entries::{Access, Function, Loop};
use crate::flow::MAX_DEPTH;
use crate::report::{demangle, without_parameters};

/// In a longer list, a thing is compared only with those this near to its own position.
const MAX_SHIFT: usize = 256;

/// A trait with its weight.
type Traits = HashMap<String, u32>;

/// By name. Of several with one name, those of the same input go together, and the others in order.
pub fn functions<'r>(old: &'r [Function], new: &'r [Function]) -> Vec<(&'r Function, &'r Function)> {
    let groups =
        |all: &'r [Function], key: fn(&Function) -> String| all.iter().into_group_map_by(|it| key(it));
    let name: fn(&Function) -> String = |it| without_parameters(&demangle(&it.function)).to_owned();
    let (before, now) = (groups(old, name), groups(new, name));
    let traits = |it: &&Function| {
        weighed([(it.function.clone(), 2), (format!("input {:?}", it.input), 1), ("function".into(), 9)])
    };
    let names = new.iter().map(name).unique().filter(|it| before.contains_key(it));
    names.flat_map(|it| most_alike(&before[&it], &now[&it], traits, traits)).collect()
}

pub fn loops<'r>(old: &'r Function, new: &'r Function) -> Vec<(&'r Loop, &'r Loop)> {
    let (before, now) = (old.loops.iter().collect_vec(), new.loops.iter().collect_vec());
    most_alike(&before, &now, |it| loop_traits(old, it), |it| loop_traits(new, it))
}

pub fn accesses<'r>(old: Vec<&'r Access>, new: Vec<&'r Access>) -> Vec<(&'r Access, &'r Access)> {
    let traits = |it: &&Access| {
        let address = it.address.as_deref().unwrap_or_default();
        let names = names(address).map(|name| (name, 1));
        weighed(
            [(format!("{} {:?}", it.kind, it.size), 16), (unnumbered(address), 4)].into_iter().chain(names),
        )
    };
    most_alike(&old, &new, traits, traits)
}

fn loop_traits(function: &Function, l: &Loop) -> Traits {
    let parent = |l: &&Loop| function.loops.iter().find(|it| Some(&it.header) == l.parent.as_ref());
    // An edited report may have a cycle of parents.
    let depth = successors(Some(l), parent).take(MAX_DEPTH as usize).count();
    let is_leaf = function.loops.iter().all(|it| it.parent.as_ref() != Some(&l.header));
    let count = l.backedge_taken.as_deref().unwrap_or_default();
    let shape = [
        (format!("depth {depth}"), 8),
        (format!("leaf {is_leaf}"), 4),
        (format!("count {}", unnumbered(count)), 1),
    ];
    let of_accesses = function.accesses_in(l).into_iter().flat_map(|it| {
        let address = it.address.as_deref().unwrap_or_default();
        let own =
            [(format!("{} {:?}", it.kind, it.size), 2), (format!("{} {}", it.kind, unnumbered(address)), 1)];
        own.into_iter().chain(names(address).map(|name| (name, 1)))
    });
    weighed(shape.into_iter().chain(of_accesses))
}

fn weighed(traits: impl IntoIterator<Item = (String, u32)>) -> Traits {
    traits.into_iter().into_grouping_map().sum()
}

/// A value's name, or a loop's in a recurrence.
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<?[%@][\w.$-]+").expect("a valid pattern"));

/// Without the digits of local names.
fn unnumbered(expression: &str) -> String {
    let strip = |found: &regex::Captures| {
        found[0].replace(|it: char| it.is_ascii_digit() && !found[0].starts_with('@'), "")
    };
    NAME.replace_all(expression, strip).into_owned()
}

/// The values in the expression whose names are more than a number.
fn names(expression: &str) -> impl Iterator<Item = String> {
    NAME.find_iter(expression)
        .map(|it| unnumbered(it.as_str()))
        .filter(|it| it.len() > 1 && !it.starts_with('<'))
        .unique()
}

/// Pairs that share a third of their traits at least, in the order of the new things.
fn most_alike<T: Copy>(
    old: &[T],
    new: &[T],
    of_old: impl Fn(&T) -> Traits,
    of_new: impl Fn(&T) -> Traits,
) -> Vec<(T, T)> {
    let (before, now) = (old.iter().map(of_old).collect_vec(), new.iter().map(of_new).collect_vec());
    let likeness = |(i, j): (usize, usize)| {
        let shared: u32 =
            before[i].iter().map(|(key, &weight)| weight.min(now[j].get(key).copied().unwrap_or(0))).sum();
        let either = before[i].values().chain(now[j].values()).sum::<u32>() - shared;
        (3 * shared >= either).then(|| (Reverse(u64::from(shared) * 1000 / u64::from(either)), i, j))
    };
    let near = (0..old.len())
        .flat_map(|i| (i.saturating_sub(MAX_SHIFT)..new.len().min(i + MAX_SHIFT)).map(move |j| (i, j)));
    let (mut is_taken, mut partner) = (vec![false; old.len()], vec![None; new.len()]);
    for (_, i, j) in near.filter_map(likeness).ordered() {
        if !is_taken[i] && partner[j].is_none() {
            (is_taken[i], partner[j]) = (true, Some(old[i]));
        }
    }
    partner.into_iter().zip(new).filter_map(|(before, &now)| Some((before?, now))).collect()
}
