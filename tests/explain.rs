//! `loopfacts explain`, held against the report. `LOOPFACTS_EXPLAIN_INPUT=module.ll` checks one more module.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::assert_current;
use crate::support::transcript::{command, transcript};
use assert_cmd::Command;
use insta::assert_snapshot;
use itertools::Itertools;
use loopfacts_analysis::{Options, analyze_with_journal};
use loopfacts_core::model::journal::{Rule, TABLE_RULES};
use loopfacts_linking::Purpose;
use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn output(arguments: &[&str]) -> String {
    String::from_utf8(command("").args(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn position(access: &Value) -> String {
    format!("{}:{}", text(&access["block"]), access["index"])
}

/// A result of the report: its key, what else it is about, its answer, and the rule that the report names.
type Reported = (&'static str, Value, Value, Value);

fn conditional(conditional: &Value, key: &str, about: Value) -> Vec<Reported> {
    let reloads = list(&conditional["assumptions"]).iter().filter(|it| it["kind"] == "unchanged");
    let proofs = reloads.map(|it| {
        (
            "proved",
            it["value"].clone(),
            json!(it["proved"] == true || it["proved_by_metadata"] == true),
            Value::Null,
        )
    });
    proofs.chain([("conditional", about, conditional[key].clone(), Value::Null)]).collect()
}

fn of_loop(l: &Value) -> Vec<Reported> {
    let plain = |key, answer: &Value| (key, Value::Null, answer.clone(), Value::Null);
    let mut results = conditional(&l["conditional"], "backedge_taken", Value::Null);
    results.push(("backedge_taken", Value::Null, l["backedge_taken"].clone(), l["rule"].clone()));
    results.push(plain("reason", &l["reason"]["cause"]));
    results.push(plain("verdict", &l["verdict"]));
    results.extend(
        ["affine_region", "independent"]
            .map(|key| plain(key, if l[key] == true { &l[key] } else { &Value::Null })),
    );
    let first = list(&l["obstacles"]).first().filter(|it| it["block"].is_string());
    results.extend(first.map(|it| ("obstacle", json!(position(it)), it["kind"].clone(), it["kind"].clone())));
    results.push(plain("max_backedge_taken", &l["max_backedge_taken"]));
    results.extend((text(&l["trip_multiple"]) != "1").then(|| plain("trip_multiple", &l["trip_multiple"])));
    let bound = &l["symbolic_max_backedge_taken"];
    // Without a formula, the report repeats the count or the constant bound under this key.
    let is_repeated = l["backedge_taken"] == *bound || !text(bound).contains(['%', '@']);
    results.extend((!is_repeated).then(|| plain("symbolic_max_backedge_taken", bound)));
    results
}

fn of_access(access: &Value) -> Vec<Reported> {
    let troubled = list(&access["loops"]).iter().find(|it| it["stride"].is_null());
    let about = troubled.map_or(Value::Null, |it| it["header"].clone());
    let mut results = conditional(&access["conditional"], "address", about);
    results.push(("address", Value::Null, access["address"].clone(), Value::Null));
    let subscripts = access["array"]["subscripts"].as_array().map(|all| all.iter().map(text).join(", "));
    results.push(("subscripts", Value::Null, json!(subscripts), Value::Null));
    for l in list(&access["loops"]) {
        results.push(("stride", l["header"].clone(), l["stride"].clone(), Value::Null));
        results.push(("reason", l["header"].clone(), l["reason"]["cause"].clone(), Value::Null));
    }
    results
}

/// The rules in the derivation of a step.
fn rules_below(steps: &[Value], step: &Value) -> BTreeSet<String> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![step]);
    while let Some(number) = pending.pop().map(|it| it.as_u64().unwrap() as usize) {
        pending.extend(list(&steps[number]["premises"]).iter().filter(|_| !seen.contains(&number)));
        seen.insert(number);
    }
    seen.into_iter().filter_map(|number| steps[number]["rule"].as_str()).map(str::to_owned).collect()
}

fn check_function(report: &Value, explanation: &Value) {
    let (name, steps) = (&report["function"], list(&explanation["steps"]));
    for (number, step) in steps.iter().enumerate() {
        assert!(step["rule"].is_string() != (step["fact"] == true), "{name}: no rule has derived {step}");
        assert!(
            list(&step["premises"]).iter().all(|it| it.as_u64().unwrap() < number as u64),
            "{name}: {step}"
        );
    }
    let (accesses, subjects) = (list(&report["accesses"]), list(&explanation["subjects"]));
    let loops = list(&report["loops"]).iter().map(|l| (text(&l["header"]), "loop".to_owned(), of_loop(l)));
    let expected =
        loops.chain(accesses.iter().map(|it| (position(it), text(&it["kind"]), of_access(it)))).collect_vec();
    assert_eq!(subjects.len(), expected.len(), "{name}");
    for (place, kind, reported) in expected {
        let subject = subjects.iter().find(|it| it["name"] == place && it["kind"] == kind).unwrap();
        for (key, about, answer, rule) in reported {
            let found = list(&subject["results"]).iter().find(|it| it["key"] == key && it["about"] == about);
            let shown = found.map(|it| text(&it["answer"])).filter(|it| it != "?");
            assert_eq!(shown, Some(&answer).filter(|it| !it.is_null()).map(text), "{name} {place}: {key}");
            if let Some((found, rule)) = found.zip(rule.as_str()) {
                let below = rules_below(steps, &found["step"]);
                assert!(below.iter().any(|it| it.starts_with(rule)), "{name} {place}: {rule}");
            }
        }
    }
    let pairs = list(&report["aliases"]).iter().chain(list(&report["aliases_by_metadata"]));
    let place_of = |index: &Value| position(&accesses[index.as_u64().unwrap() as usize]);
    let verdicts: std::collections::HashMap<_, _> = pairs
        .flat_map(|it| {
            [("first", "second"), ("second", "first")]
                .map(|(a, b)| ((place_of(&it[a]), place_of(&it[b])), it))
        })
        .collect();
    for subject in subjects {
        for found in list(&subject["results"]).iter().filter(|it| it["key"] == "alias") {
            let verdict = verdicts[&(text(&subject["name"]), text(&found["about"]))];
            let (below, rule) = (rules_below(steps, &found["step"]), text(&verdict["rule"]));
            assert_eq!(found["answer"], verdict["verdict"], "{name}");
            assert!(below.iter().any(|it| it.starts_with(&rule)), "{name}: {rule} is not among {below:?}");
        }
    }
}

/// Checks every loop and access of an input.
fn check(input: &Path, flags: &[&str]) {
    let run =
        |command, format| output(&[&[command, input.to_str().unwrap(), "--format", format], flags].concat());
    let explanations: Value = serde_json::from_str(&run("explain", "json")).unwrap();
    let explanations = list(&explanations["functions"]);
    let reports =
        run("analyze", "jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect_vec();
    let is_eventful = |it: &&Value| !list(&it["loops"]).is_empty() || !list(&it["accesses"]).is_empty();
    reports
        .iter()
        .filter(is_eventful)
        .zip_eq(explanations)
        .for_each(|(report, it)| check_function(report, it));
}

fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(path) } else { vec![path] }).sorted().collect()
}

