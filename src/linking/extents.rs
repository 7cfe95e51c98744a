//! A summary with the touches as ranges in the arguments, from the function's scalar evolutions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Linked;
use crate::algebra::{Sign, bits};
use crate::analysis::{self, Analysis, Options};
use crate::facts::{AccessKind, Attribute, Effect, Flag, FunctionFacts, Memory};
use crate::model::{Access, Assumptions, Function, Node, Places, Scope, Value};
use crate::outline::{is_usual, position_of};
use crate::polyhedra::{Integer, Unknown};
use crate::rules::extents::Extents;
use crate::summary::{Behaviour, Extent, Id, Input, Polynomial, Root, Summary, Touch};

/// Of one object, for reading or for writing.
const MAX_EXTENTS: usize = 8;

pub fn refined(linked: &Linked, id: Id, facts: &FunctionFacts) -> Summary {
    let mut summary = linked.function(id).summary.clone();
    analysis::analyze(facts, Options::for_addresses(), |analysis| {
        if always_ends(analysis) {
            summary.behaviours.retain(|it| it.0 != Behaviour::MayNotReturn);
        }
        summary.extents = extents(analysis, &summary).unwrap_or_default();
    });
    summary
}

fn always_ends(analysis: &Analysis<'_>) -> bool {
    let function = analysis.function;
    let mut doubtful =
        function.facts.flag.iter().filter(|row| row.1 == Flag::MayNotReturn).map(|row| function.value(row.0));
    let only_fails =
        |it: Value<'_>| it.behaves(Behaviour::Summarised) && !it.behaves(Behaviour::MayNotReturn);
    !function.has_stray_cycle()
        && analysis.loops.iter().all(|it| it.upper_bound().is_some())
        && doubtful.all(|it| !it.is_live() || !is_usual(it) || only_fails(it))
}

/// The accesses to each root, with their objects. `None` stands for a call that may touch any part of it.
type Groups<'a> = FxHashMap<(Root, Effect), Vec<Option<(Access<'a>, Value<'a>)>>>;

fn groups<'a>(analysis: &Analysis<'a>, places: &Places<'a>, reads_anywhere: bool) -> Option<Groups<'a>> {
    let (function, mut groups) = (analysis.function, Groups::default());
    let mut add = |pointer: Value<'a>, effect: Effect, access: Option<Access<'a>>| {
        let object = places.object(pointer);
        let global =
            function.facts.added.symbols.iter().find(|it| it.0 == object.id).map(|it| Root::Global(it.1));
        let is_own = object.opcode() == "alloca"
            || object.is(Attribute::Byval)
            || object.block().is_some() && object.is(Attribute::Noalias);
        let is_idle = is_own || object.behaves(Behaviour::LocatesErrno) || object.constant().is_some();
        match position_of(object).filter(|_| !is_own).map(Root::Argument).or(global) {
            Some(root) => groups.entry((root, effect)).or_default().push(
                access
                    .filter(|_| places.place(pointer).is_true || places.place(pointer).terms.is_none())
                    .map(|it| (it, object)),
            ),
            None if is_idle || effect == Effect::Read && reads_anywhere => {}
            None => return None,
        }
        Some(())
    };
    for access in analysis
        .accesses
        .iter()
        .map(|it| it.access)
        .chain(analysis.touches.iter().copied())
        .filter(|it| is_usual(it.instruction))
    {
        let is_placed = access.is_forward() && access.by_call.is_none_or(|it| it.length.is_some());
        add(
            access.pointer,
            if access.may_write() { Effect::Write } else { Effect::Read },
            Some(access).filter(|_| is_placed),
        )?;
    }
    for &(call, _, effect) in function.facts.memory_effect.iter().filter(|row| row.1 == Memory::Arguments) {
        let call = function.value(call);
        if call.is_live() && is_usual(call) && !call.has(Flag::Lifetime) && !call.behaves(Behaviour::Assumed)
        {
            call.arguments().filter(|it| it.1.is_pointer()).try_for_each(|it| add(it.1, effect, None))?;
        }
    }
    Some(groups)
}

