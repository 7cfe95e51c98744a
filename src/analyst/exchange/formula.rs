//! Formulae that rules calculate with, and that hooks state, such as `arg(0) * arg(2) + arg(1)`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Rem, Shl, Shr, Sub};

use super::ids::{Id, Kind, Loop, Value};
use super::wire::{Decode, Reader};

const SIGNS: [&str; 12] = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "min", "max"];

/// A formula over true integers. Without `arg`, it is kept multiplied out, so that equal polynomials are equal.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(Vec<Step>);

/// Steps come in postfix order.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Number(i128),
    Argument(i128),
    /// A value, or the number of a loop's iteration.
    Variable(Id, Name),
    Operation(&'static str),
}

/// What the source calls a variable, if that is known. It is no part of its identity.
#[derive(Clone, Default, Eq)]
pub struct Name(String);

impl PartialEq for Name {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Name {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// The coefficient of each product of factors that are no sums.
type Polynomial = BTreeMap<Vec<Formula>, i128>;

/// The call's argument at this position, from 0.
pub fn arg(position: i128) -> Formula {
    Formula(vec![Step::Argument(position)])
}

/// The number of the loop's iteration, from 0.
pub fn iteration(l: Loop) -> Formula {
    Formula(vec![Step::Variable(l.into(), Name::default())])
}

/// `None` where it is not defined, or too large.
fn calculated(sign: &str, x: i128, y: i128) -> Option<i128> {
    match sign {
        "/" => x.checked_div(y),
        "%" => x.checked_rem(y),
        "<<" => x.checked_mul(2i128.checked_pow(y.try_into().ok()?)?),
        ">>" => x.checked_shr(y.try_into().ok()?),
        "&" => Some(x & y),
        "|" => Some(x | y),
        "^" => Some(x ^ y),
        "min" => Some(x.min(y)),
        _ => Some(x.max(y)),
    }
}

fn combined(sign: &'static str, x: Polynomial, y: Polynomial) -> Option<Polynomial> {
    let terms: Vec<(Vec<Formula>, Option<i128>)> = match sign {
        "+" => x.into_iter().chain(y).map(|(factors, it)| (factors, Some(it))).collect(),
        "-" => return combined("+", x, combined("*", y, Polynomial::from([(Vec::new(), -1)]))?),
        "*" => x
            .iter()
            .flat_map(|a| y.iter().map(move |b| ([&a.0[..], b.0].concat(), a.1.checked_mul(*b.1))))
            .collect(),
        _ => {
            let [x, y] = [x, y].map(Formula::of);
            let number = x.constant().zip(y.constant()).and_then(|(x, y)| calculated(sign, x, y));
            vec![number.map_or_else(|| (vec![x.joined(sign, y)], Some(1)), |it| (Vec::new(), Some(it)))]
        }
    };
    let mut sum = Polynomial::new();
    for (mut factors, coefficient) in terms {
        factors.sort();
        let total = sum.entry(factors).or_default();
        *total = total.checked_add(coefficient?)?;
    }
    sum.retain(|_, it| *it != 0);
    Some(sum)
}

impl Formula {
    /// Its value, if it has no variable.
    pub fn constant(&self) -> Option<i128> {
        if let [Step::Number(number)] = self.0[..] { Some(number) } else { None }
    }

    /// The order of the two, if they differ by a constant.
    pub fn compare(&self, other: impl Into<Formula>) -> Option<Ordering> {
        (self - other).constant().map(|it| it.cmp(&0))
    }

    /// With numbers in place of the variables that have these names in the source.
    pub fn given(&self, numbers: &[(&str, i128)]) -> Formula {
        let is_named =
            |name: &Name, wanted: &str| name.0.chars().eq(wanted.chars().filter(|it| !it.is_whitespace()));
        let step = |step: &Step| match step {
            Step::Variable(_, name) => {
                numbers.iter().find(|it| is_named(name, it.0)).map_or(step.clone(), |it| Step::Number(it.1))
            }
            other => other.clone(),
        };
        Formula(self.0.iter().map(step).collect()).simplified()
    }

