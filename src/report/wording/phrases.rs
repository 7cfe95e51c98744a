//! Classes, causes, assumptions, rules and limits in plain words.

use super::simplify::INT_WIDTH;
use super::{Testing, Wording};
use crate::algebra::{Expr, Sign};
use crate::analysis::{Conditional, Limit};
use crate::model::{Loop, ScevPredicate};
use crate::rules::aliases::Rule;
use crate::rules::reasons::{Blame, Cause};

/// A word such as `non_affine_bound`, as it reads in a sentence.
pub fn spaced(word: &str) -> String {
    word.replace("non_", "non-").replace('_', " ")
}

pub fn limit_phrase(limit: Limit) -> &'static str {
    match limit {
        Limit::ExpressionSize => "a formula grew too large, so its value stands for itself",
        Limit::LoopDepth => "the most deeply nested loops were not analysed",
        Limit::Effort => "the analysis stopped before its answers had settled",
        Limit::RegionSize => "a loop is too large for subscripts and dependences",
        Limit::DependencePairs => "a loop has too many accesses to look for dependences among them",
        Limit::AliasPairs => "there are too many accesses to compare them all",
    }
}

pub fn rule_phrase(rule: Rule) -> &'static str {
    match rule {
        Rule::ConstantDistance => "the addresses are a constant distance apart",
        Rule::InvalidPointer => "one pointer is null or undefined",
        Rule::DistinctObjects => {
            "they lie in distinct objects: locals, globals, allocations or restrict arguments"
        }
        Rule::ArgumentAndLocal => {
            "an argument cannot point into a local, a new allocation or a restrict argument"
        }
        Rule::NotEscaped => "one object's address has not escaped when the other pointer is made",
        Rule::ReadOnly => "one lies in a global that nothing writes",
        Rule::NeverTaken => "one lies in a global whose address is never taken",
        Rule::KnownDistinct => "no caller and no store makes them one object",
        Rule::LargerThanObject => "one access does not fit into the other's object",
        Rule::SeparateStorage => "an assumption says that they lie in separate storage",
        Rule::BeyondOffset => "one lies further into its object than the other reaches into its own",
        Rule::EmptyAccess => "one touches no byte",
        Rule::DistanceRange => "the range of the distance between them leaves no room for an overlap",
        Rule::DistanceRemainder => "the distance, modulo a divisor of its scales, keeps them apart",
        Rule::LeastDistance => "their indices differ, so they are at least one element apart",
        Rule::GuardedDistance => "the conditions under which they run put one before the other",
        Rule::EveryAlternative => "it holds for each value that a phi or select may choose",
        Rule::TypeMetadata => "their types may not alias",
        Rule::ScopeMetadata => "their alias scopes exclude each other",
    }
}

/// The stride of a conditional address, if that is affine.
pub fn conditional_stride<'a>(conditional: &Conditional<'a>) -> Option<Expr<'a>> {
    let counter = conditional.of.counter();
    match conditional.answer.coefficients(counter)[..] {
        [start] => Some(start.number(0)),
        [_, step] => Some(step).filter(|step| !step.varies_in(counter)),
        _ => None,
    }
}

impl<'a> Wording<'a> {
    /// A clause about `subject`, which is the exit of a loop or an address.
    pub fn reason(&self, subject: &str, Blame { cause, culprit }: Blame<'a>) -> String {
        let culprit = self.instruction(culprit);
        let obstacle = match cause {
            Cause::Limit => "a formula past the limit of size",
            Cause::LinkedStructure => "a walk along a linked structure",
            Cause::Call => "a call",
            Cause::LoadedData => "loaded data",
            Cause::ReloadedValue => "a value that the loop reloads",
            Cause::ConditionalStep => "a value that changes conditionally",
            Cause::InnerLoop => "an inner loop that has no count",
            Cause::NotInteger => "a value that is not an integer",
            Cause::Nonlinear => "a value that is not linear",
            Cause::MayWrap => "a counter that may wrap",
            Cause::ConditionalExit => "a test that some iterations skip",
            Cause::MayNotEnd => return format!("nothing tells when it ends: {culprit}"),
        };
        format!("{subject} depends on {obstacle}: {culprit}")
    }

    pub fn scev_predicate(&self, assumption: ScevPredicate<'a>) -> String {
        let formula = |expr| self.formula(expr, Some(assumption.about()));
        match assumption {
            ScevPredicate::Unchanged(l, load) => {
                format!("{} does not change in loop {}", self.name(load), self.loop_number(l))
            }
            ScevPredicate::NoWrap(_, line, sign) => {
                let sign = if sign == Sign::Signed { "a signed" } else { "an unsigned" };
                format!("{} does not wrap as {sign} {}-bit number", formula(line), line.width())
            }
            ScevPredicate::Positive(_, expr) => format!("{} is positive", formula(expr)),
            ScevPredicate::Multiple(_, expr, of) => format!("{} is a multiple of {of}", formula(expr)),
            ScevPredicate::NoError(l, call) => format!("there is no error ({})", self.error(l, call)),
            ScevPredicate::Definition(_, call) => self.definition(call),
        }
    }

    /// How often the body of a loop runs, for this number of its back edges, which is unsigned.
    pub fn runs(&self, back_edges: Expr<'a>, of: Loop<'a>) -> String {
        let more = self.testing(of) == Testing::AtTheBottom;
        if let Some(number) = back_edges.constant() {
            return number.checked_add(more.into()).map_or_else(|| "2^128".to_owned(), |sum| sum.to_string());
        }
        let width = back_edges.width().max(INT_WIDTH);
        self.formula(back_edges.resized(Sign::Unsigned, width).plus(more.into()), of.parent())
    }

    /// The same as an expression, which is wide enough not to wrap unless the count has 128 bits.
    pub fn exact_runs(&self, back_edges: Expr<'a>, of: Loop<'a>) -> Expr<'a> {
        let width = if back_edges.width() < 64 { 64 } else { 128 };
        of.known()
            .resized(back_edges, Sign::Unsigned, width)
            .plus((self.testing(of) == Testing::AtTheBottom).into())
    }
}
