//! The range of an operation's result, from the ranges of its operands.

use super::bits::{self, Sign, mask, sign_bit};
use super::range::Range;
use crate::facts::BinaryOp::{self, *};
use crate::facts::{Predicate, UnaryOp, Width};

impl Range {
    /// The results of the total operation of `bits::evaluate`.
    pub fn apply(&self, op: BinaryOp, other: &Range) -> Range {
        let (a, b, width) = (self, other, self.width);
        if let (Some(x), Some(y)) = (a.constant(), b.constant()) {
            return Range::exactly(bits::evaluate(op, x, y, width), width);
        }
        if matches!(op, Add | Sub) && (a.is_full() || b.is_full()) {
            return Range::full(width);
        }
        let full = Range::full(width);
        let result = match op {
            Add => a.sum(b, 0),
            Sub => a.sum(&b.complement(), 1),
            Mul => a.product(b),
            Udiv => match b.constant() {
                Some(power) if power.is_power_of_two() => a.shifted_by(Lshr, power.trailing_zeros()),
                _ => Range { umin: a.umin / b.umax.max(1), umax: a.umax / b.umin.max(1), ..full },
            },
            Urem if a.umax < b.umin => *a,
            Urem => Range { umax: a.umax.min(b.umax.saturating_sub(1)), ..a.low_bits(b.trailing_zeros()) },
            Sdiv => a.signed_quotient(b),
            Srem => {
                let most = b.magnitude().saturating_sub(1) as i128;
                Range {
                    smin: a.smin.clamp(-most, 0),
                    smax: a.smax.clamp(0, most),
                    ..a.low_bits(b.trailing_zeros())
                }
            }
            Shl | Lshr | Ashr => a.shifted(op, b),
            And => Range {
                umax: a.umax.min(b.umax),
                zeros: a.zeros | b.zeros,
                ones: a.ones & b.ones,
                ..a.sign_bits(b)
            },
            Or => Range {
                umin: a.umin.max(b.umin),
                zeros: a.zeros & b.zeros,
                ones: a.ones | b.ones,
                ..a.sign_bits(b)
            },
            Xor if b.constant() == Some(mask(width)) => a.complement(),
            Xor => Range {
                zeros: a.zeros & b.zeros | a.ones & b.ones,
                ones: a.zeros & b.ones | a.ones & b.zeros,
                ..a.sign_bits(b)
            },
            Smin => Range { smax: a.smax.min(b.smax), ..a.join(b) },
            Smax => Range { smin: a.smin.max(b.smin), ..a.join(b) },
            Umin => Range { umax: a.umax.min(b.umax), ..a.join(b) },
            Umax => Range { umin: a.umin.max(b.umin), ..a.join(b) },
            UaddSat => a.saturated(Add, Sign::Unsigned, b),
            UsubSat => a.saturated(Sub, Sign::Unsigned, b),
        };
        result.tightened()
    }

    /// The results of `add`, `sub`, `mul` or `shl` that do not wrap in the given sign.
    pub fn without_wrap(&self, op: BinaryOp, sign: Sign, other: &Range) -> Range {
        self.saturated(op, sign, other).tightened()
    }

    /// Whether `add`, `sub`, `mul` or `shl` of any two members is exact in the given sign.
    pub fn never_wraps(&self, op: BinaryOp, sign: Sign, other: &Range) -> bool {
        let full = Range::full(self.width);
        match sign {
            Sign::Signed => {
                let (low, high) = self.signed_extremes(op, other);
                // A saturated extreme is no proof.
                full.smin <= low && high <= full.smax && low != i128::MIN && high != i128::MAX
            }
            Sign::Unsigned if op == Sub => self.umin >= other.umax,
            Sign::Unsigned => self.unsigned_extremes(op, other).1 <= full.umax.min(u128::MAX - 1),
        }
    }

    pub fn resized(&self, sign: Sign, width: Width) -> Range {
        if width == self.width {
            return *self;
        }
        let low_bits =
            Range { zeros: self.zeros & mask(width), ones: self.ones & mask(width), ..Range::full(width) };
        let arc = |range: Range, sign: Sign| {
            let least = if sign == Sign::Signed { self.smin as u128 } else { self.umin };
            range.within_arc(least, Some(self.span(sign)))
        };
        if width < self.width { Sign::BOTH.into_iter().fold(low_bits, arc) } else { arc(low_bits, sign) }
            .tightened()
    }

