//! Prints the HTML report: one file with its data as JSON, which the scripts beside this module draw.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::{Itertools, chain};
use loopfacts_core::parallel;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::json;

use super::{
    Finding, Label, OwnRelation, RankedLoop, Ranking, Results, SourceLocation, Sources, essence, printable,
    whereabouts,
};
use crate::content::sheet::{AccessFacts, Card, LoopFacts, Sheet};
use crate::object::{Object, object};

const SCRIPTS: [&str; 6] = [
    include_str!("common.js"),
    include_str!("tables.js"),
    include_str!("overview.js"),
    include_str!("source.js"),
    include_str!("details.js"),
    include_str!("main.js"),
];

/// A loop, an access, or the place of a finding about something else.
#[derive(Serialize)]
struct Mark {
    title: String,
    function: usize,
    #[serde(flatten)]
    spot: Spot,
    /// Among the function's cards.
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<usize>,
    /// The mark of the loop around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#loop: Option<LoopFacts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<AccessFacts>,
}

#[derive(Clone, Copy, Serialize)]
struct Spot {
    file: usize,
    line: usize,
    column: u32,
}

/// The report on all inputs so far.
#[derive(Default)]
pub struct Page {
    files: Vec<(String, Vec<String>)>,
    file_numbers: FxHashMap<String, usize>,
    functions: Vec<String>,
    marks: Vec<Mark>,
    findings: Vec<serde_json::Value>,
    relations: BTreeMap<String, Vec<Vec<String>>>,
    /// The elements with each function's details.
    details: String,
    told_nests: FxHashSet<(SourceLocation, String)>,
    loop_marks: FxHashMap<LoopKey, usize>,
}

/// The place of a loop, or else the names of its function and its header.
type LoopKey = Result<SourceLocation, [String; 2]>;

fn key_of(function: &Label, l: &Label) -> LoopKey {
    l.location.clone().ok_or_else(|| [function, l].map(|it| it.exact.clone()))
}

/// From 1 to 10. Higher levels take much longer, and gain little.
const COMPRESSION_LEVEL: u8 = 3;

/// JSON that the page unpacks when it needs it. A browser takes seconds to read through it all as text.
fn packed(name: &str, json: &str) -> String {
    let bytes = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), COMPRESSION_LEVEL);
    format!("<script type=\"text/plain\" id=\"data-{name}\">{}</script>\n", BASE64_STANDARD.encode(bytes))
}

fn details(function: usize, sheet: &Sheet) -> String {
    let mut out = Object::with_capacity(0);
    out.put("lines", &sheet.lines).list("cards", &sheet.cards, |out, card| {
        out.put("name", &card.label.exact).put("kind", &card.kind);
        out.put("sections", &card.sections).put("lists", &card.lists);
    });
    out.put_json("derivations", sheet.derivations.as_deref().unwrap_or("null"));
    packed(&format!("function-{function}"), &out.text())
}

fn answers(card: &Card) -> impl Iterator<Item = &String> {
    chain([&card.label.text], card.sections.iter().flat_map(|it| &it.1))
}

impl Page {
    pub fn add(&mut self, input: &str, sheets: Vec<Sheet>, results: &Results, sources: &Sources) {
        let numbered = (self.functions.len()..).zip(&sheets);
        self.details.extend(parallel::map(numbered, |(function, sheet)| details(function, sheet)));
        let mut named = FxHashMap::default();
        for sheet in sheets {
            let symbol = sheet.function.exact.clone();
            named.extend(
                self.add_function(input, sheet, sources)
                    .into_iter()
                    .map(|(name, mark)| ((symbol.clone(), name), mark)),
            );
        }
        for finding in &results.findings {
            let known = named.get(&(finding.function.exact.clone(), finding.subject.exact.clone())).copied();
            let mark = known.or_else(|| self.add_place_of(finding, sources));
            let Finding { function, severity, rule, message, .. } = finding;
            let message =
                printable(message) + if finding.is_stated { " (may rest on what hooks state)" } else { "" };
            let entry = json!({ "mark": mark, "function": function.text, "severity": severity, "rule": rule, "message": message });
            self.findings.push(entry);
        }
        results.relations.iter().for_each(|relation| self.add_relation(relation));
    }

