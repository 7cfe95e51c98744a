//! What one call does: no more than is declared of it, and no more than its callee's summary says.

use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::Linked;
use crate::facts::{Attribute, Effect, Flag, FunctionFacts, Memory, Promise, Value};
use crate::model::rows_with;
use crate::outline::{Callee, Site};
use crate::summary::{Behaviour, Returned, Root, Span, Summary};

pub const EFFECTS: [Effect; 2] = [Effect::Read, Effect::Write];

/// What the facts say of a call.
#[derive(Serialize, Deserialize)]
pub struct Declared {
    /// A bit for each memory and effect.
    effects: u8,
    promises: Vec<(u32, Promise)>,
    may_not_return: bool,
    is_fresh: bool,
}

fn bit(memory: Memory, effect: Effect) -> u8 {
    1 << (2 * memory as u8 + effect as u8)
}

impl Declared {
    pub fn of(facts: &FunctionFacts, call: Value) -> Self {
        Declared {
            effects: rows_with(&facts.memory_effect, call, |row| row.0)
                .iter()
                .fold(0, |all, row| all | bit(row.1, row.2)),
            promises: rows_with(&facts.call_promise, call, |row| row.0)
                .iter()
                .map(|row| (row.1, row.2))
                .collect(),
            may_not_return: facts.flag.binary_search(&(call, Flag::MayNotReturn)).is_ok(),
            is_fresh: facts.attribute.binary_search(&(call, Attribute::Noalias)).is_ok(),
        }
    }

    fn has(&self, memory: Memory, effect: Effect) -> bool {
        self.effects & bit(memory, effect) != 0
    }

    pub fn allows(&self, root: Root, effect: Effect) -> bool {
        let promise = if effect == Effect::Read { Promise::NoRead } else { Promise::NoWrite };
        match root {
            Root::Argument(position) => {
                self.has(Memory::Arguments, effect) && !self.promises.contains(&(position, promise))
            }
            Root::Global(_) => self.has(Memory::Other, effect),
        }
    }

    fn permits(&self, behaviour: Behaviour) -> bool {
        match behaviour {
            Behaviour::WritesAnywhere | Behaviour::SetsErrno => self.has(Memory::Other, Effect::Write),
            Behaviour::ReadsAnywhere | Behaviour::ReadsErrno => self.has(Memory::Other, Effect::Read),
            Behaviour::WritesState => self.has(Memory::Inaccessible, Effect::Write),
            Behaviour::ReadsState => self.has(Memory::Inaccessible, Effect::Read),
            Behaviour::MayNotReturn | Behaviour::MayFail => self.may_not_return,
            _ => true,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call<'s> {
    pub site: &'s Site,
    pub declared: &'s Declared,
    pub callee: Option<&'s Summary>,
    /// The same, if its touches and behaviours are all that the caller can notice.
    pub summary: Option<&'s Summary>,
    /// The callee is another unit's definition, which may not be the one that runs.
    pub is_assumed: bool,
}

impl Linked {
    pub(crate) fn call<'s>(&'s self, site: &'s Site, declared: &'s Declared) -> Call<'s> {
        let (callee, is_assumed) = match site.callee {
            Callee::Function(id, is_assumed) => (Some(&self.function(id).summary), is_assumed),
            Callee::Library(ref summary) => (Some(&**summary), false),
            _ => (None, false),
        };
        let leaves_out = |it: &Summary| {
            it.has(Behaviour::NeverReturns)
                || site.catches && it.has(Behaviour::MayFail)
                || self.has_lost_errno && it.has(Behaviour::SetsErrno)
        };
        Call { site, declared, callee, summary: callee.filter(|it| !leaves_out(it)), is_assumed }
    }
}

impl<'s> Call<'s> {
    pub fn without_callee(self) -> Self {
        Call { callee: None, summary: None, is_assumed: false, ..self }
    }

    /// For what is concluded without an assumption.
    pub fn certain(self) -> Option<&'s Summary> {
        self.callee.filter(|_| !self.is_assumed)
    }

    pub fn is_fatal(self) -> bool {
        !self.site.catches && self.certain().is_some_and(|it| it.has(Behaviour::NeverReturns))
    }

    pub fn reads_errno(self) -> bool {
        self.callee.is_some_and(|it| it.has(Behaviour::ReadsErrno))
    }

    /// The summary, if its touches with this effect are all that there are.
    pub fn bounding(self, effect: Effect) -> Option<&'s Summary> {
        self.summary.filter(|it| !it.has(Behaviour::WritesAnywhere) && !it.has(Behaviour::anywhere(effect)))
    }

    /// In order.
    pub fn behaviours(self) -> impl Iterator<Item = Behaviour> {
        let has = move |behaviour: Behaviour| match (behaviour, self.summary) {
            (Behaviour::WritesAnywhere, _) => self.bounding(Effect::Write).is_none(),
            (Behaviour::ReadsAnywhere, _) => self.bounding(Effect::Read).is_none(),
            (_, None) => behaviour <= Behaviour::MayNotReturn,
            (Behaviour::Summarised, _) => true,
            (_, Some(summary)) => {
                summary.has(behaviour) || behaviour == Behaviour::Assumed && self.is_assumed
            }
        };
        Behaviour::iter().filter(move |&it| has(it) && self.declared.permits(it))
    }

    pub fn touches(self) -> impl Iterator<Item = (Root, Effect, Span)> {
        let with = move |effect: Effect| {
            let own = self.bounding(effect).map(|it| {
                it.touches.iter().filter(move |it| it.effect == effect).map(|it| (it.root, it.span))
            });
            let any =
                own.is_none().then(|| self.site.pointers().map(|it| (Root::Argument(it.0), Span::WHOLE)));
            own.into_iter()
                .flatten()
                .chain(any.into_iter().flatten())
                .map(move |(root, span)| (root, effect, span))
        };
        EFFECTS.into_iter().flat_map(with).filter(move |it| self.declared.allows(it.0, it.1))
    }

    /// Whether others may find the pointer afterwards, the result aside where that is known to be it.
    pub fn keeps(self, position: u32) -> bool {
        !self.declared.promises.contains(&(position, Promise::NoCapture))
            && self.certain().is_none_or(|it| !it.lets_go.contains(&position))
    }

    pub fn writes_through(self, position: u32) -> bool {
        self.declared.allows(Root::Argument(position), Effect::Write)
            && self.certain().is_none_or(|it| !it.only_reads.contains(&position))
    }

    pub fn returned(self) -> Option<Returned> {
        if self.declared.is_fresh { Some(Returned::Fresh) } else { self.certain()?.returned }
    }
}
