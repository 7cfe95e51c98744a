//! What keeps a loop out of a region, or from running in parallel, in plain words.

use itertools::Itertools;

use super::calls::blocking_phrase;
use super::{Label, Wording, spaced};
use crate::analysis::LoopFindings;
use crate::facts::Operator;
use crate::model::{Access, Loop, Value};
use crate::rules::dependences::{Blocker, Caveat, Dependence, Hazard, Reduction, Undecided};
use crate::rules::regions::{Hindrance, Obstacle};

const LABELLED_BLOCKERS: usize = 8;

/// What a header phi takes from the iteration before.
fn next_value(phi: Value<'_>) -> Value<'_> {
    phi.operands().filter(|it| phi.innermost_loop().is_some_and(|l| l.defines(*it))).last().unwrap_or(phi)
}

fn has_open_extent(call: Value<'_>) -> bool {
    call.touches().iter().any(|it| it.length.is_none())
}

fn operator_phrase(operator: Operator) -> &'static str {
    match operator {
        Operator::Add | Operator::Fadd => "a sum",
        Operator::Mul | Operator::Fmul => "a product",
        Operator::Stated => "a stated reduction",
        Operator::Set => "a flag",
        Operator::Index => "its place",
        Operator::Last => "a last value",
        Operator::And => "a bitwise and",
        Operator::Or => "a bitwise or",
        Operator::Xor => "a bitwise xor",
        Operator::Smin | Operator::Umin | Operator::Fmin => "a minimum",
        Operator::Smax | Operator::Umax | Operator::Fmax => "a maximum",
    }
}

impl<'a> Wording<'a> {
    pub fn obstacle(&self, Obstacle { kind, culprit, expr }: Obstacle<'a>) -> String {
        if kind == Hindrance::NonAffineAccess && has_open_extent(culprit) {
            return format!("an unknown number of bytes is touched by {}", self.instruction(culprit));
        }
        let is_access = self.has_source() && self.access_of(culprit).is_some();
        let subject = match (expr.filter(|_| !is_access), kind) {
            (Some(expr), _) => {
                format!("{} {}", self.formula(expr, culprit.innermost_loop()), self.whereabouts(culprit))
            }
            (None, Hindrance::SeveralExits | Hindrance::NoExit | Hindrance::TooLarge) => {
                self.whereabouts(culprit)
            }
            (None, _) => self.instruction(culprit),
        };
        let trail = if kind == Hindrance::UnknownCall { blocking_phrase(culprit) } else { String::new() };
        format!("{}: {subject}{trail}", spaced(kind.into()))
    }

    /// Such as `a[i]`, or else the address.
    pub fn cell(&self, access: Access<'a>) -> String {
        let Some(&(_, subscripts)) = self.accesses.get(access.number as usize) else {
            return self.extent(access);
        };
        self.designator(access).unwrap_or_else(|| match subscripts {
            Some(subscripts) => self.element(access, subscripts),
            None if access.address.is_nameless() => "?".to_owned(),
            None => format!("*({})", self.formula(access.address, access.block.innermost_loop())),
        })
    }

