//! The symbols of each unit, and the definition that each stands for.

use std::sync::Arc;

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::{Linkage, ModuleFacts, SymbolKind, Type};
use crate::outline::{Callee, Site};
use crate::rules::globals::Object;
use crate::sorting::{Ordered, sorted_by_key};
use crate::summary::{Behaviour, Contents, Id, Origin, Root, Span};
use crate::{Function, Library, Linked, Outline, Trust};

/// The symbols of one unit, numbered in the order of their names.
#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    numbers: FxHashMap<Arc<str>, u32>,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub kind: SymbolKind,
    linkage: Linkage,
    is_mentioned: bool,
    is_thread_local: bool,
    pub contents: Option<Arc<Contents>>,
    /// The symbols whose addresses it starts with, by offset.
    addresses: Vec<(u64, u32)>,
    pub symbol: Id,
    function: Option<Id>,
}

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub table: Table,
    /// By function. `None` if its body could not be read.
    pub outlines: Vec<Option<Outline>>,
}

/// What all units mean by one name, or one unit by a static one.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Symbol {
    pub name: Arc<str>,
    /// Each by its unit and its entry.
    definitions: Vec<(usize, u32)>,
    /// All that calls it or names it is among the outlines.
    pub is_closed: bool,
    /// A body or an initialiser has its address.
    pub is_taken: bool,
    /// The type of its address, and its name in the source.
    pub shown: Option<(Type, Option<Box<str>>)>,
    /// It is declared so.
    pub is_constant: bool,
    pub is_thread_local: bool,
    pub is_hidden: bool,
    pub is_never_written: bool,
    /// All that stores make its cells point into, for those where that is known.
    pub targets: Vec<(Span, Object)>,
}

impl Table {
    pub fn of(facts: &ModuleFacts) -> Self {
        let mut table = Table::default();
        for &(name, kind, linkage) in facts.symbol.iter().ordered_by(|row| facts.symbols.resolve(&row.0)) {
            let name: Arc<str> = facts.symbols.resolve(&name).into();
            table.numbers.insert(name.clone(), table.entries.len() as u32);
            let (contents, addresses, function) = (None, Vec::new(), None);
            table.entries.push(Entry {
                name,
                kind,
                linkage,
                is_mentioned: false,
                is_thread_local: false,
                contents,
                addresses,
                symbol: 0,
                function,
            });
        }
        let Table { numbers, entries } = &mut table;
        let number = |name| numbers.get(facts.symbols.resolve(&name)).map(|&it| it as usize);
        facts.mentioned.iter().filter_map(|row| number(row.0)).for_each(|it| entries[it].is_mentioned = true);
        facts
            .thread_local
            .iter()
            .filter_map(|row| number(row.0))
            .for_each(|it| entries[it].is_thread_local = true);
        let mut parts = chain![
            facts.initial_integer.iter().map(|row| (row.0, (row.1, row.2, Some(row.3)))),
            facts.initial_address.iter().map(|row| (row.0, (row.1, row.2, None))),
            facts.initial_unknown.iter().map(|row| (row.0, (row.1, row.2, None))),
        ]
        .into_group_map();
        for (name, size, at) in
            facts.initialised.iter().filter_map(|row| Some((row.0, row.1, number(row.0)?)))
        {
            let parts = sorted_by_key(parts.remove(&name).unwrap_or_default(), |it| it.0);
            entries[at].contents = Some(Arc::new(Contents { size, entries: parts }));
        }
        for &(name, offset, _, target) in &facts.initial_address {
            let Some((at, target)) = number(name).zip(number(target)) else { continue };
            entries[at].addresses.push((offset, target as u32));
            entries[target].is_mentioned = true;
        }
        table
    }

    pub(crate) fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }
}

pub(crate) fn link(units: Vec<Unit>, trust: Trust, library: &Library) -> Linked {
    let order = sorted_by_key(0..units.len(), |&it| &units[it].name);
    let (tables, mut outlines): (Vec<_>, Vec<_>) =
        units.into_iter().map(|it| (it.table, it.outlines)).unzip();
    let (numbers, symbols, functions, levels) = (
        vec![Vec::new(); tables.len()],
        Vec::new(),
        Vec::with_capacity(outlines.iter().map(Vec::len).sum()),
        Vec::new(),
    );
    let mut linked = Linked {
        trust,
        tables,
        numbers,
        symbols,
        functions,
        levels,
        has_lost_errno: false,
        has_indirect_errno_reader: false,
    };
    let (mut shared, mut is_all_seen) = (FxHashMap::default(), true);
    for &unit in &order {
        is_all_seen &= linked.add_unit(unit, std::mem::take(&mut outlines[unit]), &mut shared);
    }
    for (name, &id) in shared.iter().filter(|_| trust == Trust::Whole && is_all_seen) {
        // The run-time library calls these.
        let is_entry = &**name == "@main" || library.find(name).is_some();
        linked.symbols[id as usize].is_closed = !is_entry && linked.only_definition(id).is_some();
    }
    for id in 0..linked.functions.len() {
        linked.resolve(id, library);
    }
    linked.has_lost_errno = linked.functions.iter().any(|it| loses_errno(&it.outline));
    linked
}

fn loses_errno(outline: &Outline) -> bool {
    let is_errno = |origin: Origin| match origin {
        Origin::Result(at) => {
            matches!(outline.site(at), Some(Site { callee: Callee::Library(it), .. }) if it.has(Behaviour::LocatesErrno))
        }
        _ => false,
    };
    let passed = outline.sites.iter().flat_map(Site::pointers).map(|it| it.1);
    chain![outline.kept.iter().copied(), outline.returned.iter().copied(), passed].any(is_errno)
}

