//! Makes each expression once.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::BuildHasher;
use std::mem::ManuallyDrop;

use bumpalo::Bump;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::bits;
use super::expr::{Atom, AtomKind, AtomNode, Counter, Expr, Node, Term, Time};
use crate::facts::Width;

/// Expressions with their hashes. It lies in the arena, and so needs no dropping.
type Table<'a> = RefCell<ManuallyDrop<HashTable<(u64, Expr<'a>), &'a Bump>>>;

/// The interner of one function's expressions.
pub struct Algebra<'a> {
    arena: &'a Bump,
    /// Those without a constant, by their fingerprints. An atom on its own is not here.
    sums: Table<'a>,
    /// The others, by their constants and sums.
    shifted: Table<'a>,
    atoms: Table<'a>,
    /// The first atom of each value, which is mostly its only one.
    values: &'a [Cell<Option<Atom<'a>>>],
    /// The latest result under each hash. Unrolled code makes the same sums again and again.
    recent: &'a [Cell<Option<(Operation<'a>, Expr<'a>)>>],
}

/// On sums without a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation<'a> {
    PlusScaled(Expr<'a>, i64, Expr<'a>),
    Times(Expr<'a>, i64),
    Coefficient(Expr<'a>, Counter, u8),
}

fn address(expr: Expr<'_>) -> usize {
    std::ptr::from_ref(expr.0).addr()
}

/// The expression that has the hash and passes the test, or else a new one.
#[inline]
fn interned<'a>(
    table: &Table<'a>,
    hash: u64,
    is_same: impl Fn(Expr<'a>) -> bool,
    make: impl FnOnce() -> Expr<'a>,
) -> Expr<'a> {
    let mut table = table.borrow_mut();
    match table.find(hash, |it| it.0 == hash && is_same(it.1)) {
        Some(found) => found.1,
        None => table.insert_unique(hash, (hash, make()), |it| it.0).get().1,
    }
}

impl<'a> Algebra<'a> {
    pub fn new(arena: &'a Bump, values: usize) -> Self {
        let table =
            |capacity: usize| RefCell::new(ManuallyDrop::new(HashTable::with_capacity_in(capacity, arena)));
        Algebra {
            arena,
            sums: table(values / 4),
            shifted: table(values / 2),
            atoms: table(values / 8),
            values: arena.alloc_slice_fill_default(values),
            recent: arena.alloc_slice_fill_default((values / 8).next_power_of_two().clamp(4, 1024)),
        }
    }

