//! Reads a function's outline from its facts.

use std::sync::Arc;

use bumpalo::Bump;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::algebra::Algebra;
use crate::call::Declared;
use crate::facts::{AccessKind, Attribute, Effect, Flag, FunctionFacts, Property};
use crate::model::{Block, Function, Kind, Moment, Places, Value, rows_with};
use crate::outline::{Access, Callee, CellLoad, Outline, Passed, Site, is_usual, position_of, type_of};
use crate::sorting::sorted_by_key;
use crate::summary::{Behaviour, Deed, Origin, Root, Span, Spot, Statement};
use crate::{Table, formula};

/// What any code may do.
const ANYTHING: [Behaviour; 5] = [
    Behaviour::WritesAnywhere,
    Behaviour::WritesState,
    Behaviour::ReadsAnywhere,
    Behaviour::ReadsState,
    Behaviour::MayNotReturn,
];

impl Outline {
    pub fn of(facts: &FunctionFacts, table: &Table) -> Self {
        let arena = Bump::with_capacity(100 * facts.value.len());
        let algebra = Algebra::new(&arena, 0);
        let function = Function::new(facts, &algebra);
        let outline = Outline {
            entry: table.number(facts.function_name()),
            size: facts.value.len(),
            ..Outline::default()
        };
        let (places, name) = (Places::rough(&function), facts.function_name().into());
        let mut reader = Reader { function: &function, places, table, name, file: None, outline };
        reader.read_signature();
        reader.read_accesses();
        reader.read_calls();
        reader.read_control();
        reader.outline
    }
}

struct Reader<'t, 'a> {
    function: &'a Function<'a>,
    places: Places<'a>,
    table: &'t Table,
    name: Arc<str>,
    /// That of the last spot.
    file: Option<Arc<str>>,
    outline: Outline,
}

