//! The results of a loop, an access or a value, each with the tuple that the rules have derived for it.

use itertools::Itertools;

use super::derivation::Conclusion;
use super::sentences::expression;
use crate::Notation;
use crate::algebra::{Bounded, Expr};
use crate::analysis::{AccessFindings, Analysis, Conditional, LoopFindings, Proof};
use crate::model::journal::{ANY, Journal, key};
use crate::model::{ScevPredicate, Scope, Site, Value};
use crate::rules::aliases::{self, Pair};

/// An access may have a thousand neighbours, and a loop as many obstacles.
const MAX_LISTED: usize = 8;

pub(super) struct Results<'j, 'a> {
    pub analysis: &'j Analysis<'a>,
    pub journal: &'j Journal<'a>,
    pub found: Vec<Conclusion>,
}

/// The steps of a tuple.
macro_rules! steps {
    ($results:ident, $relation:ident($($cell:expr),*)) => {
        $results.journal.first(stringify!($relation), &[$(key(&$cell)),*])
    };
}

/// As the command line takes it.
pub(super) fn position(instruction: Value<'_>) -> String {
    let in_block = |it: crate::model::Block<'_>| format!("{}:{}", it.name(), instruction.position());
    instruction.block().map_or_else(|| instruction.name().to_owned(), in_block)
}

