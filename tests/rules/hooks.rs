//! What hooks teach the analyses, and how the results are marked.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::Value;

use super::Workspace;

const RUN: &str = "analyze -v hooks.ll --rules hooks.ascent";

fn workspace() -> Workspace {
    Workspace::with(&[("hooks.ll", include_str!("hooks.ll")), ("hooks.ascent", include_str!("hooks.ascent"))])
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_hook_teaches_what_it_states_and_no_more() {
    assert!(workspace().output("test hooks.ll").ends_with(" held, 0 failed\n"));
}

#[test]
fn text_marks_what_rests_on_a_statement() {
    let report = workspace().output(&format!("{RUN} -f bound|formulae|in_range|not_pure"));
    let line =
        |start: &str| report.lines().find(|it| it.contains(start)).unwrap_or_else(|| panic!("{report}"));
    assert!(line("runs max(%n, 0) times").ends_with("[stated]"), "{report}");
    assert!(!line("no exact count").contains("[stated]"), "{report}");
    assert_snapshot!(report.lines().filter(|it| it.starts_with("  [stated]")).join("\n"));
}

#[test]
fn the_usual_keys_of_json_stay_unconditional() {
    let workspace = workspace();
    let mut hooked = objects(&workspace.output(&format!("{RUN} --format jsonl")));
    let stated = hooked.iter_mut().map(|it| it.as_object_mut().unwrap().remove("stated")).collect_vec();
    assert_eq!(hooked, objects(&workspace.output("analyze hooks.ll --format jsonl")));
    let of = |name: &str| stated[hooked.iter().position(|it| it["function"] == name).unwrap()].clone();
    assert_eq!(of("@not_pure"), None);
    let bound = of("@pure_bound").unwrap();
    assert_eq!(bound["loops"][0]["backedge_taken"], "i32 (0 smax %n)");
    assert_eq!(bound["statements"][0]["rules"], "hooks.ascent:4");
    assert_eq!(of("@apart").unwrap()["aliases"][0]["verdict"], "no");
}

#[test]
fn csv_and_the_relations_name_the_statements() {
    let workspace = workspace();
    let table = workspace.output(&format!("{RUN} --format csv --relations derived"));
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert_eq!(reader.headers().unwrap().iter().next_back(), Some("stated"));
    let rows: Vec<_> = reader.records().try_collect().unwrap();
    let stated =
        |function: &str| rows.iter().find(|it| &it[1] == function).unwrap().iter().next_back().unwrap();
    assert!(stated("formulae").contains("computes %i*%n + 3") && stated("not_apart").is_empty(), "{table}");
    let statements =
        std::fs::read_to_string(workspace.0.path().join("derived/hook_statement.facts")).unwrap();
    assert!(statements.contains("\tdisjoint_bases\t%input\t"), "{statements}");
}

#[test]
fn a_statement_that_makes_no_sense_is_refused() {
    let rules = "relation mode(u8);
pure_call(v) <-- mode(0), value(v, \"%small\");
call_computes(c, arg(7)) <-- mode(1), call(c, \"@index\");
call_computes(c, arg(0) * 2) <-- mode(2), call(c, \"@element\");
call_computes(c, arg(1)) <-- mode(3), call(c, \"@element\");
call_computes(c, arg(n)) <-- mode(4), call(c, \"@index\"), for n in 0..2;
value_in_range(v, -1, 1 << 31) <-- mode(5), value(v, \"%small\");
value_in_range(v, 0, 1) <-- mode(6), value(v, \"%input\");
disjoint_bases(p, p) <-- mode(7), value(p, \"%input\");
disjoint_bases(p, q) <-- mode(8), value(p, \"%other\"), value(q, \"%output\");";
    let workspace = workspace();
    workspace.write("hooks.ascent", rules);
    let complaint = |mode: u8| {
        workspace.write("own/mode.facts", mode.to_string());
        workspace.complaint(&format!("{RUN} --facts own"))
    };
    assert_snapshot!((0..9).map(complaint).join(""));
}
