//! All that `inform` tells one unit of the rest of its program. While that stays the same, so do the unit's results.

use itertools::{Itertools, chain};
use serde::Serialize;

use crate::outline::{Callee, Site};
use crate::sorting::Ordered;
use crate::summary::{Id, Input, Origin, Root, Summary};
use crate::{Linked, Purpose};

fn in_root(root: &mut Root) -> Option<&mut Id> {
    if let Root::Global(id) = root { Some(id) } else { None }
}

fn symbols_in(summary: &mut Summary) -> impl Iterator<Item = &mut Id> {
    let of_extents = summary.extents.iter_mut().flat_map(|it| {
        let inputs = chain(&mut it.start, &mut it.length).flat_map(|term| &mut term.1);
        let cells = inputs
            .filter_map(|it| if let Input::Cell(cell) = &mut it.0 { Some(&mut cell.global) } else { None });
        chain(in_root(&mut it.root), cells)
    });
    summary.touches.iter_mut().filter_map(|it| in_root(&mut it.root)).chain(of_extents)
}

impl Linked {
    /// Symbols are numbered anew, so that it does not change when an unrelated unit gains one.
    pub fn basis(&self, unit: usize, purpose: Purpose) -> impl Serialize {
        let (entries, is_explained) = (&self.tables[unit].entries, purpose == Purpose::Explanation);
        let own = self.numbers[unit].iter().flatten().copied();
        let sites = own.clone().flat_map(|it| &self.function(it).outline.sites).collect_vec();
        let functions = own.clone().chain(sites.iter().filter_map(|it| it.function())).unique().collect_vec();
        let places: rustc_hash::FxHashMap<Id, usize> = functions.iter().copied().zip(0..).collect();
        let call = |site: &Site| match site.callee {
            Callee::Function(id, is_assumed) => {
                let callee = self.function(id);
                let trails = (site.is_in_loop || is_explained).then(|| self.trails(site, callee));
                let exit =
                    callee.outline.exit.filter(|_| is_explained).and_then(|it| callee.outline.spots.get(&it));
                (Some((places[&id], is_assumed, trails, exit)), None)
            }
            Callee::Library(ref summary) => (None, Some(summary.clone())),
            _ => (None, None),
        };
        let definition = |number: u32| {
            self.definition(unit, number).map(|(it, is_assumed)| (it.kind, &it.contents, is_assumed))
        };

        let mut summaries = functions.iter().map(|&it| self.function(it).summary.clone()).collect_vec();
        let mut arguments = own.map(|it| self.function(it).arguments.clone()).collect_vec();
        let mut named = entries
            .iter()
            .map(|it| (it.symbol, self.symbols[it.symbol as usize].targets.clone()))
            .collect_vec();
        let of_named = named.iter_mut().flat_map(|(id, targets)| {
            let objects = targets.iter_mut().flat_map(|(_, (maker, origin))| {
                chain(maker, if let Origin::Outside(root) = origin { in_root(root) } else { None })
            });
            chain([id], objects)
        });
        let of_arguments = arguments.iter_mut().flat_map(|it| &mut it.globals).flat_map(|it| &mut it.1);
        let ids = chain![summaries.iter_mut().flat_map(symbols_in), of_arguments, of_named].collect_vec();
        let in_order = ids.iter().map(|it| **it).ordered().dedup().collect_vec();
        ids.into_iter().for_each(|id| *id = in_order.partition_point(|it| it < id) as Id);
        let symbol = |id: Id| {
            let it = &self.symbols[id as usize];
            (&it.name, &it.shown, [it.is_constant, it.is_thread_local, it.is_hidden, it.is_never_written])
        };
        (
            (self.trust, self.has_lost_errno, self.has_indirect_errno_reader),
            (summaries, arguments, named),
            in_order.into_iter().map(symbol).collect_vec(),
            sites.into_iter().map(call).collect_vec(),
            functions.into_iter().map(|it| &self.function(it).work).collect_vec(),
            (0..entries.len() as u32).map(definition).collect_vec(),
        )
    }
}
