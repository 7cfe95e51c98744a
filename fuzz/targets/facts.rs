//! Any fact directory is refused, or else analysed, reported and reduced.
//!
//! Each line of the input is the name of a relation, a tab, and a row of its file.

#![no_main]

mod analyses;

use std::sync::LazyLock;

use loopfacts_core::facts::{MODULE_RELATIONS, RELATIONS};
use loopfacts_input::directory;
use tempfile::TempDir;

static DIRECTORY: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary directory"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let names = RELATIONS.iter().map(|it| it.name).chain(MODULE_RELATIONS.iter().map(|it| it.name));
    for name in names.chain(["format"]).map(str::to_owned) {
        let lines = input.split_inclusive(|&byte| byte == b'\n');
        let rows: Vec<_> = lines.filter_map(|it| it.strip_prefix(name.as_bytes())?.strip_prefix(b"\t")).collect();
        std::fs::write(DIRECTORY.path().join(name + ".facts"), rows.concat()).expect("the file is written");
    }
    if let (Ok(module), Ok(functions)) = (directory::read_module(DIRECTORY.path()), directory::read(DIRECTORY.path())) {
        analyses::run(&module, &functions, input.len().is_multiple_of(2));
    }
});
