//! Each value as a canonical polynomial, with the header phis that are recurrences solved.

use itertools::Itertools;
use loopfacts_analysis::{FirstRound, MAX_SOLVING_PASSES};
use loopfacts_core::algebra::Sign::{Signed, Unsigned};
use loopfacts_core::algebra::{AtomKind, Comparison, Expr};
use loopfacts_core::facts::BinaryOp::{Add, Mul, Shl, Smax, Sub, Xor};
use loopfacts_core::facts::{self, Attribute, BinaryOp, Flag, Predicate, UnaryOp};
use loopfacts_core::model::{CastedValue, Edge, Function, Loop, Value, View, rows_with};
use loopfacts_rules::recurrences::{MAX_LOOPS_IN_ROWS, MAX_ROW, MAX_START};
use rustc_hash::FxHashMap;

use super::Definitions;
use super::definitions::Definition;
use super::identities::{extreme, is_arithmetic, sign_of_zext};

struct Evolver<'a> {
    function: &'a Function<'a>,
    definitions: Definitions<'a>,
    wrapped: Vec<Option<Expr<'a>>>,
    wide: FxHashMap<CastedValue<'a>, Expr<'a>>,
    /// The casts of header phis that have been met.
    phis: Vec<CastedValue<'a>>,
    /// For each header phi, the places that it has in rows of loops that resume one counter, as bits.
    places: FxHashMap<Value<'a>, u8>,
}

/// A cast of a header phi, with the open forms of its inputs.
struct Unsolved<'a> {
    of: Loop<'a>,
    casted: CastedValue<'a>,
    is_named: bool,
    inputs: Vec<(Edge<'a>, Value<'a>, Expr<'a>)>,
}

/// Each scalar with its closed form.
pub fn run<'a>(round: &FirstRound<'a>) -> Vec<(Value<'a>, Expr<'a>)> {
    let function = round.function;
    let mut evolver = Evolver {
        function,
        definitions: Definitions::of(round),
        wrapped: vec![None; function.facts.value.len()],
        wide: FxHashMap::default(),
        phis: Vec::new(),
        places: FxHashMap::default(),
    };
    let scalars = function.live_values().filter(|value| value.is_scalar());
    let forms = scalars.map(|value| (value, evolver.form(value.wrapped()))).collect_vec();
    let mut unsolved = Vec::new();
    while let Some(casted) = evolver.phis.pop() {
        unsolved.push(evolver.unsolved(casted));
    }
    for _ in 0..MAX_SOLVING_PASSES {
        let mut solutions = Vec::new();
        unsolved.retain(|phi| {
            phi.solution()
                .zip(phi.casted.opaque().as_atom())
                .map(|(it, atom)| solutions.push((atom, it)))
                .is_none()
        });
        if !function.solve(&solutions) {
            break;
        }
    }
    forms.into_iter().map(|(value, form)| (value, value.closed_here(form))).collect()
}

impl<'a> Evolver<'a> {
    fn form(&mut self, casted: CastedValue<'a>) -> Expr<'a> {
        let (value, is_wrapped) = (casted.value, casted.view == View::Wrapped);
        if let Some(known) =
            if is_wrapped { self.wrapped[value.id.index()] } else { self.wide.get(&casted).copied() }
        {
            return known;
        }
        let own = self.own_form(casted).filter(|form| !form.is_too_large());
        if is_wrapped {
            return *self.wrapped[value.id.index()].insert(own.unwrap_or_else(|| value.atom()));
        }
        let form = own.unwrap_or_else(|| casted.fit(self.form(value.wrapped())));
        self.wide.insert(casted, form);
        form
    }

    fn plain(&mut self, id: facts::Value) -> Expr<'a> {
        self.form(self.function.value(id).wrapped())
    }

