//! `loopfacts reduce` as its users run it. `INSTA_UPDATE=always cargo test reduction::` renews the
//! snapshots.

mod llvm;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use insta::assert_snapshot;
use tempfile::tempdir;

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn reduce(path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopfacts"));
    command.arg("reduce").arg(path);
    command
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn complaint(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(1).stdout("").get_output().stderr.clone()).unwrap()
}

fn rewritten(text: &str) -> String {
    printed(reduce(Path::new("-")).args(["-o", "-"]).write_stdin(text))
}

const TEXT: &str = include_str!("text.ll");
const CASES: &str = "tests/cases/reduction.ll";

#[test]
fn the_text_is_rewritten_in_its_own_dialect() {
    assert_snapshot!("text", rewritten(TEXT));
    assert_snapshot!("typed", rewritten(include_str!("typed.ll")));
    let scalable = printed(reduce(&input(CASES)).args(["-f", "scalable", "-t", "aarch64", "-o", "-"]));
    assert_snapshot!(
        "scalable",
        scalable[scalable.find("define void @scalable").unwrap()..].split_inclusive("\n}\n").next().unwrap()
    );
}

#[test]
fn line_ends_stay_as_they_were() {
    let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    assert_eq!(rewritten(&windows), rewritten(TEXT).replace('\n', "\r\n"));
}

#[test]
fn a_module_without_a_saving_is_copied() {
    let same = printed(reduce(&input(CASES)).args(["-f", "iota", "-o", "-"]));
    assert_eq!(same, fs::read_to_string(input(CASES)).unwrap());
}

#[test]
fn the_reports_show_uses_formulae_and_costs() {
    let report = |arguments: &[&str]| printed(reduce(&input(CASES)).args(arguments));
    assert_snapshot!("report", report(&["-f", "^(copy|iota|neighbours|after|list)$"]));
    assert_snapshot!("verbose", report(&["-f", "^strided$", "--verbose"]));
    assert_snapshot!("json", report(&["-f", "^(strided|list)$", "--format", "jsonl"]));
    assert_eq!(report(&["-v", "-j1"]), report(&["-v", "-j4"]));
}

#[test]
fn a_fact_directory_gets_the_report_and_no_output() {
    let scratch = tempdir().unwrap();
    let (facts, output) = (scratch.path().join("facts"), scratch.path().join("out.ll"));
    let mut export = Command::new(env!("CARGO_BIN_EXE_loopfacts"));
    export.args(["export", "--keep-slots", "-o"]).arg(&facts).arg(input(CASES)).assert().success();
    let report = |path: &Path| printed(reduce(path).args(["-v", "-t", "aarch64"]));
    assert_eq!(report(&facts), report(&input(CASES)));
    assert!(
        complaint(reduce(&facts).arg("-o").arg(&output)).contains("a fact directory holds no IR to rewrite")
    );
    assert!(!output.exists());
}

#[test]
fn the_output_appears_completely_or_not_at_all() {
    let scratch = tempdir().unwrap();
    let (bad, output) = (scratch.path().join("bad.ll"), scratch.path().join("out.ll"));
    fs::write(&bad, format!("{TEXT}define void @f() {{\n  ret i32 %missing\n}}\n")).unwrap();
    fs::write(&output, TEXT).unwrap();
    assert!(
        complaint(reduce(&bad).arg("-o").arg(&output))
            .contains(&format!("bad.ll:{}: ", TEXT.lines().count() + 2))
    );
    assert_eq!(fs::read_to_string(&output).unwrap(), TEXT);
    assert!(
        complaint(reduce(&output).arg("-o").arg(scratch.path().join("missing/out.ll")))
            .contains("cannot write")
    );
    printed(reduce(&output).arg("-o").arg(&output));
    assert_eq!(fs::read_to_string(&output).unwrap(), rewritten(TEXT));
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
}

#[test]
fn source_code_is_refused() {
    assert!(complaint(&mut reduce(&input("tests/reduction/kernels.c"))).contains("reduce takes IR"));
}

#[test]
fn the_triple_chooses_the_target() {
    for (triple, target, warns) in [
        ("arm64-apple-macosx14.0.0", "aarch64", false),
        ("riscv64-unknown-linux-gnu", "riscv64", false),
        ("mips-unknown-linux-gnu", "x86-64", true),
    ] {
        let run = reduce(Path::new("-"))
            .write_stdin(TEXT.replace("x86_64-unknown-linux-gnu", triple))
            .output()
            .unwrap();
        assert!(String::from_utf8(run.stdout).unwrap().ends_with(&format!("reduced for {target}\n")));
        assert_eq!(String::from_utf8(run.stderr).unwrap().contains("no target is shipped for"), warns);
    }
}

#[test]
fn a_file_describes_another_target() {
    let scratch = tempdir().unwrap();
    let path = scratch.path().join("mine.target");
    let with_target = |text: &str| {
        fs::write(&path, text).unwrap();
        let mut command = reduce(&input(CASES));
        command.args(["-f", "scaled_test$", "--target"]).arg(&path);
        command
    };
    let scaled = "\u{feff}registers 16 8 64 # all of them\r\n\r\nindex_scale any 40\r\nadd_immediate -8 8\r\nfeature branch_on_zero\r\n";
    assert!(printed(&mut with_target(scaled)).contains("40*reg({-%n,+,1})"));
    for (text, error) in [
        ("registers 16 8 64\nscale 4", "mine.target:2: unknown fact `scale`"),
        ("\nindex_scale 4", "mine.target:2: expected `index_scale SIZE SCALE`"),
        ("add_immediate 5 -5", "mine.target:1: expected a number from 5 to"),
        ("index_scale any 0", "mine.target:1: a scale cannot be 0"),
        ("registers 16 17 64", "mine.target:1: expected a number from 0 to 16, found `17`"),
        ("feature fast", "mine.target:1: unknown feature `fast`"),
        ("", "mine.target: the fact `registers COUNT SAVED BITS` is missing"),
        (&"#".repeat((1 << 20) + 1), "larger than the limit"),
    ] {
        let said = complaint(&mut with_target(text));
        assert!(said.contains(error), "{said}");
    }
    assert!(
        complaint(reduce(&input(CASES)).args(["-t", "sparc"])).contains("the shipped targets are x86-64, ")
    );
}

#[test]
fn a_loop_past_a_limit_is_left_and_reported() {
    let looped = |count: usize, line: fn(usize) -> String| {
        let body: String = (1..=count).map(line).collect();
        format!(
            "define void @f(ptr %a) {{\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n{body}  %next = add i64 %i, 1\n  br label %loop\n}}\n"
        )
    };
    let strides = looped(41, |n| format!("  %x{n} = mul i64 %i, {n}\n  store i64 %x{n}, ptr %a\n"));
    let long = looped(4000, |_| "  store i64 0, ptr %a\n".to_owned());
    for (text, limit) in [(strides, "limit on uses"), (long, "limit on instructions")] {
        let report = printed(reduce(Path::new("-")).write_stdin(text.clone()));
        assert!(report.contains(limit) && report.ends_with("; 1 hit a limit\n"), "{report}");
        assert_eq!(rewritten(&text), text);
    }
}