#[test]
fn every_result_of_the_report_is_derived_from_facts() {
    let samples =
        ["facts/matmul", "facts/obstacles", "facts/signal", "tests/reports/wording.ll"].map(PathBuf::from);
    let more = std::env::var_os("LOOPFACTS_EXPLAIN_INPUT").map(PathBuf::from);
    samples.iter().chain(&more).for_each(|input| check(input, &[]));
    let has_subjects = |path: &PathBuf| {
        fs::read_to_string(path).unwrap().contains(" phi ") || path.to_str().unwrap().contains("alias")
    };
    for case in files("tests/cases").into_iter().filter(has_subjects) {
        check(&case, &["--keep-slots", "--assume", "strict-aliasing"]);
    }
}

fn named_rules() -> impl Iterator<Item = (&'static str, &'static [Rule])> {
    loopfacts_rules::STAGES.iter().copied().chain([("tables", TABLE_RULES)])
}

#[test]
fn every_named_rule_fires_in_some_case_and_no_two_forms_tie() {
    let mut idle = named_rules().flat_map(|it| it.1).map(|it| it.name).collect_vec();
    assert_eq!(idle.iter().duplicates().collect_vec(), [&""; 0], "two rules have one name");
    let cases = files("tests/cases").into_iter().filter(|it| it.extension() == Some("ll".as_ref()));
    let texts = cases.map(|it| fs::read_to_string(it).unwrap()).collect_vec();
    for facts in crate::support::informed(&texts, true, Purpose::Explanation) {
        analyze_with_journal(&facts, Options { strict_aliasing: true, ..Options::default() }, |analysis| {
            let journal = analysis.function.journal.as_ref().unwrap();
            analysis
                .function
                .live_values()
                .filter(|it| it.is_scalar())
                .for_each(|it| _ = journal.evolution(it));
            let fired = journal.firings();
            idle.retain(|rule| !fired.iter().any(|it| it.0 == *rule));
            assert!(!analysis.function.has_rival_forms.get(), "{}", facts.function_name());
        });
    }
    // Those that take up what a hook states have their cases in `tests/rules`.
    idle.retain(|it| !it.starts_with("stated_"));
    assert!(idle.is_empty(), "these rules fire in no case: {idle:?}");
}

