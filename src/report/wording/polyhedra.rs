//! Subscripts, domains and assumptions as a person writes them.

use itertools::Itertools;

use super::Wording;
use super::simplify::simplified;
use crate::algebra::{Atom, AtomKind, Expr, Sign, Term, bits};
use crate::analysis::Proof;
use crate::model::{Access, Assumption, Entries, Loop, Value};
use crate::polyhedra::{Condition, Integer, Unknown};
use crate::rules::dependences::is_unconditional;
use crate::rules::regions::Subscripts;

/// Further bases in one phrase are only counted.
const LISTED_BASES: usize = 8;

fn readable(number: Integer<'_>) -> Expr<'_> {
    number.as_plain_expr(if i64::try_from(number.constant_term()).is_ok() { 64 } else { 128 })
}

/// `a, b and c`, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>, last: &str) -> String {
    listed_up_to(LISTED_BASES, items, last)
}

pub fn listed_up_to(most: usize, items: impl IntoIterator<Item = String>, last: &str) -> String {
    let mut items = items.into_iter().unique().collect_vec();
    if items.len() > most + 1 {
        let others = items.drain(most..).count();
        items.push(format!("{others} more"));
    }
    match &items[..] {
        [first @ .., end] if !first.is_empty() => format!("{} {last} {end}", first.join(", ")),
        _ => items.concat(),
    }
}

impl<'a> Wording<'a> {
    pub fn integer(&self, number: Integer<'a>, place: Option<Loop<'a>>) -> String {
        self.formula(readable(number), place)
    }

    /// Such as `a[i][j + 1]`, or `bodies[i]+24` for the member at byte 24.
    pub fn element(&self, access: Access<'a>, found: Subscripts<'a>) -> String {
        let place = access.block.innermost_loop();
        let base = self.formula(found.base.atom(), place);
        let subscripts = found.strided().map_or_else(|| found.subscripts.to_vec(), |flat| vec![flat]);
        let member =
            Some(found.member).filter(|&it| it != 0).map(|bytes| format!("+{bytes}")).unwrap_or_default();
        match self.function.is_fortran() {
            true => format!(
                "{base}({}){member}",
                subscripts.iter().rev().map(|&it| self.integer(it.plus(1), place)).join(", ")
            ),
            false => {
                format!("{base}[{}]{member}", subscripts.iter().map(|&it| self.integer(it, place)).join("]["))
            }
        }
    }

    /// Such as `[*][m]`.
    pub fn sizes(&self, access: Access<'a>, found: Subscripts<'a>) -> String {
        let sizes = found.sizes.iter().map(|&it| self.integer(it, access.block.innermost_loop()));
        format!("[{}]", std::iter::once("*".to_owned()).chain(sizes).join("]["))
    }

    /// The term that varies soonest, the symbol that relates it to the rest, and the rest.
    fn relation(
        &self,
        number: Integer<'a>,
        symbol: &'static str,
        place: Option<Loop<'a>>,
    ) -> (String, &'static str, String) {
        let expr = simplified(self.with_variables(simplified(readable(number)), place));
        let order = |term: &&Term<'a>| expr.product_of(1, term.factors).time();
        let Some(term) = expr.terms().iter().max_by_key(order) else {
            return (self.formula(expr, place), symbol, "0".to_owned());
        };
        let own = expr.product_of(term.coefficient, term.factors);
        let (own, symbol, rest) = match (bits::signed(term.coefficient, expr.width()) > 0, symbol, expr - own)
        {
            (true, _, rest) => (own, symbol, -rest),
            (false, ">=", rest)
                if bits::signed(rest.constant_term(), rest.width()) < 0 || rest.constant().is_some() =>
            {
                (-own, "<", rest.plus(1))
            }
            (false, ">=", rest) => (-own, "<=", rest),
            (false, _, rest) => (-own, symbol, rest),
        };
        (self.formula(own, place), symbol, self.formula(rest, place))
    }

