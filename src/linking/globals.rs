//! Runs the rules for the variables whose uses are all known.

use itertools::Itertools;

use crate::facts::Effect;
use crate::outline::Callee;
use crate::rules::globals::Globals;
use crate::sorting::Ordered;
use crate::summary::{Id, Origin, Root};
use crate::{Function, Linked};

pub fn global(origin: Origin) -> Option<Id> {
    if let Origin::Outside(Root::Global(id)) = origin { Some(id) } else { None }
}

impl Linked {
    /// Also opens the functions that nothing calls, or whose address is taken.
    pub(crate) fn classify_symbols(&mut self) {
        let (mut rules, mut is_called) = (Globals::default(), vec![false; self.symbols.len()]);
        self.symbols.iter_mut().for_each(|it| it.is_closed &= !it.is_taken);
        rules.closed = (0..).zip(&self.symbols).filter(|it| it.1.is_closed).map(|it| (it.0,)).collect();
        for Function { outline, symbol, .. } in &self.functions {
            rules.kept.extend(outline.kept.iter().filter_map(|&it| Some((global(it)?,))));
            rules.written.extend(outline.written.iter().filter_map(|&it| Some((global(it)?,))));
            for site in &outline.sites {
                let is_library = matches!(site.callee, Callee::Library(_));
                rules.passed.extend(site.pointers().filter_map(|it| Some((global(it.1)?, is_library))));
                site.function()
                    .into_iter()
                    .for_each(|it| is_called[self.function(it).symbol as usize] = true);
            }
            let object = |origin: Origin| match origin {
                Origin::Fresh(_) => Some((Some(*symbol), origin)),
                Origin::Null | Origin::Outside(Root::Global(_)) => Some((None, origin)),
                _ => None,
            };
            let stores = outline.accesses.iter().filter(|it| it.effect == Effect::Write);
            rules.stores.extend(
                stores.filter_map(|it| Some((global(it.origin)?, it.span, it.stored.and_then(object)))),
            );
        }
        rules.stores = rules.stores.into_iter().ordered().dedup().collect();
        let rules = rules.solved_alone();
        rules.never_written.iter().for_each(|&(id,)| self.symbols[id as usize].is_never_written = true);
        rules.hidden.iter().for_each(|&(id,)| self.symbols[id as usize].is_hidden = true);
        rules
            .may_hold
            .iter()
            .for_each(|&(id, cell, object)| self.symbols[id as usize].targets.push((cell, object)));
        self.functions
            .iter()
            .for_each(|it| self.symbols[it.symbol as usize].is_closed &= is_called[it.symbol as usize]);
    }
}
