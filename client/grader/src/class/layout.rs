//! Works out whose each file is, from the names that a course's system gives them. It touches no
//! files, and uses nothing else of ttt's, so that it can be fuzzed alone.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

/// These belong to no student, wherever they are.
const SYSTEM_FILES: [&str; 8] =
    ["__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".idea", ".vscode", ".github"];
const BUILD_FOLDERS: [&str; 5] = ["bin", "__pycache__", "venv", ".venv", "node_modules"];
const IGNORED_ENDINGS: [&str; 8] = ["class", "pyc", "png", "jpg", "jpeg", "gif", "heic", "bmp"];

/// A path that stays within its folder: no part is empty or `..`, or holds a separator.
pub(crate) type SafePath = Vec<String>;

/// A file or a folder in what was handed over.
pub(crate) struct Item {
    pub path: SafePath,
    pub is_folder: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Submission {
    pub student: String,
    pub id: String,
    pub late: bool,
    /// Each file under its own name, with its position among the items.
    pub files: BTreeMap<SafePath, usize>,
}

/// `None` if the name leads out of its folder, or is a file that a system added.
pub(crate) fn safe_path(name: &str) -> Option<SafePath> {
    let mut path = Vec::new();
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".") {
        if part.starts_with("._") || SYSTEM_FILES.contains(&part.to_lowercase().as_str()) {
            return None;
        }
        path.push(safe_part(part)?);
    }
    (!path.is_empty()).then_some(path)
}

/// Windows gives a meaning to some characters and names, and drops dots and spaces at the end.
pub(crate) fn safe_part(part: &str) -> Option<String> {
    let is_special = |letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter);
    let part: String =
        part.nfc().map(|letter| if is_special(letter) { '_' } else { letter }).collect();
    if part.trim_end_matches(['.', ' ']).is_empty() {
        return None;
    }
    let stem = part.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.trim_end_matches(char::is_numeric));
    Some(if is_device && cfg!(windows) { format!("_{part}") } else { part })
}

/// Whether a student's file is of no use for running their program.
pub(crate) fn is_ignored(path: &[String]) -> bool {
    let Some((name, folders)) = path.split_last() else { return true };
    IGNORED_ENDINGS.contains(&ending(name).as_str())
        || folders.iter().any(|it| BUILD_FOLDERS.contains(&it.as_str()))
}

pub(crate) fn ending(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What a name at the top level says.
#[derive(Default)]
struct Label {
    student: String,
    id: String,
    late: bool,
    /// The file's own name. It is empty for a folder or a receipt.
    file: String,
    /// Of one student's attempts, only the greatest counts.
    attempt: String,
    /// Of two uploads with one name, only the greater counts.
    upload: (u64, u64),
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `First Last_4427_assignsubmission_file_NAME`
fn moodle(name: &str) -> Option<Label> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once('_').unwrap_or_default().1;
    Some(Label { student: student.into(), id: id.into(), file: file.into(), ..Label::default() })
}

/// `Title_login_attempt_2026-12-01-14-05-59_NAME`. It returns the title and the login together.
fn blackboard(name: &str) -> Option<Label> {
    let (who, rest) = name.split_once("_attempt_")?;
    let (attempt, file) = rest.split_at_checked("2026-12-01-14-05-59".len())?;
    let file = file.strip_prefix('_').unwrap_or_default().into();
    attempt.split('-').all(is_number).then(|| Label {
        student: who.into(),
        attempt: attempt.into(),
        file,
        ..Label::default()
    })
}

/// `lastfirst_LATE_12001_67001_NAME-1.java`
fn canvas(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    let at = (1..parts.len().saturating_sub(2))
        .find(|&at| is_number(parts[at]) && is_number(parts[at + 1]))?;
    let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
    let mut file = parts[at + 2..].join("_");
    let mut copy = 0;
    if let Some((own, number)) =
        stem(&file).rsplit_once('-').filter(|(_, it)| is_number(it) && it.len() <= 2)
    {
        copy = number.parse().unwrap_or(0);
        file = format!("{own}{}", &file[stem(&file).len()..]);
    }
    let student = parts[..at - usize::from(late)].join("_");
    let upload = (copy, parts[at + 1].parse().unwrap_or(0));
    Some(Label { student, id: parts[at].into(), late, file, upload, ..Label::default() })
}

fn system_label(name: &str, is_folder: bool) -> Option<Label> {
    moodle(name).or_else(|| blackboard(name)).or_else(|| canvas(name).filter(|_| !is_folder))
}

/// A login and a title may both hold underscores. The title is the start that all names share.
fn blackboard_title(items: &[(usize, &[String], bool)]) -> String {
    let names: Vec<String> =
        items.iter().filter_map(|(_, path, _)| Some(blackboard(&path[0])?.student)).collect();
    let first = names.first().map_or("", String::as_str);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| names.iter().all(|name| name.starts_with(start))).unwrap_or_default().into()
}

