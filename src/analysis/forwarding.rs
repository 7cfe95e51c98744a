//! Runs the memory rules in rounds, and adds what loads give to the facts.

use bumpalo::Bump;
use itertools::Itertools;
use loopfacts_core::sorting::{sorted_by_ids, sorted_by_key};
use loopfacts_core::summary::{Behaviour, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::lifted;
use crate::algebra::{Algebra, Range};
use crate::facts::{self, AccessKind, Editor, FunctionFacts, Type, UnaryOp};
use crate::model::{Change, Function, Kind, Place, Places, Target, Value, Version, Versions, rows_with};
use crate::rules::Solved;
use crate::rules::memory::{
    Bytes, Counter, Memory, Reading, Search, SearchRecord, Source, Write, WriteRecord,
};

/// Each round sees through one more load of a chain such as `a->b->c`.
const MAX_ROUNDS: usize = 6;
/// How many versions of memory one search goes back, and all those of a function together.
const REACH: std::ops::RangeInclusive<usize> = 16..=256;
const TOTAL_REACH: usize = 1 << 17;

/// A plain load or store of a scalar.
#[derive(Clone, Copy)]
struct Use<'a> {
    instruction: Value<'a>,
    pointer: Value<'a>,
    /// The load itself, or what is stored.
    value: Value<'a>,
    /// The version of memory after it.
    version: Version,
}

/// The same in one round, with the nearest use of its cell that dominates it.
struct Placed<'a> {
    cell: Bytes<'a>,
    number: usize,
    earlier: Option<usize>,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    loaded: Vec<(Value<'a>, Source<'a>)>,
    within: Vec<(Value<'a>, Range)>,
    counters: Vec<(Value<'a>, Counter<'a>)>,
    is_cut_short: bool,
}

struct Forwarding<'a> {
    function: &'a Function<'a>,
    places: Places<'a>,
    versions: Versions<'a>,
    /// Each after those that dominate it.
    uses: Vec<Use<'a>>,
    /// By use: whether its value is found, and the earlier use with which it was last sought.
    settled: Vec<bool>,
    tried: Vec<Option<Option<usize>>>,
    found: Found<'a>,
}

/// The facts with what their loads give.
pub fn with_loaded_values(facts: FunctionFacts) -> FunctionFacts {
    let has_source = facts.access.len() > 1
        || !facts.added.contents.is_empty()
        || facts.added.behaviours.iter().any(|row| row.1 == Behaviour::Zeroes);
    if !has_source || !facts.access.iter().any(|row| row.1 == AccessKind::Load) {
        return facts;
    }
    let edits = {
        let arena = Bump::with_capacity(200 * facts.value.len());
        let algebra = Algebra::new(&arena, 0);
        Edits::of(search(&Function::new(&facts, &algebra)))
    };
    edits.applied(facts)
}

/// The memory rules, run for all the writes that may reach each load.
pub fn reaching_writes<'a>(function: &'a Function<'a>) -> Solved<Memory<'a>> {
    let all = Forwarding::new(function);
    let (mut rules, writes) = all.rules(&FxHashSet::default());
    // Without its indices, a write that steps back would seem to stay after a cell.
    for write in writes {
        let Change::Write(_, target) = write.change else { continue };
        rules.index.extend(all.places.indices(target.pointer).map(|it| (Write(write), it)));
    }
    let is_read = |kind: AccessKind| {
        matches!(kind, AccessKind::Load | AccessKind::MemcpyRead | AccessKind::MemmoveRead)
    };
    for (load, _, pointer) in lifted(function, &function.facts.access).filter(|row| is_read(row.1)) {
        let Some(block) = load.block() else { continue };
        let (cell, start) = (all.bytes(load.target(pointer)), all.versions.at(block, load.position()));
        let search =
            |cell| SearchRecord { reach: *REACH.end() as u32, ..all.search(writes, load, cell, start, None) };
        rules.traced.push((Search::new(search(cell)), Search::new(search(Bytes { place: None, ..cell }))));
    }
    rules.solved(function)
}

