//! Derivations as one JSON object.

use serde::Serialize;

use super::derivation::Derivations;

#[derive(Serialize)]
struct Document<'d> {
    functions: &'d [Derivations],
}

pub(super) fn render(functions: &[Derivations]) -> String {
    crate::json_line(Document { functions })
}
