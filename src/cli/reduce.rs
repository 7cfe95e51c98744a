//! `loopfacts reduce`.

use loopfacts::driver::Diagnostic;

use super::console::Console;

#[derive(clap::Args)]
pub struct Reduce {}

pub fn run(_: &Reduce, _: &Console) -> Result<(), Diagnostic> {
    Err(Diagnostic::new("reduce", "not available yet"))
}
