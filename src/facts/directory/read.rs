//! Reading a fact directory.

use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use super::declaration::FUNCTION_COLUMN;
use super::file::FactFile;
use super::{Error, Kind, file_of, format};
use crate::facts::cell::parse_number;
use crate::facts::relation::{BadCell, Relation};
use crate::facts::{FunctionFacts, RELATIONS, Violation};

/// The facts of every function in the directory, in order, normalized and validated.
pub fn read(directory: &Path) -> Result<Vec<FunctionFacts>, Error> {
    let version = format::version(directory, Kind::Facts)?;
    let functions: Vec<Mutex<FunctionFacts>> =
        (0..count_functions(directory)?).map(|_| Mutex::default()).collect();
    let relations = RELATIONS.par_iter().with_max_len(1).filter(|relation| relation.since <= version);
    relations
        .find_map_first(|relation| read_relation(directory, relation, &functions).err())
        .map_or(Ok(()), Err)?;
    let mut functions: Vec<_> =
        functions.into_iter().map(|it| it.into_inner().expect("no holder panics")).collect();

    let violation = functions.par_iter_mut().enumerate().find_map_first(|(number, facts)| {
        facts.normalize();
        facts.validate().err().map(|violation| (number, violation))
    });
    match violation {
        Some((number, violation)) => Err(locate(directory, number, &functions[number], violation)),
        None => Ok(functions),
    }
}

/// A function's rows mostly stand together, so its lock is kept until a row of another comes.
fn read_relation(
    directory: &Path,
    relation: &Relation,
    functions: &[Mutex<FunctionFacts>],
) -> Result<(), Error> {
    let mut held: Option<(usize, MutexGuard<'_, FunctionFacts>)> = None;
    for_each_row(directory, relation, |number, row| {
        let function =
            functions.get(number).ok_or_else(|| format!("function {number} is not in function.facts"))?;
        held.take_if(|it| it.0 != number);
        push_row(
            relation,
            row,
            &mut held.get_or_insert_with(|| (number, function.lock().expect("no holder panics"))).1,
        )
    })
}

fn count_functions(directory: &Path) -> Result<usize, Error> {
    let relation = Relation::named("function");
    let mut numbers = Vec::new();
    for_each_row(directory, relation, |number, _| {
        numbers.push(number);
        Ok(())
    })?;
    numbers.sort_unstable();
    numbers.dedup();
    if let Some((missing, &next)) = numbers.iter().enumerate().find(|&(index, &number)| index != number) {
        let cause = format!("function {missing} is missing: functions are numbered from 0 without gaps");
        for_each_row(
            directory,
            relation,
            |number, _| if number == next { Err(cause.clone()) } else { Ok(()) },
        )?;
    }
    Ok(numbers.len())
}

/// Visits each row of a relation's file with the number of its function.
fn for_each_row(
    directory: &Path,
    relation: &Relation,
    mut visit: impl FnMut(usize, &[&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let mut columns = vec![FUNCTION_COLUMN];
    columns.extend(relation.columns.iter().map(|&(name, _)| name));
    FactFile::open(file_of(directory, relation.name))?.for_each_row(&columns, |row| {
        let number = parse_number(row[0], u32::MIN, u32::MAX)
            .map_err(|expected| bad_cell(FUNCTION_COLUMN, &expected, row[0]))?;
        visit(number as usize, row)
    })
}

fn push_row(relation: &Relation, row: &[&str], facts: &mut FunctionFacts) -> Result<(), String> {
    let (table, symbols) = (relation.table_mut)(facts);
    table.push_row(&row[1..], symbols).map_err(|BadCell { column, expected }| {
        bad_cell(relation.columns[column].0, &expected, row[column + 1])
    })
}

fn bad_cell(column: &str, expected: &str, found: &str) -> String {
    format!("column `{column}` must be {expected}, not `{}`", found.escape_debug())
}

/// Reads the file again to find the line at fault, so that good input pays nothing for line numbers.
fn locate(directory: &Path, function: usize, facts: &FunctionFacts, violation: Violation) -> Error {
    let relation = Relation::named(violation.relation);
    let cause = format!("in {}: {}", facts.function_name(), violation.cause);
    let at_fault = relation.row_text(facts, violation.row);
    let mut seen = FunctionFacts::default();
    let search = for_each_row(directory, relation, |number, row| {
        if number != function {
            return Ok(());
        }
        push_row(relation, row, &mut seen)?;
        let last = (relation.table)(&seen).row_count() - 1;
        if relation.row_text(&seen, last) == at_fault { Err(cause.clone()) } else { Ok(()) }
    });
    search.err().unwrap_or_else(|| Error::new(&file_of(directory, relation.name), cause))
}
