//! Directory trees of modules, and shards of them.

use itertools::Itertools;
use serde_json::Value;

use super::Workspace;

fn tree() -> Workspace {
    let module = |name: &str| format!("define void @{name}() {{\n  ret void\n}}\n");
    let workspace =
        Workspace::with(&[("tree/notes.txt", ""), ("tree/b/code.c", ""), ("empty/notes.txt", "")]);
    for (path, name) in [("c.ll", "c"), ("a.ll", "a"), ("b/deep/z.ll", "z"), ("b/y.ll", "y")] {
        workspace.write(&format!("tree/{path}"), module(name));
    }
    workspace.output("export tree/a.ll -o tree/b/facts");
    workspace.output("analyze tree/a.ll --relations tree/derived");
    workspace
}

fn inputs(report: &str) -> Vec<String> {
    report
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["input"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_tree_gives_its_modules_in_order() {
    let workspace = tree();
    let expected = ["tree/a.ll", "tree/b/deep/z.ll", "tree/b/facts", "tree/b/y.ll", "tree/c.ll"];
    assert_eq!(inputs(&workspace.output("analyze tree --format jsonl")), expected);
    assert_eq!(inputs(&workspace.output("analyze tree/b/deep --format jsonl")), ["tree/b/deep/z.ll"]);
    assert!(workspace.complaint("analyze empty").contains("no .ll or .bc file"));

    workspace.write("tree/b/bad.ll", "define");
    assert!(
        workspace.complaint("analyze tree --format jsonl -o out").starts_with("error: tree/b/bad.ll:1: ")
    );
    assert_eq!(inputs(&std::fs::read_to_string(workspace.0.path().join("out")).unwrap()), expected);
}

#[test]
fn shards_concatenate_to_one_run() {
    let workspace = tree();
    for (count, filter) in [(1, ""), (2, ""), (3, "-f y"), (7, "")] {
        let shard = |number| {
            workspace
                .output(&format!("analyze tree --format jsonl --shard {number}/{count} -o part {filter}"));
            std::fs::read_to_string(workspace.0.path().join("part")).unwrap()
        };
        assert_eq!(
            (1..=count).map(shard).join(""),
            workspace.output(&format!("analyze tree --format jsonl {filter}"))
        );
    }
    for shard in ["0/2", "3/2", "1/0", "1"] {
        workspace.command(&format!("analyze tree --shard {shard}")).assert().code(2);
    }
}

#[test]
fn an_interrupted_run_leaves_no_file() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // It reports the tree, complains of the next input, and then waits for standard input.
    let workspace = tree();
    let mut command = Command::new(crate::support::PROGRAM);
    command.args(["analyze", "tree", "absent.ll", "-", "-o", "empty/out"]).current_dir(&workspace.0);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let complaint = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(complaint.contains("absent.ll"), "{complaint}");
    assert_eq!(std::fs::read_dir(workspace.0.path().join("empty")).unwrap().count(), 1);
}
