//! Splits text into tokens, without allocating.

use memchr::{memchr, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a type such as `i32`.
    Word,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `name:`, whose text leaves out the colon. Also a field name in metadata.
    Label,
    Integer,
    Float,
    /// `"text"`, with its quotes.
    String,
    /// `!12`
    MetadataNumber,
    /// `!name`
    MetadataName,
    /// `#12`
    AttributeGroup,
    /// `#dbg_value`
    Record,
    /// `$name`
    Comdat,
    /// `^12`
    Summary,
    Ellipsis,
    Symbol(u8),
    /// A stray character, or the start of a string or comment that never ends.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    /// The offset of the first byte.
    pub at: usize,
}

type ByteSet = [bool; 256];

const fn byte_set(members: &[u8], with_alphanumerics: bool) -> ByteSet {
    let mut set = [false; 256];
    let mut index = 0;
    while index < 256 {
        set[index] = with_alphanumerics && (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

static NAME: ByteSet = byte_set(b"-$._", true);
static METADATA_NAME: ByteSet = byte_set(b"-$._\\", true);
static KEYWORD: ByteSet = byte_set(b"_", true);
static DIGIT: ByteSet = byte_set(b"0123456789", false);

#[derive(Clone)]
pub struct Lexer<'t> {
    pub text: &'t str,
    pub position: usize,
}

impl<'t> Lexer<'t> {
    #[inline(always)]
    pub fn token(&mut self) -> Token<'t> {
        let at = self.skip_blanks();
        let (kind, end) = self.classify(at);
        self.position = end + usize::from(kind == Kind::Label);
        Token { kind, text: &self.text[at..end], at }
    }

    /// The offset after the string or comment at `at`, or after that byte if it starts neither. `None` if
    /// the string or comment never ends.
    pub fn after_string_or_comment(&self, at: usize) -> Option<usize> {
        let rest = &self.text.as_bytes()[at + 1..];
        match self.byte(at) {
            b'"' => memchr(b'"', rest).map(|length| at + length + 2),
            b';' => Some(at + 1 + memchr(b'\n', rest).unwrap_or(rest.len())),
            b'/' if rest.first() == Some(&b'*') => {
                memmem::find(&rest[1..], b"*/").map(|length| at + length + 4)
            }
            _ => Some(at + 1),
        }
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn run(&self, mut at: usize, set: &ByteSet) -> usize {
        while self.text.as_bytes().get(at).is_some_and(|&byte| set[usize::from(byte)]) {
            at += 1;
        }
        at
    }

    #[inline]
    fn skip_blanks(&self) -> usize {
        // One space is the usual gap, and no gap the next most usual.
        let mut at = self.position + usize::from(self.byte(self.position) == b' ');
        loop {
            match self.byte(at) {
                b' ' | b'\n' | b'\t' | b'\r' => at += 1,
                first @ (b';' | b'/') if first == b';' || self.byte(at + 1) == b'*' => {
                    let Some(end) = self.after_string_or_comment(at) else { return at };
                    at = end;
                }
                _ => return at,
            }
        }
    }

    #[inline(always)]
    fn classify(&self, at: usize) -> (Kind, usize) {
        let next = at + 1;
        match self.byte(at) {
            symbol @ (b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'|'
            | b':') => (Kind::Symbol(symbol), next),
            b'%' => self.name(Kind::Local, next),
            b'a'..=b'z' => match self.run(next, &KEYWORD) {
                end if matches!(self.byte(end), b' ' | b',') => (Kind::Word, end),
                _ => self.bare(at),
            },
            b'@' => self.name(Kind::Global, next),
            b'!' if self.byte(next).is_ascii_digit() => (Kind::MetadataNumber, self.run(next, &DIGIT)),
            b'!' => match self.run(next, &METADATA_NAME) {
                end if end == next => (Kind::Symbol(b'!'), next),
                end => (Kind::MetadataName, end),
            },
            b'#' if self.byte(next).is_ascii_digit() => (Kind::AttributeGroup, self.run(next, &DIGIT)),
            b'#' => (Kind::Record, self.run(next, &KEYWORD)),
            b'^' => (Kind::Summary, self.run(next, &DIGIT)),
            b'"' => match self.after_string_or_comment(at) {
                Some(end) if self.byte(end) == b':' => (Kind::Label, end),
                Some(end) => (Kind::String, end),
                None => (Kind::Invalid, next),
            },
            b'+' => self.number(at),
            first if NAME[usize::from(first)] => self.bare(at),
            _ => {
                self.text[at..].chars().next().map_or((Kind::End, at), |c| (Kind::Invalid, at + c.len_utf8()))
            }
        }
    }

    #[inline(always)]
    fn name(&self, kind: Kind, at: usize) -> (Kind, usize) {
        let end = match self.byte(at) {
            b'"' => self.after_string_or_comment(at).unwrap_or(at),
            b'0'..=b'9' => self.run(at, &DIGIT),
            _ => self.run(at, &NAME),
        };
        (if end == at { Kind::Invalid } else { kind }, end)
    }

    /// A token without sigil or quotes. Whatever a colon follows is a label, even `-1.5:`.
    fn bare(&self, at: usize) -> (Kind, usize) {
        let keyword_end = self.run(at, &KEYWORD);
        let label_end = self.run(keyword_end, &NAME);
        if self.byte(label_end) == b':' {
            return (Kind::Label, label_end);
        }
        match self.byte(at) {
            b'$' => self.name(Kind::Comdat, at + 1),
            b'.' if self.text[at..].starts_with("...") => (Kind::Ellipsis, at + 3),
            b'.' => (Kind::Invalid, at + 1),
            b'-' | b'0'..=b'9' => self.number(at),
            _ => (Kind::Word, keyword_end),
        }
    }

    fn number(&self, at: usize) -> (Kind, usize) {
        let digits = at + usize::from(matches!(self.byte(at), b'+' | b'-'));
        if self.byte(digits) == b'0'
            && self.byte(digits + 1) == b'x'
            && self.byte(digits + 2).is_ascii_alphanumeric()
        {
            return (Kind::Float, self.run(digits, &KEYWORD));
        }
        let end = self.run(digits, &DIGIT);
        if end == digits {
            return (Kind::Invalid, at + 1);
        }
        if self.byte(end) != b'.' {
            return (Kind::Integer, end);
        }
        let end = self.run(end + 1, &DIGIT);
        if !matches!(self.byte(end), b'e' | b'E') {
            return (Kind::Float, end);
        }
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        (Kind::Float, self.run(exponent, &DIGIT))
    }
}
