//! One tournament, from its opening to its last game. This is the same in every format.

mod telling;

use std::collections::BTreeMap;
use std::time::Duration;

use rand::Rng;
use rand::seq::SliceRandom;
use ttt_protocol::{Ending, Game, Kind, Mark, Name, Reason, ServerMessage, Standing};

use super::entries::{Entries, EntryState};
use super::format::knockout::{self, Bracket};
use super::format::{self, Format, Outlook, Rules, Situation};
use super::scoreboard::Scoreboard;
use super::{GAMES_A_BATCH, NewGame};
use crate::hub::deadlines::TournamentTimer;
use crate::hub::dismissal::Dismissal;
use crate::hub::event::{PlayerId, Time};
use crate::hub::output::{Output, PAUSE_BETWEEN_BATCHES};
use crate::hub::players::Player;
use crate::journal::{
    EntryId, EntryRecord, FinalTable, MatchId, MatchRecord, Phase, Record, SeatRecord,
    TournamentRecord,
};

/// How long a person rests after a game, and how often an arena's entrant may start one.
pub(in crate::hub) const REST: Duration = Duration::from_secs(2);
/// An arena's time is stored each second, so a restart gives back at most one.
const SECOND: Duration = Duration::from_secs(1);
/// A class that enters at once is told of it once, not once for each of them.
const NAMES_DELAY: Duration = Duration::from_millis(500);
/// A game that is played costs the server as much as this many that are forfeited.
const COST_OF_A_PLAYED_GAME: usize = 5;

pub(in crate::hub) struct Tournament {
    record: TournamentRecord,
    scoreboard: Scoreboard,
    rules: Box<dyn Rules>,
    entries: Entries,
    /// X's entry and O's in each game under way. An older server may have deleted them.
    live: BTreeMap<MatchId, Option<[EntryId; 2]>>,
    /// The cost of the games that have begun since the last pause.
    cost_of_batch: usize,
}

// What the hub may ask.
impl Tournament {
    pub(in crate::hub) fn record(&self) -> &TournamentRecord {
        &self.record
    }

    pub(in crate::hub) fn entrants(&self) -> usize {
        self.entries.len()
    }

    pub(in crate::hub) fn live_games(&self) -> usize {
        self.live.len()
    }

    /// It may have been removed.
    pub(in crate::hub) fn entry_named(&self, name: &Name) -> Option<&EntryRecord> {
        self.scoreboard.named(name)
    }

    pub(in crate::hub) fn players(&self) -> Vec<PlayerId> {
        self.entries.iter().filter_map(|(_, entry)| entry.player).collect()
    }

    pub(in crate::hub) fn standings(&self) -> Vec<(EntryId, Standing)> {
        format::standings(&self.record, &self.scoreboard)
    }

    pub(in crate::hub) fn bracket(&self) -> Bracket {
        knockout::bracket(&self.record.draw, &self.scoreboard)
    }

    pub(in crate::hub) fn takes_entrants(&self) -> bool {
        let TournamentRecord { phase, format, .. } = self.record;
        phase == Phase::Open || (phase == Phase::Running && format.time_left().is_some())
    }

    /// Whether this player may enter by asking, without the instructor.
    pub(in crate::hub) fn may_enter(&self, player: &Player) -> Result<(), Dismissal> {
        let entry = self.entry_named(&player.name);
        let limit = self.record.format.max_entrants();
        let is_theirs = |it: &EntryRecord| {
            it.key == Some(player.key) || entry.is_some_and(|own| own.id == it.id)
        };
        if self.scoreboard.removed().any(is_theirs) {
            Err(Dismissal::Removed(self.record.word.clone()))
        } else if entry.is_none() && self.entrants() >= limit {
            Err(Dismissal::TournamentFull(limit))
        } else if entry.is_none() && !self.takes_entrants() {
            Err(Dismissal::Late)
        } else {
            Ok(())
        }
    }

    pub(in crate::hub) fn must_rejoin(&self, entry: EntryId) -> bool {
        self.entries.get(entry).is_some_and(|entry| entry.must_rejoin())
    }

    #[cfg(test)]
    pub(in crate::hub) fn state(&self, entry: EntryId) -> EntryState {
        self.entries.state(entry)
    }

    pub(in crate::hub) fn is_introduced(&self, entry: EntryId) -> bool {
        self.entries.get(entry).is_some_and(|entry| entry.told.is_some())
    }

