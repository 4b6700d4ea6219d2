//! What every course system's way of naming files has in common.

use anyhow::Result;

use super::reading::{Claim, Layout, Reading};
use crate::entry::{self, Entry, Kind};

/// A course system that writes the student into a file's or a folder's name.
pub(super) struct System {
    pub layout: Layout,
    /// What one name in a path says. The claim's `path` holds the file's own name, if it is there.
    pub read_name: fn(&str) -> Option<Claim>,
    /// Adds what only all the names together, or a file of the system's own, can say.
    pub complete: fn(Vec<Claim>, &Download) -> Result<Vec<Claim>>,
}

/// All that a layout may know. The functions take an entry's position.
pub struct Download<'a> {
    pub entries: &'a [Entry],
    pub read_text: &'a dyn Fn(usize) -> Result<String>,
    pub has_functions: &'a dyn Fn(usize) -> bool,
}

impl System {
    /// Extra folders may lie around the class, so the depth with the most students is taken.
    pub(super) fn read(&self, entries: &[Entry]) -> Reading {
        let mut by_depth: Vec<Reading> = Vec::new();
        for (index, entry) in
            entries.iter().enumerate().filter(|(_, entry)| entry.kind != Kind::Unsafe)
        {
            for (depth, name) in entry.path.iter().enumerate() {
                if by_depth.len() == depth {
                    by_depth.push(Reading { layout: self.layout, depth, claims: Vec::new() });
                }
                let Some(mut claim) = (self.read_name)(name) else { continue };
                if self.layout == Layout::Canvas
                    && entry.has_folder_at(depth)
                    && !entry::is_zip(name)
                {
                    continue;
                }
                claim.entry = index;
                // Only these two take feedback back, and they know its student by this name.
                if matches!(self.layout, Layout::Canvas | Layout::Moodle) {
                    claim.download_name = name.clone();
                }
                claim.path.retain(|name| !name.is_empty());
                claim.path.extend_from_slice(&entry.path[depth + 1..]);
                by_depth[depth].claims.push(claim);
            }
        }
        let best = by_depth.into_iter().rev().max_by_key(|reading| reading.keys().len());
        best.unwrap_or(Reading { layout: self.layout, depth: 0, claims: Vec::new() })
    }

    pub(super) fn finish(&self, mut reading: Reading, download: &Download) -> Result<Reading> {
        reading.claims = (self.complete)(reading.claims, download)?;
        Ok(reading)
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
