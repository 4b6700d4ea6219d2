//! Entrants come to a tournament, leave it and come back.

use std::time::Duration;

use ttt_protocol::{Name, Reason, Request, ServerMessage};

use super::Hub;
use super::state::deadlines::Timer;
use super::state::players::{Activity, PlayerId};
use super::state::tournament::Tournament;
use crate::dismissal::Dismissal;
use crate::record::{Format, Phase, Record, TournamentId};
use crate::scoreboard::Entry;

const MAX_ENTRANTS: usize = 500;
pub(super) const MAX_TIME_OUTS: u32 = 2;
/// A class that enters at once is told of it once, not once for each of them.
const ROSTER_DELAY: Duration = Duration::from_millis(500);

impl Hub {
    pub(super) fn tournament_named(&self, word: &Name) -> Option<TournamentId> {
        self.tournament_words.get(&word.folded()).copied()
    }

    pub(super) fn tournament_asked_by(&self, player: PlayerId) -> Option<TournamentId> {
        self.tournament_named(self.players[player].request.room()?)
    }

    pub(super) fn tournament_mut(&mut self, id: TournamentId) -> &mut Tournament {
        self.tournaments.get_mut(&id).expect("nothing refers to a tournament that has finished")
    }

    /// The player's own entry, as opposed to a vacant one under the same name.
    pub(super) fn entry_held(&self, player: PlayerId, id: TournamentId) -> Option<Entry> {
        let tournament = &self.tournaments[&id];
        tournament
            .entry_of(&self.players[player].name)
            .filter(|&entry| tournament.entrants[entry].player == Some(player))
    }

    /// Makes an idle player ready for their next game, entering them first if need be.
    pub(super) fn step_in(&mut self, player: PlayerId, id: TournamentId) {
        let entry = match self.entry_held(player, id).map_or_else(|| self.enter(player, id), Ok) {
            Ok(entry) => entry,
            Err(why) => return self.expel(player, Reason::Resigned, why),
        };
        self.players[player].entry = Some((id, entry));
        if self.players[player].time_outs >= MAX_TIME_OUTS {
            self.step_out(player);
            self.notify(
                player,
                "You ran out of time twice running, so you count as absent.".into(),
            );
            return self.tell_waiting(player, "you to leave and join again".into());
        }
        self.deadlines.cancel(Timer::Absence(id, entry));
        self.stirred.insert(id);
        self.begin_waiting(player);
        let tournament = self.tournament_mut(id);
        tournament.entrants[entry].gone = false;
        tournament.set_free(entry);
        let whom = match tournament.record.phase {
            Phase::Open => "the tournament to start",
            Phase::Running => "your next opponent, or the end of the tournament",
            Phase::Closing | Phase::Finished => "the last games to end",
        };
        self.tell_waiting(player, whom.into());
    }

    /// From now the player counts as absent, and their grace runs.
    pub(super) fn step_out(&mut self, player: PlayerId) {
        if let Some((id, entry)) = self.players[player].entry.take() {
            self.tournament_mut(id).set_busy(entry);
            self.start_grace(id, entry);
        }
    }

    pub(super) fn start_grace(&mut self, id: TournamentId, entry: Entry) {
        self.tournament_mut(id).entrants[entry].gone = false;
        self.deadlines.set(Timer::Absence(id, entry), self.settings.grace);
    }

    pub(super) fn end_grace(&mut self, id: TournamentId, entry: Entry) {
        self.tournament_mut(id).entrants[entry].gone = true;
        self.stirred.insert(id);
    }

    /// Gives the player a new entry, or the vacant one under their name.
    pub(super) fn enter(&mut self, player: PlayerId, id: TournamentId) -> Result<Entry, Dismissal> {
        let name = self.players[player].name.clone();
        let tournament = self.tournament_mut(id);
        let entry =
            match (tournament.entry_of(&name), tournament.record.phase, tournament.record.format) {
                (Some(vacant), ..) => vacant,
                _ if tournament.entrants.len() == MAX_ENTRANTS => {
                    return Err(Dismissal::TournamentFull(MAX_ENTRANTS));
                }
                (_, Phase::Open, _) | (_, Phase::Running, Format::Arena { .. }) => {
                    tournament.add(name)
                }
                _ => return Err(Dismissal::Late),
            };
        let shape = tournament.record.shape;
        self.assign(id, entry, Some(player));
        self.start_grace(id, entry);
        self.send(player, self.roster(id));
        if self.deadlines.left(Timer::Roster(id)).is_none() {
            self.deadlines.set(Timer::Roster(id), ROSTER_DELAY);
        }
        let Request { shape: asked, mark, first, .. } = self.players[player].request;
        if asked.is_some_and(|asked| asked != shape) || mark.is_some() || first.is_some() {
            self.notify(
                player,
                "Your options could not be followed: the tournament sets its own.".into(),
            );
        }
        Ok(entry)
    }

    pub(super) fn assign(&mut self, id: TournamentId, entry: Entry, player: Option<PlayerId>) {
        let tournament = self.tournament_mut(id);
        tournament.entrants[entry].player = player;
        let name = tournament.scoreboard.name(entry).clone();
        let key = player.map(|player| self.players[player].key);
        self.records.push(Record::Entrant { tournament: id, entry, name, key });
    }

    /// An entrant's name stays theirs, even while they are away.
    pub(super) fn is_entrant(&self, player: PlayerId) -> bool {
        self.tournaments.keys().any(|&id| self.entry_held(player, id).is_some())
    }

    pub(super) fn roster(&self, id: TournamentId) -> ServerMessage {
        let Tournament { record, scoreboard, .. } = &self.tournaments[&id];
        ServerMessage::Entrants {
            room: record.word.clone(),
            names: scoreboard.names().cloned().collect(),
        }
    }

    /// Sends one message to every entrant who is there for this tournament.
    pub(super) fn announce(&mut self, id: TournamentId, message: ServerMessage) {
        let message = std::sync::Arc::new(message);
        for player in self.players_entered(id) {
            let elsewhere = matches!(self.players[player].activity, Activity::Playing(game) if self.live[&game].record.tournament != Some(id));
            if self.tournament_asked_by(player) == Some(id) && !elsewhere {
                self.send(player, message.clone());
            }
        }
    }

    pub(super) fn players_entered(&self, id: TournamentId) -> Vec<PlayerId> {
        self.tournaments[&id].entrants.iter().filter_map(|entrant| entrant.player).collect()
    }
}