    fn situation(&self) -> Situation<'_> {
        Situation {
            scoreboard: &self.scoreboard,
            entries: &self.entries,
            live_games: self.live.len(),
        }
    }

    pub(in crate::hub) fn outlook(&self, entry: EntryId) -> Outlook {
        match (self.record.phase, self.rules.outlook(&self.situation(), entry).0) {
            (Phase::Open, _) => Outlook::MayPlay,
            (Phase::Running, outlook) | (_, outlook @ Outlook::Out) => outlook,
            (Phase::Closing | Phase::Finished, _) => Outlook::Done,
        }
    }

    /// Whether the player's next game, or their wait, is the tournament's. An entrant who has asked
    /// for something else gets one game of it, and is then called back only if they must play.
    pub(in crate::hub) fn comes_next_for(
        &self,
        entry: EntryId,
        player: &Player,
        now: Time,
    ) -> bool {
        match self.entries.get(entry).and_then(|entry| entry.plays_elsewhere_until) {
            Some(until) => now >= until && self.outlook(entry) == Outlook::MustPlay,
            None => {
                self.is_introduced(entry)
                    || player.asks_for_room(&self.record.word)
                    || self.outlook(entry) != Outlook::Out
            }
        }
    }
}

// Entries come and go.
impl Tournament {
    /// Its entries have no players until they are assigned some.
    pub(super) fn new(
        record: TournamentRecord,
        scoreboard: Scoreboard,
        grace: Duration,
        out: &mut Output,
    ) -> Tournament {
        let mut entries = Entries::new(record.id, grace);
        scoreboard.entrants().for_each(|entry| entries.assign(entry.id, None, out));
        let rules = format::rules(&record, &scoreboard);
        let tournament = Tournament {
            record,
            scoreboard,
            rules,
            entries,
            live: BTreeMap::new(),
            cost_of_batch: 0,
        };
        tournament.start_next_second(out);
        tournament
    }

    /// The player's entry: a new one, or the one under their name.
    pub(super) fn entry_for(
        &mut self,
        player: &Player,
        last_match: MatchId,
        out: &mut Output,
    ) -> EntryId {
        let id =
            self.entry_named(&player.name).map_or(self.scoreboard.unused_id(), |entry| entry.id);
        if self.entry_named(&player.name).is_none() {
            let (name, kind) = (player.name.clone(), player.kind);
            self.scoreboard.set(EntryRecord {
                id,
                name,
                key: None,
                kind,
                after_match: last_match,
                is_removed: false,
            });
        }
        self.take_back(id, out);
        id
    }

    /// Makes an entry count, also one that was removed. It has no player yet.
    pub(in crate::hub) fn take_back(&mut self, entry: EntryId, out: &mut Output) {
        self.change_record(entry, out, |record| (record.is_removed, record.key) = (false, None));
        self.assign(entry, None, out);
        out.timers.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
    }

    pub(super) fn assign(&mut self, entry: EntryId, player: Option<PlayerId>, out: &mut Output) {
        self.entries.assign(entry, player, out);
    }

    /// Returns its player. An entry that is not `remembered` must have no games.
    pub(super) fn remove(
        &mut self,
        entry: EntryId,
        remembered: bool,
        out: &mut Output,
    ) -> Option<PlayerId> {
        if remembered {
            self.change_record(entry, out, |record| record.is_removed = true);
        } else {
            self.scoreboard.delete(entry);
            out.record(Record::EntryWithdrawn(self.record.id, entry));
        }
        out.timers.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
        let player = self.entries.remove(entry, out);
        self.rules = format::rules(&self.record, &self.scoreboard);
        // Everyone's points may have changed.
        self.tell_all(true, out);
        player
    }

    fn change_record(
        &mut self,
        entry: EntryId,
        out: &mut Output,
        change: impl FnOnce(&mut EntryRecord),
    ) {
        let mut record = self.scoreboard.entry(entry).clone();
        change(&mut record);
        out.record(Record::Entry(self.record.id, record.clone()));
        self.scoreboard.set(record);
    }

    /// Brings the entry up to date with how its player is connected, if they are.
    pub(in crate::hub) fn note_connection(
        &mut self,
        entry: EntryId,
        player: &Player,
        is_connected: bool,
        out: &mut Output,
    ) {
        self.change_record(entry, out, |record| {
            (record.key, record.kind) = (Some(player.key), player.kind)
        });
        self.entries.change(entry, |entry| entry.told = None);
        self.entries.set_state(
            entry,
            if is_connected { EntryState::Busy } else { EntryState::Away },
            out,
        );
    }

    /// A person has chosen: either the tournament, or something else until then.
    pub(in crate::hub) fn note_choice(
        &mut self,
        entry: EntryId,
        plays_elsewhere_until: Option<Time>,
    ) {
        self.entries.change(entry, |it| {
            (it.time_outs, it.plays_elsewhere_until) = (0, plays_elsewhere_until)
        });
    }

    pub(in crate::hub) fn note_absence(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.set_state(entry, EntryState::Away, out);
    }

