//! The table of library functions: ours in `library.txt`, and those that a user adds in the same notation.

use std::sync::Arc;

use itertools::Itertools;
use loopfacts_core::sorting::{sort, sort_by_key};
use rustc_hash::FxHashMap;

use crate::algebra::Sign;
use crate::facts::{Effect, Type};
use crate::outline::Site;
use crate::summary::{Behaviour, Extent, Input, Returned, Root, Span, Summary, Touch};

/// The arguments that `$N..` stands for end here. A call with a later pointer has no summary.
const MAX_ARGUMENTS: u32 = 24;

const WORDS: &[(&str, &[Behaviour])] = &[
    ("pure", &[]),
    ("errno", &[Behaviour::SetsErrno]),
    ("reads-errno", &[Behaviour::ReadsErrno]),
    ("errno-address", &[Behaviour::LocatesErrno]),
    ("state", &[Behaviour::WritesState, Behaviour::ReadsState, Behaviour::MayNotReturn]),
    ("reads-state", &[Behaviour::ReadsState]),
    ("allocates", &[Behaviour::Allocates]),
    ("fresh", &[Behaviour::Allocates]),
    ("zeroed", &[Behaviour::Allocates, Behaviour::Zeroes]),
    ("may-fail", &[Behaviour::MayFail]),
    ("ends", &[Behaviour::NeverReturns]),
];
const USES: &[&str] = &["reads", "writes", "frees", "keeps", "returns", "ignores"];

#[derive(Clone, Default)]
pub struct Model {
    summary: Arc<Summary>,
    /// The arguments that may be pointers, and those that must be.
    pointers: Vec<u32>,
    needed: Vec<u32>,
}

pub struct Library {
    /// By name, without the `@`.
    names: FxHashMap<Box<str>, Model>,
    /// What comes before and after the `*` of a pattern.
    patterns: Vec<(Box<str>, Box<str>, Model)>,
}

impl Default for Library {
    fn default() -> Self {
        let mut library = Library { names: FxHashMap::default(), patterns: Vec::new() };
        library.extend(Self::BUILT_IN).expect("the built-in table is well formed");
        library
    }
}

impl Library {
    pub const BUILT_IN: &str = include_str!("library.txt");

