//! A stretch of code that may be a region, and how expressions read in it.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use crate::sorting::Ordered;
use itertools::Itertools;

use super::assumption::{Assumption, Assumptions};
use super::levels::Node;
use super::{Access, Block, Function, Loop, ScevPredicate, ScevPredicates, Value};
use crate::algebra::{Atom, AtomKind, Atoms, Counter, Expr, Memo, Sign, bits};
use crate::facts::MAX_WIDTH;
use crate::polyhedra::{Integer, Unknown, Unwrapper};

/// One loop, or a row of loops with the code that leads from its entry to each of them.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub struct Scope<'a>(&'a Stretch<'a>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch<'a> {
    pub first: Loop<'a>,
    pub last: Loop<'a>,
    /// Of a block, only the branch at its end belongs to the scope.
    pub entry: Node<'a>,
    since: Counter,
}

impl<'a> Deref for Scope<'a> {
    type Target = Stretch<'a>;

    #[inline]
    fn deref(&self) -> &Stretch<'a> {
        self.0
    }
}

/// Each is made once.
impl PartialEq for Scope<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// No two of one run start with the same loop.
impl Hash for Scope<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.since.of.hash(state);
    }
}

/// An access, seen from a scope around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site<'a> {
    pub scope: Scope<'a>,
    pub access: Access<'a>,
}

impl<'a> Loop<'a> {
    #[inline]
    pub fn site(self, access: Access<'a>) -> Site<'a> {
        Site { scope: Scope::of(self), access }
    }
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn of(l: Loop<'a>) -> Self {
        Scope(l.0.scope.get_or_init(|| Stretch {
            first: l,
            last: l,
            entry: Node::Loop(l),
            since: l.counter(),
        }))
    }

    /// A new scope of several loops.
    pub fn row(first: Loop<'a>, last: Loop<'a>, entry: Node<'a>) -> Self {
        let since = match entry {
            Node::Loop(l) => l.counter(),
            Node::Block(block) => Counter { of: first.id, header: block.time().just_after().just_after() },
        };
        Scope(first.function.algebra.arena().alloc(Stretch { first, last, entry, since }))
    }

    pub fn function(self) -> &'a Function<'a> {
        self.first.function
    }

    /// What varies in this counter varies in the scope.
    pub fn since(self) -> Counter {
        self.since
    }

    /// The loops of the scope around a block, innermost first.
    pub fn loops_at(self, block: Block<'a>) -> impl Iterator<Item = Loop<'a>> {
        block.loops().take_while(move |&l| Some(l) != self.first.parent())
    }

    /// Whether the integer is affine in the counters of those loops, with invariant parameters.
    pub fn is_affine(self, number: Integer<'a>, block: Block<'a>) -> bool {
        number.is_affine(self.since(), &|counter| self.function().natural_loop(counter.of).contains(block))
    }

    /// The values of the scope that an expression names, even those that it assumes to be unchanged.
    pub fn values_in(self, expr: Expr<'a>) -> impl Iterator<Item = Value<'a>> {
        let steady = Counter { header: self.since().header.just_before(), ..self.since() };
        let atoms = if expr.varies_in(steady) { expr.atoms_varying_in(steady) } else { Atoms::new() };
        atoms.into_iter().filter_map(move |atom| match atom.kind() {
            AtomKind::Value(id, _) if atom.varies_in(self.since()) => Some(self.function().value(id)),
            AtomKind::Steady(id, _) => Some(self.function().value(id)),
            _ => None,
        })
    }

    pub fn assumptions(
        self,
        known: Assumptions<'a>,
        more: impl IntoIterator<Item = Assumption<'a>>,
    ) -> Assumptions<'a> {
        known.with(self.function().algebra.arena(), more)
    }
}

/// An answer, and what it rests on.
pub type Provided<'a, T> = (T, Assumptions<'a>);

/// The loads that a scope treats as if they ran once, before it. Loads of one address become one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hoisting<'a> {
    pub scope: Scope<'a>,
    /// Each with the first load of its address. Sorted.
    loads: &'a [(Value<'a>, Provided<'a, Value<'a>>)],
}

