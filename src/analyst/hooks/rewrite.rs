//! Base facts in which the statements are plain to see. Values, blocks and accesses keep their numbers.

use loopfacts_core::sorting::sorted_by_key;
use rustc_hash::FxHashSet;

use super::formula::{Emitter, Term};
use super::{Claim, Statement, hoist};
use crate::algebra::bits;
use crate::facts::{Block, Editor, Flag, FunctionFacts, Type, Value};
use crate::files::Diagnostic;
use crate::model::rows_with;

pub fn rewritten(original: &FunctionFacts, statements: &[Statement]) -> Result<FunctionFacts, Diagnostic> {
    let (pure, computed) = Default::default();
    let mut rewriter = Rewriter { original, editor: Editor::new(original.clone()), pure, computed };
    let mut distinct = sorted_by_key(statements, |&it| it.content());
    distinct.dedup_by_key(|it| it.content());
    for statement in distinct {
        let subject = statement.subject;
        let outcome = match &statement.claim {
            Claim::Pure => rewriter.pure_call(subject),
            Claim::Computes(term) => {
                rewriter.pure_call(subject).and_then(|()| rewriter.computes(subject, term))
            }
            Claim::InRange(low, high) => rewriter.in_range(subject, *low, *high),
            Claim::DisjointFrom(other) => rewriter.disjoint(subject, *other),
        };
        outcome.map_err(|cause| statement.error(original, &cause))?;
    }
    Ok(rewriter.finish())
}

struct Rewriter<'f> {
    original: &'f FunctionFacts,
    editor: Editor,
    pure: FxHashSet<Value>,
    computed: FxHashSet<Value>,
}

impl Rewriter<'_> {
    fn pure_call(&mut self, call: Value) -> Result<(), String> {
        if rows_with(&self.original.call, call, |row| row.0).is_empty() {
            return Err("that is no call".into());
        }
        self.pure.insert(call);
        Ok(())
    }

    /// The call becomes arithmetic.
    fn computes(&mut self, call: Value, term: &Term) -> Result<(), String> {
        let of = Type::of(self.original, call).ok_or("its result is no integer or pointer")?;
        if !self.computed.insert(call) {
            return Err("another formula is stated of it too".into());
        }
        self.editor.move_before(call);
        let arguments = rows_with(&self.original.call_argument, call, |row| row.0);
        match (Emitter { editor: &mut self.editor, arguments, width: of.width() }).emit(term)? {
            (result, found) if found == of => self.editor.equate(call, result),
            _ => return Err("the formula does not have the type of its result".into()),
        }
        Ok(())
    }

    /// The rules intersect the ranges that are declared of a value.
    fn in_range(&mut self, value: Value, low: i128, high: i128) -> Result<(), String> {
        let Some(Type::Integer(width)) = Type::of(self.original, value) else {
            return Err("that is no integer".into());
        };
        let (mask, wrapped) = (bits::mask(width), |number: i128| number as u128 & bits::mask(width));
        let fits_signed = [low, high].iter().all(|&bound| bits::signed(wrapped(bound), width) == bound);
        if low > high || !(fits_signed || low >= 0 && high as u128 <= mask) {
            return Err(format!("{low} to {high} is no range of {width}-bit numbers"));
        }
        if rows_with(&self.original.constant, value, |row| row.0).is_empty() {
            self.editor.facts.declared_range.push((value, wrapped(low), wrapped(high)));
        }
        Ok(())
    }

    /// As if the function began with an `llvm.assume` of separate storage.
    fn disjoint(&mut self, first: Value, second: Value) -> Result<(), String> {
        if ![first, second].iter().all(|&it| matches!(Type::of(self.original, it), Some(Type::Pointer(..)))) {
            return Err("one of the two is no pointer".into());
        }
        if first == second {
            return Err("a pointer overlaps itself".into());
        }
        let entry = self.original.instruction.iter().filter(|row| row.1 == Block(0));
        self.editor
            .facts
            .separate_storage
            .extend(entry.min_by_key(|row| row.2).map(|row| (row.0, first, second)));
        Ok(())
    }

    fn finish(self) -> FunctionFacts {
        let Self { editor: Editor { mut facts, .. }, pure, computed, .. } = self;
        facts.memory_effect.retain(|row| !pure.contains(&row.0));
        facts.flag.retain(|row| row.1 != Flag::MayNotReturn || !pure.contains(&row.0));
        facts.call.retain(|row| !computed.contains(&row.0));
        facts.call_argument.retain(|row| !computed.contains(&row.0));
        facts.call_promise.retain(|row| !computed.contains(&row.0));
        facts.opaque_use.retain(|row| !computed.contains(&row.0));
        facts.normalize();
        hoist::invariant_calls(&mut facts, pure.difference(&computed).copied());
        facts
    }
}
