//! The options of compilers: which take a value, which are the same under another name, and which are left out.

use std::sync::LazyLock;

use bstr::{BString, ByteSlice};
use itertools::Itertools;
use regex::bytes::Regex;

use super::whole;

/// Their value is a path, joined or in the next word.
pub const WITH_PATH: &str = "-I -F -J -isystem -isystem-after -iquote -idirafter -isysroot -iframework -iprefix \
    -cxx-isystem -stdlib++-isystem -internal-isystem -internal-externc-isystem -ivfsoverlay -vfsoverlay --vfsoverlay \
    -include-pch -resource-dir -working-directory -module-dir -fintrinsic-modules-path --sysroot --gcc-toolchain \
    --gcc-install-dir --embed-dir -fmodule-map-file= -fmodule-file= -fprebuilt-module-path= \
    -frandomize-layout-seed-file= /winsysroot /winsdkdir /vctoolsdir";

/// Their value is something else.
const WITH_VALUE: &str = "-D -U -include -imacros -iwithprefix -iwithprefixbefore -iwithsysroot -iframeworkwithsysroot \
    --target --std --stdlib --system-header-prefix --no-system-header-prefix --define-macro --undefine-macro --include \
    --imacros --include-directory --include-directory-after --include-prefix --include-with-prefix \
    --include-with-prefix-before --include-with-prefix-after --language --output --param --config --specs -MF -MT -MQ -MJ";

/// Their value is the next word. For others, that is taken for an input, and so ignored.
static WITH_NEXT: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        r"(?x) -([xoAG]|target|arch|meabi|mthread-model|mllvm|mmlir|darwin-target-variant|gcc-toolchain|plugin-arg-.*)
        | -(imultilib|iapinotes-modules|fmodules-user-build-path|fmodule-name|fnew-alignment)
        | -X(linker|assembler|analyzer|compiler|clangas|arch_.*|cuda-.*|offload-.*|openmp-target.*)
        | -(module|fp-model|real-size|integer-size) | /(F.:|[a-z]+Dependencies|o|vctoolsversion|winsdkversion)",
    )
});

/// Each passes its value on to a later stage.
const WRAPPERS: &[&str] = &["-Xclang", "-Xflang", "-Xpreprocessor"];

/// The names in the first column are the option in the second.
const SYNONYMS: &[(&str, &str)] = &[
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--include", "-include"),
    ("--imacros", "-imacros"),
    ("--include-directory -J -module-dir -module", "-I"),
    ("--include-directory-after", "-idirafter"),
    ("--include-prefix", "-iprefix"),
    ("--include-with-prefix --include-with-prefix-after", "-iwithprefix"),
    ("--include-with-prefix-before", "-iwithprefixbefore"),
    ("--language", "-x"),
    ("-target", "--target"),
    ("-gcc-toolchain", "--gcc-toolchain"),
    ("--optimize", "-O1"),
    (
        "-qopenmp -fiopenmp -openmp -mp /openmp /openmp:llvm /openmp:experimental /Qopenmp /Qiopenmp",
        "-fopenmp",
    ),
    ("-qno-openmp /openmp-", "-fno-openmp"),
];

/// The same for whole flags of Fortran compilers.
const FORTRAN_SYNONYMS: &[(&str, &[&str])] = &[
    ("-fpp|-Mpreprocess", &["-cpp"]),
    ("-nofpp", &["-nocpp"]),
    ("-free|-FR|-nofixed|-Mfree", &["-ffree-form"]),
    ("-fixed|-FI|-nofree|-Mfixed", &["-ffixed-form"]),
    ("-132|-extend[-_]source( 132)?|-Mextend", &["-ffixed-line-length=132"]),
    ("-80|-extend[-_]source 80", &["-ffixed-line-length=80"]),
    ("-72|-extend[-_]source 72|-ffree-line-length-.*", &[]),
    ("-r8|-autodouble|-real-size 64", &["-fdefault-real-8", "-fdefault-double-8"]),
    ("-i8|-integer-size 64", &["-fdefault-integer-8"]),
    ("-save", &["-fno-automatic"]),
];

