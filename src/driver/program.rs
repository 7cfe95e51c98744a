//! The functions of one input, and the parallel run over them.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use rayon::prelude::*;

use super::input::Content;
use super::{Diagnostic, Filter, Input};
use crate::facts::FunctionFacts;
use crate::ir;

/// Hears how a run goes.
pub trait Observer: Sync {
    /// Work of this total size begins.
    fn start(&self, size: u64);
    fn advance(&self, size: u64);
    fn finish(&self);
    /// Called after `finish`, in the input's order.
    fn warn(&self, warning: Diagnostic);
}

/// Hears nothing.
pub struct Quiet;

impl Observer for Quiet {
    fn start(&self, _: u64) {}
    fn advance(&self, _: u64) {}
    fn finish(&self) {}
    fn warn(&self, _: Diagnostic) {}
}

/// An input whose functions are known by name, and can be had as facts.
pub struct Program<'a> {
    name: &'a str,
    functions: Functions<'a>,
}

enum Functions<'a> {
    Ir(Box<ir::Module<'a>>, ir::Options),
    Facts(&'a [FunctionFacts]),
}

impl<'a> Program<'a> {
    pub fn open(input: &'a Input, options: ir::Options) -> Result<Self, Diagnostic> {
        let functions = match &input.content {
            Content::Text(text) => {
                let mut module = ir::Module::parse(text).map_err(|error| ir_error(&input.name, error))?;
                if let Some(directories) = &input.system_directories {
                    module.hide_system_code(directories);
                }
                Functions::Ir(Box::new(module), options)
            }
            Content::Facts(functions) => Functions::Facts(functions),
        };
        Ok(Self { name: &input.name, functions })
    }

    /// `None` for a fact directory.
    pub(super) fn module(&self) -> Option<&ir::Module<'a>> {
        match &self.functions {
            Functions::Ir(module, _) => Some(module),
            Functions::Facts(_) => None,
        }
    }

    pub fn triple(&self) -> Option<&'a str> {
        self.module()?.triple()
    }

    pub fn function_count(&self) -> usize {
        match &self.functions {
            Functions::Ir(module, _) => module.functions().len(),
            Functions::Facts(functions) => functions.len(),
        }
    }

    pub fn function_name(&self, function: usize) -> &str {
        match &self.functions {
            Functions::Ir(module, _) => module.functions()[function].name(),
            Functions::Facts(functions) => functions[function].function_name(),
        }
    }

    /// `None` in a fact directory.
    pub fn function_text(&self, function: usize) -> Option<&str> {
        match &self.functions {
            Functions::Ir(module, _) => Some(module.function_text(function)),
            Functions::Facts(_) => None,
        }
    }

    /// The numbers of the functions that pass the filter, in order.
    pub fn select(&self, filter: Option<&Filter>) -> Vec<usize> {
        let passes = |&function: &usize| {
            let is_hidden =
                matches!(&self.functions, Functions::Ir(module, _) if module.is_system_function(function));
            !is_hidden && filter.is_none_or(|filter| filter.matches(self.function_name(function)))
        };
        (0..self.function_count()).into_par_iter().filter(passes).collect()
    }

    /// Runs `task` on each selected function. Gives the results in order, or the first failure in order.
    pub fn run<R: Send>(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: impl Fn(&FunctionFacts) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        self.run_numbered(selected, observer, |_, facts| task(facts))
    }

    /// Like `run`, and gives the task each function's number.
    pub fn run_numbered<R: Send>(
        &self,
        selected: &[usize],
        observer: &dyn Observer,
        task: impl Fn(usize, &FunctionFacts) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        observer.start(selected.iter().map(|&function| self.size(function)).sum());
        // Largest first, so that no thread is left alone with a big function at the end. Unlike a
        // slice, which rayon splits in halves, a bridged iterator hands out its items in order.
        let queue = selected.iter().enumerate().sorted_by_key(|&(_, &function)| Reverse(self.size(function)));
        let mut outcomes: Vec<_> = queue
            .par_bridge()
            .map(|(place, &function)| {
                let outcome =
                    catch_unwind(AssertUnwindSafe(|| self.run_one(function, |facts| task(function, facts))));
                observer.advance(self.size(function));
                (
                    place,
                    outcome.unwrap_or_else(|_| {
                        Err(self.error_in(function, "a bug in loopfacts stopped the work"))
                    }),
                )
            })
            .collect();
        observer.finish();

        outcomes.sort_unstable_by_key(|&(place, _)| place);
        let mut results = Vec::with_capacity(outcomes.len());
        for (_, outcome) in outcomes {
            let (result, warnings) = outcome?;
            for warning in warnings {
                observer.warn(Diagnostic::new(self.name, warning.text).at(warning.line));
            }
            results.push(result);
        }
        Ok(results)
    }

    pub(super) fn error(&self, cause: impl ToString) -> Diagnostic {
        Diagnostic::new(self.name, cause)
    }

    fn error_in(&self, function: usize, cause: &str) -> Diagnostic {
        self.error(format!("in {}: {cause}", self.function_name(function)))
    }

    fn size(&self, function: usize) -> u64 {
        match &self.functions {
            Functions::Ir(module, _) => module.functions()[function].size() as u64,
            Functions::Facts(functions) => functions[function].value.len() as u64,
        }
    }

    fn run_one<R>(
        &self,
        function: usize,
        task: impl Fn(&FunctionFacts) -> Result<R, String>,
    ) -> Result<(R, Vec<ir::Warning>), Diagnostic> {
        let (result, warnings) = match &self.functions {
            Functions::Ir(module, options) => {
                let mut lowered =
                    module.lower(function, *options).map_err(|error| ir_error(self.name, error))?;
                lowered.facts.normalize();
                (task(&lowered.facts), lowered.warnings)
            }
            Functions::Facts(functions) => (task(&functions[function]), Vec::new()),
        };
        Ok((result.map_err(|cause| self.error_in(function, &cause))?, warnings))
    }
}

fn ir_error(file: &str, error: ir::Error) -> Diagnostic {
    Diagnostic::new(file, error.cause).at(error.line)
}
