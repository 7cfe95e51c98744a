//! Random nests that are nearly parallel: reductions and their look-alikes, work arrays, and rows that just overlap.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::language::Index::{Number, Variable};
use super::language::Op::{Add, Mul, Sub};
use super::language::*;

struct Generator<'r> {
    rng: &'r mut ChaCha8Rng,
    sites: Site,
    counters: Vec<Name>,
    /// The length of the arrays' rows.
    row: Index,
    indices: Arithmetic,
    depth: usize,
    /// A variable step, unless rows are so long that the inputs could not match them.
    step: Index,
    /// Every inner loop walks down a column, so that an interchange is offered.
    is_transposed: bool,
}

pub fn program(rng: &mut ChaCha8Rng) -> Program {
    use Arithmetic::{Double, Signed, Wrapping};
    let indices = *[Signed, Signed, Signed, Wrapping].choose(rng).unwrap();
    let depth = *[1, 1, 2, 2, 2, 3].choose(rng).unwrap();
    let rows = [(Variable("m"), Variable("k")), (Index::Reload, Variable("k")), (Number(20), Number(2))];
    let (row, step) = rows[*[0, 0, 1, 2].choose(rng).unwrap()].clone();
    let is_transposed = depth > 1 && rng.random_bool(0.4);
    let mut it = Generator { rng, sites: 0, counters: Vec::new(), row, indices, depth, step, is_transposed };
    let mut body = vec![
        Statement::SetIndex("q", Number(0)),
        Statement::Clear(it.at("t", Number(0)), Number(LOCAL_CELLS)),
    ];
    body.extend(
        [("x", 0), ("y", 1)].map(|(name, at)| Statement::Set(name, Data::Load(it.at("out", Number(at))))),
    );
    body.push(it.nest(depth));
    let results = [Data::Variable("x"), Data::Variable("y"), it.local(0), it.local(1)];
    for (at, result) in (0..).zip(results) {
        body.extend(it.rng.random_bool(0.7).then(|| Statement::Store(it.at("out", Number(at)), result)));
    }
    let data = it.pick(&[Wrapping, Signed, Double, Double]);
    Program { data, indices, is_restrict: it.rng.random_bool(0.5), body }
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(self.rng).unwrap().clone()
    }

    fn site(&mut self) -> Site {
        self.sites += 1;
        self.sites
    }

    fn at(&mut self, array: Name, index: Index) -> Cell {
        Cell { site: self.site(), array, index }
    }

    fn local(&mut self, index: i64) -> Data {
        Data::Load(self.at("t", Number(index)))
    }

    fn load(&mut self, cell: &Cell) -> Data {
        Data::Load(self.at(cell.array, cell.index.clone()))
    }

    fn counter(&mut self) -> Index {
        Variable(self.pick(&self.counters.clone()))
    }

    fn subscript(&mut self, counter: Name) -> Index {
        let counter = Variable(counter);
        match self.rng.random_range(0..24) {
            0 if self.indices == Arithmetic::Signed => counter.with(Sub, Number(1)),
            1 => counter.with(Add, Number(1)),
            2 => counter.with(Add, Variable("k")),
            3 => counter.with(Mul, self.pick(&[self.step.clone(), Number(2)])),
            _ => counter,
        }
    }

    fn cell(&mut self, array: Name) -> Cell {
        let (outermost, innermost) = (self.counters[0], self.counters[self.counters.len() - 1]);
        let orders = [[outermost, innermost], [innermost, outermost]];
        let [row, column] = self.pick(&orders[usize::from(self.is_transposed)..]);
        let (row, column) = (self.subscript(row), self.subscript(column));
        let index = match self.rng.random_range(0..16) {
            0 => Variable("q"),
            1 => column,
            2 if self.depth == 1 => {
                Index::Low(8, column.with(Add, self.pick(&[Number(0), Number(254)])).into())
            }
            _ if outermost == innermost => column,
            _ => row.with(Mul, self.row.clone()).with(Add, column),
        };
        self.at(array, index)
    }

    fn operand(&mut self) -> Data {
        match self.rng.random_range(0..16) {
            0 => Data::Variable(self.pick(&["x", "y"])),
            1 => Data::Number(self.pick(&[1, 2, 3])),
            2 => Data::Load(self.cell("a")),
            _ => Data::Load(self.cell("b")),
        }
    }

    /// A reduction's step, or something like one. `own` reads the accumulator.
    fn accumulation(&mut self, own: impl Fn(&mut Self) -> Data) -> Data {
        let (sum, other) = (own(self), self.operand());
        match self.rng.random_range(0..14) {
            0 => sum.with(self.pick(&[Mul, Sub]), other),
            1 => other.with(Sub, sum),
            2 => sum.with(self.pick(&[Add, Mul]), own(self)),
            3 => sum.with(Add, own(self)).with(Add, other),
            4..8 => {
                let [first, second] =
                    if self.rng.random() { [sum, other] } else { [other, sum] }.map(Box::new);
                Data::Choice {
                    first,
                    second,
                    is_true_on_nan: self.rng.random_bool(0.3),
                    takes_less: self.rng.random(),
                }
            }
            _ => sum.with(Add, other),
        }
    }

    fn statements(&mut self) -> Vec<Statement> {
        let (target, scalar) = (self.cell("a"), self.pick(&["x", "x", "y"]));
        let accumulate = |it: &mut Self| Statement::Set(scalar, it.accumulation(|_| Data::Variable(scalar)));
        match self.rng.random_range(0..32) {
            0..7 => vec![accumulate(self)],
            14..22 if self.is_transposed => {
                vec![Statement::Set(scalar, Data::Variable(scalar).with(Add, self.operand()))]
            }
            7 => vec![Statement::Set("y", Data::Variable("x")), accumulate(self)],
            8 => vec![accumulate(self), Statement::Store(self.at("a", Number(0)), Data::Variable(scalar))],
            9..14 => {
                let index = [Number(0), self.counter()];
                let (array, index) = (self.pick(&["a", "a", "t"]), self.pick(&index));
                let cell = self.at(array, index);
                let reset = self
                    .rng
                    .random_bool(0.2)
                    .then(|| Statement::Store(self.at(array, cell.index.clone()), Data::Number(1)));
                let sum = self.accumulation(|it| it.load(&cell));
                reset.into_iter().chain([Statement::Store(cell, sum)]).collect()
            }
            14..18 => {
                let index = [Number(0), Number(0), Index::Low(2, self.counter().into())];
                let index = self.pick(&index);
                let fill = Statement::Store(self.at("t", index), self.operand());
                let read = self.rng.random_bool(0.4).then(|| Statement::Store(target, self.local(0)));
                [fill].into_iter().chain(read).collect()
            }
            18 => {
                vec![Statement::Set(scalar, self.operand()), Statement::Store(target, Data::Variable(scalar))]
            }
            19 => {
                vec![Statement::Store(target, Data::RoundingMode), Statement::SetRoundingMode(self.counter())]
            }
            20 => {
                let (start, cells) = (
                    Variable(self.counters[0]).with(Mul, self.row.clone()),
                    [self.row.clone(), Variable("n")],
                );
                vec![Statement::Clear(self.at("a", start), self.pick(&cells))]
            }
            21 => {
                let next = Variable("q").with(Add, self.pick(&[Number(1), self.step.clone()]));
                vec![
                    Statement::Store(self.at("a", Variable("q")), self.operand()),
                    Statement::SetIndex("q", next),
                ]
            }
            22..25 => vec![Statement::If(self.site(), self.test(), self.statements())],
            25..28 => vec![Statement::Store(target.clone(), self.load(&target).with(Add, self.operand()))],
            _ => vec![Statement::Store(target, self.operand())],
        }
    }

    fn test(&mut self) -> (Index, Order, Index) {
        let left = [Number(0), Variable("k"), self.counter()];
        (self.pick(&left), self.pick(&[Order::Less, Order::Differs]), self.counter())
    }

    fn nest(&mut self, depth: usize) -> Statement {
        let (counter, outer) =
            (["i", "j", "l"][self.counters.len()], self.counters.last().map(|&it| Variable(it)));
        let unusual = outer.unwrap_or(Variable("k"));
        let usual = if self.counters.is_empty() { Variable("n") } else { self.row.clone() };
        let mut header = Header {
            site: self.site(),
            counter,
            start: Number(0),
            order: Order::Less,
            bound: self.pick(&[usual.clone(), usual.clone(), usual, Variable("n"), Number(4)]),
            step: Number(1),
            tests_at_bottom: self.rng.random_bool(0.25),
        };
        match self.rng.random_range(0..16) {
            0 | 1 => header.order = Order::AtMost,
            2 => header.start = self.pick(&[Number(1), unusual]),
            3 => header.bound = unusual,
            4 => header.step = self.pick(&[Number(2), self.step.clone()]),
            5 => (header.order, header.step) = (Order::Differs, self.pick(&[Number(1), Number(2)])),
            6..9 if self.is_transposed && !self.counters.is_empty() => header.bound = unusual,
            _ => {}
        }
        self.counters.push(counter);
        let mut body = Vec::new();
        if depth > 1 {
            body.push(self.nest(depth - 1));
        }
        match self.rng.random_range(0..12) {
            _ if depth == 1 => (0..self.pick(&[1, 1, 2])).for_each(|_| body.extend(self.statements())),
            0 => body = vec![Statement::If(self.site(), self.test(), body)],
            1 => body = [self.statements(), body].concat(),
            2 => body.extend(self.statements()),
            choice @ 3..6 if choice == 3 || self.is_transposed => {
                body.insert(0, Statement::Set("x", Data::Number(0)));
                body.push(Statement::Set("y", Data::Variable("y").with(Mul, Data::Variable("x"))));
            }
            _ => {}
        }
        self.counters.pop();
        Statement::For(header, body)
    }
}
