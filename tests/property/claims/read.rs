//! From one function's JSON object to its claims.

use std::str::FromStr;

use loopfacts_core::flow::Loop;
use serde::Deserialize;

use super::expression::{Expression, Term};
use super::parse::parse;
use super::{Claim, Kind, Site, Statement, Subject, Verdict};
use crate::property::bits::mask;
use crate::property::program::Id;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    loops: Vec<LoopEntry>,
    values: Vec<ValueEntry>,
    accesses: Vec<AccessEntry>,
    aliases: Vec<AliasEntry>,
}

#[derive(Deserialize)]
struct LoopEntry {
    header: String,
    backedge_taken: Option<String>,
    symbolic_max_backedge_taken: Option<String>,
    max_backedge_taken: Option<String>,
    trip_multiple: Option<String>,
    conditional: Option<Conditional>,
}

#[derive(Deserialize)]
struct ValueEntry {
    value: String,
    scev: Option<String>,
    signed: Option<[String; 2]>,
    unsigned: Option<[String; 2]>,
    known_zeros: Option<String>,
    known_ones: Option<String>,
}

#[derive(Deserialize)]
struct AccessEntry {
    block: String,
    index: u32,
    address: Option<String>,
    conditional: Option<Conditional>,
}

#[derive(Deserialize)]
struct AliasEntry {
    first: usize,
    second: usize,
    verdict: String,
}

