//! Works out whose each file is. One layout holds for the whole download, and it is chosen by
//! looking at all the paths. Where two readings are possible, the instructor is asked.

mod blackboard;
mod brightspace;
mod canvas;
mod folders;
mod gradescope;
mod moodle;
mod reading;
mod tree;

use anyhow::{Result, ensure};

pub use self::reading::{Claim, Reading};
use super::entry::{Entry, Kind};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    Folders,
    Files,
}

/// A course system that writes the student into a file's or a folder's name.
struct System {
    layout: Layout,
    /// What one name in a path says. The claim's `path` holds the file's own name, if it is there.
    read_name: fn(&str) -> Option<Claim>,
    /// Adds what only all the names together, or a file of the system's own, can say.
    complete: fn(Vec<Claim>, &Download) -> Result<Vec<Claim>>,
}

/// Of two that fit as well, the later wins. Canvas's names are the easiest to fit by chance.
const SYSTEMS: [System; 5] =
    [canvas::SYSTEM, blackboard::SYSTEM, gradescope::SYSTEM, brightspace::SYSTEM, moodle::SYSTEM];

/// All that a layout may know. The functions take an entry's position.
pub struct Download<'a> {
    pub entries: &'a [Entry],
    pub read_text: &'a dyn Fn(usize) -> Result<String>,
    pub has_functions: &'a dyn Fn(usize) -> bool,
}

pub(super) fn names_a_student(name: &str) -> bool {
    SYSTEMS.iter().any(|system| (system.read_name)(name).is_some())
}

/// `layout` and `depth` are the instructor's choice, if they made one.
pub fn read(download: &Download, layout: Option<Layout>, depth: Option<usize>) -> Result<Reading> {
    if let Some(system) = SYSTEMS.iter().find(|system| Some(system.layout) == layout) {
        ensure!(depth.is_none(), "--depth goes only with --layout folders or files; leave it out");
        return system.finish(system.read(download.entries), download);
    }
    if layout.is_some() || depth.is_some() {
        return folders::read(download, layout, depth);
    }
    let readings = SYSTEMS.iter().map(|system| (system, system.read(download.entries)));
    let readings = readings.filter(|(system, reading)| {
        !reading.claims.is_empty()
            && (system.layout != Layout::Gradescope || gradescope::metadata(download).is_some())
            && !reading.gives_one_id_to_two_names()
    });
    let by_hand = folders::read(download, None, None);
    let Some((system, reading)) = readings.max_by_key(|(_, reading)| reading.keys().len()) else {
        return by_hand;
    };

    let students = reading.keys().len();
    let strangers = reading.count_strangers(download.entries);
    // A student's own file can look like a system's, as when they hand in what they downloaded.
    let is_among_strangers =
        !by_hand.as_ref().is_ok_and(|it| it.depth >= reading.depth) && reading.depth > 0;
    let has_a_folder_each = reading.folders(download.entries).len() >= students;
    if has_a_folder_each && is_among_strangers && strangers > 0 {
        return by_hand;
    }
    // A zip around the whole class can have a name such as `cs_101_2026_lab.zip`.
    let holds_a_class = |it: &Reading| it.depth > reading.depth && it.keys().len() > 1;
    let is_doubtful = strangers >= students
        || (has_a_folder_each && students > 1)
        || (students == 1
            && system.layout == Layout::Canvas
            && by_hand.as_ref().is_ok_and(holds_a_class));
    if is_doubtful {
        let by_hand = by_hand.or_else(|_| folders::read(download, None, Some(0)))?;
        return Err(reading::ask(&[system.finish(reading, download)?, by_hand]));
    }
    if let Some((student, first, second)) = reading.student_in_two_folders(download.entries) {
        anyhow::bail!(
            "it holds two downloads, because {student} is in both {first} and {second}; give one \
             of them, or take them as one with --layout {}",
            system.layout
        );
    }
    system.finish(reading, download)
}

impl System {
    /// Extra folders may lie around the class, so the depth with the most students is taken.
    fn read(&self, entries: &[Entry]) -> Reading {
        let mut by_depth: Vec<Reading> = Vec::new();
        for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.kind != Kind::Unsafe) {
            for (depth, name) in entry.path.iter().enumerate() {
                if by_depth.len() == depth {
                    by_depth.push(Reading { layout: self.layout, depth, claims: Vec::new() });
                }
                let Some(mut claim) = (self.read_name)(name) else { continue };
                if self.layout == Layout::Canvas
                    && entry.has_folder_at(depth)
                    && !super::entry::is_zip(name)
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

    fn finish(&self, mut reading: Reading, download: &Download) -> Result<Reading> {
        reading.claims = (self.complete)(reading.claims, download)?;
        Ok(reading)
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
