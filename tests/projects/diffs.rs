//! `loopfacts diff`.

use itertools::Itertools;

use super::Workspace;

/// A loop that stores to an array at each `step`th element, until `%n` or a call's result.
#[derive(Clone, Copy)]
struct Loop {
    array: &'static str,
    step: u32,
    is_counted: bool,
}

const A: Loop = Loop { array: "%a", step: 1, is_counted: true };
const B: Loop = Loop { array: "%b", ..A };

/// Its values and blocks are numbered in order, so a loop more renames all after it.
fn module(loops: &[Loop]) -> String {
    let one = |(k, Loop { array, step, is_counted }): (usize, &Loop)| {
        let bound = if *is_counted { "add i64 %n, 0" } else { "call i64 @bound()" };
        format!(
            "before{k}:\n br label %loop{k}\nloop{k}:\n %i{k} = phi i64 [0, %before{k}], [%next{k}, %loop{k}]
             %at{k} = mul nsw i64 %i{k}, {step}\n %p{k} = getelementptr inbounds i32, ptr {array}, i64 %at{k}
             store i32 0, ptr %p{k}\n %next{k} = add nsw i64 %i{k}, 1\n %n{k} = {bound}
             %more{k} = icmp slt i64 %next{k}, %n{k}\n br i1 %more{k}, label %loop{k}, label %before{}\n",
            k + 1
        )
    };
    let body = loops.iter().enumerate().map(one).join("");
    format!(
        "declare i64 @bound()\ndefine void @f(ptr %a, ptr %b, ptr %c, i64 %n) {{\n{body}before{}:\n ret void\n}}\n",
        loops.len()
    )
}

fn diff(old: &[Loop], new: &[Loop]) -> (i32, String) {
    let workspace = Workspace::with(&[("old.ll", &module(old)), ("new.ll", &module(new))]);
    for name in ["old", "new"] {
        workspace.output(&format!("analyze {name}.ll --format jsonl -o {name}.jsonl"));
    }
    let run = workspace.command("diff old.jsonl new.jsonl").output().unwrap();
    (run.status.code().unwrap(), String::from_utf8(run.stdout).unwrap())
}

#[test]
fn moved_added_and_renumbered_loops_are_no_change() {
    let (bad, new) =
        (Loop { step: 2, is_counted: false, ..B }, Loop { array: "%c", step: 3, is_counted: false });
    let expected = "0 worse, 0 better; loops: 2 matched, 1 added, 0 removed\n";
    assert_eq!(diff(&[A, bad], &[new, bad, A]), (0, expected.into()));
}

#[test]
fn a_lost_stride_is_worse_and_a_won_one_better() {
    let (old, new) = ([A, B], [Loop { array: "%c", ..A }, A, Loop { step: 2, ..B }]);
    let expected = "worse: %loop2: store in f: unit stride 4 -> constant stride 8\n\
        1 worse, 0 better; loops: 2 matched, 1 added, 0 removed\n";
    assert_eq!(diff(&old, &new), (3, expected.into()));
    let (status, text) = diff(&new, &old);
    assert!(
        status == 0 && text.starts_with("better: %loop1: store in f: constant stride 8 -> unit stride 4\n"),
        "{text}"
    );
}

#[test]
fn a_symbolic_stride_goes_without_the_names_of_the_ir() {
    let old = module(&[A]);
    let workspace =
        Workspace::with(&[("old.ll", &old), ("new.ll", &old.replace("%i0, 1\n %p0", "%i0, %n\n %p0"))]);
    for name in ["old", "new"] {
        workspace.output(&format!("analyze {name}.ll --format jsonl -o {name}.jsonl"));
    }
    let text = workspace.output("diff new.jsonl old.jsonl");
    assert!(text.contains("store in f: symbolic stride -> unit stride 4\n"), "{text}");
}

#[test]
fn a_lost_count_is_worse() {
    let (status, text) = diff(&[A, B], &[A, Loop { is_counted: false, ..B }]);
    assert!(
        status == 3 && text.starts_with("worse: %loop1: loop in f: an exact count -> only a bound (call)\n"),
        "{text}"
    );
    assert!(
        text.contains("worse: %loop1: loop in f: in an affine region -> in no affine region\n"),
        "{text}"
    );
    assert!(text.contains("worse: %loop1: loop in f: parallel -> not parallel\n"), "{text}");
}

#[test]
fn what_is_no_report_is_refused() {
    let workspace =
        Workspace::with(&[("empty", "\n"), ("other", "\n{\"a\": 1}\n"), ("text", "f  no loops\n")]);
    let report = workspace.output("analyze //facts/matmul --format jsonl");
    workspace.write("good", format!("\u{feff}{}\r\n", report.replace('\n', "\r\n")));
    assert!(workspace.output("diff good good").contains("5 matched"));
    for (name, start) in [
        ("empty", "empty: the report has no"),
        ("other", "other:2: this is no report"),
        ("text", "text:1: "),
        ("absent", "absent: "),
    ] {
        assert!(
            workspace.complaint(&format!("diff good {name}")).starts_with(&format!("error: {start}")),
            "{name}"
        );
    }
}

#[test]
fn a_verdict_that_comes_to_need_an_assumption_is_worse() {
    let report = |proved: bool| {
        let only = serde_json::json!({ "header": "%l", "verdict": "parallel", "assumptions": [{ "proved": proved }] });
        serde_json::json!({ "function": "@f", "loops": [only] }).to_string()
    };
    let workspace = Workspace::with(&[("old.jsonl", &report(true)), ("new.jsonl", &report(false))]);
    workspace.command("diff old.jsonl new.jsonl").assert().code(3);
    workspace.command("diff new.jsonl old.jsonl").assert().success();
}
