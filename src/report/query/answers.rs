//! Verdicts on pairs of accesses, with both decompositions, in each format.

use itertools::Itertools;

use crate::analysis::{AliasFinding, Analysis, Placement};
use crate::content::outline::accesses::{address, whereabouts};
use crate::facts::Attribute;
use crate::model::{Access, Value};
use crate::object::{Object, object};
use crate::rules::aliases::Verdict;
use crate::rules::forms::Index;
use crate::text::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::wording::{Place, Wording, printable, rule_phrase};
use crate::{Format, Notation, table};

const CSV_HEADER: &str = "function,first,first_location,first_decomposition,second,second_location,\
    second_decomposition,verdict,scope,rule,by_metadata\n";

/// What every verdict speaks of.
const SCOPE: &str = "one_iteration";

/// The name of an index's cast, and the bits that it adds or drops.
pub fn cast_of(index: Index<'_>) -> (&'static str, u8) {
    index.cast.map_or(("none", 0), |(op, bits)| (op.into(), bits))
}

struct Side<'a> {
    access: Access<'a>,
    placement: Placement<'a>,
    /// The pointer is the base, plus the constant, plus the indices.
    base: Value<'a>,
    constant: i128,
    indices: Vec<Index<'a>>,
}

struct Answer<'s, 'a> {
    sides: [&'s Side<'a>; 2],
    /// `None` is "may".
    finding: Option<AliasFinding<'a>>,
}

pub fn render<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    pairs: &[(Access<'a>, Access<'a>)],
    format: Format,
) -> String {
    let accesses = pairs.iter().flat_map(|&(a, b)| [a, b]).unique().collect_vec();
    let parts = analysis.decompose(accesses.iter().map(|it| it.pointer));
    let side = |(&access, placement): (&Access<'a>, Placement<'a>)| {
        let pointer = access.pointer;
        let (_, base, constant) =
            parts.pointer_base.iter().copied().find(|row| row.0 == pointer).unwrap_or((pointer, pointer, 0));
        let indices = parts.pointer_index.iter().filter(|row| row.0 == pointer).map(|row| row.1).collect();
        (access, Side { access, placement, base, constant, indices })
    };
    let sides: rustc_hash::FxHashMap<_, _> =
        accesses.iter().zip(analysis.placements(accesses.clone())).map(side).collect();
    let answers =
        pairs.iter().map(|&(a, b)| Answer { sides: [&sides[&a], &sides[&b]], finding: analysis.alias(a, b) });
    let function = analysis.function.facts.function_name();
    match format {
        Format::Text => answers.map(|it| it.text(wording)).join("\n"),
        Format::Jsonl => answers.map(|it| it.json(function)).collect(),
        Format::Csv => CSV_HEADER.to_owned() + &table::records(answers.map(|it| it.cells(function))),
    }
}

impl<'a> Side<'a> {
    /// In the IR's names, with each cast shown: `%a + 4*sext(%i) + 8`.
    fn decomposition(&self) -> String {
        let name = |value: Value<'a>| match (value.name(), value.signed_constant()) {
            (_, Some(number)) => number.to_string(),
            ("", _) => "?".to_owned(),
            (name, _) => printable(name),
        };
        let sign = |number: i128| if number < 0 { '-' } else { '+' };
        let mut text = name(self.base);
        for &Index { scale, value, cast } in &self.indices {
            let index = cast.map_or_else(|| name(value), |(op, _)| format!("{op}({})", name(value)));
            text += &format!(" {} {}*{index}", sign(scale), scale.unsigned_abs());
        }
        if self.constant != 0 {
            text += &format!(" {} {}", sign(self.constant), self.constant.unsigned_abs());
        }
        text
    }

    fn text(&self, label: &str, wording: &Wording<'a>) -> String {
        let access = self.access;
        let address = address(wording, access, self.placement);
        let title = match access.kind {
            Some(_) => {
                format!(
                    "{} at {address}  {}",
                    wording.operation(access),
                    paint(FAINT, whereabouts(wording, access))
                )
            }
            None => format!("anything reached through {address}"),
        };
        let pointer = match (printable(access.pointer.name()), self.decomposition()) {
            (name, parts) if name.is_empty() || name == parts => parts,
            (name, parts) => format!("{name} = {parts}"),
        };
        format!("{}  {title}\n   pointer {pointer}\n", paint(STRONG, label))
    }

    fn entry(&self) -> Object {
        let access = self.access;
        let real = access.kind.map(|_| access);
        let index = |&index: &Index<'a>| {
            let (cast, bits) = cast_of(index);
            object! { scale: index.scale.to_string(), value: index.value.name(), cast: cast, bits: bits }
        };
        let address = Some(access.address).filter(|it| !it.is_nameless());
        object! {
            kind: self.kind(),
            block: real.map(|it| it.block.name()),
            index: real.map(|it| it.instruction.position()),
            location: self.location(),
            size: access.size(),
            pointer: access.pointer.name(),
            address: address.map(|it| Notation::pointer(access.block.function, it).text()),
            base: self.base.name(),
            constant: self.constant.to_string(),
            indices: self.indices.iter().map(index).collect_vec(),
        }
    }

    fn kind(&self) -> &'static str {
        self.access.kind.map_or("pointer", Into::into)
    }

    fn location(&self) -> Option<String> {
        self.access.kind.and(Place::of(self.access.instruction)).map(|it| it.full())
    }
}

