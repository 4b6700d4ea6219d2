//! After the result: playing again, or parting.

use std::time::Duration;

use ttt_protocol::{Game, Mark, Opponent, ServerMessage};

use super::Hub;
use super::state::deadlines::Timer;
use super::state::matches::Match;
use super::state::players::{Activity, PlayerId};
use crate::record::{MatchId, MatchRecord, RematchFirst};

pub(super) const TIME_TO_ACCEPT: Duration = Duration::from_secs(30);

impl Hub {
    /// Keeps a finished match for as long as a rematch is possible.
    pub(super) fn linger(&mut self, table: Box<Match>) {
        let id = table.record.id;
        let possible = table.people().all(|(_, player)| {
            // After the AI filled a seat there is none, so that friends who missed each other can meet.
            let filled = table.opponent_of(player).is_none()
                && self.players[player].request.opponent != Opponent::Ai;
            self.players[player].conn().is_some()
                && !filled
                && !self.goes_straight_on(player, &table.record)
        });
        let activity =
            if possible { Activity::Finished { id, wants_rematch: false } } else { Activity::Idle };
        table.people().for_each(|(_, player)| self.players[player].activity = activity);
        for (_, player) in table.people() {
            if self.players[player].conn().is_none() {
                self.let_go(player);
            } else if self.goes_straight_on(player, &table.record) {
                self.seek(player);
            }
        }
        if possible {
            self.finished.insert(id, table);
        }
    }

    /// Around a tournament nobody is asked whether to play again.
    pub(super) fn goes_straight_on(&self, player: PlayerId, after: &MatchRecord) -> bool {
        after.tournament.is_some() || self.tournament_asked_by(player).is_some()
    }

    pub(super) fn again(&mut self, player: PlayerId) -> Result<(), String> {
        match self.players[player].activity {
            Activity::Idle => self.seek(player),
            Activity::Finished { id, wants_rematch: false } => {
                match self.finished[&id].opponent_of(player) {
                    Some(opponent) if !self.wants_rematch(opponent) => {
                        self.offer_rematch(player, opponent, id)
                    }
                    _ => self.rematch(id),
                }
            }
            _ => return Err("you already have a game, or are waiting for one".into()),
        }
        Ok(())
    }

    fn wants_rematch(&self, player: PlayerId) -> bool {
        matches!(self.players[player].activity, Activity::Finished { wants_rematch: true, .. })
    }

    fn offer_rematch(&mut self, player: PlayerId, opponent: PlayerId, id: MatchId) {
        self.players[player].activity = Activity::Finished { id, wants_rematch: true };
        self.deadlines.set(Timer::Rematch(id), TIME_TO_ACCEPT);
        self.tell_waiting(player, format!("{} to agree to a rematch", self.players[opponent].name));
        self.send(opponent, ServerMessage::RematchOffered);
    }

    fn rematch(&mut self, id: MatchId) {
        let mut record = self.clear_table(id).record;
        let first = match record.rematch_first {
            RematchFirst::Same => record.game.first(),
            RematchFirst::Other => record.game.first().other(),
            RematchFirst::Drawn => self.draw_mark(),
        };
        for side in Mark::BOTH {
            record.seats[side as usize].wins = record.wins(side);
        }
        record.ties = record.all_ties();
        record.game = Game::new(record.game.shape(), first);
        record.ending = None;
        record.id = self.new_match_id();
        self.start(record);
    }

    /// One player will not have a rematch.
    pub(super) fn walk_away(&mut self, player: PlayerId, id: MatchId) {
        self.players[player].activity = Activity::Idle;
        if let Some(opponent) = self.finished[&id].opponent_of(player) {
            self.notify(opponent, format!("{} has left.", self.players[player].name));
        }
        self.break_up(id);
    }

    /// There will be no rematch. Whoever wanted one is queued as they first asked.
    pub(super) fn break_up(&mut self, id: MatchId) {
        let table = self.clear_table(id);
        let keen =
            table.people().map(|(_, player)| player).find(|&player| self.wants_rematch(player));
        for (_, player) in table.people() {
            self.players[player].activity = Activity::Idle;
        }
        if let Some(player) = keen {
            self.seek(player);
        }
    }

    fn clear_table(&mut self, id: MatchId) -> Box<Match> {
        self.deadlines.cancel(Timer::Rematch(id));
        self.finished.remove(&id).expect("a finished match is cleared only once")
    }
}
