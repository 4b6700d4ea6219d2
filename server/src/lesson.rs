//! The assignment that a server hands out.

use anyhow::{Result, ensure};
use ttt_grader::assignment::{self, Assignment};
use ttt_protocol::Recording;

/// It all goes to a client in one frame, which holds 1 MiB.
const MAX_HANDOUT_BYTES: usize = 900 << 10;

/// An error has the line of the assignment's file that is at fault.
pub(crate) fn read(name_or_path: &str) -> Result<Assignment> {
    let assignment = assignment::find(name_or_path).map_err(anyhow::Error::msg)?;
    let handout = &assignment.handout;
    let files: usize = handout.files().map(|file| file.text.len()).sum();
    ensure!(
        handout.file.len() + files <= MAX_HANDOUT_BYTES,
        "{name_or_path} and its files are over the limit of {} KiB for a server; make them smaller",
        MAX_HANDOUT_BYTES >> 10
    );
    // The list is made at its first use, which must not keep a player waiting.
    Recording::positions();
    Ok(assignment)
}
