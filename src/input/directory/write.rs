//! Writing a directory of relations.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::replace::{check_destination, replace};
use super::{Declaration, Error, Kind, file_of, format, schema_text};
use crate::facts::{Datum, FunctionFacts, MODULE_RELATIONS, ModuleFacts, RELATIONS, Relation, Symbols};

/// One function's part of a directory: for each relation, its lines without the function's number.
#[derive(Debug, Default)]
pub struct Shard {
    relations: Vec<String>,
}

impl Shard {
    /// The rows for `base_declarations`.
    pub fn of_facts(facts: &FunctionFacts) -> Result<Self, String> {
        Self::of(RELATIONS, facts, &facts.symbols)
    }

    pub fn of_module(facts: &ModuleFacts) -> Result<Self, String> {
        Self::of(MODULE_RELATIONS, facts, &facts.symbols)
    }

    fn of<F>(all: &[Relation<F>], facts: &F, symbols: &Symbols) -> Result<Self, String> {
        symbols.strings().try_for_each(check_cell)?;
        let mut relations = vec![String::new(); all.len()];
        for (relation, lines) in all.iter().zip(&mut relations) {
            (relation.table)(facts).visit(symbols, &mut |cells| {
                Datum::write_all(cells, lines);
                lines.push('\n');
            });
        }
        Ok(Self { relations })
    }

    /// Adds the rows of the next relation.
    pub fn push_relation(&mut self, rows: &[Vec<String>]) -> Result<(), String> {
        let mut lines = String::new();
        for row in rows {
            for cell in row {
                check_cell(cell)?;
                lines.push('\t');
                lines.push_str(cell);
            }
            lines.push('\n');
        }
        self.relations.push(lines);
        Ok(())
    }
}

/// Soufflé's files have no quoting and no escapes.
fn check_cell(text: &str) -> Result<(), String> {
    if memchr::memchr3(b'\t', b'\n', b'\r', text.as_bytes()).is_none() {
        return Ok(());
    }
    Err(format!("`{}` has a tab or a line break, which a fact file cannot hold", text.escape_debug()))
}

/// Writes the directory completely or not at all. Each shard comes with its function's number. Only base facts have
/// rows of the module.
pub fn write(
    path: &Path,
    kind: Kind,
    declarations: &[Declaration],
    shards: &[(usize, Shard)],
    module: Option<&Shard>,
) -> Result<(), Error> {
    check_destination(path, kind)?;
    let fill = |directory: &Path| {
        for (index, declaration) in declarations.iter().enumerate() {
            write_relation(&file_of(directory, declaration.name), index, shards)?;
        }
        for (relation, lines) in MODULE_RELATIONS.iter().zip(module.iter().flat_map(|it| &it.relations)) {
            let rows: String = lines.split_inclusive('\n').map(|it| &it[1..]).collect();
            fs::write(file_of(directory, relation.name), rows)?;
        }
        fs::write(directory.join("schema.dl"), schema_text(kind, declarations))?;
        fs::write(format::path_in(directory), format::text(kind))
    };
    replace(path, fill).map_err(|error| Error::new(path, format!("cannot write the directory: {error}")))
}

fn write_relation(path: &Path, relation: usize, shards: &[(usize, Shard)]) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, File::create_new(path)?);
    for (number, shard) in shards {
        let number = number.to_string();
        for line in shard.relations[relation].split_inclusive('\n') {
            file.write_all(number.as_bytes())?;
            file.write_all(line.as_bytes())?;
        }
    }
    file.flush()
}