impl<'a> Reader<'_, 'a> {
    fn origin(&self, pointer: Value<'a>) -> (Origin, Option<i64>) {
        let (object, place) = (self.places.object(pointer), self.places.place(pointer));
        let origin = match self.places.kind(object) {
            _ if pointer.constant().is_some()
                && pointer.address_space == 0
                && !self.function.has(Property::NullIsValid) =>
            {
                Some(Origin::Null)
            }
            Kind::Local if object.opcode() == "alloca" || object.is(Attribute::Byval) => {
                Some(Origin::Slot(object.id.0))
            }
            Kind::Local | Kind::Foreign | Kind::Argument => match position_of(object) {
                Some(position) => Some(Origin::Outside(Root::Argument(position))),
                None => matches!(object.opcode(), "call" | "invoke").then_some(Origin::Result(object.id.0)),
            },
            Kind::Global | Kind::Hidden | Kind::ReadOnly => {
                self.table.number(object.name()).map(|it| Origin::Outside(Root::Global(it)))
            }
            Kind::Invalid | Kind::Constant | Kind::Many => None,
        };
        let offset =
            Some(place.offset).filter(|_| origin.is_some() && place.base == object && place.terms.is_none());
        (origin.unwrap_or(Origin::Unknown), offset)
    }

    fn mark(&mut self, statement: Value<'a>, deed: Deed) -> Statement {
        let facts = self.function.facts;
        let located = rows_with(&facts.located, statement.id, |row| row.0).first();
        let location = located
            .and_then(|it| rows_with(&facts.location, it.1, |row| row.0).first())
            .filter(|row| row.2 != 0);
        let place = location.map(|row| {
            let file = self.function.text(row.1);
            self.file.take_if(|last| **last != *file);
            (self.file.get_or_insert_with(|| file.into()).clone(), row.2)
        });
        let (block, position) = (statement.block().map_or("", Block::name).into(), statement.position());
        let spot = || Arc::new(Spot { function: self.name.clone(), block, position, place, deed });
        self.outline.spots.entry(statement.id.0).or_insert_with(spot);
        statement.id.0
    }

    fn show(&mut self, statement: Value<'a>, deed: Deed, behaviours: &[Behaviour]) {
        if behaviours.iter().any(|it| self.outline.shows.iter().all(|shown| shown.1 != *it)) {
            let statement = self.mark(statement, deed);
            self.outline.shows.extend(behaviours.iter().map(|&it| (statement, it)));
        }
    }

    fn read_signature(&mut self) {
        let (function, facts) = (self.function, self.function.facts);
        for (argument, position) in facts.argument.iter().map(|row| (function.value(row.0), row.1)) {
            let is_own = argument.is(Attribute::Noalias) || argument.is(Attribute::Byval);
            self.outline.parameters.extend(type_of(argument).map(|of| (position, of, is_own)));
            if argument.is(Attribute::Byval) {
                let span = Span::from_pointer(
                    rows_with(&facts.object_size, argument.id, |row| row.0).first().map(|row| row.1),
                );
                let (statement, origin) = (argument.id.0, Origin::Outside(Root::Argument(position)));
                self.outline.accesses.push(Access {
                    statement,
                    origin,
                    effect: Effect::Read,
                    span,
                    stored: None,
                    is_usual: true,
                    moment: Moment::default(),
                });
            }
        }
        for global in facts.global.iter().map(|row| function.value(row.0)) {
            let name = rows_with(&facts.source_name, global.id, |row| row.0)
                .first()
                .map(|row| function.text(row.1).into());
            match self.table.number(global.name()).zip(type_of(global)) {
                Some((number, of)) => self.outline.globals.push((number, of, name)),
                None => self.outline.names_unlisted = true,
            }
        }
        let results = facts
            .returns
            .iter()
            .filter(|row| function.block(row.0).is_reachable())
            .map(|row| function.value(row.1))
            .collect_vec();
        self.outline.exit =
            facts.returns.first().map(|row| self.mark(function.block(row.0).terminator(), Deed::Return));
        self.outline.result = results.first().and_then(|&it| type_of(it));
        self.outline.returned =
            results.iter().filter(|it| it.is_pointer()).map(|&it| self.origin(it).0).collect();
        if let Ok(only) = results.into_iter().all_equal_value() {
            self.outline.formula = formula::of(only).unwrap_or_default();
        }
        let kept = function.stored_pointers().map(|it| it.0).chain(self.places.blurred.iter().copied());
        self.outline.kept = kept.map(|it| self.origin(it).0).unique().collect();
    }

    fn read_accesses(&mut self) {
        use AccessKind::{Load, MemcpyRead, MemmoveRead};
        let (function, mut firsts) = (self.function, FxHashMap::default());
        for &(instruction, kind, pointer) in &function.facts.access {
            let (instruction, pointer) = (function.value(instruction), function.value(pointer));
            let is_read = matches!(kind, Load | MemcpyRead | MemmoveRead) && !instruction.is_ordered();
            let (object, effect) =
                (self.places.object(pointer), if is_read { Effect::Read } else { Effect::Write });
            if !instruction.is_live() || is_read && object.is(Attribute::Constant) {
                continue;
            }
            let (is_usual, moment) = (is_usual(instruction), Moment::of(instruction));
            if instruction.is_ordered() && is_usual {
                self.show(instruction, Deed::Ordered, &ANYTHING);
            }
            let (origin, span) = match self.origin(pointer) {
                (Origin::Slot(_), _) => continue,
                (origin @ Origin::Outside(_), offset) => {
                    (origin, instruction.target(pointer).span.moved(offset))
                }
                (origin, _) => (if origin == Origin::Null { Origin::Unknown } else { origin }, Span::WHOLE),
            };
            let is_global = matches!(origin, Origin::Outside(Root::Global(_)));
            let stored = rows_with(&function.facts.stored_value, instruction.id, |row| row.0)
                .first()
                .map(|row| function.value(row.1));
            let stored = stored
                .filter(|it| is_global && kind == AccessKind::Store && it.is_pointer())
                .map(|it| self.origin(it).0);
            if let Some(of) = type_of(instruction).filter(|_| is_global && is_read && span.size().is_some()) {
                let (statement, nest) = (instruction.id.0, instruction.innermost_loop().map(|_| moment));
                self.outline.cell_loads.push(CellLoad { statement, origin, cell: span, of, nest });
            }
            let next = self.outline.accesses.len();
            // Each load of what may be `errno` counts.
            let own = Some(instruction)
                .filter(|_| is_read && object.callee().is_some() && object.arguments().next().is_none());
            let at = *firsts.entry((origin, effect, span, stored, is_usual, own)).or_insert(next);
            if at == next {
                let deed = if is_global {
                    Deed::Global(effect, object.name().into())
                } else {
                    Deed::Access(effect, matches!(origin, Origin::Outside(_)))
                };
                let statement = self.mark(instruction, deed);
                self.outline.accesses.push(Access {
                    statement,
                    origin,
                    effect,
                    span,
                    stored,
                    is_usual,
                    moment,
                });
            }
            self.outline.accesses[at].moment = moment.max(self.outline.accesses[at].moment);
        }
    }

    fn passed(&self, argument: Value<'a>) -> Passed {
        match (argument.signed_constant(), position_of(argument)) {
            _ if argument.is_pointer() => {
                let (origin, offset) = self.origin(argument);
                Passed::Pointer(origin, offset)
            }
            (Some(number), _) => Passed::Number(number, number),
            (_, position) => position.map_or(Passed::Computed, Passed::Own),
        }
    }

    fn callee(&self, call: Value<'a>) -> Option<Callee> {
        if let Some(name) = call.callee() {
            return Some(self.table.number(name).map_or(Callee::Unknown, Callee::Named));
        }
        let (function, facts) = (self.function, self.function.facts);
        let used = rows_with(&facts.opaque_use, call.id, |row| row.0).iter().map(|row| function.value(row.1));
        let load = used.filter(|it| it.is_pointer()).exactly_one().ok().filter(|it| it.opcode() == "load")?;
        match self.origin(function.value(rows_with(&facts.access, load.id, |row| row.0).first()?.2)) {
            (Origin::Outside(Root::Global(table)), Some(offset)) => {
                Some(Callee::Stored(table, offset.try_into().ok()?))
            }
            _ => None,
        }
    }

    fn read_calls(&mut self) {
        let (function, facts) = (self.function, self.function.facts);
        for call in facts.call.iter().map(|row| function.value(row.0)).filter(|it| !it.has(Flag::Lifetime)) {
            let Some(block) = call.block().filter(|it| it.is_reachable()) else { continue };
            let pads = rows_with(&facts.unwind_edge, block.id, |row| row.0)
                .iter()
                .filter(|_| block.terminator() == call);
            let callee = self.callee(call).unwrap_or(Callee::Indirect);
            let name = match callee {
                Callee::Named(number) => self.table.entries[number as usize].name.clone(),
                _ => call.callee().unwrap_or_default().into(),
            };
            self.outline.names_unlisted |= matches!(callee, Callee::Unknown) && !call.is_intrinsic();
            let site = Site {
                statement: self.mark(call, Deed::Call(name)),
                callee,
                arguments: call
                    .arguments()
                    .filter_map(|(at, it)| Some((at, type_of(it)?, self.passed(it))))
                    .collect(),
                result: type_of(call),
                declared: Declared::of(facts, call.id),
                moment: Moment::of(call),
                is_in_loop: block.innermost_loop().is_some(),
                is_usual: is_usual(call),
                catches: !facts.returns_twice.is_empty()
                    || pads.into_iter().any(|row| function.block(row.1).error().is_none()),
            };
            self.outline.sites.push(site);
        }
        let others = facts.memory_effect.iter().map(|row| function.value(row.0));
        for other in others.filter(|it| {
            it.is_live() && is_usual(*it) && rows_with(&facts.call, it.id, |row| row.0).is_empty()
        }) {
            self.show(other, Deed::Ordered, &ANYTHING);
        }
    }

    fn read_control(&mut self) {
        let (function, facts) = (self.function, self.function.facts);
        let blocks = || function.flow.graph.order().iter().map(|&id| function.block(id));
        if let Some(error) =
            sorted_by_key(blocks().filter_map(Block::error), |it| it.opcode() == "resume").first()
        {
            self.show(*error, Deed::Throw, &[Behaviour::MayFail]);
        }
        self.outline.has_loop = !function.flow.loops.is_empty();
        for l in function.loops().filter(|_| !function.has(Property::WillReturn)) {
            let is_marked = l.latches().all(|it| facts.latch_must_progress.binary_search(&(it.id,)).is_ok());
            if !is_marked && !function.has(Property::MustProgress) {
                self.show(l.header().terminator(), Deed::Loop, &[Behaviour::MayNotReturn]);
            } else if self.outline.must_progress.is_none() {
                self.outline.must_progress = Some(self.mark(l.header().terminator(), Deed::Loop));
            }
        }
        let entry = function.block(crate::facts::Block(0)).terminator();
        if function.has_stray_cycle() {
            self.show(entry, Deed::Loop, &[Behaviour::MayNotReturn]);
        }

        // Assembly that returns, a coroutine and `setjmp` all use arguments and memory in ways that no fact shows.
        let is_last = |call: Value<'a>| {
            call.block().is_some_and(|it| it.terminator().opcode() == "unreachable" && it.error().is_none())
        };
        let is_strange = |call: &Value<'a>| {
            call.intrinsic().is_some_and(|it| it.starts_with("coro."))
                || call.callee().is_none() && is_last(*call)
        };
        let calls = facts.call.iter().map(|row| function.value(row.0)).filter(is_strange);
        if let Some(strange) = calls.chain(facts.returns_twice.iter().map(|row| function.value(row.0))).next()
        {
            self.show(strange, Deed::Ordered, &ANYTHING);
            let arguments = self.outline.parameters.iter().map(|it| Origin::Outside(Root::Argument(it.0)));
            self.outline.kept.extend(arguments);
            self.outline.returned.push(Origin::Unknown);
            (self.outline.formula, self.outline.size) = (Vec::new(), usize::MAX);
        } else if blocks().all(|it| it.terminator().opcode() != "ret")
            && blocks().any(|it| it.error().is_some())
        {
            self.show(entry, Deed::Throw, &[Behaviour::NeverReturns]);
        }
    }
}
