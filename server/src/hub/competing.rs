//! A tournament from its first game to its final table.

use std::time::Duration;

use tracing::info;
use ttt_protocol::{Ending, Game, Kind, Mark, Reason, ServerMessage};

use super::Hub;
use super::state::deadlines::Timer;
use super::state::matches::Match;
use super::state::players::Activity;
use super::state::tournament::Tournament;
use crate::record::{
    Format, MatchRecord, Phase, Record, RematchFirst, SavedTournament, SeatRecord, TournamentId,
    TournamentRecord,
};
use crate::scoreboard::Entry;

/// An arena's time is counted down and stored in steps, so that a restart gives back at most one.
const ARENA_STEP: Duration = Duration::from_secs(1);

impl Hub {
    pub(super) fn add_tournament(&mut self, record: TournamentRecord) {
        self.tournament_words.insert(record.word.folded(), record.id);
        self.tournaments.insert(record.id, Tournament::new(record));
    }

    /// Brings back a tournament from before a restart. Its entrants count as just gone away.
    pub(super) fn restore_tournament(&mut self, saved: SavedTournament) {
        let id = saved.record.id;
        self.add_tournament(saved.record);
        for (name, key) in saved.entrants {
            let player = key.map(|key| self.players.find_or_add(key, name.clone(), Kind::Terminal));
            let tournament = self.tournament_mut(id);
            let entry = tournament.add(name);
            tournament.entrants[entry].player = player;
            self.start_grace(id, entry);
        }
        let tournament = self.tournament_mut(id);
        for (sides, ending) in saved.games {
            tournament.note_game(sides);
            match ending {
                Some(ending) => tournament.scoreboard.score(sides, ending),
                None => tournament.live_games += 1,
            }
        }
        self.wind_arena(id);
    }

    pub(super) fn set_phase(&mut self, id: TournamentId, phase: Phase) {
        let record = &mut self.tournament_mut(id).record;
        record.phase = phase;
        let record = record.clone();
        self.records.push(Record::Tournament(record));
        self.stirred.insert(id);
        self.wind_arena(id);
    }

    fn wind_arena(&mut self, id: TournamentId) {
        match self.tournaments[&id].record {
            TournamentRecord { phase: Phase::Running, format: Format::Arena { left }, .. } => {
                self.deadlines.set(Timer::Arena(id), left.min(ARENA_STEP));
            }
            _ => self.deadlines.cancel(Timer::Arena(id)),
        }
    }

    pub(super) fn count_down(&mut self, id: TournamentId) {
        if let Format::Arena { left } = &mut self.tournament_mut(id).record.format {
            *left = left.saturating_sub(ARENA_STEP);
            let phase = if left.is_zero() { Phase::Closing } else { Phase::Running };
            self.set_phase(id, phase);
        }
    }

    /// Pairs whoever can be paired, and ends the tournaments that are over. It comes after an
    /// event, not during one, so that both players of a game are free before either is paired.
    pub(crate) fn settle(&mut self) {
        while let Some(id) = self.stirred.pop_first() {
            while let Some(pair) = self.tournament_mut(id).next_pair() {
                let record = self.new_game(id, pair);
                self.tournament_mut(id).live_games += 1;
                self.start(record);
            }
            let tournament = &self.tournaments[&id];
            match (tournament.record.phase, tournament.record.format) {
                _ if tournament.live_games > 0 => {}
                (Phase::Closing, _) => self.conclude(id),
                (Phase::Running, Format::RoundRobin { .. }) if !tournament.awaits_an_absentee() => {
                    self.forfeit_the_rest(id);
                    self.conclude(id);
                }
                _ => {}
            }
        }
    }

    /// In a tournament the first mover is always X.
    fn new_game(&mut self, id: TournamentId, pair: [Entry; 2]) -> MatchRecord {
        self.tournament_mut(id).note_game(pair);
        let tournament = &self.tournaments[&id];
        let seats = pair.map(|entry| {
            let player = tournament.entrants[entry].player.map(|player| &self.players[player]);
            let name = tournament.scoreboard.name(entry).clone();
            SeatRecord {
                name,
                kind: player.map_or(Kind::Terminal, |it| it.kind),
                key: player.map(|it| it.key),
                wins: 0,
            }
        });
        let game = Game::new(tournament.record.shape, Mark::X);
        let (rematch_first, tournament) = (RematchFirst::Other, Some(id));
        MatchRecord {
            id: self.new_match_id(),
            seats,
            ties: 0,
            game,
            ending: None,
            rematch_first,
            room: None,
            tournament,
        }
    }

    pub(super) fn score_game(&mut self, id: TournamentId, table: &Match, ending: Ending) {
        self.stirred.insert(id);
        let tournament = self.tournament_mut(id);
        let sides = tournament.entries_in(&table.record);
        tournament.live_games -= 1;
        tournament.scoreboard.score(sides, ending);
        for (side, player) in table.people() {
            let timed_out = ending.reason == Reason::Time && ending.winner != Some(side);
            self.players[player].time_outs =
                if timed_out { self.players[player].time_outs + 1 } else { 0 };
            let Tournament { scoreboard, entrants, .. } = &self.tournaments[&id];
            let (standing, of) = (scoreboard.standing(sides[side as usize]), entrants.len() as u32);
            self.send(player, ServerMessage::Rank { standing, of });
        }
    }

    /// Each game still owed is stored as a match, because standings come from matches alone.
    fn forfeit_the_rest(&mut self, id: TournamentId) {
        let count = self.tournaments[&id].entrants.len();
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            for _ in 0..self.tournaments[&id].owed(a, b) {
                let pair = self.tournaments[&id].in_order_of_play([a, b]);
                let record = self.new_game(id, pair);
                let tournament = self.tournament_mut(id);
                let winner = Mark::BOTH
                    .into_iter()
                    .find(|&side| !tournament.entrants[pair[side as usize]].gone);
                let ending = Ending { winner, reason: Reason::Forfeit };
                tournament.scoreboard.score(pair, ending);
                let ended = Record::Ended { id: record.id, game: record.game.clone(), ending };
                self.records.extend([Record::Started(Box::new(record)), ended]);
            }
        }
    }

    fn conclude(&mut self, id: TournamentId) {
        self.set_phase(id, Phase::Finished);
        let Tournament { record, scoreboard, .. } = &self.tournaments[&id];
        let (room, standings) = (record.word.clone(), scoreboard.table());
        info!(room = room.as_str(), "tournament finished");
        self.announce(
            id,
            ServerMessage::Table { room: room.clone(), standings: standings.clone() },
        );
        let players = self.players_entered(id);
        self.tournaments.remove(&id);
        self.tournament_words.remove(&room.folded());
        self.stirred.remove(&id);
        self.deadlines.cancel(Timer::Roster(id));
        (0..standings.len()).for_each(|entry| self.deadlines.cancel(Timer::Absence(id, entry)));
        for player in players {
            if self.players[player].entry.take_if(|(entered, _)| *entered == id).is_some() {
                self.withdraw(player);
            }
            if self.players[player].conn().is_none()
                && !matches!(self.players[player].activity, Activity::Playing(_))
            {
                self.let_go(player);
            }
        }
        self.recent.final_table = Some((room, standings));
    }
}
