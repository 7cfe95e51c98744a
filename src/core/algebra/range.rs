//! Sets of integers, as a signed interval, an unsigned interval and known bits at once.

use serde::{Deserialize, Serialize};

use super::bits::{self, Sign, mask, sign_bit, signed};
use crate::facts::{Predicate, Width};

/// Never empty: where two claims contradict each other the code cannot run, and either one will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Range {
    pub width: Width,
    pub umin: u128,
    pub umax: u128,
    pub smin: i128,
    pub smax: i128,
    /// The bits known to be 0.
    pub zeros: u128,
    /// The bits known to be 1.
    pub ones: u128,
}

impl Range {
    pub fn full(width: Width) -> Range {
        let smax = (sign_bit(width) - 1) as i128;
        Range { width, umin: 0, umax: mask(width), smin: !smax, smax, zeros: 0, ones: 0 }
    }

    pub fn exactly(bits: u128, width: Width) -> Range {
        let (bits, number) = (bits & mask(width), signed(bits, width));
        Range {
            width,
            umin: bits,
            umax: bits,
            smin: number,
            smax: number,
            zeros: !bits & mask(width),
            ones: bits,
        }
    }

    /// From `low` up to `high`, counting modulo 2^width.
    pub fn between(low: u128, high: u128, width: Width) -> Range {
        Range::full(width).within_arc(low, Some(high.wrapping_sub(low) & mask(width))).tightened()
    }

    pub fn with_bits(zeros: u128, ones: u128, width: Width) -> Range {
        Range { zeros: zeros & mask(width), ones: ones & mask(width), ..Range::full(width) }.tightened()
    }

    pub fn multiples_of_power(exponent: u32, width: Width) -> Range {
        Range::with_bits(mask(exponent.min(u32::from(width)) as Width), 0, width)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.zeros | self.ones | self.umin == 0 && *self == Range::full(self.width)
    }

    pub fn constant(&self) -> Option<u128> {
        (self.umin == self.umax).then_some(self.umin)
    }

    pub fn is_nonnegative(&self) -> bool {
        self.smin >= 0
    }

