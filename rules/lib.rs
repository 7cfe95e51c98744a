//! The rules. Each stage is one program: its root file lists the relations that come in, and the rule files.
//!
//! Above each rule stands the identity it uses, and when that holds. `program!` derives explanations from that text:
//! `docs/architecture.md` says how. The five crates do not use each other, so an edit rebuilds only one.

pub use ascent::Solved;
pub use nests::{dependences, regions};
pub use programs::{callers, extents, globals, memory, summaries};
pub use scalars::{counts, decompositions, forms, predicated, ranges, reasons, recurrences, structure};
pub use {aliases, reduction};

/// The named rules of each stage.
pub const STAGES: &[(&str, &[loopfacts_core::model::journal::Rule])] = &[
    ("memory", memory::Memory::RULES),
    ("structure", structure::Structure::RULES),
    ("ranges", ranges::Ranges::RULES),
    ("forms", forms::Forms::RULES),
    ("recurrences", recurrences::Recurrences::RULES),
    ("counts", counts::Counts::RULES),
    ("reasons", reasons::Reasons::RULES),
    ("predicated", predicated::Predicated::RULES),
    ("aliases", aliases::Aliases::RULES),
    ("regions", regions::Regions::RULES),
    ("dependences", dependences::Dependences::RULES),
];
