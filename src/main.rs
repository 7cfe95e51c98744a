//! The `loopfacts` program.

use loopfacts::internal::{Allocator, run};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    run()
}
