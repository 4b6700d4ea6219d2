//! A folder, a zip or a file for each student: GitHub Classroom, Sakai, ILIAS, Teams, or by hand.
//! Nothing marks a student's name here, so the work is to find the depth at which the names stand.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::reading::{Claim, Layout, Reading, ask};
use super::system::Download;
use super::tree::{Node, is_common};
use crate::entry::{self, Entry, Kind};

const TEAMS_ABOVE_STUDENTS: &str = "Submitted files";
const TEAMS_NOT_HANDED_IN: &str = "Working files";
const SAKAI_BELOW_STUDENTS: &str = "Submission attachment(s)";
/// One student's project seldom has this many parts that each look like a student's work.
const MOST_PARTS_OF_A_PROJECT: usize = 3;

pub(super) fn read(
    download: &Download,
    layout: Option<Layout>,
    depth: Option<usize>,
) -> Result<Reading> {
    let read_at = |depth| read_at(download.entries, layout, depth);
    if let Some(depth) = depth.or_else(|| depth_by_system(download.entries)) {
        return Ok(read_at(depth));
    }
    let root = Node::of(download.entries);
    let (around, level) = first_fork(&root);
    if layout == Some(Layout::Files) {
        return Ok(read_at(around.len()));
    }
    let depth = match depth_of_students(&around, &level, download) {
        (depth, None) => depth,
        (depth, Some(other)) => return Err(ask(&[read_at(depth), read_at(other)])),
    };
    let students = around.get(depth).map_or(level, |&only| vec![only]);
    match depth_inside_groups(&students, download) {
        Some(deeper) => Err(ask(&[read_at(depth), read_at(deeper)])),
        None => Ok(read_at(depth)),
    }
}

fn depth_by_system(entries: &[Entry]) -> Option<usize> {
    let depths_of = |name| {
        entries.iter().filter_map(move |entry| entry.path.iter().position(|part| part == name))
    };
    let is_all_teams = entries.iter().filter(|entry| entry.is_program()).all(|entry| {
        entry.path.iter().any(|name| name == TEAMS_ABOVE_STUDENTS || name == TEAMS_NOT_HANDED_IN)
    });
    let teams =
        depths_of(TEAMS_ABOVE_STUDENTS).min().filter(|_| is_all_teams).map(|depth| depth + 1);
    teams.or_else(|| depths_of(SAKAI_BELOW_STUDENTS).min()?.checked_sub(1))
}

/// The folders that lie around everything, and what is in the last of them.
fn first_fork<'a>(root: &'a Node<'a>) -> (Vec<&'a Node<'a>>, Vec<&'a Node<'a>>) {
    let (mut around, mut level) = (Vec::new(), root.children());
    while let [only] = level[..]
        && only.is_folder
    {
        around.push(only);
        level = only.children();
    }
    (around, level)
}

/// The first fork holds either the students, or the parts of one student's project. A second depth
/// means that both are sensible.
fn depth_of_students(
    around: &[&Node],
    level: &[&Node],
    download: &Download,
) -> (usize, Option<usize>) {
    let fork = around.len();
    let above_code = around.iter().take_while(|folder| folder.name != "src");
    let owners: Vec<usize> =
        above_code.filter(|node| node.could_be_a_person()).map(|node| node.depth).collect();
    let people: Vec<&&Node> = level.iter().filter(|node| node.could_be_a_person()).collect();
    let Some(&owner) = owners.last() else {
        let is_one_project =
            people.is_empty() && level.iter().filter(|node| node.is_folder).count() < 2;
        return (
            if is_one_project && !level.is_empty() { fork.saturating_sub(1) } else { fork },
            None,
        );
    };
    let is_in_code = around.iter().any(|folder| folder.name == "src");
    let candidates = level.iter().filter(|node| node.is_folder || node.could_be_a_person());
    let programs: Vec<&&Node> = candidates
        .filter(|node| node.has_functions(download))
        .take(MOST_PARTS_OF_A_PROJECT)
        .collect();
    let has_folders = people.iter().all(|node| node.is_folder);
    if is_in_code || (people.len() < 2 && programs.len() < 2) {
        (owners[0], Some(owner).filter(|&last| last != owners[0]))
    } else if programs.len() == MOST_PARTS_OF_A_PROJECT
        || programs.iter().filter(|node| node.could_be_a_person()).count() > 1
        || (has_folders && people.len() > MOST_PARTS_OF_A_PROJECT)
    {
        (fork, None)
    } else if programs.is_empty() && around[owner].has_its_own_program() {
        (owner, None)
    } else {
        (owner, Some(fork))
    }
}

