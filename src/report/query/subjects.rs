//! From a name on the command line to the accesses that it stands for.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use crate::analysis::Analysis;
use crate::model::{Access, Value};
use crate::wording::Place;

/// How many lines an error offers in place of one without an access.
const LISTED_LINES: usize = 8;

/// At least one access. `number` is for a pointer that no access goes through.
pub fn named<'a>(analysis: &Analysis<'a>, name: &str, number: u32) -> Result<Vec<Access<'a>>, String> {
    let line = name.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    if let Some((file, line)) = line {
        return on_line(analysis, file, line);
    }
    let accesses = || analysis.accesses.iter().map(|it| it.access);
    let bare = name.strip_prefix('*').unwrap_or(name);
    let value = value_named(analysis, bare)?;
    // A variable, or a name after a star, is meant as a pointer even if a load gives its value.
    let may_mean_instruction = name.starts_with('%') || !value.is_pointer() && bare == name;
    let own = accesses().filter(|it| may_mean_instruction && it.instruction == value).collect_vec();
    let through = accesses().filter(|it| it.pointer == value).collect_vec();
    match (own.is_empty(), through.is_empty()) {
        _ if !value.is_live() => Err(format!("`{bare}` is in unreachable code")),
        (false, _) => Ok(own),
        (true, false) => Ok(through),
        (true, true) if value.is_pointer() => Ok(vec![analysis.anywhere_in(value, number)]),
        (true, true) if bare != name => Err(format!("`{bare}` is not a pointer")),
        (true, true) => Err(format!("`{bare}` is neither a pointer nor a memory access")),
    }
}

/// By its IR name, with or without the sigil, or else the first pointer that the source calls so.
fn value_named<'a>(analysis: &Analysis<'a>, name: &str) -> Result<Value<'a>, String> {
    let (function, facts) = (analysis.function, analysis.function.facts);
    let mut values = facts.value.iter().map(|row| function.value(row.0)).filter(|it| !it.name().is_empty());
    let mut variables =
        facts.source_name.iter().filter(|row| function.text(row.1) == name).map(|row| function.value(row.0));
    values
        .find(|it| it.name() == name || it.name().strip_prefix(['%', '@']) == Some(name))
        .or_else(|| variables.find(|it| it.is_pointer()))
        .ok_or_else(|| {
            format!(
                "nothing is named `{name}`; give a load or a pointer as the IR names it, or file:line \
                 (a promoted stack slot and its loads exist only with --keep-slots)"
            )
        })
}

fn on_line<'a>(analysis: &Analysis<'a>, file: &str, line: u32) -> Result<Vec<Access<'a>>, String> {
    let located =
        || analysis.accesses.iter().filter_map(|it| Some((it.access, Place::of(it.access.instruction)?)));
    let found = located().filter(|(_, place)| place.and_call_sites().any(|it| it.is_at(file, line)));
    let found = found.map(|(access, _)| access).collect_vec();
    if !found.is_empty() {
        return Ok(found);
    }
    let nearest = located().map(|(_, place)| place).ordered_by(|place| place.line.abs_diff(line));
    let lines = nearest.map(|place| place.short()).unique().take(LISTED_LINES).join(", ");
    let hint = match lines.as_str() {
        "" if analysis.accesses.is_empty() => "the function has none".to_owned(),
        "" => "the input has no source lines, so compile it with -g".to_owned(),
        _ => format!("the nearest are at {lines}"),
    };
    Err(format!("no memory access is at {file}:{line}; {hint}"))
}
