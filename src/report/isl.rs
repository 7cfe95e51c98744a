//! The domains and access maps of regions, in the notation of the integer set library.

use itertools::Itertools;

use super::demangle;
use super::wording::{Wording, printable};
use crate::analysis::{Analysis, Region, Statement};
use crate::model::{Loop, Scope, Value};
use crate::polyhedra::{Condition, Integer, Monomial, Unknown};
use crate::rules::regions::Subscripts;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "ceil", "ceild", "exists", "false", "floor", "floord", "implies", "infinity", "infty", "max", "min",
    "mod", "nan", "not", "or", "rat", "true", "xor",
];

/// The names of one region's unknowns.
pub struct Isl<'a> {
    scope: Scope<'a>,
    pub parameters: Vec<(Integer<'a>, String)>,
    counters: Vec<(Loop<'a>, String)>,
    arrays: Vec<(Value<'a>, String)>,
}

/// Whether the name can be used as it is. Those that end in an underscore and a number are ours.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.trim_end_matches(|last: char| last.is_ascii_digit()).ends_with('_')
        && !KEYWORDS.contains(&name.to_ascii_lowercase().as_str())
}

impl<'a> Isl<'a> {
    /// With a wording, the source's names are used where they can be.
    pub fn new(region: &Region<'a>, wording: Option<&Wording<'a>>) -> Self {
        let mut taken: Vec<String> = Vec::new();
        let mut name = |wanted: Option<String>, letter: char, number: usize| {
            let wanted = wanted.filter(|name| is_identifier(name) && !taken.contains(name));
            taken.extend(wanted.clone());
            wanted.unwrap_or_else(|| format!("{letter}_{number}"))
        };
        let place = region.scope.first.parent();
        let parameters = region.parameters().into_iter().enumerate();
        let parameters =
            parameters.map(|(at, it)| (it, name(wording.map(|w| w.integer(it, place)), 'p', at))).collect();
        let variable = |l: Loop<'a>| wording.and_then(|w| w.plain_counter(l, 64)).map(str::to_owned);
        let counters =
            region.loops.iter().enumerate().map(|(at, &l)| (l, name(variable(l), 'i', at))).collect();
        let bases =
            region.statements.iter().flat_map(|it| &it.accesses).map(|it| it.1.base).unique().enumerate();
        let arrays = bases.map(|(at, base)| (base, name(wording.map(|w| w.name(base)), 'A', at))).collect();
        Isl { scope: region.scope, parameters, counters, arrays }
    }

    fn factor(&self, like: Integer<'a>, monomial: Monomial<'a>) -> String {
        let whole = like.term(1, monomial);
        match (self.parameters.iter().find(|it| it.0 == whole), Unknown::from(monomial[0])) {
            (Some((_, name)), _) => name.clone(),
            (_, Unknown::Counter(counter)) => {
                name_of(&self.counters, self.scope.function().natural_loop(counter.of)).to_owned()
            }
            (_, Unknown::Min(x, y)) => format!("min({}, {})", self.sum(x), self.sum(y)),
            (_, Unknown::Max(x, y)) => format!("max({}, {})", self.sum(x), self.sum(y)),
            (_, Unknown::Floor(x, d)) => format!("floor(({})/{d})", self.sum(x)),
            (_, Unknown::Quotient(x, d)) => {
                format!("(floor((max({}, 0))/{d}) - floor((max({}, 0))/{d}))", self.sum(x), self.sum(-x))
            }
            _ => unreachable!("all else in a region is a parameter"),
        }
    }

    fn sum(&self, number: Integer<'a>) -> String {
        let term = |(coefficient, monomial): (i128, Monomial<'a>)| match coefficient {
            1 => self.factor(number, monomial),
            -1 => format!("-{}", self.factor(number, monomial)),
            _ => format!("{coefficient}*{}", self.factor(number, monomial)),
        };
        let constant = Some(number.constant_term()).filter(|&it| it != 0 || number.constant().is_some());
        number.terms().map(term).chain(constant.map(|it| it.to_string())).join(" + ").replace("+ -", "- ")
    }

    fn condition(&self, condition: Condition<'a>) -> String {
        let sides = |x: Integer<'a>, symbol: &str| {
            let left = x
                .terms()
                .filter(|term| term.0 > 0)
                .fold(x.number(0), |sum, term| sum + x.term(term.0, term.1));
            format!("{} {symbol} {}", self.sum(left), self.sum(left - x))
        };
        let list =
            |parts: &[Condition<'a>], word: &str| parts.iter().map(|&it| self.condition(it)).join(word);
        match condition {
            Condition::NonNegative(x) => sides(x, ">="),
            Condition::Zero(x) => sides(x, "="),
            Condition::NonZero(x) => sides(x, "!="),
            Condition::All([]) => "true".to_owned(),
            Condition::Any([]) => "false".to_owned(),
            Condition::All(parts) => list(parts, " and "),
            Condition::Any(parts) => format!("({})", list(parts, " or ")),
        }
    }

    /// `[n] -> { S_3[i, j]`, where 3 is the number of the block.
    fn opening(&self, statement: &Statement<'a>) -> String {
        let counters = self.scope.loops_at(statement.block).map(|l| name_of(&self.counters, l)).collect_vec();
        let parameters = self.parameters.iter().map(|it| &it.1).join(", ");
        format!("[{parameters}] -> {{ S_{}[{}]", statement.block.id.0, counters.iter().rev().join(", "))
    }

    pub fn domain(&self, statement: &Statement<'a>) -> String {
        format!("{} : {} }}", self.opening(statement), self.condition(statement.domain.condition))
    }

    /// From iterations to the elements that they touch.
    pub fn map(&self, statement: &Statement<'a>, access: Subscripts<'a>) -> String {
        let (array, span) = (name_of(&self.arrays, access.base), access.span());
        let mut subscripts = access.subscripts.iter().map(|&it| self.sum(it)).collect_vec();
        let mut limits = String::new();
        if span.constant() != Some(1) {
            let first = std::mem::replace(&mut subscripts[access.sizes.len()], "o_0".to_owned());
            limits =
                format!(" : {first} <= o_0 < {}", self.sum(access.subscripts[access.sizes.len()] + span));
        }
        format!("{} -> {array}[{}]{limits} }}", self.opening(statement), subscripts.join(", "))
    }
}

fn name_of<K: PartialEq>(names: &[(K, String)], key: K) -> &str {
    &names.iter().find(|it| it.0 == key).expect("the region has it").1
}

/// A set or a map on each line, among comments that say what they are.
pub fn isl_listing(analysis: &Analysis<'_>) -> String {
    let mut lines = Vec::new();
    let wording = (!analysis.regions.is_empty()).then(|| Wording::new(analysis));
    for (region, wording) in analysis.regions.iter().cartesian_product(&wording) {
        let (isl, first) = (Isl::new(region, Some(wording)), region.scope.first);
        let place =
            wording.loop_place(first).map_or_else(|| printable(first.header().name()), |it| it.short());
        lines.push(format!(
            "# region of {} at {place}",
            printable(&demangle(analysis.function.facts.function_name()))
        ));
        let meanings = itertools::chain![
            isl.parameters.iter().map(|(it, name)| (name, wording.integer(*it, first.parent()))),
            isl.arrays.iter().map(|(base, name)| (name, wording.name(*base))),
            isl.counters
                .iter()
                .map(|(l, name)| (name, format!("the iteration of loop {}, from 0", wording.loop_name(*l)))),
        ];
        lines.extend(
            meanings
                .filter(|it| !is_identifier(it.0))
                .map(|(name, meaning)| format!("# {name} is {meaning}")),
        );
        lines.extend(
            wording.assumptions(&region.assumptions).into_iter().map(|it| format!("# provided that {it}")),
        );
        for statement in
            region.statements.iter().filter(|it| !it.accesses.is_empty() || it.block.headed_loop().is_some())
        {
            let extent = if statement.domain.is_exact { "" } else { ", or fewer iterations" };
            lines.extend([
                format!("# block {}{extent}", printable(statement.block.name())),
                isl.domain(statement),
            ]);
            for &(access, subscripts) in &statement.accesses {
                let verb = if access.may_write() { "write" } else { "read" };
                lines.extend([
                    format!("# {verb} {}", wording.whereabouts(access.instruction)),
                    isl.map(statement, subscripts),
                ]);
            }
        }
        lines.push(String::new());
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
