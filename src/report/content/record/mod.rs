//! A function's exact answers, in the IR's names. The fields are the keys of JSON Lines.

mod assumptions;
mod calls;
mod dependences;
mod regions;

use itertools::{Either, Itertools};
use serde::{Serialize, Serializer};

use super::costs::{Costs, WorkEntry};
use crate::analysis::{AccessFindings, AliasFinding, Analysis, Depth, LoopFindings, Movement, Options};
use crate::model::{Loop, Value};
use crate::object::Object;
use crate::rules::reasons::Blame;
use crate::wording::{Place, exiting_blocks};
use crate::{Notation, SourceLocation};
use assumptions::{Answer, ConditionalEntry, conditional};

/// A number in a string, since JSON's readers round large ones.
struct Decimal<N>(N);

impl<N: itoa::Integer> Serialize for Decimal<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct Record {
    loops: Vec<LoopEntry>,
    values: Option<Vec<ValueEntry>>,
    accesses: Option<Vec<AccessEntry>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    call_touches: Vec<calls::TouchEntry>,
    aliases: Option<Vec<AliasEntry>>,
    aliases_by_metadata: Option<Vec<AliasEntry>>,
    regions: Option<Vec<regions::RegionEntry>>,
    limits: Vec<&'static str>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct LoopEntry {
    header: String,
    parent: Option<String>,
    location: Option<SourceLocation>,
    #[serialize_always]
    backedge_taken: Option<String>,
    rule: Option<&'static str>,
    symbolic_max_backedge_taken: Option<String>,
    max_backedge_taken: Option<Decimal<u128>>,
    trip_multiple: Option<Decimal<u128>>,
    conditional: Option<ConditionalEntry>,
    reason: Option<ReasonEntry>,
    may_overlap: Option<Vec<[String; 2]>>,
    affine_region: Option<bool>,
    region: Option<usize>,
    obstacles: Option<Vec<FaultEntry>>,
    #[serde(flatten)]
    concurrency: Option<dependences::ConcurrencyEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bounds_checks: Vec<CheckEntry>,
    work: Option<Object>,
}

