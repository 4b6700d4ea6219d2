//! One way to read a download: which student each file would belong to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ttt_protocol::Text;
use ttt_screen::counted;

use crate::entry::{Entry, Kind};

const NAMES_SHOWN: usize = 4;

/// How the files of a download are named.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    Folders,
    Files,
}

/// Says that one entry is one student's.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub entry: usize,
    /// It is the same for all of one student's files, and for nobody else's.
    pub key: String,
    pub student: String,
    pub id: String,
    /// It is `None` where the download does not tell.
    pub late: Option<bool>,
    /// The name that the course's system gave the file, or the student's folder.
    pub download_name: String,
    /// The file's path among the student's own. It is empty for their folder, and for a receipt.
    pub path: Vec<String>,
    /// Of one student's attempts, only the greatest counts. A file with none is in all of them.
    pub attempt: Option<u64>,
    /// Of two files with one path, only the greater counts.
    pub upload: u64,
    /// Why it is not known which of the student's files count.
    pub doubt: Option<&'static str>,
}

impl Claim {
    pub(super) fn new(student: &str, id: &str, file: &str) -> Claim {
        let key = format!("{student}/{id}");
        Claim {
            key,
            student: student.into(),
            id: id.into(),
            path: vec![file.into()],
            ..Claim::default()
        }
    }
}

pub struct Reading {
    pub layout: Layout,
    /// How many folders lie above the names that tell the students.
    pub(super) depth: usize,
    pub claims: Vec<Claim>,
}

impl Reading {
    pub(super) fn keys(&self) -> BTreeMap<&String, &Claim> {
        self.claims.iter().map(|claim| (&claim.key, claim)).collect()
    }

    fn folder<'a>(&self, claim: &Claim, entries: &'a [Entry]) -> &'a [String] {
        &entries[claim.entry].path[..self.depth]
    }

    /// The folders that the students are in.
    pub(super) fn folders<'a>(&self, entries: &'a [Entry]) -> BTreeSet<&'a [String]> {
        self.claims.iter().map(|claim| self.folder(claim, entries)).collect()
    }

    pub(super) fn gives_one_id_to_two_names(&self) -> bool {
        let mut ids = HashSet::new();
        self.keys().values().any(|claim| !claim.id.is_empty() && !ids.insert(&claim.id))
    }

    /// About how many people have a program or a folder that this reading gives to nobody.
    pub(super) fn count_strangers(&self, entries: &[Entry]) -> usize {
        let claimed: HashSet<usize> = self.claims.iter().map(|claim| claim.entry).collect();
        let folders = self.folders(entries);
        let mut owners = HashSet::new();
        for (index, entry) in entries.iter().enumerate() {
            let folder = &entry.path[..entry.path.len() - 1];
            let is_elsewhere = || !folders.iter().any(|other| other.starts_with(folder));
            if !claimed.contains(&index)
                && entry.kind == Kind::File
                && (entry.is_program() || is_elsewhere())
            {
                owners.insert(&entry.path[..entry.path.len().min(self.depth + 1)]);
            }
        }
        owners.len()
    }

    pub(super) fn student_in_two_folders(&self, entries: &[Entry]) -> Option<(Text, Text, Text)> {
        let mut first_folders = HashMap::new();
        self.claims.iter().find_map(|claim| {
            let folder = self.folder(claim, entries);
            let first = *first_folders.entry(&claim.key).or_insert(folder);
            (first != folder).then(|| {
                (claim.student.clone().into(), first.join("/").into(), folder.join("/").into())
            })
        })
    }

    fn describe(&self) -> Text {
        let students = self.keys();
        let mut names: Vec<&str> =
            students.values().take(NAMES_SHOWN).map(|claim| &claim.student[..]).collect();
        if students.len() > NAMES_SHOWN {
            names.push("…");
        }
        let depth = match self.layout {
            Layout::Folders | Layout::Files => format!(" --depth {}", self.depth),
            _ => String::new(),
        };
        let count = counted(students.len(), "student");
        format!("  --layout {}{depth}   gives {count}: {}", self.layout, names.join(", ")).into()
    }
}

pub(super) fn ask(readings: &[Reading; 2]) -> anyhow::Error {
    let [first, second] = readings.each_ref().map(Reading::describe);
    anyhow::anyhow!(
        "it can be read in two ways, so nothing was graded. Add the flags of the right one:\n\
         {first}\n{second}\nWith --list you see whose each file would be."
    )
}
