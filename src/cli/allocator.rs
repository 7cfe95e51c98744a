//! The system's allocator, which ends the run with a message where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};

use super::endings::out_of_memory;

/// glibc keeps freed blocks up to this size for their thread. `malloc` takes them without a lock, but `realloc` and
/// `calloc` do not look there.
const SMALL_BYTES: usize = 1024;

pub struct Allocator;

// SAFETY: all blocks are the system's, only bytes within a block are written, and no call unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.size() > SMALL_BYTES {
            return granted(unsafe { System.alloc_zeroed(layout) });
        }
        // The compiler would make `calloc` of the two calls again.
        let block = std::hint::black_box(unsafe { self.alloc(layout) });
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size > SMALL_BYTES {
            return granted(unsafe { System.realloc(block, layout, size) });
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

#[test]
fn a_block_keeps_its_bytes_across_the_small_size() {
    let bytes = |size| Layout::array::<u8>(size).unwrap();
    // SAFETY: each call gets the block's current layout, and only its first 8 bytes are used.
    unsafe {
        let (mut block, mut size) = (Allocator.alloc_zeroed(bytes(8)), 8);
        *block.add(7) += 1;
        for next in [64, SMALL_BYTES, SMALL_BYTES + 1, 8] {
            (block, size) = (Allocator.realloc(block, bytes(size), next), next);
            assert_eq!(*block.cast::<[u8; 8]>(), [0, 0, 0, 0, 0, 0, 0, 1]);
        }
        Allocator.dealloc(block, bytes(size));
    }
}
