//! What analysts state through hooks, and the base facts that say the same to the analyses.

mod formula;
mod hoist;
mod rewrite;

use itertools::Itertools;
use loopfacts_core::sorting::sort_by;

use super::{RuleFile, Table};
use crate::analysis::Analysis;
use crate::exchange::ids::Id;
use crate::facts::{FunctionFacts, Value};
use crate::files::Diagnostic;
use crate::model::rows_with;
use crate::report::{Stated, Wording};
use formula::Term;
pub use rewrite::rewritten;

/// All work on a formula recurses along it.
const MAX_FORMULA_STEPS: usize = 1000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Pure,
    Computes(Term),
    InRange(i128, i128),
    DisjointFrom(Value),
}

/// One row of a hook relation.
pub struct Statement {
    subject: Value,
    claim: Claim,
    hook: String,
    /// The rule file, and the line of the hook's rule if it has only one.
    origin: (String, Option<usize>),
}

/// The statements of a hook relation, each with its function.
pub fn statements(file: &RuleFile, table: &Table) -> Result<Vec<(usize, Statement)>, Diagnostic> {
    let head = file.plan.heads(&table.name).exactly_one().ok();
    let origin = (file.name().to_owned(), head.map(|it| file.source.line_of(it.span.start)));
    let id = |cell: &str| Id::of_token(cell).expect("a column of ids");
    let number = |cell: &str| cell.parse().expect("a column of numbers");
    let statement = |row: &Vec<String>| {
        let subject = id(&row[0]);
        let claim = match &table.name[..] {
            "pure_call" => Claim::Pure,
            "call_computes" if row[1].split(' ').count() > MAX_FORMULA_STEPS => {
                let cause = format!(
                    "a formula may have at most {MAX_FORMULA_STEPS} numbers, arguments and operators"
                );
                return Err(error_at(&origin, cause));
            }
            "call_computes" => Claim::Computes(Term::parse(&row[1])),
            "value_in_range" => Claim::InRange(number(&row[1]), number(&row[2])),
            _ if id(&row[1]).function == subject.function => Claim::DisjointFrom(Value(id(&row[1]).number)),
            _ => {
                let cause = "`disjoint_bases` is stated of pointers in two different functions";
                return Err(error_at(&origin, cause.into()));
            }
        };
        let (hook, origin) = (table.name.clone(), origin.clone());
        Ok((subject.function as usize, Statement { subject: Value(subject.number), claim, hook, origin }))
    };
    let mut all: Vec<_> = table.rows.iter().map(statement).try_collect()?;
    sort_by(&mut all, |(_, a), (_, b)| a.content().cmp(&b.content()));
    Ok(all)
}

fn error_at((file, line): &(String, Option<usize>), text: String) -> Diagnostic {
    Diagnostic { file: file.clone(), line: *line, text }
}

impl Statement {
    fn content(&self) -> (Value, &Claim) {
        (self.subject, &self.claim)
    }

    /// The statement in words, with the names of an analysis without hooks.
    pub fn stated<'a>(&self, analysis: &Analysis<'a>, wording: &Wording<'a>) -> Stated {
        let function = analysis.function;
        let (subject, name) =
            (function.value(self.subject), |value| wording.instruction(function.value(value)));
        let argument = |position| {
            let row = rows_with(&function.facts.call_argument, (subject.id, position), |row| (row.0, row.1));
            wording.plain_name(function.value(row[0].2))
        };
        let claim = match &self.claim {
            Claim::Pure => "is pure".to_owned(),
            Claim::Computes(term) => format!("computes {}", term.spelled(&argument)),
            Claim::InRange(low, high) => format!("lies from {low} to {high}"),
            Claim::DisjointFrom(other) => format!("does not overlap {}", name(*other)),
        };
        Stated {
            hook: self.hook.clone(),
            rules: self.origin.1.iter().fold(self.origin.0.clone(), |file, line| format!("{file}:{line}")),
            value: subject.name().to_owned(),
            text: format!("{} {claim}", name(self.subject)),
        }
    }

    fn error(&self, facts: &FunctionFacts, cause: &str) -> Diagnostic {
        let name = facts.symbols.resolve(&facts.value[self.subject.index()].1);
        let subject = if name.is_empty() { "a value" } else { name };
        let text =
            format!("`{}` is stated of {subject} in {}, but {cause}", self.hook, facts.function_name());
        error_at(&self.origin, text)
    }
}
