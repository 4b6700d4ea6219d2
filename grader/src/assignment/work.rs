//! What is known of a student's file once it has loaded. It stays the same while the parts are marked.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::handout::{Assignment, Part};
use super::object::Builder;
use super::program::Program;
use crate::run::SourceFile;
use crate::run::runner::Loaded;
use crate::run::timer::Limit;

/// The longer time is for a program that waits, and for a system that cannot measure running.
pub(super) const TIME_FOR_A_CALL: Limit =
    Limit { time: Duration::from_secs(10), running: Duration::from_secs(2) };

/// How a file is marked, beyond what its assignment says.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    /// How long a search may think about one move.
    pub timeout: Duration,
    /// A search stops here, so that the other checks fit into the budget too.
    pub end_of_searching: Option<Instant>,
    /// Whether boards are drawn with `+`, `-` and `|`.
    pub ascii: bool,
}

pub(super) struct Work<'a> {
    pub assignment: &'a Assignment,
    pub source: &'a SourceFile,
    pub conditions: Conditions,
    pub loaded: Loaded,
    /// For a board that is an object.
    pub builder: Option<Builder<'a>>,
}

impl<'a> Work<'a> {
    pub(super) fn load(
        program: &mut dyn Program,
        assignment: &'a Assignment,
        source: &'a SourceFile,
        conditions: Conditions,
    ) -> Result<Work<'a>> {
        let loaded = program.list_functions()?;
        let found = Builder::find(program, assignment, &loaded.functions, TIME_FOR_A_CALL);
        let builder = match &loaded.failed_import {
            Some(cause) => found.map_err(|_| failed_import(cause))?,
            None => found?,
        };
        Ok(Work { assignment, source, conditions, loaded, builder })
    }

    /// Whether the part's function is as the starter had it, and so is each helper that it calls.
    pub(super) fn is_untouched(&self, part: &Part) -> bool {
        let starter = &self.assignment.starter;
        let mut helpers = starter.functions();
        helpers.retain(|function| {
            !self.assignment.parts.iter().any(|part| part.has_name(&function.name))
        });
        let mut seen = HashSet::new();
        let mut names = vec![part.name()];
        while let Some(name) = names.pop() {
            let Some(body) = starter.tokens_of(name) else { return false };
            if self.source.tokens_of(name) != Some(body) {
                return false;
            }
            for helper in &helpers {
                if body.contains(&helper.name) && seen.insert(&helper.name) {
                    names.push(&helper.name);
                }
            }
        }
        true
    }
}

/// The fault may be the student's or this machine's, so there is no score.
pub(super) fn failed_import(cause: &str) -> anyhow::Error {
    anyhow!(
        "an import fails on this machine ({cause}), so there is no score; correct the import or take \
         it out, or if the course allows that module, install it and mark the file again"
    )
}
