//! The hub joined to its storage, so that no message gets out ahead of the facts behind it.

use std::convert::Infallible;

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
            Event::Stalled => self.hub.restart_clocks(at),
            Event::Tick => {}
        }
        Ok(())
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
