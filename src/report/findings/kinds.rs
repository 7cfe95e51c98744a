//! The rules of the built-in findings. The files in `library/findings` raise them.

use super::Severity;

/// Their names are stable: users gate on them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::IntoStaticStr,
    strum::EnumIter,
    strum::EnumString,
)]
#[strum(serialize_all = "kebab-case")]
pub enum BuiltIn {
    NonAffineLoop,
    SerialLoop,
    UncountedLoop,
    MayOverlap,
    AgainstLayout,
    StridedAccess,
    IndirectAccess,
    IrregularAccess,
    LimitHit,
    SubscriptOutOfBounds,
    RemovableBoundsCheck,
    OmpRace,
    OmpUndecided,
}

impl BuiltIn {
    /// These are about marked loops, and the text report always has them.
    pub const OPENMP: [Self; 2] = [Self::OmpRace, Self::OmpUndecided];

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
            Self::OmpRace => "Two iterations of a loop that is marked for OpenMP race.",
            Self::OmpUndecided => "Whether a loop that is marked for OpenMP races is not decided.",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::SubscriptOutOfBounds
            | Self::UncountedLoop
            | Self::AgainstLayout
            | Self::IndirectAccess
            | Self::IrregularAccess => Severity::Warning,
            Self::OmpRace => Severity::Error,
            _ => Severity::Note,
        }
    }
}
