//! From the advice on single loops to what matters in a whole program: shares, ranks and patches.
//!
//! Which change suits a loop is decided by the rule files in `library/advice`.

mod ledger;
pub mod patch;
mod samples;
mod shares;

use itertools::Itertools;
pub use ledger::Ledger;
pub use samples::Samples;

use crate::report::{Advice, Edit, Finding, Label, OwnCell, OwnRelation, Severity};

/// The loop and the kind that a row starts with.
fn subject(row: &[OwnCell]) -> Option<(&Label, &Label, &str)> {
    let [OwnCell::Id { function, label }, kind, ..] = row else { return None };
    Some((function, label, kind.text()))
}

/// Takes out the relations that `library/advising.ascent` declares, and gives their rows as findings.
pub fn take_advice(relations: &mut Vec<OwnRelation>) -> Vec<Finding> {
    let mut take = |name: &str, columns: usize| {
        let is_it = |it: &mut OwnRelation| it.name == name && it.rows.iter().all(|row| row.len() == columns);
        relations.extract_if(.., is_it).flat_map(|it| it.rows).collect_vec()
    };
    let (rows, directives, interchanges) =
        (take("advice", 7), take("directive_edit", 4), take("interchange_edit", 4));
    let edit = |row: &Vec<OwnCell>| {
        let assumes = row[3].text().to_owned();
        Some(match &row[2] {
            OwnCell::Id { label, .. } => Edit::Interchange { outer: label.location.clone()?, assumes },
            other => Edit::Directive { text: other.text().to_owned(), assumes },
        })
    };
    let finding = |row: &Vec<OwnCell>| {
        let (function, l, kind) = subject(row)?;
        let [change, why, check, gain] = [2, 3, 4, 5].map(|at| row[at].text().to_owned());
        let edit =
            directives.iter().chain(&interchanges).find(|it| subject(it) == subject(row)).and_then(edit);
        let message =
            format!("{change}: {why}{}{check}", if check.is_empty() { "" } else { "; check that " });
        let saving = row[6].text().parse::<i128>().ok()?.clamp(0, 100) as u8;
        Some(Finding {
            advice: Some(Advice { change, why, check, gain, saving, edit }),
            ..Finding::new(function.clone(), l.clone(), Severity::Note, kind.to_owned(), message)
        })
    };
    rows.iter().filter_map(finding).collect()
}
