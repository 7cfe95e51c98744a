//! Functions past the limits that keep the work in proportion to their size.

use itertools::Itertools;
use serde_json::Value;

use super::Workspace;

/// Opens loop `k`, whose counter starts at `start`.
fn header(k: usize, from: &str, start: &str) -> String {
    format!("br label %l{k}\nl{k}:\n%i{k} = phi i64 [{start}, {from}], [%next{k}, %latch{k}]\n")
}

fn latch(k: usize) -> String {
    format!(
        "br label %latch{k}\nlatch{k}:\n%next{k} = add nsw i64 %i{k}, 1\n%more{k} = icmp slt i64 %next{k}, %n
        br i1 %more{k}, label %l{k}, label %exit{k}\nexit{k}:\n"
    )
}

fn report(command: &str, body: &str) -> Value {
    let text = format!(
        "define void @f(ptr %a, i64 %n) {{\nentry:\n{}{body}ret void\n}}\n",
        header(0, "%entry", "0")
    );
    serde_json::from_str(
        &Workspace::with(&[("a.ll", &text)]).output(&format!("{command} a.ll --format jsonl")),
    )
    .unwrap()
}

#[test]
fn in_a_long_row_of_loops_each_start_goes_by_its_name() {
    let resumed = |k: usize| header(k + 1, &format!("%exit{k}"), &format!("%next{k}")) + &latch(k + 1);
    let report = report("analyze", &(latch(0) + &(0..1000).map(resumed).join("")));
    for k in [998, 999] {
        let count = format!("i64 (-1 + (-1 * %next{k}) + (%n smax (1 + %next{k})))");
        assert_eq!(report["loops"][k + 1]["backedge_taken"], count);
    }
}

#[test]
fn in_a_vast_nest_the_outer_loops_blame_the_address_itself() {
    let inner = (1..64).map(|k| header(k, &format!("%l{}", k - 1), "0")).join("");
    let padding = "fence acquire\n".repeat(4000);
    let access =
        "%x = load volatile i64, ptr %a\n%p = getelementptr i8, ptr %a, i64 %x\nstore i8 0, ptr %p\n";
    let report = report("analyze", &format!("{inner}{padding}{access}{}", (0..64).rev().map(latch).join("")));
    let movements = &report["accesses"][1]["loops"];
    assert_eq!([&movements[0]["reason"]["value"], &movements[63]["reason"]["value"]], ["%x", "%p"]);
    assert!(report["limits"].as_array().unwrap().contains(&"effort".into()));
}

#[test]
fn a_loop_with_too_many_exits_has_a_bound_but_no_count() {
    let exit = |k: usize| {
        format!("%c{k} = icmp ne i64 %i0, {}\nbr i1 %c{k}, label %b{k}, label %exit0\nb{k}:\n", 5000 - k)
    };
    let report = report("analyze", &((0..2100).map(exit).join("") + &latch(0)));
    assert_eq!(report["loops"][0]["backedge_taken"], Value::Null);
    assert_eq!(report["loops"][0]["max_backedge_taken"], "5000");
    assert!(report["limits"].as_array().unwrap().contains(&"effort".into()));
}

#[test]
fn reduce_plans_only_the_first_thousand_loops_of_a_function() {
    let next = |k: usize| header(k + 1, &format!("%exit{k}"), "0") + &latch(k + 1);
    let report = report("reduce", &(latch(0) + &(0..1000).map(next).join("")));
    assert_ne!(report["loops"][999]["obstacle"], "too_many_loops");
    assert_eq!(report["loops"][1000]["obstacle"], "too_many_loops");
}