impl<'a> Answer<'_, 'a> {
    fn verdict(&self) -> &'static str {
        self.finding.map_or("may", |it| it.verdict.into())
    }

    fn rule(&self) -> Option<&'static str> {
        self.finding.map(|it| it.rule.into())
    }

    fn is_by_metadata(&self) -> bool {
        self.finding.is_some_and(|it| it.rule.trusts_metadata())
    }

    fn text(&self, wording: &Wording<'a>) -> String {
        // A question about all that a pointer reaches covers reads too, which `restrict` leaves free to overlap.
        let is_restrict = |it: &&Side<'a>| it.base.is(Attribute::Noalias) && it.base.block().is_none();
        let may_share_reads = self.sides.iter().any(is_restrict)
            && self.sides.iter().all(|it| it.access.kind.is_none() || !it.access.may_write());
        let verdict = match self.finding.map(|it| it.verdict) {
            Some(Verdict::No) if may_share_reads => paint(
                GOOD,
                "no alias: what is written through one of A and B is not touched through the other",
            ),
            Some(Verdict::No) => paint(GOOD, "no alias: A and B do not overlap"),
            Some(Verdict::Must) => paint(BAD, "must alias: A and B have the same address"),
            Some(Verdict::Partial) => paint(BAD, "partial alias: A and B overlap, from different addresses"),
            None => paint(DOUBTFUL, "may alias: A and B may overlap"),
        };
        let why = match self.finding.zip(self.rule()) {
            Some((finding, name)) => {
                format!("{} {}", rule_phrase(finding.rule), paint(FAINT, format!("(rule {name})")))
            }
            None => "no rule tells them apart".to_owned(),
        };
        let [first, second] = self.sides;
        let (first, second) = (first.text("A", wording), second.text("B", wording));
        let mut text = format!("{first}{second}{verdict} within one iteration\n   because {why}\n");
        if self.is_by_metadata() {
            text += &format!("   {}\n", paint(DOUBTFUL, "this rests on --assume strict-aliasing"));
        }
        text
    }

    fn json(&self, function: &str) -> String {
        crate::json_line(object! {
            function: function,
            first: self.sides[0].entry(),
            second: self.sides[1].entry(),
            verdict: self.verdict(),
            scope: SCOPE,
            rule: self.rule(),
            by_metadata: self.is_by_metadata(),
        })
    }

    fn cells(&self, function: &str) -> Vec<String> {
        let side =
            |it: &Side<'a>| [it.kind().to_owned(), it.location().unwrap_or_default(), it.decomposition()];
        let mut cells = vec![printable(&crate::demangle(function))];
        cells.extend(self.sides.into_iter().flat_map(side));
        cells.extend([self.verdict(), SCOPE, self.rule().unwrap_or_default()].map(str::to_owned));
        cells.push(self.is_by_metadata().to_string());
        cells
    }
}
