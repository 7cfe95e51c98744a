//! The part of a JSON Lines report that is compared.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use crate::files::Diagnostic;

pub struct Function {
    pub function: String,
    pub input: Option<String>,
    pub loops: Vec<Loop>,
    /// Those in loops.
    pub accesses: Vec<Access>,
}

#[derive(Deserialize)]
struct Line {
    /// A row or a finding has this, and is skipped.
    relation: Option<String>,
    function: Option<String>,
    input: Option<String>,
    loops: Option<Vec<Loop>>,
    #[serde(default)]
    accesses: Vec<Access>,
}

#[derive(Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

#[derive(Deserialize)]
pub struct Loop {
    pub header: String,
    pub parent: Option<String>,
    pub location: Option<Location>,
    pub backedge_taken: Option<String>,
    pub symbolic_max_backedge_taken: Option<String>,
    pub max_backedge_taken: Option<String>,
    pub conditional: Option<Conditional>,
    pub reason: Option<Reason>,
    pub affine_region: Option<bool>,
    pub verdict: Option<String>,
    /// Those of the verdict.
    #[serde(default)]
    pub assumptions: Vec<Conditional>,
}

#[derive(Deserialize)]
pub struct Conditional {
    pub proved: bool,
}

#[derive(Deserialize)]
pub struct Reason {
    pub cause: String,
}

#[derive(Deserialize)]
pub struct Access {
    pub block: String,
    pub kind: String,
    pub size: Option<u64>,
    pub address: Option<String>,
    pub location: Option<Location>,
    /// Innermost first.
    #[serde(default)]
    pub loops: Vec<Movement>,
}

#[derive(Deserialize)]
pub struct Movement {
    pub header: String,
    pub class: String,
    pub stride: Option<String>,
}

impl Function {
    /// Those whose innermost loop this is.
    pub fn accesses_in(&self, l: &Loop) -> Vec<&Access> {
        self.accesses.iter().filter(|it| it.loops[0].header == l.header).collect()
    }
}

pub fn read(path: &Path) -> Result<Vec<Function>, Diagnostic> {
    let failure = |cause: &dyn ToString| Diagnostic::new(path.display(), cause.to_string());
    let mut functions = Vec::new();
    for (number, text) in
        (1..).zip(BufReader::new(File::open(path).map_err(|error| failure(&error))?).lines())
    {
        let foreign = |cause: &str| {
            failure(&format!("this is no report from `analyze --format jsonl`: {cause}")).at(number)
        };
        let text = text.map_err(|error| foreign(&error.to_string()))?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            continue;
        }
        match serde_json::from_str(text)
            .map_err(|error| foreign(&error.to_string().replace("line 1 ", "")))?
        {
            Line { relation: Some(_), .. } => {}
            Line { function: Some(function), input, loops: Some(loops), mut accesses, .. } => {
                accesses.retain(|it| !it.loops.is_empty());
                functions.push(Function { function, input, loops, accesses });
            }
            _ => return Err(foreign("the object lacks `function` or `loops`")),
        }
    }
    // An empty report would pass any gate, and is more likely left by a run that failed.
    if functions.is_empty() { Err(failure(&"the report has no function")) } else { Ok(functions) }
}
