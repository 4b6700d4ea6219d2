//! A short text that changes whenever what it was made from does.

use sha2::{Digest as _, Sha256};

/// A digest starts with letters, or a spreadsheet could take it for a number.
const START: &str = "sum-";

#[derive(Default)]
pub(crate) struct Digest(Sha256);

impl Digest {
    pub(crate) fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes);
    }

    /// Adds what stands before a file's bytes in a submission's checksum.
    pub(crate) fn add_heading(&mut self, path: &[String], upload: u64, size: u64) {
        self.add(format!("{path:?} {upload} {size}"));
    }

    pub(crate) fn finish(self) -> String {
        let digits: String =
            self.0.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{START}{digits}")
    }
}

pub(crate) fn is_digest(cell: &str) -> bool {
    cell.starts_with(START)
}
