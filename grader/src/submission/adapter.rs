//! The one rule for adapters. An adapter is a few lines by the instructor that give ttt the
//! functions which it knows, by calling those that the course has.

use crate::run::SourceFile;

pub(crate) enum AdapterUse<'a> {
    Never,
    /// The file lacks a function that the adapter gives.
    Always(&'a SourceFile),
    /// The file has the functions itself. It is tried alone first, and the adapter is used only if
    /// it then does better, as when the course has another sign for a free square.
    IfItHelps(&'a SourceFile),
}

/// `lacks` says whether a function is one that ttt wants and that the student's file does not have.
pub(crate) fn decide(adapter: Option<&SourceFile>, lacks: impl Fn(&str) -> bool) -> AdapterUse<'_> {
    let Some(adapter) = adapter else { return AdapterUse::Never };
    if adapter.outer_functions().iter().any(|function| lacks(&function.name)) {
        AdapterUse::Always(adapter)
    } else {
        AdapterUse::IfItHelps(adapter)
    }
}

/// Whether the adapter names a class or a function that this file defines.
pub fn fits(adapter: &SourceFile, file: &SourceFile) -> bool {
    let names = file.language.public_names(file);
    adapter.language == file.language && names.iter().any(|name| adapter.mentions(name))
}
