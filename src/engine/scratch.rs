//! The memory of one run. Each thread uses the same block again, which keeps it in the cache.

use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use bumpalo::Bump;

/// A larger block is given back after the run that needed it.
const MAX_KEPT_BYTES: usize = 8 << 20;
const PIECE_BYTES: usize = 32 << 10;
const ALIGNMENT: usize = 16;

thread_local! {
    static ARENA: RefCell<Bump> = RefCell::default();
    /// The start and the length of what is left of the latest piece of the arena.
    static FREE: Cell<(NonNull<u8>, usize)> = const { Cell::new((NonNull::dangling(), 0)) };
    /// A rule may call a function that runs a program of its own.
    static RUNS: Cell<u32> = const { Cell::new(0) };
}

struct Run;

impl Drop for Run {
    fn drop(&mut self) {
        if RUNS.replace(RUNS.get() - 1) == 1 {
            FREE.set((NonNull::dangling(), 0));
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
#[inline]
pub fn allocate(count: usize, item: Layout) -> NonNull<u8> {
    assert!(item.align() <= ALIGNMENT);
    let bytes = item.size().checked_mul(count).expect("the array fits in memory").next_multiple_of(ALIGNMENT);
    let (start, length) = Some(FREE.get()).filter(|free| bytes < free.1).unwrap_or_else(|| piece(bytes));
    // SAFETY: the piece has at least `bytes` bytes.
    FREE.set((unsafe { start.add(bytes) }, length - bytes));
    start
}

#[cold]
fn piece(least_bytes: usize) -> (NonNull<u8>, usize) {
    assert!(RUNS.get() > 0, "a program runs through `solved`");
    let layout =
        Layout::from_size_align(least_bytes.max(PIECE_BYTES), ALIGNMENT).expect("the piece fits in memory");
    (ARENA.with_borrow(|arena| arena.alloc_layout(layout)), layout.size())
}

#[inline]
pub fn array<T>(count: usize) -> NonNull<T> {
    allocate(count, Layout::new::<T>()).cast()
}
