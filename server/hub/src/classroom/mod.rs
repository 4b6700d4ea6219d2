//! The coding hour: each student's progress, hand and recorded AI. It knows a student by name, and
//! nothing of games. `visit/working.rs` connects it to the rest of the hub.

mod ais;
mod hands;
mod student;
pub mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use ttt_protocol::{Findings, Lesson, Name, Problem, Report, ServerMessage};

pub use self::ais::RecordedAi;
use self::student::Student;
pub use self::student::{CheckedBy, STAYS_SECONDS, StudentRecord};
use crate::ids::{ConnId, Date};
use crate::outgoing::{Outgoing, Refusal};
use crate::world::World;

/// Beyond this many, whoever left first is no longer kept in memory.
pub const MAX_STUDENTS: usize = 10_000;

/// What a classroom starts from. Each student in it has left.
pub struct SavedClassroom {
    pub lesson: Lesson,
    pub students: Vec<(StudentRecord, Option<RecordedAi>)>,
}

pub(crate) struct Classroom {
    lesson: Lesson,
    /// The lesson as a message, which all connections share.
    handout: Arc<Outgoing>,
    /// By folded name.
    students: BTreeMap<String, Student>,
    /// The folded names of those whose hands are up, the longest waiting first.
    hands: Vec<String>,
    /// From an AI's folded name to its author's.
    authors: BTreeMap<String, String>,
}

impl Classroom {
    pub(crate) fn new(saved: SavedClassroom) -> Classroom {
        let message = ServerMessage::Lesson(Box::new(saved.lesson.clone()));
        let mut classroom = Classroom {
            lesson: saved.lesson,
            handout: Arc::new(Outgoing::Message(message)),
            students: BTreeMap::new(),
            hands: Vec::new(),
            authors: BTreeMap::new(),
        };
        for (record, ai) in saved.students {
            let key = record.name.folded();
            let mut student = Student::new(record);
            if student.record.hand_since.is_some() {
                classroom.hands.push(key.clone());
            }
            classroom.authors.extend(ai.as_ref().map(|ai| (ai.name.folded(), key.clone())));
            student.ai = ai;
            classroom.students.insert(key, student);
        }
        classroom.hands.sort_by_key(|key| classroom.students[key].record.hand_since);
        classroom
    }

    /// The student gets the assignment.
    pub(crate) fn arrive(&mut self, name: &Name, conn: ConnId, world: &mut World) {
        let date = world.date();
        self.lower_old_hands(world);
        let key = name.folded();
        let new = || Student::new(StudentRecord::new(name.clone(), date));
        let student = self.students.entry(key.clone()).or_insert_with(new);
        if !student.record.is_in_class(date) {
            student.record.start_sitting(date);
        }
        student.record.left = None;
        student.conn = Some(conn);
        student.told = None;
        student.pieces.clear();
        student.store(world);
        world.reply_shared(conn, self.handout.clone());
        self.tell(&key, world);
        self.keep_within_limit();
    }

    /// Does nothing for someone who was not working.
    pub(crate) fn leave(&mut self, name: &Name, world: &mut World) {
        if let Some(student) = self.students.get_mut(&name.folded())
            && student.conn.take().is_some()
        {
            student.record.left = Some(world.date());
            student.pieces = Vec::new();
            student.store(world);
        }
    }

    pub(crate) fn is_working(&self, name: &Name) -> bool {
        self.students.get(&name.folded()).is_some_and(|student| student.conn.is_some())
    }

    /// A client's report is a stranger's word, so it must at least fit the assignment.
    pub(crate) fn note_report(
        &mut self,
        name: &Name,
        report: Report,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let Findings { score, parts, problem } = &report.findings;
        let parts_wanted = if score.is_some() { self.lesson.parts.len() } else { 0 };
        let is_too_long =
            |problem: &Problem| problem.words.as_str().chars().count() > Problem::MAX_CHARS;
        if parts.len() != parts_wanted
            || *score > Some(self.lesson.points)
            || problem.as_ref().is_some_and(is_too_long)
        {
            return Err(Refusal::BadReport);
        }
        if let Some(student) = self.students.get_mut(&name.folded()) {
            student.record.note_report(report, world.date());
            student.store(world);
        }
        Ok(())
    }

    /// The server itself has checked a file of this student's.
    pub(crate) fn note_upload(&mut self, name: &Name, findings: Findings, world: &mut World) {
        if let Some(student) = self.students.get_mut(&name.folded()) {
            student.record.note_upload(findings, world.date());
            student.store(world);
        }
    }

    /// Those who are here, or have only just left. So one section does not see the last one.
    fn class(&self, date: Date) -> impl Iterator<Item = &Student> {
        self.students.values().filter(move |student| student.record.is_in_class(date))
    }

    /// Sends the student their status, if it has changed.
    fn tell(&mut self, key: &str, world: &mut World) {
        let hands_ahead = self.hands.iter().position(|hand| hand == key);
        if let Some(student) = self.students.get_mut(key) {
            student.tell(hands_ahead, world);
        }
    }

    fn keep_within_limit(&mut self) {
        if self.students.len() <= MAX_STUDENTS {
            return;
        }
        let gone = self.students.iter().filter_map(|(key, one)| Some((one.record.left?, key)));
        if let Some(key) = gone.min().map(|(_, key)| key.clone()) {
            self.students.remove(&key);
            self.hands.retain(|hand| *hand != key);
            self.authors.retain(|_, author| *author != key);
        }
    }
}
