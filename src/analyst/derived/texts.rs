//! The rows that put answers, expressions and conditions in words.

use itertools::Itertools;

use super::Derived;
use super::cell::row;
use crate::algebra::{Atom, AtomKind, Expr, bits};
use crate::facts::BinaryOp;
use crate::model::{Assumption, Function};
use crate::report::wording::limit_phrase;
use crate::report::{Wording, overlap_phrase};

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_phrases(&mut self) {
        let (analysis, t) = (self.analysis, &mut self.tables);
        t.limit_text.extend(analysis.limits.iter().map(|&it| row![it, limit_phrase(it)]));
        if analysis.loops.is_empty()
            || !(t.loop_text.is_wanted || t.access_text.is_wanted || t.interchange_text.is_wanted)
        {
            return;
        }
        let (wording, tables) = (self.wording(), &mut self.tables);
        let kept = |text: String| &*analysis.function.algebra.arena().alloc_str(&text);
        let is_about_table = |it: &&(Assumption<'a>, _)| matches!(it.0, Assumption::Distinct(..));
        for it in &analysis.loops {
            let phrases = [
                ("reason", it.reason.map(|reason| wording.reason("the exit", reason))),
                ("obstacle", it.obstacles.first().map(|&first| wording.obstacle(first))),
                ("blocker", it.concurrency.blockers.first().map(|&first| wording.blocker(first))),
                ("overlaps", overlap_phrase(&wording, it)),
                ("name", Some(wording.loop_in_brief(it.of))),
                ("no_directive", wording.refusal(it)),
                (
                    "table",
                    it.concurrency
                        .assumptions
                        .iter()
                        .find(is_about_table)
                        .map(|it| format!("it is safe only if {}", wording.assumption(it.0))),
                ),
            ];
            tables.loop_text.extend(
                phrases.into_iter().filter_map(|(topic, text)| Some(row![it.of, topic, kept(text?)])),
            );
            for walk in it.concurrency.cross_walks.iter().filter(|it| !it.caveats.is_empty()) {
                let text = walk.caveats.iter().map(|&it| wording.caveat(it)).unique().join("; ");
                tables.interchange_text.push(row![walk.access, walk.outer, kept(text)]);
            }
        }
        for it in &analysis.accesses {
            let phrases = [
                ("reason", it.movements.first().and_then(|it| Some(wording.reason("it", it.reason?)))),
                ("cell", it.movements.first().map(|_| wording.cell(it.access))),
                ("overrun", it.overrun.map(|bound| wording.overrun(it.access, bound))),
            ];
            tables.access_text.extend(
                phrases.into_iter().filter_map(|(topic, text)| Some(row![it.access, topic, kept(text?)])),
            );
        }
    }

    /// Once all expressions and conditions are known.
    pub(super) fn add_spellings(&mut self) {
        let (function, t) = (self.analysis.function, &self.tables);
        if !(t.expression_text.is_wanted || t.expression_formula.is_wanted || t.condition_text.is_wanted) {
            return;
        }
        let (wording, kept) = (self.wording(), |text: String| &*function.algebra.arena().alloc_str(&text));
        let texts = (0..self.conditions.len()).map(|it| (it, self.condition_text(it))).collect_vec();
        self.tables
            .condition_text
            .extend(texts.into_iter().filter_map(|(it, text)| Some(row![it, kept(text?)])));
        let labels = self.expressions.iter().map(|&it| (it, wording.expression_label(it)));
        self.tables
            .expression_text
            .extend(labels.map(|(it, label)| row![it, kept(label.text), kept(label.exact)]));
        let formula = |&it: &Expr<'a>| Some(row![it, kept(Postfix(function, &wording).of(it)?)]);
        self.tables.expression_formula.extend(self.expressions.iter().filter_map(formula));
    }

    pub fn condition_text(&self, condition: usize) -> Option<String> {
        let wording = self.wording();
        let text =
            self.conditions.get(condition)?.iter().map(|&it| wording.assumption(it)).unique().join(" and ");
        Some(if text.is_empty() { "nothing".to_owned() } else { text })
    }
}

/// Writes what `Formula::parse` reads.
pub struct Postfix<'w, 'a>(pub &'a Function<'a>, pub &'w Wording<'a>);

impl<'a> Postfix<'_, 'a> {
    pub fn of(&self, expr: Expr<'a>) -> Option<String> {
        let signed = |number: u128| bits::signed(number, expr.width()).to_string();
        expr.terms().iter().try_fold(signed(expr.constant_term()), |sum, term| {
            let factor =
                |product: String, &atom: &Atom<'a>| Some(format!("{product} {} *", self.atom(atom)?));
            Some(format!("{sum} {} +", term.factors.iter().try_fold(signed(term.coefficient), factor)?))
        })
    }

    fn atom(&self, atom: Atom<'a>) -> Option<String> {
        let Self(function, wording) = *self;
        Some(match atom.kind() {
            AtomKind::Nameless(_) => return None,
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) => {
                let whole = function.algebra.atom(atom.kind(), atom.width());
                format!(
                    "v{}:{}",
                    id.0,
                    wording.formula(whole, function.value(id).innermost_loop()).split_whitespace().join("")
                )
            }
            AtomKind::Binomial(counter, order) => {
                let l = function.natural_loop(counter.of);
                let k = format!("k{}:{}", l.header().id.0, wording.loop_number(l));
                (1..order).fold(k.clone(), |lower, it| format!("{lower} {k} {it} - * {} /", it + 1))
            }
            AtomKind::Extension(_, inner) | AtomKind::Truncation(inner) => self.of(inner)?,
            AtomKind::Operation(op, x, y) => format!("{} {} {}", self.of(x)?, self.of(y)?, sign_of(op)?),
        })
    }
}

fn sign_of(op: BinaryOp) -> Option<&'static str> {
    use BinaryOp::{Lshr, Udiv, Umax, Umin, Urem};
    let signed = match op {
        Udiv => BinaryOp::Sdiv,
        Urem => BinaryOp::Srem,
        Lshr => BinaryOp::Ashr,
        Umin => BinaryOp::Smin,
        Umax => BinaryOp::Smax,
        other => other,
    };
    crate::analyst::hooks::SIGNS.iter().find(|it| it.0 == signed).map(|it| it.1)
}
