//! Constant expressions, inlining chains and type members do not lead back to themselves.

use super::Violation;
use crate::facts::{FunctionFacts, Value};
use crate::model::rows_with;
use crate::sorting::sorted_by_key;

/// An edge of some graph, and the row that states it.
#[derive(Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    relation: &'static str,
    row: usize,
}

pub fn check(facts: &FunctionFacts) -> Result<(), Violation> {
    acyclic(facts.value.len(), constant_operands(facts), &|value| {
        format!("the constant expression {value} is its own operand, directly or through others")
    })?;

    let inlining = facts.inlined_at.iter().map(|(location, site)| (location.index(), site.index()));
    acyclic(facts.location.len(), links("inlined_at", inlining), &|location| {
        format!("location {location} is inlined at itself, directly or through others")
    })?;

    let members = facts.type_member.iter().map(|(outer, _, member)| (outer.0 as usize, member.0 as usize));
    acyclic(facts.symbols.strings().len(), links("type_member", members), &|symbol| {
        let name = facts.symbols.strings().nth(symbol).unwrap_or_default();
        format!("the type `{name}` is its own member, directly or through others")
    })
}

fn links(relation: &'static str, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Link> {
    pairs.enumerate().map(|(row, (from, to))| Link { from, to, relation, row }).collect()
}

/// Instructions are left out: dominance orders the reachable ones, and LLVM lets the rest be cyclic.
fn constant_operands(facts: &FunctionFacts) -> Vec<Link> {
    let mut is_instruction = vec![false; facts.value.len()];
    for (value, ..) in &facts.instruction {
        is_instruction[value.index()] = true;
    }
    let mut links = Vec::new();
    macro_rules! operands {
        ($relation:ident: $($column:tt)+) => {
            for (row, cells) in facts.$relation.iter().enumerate() {
                let (from, relation) = (cells.0.index(), stringify!($relation));
                if !is_instruction[from] {
                    links.extend([$(cells.$column),+].map(|to: Value| Link { from, to: to.index(), relation, row }));
                }
            }
        };
    }
    operands!(binary: 2 3);
    operands!(unary: 2);
    operands!(compare: 2 3);
    operands!(select: 1 2 3);
    operands!(overflow: 3 4);
    operands!(gep: 1);
    operands!(gep_index: 2);
    operands!(derived_pointer: 1);
    links
}

fn acyclic(node_count: usize, links: Vec<Link>, cause: &dyn Fn(usize) -> String) -> Result<(), Violation> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        OnPath,
        Done,
    }

    let links = sorted_by_key(links, |link| link.from);
    let leaving = |node| rows_with(&links, node, |link| link.from).iter();
    let mut states = vec![State::New; node_count];
    let mut path = Vec::new();
    for root in links.iter().map(|link| link.from) {
        if states[root] != State::New {
            continue;
        }
        states[root] = State::OnPath;
        path.push((root, leaving(root)));
        while let Some((node, rest)) = path.last_mut() {
            let Some(&Link { from, to, relation, row }) = rest.next() else {
                states[*node] = State::Done;
                path.pop();
                continue;
            };
            match states[to] {
                State::OnPath => return Err(Violation { relation, row, cause: cause(from) }),
                State::New => {
                    states[to] = State::OnPath;
                    path.push((to, leaving(to)));
                }
                State::Done => {}
            }
        }
    }
    Ok(())
}
