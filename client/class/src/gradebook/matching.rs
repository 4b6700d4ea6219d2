//! Finds each student of the sheet in the export. No score lands on a guess.

use std::collections::{BTreeSet, HashMap};

use ttt_sheets::{NameIndex, name_key};

use super::export::{Export, System};
use crate::sheet::{MOODLE_FOLDER, Sheet, id_key};

/// Positions among the export's students.
type Students = BTreeSet<usize>;

/// For each row of the sheet, its student, or a group's members, or why there are none.
pub(super) fn match_rows(sheet: &Sheet, export: &Export) -> Vec<Result<Students, String>> {
    let matcher = Matcher::new(sheet, export);
    let do_ids_work = (0..sheet.len()).any(|row| !matcher.by_id(row).is_empty());
    let mut matches: Vec<_> = (0..sheet.len()).map(|row| matcher.find(row, do_ids_work)).collect();
    // A member's own row comes before their group's.
    let alone = matches.iter().flatten().filter(|students| students.len() == 1);
    let with_own_row: Students = alone.flatten().copied().collect();
    for group in matches.iter_mut().flatten().filter(|students| students.len() > 1) {
        group.retain(|student| !with_own_row.contains(student));
    }
    let mut uses = vec![0; export.students.len()];
    for &student in matches.iter().flatten().flatten() {
        uses[student] += 1;
    }
    for found in &mut matches {
        if found.iter().flatten().any(|&student| uses[student] > 1) {
            *found = Err("fits the same student as another row of the sheet".into());
        }
    }
    matches
}

/// Canvas names a group's file after the group, with the ID of just one member.
pub(super) fn may_be_a_canvas_group(
    sheet: &Sheet,
    row: usize,
    export: &Export,
    student: usize,
) -> bool {
    let person = &export.students[student].1;
    let mut names = NameIndex::default();
    names.add(person);
    let name = sheet.cell(row, "student");
    export.system == System::Canvas
        && !sheet.cell(row, "download_name").is_empty()
        && by_folder_name(&names, &name).is_empty()
}

struct Matcher<'a> {
    sheet: &'a Sheet,
    export: &'a Export<'a>,
    names: NameIndex,
    /// These two are by `id_key`, because a spreadsheet drops the zeros of a number.
    ids: HashMap<&'a str, Students>,
    numbers_as_logins: HashMap<&'a str, Students>,
    groups: HashMap<String, Students>,
    /// Moodle has put the group before each member's name, as in `Team Red-Ann Lee`.
    do_names_have_groups: bool,
}

