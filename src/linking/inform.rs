//! Adds to one function's facts what the rest of the program tells of its calls, globals and arguments.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::algebra::Sign;
use crate::call::{Call, Declared, EFFECTS};
use crate::facts::{
    Attribute, BinaryOp, CallTouch, Editor, Effect, Flag, FunctionFacts, MAX_WIDTH, Memory, Promise,
    SymbolKind, Type, UnaryOp, Value,
};
use crate::globals::global;
use crate::model::rows_with;
use crate::outline::Callee;
use crate::summary::{Behaviour, Extent, Id, Origin, Polynomial, Returned, Root, Span, Statement, Summary};
use crate::{Function, Linked, analysis, formula};

/// Further loads of pointers from globals are not told apart.
const MAX_LOADED_POINTERS: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Report,
    /// Each added row also gets its ground.
    Explanation,
    /// The function's own extents are sought.
    Summary,
}

pub(crate) struct Informant<'l> {
    pub linked: &'l Linked,
    pub function: &'l Function,
    pub editor: Editor,
    pub purpose: Purpose,
    /// The declared effects that a summary replaces, and the calls that it shows to return.
    replaced: FxHashSet<(Value, Memory, Effect)>,
    returning: FxHashSet<Value>,
}

impl Linked {
    /// The facts of a unit's function, with all that is known of what it calls and loads.
    pub fn inform(
        &self,
        unit: usize,
        number: usize,
        facts: FunctionFacts,
        purpose: Purpose,
    ) -> FunctionFacts {
        self.informed(self.numbers[unit][number], facts, purpose)
    }

    pub(crate) fn informed(&self, id: Option<Id>, facts: FunctionFacts, purpose: Purpose) -> FunctionFacts {
        let Some(function) = id.map(|it| self.function(it)) else {
            return analysis::with_loaded_values(facts);
        };
        // A hook may have changed a call, or taken it away.
        let sites = function
            .outline
            .sites
            .iter()
            .filter(|it| matches!(it.callee, Callee::Function(..) | Callee::Library(_)));
        let sites = sites.filter(|it| !rows_with(&facts.call, Value(it.statement), |row| row.0).is_empty());
        let sites = sites.map(|it| (it, Declared::of(&facts, Value(it.statement)))).collect_vec();
        let calls = sites.iter().map(|(site, declared)| self.call(site, declared)).collect_vec();
        let (replaced, returning) = Default::default();
        let mut informant =
            Informant { linked: self, function, editor: Editor::new(facts), purpose, replaced, returning };
        informant.add_globals();
        informant.add_calls(&calls);
        informant.add_arguments();
        informant.add_loaded_pointers();
        let Informant { mut editor, replaced, returning, .. } = informant;
        let facts = &mut editor.facts;
        facts.memory_effect.retain(|row| !replaced.contains(row));
        facts.flag.retain(|row| row.1 != Flag::MayNotReturn || !returning.contains(&row.0));
        facts.added.contents.sort_by_key(|it| it.0);
        facts.added.is_for_summary = purpose == Purpose::Summary;
        analysis::with_loaded_values(editor.finish())
    }
}

