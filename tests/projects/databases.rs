//! `-p`, with `compile_commands.json`.

use itertools::Itertools;
use serde_json::json;

use super::Workspace;

fn project() -> Workspace {
    let unit = |name: &str| {
        format!(
            "#include \"fill.h\"\nvoid {name}(int *a) {{\n    fill(a);\n    for (int i = 0; i < N; i++) a[i] += sizeof TEXT;\n}}\n"
        )
    };
    let workspace = Workspace::with(&[
        ("include/fill.h", "static void fill(int *a) {\n    for (int i = 0; a[i]; i++) a[i] = 1;\n}\n"),
        ("src/one.c", &unit("one")),
        ("src/two.c", &unit("two")),
        ("src/bad.c", "int broken(\n"),
        ("build/sub/flags.rsp", "-I ../../include\r\n\"-DTEXT=\\\"a b\\\"\" @more.rsp"),
        ("build/sub/more.rsp", "-DN=22"),
    ]);
    let build = workspace.0.path().join("build");
    let gcc = "ccache gcc -I../include -DN=11 '-DTEXT=\"a b\"' -O3 -Werror -fconserve-stack -mindirect-branch=keep \
        -MD -MF one.d -save-temps --coverage -o one.o -c ../src/one.c";
    let entries = json!([
        { "directory": build, "file": "../src/one.c", "command": gcc },
        { "directory": build, "file": "../src/bad.c", "command": "cc -c ../src/bad.c" },
        { "directory": build, "file": "../src/start.S", "command": "cc -c ../src/start.S" },
        { "directory": "sub", "file": "../../src/two.c", "arguments": ["cc", "@flags.rsp", "-c", "../../src/two.c"] },
        { "directory": build, "file": "../src/one.c", "command": gcc },
    ]);
    workspace.write("build/compile_commands.json", entries.to_string());
    workspace
}

#[test]
#[ignore = "needs clang"]
fn a_build_is_read_and_left_as_it_was() {
    let workspace = project();
    let listing = || {
        walkdir::WalkDir::new(&workspace.0)
            .sort_by_file_name()
            .into_iter()
            .map(|it| it.unwrap().path().to_owned())
            .collect_vec()
    };
    let before = listing();
    let run = workspace.command("analyze -p build").assert().code(1);
    let [report, errors] =
        [&run.get_output().stdout, &run.get_output().stderr].map(|it| String::from_utf8_lossy(it));
    for part in
        ["==> src/one.c <==", "one  src/one.c:2", "runs 11 times", "runs 22 times", "fill  include/fill.h:1"]
    {
        assert_eq!(report.matches(part).count(), 1, "{part} in\n{report}");
    }
    assert!(
        errors.starts_with("error: src/bad.c: clang") && errors.contains("src/bad.c:1:12: error"),
        "{errors}"
    );
    assert_eq!(listing(), before);

    let findings = workspace.output("analyze -p build/compile_commands.json src/one.c src/two.c -q");
    assert_eq!(findings.matches("[uncounted-loop]").count(), 1, "{findings}");
    assert!(findings.contains("2 |     for (int i = 0; a[i]; i++)"), "{findings}");
}

#[test]
fn a_bad_database_is_refused() {
    let workspace = project();
    assert!(workspace.complaint("analyze -p src").contains("CMAKE_EXPORT_COMPILE_COMMANDS"));
    assert!(workspace.complaint("analyze -p build src/other.c").contains("has no command for it"));
    workspace.write("loop.rsp", "@loop.rsp");
    for (text, hint) in [
        ("[\n{\"file\": 1}]", "db.json:2: this is no compilation database"),
        ("[]", "it has no C, C++ or Fortran file"),
        (r#"[{"directory": ".", "file": "a.c"}]"#, "neither `command` nor `arguments`"),
        (r#"[{"directory": ".", "file": "a.c", "command": "cc 'a.c"}]"#, "unclosed quote"),
        (r#"[{"directory": ".", "file": "a.c", "command": "cc @loop.rsp"}]"#, "without end"),
        (r#"[{"directory": ".", "file": "a.c", "command": "cc @absent.rsp"}]"#, "absent.rsp: "),
    ] {
        workspace.write("db.json", text);
        let complaint = workspace.complaint("analyze -p db.json");
        assert!(complaint.contains(hint), "{complaint}");
    }
}

#[test]
#[ignore = "needs clang"]
fn a_file_of_a_build_is_explained_with_its_flags() {
    let explanation = project().output("explain -p build src/two.c two.c:4");
    assert!(explanation.contains("takes its back edges 22 times"), "{explanation}");
}
