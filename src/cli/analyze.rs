//! `loopfacts analyze`: one report after another, whatever becomes of each input.

use loopfacts::driver::{self, Diagnostic, Input, Program, Relations, Request, Source};
use loopfacts::facts::directory::{self, Kind};
use loopfacts::report::{CSV_HEADER, Format};

use super::arguments::Analyze;
use super::console::{Console, HEADING};

struct Run<'a> {
    arguments: &'a Analyze,
    console: &'a Console,
    relations: Option<Relations>,
    reported_inputs: usize,
    reported_functions: usize,
}

pub fn run(arguments: &Analyze, console: &Console) -> Result<(), Diagnostic> {
    if let Some(destination) = &arguments.relations {
        directory::check_destination(destination, Kind::Relations)?;
    }
    let relations = arguments.relations.is_some().then(Relations::default);
    let mut run = Run { arguments, console, relations, reported_inputs: 0, reported_functions: 0 };
    for (index, source) in arguments.inputs.iter().enumerate() {
        if console.is_output_closed() && run.relations.is_none() {
            return Ok(());
        }
        if let Err(error) = run.report(source, index + 1 == arguments.inputs.len()) {
            console.error(error);
        }
    }

    if let (Some(filter), 1.., 0) = (&arguments.function, run.reported_inputs, run.reported_functions) {
        console.error(format!("no function matches `{}`", filter.pattern()));
    }
    match arguments.relations.as_ref().zip(run.relations) {
        Some((destination, _)) if console.has_failed() => {
            Err(Diagnostic::new(destination.display(), "not written, because of the errors above"))
        }
        Some((destination, relations)) => relations.write(destination),
        None => Ok(()),
    }
}

impl Run<'_> {
    fn report(&mut self, source: &Source, is_last: bool) -> Result<(), Diagnostic> {
        let Self { arguments, console, .. } = *self;
        let input = Input::load(source)?;
        let program = Program::open(&input, arguments.lowering.options())?;
        console.warn_if_empty(source, &program);

        // A lone input goes unnamed, so that a fact directory and its IR give the same bytes.
        let name = if arguments.inputs.len() > 1 { source.to_string() } else { String::new() };
        let format = arguments.reporting.format();
        let request = Request { options: arguments.reporting.options(), format, input_name: &name };
        let selected = program.select(arguments.function.as_ref());
        let report = driver::analyze(&program, &selected, request, self.relations.as_mut(), console)?;

        let heading = match format {
            Format::Csv if self.reported_inputs == 0 => CSV_HEADER.to_owned(),
            Format::Text if !name.is_empty() && !selected.is_empty() => {
                format!("{HEADING}==> {name} <=={HEADING:#}\n\n")
            }
            _ => String::new(),
        };
        console.print(format, [&heading].into_iter().chain(&report).map(String::as_str));
        self.reported_inputs += 1;
        self.reported_functions += selected.len();

        if is_last {
            // The process is about to end, which frees memory faster.
            std::mem::forget((report, program));
            std::mem::forget(input);
        }
        Ok(())
    }
}
