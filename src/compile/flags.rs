//! Of a build's command, the flags that change what the source means. No other is passed on, so none can write a file.

use std::path::Path;

use super::Language;

const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc", "buildcache", "gomacc"];

/// Each takes a path, joined or as the next word.
const PATH_FLAGS: &[&str] =
    &["-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "--gcc-toolchain", "-I", "-F"];

/// Each takes a file that may also be found among the headers.
const FILE_FLAGS: &[&str] = &["-include", "-imacros"];
const VALUE_FLAGS: &[&str] = &["-D", "-U", "-target", "-arch"];

/// Dropped together with the next word.
const DROPPED_PAIRS: &[&str] =
    &["-o", "-MF", "-MT", "-MQ", "-MJ", "-mllvm", "-Xclang", "-Xlinker", "-Xassembler", "-include-pch"];

const KEPT_PREFIXES: &[&str] =
    &["-std=", "--std=", "-stdlib=", "--target=", "-m", "-nostdinc", "-pthread", "-ansi", "-undef", "-cpp"];

/// What follows `-f` or `-fno-`.
const KEPT_FEATURES: &[&str] = &[
    "wrapv",
    "strict-overflow",
    "strict-aliasing",
    "delete-null-pointer-checks",
    "signed-char",
    "unsigned-char",
    "short-enums",
    "short-wchar",
    "pack-struct",
    "exceptions",
    "rtti",
    "freestanding",
    "builtin",
    "common",
    "gnu89-inline",
    "ms-extensions",
    "declspec",
    "blocks",
    "char8_t",
    "coroutines",
    "fast-math",
    "finite-math-only",
    "pic",
    "PIC",
    "pie",
    "PIE",
    "template-depth",
    "constexpr-depth",
    "sized-deallocation",
    "fixed-form",
    "free-form",
    "fixed-line-length",
    "default-real-8",
    "default-integer-8",
    "default-double-8",
];

/// The language of a command for the file, if loopfacts takes it, and its flags with absolute paths.
pub fn of_command(words: &[String], directory: &Path, file: &Path) -> Option<(Language, Vec<String>)> {
    let stem = |word: &String| Path::new(word).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let words = unwrapped(words);
    let mut words = words.iter().skip_while(|it| LAUNCHERS.contains(&&stem(it)[..]));
    let is_cpp_driver = stem(words.next()?).contains("++");
    let by_name =
        Language::of(file).map(|it| if it == Language::C && is_cpp_driver { Language::Cpp } else { it });
    let mut language = by_name;
    let absolute = |path: &str| super::database::normalized(&directory.join(path)).display().to_string();
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let mut value_of = |names: &[&'static str]| {
            let (name, joined) = names.iter().find_map(|name| Some((*name, word.strip_prefix(name)?)))?;
            let value =
                if joined.is_empty() { words.next()? } else { joined.strip_prefix('=').unwrap_or(joined) };
            Some((name, value.to_owned()))
        };
        if DROPPED_PAIRS.contains(&&word[..]) {
            words.next();
        } else if let Some((_, name)) = value_of(&["-x"]) {
            language = match &name[..] {
                "c" => Some(Language::C),
                "c++" => Some(Language::Cpp),
                _ => by_name.filter(|_| name == "none"),
            };
        } else if let Some((_, path)) = value_of(&["-J", "-module-dir"]) {
            flags.push(format!("-I{}", absolute(&path)));
        } else if let Some((name, path)) = value_of(PATH_FLAGS) {
            flags.push(format!("{name}{}{}", if name.starts_with("--") { "=" } else { "" }, absolute(&path)));
        } else if let Some((name, path)) = value_of(FILE_FLAGS) {
            // The driver would look for a precompiled header beside it, which may be gcc's.
            let path = if directory.join(&path).exists() { absolute(&path) } else { path };
            flags.extend(["-Xclang", name, "-Xclang", &path].map(str::to_owned));
        } else if let Some((name, value)) = value_of(VALUE_FLAGS) {
            flags.extend([name.to_owned(), value]);
        } else if is_kept(word) {
            flags.push(word.clone());
        }
    }
    Some((language.filter(|&it| it != Language::Rust)?, flags))
}

/// With the flags inside `-Wp,`, and with `-include FILE` for CMake's `-Xclang -include -Xclang FILE`.
fn unwrapped(mut words: &[String]) -> Vec<String> {
    let mut plain = Vec::new();
    while let [first, rest @ ..] = words {
        words = rest;
        match (first.strip_prefix("-Wp,"), rest) {
            (Some(inner), _) => plain.extend(inner.split(',').map(str::to_owned)),
            (_, [name, again, path, rest @ ..])
                if first == "-Xclang" && again == first && FILE_FLAGS.contains(&&name[..]) =>
            {
                plain.extend([name.clone(), path.clone()]);
                words = rest;
            }
            _ => plain.push(first.clone()),
        }
    }
    plain
}

fn is_kept(word: &str) -> bool {
    let feature = word.strip_prefix("-fno-").or(word.strip_prefix("-f")).and_then(|it| it.split('=').next());
    KEPT_PREFIXES.iter().any(|it| word.starts_with(it))
        || feature.is_some_and(|it| KEPT_FEATURES.contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(command: &str, file: &str) -> Option<String> {
        let (language, flags) =
            of_command(&shlex::split(command).unwrap(), Path::new("/b"), Path::new(file))?;
        Some(format!("{language}: {}", flags.join(" ")))
    }

    #[test]
    fn only_meaningful_flags_are_kept() {
        let command = "ccache /usr/bin/gcc -I../inc -I gen -isystem sys -DN=1 -D M -O3 -Wall -Werror -std=gnu11 -fwrapv \
            -fno-strict-aliasing -flto -fprofile-arcs -save-temps -MD -MF -main.d -Wp,-MD,x.d -mavx2 --sysroot=r -o -DX -c a.c";
        let kept = "C: -I/inc -I/b/gen -isystem/b/sys -D N=1 -D M -std=gnu11 -fwrapv -fno-strict-aliasing -mavx2 --sysroot=/b/r";
        assert_eq!(translated(command, "a.c").unwrap(), kept);
    }

    #[test]
    fn wrapped_flags_are_found() {
        let command =
            "cc -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h -Wp,-DN=2,-UM -x none a.c";
        assert_eq!(translated(command, "a.c").unwrap(), "C: -Xclang -include -Xclang p.h -D N=2 -U M");
    }

    #[test]
    fn the_language_follows_the_file_the_driver_and_the_flags() {
        assert_eq!(translated("g++-12 a.c", "a.c").unwrap(), "C++: ");
        assert_eq!(translated("cc -x c++ a.inc", "a.inc").unwrap(), "C++: ");
        assert_eq!(translated("gfortran -Jmods a.f90", "a.f90").unwrap(), "Fortran: -I/b/mods");
        assert_eq!(translated("cc a.S", "a.S"), None);
        assert_eq!(translated("c++ -x c++-header pch.cxx", "pch.cxx"), None);
    }
}
