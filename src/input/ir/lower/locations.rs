//! Source locations, with the calls that they were inlined at.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowering;
use crate::facts::{Location, Symbol, Value};
use crate::ir::error::Result;
use crate::ir::metadata::Reference;
use crate::ir::syntax::readable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    file: Symbol,
    function: Symbol,
    is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    scope: Scope,
    line: u32,
    column: u32,
}

/// What a function has decoded so far. An entry is `None` while it is being read, which ends any cycle.
#[derive(Default)]
pub struct Locations {
    nodes: FxHashMap<Reference, Option<Location>>,
    scopes: FxHashMap<Reference, Option<Scope>>,
    /// Many nodes differ only in what the facts leave out, and share one location.
    places: FxHashMap<(Place, Option<Location>), Location>,
}

impl Lowering<'_, '_> {
    pub(super) fn locate(&mut self, value: Value, node: Reference) -> Result<()> {
        if let Some(location) = self.location(node)? {
            self.facts.located.push((value, location));
        }
        Ok(())
    }

    pub(super) fn locate_function(&mut self, subprogram: Reference) -> Result<()> {
        let line = self.module.metadata.node(subprogram)?.get("line").integer().filter(|&line| line != 0);
        if let (Some(scope), Some(line)) = (self.scope(subprogram)?, line) {
            let location = self.place(Place { scope, line, column: 0 }, None);
            self.facts.function_location.push((location,));
        }
        Ok(())
    }

    /// The location of a `DILocation`. Line 0 marks code that belongs to no line: it has none.
    pub(super) fn location(&mut self, node: Reference) -> Result<Option<Location>> {
        let mut chain = SmallVec::<[(Reference, Option<Place>); 4]>::new();
        let mut next = Some(node);
        let mut location = None;
        while let Some(reference) = next {
            match self.locations.nodes.entry(reference) {
                Entry::Occupied(known) => {
                    location = *known.get();
                    break;
                }
                Entry::Vacant(entry) => entry.insert(None),
            };
            let node = self.module.metadata.decode(reference)?;
            let scope = node.get("scope").node().map(|scope| self.scope(scope)).transpose()?.flatten();
            let (line, column) = (node.get("line").integer(), node.get("column").integer().unwrap_or(0));
            chain.push((reference, scope.map(|scope| Place { scope, line: line.unwrap_or(0), column })));
            next = node.get("inlinedAt").node();
        }
        for (reference, place) in chain.into_iter().rev() {
            let is_hidden = place.is_some_and(|place| place.scope.is_hidden) && location.is_some();
            location = if is_hidden { location } else { place.map(|place| self.place(place, location)) };
            self.locations.nodes.insert(reference, location);
        }
        Ok(location.filter(|location| self.facts.location[location.index()].2 != 0))
    }

    fn place(&mut self, place: Place, call_site: Option<Location>) -> Location {
        *self.locations.places.entry((place, call_site)).or_insert_with(|| {
            let location = Location(self.facts.location.len() as u32);
            let Place { scope, line, column } = place;
            self.facts.location.push((location, scope.file, line, column, scope.function));
            self.facts.inlined_at.extend(call_site.map(|call_site| (location, call_site)));
            location
        })
    }

    /// Follows lexical blocks out to their subprogram.
    fn scope(&mut self, node: Reference) -> Result<Option<Scope>> {
        let metadata = &self.module.metadata;
        let mut chain = Vec::new();
        let mut next = Some(node);
        let mut scope = None;
        while let Some(reference) = next {
            match self.locations.scopes.entry(reference) {
                Entry::Occupied(known) => {
                    scope = *known.get();
                    break;
                }
                Entry::Vacant(entry) => entry.insert(None),
            };
            let node = metadata.node(reference)?;
            chain.push((reference, node.get("file").node()));
            next = node.get("scope").node();
            if node.kind == "DISubprogram" {
                let name = node.get("name").text().or(node.get("linkageName").text());
                scope =
                    Some(Scope { file: self.nameless, function: self.source_text(name), is_hidden: false });
                break;
            }
        }
        for (reference, file) in chain.into_iter().rev() {
            if let (Some(scope), Some(file)) = (&mut scope, file) {
                scope.file = self.source_text(metadata.node(file)?.get("filename").text());
                scope.is_hidden = self.module.is_system_file(Some(file))?;
            }
            self.locations.scopes.insert(reference, scope);
        }
        Ok(scope)
    }

    fn source_text(&mut self, text: Option<&str>) -> Symbol {
        self.facts.symbols.get_or_intern(readable(text.unwrap_or_default()))
    }
}
