//! What checks can say, and how it comes out.

use std::fs;

use insta::assert_snapshot;
use itertools::Itertools;
use loopfacts::internal::CATALOG;

use super::{Workspace, project};

const LANGUAGE: &str = include_str!("language.ascent");
const RUN: &str = "analyze //facts/matmul --rules all.ascent --facts own";

fn language() -> Workspace {
    let weights = "\u{feff}@multiply\t7\ttrue\r\n\r\n@mirror\t1\tfalse\r\n@mirror\t1\tfalse\r\n";
    Workspace::with(&[("all.ascent", LANGUAGE), ("own/weight.facts", weights)])
}

#[test]
fn the_examples_pass_their_cases() {
    let examples = fs::read_dir(project("examples/rules"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_file());
    for example in examples {
        let case = project("examples/rules/cases").join(example.with_extension("ll").file_name().unwrap());
        assert!(case.exists(), "{} has no case", example.display());
    }
    assert!(Workspace::with(&[]).output("test //examples/rules").ends_with(" held, 0 failed\n"));
}

#[test]
fn results_come_out_in_each_format() {
    let workspace = language();
    for format in ["text", "jsonl", "csv"] {
        assert_snapshot!(format, workspace.output(&format!("{RUN} -q --format {format}")));
    }
}

#[test]
fn results_follow_the_report_whatever_the_jobs_and_line_ends() {
    let workspace = language();
    let expected = workspace.output("analyze -v //facts/matmul") + &workspace.output(&format!("{RUN} -q"));
    workspace.write("all.ascent", format!("\u{feff}{}", LANGUAGE.replace('\n', "\r\n")));
    for jobs in [1, 3] {
        assert_eq!(workspace.output(&format!("{RUN} -v --jobs {jobs}")), expected);
    }
}

#[test]
fn an_unchanged_file_needs_no_cargo() {
    let workspace = language();
    let expected = workspace.output(RUN);
    workspace.command(RUN).env("PATH", "").assert().success().stdout(expected);
}

#[test]
fn runs_share_the_cache() {
    // The directory's name makes each program new to the cache.
    let run = |number: u32| {
        let workspace = Workspace::with(&[]);
        let rules =
            format!("relation answer(u32); answer({}) <-- if {:?} != \"\";", number % 2, workspace.0.path());
        workspace.write("answer.ascent", rules);
        workspace.output("analyze //facts/signal -q --rules answer.ascent")
    };
    let outputs = std::thread::scope(|scope| {
        [0, 1, 2].map(|it| scope.spawn(move || run(it))).map(|it| it.join().unwrap())
    });
    assert_eq!(outputs, [0, 1, 0].map(|it| format!("answer  1 row\n  {it}\n\n")));
}

/// This also holds the types and words of each declaration against its rows.
#[test]
fn every_relation_has_the_rows_of_its_fact_file() {
    let given = CATALOG.iter().filter(|it| it.is_given()).collect_vec();
    let rule = |it: &&loopfacts::internal::Relation| {
        format!(
            "size({:?}, n) <-- agg n = count() in {}({});\n",
            it.name,
            it.name,
            vec!["_"; it.columns.len()].join(", ")
        )
    };
    let rules = format!("relation size(&'static str, usize);\n{}", given.iter().map(rule).join(""));
    let workspace = Workspace::with(&[("sizes.ascent", &rules)]);
    workspace.output("export //tests/reports/wording.ll -o base");
    let report = workspace.output("analyze base -q --rules sizes.ascent --relations derived");
    let size_of = |name: &str| {
        let texts = ["base", "derived"]
            .map(|it| fs::read_to_string(workspace.0.path().join(format!("{it}/{name}.facts"))));
        texts.into_iter().flatten().exactly_one().unwrap().lines().count()
    };
    let expected = given.iter().map(|it| format!("{} {}", it.name, size_of(it.name))).sorted().collect_vec();
    assert_eq!(
        report.trim_end().lines().skip(1).map(|it| it.split_whitespace().join(" ")).collect_vec(),
        expected
    );
}

#[test]
fn the_profile_counts_each_rules_tuples() {
    let rules = "relation n(u32);\nn(0);\nn(x + 1) <-- n(x), if *x < 9;\n";
    let workspace = Workspace::with(&[("n.ascent", rules)]);
    let run = workspace.command("analyze //facts/signal -q --rules n.ascent --profile").assert().success();
    let profile = String::from_utf8_lossy(&run.get_output().stderr);
    let row =
        |end: &str| profile.lines().find(|it| it.ends_with(end)).unwrap().split_whitespace().collect_vec();
    assert_eq!([row("line 2: n")[1], row("line 3: n")[1], row("  n")[0]], ["1", "9", "10"], "{profile}");
    assert!(row("  structure")[0].parse::<f64>().is_ok(), "{profile}");
}

#[test]
fn a_case_that_fails_says_where() {
    let body = "define void @f() {\n  ;; limits = none\n  ;; limits = effort\n  ;; count %x = 1\n  ;; finding typo = none\n  ret void\n}\n";
    let silent = "define void @f() {\n  ret void\n}\n";
    let files = [
        ("cases/a.ll", body),
        ("cases/b.ll", silent),
        ("cases/c.ll", &format!("{silent};; limits = none\n")),
        ("empty/a.c", ""),
    ];
    let workspace = Workspace::with(&files);
    workspace
        .command("test cases")
        .assert()
        .stdout("expectations: 1 held, 3 failed; files that could not run: 2\n");
    assert_snapshot!(["cases", "empty"].map(|it| workspace.complaint(&format!("test {it}"))).concat());
}
