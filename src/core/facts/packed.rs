//! A function's facts in little room, for the time between two passes.

use super::{Added, FunctionFacts, RELATIONS};

pub struct Packed {
    /// The symbols in the order of their keys.
    text: Box<str>,
    /// The symbols' lengths, and then each relation's rows. Each list starts with its length.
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
    fn from(facts: FunctionFacts) -> Self {
        let (mut text, mut numbers) =
            (String::new(), Vec::with_capacity(32 * facts.value.len() + RELATIONS.len()));
        put(facts.symbols.len() as u64, &mut numbers);
        for symbol in facts.symbols.strings() {
            text += symbol;
            put(symbol.len() as u64, &mut numbers);
        }
        RELATIONS.iter().for_each(|it| (it.table)(&facts).pack(&mut numbers));
        Packed { text: text[..].into(), numbers: numbers[..].into(), added: facts.added }
    }
}

impl From<Packed> for FunctionFacts {
    fn from(Packed { text, numbers, added }: Packed) -> Self {
        let (mut text, numbers) = (&text[..], &mut &numbers[..]);
        let count = take(numbers);
        let mut facts = FunctionFacts { added, ..FunctionFacts::with_symbols(count as usize + 16) };
        for _ in 0..count {
            let (symbol, rest) = text.split_at(take(numbers) as usize);
            facts.symbols.get_or_intern(symbol);
            text = rest;
        }
        RELATIONS.iter().for_each(|it| (it.table_mut)(&mut facts).0.unpack(numbers));
        facts
    }
}