fn word(variant: impl Into<&'static str>) -> &'static str {
    variant.into()
}

impl<'a> Results<'_, 'a> {
    /// The key and the answer are as the JSON Lines report spells them.
    fn add(&mut self, key: &'static str, about: Option<&str>, answer: &dyn ToString, steps: Vec<usize>) {
        let (about, answer) = (about.map(str::to_owned), answer.to_string());
        self.found.extend(steps.first().map(|&step| Conclusion { key, about, answer, step }));
    }

    pub fn of_loop(&mut self, findings: &LoopFindings<'a>) {
        let (l, found) = (findings.of, &findings.concurrency);
        let typed = |k: Expr<'a>| Notation::typed(l.function, k);
        match (findings.count, findings.reason) {
            (Some((k, _)), _) => {
                self.add("backedge_taken", None, &typed(k), self.journal.first("loop_count", &[key(&l), ANY]))
            }
            (_, Some(why)) => self.add("reason", None, &word(why.cause), steps!(self, loop_reason(l, why))),
            _ => {}
        }
        if let Some(it) = &findings.conditional {
            self.add(
                "conditional",
                None,
                &typed(it.answer),
                steps!(self, count_of(l, it.answer, it.assumed)),
            );
            self.add_proofs(it);
        }
        if let Some(k) = findings.symbolic_max.filter(|_| findings.count.is_none()) {
            self.add("symbolic_max_backedge_taken", None, &typed(k), steps!(self, symbolic_bound(l, k)));
        }
        if let Some(most) = findings.constant_max {
            self.add("max_backedge_taken", None, &most, steps!(self, at_most(l, most)));
        }
        if let Some(of) = findings.trip_multiple.filter(|&of| of > 1) {
            self.add("trip_multiple", None, &of, steps!(self, trip_multiple(l, of)));
        }
        for &(x, y) in findings.may_overlap.iter().take(MAX_LISTED) {
            self.add("may_overlap", Some(x.name()), &y.name(), steps!(self, may_overlap(l, x, y)));
        }
        if let Some(number) = findings.region {
            self.add(
                "affine_region",
                None,
                &true,
                steps!(self, is_static(self.analysis.regions[number].scope)),
            );
        }
        for it in findings.obstacles.iter().take(MAX_LISTED) {
            self.add(
                "obstacle",
                Some(&position(it.culprit)),
                &word(it.kind),
                steps!(self, obstacle(Scope::of(l), it)),
            );
        }
        self.add("verdict", None, &word(found.verdict), steps!(self, verdict(l, found.verdict)));
        for &(open, _) in found.assumptions.iter().filter(|it| it.1 == Proof::Open).take(MAX_LISTED) {
            self.add("assumption", None, &"open", self.journal.assumption(open, None));
        }
        self.add("independent", None, &true, steps!(self, independent(l)));
        for it in found.cross_walks.iter().take(MAX_LISTED) {
            let access = position(it.access.instruction);
            self.add("against_layout", Some(&access), &word(it.interchange), steps!(self, cross_walk(l, it)));
        }
    }

    pub fn of_access(&mut self, findings: &AccessFindings<'a>) {
        let (a, analysis, function) = (findings.access, self.analysis, self.analysis.function);
        self.add("address", None, &expression(function, a.address), self.journal.address(a));
        for it in &findings.movements {
            let header = Some(it.of.header().name());
            if let Some(step) = it.stride {
                self.add(
                    "stride",
                    header,
                    &Notation::integer(function, step),
                    steps!(self, stride(a, it.of, step)),
                );
            } else if let Some(why) = it.reason {
                self.add("reason", header, &word(why.cause), steps!(self, address_reason(a, it.of, why)));
            }
        }
        if let Some(it) = &findings.conditional {
            let steps = steps!(self, predicated_address(a, it.of, it.answer, it.assumed));
            self.add("conditional", Some(it.of.header().name()), &expression(function, it.answer), steps);
            self.add_proofs(it);
        }
        let neighbours = analysis.aliases.iter().filter(|it| it.first == a || it.second == a);
        for it in neighbours
            .k_smallest_by_key(MAX_LISTED, |it| (it.first.number.abs_diff(it.second.number), it.first))
        {
            let pairs = [aliases::Scope::Iteration, aliases::Scope::Any].map(|scope| Pair {
                first: it.first,
                second: it.second,
                scope,
            });
            let steps = pairs.map(|pair| steps!(self, verdict(pair, it.verdict, it.rule))).concat();
            let other = if it.first == a { it.second } else { it.first };
            self.add("alias", Some(&position(other.instruction)), &word(it.verdict), steps);
        }
        if let Some(it) = &findings.subscripted {
            let (t, found) = (Site { scope: it.scope, access: a }, it.subscripts);
            let written =
                found.subscripts.iter().map(|it| Notation::integer(function, it.as_expr(a.address.width())));
            let steps = [steps!(self, subscripts(t, found)), steps!(self, own_subscripts(t, found))].concat();
            self.add("subscripts", None, &written.format(", "), steps);
        }
        for region in &analysis.regions {
            for it in region.statements.iter().filter(|it| it.block == a.block && !it.accesses.is_empty()) {
                self.add(
                    "exact",
                    None,
                    &it.domain.is_exact,
                    steps!(self, runs(region.scope, it.block, it.domain)),
                );
            }
        }
        let listed = a.loops().flat_map(|l| &analysis.loops[l.id.index()].concurrency.dependences);
        for it in listed.filter(|it| it.source == a || it.sink == a).take(MAX_LISTED) {
            let kind = it.distances.map_or_else(word, |_| word(it.hazard()));
            let pair = [it.source, it.sink].map(|it| position(it.instruction)).join(" ");
            self.add("dependence", Some(&pair), &kind, steps!(self, dependence(it)));
        }
    }

    pub fn of_value(&mut self, v: Value<'a>) {
        let notation = if v.is_pointer() { Notation::pointer } else { Notation::integer };
        self.add("scev", None, &notation(v.function, v.evolution()), self.journal.evolution(v));
        if let Some((l, why)) = v.innermost_loop().zip(self.analysis.obstacle(v)) {
            self.add("reason", Some(l.header().name()), &word(why.cause), steps!(self, blame(l, v, why)));
        }
        let signed = format!("{}..{}", v.range().smin, v.range().smax);
        self.add("signed", None, &signed, self.journal.range(v.function, Bounded::Value(v.id)));
    }

    /// Why each reloaded value is proved to be unchanged, or why not.
    fn add_proofs(&mut self, conditional: &Conditional<'a>) {
        for &(assumption, proof) in &conditional.assumptions {
            let ScevPredicate::Unchanged(l, load) = assumption else { continue };
            let steps = match proof {
                Proof::Open => steps!(self, may_change(l, load, true)),
                _ => self.journal.first("unchanged", &[key(&l), key(&load), ANY]),
            };
            self.add("proved", Some(load.name()), &(proof != Proof::Open), steps);
        }
    }
}