impl Linked {
    /// Says whether the unit has all its symbols and bodies.
    fn add_unit(
        &mut self,
        unit: usize,
        outlines: Vec<Option<Outline>>,
        shared: &mut FxHashMap<Arc<str>, Id>,
    ) -> bool {
        let (entries, symbols) = (&mut self.tables[unit].entries, &mut self.symbols);
        for (number, entry) in (0..).zip(entries.iter_mut()) {
            let mut new = || {
                symbols.push(Symbol { name: entry.name.clone(), is_constant: true, ..Symbol::default() });
                symbols.len() as Id - 1
            };
            let id = if entry.linkage == Linkage::Internal {
                new()
            } else {
                *shared.entry(entry.name.clone()).or_insert_with(new)
            };
            let symbol = &mut symbols[id as usize];
            symbol.definitions.extend((entry.linkage != Linkage::Declared).then_some((unit, number)));
            symbol.is_taken |= entry.is_mentioned;
            symbol.is_constant &= entry.kind == SymbolKind::Constant;
            symbol.is_thread_local |= entry.is_thread_local;
            entry.symbol = id;
        }
        let mut is_whole = outlines.iter().flatten().all(|it| !it.names_unlisted);
        for (number, outline) in outlines.into_iter().enumerate() {
            let found = outline.and_then(|it| Some((&mut entries[it.entry? as usize], it)));
            self.numbers[unit].push(found.as_ref().map(|_| self.functions.len() as Id));
            is_whole &= found.is_some();
            let Some((entry, outline)) = found else { continue };
            entry.function = Some(self.functions.len() as Id);
            let (symbol, (summary, wanted, arguments)) = (entry.symbol, Default::default());
            self.functions.push(Function {
                unit,
                number,
                symbol,
                outline,
                is_recursive: false,
                summary,
                work: None,
                wanted,
                arguments,
            });
        }
        is_whole &= entries.iter().all(|it| {
            it.kind != SymbolKind::Function || it.linkage == Linkage::Declared || it.function.is_some()
        });
        entries
            .iter()
            .filter(|it| it.linkage == Linkage::Internal)
            .for_each(|it| symbols[it.symbol as usize].is_closed = is_whole);
        is_whole
    }

    fn entry(&self, (unit, number): (usize, u32)) -> &Entry {
        &self.tables[unit].entries[number as usize]
    }

    /// Copies count as one.
    fn only_definition(&self, symbol: Id) -> Option<(usize, u32)> {
        let all = &self.symbols[symbol as usize].definitions;
        match all.iter().filter(|&&it| self.entry(it).linkage != Linkage::Odr).at_most_one().ok()? {
            Some(&only) => Some(only).filter(|&it| self.entry(it).linkage != Linkage::Replaceable),
            None => all.first().copied(),
        }
    }

    /// What a unit's entry stands for, and whether that is only assumed.
    pub(crate) fn definition(&self, unit: usize, number: u32) -> Option<(&Entry, bool)> {
        let own = self.entry((unit, number));
        match own.linkage {
            Linkage::Replaceable => None,
            Linkage::Declared => {
                Some((self.entry(self.only_definition(own.symbol)?), self.trust == Trust::Assumed))
            }
            _ => Some((own, false)),
        }
    }

    fn callee(&self, unit: usize, site: &Site, library: &Library) -> Option<Callee> {
        let number = match site.callee {
            Callee::Named(number) => number,
            Callee::Stored(table, offset) => {
                let table = Some(self.entry((unit, table)))
                    .filter(|it| it.kind == SymbolKind::Constant && it.contents.is_some())?;
                table.addresses.iter().find(|it| it.0 == offset)?.1
            }
            _ => return None,
        };
        let own = self.entry((unit, number));
        if self.symbols[own.symbol as usize].definitions.is_empty() {
            return library.find(&own.name)?.summary_at(site).map(Callee::Library);
        }
        let (entry, is_assumed) = self.definition(unit, number)?;
        let id = entry.function.filter(|&it| self.function(it).outline.takes(site))?;
        Some(Callee::Function(id, is_assumed))
    }

    /// Puts the program's numbers in place of the unit's.
    fn resolve(&mut self, id: usize, library: &Library) {
        let Function { unit, ref outline, .. } = self.functions[id];
        let callees = outline.sites.iter().map(|it| self.callee(unit, it, library)).collect_vec();
        let (entries, outline) = (&self.tables[unit].entries, &mut self.functions[id].outline);
        for (site, callee) in outline.sites.iter_mut().zip(callees) {
            site.callee = match (callee, &site.callee) {
                (Some(found), _) => found,
                (None, &Callee::Named(number)) => {
                    // Such a call may still reach a definition, and pass it anything.
                    self.symbols[entries[number as usize].symbol as usize].is_closed = false;
                    Callee::Unknown
                }
                _ => Callee::Indirect,
            };
        }
        for (number, of, name) in std::mem::take(&mut outline.globals) {
            let entry = &entries[number as usize];
            let symbol = &mut self.symbols[entry.symbol as usize];
            symbol.is_taken |= entry.kind == SymbolKind::Function;
            symbol.shown.get_or_insert((of, name));
        }
        for origin in outline.origins_mut() {
            if let Origin::Outside(Root::Global(number)) = origin {
                *number = entries[*number as usize].symbol;
            }
        }
    }
}
