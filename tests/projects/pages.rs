//! The HTML report.

use std::fs;

use serde_json::{Value, json};

use super::Workspace;
use crate::support::project;

const MARKUP: &str = "/* </script><img src=x> <!-- data --> */";

/// The page on two samples with source that holds markup, on one without source, and on IR without debug information.
fn page(workspace: &Workspace) -> String {
    let source = fs::read_to_string(project("facts/matmul.c")).unwrap();
    workspace.write("matmul.c", source.replace("m[row][column];", &format!("m[row][column]; {MARKUP}")));
    workspace.output("export //facts/signal -o moved/signal");
    workspace.write("<img>.ll", fs::read(project("examples/rules/cases/column-walks.ll")).unwrap());
    let inputs = "//facts/matmul moved/signal <img>.ll";
    workspace.output(&format!("analyze {inputs} --format html --rules //examples/rules/column-walks.ascent"))
}

#[test]
fn the_page_is_one_file_in_which_source_stays_text() {
    let page = page(&Workspace::with(&[]));
    assert!(page.contains("default-src 'none'") && !page.contains(" src=\"") && !page.contains("<link"));
    assert!(page.contains("\\u003cimg>.ll") && !page.contains("<img"));
    let index = page.split_once("id=\"data-index\">").unwrap().1.split_once("</script>").unwrap().0;
    let index: Value = serde_json::from_str(index).unwrap();
    assert_eq!((&index["files"][0], &index["files"][1]), (&json!("matmul.c"), &json!("moved/signal (IR)")));
    let own = index["findings"].as_array().unwrap().iter().find(|it| it["rule"] == "column-walk").unwrap();
    assert_eq!(index["marks"][own["mark"].as_u64().unwrap() as usize]["title"], "load 8 B of b[j + n*k]");
}

/// What the script has seen of the page.
#[cfg(unix)]
fn visit(workspace: &Workspace, page: &str, address: &str, script: &str) -> Value {
    use std::os::unix::fs::MetadataExt;

    workspace.write("page.html", format!("{page}<script>{script}</script>"));
    let directory = workspace.0.path();
    let is_root = directory.metadata().unwrap().uid() == 0;
    let run = assert_cmd::Command::new("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-quic",
            "--window-size=800,900",
        ])
        .args(["--disable-component-update", "--disable-sync", "--virtual-time-budget=10000", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}/profile", directory.display()))
        .arg(format!("file://{}/page.html{address}", directory.display()))
        .assert()
        .success();
    let dom = String::from_utf8_lossy(&run.get_output().stdout);
    let seen = dom.split_once("<pre id=\"seen\">").expect("the visit ends").1.split_once("</pre>").unwrap().0;
    serde_json::from_str(&percent_encoding::percent_decode_str(seen).decode_utf8().unwrap()).unwrap()
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium and clang-22"]
fn a_reader_can_follow_advice_blockers_and_addresses() {
    let chain = |name: &str| {
        format!(
            "void {name}(int n, int *a) {{\n  for (int i = 1; i < n; i++) {{\n    int t = a[i - 1];\n    a[i] = t * 3;\n  }}\n}}\n"
        )
    };
    let left = chain("left")
        + "void copy(int n, int *a, int *b) {\n  for (int i = 0; i < n; i++) a[i] = b[i];\n}\n\
           void product(int *restrict a) {\n  for (int i = 0; i < 9000000; i++) a[i] *= i;\n}\n";
    let calls: String = (0..9).map(|it| format!("g({it});\n")).collect();
    let crowd: String = (0..50).map(|it| format!("a[i + {it}] += a[i * i];")).collect();
    let right = chain("right")
        + &format!(
            "void g(int);\nvoid many(int n, int *a) {{\n  for (int i = 0; i < n; i++) {{\n{calls}}}\n  for (int i = 0; i < n; i++) {{ {crowd} }}\n}}\n"
        );
    let rules = "relation outermost(Loop);\noutermost(l) <-- natural_loop(l, 1);";
    let workspace = Workspace::with(&[("left/k.c", &left), ("right/k.c", &right), ("own.ascent", rules)]);
    assert!(workspace.output("analyze right/k.c").contains("limit hit"));
    let page = workspace.output("advise left/k.c right/k.c --format html --rules own.ascent");
    let seen = visit(
        &workspace,
        &page,
        "#overview?loops.filter=not+parallel&loops.sort=-Place",
        include_str!("revisit.js"),
    );
    insta::assert_snapshot!(format!("{seen:#}"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn a_reader_can_use_the_page() {
    let workspace = Workspace::with(&[]);
    let seen = visit(&workspace, &page(&workspace), "#loop-1", include_str!("visit.js"));

    assert_eq!((&seen["errors"], &seen["injected"], &seen["themes"]), (&json!([]), &json!(0), &json!(true)));
    assert_eq!(seen["objects"], false);
    assert_eq!(seen["linked"], json!(["loop #2 over j"]));
    assert_eq!(seen["totals"][0], "14");
    assert_eq!(
        (&seen["deepest"], &seen["filtered"]),
        (&json!("matmul.c:7"), &json!(["matmul.c:15", "matmul.c:14"]))
    );
    assert_eq!(seen["blocked"], json!(["not parallel dependence"]));
    assert!(seen["clicked"][0].as_str().unwrap().contains("for (int column"), "{seen:#}");
    assert_eq!(seen["previous"], json!(["loop #2 over column"]));
    assert!(seen["sections"].as_array().unwrap().contains(&json!("Derivation")), "{seen:#}");
    let lines = seen["lines"].to_string();
    assert!(
        lines.contains(MARKUP) && lines.contains("store i32 0, ptr %cell") && lines.contains("\"inner:\""),
        "{lines}"
    );
}
