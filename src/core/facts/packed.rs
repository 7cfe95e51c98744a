//! A function's facts in little room, for the time between two passes.

use super::{Added, FunctionFacts, RELATIONS, Symbols};

pub struct Packed {
    symbols: Symbols,
    /// Each relation's rows, after their number.
    numbers: Box<[u8]>,
    added: Added,
}

/// Seven bits to a byte, lowest first.
#[inline]
pub(super) fn put(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub(super) fn take(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

impl From<FunctionFacts> for Packed {
    fn from(mut facts: FunctionFacts) -> Self {
        let mut numbers = Vec::with_capacity(32 * facts.value.len() + RELATIONS.len());
        RELATIONS.iter().for_each(|it| (it.table)(&facts).pack(&mut numbers));
        facts.symbols.shrink_to_fit();
        Packed { symbols: facts.symbols, numbers: numbers[..].into(), added: facts.added }
    }
}

impl From<Packed> for FunctionFacts {
    fn from(Packed { symbols, numbers, added }: Packed) -> Self {
        let (mut facts, mut numbers) = (FunctionFacts { symbols, added, ..Self::default() }, &numbers[..]);
        for relation in RELATIONS {
            match take(&mut numbers) {
                0 => {}
                rows => (relation.table_mut)(&mut facts).0.unpack(rows as usize, &mut numbers),
            }
        }
        facts
    }
}
