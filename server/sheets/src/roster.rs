//! The class's roster: which typed names mean which student.

use std::collections::{BTreeSet, HashMap};

use ttt_protocol::{BadName, Name};
use unicode_normalization::UnicodeNormalization;

use crate::keys::login_key;
use crate::names::NameIndex;
use crate::person::Person;

const MAX_NAME_CHARS: usize = 32;

/// Why a typed name means no student.
#[derive(Debug, thiserror::Error)]
pub enum NotFound {
    #[error("that name is not on the class's roster; give your full name or your login")]
    NotOnRoster,
    #[error("more than one student on the roster has that name; give your login")]
    Namesakes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Student {
    /// What others see. No two students share it.
    pub name: Name,
    pub id: Option<String>,
    pub login: Option<String>,
}

/// The maps and the index lead to positions in `students`.
#[derive(Default)]
pub struct Roster {
    students: Vec<Student>,
    by_shown_name: HashMap<String, usize>,
    by_id: HashMap<String, BTreeSet<usize>>,
    index: NameIndex,
}

impl Roster {
    /// Every name must pass [`shortened`].
    pub(crate) fn new(people: Vec<Person>) -> Result<Roster, BadName> {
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

    pub fn students(&self) -> &[Student] {
        &self.students
    }

    pub fn find(&self, typed: &Name) -> Result<&Student, NotFound> {
        if let Some(&position) = self.by_shown_name.get(&typed.folded()) {
            return Ok(&self.students[position]);
        }
        let mut found = self.index.with_login(typed.as_str());
        if found.is_empty() {
            found = self.index.with_name(typed.as_str());
        }
        // A namesake is shown with a login in brackets, and that may be on an earlier roster.
        if let Some((_, login)) =
            typed.as_str().strip_suffix(')').and_then(|start| start.rsplit_once('('))
            && found.is_empty()
        {
            found = self.with_id_or_login(Some(login), Some(login));
        }
        self.only(&found).ok_or(if found.is_empty() {
            NotFound::NotOnRoster
        } else {
            NotFound::Namesakes
        })
    }

    /// The student who stood so on an earlier roster, perhaps under another name.
    pub fn find_again(&self, earlier: &Student) -> Option<&Student> {
        self.only(&self.with_id_or_login(earlier.id.as_deref(), earlier.login.as_deref()))
    }

    fn with_id_or_login(&self, id: Option<&str>, login: Option<&str>) -> BTreeSet<usize> {
        let by_id = id.and_then(|id| self.by_id.get(id)).cloned();
        by_id.or(login.map(|login| self.index.with_login(login))).unwrap_or_default()
    }

    fn only(&self, found: &BTreeSet<usize>) -> Option<&Student> {
        if found.len() == 1 {
            found.first().map(|&position| &self.students[position])
        } else {
            None
        }
    }
}

/// The name, cut so that it fits with `ending` after it.
pub(crate) fn shortened(full_name: &str, ending: &str) -> Result<Name, BadName> {
    let length = MAX_NAME_CHARS - ending.chars().count();
    let start: String = full_name.nfc().take(length).collect();
    format!("{}{ending}", start.trim_end()).parse()
}
