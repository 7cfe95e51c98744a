//! The memory of one run. Each thread uses the same block again, which keeps it in the cache.

use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use bumpalo::Bump;

/// A larger block is given back after the run that needed it.
const MAX_KEPT_BYTES: usize = 8 << 20;

thread_local! {
    static ARENA: RefCell<Bump> = RefCell::default();
    /// A rule may call a function that runs a program of its own.
    static RUNS: Cell<u32> = const { Cell::new(0) };
}

struct Run;

impl Drop for Run {
    fn drop(&mut self) {
        if RUNS.replace(RUNS.get() - 1) == 1 {
            ARENA.with_borrow_mut(|arena| match arena.allocated_bytes() {
                ..=MAX_KEPT_BYTES => arena.reset(),
                _ => *arena = Bump::new(),
            });
        }
    }
}

pub fn during(work: impl FnOnce()) {
    RUNS.set(RUNS.get() + 1);
    let _run = Run;
    work();
}

/// Memory that stays in place until the run ends.
pub fn allocate(layout: Layout) -> NonNull<u8> {
    assert!(RUNS.get() > 0, "a program runs through `solved`");
    ARENA.with_borrow(|arena| arena.alloc_layout(layout))
}

pub fn array<T>(length: usize) -> NonNull<T> {
    allocate(Layout::array::<T>(length).expect("the array fits in memory")).cast()
}
