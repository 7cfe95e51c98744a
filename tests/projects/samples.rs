//! Profiles, and the shares that they give.

use std::fs;

use serde_json::Value;

use super::Workspace;
use super::advice::{objects, run};

const PROGRAM: &str = "static inline double term(double x) { return x / (x + 3); }\n\
    __attribute__((noinline)) double sum(double *a) {\n  double s = 0;\n  for (int i = 0; i < 1000; i++)\n    s += term(a[i]);\n  return s;\n}\n\
    double a[1000];\nint main(void) {\n  for (int round = 0; round < 2000; round++)\n    a[round % 1000] = sum(a);\n  return a[5] > 1;\n}\n";

/// The own and the inclusive share of the loop on that line.
fn shares(report: &str, line: u32) -> (f64, f64) {
    let found: Value = objects(report).into_iter().find(|it| it["location"]["line"] == line).unwrap();
    (found["own_share"].as_f64().unwrap(), found["share"].as_f64().unwrap())
}

#[test]
fn callgrinds_costs_go_to_the_loops_of_their_lines() {
    let profile = "events: Ir Dr\r\nfl=(1) /elsewhere/matmul.c\r\nfn=(1) multiply\r\n8 60 1\r\n+1 10\r\n-5 5\r\n\r\nfl=(2) other.c\r\nfn=f\r\n1 25\r\n";
    let workspace = Workspace::with(&[
        ("costs", profile),
        ("foreign", &profile.replace("matmul", "blur")),
        ("bare", "events: Ir\nob=/opt/a.out\nfl=???\n0 5\n"),
    ]);
    let report = workspace.output("advise //facts/matmul --samples costs --format jsonl");
    assert_eq!([7, 5, 4].map(|line| shares(&report, line)), [(0.6, 0.6), (0.1, 0.7), (0.05, 0.75)]);

    workspace.write("moved", profile.replace("8 60", "200 60"));
    workspace.write("broken", profile.replace("+1 10", "+1 ten"));
    for (name, cause) in [
        ("foreign", "of another program: its samples lie in /elsewhere/blur.c"),
        ("bare", "no line numbers for /opt/a.out; build that with -g"),
        ("moved", "of another build"),
        ("broken", "broken:5: expected a position"),
        ("//README.md", "neither perf.data nor"),
    ] {
        let complaint = workspace.complaint(&format!("advise //facts/matmul --samples {name}"));
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
#[ignore = "needs clang-22 and valgrind"]
fn inlined_code_and_callees_count_and_an_edited_source_is_refused() {
    let workspace = Workspace::with(&[("a.c", PROGRAM)]);
    run(&workspace, "clang-22", "-O2 -gdwarf-4 a.c -o a");
    run(&workspace, "valgrind", "--tool=callgrind --callgrind-out-file=costs ./a");
    let report = workspace.output("advise a.c --samples costs --format jsonl");
    let (inner, outer) = (shares(&report, 4), shares(&report, 10));
    assert!(inner.0 > 0.9 && outer.0 < 0.01 && outer.1 >= inner.1, "{inner:?} {outer:?}");
    assert_eq!(objects(&report)[0]["change"], "add `#pragma omp simd reduction(+:s)`");
    workspace.write("a.c", format!("\n{PROGRAM}"));
    assert!(workspace.complaint("advise a.c --samples costs").contains("a.c has changed since"));
}

/// Sampling needs rights that a test may lack, so a script prints what `perf` would.
#[test]
#[cfg(unix)]
#[ignore = "needs clang-22 and llvm-22"]
fn perfs_addresses_are_placed_with_their_inlined_calls() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = Workspace::with(&[("a.c", PROGRAM), ("perf.data", "PERFILE2")]);
    run(&workspace, "clang-22", "-O2 -g -pie -fpie -fno-vectorize a.c -o a");
    let listing = run(&workspace, "llvm-objdump-22", "-d --no-show-raw-insn a");
    let division = listing.lines().find(|it| it.contains("div")).unwrap().split(':').next().unwrap().trim();
    let (program, perf) =
        (workspace.0.path().join("a").display().to_string(), workspace.0.path().join("perf"));
    let script = format!(
        "PERF_RECORD_MMAP2 1/1: [0x7000000(0x5000) @ 0 fe:00 1 1]: r-xp {program}\n  20  700{division} ({program})\n\
         \x20 10  ffff0 ([kernel.kallsyms])\n  10 \n\t 99 ([kernel.kallsyms])\n\t {division} ({program})\n"
    );
    let advise = |recorded: &str| {
        workspace.write("perf", format!("#!/bin/sh\ncase \"$*\" in\nscript*) echo '{script}';;\n*perf.data) echo {recorded} {program};;\n*) echo 12;;\nesac\n"));
        fs::set_permissions(&perf, fs::Permissions::from_mode(0o755)).unwrap();
        workspace
            .command("advise a.c --samples perf.data --format jsonl")
            .env("PERF", &perf)
            .output()
            .unwrap()
    };
    let report = String::from_utf8(advise("12").stdout).unwrap();
    assert_eq!([4, 10].map(|line| shares(&report, line)), [(0.5, 0.75), (0.0, 0.75)]);
    assert!(
        String::from_utf8_lossy(&advise("34").stderr).contains("has been built again since it was recorded")
    );
    workspace.write("a.c", PROGRAM.replace("1000;", "999;"));
    assert!(String::from_utf8_lossy(&advise("12").stderr).contains("a.c has changed since"));
}
