//! What loopfacts itself finds worth a diagnostic.

use itertools::Itertools;

use super::{Finding, Severity};
use crate::algebra::Expr;
use crate::analysis::{AccessFindings, Analysis, Conditional, LoopFindings, Proof};
use crate::legend::{Label, Labeller, function_label};
use crate::rules::dependences::{CrossWalk, Interchange, Parallelism};
use crate::rules::reasons::Class;
use crate::text::overlaps;
use crate::wording::{conditional_stride, limit_phrase};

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
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::UncountedLoop | Self::AgainstLayout | Self::IndirectAccess | Self::IrregularAccess => {
                Severity::Warning
            }
            _ => Severity::Note,
        }
    }
}

/// The findings of the kinds about one function.
pub fn built_in_findings(analysis: &Analysis<'_>, kinds: &[BuiltIn], is_stated: bool) -> Vec<Finding> {
    if kinds.is_empty() || analysis.loops.is_empty() && analysis.limits.is_empty() {
        return Vec::new();
    }
    let (labeller, function) = (Labeller::new(analysis), function_label(analysis));
    let of_loops = analysis.loops.iter().flat_map(|it| about_loop(&labeller, analysis, it));
    let of_accesses = analysis.accesses.iter().filter_map(|it| about_access(&labeller, it));
    let of_walks = analysis
        .loops
        .iter()
        .flat_map(|it| &it.concurrency.cross_walks)
        .map(|it| about_walk(&labeller, analysis, it));
    let of_limits =
        analysis.limits.iter().map(|&it| (BuiltIn::LimitHit, function.clone(), limit_phrase(it).to_owned()));
    let finding = |(kind, subject, message): (BuiltIn, Label, String)| {
        let rule = <&str>::from(kind).to_owned();
        Finding { function: function.clone(), subject, severity: kind.severity(), rule, message, is_stated }
    };
    let all =
        itertools::chain![of_loops, of_walks, of_accesses, of_limits].filter(|it| kinds.contains(&it.0));
    // The accesses of one macro share their line and column.
    let is_repeat = |a: &Finding, b: &Finding| {
        a.rule == b.rule && a.location() == b.location() && a.location().is_some_and(|it| it.column != 0)
    };
    all.map(finding).sorted_by(|a, b| a.location().cmp(&b.location())).dedup_by(is_repeat).collect()
}

fn is_proved(conditional: Option<&Conditional<'_>>) -> bool {
    conditional.is_some_and(|it| it.proof() == Proof::Proved)
}

fn about_loop<'a>(
    labeller: &Labeller<'_, 'a>,
    analysis: &Analysis<'a>,
    findings: &LoopFindings<'a>,
) -> Vec<(BuiltIn, Label, String)> {
    let (label, wording) = (labeller.natural_loop(findings.of), &labeller.wording);
    let name = &label.text;
    let reason = findings.reason.filter(|_| !is_proved(findings.conditional.as_ref()));
    let obstacle = findings.obstacles.first().map(|&it| wording.obstacle(it));
    let blocker = findings
        .concurrency
        .blockers
        .first()
        .filter(|_| findings.concurrency.verdict == Parallelism::Blocked);
    let blocker = blocker.map(|&it| wording.blocker(&analysis.accesses, it));
    let messages = [
        (BuiltIn::NonAffineLoop, obstacle.map(|it| format!("{name} is in no affine region: {it}"))),
        (BuiltIn::SerialLoop, blocker.map(|it| format!("{name} is not parallel: {it}"))),
        (
            BuiltIn::UncountedLoop,
            reason.map(|it| format!("{name} has no exact count: {}", wording.reason("the exit", it))),
        ),
        (
            BuiltIn::MayOverlap,
            overlaps::list(wording, findings).map(|list| format!("arrays of {name} may overlap: {list}")),
        ),
    ];
    messages.into_iter().filter_map(|(kind, message)| Some((kind, label.clone(), message?))).collect()
}

fn about_access<'a>(
    labeller: &Labeller<'_, 'a>,
    findings: &AccessFindings<'a>,
) -> Option<(BuiltIn, Label, String)> {
    let (movement, wording) =
        (findings.movements.first().filter(|it| it.class > Class::UnitStride)?, &labeller.wording);
    let (label, within) = (labeller.access(findings.access), labeller.natural_loop(movement.of).text);
    let (kind, claim) = match (movement.stride, movement.class) {
        (Some(stride), _) => (
            BuiltIn::StridedAccess,
            format!("moves by {} B in {within}", wording.formula(stride, Some(movement.of))),
        ),
        // A member that is read again through a reloaded pointer is no walk through memory.
        _ if findings.conditional.as_ref().and_then(conditional_stride).is_some_and(Expr::is_zero) => {
            return None;
        }
        _ if is_proved(findings.conditional.as_ref()) => return None,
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

fn about_walk<'a>(
    labeller: &Labeller<'_, 'a>,
    analysis: &Analysis<'a>,
    walk: &CrossWalk<'a>,
) -> (BuiltIn, Label, String) {
    let (label, outer) = (labeller.access(walk.access), labeller.natural_loop(walk.outer).text);
    let mut outcome = match walk.interchange {
        Interchange::Legal => "is legal",
        Interchange::LegalAfterSplitting => "is legal once the code between them has loops of its own",
        Interchange::Blocked(_) => "may be wrong",
    }
    .to_owned();
    if !walk.caveats.is_empty() {
        let caveats = walk.caveats.iter().map(|&it| labeller.wording.caveat(&analysis.accesses, it));
        outcome = format!("takes more than swapping them: {}", caveats.unique().join("; "));
    }
    let message = format!(
        "{} has unit stride in {outer}, not in the innermost; interchanging them {outcome}",
        label.text
    );
    (BuiltIn::AgainstLayout, label, message)
}
