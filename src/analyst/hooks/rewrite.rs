//! Base facts in which the statements are plain to see. Values, blocks and accesses keep their numbers.

use itertools::Itertools;
use loopfacts_core::sorting::{sort, sort_by_key};
use loopfacts_core::summary::{Behaviour, Span, Trail};
use rustc_hash::FxHashSet;

use super::emit::Emitter;
use super::{Claim, Statement, hoist};
use crate::algebra::bits;
use crate::exchange::formula::Formula;
use crate::facts::{
    AccessKind, Block, CallTouch, Editor, Effect, Flag, FunctionFacts, MAX_WIDTH, Operator, Promise, Type,
    Value,
};
use crate::files::Diagnostic;
use crate::flow::Flow;
use crate::model::rows_with;

const COUNT_WIDTH: u8 = 64;

pub struct Rewritten {
    pub facts: FunctionFacts,
    /// The facts with the instructions of all formulae, and with nothing believed.
    pub probe: FunctionFacts,
    /// By statement, the value of its formula.
    pub results: Vec<Option<Value>>,
}

pub fn rewritten(original: &FunctionFacts, statements: &[Statement]) -> Result<Rewritten, Diagnostic> {
    let (pure, summarised, computed) = Default::default();
    let (editor, flow) = (Editor::new(original.clone()), Flow::of(original));
    let mut rewriter = Rewriter { original, flow, editor, pure, summarised, computed };
    let emit = |it: &Statement| rewriter.emit(it).map_err(|cause| it.error(original, &cause));
    let results: Vec<_> = statements.iter().map(emit).try_collect()?;
    let probe = Editor::new(rewriter.editor.facts.clone()).finish();
    let mut seen = std::collections::BTreeSet::new();
    for (statement, &result) in statements.iter().zip(&results).filter(|it| seen.insert(it.0.content())) {
        rewriter.believe(statement, result).map_err(|cause| statement.error(original, &cause))?;
        let super::Origin { file, line, rule, .. } = &*statement.origin;
        let subject =
            result.filter(|_| matches!(statement.claim, Claim::Runs(_))).unwrap_or(statement.value());
        rewriter.editor.facts.added.grounds.push((
            subject,
            format!("stated by {file}:{line}, `{rule}`"),
            Trail::new(),
        ));
    }
    Ok(Rewritten { facts: rewriter.finish(), probe, results })
}

struct Rewriter<'f> {
    original: &'f FunctionFacts,
    flow: Flow,
    editor: Editor,
    pure: FxHashSet<Value>,
    summarised: FxHashSet<Value>,
    computed: FxHashSet<Value>,
}