fn polynomial<'a>(x: Integer<'a>, function: &'a Function<'a>) -> Option<Polynomial> {
    let factor = |atom| match Unknown::from(atom) {
        Unknown::Parameter(it, sign) => {
            let value = function.value_of(it.as_atom()?)?;
            let cell =
                function.facts.added.cells.iter().find(|it| it.0 == value.id).map(|it| Input::Cell(it.1));
            Some((position_of(value).map(Input::Argument).or(cell)?, sign))
        }
        _ => None,
    };
    let terms = x.terms().map(|(coefficient, atoms)| {
        Some((coefficient, atoms.iter().copied().map(factor).collect::<Option<_>>()?))
    });
    terms.chain((x.constant_term() != 0).then(|| Some((x.constant_term(), Vec::new())))).collect()
}

/// Whether a loop that runs before each return stores side by side, and so often that it leaves none of the bytes out.
fn fills<'a>(analysis: &Analysis<'a>, store: Access<'a>, bytes: Integer<'a>) -> bool {
    let function = analysis.function;
    let written = || {
        let l = store
            .loops()
            .exactly_one()
            .ok()
            .filter(|l| l.always_runs(store.block) && store.kind == Some(AccessKind::Store))?;
        let (size, step) = (store.size()?, store.address.line(l.counter())?.step.signed_constant()?);
        let mut returns = function.live_values().filter(|it| it.opcode() == "ret").filter_map(Value::block);
        (step.unsigned_abs() == size.into()
            && store.by_call.is_none()
            && returns.all(|it| l.header().dominates(it)))
        .then_some(())?;
        let count = (analysis.loops[l.id.index()].count?.0, Assumptions::NONE);
        let (back_edges, assumed) = Scope::of(l).read(count, Some(Sign::Unsigned), Node::Loop(l))?;
        Some(assumed.is_empty() && l.header().proves(back_edges.times(size.into()) - bytes))
    };
    written() == Some(true)
}

fn extents<'a>(analysis: &Analysis<'a>, summary: &Summary) -> Option<Vec<Extent>> {
    let (function, touches, mut rules) = (analysis.function, &summary.touches, Extents::default());
    let places = Places::rough(function);
    let groups = groups(analysis, &places, summary.has(Behaviour::ReadsAnywhere))?;
    let is_vague = |key: &(Root, Effect)| {
        touches.iter().any(|it| (it.root, it.effect) == *key && it.span.size().is_none())
    };
    rules.access = groups.iter().filter(|it| is_vague(it.0)).flat_map(|it| it.1).flatten().copied().collect();
    let rules = rules.solved(function);
    let found =
        rules.extent.iter().map(|&(access, start, end)| (access, (start, end))).into_grouping_map().min();
    let of_group = |&Touch { root, effect, .. }: &Touch| {
        let accesses = groups.get(&(root, effect)).filter(|_| is_vague(&(root, effect)))?;
        // Those whose ends differ by constants are one.
        let mut joined: Vec<(Integer<'a>, Integer<'a>, u128)> = Vec::new();
        for access in accesses {
            let (access, (start, end)) = access.and_then(|it| Some((it.0, *found.get(&it.0)?)))?;
            let scale =
                bits::gcd(places.place(access.pointer).stride.into(), start.without_constant().content());
            match joined
                .iter_mut()
                .find_map(|it| Some(((start - it.0).constant()?, (end - it.1).constant()?, it)))
            {
                Some((earlier, later, it)) => {
                    *it = (it.0.plus(earlier.min(0)), it.1.plus(later.max(0)), bits::gcd(it.2, scale))
                }
                None => joined.push((start, end, scale)),
            }
        }
        let extent = |&(start, end, scale): &(Integer<'a>, Integer<'a>, u128)| {
            let ends = (start, end);
            let (start, length) = (polynomial(start, function)?, polynomial(end - start, function)?);
            let fills = accesses
                .iter()
                .flatten()
                .any(|it| found.get(&it.0) == Some(&ends) && fills(analysis, it.0, ends.1 - ends.0));
            Some(Extent { root, effect, start, length, scale: u64::try_from(scale).ok()?.max(1), fills })
        };
        joined.iter().map(extent).collect::<Option<Vec<_>>>().filter(|it| it.len() <= MAX_EXTENTS)
    };
    let alike = touches.chunk_by(|a, b| (a.root, a.effect) == (b.root, b.effect));
    Some(alike.filter_map(|it| of_group(&it[0])).flatten().collect())
}
