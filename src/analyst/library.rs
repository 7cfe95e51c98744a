//! The rule files that ship with the binary: those to import, and those of the built-in findings.

use itertools::Itertools;

use super::catalog::closest;
use super::{advice, built_in};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../library/", $name, ".ascent")))),*] };
}

const IMPORTS: &[(&str, &str)] = files!("advising", "calls", "loops", "operations");

/// The name and the text of a file. An import writes `_` for the `-` of a name.
pub fn named(name: &str) -> Result<(&'static str, &'static str), String> {
    // Two files find two kinds each.
    let name = name
        .replace('_', "-")
        .replace("indirect-access", "irregular-access")
        .replace("omp-undecided", "omp-race");
    let all = || IMPORTS.iter().chain(built_in::FILES).chain(advice::FILES).copied();
    all().find(|it| it.0 == name).ok_or_else(|| {
        let hint = closest(&name, all().map(|it| it.0)).map(|it| format!("did you mean `{it}`?"));
        format!(
            "the standard library has no such file; {}",
            hint.unwrap_or("`loopfacts rules` lists them".into())
        )
    })
}

/// Each file with its first line.
pub fn listing() -> String {
    let entry = |(name, text): &(&str, &str)| {
        format!("  {name:<24} {}\n", text.lines().next().unwrap_or_default().trim_start_matches("// "))
    };
    let [imports, findings, advice] =
        [IMPORTS, built_in::FILES, advice::FILES].map(|files| files.iter().map(entry).join(""));
    format!(
        "To import, as in `import calls;`\n{imports}\nThe built-in findings\n{findings}\nThe advice\n{advice}\n\
         `loopfacts rules NAME` prints a file, to read or to copy and change.\n"
    )
}
