//! The two ways in which a run ends at once: an interrupt, and a lack of memory. Neither leaves a temporary file.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Once;

use crate::{driver, temporary};

#[cold]
pub fn out_of_memory() -> ! {
    static TOLD: Once = Once::new();
    thread_local!(static IS_ENDING: Cell<bool> = const { Cell::new(false) });
    // Removing files takes memory too, and so may lead here again.
    if !IS_ENDING.replace(true) {
        TOLD.call_once(|| {
            let _ = driver::with_subject(|subject| {
                let link = if subject.is_empty() { "" } else { ": " };
                writeln!(io::stderr(), "error: {subject}{link}out of memory; fewer --jobs need less")
            });
        });
        temporary::abandon_all(stop);
    }
    std::process::exit(1)
}

#[cfg(unix)]
fn stop(process: u32) {
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(process as libc::pid_t, libc::SIGTERM) };
}

#[cfg(not(unix))]
fn stop(_: u32) {}

/// The process still dies of the signal, so that a shell knows.
#[cfg(unix)]
pub fn watch_interrupts() -> io::Result<()> {
    // One that is ignored, as under `nohup`, stays so.
    let is_heeded = |&signal: &libc::c_int| {
        // SAFETY: all zeros are a valid action, and the call only writes to it.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    };
    let heeded = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            temporary::abandon_all(stop);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(not(unix))]
pub fn watch_interrupts() -> io::Result<()> {
    Ok(())
}