#[derive(Deserialize)]
struct Conditional {
    #[serde(alias = "backedge_taken", alias = "address")]
    answer: String,
    assumptions: Vec<Assumption>,
    proved: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Assumption {
    Unchanged { value: String, r#loop: String, proved: bool },
    NoWrap { expression: String, signed: bool, r#loop: String, proved: bool },
    Positive { expression: String, proved: bool },
    Multiple { expression: String, of: String, proved: bool },
}

/// Fails on a report that is not well formed.
pub fn read(json: &str, subject: &Subject) -> Result<Vec<Claim>, String> {
    let report: Report =
        serde_json::from_str(json).map_err(|error| format!("the report is not readable: {error}"))?;
    let mut reader = Reader { subject, claims: Vec::new(), context: String::new() };
    report.values.iter().try_for_each(|entry| reader.value(entry))?;
    report.loops.iter().try_for_each(|entry| reader.counts(entry))?;
    let accesses: Vec<_> =
        report.accesses.iter().map(|entry| reader.access(entry)).collect::<Result<_, _>>()?;
    for AliasEntry { first, second, verdict } in &report.aliases {
        let describe =
            |&index: &usize| format!("{} in {}", report.accesses[index].index, report.accesses[index].block);
        reader.context = format!("the accesses at {} and {}", describe(first), describe(second));
        reader.alias(accesses[*first], accesses[*second], verdict)?;
    }
    Ok(reader.claims)
}

fn number<N: FromStr>(text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number"))
}

struct Reader<'a> {
    subject: &'a Subject<'a>,
    claims: Vec<Claim>,
    /// What the entry at hand is about.
    context: String,
}

impl Reader<'_> {
    fn claim(&mut self, kind: Option<Kind>, text: String, site: Site, statement: Statement) -> &mut Claim {
        let text = format!("{}: {text}", self.context);
        self.claims.push(Claim { kind, text, site, statement, is_asserted: true, premises: Vec::new() });
        self.claims.last_mut().expect("just pushed")
    }

    fn expression(
        &self,
        text: &str,
        width: Option<u32>,
        site: Site,
        reloaded: &[(Id, Loop)],
    ) -> Result<Expression, String> {
        parse(text, width, self.subject, site, reloaded)
            .map_err(|cause| format!("{}: `{text}` is not well formed: {cause}", self.context))
    }

    fn count(&self, text: &str, l: Loop, reloaded: &[(Id, Loop)]) -> Result<Expression, String> {
        let count = self.expression(text, None, Site::Loop(l), reloaded)?;
        match self.subject.varies_in(&count.term, l) {
            true => Err(format!("{}: the count `{text}` varies in its own loop", self.context)),
            false => Ok(count),
        }
    }

    fn value(&mut self, entry: &ValueEntry) -> Result<(), String> {
        self.context.clone_from(&entry.value);
        let id = self.subject.value_named(&entry.value)?;
        let (site, width) = (Site::Result(id), self.subject.definitions[id].width);
        if let Some(text) = entry.scev.as_ref().filter(|&text| *text != entry.value) {
            let scev = self.expression(text, Some(width), site, &[])?;
            let kind = if scev.term.has_recurrence() { Kind::RecurrenceScev } else { Kind::Scev };
            self.claim(Some(kind), format!("scev {text}"), site, Statement::Equals(scev));
        }
        if let Some([low, high]) = &entry.signed {
            let (low, high): (i128, i128) = (number(low)?, number(high)?);
            let kind = (high.abs_diff(low) < mask(width)).then_some(Kind::SignedRange);
            self.claim(kind, format!("signed from {low} to {high}"), site, Statement::Signed(low, high));
        }
        if let Some([low, high]) = &entry.unsigned {
            let (low, high): (u128, u128) = (number(low)?, number(high)?);
            let kind = (high.abs_diff(low) < mask(width)).then_some(Kind::UnsignedRange);
            self.claim(kind, format!("unsigned from {low} to {high}"), site, Statement::Unsigned(low, high));
        }
        for (key, text, are_ones) in
            [("known_zeros", &entry.known_zeros, false), ("known_ones", &entry.known_ones, true)]
        {
            if let Some(mask @ 1..) = text.as_deref().map(number::<u128>).transpose()? {
                self.claim(
                    Some(Kind::KnownBits),
                    format!("{key} {mask}"),
                    site,
                    Statement::Bits { mask, are_ones },
                );
            }
        }
        Ok(())
    }

    fn counts(&mut self, entry: &LoopEntry) -> Result<(), String> {
        self.context = format!("the loop {}", entry.header);
        let l = self.subject.loop_named(&entry.header)?;
        let site = Site::Loop(l);
        if let Some(text) = &entry.backedge_taken {
            let count = self.count(text, l, &[])?;
            let kind = if matches!(count.term, Term::Constant(_)) {
                Kind::ConstantCount
            } else {
                Kind::SymbolicCount
            };
            self.claim(Some(kind), format!("backedge_taken {text}"), site, Statement::Count(count));
        }
        if let Some(text) = &entry.symbolic_max_backedge_taken {
            let bound = Statement::CountAtMost(self.count(text, l, &[])?);
            let kind = (entry.backedge_taken.as_ref() != Some(text)).then_some(Kind::SymbolicMax);
            self.claim(kind, format!("symbolic_max_backedge_taken {text}"), site, bound);
        }
        if let Some(text) = &entry.max_backedge_taken {
            let bound =
                Statement::CountAtMost(Expression { term: Term::Constant(number(text)?), width: 128 });
            self.claim(Some(Kind::ConstantMax), format!("max_backedge_taken {text}"), site, bound);
        }
        if let Some(multiple) = entry.trip_multiple.as_deref().map(number).transpose()? {
            let kind = (multiple > 1).then_some(Kind::TripMultiple);
            self.claim(kind, format!("trip_multiple {multiple}"), site, Statement::TripMultiple(multiple));
        }
        entry.conditional.iter().try_for_each(|conditional| self.conditional(conditional, site))
    }

    fn access(&mut self, entry: &AccessEntry) -> Result<Id, String> {
        self.context = format!("the access at {} in {}", entry.index, entry.block);
        let id = self.subject.access_at(&entry.block, entry.index)?;
        let site = Site::Address(id);
        if let Some(text) = &entry.address {
            let address = self.expression(text, Some(self.subject.program.pointer_width), site, &[])?;
            let kind = match &address.term {
                Term::Value(_) => None,
                term if term.has_recurrence() => Some(Kind::RecurrenceAddress),
                _ => Some(Kind::Address),
            };
            self.claim(kind, format!("address {text}"), site, Statement::Equals(address));
        }
        entry.conditional.iter().try_for_each(|conditional| self.conditional(conditional, site))?;
        Ok(id)
    }

    fn alias(&mut self, first: Id, second: Id, word: &str) -> Result<(), String> {
        let (verdict, kind) = match word {
            "no" => (Verdict::No, Kind::NoAlias),
            "must" => (Verdict::Must, Kind::MustAlias),
            "partial" => (Verdict::Partial, Kind::PartialAlias),
            _ => return Err(format!("`{word}` is no verdict")),
        };
        let is_counted = !self.subject.touches_slot(first) && !self.subject.touches_slot(second);
        // Whichever of the two runs later is compared with the other.
        for (access, other) in [(first, second), (second, first)] {
            let statement = Statement::Alias(other, verdict);
            self.claim(
                is_counted.then_some(kind),
                format!("verdict {word}"),
                Site::Address(access),
                statement,
            );
        }
        Ok(())
    }

    fn conditional(&mut self, conditional: &Conditional, site: Site) -> Result<(), String> {
        let Conditional { answer, assumptions, proved } = conditional;
        let mut reloaded = Vec::new();
        for assumption in assumptions {
            if let Assumption::Unchanged { value, r#loop, .. } = assumption {
                reloaded.push((self.subject.value_named(value)?, self.subject.loop_named(r#loop)?));
            }
        }
        // A load that is unchanged in several loops is so in the outermost, which has the least number.
        reloaded.sort();

        let first = self.claims.len();
        assumptions
            .iter()
            .try_for_each(|assumption| self.assumption(assumption, *proved, site, &reloaded))?;
        let premises = (first..self.claims.len()).collect();
        let (kind, statement) = if let Site::Loop(l) = site {
            (Kind::ConditionalCount, Statement::Count(self.count(answer, l, &reloaded)?))
        } else {
            let width = Some(self.subject.program.pointer_width);
            (Kind::ConditionalAddress, Statement::Equals(self.expression(answer, width, site, &reloaded)?))
        };
        self.claim(Some(kind), format!("{answer}, given {assumptions:?}"), site, statement).premises =
            premises;
        Ok(())
    }

    fn assumption(
        &mut self,
        assumption: &Assumption,
        all_proved: bool,
        site: Site,
        reloaded: &[(Id, Loop)],
    ) -> Result<(), String> {
        let (kind, site, statement, proved) = match assumption {
            Assumption::Unchanged { value, r#loop, proved } => {
                let (load, l) = (self.subject.value_named(value)?, self.subject.loop_named(r#loop)?);
                (Kind::AssumedUnchanged, Site::Result(load), Statement::Unchanged(l), proved)
            }
            Assumption::NoWrap { expression, signed, r#loop, proved } => {
                let l = self.subject.loop_named(r#loop)?;
                let Expression { term, width } =
                    self.expression(expression, None, Site::Loop(l), reloaded)?;
                let [start, step] = match &term {
                    Term::Recurrence(parts, of) if *of == l && parts.len() == 2 => {
                        [0, 1].map(|part| Expression { term: parts[part].clone(), width })
                    }
                    _ => return Err(format!("{}: `{expression}` is not affine in {}", self.context, r#loop)),
                };
                (
                    Kind::AssumedNoWrap,
                    Site::Loop(l),
                    Statement::NoWrap { start, step, is_signed: *signed },
                    proved,
                )
            }
            Assumption::Positive { expression, proved } => {
                let statement = Statement::Positive(self.expression(expression, None, site, reloaded)?);
                (Kind::AssumedPositive, site, statement, proved)
            }
            Assumption::Multiple { expression, of, proved } => {
                let statement =
                    Statement::Multiple(self.expression(expression, None, site, reloaded)?, number(of)?);
                (Kind::AssumedMultiple, site, statement, proved)
            }
        };
        let is_proved = *proved || all_proved;
        let kind = if is_proved { Kind::ProvedAssumption } else { kind };
        self.claim(Some(kind), format!("{assumption:?}"), site, statement).is_asserted = is_proved;
        Ok(())
    }
}
