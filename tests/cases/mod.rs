//! Runs the `.ll` files of this folder. `docs/testing.md` lists the expectations that they may hold.

use assert_cmd::Command;

#[test]
fn every_expectation_holds() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopfacts"));
    let run = command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["test", "--keep-slots", "tests/cases"])
        .output()
        .unwrap();
    assert!(run.status.success(), "\n{}", String::from_utf8_lossy(&run.stderr));
}
