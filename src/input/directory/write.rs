//! Writing a directory of relations.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::replace::{check_destination, replace};
use super::{Declaration, Error, Kind, file_of, format, schema_text};
use crate::facts::{Datum, FunctionFacts, RELATIONS};

/// One function's part of a directory: for each relation, its lines without the function's number.
#[derive(Debug, Default)]
pub struct Shard {
    relations: Vec<String>,
}

impl Shard {
    /// The rows for `base_declarations`.
    pub fn of_facts(facts: &FunctionFacts) -> Result<Self, String> {
        facts.symbols.strings().try_for_each(check_cell)?;
        let mut relations = vec![String::new(); RELATIONS.len()];
        for (relation, lines) in RELATIONS.iter().zip(&mut relations) {
            (relation.table)(facts).visit(&facts.symbols, &mut |cells| {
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

/// Writes the directory completely or not at all. Each shard comes with its function's number.
pub fn write(
    path: &Path,
    kind: Kind,
    declarations: &[Declaration],
    shards: &[(usize, Shard)],
) -> Result<(), Error> {
    check_destination(path, kind)?;
    let fill = |directory: &Path| {
        for (index, declaration) in declarations.iter().enumerate() {
            write_relation(&file_of(directory, declaration.name), index, shards)?;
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
