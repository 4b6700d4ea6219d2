//! Moodle: `First Last_4427_assignsubmission_file`, as a folder or before each file's name.

use super::reading::{Claim, Layout};
use super::system::{System, is_number};

pub(super) const SYSTEM: System =
    System { layout: Layout::Moodle, read_name, complete: |claims, _| Ok(claims) };

fn read_name(name: &str) -> Option<Claim> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    // The students who are in no group share one folder, which has no number.
    let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    Some(Claim::new(student, id, rest.split_once('_').unwrap_or_default().1))
}
