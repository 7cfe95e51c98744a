//! Puts a call's touches in place of the effects that are declared of it.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::algebra::Sign;
use crate::call::{Call, EFFECTS};
use crate::facts::{BinaryOp, CallTouch, Effect, Flag, MAX_WIDTH, Memory, Type, UnaryOp, Value, Width};
use crate::globals::global;
use crate::inform::{Informant, Purpose};
use crate::summary::{Behaviour, Extent, Input, Origin, Polynomial, Root, Span, Summary, Touch, Trail};

/// A pointer, the span from it, and the length.
type Bytes = (Value, Span, Option<Value>, /* fills */ bool);

impl Informant<'_> {
    pub fn add_effects(&mut self, call: Call<'_>, behaviours: &[Behaviour], is_assumed: bool) {
        let (value, has) = (Value(call.site.statement), |it: Behaviour| behaviours.contains(&it));
        if !is_assumed && !has(Behaviour::MayNotReturn) && !has(Behaviour::MayFail) {
            self.returning.insert(value);
        }
        // A callee that reads anywhere reaches the caller's own objects only through its arguments.
        if call.site.is_in_loop
            && !is_assumed
            && call.bounding(Effect::Write).is_some()
            && call.bounding(Effect::Read).is_none()
        {
            self.replaced.insert((value, Memory::Arguments, Effect::Read));
            for (root, effect, span) in call.touches().filter(|it| it.1 == Effect::Read) {
                let base = self.may_change(call, root).then(|| self.root(call, root)).flatten();
                self.push_touches(call, effect, base.map(|it| (it, span, None, false)), &Trail::new());
            }
        }
        for (effect, summary) in EFFECTS.into_iter().filter_map(|it| Some((it, call.bounding(it)?))) {
            let is_wanted = |it: &&Touch| {
                it.effect == effect && call.declared.allows(it.root, effect) && self.may_change(call, it.root)
            };
            let touches = summary.touches.iter().filter(is_wanted).collect_vec();
            // Outside loops, only writes are followed.
            if !self.is_placed(call) && (is_assumed || effect == Effect::Read && !touches.is_empty()) {
                continue;
            }
            let state = (!has(Behaviour::state(effect))).then_some(Memory::Inaccessible);
            let replaced =
                [Memory::Arguments, Memory::Other].into_iter().chain(state).filter(|_| !is_assumed);
            self.replaced.extend(replaced.map(|memory| (value, memory, effect)));
            touches
                .chunk_by(|a, b| a.root == b.root)
                .for_each(|alike| self.add_touches(call, summary, alike));
        }
    }

    /// Whether each touch of the call gets a pointer and a length of its own.
    fn is_placed(&self, call: Call<'_>) -> bool {
        call.site.is_in_loop || self.purpose == Purpose::Summary
    }

    /// Not so a constant, or the null that stands for an argument which the callee is to leave alone.
    fn may_change(&self, call: Call<'_>, root: Root) -> bool {
        let passed = call.site.pointers().find(|it| Root::Argument(it.0) == root).map(|it| it.1);
        let origin = passed.or(matches!(root, Root::Global(_)).then_some(Origin::Outside(root)));
        let symbol = origin.and_then(global).map(|id| &self.linked.symbols[id as usize]);
        origin.is_some_and(|it| it != Origin::Null)
            && !symbol.is_some_and(|it| it.is_constant || it.is_never_written)
    }

    fn root(&mut self, call: Call<'_>, root: Root) -> Option<Value> {
        match root {
            Root::Argument(position) => self.argument(call.site.statement, position),
            Root::Global(id) => self.global(id),
        }
    }

    /// They have one root and one effect.
    fn add_touches(&mut self, call: Call<'_>, summary: &Summary, alike: &[&Touch]) {
        let (&Touch { root, effect, .. }, is_placed) = (alike[0], self.is_placed(call));
        let Some(base) = self.root(call, root) else { return };
        let trail = if is_placed { self.linked.touch_trail(call.site, alike[0]) } else { Trail::new() };
        let extents = summary.extents.iter().filter(|it| is_placed && (it.root, it.effect) == (root, effect));
        let closer: Option<Vec<_>> = extents.map(|it| self.extent(call, base, it)).collect();
        let all = closer
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| alike.iter().map(|it| self.span(base, it.span, is_placed)).collect());
        self.ground_touch(call, root, effect, &trail);
        self.push_touches(call, effect, all, &trail);
    }

    fn push_touches(
        &mut self,
        call: Call<'_>,
        effect: Effect,
        all: impl IntoIterator<Item = Bytes>,
        trail: &Trail,
    ) {
        let call = Value(call.site.statement);
        let touch = |(pointer, span, length, fills): Bytes| CallTouch {
            fills,
            call,
            effect,
            pointer,
            span,
            length,
            trail: trail.clone(),
        };
        self.editor.facts.added.touches.extend(all.into_iter().map(touch));
    }

    fn span(&mut self, base: Value, span: Span, is_placed: bool) -> Bytes {
        let Some(start) = span.start.filter(|_| is_placed) else { return (base, span, None, false) };
        let pointer = if start == 0 { base } else { self.editor.gep(base, &[Flag::Nusw], start.into(), &[]) };
        let length = span.size().map(|it| self.editor.constant(Type::Integer(MAX_WIDTH), it.into()));
        (pointer, Span::from_pointer(span.size()), length, false)
    }

    fn extent(&mut self, call: Call<'_>, base: Value, extent: &Extent) -> Option<Bytes> {
        let (Extent { start, length, scale, .. }, width) = (extent, self.editor.type_of(base)?.width());
        let constant = |x: &Polynomial| x.iter().filter(|it| it.1.is_empty()).map(|it| it.0).sum::<i128>();
        let index =
            start.iter().filter(|it| !it.1.is_empty()).map(|it| (it.0 / i128::from(*scale), it.1.clone()));
        let terms = match index.collect_vec() {
            index if index.is_empty() => None,
            index => Some((self.polynomial(call, &index, width)?, *scale)),
        };
        let pointer = match (constant(start), terms) {
            (0, None) => base,
            (offset, _) => self.editor.gep(base, &[Flag::Nusw], offset, terms.as_slice()),
        };
        let size =
            u64::try_from(constant(length).max(0)).ok().filter(|_| length.iter().all(|it| it.1.is_empty()));
        Some((
            pointer,
            Span::from_pointer(size),
            Some(self.polynomial(call, length, MAX_WIDTH)?),
            extent.fills,
        ))
    }

    /// With the number of bits that it has before it is extended.
    fn factor(
        &mut self,
        call: Call<'_>,
        (input, sign): (Input, Sign),
        width: Width,
    ) -> Option<(Value, Width)> {
        let value = match input {
            Input::Argument(position) => self.argument(call.site.statement, position)?,
            Input::Cell(cell) => self.held(cell, call.site.statement)?,
        };
        let (own, op) = (
            self.editor.type_of(value)?.width(),
            if sign == Sign::Signed { UnaryOp::Sext } else { UnaryOp::Zext },
        );
        match own.cmp(&width) {
            Ordering::Less => Some((self.editor.unary(Type::Integer(width), op, &[], value), own)),
            Ordering::Equal => Some((value, own)),
            Ordering::Greater => None,
        }
    }

    /// In the greatest width it is the true number, or there is none. In any other it may wrap.
    fn polynomial(&mut self, call: Call<'_>, terms: &Polynomial, width: Width) -> Option<Value> {
        let (of, mut products, mut bits) = (Type::Integer(width), Vec::new(), 0);
        for (coefficient, inputs) in terms {
            let factors: Vec<_> =
                inputs.iter().map(|&it| self.factor(call, it, width)).collect::<Option<_>>()?;
            let own = coefficient.unsigned_abs().max(1).ilog2()
                + 1
                + factors.iter().map(|it| u32::from(it.1)).sum::<u32>();
            bits = own.max(bits);
            products.push((*coefficient, factors));
        }
        let is_exact = bits + (terms.len() as u32) < width.into();
        let (flags, editor) = (if is_exact { &[Flag::Nsw][..] } else { &[] }, &mut self.editor);
        let mut sum = editor.constant(of, 0);
        for (at, (coefficient, factors)) in products.into_iter().enumerate() {
            let first = editor.constant(of, coefficient as u128);
            let product = factors
                .into_iter()
                .fold(first, |product, it| editor.binary(of, BinaryOp::Mul, flags, [it.0, product]));
            sum = if at == 0 { product } else { editor.binary(of, BinaryOp::Add, flags, [sum, product]) };
        }
        (is_exact || width < MAX_WIDTH).then_some(sum)
    }
}
