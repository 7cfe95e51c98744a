//! `loopfacts explain`.

use crate::driver::{self, Diagnostic, Filter, Program, Source};
use crate::explain::{self, Place};
use crate::report;
use clap::{Args, ValueEnum};

use super::arguments::{Assuming, Lowering, filter, source};
use super::console::Console;
use super::inputs::Compiling;
use super::programs::Surroundings;
use super::rules::Rules;

#[derive(Args)]
pub struct Explain {
    /// Source code, LLVM IR (.ll or .bc), a fact directory, or - for IR on standard input
    #[arg(value_parser = source())]
    input: Source,

    /// file:line; or, with --function, a loop's header, a value, a variable or %block:index [default: every
    /// loop and access]
    place: Option<String>,

    /// The function: its mangled or demangled name, or a pattern that only it matches
    #[arg(short, long, value_name = "NAME", value_parser = filter())]
    function: Option<Filter>,

    /// The form of the explanation
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// In text, also show the derivations
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    assuming: Assuming,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    compiling: Compiling,

    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For a person
    Text,
    /// One JSON object
    Json,
    /// A graph for Graphviz
    Dot,
}

pub fn run(arguments: &Explain, console: &Console) -> Result<(), Diagnostic> {
    let rules = arguments.rules.load(false, console)?;
    let place = arguments.place.as_deref().map_or(Place::Everywhere, Place::new);
    let (format, stream) = match arguments.format {
        Format::Text if !arguments.verbose => (explain::Format::Sentences, report::Format::Text),
        Format::Text => (explain::Format::Text, report::Format::Text),
        Format::Json => (explain::Format::Json, report::Format::Jsonl),
        Format::Dot => (explain::Format::Dot, report::Format::Jsonl),
    };
    let (function, options) = (arguments.function.as_ref(), arguments.assuming.options());
    let explain =
        |program: &Program| driver::explain(program, function, &place, options, &rules, format, console);
    let Explain { input, surroundings, compiling, lowering, .. } = arguments;
    console.print(stream, &[surroundings.open(input, compiling, lowering.options(), console, explain)?]);
    Ok(())
}