    /// Its value, if those are all its variables.
    pub fn evaluate(&self, numbers: &[(&str, i128)]) -> Option<i128> {
        self.given(numbers).constant()
    }

    /// The greater of the two.
    pub fn at_least(&self, other: impl Into<Formula>) -> Formula {
        self.clone().joined("max", other.into()).simplified()
    }

    /// The lesser of the two.
    pub fn at_most(&self, other: impl Into<Formula>) -> Formula {
        self.clone().joined("min", other.into()).simplified()
    }

    fn joined(mut self, sign: &'static str, right: Formula) -> Formula {
        self.0.extend(right.0.into_iter().chain([Step::Operation(sign)]));
        self
    }

    /// One of arguments stays as it is written, since its steps are said not to overflow.
    fn simplified(self) -> Formula {
        let leaf = |step: &Step| match step {
            Step::Argument(_) => None,
            Step::Number(number) => {
                Some(Polynomial::from_iter((*number != 0).then(|| (Vec::new(), *number))))
            }
            _ => Some(Polynomial::from([(vec![Formula(vec![step.clone()])], 1)])),
        };
        if self.0.iter().any(|it| matches!(it, Step::Argument(_))) {
            return self;
        }
        self.fold(leaf, |sign, x, y| combined(sign, x?, y?)).map_or(self, Formula::of)
    }

    fn of(polynomial: Polynomial) -> Formula {
        let product = |factors: Vec<Formula>, scale: i128| {
            let scale = (scale != 1 || factors.is_empty()).then(|| Formula::from(scale));
            scale.into_iter().chain(factors).reduce(|x, y| x.joined("*", y)).expect("a factor")
        };
        let mut terms = Vec::from_iter(polynomial);
        terms.sort_by_key(|(factors, scale)| (*scale < 0, std::cmp::Reverse(factors.len())));
        let add = |sum: Option<Formula>, (factors, scale): (Vec<Formula>, i128)| match sum {
            Some(sum) if scale < 0 && scale != i128::MIN => Some(sum.joined("-", product(factors, -scale))),
            Some(sum) => Some(sum.joined("+", product(factors, scale))),
            None => Some(product(factors, scale)),
        };
        terms.into_iter().fold(None, add).unwrap_or(0.into())
    }

    #[doc(hidden)]
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    #[doc(hidden)]
    pub fn fold<T>(
        &self,
        mut leaf: impl FnMut(&Step) -> T,
        mut join: impl FnMut(&'static str, T, T) -> T,
    ) -> T {
        let mut stack = Vec::new();
        for step in &self.0 {
            let result = match step {
                Step::Operation(sign) => {
                    let [right, left] = [(); 2].map(|()| stack.pop().expect("two operands"));
                    join(sign, left, right)
                }
                other => leaf(other),
            };
            stack.push(result);
        }
        stack.pop().expect("a whole formula")
    }

    #[doc(hidden)]
    pub fn spelled(&self, name: &dyn Fn(&Step) -> String) -> String {
        let leaf = |step: &Step| (if let Step::Number(it) = step { it.to_string() } else { name(step) }, 3);
        let grouped =
            |(text, rank): (String, u8), least: u8| if rank < least { format!("({text})") } else { text };
        let join = |sign: &'static str, x: (String, u8), y: (String, u8)| match sign {
            "min" | "max" => (format!("{sign}({}, {})", x.0, y.0), 3),
            "*" | "/" | "%" => (format!("{}{sign}{}", grouped(x, 2), grouped(y, 3)), 2),
            "+" | "-" => (format!("{} {sign} {}", grouped(x, 1), grouped(y, 1 + u8::from(sign == "-"))), 1),
            _ => (format!("{} {sign} {}", grouped(x, 3), grouped(y, 3)), 0),
        };
        self.fold(leaf, join).0
    }

