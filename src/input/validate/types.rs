//! Operands and results have the types and widths that their operations need.

use std::fmt::Display;

use super::{Violation, check_rows, require};
use crate::facts::{BinaryOp, Flag, FunctionFacts, MAX_WIDTH, UnaryOp, Value, Width};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
enum Type {
    #[strum(to_string = "an i{0}")]
    Integer(Width),
    #[strum(to_string = "a pointer with {0}-bit offsets")]
    Pointer(Width),
    #[strum(to_string = "of no stated type")]
    Other,
}

struct Types(Vec<Type>);

impl Types {
    fn of(facts: &FunctionFacts) -> Result<Self, Violation> {
        let mut types = vec![Type::Other; facts.value.len()];
        let mut declare = |value: Value, width: Width, declared| {
            require!((1..=MAX_WIDTH).contains(&width), "width {width} is not from 1 to {MAX_WIDTH}")?;
            let earlier = std::mem::replace(&mut types[value.index()], declared);
            require!(earlier == Type::Other, "value {} is also {earlier}", value.0)
        };
        check_rows!(facts.integer, |(value, width)| declare(value, width, Type::Integer(width)));
        check_rows!(facts.pointer, |(value, width, _)| declare(value, width, Type::Pointer(width)));
        Ok(Self(types))
    }

    fn mismatch(&self, value: Value, expected: impl Display) -> String {
        format!("value {} must be {expected}, but is {}", value.0, self.0[value.index()])
    }

    fn integer(&self, value: Value) -> Result<Width, String> {
        match self.0[value.index()] {
            Type::Integer(width) => Ok(width),
            _ => Err(self.mismatch(value, "an integer")),
        }
    }

    fn pointer(&self, value: Value) -> Result<Width, String> {
        match self.0[value.index()] {
            Type::Pointer(width) => Ok(width),
            _ => Err(self.mismatch(value, "a pointer")),
        }
    }

    fn scalar(&self, value: Value) -> Result<Width, String> {
        match self.0[value.index()] {
            Type::Integer(width) | Type::Pointer(width) => Ok(width),
            Type::Other => Err(self.mismatch(value, "an integer or a pointer")),
        }
    }

    fn exactly(&self, value: Value, expected: Type) -> Result<(), String> {
        if self.0[value.index()] == expected { Ok(()) } else { Err(self.mismatch(value, expected)) }
    }

    fn condition(&self, value: Value) -> Result<(), String> {
        self.exactly(value, Type::Integer(1))
    }

    /// `model` is a scalar, and the others have its type.
    fn alike(&self, model: Value, others: &[Value]) -> Result<(), String> {
        self.scalar(model)?;
        others.iter().try_for_each(|&other| self.exactly(other, self.0[model.index()]))
    }

    fn unary(&self, value: Value, op: UnaryOp, operand: Value) -> Result<(), String> {
        match op {
            UnaryOp::Zext | UnaryOp::Sext | UnaryOp::Trunc => {
                let (from, to) = (self.integer(operand)?, self.integer(value)?);
                let is_right_way = if op == UnaryOp::Trunc { to < from } else { to > from };
                require!(is_right_way, "{op} cannot turn an i{from} into an i{to}")
            }
            UnaryOp::Ptrtoint => self.pointer(operand).and(self.integer(value)).map(drop),
            UnaryOp::Inttoptr => self.integer(operand).and(self.pointer(value)).map(drop),
            UnaryOp::Copy | UnaryOp::Freeze => self.alike(value, &[operand]),
            UnaryOp::Abs | UnaryOp::Ctpop | UnaryOp::Ctlz | UnaryOp::Cttz => {
                self.integer(value).and(self.alike(value, &[operand]))
            }
        }
    }
}

fn fits(bits: u128, width: Width) -> Result<(), String> {
    require!(bits <= u128::MAX >> (MAX_WIDTH - width), "{bits} does not fit in {width} bits")
}

pub fn check(facts: &FunctionFacts) -> Result<(), Violation> {
    let types = Types::of(facts)?;
    check_numbers(facts, &types)?;
    check_operations(facts, &types)?;
    check_memory(facts, &types)
}

