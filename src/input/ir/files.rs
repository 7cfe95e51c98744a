//! Where the debug information says that its files are, and in which language. The facts keep only their names.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::error::Result;
use super::metadata::Reference;
use super::syntax::{readable, unescape};
use super::{FunctionText, Module};
use crate::facts::SourceLanguage;

/// A `DIFile`.
pub struct SourceFile {
    /// As in the facts.
    pub name: String,
    /// With its directory.
    pub path: PathBuf,
}

/// The path that a file's name in the IR or in the facts stands for.
pub fn path_named(name: &str) -> PathBuf {
    unescape(name).to_path_lossy().into_owned()
}

impl Module<'_> {
    /// Those that can be read.
    pub fn source_files(&self) -> impl Iterator<Item = SourceFile> {
        self.metadata.files().filter_map(|file| self.source_file(file).ok())
    }

    /// The one that defines the function with this index. Lowering reports a fault in the metadata.
    pub fn file_of_function(&self, index: usize) -> Option<SourceFile> {
        let subprogram = self.globals[self.functions()[index].global as usize].debug?;
        self.source_file(self.metadata.node(subprogram).ok()?.get("file").node()?).ok()
    }

    pub(super) fn language_of(&self, function: &FunctionText) -> Result<Option<SourceLanguage>> {
        let Some(subprogram) = self.globals[function.global as usize].debug else { return Ok(None) };
        let Some(unit) = self.metadata.node(subprogram)?.get("unit").node() else { return Ok(None) };
        let unit = self.metadata.node(unit)?;
        let words = [("language", "DW_LANG_"), ("sourceLanguageName", "DW_LNAME_")];
        let word = words.into_iter().find_map(|(field, prefix)| unit.get(field).word()?.strip_prefix(prefix));
        Ok(match word.unwrap_or_default().trim_end_matches(|it: char| it.is_ascii_digit() || it == '_') {
            "C" => Some(SourceLanguage::C),
            "C_plus_plus" => Some(SourceLanguage::Cpp),
            "Fortran" => Some(SourceLanguage::Fortran),
            "Rust" => Some(SourceLanguage::Rust),
            _ => None,
        })
    }

    pub(super) fn source_file(&self, file: Reference) -> Result<SourceFile> {
        let node = self.metadata.node(file)?;
        let [directory, name] =
            ["directory", "filename"].map(|field| node.get(field).text().unwrap_or_default());
        let directory = if directory == "." { PathBuf::new() } else { path_named(directory) };
        Ok(SourceFile { name: readable(name).into_owned(), path: directory.join(path_named(name)) })
    }
}
