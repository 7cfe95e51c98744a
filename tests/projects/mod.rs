//! From a source tree to reports that people read and gate on.

mod advice;
mod databases;
mod diffs;
mod failures;
mod findings;
mod languages;
mod openmp;
mod outputs;
mod pages;
mod phases;
mod programs;
mod random_nests;
mod rebuilds;
mod samples;
mod sizes;
mod trees;
mod work;

use crate::support::Workspace;

#[test]
fn shells_complete_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Workspace::with(&[]).output(&format!("completions {shell}"));
        assert!(script.contains("analyze") && script.contains("findings-only"), "{script}");
    }
}

#[test]
fn a_report_goes_to_a_file_whole_and_without_colour() {
    let workspace = Workspace::with(&[("bad.ll", "define"), ("kept.txt", "earlier")]);
    let read = |name| std::fs::read_to_string(workspace.0.path().join(name)).unwrap();
    workspace
        .command("analyze //facts/matmul -o report.txt")
        .env("CLICOLOR_FORCE", "1")
        .assert()
        .success()
        .stdout("");
    assert_eq!(read("report.txt"), workspace.output("analyze //facts/matmul"));

    workspace.complaint("analyze bad.ll -o kept.txt");
    assert_eq!(read("kept.txt"), "earlier");
    for (output, hint) in
        [("./bad.ll", "is an input"), (".", "is a directory"), ("absent/report", "does not exist")]
    {
        assert!(workspace.complaint(&format!("analyze bad.ll -o {output}")).contains(hint), "{output}");
    }
}
