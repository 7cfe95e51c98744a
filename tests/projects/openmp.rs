//! Directives for loops, held against runs on four threads; and races in loops that are marked.

use std::fs;
use std::process::Command;

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::Value;

const DIRECTIVES: [(&str, &str, &str); 2] = [
    ("directives.c", include_str!("directives.c"), "clang-22"),
    ("directives.f90", include_str!("directives.f90"), "flang-22"),
];

fn output(folder: &tempfile::TempDir, program: &str, arguments: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder).env("OMP_NUM_THREADS", "4");
    // Archer tells the sanitizer how OpenMP's threads wait for each other.
    if program.ends_with("threaded") {
        command.env("OMP_TOOL_LIBRARIES", output(folder, "clang-22", "-print-file-name=libarcher.so").trim());
    }
    let run = command.env("TSAN_OPTIONS", "ignore_noninstrumented_modules=1").output().unwrap();
    assert!(run.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

fn analyzed(name: &str, text: &str, arguments: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let report = output(&folder, env!("CARGO_BIN_EXE_loopfacts"), &format!("analyze {name} {arguments}"));
    (folder, report)
}

/// With the lines of their loops.
fn directives(report: &str) -> Vec<(usize, String)> {
    let records = report.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
    let loops = records.flat_map(|it| it["loops"].as_array().cloned().unwrap_or_default());
    loops
        .filter_map(|it| {
            Some((it["location"]["line"].as_u64()? as usize, it["directive"].as_str()?.to_owned()))
        })
        .collect()
}

#[test]
#[ignore = "needs clang-22 and flang-22"]
fn each_variable_gets_its_clause() {
    for (name, text, _) in DIRECTIVES {
        let found = directives(&analyzed(name, text, "--format jsonl").1);
        for (line, whole) in (1..).zip(text.lines()).skip(1) {
            let own = found
                .iter()
                .find(|it| it.0 == line)
                .map(|it| it.1.split(' ').skip_while(|it| !it.contains('(')).join(" "));
            match whole.split_once(" clauses:") {
                Some((_, clauses)) => assert_eq!(own.as_deref(), Some(clauses.trim()), "{name}:{line}"),
                None => assert!(own.is_none() || !whole.ends_with(" none"), "{name}:{line}"),
            }
        }
    }
}

#[test]
#[ignore = "needs clang-22, flang-22 and libomp-22-dev"]
fn with_its_directives_a_program_computes_the_same_and_does_not_race() {
    let nests = super::random_nests::program(300);
    for (name, text, compiler) in DIRECTIVES.into_iter().chain([("nests.c", &nests[..], "clang-22")]) {
        let (folder, report) = analyzed(name, text, "--format jsonl");
        let found = directives(&report);
        assert!(found.len() > 4);
        output(&folder, compiler, &format!("{name} -o serial"));
        let is_stated = |line: usize| text.lines().nth(line - 1).unwrap().contains(" clauses:");
        for wanted in [true, false] {
            let before = |line: usize| found.iter().find(|it| it.0 == line && is_stated(line) == wanted);
            let marked = (1..)
                .zip(text.lines())
                .flat_map(|(line, it)| before(line).map(|it| &it.1[..]).into_iter().chain([it]));
            fs::write(folder.path().join(name), marked.collect_vec().join("\n")).unwrap();
            // flang has no sanitizer.
            let sanitizer = if compiler == "clang-22" { "-fsanitize=thread" } else { "" };
            output(&folder, compiler, &format!("-fopenmp {sanitizer} {name} -o threaded"));
            let run = |name: &str| output(&folder, folder.path().join(name).to_str().unwrap(), "");
            assert_eq!(run("threaded"), run("serial"), "{name}");
        }
    }
}

#[test]
#[ignore = "needs clang-22 and libomp-22-dev"]
fn a_race_is_named_with_its_mend() {
    let races = |name: &str, text: &str| {
        let report = analyzed(name, text, "-- -fopenmp").1;
        assert!(!report.contains("__kmpc") && report.contains("marked omp parallel for"), "{report}");
        report.lines().filter(|it| it.contains("[omp-")).join("\n")
    };
    assert_snapshot!(races("races.c", include_str!("races.c")));
    assert_eq!(races("guarded.c", include_str!("guarded.c")), "");
}
