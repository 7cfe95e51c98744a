//! The instructions whose result depends on their operands alone. Widths are at most 16 bits, so
//! `i128` holds every exact result.

use itertools::izip;
use loopfacts_core::facts::{BinaryOp, Flag, Predicate, UnaryOp};

use super::memory::Object;
use super::{Discard, Word};
use crate::property::bits::{fits_signed, fits_unsigned, mask, signed, wrap};
use crate::property::program::{Op, Program, Range, Value};

pub fn pure(
    program: &Program,
    value: &Value,
    operands: [Word; 3],
    objects: &[Object],
) -> Result<Word, Discard> {
    let [first, second, third] = operands;
    let (width, flags) = (program.width_of(value.operands[0]), &value.flags[..]);
    let mut provenance = None;
    let bits = match value.op {
        Op::Select if !first.is_poison => return Ok(if first.bits == 1 { second } else { third }),
        Op::Select => None,
        Op::Unary(UnaryOp::Copy | UnaryOp::Freeze) => return Ok(first),
        Op::Binary(op) => {
            check_division(op, first, second, width)?;
            binary(op, flags, first.bits, second.bits, width)
        }
        Op::Unary(op) => {
            provenance = second.provenance;
            unary(op, flags, first.bits, width, program.width(value.ty))
        }
        Op::Compare(predicate) => compare(predicate, flags, first.bits, second.bits, width),
        Op::Checked(op, flag) => {
            let overflows = binary(op, &[flag], first.bits, second.bits, width).is_none();
            binary(op, &[], first.bits, second.bits, width).map(|bits| bits | u128::from(overflows) << width)
        }
        Op::Field(0) => Some(first.bits & mask(width - 1)),
        Op::Field(_) => Some(first.bits >> (width - 1)),
        Op::Gep(_, ref scales) => {
            provenance = first.provenance;
            let terms = izip!(&value.operands[1..], [second, third], scales).map(|(&id, index, &scale)| {
                Term { index: index.bits, index_width: program.width_of(id), scale }
            });
            gep(flags, first.bits, terms, provenance.map(|provenance| &objects[provenance.object]), width)
        }
        _ => unreachable!("{} is not pure", value.name),
    };
    Ok(match bits {
        Some(bits) if !(first.is_poison || second.is_poison || third.is_poison) => {
            Word { provenance, ..Word::new(bits) }
        }
        _ => Word::POISON,
    })
}

/// Poison, unless the word lies in the declared range.
pub fn restrict(word: Word, range: Option<Range>) -> Word {
    match range {
        Some((low, high)) if word.bits.wrapping_sub(low) >= high.wrapping_sub(low) => Word::POISON,
        _ => word,
    }
}

fn check_division(op: BinaryOp, left: Word, right: Word, width: u32) -> Result<(), Discard> {
    let is_signed = matches!(op, BinaryOp::Sdiv | BinaryOp::Srem);
    if (is_signed || matches!(op, BinaryOp::Udiv | BinaryOp::Urem)) && right.defined()? == 0 {
        return Err(Discard::Undefined("division by zero"));
    }
    if is_signed && right.bits == mask(width) && left.defined()? == 1 << (width - 1) {
        return Err(Discard::Undefined("division overflows"));
    }
    Ok(())
}

/// `None` is poison.
fn binary(op: BinaryOp, flags: &[Flag], left: u128, right: u128, width: u32) -> Option<u128> {
    use BinaryOp::*;
    let (ua, ub, sa, sb) = (left as i128, right as i128, signed(left, width), signed(right, width));
    let both = |exact| (exact, exact);
    // The exact result with the operands read as unsigned, and as signed.
    let (unsigned, signed) = match op {
        Shl | Lshr | Ashr if right >= width.into() => return None,
        Add => (ua + ub, sa + sb),
        Sub => (ua - ub, sa - sb),
        Mul => (ua * ub, sa * sb),
        Shl => (ua << ub, sa << ub),
        Udiv => both(ua / ub),
        Sdiv => both(sa / sb),
        Urem => both(ua % ub),
        Srem => both(sa % sb),
        Lshr => both(ua >> ub),
        Ashr => both(sa >> ub),
        And => both(ua & ub),
        Or => both(ua | ub),
        Xor => both(ua ^ ub),
        Smin => both(sa.min(sb)),
        Smax => both(sa.max(sb)),
        Umin => both(ua.min(ub)),
        Umax => both(ua.max(ub)),
        UaddSat => both((ua + ub).min(mask(width) as i128)),
        UsubSat => both((ua - ub).max(0)),
    };
    let holds = |flag: &Flag| match (flag, op) {
        (Flag::Nuw, _) => fits_unsigned(unsigned, width),
        (Flag::Nsw, _) => fits_signed(signed, width),
        (Flag::Disjoint, _) => ua & ub == 0,
        (Flag::Exact, Udiv) => ua % ub == 0,
        (Flag::Exact, Sdiv) => sa % sb == 0,
        (Flag::Exact, _) => ua % (1 << ub) == 0,
        _ => unreachable!("{op} cannot be {flag}"),
    };
    flags.iter().all(holds).then(|| wrap(unsigned, width))
}

