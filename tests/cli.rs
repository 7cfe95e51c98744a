//! The `loopfacts` program as its users run it. The ignored tests need clang-22 and llvm-dis.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Output, Stdio};

use assert_cmd::Command;
use tempfile::{TempDir, tempdir};

const PROGRAM: &str = env!("CARGO_BIN_EXE_loopfacts");
const SAMPLES: [&str; 3] = ["matmul", "obstacles", "signal"];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("facts").join(name)
}

/// A loop of ten iterations whose counter lives in a stack slot.
fn kernel(name: &str) -> String {
    format!(
        "define void @{name}(ptr noalias %out, ptr %in) {{
entry:
  %slot = alloca i64
  store i64 0, ptr %slot
  br label %loop
loop:
  %i = load i64, ptr %slot
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  %item = load i32, ptr %from
  store i32 %item, ptr %to
  %next = add nsw i64 %i, 1
  store i64 %next, ptr %slot
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"
    )
}

/// A working directory with `one.ll`, `three.ll`, `many.ll` and the faulty `bad.ll`.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(tempdir().unwrap());
        workspace.write("one.ll", kernel("copy"));
        workspace.write("three.ll", ["copy_all", "copy", "_ZN5image4blitEPiS0_"].map(kernel).concat());
        workspace.write("many.ll", (0..30).map(|number| kernel(&format!("f{number}"))).collect::<String>());
        workspace.write("bad.ll", kernel("good") + &kernel("bad").replace("%i, 1", "%nowhere, 1"));
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("LLVM_DIS");
        command
    }

    /// The standard output of a run that succeeds without a warning.
    fn output(&self, arguments: &str) -> String {
        succeed(&mut self.command(arguments))
    }

    /// The standard error of a run that prints nothing else and exits with 1.
    fn failure(&self, arguments: &str) -> String {
        stderr(self.command(arguments).assert().code(1).stdout("").get_output())
    }

    fn compile(&self, name: &str, flags: &str, output: &str) {
        Command::new("clang-22")
            .current_dir(sample(""))
            .args([
                "--target=x86_64-linux-gnu",
                "-g",
                "-fdebug-compilation-dir=.",
                "-fno-discard-value-names",
            ])
            .args(flags.split_whitespace())
            .args(["-emit-llvm", &format!("{name}.c"), "-o"])
            .arg(self.path(output))
            .assert()
            .success();
    }

    fn assert_same_reports(&self, first: &str, second: &str) {
        for format in ["text", "jsonl", "csv"] {
            let report = |input| self.output(&format!("analyze {input} --format {format}"));
            assert_eq!(report(first), report(second), "{format}");
        }
    }
}

fn succeed(command: &mut Command) -> String {
    stdout(command.assert().success().stderr("").get_output())
}

fn stdout(output: &Output) -> String {
    String::from_utf8(output.stdout.clone()).unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8(output.stderr.clone()).unwrap()
}