    /// Makes the player wait for their next game.
    pub(in crate::hub) fn wait(&mut self, entry: EntryId, out: &mut Output) {
        self.introduce(entry, out);
        self.entries.set_state(entry, EntryState::Free, out);
        self.entries.change(entry, |it| it.told.get_or_insert_default().words.waits_for.clear());
        match self.entries.get(entry).filter(|it| it.must_rejoin()).and_then(|it| it.player) {
            Some(player) => {
                out.notify(player, "You ran out of time twice in a row, so you count as absent.");
                out.tell_waiting(player, "you to leave and join again");
            }
            None => self.tell_words(entry, out),
        }
    }
}

// Games are played.
impl Tournament {
    /// Only before the start.
    pub(in crate::hub) fn change_settings(&mut self, record: TournamentRecord, out: &mut Output) {
        self.record = record;
        self.set_phase(Phase::Open, out);
    }

    pub(in crate::hub) fn start(&mut self, rng: &mut impl Rng, out: &mut Output) {
        if self.record.format == Format::Knockout {
            // With the same seed, the order of entry must not change the draw.
            self.record.draw = self.scoreboard.entrants().map(|entry| entry.id).collect();
            self.record
                .draw
                .sort_by_cached_key(|&entry| self.scoreboard.entry(entry).name.folded());
            self.record.draw.shuffle(rng);
        }
        self.entries.start(out);
        // The latest entrants must be named first, unless that would delay a large start.
        let are_names_due = out.timers.left(self.entries.timer(TournamentTimer::Names)).is_some();
        if are_names_due && self.entrants() <= GAMES_A_BATCH {
            self.entries.iter().for_each(|(entry, _)| self.tell_names(entry, out));
        }
        self.set_phase(Phase::Running, out);
    }

    pub(in crate::hub) fn set_phase(&mut self, phase: Phase, out: &mut Output) {
        let is_new = std::mem::replace(&mut self.record.phase, phase) != phase;
        self.rules = format::rules(&self.record, &self.scoreboard);
        out.record(Record::Tournament(self.record.clone()));
        self.start_next_second(out);
        self.tell_all(is_new, out);
    }

    fn start_next_second(&self, out: &mut Output) {
        let left = self.record.format.time_left().filter(|_| self.record.phase == Phase::Running);
        if self.record.phase != Phase::Open {
            out.timers.set(
                self.entries.timer(TournamentTimer::Second),
                left.unwrap_or(SECOND).min(SECOND),
            );
        }
    }

    /// Returns the entrants who play elsewhere, since they may have to be called back.
    pub(super) fn count_second(&mut self, out: &mut Output) -> Vec<PlayerId> {
        if let (Phase::Running, Format::Arena { left }) =
            (self.record.phase, &mut self.record.format)
        {
            *left = left.saturating_sub(SECOND);
            let phase = if left.is_zero() { Phase::Closing } else { Phase::Running };
            self.set_phase(phase, out);
        } else {
            self.start_next_second(out);
            self.tell_all(false, out);
        }
        let elsewhere = self.entries.iter().filter(|(_, it)| it.plays_elsewhere_until.is_some());
        elsewhere.filter_map(|(_, entry)| entry.player).collect()
    }

    pub(super) fn end_grace(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.set_state(entry, EntryState::Gone, out);
    }

    pub(super) fn end_rest(&mut self, entry: EntryId, out: &mut Output) {
        if self.entries.state(entry) == EntryState::Resting {
            self.entries.set_state(entry, EntryState::Free, out);
        }
    }

