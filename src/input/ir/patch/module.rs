//! Puts patched bodies into their module, and mends what refers into them from outside.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::facts::Width;
use crate::ir::module::{Module, skip_use_list_order};
use crate::ir::syntax::{Cursor, Kind, Name};
use crate::ir::types::Types;

/// The new text of one function's body.
pub struct Patched {
    pub(super) span: Range<usize>,
    pub(super) global: u32,
    pub(super) text: String,
    /// The numbers of values and blocks that have changed.
    pub(super) numbers: FxHashMap<u32, u32>,
    pub(super) vscale_widths: Vec<Width>,
}

impl Module<'_> {
    /// The module's text with these bodies, which must be in the order of the text.
    pub fn with_bodies(&self, bodies: &[Patched]) -> String {
        let mut text = spliced(self.text, bodies.iter().map(|body| (body.span.clone(), body.text.as_str())));
        for width in bodies.iter().flat_map(|body| &body.vscale_widths).unique() {
            let name = format!("llvm.vscale.i{width}");
            if !self.global_indices.contains_key(&Name::spell(name.as_bytes())) {
                text += &format!("\ndeclare i{width} @{name}()\n");
            }
        }
        if bodies.is_empty() || !text.contains("blockaddress") && !text.contains("uselistorder") {
            return text;
        }
        let repairs = self.repairs(&text, bodies);
        spliced(&text, repairs.iter().map(|(span, new)| (span.clone(), new.as_str())))
    }

    /// A `blockaddress` may name a block by its number. A `uselistorder` counts uses, and has no meaning.
    fn repairs(&self, text: &str, bodies: &[Patched]) -> Vec<(Range<usize>, String)> {
        let numbers: FxHashMap<&Name, _> =
            bodies.iter().map(|body| (&self.globals[body.global as usize].name, &body.numbers)).collect();
        let (mut cursor, mut types) = (Cursor::new(text, 0), Types::extending(&self.types));
        let mut repairs = Vec::new();
        while cursor.token.kind != Kind::End {
            let at = cursor.token.at;
            if cursor.word().starts_with("uselistorder") {
                let skipped = skip_use_list_order(&mut cursor, &mut types).ok();
                repairs.extend(skipped.map(|()| (at..cursor.end(), String::new())));
            } else if cursor.eat_word("blockaddress") {
                let [_, function, _, block] = std::array::from_fn(|_| cursor.advance());
                if let (Kind::Global, Kind::Local) = (function.kind, block.kind)
                    && let Name::Number(old) = Name::of(block)
                    && let Some(new) = numbers.get(&Name::of(function)).and_then(|numbers| numbers.get(&old))
                {
                    repairs.push((block.at..cursor.end(), format!("%{new}")));
                }
            } else {
                cursor.advance();
            }
        }
        repairs
    }
}

fn spliced<'a>(text: &str, parts: impl Iterator<Item = (Range<usize>, &'a str)>) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len() + text.len() / 16), 0);
    for (span, part) in parts {
        out.extend([&text[copied..span.start], part]);
        copied = span.end;
    }
    out + &text[copied..]
}
