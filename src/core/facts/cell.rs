//! How each column type is ordered, read and shown.

use std::cmp::Ordering;
use std::fmt::Display;
use std::str::FromStr;

use super::packed::{put, take};
use super::{Symbol, Symbols};

/// The kinds of things that a function numbers from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum IdKind {
    Value,
    Block,
    Location,
}

/// What a column holds.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    Id(IdKind),
    Number,
    /// A number that may not fit Soufflé's 32 bits.
    WideNumber,
    /// A wide number that may not fit 127 bits either.
    Bits,
    Text,
    Word {
        name: &'static str,
        words: fn() -> Vec<&'static str>,
    },
}

impl Domain {
    pub fn souffle_type(self) -> &'static str {
        match self {
            Self::Id(_) | Self::Number => "number",
            Self::WideNumber | Self::Bits | Self::Text | Self::Word { .. } => "symbol",
        }
    }
}

/// A cell, whatever its type. An id is its number, and a word its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Datum<'a> {
    Signed(i128),
    Unsigned(u128),
    Text(&'a str),
}

impl Datum<'_> {
    /// Writes a tab before each cell.
    pub fn write_all(cells: &[Self], out: &mut String) {
        let mut digits = itoa::Buffer::new();
        for &cell in cells {
            out.push('\t');
            out.push_str(match cell {
                Self::Signed(number) => digits.format(number),
                Self::Unsigned(number) => digits.format(number),
                Self::Text(text) => text,
            });
        }
    }
}

/// One column of one row.
pub trait Cell: Copy + Ord {
    const DOMAIN: Domain;

    /// An error says what was expected instead.
    fn parse(text: &[u8], symbols: &mut Symbols) -> Result<Self, String>;

    fn datum(self, symbols: &Symbols) -> Datum<'_>;

    fn pack(self, out: &mut Vec<u8>);

    fn unpack(bytes: &mut &[u8]) -> Self;

    fn compare(self, other: Self, _symbols: &Symbols) -> Ordering {
        self.cmp(&other)
    }

    fn id(self) -> Option<(IdKind, u32)> {
        None
    }
}

impl Cell for Symbol {
    const DOMAIN: Domain = Domain::Text;

    fn parse(text: &[u8], symbols: &mut Symbols) -> Result<Self, String> {
        Ok(symbols.get_or_intern(str::from_utf8(text).map_err(|_| "UTF-8 text")?))
    }

    fn datum(self, symbols: &Symbols) -> Datum<'_> {
        Datum::Text(symbols.resolve(&self))
    }

    fn pack(self, out: &mut Vec<u8>) {
        self.0.pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        Self(u32::unpack(bytes))
    }

    fn compare(self, other: Self, symbols: &Symbols) -> Ordering {
        if self == other { Ordering::Equal } else { symbols.resolve(&self).cmp(symbols.resolve(&other)) }
    }
}

/// Nearly all cells are a few digits, which need no check that they are text.
#[inline]
pub fn parse_number<N: TryFrom<u32> + FromStr + Display>(text: &[u8], min: N, max: N) -> Result<N, String> {
    let (mut number, mut is_plain) = (0u32, (1..10).contains(&text.len()));
    for digit in text.iter().map(|it| it.wrapping_sub(b'0')) {
        (number, is_plain) = (number.wrapping_mul(10).wrapping_add(digit.into()), is_plain & (digit < 10));
    }
    let small = is_plain.then_some(number);
    small.and_then(|it| it.try_into().ok()).map_or_else(|| parse_any_number(text, min, max), Ok)
}

#[cold]
fn parse_any_number<N: FromStr + Display>(text: &[u8], min: N, max: N) -> Result<N, String> {
    parse_trimmed(text).ok_or_else(|| format!("a whole number from {min} to {max}"))
}

pub(super) fn parse_trimmed<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text.trim_ascii()).ok()?.parse().ok()
}

macro_rules! number_cells {
    ($($type:ty: $domain:ident),*) => {$(
        impl Cell for $type {
            const DOMAIN: Domain = Domain::$domain;

            #[inline]
            fn parse(text: &[u8], _: &mut Symbols) -> Result<Self, String> {
                parse_number(text, Self::MIN, Self::MAX)
            }

            fn datum(self, _: &Symbols) -> Datum<'_> {
                u128::try_from(self).map_or(Datum::Signed(self as i128), Datum::Unsigned)
            }

            fn pack(self, out: &mut Vec<u8>) {
                (0..Self::BITS).step_by(64).for_each(|shift| put((self >> shift) as u64, out));
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                (0..Self::BITS).step_by(64).fold(0, |number, shift| number | (take(bytes) as Self) << shift)
            }
        }
    )*};
}

number_cells!(u8: Number, u32: Number, u64: WideNumber, u128: Bits, i128: WideNumber);

macro_rules! id_cell {
    ($name:ident) => {
        impl super::cell::Cell for $name {
            const DOMAIN: super::cell::Domain = super::cell::Domain::Id(super::cell::IdKind::$name);

            #[inline]
            fn parse(text: &[u8], symbols: &mut Symbols) -> Result<Self, String> {
                u32::parse(text, symbols).map(Self)
            }

            fn datum(self, symbols: &Symbols) -> super::Datum<'_> {
                self.0.datum(symbols)
            }

            fn pack(self, out: &mut Vec<u8>) {
                self.0.pack(out);
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self(u32::unpack(bytes))
            }

            fn id(self) -> Option<(super::cell::IdKind, u32)> {
                Some((super::cell::IdKind::$name, self.0))
            }
        }
    };
}

macro_rules! word_cell {
    ($name:ident) => {
        impl super::cell::Cell for $name {
            const DOMAIN: super::cell::Domain =
                super::cell::Domain::Word { name: stringify!($name), words: super::cell::words_of::<Self> };

            fn parse(text: &[u8], _: &mut Symbols) -> Result<Self, String> {
                let expected = || format!("one of {}", super::cell::words_of::<Self>().join(", "));
                super::cell::parse_trimmed(text).ok_or_else(expected)
            }

            fn datum(self, _: &Symbols) -> super::Datum<'_> {
                super::Datum::Text(self.into())
            }

            fn pack(self, out: &mut Vec<u8>) {
                out.push(self as u8);
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::from_repr(super::packed::take(bytes) as usize).expect("it was a word")
            }
        }
    };
}

pub(super) use {id_cell, word_cell};

pub fn words_of<Word: strum::IntoEnumIterator + Into<&'static str>>() -> Vec<&'static str> {
    let derived: Vec<&str> = <super::Operator as strum::IntoEnumIterator>::iter()
        .filter(|it| !it.is_plain())
        .map(Into::into)
        .collect();
    Word::iter().map(Into::into).filter(|word| !derived.contains(word)).collect()
}
