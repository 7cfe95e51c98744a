//! Derivations as one JSON object.

use serde::Serialize;

use super::derivation::Derivations;

#[derive(Serialize)]
struct Document<'d> {
    functions: &'d [Derivations],
}

pub(super) fn render(functions: &[Derivations]) -> String {
    serde_json::to_string(&Document { functions }).expect("all keys are strings") + "\n"
}
