//! Why added facts hold: the statements of callees that they come from, and the words for explanations.

use strum::IntoEnumIterator;

use crate::call::Call;
use crate::facts::{Effect, Value};
use crate::inform::{Informant, Purpose};
use crate::outline::{Callee, Site};
use crate::summary::{Behaviour, Origin, Root, Statement, Summary, Touch, Trail};
use crate::{Function, Linked};

/// A trail ends after this many calls.
const MAX_TRAIL: usize = 8;

/// What a trail looks for in the next callee.
#[derive(Clone, Copy)]
enum Sought {
    Behaviour(Behaviour),
    /// With its origin in the caller.
    Touch(Origin, Effect),
}

fn cause(site: &Site, summary: &Summary, sought: Sought) -> Option<(Statement, Sought)> {
    let touch = |origin: Origin, effect: Effect| {
        let is_passed = |root: Root| site.pointers().any(|it| Root::Argument(it.0) == root && it.1 == origin);
        let is_global = |root: Root| matches!(root, Root::Global(_)) && origin == Origin::Outside(root);
        let found = summary
            .touches
            .iter()
            .find(|it| it.effect == effect && (is_passed(it.root) || is_global(it.root)))?;
        Some((found.statement, Sought::Touch(Origin::Outside(found.root), effect)))
    };
    match sought {
        Sought::Touch(origin, effect) => touch(origin, effect),
        Sought::Behaviour(behaviour) => {
            summary.cause(behaviour).map(|it| (it, sought)).or_else(|| match behaviour {
                Behaviour::WritesAnywhere => touch(Origin::Unknown, Effect::Write),
                Behaviour::ReadsAnywhere => touch(Origin::Unknown, Effect::Read),
                _ => None,
            })
        }
    }
}

impl Linked {
    /// From a statement of the call's callee onwards.
    fn trail(&self, site: &Site, first: Option<(Statement, Sought)>) -> Trail {
        let (mut trail, mut next) = (Trail::new(), site.function().zip(first));
        while let Some((id, (statement, sought))) = next.filter(|_| trail.len() < MAX_TRAIL) {
            let outline = &self.function(id).outline;
            trail.extend(outline.spots.get(&statement).cloned());
            next = outline.site(statement).and_then(|site| {
                // An assumption ends at the call that leaves the unit.
                let is_end = matches!(
                    (sought, &site.callee),
                    (Sought::Behaviour(Behaviour::Assumed), Callee::Function(_, true))
                );
                let id = site.function().filter(|_| !is_end)?;
                Some((id, cause(site, &self.function(id).summary, sought)?))
            });
        }
        trail
    }

    /// All that the facts of the call may cite.
    pub(crate) fn trails(&self, site: &Site, callee: &Function) -> Vec<Trail> {
        let summary = &callee.summary;
        let behaviours =
            Behaviour::iter().map(|it| self.trail(site, cause(site, summary, Sought::Behaviour(it))));
        behaviours.chain(summary.touches.iter().map(|it| self.touch_trail(site, it))).collect()
    }

    pub(crate) fn touch_trail(&self, site: &Site, touch: &Touch) -> Trail {
        self.trail(site, Some((touch.statement, Sought::Touch(Origin::Outside(touch.root), touch.effect))))
    }
}

fn phrase(behaviour: Behaviour) -> Option<&'static str> {
    Some(match behaviour {
        Behaviour::WritesAnywhere => "may write any memory that others can reach",
        Behaviour::WritesState => "changes state that the program has no pointer to",
        Behaviour::ReadsAnywhere => "may read any memory that others can reach",
        Behaviour::MayNotReturn => "may not return",
        Behaviour::MayFail => "has an error path",
        Behaviour::NeverReturns => "never returns",
        Behaviour::SetsErrno => "may set errno",
        Behaviour::ReadsErrno => "reads errno",
        Behaviour::Allocates => "allocates or frees memory",
        Behaviour::Assumed => "rests on another unit's definition",
        Behaviour::Summarised => "does nothing else that its caller can notice",
        Behaviour::Zeroes => "returns zeros",
        Behaviour::ReadsState | Behaviour::LocatesErrno => return None,
    })
}

impl Informant<'_> {
    pub fn ground(&mut self, value: Value, text: impl FnOnce() -> String) {
        if self.purpose == Purpose::Explanation {
            self.editor.facts.added.grounds.push((value, text(), Trail::new()));
        }
    }

    fn ground_call(&mut self, call: Call<'_>, phrase: &str, trail: &Trail) {
        if self.purpose == Purpose::Explanation {
            let source =
                if call.site.function().is_some() { "its summary" } else { "the table of library functions" };
            self.editor.facts.added.grounds.push((
                Value(call.site.statement),
                format!("by {source}, the callee {phrase}"),
                trail.clone(),
            ));
        }
    }

    pub fn ground_result(&mut self, call: Call<'_>, phrase: &str) {
        let returns = call
            .site
            .function()
            .map(|it| &self.linked.function(it).outline)
            .and_then(|it| it.spots.get(&it.exit?).cloned());
        self.ground_call(call, phrase, &Trail::from_iter(returns));
    }

    pub fn ground_touch(&mut self, call: Call<'_>, root: Root, effect: Effect, trail: &Trail) {
        if self.purpose == Purpose::Explanation {
            let object = match root {
                Root::Argument(position) => format!("through its argument {}", position + 1),
                Root::Global(id) => self.linked.name(id).to_owned(),
            };
            self.ground_call(call, &format!("may {effect} {object}"), trail);
        }
    }

    pub fn add_trails(&mut self, call: Call<'_>, behaviours: &[Behaviour]) {
        if !call.site.is_in_loop && self.purpose != Purpose::Explanation {
            return;
        }
        for &behaviour in behaviours {
            let summary = call.callee.filter(|_| !(call.is_assumed && behaviour == Behaviour::Assumed));
            let trail = self
                .linked
                .trail(call.site, summary.and_then(|it| cause(call.site, it, Sought::Behaviour(behaviour))));
            let is_told =
                behaviour != Behaviour::Summarised || !behaviours.contains(&Behaviour::WritesAnywhere);
            phrase(behaviour)
                .filter(|_| is_told)
                .into_iter()
                .for_each(|it| self.ground_call(call, it, &trail));
            if !trail.is_empty() && call.site.is_in_loop {
                self.editor.facts.added.trails.push((Value(call.site.statement), behaviour, trail));
            }
        }
    }
}
