//! The intrinsics that have relations of their own, or whose attributes are known without a declaration.

use super::Lowering;
use crate::facts::{AccessKind, BinaryOp, Effect, Flag, Memory, UnaryOp};
use crate::ir::attributes::{Effects, Mark, Marks};
use crate::ir::body::{Call, Id, Op};
use crate::ir::error::Result;
use crate::ir::metadata::Field;
use crate::ir::types::Type;

/// Whether the name after `llvm.` is `stem`, with or without the suffixes that spell its types.
fn is_named(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
}

/// Whether the intrinsic is known to return and to touch no memory, whatever its declaration leaves out.
#[rustfmt::skip]
pub fn is_pure(name: &str) -> bool {
    is_named(name, "vector.reduce") || matches!(
        name.split('.').next().unwrap_or(name),
        "abs" | "smin" | "smax" | "umin" | "umax" | "scmp" | "ucmp" | "ctpop" | "ctlz" | "cttz" | "bswap"
            | "bitreverse" | "fshl" | "fshr" | "sadd" | "uadd" | "ssub" | "usub" | "smul" | "umul" | "sshl"
            | "ushl" | "expect" | "ptrmask" | "vscale" | "stepvector" | "objectsize" | "donothing"
            | "fabs" | "copysign" | "sqrt" | "fma" | "fmuladd" | "minnum" | "maxnum" | "minimum" | "maximum"
            | "floor" | "ceil" | "trunc" | "round" | "roundeven" | "rint" | "nearbyint" | "sin" | "cos"
            | "pow" | "powi" | "exp" | "exp2" | "log" | "log2" | "log10"
    )
}

/// The operation of an overflow intrinsic, and the flag whose breach it reports.
fn checked_operation(name: &str) -> Option<(BinaryOp, Flag)> {
    let (operation, rest) = name.split_once('.')?;
    if !is_named(rest, "with.overflow") {
        return None;
    }
    let flag = if operation.starts_with('s') { Flag::Nsw } else { Flag::Nuw };
    match operation {
        "sadd" | "uadd" => Some((BinaryOp::Add, flag)),
        "ssub" | "usub" => Some((BinaryOp::Sub, flag)),
        "smul" | "umul" => Some((BinaryOp::Mul, flag)),
        _ => None,
    }
}

impl Lowering<'_, '_> {
    /// Describes a call of an intrinsic in full, and tells whether it has. One with unexpected types is
    /// left to be an ordinary call.
    pub(super) fn intrinsic(&mut self, id: Id, call: &Call) -> Result<bool> {
        let Some(name) = self.body.intrinsic(id) else { return Ok(false) };
        let (arguments, callee, bundle_operands) = self.body.call_operands(id, call);
        let value = self.value(id);
        match (name, arguments) {
            ("assume", &[condition]) if self.body[condition].ty == Type::BOOL => {
                let condition = self.value(condition);
                self.facts.assume.push((value, condition));
                for &at in &call.separate_storage {
                    let pair = [bundle_operands[at as usize], bundle_operands[at as usize + 1]];
                    if pair.iter().all(|&pointer| self.body[pointer].ty.is_pointer()) {
                        let [first, second] = pair.map(|pointer| self.value(pointer));
                        self.facts.separate_storage.push((value, first, second));
                    }
                }
            }
            ("experimental.noalias.scope.decl", &[list]) => {
                let Op::Metadata(Field::Node(list)) = self.body[list].op else { return Ok(false) };
                self.scope_start(value, list)?;
            }
            _ if call.bundle_effects.has(Memory::Other, Effect::Write) => return Ok(false),
            _ if self.body.is_lifetime_marker(id) => {
                self.callee(id, callee);
                let mut marks = Marks::default();
                marks.insert(Mark::NoCapture);
                for position in 0..arguments.len() {
                    self.argument(id, call, position, marks);
                }
                self.facts.flag.push((value, Flag::Lifetime));
                self.effects(value, Effects::of(Memory::Arguments, Effect::Write));
            }
            _ if self.checked_call(id).is_some() => self.opaque_uses(id, arguments),
            _ if self.body[id].ty == Type::Void => return Ok(self.memory_intrinsic(id, name, arguments)),
            _ if self.may_define_itself(id, arguments) => return Ok(false),
            _ => return Ok(self.scalar_intrinsic(id, name, arguments)),
        }
        Ok(true)
    }

