//! What the reports say. After a deliberate change, renew the snapshots with `INSTA_UPDATE=always`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::support::transcript::{command, transcript};
use assert_cmd::Command;
use insta::assert_snapshot;
use itertools::Itertools;
use loopfacts::internal::DERIVED;
use loopfacts_report::{Format, Parts, Report};
use tempfile::{TempDir, tempdir};

const SAMPLES: [&str; 3] = ["matmul", "obstacles", "signal"];
const WORDING: &str = "tests/reports/wording.ll";

fn succeed(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().stderr("").get_output().stdout.clone()).unwrap()
}

fn output(arguments: &str) -> String {
    succeed(&mut command(arguments))
}

fn relations(arguments: &str) -> TempDir {
    let directory = tempdir().unwrap();
    succeed(command(&format!("analyze {arguments} --relations")).arg(directory.path()));
    directory
}

fn rows(directory: &TempDir, relation: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(directory.path().join(format!("{relation}.facts"))).unwrap();
    text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// The relations that have rows.
fn listing(directory: &TempDir) -> String {
    let tables = DERIVED.iter().map(|it| (it, rows(directory, it.name))).filter(|(_, rows)| !rows.is_empty());
    let mut texts = tables.map(|(relation, rows)| {
        let columns = relation.columns.iter().map(|column| column.0).join(", ");
        format!(
            "{}(func, {columns})\n  {}\n",
            relation.name,
            rows.iter().map(|row| row.join(" ")).join("\n  ")
        )
    });
    texts.join("")
}

#[test]
fn the_samples_in_each_format() {
    for (name, format) in itertools::iproduct!(SAMPLES, ["text", "csv", "jsonl"]) {
        assert_snapshot!(
            format!("{name}_{format}"),
            output(&format!("analyze -v facts/{name} --format {format}"))
        );
    }
}

#[test]
fn one_report_outlives_its_analysis_and_prints_in_each_format() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("facts/obstacles");
    let facts = &loopfacts_input::directory::read(&sample).unwrap()[0];
    let parts =
        Parts { record: true, outline: true, rows: true, tallies: true, sheet: true, ..Parts::default() };
    let report =
        loopfacts_analysis::analyze(facts, Default::default(), |analysis| Report::of(analysis, parts));
    for (format, name) in [(Format::Text, "text"), (Format::Jsonl, "jsonl"), (Format::Csv, "csv")] {
        let printed = anstream::adapter::strip_str(&format.print(&report, "")).to_string();
        let whole = output(&format!("analyze -v facts/obstacles -f clear --format {name}"));
        assert_eq!(whole.trim_start_matches(loopfacts_report::CSV_HEADER), printed);
    }
    let stored = serde_json::json!(report);
    assert_eq!(stored["outline"]["title"]["spans"][0], serde_json::json!(["Strong", "clear"]));
    assert!(!stored.to_string().contains("\\u001b"), "{stored}");
}

#[test]
fn wording() {
    assert_snapshot!(output(&format!("analyze -v {WORDING} --assume strict-aliasing")));
}

#[test]
fn summary() {
    let module = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(WORDING)).unwrap();
    let fillers =
        (0..20).map(|number| format!("define void @filler{number}() {{\n  ret void\n}}\n")).join("");
    let report = succeed(command("analyze -v -").write_stdin(module + &fillers));
    assert!(!report.contains("filler"), "{report}");
    assert_snapshot!(report.split("\n\n").next().unwrap());
}

#[test]
fn derived_relations() {
    assert_snapshot!("relations_mirror", listing(&relations("facts/matmul -f mirror")));
    assert_snapshot!("relations_clear", listing(&relations("facts/obstacles -f clear")));
}

#[test]
fn relations_do_not_depend_on_the_jobs_or_the_kind_of_input() {
    let facts = tempdir().unwrap();
    succeed(command(&format!("export {WORDING} -o")).arg(facts.path()));
    let from_facts = tempdir().unwrap();
    succeed(command("analyze --jobs 3 --relations").arg(from_facts.path()).arg(facts.path()));
    assert_eq!(listing(&from_facts), listing(&relations(&format!("{WORDING} --jobs 1"))));
}

#[test]
fn each_expression_has_one_shape() {
    let derived = relations(&format!("{WORDING} facts/matmul facts/obstacles facts/signal"));
    let ids = |relation: &str| rows(&derived, relation).into_iter().map(|row| row[..2].to_vec()).dedup();
    let leaves =
        ["constant", "value", "steady", "cast", "operation"].map(|shape| format!("expression_{shape}"));
    let shapes = leaves.iter().map(String::as_str).chain(["sum_operand", "product", "recurrence"]);
    assert_eq!(shapes.flat_map(ids).sorted().collect_vec(), ids("expression").sorted().collect_vec());
}

