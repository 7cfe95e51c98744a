//! What a hook says that a call computes, such as `arg(0) * arg(2) + arg(1)`.

use std::fmt::{self, Display, Formatter};
use std::ops::{Add, Mul, Sub};

/// Its steps in postfix order: `$0`, `8`, `*`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(String);

/// The call's argument at this position, from 0.
pub fn arg(position: i128) -> Formula {
    Formula(format!("${position}"))
}

impl From<i128> for Formula {
    fn from(number: i128) -> Self {
        Formula(number.to_string())
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $sign:literal;)*) => {$(
        impl<Right: Into<Formula>> $operator<Right> for Formula {
            type Output = Formula;

            fn $method(self, right: Right) -> Formula {
                Formula(format!("{self} {} {}", right.into(), $sign))
            }
        }

        impl $operator<Formula> for i128 {
            type Output = Formula;

            fn $method(self, right: Formula) -> Formula {
                Formula::from(self).$method(right)
            }
        }
    )*};
}

operators! {
    Add add "+";
    Sub sub "-";
    Mul mul "*";
}
