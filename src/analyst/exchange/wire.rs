//! The encoding of rows: cells one after another, and a length before each text and each relation.
//!
//! Both ends are this code, so a reader trusts what it reads.

#[derive(Clone, Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    #[inline]
    pub fn small(&mut self, number: u32) {
        self.0.extend_from_slice(&number.to_le_bytes());
    }

    /// Seven bits to a byte.
    pub fn unsigned(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// The sign goes to the lowest bit.
    pub fn signed(&mut self, number: i128) {
        self.unsigned((number << 1 ^ number >> 127) as u128);
    }

    pub fn text(&mut self, text: &str) {
        self.unsigned(text.len() as u128);
        self.0.extend(text.as_bytes());
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn small(&mut self) -> u32 {
        let (bytes, rest) = self.0.split_first_chunk().expect("whole rows");
        self.0 = rest;
        u32::from_le_bytes(*bytes)
    }

    pub fn unsigned(&mut self) -> u128 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = *self.0.split_off_first().expect("whole rows");
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    pub fn signed(&mut self) -> i128 {
        let bits = self.unsigned();
        (bits >> 1) as i128 ^ -((bits & 1) as i128)
    }

    /// The bytes that follow a length.
    pub fn section(&mut self) -> Reader<'a> {
        let length = self.unsigned() as usize;
        Reader(self.0.split_off(..length).expect("whole rows"))
    }

    pub fn text(&mut self) -> &'a str {
        std::str::from_utf8(self.section().0).expect("text")
    }

    /// All that is left, as rows.
    pub fn rows<R: Row<'a>>(mut self) -> impl Iterator<Item = R> {
        std::iter::from_fn(move || (!self.0.is_empty()).then(|| R::decode(&mut self)))
    }
}

/// The type of a column.
pub trait Decode<'a> {
    #[doc(hidden)]
    const TYPE: &'static str;

    #[doc(hidden)]
    fn decode(reader: &mut Reader<'a>) -> Self;
}

macro_rules! cells {
    ($($($type:ty),+ => |$reader:ident| $cell:expr;)*) => {$($(
        impl<'a> Decode<'a> for $type {
            const TYPE: &'static str = stringify!($type);

            fn decode($reader: &mut Reader<'a>) -> Self {
                $cell
            }
        }
    )+)*};
}

cells! {
    u128 => |reader| reader.unsigned();
    i128 => |reader| reader.signed();
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |reader| reader.signed() as Self;
    bool => |reader| reader.signed() != 0;
    String => |reader| reader.text().to_owned();
}

impl<'a> Decode<'a> for &'a str {
    const TYPE: &'static str = "&str";

    fn decode(reader: &mut Reader<'a>) -> Self {
        reader.text()
    }
}

/// A tuple of ids, numbers and texts: one row of a relation.
pub trait Row<'a> {
    #[doc(hidden)]
    const TYPES: &'static [&'static str];

    #[doc(hidden)]
    fn decode(reader: &mut Reader<'a>) -> Self;
}

macro_rules! rows {
    () => {};
    ($first:ident $($column:ident)*) => {
        impl<'a, $first: Decode<'a>, $($column: Decode<'a>),*> Row<'a> for ($first, $($column),*) {
            const TYPES: &'static [&'static str] = &[$first::TYPE, $($column::TYPE),*];

            fn decode(reader: &mut Reader<'a>) -> Self {
                ($first::decode(reader), $($column::decode(reader)),*)
            }
        }

        rows!($($column)*);
    };
}

rows!(A B C D E F G H I J K L);

pub const MAX_COLUMNS: usize = 12;
