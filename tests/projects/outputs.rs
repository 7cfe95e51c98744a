//! The file of `analyze -o`, and files that are no inputs.

use std::fs;

use super::Workspace;

const MODULE: &str = "define void @f() {\n  ret void\n}\n";

fn read(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.0.path().join(name)).unwrap()
}

#[test]
fn the_extension_chooses_the_form_unless_a_flag_does() {
    let workspace = Workspace::with(&[("a.ll", MODULE)]);
    for (flags, name, start) in [
        ("", "r.html", "<!"),
        ("", "r.jsonl", "{\"function\""),
        ("", "r.out", "f "),
        ("--format text", "r.html", "f "),
    ] {
        workspace.output(&format!("analyze -v a.ll {flags} -o {name}"));
        assert!(read(&workspace, name).starts_with(start), "{name}: {}", read(&workspace, name));
    }
}

#[test]
fn a_failed_run_spares_the_earlier_report_and_the_database() {
    let database = r#"[{"directory": ".", "file": "a.c", "command": "cc a.c"}]"#;
    let workspace =
        Workspace::with(&[("a.ll", MODULE), ("r.txt", "earlier"), ("b/compile_commands.json", database)]);
    assert!(workspace.complaint("analyze a.ll -f absent -o r.txt").contains("no function matches"));
    assert_eq!(read(&workspace, "r.txt"), "earlier");
    assert!(workspace.complaint("analyze -p b -o b/compile_commands.json").contains("would be overwritten"));
    assert_eq!(read(&workspace, "b/compile_commands.json"), database);
}

#[test]
#[cfg(unix)]
fn a_private_report_stays_private() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = Workspace::with(&[("a.ll", MODULE), ("r.txt", "")]);
    let path = workspace.0.path().join("r.txt");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    workspace.output("analyze a.ll -o r.txt");
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn what_is_mistaken_for_an_input_gets_a_hint() {
    let workspace = Workspace::with(&[("b/compile_commands.json", "[]"), ("Cargo.toml", ""), ("a.h", "")]);
    for (input, hint) in [
        ("b", "with -p"),
        ("b/compile_commands.json", "with -p"),
        ("Cargo.toml", "cargo could not compile it"),
        ("a.h", "a source file"),
    ] {
        assert!(workspace.complaint(&format!("analyze {input}")).contains(hint), "{input}");
    }
}
