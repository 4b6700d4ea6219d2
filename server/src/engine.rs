//! The hub joined to its storage, so that no message gets out ahead of the facts behind it.

use std::convert::Infallible;

use ttt_protocol::Name;

use crate::command::{Command, CommandError, Outcome};
use crate::event::{Event, Hello, Time};
use crate::hub::{Hub, Outgoing};
use crate::record::{Past, Record};

/// Where records are kept.
pub(crate) trait Journal {
    type Error;

    fn write(&mut self, record: &Record) -> Result<(), Self::Error>;
    /// Makes all that has been written survive a crash.
    fn commit(&mut self) -> Result<(), Self::Error>;
    /// Sees all that has been written, committed or not.
    fn recall(&self, hello: &Hello) -> Result<Past, Self::Error>;
    /// Whether a tournament with this word is over.
    fn has_finished(&self, room: &Name) -> Result<bool, Self::Error>;
}

/// Offline play touches no files.
pub(crate) struct NoJournal;

impl Journal for NoJournal {
    type Error = Infallible;

    fn write(&mut self, _: &Record) -> Result<(), Infallible> {
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn recall(&self, _: &Hello) -> Result<Past, Infallible> {
        Ok(Past::default())
    }

    fn has_finished(&self, _: &Name) -> Result<bool, Infallible> {
        Ok(false)
    }
}

pub(crate) struct Engine<J> {
    pub hub: Hub,
    pub journal: J,
}

impl<J: Journal> Engine<J> {
    pub(crate) fn handle(&mut self, at: Time, event: Event) -> Result<(), J::Error> {
        if !matches!(event, Event::Stalled) {
            self.hub.advance(at);
        }
        match event {
            Event::Joined(conn, hello) => {
                // The match that this player missed may have ended in this very batch.
                self.write()?;
                let past = self.journal.recall(&hello)?;
                self.hub.join(conn, *hello, past);
            }
            Event::Watches(conn, watcher) => self.hub.admit_watcher(conn, *watcher),
            Event::Said(conn, message) => self.hub.hear(conn, message),
            Event::Closed(conn) => self.hub.close(conn),
            Event::Failed(failure) => self.hub.note_failure(*failure),
            Event::Stalled => self.hub.restart_clocks(at),
            Event::Tick => {}
        }
        self.hub.settle();
        Ok(())
    }

    pub(crate) fn obey(&mut self, command: Command) -> Result<Outcome, J::Error> {
        self.write()?;
        // The hub forgets a tournament when it finishes.
        if let Command::Open { room, .. } | Command::Start(room) | Command::Stop(room) = &command
            && self.journal.has_finished(room)?
        {
            return Ok(Err(CommandError::Over(room.clone())));
        }
        let outcome = self.hub.obey(command);
        self.hub.settle();
        Ok(outcome)
    }

    /// Commit first: a move that was shown must survive a crash.
    pub(crate) fn commit(&mut self) -> Result<impl Iterator<Item = Outgoing>, J::Error> {
        self.write()?;
        self.journal.commit()?;
        Ok(self.hub.take_messages())
    }

    fn write(&mut self) -> Result<(), J::Error> {
        self.hub.take_records().try_for_each(|record| self.journal.write(&record))
    }
}