    /// Forfeits the games of those who are gone, and returns the games to play. It is `None` when
    /// there is nothing more to do now. Many games begin in batches, so that other play goes on.
    pub(super) fn begin_games(
        &mut self,
        mut new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> Option<Vec<NewGame>> {
        let pause = self.entries.timer(TournamentTimer::Pause);
        let may_begin = self.record.phase == Phase::Running && out.timers.left(pause).is_none();
        let pairs = if may_begin { self.rules.next_games(&self.situation()) } else { Vec::new() };
        if pairs.is_empty() {
            self.cost_of_batch = 0;
            return None;
        }
        let mut games = Vec::new();
        for sides in pairs {
            if self.cost_of_batch >= GAMES_A_BATCH {
                out.timers.set(pause, PAUSE_BETWEEN_BATCHES);
                break;
            }
            let record = self.new_match(new_id(), sides);
            let is_here = sides.map(|entry| self.entries.state(entry) == EntryState::Free);
            if is_here == [true; 2] {
                self.cost_of_batch += COST_OF_A_PLAYED_GAME;
                games.push(self.begin_game(record, sides, out));
                continue;
            }
            // It is stored as a match, so that `results` explains the standings.
            let ending = Ending {
                winner: Mark::BOTH.into_iter().find(|&side| is_here[side]),
                reason: Reason::Forfeit,
            };
            self.cost_of_batch += 1;
            self.score(sides, [Duration::ZERO; 2], ending, out);
            out.record(Record::Unplayed(Box::new(record), ending));
        }
        Some(games)
    }

    fn begin_game(
        &mut self,
        record: MatchRecord,
        sides: [EntryId; 2],
        out: &mut Output,
    ) -> NewGame {
        self.live.insert(record.id, Some(sides));
        for entry in sides {
            self.entries.set_state(entry, EntryState::Busy, out);
            self.tell_words(entry, out);
            if self.record.format.time_left().is_some() {
                out.timers.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
            }
        }
        (record, sides.map(|entry| self.entries.get(entry)?.player))
    }

    /// In a tournament the first mover is always X.
    fn new_match(&mut self, id: MatchId, sides: [EntryId; 2]) -> MatchRecord {
        self.scoreboard.note_start(sides);
        let seats = sides.map(|entry| {
            let EntryRecord { name, kind, key, .. } = self.scoreboard.entry(entry).clone();
            SeatRecord { name, kind, key, wins: 0 }
        });
        let (game, tournament) = (Game::new(self.record.shape, Mark::X), Some(self.record.id));
        MatchRecord {
            id,
            seats,
            ties: 0,
            game,
            ending: None,
            host: Mark::X,
            room: None,
            tournament,
        }
    }

    pub(in crate::hub) fn restore_game(&mut self, record: &MatchRecord) {
        let entry = |seat: &SeatRecord| {
            Some(self.entry_named(&seat.name).filter(|it| it.after_match < record.id)?.id)
        };
        let [x, o] = record.seats.each_ref().map(entry);
        self.live.insert(record.id, x.zip(o).map(|(x, o)| [x, o]));
    }

    pub(in crate::hub) fn end_game(
        &mut self,
        id: MatchId,
        thinking: [Duration; 2],
        ending: Ending,
        out: &mut Output,
    ) {
        let Some(sides) = self.live.remove(&id).flatten() else { return };
        self.score(sides, thinking, ending, out);
        let of = self.entrants() as u32;
        for side in Mark::BOTH {
            let (entry, timed_out) =
                (sides[side], ending.reason == Reason::Time && ending.winner != Some(side));
            self.entries
                .change(entry, |it| it.time_outs = if timed_out { it.time_outs + 1 } else { 0 });
            if let Some((player, _)) = self.listener(entry) {
                let standing =
                    self.scoreboard.standing(entry, self.rules.rank(&self.scoreboard, entry));
                self.entries.change(entry, |it| {
                    it.told.get_or_insert_default().rank = Some((standing.rank, of))
                });
                out.send(player, ServerMessage::Rank { standing, of });
            }
            // Someone who is out has no game left to be absent from.
            if self.must_rejoin(entry) && self.outlook(entry) == Outlook::Out {
                self.note_choice(entry, None);
            }
        }
    }

    fn score(
        &mut self,
        sides: [EntryId; 2],
        thinking: [Duration; 2],
        ending: Ending,
        out: &mut Output,
    ) {
        self.scoreboard.note_play(sides, thinking, Some(ending));
        self.rules = format::rules(&self.record, &self.scoreboard);
        sides.into_iter().for_each(|entry| self.tell_words(entry, out));
    }

    /// A person gets time to see the result of any game, in this tournament or not.
    pub(in crate::hub) fn rest_after_game(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.change(entry, |it| {
            it.plays_elsewhere_until = it.plays_elsewhere_until.and(Some(out.timers.now()))
        });
        if self.scoreboard.entry(entry).kind != Kind::Program {
            out.timers.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
    }

    pub(super) fn is_over(&self) -> bool {
        let is_over_for = |(entry, _)| matches!(self.outlook(entry), Outlook::Done | Outlook::Out);
        let has_time_left = self.takes_entrants();
        self.live.is_empty() && !has_time_left && self.entries.iter().all(is_over_for)
    }

    /// Stops all its timers. With no table, it is cancelled, and leaves no trace.
    pub(super) fn end(mut self, out: &mut Output) -> Option<FinalTable> {
        for entry in self.scoreboard.entrants() {
            self.entries.remove(entry.id, out);
        }
        for timer in [TournamentTimer::Second, TournamentTimer::Names, TournamentTimer::Pause] {
            out.timers.cancel(self.entries.timer(timer));
        }
        let (id, lines, bracket) = (self.record.id, self.standings(), self.bracket());
        if std::mem::replace(&mut self.record.phase, Phase::Finished) == Phase::Open {
            out.record(Record::Cancelled(id));
            return None;
        }
        let standings = lines.iter().map(|(_, standing)| standing.clone()).collect();
        out.record(Record::Tournament(self.record.clone()));
        out.record(Record::FinalTable(id, lines));
        Some(FinalTable { id, room: self.record.word, standings, bracket })
    }
}
