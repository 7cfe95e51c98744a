//! The languages and their compilers.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::installed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, Serialize, Deserialize)]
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
            "c" | "i" => Self::C,
            "cc" | "cp" | "cpp" | "cxx" | "c++" | "ii" | "cppm" | "ixx" => Self::Cpp,
            "f" | "for" | "ftn" | "fpp" | "f77" | "f90" | "f95" | "f03" | "f08" => Self::Fortran,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// C is best as it is written. The abstractions of the others have to be inlined.
    pub(super) fn level(self) -> &'static str {
        if self == Self::C { "0" } else { "1" }
    }

    pub(super) fn compiler_name(self) -> &'static str {
        match self {
            Self::C | Self::Cpp => "clang",
            Self::Fortran => "flang",
            Self::Rust => "rustc",
        }
    }

    /// The one that the environment names; else the plain name on `PATH`, or the newest with a version.
    pub(super) fn compiler(self) -> Result<OsString, String> {
        let remedy = match self {
            Self::C | Self::Cpp => "install clang 14 or later, as with `apt install clang`",
            Self::Fortran => "install LLVM's flang, as with `apt install flang`",
            Self::Rust => "install Rust from https://rustup.rs",
        };
        let (name, variable) = (self.compiler_name(), self.compiler_name().to_uppercase());
        static FOUND: [OnceLock<Option<OsString>>; 4] = [const { OnceLock::new() }; 4];
        let search = || {
            installed(name, &variable).into_iter().min_by_key(|it| it.0.map(Reverse)).map(|it| it.1.into())
        };
        FOUND[self as usize].get_or_init(search).clone().ok_or_else(|| {
            format!("{self} needs {name}, and there is none on PATH; {remedy}, or set {variable} to one")
        })
    }
}
