//! Reading a fact directory.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use loopfacts_core::parallel;
use loopfacts_core::sorting::sort;

use super::declaration::FUNCTION_COLUMN;
use super::file::{FactFile, NOT_TEXT};
use super::{Error, Kind, file_of, format};
use crate::facts::{BadCell, FunctionFacts, RELATIONS, Relation, parse_number};
use crate::{Violation, validate};

/// More groups of functions share out the work more evenly, and each costs a search in every file.
const GROUPS_PER_THREAD: usize = 3;

/// The facts of every function in the directory, in order, normalized and validated.
pub fn read(directory: &Path) -> Result<Vec<FunctionFacts>, Error> {
    let version = format::version(directory, Kind::Facts)?;
    let count = count_functions(directory)?;
    let relations = RELATIONS.iter().filter(|relation| relation.since <= version);
    let files = parallel::map(relations, |relation| RelationFile::open(directory, relation));
    let files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
    // One pass over all the rows takes any order, and meets the first fault first.
    let mut functions =
        read_in_groups(&files, count).or_else(|_| read_group(&files, 0..count, FactFile::whole))?;

    let violations = parallel::map(functions.iter_mut().enumerate(), |(number, facts)| {
        super::migrate::migrate(facts, version);
        facts.normalize();
        validate(facts).err().map(|violation| (number, violation))
    });
    match violations.into_iter().flatten().next() {
        Some((number, violation)) => Err(locate(directory, number, &functions[number], violation)),
        None => Ok(functions),
    }
}

/// Fails unless each group's rows stand together in each file, as they do after an export.
fn read_in_groups(files: &[RelationFile], count: usize) -> Result<Vec<FunctionFacts>, Error> {
    let groups = GROUPS_PER_THREAD * rayon::current_num_threads();
    let parts = parallel::map(0..groups, |group| {
        let [first, next] = [group, group + 1].map(|it| it * count / groups);
        let end = |file: &FactFile| if group + 1 == groups { file.whole().end } else { file.start_of(next) };
        read_group(files, first..next, |file| file.start_of(first)..end(file))
    });
    parts.into_iter().flatten_ok().collect()
}

/// The functions with these numbers, from that part of each file which holds their rows.
fn read_group(
    files: &[RelationFile],
    numbers: Range<usize>,
    part: impl Fn(&FactFile) -> Range<usize>,
) -> Result<Vec<FunctionFacts>, Error> {
    let [values, blocks] = ["value", "block"].map(|name| {
        &files.iter().find(|rows| rows.relation.name == name).expect("every version has these").file
    });
    let with_room = |number| FunctionFacts::with_room(values.count_of(number), blocks.count_of(number));
    let mut functions = Vec::from_iter(numbers.clone().map(with_room));
    for rows in files {
        rows.for_each_in(part(&rows.file), |number, row| {
            let facts = number.checked_sub(numbers.start).and_then(|index| functions.get_mut(index));
            let facts = facts.ok_or_else(|| format!("function {number} is not in function.facts"))?;
            push_row(rows.relation, row, facts)
        })?;
    }
    Ok(functions)
}

fn count_functions(directory: &Path) -> Result<usize, Error> {
    let rows = RelationFile::open(directory, Relation::named("function"))?;
    let mut numbers = Vec::new();
    rows.for_each(|number, _| {
        numbers.push(number);
        Ok(())
    })?;
    sort(&mut numbers);
    numbers.dedup();
    if let Some((missing, &next)) = numbers.iter().enumerate().find(|&(index, &number)| index != number) {
        let cause = format!("function {missing} is missing: functions are numbered from 0 without gaps");
        rows.for_each(|number, _| if number == next { Err(cause.clone()) } else { Ok(()) })?;
    }
    Ok(numbers.len())
}

struct RelationFile {
    relation: &'static Relation,
    file: FactFile,
}

impl RelationFile {
    fn open(directory: &Path, relation: &'static Relation) -> Result<Self, Error> {
        Ok(Self { relation, file: FactFile::open(file_of(directory, relation.name))? })
    }

    fn for_each(&self, visit: impl FnMut(usize, &[&[u8]]) -> Result<(), String>) -> Result<(), Error> {
        self.for_each_in(self.file.whole(), visit)
    }

    /// Visits each row in these bytes with the number of its function, and its other cells.
    fn for_each_in(
        &self,
        bytes: Range<usize>,
        mut visit: impl FnMut(usize, &[&[u8]]) -> Result<(), String>,
    ) -> Result<(), Error> {
        let mut columns = vec![FUNCTION_COLUMN];
        columns.extend(self.relation.columns.iter().map(|&(name, _)| name));
        self.file.for_each_row_in(bytes, &columns, &mut |row| {
            let number = parse_number(row[0], u32::MIN, u32::MAX)
                .map_err(|expected| bad_cell(FUNCTION_COLUMN, &expected, row[0]))?;
            visit(number as usize, &row[1..])
        })
    }
}

pub(super) fn push_row<F>(relation: &Relation<F>, row: &[&[u8]], facts: &mut F) -> Result<(), String> {
    let (table, symbols) = (relation.table_mut)(facts);
    let explain = |BadCell { column, expected }| bad_cell(relation.columns[column].0, &expected, row[column]);
    table.push_row(row, symbols).map_err(explain)
}

fn bad_cell(column: &str, expected: &str, found: &[u8]) -> String {
    str::from_utf8(found).map_or_else(
        |_| NOT_TEXT.to_owned(),
        |found| format!("column `{column}` must be {expected}, not `{}`", found.escape_debug()),
    )
}

/// Reads the file again to find the line at fault, so that good input pays nothing for line numbers.
fn locate(directory: &Path, function: usize, facts: &FunctionFacts, violation: Violation) -> Error {
    let relation = Relation::named(violation.relation);
    let cause = format!("in {}: {}", facts.function_name(), violation.cause);
    let at_fault = relation.row_text(facts, violation.row);
    let mut seen = FunctionFacts::default();
    let visit = |number, row: &[&[u8]]| {
        if number != function {
            return Ok(());
        }
        push_row(relation, row, &mut seen)?;
        let last = (relation.table)(&seen).row_count() - 1;
        if relation.row_text(&seen, last) == at_fault { Err(cause.clone()) } else { Ok(()) }
    };
    let search = RelationFile::open(directory, relation).and_then(|rows| rows.for_each(visit));
    search.err().unwrap_or_else(|| Error::new(&file_of(directory, relation.name), cause))
}
