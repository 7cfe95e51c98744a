//! What a thread is working on, and what is said if that work panics.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// It has no destructor, since registering one takes memory, and this is read when there is none.
    static SUBJECT: RefCell<ManuallyDrop<String>> = const { RefCell::new(ManuallyDrop::new(String::new())) };
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Does work on a subject, such as `a.ll: in @f`. After a panic, the error is the cause to report.
pub fn guarded<R>(subject: String, work: impl FnOnce() -> R) -> Result<R, String> {
    let outer = SUBJECT.replace(ManuallyDrop::new(subject));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    drop(ManuallyDrop::into_inner(SUBJECT.replace(outer)));
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let place = PANIC_PLACE.take().map(|it| format!(", at {it}")).unwrap_or_default();
        format!("a bug in loopfacts stopped the work ({message}{place})")
    })
}

/// Shows the subject of this thread's guarded work, or an empty text. It allocates nothing.
pub fn with_subject<R>(show: impl FnOnce(&str) -> R) -> R {
    SUBJECT.with_borrow(|subject| show(subject))
}

/// From now on a panic is told only through `guarded`, unless `RUST_BACKTRACE` asks for its trace.
pub fn silence_panics() {
    let trace = std::env::var_os("RUST_BACKTRACE").is_some_and(|it| it != "0").then(panic::take_hook);
    panic::set_hook(Box::new(move |panic| {
        PANIC_PLACE.set(panic.location().map(ToString::to_string));
        trace.iter().for_each(|print| print(panic));
    }));
}
