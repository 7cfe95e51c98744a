//! Regions, obstacles and subscripts in the record.

use itertools::Itertools;

use super::assumptions::assumptions;
use super::calls::own_number;
use super::fault;
use crate::Notation;
use crate::analysis::{Region, Statement, Subscripted};
use crate::facts::MAX_WIDTH;
use crate::isl::Isl;
use crate::model::{Access, Loop};
use crate::object::Object;
use crate::polyhedra::Integer;
use crate::rules::regions::{Obstacle, Subscripts};

fn headers<'a>(loops: &[Loop<'a>]) -> Vec<&'a str> {
    loops.iter().map(|l| l.header().name()).collect()
}

pub fn region(out: &mut Object, region: &Region<'_>) {
    let (function, isl) = (region.scope.function(), Isl::new(region, None));
    out.put("entry", region.scope.entry.block().name())
        .put("loops", headers(&region.loops))
        .list("parameters", &isl.parameters, |out, (number, name)| {
            out.put("name", &**name).put("expression", Notation::typed(function, number.as_expr(MAX_WIDTH)));
        })
        .list("statements", &region.statements, |out, it| statement(out, it, &isl));
    assumptions(out, function, &region.assumptions);
}

fn statement<'a>(out: &mut Object, it: &Statement<'a>, isl: &Isl<'a>) {
    let accesses =
        |by_call: bool| it.accesses.iter().filter(move |it| it.0.touch_number.is_some() == by_call);
    let map = |out: &mut Object, &(access, found): &(Access<'a>, Subscripts<'a>)| {
        out.maybe("access", own_number(access))
            .maybe("touch", access.touch_number)
            .put("map", &*isl.map(it, found));
    };
    out.put("block", it.block.name())
        .put("domain", &*isl.domain(it))
        .put("exact", it.domain.is_exact)
        .list("accesses", accesses(false), map)
        .list_if_any("call_touches", accesses(true), map);
}

pub fn obstacle(out: &mut Object, &Obstacle { kind, culprit, expr }: &Obstacle<'_>) {
    let expression = expr.map(|expr| Notation::pointer(culprit.function, expr));
    fault(out, kind.into(), Some(culprit)).maybe("expression", expression);
}

pub fn array<'a>(out: &mut Object, access: Access<'a>, found: &Subscripted<'a>) {
    let (function, whole) = (access.block.function, found.subscripts);
    let notation =
        |&number: &Integer<'a>| Notation::integer(function, number.as_expr(access.address.width()));
    let mut loops = found.scope.loops_at(access.block).collect_vec();
    loops.reverse();
    let row = |it: &Integer<'a>| loops.iter().map(|l| notation(&it.coefficient(l.counter()))).collect_vec();
    out.put("base", whole.base.name())
        .put("element_size", whole.element as u64)
        .put("member_offset", whole.member as u64)
        .put("sizes", whole.sizes.iter().map(notation).collect_vec())
        .put("subscripts", whole.subscripts.iter().map(notation).collect_vec())
        .put("coefficients", whole.subscripts.iter().map(row).collect_vec())
        .put("loops", headers(&loops));
    assumptions(out, function, &found.assumptions);
}
