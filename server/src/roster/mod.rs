//! The class's roster: which typed names mean which student.

#[cfg(feature = "standalone")]
pub(crate) mod file;
#[cfg(all(test, feature = "standalone"))]
mod tests;

use std::collections::{BTreeSet, HashMap};

use ttt_protocol::{BadName, Name};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::hub::dismissal::Dismissal;

const MAX_NAME_CHARS: usize = 32;

/// One student, as the file gives them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RosterRow {
    /// First name first.
    pub full_name: String,
    pub id: Option<String>,
    /// The login, and the e-mail address, where there are any.
    pub logins: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Student {
    /// What others see. No two students share it.
    pub name: Name,
    pub id: Option<String>,
}

/// Each map leads to positions in `students`.
#[derive(Default)]
pub(crate) struct Roster {
    students: Vec<Student>,
    by_shown_name: HashMap<String, usize>,
    by_login: HashMap<String, BTreeSet<usize>>,
    by_full_name: HashMap<String, BTreeSet<usize>>,
}

impl Roster {
    /// Every row's name must pass [`shortened`].
    pub(crate) fn new(rows: Vec<RosterRow>) -> Result<Roster, BadName> {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for row in &rows {
            *uses.entry(shortened(&row.full_name, "")?.folded()).or_default() += 1;
        }
        let mut roster = Roster::default();
        for mut row in rows {
            let mut name = shortened(&row.full_name, "")?;
            if uses[&name.folded()] > 1 {
                // With no login, namesakes can give their ID.
                if row.logins.is_empty() {
                    row.logins.extend(row.id.clone());
                }
                if let Some(login) = row.logins.first() {
                    let login: String = login_key(login).chars().take(MAX_NAME_CHARS / 2).collect();
                    name = shortened(&row.full_name, &format!(" ({login})"))?;
                }
            }
            roster.add(name, row);
        }
        Ok(roster)
    }

    fn add(&mut self, wanted: Name, row: RosterRow) {
        let index = self.students.len();
        let mut name = wanted.clone();
        // Past a few namesakes, trying every number from 2 would be too slow.
        for number in (2..10).chain(index as u64..) {
            if !self.by_shown_name.contains_key(&name.folded()) {
                break;
            }
            name = wanted.numbered(number);
        }
        self.by_shown_name.insert(name.folded(), index);
        for login in &row.logins {
            self.by_login.entry(login_key(login)).or_default().insert(index);
        }
        // Any word may be where the last name begins, so each is tried at the front.
        let mut words: Vec<&str> = row.full_name.split_whitespace().take(10).collect();
        let mut keys = vec![name_key(name.as_str())];
        for _ in 0..words.len() {
            keys.push(name_key(&words.concat()));
            words.rotate_left(1);
        }
        for key in keys {
            self.by_full_name.entry(key).or_default().insert(index);
        }
        self.students.push(Student { name, id: row.id });
    }

    pub(crate) fn students(&self) -> &[Student] {
        &self.students
    }

    pub(crate) fn find(&self, typed: &Name) -> Result<&Student, Dismissal> {
        if let Some(&index) = self.by_shown_name.get(&typed.folded()) {
            return Ok(&self.students[index]);
        }
        let by_login = self.by_login.get(&login_key(typed.as_str()));
        let found = by_login.or(self.by_full_name.get(&name_key(typed.as_str())));
        match found.map(|found| (found.first(), found.len())) {
            Some((Some(&index), 1)) => Ok(&self.students[index]),
            Some(_) => Err(Dismissal::Namesakes),
            None => Err(Dismissal::NotOnRoster),
        }
    }
}

/// The name, cut so that it fits with `ending` after it.
fn shortened(full_name: &str, ending: &str) -> Result<Name, BadName> {
    let length = MAX_NAME_CHARS - ending.chars().count();
    let start: String = full_name.nfc().take(length).collect();
    format!("{}{ending}", start.trim_end()).parse()
}

/// Lower case, with no accents.
fn plain(text: &str) -> String {
    let letters: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let mut letters = letters.to_lowercase();
    // Unicode does not split these letters into a plain one and an accent.
    let special = [
        ("ß", "ss"),
        ("æ", "ae"),
        ("œ", "oe"),
        ("ø", "o"),
        ("ł", "l"),
        ("đ", "d"),
        ("ı", "i"),
        ("ς", "σ"),
    ];
    for (letter, typed) in special {
        letters = letters.replace(letter, typed);
    }
    letters
}

fn name_key(text: &str) -> String {
    plain(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

fn login_key(text: &str) -> String {
    plain(text.split('@').next().unwrap_or_default().trim())
}
