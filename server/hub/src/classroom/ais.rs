//! The students' recorded AIs.

use std::sync::Arc;

use ttt_protocol::{BadRecording, Name, Recording, Text};

use super::Classroom;
use crate::ids::Date;
use crate::names::{ai_name, is_same_student};
use crate::outgoing::Refusal;
use crate::records::Record;
use crate::world::World;

/// A student's AI, as its latest whole recording has it.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordedAi {
    pub name: Name,
    /// A game or a tournament keeps the one that it began with.
    pub recording: Arc<Recording>,
}

impl Classroom {
    /// The last piece makes it the student's AI. A fault in any piece refuses the whole.
    pub(crate) fn note_piece(
        &mut self,
        name: &Name,
        from: u32,
        sets: Vec<u16>,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let Some(student) = self.students.get_mut(&name.folded()) else { return Ok(()) };
        let mut pieces = std::mem::take(&mut student.pieces);
        if from == 0 {
            pieces.clear();
        } else if from as usize != pieces.len() {
            return Err(Refusal::PieceOutOfOrder);
        }
        pieces.extend(sets);
        if pieces.len() < Recording::LENGTH {
            student.pieces = pieces;
            return Ok(());
        }
        let recording = Recording::try_from(pieces).map_err(Refusal::BadRecording)?;
        self.note_recording(name, recording, world).map_err(Refusal::BadRecording)
    }

    pub(crate) fn note_recording(
        &mut self,
        author: &Name,
        recording: Recording,
        world: &mut World,
    ) -> Result<(), BadRecording> {
        recording.check()?;
        let key = author.folded();
        let Some(student) = self.students.get_mut(&key) else { return Ok(()) };
        let name = match &student.ai {
            Some(ai) if *ai.recording == recording => return Ok(()),
            Some(ai) => ai.name.clone(),
            None => {
                let mut names = (1..).map(|number| ai_name(author, number));
                let is_free = |name: &Name| !self.authors.contains_key(&name.folded());
                names.find(is_free).expect("there are more numbers than students")
            }
        };
        self.authors.insert(name.folded(), key.clone());
        let ai = RecordedAi { name, recording: Arc::new(recording) };
        world.record(Record::Ai(author.clone(), ai.clone()));
        student.ai = Some(ai);
        self.tell(&key, world);
        Ok(())
    }

    /// The AIs of those who have been here since this date, by their authors' names.
    pub(crate) fn ais_since(&self, date: Date) -> impl Iterator<Item = &RecordedAi> {
        let recent = self.students.values().filter(move |one| one.was_here_since(date));
        recent.filter_map(|student| student.ai.as_ref())
    }

    /// Those of them who have no AI.
    pub(crate) fn without_ai_since(&self, date: Date) -> impl Iterator<Item = &Name> {
        let recent = self.students.values().filter(move |one| one.was_here_since(date));
        recent.filter(|student| student.ai.is_none()).map(|student| &student.record.name)
    }

    pub(crate) fn ai_named(&self, name: &Name, since: Date) -> Option<&RecordedAi> {
        let author = self.students.get(self.authors.get(&name.folded())?)?;
        author.ai.as_ref().filter(|_| author.was_here_since(since))
    }

    pub(crate) fn ai_of(&self, author: &Name) -> Option<&RecordedAi> {
        self.students.get(&author.folded())?.ai.as_ref()
    }

    /// The names of this student's AIs. Under a roster they may have worked under their second name.
    pub(crate) fn ai_names_of(&self, student: &Name) -> Vec<Name> {
        let theirs =
            self.students.values().filter(|one| is_same_student(&one.record.name, student));
        theirs.filter_map(|one| Some(one.ai.as_ref()?.name.clone())).collect()
    }

    /// Tells an AI's author how it has done. Any other name is ignored.
    pub(crate) fn note_rank(&mut self, ai: &Name, sentence: Text, world: &mut World) {
        let Some(key) = self.authors.get(&ai.folded()).cloned() else { return };
        if let Some(student) = self.students.get_mut(&key) {
            student.record.ai_rank = Some(sentence);
            student.store(world);
        }
        self.tell(&key, world);
    }
}
