//! Terminators and phis agree with the edges.

use smallvec::SmallVec;

use super::definitions::Origin;
use super::{Violation, check_rows, require};
use crate::facts::{Block, FunctionFacts};
use loopfacts_core::sorting::sort;

pub fn check(facts: &FunctionFacts, origins: &[Origin]) -> Result<(), Violation> {
    check_terminators(facts)?;
    check_phis(facts, origins)
}

fn edge_exists(facts: &FunctionFacts, from: Block, to: Block) -> Result<(), String> {
    let exists = facts.edge.binary_search(&(from, to)).is_ok();
    require!(exists, "edge.facts has no edge from block {} to block {}", from.0, to.0)
}

fn check_terminators(facts: &FunctionFacts) -> Result<(), Violation> {
    let mut terminators = vec![None; facts.block.len()];
    let mut terminate =
        |block: Block, relation: &'static str| match terminators[block.index()].replace(relation) {
            Some(earlier) => Err(format!("block {} ends twice: it is also in {earlier}.facts", block.0)),
            None => Ok(()),
        };
    let mut stated = Vec::new();
    let mut leads_to = |from, to| {
        stated.push((from, to));
        edge_exists(facts, from, to)
    };
    check_rows!(facts.branch, |(block, _, if_true, if_false)| {
        terminate(block, "branch").and(leads_to(block, if_true)).and(leads_to(block, if_false))
    });
    check_rows!(facts.switch, |(block, _, default)| {
        terminate(block, "switch").and(leads_to(block, default))
    });
    check_rows!(facts.switch_case, |(block, _, target)| leads_to(block, target));
    check_rows!(facts.dead_end, |(block,)| terminate(block, "dead_end"));
    check_rows!(facts.unwind_edge, |(from, to)| terminate(from, "unwind_edge")
        .and(edge_exists(facts, from, to)));

    sort(&mut stated);
    check_rows!(facts.edge, |(from, to)| {
        require!(to != Block(0), "no edge may lead to the entry, block 0")?;
        match terminators[from.index()] {
            None | Some("unwind_edge") => Ok(()),
            Some(relation) => require!(
                stated.binary_search(&(from, to)).is_ok(),
                "block {}'s row in {relation}.facts does not lead to block {}",
                from.0,
                to.0
            ),
        }
    });
    Ok(())
}

/// A phi has an input for each edge into its block, and no other.
fn check_phis(facts: &FunctionFacts, origins: &[Origin]) -> Result<(), Violation> {
    let mut predecessors = vec![SmallVec::<[Block; 4]>::new(); facts.block.len()];
    for &(from, to) in &facts.edge {
        predecessors[to.index()].push(from);
    }
    check_rows!(facts.phi_input, |(phi, from, _)| match origins[phi.index()] {
        Origin::Instruction { block, .. } => edge_exists(facts, from, block),
        _ => Ok(()),
    });

    let mut row = 0;
    for inputs in facts.phi_input.chunk_by(|a, b| a.0 == b.0) {
        let phi = inputs[0].0;
        let lacks_input = |from: &&Block| inputs.binary_search_by_key(*from, |input| input.1).is_err();
        if let Origin::Instruction { block, .. } = origins[phi.index()]
            && let Some(from) = predecessors[block.index()].iter().find(lacks_input)
        {
            let cause = format!("phi {} has no input for the edge from block {}", phi.0, from.0);
            return Err(Violation { relation: "phi_input", row, cause });
        }
        row += inputs.len();
    }
    Ok(())
}
