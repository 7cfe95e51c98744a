//! Runs a compiler, with no shell, so that all it writes lands in a temporary directory.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::{fs, io};

use bstr::{BString, ByteSlice};
use itertools::Itertools;

use super::flags::{OPENMP_MACRO, openmp_switch};
use super::options::{CL_WRAPPER, Flag};
use super::passes::DISABLING;
use super::{Language, Unit};
use crate::files::without_mark;
use crate::ir::Module;
use crate::ir::outline::Outline;
use crate::report::Remark;
use crate::temporary::Temporary;

pub struct Compiled {
    pub ir: Vec<u8>,
    /// Those of `-isystem`.
    pub system_directories: Vec<PathBuf>,
    /// No pass has rewritten an address.
    pub keeps_subscripts: bool,
    /// What its text says, unless the optimiser may have changed its loops and variables.
    pub outline: Option<Outline>,
    pub remarks: Option<Vec<Remark>>,
    /// The files that the compiler has read, if they were asked for and are known.
    pub reads: Option<Vec<PathBuf>>,
}

pub(super) const RESULT: &str = "unit.ll";

/// What messages call the program.
fn name_of(program: impl AsRef<Path>) -> String {
    program.as_ref().file_name().unwrap_or_default().display().to_string()
}

/// What the program prints, or its messages if it fails. The outer error is that it cannot be run.
pub fn output_of(command: &mut Command, scratch: &Temporary) -> Result<Result<Output, String>, String> {
    command.env("TMPDIR", scratch.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let name = name_of(command.get_program());
    let output = scratch
        .run(command, Child::wait_with_output)
        .map_err(|error| format!("cannot run {name}: {error}"))?;
    Ok(if output.status.success() {
        Ok(output)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim_end().to_owned())
    })
}

/// If a loop was inlined out of its own function: the table of attributes that keeps all loops in theirs.
fn functions_to_keep(ir: &[u8], system_directories: &[PathBuf]) -> Option<String> {
    let text = String::from_utf8_lossy(ir);
    let mut module = Module::parse(&text).ok()?;
    module.hide_system_code(system_directories);
    let owners = module.loop_owners();
    owners.iter().any(|it| it.1).then(|| owners.iter().map(|it| format!("{},noinline\n", it.0)).collect())
}

impl Unit {
    /// An error is the cause, with the compiler's own message.
    pub fn compile(&self, lists_reads: bool) -> Result<Compiled, String> {
        fs::metadata(&self.file).map_err(|error| error.to_string())?;
        // Cargo's target folder serves all runs.
        let scratch = Temporary::new().map_err(|error| error.to_string())?;
        let (rule, is_fortran) = (scratch.path().join("unit.d"), self.language == Language::Fortran);
        let shaped = |mut shaping: Vec<String>| {
            if lists_reads && !is_fortran {
                shaping.extend(["-MD".into(), "-MF".into(), rule.display().to_string()]);
            }
            let unit = Unit { shaping, ..self.clone() };
            if self.is_crate() {
                unit.ir_of_crate(&scratch)
            } else {
                unit.ir_of(|scratch| self.operand(scratch), false)
            }
        };
        let system_directories = self.system_directories();
        let is_level = |flag: &OsString| {
            flag.to_string_lossy().starts_with("-O") || flag.to_string_lossy().contains("opt-level")
        };
        let has_level = self.level.is_some() || self.flags.iter().any(is_level);
        let few_passes = if has_level { Vec::new() } else { self.language.few_passes() };
        let first = (!few_passes.is_empty()).then(|| shaped(few_passes.clone()));
        let (ir, keeps_subscripts) =
            match first.filter(|it| !it.as_ref().is_err_and(|it| it.contains(DISABLING))).transpose()? {
                None => (shaped(Vec::new())?, false),
                Some(ir) => match functions_to_keep(&ir, &system_directories) {
                    None => (ir, true),
                    Some(table) => {
                        let file = scratch.path().join("attributes.csv");
                        fs::write(&file, table).map_err(|error| error.to_string())?;
                        let keeping =
                            self.language.for_llvm([format!("-forceattrs-csv-path={}", file.display())]);
                        (shaped([few_passes, keeping].concat())?, true)
                    }
                },
            };
        let is_as_written = keeps_subscripts || !has_level && self.language == Language::C;
        let reads = || {
            if is_fortran { self.fortran_reads() } else { super::reads::in_makefile(&fs::read(&rule).ok()?) }
        };
        Ok(Compiled {
            ir,
            system_directories,
            keeps_subscripts,
            outline: is_as_written.then(|| self.outline()).flatten(),
            remarks: self.remarks(),
            reads: lists_reads.then(reads).flatten(),
        })
    }

