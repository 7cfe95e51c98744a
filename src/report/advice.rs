//! The ranked advice of a run, for a person and as JSON Lines.

use itertools::{Itertools, chain};
use loopfacts_core::sorting::Ordered;
use serde::{Deserialize, Serialize};

use crate::content::costs::{LoopCost, Measure, WorkEntry};
use crate::object::{Object, object};
use crate::text::style::{DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::{Finding, Label, SourceLocation, json_line, printable};

/// The serial loops that the text names.
const LISTED_SERIAL_LOOPS: usize = 3;

/// What a finding has besides, if it is advice. Its rule is the kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub change: String,
    pub why: String,
    /// Empty where the change is proved.
    pub check: String,
    pub gain: String,
    /// The percentage of the loop's time that it may take off.
    pub saving: u8,
    pub edit: Option<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Directive { text: String, assumes: String },
    Interchange { outer: SourceLocation, assumes: String },
}

pub struct RankedLoop<'r> {
    pub symbol: &'r Label,
    /// Its name without parameters.
    pub function: &'r str,
    pub cost: &'r LoopCost,
    /// Parts of the whole run: that of its own body, and that with its inner loops and callees.
    pub own: f64,
    pub inclusive: f64,
}

pub struct Item<'r> {
    pub finding: &'r Finding,
    pub advice: &'r Advice,
    /// Among the loops.
    pub of: usize,
    /// Whether `--patch` makes the change.
    pub is_patched: bool,
}

/// Both lists have the greatest first.
pub struct Ranking<'r> {
    /// Otherwise the shares are estimates from the work.
    pub is_measured: bool,
    pub loops: Vec<RankedLoop<'r>>,
    pub items: Vec<Item<'r>>,
}

fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share < 0.0995), 100.0 * share)
}

fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

/// Such as `2*n flops`, or `3.2 G flops`.
fn quantity(measure: &Measure, unit: &str) -> String {
    let Some(number) = measure.value else { return format!("{} {unit}", measure.plain) };
    let scaled =
        [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|it| number >= 10.0 * it.0);
    let gap = if unit.starts_with('B') { "" } else { " " };
    scaled.map_or(format!("{number} {unit}"), |(scale, prefix)| {
        format!("{:.0} {prefix}{gap}{unit}", number / scale)
    })
}

impl WorkEntry {
    pub fn phrase(&self) -> String {
        let ratio = self.flops_per_byte.filter(|&it| it > 0.0).map(|it| format!(" ({it:.2} flops/B)"));
        format!(
            "{}{}, {}, {}{}; a footprint of about {}{}",
            if self.exact { "" } else { "at most " },
            quantity(&self.iterations, "iterations"),
            quantity(&self.flops, "flops"),
            quantity(&self.bytes, "B moved"),
            ratio.unwrap_or_default(),
            quantity(&self.footprint, "B"),
            if self.complete { "" } else { "; and what its other calls do" },
        )
    }
}

impl RankedLoop<'_> {
    fn place(&self) -> String {
        let label = &self.cost.label;
        label.location.as_ref().map_or_else(|| printable(&label.exact), SourceLocation::file_and_line)
    }

    fn title(&self) -> String {
        format!("{}  {} in {}", self.place(), self.cost.name, self.function)
    }

    fn entry(&self) -> Object {
        object! {
            function: &self.symbol.exact,
            header: &self.cost.label.exact,
            location: &self.cost.label.location,
            own_share: rounded(self.own),
            share: rounded(self.inclusive),
            verdict: &self.cost.verdict,
            compiler: &self.cost.compiler,
            work: self.cost.work.as_ref().map(WorkEntry::object),
        }
    }
}

