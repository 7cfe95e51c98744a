//! `--analyses`, the phases as commands, and the script that spreads them over a cluster.

use std::fs;

use serde_json::{Value, json};

use super::Workspace;
use super::advice::objects;
use crate::support::{PROGRAM, project};

const CALLER: &str = "declare void @set(ptr)\n\
    define void @all(ptr %a) {\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [0, %entry], [%next, %loop]\n\
    %p = getelementptr inbounds i32, ptr %a, i64 %i\n  call void @set(ptr %p)\n  %next = add nsw i64 %i, 1\n\
    %more = icmp slt i64 %next, 9\n  br i1 %more, label %loop, label %end\nend:\n  ret void\n}\n";
const CALLEE: &str = "define void @set(ptr %p) {\n  store i32 0, ptr %p\n  ret void\n}\n";

/// Whether each key of the part has its value in the whole.
fn is_part(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), _) => part.iter().all(|(key, it)| is_part(it, &whole[key])),
        (Value::Array(part), Value::Array(whole)) => {
            part.len() == whole.len() && part.iter().zip(whole).all(|it| is_part(it.0, it.1))
        }
        _ => part == whole,
    }
}

#[test]
fn a_list_of_analyses_gives_its_part_of_the_report() {
    let workspace =
        Workspace::with(&[("a.ll", &format!("{}{CALLEE}", CALLER.replace("declare void @set(ptr)", "")))]);
    let report = |input: &str, flags: &str| {
        json!(objects(&workspace.output(&format!("analyze {input} --format jsonl {flags}"))))
    };
    let whole = report("//facts/signal", "");
    for (list, present, absent) in [
        ("counts", "backedge_taken", "scev"),
        ("values", "scev", "accesses"),
        ("aliases", "\"rule\"", "stride"),
        ("strides", "stride", "affine_region"),
        ("regions", "affine_region", "independent"),
        ("dependences", "independent", "\"aliases\""),
    ] {
        let part = report("//facts/signal", &format!("--analyses {list},calls"));
        assert!(
            is_part(&part, &whole)
                && part.to_string().contains(present)
                && !part.to_string().contains(absent),
            "{list}: {part}"
        );
    }
    let verdict =
        |list: &str| report("a.ll", &format!("--analyses {list}"))[0]["loops"][0]["verdict"].clone();
    assert_eq!([verdict("dependences,calls"), verdict("dependences")], ["parallel", "blocked"]);
    assert!(workspace.complaint("analyze a.ll --analyses counts").contains("keys of JSON Lines"));
}

#[test]
fn the_phases_give_the_report_of_one_run() {
    let workspace = Workspace::with(&[("tree/a.ll", CALLER), ("tree/b.ll", "define"), ("tree/c.ll", CALLEE)]);
    let failing = |arguments: &str| workspace.command(arguments).assert().code(1).get_output().clone();
    assert!(workspace.complaint("combine work").contains("`loopfacts summarise` writes it"));
    workspace.output("summarise tree --shard 1/2 -o work");
    assert!(workspace.complaint("combine work").contains("2.outline"));
    workspace.output("summarise tree --shard 2/2 -o work");
    assert!(workspace.complaint("analyze --summaries work").contains("`loopfacts combine` writes it"));
    workspace.output("combine work");
    for format in ["text", "jsonl", "csv"] {
        assert_eq!(
            failing(&format!("analyze --summaries work --format {format}")),
            failing(&format!("analyze tree --link --format {format}"))
        );
    }
    assert!(workspace.complaint("advise --summaries work").contains("combine --work"));

    workspace.write("tree/c.ll", CALLEE.replace("i32 0", "i64 0"));
    assert!(workspace.complaint("analyze --summaries work").contains("tree/c.ll: it has changed"));
    workspace.output("summarise tree/a.ll tree/c.ll --shard 1/2 -o work");
    assert!(workspace.complaint("combine work").contains("a run with other inputs"));
    workspace.write("work/summaries", &fs::read(workspace.0.path().join("work/summaries")).unwrap()[..99]);
    assert!(workspace.complaint("analyze --summaries work").contains("damaged"));
}

