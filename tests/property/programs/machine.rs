//! Runs a module from its facts, the added instructions too. `watch` is told of each step.

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_analysis::Analysis;
use loopfacts_core::algebra::bits;
use loopfacts_core::facts::{self, AccessKind, BinaryOp, Effect, Flag, Predicate, UnaryOp};
use loopfacts_core::model::{Block, Value, rows_with};

use super::generate::ARRAY;
use super::watch::Watch;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    /// Signed.
    Number(i128),
    /// An object, and an offset in bytes.
    Pointer(usize, i128),
    Poison,
}

/// Why a run has ended early.
pub enum Stop {
    /// Its behaviour is undefined, it takes too long, or it has called `exit`.
    Over,
    False(String),
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub object: usize,
    pub offset: i128,
    pub effect: Effect,
}

pub struct Machine<'r, 'a> {
    pub analyses: &'r [Analysis<'a>],
    /// In cells of four bytes. A pointer has two.
    pub objects: Vec<Vec<Datum>>,
    pub globals: HashMap<&'static str, usize>,
    /// One for each cell.
    pub log: Vec<Touch>,
    pub checked: HashMap<&'static str, usize>,
    fuel: usize,
}

pub struct Frame<'r, 'a> {
    pub analysis: &'r Analysis<'a>,
    pub values: Vec<Datum>,
}

