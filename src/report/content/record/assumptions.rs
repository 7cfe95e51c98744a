//! Assumptions, and the answers that rest on them, in the record.

use loopfacts_core::summary::Behaviour;
use serde::Serialize;

use super::calls::{SpotEntry, trail};
use super::{Decimal, InstructionEntry, instruction};
use crate::Notation;
use crate::algebra::Sign;
use crate::analysis::{Conditional, Proof};
use crate::facts::{MAX_WIDTH, Width};
use crate::model::ScevPredicate::{Definition, Multiple, NoError, NoWrap, Positive, Unchanged};
use crate::model::{Assumption, Entries, Function, Loop, Value};
use crate::polyhedra::Integer;
use crate::wording::{assumed_callee, trail_of};

#[derive(Serialize)]
pub struct ConditionalEntry {
    #[serde(flatten)]
    answer: Answer,
    assumptions: Vec<AssumptionEntry>,
    #[serde(flatten)]
    proof: ProofEntry,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    BackedgeTaken(String),
    Address(String),
}

#[derive(Serialize)]
pub struct AssumptionEntry {
    #[serde(flatten)]
    claim: Claim,
    #[serde(flatten)]
    proof: ProofEntry,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Claim {
    Unchanged {
        r#loop: String,
        value: String,
    },
    NoWrap {
        r#loop: String,
        expression: String,
        signed: bool,
    },
    Positive {
        r#loop: String,
        expression: String,
    },
    Multiple {
        r#loop: String,
        expression: String,
        of: Decimal<u128>,
    },
    NoOverlap {
        bases: [String; 2],
    },
    InvariantLoad {
        value: String,
    },
    InBounds {
        subscript: String,
        elements: String,
        size: String,
    },
    Conforms {
        array: String,
    },
    NonNegative {
        expression: String,
    },
    Fits {
        expression: String,
        bits: Decimal<Width>,
        signed: bool,
    },
    AddressFits {
        access: u32,
    },
    TouchFits {
        touch: u32,
    },
    Returns(InstructionEntry),
    Private {
        value: String,
    },
    NotNan(InstructionEntry),
    NoError {
        #[serde(flatten)]
        at: InstructionEntry,
        #[serde(skip_serializing_if = "Option::is_none")]
        callee: Option<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        in_callee: Vec<SpotEntry>,
    },
    Definition {
        #[serde(flatten)]
        at: InstructionEntry,
        function: String,
    },
    ErrnoUnread(InstructionEntry),
    DistinctRows {
        table: String,
    },
    DistinctIndices {
        table: String,
    },
    AscendingOffsets {
        table: String,
    },
    CombinedInOrder {
        expression: String,
    },
}

#[derive(Serialize)]
struct ProofEntry {
    proved: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    proved_by_metadata: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    proved_by_language: bool,
}

pub fn conditional(conditional: &Conditional<'_>, answer: Answer) -> ConditionalEntry {
    let all = conditional.assumptions.iter().map(|&(it, proof)| (Assumption::Scev(it), proof));
    let assumptions = assumptions(conditional.of.function, &all.collect::<Vec<_>>());
    ConditionalEntry { answer, assumptions, proof: proof(conditional.proof()) }
}

pub fn assumptions<'a>(function: &'a Function<'a>, all: &[(Assumption<'a>, Proof)]) -> Vec<AssumptionEntry> {
    all.iter().map(|&(it, how)| AssumptionEntry { claim: claim(function, it), proof: proof(how) }).collect()
}

fn claim<'a>(function: &'a Function<'a>, assumption: Assumption<'a>) -> Claim {
    let name = |value: Value<'a>| value.name().to_owned();
    let header = |l: Loop<'a>| l.header().name().to_owned();
    let typed = |expr| Notation::typed(function, expr).text();
    let wide = |number: Integer<'a>| typed(number.as_expr(MAX_WIDTH));
    match assumption {
        Assumption::Scev(Unchanged(l, load)) => Claim::Unchanged { r#loop: header(l), value: name(load) },
        Assumption::Scev(NoWrap(l, line, sign)) => {
            Claim::NoWrap { r#loop: header(l), expression: typed(line), signed: sign == Sign::Signed }
        }
        Assumption::Scev(Positive(l, expr)) => Claim::Positive { r#loop: header(l), expression: typed(expr) },
        Assumption::Scev(Multiple(l, expr, of)) => {
            Claim::Multiple { r#loop: header(l), expression: typed(expr), of: Decimal(of) }
        }
        Assumption::NoOverlap(a, b) => Claim::NoOverlap { bases: [name(a), name(b)] },
        Assumption::Invariant(load) => Claim::InvariantLoad { value: name(load) },
        Assumption::InBounds { subscript, span, size } => {
            Claim::InBounds { subscript: wide(subscript), elements: wide(span), size: wide(size) }
        }
        Assumption::Conforms(array) => Claim::Conforms { array: name(array) },
        Assumption::NonNegative(number) => Claim::NonNegative { expression: wide(number) },
        Assumption::Fits(fit) => {
            let signed = fit.sign == Sign::Signed;
            Claim::Fits { expression: wide(fit.number), bits: Decimal(fit.width), signed }
        }
        Assumption::AddressFits(access) => access
            .touch_number
            .map_or(Claim::AddressFits { access: access.number }, |touch| Claim::TouchFits { touch }),
        Assumption::Scev(NoError(_, call)) => {
            let in_callee = trail(trail_of(call, &[Behaviour::MayFail]));
            Claim::NoError { at: instruction(call), callee: call.callee().map(str::to_owned), in_callee }
        }
        Assumption::Scev(Definition(_, call)) => {
            Claim::Definition { at: instruction(call), function: assumed_callee(call).to_owned() }
        }
        Assumption::ErrnoUnread(call) => Claim::ErrnoUnread(instruction(call)),
        Assumption::Distinct(Entries::Rows, table) => Claim::DistinctRows { table: name(table) },
        Assumption::Distinct(Entries::Indices, table) => Claim::DistinctIndices { table: name(table) },
        Assumption::Distinct(Entries::Offsets, table) => Claim::AscendingOffsets { table: name(table) },
        Assumption::InOrder(phi) => Claim::CombinedInOrder { expression: name(phi) },
        Assumption::Returns(call) => Claim::Returns(instruction(call)),
        Assumption::Private(local) => Claim::Private { value: name(local) },
        Assumption::NotNan(comparison) => Claim::NotNan(instruction(comparison)),
    }
}

fn proof(proof: Proof) -> ProofEntry {
    ProofEntry {
        proved: proof.is_proved(),
        proved_by_metadata: proof == Proof::ByMetadata,
        proved_by_language: proof == Proof::ByLanguage,
    }
}