    fn own_form(&mut self, casted: CastedValue<'a>) -> Option<Expr<'a>> {
        let (value, function) = (casted.value, self.function);
        match self.definitions.get(value) {
            Definition::Opaque => None,
            Definition::HeaderPhi => {
                self.phis.push(casted);
                None
            }
            Definition::Binary(op, x, y) => self.binary(
                casted,
                if value.has(Flag::Disjoint) { Add } else { op },
                function.value(x),
                function.value(y),
            ),
            Definition::Unary(op, x) => self.unary(casted, op, function.value(x)),
            Definition::Compare(predicate, x, y) => {
                value.innermost_loop().filter(|_| casted.view == View::Wrapped)?;
                let (x, y) = (self.plain(x), self.plain(y));
                (value.is_steady(x) && value.is_steady(y)).then(|| x.compared(predicate, y))
            }
            Definition::Gep(base, offset) => {
                let is_true_address =
                    || value.has(Flag::Nusw) && value.indices().all(|it| it.0.width() <= value.width());
                if matches!(casted.view, View::Wide(sign, _) if sign == Signed || !is_true_address()) {
                    return None;
                }
                let (start, width) =
                    (self.form(function.value(base).read(casted.view)).plus(offset), casted.width());
                Some(value.indices().fold(start, |sum, (index, scale)| {
                    sum.plus_scaled(scale.into(), self.form(index.widened(Signed, width)).truncated(width))
                }))
            }
            Definition::Merge => value
                .operands()
                .map(|x| self.form(x.read(casted.view)))
                .collect_vec()
                .into_iter()
                .all_equal_value()
                .ok(),
            Definition::Choice(condition, x, y) => self.choice(casted, function.value(condition), [x, y]),
        }
    }

    fn binary(
        &mut self,
        casted: CastedValue<'a>,
        op: BinaryOp,
        x: Value<'a>,
        y: Value<'a>,
    ) -> Option<Expr<'a>> {
        let value = casted.value;
        let View::Wide(sign, width) = casted.view else {
            let (a, b) = (self.form(x.wrapped()), self.form(y.wrapped()));
            let is_worth_it = is_arithmetic(op, x, y) || value.is_steady(a) && value.is_steady(b);
            return (is_worth_it && !a.is_nameless()).then(|| a.apply(op, b));
        };
        let is_exact = matches!(op, Add | Sub | Mul | Shl)
            && (value.holds(sign.no_wrap_flag()) || value.holds(Flag::Disjoint));
        let is_complement = op == Xor && sign == Signed && y.signed_constant() == Some(-1);
        if !is_exact && !is_complement && op != sign.min_op() && op != sign.max_op() {
            return None;
        }
        let (a, b) = (
            self.form(x.widened(sign, width)),
            self.form(y.widened(if op == Shl { Unsigned } else { sign }, width)),
        );
        (!a.is_nameless()).then(|| a.apply(op, b))
    }

