//! The types of the relations' columns.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, FromRepr, IntoStaticStr};

use super::Symbols;
use super::cell::{id_cell, word_cell};

/// The number of bits of an integer, or of a pointer's index: 1 to `MAX_WIDTH`.
pub type Width = u8;

/// Wider integers are values of no particular type.
pub const MAX_WIDTH: Width = 128;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        id_cell!($name);
    )*};
}

ids! {
    /// An argument, instruction, constant or global, numbered from 0 within a function.
    Value;
    /// A basic block, numbered from 0 within a function. Block 0 is the entry.
    Block;
    /// A place in the source, numbered from 0 within a function.
    Location;
}

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($body:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Display, EnumIter, EnumString, FromRepr, IntoStaticStr, Serialize, Deserialize)]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($body)* }

        word_cell!($name);
    )*};
}

words! {
    /// An operation on two integers of one width: an instruction, or an intrinsic of the same name.
    BinaryOp {
        Add, Sub, Mul, Udiv, Sdiv, Urem, Srem, Shl, Lshr, Ashr, And, Or, Xor,
        Smin, Smax, Umin, Umax, UaddSat, UsubSat,
    }

    /// An operation on one integer or pointer.
    UnaryOp {
        Zext, Sext, Trunc,
        /// The address, cut or zero-extended to the result's width.
        Ptrtoint,
        Inttoptr,
        /// The operand itself, as from a `bitcast` between pointers.
        Copy,
        Freeze, Abs, Ctpop, Ctlz, Cttz,
    }

    /// An operation whose operands may be taken in any order, but for the rounding of floating point.
    Operator { Add, Mul, And, Or, Xor, Smin, Smax, Umin, Umax, Fadd, Fmul, Fmin, Fmax,
        /// One that only a hook can name. This and those that follow are no words of the facts.
        Stated,
        /// All updates store one constant.
        Set,
        /// The value that goes with a minimum or a maximum, such as its index.
        Index,
        /// The value from the last iteration that sets one.
        Last,
    }

    /// What a variable of the source holds. An `array` has numbers or truths as its elements.
    VariableKind { Signed, Unsigned, Real, Logical, Pointer, Array, Other }

    /// What an `fcmp` gives for a NaN: `false` if it is ordered, `true` if it is unordered, and `poison` under `nnan`.
    NanOutcome { False, True, Poison }

    /// The relation that an `icmp` tests.
    Predicate { Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge }

    /// A mark on an instruction. Those that LLVM also has mean the same.
    Flag {
        Nsw, Nuw, Exact, Disjoint, Nneg, Samesign,
        /// Always comes with `nusw`.
        Inbounds,
        Nusw,
        /// `abs` of the least integer, or `ctlz` or `cttz` of 0, is poison.
        EdgeIsPoison,
        Volatile,
        /// Atomic with any ordering, or a fence.
        Atomic,
        /// May unwind, or never come back.
        MayNotReturn,
        /// Marks the start or end of a stack slot's life.
        Lifetime,
    }

    /// The language of a function's source.
    SourceLanguage { C, Cpp, Fortran, Rust }

    /// What a function promises, or is compiled for.
    Property { MustProgress, WillReturn, NullIsValid }

    /// What is declared of an argument, a call's result or a global.
    Attribute {
        Noalias, Byval, Nonnull, Noundef,
        /// A global that nothing writes.
        Constant,
        /// A global that may be another name for a second one: an alias or an ifunc.
        Indirect,
        /// A global whose address is null if nothing defines it.
        ExternWeak,
    }

    /// What a call promises about one of its arguments.
    Promise { NoCapture, NoRead, NoWrite, Returned }

    /// How an instruction touches memory.
    AccessKind {
        Load, Store, Atomicrmw, Cmpxchg, Memset,
        MemcpyRead, MemcpyWrite, MemmoveRead, MemmoveWrite,
    }

    /// The memory that a call may touch.
    Memory {
        /// What its pointer arguments point into.
        Arguments,
        /// What the program has no pointer to.
        Inaccessible,
        Other,
    }

    /// What a module's symbol names.
    SymbolKind {
        Function, Variable,
        /// A variable that nothing may write.
        Constant,
        /// An alias or an ifunc.
        Alias,
    }

    /// Which definition a symbol stands for.
    Linkage {
        /// This one, which no other module can name.
        Internal,
        /// This one.
        External,
        /// This one or a copy of it, as for an inline function or a template.
        Odr,
        /// This one, unless another takes its place, as for a weak symbol.
        Replaceable,
        /// None in this module.
        Declared,
    }

    /// What a call may do to memory.
    Effect { Read, Write }
}

impl VariableKind {
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Array | Self::Other)
    }
}

impl Operator {
    /// Whether an instruction can have it.
    pub fn is_plain(self) -> bool {
        self < Self::Stated
    }

    /// Whether partial results must be combined in the order of their iterations.
    pub fn needs_order(self) -> bool {
        matches!(self, Self::Index | Self::Last)
    }

    pub fn is_extremum(self) -> bool {
        matches!(self, Self::Smin | Self::Smax | Self::Umin | Self::Umax | Self::Fmin | Self::Fmax)
    }

    /// Whether another order of the operands may round differently.
    pub fn rounds(self) -> bool {
        matches!(self, Self::Fadd | Self::Fmul)
    }
}
