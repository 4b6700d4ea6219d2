//! Finds each student of the sheet in the export. No score lands on a guess.

use std::collections::{BTreeSet, HashMap};

use ttt_protocol::class_list::NameIndex;

use super::export::{Export, System};
use crate::class::sheet::{Sheet, id_key};

/// For each row of the sheet, a position among the export's students, or why there is none.
pub(super) fn match_rows(sheet: &Sheet, export: &Export) -> Vec<Result<usize, String>> {
    let mut names = NameIndex::default();
    let mut ids: HashMap<&str, BTreeSet<usize>> = HashMap::new();
    for (position, (_, person)) in export.students.iter().enumerate() {
        names.add(person);
        for id in person.ids.iter().filter(|_| export.system != System::Other) {
            ids.entry(id_key(id)).or_default().insert(position);
        }
    }
    let by_id = |row: usize| {
        let id = sheet.cell(row, "id");
        let is_number = id.chars().all(|letter| letter.is_ascii_digit());
        let mut found =
            ids.get(id_key(&id)).filter(|_| !id.is_empty()).cloned().unwrap_or_default();
        // Canvas has two kinds of ID, and only the first is in a submission's name.
        let is_first = |&at: &usize| id_key(&export.students[at].1.ids[0]) == id_key(&id);
        if found.iter().any(is_first) {
            found.retain(is_first);
        }
        let could_be_a_login = !is_number || (!id.is_empty() && export.system != System::Other);
        if could_be_a_login && found.is_empty() {
            found = names.with_login(&id);
        }
        found
    };
    let do_ids_work = (0..sheet.len()).any(|row| !by_id(row).is_empty());
    let find = |row: usize| {
        let (by_id, by_name) = (by_id(row), by_name(&names, &sheet.cell(row, "student")));
        let found: Vec<usize> = match (by_id.is_empty(), by_name.is_empty()) {
            (true, true) => return Err("is not in the export".to_owned()),
            (true, false) if do_ids_work && !sheet.cell(row, "id").is_empty() => {
                return Err("has another ID than the student of that name in the export".into());
            }
            (true, false) => by_name.into_iter().collect(),
            (false, true) => by_id.into_iter().collect(),
            (false, false) => by_id.intersection(&by_name).copied().collect(),
        };
        match found[..] {
            [only] => Ok(only),
            [] => Err("has the ID of one student in the export, and the name of another".into()),
            _ => Err(format!("fits {} students in the export", found.len())),
        }
    };
    let mut matches: Vec<Result<usize, String>> = (0..sheet.len()).map(find).collect();
    let mut uses = vec![0; export.students.len()];
    matches.iter().flatten().for_each(|&student| uses[student] += 1);
    for found in &mut matches {
        if found.as_ref().is_ok_and(|&student| uses[student] > 1) {
            *found = Err("fits the same student as another row of the sheet".into());
        }
    }
    matches
}

/// The name may be a folder's: `Section A/ann`, Sakai's `Lee, Ann(alee)` or ILIAS's `Lee_Ann_alee_6123`.
fn by_name(names: &NameIndex, written: &str) -> BTreeSet<usize> {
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