#[test]
#[ignore = "needs clang-22"]
fn an_outline_of_an_earlier_text_is_not_combined() {
    let workspace = Workspace::with(&[("a.c", "void f(int *a) { *a = 0; }"), ("b.c", "void g(void) {}")]);
    workspace.output("summarise a.c b.c -o work");
    workspace.write("a.c", "void f(int *a) { a[1] = 0; }");
    workspace.output("summarise a.c b.c --shard 2/2 -o work");
    assert!(workspace.complaint("combine work").contains("0.outline: it is of a run with other inputs"));
    workspace.output("summarise a.c b.c --shard 1/2 -o work");
    workspace.output("combine work");
}

#[test]
#[cfg(unix)]
#[ignore = "needs clang-22, and python3 with distributed and duckdb"]
fn a_cluster_that_loses_workers_gives_the_report_of_one_run() {
    use std::os::unix::fs::PermissionsExt;
    // The first task of each of two phases kills the worker that has started it.
    let tool = format!(
        "#!/bin/sh\nif [ $1 != combine ] && mkdir killed-$1 2>/dev/null; then kill -9 $PPID; exit 1; fi\nexec {PROGRAM} \"$@\"\n"
    );
    let workspace = Workspace::with(&[
        ("tool", &tool),
        ("h.h", "static void clear(int *a) { for (int i = 0; i < 4; i++) a[i] = 0; }\n"),
        ("bad.c", "int broken("),
        ("tree/a.ll", CALLER),
        ("tree/c.ll", CALLEE),
    ]);
    let root = workspace.0.path();
    fs::set_permissions(root.join("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut files = vec!["bad.c".to_owned()];
    for at in 0..5 {
        let body = format!(
            "for (int i = 0; i < 9; i++) {{ clear(a + 4*i); {} }}",
            if at > 0 { format!("f{}(a + 4*i);", at - 1) } else { String::new() }
        );
        workspace.write(
            &format!("{at}.c"),
            format!("#include \"h.h\"\nvoid f{}(int *);\nvoid f{at}(int *a) {{ {body} }}\n", at.max(1) - 1),
        );
        files.push(format!("{at}.c"));
    }
    let entries: Value = files
        .iter()
        .map(|it| json!({ "directory": root, "file": it, "command": format!("cc -c {it}") }))
        .collect();
    workspace.write("build/compile_commands.json", entries.to_string());

    let script = "import duckdb, distributed, pathlib, spread
cluster = distributed.LocalCluster(n_workers=3, threads_per_worker=1, host='127.0.0.1', dashboard_address=None)
with cluster, distributed.Client(cluster) as client:
    print([it.name for it in spread.spread(client, [pathlib.Path('build'), pathlib.Path('tree')], pathlib.Path('out'), 6, './tool')])
print(duckdb.sql(\"select sum(len(loops)) from read_json('out/*.jsonl', union_by_name = true)\").fetchall())";
    let mut python = assert_cmd::Command::new("python3");
    python
        .current_dir(root)
        .env("PYTHONPATH", project("cluster"))
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("LOOPFACTS_CACHE_MIB", "0");
    python.args(["-c", script]).assert().success().stdout("['build.errors']\n[(7,)]\n");
    assert!(root.join("killed-summarise").exists() && root.join("killed-analyze").exists());
    let read = |name: &str| fs::read_to_string(root.join("out").join(name)).unwrap();
    let one_run = workspace.command("analyze -p build --link --format jsonl").assert().code(1);
    one_run.stdout(read("build.jsonl")).stderr(read("build.errors"));
    assert_eq!(read("tree.jsonl"), workspace.output("analyze tree --link --format jsonl"));
}
