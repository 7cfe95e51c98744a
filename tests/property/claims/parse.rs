//! Reads an expression, and refuses one that has no meaning where it is claimed.

use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec::IntoIter;

use loopfacts_core::flow::Loop;
use regex::Regex;

use super::expression::{Expression, Term};
use super::{Site, Subject};
use crate::property::program::Id;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[%@]("[^"]*"|[-a-zA-Z0-9$._]+)|<n[su]?w>|,\+,|/[us]|-?[a-z0-9_]+|[^ ]"#)
        .expect("a valid pattern")
});

/// `width` is that of the thing claimed, if it has one. `reloaded` are loads that count as invariant.
pub fn parse(
    text: &str,
    width: Option<u32>,
    subject: &Subject,
    site: Site,
    reloaded: &[(Id, Loop)],
) -> Result<Expression, String> {
    let tokens: Vec<_> = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), subject, site, reloaded, width };
    let term = parser.term()?;
    if let Some(token) = parser.tokens.next() {
        return Err(format!("unexpected `{token}`"));
    }
    match (parser.width, &term) {
        (Some(width), _) => Ok(Expression { term, width }),
        (None, Term::Constant(bits)) if *bits <= u64::MAX.into() => Ok(Expression { term, width: 128 }),
        (None, _) => Err("nothing gives its width".into()),
    }
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<&'a str>>,
    subject: &'a Subject<'a>,
    site: Site,
    reloaded: &'a [(Id, Loop)],
    /// The width outside of any cast, once something has shown it.
    width: Option<u32>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a str, String> {
        self.tokens.next().ok_or_else(|| "it ends early".into())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.next_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}`")) }
    }

    fn skip_flags(&mut self) {
        while self.tokens.next_if(|token| token.starts_with("<n")).is_some() {}
    }

    fn width_of_type(&self, token: &str) -> Option<u32> {
        if token == "ptr" {
            Some(self.subject.program.pointer_width)
        } else {
            token.strip_prefix('i')?.parse().ok()
        }
    }

    fn require_width(&mut self, width: u32, of: &str) -> Result<(), String> {
        let expected = *self.width.get_or_insert(width);
        if expected == width { Ok(()) } else { Err(format!("`{of}` has {width} bits, not {expected}")) }
    }

    fn term(&mut self) -> Result<Term, String> {
        let token = self.next()?;
        if let Some(width) = self.width_of_type(token) {
            self.require_width(width, token)?;
            return self.term();
        }
        match token {
            "(" => {
                let cast = self.tokens.next_if(|token| ["zext", "sext", "trunc", "ptrtoint"].contains(token));
                let term = if let Some(cast) = cast { self.cast(cast)? } else { self.operation()? };
                self.expect(")")?;
                self.skip_flags();
                Ok(term)
            }
            "{" => self.recurrence(),
            "null" | "false" => Ok(Term::Constant(0)),
            "true" => Ok(Term::Constant(1)),
            _ if token.starts_with(['%', '@']) => self.value(token),
            _ => {
                let number = token.parse().or_else(|_| token.parse::<i128>().map(|number| number as u128));
                number.map(Term::Constant).map_err(|_| format!("unexpected `{token}`"))
            }
        }
    }

    fn value(&mut self, name: &str) -> Result<Term, String> {
        let id = self.subject.value_named(name)?;
        self.require_width(self.subject.definitions[id].width, name)?;
        match self.reloaded.iter().find(|(load, _)| *load == id) {
            Some(&(_, l)) => Ok(Term::Reloaded(id, l)),
            None if self.subject.is_defined_at(id, self.site) => Ok(Term::Value(id)),
            None => Err(format!("{name} does not dominate the claim")),
        }
    }

    fn cast(&mut self, cast: &str) -> Result<Term, String> {
        let outer = self.width.take();
        let operand = Box::new(self.term()?);
        let from = std::mem::replace(&mut self.width, outer).ok_or("a cast lacks its operand's type")?;
        self.expect("to")?;
        let token = self.next()?;
        let to = self.width_of_type(token).ok_or("a cast lacks its type")?;
        self.require_width(to, cast)?;
        match cast {
            "zext" | "sext" if to <= from => Err(format!("{cast} does not widen")),
            "trunc" if to >= from => Err("trunc does not narrow".into()),
            _ => Ok(Term::Cast { operand, from, is_signed: cast == "sext" }),
        }
    }

    fn operation(&mut self) -> Result<Term, String> {
        let mut operands = vec![self.term()?];
        let token = self.next()?;
        let operator = token.parse().map_err(|_| format!("`{token}` is no operator"))?;
        operands.push(self.term()?);
        while self.eat(token) {
            operands.push(self.term()?);
        }
        Ok(Term::Operation(operator, operands))
    }

    fn recurrence(&mut self) -> Result<Term, String> {
        let mut differences = vec![self.term()?];
        while self.eat(",+,") {
            differences.push(self.term()?);
        }
        self.expect("}")?;
        self.skip_flags();
        self.expect("<")?;
        let header = self.next()?;
        self.expect(">")?;
        let l = self.subject.loop_named(header)?;
        if !self.subject.has_started_at(l, self.site) {
            return Err(format!("the loop {header} does not dominate the claim"));
        }
        if differences.iter().any(|difference| self.subject.varies_in(difference, l)) {
            return Err(format!("a recurrence in {header} has an operand that varies there"));
        }
        Ok(Term::Recurrence(differences, l))
    }
}
