//! What analysts state through hooks, and the base facts that say the same to the analyses.

mod contradictions;
mod emit;
mod hoist;
mod rewrite;

use std::sync::Arc;

use loopfacts_core::sorting::Ordered;

use super::catalog::RESERVED;
use super::{RuleFile, Table};
use crate::analysis::Analysis;
use crate::exchange::formula::{Formula, Step};
use crate::exchange::ids::{Id, Kind};
use crate::facts::{Block, Effect, FunctionFacts, Value};
use crate::files::Diagnostic;
use crate::model::rows_with;
use crate::report::{Stated, Wording};
pub use contradictions::contradictions;
pub use emit::SIGNS;
pub use rewrite::{Rewritten, rewritten};

const MAX_FORMULA_STEPS: usize = 1000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Pure,
    Computes(Formula),
    InRange(i128, i128),
    DisjointFrom(Value),
    Touches(Effect, i128, Formula),
    Equals(Formula),
    Runs(Formula),
    Accumulates(String),
    DistinctIndices,
}

/// One head of a rule.
struct Origin {
    hook: String,
    file: String,
    line: usize,
    rule: String,
}

/// One row of a hook relation.
#[derive(Clone)]
pub struct Statement {
    /// A value or a loop.
    pub subject: Id,
    claim: Claim,
    origin: Arc<Origin>,
}

/// The statements of all the hooks of a file, which have given these tables.
pub fn statements(file: &RuleFile, tables: &[Table]) -> Result<Vec<Statement>, Diagnostic> {
    file.idle.lock().expect("no holder panics").retain(|&it| tables[it].rows.is_empty());
    let mut all = Vec::new();
    for (table, head) in tables.iter().zip(file.plan.hooks.outputs.iter().flat_map(|it| &it.head)) {
        let ((name, line), rule) =
            (file.source.place(head.span.start), &file.plan.outline.rules[head.rule].span);
        let origin = Arc::new(Origin {
            hook: table.name.clone(),
            file: name.to_owned(),
            line,
            rule: file.source.on_one_line(rule),
        });
        for row in &table.rows {
            let subject = Id::of_token(&row[0]).expect("a column of ids");
            let claim = Claim::of(&table.name, subject, &row[1..]).map_err(|cause| origin.error(cause))?;
            all.push(Statement { subject, claim, origin: origin.clone() });
        }
    }
    Ok(all.into_iter().ordered_with(|a, b| a.content().cmp(&b.content())).collect())
}

impl Claim {
    fn of(hook: &str, subject: Id, cells: &[String]) -> Result<Claim, String> {
        let number = |at: usize| cells[at].parse().expect("a column of numbers");
        let is_foreign = |id: &Id| id.function != subject.function;
        let formula = |at: usize| match Formula::parse(&cells[at], subject.function) {
            it if it.steps().len() > MAX_FORMULA_STEPS => Err(format!(
                "a formula may have at most {MAX_FORMULA_STEPS} numbers, arguments and operators"
            )),
            it if it.steps().iter().any(|it| matches!(it, Step::Variable(id, _) if is_foreign(id))) => {
                Err(format!("`{hook}` is stated with a formula of another function's values"))
            }
            it => Ok(it),
        };
        Ok(match hook {
            "pure_call" => Claim::Pure,
            "call_computes" => Claim::Computes(formula(0)?),
            "value_in_range" => Claim::InRange(number(0), number(1)),
            "call_reads" => Claim::Touches(Effect::Read, number(0), formula(1)?),
            "call_writes" => Claim::Touches(Effect::Write, number(0), formula(1)?),
            "value_computes" => Claim::Equals(formula(0)?),
            "loop_takes" => Claim::Runs(formula(0)?),
            "accumulator" => Claim::Accumulates(cells[0].clone()),
            "distinct_indices" => Claim::DistinctIndices,
            _ => {
                let other = Id::of_token(&cells[0]).filter(|it| !is_foreign(it));
                Claim::DisjointFrom(Value(
                    other.ok_or("`disjoint_bases` is stated of pointers in two different functions")?.number,
                ))
            }
        })
    }
}