    /// The results of `abs`, `ctpop`, `ctlz` or `cttz`.
    pub fn measured(&self, op: UnaryOp, edge_is_poison: bool) -> Range {
        let width = self.width;
        let zero = Range::exactly(0, width);
        let x =
            if edge_is_poison && op != UnaryOp::Abs { self.satisfying(Predicate::Ne, &zero) } else { *self };
        let leading = |bits: u128| bits.leading_zeros() - (128 - u32::from(width));
        let (low, high) = match op {
            UnaryOp::Abs => {
                let least = if x.smin > 0 { x.smin.unsigned_abs() } else { x.smax.min(0).unsigned_abs() };
                let most = x.magnitude().min(sign_bit(width) - u128::from(edge_is_poison)).max(least);
                return Range::between(least, most, width)
                    .meet(&Range::multiples_of_power(x.trailing_zeros(), width));
            }
            UnaryOp::Ctpop => {
                (x.ones.count_ones().max(u32::from(x.umin > 0)), u32::from(width) - x.zeros.count_ones())
            }
            UnaryOp::Ctlz => (leading(x.umax), leading(x.umin)),
            _ if x.umin == 0 => (x.trailing_zeros(), u32::from(width)),
            _ => (x.trailing_zeros(), x.ones.trailing_zeros().min(x.umax.ilog2())),
        };
        Range::between(u128::from(low), u128::from(high), width)
    }

    /// The values `start + k * step` for `k` from 0 to `most`, where `self` holds the starts.
    pub fn swept(&self, step: &Range, most: u128) -> Range {
        let down = step.smin.min(0).unsigned_abs().checked_mul(most);
        let up = step.smax.max(0).unsigned_abs().checked_mul(most);
        let mut swept = self.low_bits(step.trailing_zeros());
        for sign in Sign::BOTH {
            let span = down.zip(up).and_then(|(down, up)| self.span(sign).checked_add(down)?.checked_add(up));
            swept = swept.within_arc(self.least(sign).wrapping_sub(down.unwrap_or(0)), span);
            let unsigned_span = step.umax.checked_mul(most).and_then(|up| up.checked_add(self.span(sign)));
            swept = swept.within_arc(self.least(sign), unsigned_span);
        }
        swept.tightened()
    }

    /// The greatest absolute value.
    pub fn magnitude(&self) -> u128 {
        self.smin.unsigned_abs().max(self.smax.unsigned_abs())
    }

    fn complement(&self) -> Range {
        let all = mask(self.width);
        let (umin, umax) = (all - self.umax, all - self.umin);
        Range { umin, umax, smin: !self.smax, smax: !self.smin, zeros: self.ones, ones: self.zeros, ..*self }
    }

    /// All that is known of the lowest `count` bits, and nothing else.
    fn low_bits(&self, count: u32) -> Range {
        let low = mask(count as Width);
        Range { zeros: self.zeros & low, ones: self.ones & low, ..Range::full(self.width) }
    }

    /// A bitwise operation keeps as many copies of the sign bit as both operands have.
    fn sign_bits(&self, other: &Range) -> Range {
        let widest = self.smax.max(other.smax).max(!self.smin).max(!other.smin);
        let smax = mask((128 - widest.leading_zeros()) as Width) as i128;
        Range { smin: !smax, smax, ..Range::full(self.width) }
    }