impl<'r, 'a> Machine<'r, 'a> {
    pub fn new(analyses: &'r [Analysis<'a>]) -> Self {
        let numbers = |all: &[i128]| all.iter().copied().map(Datum::Number).collect_vec();
        let (array, record) = (
            numbers(&[0; ARRAY]),
            [numbers(&[2, 3, 0, 1]), vec![Datum::Pointer(2, 512), Datum::Poison]].concat(),
        );
        let mut objects = vec![array; 4];
        objects.extend([
            numbers(&[3]),
            numbers(&[2]),
            numbers(&[4]),
            numbers(&[3, 1, 4, 1, 5, 2, 6, 2]),
            record,
        ]);
        objects.extend(vec![vec![Datum::Poison; 2]; 2]);
        let globals = ["@a0", "@a1", "@a2", "@open", "@n0", "@n1", "@n2", "@table", "@record", "@u", "@v"]
            .into_iter()
            .zip(0..)
            .collect();
        Machine { analyses, objects, globals, log: Vec::new(), checked: HashMap::new(), fuel: 20_000 }
    }

    pub fn allocate(&mut self, cells: usize) -> usize {
        self.objects.push(vec![Datum::Number(0); cells]);
        self.objects.len() - 1
    }

    fn cells(&mut self, pointer: Datum, bytes: i128, effect: Effect) -> Result<&mut [Datum], Stop> {
        let Datum::Pointer(object, offset @ 0..) = pointer else { return Err(Stop::Over) };
        let cells = self.objects[object]
            .get_mut((offset / 4) as usize..((offset + bytes) / 4) as usize)
            .ok_or(Stop::Over)?;
        self.log.extend((offset..offset + bytes).step_by(4).map(|offset| Touch { object, offset, effect }));
        Ok(cells)
    }

    pub fn get(&self, frame: &Frame<'r, 'a>, v: Value<'a>) -> Datum {
        match (v.signed_constant(), self.globals.get(v.name())) {
            (Some(number), _) => Datum::Number(number),
            (_, Some(&object)) => Datum::Pointer(object, 0),
            _ if v.name().starts_with("*@") => {
                let (name, offset) = v.name()[1..].split_once('+').unwrap_or((&v.name()[1..], "0"));
                self.objects[self.globals[name]][offset.parse::<usize>().unwrap() / 4]
            }
            _ => frame.values[v.id.index()],
        }
    }

    fn compute(&self, frame: &Frame<'r, 'a>, v: Value<'a>) -> Option<Datum> {
        let number = |x: Value<'a>| if let Datum::Number(it) = self.get(frame, x) { Some(it) } else { None };
        let wrapped = |it: i128| bits::signed(it as u128 & bits::mask(v.width()), v.width());
        if let Some((base, offset)) = v.gep() {
            let Datum::Pointer(object, start) = self.get(frame, base) else { return None };
            let terms = v
                .indices()
                .map(|(index, scale)| Some(number(index)? * i128::from(scale)))
                .sum::<Option<i128>>()?;
            let end = start + offset + terms;
            return (!v.has(Flag::Inbounds) || (0..=4 * self.objects[object].len() as i128).contains(&end))
                .then_some(Datum::Pointer(object, end));
        }
        if let Some((condition, x, y)) = v.select() {
            return Some(self.get(frame, if number(condition)? != 0 { x } else { y }));
        }
        let exact = match (v.binary(), v.unary(), v.comparison()) {
            (Some((BinaryOp::Add, x, y)), ..) => number(x)? + number(y)?,
            (Some((BinaryOp::Sub, x, y)), ..) => number(x)? - number(y)?,
            (Some((BinaryOp::Mul, x, y)), ..) => number(x)?.checked_mul(number(y)?)?,
            (Some((BinaryOp::And, x, y)), ..) => number(x)? & number(y)?,
            (_, Some((UnaryOp::Sext, x)), _) => number(x)?,
            (_, Some((UnaryOp::Zext, x)), _) => (number(x)? as u128 & bits::mask(x.width())) as i128,
            (.., Some(it)) => i128::from(match (it.predicate, number(it.left)?, number(it.right)?) {
                (Predicate::Slt, x, y) => x < y,
                (Predicate::Sle, x, y) => x <= y,
                (Predicate::Sgt, x, y) => x > y,
                (predicate, x, y) => (x == y) == (predicate == Predicate::Eq),
            }),
            _ => panic!("no program has {}", v.opcode()),
        };
        (!v.has(Flag::Nsw) || wrapped(exact) == exact).then_some(Datum::Number(wrapped(exact)))
    }

    fn access(&mut self, frame: &Frame<'r, 'a>, v: Value<'a>) -> Result<Datum, Stop> {
        let (function, facts) = (v.function, v.function.facts);
        let rows = rows_with(&facts.access, v.id, |row| row.0);
        let pointer = |kind: AccessKind| {
            rows.iter().find(|row| row.1 == kind).map(|row| self.get(frame, function.value(row.2)))
        };
        let bytes = rows_with(&facts.access_size, v.id, |row| row.0)
            .first()
            .map_or_else(|| v.length().unwrap().signed_constant().unwrap(), |row| row.1.into());
        match [AccessKind::Load, AccessKind::Store, AccessKind::MemcpyRead, AccessKind::MemcpyWrite]
            .map(pointer)
        {
            [Some(from), ..] => match *self.cells(from, bytes, Effect::Read)? {
                [number @ Datum::Number(_)] | [number @ Datum::Pointer(..), Datum::Poison] => Ok(number),
                _ => Err(Stop::Over),
            },
            [_, Some(to), ..] => {
                let stored =
                    self.get(frame, function.value(rows_with(&facts.stored_value, v.id, |row| row.0)[0].1));
                self.cells(to, bytes, Effect::Write)?
                    .iter_mut()
                    .zip([stored, Datum::Poison])
                    .for_each(|(cell, it)| *cell = it);
                Ok(Datum::Poison)
            }
            [.., from, to] => {
                let copied = self.cells(from.unwrap(), bytes, Effect::Read)?.to_vec();
                self.cells(to.unwrap(), bytes, Effect::Write)?.copy_from_slice(&copied);
                Ok(Datum::Poison)
            }
        }
    }

    pub fn call(&mut self, callee: &str, arguments: &[Datum], depth: usize) -> Result<Datum, Stop> {
        match (callee, arguments) {
            ("@malloc", _) => return Ok(Datum::Pointer(self.allocate(ARRAY), 0)),
            ("@memset", &[to, zero, Datum::Number(bytes)]) => {
                return self.cells(to, bytes, Effect::Write).map(|it| it.fill(zero)).map(|()| to);
            }
            _ if callee == "@exit" || depth > 12 => return Err(Stop::Over),
            _ => {}
        }
        let analysis = self.analyses.iter().find(|it| it.function.facts.function_name() == callee).unwrap();
        let (function, facts) = (analysis.function, analysis.function.facts);
        let (mut frame, mut watch) =
            (Frame { analysis, values: vec![Datum::Poison; facts.value.len()] }, Watch::default());
        for &(argument, position) in &facts.argument {
            self.define(&mut frame, &mut watch, function.value(argument), arguments[position as usize])?;
        }
        let all = facts
            .instruction
            .iter()
            .map(|row| function.value(row.0))
            .sorted_by_key(|it| (it.position(), !it.is_added()));
        let blocks = all.into_group_map_by(|it| it.block().unwrap());
        let (mut block, mut from): (Block<'a>, _) = (function.block(facts::Block(0)), None);
        loop {
            watch.enter(self, &frame, block)?;
            let input = |phi: &Value<'a>| {
                Some((*phi, self.get(&frame, phi.inputs().find(|it| Some(it.0.from) == from)?.1)))
            };
            for (phi, datum) in blocks[&block].iter().filter_map(input).collect_vec() {
                self.define(&mut frame, &mut watch, phi, datum)?;
            }
            for &v in blocks[&block].iter().filter(|it| !it.is_phi() && **it != block.terminator()) {
                self.fuel = self.fuel.checked_sub(1).ok_or(Stop::Over)?;
                let before = (self.log.len(), self.objects.len());
                let datum = match (v.callee(), v.opcode()) {
                    (Some(callee), _) => self.call(
                        callee,
                        &v.arguments().map(|it| self.get(&frame, it.1)).collect_vec(),
                        depth + 1,
                    )?,
                    (_, "alloca") => Datum::Pointer(
                        self.allocate(rows_with(&facts.object_size, v.id, |row| row.0)[0].1 as usize / 4),
                        0,
                    ),
                    (_, "load" | "store" | "call") => self.access(&frame, v)?,
                    _ => {
                        self.compute(&frame, v).or(v.is_added().then_some(Datum::Poison)).ok_or(Stop::Over)?
                    }
                };
                watch.ran(self, &frame, v, before)?;
                self.define(&mut frame, &mut watch, v, datum)?;
            }
            if let Some(row) = rows_with(&facts.returns, block.id, |row| row.0).first() {
                return Ok(self.get(&frame, function.value(row.1)));
            }
            let taken = rows_with(&facts.branch, block.id, |row| row.0).first();
            let taken = taken.map(|row| {
                if self.get(&frame, function.value(row.1)) == Datum::Number(0) { row.3 } else { row.2 }
            });
            (from, block) = (
                Some(block),
                taken.map_or_else(|| block.successors().next().unwrap(), |it| function.block(it)),
            );
        }
    }

    fn define(
        &mut self,
        frame: &mut Frame<'r, 'a>,
        watch: &mut Watch<'a>,
        v: Value<'a>,
        datum: Datum,
    ) -> Result<(), Stop> {
        frame.values[v.id.index()] = datum;
        watch.defined(self, frame, v, datum)
    }
}
