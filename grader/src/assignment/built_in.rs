//! The assignments that come with ttt. They are files like any instructor's.

use std::path::Path;
use std::sync::LazyLock;

use super::file;
use super::handout::Assignment;
use crate::run::SourceFile;

pub struct BuiltIn {
    pub name: &'static str,
    /// The text of its `assignment.toml`.
    pub file: &'static str,
    starter: &'static str,
}

pub static BUILT_IN: [BuiltIn; 3] = [
    BuiltIn {
        name: "java-lab",
        file: include_str!("built_in/java-lab/assignment.toml"),
        starter: include_str!("built_in/java-lab/TicTacToe.java"),
    },
    BuiltIn {
        name: "python-lab",
        file: include_str!("built_in/python-lab/assignment.toml"),
        starter: include_str!("built_in/python-lab/tic_tac_toe.py"),
    },
    BuiltIn {
        name: "cs50",
        file: include_str!("built_in/cs50/assignment.toml"),
        starter: include_str!("built_in/cs50/tictactoe.py"),
    },
];

static ASSIGNMENTS: LazyLock<Vec<Assignment>> =
    LazyLock::new(|| BUILT_IN.iter().map(BuiltIn::assignment).collect());

impl BuiltIn {
    /// An underscore is as good as a hyphen.
    pub fn named(name: &str) -> Result<&'static BuiltIn, String> {
        let name = name.trim().replace('_', "-");
        let found = BUILT_IN.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(&name));
        let names: Vec<&str> = BUILT_IN.iter().map(|built_in| built_in.name).collect();
        found.ok_or(format!("the built-in assignments are {}", names.join(", ")))
    }

    pub fn assignment(&self) -> Assignment {
        let read_starter = |_: &str| Ok(self.starter.as_bytes().to_vec());
        file::parse(self.file.as_bytes(), &read_starter).expect("a built-in file is tested")
    }
}

/// A built-in assignment by its name, or an instructor's by the path of its file or its folder.
pub fn find(name_or_path: &str) -> Result<Assignment, String> {
    let path = Path::new(name_or_path);
    match BuiltIn::named(name_or_path) {
        Ok(built_in) => Ok(built_in.assignment()),
        Err(_) if path.is_dir() => file::read(&path.join("assignment.toml")),
        Err(_) if path.exists() => file::read(path),
        Err(names) => Err(format!("there is no file {name_or_path:?}, and {names}")),
    }
}

/// The built-in assignment that a file seems to be. One function is not enough to tell.
pub fn guess_for(file: &SourceFile) -> Option<&'static Assignment> {
    ASSIGNMENTS.iter().find(|assignment| assignment.parts_in(file) > 1)
}