pub(super) fn search<'a>(function: &'a Function<'a>) -> Found<'a> {
    let mut all = Forwarding::new(function);
    let mut placed = all.placed();
    for _ in 0..MAX_ROUNDS {
        if !all.find_values(&placed) {
            break;
        }
        all.places.renew();
        placed = all.placed();
    }
    all.find_counters(&placed);
    all.found
}

fn uses<'a>(function: &'a Function<'a>, places: &Places<'a>, versions: &Versions<'a>) -> Vec<Use<'a>> {
    let facts = function.facts;
    let plain = |(instruction, kind, pointer): (Value<'a>, AccessKind, Value<'a>)| {
        let value = match kind {
            AccessKind::Load => instruction,
            AccessKind::Store => {
                function.value(rows_with(&facts.stored_value, instruction.id, |row| row.0).first()?.1)
            }
            _ => return None,
        };
        // No summary lists its writes to `errno` as touches.
        let is_plain = value.is_scalar()
            && !instruction.is_ordered()
            && !places.object(pointer).behaves(Behaviour::LocatesErrno);
        let version = versions.at(instruction.block()?, instruction.position() + 1);
        is_plain.then_some(Use { instruction, pointer, value, version })
    };
    let order = |Use { instruction, .. }: &Use<'a>| {
        [
            0,
            instruction.block().map_or(0, |it| function.flow.dominators.preorder(it.id)),
            instruction.position(),
        ]
    };
    sorted_by_ids(lifted(function, &facts.access).filter_map(plain), order)
}

impl<'a> Forwarding<'a> {
    fn new(function: &'a Function<'a>) -> Self {
        let (places, versions) = (Places::of(function), Versions::of(function));
        let uses = uses(function, &places, &versions);
        let (settled, tried) = (vec![false; uses.len()], vec![None; uses.len()]);
        Forwarding { function, places, versions, uses, settled, tried, found: Found::default() }
    }

    fn bytes(&self, Target { pointer, span }: Target<'a>) -> Bytes<'a> {
        let (place, object) = (self.places.place(pointer), self.places.object(pointer));
        let place =
            span.start.and_then(|start| Some(Place { offset: place.offset.checked_add(start)?, ..place }));
        Bytes {
            place,
            size: span.size(),
            object,
            kind: self.places.kind(object),
            escape: self.places.escape(object),
        }
    }

    fn placed(&self) -> Vec<Placed<'a>> {
        let mut latest = FxHashMap::with_capacity_and_hasher(self.uses.len(), Default::default());
        let mut all: Vec<Placed<'a>> = Vec::with_capacity(self.uses.len());
        for (at, it) in self.uses.iter().enumerate() {
            let cell = self.bytes(it.instruction.target(it.pointer));
            let key = (cell.place.map(|it| (it.base, it.terms, it.offset)), cell.size);
            let last = latest.insert(key, at);
            let earlier = std::iter::successors(last, |&it| all[it].earlier)
                .find(|&other| self.uses[other].instruction.precedes(it.instruction));
            all.push(Placed { cell, number: last.map_or(at, |it| all[it].number), earlier });
        }
        all
    }

    fn reading(&self, value: Value<'a>) -> Option<&'a Reading<'a>> {
        let row = rows_with(&self.function.facts.access, value.id, |row| row.0).first();
        let pointer =
            self.function.value(row.filter(|row| row.1 == AccessKind::Load && !value.is_ordered())?.2);
        Some(self.function.algebra.arena().alloc((value, self.bytes(value.target(pointer)))))
    }

