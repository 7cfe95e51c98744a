//! What the ids in analysts' rows stand for, kept after the analysis of their function is gone.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::derived::Derived;
use crate::analysis::Analysis;
use crate::exchange::ids::{Id, Kind};
use crate::facts;
use crate::report::{Label, Wording};

#[derive(Default)]
pub struct Legend(FxHashMap<Id, Label>);

impl Legend {
    /// Labels the function, and those of the ids that it has.
    pub fn of(function: usize, derived: &Derived<'_, '_>, ids: impl IntoIterator<Item = Id>) -> Self {
        let mut ids = ids.into_iter().unique().peekable();
        let own = Id { function: function as u32, kind: Kind::Function, number: 0 };
        let mut labels = FxHashMap::from_iter([(own, Label::of_function(derived.analysis.function))]);
        if ids.peek().is_some() {
            let wording = derived.wording();
            labels.extend(ids.filter_map(|id| Some((id, label(derived, &wording, id)?))));
        }
        Legend(labels)
    }

    pub fn extend(&mut self, other: Legend) {
        self.0.extend(other.0);
    }

    pub fn get(&self, id: Id) -> Option<&Label> {
        self.0.get(&id)
    }
}

/// The ids whose tokens the text has.
pub fn tokens(text: &str) -> impl Iterator<Item = Id> {
    std::iter::successors(Id::first_in(text), |(_, _, rest)| Id::first_in(rest)).map(|it| it.1)
}

/// The text with a name or a formula for each token of an id.
pub fn decoded<'l>(mut text: &str, label: impl Fn(Id) -> Option<&'l Label>) -> String {
    let mut result = String::new();
    while let Some((before, id, after)) = Id::first_in(text) {
        result.extend([before, label(id).map_or("?", |it| &it.text)]);
        text = after;
    }
    result + text
}

/// Whether the id is of a loop, or of something in one.
pub fn is_in_loop(analysis: &Analysis<'_>, id: Id) -> bool {
    match id.kind {
        Kind::Loop => true,
        Kind::Access => analysis.accesses[id.number as usize].access.block.innermost_loop().is_some(),
        Kind::Value => analysis.function.value(facts::Value(id.number)).innermost_loop().is_some(),
        _ => false,
    }
}

/// `None` for a number that the function does not have, which only a forged token holds.
fn label<'a>(derived: &Derived<'_, 'a>, wording: &Wording<'a>, id: Id) -> Option<Label> {
    let (function, number) = (derived.analysis.function, id.number as usize);
    let block = || Some(function.block(function.facts.block.get(number)?.0));
    Some(match id.kind {
        Kind::Function => Label::of_function(function),
        Kind::Value => wording.value_label(function.value(function.facts.value.get(number)?.0)),
        Kind::Block => wording.block_label(block()?),
        Kind::Loop => wording.loop_label(block()?.headed_loop()?),
        Kind::Access => wording.access_label(derived.analysis.accesses.get(number)?.access),
        Kind::Expr => wording.expression_label(*derived.expressions.get(number)?),
        Kind::Location => wording.location_label(facts::Location(id.number))?,
        Kind::Condition => {
            let text = derived.condition_text(number)?;
            Label { exact: text.clone(), text, location: None }
        }
    })
}