fn check_numbers(facts: &FunctionFacts, types: &Types) -> Result<(), Violation> {
    check_rows!(facts.constant, |(value, bits)| match types.0[value.index()] {
        Type::Pointer(_) => require!(bits == 0, "the only constant pointer is null, 0"),
        _ => fits(bits, types.scalar(value)?),
    });
    check_rows!(facts.declared_range, |(value, low, high)| fits(low.max(high), types.integer(value)?));
    check_rows!(facts.switch, |(_, selector, _)| types.integer(selector).map(drop));
    check_rows!(facts.switch_case, |(block, bits, _)| {
        let switch = facts.switch.binary_search_by_key(&block, |row| row.0);
        let switch = switch.map_err(|_| format!("block {} is not in switch.facts", block.0))?;
        fits(bits, types.integer(facts.switch[switch].1)?)
    });
    Ok(())
}

fn check_operations(facts: &FunctionFacts, types: &Types) -> Result<(), Violation> {
    check_rows!(facts.branch, |(_, condition, _, _)| types.condition(condition));
    check_rows!(facts.assume, |(_, condition)| types.condition(condition));
    check_rows!(facts.binary, |(value, _, left, right)| {
        types.integer(value).and(types.alike(value, &[left, right]))
    });
    check_rows!(facts.unary, |(value, op, operand)| types.unary(value, op, operand));
    check_rows!(facts.compare, |(value, _, left, right)| {
        types.condition(value).and(types.alike(left, &[right]))
    });
    check_rows!(facts.select, |(value, condition, if_true, if_false)| {
        types.condition(condition).and(types.alike(value, &[if_true, if_false]))
    });
    check_rows!(facts.phi_input, |(value, _, input)| types.alike(value, &[input]));
    check_rows!(facts.returns, |(_, result)| types.alike(result, &[facts.returns[0].1]));
    check_rows!(facts.overflow, |(value, op, flag, left, right)| {
        let can_overflow = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul);
        require!(can_overflow, "the operation must be add, sub or mul, not {op}")?;
        require!(matches!(flag, Flag::Nsw | Flag::Nuw), "the flag must be nsw or nuw, not {flag}")?;
        types.condition(value).and(types.integer(left)).and(types.alike(left, &[right]))
    });
    Ok(())
}

fn check_memory(facts: &FunctionFacts, types: &Types) -> Result<(), Violation> {
    check_rows!(facts.scalable_gep, |(value, base, index, _)| {
        types.pointer(value).and(types.integer(index)).and(types.alike(value, &[base]))
    });
    macro_rules! of_pointers {
        ($($relation:ident)*) => {
            $(check_rows!(facts.$relation, |row| types.pointer(row.0).map(drop));)*
        };
    }
    of_pointers!(global stack_slot gep derived_pointer alignment object_size dereferenceable);
    let integers = |values: [Value; 2]| values.into_iter().try_for_each(|it| types.integer(it).map(drop));
    check_rows!(facts.declared_subscript, |(pointer, index, extent)| types
        .pointer(pointer)
        .and(integers([index, extent])));
    check_rows!(facts.descriptor, |(value, ..)| types.pointer(value).map(drop));
    check_rows!(facts.designator, |(_, base, ..)| types.pointer(base).map(drop));
    check_rows!(facts.designator_subscript, |(.., factor, lower)| integers([factor, lower]));
    check_rows!(facts.gep, |(value, base, _)| types.alike(value, &[base]));
    check_rows!(facts.gep_index, |(_, _, index, _)| types.integer(index).map(drop));
    check_rows!(facts.derived_pointer, |(_, base)| types.pointer(base).map(drop));
    check_rows!(facts.alignment, |(_, bytes)| {
        require!(bytes.is_power_of_two(), "{bytes} is not a power of two")
    });
    check_rows!(facts.access, |(_, _, pointer)| types.pointer(pointer).map(drop));
    check_rows!(facts.access_length, |(_, length)| types.integer(length).map(drop));
    check_rows!(facts.call_argument, |(_, _, argument)| types.scalar(argument).map(drop));
    Ok(())
}
