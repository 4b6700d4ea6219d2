//! The class as the instructor sees it, and as the wall does. No student is ever sent either.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ttt_protocol::{Name, PartState, ProblemKind, Text};

use super::Classroom;
use super::student::StudentRecord;
use crate::hub::Hub;
use crate::ids::Date;

const NO_GAIN_SECONDS: Date = 10 * 60;
const MANY_UNCOMPILED: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct ClassView {
    pub totals: ClassTotals,
    /// The hands first, then those who seem stuck, then the others by name, and last those who have left.
    pub students: Vec<StudentView>,
    /// The mistake that most have now, and how many have it.
    pub common_mistake: Option<(Text, usize)>,
    /// How many recorded AIs `programs` would enter.
    pub ais: usize,
}

/// How far the class is. It has no names, so the wall may show it.
#[derive(Serialize, Deserialize)]
pub struct ClassTotals {
    pub assignment: Text,
    pub students: usize,
    /// Each function, and how many have it done.
    pub parts: Vec<(Text, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct StudentView {
    pub name: Name,
    /// It is empty while nothing is known.
    pub parts: Vec<PartState>,
    pub problem: Option<String>,
    pub hand_seconds: Option<u64>,
    pub is_stuck: bool,
    pub is_away: bool,
}

impl Hub {
    /// It is `None` on a server with no assignment.
    pub fn class(&self) -> Option<ClassView> {
        Some(self.classroom.as_ref()?.view(self.world.date(), self.recorded_ais().count()))
    }
}

impl Classroom {
    pub(crate) fn totals(&self, date: Date) -> ClassTotals {
        let mut parts: Vec<(Text, usize)> =
            self.lesson.parts.iter().map(|name| (name.clone(), 0)).collect();
        for student in self.class(date) {
            for ((_, done), &state) in parts.iter_mut().zip(&student.record.findings.parts) {
                *done += usize::from(state == PartState::Done);
            }
        }
        let students = self.class(date).count();
        ClassTotals { assignment: self.lesson.name.clone(), students, parts }
    }

    fn view(&self, date: Date, ais: usize) -> ClassView {
        let mut students = Vec::new();
        let mut mistakes: BTreeMap<&str, usize> = BTreeMap::new();
        for record in self.class(date).map(|student| &student.record) {
            let problem = record.findings.problem.as_ref();
            if let Some(mistake) = problem.filter(|one| one.kind != ProblemKind::NotWritten) {
                *mistakes.entry(mistake.words.as_str()).or_default() += 1;
            }
            students.push(StudentView {
                name: record.name.clone(),
                parts: record.findings.parts.clone(),
                problem: problem.map(ToString::to_string),
                hand_seconds: record.hand_since.map(|since| (date - since).max(0) as u64),
                is_stuck: is_stuck(record, date),
                is_away: record.left.is_some(),
            });
        }
        students.sort_by_cached_key(|student| {
            let key = student.name.folded();
            let place = self.hands.iter().position(|hand| *hand == key);
            (place.unwrap_or(usize::MAX), !student.is_stuck, student.is_away)
        });
        let common = mistakes.into_iter().max_by_key(|&(_, count)| count);
        let common_mistake = common.map(|(words, count)| (words.into(), count));
        ClassView { totals: self.totals(date), students, common_mistake, ais }
    }
}

/// Someone of whom nothing is known, as in a browser with no uploads, is not called stuck.
fn is_stuck(record: &StudentRecord, date: Date) -> bool {
    let Some(problem) = &record.findings.problem else { return false };
    let (_, gained) = record.best;
    let is_slow = date - gained >= NO_GAIN_SECONDS || record.uncompiled >= MANY_UNCOMPILED;
    record.left.is_none() && (is_slow || problem.kind == ProblemKind::NoCheck)
}
