//! Ids that are unique over a whole input.
//!
//! An id prints as a token, which loopfacts later replaces by a name or a formula.

use std::fmt::{self, Debug, Display, Formatter};

use ascent::internal::Convert;

use super::wire::{Decode, Reader};

/// Characters for private use, around a token.
const OPEN: char = '\u{f8f0}';
const CLOSE: char = '\u{f8f1}';

/// An id of any kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub function: u32,
    pub kind: Kind,
    /// Within the function.
    pub number: u32,
}

impl Id {
    /// The text before the first token, its id, and the text after it.
    pub fn first_in(text: &str) -> Option<(&str, Id, &str)> {
        let (before, rest) = text.split_once(OPEN)?;
        let (token, after) = rest.split_once(CLOSE)?;
        let mut numbers = token.split('.').map(|number| number.parse::<u32>().ok());
        let kind = *Kind::ALL.get(numbers.next()?? as usize)?;
        Some((before, Id { kind, function: numbers.next()??, number: numbers.next()?? }, after))
    }

    /// The id that the text is the token of.
    pub fn of_token(text: &str) -> Option<Id> {
        Id::first_in(text).filter(|(before, _, after)| before.is_empty() && after.is_empty()).map(|it| it.1)
    }

    /// The function that the id belongs to.
    pub fn function(self) -> Function {
        Function { function: self.function, number: 0 }
    }
}

impl Display for Id {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{OPEN}{}.{}.{}{CLOSE}", self.kind as u8, self.function, self.number)
    }
}

impl Debug for Id {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

macro_rules! ids {
    ($(#[doc = $doc:literal] $name:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($name),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$name => stringify!($name)),* }
            }

            pub fn doc(self) -> &'static str {
                match self { $(Kind::$name => $doc),* }
            }
        }

        $(
            #[doc = $doc]
            #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub struct $name { function: u32, number: u32 }

            impl $name {
                /// The function that the id belongs to.
                pub fn function(self) -> Function {
                    Id::from(self).function()
                }
            }

            impl From<$name> for Id {
                fn from($name { function, number }: $name) -> Id {
                    Id { kind: Kind::$name, function, number }
                }
            }

            // Ascent converts the variables of a head, so any id can stand for a place.
            impl Convert<$name> for Id {
                fn convert(id: $name) -> Id { id.into() }
            }

            impl Convert<&$name> for Id {
                fn convert(id: &$name) -> Id { (*id).into() }
            }

            impl<'a> Decode<'a> for $name {
                const TYPE: &'static str = stringify!($name);

                fn decode(reader: &mut Reader<'a>) -> Self {
                    $name { function: reader.small(), number: reader.small() }
                }
            }

            impl Display for $name {
                fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result { Display::fmt(&Id::from(*self), out) }
            }

            impl Debug for $name {
                fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result { Display::fmt(self, out) }
            }
        )*
    };
}

ids! {
    /// A defined function. Prints as its demangled name.
    Function;
    /// An argument, instruction, constant or global, within one function. Prints as its name in the source.
    Value;
    /// A basic block. Prints as its label.
    Block;
    /// A place in the source. Prints as `file:line`.
    Location;
    /// A natural loop; `.header()` is its header block. Prints as `loop #2 over i`.
    Loop;
    /// A reachable memory access. Prints as `load 4 B at a + 4*i`.
    Access;
    /// An expression; within a function, equal polynomials have one id. Prints as a formula.
    Expr;
    /// A set of assumptions. Prints as their list.
    Condition;
}

impl Loop {
    /// The block that every iteration starts in.
    pub fn header(self) -> Block {
        Block { function: self.function, number: self.number }
    }
}