    /// Gives the mark of each card, by the card's name.
    fn add_function(&mut self, input: &str, sheet: Sheet, sources: &Sources) -> Vec<(String, usize)> {
        let function = self.functions.len();
        self.functions.push(sheet.function.text.clone());
        let (mut named, mut marks, mut listed, mut is_told) = (Vec::new(), FxHashMap::default(), None, false);
        for (number, card) in sheet.cards.iter().enumerate() {
            if card.parent.is_none() {
                let inner = sheet.cards[number + 1..].iter().take_while(|it| it.parent.is_some());
                let key = |at| (at, essence(&[card].into_iter().chain(inner).flat_map(answers).join("\n")));
                is_told = card.label.location.clone().is_some_and(|at| !self.told_nests.insert(key(at)));
            }
            if is_told {
                continue;
            }
            let spot =
                card.label.location.as_ref().and_then(|at| self.in_source(at, sources)).unwrap_or_else(
                    || {
                        let (file, first) = *listed.get_or_insert_with(|| self.list(input, &sheet.listing));
                        Spot { file, line: first + card.listed_line, column: 0 }
                    },
                );
            marks.insert(number, self.marks.len());
            if card.r#loop.is_some() {
                self.loop_marks.entry(key_of(&sheet.function, &card.label)).or_insert(self.marks.len());
            }
            named.extend([&card.name, &card.label.exact].map(|name| (name.clone(), self.marks.len())));
            self.marks.push(Mark {
                title: card.label.text.clone(),
                function,
                spot,
                card: Some(number),
                parent: card.parent.map(|parent| marks[&parent]),
                r#loop: card.r#loop.clone(),
                access: card.access.clone(),
            });
        }
        named
    }

    fn add_place_of(&mut self, finding: &Finding, sources: &Sources) -> Option<usize> {
        let (spot, title) = (self.in_source(finding.location()?, sources)?, finding.subject.text.clone());
        let function = self.functions.len();
        self.functions.push(finding.function.text.clone());
        self.marks.push(Mark { title, function, spot, card: None, parent: None, r#loop: None, access: None });
        Some(self.marks.len() - 1)
    }

    fn add_relation(&mut self, relation: &OwnRelation) {
        let rows = relation.rows.iter().map(|row| {
            let (function, location) = whereabouts(row);
            let place =
                chain(location.map(|at| at.file_and_line()), function.map(|it| it.text.clone())).join(" in ");
            [place].into_iter().chain(row.iter().map(|cell| printable(cell.text()))).collect()
        });
        self.relations.entry(format!("{} of {}", relation.name, relation.rules)).or_default().extend(rows);
    }

    fn file(&mut self, name: &str, lines: &[String]) -> usize {
        *self.file_numbers.entry(name.to_owned()).or_insert_with(|| {
            self.files.push((name.to_owned(), lines.to_vec()));
            self.files.len() - 1
        })
    }

    fn in_source(&mut self, at: &SourceLocation, sources: &Sources) -> Option<Spot> {
        sources.line(&at.file, at.line)?;
        Some(Spot {
            file: self.file(&at.file, sources.lines(&at.file)?),
            line: at.line as usize,
            column: at.column,
        })
    }

    /// Appends a function to the input's listing, and gives that file and the function's first line there.
    fn list(&mut self, input: &str, listing: &str) -> (usize, usize) {
        let file = self.file(&format!("{input} (IR)"), &[]);
        let lines = &mut self.files[file].1;
        let first = lines.len() + 1;
        lines.extend(listing.lines().chain([""]).map(str::to_owned));
        (file, first)
    }

    /// `failures` are the errors of inputs.
    pub fn render(&self, title: &str, failures: &[String], ranking: &Ranking<'_>) -> String {
        let mark = |it: &RankedLoop<'_>| self.loop_marks.get(&key_of(it.symbol, &it.cost.label));
        let shares = ranking.loops.iter().filter_map(|it| {
            let work = it.cost.work.as_ref().map(|it| it.phrase());
            Some(json!({ "mark": mark(it)?, "own": it.own as f32, "inclusive": it.inclusive as f32, "work": work, "compiler": it.cost.compiler }))
        });
        let advice = (1..)
            .zip(&ranking.items)
            .filter_map(|(rank, it)| Some(it.entry(rank).with("mark", mark(&ranking.loops[it.of])?)));
        let index = object! {
            measured: ranking.is_measured,
            shares: shares.collect_vec(),
            advice: advice.collect_vec(),
            title: title,
            failures: failures,
            files: self.files.iter().map(|it| &it.0).collect_vec(),
            functions: &self.functions,
            marks: &self.marks,
            findings: &self.findings,
            relations: &self.relations,
        };
        let files = parallel::map(self.files.iter().enumerate(), |(number, (_, lines))| {
            packed(&format!("file-{number}"), &json!(lines).to_string())
        });
        // Without `<`, nothing in it can end the element.
        let index = index.text().replace('<', "\\u003c");
        let (details, files) = (&self.details, files.concat());
        let all =
            format!("<script type=\"application/json\" id=\"data-index\">{index}</script>\n{details}{files}");
        // The data go in last, so that nothing in them is taken for a placeholder.
        let page = include_str!("page.html").replace("/* style */", include_str!("style.css"));
        page.replace("/* script */", &SCRIPTS.concat()).replacen("<!-- data -->", &all, 1)
    }
}