static LEFT_OUT: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        r"(?x)
        # They write files, or choose another output than IR with debug information.
          -[cSEPCHv] | -CC | -o.* | -M(M?D?|[FTQJGPV]) | -d[A-Z]+ | --?(save-|serialize-|print-|emit-|dump|analyze|ast-).*
        | --(output|compile|assemble|preprocess|precompile|version|help|verbose|(write-)?(user-)?dependencies) | -\#\#\#
        | -(cc1|pipe|time|aux-info|rewrite-.*|gen-.*|dependency-.*|stats-file.*|header-include-.*|split-dwarf-.*|opt-record-.*)
        | -g.* | --debug.* | -(debug|dwarf).* | -(discard-value-names|module-dependency-dir|diagnostic-log-file)
        | -f(no-)?(syntax-only|driver-only|dump-.*|time-.*|stack-usage|callgraph-info.*|proc-stat-report.*|crash-.*|opt-info.*
            |(save-)?optimization-record.*|(implicit-|cxx-)?modules|modules-(ts|cache-path.*)|module-(output|mapper|header).*
            |deps-.*|pch-.*|embed-.*|debug-.*|file-(prefix-map|compilation-dir).*|(standalone|limit)-debug.*|var-tracking.*
            |discard-value-names|eliminate-unused-debug.*|random-seed.*|codegen-data-.*)
        # They are about messages, or for the assembler and the linker.
        | -[WRlL].* | -w | --?pedantic.* | -Q.* | -f(no-)?((color-|caret-)?diagnostics.*|message-length.*|max-errors.*|show-.*)
        | -X(linker|assembler|analyzer|clangas) | -(shared|static|rdynamic|pie|no-pie|T|rpath|force_load|install_name).*
        | -([beuz]|framework|undefined|filelist)
        # They load code or further options.
        | -B.* | --?(specs|config|driver-mode|prefix|ld-path|ccc-).* | -(load|wrapper|plugin.*|add-plugin|mllvm|mmlir|mlink-.*)
        | -f((pass-)?plugin|use-ld|sycl|offload|thin).* | --(offload|cuda|hip|gpu|\w+-arch-tool).* | -X(arch_|cuda-|offload-|openmp-).*
        # They instrument.
        | -pg? | --?coverage.* | -f(no-)?(sanitize|profile|cs-profile|auto-profile|memory-profile|coverage|test-coverage|xray
            |instrument|stack-(protector|clash|check)|split-stack|cf-protection|trapv|trivial-auto-var-init|patchable-function
            |pseudo-probe|openmp|openacc|extend-variable).*
        # They optimise.
        | --param | -(disable-llvm-.*|disable-O0-optnone|vectorize-.*) | -f(no-)?((fat-|split-|unified-)?lto|whole-program
            |inline|unroll|(slp-)?vectorize|tree-|ipa-|loop-|experimental-loop|version-loops|virtual-function-elim).*
        # The same kinds among the options of cl.
        | /([cEPo]|EP|nologo|F.*|O.*|Z[7iIso]|W.*|w[deo1-4]?\d*|Y.*|RTC.*|G[LShHm]-?|MP\d*|LDd?|JMC|sdl-?|Q(vec|par|spectre).*
            |(showIncludes|guard:|analyze|diagnostics:|errorReport|external:W|fsanitize).*|[a-z]+Dependencies)",
    )
});

static CL_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    whole(r"-([A-WYZ].*|X|nologo|w[deo1-4]\d+|(showIncludes|imsvc|openmp|win|vctools).*|[a-zA-Z]+:.*)")
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flag {
    /// Empty for an input.
    pub name: BString,
    pub value: Option<BString>,
    /// What goes before each of its words, such as `-Xclang`.
    pub wrapper: Option<&'static str>,
}

impl Flag {
    pub fn new(name: impl AsRef<[u8]>) -> Self {
        Self { name: name.as_ref().into(), value: None, wrapper: None }
    }

    pub fn with(name: &str, value: impl AsRef<[u8]>) -> Self {
        Self { value: Some(value.as_ref().into()), ..Self::new(name) }
    }

    pub fn is_among(&self, names: &str) -> bool {
        names.split_whitespace().any(|it| self.name == it)
    }

    /// Without `-Wno-...`, clang refuses some code that gcc only warns of.
    pub fn is_left_out(&self) -> bool {
        LEFT_OUT.is_match(&self.name) && !self.name.starts_with(b"-Wno-")
    }

    pub fn words(&self) -> Vec<BString> {
        let name = self.name.strip_suffix(b"=").unwrap_or(&self.name);
        let own = match &self.value {
            Some(value) if name.starts_with(b"--") || self.name.ends_with(b"=") => {
                vec![bstr::join("=", [name, value]).into()]
            }
            value => [&self.name].into_iter().chain(value).cloned().collect(),
        };
        let wrapped = |word| match self.wrapper {
            Some(CL_WRAPPER) => vec![bstr::concat([CL_WRAPPER.into(), word]).into()],
            wrapper => wrapper.map(BString::from).into_iter().chain([word]).collect(),
        };
        own.into_iter().flat_map(wrapped).collect()
    }
}

/// How clang-cl takes an option of clang's. It is joined to each word.
pub const CL_WRAPPER: &str = "/clang:";

