//! Uses that differ by an immediate share a group, and so a formula.

use std::hash::{Hash, Hasher};

use super::registers;
use super::uses::{Role, Use};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Address,
    Value,
    ZeroTest,
}

/// What the uses of a group have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupKey<'a> {
    pub kind: Kind,
    /// What immediates count: 1, or `vscale`.
    pub unit: Expr<'a>,
    pub line: Expr<'a>,
    /// A test shares its group with no other.
    test: Option<Value<'a>>,
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub number: usize,
    pub of: Loop<'a>,
    pub key: GroupKey<'a>,
    /// Each with the units that it lies above the key's line, in ascending order of those.
    pub members: &'a [(i64, Use<'a>)],
}

impl<'a> GroupKey<'a> {
    /// The key of a use with no immediate in its line, and the immediate that was taken off.
    pub fn of(l: Loop<'a>, used: Use<'a>) -> (Self, i64) {
        let line = used.aligned(l, used.line);
        let (one, vscale) = (line.number(1), registers::vscale(l, line.width()));
        let (kind, is_scalable) = match used.role {
            Role::Test(_) => {
                return (GroupKey { kind: Kind::ZeroTest, unit: one, line, test: Some(used.user) }, 0);
            }
            Role::Address(size) => (Kind::Address, size.is_scalable),
            Role::Index | Role::Value => (Kind::Value, false),
        };
        let key = GroupKey { kind, unit: if is_scalable { vscale } else { one }, line, test: None };
        let offset = registers::count_of(key.unit, line);
        (key.plus(-offset), offset)
    }

    pub fn plus(self, units: i64) -> Self {
        GroupKey { line: self.line.plus_scaled(units as u128, self.unit), ..self }
    }
}

impl Group<'_> {
    pub fn greatest_offset(self) -> i64 {
        self.members.last().map_or(0, |member| member.0)
    }

    pub fn is_test(self) -> bool {
        self.key.kind == Kind::ZeroTest
    }
}

impl PartialEq for Group<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Group<'_> {}

impl Hash for Group<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

crate::rules! { groups:
    relation relative(GroupKey<'a>, Use<'a>, i64);
    relative(key, used, offset) <-- subject(l, _), induction_use(used), let (key, offset) = GroupKey::of(*l, *used);

    relation stem(GroupKey<'a>);
    stem(key) <-- relative(key, _, _);

    /// Offsets are cut into windows that one immediate can span, from the least.
    relation in_window(GroupKey<'a>, i64, Use<'a>, i64);
    in_window(key, (offset - least) / target.reach(key.kind == Kind::Address), used, offset) <--
        target(target), stem(key), agg least = min(it) in relative(key, _, it), relative(key, used, offset);

    relation window(GroupKey<'a>, i64);
    window(key, number) <-- in_window(key, number, _, _);

    /// The use is the group's line plus so many units.
    pub relation member(GroupKey<'a>, i64, Use<'a>);
    member(key.plus(least), offset - least, used) <--
        window(key, number), agg least = min(it) in in_window(key, number, _, it), in_window(key, number, used, offset);
}