impl Rewriter<'_> {
    fn formula(&mut self, formula: &Formula, before: Value, of: Type) -> Result<Value, String> {
        let emitter = Emitter {
            editor: &mut self.editor,
            original: self.original,
            flow: &self.flow,
            before,
            width: of.width(),
        };
        match emitter.emit(formula)? {
            (result, found) if found == of => Ok(result),
            _ => Err("the formula does not have the type of its result".into()),
        }
    }

    fn emit(&mut self, statement: &Statement) -> Result<Option<Value>, String> {
        let subject = statement.value();
        let is_call = || !rows_with(&self.original.call, subject, |row| row.0).is_empty();
        Ok(Some(match &statement.claim {
            Claim::Pure | Claim::Computes(_) | Claim::Touches(..) if !is_call() => {
                return Err("that is no call".into());
            }
            Claim::Equals(_) if rows_with(&self.original.instruction, subject, |row| row.0).is_empty() => {
                return Err("that is no instruction".into());
            }
            Claim::Computes(formula) | Claim::Equals(formula) => {
                let of = Type::of(self.original, subject).ok_or("its result is no integer or pointer")?;
                self.formula(formula, subject, of)?
            }
            Claim::Touches(_, _, bytes) => self.formula(bytes, subject, Type::Integer(MAX_WIDTH))?,
            Claim::Runs(runs) => {
                let (header, Flow { graph, dominators, loops }) = (statement.header(), &self.flow);
                let (l, before) =
                    loops.headed_by(header).zip(dominators.immediate(header)).expect("a loop has an entry");
                let leaves =
                    |latch: &Block| graph.successors(*latch).iter().any(|&to| !loops.contains(l, to));
                let back_edges = (runs - i128::from(loops.latches(l).iter().any(leaves))).at_least(0);
                let before = self.original.terminators()[before.index()].expect("a block has a terminator");
                self.formula(&back_edges, before, Type::Integer(COUNT_WIDTH))?
            }
            _ => return Ok(None),
        }))
    }

    fn believe(&mut self, statement: &Statement, result: Option<Value>) -> Result<(), String> {
        let (subject, added) = (statement.value(), &mut self.editor.facts.added);
        match (&statement.claim, result) {
            (Claim::Pure, _) => _ = self.pure.insert(subject),
            (Claim::Computes(_) | Claim::Equals(_), Some(result)) => {
                self.pure.extend(matches!(statement.claim, Claim::Computes(_)).then_some(subject));
                self.equate(subject, result)?
            }
            (Claim::InRange(low, high), _) => self.in_range(subject, *low, *high)?,
            (Claim::DisjointFrom(other), _) => self.disjoint(subject, *other)?,
            (Claim::Touches(effect, position, bytes), Some(length)) => {
                self.touch(subject, *effect, *position, bytes, length)?
            }
            (Claim::Runs(_), _) if added.counts.iter().any(|it| it.0 == statement.header()) => {
                return Err("another count is stated of it too".into());
            }
            (Claim::Runs(_), Some(count)) => added.counts.push((statement.header(), count)),
            (Claim::Accumulates(operator), _) => {
                let is_header_phi = |row: &(_, Block, _, _)| {
                    self.flow.loops.headed_by(row.1).is_some()
                        && self.original.symbols.resolve(&row.3) == "phi"
                };
                rows_with(&self.original.instruction, subject, |row| row.0)
                    .iter()
                    .find(|it| is_header_phi(it))
                    .ok_or("that is no phi of a loop's header")?;
                added.accumulators.push((
                    subject,
                    operator.parse().ok().filter(|it: &Operator| it.is_plain()).unwrap_or(Operator::Stated),
                ));
            }
            _ if rows_with(&self.original.access, subject, |row| row.0)
                .iter()
                .any(|row| row.1 == AccessKind::Load) =>
            {
                added.distinct_indices.push(subject)
            }
            _ => return Err("that is no load".into()),
        }
        Ok(())
    }

    /// The formula takes the place of what computed the value.
    fn equate(&mut self, value: Value, result: Value) -> Result<(), String> {
        if !self.computed.insert(value) {
            return Err("another formula is stated of it too".into());
        }
        let facts = &mut self.editor.facts;
        macro_rules! forget {
            ($($relation:ident),*) => { $(facts.$relation.retain(|row| row.0 != value);)* };
        }
        forget!(binary, unary, compare, select, phi_input, overflow, gep, gep_index, derived_pointer);
        self.editor.equate(value, result);
        Ok(())
    }

    fn touch(
        &mut self,
        call: Value,
        effect: Effect,
        position: i128,
        bytes: &Formula,
        length: Value,
    ) -> Result<(), String> {
        let arguments = rows_with(&self.original.call_argument, call, |row| row.0).iter();
        let pointers =
            arguments.filter(|row| matches!(Type::of(self.original, row.2), Some(Type::Pointer(..))));
        let row = pointers.clone().find(|row| i128::from(row.1) == position);
        let pointer = row.ok_or_else(|| format!("it has no pointer as argument {position}"))?.2;
        let (facts, span) = (
            &mut self.editor.facts,
            Span::from_pointer(bytes.constant().and_then(|it| it.max(0).try_into().ok())),
        );
        facts.added.touches.push(CallTouch {
            fills: false,
            call,
            effect,
            pointer,
            span,
            length: Some(length),
            trail: Trail::new(),
        });
        if self.summarised.insert(call) {
            facts.added.behaviours.push((call, Behaviour::Summarised));
            facts.call_promise.extend(pointers.map(|row| (call, row.1, Promise::NoCapture)));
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
        let Self { editor: Editor { mut facts, .. }, pure, summarised, computed, .. } = self;
        let is_known = |call: &Value| pure.contains(call) || summarised.contains(call);
        let is_arithmetic = |call: &Value| pure.contains(call) && computed.contains(call);
        facts.memory_effect.retain(|row| !is_known(&row.0));
        facts.flag.retain(|row| row.1 != Flag::MayNotReturn || !is_known(&row.0));
        facts.call.retain(|row| !is_arithmetic(&row.0));
        facts.call_argument.retain(|row| !is_arithmetic(&row.0));
        facts.call_promise.retain(|row| !is_arithmetic(&row.0));
        facts.opaque_use.retain(|row| !is_arithmetic(&row.0));
        sort_by_key(&mut facts.added.touches, |it| it.call);
        sort(&mut facts.added.behaviours);
        facts.normalize();
        hoist::invariant_calls(
            &mut facts,
            pure.difference(&computed).copied().filter(|it| !summarised.contains(it)),
        );
        facts
    }
}
