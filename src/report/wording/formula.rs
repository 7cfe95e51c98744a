//! Expressions as a person writes them: `a + 8*n*i + 8*k`, `max(n, 0)`.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::simplify::{is_extension_telling, loses_nothing, simplified, uncut};
use super::{Wording, printable};
use crate::algebra::{Atom, AtomKind, Counter, Expr, Sign, Term, Time, bits};
use crate::facts::BinaryOp::{self, *};
use crate::facts::SourceLanguage::{C, Cpp, Fortran, Rust};
use crate::facts::Width;
use crate::model::{Loop, Value};

/// How many loads without a name are spelled out inside each other.
const MAX_LOAD_DEPTH: u32 = 4;

/// A longer text, in bytes, says less than the line of its load or call.
const MAX_LOAD_TEXT: usize = 72;

/// What the name of a container's end ends in.
const END: &str = ".end()";

/// How loosely the outermost operator of a text binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Word,
    Product,
    Quotient,
    Sum,
    /// Any operator whose precedence a reader might doubt.
    Loose,
}

struct Text(String, Binding);

impl Text {
    /// In parentheses, if it binds more loosely than this.
    fn within(self, loosest: Binding) -> String {
        if self.1 > loosest { format!("({})", self.0) } else { self.0 }
    }
}

pub(super) struct Writer<'w, 'a> {
    wording: &'w Wording<'a>,
    /// The innermost loop in which the formula is read.
    place: Option<Loop<'a>>,
    /// All the values in the formula.
    values: Vec<Value<'a>>,
    load_depth: u32,
}

impl<'a> Wording<'a> {
    /// The expression as it reads in a loop, or outside all loops.
    pub fn formula(&self, expr: Expr<'a>, place: Option<Loop<'a>>) -> String {
        Writer::new(self, expr, place, 0).sum(expr).0
    }

    /// What follows a base: ` + 4*i`, ` - 8`, or nothing.
    pub fn displacement(&self, offset: Expr<'a>, place: Option<Loop<'a>>) -> String {
        let text = Writer::new(self, offset, place, 0).sum(offset).within(Binding::Sum);
        match text.strip_prefix('-') {
            Some(rest) => format!(" - {rest}"),
            None if text == "0" => String::new(),
            None => format!(" + {text}"),
        }
    }
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(wording: &'w Wording<'a>, expr: Expr<'a>, place: Option<Loop<'a>>, load_depth: u32) -> Self {
        let values =
            expr.atoms_within(|_| true).into_iter().filter_map(|atom| wording.function.value_of(atom));
        Writer { wording, place, values: values.collect(), load_depth }
    }

    pub fn text(&self, expr: Expr<'a>) -> String {
        self.sum(expr).0
    }

