//! Names in the one spelling that LLVM prints, so that `%"x"` and `%x` are the same.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::lexer::{Kind, Token};

/// A name without its sigil.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name<'t> {
    None,
    Number(u32),
    /// With the quotes and escapes that LLVM would print.
    Text(Cow<'t, str>),
}

impl<'t> Name<'t> {
    /// The name in a local, a global or a label.
    #[inline]
    pub fn of(token: Token<'t>) -> Self {
        let text = if token.kind == Kind::Label { token.text } else { &token.text[1..] };
        text.parse().map_or_else(|_| Name::of_text(text), Name::Number)
    }

    fn of_text(text: &'t str) -> Self {
        if let Some(quoted) = text.strip_prefix('"') {
            return Name::spell(&unescape(&quoted[..quoted.len() - 1]));
        }
        if !text.starts_with(|first: char| first.is_ascii_digit()) && !text.bytes().any(|byte| byte == b'$') {
            return Name::Text(Cow::Borrowed(text));
        }
        Name::spell(text.as_bytes())
    }

    /// The name that consists of these bytes.
    pub fn spell(bytes: &[u8]) -> Self {
        let Some(first) = bytes.first() else { return Name::None };
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
        let quote = if first.is_ascii_digit() || !bytes.iter().all(is_plain) { "\"" } else { "" };
        let mut text = String::with_capacity(bytes.len() + 2);
        text.push_str(quote);
        for &byte in bytes {
            match byte {
                b'\\' => text.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => text.push(char::from(byte)),
                _ => push_escape(&mut text, byte),
            }
        }
        text.push_str(quote);
        Name::Text(Cow::Owned(text))
    }

    /// The spelling, if the name is not a number.
    pub fn text(&self) -> Option<&str> {
        match self {
            Name::Text(text) => Some(text),
            Name::None | Name::Number(_) => None,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Name::None => Ok(()),
            Name::Number(number) => number.fmt(formatter),
            Name::Text(text) => formatter.write_str(text),
        }
    }
}

/// The bytes that the text between a pair of quotes stands for.
pub fn unescape(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('\\') {
        return Cow::Borrowed(text.as_bytes());
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (16 * digit(high) + digit(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// A string of the source, such as a file name, as a person would read it. Control characters and bytes
/// that are not UTF-8 stay escaped.
pub fn readable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for chunk in unescape(text).utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_escape(&mut shown, byte));
            } else {
                shown.push(character);
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_escape(&mut shown, byte));
    }
    Cow::Owned(shown)
}

fn push_escape(text: &mut String, byte: u8) {
    write!(text, "\\{byte:02X}").expect("a string takes any text");
}