#[test]
fn decompositions_pass_an_extension_only_with_its_flag() {
    let facts = tempdir().unwrap();
    succeed(command(&format!("export {WORDING} -f straight -o")).arg(facts.path()));
    let names: HashMap<_, _> =
        rows(&facts, "value").into_iter().map(|row| (row[1].clone(), row[2].clone())).collect();
    let derived = relations(&format!("{WORDING} -f straight"));
    let about = |relation: &str, name: &str, value_column: usize| {
        let mut found =
            rows(&derived, relation).into_iter().filter(|row| names[&row[1]] == name).map(|mut row| {
                row[value_column] = names[&row[value_column]].clone();
                row[2..].join(" ")
            });
        found.join("; ")
    };
    assert_eq!(about("linear", "%through", 3), "2 %x sext 32 6");
    assert_eq!(about("linear", "%wrapping", 3), "1 %x none 0 3");
    assert_eq!(about("linear", "%blocked", 3), "1 %wrapping sext 32 0");
    assert_eq!(about("linear", "%unsigned", 3), "-1 %y zext 56 200");
    assert_eq!(about("linear", "%other_sign", 3), "1 %flipped sext 56 0");
    assert_eq!(about("pointer_base", "%cell", 2), "%p 24");
    assert_eq!(about("pointer_index", "%cell", 3), "10 %x sext 32");
    let bases = rows(&derived, "access_base");
    assert_eq!(bases.iter().map(|row| &names[&row[2]]).collect_vec(), ["%p", "%r"]);
}

#[test]
fn alias_answers() {
    assert_snapshot!(transcript(&[
        "alias facts/signal -f swap_channels signal.c:10 signal.c:11",
        "alias facts/signal -f swap_channels signal.c:11 signal.c:11 --format jsonl",
        "alias facts/signal -f smooth signal.c:5 %arrayidx --format csv",
        "alias facts/matmul -f multiply c a",
        "alias tests/reports/wording.ll -f typed %n %at",
        "alias tests/reports/wording.ll -f typed %n %at --assume strict-aliasing",
        "alias facts/obstacles -f clear %4 *%4",
    ]));
}

#[test]
fn alias_errors() {
    assert_snapshot!(transcript(&[
        "alias facts/signal -f smooth %absent %in",
        "alias facts/signal -f smooth %n %in",
        "alias facts/signal -f smooth signal.c:4 %in",
        "alias facts/signal -f smooth nal.c:5 %in",
        "alias tests/reports/wording.ll -f typed a.c:1 %at",
    ]));
}

#[test]
fn names_from_the_input_stay_text() {
    let facts = tempdir().unwrap();
    succeed(command("export facts/signal -f smooth -o").arg(facts.path()));
    for (relation, old, new) in
        [("function", "smooth", "=1+\x1b[2J"), ("source_name", "out", "@\u{9b}\u{202e}")]
    {
        let path = facts.path().join(format!("{relation}.facts"));
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }
    let text =
        succeed(command("analyze").arg(facts.path()).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
    assert!(text.contains(r"=1+\u{1b}[2J") && text.contains(r"@\u{9b}\u{202e}"), "{text}");

    let table = succeed(command("analyze --format csv").arg(facts.path()));
    let records: Vec<_> = csv::Reader::from_reader(table.as_bytes()).records().try_collect().unwrap();
    let cells = records.iter().flatten().collect_vec();
    assert!(cells.contains(&r"'=1+\u{1b}[2J") && cells.contains(&r"'@\u{9b}\u{202e}"), "{table}");
    assert!(!cells.iter().any(|cell| cell.starts_with(['=', '@'])), "{table}");
}

#[test]
fn bases_of_one_name_are_told_apart() {
    let facts = tempdir().unwrap();
    succeed(command("export facts/signal -f smooth -o").arg(facts.path()));
    let path = facts.path().join("source_name.facts");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("out", "in")).unwrap();
    let text = succeed(command("analyze").arg(facts.path()));
    assert!(text.contains("parallel if in (argument 1) does not overlap in (argument 2)"), "{text}");
}

#[test]
fn the_reference_names_every_column() {
    let reference = include_str!("../docs/reports.md");
    let columns = loopfacts_report::CSV_HEADER.trim_end().split(',');
    for name in columns {
        assert!(reference.contains(&format!("`{name}`")), "docs/reports.md lacks `{name}`");
    }
}