    /// The end of a container less its start, over the size of an element, is its size. That is the end at the end of time here.
    fn with_sizes(&self, expr: Expr<'a>) -> Expr<'a> {
        let size = |distance: Expr<'a>, element: u128| {
            let name = |term: &Term<'a>| {
                let value = self
                    .wording
                    .function
                    .value_behind(term.factors[0])
                    .filter(|it| it.is_pointer() && term.factors.len() == 1)?;
                Some((value, self.value(value)))
            };
            let (end, container) = distance
                .terms()
                .iter()
                .filter(|it| it.coefficient == 1)
                .filter_map(name)
                .find(|it| it.1.ends_with(END))?;
            let start =
                distance.terms().iter().find(|it| name(it).is_some_and(|it| it.1 + END == container))?;
            let own = distance.terms().iter().find(|it| name(it).is_some_and(|it| it.0 == end))?;
            let rest = distance - distance.product_of(1, own.factors) + distance.product_of(1, start.factors);
            let (elements, _) = rest
                .split_multiple(element)
                .filter(|it| it.1 == 0)
                .or(rest.is_zero().then_some((rest, 0)))?;
            Some(elements + distance.algebra().atom(AtomKind::Value(end.id, Time::END), distance.width()))
        };
        let quotient = |atom: Atom<'a>| match atom.kind() {
            AtomKind::Operation(Udiv | Sdiv, x, d) => size(x, d.constant()?),
            AtomKind::Operation(Ashr | Lshr, x, d) => {
                size(x, 1u128.checked_shl(d.constant()?.try_into().ok()?)?)
            }
            _ => None,
        };
        let expr =
            expr.atoms().fold(expr, |expr, atom| quotient(atom).map_or(expr, |it| expr.with(atom, it)));
        size(expr, 1).unwrap_or(expr)
    }

    fn sum(&self, expr: Expr<'a>) -> Text {
        let expr = self.with_sizes(simplified(self.wording.with_variables(simplified(expr), self.place)));
        let signed = |bits| if expr.width() == 1 { bits as i128 } else { bits::signed(bits, expr.width()) };
        let order = |term: &&Term<'a>| (!self.is_base(term), expr.product_of(1, term.factors).time());
        let mut terms = expr
            .terms()
            .iter()
            .ordered_by(order)
            .map(|it| (signed(it.coefficient), it.factors))
            .collect_vec();
        if expr.constant_term() != 0 || terms.is_empty() {
            terms.push((signed(expr.constant_term()), &[]));
        }
        // `n - i` reads better than `-i + n`.
        if let Some(positive) = terms.iter().position(|term| term.0 > 0) {
            terms[..=positive].rotate_right(1);
        }
        if let [(coefficient @ 0.., factors)] = terms[..] {
            return self.product(coefficient.unsigned_abs(), factors);
        }
        let mut text = String::new();
        for (coefficient, factors) in terms {
            text += match (text.is_empty(), coefficient < 0) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            text += &self.product(coefficient.unsigned_abs(), factors).within(Binding::Quotient);
        }
        Text(text, Binding::Sum)
    }

    fn is_base(&self, term: &Term<'a>) -> bool {
        matches!(term.factors[0].kind(), AtomKind::Value(id, _) | AtomKind::Steady(id, _)
            if term.coefficient == 1 && self.wording.function.value(id).is_pointer())
    }

    fn product(&self, coefficient: u128, factors: &[Atom<'a>]) -> Text {
        match (coefficient, factors) {
            (_, []) => Text(coefficient.to_string(), Binding::Word),
            (1, &[only]) => self.atom(only),
            _ => {
                let number = (coefficient != 1).then(|| coefficient.to_string());
                let factors = factors.iter().map(|&atom| self.atom(atom).within(Binding::Product));
                Text(number.into_iter().chain(factors).join("*"), Binding::Product)
            }
        }
    }

    fn atom(&self, atom: Atom<'a>) -> Text {
        match atom.kind() {
            AtomKind::Value(id, Time::END) => {
                Text(self.value(self.wording.function.value(id)).replace(END, ".size()"), Binding::Word)
            }
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) | AtomKind::Nameless(id) => {
                let name = self.value(self.wording.function.value(id));
                let binding = if name.starts_with('*') { Binding::Quotient } else { Binding::Word };
                Text(name, binding)
            }
            AtomKind::Binomial(counter, order) => match (self.counter(counter, atom.width()), order) {
                (k, 1) => Text(k, Binding::Word),
                (k, 2) => Text(format!("{k}*({k} - 1)/2"), Binding::Quotient),
                (k, _) => Text(format!("choose({k}, {order})"), Binding::Word),
            },
            AtomKind::Extension(Sign::Unsigned, x) if loses_nothing(x) => self.sum(uncut(x)),
            AtomKind::Extension(sign, x) if is_extension_telling(x) => self.cast(sign, x.width(), uncut(x)),
            AtomKind::Extension(_, x) => self.sum(x),
            AtomKind::Truncation(x) => self.cast(Sign::Signed, atom.width(), x),
            AtomKind::Operation(op, x, y) => self.operation(op, x, y),
        }
    }

    fn cast(&self, sign: Sign, width: Width, operand: Expr<'a>) -> Text {
        let (operand, is_signed) = (self.sum(operand), sign == Sign::Signed);
        let c_type = [(8, "char"), (16, "short"), (32, "int"), (64, "long long")]
            .into_iter()
            .find(|it| it.0 == width)
            .map(|it| it.1);
        match (self.wording.function.language(), c_type) {
            // Fortran's integers do not wrap, and the optimiser masks only bits that no size has.
            (Some(Fortran), Some(_)) if is_signed => return operand,
            (Some(_), None) if width > 48 => return operand,
            (Some(Rust), Some(_)) => {
                return Text(
                    format!(
                        "{} as {}{width}",
                        operand.within(Binding::Word),
                        if is_signed { 'i' } else { 'u' }
                    ),
                    Binding::Loose,
                );
            }
            (Some(C | Cpp), Some(name)) => {
                return Text(
                    format!(
                        "({}{name}){}",
                        if is_signed { "" } else { "unsigned " },
                        operand.within(Binding::Word)
                    ),
                    Binding::Word,
                );
            }
            _ => {}
        }
        match (sign, width) {
            (Sign::Signed, _) => Text(format!("i{width}({})", operand.0), Binding::Word),
            (Sign::Unsigned, 8 | 16..) => Text(format!("u{width}({})", operand.0), Binding::Word),
            (Sign::Unsigned, _) => {
                Text(format!("{} & {}", operand.within(Binding::Word), bits::mask(width)), Binding::Loose)
            }
        }
    }

    fn operation(&self, op: BinaryOp, x: Expr<'a>, y: Expr<'a>) -> Text {
        // min(max(gap, 0), 1) is the outcome of a comparison.
        if let (Umin, Some(1)) = (op, x.constant())
            && let Some(AtomKind::Operation(Smax, gap, floor)) = simplified(y).kind()
            && floor.is_zero()
        {
            return Text(format!("{} > 0", self.sum(gap).within(Binding::Sum)), Binding::Loose);
        }
        let operand = |it: Expr<'a>| match it.constant() {
            Some(number) if matches!(op, Udiv | Urem | Umin | Umax) => {
                Text(number.to_string(), Binding::Word)
            }
            _ => self.sum(it),
        };
        // Beside a signed operation, an unsigned one would be misread.
        let is_signed = |atom: Atom<'a>| matches!(atom.kind(), AtomKind::Operation(Smin | Smax, ..));
        let is_mixed = matches!(op, Umin | Umax) && x.atoms().chain(y.atoms()).any(is_signed);
        let commutes = matches!(op, And | Or | Xor | Smin | Smax | Umin | Umax);
        let [x, y] = if commutes && x.constant().is_some() { [y, x] } else { [x, y] }.map(operand);
        let (symbol, binding) = match op {
            Mul => ("*", Binding::Product),
            Udiv | Sdiv => ("/", Binding::Quotient),
            Urem | Srem => (" % ", Binding::Loose),
            Shl => (" << ", Binding::Loose),
            Lshr | Ashr => (" >> ", Binding::Loose),
            And => (" & ", Binding::Loose),
            Or => (" | ", Binding::Loose),
            Xor => (" ^ ", Binding::Loose),
            Smin | Umin if !is_mixed => return Text(format!("min({}, {})", x.0, y.0), Binding::Word),
            Smax | Umax if !is_mixed => return Text(format!("max({}, {})", x.0, y.0), Binding::Word),
            _ => return Text(format!("{op}({}, {})", x.0, y.0), Binding::Word),
        };
        Text(format!("{}{symbol}{}", x.within(Binding::Product), y.within(Binding::Word)), binding)
    }

    fn counter(&self, counter: Counter, width: Width) -> String {
        let l = self.wording.function.natural_loop(counter.of);
        let is_running = self.place.is_some_and(|place| l.contains(place.header()));
        if let Some(name) = self.wording.plain_counter(l, width).filter(|_| is_running) {
            return name.to_owned();
        }
        self.wording.has_shown_counter.set(true);
        let number = self.wording.loop_number(l);
        if is_running { number } else { format!("last({number})") }
    }

    pub fn value(&self, value: Value<'a>) -> String {
        let wording = self.wording;
        if let Some(induction) = wording.inductions_around(self.place).find(|it| it.phi == value) {
            return induction.name.clone();
        }
        // In a formula of work, the end of a header stands for the mean runs of its loop.
        if let Some(l) = value
            .block()
            .filter(|it| it.terminator() == value && !value.is_scalar())
            .and_then(|it| it.headed_loop())
        {
            return format!("runs{}", wording.loop_position(l));
        }
        let Some(name) = wording.source_name(value) else {
            let spelled = (self.load_depth < MAX_LOAD_DEPTH && wording.has_source())
                .then(|| self.load(value).or_else(|| self.call(value)));
            return spelled
                .flatten()
                .filter(|it| it.len() <= MAX_LOAD_TEXT)
                .unwrap_or_else(|| wording.plain_name(value));
        };
        // A variable has many values. Those that are not its current one get primes, the earlier the more.
        let is_namesake = |other: &Value<'a>| {
            other.original() != value.original() && wording.source_name(*other) == Some(name)
        };
        let later = self.values.iter().copied().filter(|&it| it > value);
        let others = wording.inductions_around(self.place).map(|it| it.phi).chain(later).filter(is_namesake);
        printable(name) + &"'".repeat(others.map(Value::original).unique().count())
    }

    /// A pure call of integers and pointers, such as `size(v)`.
    fn call(&self, call: Value<'a>) -> Option<String> {
        let callee = self
            .wording
            .callee(call)
            .filter(|_| call.is_pure_call() && call.operands().all(Value::is_scalar))?;
        let mut arguments = call
            .argument_forms()
            .map(|it| Writer::new(self.wording, it, self.place, self.load_depth + 1).text(it));
        Some(format!("{callee}({})", arguments.join(", ")))
    }

    fn load(&self, value: Value<'a>) -> Option<String> {
        self.wording.designator_within(*self.wording.loads.get(&value)?, self.load_depth)
    }
}
