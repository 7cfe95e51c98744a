//! A function's exact answers, in the IR's names, as the entries of JSON Lines.

mod assumptions;
mod calls;
mod dependences;
mod regions;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::costs::{Costs, WorkEntry};
use crate::analysis::{AccessFindings, AliasFinding, Analysis, Depth, LoopFindings, Movement, Options};
use crate::model::{Loop, Value};
use crate::object::Object;
use crate::rules::reasons::Blame;
use crate::wording::{Place, exiting_blocks};
use crate::{Notation, SourceLocation};
use assumptions::conditional;

/// Most records are shorter, and so are allocated once.
const USUAL_BYTES_PER_VALUE: usize = 256;

/// A number in a string, since JSON's readers round large ones.
struct Decimal<N>(N);

impl<N: itoa::Integer> Serialize for Decimal<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

fn word(it: impl Into<&'static str>) -> &'static str {
    it.into()
}

pub(super) fn of<'a>(analysis: &Analysis<'a>, costs: Option<&Costs>) -> Object {
    let (function, options) = (analysis.function, analysis.options);
    let Options { depth, left_out, strict_aliasing, .. } = options;
    let exits = if function.facts.location.is_empty() { Vec::new() } else { exiting_blocks(function) };
    let place = |l: Loop<'a>| Place::of_loop(l, exits.get(l.id.index())?);
    let work = |l: Loop<'a>| costs?.loops.get(l.id.index())?.work.as_ref();
    let is_reported =
        |value: &Value<'a>| value.is_scalar() && value.block().is_some() && !value.name().is_empty();
    let aliases = |by_metadata: bool| {
        analysis.aliases.iter().filter(move |it| it.rule.trusts_metadata() == by_metadata)
    };

    let mut out = Object::with_capacity(USUAL_BYTES_PER_VALUE * function.facts.value.len());
    out.list("loops", &analysis.loops, |out, it| {
        natural_loop(out, it, place(it.of), options);
        out.maybe("work", work(it.of).map(WorkEntry::object));
    });
    if !left_out.values {
        out.list("values", function.live_values().filter(is_reported), value);
    }
    if !left_out.pairs || !left_out.strides {
        out.list("accesses", &analysis.accesses, access);
    }
    if !left_out.strides {
        out.list_if_any("call_touches", &analysis.touches, calls::touch);
    }
    if !left_out.pairs {
        out.list("aliases", aliases(false), alias);
    }
    if !left_out.pairs && strict_aliasing {
        out.list("aliases_by_metadata", aliases(true), alias);
    }
    if depth >= Depth::Regions {
        out.list("regions", &analysis.regions, regions::region);
    }
    out.put("limits", analysis.limits.iter().map(word).collect_vec());
    out
}

fn natural_loop<'a>(
    out: &mut Object,
    findings: &LoopFindings<'a>,
    place: Option<Place<'a>>,
    options: Options,
) {
    let typed = |count| Notation::typed(findings.of.function, count);
    out.put("header", findings.of.header().name())
        .maybe("parent", findings.of.parent().map(|parent| parent.header().name()))
        .maybe("location", place.map(SourceLocation::from))
        .put("backedge_taken", findings.count.map(|(count, _)| typed(count)))
        .maybe("rule", findings.count.map(|(_, method)| word(method)))
        .maybe("symbolic_max_backedge_taken", findings.upper_bound().map(typed))
        .maybe("max_backedge_taken", findings.constant_max.map(Decimal))
        .maybe("trip_multiple", findings.trip_multiple.map(Decimal))
        .object("conditional", findings.conditional.as_ref(), |out, it| {
            conditional(out.put("backedge_taken", typed(it.answer)), it)
        })
        .object("reason", findings.reason, reason);
    if !options.left_out.strides {
        out.put("may_overlap", findings.may_overlap.iter().map(|(a, b)| [a.name(), b.name()]).collect_vec());
    }
    if options.depth >= Depth::Regions {
        out.put("affine_region", findings.region.is_some()).maybe("region", findings.region);
        out.list("obstacles", &findings.obstacles, regions::obstacle);
    }
    if options.depth >= Depth::Dependences {
        dependences::concurrency(out, findings);
    }
    out.list_if_any("bounds_checks", &findings.bounds_checks, |out, &(failure, is_removable)| {
        instruction(out, failure).put("removable", is_removable);
    });
}

fn value(out: &mut Object, value: Value<'_>) {
    let notation = if value.is_pointer() { Notation::pointer } else { Notation::integer };
    out.put("value", value.name()).put("scev", notation(value.function, value.evolution()));
    if let Some(range) = value.is_integer().then(|| value.range()).filter(|range| !range.is_full()) {
        let if_any = |bits: u128| (bits != 0).then_some(Decimal(bits));
        out.put("signed", [range.smin, range.smax].map(Decimal))
            .put("unsigned", [range.umin, range.umax].map(Decimal))
            .maybe("known_zeros", if_any(range.zeros))
            .maybe("known_ones", if_any(range.ones));
    }
}

fn access(out: &mut Object, findings: &AccessFindings<'_>) {
    let access = findings.access;
    let pointer = |address| Notation::pointer(access.block.function, address);
    let place = findings.movements.first().and_then(|_| Place::of(access.instruction));
    out.put("block", access.block.name())
        .put("index", access.instruction.position())
        .maybe("location", place.map(SourceLocation::from))
        .maybe("kind", access.kind.map(word))
        .maybe("size", access.size())
        .maybe("address", Some(access.address).filter(|address| !address.is_nameless()).map(pointer))
        .list_if_any("loops", &findings.movements, movement)
        .object("array", findings.subscripted.as_ref(), |out, it| regions::array(out, access, it))
        .object("conditional", findings.conditional.as_ref(), |out, it| {
            conditional(out.put("address", pointer(it.answer)), it)
        });
}

fn movement(out: &mut Object, movement: &Movement<'_>) {
    out.put("header", movement.of.header().name())
        .put("class", word(movement.class))
        .maybe("stride", movement.stride.map(|stride| Notation::integer(movement.of.function, stride)))
        .object("reason", movement.reason, reason);
}

fn reason(out: &mut Object, Blame { cause, culprit }: Blame<'_>) {
    instruction(out.put("cause", word(cause)), culprit);
}

fn instruction<'o>(out: &'o mut Object, it: Value<'_>) -> &'o mut Object {
    out.maybe("value", Some(it.name()).filter(|name| !name.is_empty()))
        .maybe("block", it.block().map(|block| block.name()))
        .maybe("index", it.block().map(|_| it.position()))
}

/// An obstacle, a blocker or a caveat.
fn fault<'o>(out: &'o mut Object, kind: &str, culprit: Option<Value<'_>>) -> &'o mut Object {
    culprit.into_iter().fold(out.put("kind", kind), instruction)
}

fn alias(out: &mut Object, finding: &AliasFinding<'_>) {
    out.put("first", finding.first.number)
        .put("second", finding.second.number)
        .put("verdict", word(finding.verdict))
        .put("rule", word(finding.rule));
}
