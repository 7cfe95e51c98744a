//! The languages, their compilers, and the flags under which their loops stay close to the source.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Language {
    C,
    #[strum(to_string = "C++")]
    Cpp,
    Fortran,
    Rust,
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        Some(match &extension.to_lowercase()[..] {
            "c" if extension == "C" => Self::Cpp,
            "c" => Self::C,
            "cc" | "cp" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "f" | "for" | "f77" | "f90" | "f95" | "f03" | "f08" => Self::Fortran,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// C is best as it is written. The abstractions of the others have to be inlined.
    pub(super) fn level(self) -> &'static str {
        if self == Self::C { "0" } else { "1" }
    }

    /// What turns off unrolling, vectorising, and the replacement of loops by library calls.
    pub(super) fn restraints(self) -> &'static [&'static str] {
        match self {
            Self::C | Self::Cpp | Self::Fortran => &[
                "-fno-unroll-loops",
                "-fno-vectorize",
                "-fno-slp-vectorize",
                "-mllvm",
                "-disable-loop-idiom-all",
            ],
            Self::Rust => &[
                "-Cno-vectorize-loops",
                "-Cno-vectorize-slp",
                "-Cllvm-args=-unroll-threshold=0 -unroll-runtime=false -disable-loop-idiom-all",
            ],
        }
    }

    /// The one that the environment names; else the plain name on `PATH`, or the newest with a version.
    pub(super) fn compiler(self) -> Result<OsString, String> {
        let (name, variable, remedy) = match self {
            Self::C | Self::Cpp => {
                ("clang", "CLANG", "install clang 14 or later, as with `apt install clang`")
            }
            Self::Fortran => ("flang", "FLANG", "install LLVM's flang, as with `apt install flang`"),
            Self::Rust => ("rustc", "RUSTC", "install Rust from https://rustup.rs"),
        };
        let pattern = Regex::new(&format!(r"^{name}(-[0-9]+)?(\.exe)?$")).expect("a valid pattern");
        let version = |path: &PathBuf| path.file_stem()?.to_str()?.split_once('-')?.1.parse::<u32>().ok();
        let installed = || which::which_re(&pattern).ok()?.min_by_key(|path| version(path).map(Reverse));
        let chosen = std::env::var_os(variable).filter(|it| !it.is_empty());
        chosen.or_else(|| installed().map(Into::into)).ok_or_else(|| {
            format!("{self} needs {name}, and there is none on PATH; {remedy}, or set {variable} to one")
        })
    }
}