impl Item<'_> {
    pub(crate) fn entry(&self, rank: usize) -> Object {
        let Advice { change, why, check, gain, saving, .. } = self.advice;
        let [check, gain] = [check, gain].map(|it| Some(it).filter(|it| !it.is_empty()));
        object! { rank: rank, advice: &self.finding.rule, change: change, why: why, check: check, gain: gain, saving: saving, patched: self.is_patched }
    }

    fn details(&self, of: &RankedLoop<'_>) -> String {
        let Advice { change, why, check, gain, .. } = self.advice;
        let patch = if self.is_patched { "; --patch makes the change" } else { "" };
        let lines = [
            ("why", Some(why.clone())),
            ("check", Some(check).filter(|it| !it.is_empty()).map(|it| format!("that {it}"))),
            ("gain", Some(format!("{gain}{patch}")).filter(|_| !gain.is_empty())),
            ("compiler", of.cost.compiler.clone().filter(|_| !gain.is_empty())),
            ("work", of.cost.work.as_ref().map(WorkEntry::phrase).filter(|_| !gain.is_empty())),
        ];
        let line = |(topic, text): (&str, Option<String>)| {
            let style = if topic == "check" { DOUBTFUL } else { FAINT };
            Some(format!("   {} {}\n", paint(style, format!("{topic:<8}")), printable(&text?)))
        };
        let kind = paint(GOOD, if gain.is_empty() { "outlook " } else { "change  " });
        format!("   {kind} {}\n{}", printable(change), lines.into_iter().filter_map(line).join(""))
    }
}

impl Ranking<'_> {
    pub fn share_phrase(&self, share: f64) -> String {
        format!("{} of the {}", percent(share), if self.is_measured { "samples" } else { "estimated work" })
    }

    /// The best `most` items, and as many loops.
    pub fn text(&self, most: usize) -> String {
        let (changes, serial): (Vec<_>, Vec<_>) = self.items.iter().partition(|it| it.advice.saving > 0);
        let item = |mark: String, it: &Item<'_>| {
            let of = &self.loops[it.of];
            format!(
                "{}  {}  {}\n{}\n",
                paint(STRONG, mark + &of.title()),
                self.share_phrase(of.inclusive),
                paint(FAINT, format!("[{}]", printable(&it.finding.rule))),
                it.details(of)
            )
        };
        let mut text =
            (1..).zip(changes.iter().take(most)).map(|(rank, it)| item(format!("{rank}. "), it)).join("");
        match changes.len() {
            0 => text += "No change is advised.\n\n",
            all if all > most => text += &format!("{} more; --top {all} shows them.\n\n", all - most),
            _ => {}
        }
        let least = changes.iter().take(most).map(|it| self.loops[it.of].inclusive).fold(0.05, f64::min);
        let serial = serial.iter().filter(|it| self.loops[it.of].own >= least).take(LISTED_SERIAL_LOOPS);
        text.extend(serial.map(|it| item(String::new(), it)));

        let busiest = self
            .loops
            .iter()
            .filter(|it| it.own >= 0.001)
            .ordered_with(|a, b| b.own.total_cmp(&a.own))
            .take(most);
        let row = |it: &RankedLoop<'_>| {
            let answers = chain([&it.cost.verdict], &it.cost.compiler).join("; ");
            format!(
                "{:>5} {:>9}  {}: {}\n",
                percent(it.own),
                percent(it.inclusive),
                it.title(),
                printable(&answers)
            )
        };
        let rows = busiest.map(row).join("");
        text.extend((!rows.is_empty()).then(|| format!("{}\n{rows}", paint(FAINT, "  own inclusive  loop"))));
        let has_directive = changes.iter().take(most).any(|it| it.advice.change.contains("omp "));
        let mut nests = self.loops.iter().filter(|it| it.cost.parent.is_none());
        let has_guess = nests.any(|it| it.cost.work.as_ref().is_none_or(|it| it.iterations.value.is_none()));
        let notes = [
            has_directive.then_some("Directives need -fopenmp, or -fopenmp-simd for `simd` alone."),
            (!self.is_measured && has_guess)
                .then_some("Unknown sizes are guessed. --value gives them, and --samples a profile."),
        ];
        let notes = notes.into_iter().flatten().map(|it| paint(FAINT, it) + "\n").join("");
        if notes.is_empty() { text } else { format!("{}\n\n{notes}", text.trim_end()) }
    }

    /// An object for each item, and then one for each loop.
    pub fn jsonl(&self) -> String {
        let items = (1..).zip(&self.items).map(|(rank, it)| it.entry(rank).and(&self.loops[it.of].entry()));
        let all = items.chain(self.loops.iter().map(RankedLoop::entry));
        all.map(|it| json_line(it.with("measured", self.is_measured))).collect()
    }
}