impl Origin {
    fn error(&self, cause: String) -> Diagnostic {
        Diagnostic::new(&self.file, cause).at(self.line)
    }
}

impl Statement {
    fn content(&self) -> (Id, &Claim) {
        (self.subject, &self.claim)
    }

    /// Whether it adds nothing to an earlier round's. A rule may spell one formula anew once that has been believed.
    pub fn repeats(&self, earlier: &Statement) -> bool {
        let is_formula = matches!(self.claim, Claim::Computes(_) | Claim::Equals(_) | Claim::Runs(_));
        self.content() == earlier.content()
            || is_formula && self.subject == earlier.subject && self.origin.hook == earlier.origin.hook
    }

    /// Not so a value that the analyses have added.
    pub fn is_about(&self, facts: &FunctionFacts) -> bool {
        self.subject.kind == Kind::Loop || (self.subject.number as usize) < facts.value.len()
    }

    /// The first four hooks were released without a check, so a contradiction of theirs is only a warning.
    pub fn is_checked_strictly(&self) -> bool {
        !RESERVED.contains(&&self.origin.hook[..])
    }

    pub fn unsettled(&self, rounds: usize) -> Diagnostic {
        self.origin
            .error(format!("this hook still states new things after {rounds} rounds, and those are left out"))
    }

    fn value(&self) -> Value {
        Value(self.subject.number)
    }

    fn header(&self) -> Block {
        Block(self.subject.number)
    }

    /// The statement in words, with the names of an analysis without hooks.
    pub fn stated<'a>(&self, analysis: &Analysis<'a>, wording: &Wording<'a>) -> Stated {
        let function = analysis.function;
        let name = |value| wording.instruction(function.value(value));
        let headed = |header| function.block(header).headed_loop().expect("hooks change no loop");
        let leaf = |step: &Step| match *step {
            Step::Argument(position) => {
                let row = rows_with(&function.facts.call_argument, (self.value(), position as u32), |row| {
                    (row.0, row.1)
                });
                wording.plain_name(function.value(row[0].2))
            }
            Step::Variable(id, _) if id.kind == Kind::Loop => wording.loop_number(headed(Block(id.number))),
            Step::Variable(id, _) => wording.name(function.value(Value(id.number))),
            _ => String::new(),
        };
        let claim = match &self.claim {
            Claim::Pure => "is pure".to_owned(),
            Claim::Computes(formula) | Claim::Equals(formula) => {
                format!("computes {}", formula.spelled(&leaf))
            }
            Claim::InRange(low, high) => format!("lies from {low} to {high}"),
            Claim::DisjointFrom(other) => format!("does not overlap {}", name(*other)),
            Claim::Touches(effect, position, bytes) => {
                format!("{effect}s {} B through its argument {}", bytes.spelled(&leaf), position + 1)
            }
            Claim::Runs(formula) => format!("runs {} times", formula.spelled(&leaf)),
            Claim::Accumulates(operator) => {
                format!("only accumulates, with {}", crate::report::printable(operator))
            }
            Claim::DistinctIndices => "does not repeat".to_owned(),
        };
        let (value, subject) = match self.subject.kind {
            Kind::Loop => {
                (function.block(self.header()).name(), wording.loop_in_brief(headed(self.header())))
            }
            _ => (function.value(self.value()).name(), name(self.value())),
        };
        let Origin { hook, file, line, .. } = &*self.origin;
        Stated {
            hook: hook.clone(),
            rules: format!("{file}:{line}"),
            value: value.to_owned(),
            text: format!("{subject} {claim}"),
        }
    }

    fn error(&self, facts: &FunctionFacts, cause: &str) -> Diagnostic {
        let subject = match self.subject.kind {
            Kind::Loop => {
                format!("the loop {}", facts.symbols.resolve(&facts.block[self.header().index()].1))
            }
            _ => facts.symbols.resolve(&facts.value[self.value().index()].1).to_owned(),
        };
        let subject = if subject.is_empty() { "a value" } else { &subject };
        self.origin.error(format!(
            "`{}` is stated of {subject} in {}, but {cause}",
            self.origin.hook,
            facts.function_name()
        ))
    }
}
