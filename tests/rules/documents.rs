//! The pages that must agree with the program. `LOOPFACTS_UPDATE=1` rewrites them.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use super::{CACHE, PROGRAM, Workspace, project, without_notice};
use crate::support::assert_current;

#[test]
fn the_reference_is_current() {
    assert_current("docs/relations.md", &loopfacts::internal::reference_page());
    let printed = Workspace::with(&[]).output("relations");
    assert!(
        printed.contains("\naccess_stride(access: Access, header: Loop, expr: Expr)\n    The bytes"),
        "{printed}"
    );
}

/// A block whose fence names a file is saved as that. A `console` block is run.
#[test]
#[cfg(unix)]
#[ignore = "needs clang-22"]
fn the_tutorial_prints_what_it_shows() {
    let workspace = Workspace::with(&[]);
    let directory = workspace.0.path();
    std::os::unix::fs::symlink(which::which("clang-22").unwrap(), directory.join("clang")).unwrap();
    let own = [directory, Path::new(PROGRAM).parent().unwrap()].map(|it| it.display()).into_iter().join(":");
    let run = |command: &str| {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1; {command}")])
            .current_dir(directory)
            .env_remove("CLICOLOR_FORCE");
        shell.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap())).env("LOOPFACTS_CACHE", CACHE);
        format!("$ {command}\n{}", without_notice(&shell.output().unwrap().stdout)).trim_end().to_owned()
    };
    let renewed = |block: &str| {
        let (fence, body) = block.split_once('\n').unwrap();
        if fence == "console" {
            return format!(
                "console\n{}\n",
                body.lines().filter_map(|it| it.strip_prefix("$ ")).map(run).join("\n")
            );
        }
        workspace.write(fence.split_once(' ').unwrap().1, body);
        block.to_owned()
    };
    let page = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let mut parts = page
        .split("```")
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { renewed(part) } else { part.to_owned() });
    assert_current("docs/tutorial.md", &parts.join("```"));
}
