//! Adds to one function's facts what the rest of the program tells of its calls, globals and arguments.

use itertools::Itertools;
use loopfacts_core::sorting::{sort, sort_by_key};
use rustc_hash::FxHashSet;

use crate::call::{Call, Declared};
use crate::facts::{Attribute, Editor, Effect, Flag, FunctionFacts, Memory, Promise, Value};
use crate::model::rows_with;
use crate::outline::Callee;
use crate::summary::{Behaviour, Id, Returned, Statement, Summary};
use crate::{Function, Linked, analysis, formula};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Report,
    /// Each added row also gets its ground.
    Explanation,
    /// The function's own extents are sought.
    Summary,
}

pub(crate) struct Informant<'l> {
    pub linked: &'l Linked,
    pub function: &'l Function,
    pub editor: Editor,
    pub purpose: Purpose,
    /// The declared effects that a summary replaces, and the calls that it shows to return.
    pub replaced: FxHashSet<(Value, Memory, Effect)>,
    pub returning: FxHashSet<Value>,
}

impl Linked {
    /// The facts of a unit's function, with all that is known of what it calls and loads.
    pub fn inform(
        &self,
        unit: usize,
        number: usize,
        facts: FunctionFacts,
        purpose: Purpose,
    ) -> FunctionFacts {
        self.informed(self.numbers[unit][number], facts, purpose)
    }

    pub(crate) fn informed(&self, id: Option<Id>, facts: FunctionFacts, purpose: Purpose) -> FunctionFacts {
        let Some(function) = id.map(|it| self.function(it)) else {
            return analysis::with_loaded_values(facts);
        };
        // A hook may have changed a call, or taken it away.
        let sites = function
            .outline
            .sites
            .iter()
            .filter(|it| matches!(it.callee, Callee::Function(..) | Callee::Library(_)));
        let sites = sites.filter(|it| !rows_with(&facts.call, Value(it.statement), |row| row.0).is_empty());
        let sites = sites.map(|it| (it, Declared::of(&facts, Value(it.statement)))).collect_vec();
        let calls = sites.iter().map(|(site, declared)| self.call(site, declared)).collect_vec();
        let (replaced, returning) = Default::default();
        let mut informant =
            Informant { linked: self, function, editor: Editor::new(facts), purpose, replaced, returning };
        informant.add_globals();
        if purpose == Purpose::Summary {
            informant.equate_steady_cells();
        }
        informant.add_calls(&calls);
        informant.add_arguments();
        informant.add_loaded_pointers();
        let Informant { mut editor, replaced, returning, .. } = informant;
        let facts = &mut editor.facts;
        facts.memory_effect.retain(|row| !replaced.contains(row));
        facts.flag.retain(|row| row.1 != Flag::MayNotReturn || !returning.contains(&row.0));
        sort_by_key(&mut facts.added.contents, |it| it.0);
        // Hooks have put theirs first.
        sort_by_key(&mut facts.added.touches, |it| it.call);
        sort(&mut facts.added.behaviours);
        facts.added.behaviours.dedup();
        facts.added.is_for_summary = purpose == Purpose::Summary;
        analysis::with_loaded_values(editor.finish())
    }
}

