//! The objects that pointers point into.

use serde::{Deserialize, Serialize};

use super::Value;
use crate::algebra::Time;
use crate::facts::Attribute;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::EnumIter, strum::IntoStaticStr)]
pub enum Kind {
    #[strum(to_string = "null or undefined")]
    Invalid,
    #[strum(to_string = "a stack slot, a fresh allocation, or a noalias or byval argument")]
    Local,
    #[strum(to_string = "a global")]
    Global,
    #[strum(to_string = "a global whose address is never taken")]
    Hidden,
    #[strum(to_string = "a global that nothing writes")]
    ReadOnly,
    #[strum(to_string = "a plain argument")]
    Argument,
    #[strum(to_string = "a constant address, or what may be a second name of a global")]
    Constant,
    #[strum(to_string = "a pointer from memory, a call or an integer")]
    Foreign,
    #[strum(to_string = "a choice among more objects than are followed")]
    Many,
}

/// The one object that a pointer leads back to, or else the choice among several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family<'a> {
    pub root: Value<'a>,
    pub kind: Kind,
    /// A local whose address never escapes.
    pub is_private: bool,
}

impl Family<'_> {
    /// Whether two different roots may be one object, their kinds aside. A loaded pointer is no private local.
    pub fn may_be(self, other: Self) -> bool {
        let hides_from = |local: Self, pointer: Self| local.is_private && pointer.kind == Kind::Foreign;
        self.root != other.root && !hides_from(self, other) && !hides_from(other, self)
    }
}

impl Value<'_> {
    pub fn kind_of_global(self) -> Kind {
        match () {
            _ if self.is(Attribute::Indirect) => Kind::Constant,
            _ if self.is(Attribute::Constant) => Kind::ReadOnly,
            _ if self.matters(self.function.facts.added.hidden.contains(&self.id)) => Kind::Hidden,
            _ => Kind::Global,
        }
    }
}

/// A place in the order of execution. All of a loop is one place, at its header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(Time, u32);

impl Moment {
    /// Nothing that happens at a later moment can come before the instruction.
    pub fn of(v: Value<'_>) -> Moment {
        match (v.block(), v.loops().last()) {
            _ if v.function.may_jump_back() => Moment::default(),
            (_, Some(outermost)) => Moment(outermost.header().time(), 0),
            (block, None) => Moment(block.map(|it| it.time()).unwrap_or_default(), v.position()),
        }
    }
}