    /// The signs in which it is a different interval.
    fn orders(&self) -> &'static [Sign] {
        let is_alike = self.least(Sign::Signed) == self.umin && self.greatest(Sign::Signed) == self.umax;
        &Sign::BOTH[usize::from(is_alike)..]
    }

    fn sum(&self, other: &Range, carry: u128) -> Range {
        // A carry is known where the least and the greatest bit patterns agree on it.
        let most = (!self.zeros).wrapping_add(!other.zeros).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let carries = !(most ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & carries;
        let mut sum = Range { zeros: !least & known, ones: least & known, ..Range::full(self.width) };
        for a in self.orders() {
            for b in other.orders() {
                let low = self.least(*a).wrapping_add(other.least(*b)).wrapping_add(carry);
                sum = sum.within_arc(low, self.span(*a).checked_add(other.span(*b)));
            }
        }
        sum
    }

    fn product(&self, other: &Range) -> Range {
        // With x = a + 2^i x' and y = b + 2^j y', the product is a*b up to multiples of b 2^i and a 2^j.
        let known = |range: &Range| (range.zeros | range.ones).trailing_ones();
        let count = (known(self) + other.trailing_zeros()).min(known(other) + self.trailing_zeros());
        let low = Range::exactly(self.ones.wrapping_mul(other.ones), self.width);
        let mut product = low.low_bits(count.min(u32::from(self.width)));
        let (low, high) = self.unsigned_extremes(Mul, other);
        if high != u128::MAX {
            product = product.within_arc(low, Some(high - low));
        }
        let (low, high) = self.signed_extremes(Mul, other);
        if low != i128::MIN && high != i128::MAX {
            product = product.within_arc(low as u128, Some(high.abs_diff(low)));
        }
        product
    }

    fn signed_quotient(&self, divisor: &Range) -> Range {
        let full = Range::full(self.width);
        if divisor.smin >= 0 {
            let (small, large) = (divisor.smin.max(1), divisor.smax.max(1));
            let smin = (self.smin / small).min(self.smin / large);
            Range { smin, smax: (self.smax / small).max(self.smax / large), ..full }
        } else if self.smin == full.smin && divisor.smax >= -1 {
            full
        } else {
            let most = (self.magnitude() / divisor.smax.min(-1).unsigned_abs()) as i128;
            Range { smin: -most, smax: most, ..full }
        }
    }

    fn shifted(&self, op: BinaryOp, amount: &Range) -> Range {
        let limit = u128::from(self.width);
        let (least, most) = (amount.umin.min(limit) as u32, amount.umax.min(limit) as u32);
        let possible = (least + 1..=most).filter(|&by| by == most || amount.contains(u128::from(by)));
        possible.fold(self.shifted_by(op, least), |all, by| all.join(&self.shifted_by(op, by)))
    }

    fn shifted_by(&self, op: BinaryOp, by: u32) -> Range {
        let (width, full) = (self.width, Range::full(self.width));
        let shift = |bits: u128| bits::evaluate(op, bits, u128::from(by), width);
        if let Some(bits) = self.constant() {
            return Range::exactly(shift(bits), width);
        }
        let moved = Range {
            zeros: shift(self.zeros) | !shift(mask(width)) & mask(width),
            ones: shift(self.ones),
            ..full
        };
        match op {
            Shl => Range {
                zeros: moved.zeros,
                ones: moved.ones,
                ..self.product(&Range::exactly(shift(1), width))
            },
            Lshr => Range { umin: shift(self.umin), umax: shift(self.umax), ..moved },
            _ => Range { smin: self.smin >> by.min(127), smax: self.smax >> by.min(127), ..moved },
        }
    }

    fn saturated(&self, op: BinaryOp, sign: Sign, other: &Range) -> Range {
        let full = Range::full(self.width);
        if sign == Sign::Signed {
            let (low, high) = self.signed_extremes(op, other);
            Range { smin: low.clamp(full.smin, full.smax), smax: high.clamp(full.smin, full.smax), ..full }
        } else {
            let (low, high) = self.unsigned_extremes(op, other);
            Range { umin: low.min(full.umax), umax: high.min(full.umax), ..full }
        }
    }

    /// The least and greatest true results, saturated at 128 bits.
    fn signed_extremes(&self, op: BinaryOp, other: &Range) -> (i128, i128) {
        let (low, high) = match op {
            Add => return (self.smin.saturating_add(other.smin), self.smax.saturating_add(other.smax)),
            Sub => return (self.smin.saturating_sub(other.smax), self.smax.saturating_sub(other.smin)),
            Shl if other.umax >= 127 && self.width == 128 => return (i128::MIN, i128::MAX),
            Shl => (
                1 << other.umin.min(u128::from(self.width) - 1),
                1 << other.umax.min(u128::from(self.width) - 1),
            ),
            _ => (other.smin, other.smax),
        };
        let corners = [(self.smin, low), (self.smin, high), (self.smax, low), (self.smax, high)];
        let products = corners.map(|(a, b)| bits::product(a, b).unwrap_or_else(|| a.saturating_mul(b)));
        (products.into_iter().fold(i128::MAX, i128::min), products.into_iter().fold(i128::MIN, i128::max))
    }

    fn unsigned_extremes(&self, op: BinaryOp, other: &Range) -> (u128, u128) {
        let power = |exponent: u128| 1 << exponent.min(u128::from(self.width) - 1);
        match op {
            Add => (self.umin.saturating_add(other.umin), self.umax.saturating_add(other.umax)),
            Sub => (self.umin.saturating_sub(other.umax), self.umax.saturating_sub(other.umin)),
            Shl => (self.umin.saturating_mul(power(other.umin)), self.umax.saturating_mul(power(other.umax))),
            _ => (self.umin.saturating_mul(other.umin), self.umax.saturating_mul(other.umax)),
        }
    }
}
