//! Which students a written name fits.

use std::collections::{BTreeSet, HashMap};

use crate::keys::{login_key, name_key};
use crate::person::Person;

const MAX_WORDS: usize = 10;
const SUFFIXES: [&str; 5] = ["jr", "sr", "ii", "iii", "iv"];
/// A name that was cut to fit in 32 characters still has this many letters.
const LETTERS_OF_A_CUT_NAME: usize = 22;

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == ',' || c == '_').map(name_key);
    words.filter(|word| !word.is_empty()).take(MAX_WORDS).collect()
}

/// Any word may be where the last name begins, so each is tried at the front.
fn rotations(words: &[String]) -> Vec<Vec<String>> {
    (0..words.len()).map(|at| [&words[at..], &words[..at]].concat()).collect()
}

/// The first name and the last, without `Jr.` and the like.
fn ends(words: &[String]) -> Option<(String, String)> {
    let mut names = words.iter().filter(|word| !SUFFIXES.contains(&word.as_str()));
    Some((names.next()?.clone(), names.next_back()?.clone()))
}

fn start(key: &str) -> Option<String> {
    let start: String = key.chars().take(LETTERS_OF_A_CUT_NAME).collect();
    (start.chars().count() == LETTERS_OF_A_CUT_NAME).then_some(start)
}

/// Each answer is a set of positions, in the order in which the people were added.
#[derive(Default)]
pub struct NameIndex {
    words: Vec<Vec<String>>,
    by_login: HashMap<String, BTreeSet<usize>>,
    by_full_name: HashMap<String, BTreeSet<usize>>,
    by_ends: HashMap<(String, String), BTreeSet<usize>>,
    by_start: HashMap<String, BTreeSet<usize>>,
}

impl NameIndex {
    pub fn add(&mut self, person: &Person) {
        let position = self.words.len();
        for login in &person.logins {
            self.by_login.entry(login_key(login)).or_default().insert(position);
        }
        let words = words(&person.full_name);
        for key in rotations(&words).iter().map(|words| words.concat()) {
            if let Some(start) = start(&key).filter(|_| person.full_name.chars().count() > 32) {
                self.by_start.entry(start).or_default().insert(position);
            }
            self.by_full_name.entry(key).or_default().insert(position);
        }
        if let Some(ends) = ends(&words) {
            self.by_ends.entry(ends).or_default().insert(position);
        }
        self.words.push(words);
    }

    pub fn with_login(&self, login: &str) -> BTreeSet<usize> {
        self.by_login.get(&login_key(login)).cloned().unwrap_or_default()
    }

    /// The whole name, in either order.
    pub fn with_full_name(&self, name: &str) -> BTreeSet<usize> {
        self.by_full_name.get(&name_key(name)).cloned().unwrap_or_default()
    }

    /// Failing the whole name, one without middle names or `Jr.`, or the start of a very long one.
    pub fn with_name(&self, name: &str) -> BTreeSet<usize> {
        let mut found = self.with_full_name(name);
        if !found.is_empty() {
            return found;
        }
        for written in rotations(&words(name)) {
            let candidates = ends(&written).and_then(|ends| self.by_ends.get(&ends));
            let has_them_all = |&&at: &&usize| written.iter().all(|it| self.words[at].contains(it));
            found.extend(candidates.into_iter().flatten().filter(has_them_all));
        }
        let key = name_key(name);
        let candidates = start(&key).and_then(|start| self.by_start.get(&start));
        let starts_so = |&&at: &&usize| {
            rotations(&self.words[at]).iter().any(|it| it.concat().starts_with(&key))
        };
        found.extend(candidates.into_iter().flatten().filter(starts_so));
        found
    }
}
