//! The functions of one input, and the parallel run over them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use itertools::Itertools;
use loopfacts_core::parallel;
use loopfacts_core::sorting::Ordered;
use rustc_hash::FxHashSet;

use super::input::Content;
use super::linking::Membership;
use super::{Diagnostic, Filter, Input, guarded};
use crate::facts::{FunctionFacts, ModuleFacts, Packed};
use crate::ir;
use crate::report::Remark;

/// Small functions are taken together up to this size, so that their data and one stage's code fit in the cache.
const BATCH_BYTES: u64 = 64 << 10;
const MAX_BATCH_FUNCTIONS: u64 = 32;
const BYTES_PER_VALUE: u64 = 48;

type Held = (Packed, Vec<ir::Warning>);

type Outcome<R> = Result<(R, Vec<ir::Warning>), Diagnostic>;

pub(super) type Task<'t, R> =
    &'t (dyn Fn(Vec<(usize, Cow<'_, FunctionFacts>)>) -> Vec<Result<R, String>> + Sync);

/// Hears how a run goes.
pub trait Observer: Sync {
    /// Work of this total size begins.
    fn start(&self, _size: u64) {}
    fn advance(&self, _size: u64) {}
    fn finish(&self) {}
    /// Called after `finish`, in the input's order.
    fn warn(&self, _warning: Diagnostic) {}
    /// Likewise, of a function whose task panicked. The run goes on without it, unless the failure is handed back.
    fn lose(&self, failure: Diagnostic) -> Result<(), Diagnostic> {
        Err(failure)
    }
}

/// Hears nothing.
pub struct Quiet;

impl Observer for Quiet {}

/// An input whose functions are known by name, and can be had as facts.
pub struct Program<'a> {
    name: &'a str,
    pub(super) remarks: Option<Arc<Vec<Remark>>>,
    functions: Functions<'a>,
    /// The functions whose task panicked. Later runs leave them out.
    lost: Mutex<Vec<(usize, Diagnostic)>>,
    has_warned: AtomicBool,
    /// By function, the facts that were lowered for its outline and not yet taken.
    held: Vec<Mutex<Option<Box<Held>>>>,
    pub(super) membership: OnceLock<Membership>,
}

enum Functions<'a> {
    Ir(Box<ir::Module<'a>>, ir::Options),
    Facts(&'a ModuleFacts, &'a [FunctionFacts]),
}

impl<'a> Program<'a> {
    pub fn open(input: &'a Input, options: ir::Options) -> Result<Self, Diagnostic> {
        let functions = match &input.content {
            Content::Text(text) => {
                let mut module = ir::Module::parse(text).map_err(|error| ir_error(&input.name, error))?;
                if let Some(directories) = &input.system_directories {
                    module.hide_system_code(&directories.iter().map(Into::into).collect_vec());
                }
                (module.keeps_subscripts, module.outline) = (input.keeps_subscripts, input.outline.as_ref());
                Functions::Ir(Box::new(module), options)
            }
            Content::Facts(module, functions) => Functions::Facts(module, functions),
        };
        let (lost, has_warned, held, membership) = Default::default();
        let mut program = Self {
            name: &input.name,
            remarks: input.remarks.clone(),
            functions,
            lost,
            has_warned,
            held,
            membership,
        };
        program.held.resize_with(program.function_count(), Mutex::default);
        Ok(program)
    }

    /// From now on, the facts of IR lack what is said here.
    pub fn leave_out(&mut self, unwanted: ir::Unwanted) {
        if let Functions::Ir(module, _) = &mut self.functions {
            module.leave_out(unwanted);
        }
    }