    fn write(&self, version: Version, change: Change<'a>) -> WriteRecord<'a> {
        let (function, at) = (self.function, change.instruction());
        let earlier = match change {
            // A block that ends in an error does not come back.
            Change::Merge(to) => {
                let from = to.predecessors().filter(|it| it.error().is_none() || to.error().is_some());
                &*function
                    .algebra
                    .arena()
                    .alloc_slice_fill_iter(from.map(|it| self.versions.after(it)).collect_vec())
            }
            _ => function.list(&[self.versions.previous(version)]),
        };
        let none = WriteRecord {
            change,
            earlier,
            target: None,
            stored: None,
            is_zeroing: false,
            copied: None,
            loaded_object: None,
            loaded_index: None,
        };
        let Change::Write(_, target) = change else { return none };
        let (facts, bytes) = (function.facts, self.bytes(target));
        let own = rows_with(&facts.access, at.id, |row| row.0);
        let of_kind = |kinds: &[AccessKind]| {
            own.iter().find(|row| kinds.contains(&row.1) && !at.is_ordered()).map(|row| function.value(row.2))
        };
        let operand = |rows: &[(facts::Value, facts::Value)]| {
            rows_with(rows, at.id, |row| row.0).first().map(|row| function.value(row.1))
        };
        let source =
            of_kind(&[AccessKind::MemcpyRead, AccessKind::MemmoveRead]).map(|it| self.bytes(at.target(it)));
        let index = self.places.indices(target.pointer).exactly_one().ok().map(|it| match it.unary() {
            Some((UnaryOp::Sext, narrow)) => narrow,
            _ => it,
        });
        WriteRecord {
            target: Some(bytes),
            stored: of_kind(&[AccessKind::Store]).and_then(|_| operand(&facts.stored_value)),
            is_zeroing: of_kind(&[AccessKind::Memset]).and_then(|_| operand(&facts.opaque_use)?.constant())
                == Some(0)
                || target.pointer == at && at.behaves(Behaviour::Zeroes),
            copied: source.map(|it| &*function.algebra.arena().alloc(it)),
            loaded_object: Some(bytes.object)
                .filter(|_| bytes.kind == Kind::Foreign)
                .and_then(|it| self.reading(it)),
            loaded_index: index.and_then(|it| self.reading(it)),
            ..none
        }
    }

    /// The rules with all but their searches, which are for cells with these bases.
    fn rules(&self, bases: &FxHashSet<Value<'a>>) -> (Memory<'a>, &'a [WriteRecord<'a>]) {
        let changes =
            (0..).zip(self.versions.all()).map(|(version, it)| self.write(version, it)).collect_vec();
        let writes = &*self.function.algebra.arena().alloc_slice_fill_iter(changes);
        let mut rules = Memory::default();
        for write in writes.iter().filter(|it| {
            it.target.and_then(|it| it.place).is_some_and(|it| it.terms.is_some() && bases.contains(&it.base))
        }) {
            let Change::Write(_, target) = write.change else { continue };
            rules.index.extend(self.places.indices(target.pointer).map(|it| (Write(write), it)));
        }
        let value = |(load, source): &(Value<'a>, Source<'a>)| {
            if let Source::Value(it) = source { Some((*load, *it)) } else { None }
        };
        rules.equals = self.found.loaded.iter().filter_map(value).collect();
        rules.distinct = lifted(self.function, &self.function.facts.added.distinct)
            .flat_map(|(x, y)| [(x, y), (y, x)])
            .collect();
        (rules, writes)
    }