/// What seem to be students may be sections, each with its students inside.
fn depth_inside_groups(students: &[&Node], download: &Download) -> Option<usize> {
    let mut groups = Vec::new();
    for student in students {
        let people = student.people_inside();
        let Some(person) = people.first() else { continue };
        let folders = people.iter().filter(|person| person.is_folder).count();
        let looks_like_a_group =
            !student.could_be_a_person() || (students.len() == 1 && folders > 1);
        let mut programs = people.iter().filter(|person| person.has_functions(download));
        let has_several_programs = people.len() > 1 && programs.nth(1).is_some();
        let is_large = has_several_programs && people.len() > MOST_PARTS_OF_A_PROJECT;
        if (looks_like_a_group || is_large) && !student.has_its_own_program() {
            return Some(person.depth);
        }
        groups.extend(has_several_programs.then_some(person.depth));
    }
    let plain_students = students.iter().filter(|student| student.has_its_own_program()).count();
    groups.first().copied().filter(|_| groups.len() > plain_students)
}

/// Without a `layout`, a loose program beside the students' folders is a student's too.
fn read_at(entries: &[Entry], layout: Option<Layout>, depth: usize) -> Reading {
    let is_deep_enough =
        |entry: &&Entry| entry.path.len() > depth && !entry.path[depth].starts_with('.');
    let has_folders = entries.iter().filter(is_deep_enough).any(|entry| entry.has_folder_at(depth));
    let chosen = layout.unwrap_or(if has_folders { Layout::Folders } else { Layout::Files });
    let mut claims = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| is_deep_enough(entry)) {
        let name = &entry.path[depth];
        let is_plain_folder = entry.has_folder_at(depth) && !entry::is_zip(name);
        let student = if is_plain_folder { name } else { entry::stem(name) };
        let is_work = entry.is_program() || entry::is_other_archive(name);
        let is_a_students = match (chosen, entry.has_folder_at(depth)) {
            (Layout::Files, true) => !is_plain_folder,
            (Layout::Files, false) => is_work || !(is_common(student) || entry::is_picture(name)),
            (_, true) => true,
            (_, false) => {
                is_work && !is_common(student) && (layout.is_none() || !entry.is_program())
            }
        };
        let above = &entry.path[..depth];
        if is_a_students
            && entry.kind != Kind::Unsafe
            && !above.iter().any(|name| name == TEAMS_NOT_HANDED_IN)
        {
            let path = entry.path[depth + usize::from(is_plain_folder)..].to_vec();
            let attempt = path.iter().find_map(|name| name.strip_prefix("Version ")?.parse().ok());
            let key = [above, &[student.to_owned()]].concat().join("/");
            claims.push(Claim { entry: index, key, path, attempt, ..Claim::default() });
        }
    }
    name_students(&mut claims);
    Reading { layout: chosen, depth, claims }
}

/// A student's name is their folder's, with as much of its path as tells them from all others.
fn name_students(claims: &mut [Claim]) {
    let ends = |key: &str| -> Vec<String> {
        let starts = key.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        starts.map(|start| key[start..].to_owned()).collect()
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    let keys: BTreeSet<&String> = claims.iter().map(|claim| &claim.key).collect();
    for end in keys.into_iter().flat_map(|key| ends(key)) {
        *uses.entry(end).or_default() += 1;
    }
    for claim in claims {
        claim.student =
            ends(&claim.key).into_iter().find(|end| uses[end] == 1).unwrap_or(claim.key.clone());
    }
}
