//! The analyst's own input relations, from the directories of `--facts`.

use std::path::PathBuf;

use itertools::Itertools;

use super::catalog::Relation;
use super::plan::Plan;
use super::source::Source;
use super::syntax::Declaration;
use crate::directory::FactFile;
use crate::exchange::wire::{MAX_COLUMNS, Writer};
use crate::files::Diagnostic;

#[derive(Clone, Copy)]
enum Type {
    Text,
    Truth,
    Between(i128, i128),
    Unsigned,
}

impl Type {
    fn named(name: &str) -> Option<Type> {
        macro_rules! integers {
            ($($type:ty)*) => { [$((stringify!($type), Type::Between(<$type>::MIN as i128, <$type>::MAX as i128))),*] };
        }
        let integers = integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize);
        match name {
            "String" | "&'staticstr" => Some(Type::Text),
            "bool" => Some(Type::Truth),
            "u128" => Some(Type::Unsigned),
            _ => integers.into_iter().find(|it| it.0 == name).map(|it| it.1),
        }
    }

    /// An error says what was expected instead.
    fn write(self, cell: &str, out: &mut Writer) -> Result<(), String> {
        let word = cell.trim_ascii();
        match self {
            Type::Text => out.text(cell),
            Type::Truth => out.signed(word.parse::<bool>().map_err(|_| "`true` or `false`")?.into()),
            Type::Unsigned => out.unsigned(word.parse().map_err(|_| "a whole number from 0")?),
            Type::Between(low, high) => {
                let number = word.parse().ok().filter(|number| (low..=high).contains(number));
                out.signed(number.ok_or_else(|| format!("a whole number from {low} to {high}"))?);
            }
        }
        Ok(())
    }
}

fn types(declaration: &Declaration) -> Option<Vec<Type>> {
    let is_plain = !declaration.is_lattice && (1..=MAX_COLUMNS).contains(&declaration.types.len());
    is_plain.then(|| declaration.types.iter().map(|name| Type::named(name)).collect())?
}

pub fn is_loadable(declaration: &Declaration) -> bool {
    types(declaration).is_some()
}

/// The encoded rows of each declaration. One that nothing else gives rows needs a file.
pub fn read(source: &Source, plan: &Plan, directories: &[PathBuf]) -> Result<Vec<Writer>, Diagnostic> {
    let rows_of = |declaration: &Declaration| {
        let name = &declaration.name;
        let paths = directories.iter().map(|it| it.join(format!("{name}.facts")));
        let paths = paths.filter(|it| it.exists()).collect_vec();
        // A library may declare an output that only some of its users derive.
        let is_derived =
            declaration.has_initial_rows || declaration.is_marked_output || plan.heads(name).next().is_some();
        let help = match types(declaration) {
            _ if paths.is_empty() && is_derived => return Ok(Writer::default()),
            Some(types) if !paths.is_empty() => return rows(declaration, &types, paths),
            _ if Relation::named(name).is_some() => {
                "leave out this declaration to use the built-in relation".to_owned()
            }
            Some(_) => {
                format!("derive it with a rule, or pass --facts with a directory that has {name}.facts")
            }
            None => "derive it with a rule; a relation from --facts can hold only numbers, `bool` and text"
                .to_owned(),
        };
        let cause = if paths.is_empty() {
            format!("nothing gives `{name}` any rows")
        } else {
            format!("{name}.facts cannot be read into `{name}`")
        };
        Err(source.error_with(&declaration.name_span, &cause, "", &[help]))
    };
    plan.outline.declarations.iter().map(rows_of).collect()
}

fn rows(declaration: &Declaration, types: &[Type], paths: Vec<PathBuf>) -> Result<Writer, Diagnostic> {
    let names =
        declaration.types.iter().map(|name| if name.starts_with('&') { "&str" } else { name }).collect_vec();
    let mut rows = Vec::new();
    for path in paths {
        FactFile::open(path)?.for_each_row(&names, |cells| {
            let mut row = Writer::default();
            for (column, (cell, kind)) in (1..).zip(cells.iter().zip(types)) {
                let complaint = |expected| {
                    format!("column {column}: expected {expected}, found `{}`", cell.escape_debug())
                };
                kind.write(cell, &mut row).map_err(complaint)?;
            }
            rows.push(row.0);
            Ok(())
        })?;
    }
    // Ascent's aggregates would count a repeated row twice.
    Ok(Writer(rows.iter().unique().flatten().copied().collect()))
}
