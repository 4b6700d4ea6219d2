//! Works out whose each file is. One layout holds for the whole download, and it is chosen by
//! looking at all the paths. Where two readings are possible, the instructor is asked.

mod blackboard;
mod brightspace;
mod canvas;
mod folders;
mod gradescope;
mod moodle;
mod reading;
mod system;
mod tree;

use anyhow::{Result, ensure};

pub use self::reading::{Claim, Layout, Reading};
pub use self::system::Download;
use self::system::System;

/// Of two that fit as well, the later wins. Canvas's names are the easiest to fit by chance.
const SYSTEMS: [System; 5] =
    [canvas::SYSTEM, blackboard::SYSTEM, gradescope::SYSTEM, brightspace::SYSTEM, moodle::SYSTEM];

pub(super) fn names_a_student(name: &str) -> bool {
    SYSTEMS.iter().any(|system| (system.read_name)(name).is_some())
}

/// The number of the upload, in a name that Canvas gave.
pub(crate) fn upload_in(name: &str) -> Option<u64> {
    Some((canvas::SYSTEM.read_name)(name)?.upload)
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
        !by_hand.as_ref().is_ok_and(|other| other.depth >= reading.depth) && reading.depth > 0;
    let has_a_folder_each = reading.folders(download.entries).len() >= students;
    if has_a_folder_each && is_among_strangers && strangers > 0 {
        return by_hand;
    }
    // A zip around the whole class can have a name such as `cs_101_2026_lab.zip`.
    let holds_a_class = |other: &Reading| other.depth > reading.depth && other.keys().len() > 1;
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