fn field(jsonl: &str, pointer: &str) -> Vec<String> {
    let text = |line| {
        Some(serde_json::from_str::<serde_json::Value>(line).unwrap().pointer(pointer)?.as_str()?.into())
    };
    jsonl.lines().filter_map(text).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[test]
fn a_directory_and_its_ir_give_the_same_report() {
    let workspace = Workspace::new();
    assert_eq!(workspace.output("export three.ll -o deep/three.facts"), "");
    workspace.assert_same_reports("three.ll", "deep/three.facts");
}

#[test]
fn the_samples_are_reported_with_source_lines() {
    for name in SAMPLES {
        let report = succeed(Workspace::new().command("analyze").arg(sample(name)));
        assert_has(&report, &format!("{name}.c:"));
    }
}

#[test]
fn output_is_in_input_order_whatever_the_number_of_jobs() {
    let workspace = Workspace::new();
    let report = workspace.output("analyze many.ll --format jsonl --jobs 1");
    assert_eq!(field(&report, "/function"), (0..30).map(|number| format!("@f{number}")).collect::<Vec<_>>());
    workspace.assert_same_reports("many.ll --jobs 1", "many.ll --jobs 5");
}

#[test]
fn standard_input_is_an_input() {
    let workspace = Workspace::new();
    assert_eq!(
        succeed(workspace.command("analyze -").write_stdin(kernel("copy"))),
        workspace.output("analyze one.ll")
    );
    let empty = workspace.command("analyze -").write_stdin("").assert().success();
    empty.stderr("warning: <stdin>: no function is defined\n");
}

#[test]
fn keep_slots_turns_promotion_off() {
    let workspace = Workspace::new();
    let loads = |flag| {
        workspace.output(&format!("analyze one.ll --format jsonl {flag}")).matches(r#""kind":"load""#).count()
    };
    assert_eq!([loads(""), loads("--keep-slots")], [1, 2]);
}

#[test]
fn function_patterns_match_mangled_and_demangled_names() {
    let workspace = Workspace::new();
    let selected = |pattern| {
        field(
            &workspace.output(&format!("analyze three.ll --format jsonl --function {pattern}")),
            "/function",
        )
    };
    assert_eq!(selected("copy"), ["@copy_all", "@copy"]);
    assert_eq!(selected("^copy$"), ["@copy"]);
    for pattern in ["_ZN5image", "image::blit", "blit(int*"] {
        assert_eq!(selected(pattern), ["@_ZN5image4blitEPiS0_"]);
    }
    assert_eq!(workspace.failure("analyze three.ll -f absent"), "error: no function matches `absent`\n");
}

#[test]
fn a_bad_input_is_reported_and_the_others_go_on() {
    let workspace = Workspace::new();
    let run = workspace.command("analyze bad.ll absent.ll one.ll --format jsonl").assert().code(1);
    assert_eq!(field(&stdout(run.get_output()), "/function"), ["@copy"]);
    for part in ["error: bad.ll:30: ", "%nowhere", "error: absent.ll: "] {
        assert_has(&stderr(run.get_output()), part);
    }
}

#[test]
fn unreadable_inputs_get_their_cause() {
    let workspace = Workspace::new();
    workspace.write("cut.ll", &kernel("copy")[..150]);
    assert_has(&workspace.failure("analyze cut.ll"), "error: cut.ll:");
    workspace.write("binary.ll", b"\n\n\xff\xfe");
    assert_has(&workspace.failure("analyze binary.ll"), "binary.ll:3: neither LLVM bitcode nor UTF-8 text");
    fs::File::create(workspace.path("huge.ll"))
        .unwrap()
        .set_len(loopfacts::internal::MAX_INPUT_BYTES + 1)
        .unwrap();
    assert_has(&workspace.failure("analyze huge.ll"), "huge.ll: larger than the limit of 1 GiB");
    fs::create_dir(workspace.path("empty")).unwrap();
    assert_has(&workspace.failure("analyze empty"), "not a fact directory");
}

#[test]
fn usage_errors_exit_with_2() {
    let workspace = Workspace::new();
    for arguments in [
        "",
        "analyze",
        "analyze - -",
        "analyze one.ll --jobs 0",
        "analyze one.ll --format xml",
        "export one.ll",
    ] {
        workspace.command(arguments).assert().code(2).stdout("");
    }
}

#[test]
fn an_unknown_instruction_gets_one_warning() {
    let workspace = Workspace::new();
    workspace.write("new.ll", workspace.read("three.ll").replace("add nsw", "frobnicate"));
    let messages = stderr(workspace.command("analyze new.ll new.ll").assert().success().get_output());
    assert_eq!(messages.lines().count(), 1, "{messages}");
    assert_has(&messages, "warning: new.ll:12: ");
}

#[test]
fn several_inputs_are_named_under_one_csv_header() {
    let workspace = Workspace::new();
    let table = workspace.output("analyze one.ll three.ll --format csv");
    assert!(table.starts_with(loopfacts_report::CSV_HEADER));
    assert_eq!(table.lines().count(), 1 + 2 * 4);
    assert_has(&workspace.output("analyze one.ll three.ll"), "==> three.ll <==");
}

#[test]
fn a_run_ends_with_one_summary() {
    let workspace = Workspace::new();
    let brief = workspace.output("analyze one.ll three.ll");
    assert_eq!(brief.matches(" loops in ").count(), 1, "{brief}");
    assert!(brief.lines().rev().nth(1).unwrap().starts_with("4 loops in 4 of 4 functions: "), "{brief}");
    assert!(!workspace.output("analyze -v many.ll -f ^f[0-9]$").contains("functions: "));
    assert_eq!(workspace.output("analyze -v many.ll one.ll").matches("functions: ").count(), 1);
}

#[test]
fn colour_reaches_a_pipe_only_on_request() {
    let workspace = Workspace::new();
    assert!(!workspace.output("analyze one.ll").contains('\x1b'));
    assert!(succeed(workspace.command("analyze one.ll").env("CLICOLOR_FORCE", "1")).contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let workspace = Workspace::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = process::Command::new(PROGRAM);
    let run = command
        .arg("analyze")
        .arg(workspace.path("many.ll"))
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((run.status.code(), stderr(&run).as_str()), (Some(0), ""));
}

#[test]
fn a_failed_export_writes_nothing() {
    let workspace = Workspace::new();
    workspace.failure("export bad.ll -o out");
    assert!(!workspace.path("out").exists());
    assert_has(&workspace.failure("export one.ll -o one.ll"), "refusing to overwrite");
    assert_eq!(workspace.read("one.ll"), kernel("copy"));
}

#[test]
fn relations_are_written_with_the_numbers_of_the_base_facts() {
    let workspace = Workspace::new();
    workspace.output("analyze three.ll one.ll -f ^copy$ --relations out");
    assert_eq!(workspace.read("out/analyzed_function.facts"), "1\t@copy\tthree.ll\n3\t@copy\tone.ll\n");
    let mut row_count = 0;
    for relation in loopfacts::internal::DERIVED {
        assert_has(&workspace.read("out/schema.dl"), &format!(".decl {}(", relation.name));
        for row in workspace.read(&format!("out/{}.facts", relation.name)).lines() {
            assert_eq!(row.split('\t').count(), 1 + relation.columns.len(), "{}", relation.name);
            row_count += 1;
        }
    }
    assert!(row_count > 0);
}

#[test]
fn facts_and_relations_do_not_overwrite_each_other() {
    let workspace = Workspace::new();
    workspace.output("export one.ll -o facts");
    workspace.output("analyze facts --relations derived");
    workspace.output("analyze facts --relations derived");
    assert_has(&workspace.failure("analyze one.ll --relations facts"), "refusing to overwrite");
    assert_has(&workspace.failure("export one.ll -o derived"), "refusing to overwrite");
}

#[test]
fn alias_answers_for_one_function() {
    let workspace = Workspace::new();
    let answer = workspace.output("alias three.ll --function copy %from %to --format jsonl");
    assert_eq!(field(&answer, "/verdict"), ["no"]);
    assert_has(&workspace.failure("alias three.ll --function cop %from %to"), "2 functions match `cop`");
    assert_has(&workspace.failure("alias three.ll --function copy %from %absent"), "%absent");
}

#[test]
fn bitcode_without_a_disassembler_says_what_to_do() {
    let workspace = Workspace::new();
    workspace.write("kernel.bc", b"BC\xC0\xDE");
    let run = workspace.command("analyze kernel.bc").env("PATH", workspace.path("")).assert().code(1);
    assert_has(&stderr(run.get_output()), "kernel.bc: this is bitcode, and there is no llvm-dis on PATH");
}

#[test]
#[ignore = "needs clang-22 and llvm-dis"]
fn bitcode_gives_the_report_of_its_text() {
    let workspace = Workspace::new();
    workspace.compile("matmul", "-S", "kernel.ll");
    workspace.compile("matmul", "-c", "kernel.bc");
    workspace.assert_same_reports("kernel.ll", "kernel.bc");
    workspace.write("cut.bc", &fs::read(workspace.path("kernel.bc")).unwrap()[..200]);
    assert_has(&workspace.failure("analyze cut.bc"), "cut.bc: cannot disassemble the bitcode");
}

#[test]
#[ignore = "needs clang-22"]
fn compiled_c_survives_export_at_every_level() {
    let workspace = Workspace::new();
    for (name, level) in itertools::iproduct!(SAMPLES, 0..=3) {
        workspace.compile(name, &format!("-S -O{level}"), "kernel.ll");
        workspace.output("export kernel.ll -o kernel.facts");
        workspace.assert_same_reports("kernel.ll", "kernel.facts");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn the_samples_match_their_c() {
    let workspace = Workspace::new();
    for name in SAMPLES {
        workspace.compile(name, "-S", "kernel.ll");
        let report = succeed(workspace.command("analyze").arg(sample(name)));
        assert_eq!(report, workspace.output("analyze kernel.ll"), "run facts/regenerate");
    }
}
