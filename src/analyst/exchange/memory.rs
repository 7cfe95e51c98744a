//! The allocator of a rule file's program, which ends it at its limit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use super::runtime::{OUT_OF_MEMORY, end};
use super::wire::Writer;

static USED_BYTES: AtomicUsize = AtomicUsize::new(0);
static MAX_BYTES: AtomicUsize = AtomicUsize::new(usize::MAX);
static RELATION_SIZES: OnceLock<Box<dyn Fn() -> String + Send + Sync>> = OnceLock::new();

/// 0 is no limit.
pub fn limit(mebibytes: usize) {
    MAX_BYTES.store(if mebibytes == 0 { usize::MAX } else { mebibytes.saturating_mul(1 << 20) }, Relaxed);
}

/// Says where to find the sizes of the relations. One join can fill the memory, so they cannot wait for a round's end.
///
/// # Safety
///
/// The program must stay in place for good. `sizes` is called in the midst of its run, and may read only lengths.
pub unsafe fn watch<P: 'static>(program: *mut P, sizes: fn(&P) -> String) {
    let program = AtomicPtr::new(program);
    // SAFETY: the run is halted in the allocator, and never goes on.
    RELATION_SIZES.get_or_init(|| Box::new(move || sizes(unsafe { &*program.load(Relaxed) })));
}

#[cold]
pub(super) fn give_up(is_at_limit: bool) -> ! {
    static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);
    // The report takes memory too.
    limit(0);
    if HAS_GIVEN_UP.swap(true, Relaxed) {
        std::process::exit(OUT_OF_MEMORY);
    }
    let mut report = Writer::default();
    report.small(is_at_limit.into());
    report.text(&RELATION_SIZES.get().map(|sizes| sizes()).unwrap_or_default());
    end(OUT_OF_MEMORY, report)
}

#[inline]
fn counted(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if USED_BYTES.fetch_add(bytes, Relaxed).saturating_add(bytes) > MAX_BYTES.load(Relaxed) {
        give_up(true);
    }
    let block = allocate();
    if block.is_null() { give_up(false) } else { block }
}

pub struct Limited;

// SAFETY: each call is passed on as it is, and none unwinds.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        USED_BYTES.fetch_sub(layout.size(), Relaxed);
        counted(size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USED_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}
