//! Adds to a function's facts what is known of global variables, and of what their cells hold.

use itertools::Itertools;

use crate::facts::{Attribute, Effect, SymbolKind, Type, Value};
use crate::flow::Flow;
use crate::globals::global;
use crate::inform::Informant;
use crate::model::rows_with;
use crate::outline::CellLoad;
use crate::rules::globals::overlap;
use crate::summary::{Behaviour, Cell, Id, Origin, Root, Span, Statement};
use crate::symbols::Entry;

/// Further loads of pointers from globals are not told apart.
const MAX_LOADED_POINTERS: usize = 128;

impl CellLoad {
    fn integer_cell(&self) -> Option<Cell> {
        let Type::Integer(width) = self.of else { return None };
        Some(Cell { global: global(self.origin)?, offset: self.cell.start?, width })
    }
}

impl Informant<'_> {
    pub fn add_globals(&mut self) {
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
            // A constant that is only declared may be a variable that another unit's constructor sets.
            let is_fixed = |it: &&Entry| {
                it.kind == SymbolKind::Constant || linked.symbols[it.symbol as usize].is_never_written
            };
            facts
                .added
                .contents
                .extend(definition.filter(is_fixed).and_then(|it| Some((value, it.contents.clone()?))));
            self.describe_global(value, entry.symbol);
        }
    }

    fn describe_global(&mut self, value: Value, id: Id) {
        let (symbol, facts) = (&self.linked.symbols[id as usize], &mut self.editor.facts);
        facts.added.symbols.push((value, id));
        facts.added.thread_locals.extend(symbol.is_thread_local.then_some(value));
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
    pub fn global(&mut self, id: Id) -> Option<Value> {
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

    /// Pointers from cells that hold different objects are distinct.
    pub fn add_loaded_pointers(&mut self) {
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
            .cell_loads
            .iter()
            .filter(|it| matches!(it.of, Type::Pointer(..)))
            .filter_map(|it| Some((Value(it.statement), objects(it.origin, it.cell)?, it.nest)))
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

    /// Whether nothing writes the cell while the function is on its way to a return.
    fn is_steady(&self, cell: Cell) -> bool {
        let (summary, parameters) = (&self.function.summary, &self.function.outline.parameters);
        let span = Span::from_pointer(Some(u64::from(cell.width).div_ceil(8))).moved(Some(cell.offset));
        let may_write = |root: Root, written: Span| match root {
            Root::Global(id) => id == cell.global && overlap(span, written),
            Root::Argument(at) => {
                !self.linked.symbols[cell.global as usize].is_hidden
                    && !parameters.iter().any(|it| it.0 == at && it.2)
            }
        };
        !summary.has(Behaviour::WritesAnywhere)
            && !summary.has(Behaviour::Assumed)
            && !summary.touches.iter().any(|it| it.effect == Effect::Write && may_write(it.root, it.span))
    }

    /// A value that stands for what a steady cell holds, as an argument would.
    fn stand_in(&mut self, cell: Cell) -> Value {
        if let Some(known) = self.editor.facts.added.cells.iter().find(|it| it.1 == cell) {
            return known.0;
        }
        let symbol = &self.linked.symbols[cell.global as usize];
        let offset = if cell.offset == 0 { String::new() } else { format!("{:+}", cell.offset) };
        let value = self.editor.value(Type::Integer(cell.width), &format!("*{}{offset}", symbol.name));
        let facts = &mut self.editor.facts;
        let name = symbol
            .shown
            .as_ref()
            .and_then(|it| it.1.as_ref())
            .map(|it| (value, facts.symbols.get_or_intern(format!("{it}{offset}"))));
        facts.source_name.extend(name);
        facts.added.cells.push((value, cell));
        value
    }

    /// So the function's own extents can name them. A constant is known better by its value.
    pub fn equate_steady_cells(&mut self) {
        for load in &self.function.outline.cell_loads {
            let is_variable = |it: &Cell| !self.linked.symbols[it.global as usize].is_never_written;
            if let Some(cell) = load.integer_cell().filter(|it| is_variable(it) && self.is_steady(*it)) {
                let value = self.stand_in(cell);
                self.editor.equate(Value(load.statement), value);
            }
        }
    }

    /// What the cell holds at a call: if possible by a load of the function's own, which its subscripts may share.
    pub fn held(&mut self, cell: Cell, call: Statement) -> Option<Value> {
        let facts = &self.editor.facts;
        let flow = facts.added.flow.get_or_init(|| Flow::of(facts).into());
        let place = |at: Statement| {
            rows_with(&facts.instruction, Value(at), |row| row.0).first().map(|row| (row.1, row.2))
        };
        let (block, position) = place(call).filter(|_| self.is_steady(cell))?;
        let is_earlier = |at: Statement| {
            place(at).is_some_and(|it| {
                if it.0 == block { it.1 < position } else { flow.dominators.dominates(it.0, block) }
            })
        };
        let loads = self.function.outline.cell_loads.iter().filter(|it| it.integer_cell() == Some(cell));
        let own = loads.map(|it| it.statement).rfind(|&it| is_earlier(it));
        Some(own.map_or_else(|| self.stand_in(cell), Value))
    }
}
