//! The built-in findings: the rule files of `library/findings`, compiled in, and run on one function at a time.

use std::sync::LazyLock;

use bumpalo::Bump;
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use strum::IntoEnumIterator;

use super::catalog::Relation;
use super::derived::{Derived, Interchange, Parallelism, Proof};
use super::legend::{Legend, decoded, tokens};
use super::{Extract, Wanted};
use crate::analysis::{Analysis, Limit};
use crate::exchange::ids::{Access, Condition, Expr, Function, Id, Id as Place, Kind, Loop, Value};
use crate::exchange::wire::{Decode, Reader, Row};
use crate::report::{BuiltIn, Finding, Label, Severity};
use crate::rules::reasons::Class;

pub use program::FILES;

mod program {
    use ascent::prelude::{count, min};

    use super::*;

    loopfacts_macros::rule_files! {
        "library/findings"
        pub relation finding(Place, Severity, &'a str, String);
        relation access_class(Access, Loop, Class);
        relation access_stride(Access, Loop, Expr);
        relation access_text(Access, &'a str, &'a str);
        relation against_layout(Access, Loop, Interchange);
        relation condition_proof(Condition, Proof);
        relation conditional_address(Access, Loop, Expr, Condition);
        relation conditional_count(Loop, Expr, Condition);
        relation conditional_stride(Access, Loop, Expr, Condition);
        relation expression_constant(Expr, i128);
        relation interchange_text(Access, Loop, &'a str);
        relation limit_text(Function, Limit, &'a str);
        relation loop_access(Loop, Access, Value, crate::facts::AccessKind);
        relation loop_text(Loop, &'a str, &'a str);
        relation loop_verdict(Loop, Parallelism, Condition);
        relation moves_by_element(Access);
        relation removable_check(Value);
        relation assigned_on_line(Loop, &'a str, i128);
        relation call(Value, &'a str);
        relation conflict(Loop, Value, Value, &'a str, &'a str, &'a str);
        relation conflict_line(Loop, Value, i128);
        relation construct_near(Loop, &'a str);
        relation guarded_line(Loop, i128);
        relation loop_assigns(Loop, &'a str, &'a str);
        relation loop_blocker(Loop, &'a str, Value);
        relation marked_clause(Loop, &'a str, &'a str);
        relation marked_loop(Loop, &'a str);
        relation pointer_variable(Loop, &'a str);
        relation shared_out(Loop, Loop);
        relation thread_slot(Loop, Value);
        relation thread_variable(Loop, &'a str);
        relation variable_role(Loop, &'a str, &'a str, &'a str);
        relation vector_width(Loop, i128);
    }
}

macro_rules! words {
    ($($name:ident: $type:ty),*) => {$(
        impl<'a> Decode<'a> for $type {
            const TYPE: &'static str = stringify!($name);

            fn decode(reader: &mut Reader<'a>) -> Self {
                let word = reader.text();
                Self::iter().find(|&it| <&str>::from(it) == word).expect("a word of the type")
            }
        }
    )*};
}

words!(Hazard: super::derived::Hazard, BinaryOp: crate::facts::BinaryOp, Cause: crate::rules::reasons::Cause, Operator: crate::facts::Operator, SourceLanguage: crate::facts::SourceLanguage);
words!(AccessKind: crate::facts::AccessKind, Class: Class, Interchange: Interchange, Limit: Limit, Parallelism: Parallelism, Proof: Proof);

pub(super) fn kept(texts: &Bump, text: impl AsRef<str>) -> &str {
    texts.alloc_str(text.as_ref())
}

pub(super) struct Rows(pub Extract);

impl Rows {
    /// Those of the relation at this position among the wanted.
    pub fn of<'a, R: Row<'a>>(&'a self, wanted: &Wanted, position: usize) -> Vec<R> {
        debug_assert!(
            wanted.relations[position]
                .columns
                .iter()
                .map(|it| it.1.rust_type().replace("'static ", ""))
                .eq(R::TYPES.iter().copied())
        );
        let mut rows = Vec::new();
        // For each type of row, `collect` would take longer to compile than the rules that read it.
        for row in Reader(&self.0.0[position].0).rows() {
            rows.push(row);
        }
        rows
    }
}

/// The places of what keeps the iterations of a loop in order.
pub fn blockers(derived: &Derived<'_, '_>, l: Id) -> Vec<Label> {
    let header = derived.analysis.function.block(crate::facts::Block(l.number));
    let findings = header.headed_loop().map(|l| &derived.analysis.loops[l.id.index()]);
    findings.map(|it| derived.wording().blocker_labels(it)).unwrap_or_default()
}

/// The findings of these kinds about one function.
pub fn findings(analysis: &Analysis<'_>, kinds: &[BuiltIn]) -> Vec<Finding> {
    let applies = |kind: &BuiltIn| {
        !BuiltIn::OPENMP.contains(kind) || !analysis.function.facts.openmp_construct.is_empty()
    };
    if !kinds.iter().any(applies) || analysis.loops.is_empty() && analysis.limits.is_empty() {
        return Vec::new();
    }
    let derived = Derived::new(analysis, &Default::default(), &program::WANTED.derived());
    let rows = Rows(program::WANTED.extract(0, analysis.function.facts, Some(&derived), |_| {}));
    let of_kind = |row: (Id, Severity, &str, &str)| {
        Some((row.2.parse().ok().filter(|it| kinds.contains(it))?, row.0, row.1, row.3.to_owned()))
    };
    let found = program::solve(&rows, &Bump::new()).0.into_iter().filter_map(of_kind).collect_vec();
    let legend = Legend::of(0, &derived, found.iter().flat_map(|it| tokens(&it.3).chain([it.1])));
    let finding = |(kind, place, severity, message): (BuiltIn, Id, Severity, String)| {
        let (function, subject) = (legend.get(place.function().into())?.clone(), legend.get(place)?.clone());
        let (rule, message) = (<&str>::from(kind).to_owned(), decoded(&message, |id| legend.get(id)));
        let is_blocked = place.kind == Kind::Loop
            && matches!(kind, BuiltIn::SerialLoop | BuiltIn::OmpRace | BuiltIn::OmpUndecided);
        let related = if is_blocked { blockers(&derived, place) } else { Vec::new() };
        Some((
            (place.kind, kind, place),
            Finding { related, ..Finding::new(function, subject, severity, rule, message) },
        ))
    };
    // The accesses of one macro share their line and column.
    let is_repeat = |a: &Finding, b: &Finding| {
        a.rule == b.rule
            && a.severity != Severity::Error
            && a.location() == b.location()
            && a.location().is_some_and(|it| it.column != 0)
    };
    let all = found.into_iter().filter_map(finding);
    let in_order = all
        .ordered_with(|a, b| (a.1.location(), a.0, &a.1.message).cmp(&(b.1.location(), b.0, &b.1.message)));
    in_order.map(|it| it.1).dedup_by(is_repeat).collect()
}
