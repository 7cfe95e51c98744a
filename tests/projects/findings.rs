//! Built-in findings: as diagnostics, as SARIF, and as a gate.

use std::fs;

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::Value;

use super::Workspace;

fn results(workspace: &Workspace, input: &str) -> (Value, Vec<Value>) {
    let log: Value =
        serde_json::from_str(&workspace.output(&format!("analyze {input} --format sarif"))).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap().clone();
    (log, results)
}

#[test]
fn findings_look_like_a_compilers() {
    let text = Workspace::with(&[]).output("analyze //facts/obstacles -q");
    assert_snapshot!(text.split("\n\n").find(|it| it.contains("[uncounted-loop]")).unwrap());
}

#[test]
fn a_denied_finding_closes_the_gate() {
    let workspace = Workspace::with(&[]);
    for (arguments, status) in [
        ("//facts/obstacles --deny uncounted-loop", 3),
        ("//facts/obstacles --deny warning --format csv", 3),
        ("//facts/obstacles --deny limit-hit,error", 0),
        ("//facts/matmul --deny uncounted-loop", 0),
        ("//facts/matmul --deny column-walk --rules //examples/rules/column-walks.ascent", 3),
        ("//facts/matmul --deny column-walk", 1),
        ("//facts/obstacles absent.ll --deny uncounted-loop", 1),
    ] {
        workspace.command(&format!("analyze {arguments}")).assert().code(status);
    }
    let run = workspace.command("analyze //facts/obstacles --deny uncounted-loop").output().unwrap();
    let text = String::from_utf8(run.stdout).unwrap();
    assert!(text.contains("error[uncounted-loop]") && !text.contains("[indirect-access]"), "{text}");
}

#[test]
fn sarif_names_its_rules_and_places() {
    let workspace = Workspace::with(&[]);
    workspace.output("export //facts/matmul -o matmul");
    let (log, results) =
        results(&workspace, "//facts/obstacles matmul --rules //examples/rules/column-walks.ascent");
    assert_eq!(log["version"], "2.1.0");
    for result in &results {
        let rule = &log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
    }
    assert!(results.iter().map(|it| it["partialFingerprints"].to_string()).all_unique());
    assert_snapshot!(format!("{:#}", results.iter().find(|it| it["ruleId"] == "column-walk").unwrap()));
}

#[test]
fn fingerprints_outlast_moved_lines_and_renamed_values() {
    let workspace = Workspace::with(&[]);
    workspace.output("export //facts/obstacles -o facts");
    let (_, before) = results(&workspace, "facts");
    let edit = |relation: &str, change: &dyn Fn(&str) -> String| {
        let path = workspace.0.path().join(format!("facts/{relation}.facts"));
        fs::write(&path, fs::read_to_string(&path).unwrap().lines().map(change).join("\n")).unwrap();
    };
    edit("location", &|row| row.replace("obstacles.c\t", "my dir/obstacles.c\t10"));
    edit("value", &|row| row.replace('%', "%7"));
    let (_, after) = results(&workspace, "facts");

    let prints = |results: &[Value]| results.iter().map(|it| it["partialFingerprints"].clone()).collect_vec();
    assert!(!before.is_empty());
    assert_eq!(prints(&before), prints(&after));
    assert_eq!(
        after[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20dir/obstacles.c"
    );
}

#[test]
fn sarif_finds_the_file_counts_its_characters_and_doubles_braces() {
    let workspace = Workspace::with(&[("one/k.c", "/* ä𝛑 */ while"), ("two/k.c", "/* abcdef */ while")]);
    let function = |(number, directory): (usize, &str)| {
        let directory = workspace.0.path().join(directory).display().to_string();
        format!(
            "define void @f{number}(ptr %p) !dbg !{number}0 {{\n br label %l\nl:\n %more = load volatile i1, ptr %p
             br i1 %more, label %l, label %x, !dbg !{number}2\nx:\n ret void\n}}
             !{number}0 = distinct !DISubprogram(name: \"f\", file: !{number}1, line: 1)
             !{number}1 = !DIFile(filename: \"k.c\", directory: \"{directory}\")
             !{number}2 = !DILocation(line: 1, column: 14, scope: !{number}0)\n"
        )
    };
    workspace.write("a.ll", [(1, "one"), (2, "two")].map(function).concat());
    let (log, results) = results(&workspace, "a.ll");
    let places = results.iter().filter(|it| it["ruleId"] == "uncounted-loop").map(|it| {
        let place = &it["locations"][0]["physicalLocation"];
        format!("{} {}", place["artifactLocation"]["uri"], place["region"]["startColumn"])
    });
    assert_eq!(places.collect_vec(), [r#""one/k.c" 11"#, r#""two/k.c" 14"#]);
    assert_eq!(log["runs"][0]["columnKind"], "utf16CodeUnits");

    let run = workspace.command("analyze a.ll {0}.ll --format sarif").assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("{{0}}.ll: "));
}
