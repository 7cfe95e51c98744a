//! Which functions of the source the loops of a module were written in.

use itertools::Itertools;

use super::body::{Attachment, Body};
use super::error::Result;
use super::metadata::Reference;
use super::syntax::readable;
use super::{FunctionText, Module, parse};
use crate::flow::{Dominators, Graph, Loops};

/// Calls are followed this far, which also ends a cycle in the metadata.
const MAX_DEPTH: usize = 256;

impl Module<'_> {
    /// The symbols of the user's functions that have loops, each with whether one of those lies in another function.
    /// What cannot be read is left out.
    pub fn loop_owners(&self) -> Vec<(String, bool)> {
        let own = self.functions().iter().flat_map(|it| self.owners_in(it).unwrap_or_default());
        own.unique().collect()
    }

    /// A loop belongs to the innermost of the user's functions that all its branches lie in.
    fn owners_in(&self, function: &FunctionText) -> Result<Vec<(String, bool)>> {
        let (body, _) = parse::parse(self, function)?;
        let graph = Graph::new(body.blocks.len(), body.edges());
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let mut shared: Vec<Option<Vec<Reference>>> = vec![None; loops.len()];
        for block in body.block_ids() {
            let Some(l) = loops.innermost(block) else { continue };
            let frames = self.frames(&body, block)?;
            match &mut shared[l.index()] {
                _ if frames.is_empty() => {}
                Some(known) => known.truncate(known.iter().zip(&frames).take_while(|(a, b)| a == b).count()),
                unknown => *unknown = Some(frames),
            }
        }
        let mut owners = Vec::new();
        for frames in shared.into_iter().flatten() {
            for (depth, &subprogram) in frames.iter().enumerate().rev() {
                let node = self.metadata.node(subprogram)?;
                if !self.is_system_file(node.get("file").node())? {
                    let symbol = node.get("linkageName").text().or(node.get("name").text());
                    owners.extend(symbol.map(|it| (readable(it).into_owned(), depth > 0)));
                    break;
                }
            }
        }
        Ok(owners)
    }

    /// The subprograms that the block's terminator lies in, outermost first.
    fn frames(&self, body: &Body, block: crate::facts::Block) -> Result<Vec<Reference>> {
        let attachments = body.attachments(body.terminator(block)).iter();
        let mut next = attachments.filter(|it| it.0 == Attachment::Location).map(|it| it.1).next();
        let mut frames = Vec::new();
        while let Some(location) = next.filter(|_| frames.len() < MAX_DEPTH) {
            let location = self.metadata.decode(location)?;
            let Some(subprogram) = self.subprogram(location.get("scope").node())? else { break };
            frames.insert(0, subprogram);
            next = location.get("inlinedAt").node();
        }
        Ok(frames)
    }

    /// Follows lexical blocks outwards.
    pub(super) fn subprogram(&self, mut scope: Option<Reference>) -> Result<Option<Reference>> {
        for _ in 0..MAX_DEPTH {
            let Some(node) = scope.map(|it| self.metadata.node(it)).transpose()? else { break };
            if node.kind == "DISubprogram" {
                return Ok(scope);
            }
            scope = node.get("scope").node();
        }
        Ok(None)
    }
}
