//! Temporary directories that also go when the process must end at once, as on an interrupt.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};

/// Each directory, with the process that writes into it.
type Living = Vec<(PathBuf, Option<u32>)>;

static LIVING: Mutex<Living> = Mutex::new(Vec::new());

thread_local! {
    static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) };
}

/// Another thread may add a file while a directory is being removed.
const REMOVAL_ATTEMPTS: usize = 100;

fn with_living<R>(work: impl FnOnce(&mut Living) -> R) -> R {
    let mut living = LIVING.lock().unwrap_or_else(PoisonError::into_inner);
    HOLDS_LOCK.set(true);
    let result = work(&mut living);
    HOLDS_LOCK.set(false);
    result
}

/// A directory that is removed when this is dropped.
#[derive(Debug)]
pub struct Temporary(tempfile::TempDir);

impl Temporary {
    pub fn new() -> io::Result<Self> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> io::Result<Self> {
        with_living(|living| {
            let directory = tempfile::Builder::new().prefix(".loopfacts-").tempdir_in(parent)?;
            living.push((directory.path().to_owned(), None));
            Ok(Self(directory))
        })
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Starts a process that writes here, and that an interrupt stops. `wait` must see it end.
    pub fn run<R>(&self, command: &mut Command, wait: impl FnOnce(Child) -> io::Result<R>) -> io::Result<R> {
        let set_writer = |living: &mut Living, writer| {
            living.iter_mut().filter(|it| it.0 == self.path()).for_each(|it| it.1 = writer);
        };
        let child =
            with_living(|living| command.spawn().inspect(|child| set_writer(living, Some(child.id()))))?;
        let outcome = wait(child);
        with_living(|living| set_writer(living, None));
        outcome
    }

    /// For work during which the directory holds files of the user's: an interrupt waits for it. If it fails, the
    /// directory stays.
    pub fn hold<R>(&mut self, work: impl FnOnce() -> io::Result<R>) -> io::Result<R> {
        with_living(|living| {
            work().inspect_err(|_| {
                living.retain(|it| it.0 != self.path());
                self.0.disable_cleanup(true);
            })
        })
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        with_living(|living| {
            if let Some(at) = living.iter().position(|it| it.0 == self.path()) {
                remove(&living.swap_remove(at).0);
            }
        });
    }
}

fn remove(directory: &Path) {
    (0..REMOVAL_ATTEMPTS).find(|_| std::fs::remove_dir_all(directory).is_ok() || !directory.exists());
}

/// Stops the writers and removes all directories. The process must end next: whoever touches one now waits for ever.
pub fn abandon_all(stop: impl Fn(u32)) {
    // Memory can run out under the lock.
    if HOLDS_LOCK.get() {
        return;
    }
    let living = LIVING.lock().unwrap_or_else(PoisonError::into_inner);
    living.iter().filter_map(|it| it.1).for_each(stop);
    living.iter().for_each(|it| remove(&it.0));
    std::mem::forget(living);
}
