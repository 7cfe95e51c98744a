//! A position in the text with one token of lookahead, and the steps that every parser takes.

use super::lexer::{Kind, Lexer, Token};
use super::words::{integer_bits, is_literal_word};
use crate::ir::error::{Remark, Result, fail};

/// How deep types, constants and metadata may nest. It bounds the parsers' recursion.
const MAX_NESTING: usize = 256;

/// More different warnings than this tell the user nothing new.
const MAX_WARNINGS: usize = 100;

const BRACKETS: &[u8; 11] = b"()[]{}<>\";/";
const BRACES: &[u8; 5] = b"{}\";/";

pub struct Cursor<'t> {
    lexer: Lexer<'t>,
    /// The next token to be consumed.
    pub token: Token<'t>,
    previous_end: usize,
    depth: usize,
    pub warnings: Vec<Remark>,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, at: usize) -> Self {
        let mut lexer = Lexer { text, position: at };
        let token = lexer.token();
        Cursor { lexer, token, previous_end: at, depth: 0, warnings: Vec::new() }
    }

    /// Consumes the token.
    #[inline]
    pub fn advance(&mut self) -> Token<'t> {
        let consumed = self.token;
        self.step();
        consumed
    }

    #[inline(never)]
    fn step(&mut self) {
        self.previous_end = self.lexer.position;
        self.token = self.lexer.token();
    }

    /// The token after the next one.
    pub fn peek(&self) -> Token<'t> {
        self.lexer.clone().token()
    }

    /// The text from `at` to the end of what is consumed.
    pub fn since(&self, at: usize) -> &'t str {
        &self.lexer.text[at..self.previous_end]
    }

    /// The offset of the end of what is consumed.
    pub fn end(&self) -> usize {
        self.previous_end
    }

    /// Lines mean nothing in IR, but they are the best guess at where an unknown construct ends.
    pub fn starts_line(&self) -> bool {
        self.lexer.text[self.previous_end..self.token.at].contains('\n')
    }

    #[inline]
    pub fn is(&self, symbol: u8) -> bool {
        self.token.kind == Kind::Symbol(symbol)
    }

    /// The token's text if it is a word, else the empty string.
    #[inline]
    pub fn word(&self) -> &'t str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    #[inline]
    pub fn eat(&mut self, symbol: u8) -> bool {
        self.eat_kind(Kind::Symbol(symbol)).is_some()
    }

    #[inline]
    pub fn eat_kind(&mut self, kind: Kind) -> Option<Token<'t>> {
        (self.token.kind == kind).then(|| self.advance())
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat_kind(Kind::Word).is_some()
    }

    #[inline]
    pub fn expect(&mut self, symbol: u8) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected_symbol(symbol) }
    }

    #[cold]
    fn expected_symbol(&self, symbol: u8) -> Result<()> {
        self.expected(&format!("`{}`", char::from(symbol)))
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    #[inline]
    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'t>> {
        self.eat_kind(kind).map_or_else(|| self.expected(what), Ok)
    }

    /// The text between a string's quotes, still escaped.
    pub fn string(&mut self) -> Result<&'t str> {
        let text = self.expect_kind(Kind::String, "a string")?.text;
        Ok(&text[1..text.len() - 1])
    }

    /// A number that is not negative and fits `T`.
    pub fn number<T: TryFrom<u128>>(&mut self) -> Result<T> {
        let bits = match self.token.kind {
            Kind::Integer => self.token.text.parse().ok(),
            _ => integer_bits(self.token),
        };
        let Some(number) = bits.and_then(|bits| T::try_from(bits).ok()) else {
            return self.expected(&format!("an unsigned number of at most {} bits", 8 * size_of::<T>()));
        };
        self.advance();
        Ok(number)
    }

    /// The number of a token such as `!12` or `#3`.
    pub fn numbered(&mut self, kind: Kind, what: &str) -> Result<u32> {
        self.expect_kind(kind, what).and_then(number_of)
    }

    /// The number after `align`.
    pub fn alignment(&mut self) -> Result<u64> {
        let at = self.token.at;
        let bytes: u64 = self.number()?;
        if bytes.is_power_of_two() {
            Ok(bytes)
        } else {
            fail(at, format!("alignment {bytes} is not a power of two"))
        }
    }

    /// Steps through a list with commas: whether another item comes. If none does, consumes `close`.
    pub fn next_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            self.expected(&format!("`,` or `{}`", char::from(close)))
        }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        Err(self.mismatch(what))
    }

    #[cold]
    fn mismatch(&self, what: &str) -> Box<Remark> {
        let rest = &self.lexer.text[self.token.at..];
        let found = match self.token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Invalid if rest.starts_with('"') => "a string that never ends".to_owned(),
            Kind::Invalid if rest.starts_with("/*") => "a comment that never ends".to_owned(),
            kind => {
                let shown =
                    self.token.text.chars().take(60).map(|c| if c.is_control() { '\u{fffd}' } else { c });
                format!("`{}{}`", shown.collect::<String>(), if kind == Kind::Label { ":" } else { "" })
            }
        };
        Box::new(Remark { at: self.token.at, text: format!("expected {what}, found {found}") })
    }

    pub fn warn(&mut self, at: usize, text: String) {
        if self.warnings.len() < MAX_WARNINGS && self.warnings.iter().all(|warning| warning.text != text) {
            self.warnings.push(Remark { at, text });
        }
    }

    pub fn warn_of_attribute(&mut self, at: usize, word: &str) {
        self.warn(at, format!("unknown attribute `{word}` is ignored"));
    }

    /// Counts one level of recursion, until `leave`.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { too_deep(self.token.at) } else { Ok(()) }
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn opens_group(&self) -> bool {
        matches!(self.token.kind, Kind::Symbol(b'(' | b'[' | b'{' | b'<'))
    }

    /// Skips from an opening bracket to its partner, without making tokens of what lies between.
    pub fn skip_group(&mut self) -> Result<()> {
        if !self.opens_group() {
            return self.expected("an opening bracket");
        }
        if self.skip_balanced(BRACKETS)? {
            return Ok(());
        }
        fail(self.token.at, format!("the file ends before this `{}` is closed", self.token.text))
    }

    /// Skips `!12 = distinct !DIKind(...)` as LLVM spells it, at a third of the cost in tokens. Gives the offset of
    /// the node's `!`, or else consumes nothing.
    pub fn skip_usual_definition(&mut self) -> Result<Option<usize>> {
        let Some(rest) = self.lexer.text[self.lexer.position..].strip_prefix(" = ") else { return Ok(None) };
        let node = rest.strip_prefix("distinct ").unwrap_or(rest).as_bytes();
        let kind = node.iter().skip(1).take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (Some(b'!'), Some(&open)) = (node.first(), node.get(1 + kind)) else { return Ok(None) };
        if open != if kind == 0 { b'{' } else { b'(' } {
            return Ok(None);
        }
        let at = self.lexer.text.len() - node.len();
        self.lexer.position = at + 1 + kind;
        self.step();
        self.skip_group().map(|()| Some(at))
    }

    /// Skips a list in parentheses, if one comes.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.is(b'(') { self.skip_group() } else { Ok(()) }
    }

    /// Skips a function body from its `{`: whether it has an end. Other brackets are left for the body's
    /// parser, which can say where they go wrong.
    pub fn skip_body(&mut self) -> Result<bool> {
        self.skip_balanced(BRACES)
    }

    #[inline]
    fn skip_balanced<const N: usize>(&mut self, stops: &[u8; N]) -> Result<bool> {
        let bytes = self.lexer.text.as_bytes();
        let (mut at, mut depth) = (self.lexer.position, 1);
        while depth > 0 {
            let Some(distance) = find_any(&bytes[at..], stops) else { return Ok(false) };
            at += distance;
            match bytes[at] {
                b'(' | b'[' | b'{' | b'<' if depth == MAX_NESTING => return too_deep(at),
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' => depth -= 1,
                _ => {}
            }
            let Some(next) = self.lexer.after_string_or_comment(at) else { return Ok(false) };
            at = next;
        }
        self.lexer.position = at;
        self.advance();
        Ok(true)
    }

    /// Skips a constant whose value does not matter, such as a global's initializer.
    pub fn skip_constant(&mut self) -> Result<()> {
        match (self.token.kind, self.word()) {
            (Kind::Integer | Kind::Float | Kind::Global, _) => {}
            (_, word) if is_literal_word(word) => {}
            (_, "c") => {
                self.advance();
                return self.string().map(drop);
            }
            (_, "dso_local_equivalent" | "no_cfi") => {
                self.advance();
                return self.expect_kind(Kind::Global, "a global").map(drop);
            }
            (Kind::Word, _) => {
                while let Some(word) = self.eat_kind(Kind::Word) {
                    if word.text == "inrange" {
                        self.skip_group()?;
                    }
                }
                return self.skip_group();
            }
            _ if self.opens_group() => return self.skip_group(),
            _ => return self.expected("a constant"),
        }
        self.advance();
        Ok(())
    }
}

/// Most of a module is skipped this way, so it is written for the compiler to test 16 bytes at once.
#[inline(always)]
fn find_any<const N: usize>(bytes: &[u8], set: &[u8; N]) -> Option<usize> {
    let (chunks, rest) = bytes.as_chunks::<16>();
    let is_member = |byte: u8| set.iter().fold(false, |found, &member| found | (byte == member));
    for (number, chunk) in chunks.iter().enumerate() {
        let mut marks = [0; 16];
        for at in 0..16 {
            marks[at] = if is_member(chunk[at]) { u8::MAX } else { 0 };
        }
        let marks = u128::from_le_bytes(marks);
        if marks != 0 {
            return Some(16 * number + marks.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| is_member(byte)).map(|distance| 16 * chunks.len() + distance)
}

/// That of a token such as `!12` or `#3`.
pub fn number_of(token: Token) -> Result<u32> {
    token.text[1..]
        .parse()
        .or_else(|_| fail(token.at, format!("the number of `{}` is too large", token.text)))
}

fn too_deep<T>(at: usize) -> Result<T> {
    fail(at, format!("types, constants and metadata may nest at most {MAX_NESTING} deep"))
}
