//! Regions, obstacles, subscripts and assumptions in the record.

use serde::Serialize;

use super::{Decimal, InstructionEntry, ProofEntry, ScevPredicateEntry, instruction, proof, scev_predicate};
use crate::Notation;
use crate::algebra::Sign;
use crate::analysis::{AccessFindings, Proof, Region, Statement};
use crate::facts::{MAX_WIDTH, Width};
use crate::isl::Isl;
use crate::model::{Assumption, Function};
use crate::polyhedra::Integer;
use crate::rules::regions::Obstacle;

#[derive(Serialize)]
pub struct RegionEntry {
    entry: String,
    loops: Vec<String>,
    parameters: Vec<ParameterEntry>,
    statements: Vec<StatementEntry>,
    assumptions: Vec<AssumptionEntry>,
}

#[derive(Serialize)]
struct ParameterEntry {
    name: String,
    expression: String,
}

#[derive(Serialize)]
struct StatementEntry {
    block: String,
    domain: String,
    exact: bool,
    accesses: Vec<MapEntry>,
}

#[derive(Serialize)]
struct MapEntry {
    access: u32,
    map: String,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct ObstacleEntry {
    kind: &'static str,
    #[serde(flatten)]
    culprit: InstructionEntry,
    expression: Option<String>,
}

#[derive(Serialize)]
pub struct ArrayEntry {
    base: String,
    element_size: u64,
    member_offset: u64,
    sizes: Vec<String>,
    subscripts: Vec<String>,
    /// A row for each subscript, and a column for each of the loops.
    coefficients: Vec<Vec<String>>,
    loops: Vec<String>,
    assumptions: Vec<AssumptionEntry>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum AssumptionEntry {
    Scev(ScevPredicateEntry),
    Other {
        #[serde(flatten)]
        statement: AssumptionStatement,
        #[serde(flatten)]
        proof: ProofEntry,
    },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum AssumptionStatement {
    NoOverlap { bases: [String; 2] },
    InvariantLoad { value: String },
    InBounds { subscript: String, elements: String, size: String },
    NonNegative { expression: String },
    Fits { expression: String, bits: Decimal<Width>, signed: bool },
    AddressFits { access: u32 },
    Returns(InstructionEntry),
    Private { value: String },
    NotNan(InstructionEntry),
}

pub(super) fn assumptions<'a>(
    function: &'a Function<'a>,
    all: &[(Assumption<'a>, Proof)],
) -> Vec<AssumptionEntry> {
    let wide = |number: Integer<'a>| Notation::typed(function, number.as_expr(MAX_WIDTH)).text();
    let entry = |&(assumption, how): &(Assumption<'a>, Proof)| {
        let statement = match assumption {
            Assumption::Scev(it) => return AssumptionEntry::Scev(scev_predicate(function, it, how)),
            Assumption::NoOverlap(a, b) => {
                AssumptionStatement::NoOverlap { bases: [a.name().to_owned(), b.name().to_owned()] }
            }
            Assumption::Invariant(load) => {
                AssumptionStatement::InvariantLoad { value: load.name().to_owned() }
            }
            Assumption::InBounds { subscript, span, size } => AssumptionStatement::InBounds {
                subscript: wide(subscript),
                elements: wide(span),
                size: wide(size),
            },
            Assumption::NonNegative(number) => AssumptionStatement::NonNegative { expression: wide(number) },
            Assumption::Fits(fit) => AssumptionStatement::Fits {
                expression: wide(fit.number),
                bits: Decimal(fit.width),
                signed: fit.sign == Sign::Signed,
            },
            Assumption::AddressFits(access) => AssumptionStatement::AddressFits { access: access.number },
            Assumption::Returns(call) => AssumptionStatement::Returns(instruction(call)),
            Assumption::Private(local) => AssumptionStatement::Private { value: local.name().to_owned() },
            Assumption::NotNan(comparison) => AssumptionStatement::NotNan(instruction(comparison)),
        };
        AssumptionEntry::Other { statement, proof: proof(how) }
    };
    all.iter().map(entry).collect()
}

pub fn region<'a>(region: &Region<'a>) -> RegionEntry {
    let (function, isl) = (region.scope.function(), Isl::new(region, None));
    let statement = |it: &Statement<'a>| StatementEntry {
        block: it.block.name().to_owned(),
        domain: isl.domain(it),
        exact: it.domain.is_exact,
        accesses: it
            .accesses
            .iter()
            .map(|&(access, found)| MapEntry { access: access.number, map: isl.map(it, found) })
            .collect(),
    };
    let parameter = |(number, name): &(Integer<'a>, String)| ParameterEntry {
        name: name.clone(),
        expression: Notation::typed(function, number.as_expr(MAX_WIDTH)).text(),
    };
    RegionEntry {
        entry: region.scope.entry.block().name().to_owned(),
        loops: region.loops.iter().map(|l| l.header().name().to_owned()).collect(),
        parameters: isl.parameters.iter().map(parameter).collect(),
        statements: region.statements.iter().map(statement).collect(),
        assumptions: assumptions(function, &region.assumptions),
    }
}

pub fn obstacle(&Obstacle { kind, culprit, expr }: &Obstacle<'_>) -> ObstacleEntry {
    let expression = expr.map(|expr| Notation::pointer(culprit.function, expr).text());
    ObstacleEntry { kind: kind.into(), culprit: instruction(culprit), expression }
}

pub fn array<'a>(findings: &AccessFindings<'a>) -> Option<ArrayEntry> {
    let (access, found) = (findings.access, findings.subscripted.as_ref()?);
    let (function, whole) = (access.block.function, found.subscripts);
    let write =
        |&number: &Integer<'a>| Notation::integer(function, number.as_expr(access.address.width())).text();
    let mut loops: Vec<_> = found.scope.loops_at(access.block).collect();
    loops.reverse();
    let row =
        |subscript: &Integer<'a>| loops.iter().map(|l| write(&subscript.coefficient(l.counter()))).collect();
    Some(ArrayEntry {
        base: whole.base.name().to_owned(),
        element_size: whole.element as u64,
        member_offset: whole.member as u64,
        sizes: whole.sizes.iter().map(write).collect(),
        subscripts: whole.subscripts.iter().map(write).collect(),
        coefficients: whole.subscripts.iter().map(row).collect(),
        loops: loops.iter().map(|l| l.header().name().to_owned()).collect(),
        assumptions: assumptions(function, &found.assumptions),
    })
}
