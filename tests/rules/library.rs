//! The public Rust API.

use loopfacts::{Function, Loop, Relations};

use super::project;

#[test]
fn rows_are_typed_and_placed() {
    let relations = Relations::analyze(project("facts/matmul"), &["function", "natural_loop"]).unwrap();
    let functions: Vec<(Function, &str)> = relations.rows("function").unwrap();
    let loops: Vec<(Loop, i128)> = relations.rows("natural_loop").unwrap();
    let &(deepest, depth) = loops.iter().max_by_key(|row| row.1).unwrap();
    assert_eq!((depth, functions[0]), (3, (deepest.function(), "@multiply")));
    assert_eq!(relations.location(deepest).unwrap().file, "matmul.c");
}

#[test]
fn a_wrong_request_is_an_error() {
    let failure = |path: &str, name| Relations::analyze(project(path), &[name]).err().unwrap().to_string();
    assert_eq!(failure("facts/matmul", "finding"), "finding: no base or derived relation has this name");
    assert!(failure("absent.ll", "edge").contains("absent.ll: "));

    let relations = Relations::analyze(project("facts/matmul"), &["natural_loop"]).unwrap();
    let failure = |name| relations.rows::<(Loop, u32)>(name).unwrap_err().to_string();
    assert_eq!(failure("natural_loop"), "natural_loop: its rows are (Loop, i128), not (Loop, u32)");
    assert_eq!(failure("edge"), "edge: the relation was not named in the call of `analyze`");
}
