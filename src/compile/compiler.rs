//! What the name of a build's compiler says. The compiler itself is never run.

use std::sync::LazyLock;

use bstr::{BString, ByteSlice};
use regex::bytes::Regex;

use super::whole;

/// Programs that come before the compiler, and that take options of their own.
static LAUNCHER: LazyLock<Regex> =
    LazyLock::new(|| whole(r"(.*/)?(env|cd|nice|time|timeout|xcrun|cmake|(g|sli)?libtool|ccache)"));

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let tools = r"clang-cl|cl|icx-cl|icl|(em|g)?cc|(em|[gc]|clang)\+\+|clang|gfortran|flang(-new)?|i(c[cx]|cp[cx]|fort|fx)";
    let suffixes = r"-?[0-9][0-9.]*|[-.](posix|win32|mp|real|br_real|exe|bat)";
    whole(&format!(r"(?i)(?<path>.*[/\\])?((?<prefix>[^/\\=]+?)-)??(?<tool>{tools})({suffixes})*"))
});

/// A prefix that starts otherwise, as in `musl-gcc`, is no target. clang lacks some of these, which is then an error.
static TRIPLE: LazyLock<Regex> = LazyLock::new(|| {
    let architectures = r"x86_64\w*|amd64|i[3-7]86|(arm|thumb)(eb|el|hf|v\d\w*|64\w*)?|aarch64\w*|riscv(32|64)?\w*|mips\w*
        |(powerpc|ppc)(64)?(le|spe)?|s390x?|sparc\w*|loongarch\d+|wasm\d+|avr(32)?|msp430|m68k|xtensa|hexagon|csky|bpf\w*
        |arc(eb|64)?|alpha|hppa\w*|ia64|sh[1-4]?(eb)?|or1k|nios2|microblaze\w*|tricore|rx|rl78|v850|h8300|bfin|nds32\w*|vax";
    whole(&format!(r"(?x)({architectures})(-.+)?"))
});

#[derive(Default)]
pub struct Compiler {
    /// Of its word in the command.
    pub position: usize,
    /// Whether it takes the options of Microsoft's `cl`.
    pub is_cl: bool,
    /// Whether it takes C files as C++.
    pub is_cpp: bool,
    pub target: Option<String>,
    /// As gcc has them for Arm without an operating system.
    pub has_short_enums: bool,
}

impl Compiler {
    pub fn of(words: &[BString]) -> Self {
        let leading = words.iter().take_while(|it| !it.starts_with(b"-"));
        let reach =
            if leading.clone().any(|it| LAUNCHER.is_match(it)) { words.len() } else { leading.count() };
        let is_named =
            |word: &BString| !word.starts_with(b"-") && !word.contains(&b'=') && NAME.is_match(word);
        let position = words[..reach].iter().position(is_named).unwrap_or(0);
        let Some(word) = words.get(position) else { return Self::default() };
        let parts = NAME.captures(word);
        let [path, prefix, tool] = ["path", "prefix", "tool"].map(|part| {
            let found = parts.as_ref().and_then(|it| it.name(part));
            found.map(|it| it.as_bytes().to_str_lossy().to_lowercase()).unwrap_or_default()
        });
        let mode = words.iter().rev().find_map(|it| it.strip_prefix(b"--driver-mode="));
        let is_cl = mode.map_or(tool.ends_with("cl"), |it| it == b"cl");
        let name = word.rsplit_str("/").next().unwrap_or_default();
        let target = target(&path, &prefix, &tool);
        let is_bare_arm = |it: &String| it.starts_with("arm") && it.ends_with("-eabi");
        Self {
            position,
            is_cl,
            is_cpp: mode.map_or(name.contains_str("++") || tool.starts_with("icp"), |it| it == b"g++"),
            has_short_enums: target.as_ref().is_some_and(is_bare_arm) && !tool.starts_with("clang"),
            target,
        }
    }
}

/// In clang's spelling.
fn target(path: &str, prefix: &str, tool: &str) -> Option<String> {
    // Microsoft's compilers differ in their directories.
    let directory = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    Some(match (prefix, tool, directory) {
        (_, "emcc" | "em++", _) => "wasm32-unknown-emscripten".into(),
        (_, "cl", "x86") => "i686-pc-windows-msvc".into(),
        (_, "cl", "arm64") => "aarch64-pc-windows-msvc".into(),
        ("mingw32", ..) => "i686-w64-mingw32".into(),
        // An `-march=rv64...` makes it wider.
        _ if prefix.starts_with("riscv-") => prefix.replacen("riscv", "riscv32", 1),
        _ if TRIPLE.is_match(prefix.as_bytes()) => prefix.into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_gives_the_target() {
        for (command, target) in [
            ("/opt/x-tools/bin/aarch64-linux-gnu-g++-13.2", Some("aarch64-linux-gnu")),
            ("env -u LANG CC=gcc ccache avr-gcc", Some("avr")),
            ("A=b ./wrap.sh x86_64-w64-mingw32-gcc-12-posix", Some("x86_64-w64-mingw32")),
            ("armv7a-linux-androideabi21-clang++", Some("armv7a-linux-androideabi21")),
            (r"C:\sdk\riscv-none-elf-gcc.exe", Some("riscv32-none-elf")),
            (r"C:\VC\bin\Hostx64\x86\CL.exe", Some("i686-pc-windows-msvc")),
            ("/opt/arm-tools/gcc-12", None),
            ("afl-clang", None),
            ("armadillo-gcc", None),
            ("mpicc -o avr-gcc", None),
        ] {
            let words: Vec<_> = command.split(' ').map(BString::from).collect();
            assert_eq!(Compiler::of(&words).target.as_deref(), target, "{command}");
        }
    }
}
