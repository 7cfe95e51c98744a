//! Integers as `scale * x + offset`, and pointers as a base plus such terms.

use loopfacts_core::algebra::{Expr, Sign};
use loopfacts_core::facts::{BinaryOp, Flag, UnaryOp};
use loopfacts_core::model::{CastedValue, Function, Value, View};
use rustc_hash::FxHashMap;

use super::Definitions;
use super::definitions::Definition;
use super::identities::sign_of_zext;

/// Each scalar with its base, if it is a pointer, and its sum.
pub type Decomposed<'a> = (Value<'a>, Option<Value<'a>>, Expr<'a>);

struct Decomposer<'a> {
    definitions: Definitions<'a>,
    wrapped: Vec<Option<(Value<'a>, Expr<'a>)>>,
    wide: FxHashMap<CastedValue<'a>, Expr<'a>>,
}

pub fn run<'a>(function: &'a Function<'a>) -> Vec<Decomposed<'a>> {
    let definitions = Definitions::of_operations(function);
    let mut decomposer = Decomposer {
        definitions,
        wrapped: vec![None; function.facts.value.len()],
        wide: FxHashMap::default(),
    };
    let decompose = |value: Value<'a>| {
        let (base, sum) = decomposer.value(value);
        (value, value.is_pointer().then_some(base), sum)
    };
    function.live_values().filter(|value| value.is_scalar()).map(decompose).collect()
}

impl<'a> Decomposer<'a> {
    fn value(&mut self, value: Value<'a>) -> (Value<'a>, Expr<'a>) {
        if let Some(known) = self.wrapped[value.id.index()] {
            return known;
        }
        let found = match value.is_pointer() {
            true => self.pointer(value).unwrap_or_else(|| (value, value.atom().number(0))),
            false => (value, self.integer(value.wrapped()).unwrap_or_else(|| value.atom())),
        };
        *self.wrapped[value.id.index()].insert(found)
    }

    fn linear(&mut self, casted: CastedValue<'a>) -> Expr<'a> {
        if casted.view == View::Wrapped {
            return self.value(casted.value).1;
        }
        if let Some(&known) = self.wide.get(&casted) {
            return known;
        }
        let found = self.integer(casted).unwrap_or_else(|| casted.opaque());
        self.wide.insert(casted, found);
        found
    }

    fn integer(&mut self, casted: CastedValue<'a>) -> Option<Expr<'a>> {
        let (value, function) = (casted.value, self.definitions.function);
        let (op, left, right) = match self.definitions.get(value) {
            Definition::Binary(op, left, right) => (op, function.value(left), function.value(right)),
            Definition::Unary(op, x) => {
                let x = function.value(x);
                let sign = match (op, casted.view) {
                    (UnaryOp::Sext, View::Wrapped | View::Wide(Sign::Signed, _)) => Sign::Signed,
                    (UnaryOp::Zext, _) => sign_of_zext(value, x),
                    _ => return None,
                };
                return Some(self.linear(x.widened(sign, casted.width())));
            }
            _ => return None,
        };
        let is_disjoint = value.has(Flag::Disjoint);
        if matches!(casted.view, View::Wide(sign, _) if !value.has(sign.no_wrap_flag()) && !is_disjoint) {
            return None;
        }
        let (x, constant, is_right) = match (left.constant(), right.constant()) {
            (None, Some(_)) => (left, right, true),
            (Some(_), None) => (right, left, false),
            _ => return None,
        };
        let constant = casted.fit(constant.atom());
        let (scale, offset) = match (op, is_right) {
            (BinaryOp::Add, _) => (1, constant),
            (BinaryOp::Or, _) if is_disjoint => (1, constant),
            (BinaryOp::Sub, true) => (1, -constant),
            (BinaryOp::Sub, false) => (u128::MAX, constant),
            (BinaryOp::Mul, _) => (constant.constant_term(), constant.number(0)),
            (BinaryOp::Shl, true) if constant.constant_term() < x.width().into() => {
                (1 << constant.constant_term(), constant.number(0))
            }
            _ => return None,
        };
        Some(offset.plus_scaled(scale, self.linear(x.read(casted.view))))
    }

    fn pointer(&mut self, pointer: Value<'a>) -> Option<(Value<'a>, Expr<'a>)> {
        let function = self.definitions.function;
        let (from, constant) = match self.definitions.get(pointer) {
            Definition::Gep(base, constant) => (function.value(base), constant),
            Definition::Unary(UnaryOp::Copy, base) if function.value(base).width() == pointer.width() => {
                (function.value(base), 0)
            }
            _ => return None,
        };
        let (base, before) = self.value(from);
        let sum = pointer.indices().fold(before.plus(constant), |sum, (index, scale)| {
            sum.plus_scaled(
                scale.into(),
                self.linear(index.widened(Sign::Signed, pointer.width())).truncated(pointer.width()),
            )
        });
        (!sum.is_too_large()).then_some((base, sum))
    }
}