    fn search(
        &self,
        writes: &'a [WriteRecord<'a>],
        load: Value<'a>,
        cell: Bytes<'a>,
        start: Version,
        earlier: Option<usize>,
    ) -> SearchRecord<'a> {
        let earlier = earlier.map(|it| self.uses[it]);
        let pointee =
            |it: Use<'a>| (it.instruction, self.bytes(Target { pointer: it.value, span: Span::WHOLE }));
        SearchRecord {
            writes,
            load,
            cell,
            start,
            reach: (TOTAL_REACH / self.uses.len().max(1)).clamp(*REACH.start(), *REACH.end()) as u32,
            until: earlier.filter(|it| it.value == it.instruction).map(|it| (it.version, it.value)),
            expected: earlier.filter(|it| it.value.is_pointer() && load.is_pointer()).map(pointee),
            round: None,
            behind: None,
        }
    }

    /// Says whether another round may find more.
    fn find_values(&mut self, placed: &[Placed<'a>]) -> bool {
        let mut is_stored = vec![false; placed.len()];
        std::iter::zip(&self.uses, placed)
            .for_each(|(it, at)| is_stored[at.number] |= it.value != it.instruction);
        let is_bulk = |it: Value<'a>| it.length().is_some() || it.behaves(Behaviour::Zeroes);
        let filled = self.versions.all().filter_map(|it| match it {
            Change::Write(by, target) if is_bulk(by) => Some(self.places.place(target.pointer).base),
            _ => None,
        });
        let filled: FxHashSet<_> = filled.collect();
        let base = |at: usize| placed[at].cell.place.map(|it| it.base);
        let has_source = |at: usize| {
            let Placed { cell, number, earlier } = &placed[at];
            earlier.is_some()
                || is_stored[*number] && *number < at
                || cell.contents().is_some()
                || base(at).is_some_and(|it| filled.contains(&it))
        };
        let is_open = |at: usize| {
            self.uses[at].value == self.uses[at].instruction
                && !self.settled[at]
                && self.tried[at] != Some(placed[at].earlier)
        };
        let asked = (0..placed.len()).filter(|&at| is_open(at) && has_source(at)).collect_vec();
        if asked.is_empty() {
            return false;
        }
        let (mut rules, writes) = self.rules(&asked.iter().filter_map(|&at| base(at)).collect());
        for &at in &asked {
            let (Use { instruction, version, .. }, Placed { cell, earlier, .. }) =
                (self.uses[at], &placed[at]);
            // An ordered load is a write too, so the version after a plain one is that before it.
            rules.asked.push((Search::new(self.search(writes, instruction, *cell, version, *earlier)),));
            self.tried[at] = Some(*earlier);
        }
        let rules = rules.solved(self.function);
        let found: FxHashSet<_> = rules.loaded.iter().map(|row| row.0).collect();
        asked.iter().for_each(|&at| self.settled[at] = found.contains(&self.uses[at].instruction));
        self.found.is_cut_short |= !rules.gives_up.is_empty();
        self.found.within.extend(&rules.loaded_within);
        self.found.loaded.extend(&rules.loaded);

        let mut is_promising = false;
        for &(load, source) in &rules.loaded {
            let Source::Value(value) = source else { continue };
            self.places.equate(load, value);
            is_promising = true;
            // A write through it may now miss a cell that it seemed to clobber.
            if value.is_pointer() && self.places.kind(self.places.object(value)) != Kind::Foreign {
                self.tried.fill(None);
            }
        }
        is_promising
    }

    fn find_counters(&mut self, placed: &[Placed<'a>]) {
        let update = |at: usize| {
            let (Use { instruction: store, value, .. }, place) = (self.uses[at], placed[at].cell.place?);
            let l =
                store.innermost_loop().filter(|l| value != store && l.header().predecessors().len() == 2)?;
            let is_fixed = !l.defines(place.base) && place.terms.is_none_or(|it| !it.varies_in(l.counter()));
            let mut earlier = std::iter::successors(placed[at].earlier, |&it| placed[it].earlier).peekable();
            let is_own_load = |it: Use<'a>| is_fixed && it.value == it.instruction && l.defines(it.value);
            let loads = earlier.peeking_take_while(|&it| is_own_load(self.uses[it])).collect_vec();
            let outside = earlier.next();
            // Another store of the loop would clobber the cell.
            let is_only_store = outside.is_none_or(|it| !l.defines(self.uses[it].instruction));
            (is_only_store && !loads.is_empty()).then_some((at, l, loads, outside))
        };
        let updates = (0..placed.len()).filter_map(update).collect_vec();
        if updates.is_empty() || self.function.has_stray_cycle() {
            return;
        }
        let (mut rules, writes) =
            self.rules(&updates.iter().filter_map(|it| Some(placed[it.0].cell.place?.base)).collect());
        for (at, l, loads, outside) in updates {
            let (Use { instruction: store, value, .. }, cell, header) =
                (self.uses[at], placed[at].cell, l.header());
            let Some((latch, entry)) =
                l.latches().next().zip(header.predecessors().find(|&it| !l.contains(it)))
            else {
                continue;
            };
            let loads = loads.into_iter().map(|it| self.uses[it]).collect_vec();
            let Some(load) = loads.first().map(|it| it.value).filter(|it| it.width() == value.width()) else {
                continue;
            };
            let before = self.search(writes, load, cell, self.versions.after(entry), outside);
            let until = Some((self.versions.at_start(header), load));
            let round = SearchRecord {
                start: self.versions.after(latch),
                until,
                expected: None,
                round: Some(store),
                ..before
            };
            rules.update.push((
                store,
                value,
                Search::new(round),
                Search::new(SearchRecord { expected: None, ..before }),
            ));
            rules.reads_cell_of.extend(loads.iter().map(|it| (store, it.value)));
        }
        self.found.counters =
            sorted_by_key(rules.solved(self.function).counts_in.iter().copied(), |it| (it.1, it.0));
    }
}

/// What was found, without the handles that borrow the facts.
#[derive(Default)]
struct Edits {
    /// Each load with its value, or with its bits.
    loaded: Vec<(facts::Value, Result<facts::Value, u128>)>,
    within: Vec<(facts::Value, Range)>,
    counters: Vec<Phi>,
    is_cut_short: bool,
}

struct Phi {
    header: facts::Block,
    inputs: Vec<(facts::Block, Result<facts::Value, u128>)>,
    loads: Vec<facts::Value>,
}

impl Edits {
    fn of(found: Found<'_>) -> Self {
        let owned = |source: Source<'_>| match source {
            Source::Value(it) => Ok(it.id),
            Source::Bits(bits) => Err(bits),
        };
        let phi = |loads: &[(Value<'_>, Counter<'_>)]| {
            let Counter { store, start, next } = loads[0].1;
            let l = store.innermost_loop()?;
            let inputs = l
                .header()
                .predecessors()
                .map(|it| (it.id, if l.contains(it) { Ok(next.id) } else { owned(start) }));
            Some(Phi {
                header: l.header().id,
                inputs: inputs.collect(),
                loads: loads.iter().map(|it| it.0.id).collect(),
            })
        };
        Edits {
            loaded: found.loaded.iter().map(|it| (it.0.id, owned(it.1))).collect(),
            within: found.within.iter().map(|it| (it.0.id, it.1)).collect(),
            counters: found.counters.chunk_by(|a, b| a.1 == b.1).filter_map(phi).collect(),
            is_cut_short: found.is_cut_short,
        }
    }

    fn applied(self, mut facts: FunctionFacts) -> FunctionFacts {
        facts.added.is_cut_short |= self.is_cut_short;
        if self.loaded.is_empty() && self.within.is_empty() && self.counters.is_empty() {
            return facts;
        }
        let mut editor = Editor::new(facts);
        let type_of = |editor: &Editor, load| editor.type_of(load).expect("the load gives a scalar");
        let value = |editor: &mut Editor, of: Type, source: Result<_, u128>| {
            source.unwrap_or_else(|bits| editor.constant(of, bits))
        };
        for (load, source) in self.loaded {
            let of = type_of(&editor, load);
            let source = value(&mut editor, of, source);
            editor.equate(load, source);
        }
        self.within.into_iter().for_each(|(load, range)| editor.bound(load, range));
        for Phi { header, inputs, loads } in self.counters {
            editor.place = (header, 0);
            let of = type_of(&editor, loads[0]);
            let phi = editor.instruction(of, "phi", &[]);
            // Reports call it what they call its first load.
            editor.facts.value[phi.index()].1 = editor.facts.value[loads[0].index()].1;
            let name =
                rows_with(&editor.facts.source_name, loads[0], |row| row.0).first().map(|row| (phi, row.1));
            editor.facts.source_name.extend(name);
            for (from, source) in inputs {
                let input = value(&mut editor, of, source);
                editor.facts.phi_input.push((phi, from, input));
            }
            loads.into_iter().for_each(|load| editor.equate(load, phi));
        }
        editor.finish()
    }
}
