//! The questions that a case may ask of the built-in analyses. `docs/testing.md` lists them.

use itertools::Itertools;

use super::{Answer, UNKNOWN, joined, nests, word};
use crate::algebra::Expr;
use crate::analysis::{AccessFindings, Analysis, Conditional, LoopFindings, Proof};
use crate::model::{ScevPredicate, Value};
use crate::report::{Notation, Wording};
use crate::rules::reasons::Blame;

pub(super) struct Subject<'r, 'a>(pub &'r Analysis<'a>);

fn reason(Blame { cause, culprit }: Blame) -> String {
    format!("{} {}", word(cause), culprit.name()).trim_end().to_owned()
}

impl<'r, 'a> Subject<'r, 'a> {
    fn value(&self, name: &str) -> Result<Value<'a>, String> {
        let found = self.0.function.live_values().find(|value| value.name() == name && value.is_scalar());
        found.ok_or_else(|| format!("the function has no integer or pointer {name}"))
    }

    fn natural_loop(&self, header: &str) -> Result<&'r LoopFindings<'a>, String> {
        let found = self.0.loops.iter().find(|it| it.of.header().name() == header);
        found.ok_or_else(|| format!("no loop has the header {header}"))
    }

    fn access(&self, pointer: &str) -> Result<&'r AccessFindings<'a>, String> {
        let through = self.0.accesses.iter().filter(|it| it.access.pointer.name() == pointer);
        through.exactly_one().map_err(|_| format!("not exactly one access goes through {pointer}"))
    }

    fn typed(&self, expr: Expr<'a>) -> String {
        Notation::typed(self.0.function, expr).to_string()
    }

    fn plain(&self, expr: Expr<'a>) -> String {
        Notation::pointer(self.0.function, expr).to_string()
    }

    fn conditional(&self, conditional: &Conditional<'a>) -> String {
        let describe = |&(assumption, proof): &(ScevPredicate<'a>, Proof)| {
            let statement = match assumption {
                ScevPredicate::Unchanged(_, load) => format!("{} unchanged", load.name()),
                ScevPredicate::NoWrap(_, line, sign) => format!("{} stays {sign:?}", self.plain(line)),
                ScevPredicate::Positive(_, expr) => format!("{} positive", self.plain(expr)),
                ScevPredicate::Multiple(_, expr, of) => format!("{of} divides {}", self.plain(expr)),
                ScevPredicate::NoError(_, call) => {
                    format!("no error in {}", call.callee().unwrap_or(call.opcode()))
                }
                ScevPredicate::Definition(_, call) => {
                    format!("{} is as defined", call.callee().unwrap_or_default())
                }
            };
            if proof == Proof::Open { statement } else { format!("{statement} [{proof:?}]") }
        };
        let assumptions = conditional.assumptions.iter().map(describe).join(", ");
        format!("{} if {assumptions}", self.plain(conditional.answer))
    }

    pub fn answer(&self, question: &[&str]) -> Answer {
        let range = |name| self.value(name).map(Value::range);
        Ok(match *question {
            ["count", header] => self.natural_loop(header)?.count.map(|(count, _)| self.typed(count)),
            ["bound", header] => self.natural_loop(header)?.symbolic_max.map(|bound| self.typed(bound)),
            ["max", header] => self.natural_loop(header)?.constant_max.map(|most| most.to_string()),
            ["multiple", header] => self.natural_loop(header)?.trip_multiple.map(|it| it.to_string()),
            ["reason", header] => self.natural_loop(header)?.reason.map(reason),
            ["hoped-count", header] => {
                self.natural_loop(header)?.conditional.as_ref().map(|it| self.conditional(it))
            }
            ["overlap", header] => (self.natural_loop(header)?.may_overlap.iter())
                .map(|(a, b)| format!("{}/{}", a.name(), b.name()))
                .reduce(|a, b| format!("{a} {b}")),
            ["scev", name] => Some(self.plain(self.value(name)?.evolution())),
            ["signed", name] => Some(format!("{}..{}", range(name)?.smin, range(name)?.smax)),
            ["unsigned", name] => Some(format!("{}..{}", range(name)?.umin, range(name)?.umax)),
            ["low-zeros", name] => Some(range(name)?.trailing_zeros().to_string()),
            ["address", pointer] => Some(self.plain(self.access(pointer)?.access.address)),
            ["hoped-address", pointer] => {
                self.access(pointer)?.conditional.as_ref().map(|it| self.conditional(it))
            }
            ["class", pointer, header] => {
                let movement =
                    self.access(pointer)?.movements.iter().find(|it| it.of.header().name() == header);
                movement.and_then(|movement| {
                    let detail = movement.stride.map(|it| self.plain(it)).or(movement.reason.map(reason))?;
                    Some(format!("{} {detail}", word(movement.class)))
                })
            }
            ["alias", first, second] => {
                let finding = self.0.alias(self.access(first)?.access, self.access(second)?.access);
                finding.map(|it| format!("{} {}", word(it.verdict), word(it.rule)))
            }
            [question @ ("reduction" | "groups" | "formulae" | "made"), header, ref rest @ ..] => {
                super::reduction::answer(self.0, question, header, rest)?
            }
            ["behaviour", callee] => {
                let (function, all) = (self.0.function, self.0.function.facts.added.behaviours.iter());
                joined(
                    all.filter(|it| function.value(it.0).callee() == Some(callee))
                        .map(|it| word(it.1))
                        .unique(),
                    " ",
                )
            }
            ["touches", callee] => {
                let touches = self
                    .0
                    .touches
                    .iter()
                    .copied()
                    .filter(|it| it.instruction.callee() == Some(callee))
                    .collect_vec();
                (!touches.is_empty()).then(|| Wording::new(self.0).touches(&touches))
            }
            ["limits"] => joined(self.0.limits.iter().map(word), " "),
            ["subscripts", base] => nests::subscripts(self.0, base),
            ["domain", block] => nests::domain(self.0, block),
            [question, header] => {
                nests::about_loop(self.0, question, self.natural_loop(header)?).ok_or(UNKNOWN)?
            }
            _ => return Err(UNKNOWN.into()),
        })
    }
}