#[derive(Serialize)]
struct CheckEntry {
    #[serde(flatten)]
    failure: InstructionEntry,
    removable: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ValueEntry {
    value: String,
    scev: String,
    signed: Option<[Decimal<i128>; 2]>,
    unsigned: Option<[Decimal<u128>; 2]>,
    known_zeros: Option<Decimal<u128>>,
    known_ones: Option<Decimal<u128>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct AccessEntry {
    block: String,
    index: u32,
    location: Option<SourceLocation>,
    kind: Option<&'static str>,
    size: Option<u64>,
    address: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    loops: Vec<MovementEntry>,
    array: Option<regions::ArrayEntry>,
    conditional: Option<ConditionalEntry>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct MovementEntry {
    header: String,
    class: &'static str,
    stride: Option<String>,
    reason: Option<ReasonEntry>,
}

#[derive(Serialize)]
struct ReasonEntry {
    cause: &'static str,
    #[serde(flatten)]
    culprit: InstructionEntry,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct InstructionEntry {
    value: Option<String>,
    block: Option<String>,
    index: Option<u32>,
}

/// An obstacle, a blocker or a caveat.
#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct FaultEntry {
    kind: &'static str,
    #[serde(flatten)]
    culprit: Option<InstructionEntry>,
    expression: Option<String>,
    #[serde(flatten)]
    ends: Option<dependences::Ends>,
    /// The statement at fault in a callee, after the calls that lead there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    in_callee: Vec<calls::SpotEntry>,
}

#[derive(Serialize)]
struct AliasEntry {
    first: u32,
    second: u32,
    verdict: &'static str,
    rule: &'static str,
}

impl Record {
    pub(super) fn add_work(&mut self, costs: &Costs) {
        self.loops
            .iter_mut()
            .zip(&costs.loops)
            .for_each(|(entry, cost)| entry.work = cost.work.as_ref().map(WorkEntry::object));
    }

    pub(super) fn of<'a>(analysis: &Analysis<'a>) -> Self {
        let function = analysis.function;
        let is_reported =
            |value: &Value<'a>| value.is_scalar() && value.block().is_some() && !value.name().is_empty();
        let (by_metadata, aliases) =
            analysis.aliases.iter().partition_map(|it| match it.rule.trusts_metadata() {
                true => Either::Left(alias(it)),
                false => Either::Right(alias(it)),
            });
        let exits = if function.facts.location.is_empty() { Vec::new() } else { exiting_blocks(function) };
        let place = |l: Loop<'a>| Place::of_loop(l, exits.get(l.id.index())?);
        let Options { depth, left_out, strict_aliasing, .. } = analysis.options;
        let values = || {
            let mut values = Vec::with_capacity(function.facts.value.len());
            values.extend(function.live_values().filter(is_reported).map(value));
            values
        };
        Record {
            loops: analysis.loops.iter().map(|it| natural_loop(it, place(it.of), analysis.options)).collect(),
            values: (!left_out.values).then(values),
            accesses: (!left_out.pairs || !left_out.strides)
                .then(|| analysis.accesses.iter().map(access).collect()),
            call_touches: analysis.touches.iter().filter(|_| !left_out.strides).map(calls::touch).collect(),
            aliases: (!left_out.pairs).then_some(aliases),
            aliases_by_metadata: (strict_aliasing && !left_out.pairs).then_some(by_metadata),
            regions: (depth >= Depth::Regions)
                .then(|| analysis.regions.iter().map(regions::region).collect()),
            limits: analysis.limits.iter().map(Into::into).collect(),
        }
    }
}

fn natural_loop<'a>(findings: &LoopFindings<'a>, place: Option<Place<'a>>, options: Options) -> LoopEntry {
    let (function, has_regions) = (findings.of.function, options.depth >= Depth::Regions);
    let typed = |count| Notation::typed(function, count).text();
    LoopEntry {
        header: findings.of.header().name().to_owned(),
        parent: findings.of.parent().map(|parent| parent.header().name().to_owned()),
        location: place.map(Into::into),
        backedge_taken: findings.count.map(|(count, _)| typed(count)),
        rule: findings.count.map(|(_, method)| method.into()),
        symbolic_max_backedge_taken: findings.upper_bound().map(typed),
        max_backedge_taken: findings.constant_max.map(Decimal),
        trip_multiple: findings.trip_multiple.map(Decimal),
        conditional: (findings.conditional.as_ref())
            .map(|it| conditional(it, Answer::BackedgeTaken(typed(it.answer)))),
        reason: findings.reason.map(reason),
        may_overlap: (!options.left_out.strides).then(|| {
            findings.may_overlap.iter().map(|&(a, b)| [a, b].map(|it| it.name().to_owned())).collect()
        }),
        affine_region: has_regions.then_some(findings.region.is_some()),
        region: findings.region,
        obstacles: has_regions.then(|| findings.obstacles.iter().map(regions::obstacle).collect()),
        concurrency: (options.depth >= Depth::Dependences).then(|| dependences::concurrency(findings)),
        work: None,
        bounds_checks: findings
            .bounds_checks
            .iter()
            .map(|&(call, removable)| CheckEntry { failure: instruction(call), removable })
            .collect(),
    }
}

fn value(value: Value<'_>) -> ValueEntry {
    let notation = if value.is_pointer() { Notation::pointer } else { Notation::integer };
    let range = value.is_integer().then(|| value.range()).filter(|range| !range.is_full());
    ValueEntry {
        value: value.name().to_owned(),
        scev: notation(value.function, value.evolution()).text(),
        signed: range.map(|it| [it.smin, it.smax].map(Decimal)),
        unsigned: range.map(|it| [it.umin, it.umax].map(Decimal)),
        known_zeros: range.map(|it| it.zeros).filter(|&bits| bits != 0).map(Decimal),
        known_ones: range.map(|it| it.ones).filter(|&bits| bits != 0).map(Decimal),
    }
}

fn access(findings: &AccessFindings<'_>) -> AccessEntry {
    let access = findings.access;
    let pointer = |address| Notation::pointer(access.block.function, address).text();
    AccessEntry {
        block: access.block.name().to_owned(),
        index: access.instruction.position(),
        location: findings.movements.first().and_then(|_| Place::of(access.instruction)).map(Into::into),
        kind: access.kind.map(Into::into),
        size: access.size(),
        address: Some(access.address).filter(|address| !address.is_nameless()).map(pointer),
        loops: findings.movements.iter().map(movement).collect(),
        array: regions::array(findings),
        conditional: (findings.conditional.as_ref())
            .map(|it| conditional(it, Answer::Address(pointer(it.answer)))),
    }
}

fn movement(movement: &Movement<'_>) -> MovementEntry {
    MovementEntry {
        header: movement.of.header().name().to_owned(),
        class: movement.class.into(),
        stride: movement.stride.map(|stride| Notation::integer(movement.of.function, stride).text()),
        reason: movement.reason.map(reason),
    }
}

fn reason(Blame { cause, culprit }: Blame<'_>) -> ReasonEntry {
    ReasonEntry { cause: cause.into(), culprit: instruction(culprit) }
}

fn instruction(culprit: Value<'_>) -> InstructionEntry {
    InstructionEntry {
        value: Some(culprit.name()).filter(|name| !name.is_empty()).map(str::to_owned),
        block: culprit.block().map(|block| block.name().to_owned()),
        index: culprit.block().map(|_| culprit.position()),
    }
}

fn fault(kind: &'static str, culprit: Option<Value<'_>>) -> FaultEntry {
    FaultEntry {
        kind,
        culprit: culprit.map(instruction),
        expression: None,
        ends: None,
        in_callee: Vec::new(),
    }
}

fn alias(finding: &AliasFinding<'_>) -> AliasEntry {
    AliasEntry {
        first: finding.first.number,
        second: finding.second.number,
        verdict: finding.verdict.into(),
        rule: finding.rule.into(),
    }
}
