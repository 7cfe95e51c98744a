//! The JSON Lines report: one object for a function. `docs/reports.md` describes the keys.

mod dependences;
mod regions;

use std::cell::RefCell;

use serde::{Serialize, Serializer};

use super::wording::{Place, exiting_blocks};
use super::{Notation, SourceLocation};
use crate::algebra::Sign;
use crate::analysis::{AccessFindings, AliasFinding, Analysis, Conditional, LoopFindings, Movement, Proof};
use crate::model::{Function, Loop, ScevPredicate, Value};
use crate::rules::reasons::Blame;

thread_local! {
    /// Kept from one function to the next, so that each line is allocated once, at its size.
    static LINE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static TEXT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Written as a string.
struct Text<'a>(Notation<'a>);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TEXT.with_borrow_mut(|text| {
            text.clear();
            self.0.write(text);
            serializer.serialize_str(text)
        })
    }
}

/// A number in a string, since JSON's readers round large ones.
struct Decimal<N>(N);

impl<N: itoa::Integer> Serialize for Decimal<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

/// A list that is made as it is written.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct FunctionEntry<'a, L, V, M, A> {
    function: &'a str,
    input: Option<String>,
    loops: L,
    values: V,
    accesses: M,
    aliases: A,
    aliases_by_metadata: Option<Vec<AliasEntry>>,
    regions: Vec<regions::RegionEntry<'a>>,
    limits: Vec<&'static str>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct LoopEntry<'a> {
    header: &'a str,
    parent: Option<&'a str>,
    location: Option<SourceLocation>,
    #[serialize_always]
    backedge_taken: Option<Text<'a>>,
    rule: Option<&'static str>,
    symbolic_max_backedge_taken: Option<Text<'a>>,
    max_backedge_taken: Option<Decimal<u128>>,
    trip_multiple: Option<Decimal<u128>>,
    conditional: Option<ConditionalEntry<'a>>,
    reason: Option<ReasonEntry<'a>>,
    may_overlap: Vec<[&'a str; 2]>,
    affine_region: bool,
    region: Option<usize>,
    obstacles: Vec<regions::ObstacleEntry<'a>>,
    #[serde(flatten)]
    concurrency: dependences::ConcurrencyEntry<'a>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ValueEntry<'a> {
    value: &'a str,
    scev: Text<'a>,
    signed: Option<[Decimal<i128>; 2]>,
    unsigned: Option<[Decimal<u128>; 2]>,
    known_zeros: Option<Decimal<u128>>,
    known_ones: Option<Decimal<u128>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct AccessEntry<'a> {
    block: &'a str,
    index: u32,
    location: Option<SourceLocation>,
    kind: Option<&'static str>,
    size: Option<u64>,
    address: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    loops: Vec<MovementEntry<'a>>,
    array: Option<regions::ArrayEntry<'a>>,
    conditional: Option<ConditionalEntry<'a>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct MovementEntry<'a> {
    header: &'a str,
    class: &'static str,
    stride: Option<Text<'a>>,
    reason: Option<ReasonEntry<'a>>,
}

#[derive(Serialize)]
struct ReasonEntry<'a> {
    cause: &'static str,
    #[serde(flatten)]
    culprit: InstructionEntry<'a>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct InstructionEntry<'a> {
    value: Option<&'a str>,
    block: Option<&'a str>,
    index: Option<u32>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ConditionalEntry<'a> {
    backedge_taken: Option<Text<'a>>,
    address: Option<Text<'a>>,
    assumptions: Vec<ScevPredicateEntry<'a>>,
    #[serde(flatten)]
    proof: ProofEntry,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ScevPredicateEntry<'a> {
    kind: &'static str,
    r#loop: &'a str,
    value: Option<&'a str>,
    expression: Option<Text<'a>>,
    signed: Option<bool>,
    of: Option<Decimal<u128>>,
    #[serde(flatten)]
    proof: ProofEntry,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ProofEntry {
    proved: bool,
    proved_by_metadata: Option<bool>,
}

#[derive(Serialize)]
struct AliasEntry {
    first: u32,
    second: u32,
    verdict: &'static str,
    rule: &'static str,
}

pub(super) fn render<'a>(analysis: &Analysis<'a>, input_name: &str) -> String {
    let function = analysis.function;
    let is_reported =
        |value: &Value<'a>| value.is_scalar() && value.block().is_some() && !value.name().is_empty();
    let aliases = |by_metadata: bool| {
        analysis.aliases.iter().filter(move |it| it.rule.trusts_metadata() == by_metadata).map(alias)
    };
    let exits = if function.facts.location.is_empty() { Vec::new() } else { exiting_blocks(function) };
    let place = |l: Loop<'a>| Place::of_loop(l, exits.get(l.id.index())?);
    let entry = FunctionEntry {
        function: function.facts.function_name(),
        input: Some(input_name.to_owned()).filter(|name| !name.is_empty()),
        loops: Each(|| analysis.loops.iter().map(|it| natural_loop(it, place(it.of)))),
        values: Each(|| function.live_values().filter(is_reported).map(value)),
        accesses: Each(|| analysis.accesses.iter().map(access)),
        aliases: Each(|| aliases(false)),
        aliases_by_metadata: analysis.options.strict_aliasing.then(|| aliases(true).collect()),
        regions: analysis.regions.iter().map(regions::region).collect(),
        limits: analysis.limits.iter().map(Into::into).collect(),
    };
    LINE.with_borrow_mut(|line| {
        line.clear();
        serde_json::to_writer(&mut *line, &entry).expect("all keys are strings");
        line.push(b'\n');
        String::from_utf8(line.clone()).expect("JSON is UTF-8")
    })
}

fn natural_loop<'a>(findings: &LoopFindings<'a>, place: Option<Place<'a>>) -> LoopEntry<'a> {
    let function = findings.of.function;
    let typed = |count| Text(Notation::typed(function, count));
    LoopEntry {
        header: findings.of.header().name(),
        parent: findings.of.parent().map(|parent| parent.header().name()),
        location: place.map(Into::into),
        backedge_taken: findings.count.map(|(count, _)| typed(count)),
        rule: findings.count.map(|(_, method)| method.into()),
        symbolic_max_backedge_taken: findings.upper_bound().map(typed),
        max_backedge_taken: findings.constant_max.map(Decimal),
        trip_multiple: findings.trip_multiple.map(Decimal),
        conditional: (findings.conditional.as_ref())
            .map(|it| ConditionalEntry { backedge_taken: Some(typed(it.answer)), ..conditional(it) }),
        reason: findings.reason.map(reason),
        may_overlap: findings.may_overlap.iter().map(|(a, b)| [a.name(), b.name()]).collect(),
        affine_region: findings.region.is_some(),
        region: findings.region,
        obstacles: findings.obstacles.iter().map(regions::obstacle).collect(),
        concurrency: dependences::concurrency(findings),
    }
}

fn value(value: Value<'_>) -> ValueEntry<'_> {
    let notation = if value.is_pointer() { Notation::pointer } else { Notation::integer };
    let range = value.is_integer().then(|| value.range()).filter(|range| !range.is_full());
    ValueEntry {
        value: value.name(),
        scev: Text(notation(value.function, value.evolution())),
        signed: range.map(|it| [it.smin, it.smax].map(Decimal)),
        unsigned: range.map(|it| [it.umin, it.umax].map(Decimal)),
        known_zeros: range.map(|it| it.zeros).filter(|&bits| bits != 0).map(Decimal),
        known_ones: range.map(|it| it.ones).filter(|&bits| bits != 0).map(Decimal),
    }
}

fn access<'a>(findings: &AccessFindings<'a>) -> AccessEntry<'a> {
    let access = findings.access;
    let pointer = |address| Text(Notation::pointer(access.block.function, address));
    AccessEntry {
        block: access.block.name(),
        index: access.instruction.position(),
        location: findings.movements.first().and_then(|_| Place::of(access.instruction)).map(Into::into),
        kind: access.kind.map(Into::into),
        size: access.size(),
        address: Some(access.address).filter(|address| !address.is_nameless()).map(pointer),
        loops: findings.movements.iter().map(movement).collect(),
        array: regions::array(findings),
        conditional: (findings.conditional.as_ref())
            .map(|it| ConditionalEntry { address: Some(pointer(it.answer)), ..conditional(it) }),
    }
}

fn movement<'a>(movement: &Movement<'a>) -> MovementEntry<'a> {
    MovementEntry {
        header: movement.of.header().name(),
        class: movement.class.into(),
        stride: movement.stride.map(|stride| Text(Notation::integer(movement.of.function, stride))),
        reason: movement.reason.map(reason),
    }
}