    /// The arguments that name the source. A name that starts like a flag or a response file stays a file.
    pub(super) fn operand(&self, scratch: &Path) -> io::Result<Vec<OsString>> {
        let is_ambiguous = self.file.to_string_lossy().starts_with(['-', '@']);
        let own = Path::new(if is_ambiguous { "." } else { "" }).join(&self.file).into_os_string();
        let Some(text) = &self.stand_in else { return Ok(vec![own]) };
        let file = scratch.join(self.file.file_name().unwrap_or_default());
        if self.language != Language::Fortran {
            let pair = OsString::from_iter([&own, OsStr::new(";"), file.as_os_str()]);
            return fs::write(&file, text)
                .map(|()| vec!["-Xclang".into(), "-remap-file".into(), "-Xclang".into(), pair, own]);
        }
        let marker = format!("#line 1 {:?}\n", self.file);
        fs::write(&file, [marker.as_bytes(), without_mark(text)].concat())?;
        Ok(vec!["-I".into(), self.file.with_file_name(".").into(), file.into()])
    }

    /// Whether the compiler accepts this text with its directives, in place of the file's.
    pub fn takes_openmp(&self, text: Vec<u8>) -> bool {
        let unit = Unit { stand_in: Some(text), ..self.clone() };
        unit.run(|scratch| unit.operand(scratch), &["-fopenmp", "-fsyntax-only"], false).is_ok()
    }

    /// A folder with the module files of a Fortran unit.
    pub(super) fn write_modules(&self) -> Result<Temporary, String> {
        self.run(|scratch| self.operand(scratch), &["-fsyntax-only"], false).map(|it| it.0)
    }

    /// The loops of a unit with OpenMP are compiled as they are written, and its directives read from the text.
    pub(super) fn has_openmp(&self) -> bool {
        let stated = self.flags.iter().rev().find_map(|it| openmp_switch(it.as_encoded_bytes()));
        stated.unwrap_or_else(|| {
            self.build.needed.iter().any(|it| it.value.as_ref().is_some_and(|it| it == OPENMP_MACRO))
        })
    }

    /// The text after the preprocessor, which also expands the macros in OpenMP's pragmas.
    pub(super) fn preprocessed(&self) -> Option<Vec<u8>> {
        self.output_with(&["-E", "-Xclang", "-fopenmp", "-U_OPENMP", "-D", OPENMP_MACRO])
    }

    pub(super) fn output_with(&self, flags: &[&str]) -> Option<Vec<u8>> {
        let (scratch, _) = self.run(|scratch| self.operand(scratch), flags, false).ok()?;
        fs::read(scratch.path().join(RESULT)).ok()
    }

    /// Whether its flags give IR for an empty file.
    pub(super) fn compiles_nothing(&self) -> bool {
        let empty = |scratch: &Path| {
            let file = scratch.join("empty").with_extension(self.file.extension().unwrap_or_default());
            fs::write(&file, "").map(|()| vec![file.into()])
        };
        self.ir_of(empty, true).is_ok_and(|ir| ir.starts_with(b"; ModuleID"))
    }

    /// `source` gets the temporary directory.
    fn ir_of(
        &self,
        source: impl FnOnce(&Path) -> io::Result<Vec<OsString>>,
        is_trial: bool,
    ) -> Result<Vec<u8>, String> {
        let (scratch, _) = self.run(source, &[], is_trial)?;
        let name = self.language.compiler_name();
        fs::read(scratch.path().join(RESULT))
            .map_err(|_| format!("{name} wrote no IR; check the flags after `--`"))
    }

    /// Gives the folder with the result, and the compiler's messages.
    pub(super) fn run(
        &self,
        source: impl FnOnce(&Path) -> io::Result<Vec<OsString>>,
        further: &[&str],
        is_trial: bool,
    ) -> Result<(Temporary, String), String> {
        let (compiler, modules) = (self.language.compiler()?, self.needs.folders()?);
        let name = name_of(&compiler);
        let failure = |error: io::Error| format!("cannot run {name}: {error}");
        let scratch = Temporary::new().map_err(failure)?;

        let mut command = Command::new(&compiler);
        command.args(modules.iter().flat_map(|it| [OsStr::new("-I"), it.as_os_str()]));
        command.args(self.arguments(&scratch.path().join(RESULT), is_trial)).args(further);
        match output_of(command.args(source(scratch.path()).map_err(failure)?), &scratch)? {
            Ok(output) => Ok((scratch, String::from_utf8_lossy(&output.stderr).into_owned())),
            Err(message) => {
                let whole = || format!("{name} could not compile it:\n{message}{}", self.remedy(&message));
                Err(self.needs.complaint(&message).unwrap_or_else(whole))
            }
        }
    }

    /// The host's headers are no stand-in for those of another target.
    fn remedy(&self, message: &str) -> String {
        let remedy = match &self.build.target {
            _ if !message.contains("file not found") => return String::new(),
            _ if self.build.is_cl => {
                "Windows; if its headers are missing, give them with `-- -isystem DIR`".into()
            }
            Some(target) => {
                format!("{target}; if its headers are missing, give them with `-- --sysroot=DIR`")
            }
            None => return String::new(),
        };
        format!("\nThe build is for {remedy}.")
    }