    fn unary(&mut self, casted: CastedValue<'a>, op: UnaryOp, x: Value<'a>) -> Option<Expr<'a>> {
        let value = casted.value;
        let inner = match op {
            UnaryOp::Abs if casted.view == View::Wrapped => {
                return Some(self.form(x.wrapped())).map(|x| x.apply(Smax, -x));
            }
            UnaryOp::Sext => Signed,
            UnaryOp::Zext => sign_of_zext(value, x),
            UnaryOp::Trunc | UnaryOp::Ptrtoint | UnaryOp::Inttoptr | UnaryOp::Copy => Unsigned,
            UnaryOp::Freeze if x.is(Attribute::Noundef) || x.constant().is_some() => Unsigned,
            _ => return None,
        };
        let sign = match casted.view {
            View::Wrapped => inner,
            View::Wide(outer, _) if value.width() > x.width() => {
                Some(inner).filter(|_| inner == outer || inner == Unsigned || value.has(Flag::Nneg))?
            }
            View::Wide(outer, _) => {
                Some(outer).filter(|_| value.width() == x.width() || value.holds(outer.no_wrap_flag()))?
            }
        };
        Some(casted.fit(self.form(x.widened(sign, casted.width()))))
    }

    fn choice(
        &mut self,
        casted: CastedValue<'a>,
        condition: Value<'a>,
        arms: [facts::Value; 2],
    ) -> Option<Expr<'a>> {
        let (value, [x, y]) =
            (casted.value, arms.map(|arm| self.form(self.function.value(arm).read(casted.view))));
        let test = match condition.comparison() {
            Some(test) => test.map(|side| {
                self.form(side.widened(test.predicate.sign().unwrap_or(Unsigned), casted.width()))
            }),
            None => {
                Comparison::new(self.form(condition.wrapped()), Predicate::Ne, condition.atom().number(0))
            }
        };
        let is_steady = value.innermost_loop().is_some()
            && [test.left, test.right, x, y].into_iter().all(|it| value.is_steady(it));
        let bit = || test.left.compared(test.predicate, test.right).resized(Unsigned, casted.width());
        match () {
            _ if x == y => Some(x),
            _ if [test.left, test.right, x, y].iter().any(|it| it.is_nameless()) => None,
            _ => extreme(test, x, y).or_else(|| is_steady.then(|| y + bit() * (x - y))),
        }
    }

    fn inputs(&self, phi: Value<'a>) -> impl Iterator<Item = (Edge<'a>, Value<'a>)> + use<'a> {
        let (function, header) = (self.function, phi.block().expect("a phi has a block"));
        let rows = rows_with(&function.facts.phi_input, phi.id, |row| row.0).iter();
        rows.map(move |row| (function.block(row.1).to(header), function.value(row.2)))
            .filter(|it| it.0.from.is_reachable())
    }

    /// The phis of finished loops that this one starts from.
    fn resumed(&mut self, phi: Value<'a>) -> Vec<Value<'a>> {
        let (function, l) = (self.function, phi.innermost_loop().expect("a header is in its loop"));
        let starts = self
            .inputs(phi)
            .filter(|it| !l.contains(it.0.from))
            .map(|it| self.form(it.1.wrapped()))
            .collect_vec();
        let values = starts
            .into_iter()
            .flat_map(|it| it.atoms_within(|_| true))
            .filter_map(|atom| function.value_of(atom));
        let has_ended = |it: &Value<'a>| it.innermost_loop().is_some_and(|ended| !ended.contains(l.header()));
        values
            .filter(|it| matches!(self.definitions.get(*it), Definition::HeaderPhi) && has_ended(it))
            .collect()
    }

    fn places(&mut self, phi: Value<'a>) -> u8 {
        if let Some(&known) = self.places.get(&phi) {
            return known;
        }
        let before = self
            .resumed(phi)
            .into_iter()
            .map(|earlier| self.places(earlier).max(1))
            .fold(0, |all, more| all | more);
        let places = (before << 1 | before >> (MAX_ROW - 1)) & ((1 << MAX_ROW) - 1);
        self.places.insert(phi, places);
        places
    }

    fn unsolved(&mut self, casted: CastedValue<'a>) -> Unsolved<'a> {
        let inputs =
            self.inputs(casted.value).map(|(edge, x)| (edge, x, self.form(x.read(casted.view)))).collect();
        let of = casted.value.innermost_loop().expect("a header is in its loop");
        let is_named = match self.function.flow.loops.len() {
            ..=MAX_LOOPS_IN_ROWS => self.places(casted.value) & 1 != 0,
            _ => !self.resumed(casted.value).is_empty(),
        };
        Unsolved { of, casted, is_named, inputs }
    }
}

impl<'a> Unsolved<'a> {
    fn solution(&self) -> Option<Expr<'a>> {
        let (l, casted, k) = (self.of, self.casted, self.of.counter());
        let entry = |&(_, x, form): &(Edge<'a>, Value<'a>, Expr<'a>)| match l.closed(form) {
            start if self.is_named || start.size() > MAX_START && !start.is_nameless() => {
                casted.fit(x.sealed_atom())
            }
            start => start,
        };
        let start =
            self.inputs.iter().filter(|it| !l.contains(it.0.from)).map(entry).all_equal_value().ok()?;
        let back = self.inputs.iter().filter(|it| l.contains(it.0.from));
        let next =
            back.map(|&(edge, _, form)| l.closed(edge.decided(form, Edge::guards))).all_equal_value().ok()?;
        if start.is_too_large() || next.is_too_large() {
            return None;
        }
        let summed = || Some(start + (next - l.closed(casted.opaque())).summed_over(k)?);
        let delayed = || next.delayed(k).filter(|it| it.1 == start).map(|it| it.0);
        let through_cast = || {
            let (View::Wrapped, AtomKind::Extension(sign, narrow)) = (casted.view, next.kind()?) else {
                return None;
            };
            let first = start.truncated(narrow.width());
            let survives = first.resized(sign, casted.width()) == start
                || l.known().range(start).fits(sign, narrow.width());
            let sum =
                (narrow - casted.opaque().truncated(narrow.width())).summed_over(k).filter(|_| survives)?;
            Some((first + sum).resized(sign, casted.width()))
        };
        summed().or_else(delayed).or_else(through_cast).filter(|it| !it.is_too_large())
    }
}
