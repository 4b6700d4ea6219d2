//! The flags that several commands share.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ttt_grader::ai::{DEFAULT_TIMEOUT, ProgramOptions};
use ttt_grader::assignment::{self, Assignment};
use ttt_protocol::parse_duration;

pub(super) const SIDES: &[&str] = &["first", "second", "both"];

/// Reads one of these words into one of the grader's enums.
pub(super) fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Debug> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).map(|word| word.parse().expect("each word names a value"))
}

#[derive(clap::Args)]
pub(crate) struct AssignmentFlags {
    /// Mark every function of this assignment: java-lab, python-lab, cs50, or an assignment's file
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// A total such as 10, or a list such as initBoard=2,moveAI=4 [default: the assignment's own]
    #[arg(long, value_name = "POINTS", requires = "assignment", allow_hyphen_values = true)]
    points: Option<String>,
}

impl AssignmentFlags {
    pub(crate) fn read(&self) -> Result<Option<Assignment>> {
        let Some(name) = &self.assignment else { return Ok(None) };
        let mut assignment = find_assignment(name)?;
        if let Some(points) = &self.points {
            assignment::set_points(&mut assignment, points).map_err(anyhow::Error::msg)?;
        }
        Ok(Some(assignment))
    }
}

pub(crate) fn find_assignment(name_or_path: &str) -> Result<Assignment> {
    assignment::find(name_or_path).map_err(anyhow::Error::msg)
}

#[derive(clap::Args)]
pub(crate) struct ProgramFlags {
    /// How long the program may think about one move
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = parse_duration)]
    timeout: Duration,
    /// A few lines that fit ttt's functions to your course's starter code
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    adapter: Option<PathBuf>,
    /// A .java, .py or .ipynb file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,
    /// Any other program: it reads "X...O...X O 3" and answers "move 0 1"
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl ProgramFlags {
    pub(crate) fn options(&self) -> ProgramOptions {
        ProgramOptions {
            timeout: self.timeout,
            adapter: self.adapter.clone(),
            file: self.file.clone(),
            command: self.command.clone(),
        }
    }
}