    pub fn dependence(&self, pair: Dependence<'a>) -> String {
        let side = |it: Access<'a>| {
            let verb = if it.may_write() { "write" } else { "read" };
            let place =
                if it.by_call.is_some() { self.within_call(it) } else { self.whereabouts(it.instruction) };
            format!("the {verb} of {} {place}", self.cell(it))
        };
        let (source, sink) =
            (side(pair.source), if pair.source == pair.sink { "itself".to_owned() } else { side(pair.sink) });
        let why = match pair.distances {
            Ok(_) => {
                let own = pair.in_shared_loops().into_iter().flatten().skip_while(|it| it.0 != pair.of);
                let mut parts = own.map(|(l, distance): (Loop<'a>, _)| match distance.constant() {
                    Some(number) => format!("distance {number} in {}", self.loop_name(l)),
                    None => format!("direction {} in {}", distance.direction(), self.loop_name(l)),
                });
                return format!(
                    "{} dependence from {source} to {sink}, {}",
                    <&str>::from(pair.hazard()),
                    parts.join(", ")
                );
            }
            Err(Undecided::TooManyAccesses | Undecided::TooManyInOneIteration) => {
                return format!("too many accesses to compare with {source}");
            }
            Err(Undecided::VaryingBase) => "a base varies",
            Err(Undecided::NonAffine)
                if [pair.source, pair.sink]
                    .iter()
                    .any(|it| it.by_call.is_some_and(|it| it.length.is_none())) =>
            {
                "the number of bytes is not known"
            }
            Err(Undecided::NonAffine) => "an address is not affine",
            Err(Undecided::DifferentPointers) => "their pointers are an unknown distance apart",
        };
        format!("{source} may meet {sink} in another iteration: {why}")
    }

    /// The same in fewer words, for a dependence that the loop carries.
    pub fn dependence_in_brief(&self, pair: Dependence<'a>, is_certain: bool) -> String {
        let side = |it: Access<'a>| match it.by_call {
            Some(_) => format!("{} (through {})", self.call_name(it.instruction), self.base_of(it)),
            None => self.cell(it),
        };
        let (source, sink, place) =
            (side(pair.source), side(pair.sink), self.line_of(pair.sink.instruction, pair.of));
        let when = match pair.distances.map(|all| all[0].constant()) {
            Ok(Some(1)) => "in the iteration before".to_owned(),
            Ok(Some(distance)) => format!("{distance} iterations before"),
            Ok(None) => "in an earlier iteration".to_owned(),
            Err(Undecided::TooManyAccesses | Undecided::TooManyInOneIteration) => {
                return format!("it has too many accesses to {} to compare", self.base_of(pair.source));
            }
            Err(_) if source == sink => {
                return format!("{sink} {place} may be the same place in two iterations");
            }
            Err(_) => return format!("{sink} {place} may meet {source} of another iteration"),
        };
        let (may, s) = if is_certain { ("", "s") } else { ("may ", "") };
        match pair.hazard() {
            Hazard::Flow => format!("{sink} {place} {may}read{s} what {source} wrote {when}"),
            Hazard::Anti => format!("{sink} {place} {may}overwrite{s} what {source} read {when}"),
            Hazard::Output if source == sink => format!("several iterations {may}write {sink} {place}"),
            Hazard::Output => format!("{sink} {place} {may}overwrite{s} what {source} wrote {when}"),
        }
    }

    /// What a bounds check is for, given the call that reports its failure: `on a[i]`, or else its line.
    pub fn checked(&self, failure: Value<'a>, l: Loop<'a>) -> String {
        let at = |it: Value<'a>| self.place_of(it).map(|it| (it.line, it.column));
        let index = failure.arguments().next().map(|it| it.1);
        let is_checked =
            |it: &Access<'a>| l.contains(it.block) && it.pointer.indices().any(|it| Some(it.0) == index);
        let check = failure.block().and_then(|it| it.immediate_dominator());
        let guarded = self
            .accesses
            .iter()
            .map(|it| it.0)
            .filter(|it| is_checked(it) && check.is_some_and(|check| check.dominates(it.block)));
        let nearest = guarded.min_by_key(|it| (at(it.instruction) != at(failure), it.block.time()));
        nearest.map_or_else(|| self.line_of(failure, l), |it| format!("on {}", self.cell(it)))
    }

    /// The pointer that the address starts from.
    pub fn base_of(&self, access: Access<'a>) -> String {
        let pointer =
            access.address.atoms().filter_map(|it| self.function.value_behind(it)).find(|it| it.is_pointer());
        pointer.map_or_else(|| "memory".to_owned(), |it| self.name(it))
    }

    pub fn blocker(&self, blocker: Blocker<'a>) -> String {
        match blocker {
            Blocker::Unanalysed => {
                "its accesses were not compared: it is too large, or has a cycle that is no loop".to_owned()
            }
            Blocker::EarlyExit(culprit) => format!("an exit that depends on {}", self.instruction(culprit)),
            Blocker::Call(call) => {
                format!("a call: {}{}", self.instruction(call), blocking_phrase(call))
            }
            Blocker::OrderedAccess(access) => {
                format!("a volatile or atomic access: {}", self.instruction(access))
            }
            Blocker::CarriedScalar(phi) => {
                format!("a value carried to the next iteration: {}", self.carried(phi))
            }
            Blocker::Dependence(pair) => self.dependence(pair),
        }
    }

    /// Each instruction at fault in the first few blockers.
    pub fn blocker_labels(&self, findings: &LoopFindings<'a>) -> Vec<Label> {
        let labels = findings.concurrency.blockers.iter().take(LABELLED_BLOCKERS).flat_map(|&blocker| {
            let culprits = match blocker {
                Blocker::Dependence(pair) => vec![pair.sink.instruction, pair.source.instruction],
                Blocker::CarriedScalar(phi) => vec![next_value(phi)],
                other => Vec::from_iter(other.culprit()),
            };
            let text = self.blocker(blocker);
            culprits.into_iter().map(move |it| Label { text: text.clone(), ..self.value_label(it) })
        });
        labels
            .filter(|it| it.location.is_some())
            .dedup_by(|a, b| (&a.location, &a.text) == (&b.location, &b.text))
            .collect()
    }

    /// Such as `a sum in s`.
    pub fn accumulation(&self, reduction: Reduction<'a>) -> String {
        let target =
            reduction.store.map_or_else(|| self.plain_name(reduction.accumulator), |it| self.cell(it));
        format!("{} in {target}", operator_phrase(reduction.operator))
    }

    pub fn reduction(&self, reduction: Reduction<'a>) -> String {
        self.accumulation(reduction)
            + if reduction.operator.rounds() { " (reorders floating point)" } else { "" }
    }

    pub fn caveat(&self, caveat: Caveat<'a>) -> String {
        let name = |value: Value<'a>| match self.access_of(value) {
            Some(load) if self.source_name(value).is_none() => self.cell(load),
            _ => self.plain_name(value),
        };
        match caveat {
            Caveat::Rounding(sum) => format!("{} will round differently", name(sum)),
            Caveat::Overflow(sum) => format!("{} may overflow in the new order", name(sum)),
            Caveat::UpdateOrder(load) => {
                format!("{} is updated in another order, to the same end", name(load))
            }
            Caveat::NewBounds(test) => {
                let inner = test.innermost_loop().map(|l| self.loop_name(l)).unwrap_or_default();
                format!("the loops need new bounds, since those of {inner} vary")
            }
            Caveat::Induction(phi) => format!("{} must be computed from the counters", name(phi)),
            Caveat::ScalarExpansion(value) => format!("{} must become an array", name(value)),
            Caveat::CodeBetween(value) => {
                format!("the code between the loops {} must move", self.whereabouts(value))
            }
            Caveat::LiveOut(value) => format!("{} is read after its loop, and may then differ", name(value)),
        }
    }

    /// A header phi, with the line that gives it its next value.
    fn carried(&self, phi: Value<'a>) -> String {
        format!("{} {}", self.plain_name(phi), self.whereabouts(next_value(phi)))
    }
}
