//! `loopfacts reduce`: the report, and the rewritten module.

use std::path::{Path, PathBuf};

use crate::driver::{self, Diagnostic, Filter, Input, Observer, Program, Source};
use crate::reduce::Target;
use crate::report::reduction::Style;
use crate::{ir, report};

use super::arguments::{filter, source};
use super::console::Console;

#[derive(clap::Args)]
pub struct Reduce {
    /// LLVM IR (.ll or .bc), a fact directory, or - for standard input
    #[arg(value_parser = source())]
    input: Source,

    /// Write the rewritten module here, as text; with - it takes the report's place on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// x86-64, x86-64-static, aarch64, riscv64, or a file of target facts [default: by the module's triple]
    #[arg(short, long, value_name = "TARGET")]
    target: Option<PathBuf>,

    /// Only functions whose mangled or demangled name contains this text or regular expression
    #[arg(short, long, value_name = "PATTERN", value_parser = filter())]
    function: Option<Filter>,

    /// Also show every candidate formula, the rule that made it, and why it lost
    #[arg(short, long)]
    verbose: bool,

    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a person
    Text,
    /// One JSON object for each function with a loop
    Jsonl,
}

pub fn run(arguments: &Reduce, console: &Console) -> Result<(), Diagnostic> {
    let target = arguments.target.as_deref().map(driver::load_target).transpose()?;
    if arguments.input.unit().is_some() {
        let cause = "reduce takes IR, as the result depends on how the source is optimised; try `clang -O2 -S -emit-llvm`";
        return Err(Diagnostic::new(&arguments.input, cause));
    }
    let input = Input::load(&arguments.input)?;
    let mut program = Program::open(&input, ir::Options { keep_slots: true })?;
    program.leave_out(ir::Unwanted { alias_metadata: true, operands: true, ..Default::default() });
    let target = target.unwrap_or_else(|| target_of(&program, &arguments.input, console));
    let selected = super::selected(&program, &arguments.input, arguments.function.as_ref(), console)?;
    let style = Style { is_json: arguments.format == Format::Jsonl, is_verbose: arguments.verbose };
    let reduced = driver::reduce(&program, &selected, &target, style, arguments.output.is_some(), console)?;
    match arguments.output.as_deref().zip(reduced.text) {
        Some((path, text)) if path == Path::new("-") => {
            // Like JSON, IR goes out byte for byte.
            console.print(report::Format::Jsonl, &[text]);
            return Ok(());
        }
        Some((path, text)) => driver::write_whole(path, text.as_bytes())?,
        None => {}
    }
    let format = if style.is_json { report::Format::Jsonl } else { report::Format::Text };
    console.print(format, &reduced.report);
    Ok(())
}

/// Any target gives a correct program, so an unknown triple is only worth a warning.
fn target_of(program: &Program, input: &Source, console: &Console) -> Target {
    let triple = program.triple().filter(|triple| !triple.is_empty());
    triple.and_then(Target::for_triple).unwrap_or_else(|| {
        if let Some(triple) = triple {
            let text = format!(
                "no target is shipped for `{}`, so costs are those of {}; see --target",
                triple.escape_debug(),
                Target::fallback().name()
            );
            console.warn(Diagnostic::new(input, text));
        }
        Target::fallback()
    })
}
