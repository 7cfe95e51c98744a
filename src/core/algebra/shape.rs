//! An expression as a tree of recurrences, sums and products, the way people and analysts' rules see it.

use smallvec::SmallVec;

use super::expr::{Atom, AtomKind, Counter, Expr};

pub type Operands<'a> = SmallVec<[Expr<'a>; 3]>;

/// The top of the tree.
pub enum Shape<'a> {
    Constant(u128),
    /// Never a binomial: that is a recurrence.
    Atom(Atom<'a>),
    /// The start and the differences, none of which varies in the loop.
    Recurrence(Counter, Operands<'a>),
    /// Two or more operands, a constant first.
    Sum(Operands<'a>),
    /// A coefficient times factors.
    Product(u128, Operands<'a>),
}

impl<'a> Expr<'a> {
    pub fn shape(self) -> Shape<'a> {
        if let Some(constant) = self.constant() {
            return Shape::Constant(constant);
        }
        match (self.latest_counter(), self.as_atom()) {
            (Some(counter), _) => match self.differences(counter) {
                Some(differences) => Shape::Recurrence(counter, differences),
                None => self.beside_recurrence(counter),
            },
            (None, Some(atom)) => Shape::Atom(atom),
            (None, None) => self.factored().unwrap_or_else(|| Shape::Sum(self.summands())),
        }
    }

    /// Of the counters among the terms' factors, that of the innermost or last loop.
    pub fn latest_counter(self) -> Option<Counter> {
        let counters = self.atoms().filter_map(|atom| match atom.kind() {
            AtomKind::Binomial(counter, _) => Some(counter),
            _ => None,
        });
        counters.max_by_key(|counter| counter.header)
    }

    /// Keeps the terms that form a recurrence together, and apart from those that vary otherwise.
    fn beside_recurrence(self, counter: Counter) -> Shape<'a> {
        let summands = self.summands();
        if summands.len() == 1 {
            return self.factored().expect("a single term is a product");
        }
        let (regular, mut rest): (Operands<'a>, Operands<'a>) =
            summands.into_iter().partition(|summand| summand.differences(counter).is_some());
        rest.insert_many(0, regular.into_iter().reduce(|a, b| a + b));
        Shape::Sum(rest)
    }

    fn summands(self) -> Operands<'a> {
        let constant = (self.constant_term() != 0).then(|| self.number(self.constant_term()));
        let term = |term| self.algebra().polynomial(self.width(), 0, std::slice::from_ref(term));
        constant.into_iter().chain(self.terms().iter().map(term)).collect()
    }

    /// a*b + a*c = a * (b + c)
    fn factored(self) -> Option<Shape<'a>> {
        let (first, others) = self.terms().split_first().filter(|_| self.constant_term() == 0)?;
        if others.is_empty() {
            return Some(Shape::Product(
                first.coefficient,
                self.atoms().map(|atom| self.lift(atom)).collect(),
            ));
        }
        let common =
            *first.factors.iter().find(|atom| others.iter().all(|term| term.factors.contains(atom)))?;
        let mut rest = self.sum_from(0);
        for term in self.terms() {
            let mut factors = term.factors.to_vec();
            factors.remove(factors.iter().position(|&atom| atom == common)?);
            rest.add(term.coefficient, self.product_of(1, &factors));
        }
        Some(Shape::Product(1, [self.lift(common), rest.finish()].into_iter().collect()))
    }
}