impl Informant<'_> {
    fn add_globals(&mut self) {
        let (linked, unit) = (self.linked, self.function.unit);
        for (value,) in self.editor.facts.global.clone() {
            let facts = &mut self.editor.facts;
            let Some(number) =
                linked.tables[unit].number(facts.symbols.resolve(&facts.value[value.index()].1))
            else {
                continue;
            };
            let entry = &linked.tables[unit].entries[number as usize];
            if !matches!(entry.kind, SymbolKind::Variable | SymbolKind::Constant) {
                continue;
            }
            let definition = linked.definition(unit, number).filter(|it| !it.1).map(|it| it.0);
            let is_constant =
                entry.kind == SymbolKind::Constant || linked.symbols[entry.symbol as usize].is_never_written;
            facts.added.contents.extend(
                definition.and_then(|it| it.contents.clone()).filter(|_| is_constant).map(|it| (value, it)),
            );
            self.describe_global(value, entry.symbol);
        }
    }

    fn describe_global(&mut self, value: Value, id: Id) {
        let (symbol, facts) = (&self.linked.symbols[id as usize], &mut self.editor.facts);
        facts.added.symbols.push((value, id));
        if symbol.is_never_written && !symbol.is_constant {
            facts.attribute.push((value, Attribute::Constant));
            self.ground(value, || {
                format!(
                    "all code that names {} is known, and none writes it or keeps its address",
                    symbol.name
                )
            });
        } else if symbol.is_hidden && !symbol.is_constant {
            facts.added.hidden.push(value);
            self.ground(value, || {
                format!("all code that names {} is known, and none passes or keeps its address", symbol.name)
            });
        }
    }

    /// A global that only callees name is added.
    fn global(&mut self, id: Id) -> Option<Value> {
        if let Some(known) = self.editor.facts.added.symbols.iter().find(|it| it.1 == id) {
            return Some(known.0);
        }
        let symbol = &self.linked.symbols[id as usize];
        let (of, name) = symbol.shown.as_ref()?;
        let (value, facts) = (self.editor.value(*of, &symbol.name), &mut self.editor.facts);
        facts.global.push((value,));
        let name = name.as_ref().map(|it| (value, facts.symbols.get_or_intern(it)));
        facts.source_name.extend(name);
        self.describe_global(value, id);
        Some(value)
    }

    fn add_arguments(&mut self) {
        let known = &self.function.arguments;
        let all = self.editor.facts.argument.clone();
        let value = |position: u32| {
            all.iter().find(|row| row.1 == position).expect("the outline has the same arguments").0
        };
        self.editor.facts.added.is_errno_read_later = known.is_errno_read_later;
        for &(position, range) in &known.ranges {
            self.editor.bound(value(position), range);
            self.ground(value(position), || {
                format!("all callers are known, and pass from {} to {}", range.smin, range.smax)
            });
        }
        for &position in &known.unshared {
            self.editor.facts.attribute.push((value(position), Attribute::Noalias));
            self.ground(value(position), || {
                "all callers are known, and pass an object that no other pointer leads to".to_owned()
            });
        }
        let added = &mut self.editor.facts.added;
        added.distinct.extend(known.distinct.iter().map(|&[p, q]| (value(p), value(q))));
        for (position, globals) in &known.globals {
            let is_other = |id: Id| !globals.contains(&id) && !self.linked.symbols[id as usize].is_constant;
            added
                .distinct
                .extend(added.symbols.iter().filter(|it| is_other(it.1)).map(|it| (value(*position), it.0)));
        }
    }

    /// Pointers from cells that hold different objects are distinct.
    fn add_loaded_pointers(&mut self) {
        let (linked, unit, added) = (self.linked, self.function.unit, &mut self.editor.facts.added);
        let objects = |origin: Origin, cell: Span| {
            let symbol = &linked.symbols[global(origin)? as usize];
            let objects = symbol.targets.iter().filter(|it| it.0 == cell).map(|it| it.1).collect_vec();
            let contents =
                || linked.definition(unit, linked.tables[unit].number(&symbol.name)?)?.0.contents.as_ref();
            (!objects.is_empty() && contents()?.at(cell.start?.try_into().ok()?, cell.size()?) == Some(0))
                .then_some(objects)
        };
        let loads = self
            .function
            .outline
            .pointer_loads
            .iter()
            .filter_map(|it| Some((Value(it.0), objects(it.1, it.2)?, it.3)))
            .collect_vec();
        let loads = &loads[..loads.len().min(MAX_LOADED_POINTERS)];
        for [(x, own, nest), (y, others, other_nest)] in loads.iter().array_combinations() {
            let is_apart = own.iter().all(|it| it.1 == Origin::Null || !others.contains(it));
            added
                .distinct
                .extend((is_apart && nest.zip(*other_nest).is_none_or(|(a, b)| a == b)).then_some((*x, *y)));
        }
        for (x, own, _) in loads {
            let is_other = |id: Id| {
                !linked.symbols[id as usize].is_constant && own.iter().all(|it| global(it.1) != Some(id))
            };
            added.distinct.extend(added.symbols.iter().filter(|it| is_other(it.1)).map(|it| (*x, it.0)));
        }
    }

    fn add_calls(&mut self, calls: &[Call<'_>]) {
        let outline = &self.function.outline;
        let loads =
            outline.accesses.iter().filter(|it| (it.origin, it.effect) == (Origin::Errno, Effect::Read));
        let readers =
            calls.iter().filter(|it| it.reads_errno()).map(|it| (it.site.statement, it.site.moment));
        let readers = readers.chain(loads.map(|it| (it.statement, it.moment))).collect_vec();
        self.editor.facts.added.errno_readers = readers.iter().map(|it| Value(it.0)).collect();
        for &call in calls {
            // Where the same nest reads `errno`, a write to it is one like any other.
            let is_heard = |it: &Summary| {
                it.has(Behaviour::SetsErrno)
                    && call.site.is_in_loop
                    && readers.iter().any(|it| it.1 == call.site.moment)
            };
            let call = Call { summary: call.summary.filter(|it| !is_heard(it)), ..call };
            let value = Value(call.site.statement);
            self.editor.move_before(value);
            let behaviours = match call.summary {
                Some(_) => call.behaviours().collect(),
                None => Vec::from_iter(call.is_fatal().then_some(Behaviour::NeverReturns)),
            };
            self.editor.facts.added.behaviours.extend(behaviours.iter().map(|&it| (value, it)));
            self.add_trails(call, &behaviours);
            let is_assumed = call.is_assumed || call.callee.is_some_and(|it| it.has(Behaviour::Assumed));
            if let Some(summary) = call.summary {
                self.add_effects(call, &behaviours, is_assumed);
                self.editor.facts.added.is_cut_short |= summary.is_cut_short && call.site.is_in_loop;
            }
            self.add_result(call, is_assumed);
        }
    }

    fn argument(&self, call: Statement, position: u32) -> Option<Value> {
        rows_with(&self.editor.facts.call_argument, Value(call), |row| row.0)
            .iter()
            .find(|row| row.1 == position)
            .map(|row| row.2)
    }

    fn root(&mut self, call: Call<'_>, root: Root) -> Option<Value> {
        match root {
            Root::Argument(position) => self.argument(call.site.statement, position),
            Root::Global(id) => self.global(id),
        }
    }

    fn add_result(&mut self, call: Call<'_>, is_assumed: bool) {
        let (at, value) = (call.site.statement, Value(call.site.statement));
        for (position, ..) in call.site.pointers() {
            let promises = [
                (!call.keeps(position), Promise::NoCapture),
                (!call.writes_through(position), Promise::NoWrite),
            ];
            self.editor
                .facts
                .call_promise
                .extend(promises.into_iter().filter(|it| it.0).map(|it| (value, position, it.1)));
        }
        let Some(callee) = call.callee.filter(|_| call.site.result.is_some()) else { return };
        let arguments = rows_with(&self.editor.facts.call_argument, value, |row| row.0).to_vec();
        let argument = |position: u32| arguments.iter().find(|row| row.1 == position).map(|row| row.2);
        let is_of_use = !is_assumed || call.site.is_in_loop && call.summary.is_some();
        match is_of_use.then(|| formula::emit(&mut self.editor, &callee.formula, argument)).flatten() {
            Some(result) if is_assumed => self.editor.facts.added.assumed_results.push((value, result)),
            Some(result) => {
                self.editor.equate(value, result);
                return self.ground_result(call, "returns a formula of its arguments");
            }
            None => {}
        }
        match call.certain().map(|it| (it.returned, it.range)) {
            Some((Some(Returned::Fresh), _)) => {
                self.editor.facts.attribute.push((value, Attribute::Noalias));
                self.ground_result(call, "returns new memory");
            }
            Some((Some(Returned::Argument(position)), _)) => {
                let base = self.argument(at, position).map(|it| (value, it));
                self.editor.facts.derived_pointer.extend(base);
                self.ground_result(call, &format!("returns a pointer into its argument {}", position + 1));
            }
            Some((_, Some(range))) => {
                self.editor.bound(value, range);
                self.ground_result(call, &format!("returns from {} to {}", range.smin, range.smax));
            }
            _ => {}
        }
    }

    /// Not so a constant, or the null that stands for an argument which the callee is to leave alone.
    fn may_change(&self, call: Call<'_>, root: Root) -> bool {
        let passed = call.site.pointers().find(|it| Root::Argument(it.0) == root).map(|it| it.1);
        match passed.or(matches!(root, Root::Global(_)).then_some(Origin::Outside(root))) {
            Some(Origin::Outside(Root::Global(id))) => {
                !self.linked.symbols[id as usize].is_constant
                    && !self.linked.symbols[id as usize].is_never_written
            }
            origin => origin.is_some_and(|it| it != Origin::Null),
        }
    }

    fn add_effects(&mut self, call: Call<'_>, behaviours: &[Behaviour], is_assumed: bool) {
        let value = Value(call.site.statement);
        let is_placed = call.site.is_in_loop || self.purpose == Purpose::Summary;
        if !is_assumed
            && !behaviours.contains(&Behaviour::MayNotReturn)
            && !behaviours.contains(&Behaviour::MayFail)
        {
            self.returning.insert(value);
        }
        // A callee that reads anywhere reaches the caller's own objects only through its arguments.
        if call.site.is_in_loop
            && !is_assumed
            && call.bounding(Effect::Write).is_some()
            && call.bounding(Effect::Read).is_none()
        {
            self.replaced.insert((value, Memory::Arguments, Effect::Read));
            for (root, effect, span) in
                call.touches().filter(|it| it.1 == Effect::Read && self.may_change(call, it.0)).collect_vec()
            {
                let touch = self.root(call, root).map(|pointer| CallTouch {
                    call: value,
                    effect,
                    pointer,
                    span,
                    length: None,
                    trail: Vec::new(),
                });
                self.editor.facts.added.touches.extend(touch);
            }
        }
        for (effect, summary) in EFFECTS.into_iter().filter_map(|it| Some((it, call.bounding(it)?))) {
            let is_wanted = |root: Root, other: Effect| {
                other == effect && call.declared.allows(root, effect) && self.may_change(call, root)
            };
            let touches = summary.touches.iter().filter(|it| is_wanted(it.root, it.effect)).collect_vec();
            // Outside loops, only writes are followed.
            if !is_placed && (is_assumed || effect == Effect::Read && !touches.is_empty()) {
                continue;
            }
            let state = (!behaviours.contains(&Behaviour::state(effect))).then_some(Memory::Inaccessible);
            let replaced =
                [Memory::Arguments, Memory::Other].into_iter().chain(state).filter(|_| !is_assumed);
            self.replaced.extend(replaced.map(|memory| (value, memory, effect)));
            for alike in touches.chunk_by(|a, b| a.root == b.root) {
                let root = alike[0].root;
                let trail = if is_placed { self.linked.touch_trail(call.site, alike[0]) } else { Vec::new() };
                let Some(base) = self.root(call, root) else { continue };
                let extents =
                    summary.extents.iter().filter(|it| is_placed && (it.root, it.effect) == (root, effect));
                let placed: Option<Vec<_>> = extents.map(|it| self.extent(call, base, it)).collect();
                let placed = placed.filter(|it| !it.is_empty());
                let placed = placed
                    .unwrap_or_else(|| alike.iter().map(|it| self.span(base, it.span, is_placed)).collect());
                self.ground_touch(call, root, effect, &trail);
                let touch = |(pointer, span, length)| CallTouch {
                    call: value,
                    effect,
                    pointer,
                    span,
                    length,
                    trail: trail.clone(),
                };
                self.editor.facts.added.touches.extend(placed.into_iter().map(touch));
            }
        }
    }

    /// The pointer, the span from it and the length of a touch.
    fn span(&mut self, base: Value, span: Span, is_placed: bool) -> (Value, Span, Option<Value>) {
        let Some(start) = span.start.filter(|_| is_placed) else { return (base, span, None) };
        let pointer = if start == 0 { base } else { self.editor.gep(base, &[Flag::Nusw], start.into(), &[]) };
        (
            pointer,
            Span::from_pointer(span.size()),
            span.size().map(|it| self.editor.constant(Type::Integer(MAX_WIDTH), it.into())),
        )
    }

    fn extent(
        &mut self,
        call: Call<'_>,
        base: Value,
        extent: &Extent,
    ) -> Option<(Value, Span, Option<Value>)> {
        let (Extent { start, length, .. }, width) = (extent, self.editor.type_of(base)?.width());
        let constant = |x: &Polynomial| x.iter().filter(|it| it.1.is_empty()).map(|it| it.0).sum::<i128>();
        let index = start
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|it| (it.0 / i128::from(extent.scale), it.1.clone()))
            .collect_vec();
        let terms =
            if index.is_empty() { None } else { Some((self.polynomial(call, &index, width)?, extent.scale)) };
        let pointer = match (constant(start), terms) {
            (0, None) => base,
            (offset, _) => self.editor.gep(base, &[Flag::Nusw], offset, terms.as_slice()),
        };
        let size = length
            .iter()
            .all(|it| it.1.is_empty())
            .then(|| constant(length).max(0).try_into().ok())
            .flatten();
        Some((pointer, Span::from_pointer(size), Some(self.polynomial(call, length, MAX_WIDTH)?)))
    }

    /// In the greatest width it is the true number, or there is none. In any other it may wrap.
    fn polynomial(&mut self, call: Call<'_>, terms: &Polynomial, width: u8) -> Option<Value> {
        let bits_of =
            |position: u32| call.site.arguments.iter().find(|it| it.0 == position).map(|it| it.1.width());
        let size = |(coefficient, factors): &(i128, Vec<(u32, Sign)>)| {
            Some(
                coefficient.unsigned_abs().max(1).ilog2()
                    + 1
                    + factors.iter().map(|it| bits_of(it.0).map(u32::from)).sum::<Option<u32>>()?,
            )
        };
        let needed = terms.iter().map(size).try_fold(0, |most, it| Some(it?.max(most)))? + terms.len() as u32;
        let flags: &[Flag] = if needed < width.into() {
            &[Flag::Nsw]
        } else if width < MAX_WIDTH {
            &[]
        } else {
            return None;
        };
        let (of, mut sum) = (Type::Integer(width), None);
        for (coefficient, factors) in terms {
            let mut product = self.editor.constant(of, *coefficient as u128);
            for &(position, sign) in factors {
                let mut factor = self.argument(call.site.statement, position)?;
                match bits_of(position)?.cmp(&width) {
                    std::cmp::Ordering::Less => {
                        factor = self.editor.unary(
                            of,
                            if sign == Sign::Signed { UnaryOp::Sext } else { UnaryOp::Zext },
                            &[],
                            factor,
                        )
                    }
                    std::cmp::Ordering::Equal => {}
                    std::cmp::Ordering::Greater => return None,
                }
                product = self.editor.binary(of, BinaryOp::Mul, flags, [factor, product]);
            }
            sum =
                Some(sum.map_or(product, |sum| self.editor.binary(of, BinaryOp::Add, flags, [sum, product])));
        }
        sum.or_else(|| Some(self.editor.constant(of, 0)))
    }
}
