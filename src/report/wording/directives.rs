//! OpenMP directives as they are written, why a loop has none, and why it is surely serial.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::{Wording, listed, printable};
use crate::analysis::LoopFindings;
use crate::facts::{Operator, VariableKind};
use crate::model::{Function, Loop, Variable};
use crate::rules::dependences::{Parallelism, Refusal, Role, Witness};

fn operator<'a>(operator: Operator, variable: Variable<'a>, function: &Function<'a>) -> &'static str {
    let (in_c, in_fortran) = match operator {
        Operator::And if variable.kind == VariableKind::Logical => ("&&", ".and."),
        Operator::Or if variable.kind == VariableKind::Logical => ("||", ".or."),
        Operator::Xor if variable.kind == VariableKind::Logical => ("^", ".neqv."),
        Operator::And => ("&", "iand"),
        Operator::Or => ("|", "ior"),
        Operator::Xor => ("^", "ieor"),
        Operator::Mul | Operator::Fmul => ("*", "*"),
        Operator::Smin | Operator::Umin | Operator::Fmin => ("min", "min"),
        Operator::Smax | Operator::Umax | Operator::Fmax => ("max", "max"),
        _ => ("+", "+"),
    };
    if function.is_fortran() { in_fortran } else { in_c }
}

/// The clauses that give variables their roles.
pub fn clauses<'a>(roles: &[(Variable<'a>, Role)], function: &Function<'a>) -> String {
    let items = roles.iter().flat_map(|&(variable, role)| {
        let (name, plain) = (printable(variable.name), |it: &str| format!("{it}("));
        let reduction = |it: Operator| format!("reduction({}:", operator(it, variable, function));
        let (openings, item) = match role {
            Role::Counter | Role::Shared => (Vec::new(), name),
            Role::Private => (vec![(0, plain("private"))], name),
            Role::FirstValue => (vec![(1, plain("firstprivate"))], name),
            Role::LastValue => (vec![(2, plain("lastprivate"))], name),
            Role::FirstAndLastValue => (vec![(1, plain("firstprivate")), (2, plain("lastprivate"))], name),
            Role::ConditionalLastValue => (vec![(3, "lastprivate(conditional:".to_owned())], name),
            Role::Linear(step) => return vec![((4, format!("linear({name}:")), step.to_string())],
            Role::Reduction(it) => (vec![(5, reduction(it))], name),
            Role::CellReduction(it) => (vec![(5, reduction(it))], name + "[:1]"),
        };
        openings.into_iter().map(|it| (it, item.clone())).collect_vec()
    });
    let groups = items.ordered().dedup().chunk_by(|it| it.0.1.clone());
    groups
        .into_iter()
        .map(|(opening, items)| format!("{opening}{})", items.map(|it| it.1).join(", ")))
        .join(" ")
}

fn sentinel(function: &Function<'_>) -> &'static str {
    if function.is_fortran() { "!$omp" } else { "#pragma omp" }
}

/// The whole directive under which the loop computes the same.
pub fn directive(findings: &LoopFindings<'_>) -> Option<String> {
    let (function, found) = (findings.of.function, &findings.concurrency);
    findings.of.statement().filter(|_| found.refusals.is_empty())?;
    let name = match found.verdict {
        Parallelism::Blocked => return None,
        Parallelism::Vectorisable(None) => "simd".to_owned(),
        Parallelism::Vectorisable(Some(width)) => format!("simd safelen({width})"),
        _ if function.is_fortran() => "parallel do".to_owned(),
        _ => "parallel for".to_owned(),
    };
    Some(format!("{} {name} {}", sentinel(function), clauses(&found.roles, function)).trim_end().to_owned())
}

/// The directive that the source has, with the variables and numbers in its clauses.
pub fn mark(l: Loop<'_>) -> Option<String> {
    let construct = l.mark()?;
    let groups = construct.clauses().chunk_by(|it| it.0);
    let clause = |(name, arguments): (&str, String)| format!(" {name}({arguments})").replace("()", "");
    let clauses =
        groups.into_iter().map(|(name, all)| clause((name, all.map(|it| it.1).join(", ")))).join("");
    Some(printable(&format!("omp {}{clauses}", construct.name)))
}

impl<'a> Wording<'a> {
    /// Why a loop that is not blocked has no directive.
    pub fn refusal(&self, findings: &LoopFindings<'a>) -> Option<String> {
        let found = &findings.concurrency;
        Some(match *found.refusals.first().filter(|_| found.verdict != Parallelism::Blocked)? {
            Refusal::NotCanonical if self.function.is_fortran() => "it is no plain counted `do`".to_owned(),
            Refusal::NotCanonical => {
                "it does not have the form `for (i = a; i < b; i += c)`, with no other exit".to_owned()
            }
            Refusal::MayThrow(call) => format!("{} may throw or jump out of it", self.instruction(call)),
            Refusal::NamedByCallee(global) => format!(
                "a callee uses the global {}, and would not see a private copy; make it threadprivate, or a local that is passed as an argument",
                self.name(global)
            ),
            Refusal::CounterLiveOut(name) => {
                format!(
                    "{} is read afterwards, and has no value under OpenMP if the loop does not run",
                    printable(name)
                )
            }
            Refusal::NoClause(name) => format!("no clause says what it does with {}", printable(name)),
            Refusal::NoClauseFor(value) => format!("no clause says what it does with {}", self.name(value)),
        })
    }

    /// Such as `iterations 0 and 1 meet, for n = 16`.
    pub fn witness(&self, witness: Witness<'a>, l: Loop<'a>) -> String {
        let given = witness.given.iter().map(|it| format!("{} = {}", self.integer(it.0, l.parent()), it.1));
        let ([first, second], given) = (witness.iterations, listed(given, "and"));
        format!("iterations {first} and {second} meet{}{given}", if given.is_empty() { "" } else { ", for " })
    }
}