/// The flags and inputs of a command, each under one name. `is_input` tells a path from an option of cl.
pub fn parse(words: &[BString], is_cl: bool, is_input: impl Fn(&[u8]) -> bool) -> Vec<Flag> {
    let mut plain = Vec::new();
    let mut rest = words.iter().map(|it| &it[..]);
    while let Some(word) = rest.next() {
        let joined = |name: &str| word.strip_prefix(name.as_bytes())?.strip_prefix(b"=");
        if let Some(&wrapper) = WRAPPERS.iter().find(|it| word == it.as_bytes() || joined(it).is_some()) {
            plain.extend(joined(wrapper).or_else(|| rest.next()).map(|it| (Some(wrapper), it.into())));
        } else if let Some(inner) = word.strip_prefix(b"-Wp,") {
            plain.extend(inner.split_str(",").map(|it| (Some("-Xpreprocessor"), it.into())));
        } else if word == b"--" || is_cl && matches!(word, b"/link" | b"-link") {
            break;
        } else if is_cl && !is_input(word) {
            plain.extend(of_cl(word));
        } else {
            plain.push((None, word.into()));
        }
    }
    let runs = plain.chunk_by(|a, b| a.0 == b.0);
    let is_flag = |word: &[u8]| word.starts_with(b"-") || is_cl && word.starts_with(b"/") && !is_input(word);
    runs.flat_map(|run| grouped(run, is_flag)).collect()
}

/// With a slash, unless clang has the same option.
fn of_cl(word: &[u8]) -> Vec<(Option<&'static str>, BString)> {
    let word = if CL_OPTION.is_match(word) && !word.starts_with(b"-Wno-") {
        bstr::concat([b"/", &word[1..]])
    } else {
        word.to_owned()
    };
    if let Some(inner) = word.strip_prefix(CL_WRAPPER.as_bytes()) {
        return vec![(Some(CL_WRAPPER), inner.into())];
    }
    let same = [
        ("/D", "-D"),
        ("/U", "-U"),
        ("/I", "-I"),
        ("/FI", "-include"),
        ("/external:I", "-isystem"),
        ("/imsvc", "-isystem"),
        ("/TC", "-xc"),
        ("/TP", "-xc++"),
        ("/Tc", "-xc"),
        ("/Tp", "-xc++"),
        ("/O2", "-O2"),
        ("/O1", "-Os"),
    ];
    let Some((value, name)) = same.iter().find_map(|it| Some((word.strip_prefix(it.0.as_bytes())?, it.1)))
    else {
        return vec![(None, word.into())];
    };
    let value = Some(value).filter(|it| !it.is_empty());
    [name.as_bytes()].into_iter().chain(value).map(|it| (None, it.into())).collect()
}

/// The words all have one wrapper.
fn grouped(run: &[(Option<&'static str>, BString)], is_flag: impl Fn(&[u8]) -> bool) -> Vec<Flag> {
    let (wrapper, mut words, mut flags) = (run[0].0, run.iter().map(|it| &it.1).peekable(), Vec::new());
    while let Some(word) = words.next() {
        let names = WITH_PATH.split_whitespace().chain(WITH_VALUE.split_whitespace());
        let joined = |name: &'static str| {
            let rest = word.strip_prefix(name.as_bytes())?;
            let needs_sign = name.starts_with("--") && !rest.is_empty();
            Some((name, if needs_sign { rest.strip_prefix(b"=")? } else { rest }))
        };
        // Intel's `-FR` and `-FI` are no frameworks.
        let found =
            names.filter_map(joined).max_by_key(|it| it.0.len()).filter(|_| word != "-FR" && word != "-FI");
        let mut flag = match found {
            Some((name, _)) if word == name => Flag { value: words.next().cloned(), ..Flag::new(name) },
            Some((name, value)) => Flag::with(name, value),
            None if !is_flag(word) => Flag::with("", word),
            None if WITH_NEXT.is_match(word) => Flag { value: words.next().cloned(), ..Flag::new(word) },
            None => {
                // A later stage gets no inputs, so what follows is a value.
                let is_value = |next: &&BString| match word.starts_with(b"-extend") {
                    true => next.iter().all(u8::is_ascii_digit),
                    false => wrapper.is_some() && !next.starts_with(b"-") && !next.starts_with(b"@"),
                };
                Flag { value: words.next_if(is_value).cloned(), ..Flag::new(word) }
            }
        };
        if let Some((_, name)) = SYNONYMS.iter().find(|it| flag.is_among(it.0)) {
            flag.name = (*name).into();
        }
        flags.push(Flag { wrapper, ..flag });
    }
    flags
}

/// In flang's spelling.
pub fn for_flang(flag: Flag) -> Vec<Flag> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| FORTRAN_SYNONYMS.iter().map(|it| whole(it.0)).collect());
    let text = bstr::join(" ", flag.words());
    match PATTERNS.iter().position(|it| it.is_match(&text)) {
        Some(row) => FORTRAN_SYNONYMS[row].1.iter().map(Flag::new).collect_vec(),
        None if flag.name.starts_with(b"-W") => Vec::new(),
        None if flag.is_among("-isystem -iquote -idirafter") => vec![Flag { name: "-I".into(), ..flag }],
        None => vec![flag],
    }
}
