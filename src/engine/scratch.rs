//! The memory of one run. Each thread uses the same block again, which keeps it in the cache.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;

/// A larger block is given back after the run that needed it. Tests keep none, so that Valgrind sees a late use.
const MAX_KEPT_BYTES: usize = if cfg!(test) { 0 } else { 8 << 20 };

thread_local! {
    static ARENA: RefCell<Bump> = RefCell::default();
    /// A rule may call a function that runs a program of its own.
    static OPEN_RUNS: Cell<u32> = const { Cell::new(0) };
    static GENERATION: Cell<u64> = const { Cell::new(0) };
}

struct Run;

impl Drop for Run {
    fn drop(&mut self) {
        if OPEN_RUNS.replace(OPEN_RUNS.get() - 1) == 1 {
            GENERATION.set(GENERATION.get() + 1);
            ARENA.with_borrow_mut(|arena| match arena.allocated_bytes() {
                ..=MAX_KEPT_BYTES => arena.reset(),
                _ => *arena = Bump::new(),
            });
        }
    }
}

pub fn during(work: &mut dyn FnMut()) {
    OPEN_RUNS.set(OPEN_RUNS.get() + 1);
    let _run = Run;
    work();
}

/// How often this thread's arena has been emptied.
#[inline]
pub fn generation() -> u64 {
    GENERATION.get()
}

/// The arena and all in it stay valid while the generation is the same.
pub fn arena() -> *const Bump {
    assert!(OPEN_RUNS.get() > 0, "a program runs through `solved`");
    ARENA.with(RefCell::as_ptr)
}