    pub fn arena(&self) -> &'a Bump {
        self.arena
    }

    #[inline]
    pub(super) fn remembered(&self, operation: Operation<'a>, work: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
        let hash = FxBuildHasher.hash_one(match operation {
            Operation::PlusScaled(x, scale, y) => (address(x), address(y) ^ scale as usize),
            Operation::Times(x, scale) => (address(x), scale as usize),
            Operation::Coefficient(x, counter, order) => {
                (address(x), !(counter.header.0 as usize) ^ usize::from(order))
            }
        });
        let latest = &self.recent[hash as usize & (self.recent.len() - 1)];
        let result = latest.get().filter(|it| it.0 == operation).map_or_else(work, |it| it.1);
        latest.set(Some((operation, result)));
        result
    }

    #[inline]
    pub fn constant(&'a self, bits: u128, width: Width) -> Expr<'a> {
        self.shifted(None, bits & bits::mask(width), width)
    }

    pub fn atom(&'a self, kind: AtomKind<'a>, width: Width) -> Expr<'a> {
        let is_same = |atom: Atom<'a>| atom.kind() == kind && atom.width() == width;
        if let AtomKind::Value(value, _) = kind
            && let Some(first) = self.values.get(value.index())
        {
            let atom = first.get().unwrap_or_else(|| self.new_atom(kind, width));
            first.set(Some(atom));
            if is_same(atom) {
                return atom.as_expr();
            }
        }
        let hash = FxBuildHasher.hash_one((width, kind));
        interned(&self.atoms, hash, |it| it.atoms().all(is_same), || self.new_atom(kind, width).as_expr())
    }

    fn new_atom(&'a self, kind: AtomKind<'a>, width: Width) -> Atom<'a> {
        let (time, size) = match kind {
            AtomKind::Value(_, time) => (time, 1),
            AtomKind::Nameless(_) => (Time::default(), u32::MAX),
            AtomKind::Steady(_, counter) => (counter.header.just_before(), 1),
            AtomKind::Binomial(counter, _) => (counter.header, 1),
            AtomKind::Extension(_, x) | AtomKind::Truncation(x) => (x.time(), x.size().saturating_add(1)),
            AtomKind::Operation(_, x, y) => (x.time().max(y.time()), x.size().saturating_add(y.size())),
        };
        let fingerprint = match kind {
            AtomKind::Value(value, _) => u64::from(value.0),
            _ => FxBuildHasher.hash_one((width, kind)) | 1 << 63,
        };
        let as_expr = OnceCell::new();
        let atom = Atom(self.arena.alloc(AtomNode { kind, width, time, size, fingerprint, as_expr }));
        let terms = &*self.arena.alloc([Term { coefficient: 1, factors: self.arena.alloc([atom]) }]);
        atom.0.as_expr.get_or_init(|| self.new_sum(width, terms, fingerprint_of(width, 0, terms)));
        atom
    }

    /// The terms must be in ascending order of their factors, with reduced coefficients.
    pub(super) fn polynomial(&'a self, width: Width, constant: u128, terms: &[Term<'a>]) -> Expr<'a> {
        let sum = match terms {
            [] => return self.constant(constant, width),
            [Term { coefficient: 1, factors: [atom] }] => atom.as_expr(),
            _ => {
                let hash = fingerprint_of(width, 0, terms);
                let make = || self.new_sum(width, self.arena.alloc_slice_copy(terms), hash);
                interned(&self.sums, hash, |it| it.width() == width && it.terms() == terms, make)
            }
        };
        sum.with_constant_term(constant)
    }

    fn new_sum(&'a self, width: Width, terms: &'a [Term<'a>], fingerprint: u64) -> Expr<'a> {
        let (mut time, mut size) = (Time::default(), 1u32);
        for atom in terms.iter().flat_map(|term| term.factors) {
            (time, size) = (time.max(atom.0.time), size.saturating_add(atom.0.size));
        }
        let (constant, without_constant) = (0, None);
        Expr(self.arena.alloc(Node {
            constant,
            terms,
            without_constant,
            algebra: self,
            width,
            time,
            size,
            fingerprint,
        }))
    }

    fn shifted(&'a self, sum: Option<Expr<'a>>, constant: u128, width: Width) -> Expr<'a> {
        let hash =
            FxBuildHasher.hash_one((sum.map_or(width.into(), address), (constant ^ constant >> 61) as u64));
        let is_same =
            |it: Expr<'a>| (it.constant_term(), it.0.without_constant, it.width()) == (constant, sum, width);
        interned(&self.shifted, hash, is_same, || {
            let (terms, time, size) =
                sum.map_or((&[][..], Time::default(), 1), |it| (it.terms(), it.time(), it.size()));
            let fingerprint = fingerprint_of(width, constant, terms);
            let without_constant = sum;
            Expr(self.arena.alloc(Node {
                constant,
                terms,
                without_constant,
                algebra: self,
                width,
                time,
                size,
                fingerprint,
            }))
        })
    }
}

fn fingerprint_of(width: Width, constant: u128, terms: &[Term<'_>]) -> u64 {
    FxBuildHasher.hash_one((width, constant, terms))
}

impl<'a> Expr<'a> {
    /// The same terms, and this constant.
    #[inline]
    pub(super) fn with_constant_term(self, constant: u128) -> Expr<'a> {
        match (constant & bits::mask(self.width()), self.without_constant()) {
            (constant, _) if constant == self.constant_term() => self,
            (0, Some(sum)) => sum,
            (constant, sum) => self.algebra().shifted(sum, constant, self.width()),
        }
    }
}
