//! The instructor's pauses and lines. In a pause the screen's time stands still, as the server's does.

use super::state::{Screen, Time};
use ttt_protocol::{Announcement, TIME_TO_SHOW_A_LINE};

/// A pause that is going on.
pub(super) struct Pause {
    since: Time,
    /// The sentence that says so, if it has a message.
    message: Option<String>,
}

impl Screen {
    /// Whether the instructor has stopped the games.
    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// The moment that the game's clocks show.
    pub(super) fn game_time(&self, now: Time) -> Time {
        self.pause.as_ref().map_or(now, |pause| pause.since)
    }

    pub(super) fn see_announcement(&mut self, now: Time, announcement: Announcement) {
        let sentence = announcement.to_string();
        self.say(sentence.clone());
        match announcement {
            Announcement::Paused(message) => {
                let message = if message.is_some() { Some(sentence) } else { None };
                self.pause = Some(Pause { since: self.game_time(now), message });
            }
            Announcement::Resumed => self.end_pause(now),
            Announcement::Said(_) => self.line = Some((sentence, now + TIME_TO_SHOW_A_LINE)),
        }
    }

    /// Every deadline moves on by the length of the pause.
    fn end_pause(&mut self, now: Time) {
        let Some(pause) = self.pause.take() else { return };
        let length = now.saturating_sub(pause.since);
        self.snapshot_at += length;
        if let Some(at) = self.waiting.as_mut().and_then(|waiting| waiting.ai_at.as_mut()) {
            *at = at.saturating_add(length);
        }
        if let Some(at) = self.tournament.as_mut().and_then(|own| own.ends_at.as_mut()) {
            *at = at.saturating_add(length);
        }
        self.remark = None;
    }

    /// The pause's message and the line, and for how much longer the line shows.
    pub(super) fn announcement(&self, now: Time) -> (Option<String>, Option<Time>) {
        let message = self.pause.as_ref().and_then(|pause| pause.message.clone());
        match (message, self.line.clone().filter(|(_, until)| now < *until)) {
            (Some(message), Some((line, until))) => {
                (Some(format!("{message} / {line}")), Some(until - now))
            }
            (None, Some((line, until))) => (Some(line), Some(until - now)),
            (message, None) => (message, None),
        }
    }
}
