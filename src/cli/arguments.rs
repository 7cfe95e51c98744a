//! The command line's grammar and help text.

use std::path::{Path, PathBuf};

use crate::driver::{Filter, Source};
use crate::{analysis, ir, report};
use clap::builder::{PathBufValueParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};

const EXAMPLES: &str = "\
Examples:
  loopfacts advise -p build --samples perf.data
  loopfacts analyze kernel.c -- -Iinclude -DN=64
  loopfacts analyze -p build --format jsonl -o new.jsonl
  loopfacts diff old.jsonl new.jsonl
  loopfacts export kernel.ll -o kernel.facts
  loopfacts alias kernel.ll --function scale kernel.c:7 kernel.c:8
  loopfacts explain kernel.ll kernel.c:7";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// The number of threads [default: all cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl Arguments {
    /// Exits with status 2 on a usage error.
    pub fn from_command_line() -> Self {
        let arguments = Self::parse();
        let inputs = match &arguments.command {
            Command::Analyze(it) => &it.reporting.inputs[..],
            Command::Advise(it) => &it.reporting.inputs,
            _ => &[],
        };
        if inputs.iter().filter(|&input| *input == Source::StandardInput).count() > 1 {
            Self::command()
                .error(ErrorKind::ArgumentConflict, "standard input (-) can be read only once")
                .exit();
        }
        arguments
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Say which changes matter most, best first, or print them as a patch
    Advise(Box<super::advise::Advise>),
    /// Report the loops and memory accesses of each function
    #[command(visible_alias = "analyse")]
    Analyze(Box<super::analyze::Analyze>),
    /// On a cluster, first: compile and outline a shard of a program's inputs into a shared folder
    #[command(alias = "summarize")]
    Summarise(super::phases::Summarise),
    /// On a cluster, second: combine the outlines in that folder, for `analyze --summaries`
    Combine(super::phases::Combine),
    /// Write the base facts of a module as a fact directory
    Export(Export),
    /// Say whether two accesses or pointers may overlap within one iteration, and why
    Alias(Alias),
    /// Show how the results at a place were derived, or what stopped them
    Explain(super::explain::Explain),
    /// Print the iteration domains and access maps of affine regions, in isl's notation
    Isl(Isl),
    /// Reduce the strength of innermost loops, and optionally write the rewritten IR
    Reduce(super::reduce::Reduce),
    /// Print the reference of the relations that rule files can use
    Relations(super::rules::Reference),
    /// List or print the rule files that ship with loopfacts: its library, and the built-in findings
    Rules(super::rules::Library),
    /// Run .ll files whose comments say what the analyses and rule files must find
    Test(super::rules::Test),
    /// List the loops and accesses that became worse or better between two JSON Lines reports
    Diff(super::diff::Diff),
    /// Print the script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  loopfacts completions bash > ~/.local/share/bash-completion/completions/loopfacts"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Export {
    /// The directory to write: new, empty, or a fact directory to replace
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,

    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct Isl {
    #[command(flatten)]
    pub selection: Selection,

    #[command(flatten)]
    pub surroundings: super::programs::Surroundings,
}

// Some functions of one input.
#[derive(Args)]
pub struct Selection {
    /// Source code, LLVM IR (.ll or .bc), a fact directory, or - for IR on standard input
    #[arg(value_parser = source())]
    pub input: Source,

    /// Only functions whose mangled or demangled name contains this text or regular expression
    #[arg(short, long, value_name = "PATTERN", value_parser = filter())]
    pub function: Option<Filter>,

    #[command(flatten)]
    pub lowering: Lowering,

    #[command(flatten)]
    pub compiling: super::inputs::Compiling,
}

#[derive(Args)]
pub struct Alias {
    /// Source code, LLVM IR (.ll or .bc), a fact directory, or - for IR on standard input
    #[arg(value_parser = source())]
    pub input: Source,

    /// The function: its mangled or demangled name, or a pattern that only it matches
    #[arg(short, long, value_name = "NAME", value_parser = filter())]
    pub function: Filter,

    /// An access or a pointer, by its IR name (%p) or by file:line
    #[arg(value_name = "A")]
    pub first: String,

    /// The access or pointer to compare it with
    #[arg(value_name = "B")]
    pub second: String,

    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    #[command(flatten)]
    pub assuming: Assuming,

    #[command(flatten)]
    pub lowering: Lowering,

    #[command(flatten)]
    pub compiling: super::inputs::Compiling,

    #[command(flatten)]
    pub surroundings: super::programs::Surroundings,
}

#[derive(Args)]
pub struct Lowering {
    /// Do not promote stack slots to SSA values (no effect on a fact directory)
    #[arg(long)]
    keep_slots: bool,
}

impl Lowering {
    pub fn options(&self) -> ir::Options {
        ir::Options { keep_slots: self.keep_slots }
    }
}

#[derive(Args)]
pub struct Assuming {
    /// Take something for granted that the IR does not prove
    #[arg(long, value_enum, value_name = "ASSUMPTION", value_delimiter = ',')]
    assume: Vec<Assumption>,

    /// Do not count a condition as proved because the language demands it, as it does of declared dimensions
    #[arg(long)]
    no_language_proofs: bool,
}

impl Assuming {
    /// The words that advice may rest on.
    pub fn granted(&self) -> Vec<&'static str> {
        let words = [(Assumption::FpReordering, "fp-reordering"), (Assumption::NoOverlap, "no-overlap")];
        words.into_iter().filter(|it| self.assume.contains(&it.0)).map(|it| it.1).collect()
    }

    pub fn options(&self) -> analysis::Options {
        analysis::Options {
            strict_aliasing: self.assume.contains(&Assumption::StrictAliasing),
            no_language_proofs: self.no_language_proofs,
            ..Default::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// For a person
    Text,
    /// One JSON object for each pair of accesses
    Jsonl,
    /// One row for each pair of accesses
    Csv,
}

impl From<Format> for report::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Jsonl => Self::Jsonl,
            Format::Csv => Self::Csv,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Assumption {
    /// Type-based and scoped alias metadata is right
    StrictAliasing,
    /// For a patch: floating-point reductions may be combined in another order
    FpReordering,
    /// For a patch: different arrays, and the rows of one, do not overlap
    NoOverlap,
}

pub fn source() -> impl TypedValueParser<Value = Source> {
    PathBufValueParser::new()
        .map(|path| if path == Path::new("-") { Source::StandardInput } else { Source::Path(path) })
}

pub fn filter() -> impl TypedValueParser<Value = Filter> {
    StringValueParser::new().map(|pattern| Filter::new(&pattern))
}
