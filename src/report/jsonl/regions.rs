//! Regions, obstacles, subscripts and assumptions in the JSON Lines report.

use serde::Serialize;

use super::{
    Decimal, InstructionEntry, ProofEntry, ScevPredicateEntry, Text, instruction, proof, scev_predicate,
};
use crate::Notation;
use crate::algebra::Sign;
use crate::analysis::{AccessFindings, Proof, Region, Statement};
use crate::facts::{MAX_WIDTH, Width};
use crate::isl::Isl;
use crate::model::{Assumption, Function};
use crate::polyhedra::Integer;
use crate::rules::regions::Obstacle;

#[derive(Serialize)]
pub struct RegionEntry<'a> {
    entry: &'a str,
    loops: Vec<&'a str>,
    parameters: Vec<ParameterEntry<'a>>,
    statements: Vec<StatementEntry<'a>>,
    assumptions: Vec<AssumptionEntry<'a>>,
}

#[derive(Serialize)]
struct ParameterEntry<'a> {
    name: String,
    expression: Text<'a>,
}

#[derive(Serialize)]
struct StatementEntry<'a> {
    block: &'a str,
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
pub struct ObstacleEntry<'a> {
    kind: &'static str,
    #[serde(flatten)]
    culprit: InstructionEntry<'a>,
    expression: Option<Text<'a>>,
}

#[derive(Serialize)]
pub struct ArrayEntry<'a> {
    base: &'a str,
    element_size: u64,
    member_offset: u64,
    sizes: Vec<Text<'a>>,
    subscripts: Vec<Text<'a>>,
    /// A row for each subscript, and a column for each of the loops.
    coefficients: Vec<Vec<Text<'a>>>,
    loops: Vec<&'a str>,
    assumptions: Vec<AssumptionEntry<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum AssumptionEntry<'a> {
    Scev(ScevPredicateEntry<'a>),
    Other {
        #[serde(flatten)]
        statement: AssumptionStatement<'a>,
        #[serde(flatten)]
        proof: ProofEntry,
    },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum AssumptionStatement<'a> {
    NoOverlap { bases: [&'a str; 2] },
    InvariantLoad { value: &'a str },
    InBounds { subscript: Text<'a>, elements: Text<'a>, size: Text<'a> },
    NonNegative { expression: Text<'a> },
    Fits { expression: Text<'a>, bits: Decimal<Width>, signed: bool },
    AddressFits { access: u32 },
    Returns(InstructionEntry<'a>),
    Private { value: &'a str },
    NotNan(InstructionEntry<'a>),
}

fn written<'a>(function: &'a Function<'a>, number: Integer<'a>, width: Width) -> Text<'a> {
    Text(Notation::integer(function, number.as_expr(width)))
}

pub(super) fn assumptions<'a>(
    function: &'a Function<'a>,
    all: &[(Assumption<'a>, Proof)],
) -> Vec<AssumptionEntry<'a>> {
    let wide = |number: Integer<'a>| Text(Notation::typed(function, number.as_expr(MAX_WIDTH)));
    let entry = |&(assumption, how): &(Assumption<'a>, Proof)| {
        let statement = match assumption {
            Assumption::Scev(it) => return AssumptionEntry::Scev(scev_predicate(function, it, how)),
            Assumption::NoOverlap(a, b) => AssumptionStatement::NoOverlap { bases: [a.name(), b.name()] },
            Assumption::Invariant(load) => AssumptionStatement::InvariantLoad { value: load.name() },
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
            Assumption::Private(local) => AssumptionStatement::Private { value: local.name() },
            Assumption::NotNan(comparison) => AssumptionStatement::NotNan(instruction(comparison)),
        };
        AssumptionEntry::Other { statement, proof: proof(how) }
    };
    all.iter().map(entry).collect()
}

pub fn region<'a>(region: &Region<'a>) -> RegionEntry<'a> {
    let (function, isl) = (region.scope.function(), Isl::new(region, None));
    let statement = |it: &Statement<'a>| StatementEntry {
        block: it.block.name(),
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
        expression: Text(Notation::typed(function, number.as_expr(MAX_WIDTH))),
    };
    RegionEntry {
        entry: region.scope.entry.block().name(),
        loops: region.loops.iter().map(|l| l.header().name()).collect(),
        parameters: isl.parameters.iter().map(parameter).collect(),
        statements: region.statements.iter().map(statement).collect(),
        assumptions: assumptions(function, &region.assumptions),
    }
}

pub fn obstacle<'a>(&Obstacle { kind, culprit, expr }: &Obstacle<'a>) -> ObstacleEntry<'a> {
    let expression = expr.map(|expr| Text(Notation::pointer(culprit.function, expr)));
    ObstacleEntry { kind: kind.into(), culprit: instruction(culprit), expression }
}

pub fn array<'a>(findings: &AccessFindings<'a>) -> Option<ArrayEntry<'a>> {
    let (access, found) = (findings.access, findings.subscripted.as_ref()?);
    let (function, whole) = (access.block.function, found.subscripts);
    let write = |&number: &Integer<'a>| written(function, number, access.address.width());
    let mut loops: Vec<_> = found.scope.loops_at(access.block).collect();
    loops.reverse();
    let row =
        |subscript: &Integer<'a>| loops.iter().map(|l| write(&subscript.coefficient(l.counter()))).collect();
    Some(ArrayEntry {
        base: whole.base.name(),
        element_size: whole.element as u64,
        member_offset: whole.member as u64,
        sizes: whole.sizes.iter().map(write).collect(),
        subscripts: whole.subscripts.iter().map(write).collect(),
        coefficients: whole.subscripts.iter().map(row).collect(),
        loops: loops.iter().map(|l| l.header().name()).collect(),
        assumptions: assumptions(function, &found.assumptions),
    })
}