    /// All but the source file.
    pub(super) fn arguments(&self, result: &Path, is_trial: bool) -> Vec<OsString> {
        let mut own = self.own_flags(result.parent().expect("a file in a directory"));
        own.extend(self.build.target.iter().map(|it| format!("--target={it}").into()));
        let build = self.build.others.iter().chain(&self.build.needed).flat_map(Flag::words);
        let build = build.map(|it: BString| it.to_os_str_lossy().into_owned());
        let as_macro = |flag: &OsString| match openmp_switch(flag.as_encoded_bytes()) {
            Some(true) => format!("-D{OPENMP_MACRO}").into(),
            _ => flag.clone(),
        };
        let last = self.flags.iter().map(as_macro).chain(["-o".into(), result.into()]);
        if !self.build.is_cl {
            return own.into_iter().chain(build).chain(last).collect();
        }
        let wrapped = |word: OsString| OsString::from_iter([OsStr::new(CL_WRAPPER), &word]);
        let language = if self.language == Language::C { "/TC" } else { "/TP" };
        // This mode only warns of an unknown option.
        let strictness = if is_trial { "-Werror=unknown-argument" } else { "-w" };
        let mode =
            ["--driver-mode=cl", "/c", language, strictness, "-gdwarf", "-gcolumn-info"].map(OsString::from);
        let all = mode.into_iter().chain(own.into_iter().map(wrapped)).chain(build).chain(last.map(wrapped));
        all.chain(["--".into()]).collect()
    }

    pub(super) fn own_flags(&self, scratch: &Path) -> Vec<OsString> {
        let level = self.level.as_deref().unwrap_or(self.language.level());
        // Whoever chooses a higher level wants to see what the optimiser makes of the loops.
        let restraints = if matches!(level, "0" | "1") { self.language.restraints() } else { Vec::new() };
        let mut flags = restraints.iter().chain(&self.shaping).map(OsString::from).collect_vec();
        let mut add = |words: &[&str]| flags.extend(words.iter().map(OsString::from));
        match self.language {
            Language::Rust => {
                // Without this, private and small functions are left out.
                add(&[
                    "-g",
                    "-Awarnings",
                    "-Clink-dead-code",
                    "-Ccodegen-units=1",
                    &format!("-Copt-level={level}"),
                ]);
                if self.is_crate() {
                    return flags;
                }
                add(&["--emit=llvm-ir"]);
                let is_set = |flag: &str| self.flags.iter().any(|it| it.to_string_lossy().starts_with(flag));
                let defaults =
                    [("--edition", "2024"), ("--crate-type", "lib"), ("--crate-name", &self.crate_name())];
                defaults.iter().filter(|it| !is_set(it.0)).for_each(|(flag, value)| add(&[flag, value]));
            }
            Language::Fortran => {
                if Language::of(&self.file) != Some(Language::Fortran) {
                    add(&["-x", "f95"]);
                }
                add(&["-g", "-S", "-emit-llvm", &format!("-O{level}"), "-module-dir"]);
                flags.push(scratch.into());
            }
            Language::C | Language::Cpp => {
                let is_c = self.language == Language::C;
                add(&["-g", "-S", "-emit-llvm", &format!("-O{level}"), "-Qunused-arguments"]);
                // Inlining makes the IR's names long, and clang would leave out the members of library types.
                add(&[if is_c { "-fno-discard-value-names" } else { "-fstandalone-debug" }]);
                add(&["-fdebug-compilation-dir=."]);
                if !self.build.is_cl {
                    add(&["-w", "-x", if is_c { "c" } else { "c++" }]);
                }
                let map = |here: PathBuf| {
                    ["-fdebug-prefix-map=".into(), here.join("").into_os_string(), "=".into()]
                };
                flags.extend(common_prefix().map(map).map(OsString::from_iter));
            }
        }
        flags
    }

    fn crate_name(&self) -> String {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        stem.replace(|it: char| !it.is_alphanumeric(), "_")
    }

    /// As the debug information spells them.
    fn system_directories(&self) -> Vec<PathBuf> {
        let given = self.flags.iter().map(|it| it.as_encoded_bytes()).chain([&b""[..]]);
        let given =
            given.tuple_windows().filter_map(|(flag, next)| match flag.strip_prefix(b"-isystem")? {
                b"" => Some(next),
                joined => Some(joined),
            });
        let of_build = self.build.needed.iter().filter(|it| it.name == "-isystem");
        let named = of_build.filter_map(|it| Some(&it.value.as_ref()?[..])).chain(given);
        let here = common_prefix().unwrap_or_default();
        let paths = named.map(|it| it.to_path_lossy());
        paths.map(|it| it.strip_prefix(&here).unwrap_or(&it).to_owned()).collect()
    }
}

/// What is cut from the paths in the debug information. System headers keep theirs, by which they are known.
fn common_prefix() -> Option<PathBuf> {
    std::env::current_dir().ok().filter(|here| !Path::new("/usr/local").starts_with(here))
}
