//! Which debug information is about system headers and standard libraries.

use std::path::{Path, PathBuf};

use super::Module;
use super::error::Result;
use super::metadata::Reference;

const SYSTEM_DIRECTORIES: &[&str] = &["/usr/include", "/usr/lib", "/usr/local/include", "/rustc"];

/// Parts of the paths of toolchains and packages that may be installed anywhere.
const SYSTEM_PARTS: &[&str] =
    &["/include/c++/", "/lib/clang/", "/lib/gcc/", "/usr/include/", "/lib/rustlib/", "/.cargo/registry/"];

pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_DIRECTORIES.iter().any(|it| path.starts_with(it))
        || SYSTEM_PARTS.iter().any(|part| path.to_string_lossy().contains(part))
}

impl Module<'_> {
    /// From now on, code that was inlined from the system's files, or from these directories, lies at its call, and
    /// their variables name nothing.
    pub fn hide_system_code(&mut self, directories: &[PathBuf]) {
        self.system_directories =
            SYSTEM_DIRECTORIES.iter().map(PathBuf::from).chain(directories.iter().cloned()).collect();
    }

    pub(super) fn hides_system_code(&self) -> bool {
        !self.system_directories.is_empty()
    }

    /// Whether the function with this index is defined in a hidden file.
    pub fn is_system_function(&self, index: usize) -> bool {
        self.hides_system_code()
            && self.file_of_function(index).is_some_and(|it| self.is_system_path(&it.path))
    }

    /// Whether the `DIFile` is hidden.
    pub(super) fn is_system_file(&self, file: Option<Reference>) -> Result<bool> {
        let Some(file) = file.filter(|_| self.hides_system_code()) else { return Ok(false) };
        Ok(self.is_system_path(&self.source_file(file)?.path))
    }

    fn is_system_path(&self, path: &Path) -> bool {
        self.system_directories.iter().any(|it| path.starts_with(it)) || is_system_path(path)
    }
}
