//! One tournament, from its opening to its last game.

use std::collections::BTreeMap;
use std::time::Duration;

use ttt_protocol::{Ending, Game, Kind, Mark, Name, Reason, ServerMessage};

use super::entries::{Entries, Entry, EntryState};
use super::pairing::x_in_turn;
use super::scoreboard::Scoreboard;
use crate::hub::deadlines::TournamentTimer;
use crate::hub::event::PlayerId;
use crate::hub::output::{Output, millis, shared};
use crate::journal::{
    EntryId, Format, MatchId, MatchRecord, Phase, Record, SeatRecord, TournamentRecord,
};

/// How long a person rests after a game, and how often an arena's entrant may start one.
pub(in crate::hub) const REST: Duration = Duration::from_secs(2);
/// An arena's time is stored each second, so a restart gives back at most one.
const SECOND: Duration = Duration::from_secs(1);
/// Forfeits are stored a few at a time, so that other games go on meanwhile.
const FORFEITS_A_BATCH: usize = 100;
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(4);

#[derive(Debug)]
pub(in crate::hub) struct Tournament {
    pub record: TournamentRecord,
    pub scoreboard: Scoreboard,
    pub(super) entries: Entries,
    /// X's entry and O's in each game under way. A game of a removed entry counts for nobody.
    pub(super) live: BTreeMap<MatchId, Option<[EntryId; 2]>>,
}

impl Tournament {
    pub(in crate::hub) fn entrants(&self) -> usize {
        self.entries.all.len()
    }

    pub(in crate::hub) fn live_games(&self) -> usize {
        self.live.len()
    }

    pub(in crate::hub) fn is_arena(&self) -> bool {
        matches!(self.record.format, Format::Arena { .. })
    }

    pub(in crate::hub) fn entry_named(&self, name: &Name) -> Option<EntryId> {
        let name = name.folded();
        let line = self.scoreboard.lines.values().find(|line| line.entry.name.folded() == name)?;
        Some(line.entry.id)
    }

    pub(in crate::hub) fn players(&self) -> Vec<PlayerId> {
        self.entries.all.values().filter_map(|entry| entry.player).collect()
    }

    /// How many games each would play in a round robin of this size. An arena owes none.
    pub(in crate::hub) fn games_each(&self, entrants: usize) -> u64 {
        match self.record.format {
            Format::RoundRobin { games } => u64::from(games) * entrants.saturating_sub(1) as u64,
            Format::Arena { .. } => 0,
        }
    }

    pub(super) fn owes_games(&self, entry: EntryId) -> bool {
        let begun = u64::from(self.scoreboard.lines[&entry].total.begun());
        self.record.phase == Phase::Running && begun < self.games_each(self.entrants())
    }

    pub(super) fn set_phase(&mut self, phase: Phase, out: &mut Output) {
        self.record.phase = phase;
        out.records.push(Record::Tournament(self.record.clone()));
        self.start_next_second(out);
    }

    pub(super) fn start_next_second(&self, out: &mut Output) {
        let timer = self.entries.timer(TournamentTimer::Second);
        match (self.record.phase, self.record.format) {
            (Phase::Open | Phase::Finished, _) => out.deadlines.cancel(timer),
            (Phase::Running, Format::Arena { left }) => out.deadlines.set(timer, left.min(SECOND)),
            (Phase::Running | Phase::Closing, _) => out.deadlines.set(timer, SECOND),
        }
    }

    pub(super) fn count_second(&mut self, out: &mut Output) {
        match &mut self.record.format {
            Format::Arena { left } if self.record.phase == Phase::Running => {
                *left = left.saturating_sub(SECOND);
                let phase = if left.is_zero() { Phase::Closing } else { Phase::Running };
                self.set_phase(phase, out);
            }
            Format::Arena { .. } | Format::RoundRobin { .. } => self.start_next_second(out),
        }
        self.tell_progress(out);
    }

    /// Tells each entrant whose rank has changed, or who has not been told one yet.
    pub(super) fn tell_progress(&mut self, out: &mut Output) {
        let left_ms = match (self.record.format, self.record.phase) {
            (Format::RoundRobin { .. }, _) => None,
            (Format::Arena { left }, Phase::Running) => Some(millis(left)),
            (Format::Arena { .. }, _) => Some(0),
        };
        let of = self.entrants() as u32;
        for (id, standing) in self.scoreboard.standings() {
            if let Some(entry) = self.entries.all.get_mut(&id)
                && let Some(player) = entry.player
                && entry.is_introduced
                && entry.told_rank != Some((standing.rank, of))
            {
                entry.told_rank = Some((standing.rank, of));
                out.send(player, ServerMessage::Progress { standing, of, left_ms });
            }
        }
    }

    pub(super) fn names(&self) -> ServerMessage {
        let names = self.scoreboard.lines.values().map(|line| line.entry.name.clone()).collect();
        ServerMessage::Entrants { room: self.record.word.clone(), names }
    }

    /// Sends one message to every entrant who is here for this tournament.
    pub(super) fn announce(&self, message: ServerMessage, out: &mut Output) {
        let message = shared(message);
        for entry in self.entries.all.values().filter(|entry| entry.is_introduced) {
            if let Some(player) = entry.player {
                out.send_shared(player, message.clone());
            }
        }
    }

