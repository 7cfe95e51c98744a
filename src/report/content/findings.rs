//! What loopfacts itself finds worth a diagnostic.

use itertools::Itertools;

use super::Grade;
use super::outline::overlaps;
use crate::algebra::Expr;
use crate::analysis::{AccessFindings, Analysis, LoopFindings, Proof};
use crate::rules::dependences::{CrossWalk, Interchange, Parallelism};
use crate::rules::reasons::Class;
use crate::wording::{Label, Wording, conditional_stride, limit_phrase};
use crate::{Finding, Severity};

/// Their names are stable: users gate on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum BuiltIn {
    UncountedLoop,
    NonAffineLoop,
    SerialLoop,
    MayOverlap,
    AgainstLayout,
    StridedAccess,
    IndirectAccess,
    IrregularAccess,
    LimitHit,
    SubscriptOutOfBounds,
    RemovableBoundsCheck,
}

impl BuiltIn {
    pub fn description(self) -> &'static str {
        match self {
            Self::UncountedLoop => "A loop has no exact count.",
            Self::NonAffineLoop => "A loop lies in no affine region.",
            Self::SerialLoop => "The iterations of a loop are not known to be parallel or vectorisable.",
            Self::MayOverlap => "Nothing tells apart two arrays of a loop, one of them written.",
            Self::AgainstLayout => {
                "An access jumps in its innermost loop, and has unit stride in an outer one."
            }
            Self::StridedAccess => "An access skips memory in its innermost loop.",
            Self::IndirectAccess => "An address depends on data that its innermost loop loads.",
            Self::IrregularAccess => "An address has no fixed stride in its innermost loop.",
            Self::LimitHit => "A limit made the answers about a function less precise.",
            Self::SubscriptOutOfBounds => {
                "The bounds of its loops take a subscript outside its declared extent."
            }
            Self::RemovableBoundsCheck => "A bounds check in a loop can never fail.",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::SubscriptOutOfBounds
            | Self::UncountedLoop
            | Self::AgainstLayout
            | Self::IndirectAccess
            | Self::IrregularAccess => Severity::Warning,
            _ => Severity::Note,
        }
    }
}

/// The findings of the kinds about one function.
pub(super) fn of<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, kinds: &[BuiltIn]) -> Vec<Finding> {
    let function = Label::of_function(analysis.function);
    let of_loops = analysis.loops.iter().flat_map(|it| about_loop(wording, it));
    let of_accesses = analysis.accesses.iter().filter_map(|it| about_access(wording, it));
    let walks = analysis.loops.iter().flat_map(|it| &it.concurrency.cross_walks);
    let of_walks = walks.map(|it| about_walk(wording, it));
    let of_overruns = analysis.accesses.iter().filter_map(|it| {
        Some((
            BuiltIn::SubscriptOutOfBounds,
            wording.access_label(it.access),
            wording.overrun(it.access, it.overrun?),
        ))
    });
    let of_checks = analysis.loops.iter().flat_map(|it| &it.bounds_checks).filter(|it| it.1).map(|it| {
        (
            BuiltIn::RemovableBoundsCheck,
            wording.value_label(it.0),
            "this bounds check can never fail".to_owned(),
        )
    });
    let of_limits =
        analysis.limits.iter().map(|&it| (BuiltIn::LimitHit, function.clone(), limit_phrase(it).to_owned()));
    let finding = |(kind, subject, message): (BuiltIn, Label, String)| {
        let (rule, severity) = (<&str>::from(kind).to_owned(), kind.severity());
        Finding { function: function.clone(), subject, severity, rule, message, is_stated: false }
    };
    let all = itertools::chain![of_loops, of_walks, of_accesses, of_overruns, of_checks, of_limits]
        .filter(|it| kinds.contains(&it.0));
    // The accesses of one macro share their line and column.
    let is_repeat = |a: &Finding, b: &Finding| {
        a.rule == b.rule && a.location() == b.location() && a.location().is_some_and(|it| it.column != 0)
    };
    all.map(finding).sorted_by(|a, b| a.location().cmp(&b.location())).dedup_by(is_repeat).collect()
}

fn about_loop<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Vec<(BuiltIn, Label, String)> {
    let (label, found) = (wording.loop_label(findings.of), &findings.concurrency);
    let name = &label.text;
    let reason = findings.reason.filter(|_| !Grade::of(findings).is_certain());
    let obstacle = findings.obstacles.first().map(|&it| wording.obstacle(it));
    let blocker = found.blockers.first().filter(|_| found.verdict == Parallelism::Blocked);
    let blocker = blocker.map(|&it| wording.blocker(it));
    let reason = reason.map(|it| wording.reason("the exit", it));
    let overlaps = overlaps::list(wording, findings);
    let messages = [
        (BuiltIn::NonAffineLoop, obstacle.map(|it| format!("{name} is in no affine region: {it}"))),
        (BuiltIn::SerialLoop, blocker.map(|it| format!("{name} is not parallel: {it}"))),
        (BuiltIn::UncountedLoop, reason.map(|it| format!("{name} has no exact count: {it}"))),
        (BuiltIn::MayOverlap, overlaps.map(|it| format!("arrays of {name} may overlap: {it}"))),
    ];
    messages.into_iter().filter_map(|(kind, message)| Some((kind, label.clone(), message?))).collect()
}

fn about_access<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
) -> Option<(BuiltIn, Label, String)> {
    let movement = findings.movements.first().filter(|it| it.class > Class::UnitStride)?;
    let (label, within) = (wording.access_label(findings.access), wording.loop_title(movement.of));
    let conditional = findings.conditional.as_ref();
    let (kind, claim) = match (movement.stride, movement.class) {
        _ if movement
            .stride
            .or(conditional.and_then(conditional_stride))
            .is_some_and(|it| it.constant().is_none() && findings.access.is_next_door(it)) =>
        {
            return None;
        }
        (Some(stride), _) => (
            BuiltIn::StridedAccess,
            format!("moves by {} B in {within}", wording.formula(stride, Some(movement.of))),
        ),
        // A member that is read again through a reloaded pointer is no walk through memory.
        _ if conditional.and_then(conditional_stride).is_some_and(Expr::is_zero) => {
            return None;
        }
        _ if conditional.is_some_and(|it| it.proof() == Proof::Proved) => return None,
        (_, Class::Polynomial) => (BuiltIn::IrregularAccess, format!("changes its stride in {within}")),
        (_, class) => {
            let kind =
                if class == Class::Indirect { BuiltIn::IndirectAccess } else { BuiltIn::IrregularAccess };
            (kind, format!("has no stride in {within}: {}", wording.reason("it", movement.reason?)))
        }
    };
    let message = format!("{} {claim}", label.text);
    Some((kind, label, message))
}

fn about_walk<'a>(wording: &Wording<'a>, walk: &CrossWalk<'a>) -> (BuiltIn, Label, String) {
    let (label, outer) = (wording.access_label(walk.access), wording.loop_title(walk.outer));
    let mut outcome = match walk.interchange {
        Interchange::Legal => "is legal",
        Interchange::LegalAfterSplitting => "is legal once the code between them has loops of its own",
        Interchange::Blocked(_) => "may be wrong",
    }
    .to_owned();
    if !walk.caveats.is_empty() {
        let caveats = walk.caveats.iter().map(|&it| wording.caveat(it));
        outcome = format!("takes more than swapping them: {}", caveats.unique().join("; "));
    }
    let message = format!(
        "{} has unit stride in {outer}, not in the innermost; interchanging them {outcome}",
        label.text
    );
    (BuiltIn::AgainstLayout, label, message)
}