    /// `None` for a fact directory.
    pub(super) fn module(&self) -> Option<&ir::Module<'a>> {
        match &self.functions {
            Functions::Ir(module, _) => Some(module),
            Functions::Facts(..) => None,
        }
    }

    /// Those of IR are not sorted.
    pub(super) fn module_facts(&self) -> Cow<'a, ModuleFacts> {
        match &self.functions {
            Functions::Ir(module, _) => Cow::Owned(module.facts()),
            Functions::Facts(module, _) => Cow::Borrowed(module),
        }
    }

    pub fn triple(&self) -> Option<&'a str> {
        self.module()?.triple()
    }

    pub fn function_count(&self) -> usize {
        match &self.functions {
            Functions::Ir(module, _) => module.functions().len(),
            Functions::Facts(_, functions) => functions.len(),
        }
    }

    pub fn function_name(&self, function: usize) -> &str {
        match &self.functions {
            Functions::Ir(module, _) => module.functions()[function].name(),
            Functions::Facts(_, functions) => functions[function].function_name(),
        }
    }

    /// `None` in a fact directory.
    pub fn function_text(&self, function: usize) -> Option<&str> {
        Some(self.module()?.function_text(function))
    }

    /// The numbers of the functions that pass the filter, in order.
    pub fn select(&self, filter: Option<&Filter>) -> Vec<usize> {
        let passes = |function: usize| {
            let is_hidden = self.module().is_some_and(|module| module.is_system_function(function));
            !is_hidden && filter.is_none_or(|filter| filter.matches(self.function_name(function)))
        };
        parallel::map(0..self.function_count(), passes).into_iter().positions(|passes| passes).collect()
    }

    /// Runs `task` on the number and the facts of each selected function. Gives the results in order, or the first
    /// failure in order. A function that is lost to a panic has no result.
    pub fn run<R: Send>(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: impl Fn(usize, &FunctionFacts) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        self.run_together(selected, observer, &|batch| {
            batch.into_iter().map(|(number, facts)| task(number, &facts)).collect()
        })
    }

    /// Like `run`, and gives the task several small functions at once. It returns a result for each.
    pub fn run_together<R: Send>(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: Task<'_, R>,
    ) -> Result<Vec<R>, Diagnostic> {
        let results = Mutex::new(Vec::from_iter((0..self.function_count()).map(|_| None)));
        let finished = self.run_batches(selected, observer, &|batch| {
            let numbers = batch.iter().map(|it| it.0).collect_vec();
            let (outcomes, mut results) = (task(batch), results.lock().expect("no holder panics"));
            zip(numbers, outcomes)
                .map(|(number, it)| it.map(|it| results[number] = Some(Box::new(it))))
                .collect()
        })?;
        let mut results = results.into_inner().expect("no holder panics");
        Ok(finished.into_iter().map(|number| *results[number].take().expect("it is selected once")).collect())
    }

    /// Gives the selected functions that are not lost. This is compiled once, whatever the type of the results.
    fn run_batches(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: Task<'_, ()>,
    ) -> Result<Vec<usize>, Diagnostic> {
        let size_of = |batch: &[(usize, usize)]| batch.iter().map(|it| self.size(it.1)).sum();
        // Largest first, so that no thread is left alone with a big function at the end.
        let lost: FxHashSet<_> = self.lost().iter().map(|it| it.0).collect();
        let queue = selected.iter().copied().enumerate().filter(|it| !lost.contains(&it.1));
        let queue = queue.ordered_by(|it| Reverse(self.size(it.1))).collect_vec();
        let mut rest = &queue[..];
        let batches = std::iter::from_fn(|| {
            let fitting = (BATCH_BYTES / self.size(rest.first()?.1).max(1)).min(MAX_BATCH_FUNCTIONS) as usize;
            rest.split_off(..fitting.clamp(1, rest.len()))
        });
        observer.start(size_of(&queue));
        let outcomes = parallel::map(batches, |batch| {
            let outcomes = self.run_guarded(&batch.iter().map(|it| it.1).collect_vec(), task);
            observer.advance(size_of(batch));
            outcomes
        });
        observer.finish();

        let mut finished = Vec::with_capacity(queue.len());
        for (&(_, function), outcome) in zip(&queue, outcomes.into_iter().flatten()).ordered_by(|it| it.0.0) {
            let ((), warnings) = match outcome {
                Ok(outcome) => outcome?,
                Err(bug) => {
                    let failure = self.error_in(function, &bug);
                    self.lost().push((function, failure.clone()));
                    observer.lose(failure)?;
                    continue;
                }
            };
            for warning in warnings {
                self.has_warned.store(true, Relaxed);
                observer.warn(Diagnostic::new(self.name, warning.text).at(warning.line));
            }
            finished.push(function);
        }
        Ok(finished)
    }

    /// What was said of each function that is lost so far.
    pub fn losses(&self) -> Vec<Diagnostic> {
        self.lost().iter().map(|it| it.1.clone()).collect()
    }

    /// Whether there was no warning and no loss so far.
    pub(super) fn is_faultless(&self) -> bool {
        !self.has_warned.load(Relaxed) && self.lost().is_empty()
    }

    fn lost(&self) -> MutexGuard<'_, Vec<(usize, Diagnostic)>> {
        self.lost.lock().expect("no holder panics")
    }

    pub(super) fn error(&self, cause: impl ToString) -> Diagnostic {
        Diagnostic::new(self.name, cause)
    }

    fn error_in(&self, function: usize, cause: &str) -> Diagnostic {
        self.error(format!("in {}: {cause}", self.function_name(function)))
    }

    /// In bytes of IR, or about that.
    pub(super) fn size(&self, function: usize) -> u64 {
        match &self.functions {
            Functions::Ir(module, _) => module.functions()[function].size() as u64,
            Functions::Facts(_, functions) => BYTES_PER_VALUE * functions[function].value.len() as u64,
        }
    }

    /// After a panic, each function is tried alone, to find the one at fault.
    fn run_guarded(&self, batch: &[usize], task: Task<'_, ()>) -> Vec<Result<Outcome<()>, String>> {
        let names = batch.iter().map(|&function| self.function_name(function)).format(" or ");
        match guarded(format!("{}: in {names}", self.name), || self.run_batch(batch, task)) {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            Err(bug) if batch.len() == 1 => vec![Err(bug)],
            Err(_) => batch.iter().flat_map(|&function| self.run_guarded(&[function], task)).collect(),
        }
    }

    fn run_batch(&self, batch: &[usize], task: Task<'_, ()>) -> Vec<Outcome<()>> {
        let mut readable = Vec::new();
        let mut read = |function: usize| {
            let (facts, warnings) = self.facts(function)?;
            readable.push((function, facts));
            Ok(warnings)
        };
        let lowered = batch.iter().map(|&function| (function, read(function))).collect_vec();
        let mut results = task(readable).into_iter();
        let outcome = |(function, warnings): (usize, Result<_, Diagnostic>)| {
            let warnings = warnings?;
            let result = results.next().expect("the task gives a result for each function");
            Ok((result.map_err(|cause| self.error_in(function, &cause))?, warnings))
        };
        lowered.into_iter().map(outcome).collect()
    }

    /// As the input has them.
    pub(super) fn facts(&self, function: usize) -> Outcome<Cow<'a, FunctionFacts>> {
        match &self.functions {
            Functions::Ir(module, options) => {
                let held = self.held[function].lock().expect("no holder panics").take();
                if let Some((facts, warnings)) = held.map(|it| *it) {
                    return Ok((Cow::Owned(facts.into()), warnings));
                }
                let mut lowered =
                    module.lower(function, *options).map_err(|error| ir_error(self.name, error))?;
                lowered.facts.normalize();
                Ok((Cow::Owned(lowered.facts), lowered.warnings))
            }
            Functions::Facts(_, functions) => Ok((Cow::Borrowed(&functions[function]), Vec::new())),
        }
    }

    /// Shows each function to the task, and says nothing of those that fail: their own turn will. The facts of those
    /// that it `holds` need not be lowered again.
    pub(super) fn survey<R: Send>(
        &self,
        functions: &[usize],
        holds: &(dyn Fn(usize) -> bool + Sync),
        task: impl Fn(usize, &FunctionFacts) -> R + Sync,
    ) -> Vec<Option<R>> {
        let look = |function: usize| {
            let (facts, warnings) = self.facts(function).ok()?;
            let result = task(function, &facts);
            if let (Cow::Owned(facts), true) = (facts, holds(function)) {
                *self.held[function].lock().expect("no holder panics") =
                    Some(Box::new((facts.into(), warnings)));
            }
            Some(result)
        };
        let subject = |function: usize| format!("{}: in {}", self.name, self.function_name(function));
        parallel::map(functions, |&it| guarded(subject(it), || look(it)).ok()?)
    }
}

fn ir_error(file: &str, error: ir::Error) -> Diagnostic {
    Diagnostic::new(file, error.cause).at(error.line)
}