fn reason(Blame { cause, culprit }: Blame<'_>) -> ReasonEntry<'_> {
    ReasonEntry { cause: cause.into(), culprit: instruction(culprit) }
}

fn instruction(culprit: Value<'_>) -> InstructionEntry<'_> {
    InstructionEntry {
        value: Some(culprit.name()).filter(|name| !name.is_empty()),
        block: culprit.block().map(|block| block.name()),
        index: culprit.block().map(|_| culprit.position()),
    }
}

fn conditional<'a>(conditional: &Conditional<'a>) -> ConditionalEntry<'a> {
    let function = conditional.of.function;
    ConditionalEntry {
        backedge_taken: None,
        address: None,
        assumptions: conditional
            .assumptions
            .iter()
            .map(|&(it, how)| scev_predicate(function, it, how))
            .collect(),
        proof: proof(conditional.proof()),
    }
}

fn scev_predicate<'a>(
    function: &'a Function<'a>,
    assumption: ScevPredicate<'a>,
    how: Proof,
) -> ScevPredicateEntry<'a> {
    let about = |kind: &'static str, expr: Option<_>| ScevPredicateEntry {
        kind,
        r#loop: assumption.about().header().name(),
        value: None,
        expression: expr.map(|expr| Text(Notation::typed(function, expr))),
        signed: None,
        of: None,
        proof: proof(how),
    };
    match assumption {
        ScevPredicate::Unchanged(_, load) => {
            ScevPredicateEntry { value: Some(load.name()), ..about("unchanged", None) }
        }
        ScevPredicate::NoWrap(_, line, sign) => {
            ScevPredicateEntry { signed: Some(sign == Sign::Signed), ..about("no_wrap", Some(line)) }
        }
        ScevPredicate::Positive(_, expr) => about("positive", Some(expr)),
        ScevPredicate::Multiple(_, expr, of) => {
            ScevPredicateEntry { of: Some(Decimal(of)), ..about("multiple", Some(expr)) }
        }
    }
}

fn proof(proof: Proof) -> ProofEntry {
    ProofEntry {
        proved: proof == Proof::Proved,
        proved_by_metadata: (proof == Proof::ByMetadata).then_some(true),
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