/// How many folders lie around the students' own. A zip often has one, or the same one twice.
fn extra_folders(items: &[Item]) -> usize {
    let mut depth = 0;
    loop {
        let deeper = items.iter().filter(|item| item.path.len() > depth);
        let Some(top) = deeper.clone().next().map(|item| &item.path[depth]) else { return depth };
        let holds_all = deeper.clone().all(|item| {
            item.path[depth] == *top && (item.is_folder || item.path.len() > depth + 1)
        });
        let mut inside: Vec<&Item> = deeper.filter(|item| item.path.len() > depth + 1).collect();
        inside.dedup_by_key(|item| item.path[depth + 1].clone());
        // A class of one student looks the same, except for what is inside.
        let is_own_work = |item: &&Item| {
            let name = &item.path[depth + 1];
            let is_lone_source =
                inside.len() == 1 && ["java", "py"].contains(&ending(name).as_str());
            name == "src" || (is_lone_source && system_label(name, false).is_none())
        };
        let is_repeat = depth == 0 || inside.first().is_some_and(|item| item.path[0] == *top);
        if !holds_all
            || !is_repeat
            || inside.is_empty()
            || moodle(top).is_some()
            || inside.iter().any(is_own_work)
        {
            return depth;
        }
        depth += 1;
    }
}

/// One for each student, in the order of their names.
pub(crate) fn submissions(items: &[Item]) -> Vec<Submission> {
    let depth = extra_folders(items);
    let items: Vec<(usize, &[String], bool)> = (0..)
        .zip(items)
        .filter(|(_, item)| item.path.len() > depth)
        .map(|(index, item)| (index, &item.path[depth..], item.is_folder))
        .collect();
    let title = blackboard_title(&items);
    let mut labelled = Vec::new();
    let has_system = items
        .iter()
        .any(|(_, path, is_folder)| system_label(&path[0], *is_folder || path.len() > 1).is_some());
    for (index, path, is_folder) in items {
        let top_is_folder = is_folder || path.len() > 1;
        let label = system_label(&path[0], top_is_folder)
            .or_else(|| by_hand(&path[0], top_is_folder, has_system));
        let Some(mut label) = label else { continue };
        if !label.attempt.is_empty() {
            label.student.drain(..title.len().min(label.student.len()));
            label.id = label.student.clone();
        }
        let own_path: SafePath =
            safe_part(&label.file).into_iter().chain(path[1..].to_vec()).collect();
        labelled.push((label, (!is_folder && !is_ignored(&own_path)).then_some((own_path, index))));
    }
    labelled.sort_by(|(a, _), (b, _)| (&a.attempt, a.upload).cmp(&(&b.attempt, b.upload)));
    let mut by_student: BTreeMap<(String, String), (String, Submission)> = BTreeMap::new();
    for (Label { student, id, late, attempt, .. }, file) in labelled {
        let (latest, submission) = by_student.entry((student.clone(), id.clone())).or_default();
        if *latest != attempt {
            submission.files.clear();
            *latest = attempt;
        }
        submission.student = student;
        submission.id = id;
        submission.late |= late;
        submission.files.extend(file);
    }
    let mut submissions: Vec<Submission> =
        by_student.into_values().map(|(_, submission)| submission).collect();
    submissions.sort_by_cached_key(|submission| submission.student.to_lowercase());
    submissions
}

/// A folder, a zip or a file with the student's name. Other loose files belong to nobody.
fn by_hand(name: &str, is_folder: bool, has_system: bool) -> Option<Label> {
    if is_folder {
        return (!BUILD_FOLDERS.contains(&name))
            .then(|| Label { student: name.into(), ..Label::default() });
    }
    let is_program = ["java", "py", "zip"].contains(&ending(name).as_str());
    let is_note = ["readme", "index", ""].contains(&stem(name).to_lowercase().as_str())
        || is_ignored(&[name.into()]);
    (is_program || !(has_system || is_note)).then(|| Label {
        student: stem(name).into(),
        file: name.into(),
        ..Label::default()
    })
}
