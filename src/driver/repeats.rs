//! What a run has reported so far. Code from a header is compiled into many units, and is reported once.

use std::collections::HashSet;

use crate::report::{Finding, SourceLocation, ToldLoops, essence};
use crate::store::Digest;

#[derive(Default)]
pub struct Repeats {
    /// By their text reports, which hold their names, places and answers.
    pub functions: HashSet<Digest>,
    pub loops: ToldLoops,
    findings: HashSet<(SourceLocation, String, String)>,
}

impl Repeats {
    /// Findings that are alike within one function are not copies of each other.
    pub fn drop_old(&mut self, findings: &mut Vec<Finding>) {
        let key = |it: &Finding| Some((it.location()?.clone(), it.rule.clone(), essence(&it.message)));
        let mut new = Vec::new();
        for of_function in findings.chunk_by(|a, b| a.function == b.function) {
            let keys = Vec::from_iter(of_function.iter().map(key));
            let is_new = |key: &Option<_>| key.as_ref().is_none_or(|key| !self.findings.contains(key));
            new.extend(of_function.iter().zip(&keys).filter(|it| is_new(it.1)).map(|it| it.0.clone()));
            self.findings.extend(keys.into_iter().flatten());
        }
        *findings = new;
    }
}
