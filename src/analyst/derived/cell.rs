//! One column of one derived row.

use crate::algebra::Expr;
use crate::analysis::Limit;
use crate::facts::{AccessKind, BinaryOp, Effect, Predicate, UnaryOp};
use crate::model::{Access, Block, Loop, Value};
use crate::rules::aliases::{Rule, Verdict};
use crate::rules::counts::Method;
use crate::rules::reasons::{Cause, Class};
use crate::rules::regions::Hindrance;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Signed(i128),
    Unsigned(u128),
    Word(&'a str),
    /// Gets its id once all expressions are known.
    Expr(Expr<'a>),
}

macro_rules! row {
    ($($cell:expr),+) => { [$(super::cell::Cell::from($cell)),+] };
}

pub(super) use row;

macro_rules! cells {
    ($($($type:ty),+ => |$it:ident| $cell:expr;)*) => {$($(
        impl<'a> From<$type> for Cell<'a> {
            fn from($it: $type) -> Self {
                $cell
            }
        }
    )+)*};
}

cells! {
    i128 => |it| Cell::Signed(it);
    u8, u32 => |it| Cell::Unsigned(it.into());
    u128 => |it| Cell::Unsigned(it);
    usize => |it| Cell::Unsigned(it as u128);
    Expr<'a> => |it| Cell::Expr(it);
    Value<'a>, Block<'a> => |it| it.id.0.into();
    Loop<'a> => |it| it.header().into();
    Access<'a> => |it| it.number.into();
    &'a str => |it| Cell::Word(it);
    AccessKind, BinaryOp, Effect, Predicate, UnaryOp, Cause, Class, Hindrance, Limit, Method, Rule, Verdict => |it| Cell::Word(it.into());
}
