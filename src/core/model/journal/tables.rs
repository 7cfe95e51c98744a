//! The steps behind what a rule reads from the function's tables: the tuples that were put there.

use itertools::Itertools;

use super::{ANY, Journal, Rule, Sentence, Term, cited, key};
use crate::algebra::{Bounded, Expr, Range};
use crate::facts::{Flag, Predicate};
use crate::model::guards::PlacedGuard;
use crate::model::solutions::Substitution;
use crate::model::{Access, Assumption, Block, CastedValue, Function, Loop, Value};

const SUBSTITUTION: Rule =
    Rule { name: "substitution", identity: "Recurrences and exit values are put into a value's formula." };
const POINTER_FORM: Rule =
    Rule { name: "pointer_form", identity: "An address is the scalar evolution of the access's pointer." };
const BOTH_RANGES: Rule = Rule { name: "both_ranges", identity: "A value lies in the meet of its ranges." };
const OPAQUE: Rule =
    Rule { name: "opaque", identity: "A value to which no rule gives a formula stands for itself." };

/// The steps that the tables take themselves.
pub const TABLE_RULES: &[Rule] = &[SUBSTITUTION, POINTER_FORM, BOTH_RANGES, OPAQUE];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Read<'a> {
    Instruction(Value<'a>),
    ProvedFlag(Value<'a>, Flag),
    Form(CastedValue<'a>),
    /// An open form, closed at a place with this innermost loop.
    Closed(Expr<'a>, Option<Loop<'a>>),
    Address(Access<'a>),
    /// The inequalities that hold in the block.
    Domain(Block<'a>),
}

impl<'a> Function<'a> {
    #[inline]
    pub(crate) fn note(&self, read: Read<'a>) {
        if self.ranges.watch.is_on() {
            self.note_in_journal(read);
        }
    }

    #[cold]
    fn note_in_journal(&self, read: Read<'a>) {
        self.journal.iter().for_each(|it| it.reads.borrow_mut().push(read));
    }
}

impl<'a> Journal<'a> {
    pub(super) fn cite_reads(&self, function: &'a Function<'a>, reads: Vec<Read<'a>>) -> Vec<usize> {
        let reads = reads.into_iter().unique().collect_vec();
        let cite = |read: &Read<'a>| match *read {
            Read::Instruction(value) => self.instruction(value),
            Read::ProvedFlag(value, flag) => self.first("proved", &[key(&value), key(&flag)]),
            Read::Form(t) => {
                let closing = |it: &Read<'a>| match *it {
                    Read::Closed(open, place) if open == t.form() => Some(self.closed(t, place)),
                    _ => None,
                };
                reads.iter().find_map(closing).unwrap_or_else(|| self.form(t))
            }
            Read::Closed(open, _)
                if reads.iter().any(|it| matches!(it, Read::Form(t) if t.form() == open)) =>
            {
                vec![]
            }
            Read::Closed(open, place) => self.solutions(function, open, place),
            Read::Address(access) => self.address(access),
            Read::Domain(block) => self.domain(block),
        };
        reads.iter().flat_map(cite).collect()
    }

    fn by(
        &self,
        rule: Rule,
        relation: &'static str,
        sentence: Sentence<'a>,
        premises: Vec<usize>,
    ) -> Vec<usize> {
        *self.firings.borrow_mut().entry(rule.name).or_default() += 1;
        self.add(relation, sentence, Some(rule.name), premises)
    }

    pub(super) fn instruction(&self, value: Value<'a>) -> Vec<usize> {
        let definition = Sentence { text: "{}", terms: vec![Term::Definition(value)] };
        if value.constant().is_some() {
            return Vec::new();
        }
        let grounds = value.function.facts.added.grounds.iter().enumerate().filter(|it| it.1.0 == value.id);
        let ground = |(at, _)| {
            self.fact("ground", &[key(&at)], Sentence { text: "{}", terms: vec![Term::Ground(at)] })
        };
        let forwarded =
            ["loaded", "loaded_within", "counts_in"].map(|it| self.first(it, &[key(&value), ANY]));
        let own = self.fact("instruction", &[key(&value)], definition);
        own.into_iter().chain(grounds.flat_map(ground)).chain(forwarded.concat()).collect()
    }

    /// Its proof in the block, if it has one.
    pub fn assumption(&self, assumption: Assumption<'a>, block: Option<Block<'a>>) -> Vec<usize> {
        let proof = block.map(|block| self.first("in_bounds", &[key(&block), key(&assumption)]));
        let assumed = Sentence { text: "assumed: {}", terms: vec![assumption.into()] };
        proof
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.fact("assumption", &[key(&assumption)], assumed))
    }

    fn form(&self, t: CastedValue<'a>) -> Vec<usize> {
        self.first("scev", &[key(&t), key(&t.form())])
    }

    fn solutions(&self, function: &'a Function<'a>, open: Expr<'a>, place: Option<Loop<'a>>) -> Vec<usize> {
        let cite = |made: Substitution<'a>| match made {
            Substitution::Solved(atom, closed) => self.first("solution", &[key(&atom), key(&closed)]),
            Substitution::Ended(id, last) => {
                self.first("last_counter", &[key(&function.natural_loop(id)), key(&last)])
            }
        };
        function.substitutions(open, place).into_iter().flat_map(cite).collect()
    }

    /// The closed form at a place whose innermost loop is `place`.
    fn closed(&self, t: CastedValue<'a>, place: Option<Loop<'a>>) -> Vec<usize> {
        let (function, open) = (t.value.function, t.form());
        let (closed, solutions) = (function.closed(open, place), self.solutions(function, open, place));
        let premises = [self.form(t), solutions].concat();
        if closed == open || open == t.opaque() && premises.len() == 1 {
            return premises;
        }
        let equation = Sentence { text: "{} = {}", terms: vec![t.into(), closed.into()] };
        self.tuple("scev", &[key(&t), key(&closed)], &|| {
            self.by(SUBSTITUTION, "scev", equation.clone(), premises.clone())
        })
    }

    /// The scalar evolution of a value where it is defined.
    pub fn evolution(&self, value: Value<'a>) -> Vec<usize> {
        let itself = Sentence { text: "{} stands for itself", terms: vec![cited(value)] };
        let found = Some(self.closed(value.wrapped(), value.innermost_loop())).filter(|it| !it.is_empty());
        found.unwrap_or_else(|| self.by(OPAQUE, "opaque", itself, Vec::new()))
    }

    pub fn address(&self, access: Access<'a>) -> Vec<usize> {
        self.tuple("has_address", &[key(&access)], &|| {
            let form = Some(self.closed(access.pointer.wrapped(), access.block.innermost_loop()));
            let pointer =
                form.filter(|it| !it.is_empty()).unwrap_or_else(|| self.instruction(access.pointer));
            let sentence =
                Sentence { text: "{} has the address {}", terms: vec![access.into(), access.address.into()] };
            self.by(
                POINTER_FORM,
                "has_address",
                sentence,
                [self.instruction(access.instruction), pointer].concat(),
            )
        })
    }

    pub fn range(&self, function: &'a Function<'a>, bounded: Bounded) -> Vec<usize> {
        match bounded {
            Bounded::Value(id) => {
                self.first("range", &[key(&function.value(id)), key(&function.ranges.of(id))])
            }
            Bounded::Counter(id) => {
                let (l, most) = (function.natural_loop(id), function.ranges.most_back_edges(id));
                most.map_or(Vec::new(), |most| self.first("at_most", &[key(&l), key(&most)]))
            }
        }
    }

    /// Notes that the value's range is now the meet of two.
    pub(crate) fn meet(&self, value: Value<'a>, ranges: [Range; 2]) {
        self.tuple("range", &[key(&value), key(&value.range())], &|| {
            let premises =
                ranges.iter().flat_map(|it| self.first("range", &[key(&value), key(it)])).collect();
            let sentence = Sentence { text: "{} is {}", terms: vec![value.into(), value.range().into()] };
            self.by(BOTH_RANGES, "range", sentence, premises)
        });
    }

    pub(super) fn guard(&self, (edge, guard): PlacedGuard<'a>) -> Vec<usize> {
        let on_edge = guard.both_ways().map(|it| self.first("edge_guard", &[key(&edge), key(&it)]));
        let in_block = guard.both_ways().map(|it| self.first("guard", &[key(&edge.to), key(&it)]));
        on_edge.into_iter().chain(in_block).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The counts of the loops around the block, and the guards that bound their counters, needed or not.
    fn domain(&self, block: Block<'a>) -> Vec<usize> {
        let bound = |l: Loop<'a>| match l.stated_bound() {
            Some(most) => self.first("symbolic_bound", &[key(&l), key(&most)]),
            None => self.first("at_most", &[key(&l), l.most_back_edges().as_ref().map_or(ANY, key)]),
        };
        let moves = |x: Value<'a>| block.terminator().closed_here(x.form()).latest_counter().is_some();
        let guards = block
            .placed_guards()
            .filter(|(_, it)| it.predicate != Predicate::Ne && (moves(it.left) || moves(it.right)));
        block.loops().flat_map(bound).chain(guards.flat_map(|it| self.guard(it))).collect()
    }
}
