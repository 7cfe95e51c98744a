//! The tokens of the text, and the spelling of names and numbers.

mod cursor;
mod lexer;
mod names;
mod words;

pub use cursor::{Cursor, number_of};
pub use lexer::{Kind, Token};
pub use names::{Name, readable, unescape};
pub use words::{Form, form_of, integer_bits, is_constant_word, is_opcode};
