//! Runs the `.ll` files of this folder. `docs/testing.md` lists the expectations that they may hold.

use itertools::Itertools;

#[test]
fn every_expectation_holds() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).sorted();
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).collect_vec();
    assert!(!paths.is_empty());
    let check = |path: &std::path::PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        loopfacts::cases::failures(&path.file_name().unwrap().to_string_lossy(), &text).unwrap()
    };
    let failures = paths.iter().flat_map(check).collect_vec();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}