    /// How a program hands it to loopfacts.
    #[doc(hidden)]
    pub fn postfix(&self) -> String {
        let word = |step: &Step| match step {
            Step::Number(number) => number.to_string(),
            Step::Argument(position) => format!("${position}"),
            Step::Variable(id, _) => id.to_string(),
            Step::Operation(sign) => (*sign).to_owned(),
        };
        self.0.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    /// It also reads `v7:n` as the function's value 7, which the source calls `n`, and `k3:i` as the iteration of a loop.
    #[doc(hidden)]
    pub fn parse(postfix: &str, function: u32) -> Formula {
        let variable = |word: &str, letter: char, kind: Kind| {
            let (number, name) = word.strip_prefix(letter)?.split_once(':')?;
            Some(Step::Variable(Id { function, kind, number: number.parse().ok()? }, Name(name.to_owned())))
        };
        let step = |word: &str| {
            SIGNS
                .into_iter()
                .find(|&it| it == word)
                .map(Step::Operation)
                .or_else(|| word.parse().ok().map(Step::Number))
                .or_else(|| word.strip_prefix('$')?.parse().ok().map(Step::Argument))
                .or_else(|| variable(word, 'v', Kind::Value).or(variable(word, 'k', Kind::Loop)))
                .or_else(|| Some(Step::Variable(Id::of_token(word)?, Name::default())))
        };
        Formula(postfix.split(' ').map(|it| step(it).expect("a step")).collect())
    }
}

impl<'a> Decode<'a> for Formula {
    const TYPE: &'static str = "Formula";

    fn decode(reader: &mut Reader<'a>) -> Self {
        let function = reader.small();
        Formula::parse(reader.text(), function).simplified()
    }
}

impl From<i128> for Formula {
    fn from(number: i128) -> Self {
        Formula(vec![Step::Number(number)])
    }
}

impl From<Value> for Formula {
    fn from(value: Value) -> Self {
        Formula(vec![Step::Variable(value.into(), Name::default())])
    }
}

/// A variable that a relation binds is a reference.
impl<T: Clone + Into<Formula>> From<&T> for Formula {
    fn from(it: &T) -> Self {
        it.clone().into()
    }
}

impl std::iter::Sum for Formula {
    fn sum<I: Iterator<Item = Formula>>(terms: I) -> Formula {
        terms.fold(0.into(), Add::add)
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&|step| match step {
            Step::Variable(_, Name(name)) if !name.is_empty() => name.clone(),
            Step::Variable(id, _) if id.kind == Kind::Loop => format!("iteration({id})"),
            Step::Variable(id, _) => id.to_string(),
            Step::Argument(position) => format!("arg({position})"),
            _ => String::new(),
        }))
    }
}

impl Debug for Formula {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl Neg for Formula {
    type Output = Formula;

    fn neg(self) -> Formula {
        0 - self
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $sign:literal;)*) => {$(
        impl<Right: Into<Formula>> $operator<Right> for Formula {
            type Output = Formula;

            fn $method(self, right: Right) -> Formula {
                self.joined($sign, right.into()).simplified()
            }
        }

        impl<Right: Into<Formula>> $operator<Right> for &Formula {
            type Output = Formula;

            fn $method(self, right: Right) -> Formula {
                self.clone().$method(right)
            }
        }

        impl $operator<Formula> for i128 {
            type Output = Formula;

            fn $method(self, right: Formula) -> Formula {
                Formula::from(self).$method(right)
            }
        }
    )*};
}

operators! {
    Add add "+"; Sub sub "-"; Mul mul "*"; Div div "/"; Rem rem "%";
    Shl shl "<<"; Shr shr ">>"; BitAnd bitand "&"; BitOr bitor "|"; BitXor bitxor "^";
}
