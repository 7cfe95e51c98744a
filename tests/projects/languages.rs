//! Source files as inputs.

use super::Workspace;

fn assert_has(report: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(report.contains(part), "no `{part}` in\n{report}"));
}

#[test]
fn rust_iterators_are_placed_in_the_users_file() {
    let code = "fn total(values: &[u32]) -> u32 {\n    values.iter().fold(0, |sum, x| sum ^ x)\n}\n";
    let workspace = Workspace::with(&[("my-sums.rs", code)]);
    let report = workspace.output("analyze -v my-sums.rs");
    assert_has(
        &report,
        &[
            "my_sums::total  my-sums.rs:1",
            "runs values.len() times",
            "load 4 B of values[#1]",
            "unit stride 4  my-sums.rs:2",
        ],
    );
    assert!(!report.contains("core::") && !report.contains("macros.rs"), "{report}");
    assert_eq!(std::fs::read_dir(&workspace.0).unwrap().count(), 1);
}

#[test]
fn a_missing_compiler_is_named() {
    let workspace = Workspace::with(&[("a.c", ""), ("a.f90", ""), ("a.ll", "")]);
    for (file, hint) in
        [("a.c", "apt install clang"), ("a.f90", "apt install flang"), ("absent.c", "absent.c: ")]
    {
        let run = workspace
            .command(&format!("analyze {file}"))
            .env("PATH", "")
            .env_remove("CLANG")
            .env_remove("FLANG")
            .assert()
            .code(1);
        assert_has(&String::from_utf8_lossy(&run.get_output().stderr), &[hint]);
    }
    assert_has(&workspace.complaint("analyze a.ll -- -DN=1"), &["are for source code"]);
}

#[test]
#[ignore = "needs clang"]
fn c_takes_flags_and_a_level() {
    let code = "#include \"size.h\"\nvoid clear(int *a) {\n    for (int i = 0; i < SIZE * N; i++)\n        a[i] = 0;\n}\n";
    let workspace =
        Workspace::with(&[("$(k) 1.c", code), ("k.c", code), ("include/size.h", "#define SIZE 10\n")]);
    assert_has(&workspace.output("analyze -v k.c -- -Iinclude -DN=64"), &["clear  k.c:2", "runs 640 times"]);
    assert_has(&workspace.output("analyze k.c -O2 -- -Iinclude -DN=64"), &["no loops"]);
    assert_has(&workspace.complaint("analyze k.c"), &["error: k.c: clang", "'size.h' file not found"]);
    workspace.command("analyze").arg("$(k) 1.c").args(["--", "-Iinclude", "-DN=1"]).assert().success();
}

#[test]
#[ignore = "needs clang"]
fn optimised_cpp_hides_its_library_and_tells_an_inlined_loop_once() {
    let code = "#include <algorithm>\n#include <vector>
        inline void clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
        void first(int *a, int n) { clear(a, n); }
        void second(int *a, int n) { clear(a, n); a[0] = 1; }
        void other(int *a) { clear(a, 1000); }
        void scale(std::vector<float> &v) { for (auto &x : v) x *= 2; }
        void order(std::vector<int> &v) { std::sort(v.begin(), v.end()); }";
    let workspace = Workspace::with(&[("v.cpp", code)]);
    let report = workspace.output("analyze -v -O1 v.cpp");
    assert_has(&report, &["│ as in first(int*, int)", "runs 1000 times", "unit stride 4  v.cpp:7"]);
    assert!(!report.contains(".h:") && report.matches("runs n times").count() == 1, "{report}");
    assert_has(&workspace.output("analyze v.cpp --system-headers"), &["stl_algo.h:"]);
}

#[test]
#[ignore = "needs flang"]
fn fortran_leaves_no_module_file() {
    let code = "module m\ncontains\nsubroutine clear(a, n)\n  integer :: n, i\n  real :: a(n)\n  do i = 1, n\n    a(i) = 0\n  end do\nend\nend\n";
    let workspace = Workspace::with(&[("m.f90", code)]);
    assert_has(&workspace.output("analyze -v m.f90"), &["unit stride 4  m.f90:7"]);
    assert_eq!(std::fs::read_dir(&workspace.0).unwrap().count(), 1);
}

#[test]
#[ignore = "needs clang and flang"]
fn the_optimiser_hides_no_dependence_and_no_loop() {
    let cpp = "void ramp(int *a, int n) { for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1; }
        int triangle(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }";
    let fortran = "subroutine ramp(a, n)\n  integer :: n, i, a(n)\n  do i = 2, n\n    a(i) = a(i - 1) + 1\n  end do\nend\n";
    let workspace = Workspace::with(&[("r.cpp", cpp), ("r.c", cpp), ("r.f90", fortran)]);
    for input in ["r.cpp", "r.c -O1", "r.f90"] {
        let report = workspace.output(&format!("analyze -v {input}"));
        assert_has(&report, &["not parallel", "flow dependence"]);
        assert!(!report.contains("no loops"), "{report}");
    }
}