#[test]
fn the_reference_of_rules_is_current() {
    let row = |rule: &Rule| {
        format!("| `{}` | {} |\n", rule.name, rule.identity.replace('|', "\\|").replace('*', "\\*"))
    };
    let section = |(stage, rules): (&str, &[Rule])| {
        format!("\n## {stage}\n\n| rule | identity |\n| --- | --- |\n{}", rules.iter().map(row).join(""))
    };
    let start = "# The named rules\n\n[Explanations](../docs/explain.md) name these rules. The page is generated from the \
        comments in this folder, by stage.\nThe names may change between releases.\n";
    assert_current("rules/README.md", &format!("{start}{}", named_rules().map(section).join("")));
}

#[test]
#[ignore = "needs clang-22"]
fn optimised_code_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    for (sample, level) in itertools::iproduct!(["matmul", "obstacles", "signal"], ["-O1", "-O3"]) {
        let module = folder.path().join("sample.ll");
        let arguments = ["-g", "-S", "-emit-llvm", level, &format!("{ROOT}/facts/{sample}.c"), "-o"];
        Command::new("clang-22").args(arguments).arg(&module).assert().success();
        check(&module, &[]);
    }
}

#[test]
fn derivations() {
    assert_snapshot!(transcript(&[
        "explain facts/matmul matmul.c:7",
        "explain -v facts/matmul matmul.c:7",
        "explain -v facts/matmul matmul.c:9",
        "explain -v facts/matmul matmul.c:15",
        "explain -v facts/obstacles obstacles.c:7",
        "explain -v facts/obstacles --function total_weight %for.cond",
        "explain -v facts/obstacles --function keep_positive kept",
    ]));
}

#[test]
fn formats() {
    assert_snapshot!(transcript(&[
        "explain facts/signal --function smooth %sub --format json",
        "explain facts/signal --function smooth %sub --format dot",
    ]));
}

#[test]
fn places_that_have_nothing() {
    assert_snapshot!(transcript(&[
        "explain facts/matmul matmul.c:100",
        "explain facts/matmul other.c:4",
        "explain facts/matmul %i.0",
        "explain facts/matmul --function mirror %nothing",
        "explain facts/matmul --function mirror %entry:99",
        "explain facts/matmul --function m %i.0",
        "explain facts/matmul --function absent matmul.c:4",
        "explain tests/cases/exits.ll exits.c:4",
    ]));
}

#[test]
fn a_name_stays_text_in_a_graph() {
    let module = "define void @\"a\\22];&lt;\\5Cn\"(ptr %p) {\n  store i8 0, ptr %p\n  ret void\n}\n";
    let run = command("explain - --format dot").write_stdin(module).assert().success();
    let graph = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    let strings = regex::Regex::new(r#""([^"\\]|\\.)*""#).unwrap();
    let syntax = strings.replace_all(&graph, "");
    assert!(graph.contains("];&amp;lt;") && !syntax.contains(['"', '&']), "{graph}");
}