    pub fn contains(&self, bits: u128) -> bool {
        (self.umin..=self.umax).contains(&bits)
            && (self.smin..=self.smax).contains(&signed(bits, self.width))
            && bits & self.zeros == 0
            && bits & self.ones == self.ones
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// The bits of the least member.
    pub fn least(&self, sign: Sign) -> u128 {
        if sign == Sign::Signed { self.smin as u128 & mask(self.width) } else { self.umin }
    }

    /// The bits of the greatest member.
    pub fn greatest(&self, sign: Sign) -> u128 {
        if sign == Sign::Signed { self.smax as u128 & mask(self.width) } else { self.umax }
    }

    /// The distance from the least member to the greatest.
    pub fn span(&self, sign: Sign) -> u128 {
        self.greatest(sign).wrapping_sub(self.least(sign)) & mask(self.width)
    }

    /// How far every member can move up, or down, without leaving the numbers of its sign.
    pub fn room(&self, sign: Sign, upward: bool) -> u128 {
        let distance = match upward {
            true => sign.greatest(self.width).wrapping_sub(self.greatest(sign)),
            false => self.least(sign).wrapping_sub(sign.least(self.width)),
        };
        distance & mask(self.width)
    }

    /// How far some member can move up, or down, without leaving the numbers of its sign.
    pub fn slack(&self, sign: Sign, upward: bool) -> u128 {
        self.room(sign, upward) + self.span(sign)
    }

    /// Whether truncating to `width` and extending again changes no member.
    pub fn fits(&self, sign: Sign, width: Width) -> bool {
        let narrow = Range::full(width);
        match sign {
            Sign::Signed => narrow.smin <= self.smin && self.smax <= narrow.smax,
            Sign::Unsigned => self.umax <= narrow.umax,
        }
    }

    /// The members of both.
    pub fn meet(&self, other: &Range) -> Range {
        self.intersection(other).unwrap_or(*self)
    }

    fn intersection(&self, other: &Range) -> Option<Range> {
        let both = Range {
            width: self.width,
            umin: self.umin.max(other.umin),
            umax: self.umax.min(other.umax),
            smin: self.smin.max(other.smin),
            smax: self.smax.min(other.smax),
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
        };
        if both == *self || both == *other { Some(both) } else { both.reconciled() }
    }

    /// The members of either.
    pub fn join(&self, other: &Range) -> Range {
        Range {
            width: self.width,
            umin: self.umin.min(other.umin),
            umax: self.umax.max(other.umax),
            smin: self.smin.min(other.smin),
            smax: self.smax.max(other.smax),
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
        }
    }

    /// A range around both in which every bound that has moved is given up, so that repeating this ends.
    pub fn widened(&self, next: &Range) -> Range {
        let (full, both) = (Range::full(self.width), self.join(next));
        let low = mask((both.zeros | both.ones).trailing_ones() as Width);
        let widened = Range {
            width: self.width,
            umin: if both.umin == self.umin { self.umin } else { full.umin },
            umax: if both.umax == self.umax { self.umax } else { full.umax },
            smin: if both.smin == self.smin { self.smin } else { full.smin },
            smax: if both.smax == self.smax { self.smax } else { full.smax },
            zeros: both.zeros & low,
            ones: both.ones & low,
        };
        widened.tightened()
    }

    /// The members `x` for which some `y` of `other` has `x predicate y`.
    pub fn satisfying(&self, predicate: Predicate, other: &Range) -> Range {
        self.members_with(predicate, other).unwrap_or(*self)
    }

    /// Whether `x predicate y` for all members `x` and all `y` of `other`.
    pub fn always(&self, predicate: Predicate, other: &Range) -> bool {
        self.members_with(predicate.given(false), other).is_none()
    }

    fn members_with(&self, predicate: Predicate, other: &Range) -> Option<Range> {
        let width = self.width;
        let Some(sign) = predicate.sign() else {
            return match (predicate, other.constant()) {
                (Predicate::Eq, _) => self.intersection(other),
                (_, Some(bits)) => self.without(bits),
                _ => Some(*self),
            };
        };
        let (least, greatest, gap) =
            (sign.least(width), sign.greatest(width), u128::from(predicate.is_strict()));
        let allowed = match predicate.is_less() {
            true if gap == 1 && other.greatest(sign) == least => return None,
            false if gap == 1 && other.least(sign) == greatest => return None,
            true => Range::between(least, other.greatest(sign).wrapping_sub(gap), width),
            false => Range::between(other.least(sign).wrapping_add(gap), greatest, width),
        };
        self.intersection(&allowed)
    }

    fn without(&self, bits: u128) -> Option<Range> {
        if self.constant() == Some(bits) {
            return None;
        }
        let number = signed(bits, self.width);
        let mut rest = *self;
        rest.umin += u128::from(self.umin == bits);
        rest.umax -= u128::from(self.umax == bits);
        rest.smin += i128::from(self.smin == number);
        rest.smax -= i128::from(self.smax == number);
        rest.reconciled()
    }

    /// Narrows the intervals to `low, low + 1, …, low + span`. No span stands for one that overflowed.
    pub(super) fn within_arc(mut self, low: u128, span: Option<u128>) -> Range {
        let width = self.width;
        let Some(span) = span.filter(|&span| span < mask(width)) else { return self };
        let (low, high) = (low & mask(width), low.wrapping_add(span) & mask(width));
        if low <= high {
            (self.umin, self.umax) = (self.umin.max(low), self.umax.min(high));
        }
        let (low, high) = (signed(low, width), signed(high, width));
        if low <= high {
            (self.smin, self.smax) = (self.smin.max(low), self.smax.min(high));
        }
        self
    }

    /// Lets each of the three views narrow the others.
    pub(super) fn tightened(self) -> Range {
        self.reconciled().unwrap_or_else(|| Range::full(self.width))
    }

    fn reconciled(mut self) -> Option<Range> {
        if self.is_full() {
            return Some(self);
        }
        let (width, all, top) = (self.width, mask(self.width), sign_bit(self.width));
        if self.zeros & self.ones != 0 {
            return None;
        }
        // Within each half the signed and the unsigned order agree, so each half is one interval.
        let lower = (self.smax >= 0)
            .then(|| self.half(self.smin.max(0) as u128, self.smax as u128, self.zeros | top, self.ones))
            .flatten();
        let upper = (self.smin < 0)
            .then(|| {
                self.half(
                    self.smin as u128 & all,
                    self.smax.min(-1) as u128 & all,
                    self.zeros,
                    self.ones | top,
                )
            })
            .flatten();
        let (first, last) = (lower.or(upper)?, upper.or(lower)?);
        (self.umin, self.umax) = (first.0, last.1);
        (self.smin, self.smax) = (signed(last.0, width), signed(first.1, width));
        let shared = !bits::mask((128 - (self.umin ^ self.umax).leading_zeros()) as Width) & all;
        self.zeros |= shared & !self.umin;
        self.ones |= shared & self.umin;
        (self.zeros & self.ones == 0).then_some(self)
    }

    /// The part of `low..=high` that the unsigned interval and the given bits allow.
    fn half(&self, low: u128, high: u128, zeros: u128, ones: u128) -> Option<(u128, u128)> {
        let (low, high) = (low.max(self.umin).max(ones), high.min(self.umax).min(!zeros & mask(self.width)));
        let known_low = mask((self.zeros | self.ones).trailing_ones() as Width);
        let low = low.checked_add(self.ones.wrapping_sub(low) & known_low)?;
        let high = high.checked_sub(high.wrapping_sub(self.ones) & known_low)?;
        (low <= high).then_some((low, high))
    }
}
