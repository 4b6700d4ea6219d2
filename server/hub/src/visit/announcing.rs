//! The instructor pauses the room, or tells it something.

use std::sync::Arc;

use ttt_protocol::{TIME_TO_SHOW_A_LINE, Text};

use super::lapsing::LOOK_EVERY;
use crate::clock::Timer;
use crate::hub::{Hub, Step};
use crate::instruction::{Done, InstructionError};
use crate::records::{Pause, Record};
use crate::situation::Announcements;

pub const MAX_LINE_CHARS: usize = 200;

impl Hub {
    pub(crate) fn is_paused(&self) -> bool {
        self.announcements.pause.is_some()
    }

    /// A second pause changes only the message, if it has one.
    pub(crate) fn pause(&mut self, message: &str) -> Result<Done, InstructionError> {
        let message = one_line(message)?;
        let was_paused = self.is_paused();
        if !was_paused || message.is_some() {
            self.world.clock.set_stopped(true);
            let mut clocks = Vec::new();
            for id in self.matches.iter().map(|live| live.record().id) {
                clocks.extend(self.world.clock.left(Timer::Move(id)).map(|left| (id, left)));
            }
            self.world.record(Record::Paused(Pause { message: message.clone(), clocks }));
            // An instructor may pause before anyone has come, and that pause must not lapse at once.
            self.world.note_someone_here();
            self.world.real_clock.set_once(Timer::Lapse, LOOK_EVERY);
            self.announce(Announcements { pause: Some(message), ..self.announcements.clone() });
        }
        Ok(Done::Paused { was_paused })
    }

    /// This takes any line down too.
    pub(crate) fn resume(&mut self) -> Done {
        let was_paused = self.is_paused();
        if was_paused {
            self.world.clock.set_stopped(false);
            self.world.record(Record::Resumed);
            self.announce(Announcements::default());
            for live in self.matches.iter().filter(|live| live.has_waiting_move()) {
                self.slow_steps.push_back(Step::ResumeMatch(live.record().id));
            }
        }
        Done::Resumed { was_paused }
    }

    /// With no words, this takes the line down.
    pub(crate) fn say(&mut self, message: &str) -> Result<Done, InstructionError> {
        let line = one_line(message)?.map(|line| (line, self.real_now()));
        let was_shown = self.announcements.line.is_some();
        let is_said = line.is_some();
        if is_said {
            self.world.real_clock.set(Timer::Line, TIME_TO_SHOW_A_LINE);
        }
        let screens = self.announce(Announcements { line, ..self.announcements.clone() });
        Ok(if is_said { Done::Said { screens } } else { Done::LineTakenDown { was_shown } })
    }

    /// Returns the number of screens.
    fn announce(&mut self, new: Announcements) -> usize {
        let changes: Vec<_> =
            new.changes_since(&self.announcements, false).into_iter().map(Arc::new).collect();
        self.announcements = new;
        if !changes.is_empty() {
            self.tell_everyone();
        }
        let mut screens = self.world.links.count();
        for (conn, _) in
            self.audience.iter().filter(|&(conn, _)| self.players.on_connection(conn).is_none())
        {
            self.slow_steps
                .extend(changes.iter().map(|change| Step::Announce(conn, change.clone())));
            screens += 1;
        }
        screens
    }
}

/// It is `None` if the message is blank.
fn one_line(message: &str) -> Result<Option<Text>, InstructionError> {
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.chars().count() {
        0 => Ok(None),
        1..=MAX_LINE_CHARS => Ok(Some(line.into())),
        chars => Err(InstructionError::LineTooLong { chars }),
    }
}
