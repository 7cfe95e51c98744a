//! Runs the `.ll` files of `tests/cases`. `docs/testing.md` lists the expectations that they may hold.

use itertools::Itertools;
use loopfacts::algebra::Expr;
use loopfacts::analysis::{self, AccessFindings, Analysis, Conditional, LoopFindings, Proof};
use loopfacts::ir;
use loopfacts::model::{Assumption, Value};
use loopfacts::report::Notation;
use loopfacts::rules::reasons::Blame;

struct Subject<'r, 'a>(&'r Analysis<'a>);

fn word(name: impl Into<&'static str>) -> String {
    name.into().to_owned()
}

fn reason(Blame { cause, culprit }: Blame) -> String {
    format!("{} {}", word(cause), culprit.name()).trim_end().to_owned()
}

impl<'r, 'a> Subject<'r, 'a> {
    fn value(&self, name: &str) -> Value<'a> {
        self.0
            .function
            .live_values()
            .find(|value| value.name() == name)
            .unwrap_or_else(|| panic!("no {name}"))
    }

    fn natural_loop(&self, header: &str) -> &'r LoopFindings<'a> {
        self.0
            .loops
            .iter()
            .find(|it| it.of.header().name() == header)
            .unwrap_or_else(|| panic!("no {header}"))
    }

    fn access(&self, pointer: &str) -> &'r AccessFindings<'a> {
        let through = self.0.accesses.iter().filter(|it| it.access.pointer.name() == pointer);
        through.exactly_one().unwrap_or_else(|_| panic!("not one access through {pointer}"))
    }

    fn typed(&self, expr: Expr<'a>) -> String {
        Notation::typed(self.0.function, expr).to_string()
    }

    fn plain(&self, expr: Expr<'a>) -> String {
        Notation::pointer(self.0.function, expr).to_string()
    }

    fn conditional(&self, conditional: &Conditional<'a>) -> String {
        let describe = |&(assumption, proof): &(Assumption<'a>, Proof)| {
            let statement = match assumption {
                Assumption::Unchanged(_, load) => format!("{} unchanged", load.name()),
                Assumption::NoWrap(_, line, sign) => format!("{} stays {sign:?}", self.plain(line)),
                Assumption::Positive(_, expr) => format!("{} positive", self.plain(expr)),
                Assumption::Multiple(_, expr, of) => format!("{of} divides {}", self.plain(expr)),
            };
            if proof == Proof::Open { statement } else { format!("{statement} [{proof:?}]") }
        };
        format!(
            "{} if {}",
            self.plain(conditional.answer),
            conditional.assumptions.iter().map(describe).join(", ")
        )
    }

    fn answer(&self, question: &[&str]) -> Option<String> {
        let range = |name| self.value(name).range();
        match *question {
            ["count", header] => self.natural_loop(header).count.map(|(count, _)| self.typed(count)),
            ["bound", header] => self.natural_loop(header).symbolic_max.map(|bound| self.typed(bound)),
            ["max", header] => self.natural_loop(header).constant_max.map(|most| most.to_string()),
            ["multiple", header] => self.natural_loop(header).trip_multiple.map(|it| it.to_string()),
            ["reason", header] => self.natural_loop(header).reason.map(reason),
            ["hoped-count", header] => {
                self.natural_loop(header).conditional.as_ref().map(|it| self.conditional(it))
            }
            ["overlap", header] => (self.natural_loop(header).may_overlap.iter())
                .map(|(a, b)| format!("{}/{}", a.name(), b.name()))
                .reduce(|a, b| format!("{a} {b}")),
            ["scev", name] => Some(self.plain(self.value(name).evolution())),
            ["signed", name] => Some(format!("{}..{}", range(name).smin, range(name).smax)),
            ["unsigned", name] => Some(format!("{}..{}", range(name).umin, range(name).umax)),
            ["low-zeros", name] => Some(range(name).trailing_zeros().to_string()),
            ["address", pointer] => Some(self.plain(self.access(pointer).access.address)),
            ["hoped-address", pointer] => {
                self.access(pointer).conditional.as_ref().map(|it| self.conditional(it))
            }
            ["class", pointer, header] => {
                let movement =
                    self.access(pointer).movements.iter().find(|it| it.of.header().name() == header)?;
                let detail = movement.stride.map(|it| self.plain(it)).or(movement.reason.map(reason))?;
                Some(format!("{} {detail}", word(movement.class)))
            }
            ["alias", first, second] => {
                let finding = self.0.alias(self.access(first).access, self.access(second).access)?;
                Some(format!("{} {}", word(finding.verdict), word(finding.rule)))
            }
            ["limits"] => self.0.limits.iter().map(word).reduce(|a, b| format!("{a} {b}")),
            _ => panic!("an unknown question: {question:?}"),
        }
    }
}

/// The failures of one file. An expectation belongs to the function in whose body it stands.
fn failures(name: &str, text: &str) -> Vec<String> {
    let module =
        ir::Module::parse(text).unwrap_or_else(|error| panic!("{name}:{}: {}", error.line, error.cause));
    let options = analysis::Options { strict_aliasing: text.lines().any(|line| line == "; strict aliasing") };
    let mut expectations = vec![Vec::new(); module.functions().len()];
    let mut function = 0;
    for (number, line) in (1..).zip(text.lines()) {
        function += usize::from(line == "}");
        if let Some(expectation) = line.trim().strip_prefix(";; ") {
            expectations[function].push((number, expectation.split_once(" = ").unwrap()));
        }
    }
    let mut failures = Vec::new();
    for (function, expectations) in expectations.iter().enumerate() {
        assert!(!expectations.is_empty(), "{name}: {} expects nothing", module.functions()[function].name());
        let lowered = module.lower(function, ir::Options { keep_slots: true });
        let mut facts =
            lowered.unwrap_or_else(|error| panic!("{name}:{}: {}", error.line, error.cause)).facts;
        facts.normalize();
        analysis::analyze(&facts, options, |analysis| {
            for &(number, (question, expected)) in expectations {
                let found =
                    Subject(analysis).answer(&question.split(' ').collect_vec()).unwrap_or("none".into());
                if found != expected {
                    failures.push(format!(
                        "{name}:{number}: {question}\n  expected {expected}\n     found {found}"
                    ));
                }
            }
        });
    }
    failures
}

#[test]
fn every_expectation_holds() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).sorted().collect_vec();
    assert!(!paths.is_empty());
    let check = |path: &std::path::PathBuf| {
        failures(&path.file_name().unwrap().to_string_lossy(), &std::fs::read_to_string(path).unwrap())
    };
    let failures = paths.iter().flat_map(check).collect_vec();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}
