//! The target's `datalayout` string: the sizes and alignments of scalars.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{MAX_WIDTH, Width};

#[derive(Clone, Copy, Debug)]
pub struct PointerLayout {
    pub bits: u32,
    /// In bytes.
    pub alignment: u64,
    pub index_width: Width,
}

/// Alignments are those of the ABI, in bytes, and are keyed by a size in bits.
#[derive(Debug)]
pub struct DataLayout {
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    default_pointer: PointerLayout,
    pointers: BTreeMap<u32, PointerLayout>,
    non_integral: BTreeSet<u32>,
    pub aggregate_alignment: u64,
    pub program_space: u32,
    pub stack_space: u32,
    pub global_space: u32,
}

impl Default for DataLayout {
    fn default() -> Self {
        DataLayout {
            integers: BTreeMap::from([(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            default_pointer: PointerLayout { bits: 64, alignment: 8, index_width: 64 },
            pointers: BTreeMap::new(),
            non_integral: BTreeSet::new(),
            aggregate_alignment: 1,
            program_space: 0,
            stack_space: 0,
            global_space: 0,
        }
    }
}

impl DataLayout {
    /// The layout that the string describes, or the part of it that makes no sense.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = DataLayout::default();
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let mut fields = part.split(':');
        let (letter, subject) = fields.next()?.split_at_checked(1)?;
        match letter {
            "i" | "f" | "v" => {
                let table = match letter {
                    "i" => &mut self.integers,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                table.insert(subject.parse().ok()?, alignment(fields.next()?)?);
            }
            "a" => self.aggregate_alignment = alignment(fields.next()?)?,
            "p" => self.apply_pointer(subject, fields)?,
            "n" if subject == "i" => {
                for space in fields {
                    self.non_integral.insert(space.parse().ok()?);
                }
            }
            "P" => self.program_space = subject.parse().ok()?,
            "A" => self.stack_space = subject.parse().ok()?,
            "G" => self.global_space = subject.parse().ok()?,
            // Byte order, mangling, native widths and the like do not move any address.
            _ => {}
        }
        Some(())
    }

    /// `p[flags][space]:size:abi[:preferred[:index]]`
    fn apply_pointer<'a>(&mut self, subject: &str, mut fields: impl Iterator<Item = &'a str>) -> Option<()> {
        let subject = subject.split('(').next()?;
        let number = subject.trim_start_matches(char::is_alphabetic);
        let space = if number.is_empty() { 0 } else { number.parse().ok()? };
        if number.len() < subject.len() {
            self.non_integral.insert(space);
        }
        let bits: u32 = fields.next()?.parse().ok()?;
        let alignment = alignment(fields.next()?)?;
        let index_bits = fields.nth(1).map_or(Some(bits), |field| field.parse().ok())?;
        if !(1..=bits.min(MAX_WIDTH.into())).contains(&index_bits) {
            return None;
        }
        let pointer = PointerLayout { bits, alignment, index_width: index_bits as Width };
        if space == 0 {
            self.default_pointer = pointer;
        } else {
            self.pointers.insert(space, pointer);
        }
        Some(())
    }

    pub fn pointer(&self, space: u32) -> PointerLayout {
        if space == 0 {
            self.default_pointer
        } else {
            *self.pointers.get(&space).unwrap_or(&self.default_pointer)
        }
    }

    /// Whether a pointer is nothing but an address of its index width.
    pub fn is_plain_address(&self, space: u32) -> bool {
        let pointer = self.pointer(space);
        pointer.bits == u32::from(pointer.index_width) && !self.non_integral.contains(&space)
    }

    /// That of the narrowest listed integer that is wide enough, or else of the widest.
    pub fn integer_alignment(&self, bits: u64) -> u64 {
        let listed = self.integers.range(bits..).next().or(self.integers.last_key_value());
        listed.map_or(1, |(_, &alignment)| alignment)
    }

    pub fn float_alignment(&self, bits: u64) -> u64 {
        self.floats.get(&bits).copied().unwrap_or_else(|| natural_alignment(bits))
    }

    pub fn vector_alignment(&self, bits: u64) -> u64 {
        self.vectors.get(&bits).copied().unwrap_or_else(|| natural_alignment(bits))
    }
}

fn natural_alignment(bits: u64) -> u64 {
    bits.div_ceil(8).next_power_of_two()
}

fn alignment(bits: &str) -> Option<u64> {
    let bits: u64 = bits.parse().ok()?;
    (bits == 0 || (bits >= 8 && bits.is_power_of_two())).then_some((bits / 8).max(1))
}
