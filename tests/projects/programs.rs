//! Inputs that are one program, and tables of library functions.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Workspace;

/// `@apply` calls `@step` on each of `%n` elements.
const APPLY: &str = "declare void @step(ptr)
define void @apply(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  call void @step(ptr %p)
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
";
const MAIN: &str = "declare void @apply(ptr, i64)
define i32 @main() {
  %a = alloca [16 x i32]
  call void @apply(ptr %a, i64 16)
  ret i32 0
}
";

fn step(linkage: &str) -> String {
    format!("define {linkage} void @step(ptr %p) {{\n  store i32 0, ptr %p\n  ret void\n}}\n")
}

fn modules() -> Workspace {
    let (plain, copy, weak, own) = (step(""), step("linkonce_odr"), step("weak"), step("internal"));
    let steps = [
        ("step.ll", &plain),
        ("twin.ll", &plain),
        ("copy.ll", &copy),
        ("copy2.ll", &copy),
        ("weak.ll", &weak),
        ("own.ll", &own),
    ];
    let workspace = Workspace::with(&[("apply.ll", APPLY), ("main.ll", MAIN)]);
    steps.iter().for_each(|(name, text)| workspace.write(name, text));
    workspace
}

fn function(report: &str, name: &str) -> Value {
    report
        .lines()
        .map(|it| serde_json::from_str::<Value>(it).unwrap())
        .find(|it| it["function"] == name)
        .unwrap()
}

fn applied(workspace: &Workspace, arguments: &str) -> Value {
    function(&workspace.output(&format!("analyze --format jsonl {arguments}")), "@apply")
}

#[test]
fn only_a_lone_definition_of_a_linked_unit_counts() {
    let workspace = modules();
    workspace.output("export step.ll -o step.facts");
    for (arguments, verdict) in [
        ("apply.ll step.ll", "blocked"),
        ("apply.ll step.ll --link", "parallel"),
        ("step.facts apply.ll --link", "parallel"),
        ("apply.ll copy.ll copy2.ll own.ll --link", "parallel"),
        ("apply.ll step.ll twin.ll --link", "blocked"),
        ("apply.ll weak.ll --link", "blocked"),
        ("apply.ll own.ll --link", "blocked"),
    ] {
        assert_eq!(applied(&workspace, arguments)["loops"][0]["verdict"], verdict, "{arguments}");
    }
}

#[test]
fn callers_count_only_if_all_are_seen() {
    let workspace = modules();
    let most = |report: &str| function(report, "@apply")["loops"][0]["max_backedge_taken"].clone();
    let bound = |arguments: &str| {
        most(&workspace.output(&format!("analyze --format jsonl apply.ll step.ll main.ll {arguments}")))
    };
    assert_eq!(bound("--whole-program"), "15");
    assert_ne!(bound("--link"), "15");

    workspace.write("bad.ll", "define");
    let run =
        workspace.command("analyze --format jsonl apply.ll main.ll bad.ll --whole-program").assert().code(1);
    assert_ne!(most(str::from_utf8(&run.get_output().stdout).unwrap()), "15");

    workspace.write(
        "both.ll",
        format!(
            "{}{}",
            APPLY.replace("define void @apply", "define internal void @apply"),
            MAIN.split_once('\n').unwrap().1
        ),
    );
    workspace.output("export both.ll -o all.facts");
    workspace.output("export both.ll -f apply -o part.facts");
    assert_eq!(applied(&workspace, "all.facts"), applied(&workspace, "both.ll"));
    assert_eq!(applied(&workspace, "all.facts")["loops"][0]["max_backedge_taken"], "15");
    assert_ne!(applied(&workspace, "part.facts --whole-program")["loops"][0]["max_backedge_taken"], "15");
}

#[test]
fn neither_order_nor_threads_nor_shards_change_a_result() {
    let workspace = modules();
    let report =
        |arguments: String| workspace.output(&format!("analyze --whole-program --format jsonl {arguments}"));
    let sorted = |text: String| text.lines().sorted().join("\n");
    let inputs = ["apply.ll", "main.ll", "copy.ll", "copy2.ll"];
    let whole = report(inputs.join(" "));
    assert_eq!(sorted(report(format!("-j1 {}", inputs.iter().rev().join(" ")))), sorted(whole.clone()));
    assert_eq!((1..=3).map(|it| report(format!("--shard {it}/3 {}", inputs.join(" ")))).join(""), whole);
}

#[test]
fn touches_have_keys_and_relations_of_their_own() {
    let workspace = modules();
    workspace.write("wide.ll", step("").replace("store i32", "store i64"));
    let found = applied(&workspace, "apply.ll wide.ll --link --relations out");
    let at_fault = json!([{ "function": "@step", "block": "%0", "index": 0 }]);
    let touch = json!({
        "block": "%loop", "index": 2, "callee": "@step", "effect": "write",
        "address": "{%a,+,4}<%loop>", "length": "i128 8", "whole_object": false, "in_callee": at_fault,
    });
    assert_eq!((&found["call_touches"], &found["accesses"]), (&json!([touch]), &json!([])));
    let own = &found["loops"][0];
    assert_eq!((&own["dependences"], &own["call_dependences"][0]["source_touch"]), (&Value::Null, &json!(0)));
    assert_eq!(own["blockers"][0]["kind"], "call_dependence");
    assert_eq!(own["blockers"][0]["in_callee"], at_fault);
    let rows = |name: &str| {
        std::fs::read_to_string(workspace.0.path().join(format!("out/{name}.facts"))).unwrap().lines().count()
    };
    assert_eq!(["call_touch", "call_dependence", "dependence"].map(rows), [1, 1, 0]);
}

#[test]
fn an_explanation_follows_a_result_into_the_callee() {
    let workspace = modules();
    let text = workspace.output("explain -v apply.ll --with step.ll -f apply %loop");
    assert!(text.contains("may write through its argument 1: it writes through an argument in %0"), "{text}");
    assert!(workspace.complaint("explain apply.ll --with absent.ll").contains("absent.ll"));
}

#[test]
fn a_user_describes_a_library() {
    let workspace = modules();
    workspace.write("own.txt", "\u{feff}# Ours.\r\n\r\nst*p other: reads($0, 4) writes($0, 4)\r\n");
    assert_eq!(applied(&workspace, "apply.ll --library own.txt")["loops"][0]["verdict"], "parallel");
    assert_eq!(
        applied(&workspace, "apply.ll weak.ll --link --library own.txt")["loops"][0]["verdict"],
        "blocked"
    );
    for (entry, cause) in [
        ("step", "expected names, a colon"),
        ("step: puer", "`puer` is none of pure, "),
        ("step: reads", "expected `reads($N)`"),
        ("step: reads(0)", "`0` is no argument"),
        ("step: keeps($0, 4)", "`4` is no length"),
        ("ns::step: pure", "`ns::step` is no symbol"),
    ] {
        workspace.write("bad.txt", format!("\n{entry}\n"));
        let message = workspace.complaint("analyze apply.ll --library bad.txt");
        assert!(message.starts_with(&format!("error: bad.txt:2: {cause}")), "{message}");
    }
}

#[test]
fn a_declared_constant_may_be_set_by_another_unit() {
    let reader =
        "@n = external constant i32\ndefine i32 @get() {\n  %n = load i32, ptr @n\n  ret i32 %n\n}\n";
    let setter = "@n = global i32 0\ndefine void @start() {\n  store i32 7, ptr @n\n  ret void\n}\n";
    let workspace =
        Workspace::with(&[("get.ll", reader), ("set.ll", setter), ("fixed.ll", "@n = constant i32 5\n")]);
    let value = |other: &str| {
        function(&workspace.output(&format!("analyze --format jsonl --link get.ll {other}")), "@get")["values"][0]["scev"].clone()
    };
    assert_eq!([value("set.ll"), value("fixed.ll")], ["%n", "5"]);
}

const GRID: &str = "#include <math.h>
#include <stdlib.h>
double weight(double);
int next_ticket(void);
static int at(int row, int column, int width) { return row * width + column; }
static void clear(double *row, int width) { for (int j = 0; j < width; j++) row[j] = 0; }
void shade(double *restrict image, int height, int width) {
    for (int i = 0; i < height; i++) clear(image + i * width, width);
    for (int j = 0; j < width; j++) image[at(2, j, width)] = sqrt(j);
    for (int j = 0; j < width; j++) {
        if (image[j] < 0) abort();
        image[j] = 1;
    }
}
void weigh(double *x, int n) { for (int i = 0; i < n; i++) x[i] = weight(x[i]); }
void number(int *x, int n) { for (int i = 0; i < n; i++) x[i] = next_ticket(); }
";
const HELPERS: &str = "#include <stdlib.h>
double weight(double x) { return x / 2; }
static int draw(void) { return rand(); }
int next_ticket(void) { return draw(); }
";

#[test]
#[ignore = "needs clang"]
fn source_files_are_one_program_and_a_build_may_be() {
    let workspace = Workspace::with(&[("grid.c", GRID), ("helpers.c", HELPERS)]);
    let entries = ["grid.c", "helpers.c"]
        .map(|it| json!({ "directory": workspace.0.path(), "file": it, "command": format!("cc -c {it}") }));
    workspace.write("compile_commands.json", json!(entries).to_string());
    let text = workspace.output("analyze -v grid.c helpers.c");
    for part in [
        "clear() writes 8*width B at image + 8*width*i",
        "store 8 B of image[j]: unit stride",
        "parallel, unless it calls abort() at line 11",
        "which calls draw() at helpers.c:4, which calls rand() at helpers.c:3",
    ] {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
    assert_eq!(text.matches("│ parallel\n").count(), 4, "{text}");

    let weighed = |arguments: &str| {
        function(&workspace.output(&format!("analyze --format jsonl {arguments}")), "@weigh")["loops"][0]
            .clone()
    };
    let (assumed, linked) = (weighed("-p ."), weighed("-p . --link"));
    assert_eq!(
        [&assumed["verdict"], &assumed["assumptions"][0]["kind"], &assumed["assumptions"][0]["function"]],
        ["parallel", "definition", "@weight"]
    );
    assert_eq!(
        (&assumed["independent"], &linked["independent"], &linked["assumptions"]),
        (&json!(false), &json!(true), &Value::Null)
    );
}
