//! What serves analysts' rules: their options, `loopfacts relations`, `loopfacts rules` and `loopfacts test`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analyst::{self, RuleSet, library, reference};
use crate::cases;
use crate::driver::{Diagnostic, Observer};
use crate::report::Format;
use clap::Args;

use super::arguments::Lowering;
use super::console::Console;

#[derive(Args)]
#[command(next_help_heading = "Rule files")]
pub struct Rules {
    /// Compile and run this file of Ascent rules. It is code, and runs with your rights
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Read the rule files' own input relations from NAME.facts in this directory
    #[arg(long, value_name = "DIR")]
    facts: Vec<PathBuf>,

    /// Stop a rule file that runs longer than this; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,

    /// Stop a rule file that takes more memory than this; 0 for no limit
    #[arg(long, value_name = "MIB", default_value_t = 4096)]
    memory_limit: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let number = text.parse().ok().filter(|number| (0.0..=YEAR).contains(number));
    number.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0 to a year")
}

impl Rules {
    fn settings(&self, profile: bool) -> analyst::Settings {
        analyst::Settings {
            facts: self.facts.clone(),
            timeout: Some(self.timeout).filter(|it| !it.is_zero()),
            memory_limit: Some(self.memory_limit).filter(|&it| it > 0),
            profile,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.rules.iter().map(PathBuf::as_path)
    }

    pub fn load(&self, profile: bool, console: &Console) -> Result<RuleSet, Diagnostic> {
        if let (Some(directory), []) = (self.facts.first(), &self.rules[..]) {
            let cause = "only rule files read --facts, and there is no --rules";
            return Err(Diagnostic::new(directory.display(), cause));
        }
        let rules = RuleSet::load(&self.rules, &self.settings(profile), &|news| console.note(news))?;
        rules.warnings().for_each(|it| console.warn(it));
        Ok(rules)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:\n  loopfacts relations access_stride\n  loopfacts relations loop")]
pub struct Reference {
    /// A relation, a type, or a part of a relation's name [default: all]
    name: Option<String>,
}

pub fn reference(arguments: &Reference, console: &Console) -> Result<(), Diagnostic> {
    let text = match &arguments.name {
        Some(name) => reference::about(name).map_err(|cause| Diagnostic::new(name, cause))?,
        None => reference::everything(),
    };
    console.print(Format::Text, &[text]);
    Ok(())
}

#[derive(Args)]
#[command(after_help = "Examples:\n  loopfacts rules\n  loopfacts rules serial-loop > mine.ascent")]
pub struct Library {
    /// The file to print [default: list them all]
    name: Option<String>,
}

pub fn library(arguments: &Library, console: &Console) -> Result<(), Diagnostic> {
    let text = match &arguments.name {
        Some(name) => library::named(name).map_err(|cause| Diagnostic::new(name, cause))?.1.to_owned(),
        None => library::listing(),
    };
    console.print(Format::Text, &[text]);
    Ok(())
}

#[derive(Args)]
#[command(after_help = "Example:\n  loopfacts test cases --rules column-walks.ascent")]
pub struct Test {
    /// Cases, or directories to search for .ll files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    rules: Rules,
}

pub fn test(arguments: &Test, console: &Console) -> Result<(), Diagnostic> {
    let Test { paths, rules, lowering } = arguments;
    let settings = cases::Settings {
        rules: rules.rules.clone(),
        running: rules.settings(false),
        lowering: lowering.options(),
    };
    let (mut held, mut failed, mut broken) = (0, 0, 0);
    for path in cases::find(paths)? {
        match cases::run(&path, &settings, &|news| console.note(news)) {
            Ok(outcome) => {
                (held, failed) = (held + outcome.held, failed + outcome.failures.len());
                outcome.warnings.into_iter().for_each(|warning| console.warn(warning));
                outcome.failures.into_iter().for_each(|failure| console.error(failure));
            }
            Err(error) => {
                broken += 1;
                console.error(error);
            }
        }
    }
    let broken = if broken > 0 { format!("; files that could not run: {broken}") } else { String::new() };
    console.print(Format::Text, &[format!("expectations: {held} held, {failed} failed{broken}\n")]);
    Ok(())
}