/// A scope has one in each relation, so the loads need no hashing.
impl Hash for Hoisting<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.scope.hash(state);
    }
}

type Loads<'a> = [(Value<'a>, Provided<'a, Value<'a>>)];

fn find<'a>(loads: &Loads<'a>, load: Value<'a>) -> Option<Provided<'a, Value<'a>>> {
    loads.binary_search_by_key(&load, |row| row.0).ok().map(|at| loads[at].1)
}

fn hoisted<'a>(scope: Scope<'a>, loads: &Loads<'a>, expr: Expr<'a>) -> Provided<'a, Expr<'a>> {
    let found = scope.values_in(expr).filter_map(|value| find(loads, value)).collect_vec();
    let is_steady = |atom: &Atom<'a>| matches!(atom.kind(), AtomKind::Steady(..));
    if found.is_empty() && !expr.atoms_within(|_| true).iter().any(is_steady) {
        return (expr, Assumptions::NONE);
    }
    let replacement = |atom: Atom<'a>| {
        let value = scope.function().value_behind(atom)?;
        let steady = |(first, _): Provided<'a, Value<'a>>| {
            expr.algebra().atom(AtomKind::Steady(first.id, scope.since()), atom.width())
        };
        let replaced = find(loads, value).map(steady).or_else(|| is_steady(&atom).then(|| value.atom()))?;
        (replaced.as_atom() != Some(atom)).then_some(replaced)
    };
    let assumptions = scope.assumptions(Assumptions::NONE, found.iter().flat_map(|it| it.1.all()));
    (expr.rewritten(&replacement, &Memo::default()), assumptions)
}

impl<'a> Hoisting<'a> {
    /// A pure call is hoisted as a load is, and stands only for itself.
    pub fn new(scope: Scope<'a>, accesses: &[Access<'a>], calls: &[Value<'a>]) -> Self {
        let (mut loads, mut firsts) = (Vec::new(), rustc_hash::FxHashMap::default());
        let plain = accesses.iter().filter(|it| it.by_call.is_none());
        let all =
            plain.map(|it| (it.instruction, Some(it.address))).chain(calls.iter().map(|&it| (it, None)));
        for (value, address) in all.ordered_by(|(it, _)| (it.block().map(Block::time), it.position())) {
            let (first, assumptions) = match address.map(|it| hoisted(scope, &loads, it)) {
                Some((address, assumptions)) => (
                    *firsts.entry((address, value.width(), value.is_pointer())).or_insert(value),
                    assumptions,
                ),
                None => {
                    let needed = value.argument_forms().flat_map(|it| hoisted(scope, &loads, it).1.all());
                    (value, scope.assumptions(Assumptions::NONE, needed))
                }
            };
            let row = (value, (first, scope.assumptions(assumptions, [Assumption::Invariant(first)])));
            loads.insert(loads.partition_point(|row| row.0 < value), row);
        }
        Hoisting { scope, loads: scope.function().algebra.arena().alloc_slice_copy(&loads) }
    }

