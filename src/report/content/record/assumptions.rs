//! Assumptions, and the answers that rest on them, in the record.

use loopfacts_core::summary::Behaviour;

use super::calls::in_callee;
use super::{Decimal, instruction};
use crate::Notation;
use crate::algebra::Sign;
use crate::analysis::{Conditional, Proof};
use crate::facts::MAX_WIDTH;
use crate::model::Assumption::{self, Distinct, Scev};
use crate::model::ScevPredicate::{Definition, Multiple, NoError, NoWrap, Positive, Unchanged};
use crate::model::{Entries, Function, Loop};
use crate::object::Object;
use crate::polyhedra::Integer;
use crate::wording::{assumed_callee, trail_of};

/// What follows a conditional answer.
pub fn conditional(out: &mut Object, conditional: &Conditional<'_>) {
    out.list("assumptions", &conditional.assumptions, |out, &(it, how)| {
        assumption(out, conditional.of.function, (Scev(it), how))
    });
    proof(out, conditional.proof());
}

pub fn assumptions<'a>(out: &mut Object, function: &'a Function<'a>, all: &[(Assumption<'a>, Proof)]) {
    out.list("assumptions", all, |out, &it| assumption(out, function, it));
}

fn assumption<'a>(out: &mut Object, function: &'a Function<'a>, (claim, how): (Assumption<'a>, Proof)) {
    let typed = |expr| Notation::typed(function, expr);
    let wide = |number: Integer<'a>| typed(number.as_expr(MAX_WIDTH));
    let header = |l: Loop<'a>| l.header().name();
    match claim {
        Scev(Unchanged(l, load)) => {
            out.put("kind", "unchanged").put("loop", header(l)).put("value", load.name())
        }
        Scev(NoWrap(l, line, sign)) => out
            .put("kind", "no_wrap")
            .put("loop", header(l))
            .put("expression", typed(line))
            .put("signed", sign == Sign::Signed),
        Scev(Positive(l, expr)) => {
            out.put("kind", "positive").put("loop", header(l)).put("expression", typed(expr))
        }
        Scev(Multiple(l, expr, of)) => out
            .put("kind", "multiple")
            .put("loop", header(l))
            .put("expression", typed(expr))
            .put("of", Decimal(of)),
        Scev(NoError(_, call)) => in_callee(
            instruction(out.put("kind", "no_error"), call).maybe("callee", call.callee()),
            trail_of(call, &[Behaviour::MayFail]),
        ),
        Scev(Definition(_, call)) => {
            instruction(out.put("kind", "definition"), call).put("function", assumed_callee(call))
        }
        Assumption::NoOverlap(a, b) => out.put("kind", "no_overlap").put("bases", [a.name(), b.name()]),
        Assumption::Invariant(load) => out.put("kind", "invariant_load").put("value", load.name()),
        Assumption::InBounds { subscript, span, size } => out
            .put("kind", "in_bounds")
            .put("subscript", wide(subscript))
            .put("elements", wide(span))
            .put("size", wide(size)),
        Assumption::Conforms(array) => out.put("kind", "conforms").put("array", array.name()),
        Assumption::NonNegative(number) => out.put("kind", "non_negative").put("expression", wide(number)),
        Assumption::Fits(fit) => out
            .put("kind", "fits")
            .put("expression", wide(fit.number))
            .put("bits", Decimal(u128::from(fit.width)))
            .put("signed", fit.sign == Sign::Signed),
        Assumption::AddressFits(access) => match access.touch_number {
            Some(touch) => out.put("kind", "touch_fits").put("touch", touch),
            None => out.put("kind", "address_fits").put("access", access.number),
        },
        Assumption::ErrnoUnread(call) => instruction(out.put("kind", "errno_unread"), call),
        Distinct(Entries::Rows, table) => out.put("kind", "distinct_rows").put("table", table.name()),
        Distinct(Entries::Indices, table) => out.put("kind", "distinct_indices").put("table", table.name()),
        Distinct(Entries::Offsets, table) => out.put("kind", "ascending_offsets").put("table", table.name()),
        Assumption::InOrder(phi) => out.put("kind", "combined_in_order").put("expression", phi.name()),
        Assumption::Returns(call) => instruction(out.put("kind", "returns"), call),
        Assumption::Private(local) => out.put("kind", "private").put("value", local.name()),
        Assumption::NotNan(comparison) => instruction(out.put("kind", "not_nan"), comparison),
    };
    proof(out, how);
}

fn proof(out: &mut Object, proof: Proof) {
    out.put("proved", proof.is_proved())
        .maybe("proved_by_metadata", (proof == Proof::ByMetadata).then_some(true))
        .maybe("proved_by_language", (proof == Proof::ByLanguage).then_some(true));
}
