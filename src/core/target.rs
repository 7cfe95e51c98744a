//! What a machine's instructions can encode, read from a file of facts. `docs/reduction.md` lists them.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use crate::facts::Width;
use crate::sorting;

const SHIPPED: [(&str, &str); 4] = [
    ("x86-64", include_str!("targets/x86-64.target")),
    ("x86-64-static", include_str!("targets/x86-64-static.target")),
    ("aarch64", include_str!("targets/aarch64.target")),
    ("riscv64", include_str!("targets/riscv64.target")),
];

/// How much a load or store touches. `bytes` is 0 where that is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    pub bytes: u64,
    /// The bytes, and the offsets of the address, are multiplied by `vscale`.
    pub is_scalable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    /// An address may have an index and an offset at once.
    IndexWithOffset,
    GlobalInAddress,
    /// One instruction adds two registers and an immediate.
    AddWithOffset,
    /// A branch can test whether the add just before it gave 0.
    AddSetsFlags,
    BranchOnZero,
    BranchOnRegisters,
    /// Subtraction overwrites its first operand.
    TwoAddress,
}

type Interval = RangeInclusive<i64>;

#[derive(Debug, Default)]
pub struct Target {
    name: String,
    triples: Vec<String>,
    registers: u32,
    saved_registers: u32,
    register_bits: Width,
    /// Each for accesses of one size, or of any.
    address_offsets: Vec<(Option<u64>, Interval)>,
    index_scales: Vec<(Option<u64>, i64)>,
    address_elements: Vec<Interval>,
    address_vectors: Vec<Interval>,
    add_immediates: Vec<Interval>,
    add_scalables: Vec<(Interval, i64)>,
    add_scales: Vec<i64>,
    compare_immediates: Vec<Interval>,
    features: Vec<Feature>,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct TargetError {
    pub line: Option<usize>,
    pub cause: String,
}

impl Target {
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        SHIPPED.iter().map(|it| it.0)
    }

    pub fn shipped(name: &str) -> Option<Target> {
        let (name, text) = SHIPPED.iter().find(|it| it.0 == name)?;
        Some(Target::parse(name, text).expect("the shipped targets are valid"))
    }

    /// For code whose triple is missing or unknown.
    pub fn fallback() -> Target {
        Target::shipped(SHIPPED[0].0).expect("it is shipped")
    }

    /// The shipped target for the triple's architecture.
    pub fn for_triple(triple: &str) -> Option<Target> {
        let mut targets = Self::shipped_names().filter_map(Self::shipped);
        targets.find(|target| target.triples.iter().any(|start| triple.starts_with(start)))
    }

    pub fn parse(name: &str, text: &str) -> Result<Target, TargetError> {
        let mut target = Target { name: name.to_owned(), ..Target::default() };
        for (number, line) in (1..).zip(text.lines()) {
            let words = line.split('#').next().unwrap_or_default().split_whitespace().collect_vec();
            target.add(&words).map_err(|cause| TargetError { line: Some(number), cause })?;
        }
        if target.registers == 0 {
            let cause = "the fact `registers COUNT SAVED BITS` is missing".into();
            return Err(TargetError { line: None, cause });
        }
        sorting::sort_by(&mut target.index_scales, |a, b| b.1.cmp(&a.1));
        Ok(target)
    }

