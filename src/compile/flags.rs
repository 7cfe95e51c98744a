//! From a build's command to the flags under which clang or flang reads the source as the build does.

use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice, ByteVec};
use itertools::Itertools;

use super::Language;
use super::compiler::Compiler;
use super::options::{self, CL_WRAPPER, Flag, WITH_PATH};
use crate::files::normalized;

/// That of OpenMP 4.5. Under a later one, clang's `omp.h` needs its pragmas.
pub(super) const OPENMP_MACRO: &str = "_OPENMP=201511";

/// Whether the flag turns OpenMP on or off, if it does either.
pub(super) fn openmp_switch(name: &[u8]) -> Option<bool> {
    match name {
        b"-fno-openmp" => Some(false),
        _ => (name == b"-fopenmp" || name.starts_with(b"-fopenmp=")).then_some(true),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildFlags {
    /// Whether they are for clang's `cl` mode.
    pub(super) is_cl: bool,
    pub(super) target: Option<String>,
    /// What follows its last `-O`.
    pub(super) level: Option<String>,
    /// Macros and headers. The source cannot be read without them, so a fault in one is the unit's.
    pub(super) needed: Vec<Flag>,
    /// They may be meant for another compiler, and are left out if clang refuses them.
    pub(super) others: Vec<Flag>,
}

/// The language of a command for the file, and its flags with absolute paths. An error says what the file is instead.
pub fn of_command(
    words: &[BString],
    directory: &Path,
    file: &Path,
) -> Result<(Language, BuildFlags), String> {
    let compiler = Compiler::of(words);
    let (before, own) = (&words[..compiler.position], words.get(compiler.position + 1..).unwrap_or_default());
    let is_file = |word: &[u8]| {
        let path = word.to_path_lossy();
        path.file_name() == file.file_name() && normalized(&directory.join(path)) == file
    };
    let mut flags = options::parse(own, compiler.is_cl, is_file);
    let stated = take_language(&mut flags, |word| !compiler.is_cl && is_file(word));
    let language = language(stated.as_deref(), file, &compiler)?;
    flags.extend(before.iter().flat_map(of_variable));
    if language == Language::Fortran {
        // Fortran's compilers find modules and included files where they run.
        flags.insert(0, Flag::with("-I", "."));
        let form = stated.unwrap_or_default();
        flags.extend(form.starts_with("f77").then(|| Flag::new("-ffixed-form")));
        flags.extend(form.ends_with("cpp-input").then(|| Flag::new("-cpp")));
        flags = flags.into_iter().flat_map(options::for_flang).collect();
    }

    let last = |name: &str| flags.iter().rev().find(|it| it.name == name)?.value.clone();
    let stated_target = last("--target").map(|it| it.to_string());
    let paths = Paths {
        directory: directory.join(last("-working-directory").unwrap_or_default().to_path_lossy()),
        has_sysroot: last("--sysroot").or(last("-isysroot")).is_some(),
        is_cl: compiler.is_cl,
    };
    // A precompiled header is made by and for the build's own compiler, and is not needed beside its text.
    let has_header_text = last("-include").is_some();
    let implied = implied_flags(&flags, language, &compiler);
    let is_passed = |flag: &Flag| {
        let is_taken = flag.name.is_empty()
            || flag.name.starts_with(b"-O")
            || flag.is_among("--target -working-directory");
        // With `__OPTIMIZE__`, it puts checks into calls of the C library.
        let is_fortifying =
            flag.name == "-D" && flag.value.as_ref().is_some_and(|it| it.starts_with(b"_FORTIFY_SOURCE"));
        !(is_taken || is_fortifying || flag.is_left_out() || flag.name == "-include-pch" && has_header_text)
    };
    let passed = implied.into_iter().chain(flags.iter().filter(|it| is_passed(it)).cloned());
    let is_needed = |flag: &Flag| {
        flag.is_among("-D -U -I")
            || language != Language::Fortran
                && (flag.name.starts_with(b"-Wno-") || flag.is_among(FOR_HEADERS))
    };
    let (needed, others): (Vec<_>, _) = passed.map(|it| paths.resolved(it)).partition(is_needed);
    let needed = needed.into_iter().map(|flag| {
        // The driver would look for a precompiled header beside the file, which may be gcc's.
        let is_for_front_end = flag.is_among("-include -imacros");
        let wrapper = if is_for_front_end { Some("-Xclang") } else { compiler.is_cl.then_some(CL_WRAPPER) };
        Flag { wrapper, ..flag }
    });
    let level =
        flags.iter().rev().find_map(|it| Some(it.name.strip_prefix(b"-O")?.to_str_lossy().into_owned()));
    let (is_cl, needed) = (compiler.is_cl, needed.collect());
    Ok((language, BuildFlags { is_cl, level, target: stated_target.or(compiler.target), needed, others }))
}

const FOR_HEADERS: &str = "-include -imacros -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore --sysroot -isysroot";

/// Removes each `-x LANGUAGE`, and gives the one that holds at the file. Intel's `-xHost` and its kin stay.
fn take_language(flags: &mut Vec<Flag>, is_file: impl Fn(&[u8]) -> bool) -> Option<String> {
    let named = |flag: &Flag| {
        let joined = flag.name.strip_prefix(b"-x")?.to_str().ok()?;
        let is_language = matches!(joined, "c" | "cu" | "cl" | "hip" | "none" | "ir")
            || ["c-", "c++", "cpp-", "f77", "f95", "assembler", "objective-", "cuda"]
                .iter()
                .any(|it| joined.starts_with(it));
        match joined {
            "" => flag.value.as_ref().map(BString::to_string),
            _ => is_language.then(|| joined.into()),
        }
    };
    let is_input = |flag: &Flag| flag.name.is_empty() && flag.value.as_ref().is_some_and(|it| is_file(it));
    let stated = flags.iter().take_while(|it| !is_input(it)).filter_map(named).last();
    flags.retain(|it| named(it).is_none());
    stated.filter(|it| it != "none")
}

fn language(stated: Option<&str>, file: &Path, compiler: &Compiler) -> Result<Language, String> {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    match (stated, Language::of(file)) {
        (Some("c" | "cpp-output"), _) => Ok(Language::C),
        (Some("c++" | "c++-cpp-output" | "c++-module"), _) => Ok(Language::Cpp),
        (Some("f77" | "f77-cpp-input" | "f95" | "f95-cpp-input"), _) => Ok(Language::Fortran),
        (None, Some(Language::C)) if compiler.is_cpp => Ok(Language::Cpp),
        (None, Some(language)) if language != Language::Rust => Ok(language),
        _ => Err(match (stated, stated.unwrap_or(&extension)) {
            (_, "s" | "S" | "sx" | "asm" | "assembler" | "assembler-with-cpp") => "assembly".into(),
            (_, "cu" | "cuda") => "CUDA".into(),
            (Some(name), _) => format!("compiled with -x {name}"),
            (None, _) => "not C, C++ or Fortran by its name".into(),
        }),
    }
}

/// The directories in a setting such as `CPATH=a:b`.
fn of_variable(word: &BString) -> Vec<Flag> {
    let (name, directories) = match word.split_once_str("=") {
        Some((b"CPATH", directories)) => ("-I", directories),
        Some((b"C_INCLUDE_PATH" | b"CPLUS_INCLUDE_PATH", directories)) => ("-isystem", directories),
        _ => return Vec::new(),
    };
    directories.split_str(":").map(|it| Flag::with(name, it)).collect()
}

/// What `-O`, `-fopenmp` and the compiler mean to the source, without their effect on the code.
fn implied_flags(flags: &[Flag], language: Language, compiler: &Compiler) -> Vec<Flag> {
    let names = || flags.iter().rev().map(|it| &it.name[..]);
    let level = names().find_map(|it| it.strip_prefix(b"-O")).unwrap_or(b"0");
    let has_openmp = names().find_map(openmp_switch);
    let is_c = language != Language::Fortran;
    let implied = [
        (is_c, Flag::with(if level == b"0" { "-U" } else { "-D" }, "__OPTIMIZE__")),
        (is_c && matches!(level, b"s" | b"z"), Flag::with("-D", "__OPTIMIZE_SIZE__")),
        (level == b"fast", Flag::new("-ffast-math")),
        (has_openmp == Some(true), Flag::with("-D", OPENMP_MACRO)),
        (is_c && compiler.has_short_enums, Flag::new("-fshort-enums")),
    ];
    implied.into_iter().filter_map(|(holds, flag)| holds.then_some(flag)).collect_vec()
}

/// How a command's paths are meant.
struct Paths {
    directory: PathBuf,
    has_sysroot: bool,
    is_cl: bool,
}

impl Paths {
    fn resolved(&self, flag: Flag) -> Flag {
        let Some(value) = &flag.value else { return flag };
        let path = |text: &[u8]| {
            self.directory.join(text.replace("\\", if self.is_cl { "/" } else { "\\" }).to_path_lossy())
        };
        let absolute = |text: &[u8]| Vec::from_path_lossy(&normalized(&path(text))).into_owned();
        let value = match (&flag.name[..], value.split_once_str("=")) {
            (b"-D", None) if self.is_cl => value.replacen("#", "=", 1),
            // Otherwise it is among the headers.
            (b"-include" | b"-imacros", _) if path(value).is_file() => absolute(value),
            // Names are joined to it as they are.
            (b"-iprefix", _) => Vec::from_path_lossy(&path(value)).into_owned(),
            (b"-fmodule-file=", Some((module, file))) => bstr::join("=", [module, &absolute(file)]),
            _ if !flag.is_among(WITH_PATH) || self.has_sysroot && value.starts_with(b"=") => return flag,
            _ => absolute(value.strip_prefix(b"=").unwrap_or(value)),
        };
        Flag { value: Some(value.into()), ..flag }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The target, what is needed, and the others.
    fn translated(command: &str, file: &str) -> String {
        let words = command.split_whitespace().map(BString::from).collect_vec();
        let shown = |flags: &[Flag]| flags.iter().flat_map(Flag::words).join(" ");
        match of_command(&words, Path::new("/b"), &Path::new("/b").join(file)) {
            Ok((language, it)) => {
                let target = it.target.map(|it| format!(" for {it}")).unwrap_or_default();
                let text = format!("{language}{target}: {} | {}", shown(&it.needed), shown(&it.others));
                text.replace("/clang:", "").replace("-U __OPTIMIZE__ ", "").trim_end().to_owned()
            }
            Err(kind) => kind,
        }
    }

    #[test]
    fn what_writes_loads_instruments_or_optimises_is_left_out() {
        let command = "cc -o -DX -c -E -MD -MF -main.d -Wp,-MD,x.d -save-temps=obj -ftime-trace -g0 -Werror -fsyntax-only \
            -B /x -fplugin=p.so -Xclang -load -Xclang p.so -Xclang -plugin-arg-p -Xclang -q -mllvm -z --config c -flto=thin \
            -fsanitize=address --coverage -pg -funroll-loops -fno-inline -Wl,-x -lm -D_FORTIFY_SOURCE=2 a.c";
        assert_eq!(translated(command, "a.c"), "C: |");
    }

    #[test]
    fn each_spelling_reaches_the_compiler() {
        for (command, expected) in [
            (
                "cc -I../i --include-directory j -isystem=k --sysroot r",
                "C: -I /i -I /b/j -isystem =k --sysroot=/b/r |",
            ),
            (
                "cc --define-macro=A=1 -Wp,-DB,-UC -Xpreprocessor -D -Xpreprocessor E",
                "C: -D A=1 -D B -U C -D E |",
            ),
            ("cc -Xclang -include-pch -Xclang p --include=p.h", "C: -Xclang -include -Xclang p.h |"),
            (
                "cc -Xclang -fnew -Xclang 4 -fmodule-file=m=f",
                "C: | -Xclang -fnew -Xclang 4 -fmodule-file=m=/b/f",
            ),
            ("cc -O0 -Ofast -fno-math-errno", "C: -D __OPTIMIZE__ | -ffast-math -fno-math-errno"),
            ("icx -qopenmp -xHost -Wall -Wno-narrowing", "C: -D _OPENMP=201511 -Wno-narrowing | -xHost"),
            ("env CPATH=p cc -fopenmp=libomp -fno-openmp", "C: -I /b/p |"),
            ("arm-none-eabi-gcc -mthumb", "C for arm-none-eabi: | -fshort-enums -mthumb"),
            ("avr-gcc -target msp430", "C for msp430: |"),
            (
                r"cl /DA#1 -U B /Ii\j -external:Ik /TP -J -MD /W4 /Foa.obj /b/a.c /link /DLL",
                "C++: -D A=1 -U B -I /b/i/j -isystem /b/k | /J /MD",
            ),
        ] {
            assert_eq!(translated(command, "a.c"), expected);
        }
        let fortran = "Fortran: -I /b -I /b/m | -fdefault-integer-8 -ffixed-line-length=80 -ffree-form -cpp";
        assert_eq!(
            translated("ifort -module m -i8 -extend-source 80 -FR -fpp -Wno-tabs a.f", "a.f"),
            fortran
        );
    }

    #[test]
    fn the_language_follows_the_file_the_driver_and_the_flags() {
        assert_eq!(translated("g++-12 a.c", "a.c"), "C++: |");
        assert_eq!(translated("cc -xc++ a.inc -x none b.o", "a.inc"), "C++: |");
        assert_eq!(translated("cc a.S", "a.S"), "assembly");
        assert_eq!(translated("nvcc -x cu a.cc", "a.cc"), "CUDA");
        assert_eq!(translated("c++ -x c++-header pch.cxx", "pch.cxx"), "compiled with -x c++-header");
    }
}
