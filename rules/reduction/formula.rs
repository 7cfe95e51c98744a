//! A way to compute a group's line: `global + offset + Σ bases + scale × scaled + unfolded`.

use super::groups::{Group, Kind};
use super::registers;
use super::uses::Role;
use crate::facts::Width;
use crate::model::rows_with;
use crate::prelude::*;
use crate::target::{Feature, Target};

/// In canonical form `scaled` is the one recurrence, and the bases are invariants other than 0, in order.
/// Both immediates count the group's unit, so fixed and scalable ones never mix. A test compares
/// `base + offset` with `scaled`, so its scale is -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula<'a> {
    pub global: Option<Expr<'a>>,
    pub offset: i64,
    bases: [Option<Expr<'a>>; 2],
    pub scale: i64,
    /// It is truncated if it is wider than the formula.
    pub scaled: Expr<'a>,
    pub unfolded: i64,
    pub width: Width,
}

/// The rule that made a formula. Of several, the earliest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Origin {
    Initial,
    Reassociation,
    Combination,
    ConstantOffset,
    UnfoldedOffset,
    GlobalOffset,
    Scale,
    ScaledComparison,
    WidenedComparison,
    CrossUseOffset,
    SharedRecurrence,
    Truncation,
}

impl<'a> Formula<'a> {
    pub fn new(scale: i64, scaled: Expr<'a>, width: Width) -> Self {
        Formula { global: None, offset: 0, bases: [None; 2], scale, scaled, unfolded: 0, width }
    }

    pub fn bases(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        self.bases.into_iter().flatten()
    }

    pub fn registers(self) -> impl Iterator<Item = Expr<'a>> {
        self.bases().chain([self.scaled])
    }

    /// `None` if there is no room for another base.
    pub fn with_base(self, base: Expr<'a>) -> Option<Self> {
        let bases = match self.bases {
            _ if base.is_zero() => self.bases,
            [None, _] => [Some(base), None],
            [Some(first), None] => [Some(first.min(base)), Some(first.max(base))],
            _ => return None,
        };
        Some(Formula { bases, ..self })
    }

    pub fn without_base(self, base: Expr<'a>) -> Self {
        Formula { bases: [self.bases[usize::from(self.bases[0] == Some(base))], None], ..self }
    }

    pub fn with_offset(self, offset: i64) -> Self {
        Formula { offset, ..self }
    }

    pub fn with_unfolded(self, unfolded: i64) -> Self {
        Formula { unfolded, ..self }
    }

    /// The formula with one of its bases as its global.
    pub fn with_global(self, base: Expr<'a>) -> Self {
        Formula { global: Some(base), ..self.without_base(base) }
    }

    pub fn rescaled(self, scale: i64, scaled: Expr<'a>) -> Self {
        Formula { scale, scaled, ..self }
    }

    /// The formula with `part` taken out of one of its registers, which must not be scaled by more than ±1.
    pub fn less(self, register: Expr<'a>, part: Expr<'a>) -> Option<Self> {
        if register != self.scaled {
            return self.without_base(register).with_base(register - part);
        }
        let scaled = (self.scale.abs() == 1 && register.width() == self.width)
            .then(|| register.plus_scaled(-self.scale as u128, part))?;
        Some(Formula { scaled, ..self })
    }

    /// What a register adds to the formula in the first iteration, if it is not scaled by more than ±1.
    pub fn starts(self, l: Loop<'a>) -> impl Iterator<Item = (Expr<'a>, Expr<'a>)> {
        let is_plain = self.scale.abs() == 1 && self.scaled.width() == self.width;
        let start =
            is_plain.then(|| (self.scaled, registers::line(l, self.scaled).start.times(self.scale as u128)));
        self.bases().map(|base| (base, base)).chain(start)
    }

    pub fn has_immediate(self) -> bool {
        self.offset != 0 || self.unfolded != 0
    }

    /// A pointer must be an offset from its own root, or it would lose the right to touch its object.
    fn is_well_typed(self, group: Group<'a>) -> bool {
        let root = |expr| registers::root(group.of, expr);
        let mut roots = self.global.into_iter().chain(self.registers()).filter_map(root);
        if !group.is_test() {
            return (self.scale == 1 || root(self.scaled).is_none())
                && roots.next() == root(group.key.line)
                && roots.next().is_none();
        }
        let space = |atom: Atom<'a>| match atom.kind() {
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) => {
                rows_with(&group.of.function.facts.pointer, id, |row| row.0).first().map(|row| row.2)
            }
            _ => None,
        };
        let (left, right) = (root(self.scaled), self.bases().next().and_then(root));
        left.map(space) == right.map(space)
    }

    /// Whether the target's instructions have a place for each part.
    pub fn is_encodable(self, group: Group<'a>, target: &Target) -> bool {
        let is_scalable = group.key.unit.constant().is_none();
        let fits = |&(above, used): &(i64, super::Use<'a>)| match used.role {
            Role::Address(size) => {
                (self.offset == 0 || target.folds_offset(self.offset + above, size))
                    && (self.scale == 1
                        || target.folds_index(self.scale, size)
                        || target.adds_scaled(self.scale))
            }
            Role::Index | Role::Value => self.offset == 0 || target.adds(self.offset + above, false),
            Role::Test(_) => {
                self.scale == -1
                    && self.bases().count() + usize::from(self.offset != 0) <= 1
                    && target.compares(self.offset)
            }
        };
        let is_address = group.key.kind == Kind::Address;
        (self.global.is_none() || is_address && target.has(Feature::GlobalInAddress))
            && (self.unfolded == 0 || is_address && target.adds(self.unfolded, is_scalable))
            && group.members.iter().all(fits)
            && self.is_well_typed(group)
    }
}
