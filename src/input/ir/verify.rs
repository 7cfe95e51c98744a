//! The checks that need the whole control-flow graph. The rules rely on them: without dominance,
//! definitions could form a cycle that passes through no phi.

use super::body::{Body, Id, Op};
use super::error::{Result, fail};
use crate::facts::Block;
use crate::flow::{Dominators, Graph};

pub fn verify(body: &Body, graph: &Graph, dominators: &Dominators) -> Result<()> {
    let predecessors = body.all_predecessors();
    if let Some(&from) = predecessors[0].first() {
        return fail(body[body.terminator(from)].at, "the entry block cannot be the target of a branch");
    }
    let checker = Checker { body, graph, dominators };
    for block in body.block_ids() {
        let mut past_phis = false;
        for &id in body.instructions(block) {
            match body[id].op {
                Op::Phi if past_phis => {
                    return fail(body[id].at, "a phi must stand at the start of its block");
                }
                Op::Phi => checker.phi(id, block, &predecessors[block.index()])?,
                // For all that is known, it takes its operands as a phi does.
                Op::Unknown => {}
                _ => {
                    past_phis = true;
                    checker.instruction(id, block)?;
                }
            }
        }
    }
    Ok(())
}

struct Checker<'a, 't> {
    body: &'a Body<'t>,
    graph: &'a Graph,
    dominators: &'a Dominators,
}

impl Checker<'_, '_> {
    fn instruction(&self, id: Id, block: Block) -> Result<()> {
        let body = self.body;
        if body[id].op == Op::Switch {
            self.cases(id)?;
        }
        if !self.graph.is_reachable(block) {
            return Ok(());
        }
        for &operand in body.operands(id) {
            let is_available = match body[operand].block {
                None => true,
                Some(home) if home == block => body[operand].at < body[id].at,
                Some(home) => self.reaches_start(operand, home, block),
            };
            if !is_available {
                return self.not_dominated(operand, id);
            }
        }
        Ok(())
    }

    /// Whether the value, defined in `home`, is there whenever another block starts.
    fn reaches_start(&self, value: Id, home: Block, block: Block) -> bool {
        // An `invoke` has no result when it unwinds.
        let is_returned = |normal| self.dominators.dominates(normal, block);
        self.dominators.dominates(home, block) && self.normal_target(value).is_none_or(is_returned)
    }

    fn normal_target(&self, value: Id) -> Option<Block> {
        (self.body[value].opcode == "invoke").then(|| self.body.targets(value)[0])
    }

    fn not_dominated(&self, operand: Id, user: Id) -> Result<()> {
        let name = &self.body[operand].name;
        fail(self.body[user].at, format!("this use of `%{name}` is not dominated by its definition"))
    }

    fn phi(&self, phi: Id, block: Block, predecessors: &[Block]) -> Result<()> {
        let body = self.body;
        let complain = |problem: &str, from: Block| {
            let (name, from) = (&body[phi].name, &body.blocks[from.index()].name);
            fail(body[phi].at, format!("phi `%{name}` has {problem} `%{from}`"))
        };
        let mut inputs = smallvec::SmallVec::<[Option<Id>; 8]>::from_elem(None, predecessors.len());
        for (&input, &from) in body.operands(phi).iter().zip(body.targets(phi)) {
            let Ok(index) = predecessors.binary_search(&from) else {
                return complain("an input from a block that is no predecessor,", from);
            };
            let earlier = inputs[index].replace(input);
            // Constants other than integers are told apart by their text, so two of them may be equal.
            if earlier.is_some_and(|earlier| earlier != input && body[input].op != Op::Pure) {
                return complain("two different inputs from", from);
            }
            let is_available = match body[input].block {
                None => true,
                Some(home) if home == from => self.normal_target(input).is_none_or(|normal| normal == block),
                Some(home) => self.reaches_start(input, home, from),
            };
            if !is_available && self.graph.is_reachable(from) {
                return self.not_dominated(input, phi);
            }
        }
        match inputs.iter().position(Option::is_none) {
            Some(index) => complain("no input from its predecessor", predecessors[index]),
            None => Ok(()),
        }
    }

    fn cases(&self, switch: Id) -> Result<()> {
        let cases = &self.body.operands(switch)[1..];
        let mut values: Vec<_> = cases.iter().filter_map(|&case| self.body.bits(case)).collect();
        values.sort_unstable();
        match values.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => fail(self.body[switch].at, format!("the switch has two cases for {}", pair[0])),
            None => Ok(()),
        }
    }
}