    /// The load that stands for the value, or else the value itself.
    pub fn stand_in(self, value: Value<'a>) -> Value<'a> {
        find(self.loads, value).map_or(value, |(first, _)| first)
    }

    pub fn hoists(self, load: Value<'a>) -> bool {
        find(self.loads, load).is_some()
    }

    pub fn apply(self, expr: Expr<'a>) -> Provided<'a, Expr<'a>> {
        if self.loads.is_empty() { (expr, Assumptions::NONE) } else { hoisted(self.scope, self.loads, expr) }
    }

    /// Whether an assumption about hoisted loads follows in the block from the given ones: `j < v->n` does from the
    /// loop's own test, if nothing writes `v->n`.
    pub fn implies(self, given: Assumptions<'a>, assumption: Assumption<'a>, block: Block<'a>) -> bool {
        let Some(claims) = assumption.inequalities().filter(|_| !self.loads.is_empty()) else { return false };
        let is_hoisted = |atom: Atom<'a>| match Unknown::from(atom) {
            Unknown::Parameter(x, _) => self.scope.values_in(x).next().is_some(),
            _ => false,
        };
        if claims.iter().all(|claim| claim.all_leaves(&mut |atom| !is_hoisted(atom))) {
            return false;
        }
        let hoist = |atom: Atom<'a>| {
            let Unknown::Parameter(x, sign) = Unknown::from(atom) else { return None };
            let (x, needed) = self.apply(x);
            needed
                .all()
                .all(|it| given.all().contains(&it))
                .then(|| claims[0].of(Unknown::Parameter(x, sign)))
        };
        let constraints = block.constraints().iter().map(|it| it.substituted(&hoist)).collect_vec();
        claims.iter().all(|&claim| block.follows(claim, &constraints))
    }

    /// The same as `apply` for a conditional answer. `None` if it needs a load that is not hoisted.
    pub fn apply_assuming(
        self,
        expr: Expr<'a>,
        assumed: ScevPredicates<'a>,
    ) -> Option<Provided<'a, Expr<'a>>> {
        let (expr, assumptions) = hoisted(self.scope, self.loads, expr);
        let assuming = |known, more| Some(self.scope.assumptions(known, [Assumption::Scev(more)]));
        let assumptions =
            assumed.all().iter().try_fold(assumptions, |assumptions, &assumption| match assumption {
                ScevPredicate::Unchanged(_, load) => {
                    Some(self.scope.assumptions(assumptions, find(self.loads, load)?.1.all()))
                }
                ScevPredicate::NoError(_, call) => {
                    assuming(assumptions, ScevPredicate::NoError(self.scope.first, call))
                }
                ScevPredicate::Definition(_, call) => {
                    assuming(assumptions, ScevPredicate::Definition(self.scope.first, call))
                }
                _ => assuming(assumptions, assumption),
            });
        Some((expr, assumptions?))
    }
}

impl<'a> Scope<'a> {
    /// The expression as a true integer, read with the sign; or, with none, one that wraps to it.
    /// `None` if it names a value that varies.
    pub fn read(
        self,
        (expr, assumptions): Provided<'a, Expr<'a>>,
        sign: Option<Sign>,
        place: Node<'a>,
    ) -> Option<Provided<'a, Integer<'a>>> {
        if expr.is_nameless() || !expr.is_free_of_values_in(self.since()) {
            return None;
        }
        if let Some(number) = expr.signed_constant().filter(|&it| it >= 0 || sign != Some(Sign::Unsigned)) {
            return Some((Integer::new(expr.algebra(), number), assumptions));
        }
        // A number that only has to wrap to the expression can take the constant as it is.
        let (terms, constant) = match (sign, expr.without_constant()) {
            (None, Some(terms)) => (terms, bits::signed(expr.constant_term(), expr.width())),
            _ => (expr, 0),
        };
        let mut known = self.function().constraints.unwrapped.borrow_mut();
        let key = (terms, sign, place, self.since().header);
        let unwrap = || self.function().unwatched(|| self.unwrapped(terms, sign, place));
        let (number, assumed) = *known.entry(key).or_insert_with(unwrap);
        Some((
            number.plus(constant),
            if assumptions.is_empty() { assumed } else { self.assumptions(assumptions, assumed.all()) },
        ))
    }

    fn unwrapped(self, expr: Expr<'a>, sign: Option<Sign>, place: Node<'a>) -> Provided<'a, Integer<'a>> {
        let (known, block) = match place {
            Node::Block(block) => (block.known(), block),
            Node::Loop(entered) => (entered.known(), entered.header()),
        };
        let read = |wraps_below| {
            let mut unwrapper = Unwrapper::new(&known, self.since(), wraps_below);
            let number = match sign {
                Some(sign) => unwrapper.exact(expr, sign),
                None => unwrapper.congruent(expr, Sign::Signed),
            };
            (number, self.assumptions(Assumptions::NONE, unwrapper.assumed.into_iter().map(Assumption::Fits)))
        };
        // What is sure to wrap is read with a remainder, as narrow arithmetic is.
        Some(read(self.function().int_width()))
            .filter(|found| found.1.all().all(|it| it.can_hold_in(block)))
            .unwrap_or_else(|| read(MAX_WIDTH / 2 + 1))
    }
}
