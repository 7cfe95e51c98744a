//! The types of the columns that rules see.

use strum::IntoEnumIterator;

use crate::exchange::ids::Kind;

#[derive(Clone, Copy, Debug)]
pub enum Column {
    Id(Kind),
    /// A number that fits Soufflé's 32 bits.
    Small,
    Number,
    Unsigned,
    Text,
    Word {
        name: &'static str,
        words: fn() -> Vec<&'static str>,
    },
    /// A type that only rules write.
    Other(&'static str),
}

impl Column {
    pub const fn words<Word: IntoEnumIterator + Into<&'static str>>(name: &'static str) -> Self {
        Column::Word { name, words: || Word::iter().map(Into::into).collect() }
    }

    pub fn souffle_type(self) -> &'static str {
        if matches!(self, Column::Id(_) | Column::Small) { "number" } else { "symbol" }
    }

    /// All signed numbers have one type, so that a rule needs no casts.
    pub fn rust_type(self) -> &'static str {
        match self {
            Column::Id(kind) => kind.name(),
            Column::Small | Column::Number => "i128",
            Column::Unsigned => "u128",
            Column::Text => "&'static str",
            Column::Word { name, .. } | Column::Other(name) => name,
        }
    }
}

/// The column of each type that `schema.rs` may name.
macro_rules! column_of {
    (small) => {
        Column::Small
    };
    (i128) => {
        Column::Number
    };
    (u128) => {
        Column::Unsigned
    };
    (text) => {
        Column::Text
    };
    (Value) => {
        Column::Id(Kind::Value)
    };
    (Block) => {
        Column::Id(Kind::Block)
    };
    (Loop) => {
        Column::Id(Kind::Loop)
    };
    (Access) => {
        Column::Id(Kind::Access)
    };
    (Expr) => {
        Column::Id(Kind::Expr)
    };
    (Condition) => {
        Column::Id(Kind::Condition)
    };
    (Cast) => {
        Column::Word { name: "Cast", words: || vec!["none", "sext", "zext", "trunc"] }
    };
    (Sign) => {
        Column::Word { name: "Sign", words: || vec!["signed", "unsigned"] }
    };
    (Hazard) => {
        Column::Word { name: "Hazard", words: || vec!["flow", "anti", "output"] }
    };
    (Parallelism) => {
        Column::Word {
            name: "Parallelism",
            words: || vec!["parallel", "reduction", "vectorisable", "blocked"],
        }
    };
    (Interchange) => {
        Column::Word { name: "Interchange", words: || vec!["legal", "legal_after_splitting", "blocked"] }
    };
    ($words:ident) => {
        Column::words::<$words>(stringify!($words))
    };
}

pub(super) use column_of;
