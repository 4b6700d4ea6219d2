//! The class's roster: which typed names mean which student.

pub(crate) mod current;
pub(crate) mod file;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use ttt_protocol::class_list::{NameIndex, Person, login_key};
use ttt_protocol::{BadName, Name};
use unicode_normalization::UnicodeNormalization;

use crate::hub::dismissal::Dismissal;

const MAX_NAME_CHARS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Student {
    /// What others see. No two students share it.
    pub name: Name,
    pub id: Option<String>,
    pub login: Option<String>,
}

/// The maps and the index lead to positions in `students`.
#[derive(Default)]
pub(crate) struct Roster {
    students: Vec<Student>,
    by_shown_name: HashMap<String, usize>,
    by_id: HashMap<String, BTreeSet<usize>>,
    index: NameIndex,
}

impl Roster {
    /// Every name must pass [`shortened`].
    fn new(people: Vec<Person>) -> Result<Roster, BadName> {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for person in &people {
            *uses.entry(shortened(&person.full_name, "")?.folded()).or_default() += 1;
        }
        let mut roster = Roster::default();
        for mut person in people {
            let mut name = shortened(&person.full_name, "")?;
            if uses[&name.folded()] > 1 {
                // With no login, namesakes can give their ID.
                if person.logins.is_empty() {
                    person.logins.extend(person.ids.first().cloned());
                }
                if let Some(login) = person.logins.first() {
                    let login: String = login_key(login).chars().take(MAX_NAME_CHARS / 2).collect();
                    name = shortened(&person.full_name, &format!(" ({login})"))?;
                }
            }
            roster.add(name, &person);
        }
        Ok(roster)
    }

    fn add(&mut self, wanted: Name, person: &Person) {
        let position = self.students.len();
        let mut name = wanted.clone();
        // Past a few namesakes, trying every number from 2 would be too slow.
        for number in (2..10).chain(position as u64..) {
            if !self.by_shown_name.contains_key(&name.folded()) {
                break;
            }
            name = wanted.numbered(number);
        }
        self.by_shown_name.insert(name.folded(), position);
        self.index.add(person);
        let id = person.ids.first().cloned();
        if let Some(id) = &id {
            self.by_id.entry(id.clone()).or_default().insert(position);
        }
        self.students.push(Student { name, id, login: person.logins.first().cloned() });
    }

    pub(crate) fn students(&self) -> &[Student] {
        &self.students
    }

    pub(crate) fn find(&self, typed: &Name) -> Result<&Student, Dismissal> {
        if let Some(&position) = self.by_shown_name.get(&typed.folded()) {
            return Ok(&self.students[position]);
        }
        let mut found = self.index.with_login(typed.as_str());
        if found.is_empty() {
            found = self.index.with_name(typed.as_str());
        }
        // A namesake is shown with a login in brackets, and that may be on an earlier roster.
        if let Some((_, login)) =
            typed.as_str().strip_suffix(')').and_then(|it| it.rsplit_once('('))
            && found.is_empty()
        {
            found = self.with_id_or_login(Some(login), Some(login));
        }
        self.only(&found).ok_or(if found.is_empty() {
            Dismissal::NotOnRoster
        } else {
            Dismissal::Namesakes
        })
    }

    /// The student who stood so on an earlier roster, perhaps under another name.
    pub(crate) fn find_again(&self, earlier: &Student) -> Option<&Student> {
        self.only(&self.with_id_or_login(earlier.id.as_deref(), earlier.login.as_deref()))
    }

    fn with_id_or_login(&self, id: Option<&str>, login: Option<&str>) -> BTreeSet<usize> {
        let by_id = id.and_then(|id| self.by_id.get(id)).cloned();
        by_id.or(login.map(|login| self.index.with_login(login))).unwrap_or_default()
    }

    fn only(&self, found: &BTreeSet<usize>) -> Option<&Student> {
        found.first().filter(|_| found.len() == 1).map(|&position| &self.students[position])
    }
}

/// The name, cut so that it fits with `ending` after it.
fn shortened(full_name: &str, ending: &str) -> Result<Name, BadName> {
    let length = MAX_NAME_CHARS - ending.chars().count();
    let start: String = full_name.nfc().take(length).collect();
    format!("{}{ending}", start.trim_end()).parse()
}