    /// Such as `0 <= i < n and j != i`.
    pub fn condition(&self, condition: Condition<'a>, place: Option<Loop<'a>>) -> String {
        let clause = |part: Condition<'a>| match part {
            Condition::NonNegative(x) => self.relation(x, ">=", place),
            Condition::Zero(x) => self.relation(x, "=", place),
            Condition::NonZero(x) => self.relation(x, "!=", place),
            Condition::Any(cases) if !cases.is_empty() => (
                format!("({})", cases.iter().map(|&it| self.condition(it, place)).join(" or ")),
                "",
                String::new(),
            ),
            _ => ("no iteration".to_owned(), "", String::new()),
        };
        #[allow(clippy::result_large_err, reason = "`coalesce` takes back both clauses in an `Err`")]
        let chained = condition.conjuncts().map(clause).coalesce(|a, b| match (a.1, b.1) {
            (">=", "<" | "<=") if a.0 == b.0 => Ok((format!("{} <= {}", a.2, a.0), b.1, b.2)),
            ("<" | "<=", ">=") if a.0 == b.0 => Ok((format!("{} <= {}", b.2, b.0), a.1, a.2)),
            _ => Err((a, b)),
        });
        chained
            .map(|(left, symbol, right)| format!("{left} {symbol} {right}").trim_end().to_owned())
            .join(" and ")
    }

    /// The innermost loop whose counter the integers name.
    pub fn home(&self, numbers: &[Integer<'a>]) -> Option<Loop<'a>> {
        self.deepest_loop(numbers.iter().flat_map(|it| it.as_plain_expr(64).atoms_within(|_| true)))
    }

    /// Of those whose counters are among the atoms.
    pub(super) fn deepest_loop(&self, atoms: impl IntoIterator<Item = Atom<'a>>) -> Option<Loop<'a>> {
        let loops = atoms.into_iter().filter_map(|atom| match atom.kind() {
            AtomKind::Binomial(counter, _) => Some(self.function.natural_loop(counter.of)),
            _ => None,
        });
        loops.max_by_key(|l| l.depth())
    }

    pub fn assumption(&self, assumption: Assumption<'a>) -> String {
        match assumption {
            Assumption::NoOverlap(a, b) => self.apart(a, &[b]),
            Assumption::Invariant(load) => format!("nothing writes {}", self.name(load)),
            Assumption::InBounds { subscript, span, size } => {
                let text = |number| self.integer(number, self.home(&[subscript, span, size]));
                let of_size = size.atoms().exactly_one().ok().and_then(|atom| match atom.into() {
                    Unknown::Max(x, y) if x == -y && size == size.term(1, &[atom]) => Some(x.magnitude()),
                    _ => None,
                });
                match span.constant() {
                    Some(1) if subscript.constant() == Some(0) && of_size.is_some() => {
                        format!("{} is not 0", text(of_size.unwrap_or(size)))
                    }
                    Some(1) if subscript.constant() == Some(0) => format!("{} is positive", text(size)),
                    Some(1) if subscript.constant() > Some(0) => {
                        format!("{} > {}", text(size), text(subscript))
                    }
                    Some(1) => format!("0 <= {} < {}", text(subscript), text(size)),
                    _ if subscript.constant() == Some(0) => format!("{} <= {}", text(span), text(size)),
                    _ => format!("0 <= {} <= {}", text(subscript), text(size - span)),
                }
            }
            Assumption::Conforms(array) => {
                format!("the subscripts of {} stay within its bounds", self.name(array))
            }
            Assumption::NonNegative(number) => {
                self.condition(Condition::NonNegative(number), self.home(&[number]))
            }
            Assumption::Fits(fit) => {
                let sign = if fit.sign == Sign::Signed { "a signed" } else { "an unsigned" };
                let number = self.integer(fit.number, self.home(&[fit.number]));
                format!("{number} does not wrap as {sign} {}-bit number", fit.width)
            }
            Assumption::AddressFits(_) if self.has_source() => "no index overflows".to_owned(),
            Assumption::AddressFits(_) => "no address wraps".to_owned(),
            Assumption::Scev(assumption) => self.scev_predicate(assumption),
            Assumption::Returns(call) => format!("{} returns", self.instruction(call)),
            Assumption::Private(local) => format!("each iteration has its own {}", self.name(local)),
            Assumption::Distinct(Entries::Rows, table) => {
                format!("the rows of {} are distinct", self.name(table))
            }
            Assumption::Distinct(Entries::Indices, table) => {
                format!("the indices in {} do not repeat", self.name(table))
            }
            Assumption::Distinct(Entries::Offsets, table) => {
                format!("the offsets in {} do not fall", self.name(table))
            }
            Assumption::InOrder(phi) => {
                format!("the threads' values of {} are combined in order", self.plain_name(phi))
            }
            Assumption::ErrnoUnread(call) => self.errno_unread(call),
            Assumption::NotNan(comparison) => {
                format!("no value that is compared {} is a NaN", self.whereabouts(comparison))
            }
        }
    }

    /// Of an access that breaks the bound of a declared subscript.
    pub fn overrun(&self, access: Access<'a>, bound: Assumption<'a>) -> String {
        let is_sure = access.loops().last().is_none_or(|outermost| is_unconditional(access.block, outermost));
        let verb = if is_sure { "leaves" } else { "may leave" };
        format!("{} {verb} its declared extent", self.cell(access))
            + &match bound {
                Assumption::InBounds { size, .. } => {
                    format!(" of {}", self.integer(size, access.block.innermost_loop()))
                }
                _ => String::new(),
            }
    }

    pub fn apart(&self, base: Value<'a>, partners: &[Value<'a>]) -> String {
        let others = listed(partners.iter().map(|&it| self.name_among(it, &[base])), "or");
        format!("{} does not overlap {others}", self.name_among(base, partners))
    }

    /// Those that are not proved, with the overlaps of each base in one phrase.
    pub fn assumptions(&self, all: &[(Assumption<'a>, Proof)]) -> Vec<String> {
        let (mut overlaps, others): (Vec<_>, Vec<_>) =
            all.iter().filter(|it| !it.1.is_proved()).partition_map(|it| match it.0 {
                Assumption::NoOverlap(a, b) => itertools::Either::Left([a, b]),
                other => itertools::Either::Right(self.assumption(other)),
            });
        let mut phrases = Vec::new();
        while let Some((base, _)) =
            overlaps.concat().into_iter().counts().into_iter().max_by_key(|&(base, pairs)| (pairs, base))
        {
            let partners =
                overlaps.extract_if(.., |pair| pair.contains(&base)).flatten().filter(|&it| it != base);
            phrases.push(self.apart(base, &partners.collect_vec()));
        }
        phrases.into_iter().chain(others).unique().collect()
    }
}
