//! Tells a tournament's entrants where they stand, and only what has changed.

use std::time::Duration;

use ttt_protocol::ServerMessage;

use super::entries::{EntryState, Told};
use super::format::rules::Outlook;
use super::lifecycle::Tournament;
use crate::clock::millis;
use crate::ids::{EntryId, PlayerId};
use crate::outgoing::{Notice, Outgoing, Wait};
use crate::records::Phase;
use crate::world::World;

const RANKS_A_SECOND: usize = 150;

impl Tournament {
    /// Tells the player, once for each connection, which tournament they are in.
    pub(crate) fn introduce(&mut self, entry: EntryId, world: &mut World) {
        if let Some(entrant) = self.entries.change(entry)
            && entrant.told.is_none()
        {
            let has_heard_of_start = self.record.phase != Phase::Open;
            entrant.told = Some(Told { has_heard_of_start, ..Told::default() });
            entrant.plays_elsewhere_until = None;
            self.tell_names(entry, world);
            self.brief(entry, world);
        }
    }

    pub(crate) fn tell_names(&self, entry: EntryId, world: &mut World) {
        if let Some(player) = self.listener(entry) {
            let names = self.scoreboard.entrants().map(|entry| entry.name.clone()).collect();
            world.send(player, ServerMessage::Entrants { room: self.record.word.clone(), names });
        }
    }

    /// The entry's player, if they are here for this tournament.
    fn listener(&self, entry: EntryId) -> Option<PlayerId> {
        if self.is_introduced(entry) { self.entries.player(entry) } else { None }
    }

    /// `by_format` is what the format says that the entrant waits for.
    fn wait_of(&self, entry: EntryId, by_format: Option<Wait>) -> Wait {
        match self.record.phase {
            Phase::Open => Wait::TournamentStart,
            Phase::Running if self.is_waiting && self.outlook(entry) != Outlook::Out => {
                Wait::AbsentEntrants
            }
            Phase::Running => by_format.unwrap_or(Wait::NextOpponent),
            Phase::Closing | Phase::Finished => Wait::LastGames,
        }
    }

    /// Tells an entrant their round, and what they wait for, if that has changed.
    pub(super) fn brief(&mut self, entry: EntryId, world: &mut World) {
        let Some(player) = self.listener(entry) else { return };
        let mut briefing = self.rules.briefing(&self.situation(), entry);
        let wait = self.wait_of(entry, briefing.wait);
        briefing.wait = Some(wait.clone());
        let is_waiting =
            matches!(self.entries.state(entry), EntryState::Free | EntryState::Resting);
        let entrants = self.entrants();
        let Some(told) = self.entries.change_told(entry) else { return };

        if self.record.phase != Phase::Open && !told.has_heard_of_start {
            told.has_heard_of_start = true;
            let room = self.record.word.clone();
            world.notify(player, Notice::Started { room, entrants, format: self.record.format });
        }
        if let Some(stage) = &briefing.stage
            && briefing.stage != told.briefing.stage
        {
            if let Some(decision) = &briefing.decision
                && briefing.decision != told.briefing.decision
            {
                world.notify(player, Notice::Decided(decision.clone()));
            }
            world.tell(player, Outgoing::Stage(stage.clone()));
        }
        if is_waiting && briefing.wait != told.briefing.wait {
            world.tell_waiting(player, wait);
        }
        told.briefing = briefing;
    }

    /// Tells an entrant their rank after a game.
    pub(super) fn tell_rank(&mut self, entry: EntryId, world: &mut World) {
        let Some(player) = self.listener(entry) else { return };
        let rank = self.rules.rank(&self.scoreboard, entry);
        let of = self.entrants() as u32;
        world.send(
            player,
            ServerMessage::Rank { standing: self.scoreboard.standing(entry, rank), of },
        );
        if let Some(told) = self.entries.change_told(entry) {
            told.rank = Some((rank, of));
        }
    }

    /// Tells every entrant their rank, also where it has not changed.
    pub(super) fn tell_all_afresh(&mut self, world: &mut World) {
        self.entries.forget_told_ranks();
        self.tell_all(world);
    }

    /// Tells each entrant whose rank has changed. In a very large field, some must wait for the next second.
    pub(super) fn tell_all(&mut self, world: &mut World) {
        if self.record.phase == Phase::Open {
            return;
        }
        // A screen counts the time down by itself, so it is not given one that stands still.
        let mut left_ms = None;
        if self.record.format.time_left().is_some() && !self.is_waiting {
            left_ms = Some(millis(self.time_left().unwrap_or(Duration::ZERO)));
        }
        let of = self.entrants() as u32;
        let mut ranks_told = 0;
        for (entry, standing) in self.standings() {
            let Some(player) = self.listener(entry) else { continue };
            self.brief(entry, world);
            let rank = Some((standing.rank, of));
            if let Some(told) = self.entries.change_told(entry)
                && told.rank != rank
            {
                told.rank = rank;
                world.send(player, ServerMessage::Progress { standing, of, left_ms });
                ranks_told += 1;
            }
            if ranks_told == RANKS_A_SECOND {
                break;
            }
        }
    }
}
