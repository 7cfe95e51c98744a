//! The rows about affine regions and subscripts. A region is its first loop.

use itertools::Itertools;

use super::Derived;
use super::cell::row;
use crate::facts::MAX_WIDTH;
use crate::polyhedra::Integer;

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_regions(&mut self) {
        let analysis = self.analysis;
        for region in &analysis.regions {
            let (first, tables) = (region.scope.first, &mut self.tables);
            tables.region_loop.extend(region.loops.iter().map(|&l| row![l, first]));
            let parameters = std::iter::once_with(|| region.parameters()).flatten();
            tables.region_parameter.extend(parameters.map(|it| row![first, it.as_expr(MAX_WIDTH)]));
            if tables.affine_region.is_wanted {
                let condition = self.add_assumptions(&region.assumptions);
                self.tables.affine_region.push(row![first, condition]);
            }
        }
        let obstacles =
            analysis.loops.iter().flat_map(|l| l.obstacles.iter().map(|it| (l.of, it.kind, it.culprit)));
        self.tables.loop_obstacle.extend(obstacles.unique().map(|(l, kind, culprit)| row![l, kind, culprit]));
    }

    pub(super) fn add_subscripts(&mut self) {
        for (a, found) in
            self.analysis.accesses.iter().filter_map(|it| Some((it.access, it.subscripted.as_ref()?)))
        {
            let (whole, tables) = (found.subscripts, &mut self.tables);
            let written = |number: Integer<'a>| number.as_expr(a.address.width());
            let subscripts = || (0usize..).zip(whole.subscripts.iter().copied());
            tables
                .access_subscript
                .extend(subscripts().map(|(dimension, it)| row![a, dimension, written(it)]));
            tables
                .access_dimension
                .extend((1usize..).zip(whole.sizes).map(|(dimension, &it)| row![a, dimension, written(it)]));
            let in_loops = subscripts().flat_map(|it| found.scope.loops_at(a.block).map(move |l| (it, l)));
            let coefficients = in_loops
                .map(|((dimension, it), l)| row![a, dimension, l, written(it.coefficient(l.counter()))]);
            tables.subscript_coefficient.extend(coefficients);
            if tables.access_array.is_wanted {
                let condition = self.add_assumptions(&found.assumptions);
                self.tables.access_array.push(row![a, whole.base, whole.element, whole.member, condition]);
            }
        }
    }
}
