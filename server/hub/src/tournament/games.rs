//! Starts a tournament's games, and scores them.

use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Ending, Game, Kind, Mark, Reason};

use super::entries::EntryState;
use super::format::rules::{GAMES_A_BATCH, Outlook};
use super::format::{self, knockout};
use super::lifecycle::Tournament;
use super::scoreboard::has_given_up;
use super::shared::Effect;
use crate::clock::{Clock, PAUSE_BETWEEN_BATCHES, TournamentTimer};
use crate::ids::{EntryId, MatchId};
use crate::records::{EntryRecord, Format, MatchRecord, Phase, SeatRecord};

/// How long a person rests after a game, and how often an arena's entrant may start one.
pub const REST: Duration = Duration::from_secs(2);
/// A game that is played costs the server as much as this many that are forfeited.
const COST_OF_A_PLAYED_GAME: usize = 5;

impl Tournament {
    /// Many games begin in batches, so that other play goes on.
    pub(super) fn begin_games(&mut self, last_match: MatchId, clock: &mut Clock) {
        let next_batch = self.entries.timer(TournamentTimer::NextBatch);
        let may_begin = self.record.phase == Phase::Running && !clock.is_set(next_batch);
        let pairs = if may_begin { self.next_pairs() } else { Vec::new() };
        if pairs.is_empty() {
            self.cost_of_batch = 0;
        }
        for (id, sides) in (last_match.0 + 1..).map(MatchId).zip(pairs) {
            if self.cost_of_batch >= GAMES_A_BATCH {
                self.cost_of_batch = 0;
                return clock.set(next_batch, PAUSE_BETWEEN_BATCHES);
            }
            self.begin_game(id, sides, clock);
        }
    }

    fn next_pairs(&self) -> Vec<[EntryId; 2]> {
        let mut pairs = self.rules.next_games(&self.field());
        if self.is_waiting {
            // Those who are here may play, but not in an arena, where more games mean more points.
            let is_arena = self.time_left().is_some();
            let is_free = |&entry: &EntryId| self.entries.state(entry) == EntryState::Free;
            pairs.retain(|sides| !is_arena && sides.iter().all(is_free));
        }
        // A link that has gone quiet may be down, and then its entrant must not win by forfeit.
        let is_gone = |entry| self.entries.state(entry) == EntryState::Gone;
        let is_quiet = |entry| !is_gone(entry) && !self.entries.is_here(entry);
        pairs.retain(|&[x, o]| !(is_gone(x) && is_quiet(o) || is_gone(o) && is_quiet(x)));

        pairs
    }

    /// A game of an entrant who is gone is forfeited. It is a match all the same, so that `results`
    /// explains the standings.
    fn begin_game(&mut self, id: MatchId, sides: [EntryId; 2], clock: &mut Clock) {
        let record = self.new_match(id, sides);
        let is_here = sides.map(|entry| self.entries.state(entry) == EntryState::Free);
        if is_here != [true; 2] {
            let winner = Mark::BOTH.into_iter().find(|&side| is_here[side]);
            let ending = Ending { winner, reason: Reason::Forfeit };
            self.cost_of_batch += 1;
            self.effects.push(Effect::Forfeit(Box::new(record.clone()), ending));
            return self.score(
                sides,
                &MatchRecord { ending: Some(ending), ..record },
                [Duration::ZERO; 2],
            );
        }
        self.cost_of_batch += COST_OF_A_PLAYED_GAME;
        self.live.insert(id, Some(sides));
        for entry in sides {
            self.entries.set_state(entry, EntryState::Busy, clock);
            if self.time_left().is_some() {
                clock.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
            }
        }
        let players = sides.map(|entry| self.entries.player(entry));
        self.effects.push(Effect::Play(Box::new(record), players));
    }

    /// In a tournament the first mover is always X.
    fn new_match(&mut self, id: MatchId, sides: [EntryId; 2]) -> MatchRecord {
        self.scoreboard.note_start(sides);
        let seats = sides.map(|entry| {
            let EntryRecord { name, kind, key, .. } = self.scoreboard.entry(entry).clone();
            SeatRecord { name, kind, key, wins: 0 }
        });
        let game = Game::new(self.record.shape, Mark::X);
        MatchRecord { tournament: Some(self.record.id), ..MatchRecord::new(id, seats, game) }
    }

    pub(super) fn end_game(
        &mut self,
        game: &MatchRecord,
        thinking: [Duration; 2],
        clock: &mut Clock,
    ) {
        let Some(Some(sides)) = self.live.remove(&game.id) else { return };
        let Some(ending) = game.ending else { return };
        self.score(sides, game, thinking);
        for (side, entry) in Mark::BOTH.into_iter().zip(sides) {
            self.rest_if_recorded(entry, clock);
            let Some(player) = self.entries.player(entry) else { continue };
            let timed_out = ending.reason == Reason::Time && ending.winner != Some(side);
            // Someone who is out has no game left to be absent from.
            let counts = timed_out && self.outlook(entry) != Outlook::Out;
            let standing =
                self.scoreboard.standing(entry, self.rules.rank(&self.scoreboard, entry));
            self.effects.push(Effect::Ranked(player, standing.clone(), self.entrants() as u32));
            if let Some(entrant) = self.entries.get_mut(entry) {
                entrant.time_outs = if counts { entrant.time_outs + 1 } else { 0 };
                entrant.standing = Some(standing);
            }
        }
    }

    fn score(&mut self, sides: [EntryId; 2], game: &MatchRecord, thinking: [Duration; 2]) {
        self.scoreboard.note_play(sides, thinking, game.ending);
        let is_last_game = knockout::are_games_over(sides, &self.scoreboard);
        for side in Mark::BOTH {
            // Otherwise someone could go on, or be champion, by the very game that they left.
            if is_last_game && game.ending.is_some_and(|ending| has_given_up(side, ending)) {
                self.retire(sides[side]);
            }
            self.note_change(sides[side]);
        }
        self.rules = format::rules_of(&self.record, &self.scoreboard);
        if self.record.format == Format::Knockout {
            self.scoreboard.games.push(Arc::new(game.clone()));
        }
    }

    /// A person gets time to see the result of any game.
    pub(super) fn rest(&mut self, entry: EntryId, clock: &mut Clock) {
        if self.scoreboard.entry(entry).kind != Kind::Program {
            clock.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
    }
}
