//! `loopfacts analyze`: one report after another, whatever becomes of each input.

use std::path::Path;

use loopfacts::analyst::{RuleSet, Stage};
use loopfacts::driver::{self, Diagnostic, Input, Program, Relations, Request, Source};
use loopfacts::facts::directory::{self, Kind};
use loopfacts::report::{CSV_HEADER, Format, Results};

use super::arguments::Analyze;
use super::console::{Console, HEADING};

struct Run<'a> {
    arguments: &'a Analyze,
    console: &'a Console,
    rules: RuleSet,
    relations: Option<Relations>,
    reported_inputs: usize,
    reported_functions: usize,
}

pub fn run(arguments: &Analyze, console: &Console) -> Result<(), Diagnostic> {
    if let Some(destination) = &arguments.relations {
        directory::check_destination(destination, Kind::Relations)?;
    }
    let relations = arguments.relations.is_some().then(Relations::default);
    let rules = arguments.rules.load(arguments.profile, console)?;
    let mut run = Run { arguments, console, rules, relations, reported_inputs: 0, reported_functions: 0 };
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
        // CSV is one table, and that of the rules wins.
        let describes = !(arguments.findings_only || format == Format::Csv && self.rules.has(Stage::Checks));
        let (options, rules) = (arguments.reporting.options(), &self.rules);
        let request = Request { options, format, input_name: &name, rules, describes };
        let selected = program.select(arguments.function.as_ref());
        let report = driver::analyze(&program, &selected, request, self.relations.as_mut(), console)?;

        let heading = match format {
            Format::Csv if self.reported_inputs > 0 => String::new(),
            Format::Csv if !describes => Results::csv_header(rules.widest_output()),
            Format::Csv if rules.has(Stage::Hooks) => CSV_HEADER.replace('\n', ",stated\n"),
            Format::Csv => CSV_HEADER.to_owned(),
            Format::Text if !name.is_empty() && !selected.is_empty() => {
                format!("{HEADING}==> {name} <=={HEADING:#}\n\n")
            }
            _ => String::new(),
        };
        let files = report.results.findings.iter().filter_map(|it| Some(&it.location()?.file[..]));
        let sources = driver::read_sources(files, &[Path::new(""), source.directory()]);
        let results = report.results.render(format, &name, &sources, rules.widest_output());
        console.print(format, itertools::chain![[&heading], &report.pieces, [&results]].map(String::as_str));
        if arguments.profile {
            console.note(&format!("the profile of {source}\n{}", report.profile.trim_end()));
        }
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
