//! Branches and switches, and what a latch says of its loop.

use super::Lowering;
use crate::facts::Block;
use crate::ir::body::{Id, Op};
use crate::ir::error::Result;
use crate::ir::metadata::{Field, Reference};

impl Lowering<'_, '_> {
    pub(super) fn terminator(&mut self, id: Id, block: Block) {
        let body = self.body;
        match (body[id].op, body.operands(id), body.targets(id)) {
            (Op::Unreachable, ..) => self.facts.dead_end.push((block,)),
            (Op::Branch, &[condition], &[if_true, if_false]) => {
                let condition = self.value(condition);
                self.facts.branch.push((block, condition, if_true, if_false));
            }
            (Op::Switch, &[selector, ref cases @ ..], &[default, ref targets @ ..])
                if self.is_scalar(selector) && cases.iter().all(|&case| body.bits(case).is_some()) =>
            {
                let selector = self.value(selector);
                self.facts.switch.push((block, selector, default));
                let cases = cases.iter().filter_map(|&case| body.bits(case)).zip(targets);
                self.facts.switch_case.extend(cases.map(|(bits, &target)| (block, bits, target)));
            }
            (_, operands, _) => self.opaque_uses(id, operands),
        }
    }

    /// Reads `!llvm.loop`: the node itself, where the loop starts and ends, and its properties.
    pub(super) fn latch(&mut self, block: Block, list: Reference) -> Result<()> {
        let metadata = &self.module.metadata;
        let mut start = None;
        for entry in metadata.decode(list)?.fields().skip(1).filter_map(Field::node) {
            let node = metadata.node(entry)?;
            if node.kind == "DILocation" {
                start.get_or_insert(entry);
            } else if node.at(0) == Field::Text("llvm.loop.mustprogress") {
                self.facts.latch_must_progress.push((block,));
            }
        }
        if let Some(location) = start.map(|start| self.location(start)).transpose()?.flatten() {
            self.facts.latch_location.push((block, location));
        }
        Ok(())
    }
}
