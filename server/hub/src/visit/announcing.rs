//! The instructor pauses the room, or tells it something.

use std::sync::Arc;

use ttt_protocol::{Announcement, ServerMessage, TIME_TO_SHOW_A_LINE, Text};

use crate::clock::Timer;
use crate::event::LobbyUse;
use crate::hub::{Hub, Step};
use crate::ids::ConnId;
use crate::instruction::{Done, InstructionError};
use crate::outgoing::{Notice, Outgoing};
use crate::records::{Pause, Record};

pub const MAX_LINE_CHARS: usize = 200;

impl Hub {
    pub(crate) fn is_paused(&self) -> bool {
        self.world.clock.is_stopped()
    }

    /// A second pause changes only the message, if it has one.
    pub(crate) fn pause(&mut self, message: &str) -> Result<Done, InstructionError> {
        let message = one_line(message)?;
        let was_paused = self.is_paused();
        if !was_paused || message.is_some() {
            self.world.clock.set_stopped(true);
            self.pause_message = message.clone();
            self.latest_line = None;
            let mut clocks = Vec::new();
            for id in self.matches.iter().map(|live| live.record().id) {
                clocks.extend(self.world.clock.left(Timer::Move(id)).map(|left| (id, left)));
            }
            self.world.record(Record::Paused(Pause { message: message.clone(), clocks }));
            self.announce(Announcement::Paused(message));
        }
        Ok(Done::Paused { was_paused })
    }

    /// Brings a pause back after a restart, with the time that each mover had.
    pub(crate) fn restore_pause(&mut self, pause: Pause) {
        self.world.clock.set_stopped(true);
        self.pause_message = pause.message;
        for (id, left) in pause.clocks {
            if self.world.clock.is_set(Timer::Move(id)) {
                self.world.clock.set_held(Timer::Move(id), left);
            }
        }
    }

    pub(crate) fn resume(&mut self) -> Done {
        let was_paused = self.is_paused();
        if was_paused {
            self.world.clock.set_stopped(false);
            self.pause_message = None;
            self.latest_line = None;
            self.world.record(Record::Resumed);
            self.announce(Announcement::Resumed);
            for live in self.matches.iter().filter(|live| live.has_waiting_move()) {
                self.slow_steps.push_back(Step::ResumeMatch(live.record().id));
            }
        }
        Done::Resumed { was_paused }
    }

    pub(crate) fn say(&mut self, message: &str) -> Result<Done, InstructionError> {
        let line = one_line(message)?.ok_or(InstructionError::NothingToSay)?;
        self.latest_line = Some((line.clone(), self.real_now()));
        Ok(Done::Said { screens: self.announce(Announcement::Said(line)) })
    }

    /// The pause and the line that a screen should show now, in that order.
    pub(crate) fn current_announcements(&self) -> Vec<Announcement> {
        let mut current = Vec::new();
        if self.is_paused() {
            current.push(Announcement::Paused(self.pause_message.clone()));
        }
        if let Some((line, at)) = &self.latest_line
            && self.real_now() < *at + TIME_TO_SHOW_A_LINE
        {
            current.push(Announcement::Said(line.clone()));
        }
        current
    }

    /// For someone who has just connected. If their link was down, they have missed the line.
    pub(crate) fn repeat_announcements(&mut self, conn: ConnId) {
        for announcement in self.current_announcements() {
            self.world.reply(conn, self.outgoing_for(conn, &announcement));
        }
    }

    /// Returns the number of screens.
    fn announce(&mut self, announcement: Announcement) -> usize {
        let players =
            self.players.iter().filter_map(|player| self.world.links.connection_of(player.id));
        let watchers = self.audience.iter().map(|(conn, _)| conn);
        let mut conns: Vec<ConnId> = players.chain(watchers).collect();
        conns.sort();
        conns.dedup();
        for &conn in &conns {
            let outgoing = Arc::new(self.outgoing_for(conn, &announcement));
            self.slow_steps.push_back(Step::Announce(conn, outgoing));
        }
        conns.len()
    }

    /// A student's own client may know only the first messages of the protocol, so it gets a notice.
    fn outgoing_for(&self, conn: ConnId, announcement: &Announcement) -> Outgoing {
        match self.players.on_connection(conn) {
            Some(player) if self.players[player].lobby == LobbyUse::None => {
                Outgoing::Notice(Notice::Announcement(announcement.clone()))
            }
            _ => Outgoing::Message(ServerMessage::Announcement(announcement.clone())),
        }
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
