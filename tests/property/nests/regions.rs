//! Subscripts recompose to the executed address, and a domain holds exactly the executed iterations.

use std::collections::BTreeSet;

use itertools::Itertools;
use loopfacts_analysis::{Proof, Statement, Subscripted};
use loopfacts_core::model::{Access, Assumption};
use loopfacts_rules::regions::Subscripts;

use super::numbers::Point;
use super::visits::{Execution, Run};
use crate::property::bits::wrap;
use crate::property::claims::{Kind, Tally};
use crate::property::valuation::Valuation;

impl<'a> Point<'_, '_, 'a> {
    /// As a true number.
    pub fn address(self, found: Subscripts<'a>) -> Option<i128> {
        let mut index = self.number(found.subscripts[0])?;
        for (&size, &subscript) in found.sizes.iter().zip(&found.subscripts[1..]) {
            index = index.checked_mul(self.number(size)?)? + self.number(subscript)?;
        }
        Some(self.value(found.base)? as i128 + found.member + index.checked_mul(found.element)?)
    }
}

pub fn check(execution: &Execution, tally: &mut Tally) -> Result<(), String> {
    for findings in &execution.analysis.accesses {
        let Some(found) = &findings.subscripted else { continue };
        for run in execution.runs(found.scope) {
            let name = findings.access.pointer.name();
            subscripts(run, findings.access, found, tally)
                .map_err(|claim| format!("the access through {name}: {claim}"))?;
        }
    }
    for region in &execution.analysis.regions {
        for run in execution.runs(region.scope).filter(|run| run.honours(&region.assumptions)) {
            tally.add(Kind::JoinedRegion, (region.scope.first != region.scope.last).into());
            for statement in &region.statements {
                domain(run, statement, tally)
                    .map_err(|claim| format!("the domain of {}: {claim}", statement.block.name()))?;
            }
        }
    }
    Ok(())
}

fn subscripts<'a>(
    run: Run<'_, 'a>,
    access: Access<'a>,
    found: &Subscripted<'a>,
    tally: &mut Tally,
) -> Result<(), String> {
    let is_numeric = |it: &&(Assumption<'a>, Proof)| it.0.inequalities().is_some();
    let others = found.assumptions.iter().filter(|it| !is_numeric(it)).copied().collect_vec();
    if !run.honours(&others) {
        return Ok(());
    }
    for (visit, touch) in run.touches().filter(|it| it.1.access == access) {
        let point = run.at(visit);
        let broken = found
            .assumptions
            .iter()
            .filter(is_numeric)
            .filter(|it| point.obeys(it.0) == Some(false))
            .collect_vec();
        if let Some((assumption, _)) = broken.iter().find(|it| it.1 == Proof::Proved) {
            return Err(format!("{assumption:?} is said to be proved, but fails in {:?}", visit.iterations));
        }
        let is_bound = |it: &(Assumption<'a>, Proof)| matches!(it.0, Assumption::InBounds { .. });
        let Some(address) = point.address(found.subscripts).filter(|_| broken.iter().all(|it| is_bound(it)))
        else {
            continue;
        };
        if wrap(address, access.address.width().into()) != touch.address
            || point.number(found.subscripts.length) != Some(touch.size as i128)
        {
            return Err(format!(
                "its subscripts give {address}, but it touches {} bytes at {}",
                touch.size, touch.address
            ));
        }
        tally.add(Kind::Subscripts, 1);
        tally.add(
            Kind::SymbolicSubscripts,
            found.subscripts.sizes.iter().any(|it| it.constant().is_none()).into(),
        );
        tally.add(
            Kind::ProvedBounds,
            found.assumptions.iter().any(|it| is_bound(it) && it.1 == Proof::Proved).into(),
        );
    }
    Ok(())
}

fn domain<'a>(run: Run<'_, 'a>, statement: &Statement<'a>, tally: &mut Tally) -> Result<(), String> {
    let loops = run.scope.loops_at(statement.block).collect_vec();
    let visits = run.visits.iter().filter(|it| it.block == statement.block);
    let executed: BTreeSet<Vec<i128>> =
        visits.map(|it| loops.iter().map(|&l| it.iteration(l)).collect()).collect();
    // Points around the first and last executed ones, and around the origin.
    let steps = || loops.iter().map(|_| -1..=2).multi_cartesian_product();
    let centres =
        executed.iter().take(8).chain(executed.iter().rev().take(8)).cloned().chain([vec![1; loops.len()]]);
    let nearby = centres.flat_map(|centre| {
        steps().map(move |step| centre.iter().zip(step).map(|(a, b)| a + b).collect_vec())
    });
    let is_exact = statement.domain.is_exact && run.execution.has_returned;
    for candidate in nearby.chain(executed.iter().cloned()).collect::<BTreeSet<_>>() {
        let mut iterations = run.visits[0].iterations.clone();
        loops.iter().zip(&candidate).for_each(|(l, &number)| iterations[l.id.index()] = number);
        match (
            Point { run, iterations: &iterations }.satisfies(statement.domain.condition),
            executed.contains(&candidate),
        ) {
            (Some(false), true) => return Err(format!("it lacks {candidate:?}, innermost first")),
            (Some(true), false) if is_exact => {
                return Err(format!("it holds {candidate:?}, innermost first, which did not run"));
            }
            _ => {}
        }
    }
    tally.add(Kind::ExactDomain, (is_exact && executed.len() > 1).into());
    Ok(())
}