    /// An intrinsic that computes a scalar from a first argument of the same type.
    fn scalar_intrinsic(&mut self, id: Id, name: &str, arguments: &[Id]) -> bool {
        let (body, ty) = (self.body, self.body[id].ty);
        let &[first, ref rest @ ..] = arguments else { return false };
        if !ty.is_scalar() || body[first].ty != ty {
            return false;
        }
        let is = |stem| is_named(name, stem);
        if ["expect", "ssa.copy", "launder.invariant.group", "strip.invariant.group"].into_iter().any(is) {
            self.unary(id, UnaryOp::Copy, first);
            return true;
        }
        if ty.is_pointer() {
            if !is("ptrmask") && !is("threadlocal.address") {
                return false;
            }
            self.derived_pointer(id, first);
            self.opaque_uses(id, rest);
            return true;
        }
        let stem = name.split('.').next().unwrap_or(name);
        match (stem, stem.parse(), stem.parse(), rest) {
            ("smin" | "smax" | "umin" | "umax", Ok(op), _, &[second]) if body[second].ty == ty => {
                self.binary(id, op, first, second);
            }
            (.., &[second]) if body[second].ty == ty && (is("uadd.sat") || is("usub.sat")) => {
                let op = if stem == "uadd" { BinaryOp::UaddSat } else { BinaryOp::UsubSat };
                self.binary(id, op, first, second);
            }
            ("abs" | "ctpop" | "ctlz" | "cttz", _, Ok(op), _)
                if rest.iter().all(|&flag| body.bits(flag).is_some()) =>
            {
                self.unary(id, op, first);
                if op != UnaryOp::Ctpop && rest.first().is_some_and(|&flag| body.bits(flag) == Some(1)) {
                    let value = self.value(id);
                    self.facts.flag.push((value, Flag::EdgeIsPoison));
                }
            }
            _ => return false,
        }
        true
    }

    /// `memcpy`, `memmove` or `memset`. The last argument says whether it is volatile.
    fn memory_intrinsic(&mut self, id: Id, name: &str, arguments: &[Id]) -> bool {
        let body = self.body;
        let (write, read) = match name.split('.').next() {
            _ if name.contains(".element.") || name.contains(".pattern") => return false,
            Some("memcpy") => (AccessKind::MemcpyWrite, Some(AccessKind::MemcpyRead)),
            Some("memmove") => (AccessKind::MemmoveWrite, Some(AccessKind::MemmoveRead)),
            Some("memset") => (AccessKind::Memset, None),
            _ => return false,
        };
        let &[target, source, length, .., volatile] = arguments else { return false };
        let is_integer = |&argument: &Id| body[argument].ty.width().is_some();
        let source_fits = if read.is_some() { body[source].ty.is_pointer() } else { is_integer(&source) };
        if !(body[target].ty.is_pointer() && source_fits && arguments[2..].iter().all(is_integer)) {
            return false;
        }
        let (value, target, length) = (self.value(id), self.value(target), self.value(length));
        self.facts.access.push((value, write, target));
        self.facts.access_length.push((value, length));
        match read {
            Some(read) => {
                let source = self.value(source);
                self.facts.access.push((value, read, source));
            }
            None => self.opaque_uses(id, &[source]),
        }
        if body.bits(volatile) != Some(0) {
            self.facts.flag.extend([(value, Flag::Volatile), (value, Flag::MayNotReturn)]);
        }
        true
    }

    /// The operation, flag and operands of a call of an overflow intrinsic on scalars.
    fn checked_call(&self, id: Id) -> Option<(BinaryOp, Flag, Id, Id)> {
        let body = self.body;
        let (op, flag) = checked_operation(body.intrinsic(id)?)?;
        let &[left, right, _callee] = body.operands(id) else { return None };
        let ty = body[left].ty;
        let fields = (body.types.member(body[id].ty, 0)?, body.types.member(body[id].ty, 1)?);
        (ty.width().is_some() && body[right].ty == ty && fields == (ty, Type::BOOL))
            .then_some((op, flag, left, right))
    }

    /// Describes an `extractvalue` from an overflow intrinsic's result, and tells whether it is one.
    pub(super) fn overflow_field(&mut self, id: Id, pair: Id, field: u8) -> bool {
        let call = self.checked_call(pair).filter(|call| !self.may_define_itself(id, &[call.2, call.3]));
        match (call, field) {
            (Some((op, _, left, right)), 0) => self.binary(id, op, left, right),
            (Some((op, flag, left, right)), 1) => {
                let row = (self.value(id), op, flag, self.value(left), self.value(right));
                self.facts.overflow.push(row);
            }
            _ => return false,
        }
        true
    }
}
