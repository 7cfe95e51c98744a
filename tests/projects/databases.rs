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
    let run = workspace.command("analyze -v -p build").assert().code(1);
    let [report, errors] =
        [&run.get_output().stdout, &run.get_output().stderr].map(|it| String::from_utf8_lossy(it));
    for part in
        ["==> src/one.c <==", "one  src/one.c:2", "runs 11 times", "runs 22 times", "fill  include/fill.h:1"]
    {
        assert_eq!(report.matches(part).count(), 1, "{part} in\n{report}");
    }
    assert!(
        errors.contains("error: src/bad.c: clang") && errors.contains("src/bad.c:1:12: error"),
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
    let explanation = project().output("explain -v -p build src/two.c two.c:4");
    assert!(explanation.contains("takes its back edges 22 times"), "{explanation}");
}

const COUNTED: &str = "void f(int *a) { for (int i = 0; i < (N); i++) a[i] = 0; }\n";

/// The report and the messages for a build of these files and commands.
fn outcome(workspace: &Workspace, entries: &[(&str, &str)], status: i32) -> [String; 2] {
    let entry =
        |(file, command): &(&str, &str)| json!({ "directory": ".", "file": file, "command": command });
    workspace
        .write("build/compile_commands.json", json!(entries.iter().map(entry).collect_vec()).to_string());
    let run = workspace.command("analyze -v -p build").assert().code(status);
    [&run.get_output().stdout, &run.get_output().stderr].map(|it| String::from_utf8_lossy(it).into_owned())
}

#[test]
#[ignore = "needs clang"]
fn the_source_is_read_as_its_build_reads_it() {
    let workspace = Workspace::with(&[("build/k.c", COUNTED), ("build/inc/seven.h", "enum { N = 7 };")]);
    for (command, runs) in [
        ("ccache /opt/bin/avr-gcc-7.3.0 '-DN=sizeof(int)'", 2),
        ("avr-gcc --target=i686-linux-gnu '-DN=sizeof(int)'", 4),
        ("riscv-none-elf-gcc -march=rv32imac -mabi=ilp32 '-DN=sizeof(long)'", 4),
        ("arm-none-eabi-gcc -mfloat-abi=hard -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 '-DN=2+sizeof(enum{A})'", 3),
        ("gcc --include-directory=inc --include seven.h -g0 -E -Werror -flto", 7),
        ("clang -Xclang -I -Xclang inc -Wp,-include,seven.h -fsyntax-only", 7),
        ("gcc -Ofast -DN=__OPTIMIZE__+__FAST_MATH__+__NO_MATH_ERRNO__", 3),
        ("gcc -fopenmp -include omp.h '-DN=(_OPENMP>0)+4'", 5),
        ("cl.exe /nologo /I inc /FIseven.h /std:c11 /O2 /W4 /Zi /Fok.obj /c", 7),
        (r#"clang-cl -J /TP /EHsc "/DN=(char)200 + sizeof(long)" /c --"#, 204),
        ("clang --driver-mode=cl -m32 /DN#sizeof(void*) /Tc", 4),
    ] {
        let [report, messages] = outcome(&workspace, &[("k.c", &format!("{command} k.c"))], 0);
        assert!(
            report.contains(&format!("runs {runs} times")) && messages.is_empty(),
            "{command}\n{report}{messages}"
        );
    }
}

#[test]
#[ignore = "needs clang"]
fn nothing_is_left_out_without_a_word() {
    let workspace = Workspace::with(&[("build/a.c", COUNTED), ("build/b.c", COUNTED)]);
    let entries = [
        ("a.c", "icx -xAVX2 -std=c0 -funsigned-char -march=none -DN=(char)130 a.c"),
        ("b.c", "cc -std=c0 -DN=2 b.c"),
        ("b.c", "cc -std=c0 -DN=3 b.c"),
        ("c.s", "cc c.s"),
        ("d.cu", "nvcc d.cu"),
        ("e.S", "cc e.S"),
    ];
    let [report, messages] = outcome(&workspace, &entries, 0);
    assert!(report.contains("runs 130 times") && report.contains("runs 2 times"), "{report}");
    assert_eq!(
        messages,
        "note: further entries with other flags are skipped: build/b.c
note: skipped, as CUDA: build/d.cu
note: skipped, as assembly: build/c.s, build/e.S
warning: build/a.c: clang refuses `-xAVX2`, so it is left out
warning: build/a.c: clang refuses `-std=c0`, so it is left out
warning: build/a.c: clang refuses `-march=none`, so it is left out
"
    );
    assert!(workspace.complaint("explain -p build build/c.s").contains("since it is assembly"));
    for (command, hint) in [
        ("cl /DN=1 /Qnone a.c /FIabsent.h", "refuses `/Qnone`"),
        ("hppa-linux-gnu-gcc -DN=1 a.c", "unknown target triple"),
        ("avr-gcc -include avr/absent.h a.c", "The build is for avr"),
    ] {
        let [_, messages] = outcome(&workspace, &[("a.c", command)], 1);
        assert!(messages.contains(hint), "{messages}");
    }
}

#[test]
#[ignore = "needs flang"]
fn fortran_takes_the_spellings_of_other_compilers() {
    let code =
        "subroutine s(a)\nreal a(99)\n#ifdef _OPENMP\ndo i = 1, 3 * kind(i)\na(i) = 0\nend do\n#endif\nend\n";
    let workspace = Workspace::with(&[("build/s.f", code)]);
    for command in
        ["ifort -free -fpp -i8 -qopenmp", "gfortran -ffree-form -cpp -fdefault-integer-8 -fopenmp -Wall"]
    {
        let [report, messages] = outcome(&workspace, &[("s.f", &format!("{command} -std=legacy -c s.f"))], 0);
        assert!(report.contains("runs 24 times"), "{report}");
        assert_eq!(messages, "warning: build/s.f: flang refuses `-std=legacy`, so it is left out\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs clang"]
fn a_link_with_a_latin_1_name_gets_the_headers_beside_it() {
    use std::os::unix::ffi::OsStrExt;

    let code = "#include \"n.h\"\nvoid f(int *a) { for (int i = 0; i < N; i++) a[a[i]] = 0; }";
    let workspace = Workspace::with(&[("real/k.c", code), ("real/n.h", "#define N 3")]);
    let path = |name: &[u8]| workspace.0.path().join(std::ffi::OsStr::from_bytes(name));
    std::fs::create_dir(path(b"\xe0")).unwrap();
    std::fs::write(path(b"\xe0/n.h"), "#define N 5").unwrap();
    std::os::unix::fs::symlink("../real/k.c", path(b"\xe0/\xe9.c")).unwrap();
    workspace.write(
        "db.json",
        b"[{\"directory\": \"\xe0\", \"file\": \"\xe9.c\", \"command\": \"cc -I. \xe9.c\"}]",
    );
    assert!(workspace.output("analyze -v -p db.json").contains("runs 5 times"));
    assert!(workspace.output("analyze -p db.json -q").contains("a[a[i]] = 0"));
    assert!(workspace.output("analyze -p db.json --format sarif").contains(r#""uri": "%E0/%E9.c""#));
}