impl<'a> Matcher<'a> {
    fn new(sheet: &'a Sheet, export: &'a Export) -> Matcher<'a> {
        let has_hyphen = |row| sheet.cell(row, "student").contains('-');
        let mut matcher = Matcher {
            sheet,
            export,
            names: NameIndex::default(),
            ids: HashMap::new(),
            numbers_as_logins: HashMap::new(),
            groups: HashMap::new(),
            do_names_have_groups: sheet.len() > 1 && (0..sheet.len()).all(has_hyphen),
        };
        for (position, (_, person)) in export.students.iter().enumerate() {
            matcher.names.add(person);
            if export.system != System::Other {
                for id in &person.ids {
                    matcher.ids.entry(id_key(id)).or_default().insert(position);
                }
            }
            for login in person.logins.iter().filter(|login| is_number(login)) {
                matcher.numbers_as_logins.entry(id_key(login)).or_default().insert(position);
            }
        }
        for (position, group) in export.groups().into_iter().enumerate() {
            matcher.groups.entry(name_key(group)).or_default().insert(position);
        }
        matcher.groups.remove("");
        matcher
    }

    fn find(&self, row: usize, do_ids_work: bool) -> Result<Students, String> {
        let name = self.sheet.cell(row, "student");
        let by_name = self.by_name(&name);
        // The number in a group's folder is the group's, and no participant's.
        if by_name.is_empty()
            && let Some(members) = self.groups.get(&name_key(&name))
        {
            let has_no_number = self.sheet.cell(row, "id").is_empty()
                && self.sheet.cell(row, "download_name").contains(MOODLE_FOLDER);
            if has_no_number && members.len() > 1 {
                return Err("is shared by all who are in no group, so it is not known whose work it is; write that student's name in its row".into());
            }
            return Ok(members.clone());
        }
        let by_id = self.by_id(row);
        let found = match (by_id.is_empty(), by_name.is_empty()) {
            (true, true) => return Err("is not in the export".into()),
            (true, false) if do_ids_work && !self.sheet.cell(row, "id").is_empty() => {
                return Err("has another ID than the student of that name in the export".into());
            }
            (true, false) => by_name,
            (false, true) if !by_id.iter().all(|&student| self.could_be_called(student, &name)) => {
                return Err(
                    "has the number of a participant with another name, so it may be a group, which needs the grading worksheet with its column Group"
                        .into(),
                );
            }
            (false, true) => by_id,
            (false, false) => &by_id & &by_name,
        };
        match found.len() {
            1 => Ok(found),
            0 => Err("has the ID of one student in the export, and the name of another".into()),
            count => Err(format!("fits {count} students in the export")),
        }
    }

    /// Only Moodle numbers its groups as it does its students. So there an ID is not enough, unless
    /// the names are hidden, or one has all the words of the other.
    fn could_be_called(&self, student: usize, name: &str) -> bool {
        if self.export.system != System::MoodleWorksheet {
            return true;
        }
        let (row, person) = &self.export.students[student];
        let participant = name_key(row.cell(0).trim_end_matches(char::is_numeric));
        let is_hidden = ["participant", &participant].contains(&name_key(name).as_str());
        let own_words = words(&person.full_name);
        let written_words = words(name);
        is_hidden
            || written_words.iter().all(|word| own_words.contains(word))
            || own_words.iter().all(|word| written_words.contains(word))
    }

    fn by_login(&self, login: &str) -> Students {
        let mut found = self.names.with_login(login);
        // Without its zeros, a number could be that of either `0012` or `12`.
        if is_number(login) && login == id_key(login) {
            found.extend(self.numbers_as_logins.get(login).into_iter().flatten());
        }
        found
    }

    fn by_id(&self, row: usize) -> Students {
        let id = self.sheet.cell(row, "id");
        if id.is_empty() {
            return Students::new();
        }
        let mut found = self.ids.get(id_key(&id)).cloned().unwrap_or_default();
        // Canvas has two kinds of ID, and only the first is in a submission's name.
        let is_first = |&at: &usize| id_key(&self.export.students[at].1.ids[0]) == id_key(&id);
        if found.iter().any(is_first) {
            found.retain(is_first);
        }
        let could_be_a_login = !is_number(&id) || self.export.system != System::Other;
        if could_be_a_login && found.is_empty() { self.by_login(&id) } else { found }
    }

    fn by_name(&self, written: &str) -> Students {
        let mut found = &self.by_login(written) | &by_folder_name(&self.names, written);
        for (hyphen, _) in written.match_indices('-') {
            let is_group = self.groups.contains_key(&name_key(&written[..hyphen]));
            if found.is_empty() && (is_group || self.do_names_have_groups) {
                found = self.names.with_full_name(&written[hyphen + 1..]);
            }
        }
        found
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_digit())
}

/// Those of more than one letter.
fn words(name: &str) -> Vec<String> {
    name.split([' ', '-']).map(name_key).filter(|word| word.len() > 1).collect()
}

/// The name may be a folder's: `Section A/ann`, Sakai's `Lee, Ann(alee)` or ILIAS's `Lee_Ann_alee_6123`.
fn by_folder_name(names: &NameIndex, written: &str) -> Students {
    let written = written.rsplit('/').next().unwrap_or_default();
    let sakai = written.strip_suffix(')').and_then(|start| start.rsplit_once('('));
    let ilias = written.rsplit_once('_').filter(|(_, id)| id.parse::<u64>().is_ok());
    let ilias =
        ilias.and_then(|(start, _)| start.rsplit_once('_')).filter(|(name, _)| name.contains('_'));
    let mut found = &names.with_login(written) | &names.with_name(written);
    if let Some((name, login)) = sakai.or(ilias).filter(|_| found.is_empty()) {
        found = names.with_login(login);
        if found.is_empty() {
            found = names.with_name(name);
        }
    }
    found
}
