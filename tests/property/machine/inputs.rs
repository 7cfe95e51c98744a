//! All that a run is given: arguments, the places of objects, and the contents of memory.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::Word;
use super::memory::{Object, Provenance};
use crate::property::bits::{mask, wrap};
use crate::property::program::{Id, Op, Program, Type};

#[derive(Debug, Default)]
pub struct Inputs {
    /// The arguments, and the addresses of globals and allocas.
    pub(super) given: BTreeMap<Id, Word>,
    pub(super) objects: Vec<Object>,
    /// The address, size and value of what memory holds besides noise.
    pub(super) stored: Vec<(u128, u128, Word)>,
    /// A pointer that external code has from the start.
    pub(super) captured: Option<Word>,
    salt: u64,
}

impl Inputs {
    /// For a program without memory.
    pub fn of_integers(arguments: impl IntoIterator<Item = (Id, u128)>) -> Self {
        Self {
            given: arguments.into_iter().map(|(id, bits)| (id, Word::new(bits))).collect(),
            ..Self::default()
        }
    }

    pub fn random(program: &Program, rng: &mut impl Rng) -> Self {
        let mut inputs = Self { salt: rng.random(), ..Self::default() };
        let shared = inputs.place_objects(program, rng);
        // Pointer arguments cluster, so that accesses through different ones do collide.
        let object = *shared.choose(rng).expect("the caller has objects");
        let focus = inputs.pointer_into(object, rng);
        let pointer = |inputs: &Self, rng: &mut _| match RngExt::random_range(rng, 0..3) {
            0 => inputs.pointer_into(*shared.choose(rng).expect("the caller has objects"), rng),
            _ => Word { bits: focus.bits + RngExt::random_range(rng, 0..8), ..focus },
        };
        for &id in &program.outside {
            let word = match program.values[id].op {
                Op::IntegerArgument { .. } if rng.random_ratio(1, 40) => Word::POISON,
                Op::IntegerArgument { .. } => Word::new(integer(program.width_of(id), rng)),
                Op::PointerArgument { noalias, header } => {
                    let mut word = pointer(&inputs, rng);
                    if header {
                        let base = pointer(&inputs, rng);
                        inputs.stored.push((word.bits + 1, program.byte_size(Type::Pointer), base));
                        inputs.captured = rng.random_bool(0.5).then_some(word);
                    }
                    if let Some(provenance) = &mut word.provenance {
                        provenance.noalias_argument = noalias.then_some(id);
                    }
                    word
                }
                _ => continue,
            };
            inputs.given.insert(id, word);
        }
        inputs
    }

    /// Spreads the objects over the address space, away from null and from its very end. Returns those
    /// that the caller can point into.
    fn place_objects(&mut self, program: &Program, rng: &mut impl Rng) -> Vec<usize> {
        let heap_sizes = if program.pointer_width == 8 { [96, 32] } else { [30_000, 2_000] };
        let mut wanted = heap_sizes.map(|size| (None, size, 1)).to_vec();
        wanted.extend(program.values.iter().enumerate().filter_map(|(id, value)| match value.op {
            Op::Global { size, align } | Op::Array { size, align } => Some((Some(id), size, align)),
            Op::Slot(ty) => Some((Some(id), program.byte_size(ty), 1)),
            _ => None,
        }));
        wanted.shuffle(rng);

        let needed: u128 = wanted.iter().map(|(_, size, align)| size + align - 1).sum();
        let mut spare = (mask(program.pointer_width) - 1).checked_sub(needed).expect("the objects fit");
        let (mut next, mut shared) = (1u128, Vec::new());
        for (object, (owner, size, align)) in wanted.into_iter().enumerate() {
            let gap = if rng.random_bool(0.3) { rng.random_range(0..=spare) } else { 0 };
            let start = (next + gap).next_multiple_of(align);
            (spare, next) = (spare - gap, start + size);
            self.objects.push(Object { start, size });
            self.given.extend(owner.map(|id| (id, self.pointer_at(object, 0))));
            if owner.is_none_or(|id| matches!(program.values[id].op, Op::Global { .. })) {
                shared.push(object);
            }
        }
        shared
    }

    fn pointer_at(&self, object: usize, offset: u128) -> Word {
        let provenance = Some(Provenance { object, noalias_argument: None });
        Word { provenance, ..Word::new(self.objects[object].start + offset) }
    }

    /// Leaves room for 8 more bytes.
    fn pointer_into(&self, object: usize, rng: &mut impl Rng) -> Word {
        let last = self.objects[object].size - 8;
        let offsets = [0, last / 3, last / 2, last / 2, rng.random_range(0..=last)];
        self.pointer_at(object, offsets[rng.random_range(0..offsets.len())])
    }

    /// Bits that look random, and depend only on the inputs and the key.
    pub(super) fn noise(&self, key: u64) -> u128 {
        let mixed = (self.salt ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).into()
    }

    pub fn describe(&self, program: &Program) -> String {
        let shown = |word: &Word| if word.is_poison { "poison".into() } else { word.bits.to_string() };
        let given =
            self.given.iter().map(|(&id, word)| format!("{} = {}", program.values[id].name, shown(word)));
        let objects =
            self.objects.iter().map(|object| format!("{}..{}", object.start, object.start + object.size));
        let stored = self.stored.iter().map(|(address, _, word)| format!("{} at {address}", shown(word)));
        format!(
            "{}; objects: {}; in memory: {}",
            given.format(", "),
            objects.format(", "),
            stored.format(", ")
        )
    }
}

/// Mostly small, or near where a comparison changes.
fn integer(width: u32, rng: &mut impl Rng) -> u128 {
    let number = match rng.random_range(0..10) {
        0..5 => rng.random_range(0..8),
        5 => rng.random_range(-4..0),
        6 => (1 << (width - 1)) + rng.random_range(-3..3),
        7 => rng.random_range(0..300),
        _ => rng.random(),
    };
    wrap(number, width)
}
