//! The relations about operands, control and memory, formulae, and the stages that a file pays for.

use super::Workspace;

fn workspace() -> Workspace {
    Workspace::with(&[
        ("relations.ll", include_str!("relations.ll")),
        ("relations.ascent", include_str!("relations.ascent")),
    ])
}

#[test]
fn each_relation_has_the_rows_that_its_cases_expect() {
    assert!(workspace().output("test relations.ll").ends_with(" held, 0 failed\n"));
}

#[test]
fn only_the_stages_behind_a_files_relations_run() {
    let stages = |relation: &str| {
        let workspace =
            Workspace::with(&[("own.ascent", &format!("relation r(Loop);\nr(l) <-- {relation};"))]);
        let run =
            workspace.command("analyze //facts/matmul -q --profile --rules own.ascent").assert().success();
        let profile = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
        ["aliases", "regions", "dependences"]
            .map(|stage| profile.lines().any(|it| it.ends_with(&format!("  {stage}"))))
    };
    assert_eq!(stages("loop_count(l, _, _)"), [false; 3]);
    assert_eq!(stages("region_loop(l, _)"), [true, true, false]);
}
