//! The cache of `-p`. Whatever it holds, a run prints what one without it does.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use serde_json::json;

use super::Workspace;

const FILL: &str = "void fill(int *a, int n) {\n  for (int i = 0; i < n; i++) a[i] = 0;\n}\n";
const ROWS: &str = "#include \"size.h\"\nvoid fill(int *a, int n);\nextern const int step;\n\
    void rows(int *a) {\n  for (int i = 0; i < N; i += step) fill(a + 8*i, 8);\n}\n";

struct Build(Workspace);

impl Build {
    /// Its compiler keeps a log of the units that it is given.
    fn new() -> Self {
        let build = Build(Workspace::with(&[
            ("fill.c", FILL),
            ("rows.c", ROWS),
            (
                "step.c",
                "const int step = 1;\nint sum(int *a) { int s = 0; for (int i = 0; i < 9; i++) s += a[i]; return s; }\n",
            ),
            ("late/size.h", "#define N 10\n"),
            ("early/other.h", ""),
            ("cc", "#!/bin/sh\nfor last; do :; done\necho \"${last##*/}\" >> log\nexec clang-22 \"$@\"\n"),
        ]));
        fs::set_permissions(build.path("cc"), fs::Permissions::from_mode(0o755)).unwrap();
        build.configure("");
        build
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.0.path().join(name)
    }

    fn configure(&self, flags: &str) {
        let entry = |file| json!({ "directory": self.path(""), "file": file, "command": format!("cc -Iearly -Ilate {flags} -c {file}") });
        self.0.write("compile_commands.json", json!(["fill.c", "rows.c", "step.c"].map(entry)).to_string());
    }

    fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = self.0.command(&format!("{arguments} -p . --link"));
        command.env("LOOPFACTS_CACHE", self.path("cache")).env("CLANG", self.path("cc"));
        command
    }

    fn output(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    fn entries(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("cache/units")).into_iter().flatten().map(|it| it.unwrap().path()).collect()
    }

    /// The report, the units that were compiled for it, and the number of new entries.
    fn rebuilt(&self, arguments: &str) -> (String, String, usize) {
        self.0.write("log", "");
        let (before, report) = (self.entries().len(), self.output(arguments));
        let log = fs::read_to_string(self.path("log")).unwrap();
        assert_eq!(report, self.output(&format!("{arguments} --no-cache")));
        (
            report,
            log.lines().filter(|it| *it != "empty.c").unique().sorted().join(" "),
            self.entries().len() - before,
        )
    }
}

#[test]
#[ignore = "needs clang-22"]
fn a_change_renews_what_depends_on_it_and_nothing_else() {
    let build = Build::new();
    let expect = |part: &str, units: &str, entries: usize| {
        let (report, compiled, added) = build.rebuilt("analyze");
        assert!(report.contains(part), "{part} in\n{report}");
        assert_eq!((&compiled[..], added), (units, entries), "{part}");
    };
    // A unit has three entries: its IR, its outlines and its results.
    expect("10 times: parallel\n", "fill.c rows.c step.c", 9);
    expect("10 times: parallel\n", "", 0);
    build.0.write("fill.c", format!("{FILL}int added;\nvoid add(void) {{ added++; }}\n"));
    expect("of 4 functions", "fill.c", 3);
    build.0.write("fill.c", FILL.replace("i < n", "i <= n"));
    expect("10 times: not parallel", "fill.c", 4);
    build.0.write("step.c", "const int step = 2;\n");
    expect("5 times: parallel", "step.c", 4);
    build.0.write("late/size.h", "#define N 30\n");
    expect("15 times", "rows.c", 2);
    build.0.write("early/size.h", "#ifndef N\n#define N 50\n#endif\n");
    expect("25 times", "rows.c", 2);
    build.configure("-DN=70");
    assert!(build.rebuilt("analyze").0.contains("35 times"));
    File::options()
        .append(true)
        .open(build.path("cc"))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(99))
        .unwrap();
    assert_eq!(build.rebuilt("analyze").1, "fill.c rows.c step.c");
}

#[test]
#[ignore = "needs clang-22"]
fn each_report_is_kept_apart() {
    let build = Build::new();
    let formats = ["text", "jsonl", "csv", "sarif", "html"].map(|it| format!("analyze --format {it}"));
    let others = [
        "analyze -v",
        "analyze -f rows",
        "analyze --keep-slots",
        "advise",
        "advise --format jsonl",
        "advise --assume no-overlap",
    ];
    for arguments in formats.iter().map(String::as_str).chain(others) {
        let first = build.rebuilt(arguments).0;
        assert_eq!(build.rebuilt(arguments), (first, String::new(), 0), "{arguments}");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn damage_rivals_and_the_limit_change_no_report() {
    let build = Build::new();
    let reports = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| build.output("analyze"))).map(|it| it.join().unwrap())
    });
    assert!(reports.iter().all_equal());
    for (at, entry) in build.entries().iter().enumerate() {
        let mut bytes = fs::read(entry).unwrap();
        let middle = bytes.len() / 2;
        if at % 2 == 0 {
            bytes[middle] ^= 1
        } else {
            bytes.truncate(middle)
        }
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!(build.rebuilt("analyze"), (reports[0].clone(), "fill.c rows.c step.c".into(), 0));

    build.0.write("cache/units/.tmp-of-a-killed-run", vec![0; 2 << 20]);
    build.command("analyze -v").env("LOOPFACTS_CACHE_MIB", "1").assert().success();
    assert!(build.entries().iter().map(|it| it.metadata().unwrap().len()).sum::<u64>() <= 1 << 20);

    fs::remove_dir_all(build.path("cache")).unwrap();
    build.command("analyze").env("LOOPFACTS_CACHE_MIB", "0").assert().stdout(reports[0].clone());
    build.command("analyze").env("LOOPFACTS_CACHE", build.path("fill.c")).assert().stdout(reports[0].clone());
    build.command("analyze").env("LOOPFACTS_CACHE_MIB", "much").assert().code(1);
    assert!(build.entries().is_empty());
}

#[test]
#[ignore = "needs flang-22"]
fn fortran_is_renewed_by_its_modules_and_what_they_include() {
    let workspace = Workspace::with(&[
        ("n.inc", "integer, parameter :: n = 7\n"),
        ("m.f90", "module m\ninclude 'n.inc'\nend module\n"),
        ("s.f90", "subroutine s(a)\nuse m\nreal a(*)\ndo i = 1, n\na(i) = i\nend do\nend\n"),
    ]);
    let entry = |file| json!({ "directory": workspace.0.path(), "file": file, "command": format!("gfortran -c {file}") });
    workspace.write("compile_commands.json", json!(["s.f90", "m.f90"].map(entry)).to_string());
    assert!(workspace.output("analyze -p .").contains("7 times"));
    workspace.write("n.inc", "integer, parameter :: n = 8\n");
    assert!(workspace.output("analyze -p .").contains("8 times"));
}
