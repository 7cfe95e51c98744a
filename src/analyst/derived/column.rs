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
    /// Its steps as text.
    Formula,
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
            Column::Formula => "Formula",
            Column::Word { name, .. } | Column::Other(name) => name,
        }
    }
}

/// The column of each type that `schema.rs` may name.
#[expect(non_upper_case_globals, reason = "they are spelled as types")]
pub(super) mod types {
    use super::{Column, Kind};
    use crate::rules::{aliases, reasons, regions};
    use crate::{analysis, facts};

    pub const small: Column = Column::Small;
    pub const i128: Column = Column::Number;
    pub const u128: Column = Column::Unsigned;
    pub const text: Column = Column::Text;
    pub const Formula: Column = Column::Formula;
    pub const Value: Column = Column::Id(Kind::Value);
    pub const Block: Column = Column::Id(Kind::Block);
    pub const Loop: Column = Column::Id(Kind::Loop);
    pub const Access: Column = Column::Id(Kind::Access);
    pub const Expr: Column = Column::Id(Kind::Expr);
    pub const Condition: Column = Column::Id(Kind::Condition);

    pub const AccessKind: Column = Column::words::<facts::AccessKind>("AccessKind");
    pub const BinaryOp: Column = Column::words::<facts::BinaryOp>("BinaryOp");
    pub const UnaryOp: Column = Column::words::<facts::UnaryOp>("UnaryOp");
    pub const Predicate: Column = Column::words::<facts::Predicate>("Predicate");
    pub const Effect: Column = Column::words::<facts::Effect>("Effect");
    pub const Limit: Column = Column::words::<analysis::Limit>("Limit");
    pub const Proof: Column = Column::words::<super::Proof>("Proof");
    pub const Verdict: Column = Column::words::<aliases::Verdict>("Verdict");
    pub const Cause: Column = Column::words::<reasons::Cause>("Cause");
    pub const Class: Column = Column::words::<reasons::Class>("Class");
    pub const Hindrance: Column = Column::words::<regions::Hindrance>("Hindrance");
    pub const Cast: Column = Column::Word { name: "Cast", words: || vec!["none", "sext", "zext", "trunc"] };
    pub const Sign: Column = Column::Word { name: "Sign", words: || vec!["signed", "unsigned"] };
    pub const Hazard: Column = Column::words::<super::Hazard>("Hazard");
    pub const Parallelism: Column = Column::words::<super::Parallelism>("Parallelism");
    pub const Interchange: Column = Column::words::<super::Interchange>("Interchange");
}

macro_rules! words {
    ($($name:ident { $($word:ident),* })*) => {$(
        /// As rule files know it.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, strum::EnumIter, strum::IntoStaticStr)]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($word),* }
    )*};
}

words! {
    Hazard { Flow, Anti, Output }
    Proof { Open, ByMetadata, Proved }
    Parallelism { Parallel, Reduction, Vectorisable, Blocked }
    Interchange { Legal, LegalAfterSplitting, Blocked }
}
