//! About how many different bytes a loop touches.
//!
//! An access touches new bytes in each iteration of the loops in which it moves. Accesses to one array count once if
//! they touch equally many bytes of the same member, as the neighbours in a stencil do.

use itertools::Itertools;

use super::quantities::true_integer;
use super::{Summing, Workload};
use crate::AccessFindings;
use crate::model::{Access, Loop};
use crate::polyhedra::{Amount, Unknown};

fn stays_still<'a>(findings: &AccessFindings<'a>, l: Loop<'a>) -> bool {
    let is_hoisted =
        findings.conditional.as_ref().is_some_and(|it| it.of == l && !it.answer.varies_in(l.counter()));
    is_hoisted || findings.movements.iter().any(|it| it.of == l && it.stride.is_some_and(|it| it.is_zero()))
}

impl<'a> Workload<'_, 'a> {
    pub(super) fn footprint(&self, l: Loop<'a>) -> Amount<'a> {
        let own = self
            .analysis
            .accesses
            .iter()
            .filter(|it| l.contains(it.access.block))
            .map(|it| (it.access, Some(it)));
        let by_calls = self.analysis.touches.iter().filter(|it| l.contains(it.block)).map(|&it| (it, None));
        let entry = |(access, findings): (Access<'a>, Option<&AccessFindings<'a>>)| {
            let moves = |m: Loop<'a>| {
                findings.map_or(access.address.varies_in(m.counter()), |it| !stays_still(it, m))
            };
            let loops = access.loops().take_while(|m| m.depth() >= l.depth());
            let band = loops.map(|m| (m, moves(m))).collect_vec();
            let bytes = self.at_best(Some(l), |summing| self.touched(access, &band, summing))?;
            let function = l.function;
            let array = access
                .address
                .atoms()
                .find(|&it| function.value_behind(it).is_some_and(|it| it.is_pointer()));
            let strides =
                findings.iter().flat_map(|it| &it.movements).filter_map(|it| it.stride?.signed_constant());
            let period = strides.map(i128::abs).filter(|&it| it > 0).min().unwrap_or(i128::MAX);
            Some((array, (access.address.constant_term() as i64 as i128).rem_euclid(period), bytes))
        };
        own.chain(by_calls).filter_map(entry).unique().fold(self.zero.into(), |sum, it| sum + it.2)
    }

    /// The band has the loops from the innermost on, each with whether the access moves in it.
    fn touched(
        &self,
        access: Access<'a>,
        band: &[(Loop<'a>, bool)],
        summing: Summing<'a>,
    ) -> Option<Amount<'a>> {
        let length = access.size().map(|it| self.zero.number(it.into()));
        let length = length.or_else(|| access.length_form().map(true_integer))?;
        let mut bytes = Amount::from(self.is_summable(length, access.block, summing).then_some(length)?);
        for &(l, moves) in band {
            let runs = self.extent(l, summing).0.plus(self.last_run(l));
            let grows = bytes.numerator.terms().find(|it| it.1.iter().any(|it| it.varies_in(l.counter())));
            let widest = if grows.is_some_and(|it| it.0 > 0) { runs.plus(-1) } else { self.zero };
            bytes = match moves {
                true => bytes.summed(l.counter(), runs)?,
                false => bytes.substituted(&|it| {
                    matches!(it.into(), Unknown::Counter(k) if k == l.counter()).then_some(widest)
                }),
            };
        }
        Some(bytes)
    }
}