    fn add(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            [] => {}
            ["triple", start] => self.triples.push(start.to_owned()),
            ["registers", ..] if self.registers != 0 => return Err("`registers` is stated twice".into()),
            ["registers", count, saved, bits] => {
                self.registers = number(count, 1..=1024)? as u32;
                self.saved_registers = number(saved, 0..=self.registers.into())? as u32;
                self.register_bits = number(bits, 8..=64)? as Width;
            }
            ["address_offset", size, low, high] => {
                self.address_offsets.push((bytes(size)?, interval(low, high)?))
            }
            ["address_elements", low, high] => self.address_elements.push(interval(low, high)?),
            ["address_vectors", low, high] => self.address_vectors.push(interval(low, high)?),
            ["index_scale", size, factor] => self.index_scales.push((bytes(size)?, scale(factor)?)),
            ["add_immediate", low, high] => self.add_immediates.push(interval(low, high)?),
            ["add_scalable", low, high, step] => {
                self.add_scalables.push((interval(low, high)?, number(step, 1..=LARGEST)?))
            }
            ["add_scale", factor] => self.add_scales.push(scale(factor)?),
            ["compare_immediate", low, high] => self.compare_immediates.push(interval(low, high)?),
            ["feature", name] => self.features.push(Feature::from_str(name).map_err(|_| {
                let known = <Feature as strum::VariantNames>::VARIANTS.join(", ");
                format!("unknown feature `{}`; the features are {known}", name.escape_debug())
            })?),
            [relation, ..] => {
                return Err(match FORMS.iter().find(|form| form.split(' ').next() == Some(relation)) {
                    Some(form) => format!("expected `{form}`"),
                    None => format!("unknown fact `{}`", relation.escape_debug()),
                });
            }
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn register_bits(&self) -> Width {
        self.register_bits
    }

    /// The registers that can hold a value throughout a loop.
    pub fn registers(&self, across_calls: bool) -> u32 {
        if across_calls { self.saved_registers } else { self.registers }
    }

    /// Whether `base + offset` is one address.
    pub fn folds_offset(&self, offset: i64, size: Size) -> bool {
        let counted = if size.is_scalable { &self.address_vectors } else { &self.address_elements };
        let element = i64::try_from(size.bytes).ok().filter(|&bytes| bytes > 0 && offset % bytes == 0);
        let in_bytes =
            |(only, range): &(Option<u64>, Interval)| applies(*only, size) && range.contains(&offset);
        offset == 0
            || self.address_offsets.iter().any(in_bytes)
            || element.is_some_and(|bytes| counted.iter().any(|range| range.contains(&(offset / bytes))))
    }

    /// The scales that an index may have in an address, greatest first.
    pub fn index_scales(&self, size: Size) -> impl Iterator<Item = i64> {
        self.index_scales.iter().filter(move |it| applies(it.0, size)).map(|it| it.1)
    }

    /// Whether `base + scale * index` is one address.
    pub fn folds_index(&self, scale: i64, size: Size) -> bool {
        self.index_scales(size).contains(&scale)
    }

    /// Whether `x + count`, or `x + count * vscale`, is one instruction.
    pub fn adds(&self, count: i64, is_scalable: bool) -> bool {
        match is_scalable {
            true => {
                self.add_scalables.iter().any(|(range, step)| range.contains(&count) && count % step == 0)
            }
            false => count == 0 || self.add_immediates.iter().any(|range| range.contains(&count)),
        }
    }

    /// Whether `x + scale * y` is one instruction.
    pub fn adds_scaled(&self, scale: i64) -> bool {
        scale == 1 || self.add_scales.contains(&scale)
    }

    /// Whether a comparison with the constant needs no register for it.
    pub fn compares(&self, constant: i64) -> bool {
        constant == 0 || self.compare_immediates.iter().any(|range| range.contains(&constant))
    }

    /// How many offsets from 0 upwards an address, or else an add, can take.
    pub fn reach(&self, is_address: bool) -> i64 {
        let of_addresses = self.address_offsets.iter().map(|it| &it.1).chain(&self.address_elements);
        let greatest = |range: &Interval| *range.end();
        let most = if is_address {
            of_addresses.map(greatest).max()
        } else {
            self.add_immediates.iter().map(greatest).max()
        };
        most.unwrap_or(0).max(0) + 1
    }
}

/// Rules hold a target in a relation. One run has one target.
impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

const FORMS: [&str; 11] = [
    "triple START",
    "registers COUNT SAVED BITS",
    "address_offset SIZE LOW HIGH",
    "address_elements LOW HIGH",
    "address_vectors LOW HIGH",
    "index_scale SIZE SCALE",
    "add_immediate LOW HIGH",
    "add_scalable LOW HIGH STEP",
    "add_scale SCALE",
    "compare_immediate LOW HIGH",
    "feature NAME",
];

const LARGEST: i64 = 1 << 32;

fn applies(only: Option<u64>, size: Size) -> bool {
    !size.is_scalable && only.is_none_or(|bytes| bytes == size.bytes)
}

fn number(word: &str, allowed: Interval) -> Result<i64, String> {
    let (low, high) = (allowed.start(), allowed.end());
    let number = word.parse().ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| format!("expected a number from {low} to {high}, found `{}`", word.escape_debug()))
}

fn interval(low: &str, high: &str) -> Result<Interval, String> {
    let low = number(low, -LARGEST..=LARGEST)?;
    Ok(low..=number(high, low..=LARGEST)?)
}

fn scale(word: &str) -> Result<i64, String> {
    Some(number(word, -LARGEST..=LARGEST)?)
        .filter(|&scale| scale != 0)
        .ok_or_else(|| "a scale cannot be 0".into())
}

fn bytes(word: &str) -> Result<Option<u64>, String> {
    if word == "any" { Ok(None) } else { number(word, 1..=LARGEST).map(|bytes| Some(bytes as u64)) }
}
