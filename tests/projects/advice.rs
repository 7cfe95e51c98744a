//! `loopfacts advise`: its items, its patches, and the gates.

use std::fs;
use std::process::Command;

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Workspace, random_nests};
use crate::support::project;

const SOURCE: &str = include_str!("advice.c");

pub fn objects(report: &str) -> Vec<Value> {
    report.lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

pub fn run(workspace: &Workspace, program: &str, arguments: &str) -> String {
    let run =
        Command::new(program).args(arguments.split_whitespace()).current_dir(&workspace.0).output().unwrap();
    assert!(run.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

/// The file after its patch, for which a second run has no more.
fn patched(workspace: &Workspace, name: &str, options: &str) -> Vec<u8> {
    let (path, command) = (workspace.0.path().join(name), format!("advise {name} --patch {options}"));
    let before = fs::read(&path).unwrap();
    workspace.output(&format!("{command} -o changes.diff"));
    assert_eq!(fs::read(&path).unwrap(), before);
    run(workspace, "git", "apply changes.diff");
    assert_eq!(workspace.output(&command), "");
    fs::read(path).unwrap()
}

#[test]
#[ignore = "needs clang-22"]
fn each_loop_gets_the_advice_in_its_comment() {
    let items = objects(&Workspace::with(&[("a.c", SOURCE)]).output("advise a.c --format jsonl"));
    let items = items.iter().filter(|it| it["advice"].is_string()).collect_vec();
    for (number, line) in (1..).zip(SOURCE.lines()) {
        let own = items.iter().filter(|it| it["location"]["line"] == number);
        let kinds = own.map(|it| it["advice"].as_str().unwrap()).sorted().join(" ");
        assert_eq!(kinds, line.split_once("// advice: ").map_or("", |it| it.1), "{line}");
    }
    let told = |it: &&Value| {
        format!("{} {}\n  {}\n  {}", it["location"]["line"], it["change"], it["why"], it["check"])
    };
    assert_snapshot!(items.iter().sorted_by_key(|it| it["location"]["line"].as_u64()).map(told).join("\n"));
}

#[test]
#[ignore = "needs clang-22 and git"]
fn a_patch_takes_what_is_proved_or_granted() {
    let added = |options: &str| {
        let text = String::from_utf8(patched(&Workspace::with(&[("a.c", SOURCE)]), "a.c", options)).unwrap();
        text.lines().filter(|line| !SOURCE.lines().contains(line)).map(str::trim).join("\n")
    };
    let (proved, granted) = (added(""), added("--assume no-overlap,fp-reordering"));
    assert!(!proved.contains("assumes") && !proved.contains("reduction"), "{proved}");
    assert_snapshot!(format!("{proved}\n\n{granted}"));
}

#[test]
#[ignore = "needs clang-22 and git"]
fn a_patch_keeps_the_text_as_it_is_written() {
    let text = b"\xef\xbb\xbf// caf\xe9\r\n#define EACH(i) for (int i = 0; i < 900000; i++)\r\nfloat a[900000], top;\r\n\
        void f(int c) {\r\n\tEACH(i) a[i] += 1;\r\n\tfor (int i = 0; i < 900000; i++) a[i] *= 2;\r\n\
        \tif (c) for (int i = 0; i < 900000; i++) a[i] *= 3;\r\n#pragma unroll\r\n\tfor (int i = 0; i < 900000; i++) a[i] *= 4;\r\n\
        \tfor (int i = 0; i < 900000; i++) a[i] *= 5; // loopfacts: allow(threads)\r\n\
        \tfloat m = 0;\r\n\tfor (int i = 0; i < 900000; i++) m = __builtin_fmaxf(m, a[i]);\r\n\ttop = m;\r\n}";
    let workspace = Workspace::with(&[]);
    workspace.write("a.c", text);
    let expected =
        bstr::ByteSlice::replace(&text[..], "+= 1;\r\n", "+= 1;\r\n\t#pragma omp parallel for\r\n");
    let expected =
        bstr::ByteSlice::replace(&expected[..], "if (c) ", "if (c)\r\n\t#pragma omp parallel for\r\n\t");
    assert_eq!(bstr::BString::from(patched(&workspace, "a.c", "")), bstr::BString::from(expected));
    let again = workspace.command("advise a.c --patch").assert().success();
    let warnings = String::from_utf8_lossy(&again.get_output().stderr);
    assert!(warnings.contains("leaves the loop on line 12, as a pragma"), "{warnings}");
}

#[test]
#[ignore = "needs clang-22 and git"]
fn a_template_is_patched_only_for_all_its_instances() {
    let text = "template <int D> void f(float *a) {\n  for (int i = 1; i < 900000; i++) a[i] = a[i - D] + 1;\n}\n\
        void g(float *a) { f<0>(a); OTHER; }\n";
    let workspace = Workspace::with(&[("a.cpp", text)]);
    assert!(workspace.output("advise a.cpp --patch -- -DOTHER=").contains("+  #pragma omp parallel for\n"));
    assert_eq!(workspace.output("advise a.cpp --patch -- -DOTHER=f<1>(a)"), "");
}

#[test]
#[ignore = "needs flang-22 and git"]
fn fortran_is_patched_in_both_forms() {
    let body = "      subroutine s(n, a, b)\n      real a(n, n), b(n, n)\n      do 20 i = 1, n\n        do 10 j = 2, n\n\
        \x20         firsttemporary = b(i, j)\n          secondtemporary = firsttemporary + 1\n          thirdtemporary = secondtemporary * 2\n\
        \x20         a(i, j) = thirdtemporary\n   10   continue\n   20 continue\n      end\n";
    let after = |name: &str| String::from_utf8(patched(&Workspace::with(&[(name, body)]), name, "")).unwrap();
    assert_snapshot!(after("a.f") + &after("a.f90"));
}

#[test]
#[ignore = "needs clang-22, libomp and git"]
fn patched_random_nests_print_the_same() {
    // The rounds make the nests worth their threads.
    let text = random_nests::program(60)
        .replace("{ // clauses:\n", "{\nfor (int r = 0; r < 6000; r++) spent[i] += r;\n");
    let workspace = Workspace::with(&[("a.c", &format!("unsigned spent[20];\n{text}"))]);
    run(&workspace, "clang-22", "a.c -o before");
    let directives =
        String::from_utf8(patched(&workspace, "a.c", "")).unwrap().matches("omp parallel for").count();
    run(&workspace, "clang-22", "a.c -fopenmp -o after");
    let [before, after] =
        ["before", "after"].map(|it| run(&workspace, workspace.0.path().join(it).to_str().unwrap(), ""));
    assert!(directives >= 15 && before == after, "{directives}");
}

#[test]
#[ignore = "needs clang-22"]
fn sarif_has_the_edits_as_fixes_and_the_blockers_as_related_places() {
    let log: Value =
        serde_json::from_str(&Workspace::with(&[("a.c", SOURCE)]).output("advise a.c --format sarif"))
            .unwrap();
    let result = |rule: &str| {
        log["runs"][0]["results"].as_array().unwrap().iter().find(|it| it["ruleId"] == rule).unwrap()
    };
    let replacements = &result("interchange")["fixes"][0]["artifactChanges"][0]["replacements"];
    assert_eq!(
        replacements[0]["deletedRegion"],
        json!({ "startLine": 22, "startColumn": 3, "endLine": 22, "endColumn": 30 })
    );
    assert_eq!(replacements[0]["insertedContent"]["text"], "for (int i = 1; i < n; i++)");
    assert_eq!(result("fission")["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 37);
}

#[test]
fn advice_on_facts_is_ranked_by_the_work() {
    let workspace = Workspace::with(&[]);
    assert_snapshot!(workspace.output("advise //facts/matmul --value n=500 --top 3"));
    assert!(workspace.complaint("advise //facts/matmul --patch").contains("--patch needs source code"));
    let warned = workspace.command("advise //facts/matmul --value size=5").assert().success();
    assert!(String::from_utf8_lossy(&warned.get_output().stderr).contains("no formula of work has `size`"));
    workspace.command("advise //facts/matmul --deny threads").assert().code(3);
    assert!(!workspace.output("advise //facts/matmul --allow threads").contains("threads"));
}

#[test]
fn a_copy_of_the_advice_can_be_changed() {
    let workspace = Workspace::with(&[]);
    let own =
        workspace.output("rules threads").replace("\"threads\"", "\"tasks\"").replace("all cores", "a pool");
    workspace.write("mine.ascent", own);
    let report = workspace.output("advise //facts/matmul --rules mine.ascent --only tasks");
    assert!(
        report.starts_with("1. matmul.c:4  loop over i")
            && report.contains("a pool")
            && !report.contains("all cores"),
        "{report}"
    );
}

#[test]
fn gates_choose_silence_and_forget_findings() {
    let source = fs::read_to_string(project("facts/matmul.c")).unwrap();
    let workspace = Workspace::with(&[("matmul.c", &source)]);
    let rules = |options: &str| {
        let all = objects(&workspace.output(&format!("analyze //facts/matmul -q --format jsonl {options}")));
        all.iter().map(|it| format!("{}:{}", it["rule"].as_str().unwrap(), it["place"]["line"])).collect_vec()
    };
    let (all, layout) = (rules(""), rules("--only against-layout"));
    assert!(
        layout.contains(&"against-layout:8".into())
            && layout.iter().all(|it| it.starts_with("against-layout"))
    );
    assert_eq!(rules("--allow against-layout").len(), all.len() - layout.len());

    let denied = workspace.command("analyze //facts/matmul -q --deny against-layout").assert().code(3);
    let text = String::from_utf8_lossy(&denied.get_output().stdout).into_owned();
    assert!(text.rfind("note[").unwrap() < text.find("error[against-layout]").unwrap(), "{text}");

    workspace.output("analyze //facts/matmul --allow against-layout -o old.sarif");
    assert_eq!(rules("--baseline old.sarif"), layout);
    assert!(
        workspace
            .complaint("analyze //facts/matmul --baseline matmul.c")
            .contains("matmul.c:1: a baseline is a log")
    );

    for (place, comment, is_silent) in [
        ("b[k * n + j];", "b[k * n + j]; // loopfacts: allow(strided-access, against-layout)", true),
        ("b[k * n + j];", "b[k * n + j]; /* loopfacts: allow(may-overlap) */", false),
        ("for (int k = 0; k < n; k++)", "// loopfacts: allow", true),
        ("k++)", "k++) // loopfacts: allow", false),
    ] {
        workspace.write("matmul.c", source.replace(place, comment));
        assert_eq!(rules("").contains(&"against-layout:8".into()), !is_silent, "{comment}");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn pieces_of_unknown_size_get_no_threads() {
    let source = "int block;\nvoid f(int n, double a[restrict][512][512]) {\n  for (int i = 1; i < n; i++)\n    \
        for (int j = 0; j < block; j++)\n      for (int k = 0; k < 512; k++) a[i][j][k] += a[i - 1][j][k];\n}\n";
    let workspace = Workspace::with(&[("a.c", source)]);
    assert_eq!(workspace.output("advise a.c --patch"), "");
    let patch = workspace.output("advise a.c --patch --value block=500");
    assert!(patch.contains("+    #pragma omp parallel for\n"), "{patch}");
}
