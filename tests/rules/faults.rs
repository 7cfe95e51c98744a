//! What a faulty rule file, or a faulty setting for one, is told.

use insta::assert_snapshot;
use itertools::Itertools;

use super::Workspace;

const RUN: &str = "analyze //facts/signal --rules own.ascent";

fn complaints(files: &[&str]) -> String {
    files.iter().map(|text| Workspace::with(&[("own.ascent", text)]).complaint(RUN)).join("\n")
}

#[test]
fn faults_that_need_no_compiler() {
    assert_snapshot!(complaints(&[
        "",
        "relation r(Loop);\nr(l) <-- natural_lop(l, _);",
        "r(l) <-- natural_loop(l, _);",
        "relation r(Loop)\nr(l) <-- natural_loop(l, _);",
        "relation r(Loop);\nr(l) :- natural_loop(l, _);",
        "relation r(Loop);\nr(l) <-- natural_loop(l, _)",
        "relation r(Loop);\nr(l) <-- natural_loop(l, _;",
        "relation r(Loop);\nr(l) <-- natural_loop(l, d), d > 1;",
        "relation r(Loop);\nr(l) <-- natural_loop(l, d), if *d > 1\nr(l) <-- loop_parent(l, _);",
        "relation r(l: Loop);",
        "relation r(u8);\nrelation r(u8);",
        "relation finding(u8);",
        "relation natural_loop(Loop, i128);",
        "relation weight(String, u32);",
        "#[input] relation r(u8);",
        "ascent! { relation r(u8); }",
        "natural_loop(l, 1) <-- loop_parent(l, _);",
        "relation r(Access);\nr(a) <-- loop_access(_, a, _, Store);",
        "relation r(Loop);\nr(L) <-- natural_loop(L, _);",
        "relation r(Loop, f64);",
        "import lops;",
        "import \"absent.ascent\";",
        "import loops;\nrelation within(u8);",
    ]));
}

#[test]
fn faults_that_the_compiler_finds_point_at_their_line() {
    let cases = [
        ("relation r(Loop);\n\nr(l) <-- natural_loop(l);", 3, "natural_loop(header: Loop, depth: i128)"),
        ("relation r(Value); // ünïcödé\nr(l) <-- natural_loop(l, _);", 2, "expected `Value`, found `Loop`"),
        ("relation r(Loop);\nr(l) <-- natural_loop(l, _), integer(l, _);", 2, "mismatched types"),
        ("relation r(Loop);\nr(l) <-- natural_loop(l, _),\n    !r(l);", 3, "cannot negate"),
        ("relation r(Lop);\nr(l) <-- natural_loop(l, _);", 1, "`Lop`"),
        ("relation r(u8);\nr(f());\nfn f() -> u8 {\n    \"one\"\n}", 4, "expected `u8`"),
    ];
    for (text, line, hint) in cases {
        let complaint = complaints(&[text]);
        assert!(
            complaint.starts_with(&format!("error: own.ascent:{line}: ")) && complaint.contains(hint),
            "{complaint}"
        );
    }
}

#[test]
fn a_rule_that_panics_or_never_ends_is_stopped() {
    let rules =
        "relation mode(u64);\nrelation n(u64);\n\nn(10 / x) <-- mode(x);\nn(x + 1) <-- n(x), mode(99);\n";
    let workspace =
        Workspace::with(&[("own.ascent", rules), ("zero/mode.facts", "0"), ("endless/mode.facts", "99")]);
    assert_snapshot!(
        ["zero", "endless --timeout 0.2"]
            .map(|it| workspace.complaint(&format!("{RUN} --facts {it}")))
            .concat()
    );
}

#[test]
fn a_rule_that_fills_the_memory_is_stopped() {
    let rules = "relation n(u32);\nrelation pair(u32, u32);\nn(x) <-- for x in 0..50_000;\npair(x, y) <-- n(x), n(y);";
    let complaint = Workspace::with(&[("own.ascent", rules)]).complaint(&format!("{RUN} --memory-limit 16"));
    assert!(
        complaint.contains("--memory-limit of 16 MiB; the largest relation is `pair`, with "),
        "{complaint}"
    );
}

#[test]
fn deep_brackets_and_long_formulae_are_refused() {
    let deep = format!("relation r(u8);\nr(1) <-- {}r(1){};", "(".repeat(300), ")".repeat(300));
    assert!(complaints(&[&deep]).starts_with("error: own.ascent:2: brackets may nest at most 256 deep"));
    let long = "call_computes(c, (0..999).fold(arg(0), |sum, _| sum + 1)) <-- value(c, _);";
    assert!(complaints(&[long]).contains("at most 1000 numbers, arguments and operators"));
}

#[test]
fn bad_facts_and_settings() {
    let workspace = Workspace::with(&[
        ("own.ascent", "relation weight(String, u8);"),
        ("wide/weight.facts", "a\t1\n\nb\t256\n"),
        ("short/weight.facts", "a 1\n"),
    ]);
    workspace.write("binary.ascent", b"\n\xff");
    workspace.write("large.ascent", vec![b' '; 2 << 20]);
    let facts = ["wide", "short", "absent"].map(|it| workspace.complaint(&format!("{RUN} --facts {it}")));
    let files = ["--rules binary.ascent", "--rules large.ascent", "--facts wide"]
        .map(|it| workspace.complaint(&format!("analyze //facts/signal {it}")));
    assert_snapshot!(facts.concat() + &files.concat() + &workspace.complaint("relations natural_lop"));
    workspace.command(&format!("{RUN} --timeout=-1")).assert().code(2);
}

#[test]
fn a_missing_cargo_or_cache_is_named() {
    let workspace = Workspace::with(&[("own.ascent", "relation r(u8); r(1);")]);
    for (cache, hint) in [("cache", "needs cargo on PATH"), ("own.ascent", "set LOOPFACTS_CACHE")] {
        let run =
            workspace.command(RUN).env("PATH", "").env("LOOPFACTS_CACHE", cache).assert().code(1).stdout("");
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(hint), "{run:?}");
    }
}
