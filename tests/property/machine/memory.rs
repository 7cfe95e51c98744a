//! Memory as bytes, with bounds, provenance and the rule of `noalias`.

use rustc_hash::FxHashMap;

use super::{Discard, Inputs, Word};
use crate::property::program::Id;

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub start: u128,
    pub size: u128,
}

impl Object {
    pub fn holds(&self, address: u128, size: u128) -> bool {
        self.start <= address && address + size <= self.start + self.size
    }
}

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Provenance {
    /// An index into `Inputs::objects`.
    pub object: usize,
    pub noalias_argument: Option<Id>,
}

/// The bytes that have been written, by address.
pub type Contents = FxHashMap<u128, Word>;

/// Who has touched a byte.
struct History {
    first_through: Option<Id>,
    /// It was touched through a `noalias` argument, and through a pointer not based on that one.
    is_shared: bool,
    is_written: bool,
}

pub struct Memory<'a> {
    inputs: &'a Inputs,
    pub contents: Contents,
    histories: FxHashMap<u128, History>,
}

impl<'a> Memory<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let mut memory = Self { inputs, contents: Contents::default(), histories: FxHashMap::default() };
        for &(address, size, word) in &inputs.stored {
            memory.write(address, size, word);
        }
        memory
    }

    pub fn load(&mut self, pointer: Word, size: u128) -> Result<Word, Discard> {
        self.touch(pointer, size, false)?;
        let mut word = self.byte(pointer.bits);
        for offset in 1..size {
            let byte = self.byte(pointer.bits + offset);
            word.bits |= byte.bits << (8 * offset);
            word.is_poison |= byte.is_poison;
            word.provenance = word.provenance.filter(|_| word.provenance == byte.provenance);
        }
        Ok(word)
    }

    pub fn store(&mut self, pointer: Word, size: u128, word: Word) -> Result<(), Discard> {
        self.touch(pointer, size, true)?;
        self.write(pointer.bits, size, word);
        Ok(())
    }

    /// Unwritten bytes are mostly small, so that they make usable indices and bounds.
    fn byte(&self, address: u128) -> Word {
        self.contents.get(&address).copied().unwrap_or_else(|| {
            let noise = self.inputs.noise(address as u64);
            Word::new(if noise & 0x700 == 0 { noise & 0xff } else { noise & 7 })
        })
    }

    fn write(&mut self, address: u128, size: u128, word: Word) {
        for offset in 0..size {
            self.contents.insert(address + offset, Word { bits: word.bits >> (8 * offset) & 0xff, ..word });
        }
    }

    fn touch(&mut self, pointer: Word, size: u128, writes: bool) -> Result<(), Discard> {
        let address = pointer.defined()?;
        let provenance = pointer
            .provenance
            .filter(|provenance| self.inputs.objects[provenance.object].holds(address, size));
        let through = provenance.ok_or(Discard::Undefined("out of bounds"))?.noalias_argument;
        for byte in address..address + size {
            let untouched = History { first_through: through, is_shared: false, is_written: false };
            let history = self.histories.entry(byte).or_insert(untouched);
            history.is_shared |= history.first_through != through;
            history.is_written |= writes;
            if history.is_shared && history.is_written {
                return Err(Discard::Undefined("noalias is violated"));
            }
        }
        Ok(())
    }
}
