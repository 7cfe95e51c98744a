//! Files that import others, the standard library, and rules over several inputs.

use insta::assert_snapshot;
use itertools::Itertools;

use super::{Workspace, without_notice};

#[test]
fn an_import_is_found_beside_its_importer_and_counts_once() {
    let workspace = Workspace::with(&[
        (
            "top.ascent",
            "import \"lib/deep.ascent\";\nimport loops;\nrelation shown(Loop);\nshown(l) <-- deep(l), within(l, l);",
        ),
        (
            "lib/deep.ascent",
            "import \"../top.ascent\";\nimport \"depth.ascent\";\nimport loops;\nrelation deep(Loop);\ndeep(l) <-- natural_loop(l, DEPTH + 0);",
        ),
        ("lib/depth.ascent", "const DEPTH: i128 = 3; // no line end"),
    ]);
    let run = "analyze //facts/matmul -q --rules top.ascent";
    assert_eq!(workspace.output(run), "shown  1 row\n  loop #3 over k  matmul.c:7 in multiply\n\n");
    workspace.write("lib/depth.ascent", "\nconst DEPTH: i128 = \"three\";");
    assert!(workspace.complaint(run).starts_with("error: lib/depth.ascent:2: mismatched types"));
}

#[test]
fn copies_of_the_built_in_findings_find_the_same() {
    let workspace = Workspace::with(&[]);
    let listing = workspace.output("rules");
    let names =
        listing.split_once("The built-in findings\n").unwrap().1.lines().take_while(|it| !it.is_empty());
    let copies =
        names.map(|it| workspace.output(&format!("rules {}", it.split_whitespace().next().unwrap())));
    workspace.write("copies.ascent", copies.collect::<String>());
    let found = |more: &str| {
        let run = workspace
            .command(&format!("analyze //facts/obstacles //facts/matmul -q --format csv {more}"))
            .assert()
            .success();
        assert_eq!(without_notice(&run.get_output().stderr), "");
        // The built-in findings keep one of a kind for each place.
        let rows = String::from_utf8_lossy(&run.get_output().stdout)
            .lines()
            .map(str::to_owned)
            .sorted()
            .collect_vec();
        rows.into_iter().unique_by(|it| it.split(',').take(8).join(",")).collect_vec()
    };
    assert!(found("").len() > 10);
    assert_eq!(found("--rules copies.ascent"), found(""));
}

#[test]
fn likely_slips_get_a_warning() {
    let rules = "relation r(Value);\nr(c) <-- call(c, \"width\"), instruction_loop(c, outer), natural_loop(outre, _);\n\
                 pure_call(c) <-- call(c, \"@absent\");\nfinding(c, Severity::Note, \"n\", format!(\"{l}\")) <-- r(c), instruction_loop(c, l);";
    let workspace = Workspace::with(&[("own.ascent", rules)]);
    let run = workspace.command("analyze //facts/signal -q --rules own.ascent").assert().success();
    assert_snapshot!(without_notice(&run.get_output().stderr));
}

#[test]
fn linked_inputs_are_seen_at_once() {
    let unit = |name: &str, callee: &str, declared: &str| {
        format!(
            "{declared}\ndefine internal void @own() {{\n  ret void\n}}\n\
             define void @{name}() {{\n  call void @own()\n  call void @{callee}()\n  ret void\n}}\n"
        )
    };
    let rules = "import calls;\nrelation reached(Function);\nreached(g) <-- function(f, \"@first\"), leads_to(f, g);\n\
                 relation functions(usize);\nfunctions(n) <-- agg n = count() in function(_, _);";
    let workspace = Workspace::with(&[
        ("a.ll", &unit("first", "second", "declare void @second()")),
        ("b.ll", &unit("second", "ext", "declare void @ext()")),
        ("c.ll", &unit("third", "ext", "declare void @ext()")),
        ("own.ascent", rules),
    ]);
    let rows = |more: &str| {
        let table =
            workspace.output(&format!("analyze a.ll b.ll c.ll -q --format csv --rules own.ascent {more}"));
        table
            .lines()
            .skip(1)
            .map(|it| it.split(',').filter(|it| !it.is_empty()).dedup().join(" "))
            .collect_vec()
    };
    assert_eq!(
        rows("--link"),
        ["a.ll reached own", "b.ll reached own", "b.ll reached second", "c.ll functions 6"]
    );
    assert_eq!(rows(""), ["a.ll reached own", "a.ll functions 2", "b.ll functions 2", "c.ll functions 2"]);
}

#[test]
#[ignore = "needs python3 with duckdb and pandas"]
fn directories_load_into_duckdb_and_pandas() {
    let workspace = Workspace::with(&[]);
    workspace.output("analyze //facts/matmul --relations derived");
    let script = "import sys, load
print(load.frames('derived')['natural_loop']['depth'].max())
query = 'select text from loop_runs join expression_text using (func, expr) join \"function\" using (func) where name = ? order by header'
print(load.database('derived', sys.argv[1]).execute(query, ['@multiply']).fetchall())";
    let mut python = assert_cmd::Command::new("python3");
    python.current_dir(&workspace.0).env("PYTHONPATH", super::project("examples")).args(["-Bc", script]);
    python
        .arg(super::project("facts/matmul"))
        .assert()
        .success()
        .stdout("3\n[('max(n, 0)',), ('n',), ('n',)]\n");
}
