//! The files with a module's own rows, which have no column for a function.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::file::FactFile;
use super::read::push_row;
use super::{Error, Kind, file_of, format};
use crate::facts::{MODULE_RELATIONS, ModuleFacts, Symbol};

/// A directory of format 1 has none.
pub fn read_module(directory: &Path) -> Result<ModuleFacts, Error> {
    let version = format::version(directory, Kind::Facts)?;
    let (mut facts, mut seen) = (ModuleFacts::default(), Seen::default());
    for relation in MODULE_RELATIONS.iter().filter(|it| it.since <= version) {
        let file = FactFile::open(file_of(directory, relation.name))?;
        let columns = relation.columns.iter().map(|it| it.0).collect_vec();
        file.for_each_row_in(file.whole(), &columns, &mut |row| {
            push_row(relation, row, &mut facts)?;
            seen.check_last(relation.name, &facts)
        })?;
    }
    facts.normalize();
    Ok(facts)
}

/// What earlier rows have said.
#[derive(Default)]
struct Seen {
    keys: FxHashMap<(&'static str, Symbol), String>,
    /// By variable and offset, with the end.
    parts: BTreeMap<(Symbol, u64), (u64, Content)>,
}

#[derive(PartialEq)]
enum Content {
    Bits(u128),
    Address(Symbol),
    Unknown,
}

impl Seen {
    fn check_last(&mut self, relation: &'static str, facts: &ModuleFacts) -> Result<(), String> {
        macro_rules! last {
            ($relation:ident) => {
                *facts.$relation.last().expect("the row was just added")
            };
        }
        match relation {
            "symbol" => self.check_key(relation, last!(symbol).0, format!("{:?}", last!(symbol))),
            "initialised" => self.check_key(relation, last!(initialised).0, last!(initialised).1.to_string()),
            "initial_integer" => {
                let (name, offset, bytes, bits) = last!(initial_integer);
                if bytes < 16 && bits >> (8 * bytes) != 0 {
                    return Err(format!("{bits} does not fit into {bytes} bytes"));
                }
                self.check_part(name, offset, bytes, Content::Bits(bits))
            }
            "initial_address" => {
                let (name, offset, bytes, target) = last!(initial_address);
                self.check_part(name, offset, bytes, Content::Address(target))
            }
            "initial_unknown" => {
                let (name, offset, bytes) = last!(initial_unknown);
                self.check_part(name, offset, bytes, Content::Unknown)
            }
            _ => Ok(()),
        }
    }

    fn check_key(&mut self, relation: &'static str, name: Symbol, row: String) -> Result<(), String> {
        match self.keys.insert((relation, name), row.clone()) {
            Some(earlier) if earlier != row => Err("an earlier row says otherwise of this name".into()),
            _ => Ok(()),
        }
    }

    fn check_part(&mut self, name: Symbol, offset: u64, bytes: u64, content: Content) -> Result<(), String> {
        let end = offset
            .checked_add(bytes)
            .filter(|_| bytes > 0)
            .ok_or("a part needs at least one byte, and must end below 2^64")?;
        let part = (end, content);
        match self.parts.range((name, 0)..(name, end)).next_back() {
            Some((start, other)) if other.0 > offset && (start.1, other) != (offset, &part) => {
                Err(format!("an earlier row describes byte {} of this variable too", offset.max(start.1)))
            }
            _ => {
                self.parts.insert((name, offset), part);
                Ok(())
            }
        }
    }
}
