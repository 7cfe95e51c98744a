//! `loopfacts explain`.

use loopfacts::driver::Diagnostic;

use super::console::Console;

#[derive(clap::Args)]
pub struct Explain {}

pub fn run(_: &Explain, _: &Console) -> Result<(), Diagnostic> {
    Err(Diagnostic::new("explain", "not available yet"))
}
