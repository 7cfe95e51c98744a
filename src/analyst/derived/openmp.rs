//! The rows about the variables of loops, their directives, and the loops that the source marks for OpenMP.

use itertools::{Itertools, chain};

use super::Derived;
use super::cell::row;
use crate::analysis::LoopFindings;
use crate::facts::VariableKind;
use crate::model::{Access, Construct, Loop, Value};
use crate::report::wording::directives::{clauses, directive};
use crate::rules::dependences::Blocker;

/// In bytes. A callee that touches more of a variable may touch different parts in different iterations.
const MAX_SCALAR_SIZE: u64 = 8;

/// Whether the call lies behind the value, at no great distance.
fn stems_from<'a>(value: Value<'a>, is_sought: &impl Fn(Value<'a>) -> bool, depth: u8) -> bool {
    let loaded = value.loaded_from().into_iter().flat_map(|it| it.atoms_within(|_| true));
    let mut parts = value.operands().chain(loaded.filter_map(|it| value.function.value_behind(it)));
    is_sought(value) || depth > 0 && parts.any(|it| stems_from(it, is_sought, depth - 1))
}

impl<'a> Derived<'_, 'a> {
    fn kept(&self, text: String) -> &'a str {
        self.analysis.function.algebra.arena().alloc_str(&text)
    }

    pub(super) fn add_directives(&mut self) {
        let function = self.analysis.function;
        for findings in self.analysis.loops.iter().filter(|_| !function.facts.loop_statement.is_empty()) {
            let (l, found) = (findings.of, &findings.concurrency);
            let text = directive(findings).map(|it| self.kept(it));
            self.tables.loop_directive.extend(text.map(|it| row![l, it]));
            for &(variable, role) in &found.roles {
                let clause = self.kept(clauses(&[(variable, role)], function));
                self.tables.variable_role.push(row![l, variable.name, <&str>::from(role), clause]);
            }
            let set = found.assigned.iter().map(|it| (it.0.name, if it.1 { "always" } else { "sometimes" }));
            self.tables.loop_assigns.extend(set.unique().map(|(name, when)| row![l, name, when]));
            l.mark().into_iter().for_each(|mark| self.add_mark(l, mark));
            l.marked_by().into_iter().for_each(|marked| self.add_conflicts(findings, marked));
        }
    }

    fn add_mark(&mut self, l: Loop<'a>, mark: Construct<'a>) {
        let (function, t) = (l.function, &mut self.tables);
        t.marked_loop.extend(mark.name.split(' ').map(|word| row![l, word]));
        let is_related = |it: &Construct<'a>| {
            it.governs(mark.lines.0)
                || mark.governs(it.line)
                || it.is("threadprivate")
                || it.is("conditional")
        };
        let related = function.constructs().filter(is_related);
        let clauses = related.clone().flat_map(Construct::clauses);
        t.marked_clause.extend(clauses.unique().map(|(clause, argument)| row![l, clause, argument]));
        let others = related.clone().filter(|it| it.line != mark.line).flat_map(|it| it.name.split(' '));
        t.construct_near.extend(others.unique().map(|word| row![l, word]));

        // Outside a `parallel` of its own function, all locals belong to the thread that has called it.
        let region = related.filter(|it| it.is("parallel") && it.governs(mark.lines.0)).last();
        let first = region.map_or(if mark.name == "simd" { mark.lines.0 } else { 1 }, |it| it.lines.0);
        let addresses = &function.facts.variable_address;
        let is_dummy =
            |number| addresses.iter().any(|row| row.0 == number && function.value(row.1).block().is_none());
        let own =
            function.variables().filter(|it| it.scope.0 >= first && !is_dummy(it.number)).map(|it| it.name);
        let inner = function
            .loops()
            .filter(|m| l.contains(m.header()) && (function.is_fortran() || m.marked_by().is_some()));
        let counters = inner.filter_map(|m| m.statement()?.counter);
        t.thread_variable.extend(own.chain(counters).unique().map(|name| row![l, name]));
        let pointers =
            function.variables().filter(|it| it.kind == VariableKind::Pointer && !function.is_fortran());
        t.pointer_variable.extend(pointers.map(|it| it.name).unique().map(|name| row![l, name]));
        t.assigned_on_line
            .extend(l.assignments().unique().map(|(line, name)| row![l, name, i128::from(line)]));
        let guards = ["atomic", "critical", "ordered", "single", "master", "masked"];
        let guarded = function.constructs().filter(|it| guards.contains(&it.name) && mark.governs(it.line));
        t.guarded_line.extend(
            guarded.flat_map(|it| it.lines.0..=it.lines.1).unique().map(|it| row![l, i128::from(it)]),
        );

        let is_threads = |it: Value<'a>| {
            let callee = it.callee().unwrap_or_default();
            (callee.contains("omp_get_thread_num") || callee.contains("alloc") || callee.starts_with("@_Zn"))
                && it.own_line().is_some_and(|line| line >= first)
        };
        let all =
            chain(self.analysis.accesses.iter().map(|it| it.access), self.analysis.touches.iter().copied());
        let own = all.filter(|it| l.contains(it.block) && stems_from(it.pointer, &is_threads, 10));
        t.thread_slot.extend(own.map(|it| it.instruction).unique().map(|it| row![l, it]));
    }

    fn add_conflicts(&mut self, findings: &LoopFindings<'a>, marked: Loop<'a>) {
        let (l, found, wording) = (findings.of, &findings.concurrency, self.wording());
        self.tables.shared_out.push(row![l, marked]);
        let mut seen = rustc_hash::FxHashSet::default();
        for &d in found.dependences.iter().filter(|it| it.is_carried()) {
            let base = wording.base_of(d.source);
            let name = base.split(|it: char| !it.is_alphanumeric() && it != '_').find(|it| !it.is_empty());
            let witness = found.witnesses.iter().find(|it| it.of == Blocker::Dependence(d));
            let side = |it: Access<'a>| match it.by_call {
                Some(_) => format!("{} through {}", wording.base_of(it), wording.instruction(it.instruction)),
                None => format!("{} {}", wording.cell(it), wording.line_of(it.instruction, l)),
            };
            let verb = |it: Access<'a>| if it.may_write() { "writes" } else { "reads" };
            let text = format!(
                "one iteration {} {}, and another {} {}",
                verb(d.source),
                side(d.source),
                verb(d.sink),
                side(d.sink)
            );
            let text = witness.map_or(text.clone(), |it| format!("{text} ({})", wording.witness(*it, l)));
            let is_fixed = |it: Access<'a>| {
                it.greatest_size.is_some_and(|size| size <= MAX_SCALAR_SIZE)
                    && !it.address.varies_in(l.counter())
            };
            let kind = match witness {
                Some(_) => "certain",
                None if d.distances.is_ok() && d.is_by_call() && is_fixed(d.source) && is_fixed(d.sink) => {
                    "callee"
                }
                None => "possible",
            };
            let (a, b, name) =
                (d.source.instruction, d.sink.instruction, self.kept(name.unwrap_or_default().to_owned()));
            let text = self.kept(text);
            self.tables
                .conflict
                .extend(seen.insert((a, b, name, kind)).then(|| row![l, a, b, name, kind, text]));
        }
        let ends = found.dependences.iter().flat_map(|it| [it.source.instruction, it.sink.instruction]);
        let lines = ends.unique().filter_map(|it| Some(row![l, it, i128::from(it.own_line()?)]));
        self.tables.conflict_line.extend(lines);
    }
}
