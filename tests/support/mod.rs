//! A working directory in which to run the program. All tests share one rule cache, so Ascent is compiled once.

pub mod transcript;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use loopfacts_core::facts::FunctionFacts;
use loopfacts_input::ir;
use loopfacts_linking::{Library, Linked, Purpose, Trust};
use tempfile::{TempDir, tempdir};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_loopfacts");
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/rule-cache");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Workspace(pub TempDir);

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempdir().unwrap());
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// An argument that starts with `//` is a path in the project.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        let resolved =
            arguments.split_whitespace().map(|it| it.strip_prefix("//").map_or(it.into(), project));
        command
            .current_dir(&self.0)
            .args(resolved)
            .env("LOOPFACTS_CACHE", CACHE)
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn output(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// What a run that must fail prints on standard error.
    pub fn complaint(&self, arguments: &str) -> String {
        without_notice(&self.command(arguments).assert().code(1).get_output().stderr)
    }
}

/// Whichever test comes first hears that Ascent is being compiled.
pub fn without_notice(printed: &[u8]) -> String {
    String::from_utf8_lossy(printed)
        .split_inclusive('\n')
        .filter(|it| !it.starts_with("note: compiling Ascent"))
        .collect()
}

/// Holds a generated page equal to its text.
pub fn assert_current(page: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    if std::env::var_os("LOOPFACTS_UPDATE").is_some() {
        fs::write(&path, text).unwrap();
    }
    let old = fs::read_to_string(&path).unwrap();
    assert!(old == text, "{page} is stale; run this test with LOOPFACTS_UPDATE=1");
}

/// The facts of each function of some modules, with all that the others tell of it, as under `-p`.
pub fn informed(texts: &[String], keep_slots: bool, purpose: Purpose) -> Vec<FunctionFacts> {
    let read = |text: &String| {
        let module = ir::Module::parse(text).unwrap();
        let lowered =
            (0..module.functions().len()).map(|it| module.lower(it, ir::Options { keep_slots }).unwrap());
        let mut functions: Vec<_> = lowered.map(|it| it.facts).collect();
        functions.iter_mut().for_each(FunctionFacts::normalize);
        (module.facts(), functions)
    };
    let units: Vec<_> = texts.iter().map(read).collect();
    let borrowed: Vec<_> = units.iter().map(|it| (&it.0, &it.1[..])).collect();
    let linked = Linked::of_facts(&borrowed, Trust::Assumed, &Library::default());
    let numbered = units
        .into_iter()
        .enumerate()
        .flat_map(|(unit, it)| it.1.into_iter().enumerate().map(move |it| (unit, it)));
    numbered.map(|(unit, (number, facts))| linked.inform(unit, number, facts, purpose)).collect()
}