impl Informant<'_> {
    fn add_arguments(&mut self) {
        let known = &self.function.arguments;
        let all = self.editor.facts.argument.clone();
        let value = |position: u32| {
            all.iter().find(|row| row.1 == position).expect("the outline has the same arguments").0
        };
        self.editor.facts.added.is_errno_read_later = known.is_errno_read_later;
        for &(position, range) in &known.ranges {
            self.editor.bound(value(position), range);
            self.ground(value(position), || {
                format!("all callers are known, and pass from {} to {}", range.smin, range.smax)
            });
        }
        for &position in &known.unshared {
            self.editor.facts.attribute.push((value(position), Attribute::Noalias));
            self.ground(value(position), || {
                "all callers are known, and pass an object that no other pointer leads to".to_owned()
            });
        }
        let added = &mut self.editor.facts.added;
        added.distinct.extend(known.distinct.iter().map(|&[p, q]| (value(p), value(q))));
        for (position, globals) in &known.globals {
            let is_other = |id: Id| !globals.contains(&id) && !self.linked.symbols[id as usize].is_constant;
            added
                .distinct
                .extend(added.symbols.iter().filter(|it| is_other(it.1)).map(|it| (value(*position), it.0)));
        }
    }

    fn add_calls(&mut self, calls: &[Call<'_>]) {
        let readers = self.linked.errno_readers(&self.function.outline).collect_vec();
        self.editor.facts.added.errno_readers = readers.iter().map(|it| Value(it.statement)).collect();
        for &call in calls {
            // Where the same nest reads `errno`, a write to it is one like any other.
            let is_heard = |it: &Summary| {
                it.has(Behaviour::SetsErrno)
                    && call.site.is_in_loop
                    && readers.iter().any(|it| it.is_usual && it.moment == call.site.moment)
            };
            let call = Call { summary: call.summary.filter(|it| !is_heard(it)), ..call };
            let value = Value(call.site.statement);
            self.editor.move_before(value);
            let work = call.site.function().and_then(|it| self.linked.function(it).work.clone());
            self.editor.facts.added.works.extend(work.map(|it| (value, it)));
            let behaviours = match call.summary {
                Some(_) => call.behaviours().collect(),
                None => Vec::from_iter(call.is_fatal().then_some(Behaviour::NeverReturns)),
            };
            self.editor.facts.added.behaviours.extend(behaviours.iter().map(|&it| (value, it)));
            self.add_trails(call, &behaviours);
            let is_assumed = call.is_assumed || call.callee.is_some_and(|it| it.has(Behaviour::Assumed));
            if let Some(summary) = call.summary {
                self.add_effects(call, &behaviours, is_assumed);
                self.editor.facts.added.is_cut_short |= summary.is_cut_short && call.site.is_in_loop;
            }
            self.add_result(call, is_assumed);
        }
    }

    pub fn argument(&self, call: Statement, position: u32) -> Option<Value> {
        rows_with(&self.editor.facts.call_argument, Value(call), |row| row.0)
            .iter()
            .find(|row| row.1 == position)
            .map(|row| row.2)
    }

    fn add_result(&mut self, call: Call<'_>, is_assumed: bool) {
        let (at, value) = (call.site.statement, Value(call.site.statement));
        for (position, ..) in call.site.pointers() {
            let promises = &mut self.editor.facts.call_promise;
            promises.extend((!call.keeps(position)).then_some((value, position, Promise::NoCapture)));
            promises.extend((!call.writes_through(position)).then_some((value, position, Promise::NoWrite)));
        }
        let Some(callee) = call.callee.filter(|_| call.site.result.is_some()) else { return };
        let arguments = rows_with(&self.editor.facts.call_argument, value, |row| row.0).to_vec();
        let argument = |position: u32| arguments.iter().find(|row| row.1 == position).map(|row| row.2);
        let is_of_use = !is_assumed || call.site.is_in_loop && call.summary.is_some();
        match is_of_use.then(|| formula::emit(&mut self.editor, &callee.formula, argument)).flatten() {
            Some(result) if is_assumed => self.editor.facts.added.assumed_results.push((value, result)),
            Some(result) => {
                self.editor.equate(value, result);
                return self.ground_result(call, "returns a formula of its arguments");
            }
            None => {}
        }
        match call.certain().map(|it| (it.returned, it.range)) {
            Some((Some(Returned::Fresh), _)) => {
                self.editor.facts.attribute.push((value, Attribute::Noalias));
                self.ground_result(call, "returns new memory");
            }
            Some((Some(Returned::Argument(position)), _)) => {
                let base = self.argument(at, position).map(|it| (value, it));
                self.editor.facts.derived_pointer.extend(base);
                self.ground_result(call, &format!("returns a pointer into its argument {}", position + 1));
            }
            Some((_, Some(range))) => {
                self.editor.bound(value, range);
                self.ground_result(call, &format!("returns from {} to {}", range.smin, range.smax));
            }
            _ => {}
        }
    }
}
