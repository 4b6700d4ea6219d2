//! Tells a tournament's entrants where they stand, and only what has changed.

use ttt_protocol::ServerMessage;

use super::Tournament;
use crate::hub::event::PlayerId;
use crate::hub::output::{Output, millis};
use crate::hub::tournament::entries::{EntryState, Told};
use crate::hub::tournament::format::{Outlook, Words};
use crate::journal::{EntryId, Phase};

const RANKS_A_SECOND: usize = 150;

impl Tournament {
    /// Tells the player, once for each connection, which tournament they are in.
    pub(crate) fn introduce(&mut self, entry: EntryId, out: &mut Output) {
        if !self.is_introduced(entry) {
            let told =
                Told { has_heard_of_start: self.record.phase != Phase::Open, ..Told::default() };
            self.entries
                .change(entry, |it| (it.told, it.plays_elsewhere_until) = (Some(told), None));
            self.tell_names(entry, out);
            self.tell_words(entry, out);
        }
    }

    pub(crate) fn tell_names(&self, entry: EntryId, out: &mut Output) {
        if let Some((player, _)) = self.listener(entry) {
            let names = self.scoreboard.entrants().map(|entry| entry.name.clone()).collect();
            out.send(player, ServerMessage::Entrants { room: self.record.word.clone(), names });
        }
    }

    /// The entry's player, if they are here for this tournament.
    fn listener(&self, entry: EntryId) -> Option<(PlayerId, &Told)> {
        self.entries.player(entry).zip(self.entries.get(entry)?.told.as_ref())
    }

    /// Tells an entrant their round, and what they wait for, if that has changed.
    pub(super) fn tell_words(&mut self, entry: EntryId, out: &mut Output) {
        let Some((player, told)) = self.listener(entry) else { return };
        let (outlook, mut words) = self.rules.outlook(&self.situation(), entry);
        match self.record.phase {
            Phase::Open => words.waits_for = "the tournament to start".into(),
            Phase::Running if self.is_waiting && outlook != Outlook::Out => {
                words.waits_for = "the entrants who are away to come back".into()
            }
            Phase::Running if !words.waits_for.is_empty() => {}
            Phase::Running => {
                words.waits_for = "your next opponent, or the end of the tournament".into()
            }
            Phase::Closing | Phase::Finished => words.waits_for = "the last games to end".into(),
        }
        let has_started = self.record.phase != Phase::Open;
        if has_started && !told.has_heard_of_start {
            out.notify(player, &self.describe_start());
        }
        let Words { news, round, waits_for } = &words;
        if *round != told.words.round {
            let news = if *news == told.words.news { "" } else { news };
            // Released clients skip the round, but print the notice.
            out.notify(player, format!("{news} {round}.").trim_start());
            out.send(player, ServerMessage::Round(round.as_str().into()));
        }
        let is_waiting =
            matches!(self.entries.state(entry), EntryState::Free | EntryState::Resting);
        if is_waiting && *waits_for != told.words.waits_for {
            out.tell_waiting(player, waits_for);
        }
        let told = Told { words, has_heard_of_start: has_started, rank: told.rank };
        self.entries.change(entry, |it| it.told = Some(told));
    }

    pub(crate) fn describe_start(&self) -> String {
        let (room, count) = (&self.record.word, self.entrants());
        format!(
            "The tournament {room} has started with {count} entrants: {}.",
            self.record.format.describe(count)
        )
    }

    pub(super) fn tell_rank(&mut self, entry: EntryId, out: &mut Output) {
        if let Some((player, _)) = self.listener(entry) {
            let (rank, of) = (self.rules.rank(&self.scoreboard, entry), self.entrants() as u32);
            let standing = self.scoreboard.standing(entry, rank);
            self.entries
                .change(entry, |it| it.told.get_or_insert_default().rank = Some((rank, of)));
            out.send(player, ServerMessage::Rank { standing, of });
        }
    }

    /// Tells each entrant whose rank has changed, or with `even_if_unchanged` all of them.
    /// In a very large field, some must wait for the next second.
    pub(super) fn tell_all(&mut self, even_if_unchanged: bool, out: &mut Output) {
        if self.record.phase == Phase::Open {
            return;
        }
        // A screen counts the time down by itself, so it is not given one that stands still.
        let mut left_ms = None;
        if self.record.format.time_left().is_some() && !self.is_waiting {
            left_ms = Some(self.time_left().map_or(0, millis));
        }
        let of = self.entrants() as u32;
        let mut ranks_told = 0;
        for (entry, standing) in self.standings() {
            let Some((player, told)) = self.listener(entry) else { continue };
            let mut rank = told.rank.filter(|_| !even_if_unchanged);
            if ranks_told < RANKS_A_SECOND {
                self.tell_words(entry, out);
                if rank.replace((standing.rank, of)) != rank {
                    ranks_told += 1;
                    out.send(player, ServerMessage::Progress { standing, of, left_ms });
                }
            }
            self.entries.change(entry, |it| it.told.get_or_insert_default().rank = rank);
        }
    }
}
