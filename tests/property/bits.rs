//! Integers of 1 to 128 bits, held in the low bits of a `u128`.

pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

pub fn wrap(number: i128, width: u32) -> u128 {
    number as u128 & mask(width)
}

pub fn fits_signed(number: i128, width: u32) -> bool {
    signed(number as u128, width) == number
}

pub fn fits_unsigned(number: i128, width: u32) -> bool {
    number >= 0 && number as u128 <= mask(width)
}
