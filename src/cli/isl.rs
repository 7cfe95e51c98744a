//! The `isl` command.

use crate::driver::{Diagnostic, Filter, Program, Source};
use crate::{analysis, report};
use clap::Args;

use super::arguments::{Lowering, filter, source};
use super::console::Console;
use super::inputs::Compiling;

#[derive(Args)]
pub struct Isl {
    /// Source code, LLVM IR (.ll or .bc), a fact directory, or - for standard input
    #[arg(value_parser = source())]
    input: Source,

    /// Only functions whose mangled or demangled name contains this text or regular expression
    #[arg(short, long, value_name = "PATTERN", value_parser = filter())]
    function: Option<Filter>,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    compiling: Compiling,
}

pub fn run(arguments: &Isl, console: &Console) -> Result<(), Diagnostic> {
    let input = arguments.compiling.load_one(&arguments.input, console)?;
    let program = Program::open(&input, arguments.lowering.options())?;
    let selected = super::selected(&program, &arguments.input, arguments.function.as_ref(), console)?;
    let listing =
        |_, facts: &_| Ok(analysis::analyze(facts, analysis::Options::default(), report::isl_listing));
    let listings = program.run(&selected, console, listing)?;
    console.print(report::Format::Text, &listings);
    Ok(())
}
