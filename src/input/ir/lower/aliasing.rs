//! Type-based and scoped alias metadata. Leaving a tag out is always safe, so one in doubt is left out.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::facts::{Symbol, Value};
use crate::ir::body::Attachment;
use crate::ir::error::Result;
use crate::ir::metadata::{Field, Node, Reference};
use crate::ir::syntax::{Name, readable};

/// The offsets and types of a type's members.
type Members<T> = Vec<(u64, T)>;

/// The `!tbaa` types that a function has met.
#[derive(Default)]
pub struct AccessTypes<'t> {
    /// `None` for a type that cannot be read, or is still being read.
    symbols: FxHashMap<Reference, Option<Symbol>>,
    /// LLVM takes two nodes with the same contents for one type, whatever their numbers.
    by_contents: FxHashMap<(&'t str, Members<Symbol>), Symbol>,
    /// How many different types have each name.
    namesakes: FxHashMap<String, u32>,
}

/// `!{!"name", !member, i64 offset, ...}`. A scalar's one offset may be left out.
fn type_contents<'t>(node: &Node<'t>) -> Option<(&'t str, Members<Reference>)> {
    let count = node.fields().len();
    let member = |position| {
        let offset = if count == 2 { 0 } else { node.at(position + 1).integer()? };
        Some((offset, node.at(position).node()?))
    };
    Some((node.at(0).text()?, (1..count).step_by(2).map(member).collect::<Option<_>>()?))
}

impl<'t> Lowering<'_, 't> {
    /// Reads a tag, `!{!aggregate, !scalar, i64 offset}`. In old IR a scalar type is its own tag.
    pub(super) fn access_type(&mut self, value: Value, tag: Reference) -> Result<()> {
        let node = self.module.metadata.node(tag)?;
        let (aggregate, scalar, offset) = match (node.at(0), node.at(1), node.at(2).integer()) {
            (Field::Node(aggregate), Field::Node(scalar), Some(offset)) => (aggregate, scalar, offset),
            (Field::Text(_), ..) if node.fields().len() <= 2 => (tag, tag, 0),
            _ => return Ok(()),
        };
        if let (Some(aggregate), Some(scalar)) = (self.type_symbol(aggregate)?, self.type_symbol(scalar)?) {
            self.facts.access_type.push((value, aggregate, scalar, offset));
        }
        Ok(())
    }

    /// States a type and all that it contains, members first.
    fn type_symbol(&mut self, root: Reference) -> Result<Option<Symbol>> {
        if let Some(&symbol) = self.access_types.symbols.get(&root) {
            return Ok(symbol);
        }
        let mut stack: Vec<(_, Option<(_, Members<Reference>)>)> = vec![(root, None)];
        while let Some((ty, contents)) = stack.pop() {
            let symbols = &mut self.access_types.symbols;
            if let Some((name, members)) = contents {
                let members = members.into_iter().map(|(offset, member)| Some((offset, symbols[&member]?)));
                let symbol = members.collect::<Option<_>>().map(|members| self.name_type(name, members));
                self.access_types.symbols.insert(ty, symbol);
            } else if let Entry::Vacant(entry) = symbols.entry(ty) {
                entry.insert(None);
                if let Some((name, members)) = type_contents(&*self.module.metadata.node(ty)?) {
                    stack.push((ty, Some((name, members.clone()))));
                    stack.extend(members.into_iter().map(|(_, member)| (member, None)));
                }
            }
        }
        Ok(self.access_types.symbols[&root])
    }

    /// A type's symbol is its name, with a number after it if a different type has that name already.
    fn name_type(&mut self, name: &'t str, members: Members<Symbol>) -> Symbol {
        let AccessTypes { by_contents, namesakes, .. } = &mut self.access_types;
        *by_contents.entry((name, members)).or_insert_with_key(|(_, members)| {
            let mut spelling =
                if name.is_empty() { "(anonymous)".to_owned() } else { readable(name).into_owned() };
            loop {
                let count = namesakes.entry(spelling.clone()).and_modify(|count| *count += 1).or_insert(1);
                if *count == 1 {
                    break;
                }
                spelling = format!("{spelling} #{count}");
            }
            let symbol = self.facts.symbols.get_or_intern(spelling);
            self.facts.type_member.extend(members.iter().map(|&(offset, member)| (symbol, offset, member)));
            symbol
        })
    }

    pub(super) fn scopes(&mut self, value: Value, kind: Attachment, list: Reference) -> Result<()> {
        let scopes = self.scope_list(list)?;
        let rows = if kind == Attachment::AliasScope {
            &mut self.facts.in_scope
        } else {
            &mut self.facts.outside_scope
        };
        rows.extend(scopes.into_iter().map(|(domain, scope)| (value, domain, scope)));
        Ok(())
    }

    pub(super) fn scope_start(&mut self, value: Value, list: Reference) -> Result<()> {
        let scopes = self.scope_list(list)?;
        self.facts.scope_start.extend(scopes.into_iter().map(|(_, scope)| (value, scope)));
        Ok(())
    }

    /// The domain and scope of each entry, by their numbers. Part of a list would claim too much, so one
    /// with an unreadable entry is empty.
    fn scope_list(&mut self, list: Reference) -> Result<Vec<(Symbol, Symbol)>> {
        let metadata = &self.module.metadata;
        let mut scopes = Vec::new();
        for entry in metadata.node(list)?.fields() {
            let Field::Node(reference @ Reference::Numbered(scope)) = entry else { return Ok(Vec::new()) };
            let Field::Node(Reference::Numbered(domain)) = metadata.node(reference)?.at(1) else {
                return Ok(Vec::new());
            };
            scopes.push((
                self.global_name('!', &Name::Number(domain)),
                self.global_name('!', &Name::Number(scope)),
            ));
        }
        Ok(scopes)
    }
}