    /// A later entry replaces an earlier one. An error has its line.
    pub fn extend(&mut self, text: &str) -> Result<(), (usize, String)> {
        for (line, entry) in (1..).zip(text.lines()) {
            let entry = entry.split('#').next().unwrap_or_default().trim();
            if !entry.is_empty() {
                self.add(entry).map_err(|cause| (line, cause))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &str) -> Result<(), String> {
        let parts = entry.rsplit_once(':').filter(|it| !it.0.is_empty() && !it.1.is_empty());
        let (names, words) =
            parts.ok_or("expected names, a colon and what they do, as in `norm: reads($0)`")?;
        let model = Model::parse(words)?;
        for name in names.split_whitespace().map(|it| it.trim_start_matches('@')) {
            match name.split_once('*') {
                _ if name.contains([':', ',', '(']) => {
                    return Err(format!(
                        "`{name}` is no symbol; give mangled names, with spaces between them"
                    ));
                }
                Some((start, end)) => self.patterns.push((start.into(), end.into(), model.clone())),
                None => _ = self.names.insert(name.into(), model.clone()),
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, symbol: &str) -> Option<&Model> {
        let name = symbol.trim_start_matches('@').trim_matches('"');
        let matching = || {
            self.patterns
                .iter()
                .rfind(|it| name.strip_prefix(&*it.0).is_some_and(|rest| rest.ends_with(&*it.1)))
        };
        self.names.get(name).or_else(|| matching().map(|it| &it.2))
    }
}

fn position(text: &str) -> Option<u32> {
    text.strip_prefix('$')?.parse().ok().filter(|&it| it < MAX_ARGUMENTS)
}

impl Model {
    fn parse(mut text: &str) -> Result<Self, String> {
        let (mut model, mut summary, mut kept) = (Model::default(), Summary::default(), Vec::new());
        while let Some(rest) = Some(text.trim_start()).filter(|it| !it.is_empty()) {
            let (word, after) =
                rest.split_at(rest.find(|it: char| it == '(' || it.is_whitespace()).unwrap_or(rest.len()));
            text = after;
            if let Some((_, behaviours)) = WORDS.iter().find(|it| it.0 == word) {
                summary.behaviours.extend(behaviours.iter().map(|&it| (it, 0)));
                summary.returned =
                    matches!(word, "fresh" | "zeroed").then_some(Returned::Fresh).or(summary.returned);
            } else if USES.contains(&word) {
                let operands;
                (operands, text) = after
                    .strip_prefix('(')
                    .and_then(|it| it.split_once(')'))
                    .ok_or_else(|| format!("expected `{word}($N)`"))?;
                model.add_use(word, operands, &mut summary, &mut kept)?;
            } else {
                let known = WORDS.iter().map(|it| it.0).chain(USES.iter().copied()).join(", ");
                return Err(format!("`{word}` is none of {known}"));
            }
        }
        sort(&mut summary.behaviours);
        summary.behaviours.dedup();
        sort_by_key(&mut summary.touches, |it| (it.root, it.effect));
        summary.lets_go = model.pointers.iter().copied().filter(|it| !kept.contains(it)).collect();
        let is_written = |at: u32| {
            summary.touches.iter().any(|it| (it.root, it.effect) == (Root::Argument(at), Effect::Write))
        };
        summary.only_reads = summary.lets_go.iter().copied().filter(|&it| !is_written(it)).collect();
        Ok(Model { summary: Arc::new(summary), ..model })
    }

    fn add_use(
        &mut self,
        word: &str,
        operands: &str,
        summary: &mut Summary,
        kept: &mut Vec<u32>,
    ) -> Result<(), String> {
        let (pointer, length) =
            operands.split_once(',').map_or((operands.trim(), None), |(a, b)| (a.trim(), Some(b.trim())));
        let open = pointer.strip_suffix("..");
        let first = position(open.unwrap_or(pointer))
            .ok_or_else(|| format!("`{pointer}` is no argument; they are $0 to ${}", MAX_ARGUMENTS - 1))?;
        let (bytes, counted_by) = (length.and_then(|it| it.parse::<u32>().ok()), length.and_then(position));
        if let Some(length) =
            length.filter(|_| !matches!(word, "reads" | "writes") || bytes.or(counted_by).is_none())
        {
            return Err(format!(
                "`{length}` is no length; `reads` and `writes` take a number of bytes, or the argument that has it"
            ));
        }
        self.needed.extend(open.is_none().then_some(first));
        for at in first..open.map_or(first + 1, |_| MAX_ARGUMENTS) {
            let (root, effect) =
                (Root::Argument(at), if word == "reads" { Effect::Read } else { Effect::Write });
            self.pointers.push(at);
            match word {
                "keeps" => kept.push(at),
                "returns" => summary.returned = Some(Returned::Argument(at)),
                "ignores" => {}
                _ if summary.touches.iter().any(|it| (it.root, it.effect) == (root, effect)) => {
                    return Err(format!("`{word}(${at})` is said twice"));
                }
                "frees" => {
                    summary.touches.push(Touch { root, effect, span: Span::WHOLE, statement: 0 });
                    summary.behaviours.push((Behaviour::Allocates, 0));
                }
                _ => summary.touches.push(Touch {
                    root,
                    effect,
                    span: Span::from_pointer(bytes.map(Into::into)),
                    statement: 0,
                }),
            }
            let length = counted_by.map(|it| vec![(1, vec![(Input::Argument(it), Sign::Unsigned)])]);
            summary.extents.extend(length.map(|length| Extent {
                root,
                effect,
                start: Vec::new(),
                length,
                scale: 1,
                fills: false,
            }));
        }
        Ok(())
    }

    /// `None` if the call has other pointers than the entry speaks of, so that it must be of another function.
    pub(crate) fn summary_at(&self, site: &Site) -> Option<Arc<Summary>> {
        let is_pointer = |position: &u32| site.pointers().any(|it| it.0 == *position);
        let is_integer = |input: Input| {
            site.arguments.iter().any(|it| Input::Argument(it.0) == input && matches!(it.1, Type::Integer(_)))
        };
        let mut lengths = self.summary.extents.iter().flat_map(|it| &it.length).flat_map(|it| &it.1);
        let has_result = self.summary.returned.is_none() || !matches!(site.result, Some(Type::Integer(_)));
        let fits =
            self.needed.iter().all(is_pointer) && site.pointers().all(|it| self.pointers.contains(&it.0));
        (fits && has_result && lengths.all(|it| is_integer(it.0))).then(|| self.summary.clone())
    }
}
