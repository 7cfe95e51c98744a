//! Regions, obstacles and subscripts in the record.

use serde::Serialize;

use super::assumptions::{AssumptionEntry, assumptions};
use super::{FaultEntry, calls, fault};
use crate::Notation;
use crate::analysis::{AccessFindings, Region, Statement};
use crate::facts::MAX_WIDTH;
use crate::isl::Isl;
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    call_touches: Vec<MapEntry>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct MapEntry {
    access: Option<u32>,
    touch: Option<u32>,
    map: String,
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

pub fn region<'a>(region: &Region<'a>) -> RegionEntry {
    let (function, isl) = (region.scope.function(), Isl::new(region, None));
    let statement = |it: &Statement<'a>| {
        let map = |&(access, found): &(_, _)| {
            let (access, touch) = calls::numbers(access);
            MapEntry { access, touch, map: isl.map(it, found) }
        };
        let (accesses, call_touches) = it.accesses.iter().map(map).partition(|it| it.access.is_some());
        StatementEntry {
            block: it.block.name().to_owned(),
            domain: isl.domain(it),
            exact: it.domain.is_exact,
            accesses,
            call_touches,
        }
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

pub(super) fn obstacle(&Obstacle { kind, culprit, expr }: &Obstacle<'_>) -> FaultEntry {
    let expression = expr.map(|expr| Notation::pointer(culprit.function, expr).text());
    FaultEntry { expression, ..fault(kind.into(), Some(culprit)) }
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
