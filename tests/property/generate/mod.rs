//! Random small loop programs, at widths so narrow that everything wraps.
//!
//! Choices lean towards what people write, as an analysis makes no claims about noise.

mod conditions;
mod counters;
mod integers;
mod loops;
mod pointers;
mod statements;

use loopfacts_core::facts::Flag;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::property::bits::wrap;
use crate::property::program::{Builder, Id, Op, Program, Range, Type, Variable};
use loops::OpenLoop;

const BYTE: Type = Type::Int(8);
const WIDE: Type = Type::Int(16);

/// More slots would not fit in an 8-bit address space.
const MAX_SLOTS: u32 = 20;

struct Generator<'a> {
    rng: &'a mut ChaCha8Rng,
    builder: Builder,
    narrow: Type,
    flag_chance: f64,
    slot_chance: f64,
    slots_left: u32,
    loops_left: u32,
    statements_left: u32,
    /// Whether loops may touch memory: without it, fewer runs are undefined.
    uses_memory: bool,
    header: Id,
    /// The pointers that accesses start from.
    bases: Vec<Id>,
    /// Outermost first.
    open_loops: Vec<OpenLoop>,
}

pub fn program(rng: &mut ChaCha8Rng) -> Program {
    let pointer_width = if rng.random_bool(0.4) { 8 } else { 16 };
    let mut builder = Builder::new(pointer_width);
    builder.program.must_progress = rng.random_bool(0.2);
    let header = Op::PointerArgument { noalias: rng.random_bool(0.3), header: true };
    let mut generator = Generator {
        header: builder.outside("%header", Type::Pointer, header, &[]),
        builder,
        narrow: Type::Int([4, 4, 4, 5, 5, 6, 7, 8, 8][rng.random_range(0..9)]),
        flag_chance: [0.0, 0.2, 0.4, 0.7][rng.random_range(0..4)],
        slot_chance: [0.0, 0.0, 0.0, 0.5, 1.0][rng.random_range(0..5)],
        slots_left: MAX_SLOTS,
        loops_left: rng.random_range(1..=4),
        statements_left: rng.random_range(3..16),
        uses_memory: rng.random_bool(0.65),
        bases: Vec::new(),
        open_loops: Vec::new(),
        rng,
    };
    generator.function();
    let keep_chance = generator.pick(&[0.0, 0.0, 0.0, 0.1]);
    generator.builder.finish(|| generator.rng.random_bool(keep_chance))
}

impl Generator<'_> {
    fn function(&mut self) {
        for (name, ty) in [("%n", self.narrow), ("%m", self.narrow), ("%s", self.narrow), ("%w", WIDE)] {
            let range = self.declared_range(ty);
            self.builder.outside(name, ty, Op::IntegerArgument { range }, &[]);
        }
        self.declare_bases();
        self.statements(0..=2);
        while self.loops_left > 0 {
            self.any_loop();
            self.use_final_values();
            self.statements(0..=1);
        }
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.rng.random_range(0..limit)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(self.rng).expect("there is a choice")
    }

    /// Favours the last choices, which are the newest.
    fn pick_recent<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        let skipped = if self.chance(0.5) { choices.len().saturating_sub(3) } else { 0 };
        choices[skipped..].choose(self.rng).copied()
    }

    fn some_of(&mut self, flags: &[Flag]) -> Vec<Flag> {
        let chance = self.flag_chance;
        flags
            .iter()
            .copied()
            .filter(|&flag| self.chance(if flag == Flag::Nuw { chance / 2.0 } else { chance }))
            .collect()
    }

    fn declared_range(&mut self, ty: Type) -> Option<Range> {
        let width = self.builder.program.width(ty);
        let (low, length) = (self.pick(&[0, 0, 1, -2, -5]), self.pick(&[6, 7, 8, 12]));
        self.chance(0.12).then(|| (wrap(low, width), wrap(low + length, width)))
    }

    fn declare(&mut self, initial: Id) -> Variable {
        let in_slot = self.slots_left > 0 && self.chance(self.slot_chance);
        self.slots_left -= u32::from(in_slot);
        self.builder.declare(initial, in_slot)
    }
}
