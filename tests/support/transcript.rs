//! Runs the program in the project's root, so that the paths in what it prints are the same everywhere.

use assert_cmd::Command;
use itertools::Itertools;

pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopfacts"));
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(arguments.split_whitespace())
        .env_remove("CLICOLOR_FORCE");
    command
}

/// Each command with all that it prints.
pub fn transcript(commands: &[&str]) -> String {
    let run = |arguments: &&str| {
        let run = command(arguments).output().unwrap();
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        format!("$ loopfacts {arguments}\n{printed}[exit {}]\n", run.status.code().unwrap())
    };
    commands.iter().map(run).join("\n")
}
