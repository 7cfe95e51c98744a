//! A crate's IR, through cargo.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use super::Unit;
use super::command::{RESULT, output_of};
use crate::temporary::Temporary;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: Box<Path>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// The flags by which a user chooses among a package's targets.
const CHOICES: &[&str] = &["--lib", "--bin", "--example", "--test", "--bench"];

impl Unit {
    fn cargo(&self, verb: &str) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.args([verb, "--quiet", "--manifest-path"]).arg(Path::new(".").join(&self.file));
        command
    }

    /// The package's library, or else its only program.
    fn default_target(&self, scratch: &Temporary) -> Result<Vec<String>, String> {
        let listing = output_of(self.cargo("metadata").args(["--no-deps", "--format-version=1"]), scratch)?;
        let Metadata { packages } =
            serde_json::from_slice(&listing.map_err(failure)?.stdout).map_err(|error| error.to_string())?;
        let Some(package) =
            packages.iter().find(|it| it.manifest_path.canonicalize().ok() == self.file.canonicalize().ok())
        else {
            let members: Vec<_> = packages.iter().map(|it| &it.name[..]).collect();
            return Err(format!("this is a workspace; name the Cargo.toml of {}", members.join(" or ")));
        };
        let of_kind = |ending: &'static str| {
            package.targets.iter().filter(move |it| it.kind.iter().any(|kind| kind.ends_with(ending)))
        };
        match &of_kind("bin").map(|it| &it.name[..]).collect::<Vec<_>>()[..] {
            _ if of_kind("lib").chain(of_kind("macro")).next().is_some() => Ok(vec!["--lib".into()]),
            [only] => Ok(vec![format!("--bin={only}")]),
            several => {
                Err(format!("choose one of its programs with `-- --bin NAME`: {}", several.join(", ")))
            }
        }
    }

    /// The user's flags are cargo's. Nothing but a missing `Cargo.lock` is written into the crate.
    pub(super) fn ir_of_crate(&self, scratch: &Temporary) -> Result<Vec<u8>, String> {
        let is_choice =
            |flag: &OsString| CHOICES.iter().any(|it| flag.to_string_lossy().split('=').next() == Some(it));
        let target =
            if self.flags.iter().any(is_choice) { Vec::new() } else { self.default_target(scratch)? };
        let result = scratch.path().join(RESULT);
        let mut command = self.cargo("rustc");
        command
            .args(["--release", "--config=profile.release.lto=false", "--target-dir"])
            .arg(scratch.path().join("target"));
        command.args(target).args(&self.flags).arg("--").args(self.own_flags(scratch.path()));
        command.arg(OsString::from_iter(["--emit=llvm-ir=".as_ref(), result.as_os_str()]));
        output_of(&mut command, scratch)?.map_err(failure)?;
        std::fs::read(&result).map_err(|_| "cargo wrote no IR; check the flags after `--`".into())
    }
}

fn failure(message: String) -> String {
    format!("cargo could not compile it:\n{message}")
}