    /// The next two who should play, X first.
    pub(super) fn next_pair(&mut self) -> Option<[EntryId; 2]> {
        if self.record.phase != Phase::Running {
            return None;
        }
        match self.record.format {
            Format::RoundRobin { games } => {
                self.entries.free.for_round_robin(&self.scoreboard, games)
            }
            Format::Arena { .. } => {
                let is_resting = |entry: &Entry| entry.state() == EntryState::Resting;
                let nobody_else =
                    self.live.is_empty() && !self.entries.all.values().any(is_resting);
                self.entries.free.for_arena(&self.scoreboard, nobody_else)
            }
        }
    }

    /// Returns the match, and X's player and O's.
    pub(super) fn begin_game(
        &mut self,
        id: MatchId,
        sides: [EntryId; 2],
        out: &mut Output,
    ) -> (MatchRecord, [Option<PlayerId>; 2]) {
        self.live.insert(id, Some(sides));
        for entry in sides {
            self.entries.set_state(entry, EntryState::Busy, out);
            if self.is_arena() {
                out.deadlines.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
            }
        }
        (self.new_match(id, sides), sides.map(|entry| self.entries.all[&entry].player))
    }

    /// In a tournament the first mover is always X.
    fn new_match(&mut self, id: MatchId, sides: [EntryId; 2]) -> MatchRecord {
        self.scoreboard.note_start(sides);
        let seats = sides.map(|entry| {
            let entry = &self.scoreboard.lines[&entry].entry;
            SeatRecord { name: entry.name.clone(), kind: entry.kind, key: entry.key, wins: 0 }
        });
        MatchRecord {
            id,
            seats,
            ties: 0,
            game: Game::new(self.record.shape, Mark::X),
            ending: None,
            host: Mark::X,
            room: None,
            tournament: Some(self.record.id),
        }
    }

    pub(super) fn score_game(&mut self, id: MatchId, ending: Ending, out: &mut Output) {
        let Some(sides) = self.live.remove(&id).flatten() else { return };
        self.scoreboard.note_ending(sides, ending);
        let of = self.entrants() as u32;
        for side in Mark::BOTH {
            let Some(entry) = self.entries.all.get_mut(&sides[side]) else { continue };
            let timed_out = ending.reason == Reason::Time && ending.winner != Some(side);
            entry.time_outs = if timed_out { entry.time_outs + 1 } else { 0 };
            if let Some(player) = entry.player {
                let standing = self.scoreboard.standing(sides[side]);
                entry.told_rank = Some((standing.rank, of));
                out.send(player, ServerMessage::Rank { standing, of });
            }
        }
    }

    /// A person gets time to see the result of any game, in this tournament or not.
    pub(super) fn rest_after_game(&self, entry: EntryId, out: &mut Output) {
        if self.scoreboard.lines[&entry].entry.kind != Kind::Program {
            out.deadlines.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
    }

    /// Whether the tournament is over. Call it only when no pair can be made. If all that is left
    /// is owed by entrants who are gone, it forfeits some of that first.
    pub(super) fn forfeit_or_finish(
        &mut self,
        new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> bool {
        if !self.live.is_empty() {
            return false;
        }
        let games = match (self.record.phase, self.record.format) {
            (Phase::Running, Format::RoundRobin { games }) => games,
            (phase, _) => return phase == Phase::Closing,
        };
        let owing: Vec<EntryId> =
            self.entries.all.keys().copied().filter(|&entry| self.owes_games(entry)).collect();
        let may_come =
            |id| !matches!(self.entries.all[id].state(), EntryState::Free | EntryState::Gone);
        let timer = self.entries.timer(TournamentTimer::Forfeits);
        if owing.iter().any(may_come) || out.deadlines.left(timer).is_some() {
            return false;
        }
        let all_done = self.forfeit_some(&owing, games, new_id, out);
        if !all_done {
            out.deadlines.set(timer, PAUSE_BETWEEN_BATCHES);
        }
        all_done
    }

    /// Each game is stored as a match, so that `results` explains the standings.
    fn forfeit_some(
        &mut self,
        owing: &[EntryId],
        games: u32,
        mut new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> bool {
        let mut forfeited = 0;
        for (index, &a) in owing.iter().enumerate() {
            for &b in &owing[index + 1..] {
                while self.scoreboard.lines[&a].against(b).begun() < games {
                    if forfeited == FORFEITS_A_BATCH {
                        return false;
                    }
                    forfeited += 1;
                    let sides = x_in_turn(&self.scoreboard, a, b);
                    let is_here =
                        |&side: &Mark| self.entries.all[&sides[side]].state() == EntryState::Free;
                    let winner = Mark::BOTH.into_iter().find(is_here);
                    let ending = Ending { winner, reason: Reason::Forfeit };
                    let record = self.new_match(new_id(), sides);
                    self.scoreboard.note_ending(sides, ending);
                    out.records.push(Record::Unplayed(Box::new(record), ending));
                }
            }
        }
        true
    }
}