fn unary(op: UnaryOp, flags: &[Flag], bits: u128, from: u32, to: u32) -> Option<u128> {
    use UnaryOp::*;
    let (unsigned, signed) = (bits as i128, signed(bits, from));
    let result = match op {
        Zext | Trunc | Ptrtoint | Inttoptr | Copy | Freeze => unsigned,
        Sext => signed,
        Abs => signed.abs(),
        Ctpop => bits.count_ones().into(),
        Ctlz => (bits.leading_zeros() - (128 - from)).into(),
        Cttz => bits.trailing_zeros().min(from).into(),
    };
    let holds = |flag: &Flag| match (flag, op) {
        (Flag::Nneg, _) => signed >= 0,
        (Flag::Nuw, _) => fits_unsigned(unsigned, to),
        (Flag::Nsw, _) => fits_signed(signed, to),
        (Flag::EdgeIsPoison, Abs) => fits_signed(result, to),
        (Flag::EdgeIsPoison, _) => bits != 0,
        _ => unreachable!("{op} cannot be {flag}"),
    };
    flags.iter().all(holds).then(|| wrap(result, to))
}

fn compare(predicate: Predicate, flags: &[Flag], left: u128, right: u128, width: u32) -> Option<u128> {
    let (signed_left, signed_right) = (signed(left, width), signed(right, width));
    let holds = match predicate {
        Predicate::Eq => left == right,
        Predicate::Ne => left != right,
        Predicate::Ult => left < right,
        Predicate::Ule => left <= right,
        Predicate::Ugt => left > right,
        Predicate::Uge => left >= right,
        Predicate::Slt => signed_left < signed_right,
        Predicate::Sle => signed_left <= signed_right,
        Predicate::Sgt => signed_left > signed_right,
        Predicate::Sge => signed_left >= signed_right,
    };
    let is_poison = (signed_left < 0) != (signed_right < 0) && flags.contains(&Flag::Samesign);
    (!is_poison).then_some(holds.into())
}

struct Term {
    index: u128,
    index_width: u32,
    scale: u128,
}

fn gep(
    flags: &[Flag],
    base: u128,
    terms: impl Iterator<Item = Term>,
    object: Option<&Object>,
    width: u32,
) -> Option<u128> {
    let inbounds = flags.contains(&Flag::Inbounds);
    let (nusw, nuw) = (inbounds || flags.contains(&Flag::Nusw), flags.contains(&Flag::Nuw));
    let is_inside =
        |address: i128| address >= 0 && object.is_some_and(|object| object.holds(address as u128, 0));
    let base = base as i128;
    // The exact offsets so far, with the indices read as signed, and as unsigned once extended.
    let (mut offset, mut unsigned_offset) = (0, 0);
    for Term { index, index_width, scale } in terms.filter(|term| term.index != 0) {
        let index = signed(index, index_width);
        let term = index * scale as i128;
        offset += term;
        unsigned_offset += (wrap(index, index_width.max(width)) * scale) as i128;
        let keeps_nusw =
            fits_signed(term, width) && fits_signed(offset, width) && fits_unsigned(base + offset, width);
        let keeps_nuw = fits_unsigned(base + unsigned_offset, width);
        let keeps_inbounds = is_inside(base) && is_inside(base + offset);
        if nusw && !keeps_nusw || nuw && !keeps_nuw || inbounds && !keeps_inbounds {
            return None;
        }
    }
    Some(wrap(base + offset, width))
}
