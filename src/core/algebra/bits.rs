//! Integers of 1 to 128 bits, held in the low bits of a `u128`.

use serde::{Deserialize, Serialize};

use crate::facts::{BinaryOp, Flag, Width};

/// How a bit pattern is read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub const BOTH: [Sign; 2] = [Sign::Signed, Sign::Unsigned];

    pub fn least(self, width: Width) -> u128 {
        if self == Sign::Signed { sign_bit(width) } else { 0 }
    }

    pub fn greatest(self, width: Width) -> u128 {
        mask(width) ^ self.least(width)
    }

    pub fn other(self) -> Sign {
        if self == Sign::Signed { Sign::Unsigned } else { Sign::Signed }
    }

    pub fn no_wrap_flag(self) -> Flag {
        if self == Sign::Signed { Flag::Nsw } else { Flag::Nuw }
    }

    pub fn min_op(self) -> BinaryOp {
        if self == Sign::Signed { BinaryOp::Smin } else { BinaryOp::Umin }
    }

    pub fn max_op(self) -> BinaryOp {
        if self == Sign::Signed { BinaryOp::Smax } else { BinaryOp::Umax }
    }
}

/// The low `width` bits set. A width of 0 is allowed.
#[inline]
pub fn mask(width: Width) -> u128 {
    MASKS[usize::from(width)]
}

/// A load is quicker than a shift of 128 bits.
static MASKS: [u128; 256] = {
    let (mut masks, mut width) = ([u128::MAX; 256], 0);
    while width < 128 {
        masks[width] = (1 << width) - 1;
        width += 1;
    }
    masks
};

#[inline]
pub fn sign_bit(width: Width) -> u128 {
    mask(width - 1) + 1
}

#[inline]
pub fn signed(bits: u128, width: Width) -> i128 {
    ((bits & mask(width)) ^ sign_bit(width)).wrapping_sub(sign_bit(width)) as i128
}

pub fn negated(bits: u128, width: Width) -> u128 {
    bits.wrapping_neg() & mask(width)
}

/// The inverse of an odd number modulo 2^128, by Newton's iteration, which doubles the correct bits.
pub fn inverse(odd: u128) -> u128 {
    (0..6).fold(odd, |guess, _| guess.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(guess))))
}

/// `checked_mul`, which is a slow call at 128 bits, and mostly not needed.
#[inline]
pub fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

/// A quotient by a positive number, rounded down. A division of 128 bits is slow, and mostly not needed.
#[inline]
pub fn floor(dividend: i128, divisor: i128) -> i128 {
    if divisor & (divisor - 1) == 0 {
        dividend >> divisor.trailing_zeros()
    } else {
        dividend.div_euclid(divisor)
    }
}

pub fn gcd(a: u128, b: u128) -> u128 {
    match (a, b) {
        (0, other) | (other, 0) => other,
        // Most scales are these, and a division of 128 bits is slow.
        _ if a.is_power_of_two() || b.is_power_of_two() => 1 << (a | b).trailing_zeros(),
        _ => gcd(b, a % b),
    }
}

/// Every operation is total: a divisor of 0 counts as 1, and a long shift shifts everything out.
#[inline]
pub fn evaluate(op: BinaryOp, a: u128, b: u128, width: Width) -> u128 {
    use BinaryOp::*;
    let (signed_a, signed_b) = (signed(a, width), signed(b, width));
    let shift = b.min(128) as u32;
    let result = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Udiv => a / b.max(1),
        Urem => a % b.max(1),
        Sdiv if b == 0 => a,
        Sdiv => signed_a.wrapping_div(signed_b) as u128,
        Srem if b == 0 => 0,
        Srem => signed_a.wrapping_rem(signed_b) as u128,
        Shl => a.checked_shl(shift).unwrap_or(0),
        Lshr => a.checked_shr(shift).unwrap_or(0),
        Ashr => (signed_a >> shift.min(127)) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Smin => signed_a.min(signed_b) as u128,
        Smax => signed_a.max(signed_b) as u128,
        Umin => a.min(b),
        Umax => a.max(b),
        UaddSat => a.saturating_add(b).min(mask(width)),
        UsubSat => a.saturating_sub(b),
    };
    result & mask(width)
}
