//! Runs a compiler, with no shell, so that all it writes lands in a temporary directory.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use itertools::Itertools;
use regex::Regex;

use super::{Language, Unit};

pub struct Compiled {
    pub ir: Vec<u8>,
    /// Those of `-isystem`.
    pub system_directories: Vec<String>,
}

impl Unit {
    /// An error is the cause, with the compiler's own message.
    pub fn compile(&self) -> Result<Compiled, String> {
        std::fs::metadata(&self.file).map_err(|error| error.to_string())?;
        let compiler = self.language.compiler()?;
        let name = Path::new(&compiler).file_name().unwrap_or_default().display().to_string();
        let failure = |error: io::Error| format!("cannot run {name}: {error}");
        let scratch = tempfile::tempdir().map_err(failure)?;
        let result = scratch.path().join("unit.ll");

        let mut build_flags = self.build_flags.clone();
        let output = loop {
            let output = self.run(&compiler, &build_flags, &result).map_err(failure)?;
            let (refused, count) = (refused_flags(&output), build_flags.len());
            build_flags.retain(|flag| {
                !refused.iter().any(|it| flag == it || it.ends_with('=') && flag.starts_with(it))
            });
            if build_flags.len() == count {
                break output;
            }
        };
        if !output.status.success() {
            return Err(format!(
                "{name} could not compile it:\n{}",
                String::from_utf8_lossy(&output.stderr).trim_end()
            ));
        }
        let ir =
            std::fs::read(&result).map_err(|_| format!("{name} wrote no IR; check the flags after `--`"))?;
        Ok(Compiled { ir, system_directories: self.system_directories() })
    }

    fn run(&self, compiler: &OsString, build_flags: &[String], result: &Path) -> io::Result<Output> {
        let scratch = result.parent().expect("a file in a directory");
        let level = self.level.as_deref().unwrap_or(self.language.level());
        let mut command = Command::new(compiler);
        // Whoever chooses a higher level wants to see what the optimiser makes of the loops.
        if matches!(level, "0" | "1") {
            command.args(self.language.restraints());
        }
        match self.language {
            Language::Rust => {
                // Without this, private and small functions are left out.
                command.args(["-g", "-Awarnings", "-Clink-dead-code", "-Ccodegen-units=1", "--emit=llvm-ir"]);
                command.arg(format!("-Copt-level={level}"));
                let is_set = |flag: &str| self.flags.iter().any(|it| it.to_string_lossy().starts_with(flag));
                let defaults =
                    [("--edition", "2024"), ("--crate-type", "lib"), ("--crate-name", &self.crate_name())];
                command.args(
                    defaults.iter().filter(|it| !is_set(it.0)).map(|(flag, value)| format!("{flag}={value}")),
                );
            }
            Language::Fortran => {
                command.args(["-g", "-S", "-emit-llvm", &format!("-O{level}"), "-module-dir"]).arg(scratch);
            }
            Language::C | Language::Cpp => {
                command.args(["-g", "-S", "-emit-llvm", &format!("-O{level}"), "-w", "-Qunused-arguments"]);
                // Inlining makes the IR's names long, and clang would leave out the members of library types.
                command.arg(if self.language == Language::C {
                    "-fno-discard-value-names"
                } else {
                    "-fstandalone-debug"
                });
                command.arg("-fdebug-compilation-dir=.");
                command.args(["-x", if self.language == Language::C { "c" } else { "c++" }]);
                command
                    .args(common_prefix().map(|it| format!("-fdebug-prefix-map={}=", it.join("").display())));
            }
        }
        // A name that starts like a flag or a response file stays a file.
        let is_ambiguous = self.file.to_string_lossy().starts_with(['-', '@']);
        let file = if is_ambiguous { Path::new(".").join(&self.file) } else { self.file.clone() };
        command
            .args(build_flags)
            .args(&self.flags)
            .arg(file)
            .arg("-o")
            .arg(result)
            .stdin(Stdio::null())
            .output()
    }

    fn crate_name(&self) -> String {
        self.file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|it: char| !it.is_alphanumeric(), "_")
    }

    /// As the debug information spells them.
    fn system_directories(&self) -> Vec<String> {
        let given = self.flags.iter().map(|it| it.to_string_lossy().into_owned());
        let all = self.build_flags.iter().cloned().chain(given).chain([String::new()]);
        let named = all.tuple_windows().filter_map(|(flag, next)| match flag.strip_prefix("-isystem")? {
            "" => Some(next),
            joined => Some(joined.to_owned()),
        });
        let here = common_prefix().unwrap_or_default();
        named
            .map(|it| Path::new(&it).strip_prefix(&here).map_or(it.clone(), |it| it.display().to_string()))
            .collect()
    }
}

/// What is cut from the paths in the debug information. System headers keep theirs, by which they are known.
fn common_prefix() -> Option<PathBuf> {
    std::env::current_dir().ok().filter(|here| !Path::new("/usr/local").starts_with(here))
}

/// The flags that clang or flang says it does not take.
fn refused_flags(output: &Output) -> Vec<String> {
    let complaint = Regex::new(
        r"error: (?:unknown argument:?|unsupported option|unsupported argument '[^']*' to option) '([^']+)'",
    );
    let complaint = complaint.expect("a valid pattern");
    complaint
        .captures_iter(&String::from_utf8_lossy(&output.stderr))
        .map(|found| found[1].to_owned())
        .collect()
}
