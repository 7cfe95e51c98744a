//! What the values and blocks of a patched function are called.

use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;
use loopfacts_core::sorting::sort;
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use super::liveness::Liveness;
use crate::ir::body::Op;
use crate::ir::parse::Source;
use crate::ir::syntax::{Cursor, Kind, Name, Token};
use crate::sorting;

/// Adds the names in `!DIArgList(…)`, which the parser skips, and puts all in the order of the text.
pub fn complete(source: &mut Source, text: &str, body: Range<usize>) {
    for found in memmem::find_iter(text[body.clone()].as_bytes(), "!DIArgList(") {
        let mut cursor = Cursor::new(&text[..body.end], body.start + found);
        cursor.advance();
        let mut depth = 0;
        loop {
            let token = cursor.advance();
            match token.kind {
                Kind::Symbol(b'(') => depth += 1,
                Kind::Symbol(b')') if depth > 1 => depth -= 1,
                Kind::Symbol(b')') | Kind::End | Kind::Invalid => break,
                // A named type has its value after it.
                Kind::Local if depth == 1 && (cursor.is(b',') || cursor.is(b')')) => {
                    source.names.push(token.at)
                }
                _ => {}
            }
        }
    }
    sort(&mut source.names);
    source.names.dedup();
    sorting::sort_by(&mut source.mentions, |a, b| a.span.start.cmp(&b.span.start));
}

pub struct Names<'t> {
    /// The numbers that change.
    pub numbers: FxHashMap<u32, u32>,
    removed: FxHashSet<Name<'t>>,
    /// No name in the function starts with this.
    pub prefix: String,
}

impl<'t> Names<'t> {
    pub fn new(subject: &Subject<'_, 't>, live: &Liveness) -> Self {
        let body = subject.body;
        let number = |name: &Name| if let Name::Number(number) = *name { Some(number) } else { None };
        let arguments = body.nodes.iter().take_while(|node| node.op == Op::Argument);
        let first = arguments.filter_map(|node| number(&node.name)).last().map_or(0, |last| last + 1);
        let remaining = body.blocks.iter().flat_map(|block| {
            let kept = block.instructions.iter().filter(|&&id| live.keeps(id));
            [&block.name].into_iter().chain(kept.map(|&id| &body[id].name))
        });
        let removed = body.all_instructions().filter(|&id| !live.keeps(id));
        let stems: FxHashSet<&str> = body.locals.texts().filter_map(|name| name.split('.').next()).collect();
        let mut prefixes = ["lsr".to_owned()].into_iter().chain((2..).map(|number| format!("lsr{number}")));
        Names {
            numbers: remaining.filter_map(number).zip(first..).filter(|(old, new)| old != new).collect(),
            removed: removed.map(|id| body[id].name.clone()).collect(),
            prefix: prefixes.find(|it| !stems.contains(it.as_str())).expect("there are finitely many names"),
        }
    }

    /// With its `%`.
    pub fn local(&self, name: &Name) -> String {
        match name {
            Name::Number(number) => format!("%{}", self.numbers.get(number).unwrap_or(number)),
            _ => format!("%{name}"),
        }
    }

    /// Only debug information can still name a removed value. There `poison` means "optimised out".
    pub fn write(&self, out: &mut String, token: Token<'t>) {
        let name = matches!(token.kind, Kind::Local | Kind::Label).then(|| Name::of(token));
        match name {
            Some(name) if token.kind == Kind::Local && self.removed.contains(&name) => out.push_str("poison"),
            Some(Name::Number(old)) if self.numbers.contains_key(&old) => {
                let sigil = if token.kind == Kind::Local { "%" } else { "" };
                write!(out, "{sigil}{}", self.numbers[&old]).expect("a string takes any text");
            }
            _ => out.push_str(token.text),
        }
    }

    /// A list of blocks, as in the comment `; preds = %3, %7`.
    pub fn listed(&self, list: &str) -> String {
        let renamed = |item: &str| match item.strip_prefix('%').and_then(|digits| digits.parse().ok()) {
            Some(number) => self.local(&Name::Number(number)),
            None => item.to_owned(),
        };
        list.split(", ").map(renamed).join(", ")
    }
}
