//! A download's folders as a tree, and which names in it could be people's.

use std::collections::BTreeMap;

use super::system::{Download, is_number};
use crate::entry::{self, Entry, Kind};
use ttt_grader::run::words;

/// Courses, projects and their parts are named with these words. People are not.
const COMMON_WORDS: &str = "ai all app archive assignment assignments attachment attempt backup board \
    build class classroom code com copy course cs docs download downloads draft example exercise export \
    fall feedback file files final fri friday game grades group handed helper homework hw in index java \
    lab labs late latest lib main minimax mon monday my new notes old org out part play player project \
    py python readme resources rubric runner section semester solution source spring src starter \
    students submission submissions submitted summer tac template term test tests thursday tic tictactoe \
    toe ttt tue tuesday util utils version wed wednesday week winter work";
/// Only this many of a folder's programs are read, to see whether any has the functions.
const PROGRAMS_READ: usize = 20;

/// Such as `src`, `Lab 4` or `Section A`.
pub(super) fn is_common(name: &str) -> bool {
    let words = words(name);
    let mut long_words =
        words.iter().filter(|word| word.chars().count() > 1 || !word.is_ascii()).peekable();
    let has_common_words = long_words.peek().is_some()
        && long_words.all(|word| COMMON_WORDS.split(' ').any(|common| common == word));
    let is_version =
        name.strip_prefix(['v', 'V']).is_some_and(|rest| rest.len() < 3 && is_number(rest));
    let has_an_id =
        name.split(|letter: char| !letter.is_ascii_digit()).any(|digits| digits.len() > 4);
    (has_common_words && !has_an_id) || is_version || name.starts_with('.')
}

/// A folder, a zip or a program.
#[derive(Default)]
pub(super) struct Node<'a> {
    /// Without the ending of a zip or a program.
    pub name: &'a str,
    /// How many folders lie above it.
    pub depth: usize,
    pub is_folder: bool,
    children: BTreeMap<&'a str, Node<'a>>,
    /// The positions of the first few programs in it.
    programs: Vec<usize>,
}

impl<'a> Node<'a> {
    pub(super) fn of(entries: &'a [Entry]) -> Node<'a> {
        let mut root = Node::default();
        for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.kind != Kind::Unsafe) {
            let mut node = &mut root;
            for (depth, name) in entry.path.iter().enumerate() {
                let is_folder = entry.has_folder_at(depth);
                if name.starts_with('.') || !(is_folder || entry.is_program()) {
                    break;
                }
                let own = if is_folder && !entry::is_zip(name) { name } else { entry::stem(name) };
                let new = || Node { name: own, depth, is_folder, ..Node::default() };
                node = node.children.entry(name).or_insert_with(new);
                if entry.is_program() && node.programs.len() < PROGRAMS_READ {
                    node.programs.push(index);
                }
            }
        }
        root
    }

    pub(super) fn children(&self) -> Vec<&Node<'a>> {
        self.children.values().collect()
    }

    pub(super) fn could_be_a_person(&self) -> bool {
        !is_common(self.name)
    }

    pub(super) fn has_functions(&self, download: &Download) -> bool {
        self.programs.iter().any(|&index| (download.has_functions)(index))
    }

    /// The nearest names inside it that could be people's. A single one may be a title, so the
    /// search goes on inside that.
    pub(super) fn people_inside(&self) -> Vec<&Node<'a>> {
        let mut people = Vec::new();
        for child in self.children.values().filter(|child| child.name != "src") {
            if child.could_be_a_person() {
                people.push(child);
            } else {
                people.extend(child.people_inside());
            }
        }
        match people[..] {
            [only] => {
                Some(only.people_inside()).filter(|inside| inside.len() > 1).unwrap_or(people)
            }
            _ => people,
        }
    }

    /// Whether it has a program that no name in it could claim, such as `src/TicTacToe.java`.
    pub(super) fn has_its_own_program(&self) -> bool {
        let is_own = |child: &Node| {
            !child.could_be_a_person() && (!child.is_folder || child.has_its_own_program())
        };
        self.children.values().any(is_own)
    }
}