/// The default report on a file of `sources`.
fn brief(arguments: &str) -> String {
    let mut command = crate::support::transcript::command(&format!("analyze {arguments}"));
    let run = command.current_dir(crate::support::project("tests/projects/sources")).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
#[ignore = "needs clang"]
fn only_declared_dimensions_are_proved_by_the_language() {
    insta::assert_snapshot!(brief("dimensions.c"));
    assert!(!brief("dimensions.c --no-language-proofs").contains("by the language"));
    assert_has(
        &brief("dimensions.c -q"),
        &["[subscript-out-of-bounds]: grid[z][y][x] leaves its declared extent of 32"],
    );
}

#[test]
#[ignore = "needs clang and flang"]
fn a_fact_directory_keeps_the_languages_proofs_and_words() {
    for file in ["dimensions.c", "arrays.f90"] {
        let workspace = Workspace::with(&[]);
        workspace.output(&format!("export //tests/projects/sources/{file} -o facts"));
        for format in ["text -v", "jsonl"] {
            let report = workspace.output(&format!("analyze facts --format {format}"));
            assert!(report.contains("by the language") || report.contains("proved_by_language"), "{report}");
            assert_eq!(
                report,
                workspace.output(&format!("analyze //tests/projects/sources/{file} --format {format}"))
            );
        }
    }
}

#[test]
#[ignore = "needs flang"]
fn fortran_arrays_read_as_they_are_written() {
    insta::assert_snapshot!(brief("arrays.f90"));
    assert!(!brief("arrays.f90 -v").contains("restrict"));
}

#[test]
#[ignore = "needs clang"]
fn cpp_containers_read_as_they_are_written() {
    insta::assert_snapshot!(brief("containers.cpp -- -std=c++20"));
    assert!(!brief("containers.cpp -v -- -std=c++20").contains(['%', '@']));
}

#[test]
fn rust_iterators_are_counted_under_their_own_functions() {
    insta::assert_snapshot!(brief("iterators.rs"));
}

#[test]
fn a_short_rust_loop_is_not_unrolled() {
    let workspace = Workspace::with(&[("r.rs", "pub fn bump(a: &mut [u32; 4]) { for x in a { *x += 1; } }")]);
    assert_has(&workspace.output("analyze -v r.rs"), &["runs 4 times"]);
}

#[test]
fn a_crate_is_built_by_cargo_in_a_folder_of_its_own() {
    let manifest = "[package]\nname = \"sums\"\nedition = \"2024\"\n[features]\nwide = []\n[profile.release]\nlto = true\n";
    let code = "#[cfg(feature = \"wide\")]\npub fn total(values: &[u64]) -> u64 {\n    values.iter().fold(0, |sum, x| sum ^ x)\n}\n";
    let workspace = Workspace::with(&[
        ("sums/Cargo.toml", manifest),
        ("sums/src/lib.rs", code),
        ("Cargo.toml", "[workspace]\nmembers = [\"sums\"]\n"),
    ]);
    assert_has(
        &workspace.output("analyze -v sums/Cargo.toml -- --features wide"),
        &["sums::total  sums/src/lib.rs:2", "unit stride 8"],
    );
    assert!(!workspace.0.path().join("target").exists());
    assert_has(
        &workspace.complaint("analyze Cargo.toml"),
        &["this is a workspace; name the Cargo.toml of sums"],
    );
}

#[test]
#[ignore = "needs flang"]
fn fortran_modules_come_before_their_users() {
    let user = "subroutine clear()\n  USE, non_intrinsic :: Cells\n  do i = 1, n\n    cell(i) = real(i)\n  end do\nend subroutine\n";
    let cells = "module cells ! of the grid\r\n  use sizes, only: n\r\n  real :: cell(n)\r\nend module\r\n";
    let sizes = "module sizes\n  integer, parameter :: n = 17\nend module\n";
    let workspace = Workspace::with(&[("a.f90", user), ("b.F90", cells), ("far/c.f90", sizes)]);
    let entries = ["a.f90", "b.F90", "far/c.f90"].map(|it| serde_json::json!({ "directory": workspace.0.path(), "file": it, "command": format!("gfortran -c {it}") }));
    workspace.write("compile_commands.json", serde_json::json!(entries).to_string());
    for arguments in ["a.f90 b.F90 far/c.f90", "a.f90 far/c.f90", "-p .", "-p . a.f90"] {
        assert_has(&workspace.output(&format!("analyze -v {arguments}")), &["runs 17 times"]);
    }
    assert_has(
        &workspace.complaint("analyze a.f90"),
        &["a.f90: it needs a module of b.F90, but no file defines the module `sizes`"],
    );
    assert_eq!(std::fs::read_dir(&workspace.0).unwrap().count(), 4);
}
