//! One tournament, from its opening to its last game. This is the same in every format.

mod telling;
mod waiting;

use std::collections::BTreeMap;
use std::time::Duration;

use ttt_protocol::{Ending, Game, Kind, Mark, Name, Reason, Standing};

use super::attendance::Attendance;
use super::entries::{Entries, EntryState};
use super::format::knockout::{self, Bracket};
use super::format::{self, GAMES_A_BATCH, Outlook, Rules, Situation};
use super::scoreboard::{Scoreboard, has_given_up};
use crate::hub::deadlines::TournamentTimer;
use crate::hub::dismissal::Dismissal;
use crate::hub::event::{PlayerId, Time};
use crate::hub::matches::Sides;
use crate::hub::output::{Output, PAUSE_BETWEEN_BATCHES};
use crate::hub::players::Player;
use crate::journal::{
    EntryId, EntryRecord, FinalTable, MatchId, MatchRecord, Phase, Record, SeatRecord,
    TournamentRecord,
};

/// How long a person rests after a game, and how often an arena's entrant may start one.
pub(crate) const REST: Duration = Duration::from_secs(2);
/// An arena's time is stored each second, so a restart gives back at most one.
const SECOND: Duration = Duration::from_secs(1);
/// A class that enters at once is told of it once, not once for each of them.
const NAMES_DELAY: Duration = Duration::from_millis(500);
/// A game that is played costs the server as much as this many that are forfeited.
const COST_OF_A_PLAYED_GAME: usize = 5;

pub(crate) struct Tournament {
    record: TournamentRecord,
    scoreboard: Scoreboard,
    rules: Box<dyn Rules>,
    entries: Entries,
    /// X's entry and O's in each game under way. An older server may have deleted them.
    live: BTreeMap<MatchId, Option<[EntryId; 2]>>,
    /// The cost of the games that have begun since the last pause.
    cost_of_batch: usize,
    attendance: Attendance,
    is_waiting: bool,
}

// What the hub may ask.
impl Tournament {
    pub(crate) fn record(&self) -> &TournamentRecord {
        &self.record
    }

    pub(crate) fn entrants(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn live_games(&self) -> usize {
        self.live.len()
    }

    pub(crate) fn live_matches(&self) -> Vec<MatchId> {
        self.live.keys().copied().collect()
    }

    /// It may have been removed.
    pub(crate) fn entry_named(&self, name: &Name) -> Option<&EntryRecord> {
        self.scoreboard.named(name)
    }

    pub(crate) fn entry_of(&self, player: PlayerId) -> Option<EntryId> {
        self.entries.of(player)
    }

    pub(crate) fn players(&self) -> Vec<PlayerId> {
        self.entries.ids().filter_map(|entry| self.entries.player(entry)).collect()
    }

    pub(crate) fn standings(&self) -> Vec<(EntryId, Standing)> {
        self.scoreboard.standings(|entry| self.rules.rank(&self.scoreboard, entry))
    }

    pub(crate) fn bracket(&self) -> Bracket {
        knockout::bracket(&self.record.draw, &self.scoreboard)
    }

    /// It is `None` unless a clock is running.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.record.format.time_left().filter(|_| self.record.phase == Phase::Running)
    }

    pub(crate) fn takes_entrants(&self) -> bool {
        self.record.phase == Phase::Open || self.time_left().is_some()
    }

    /// Whether this player may enter by asking, without the instructor.
    pub(crate) fn may_enter(&self, player: &Player) -> Result<(), Dismissal> {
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

    pub(crate) fn must_rejoin(&self, entry: EntryId) -> bool {
        self.entries.get(entry).is_some_and(|entry| entry.must_rejoin())
    }

    #[cfg(test)]
    pub(crate) fn state(&self, entry: EntryId) -> EntryState {
        self.entries.state(entry)
    }

    pub(crate) fn is_introduced(&self, entry: EntryId) -> bool {
        self.entries.get(entry).is_some_and(|entry| entry.told.is_some())
    }

    fn plays_elsewhere_until(&self, entry: EntryId) -> Option<Time> {
        self.entries.get(entry)?.plays_elsewhere_until
    }

    fn situation(&self) -> Situation<'_> {
        let Tournament { scoreboard, entries, live, .. } = self;
        Situation { scoreboard, entries, live_games: live.len() }
    }

    pub(crate) fn outlook(&self, entry: EntryId) -> Outlook {
        match (self.record.phase, self.rules.outlook(&self.situation(), entry).0) {
            (Phase::Open, _) => Outlook::MayPlay,
            (Phase::Running, outlook) | (_, outlook @ Outlook::Out) => outlook,
            (Phase::Closing | Phase::Finished, _) => Outlook::Done,
        }
    }

    pub(crate) fn is_waiting_for(&self, entry: EntryId) -> bool {
        let outlook = self.outlook(entry);
        outlook == Outlook::MustPlay || (outlook == Outlook::MayPlay && self.is_introduced(entry))
    }

    /// Whether the player's next game, or their wait, is the tournament's. An entrant who has asked
    /// for something else gets one game of it, and is then called back only if they must play.
    pub(crate) fn comes_next_for(&self, entry: EntryId, player: &Player, now: Time) -> bool {
        match self.plays_elsewhere_until(entry) {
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
    pub(crate) fn new(
        record: TournamentRecord,
        scoreboard: Scoreboard,
        grace: Duration,
    ) -> Tournament {
        let entries = Entries::new(record.id, grace);
        let rules = format::rules(&record, &scoreboard);
        Tournament {
            record,
            scoreboard,
            rules,
            entries,
            live: BTreeMap::new(),
            cost_of_batch: 0,
            attendance: Attendance::AtLeastHalf,
            is_waiting: false,
        }
    }

    /// Gives the player a new entry, or the one under their name.
    pub(crate) fn enter(&mut self, player: &Player, last_match: MatchId, out: &mut Output) {
        let entry = match self.entry_named(&player.name) {
            Some(known) => known.id,
            None => self.scoreboard.add(player.name.clone(), player.kind, last_match),
        };
        self.take_back(entry, out);
        self.assign(entry, Some(player.id), out);
        self.note_connection(entry, player, out);
    }

    /// Makes an entry count, also one that was removed. It has no player yet.
    pub(crate) fn take_back(&mut self, entry: EntryId, out: &mut Output) {
        if let EntryRecord { is_removed: true, key: Some(key), .. } = self.scoreboard.entry(entry) {
            out.record(Record::Readmitted(*key));
        }
        self.change_record(entry, out, |record| (record.is_removed, record.key) = (false, None));
        self.assign(entry, None, out);
        out.timers.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
    }

    pub(crate) fn assign(&mut self, entry: EntryId, player: Option<PlayerId>, out: &mut Output) {
        self.entries.assign(entry, player, out);
    }

    /// Before the start the entry is deleted. After it, the name's next user can take it over.
    pub(crate) fn give_up_entry(&mut self, entry: EntryId, out: &mut Output) {
        if self.record.phase != Phase::Open {
            return self.take_back(entry, out);
        }
        self.entries.remove(entry, out);
        self.scoreboard.delete(entry);
        out.record(Record::EntryWithdrawn(self.record.id, entry));
        out.timers.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
    }

    /// Takes the entries out at one moment, so that none goes on because of another's removal.
    /// Only the instructor can bring them back. Returns their players.
    pub(crate) fn remove(&mut self, entries: &[EntryId], out: &mut Output) -> Vec<PlayerId> {
        let mut players = Vec::new();
        for &entry in entries {
            self.retire(entry, out);
            players.extend(self.entries.remove(entry, out));
            self.change_record(entry, out, |record| record.is_removed = true);
        }
        self.rules = format::rules(&self.record, &self.scoreboard);
        out.timers.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
        // Everyone's points may have changed.
        self.tell_all(true, out);
        players
    }

    /// In a knockout, the entrant wins nothing more. What has been decided stands.
    fn retire(&mut self, entry: EntryId, out: &mut Output) {
        if self.scoreboard.retired_in(entry).is_none()
            && !self.scoreboard.entry(entry).is_removed
            && let Some(round) = self.rules.undecided_round(entry)
        {
            self.scoreboard.retire(entry, round);
            out.record(Record::Retired(self.record.id, entry, round));
        }
    }

    fn change_record(&mut self, id: EntryId, out: &mut Output, act: impl Fn(&mut EntryRecord)) {
        let mut record = self.scoreboard.entry(id).clone();
        act(&mut record);
        out.record(Record::Entry(self.record.id, record.clone()));
        self.scoreboard.set(record);
    }

    /// Brings the entry up to date with how its player is connected, if they are.
    pub(crate) fn note_connection(&mut self, entry: EntryId, player: &Player, out: &mut Output) {
        self.change_record(entry, out, |it| (it.key, it.kind) = (Some(player.key), player.kind));
        self.entries.change(entry, |entry| entry.told = None);
        let state = if out.is_connected(player.id) { EntryState::Busy } else { EntryState::Away };
        self.entries.set_state(entry, state, out);
    }

    /// A person has chosen: either the tournament, or something else `until` then.
    pub(crate) fn note_choice(&mut self, entry: EntryId, until: Option<Time>) {
        self.entries.change(entry, |it| (it.time_outs, it.plays_elsewhere_until) = (0, until));
    }

    pub(crate) fn note_absence(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.set_state(entry, EntryState::Away, out);
    }

    /// Makes the player wait for their next game.
    pub(crate) fn wait(&mut self, entry: EntryId, out: &mut Output) {
        self.introduce(entry, out);
        self.entries.set_state(entry, EntryState::Free, out);
        self.entries.change(entry, |it| it.told.get_or_insert_default().words.waits_for.clear());
        match self.entries.player(entry).filter(|_| self.must_rejoin(entry)) {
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
    pub(crate) fn change_settings(&mut self, record: TournamentRecord, out: &mut Output) {
        self.record = record;
        self.set_phase(Phase::Open, out);
    }

    pub(crate) fn start(&mut self, seed: [u8; 32], out: &mut Output) {
        self.record.draw = format::draw(&self.record, &self.scoreboard, seed);
        self.entries.start(out);
        // The latest entrants must be named first, unless that would delay a large start.
        let are_names_due = out.timers.is_set(self.entries.timer(TournamentTimer::Names));
        if are_names_due && self.entrants() <= GAMES_A_BATCH {
            self.entries.ids().for_each(|entry| self.tell_names(entry, out));
        }
        self.set_phase(Phase::Running, out);
    }

    pub(crate) fn set_phase(&mut self, phase: Phase, out: &mut Output) {
        let is_new = std::mem::replace(&mut self.record.phase, phase) != phase;
        self.rules = format::rules(&self.record, &self.scoreboard);
        out.record(Record::Tournament(self.record.clone()));
        self.start_next_second(out);
        self.tell_all(is_new, out);
    }

    pub(crate) fn start_next_second(&self, out: &mut Output) {
        if self.record.phase != Phase::Open {
            let length = self.time_left().unwrap_or(SECOND).min(SECOND);
            out.timers.set(self.entries.timer(TournamentTimer::Second), length);
        }
    }

    /// Returns the players whom the hub should look at again.
    pub(crate) fn fire(&mut self, timer: TournamentTimer, out: &mut Output) -> Vec<PlayerId> {
        match timer {
            TournamentTimer::Second => return self.count_second(out),
            TournamentTimer::Names => return self.players(),
            TournamentTimer::Absence(entry) if self.record.phase == Phase::Open => {
                let player = self.entries.player(entry);
                self.give_up_entry(entry, out);
                return player.into_iter().collect();
            }
            TournamentTimer::Absence(entry) => self.entries.set_state(entry, EntryState::Gone, out),
            TournamentTimer::Rest(entry) if self.entries.state(entry) == EntryState::Resting => {
                self.entries.set_state(entry, EntryState::Free, out)
            }
            // The next calls of `take_attendance` and `begin_games` do the work.
            TournamentTimer::Rest(_) | TournamentTimer::Pause | TournamentTimer::Outage => {}
        }
        Vec::new()
    }

    /// Returns the entrants who play elsewhere, since they may have to be called back.
    fn count_second(&mut self, out: &mut Output) -> Vec<PlayerId> {
        if let Some(left) = self.time_left()
            && !self.is_waiting
        {
            self.record.format.set_time_left(left.saturating_sub(SECOND));
            self.set_phase(if left <= SECOND { Phase::Closing } else { Phase::Running }, out);
        } else {
            self.start_next_second(out);
            self.tell_all(false, out);
        }
        let elsewhere = self.entries.ids().filter(|&it| self.plays_elsewhere_until(it).is_some());
        elsewhere.filter_map(|entry| self.entries.player(entry)).collect()
    }

    /// Forfeits the games of those who are gone, and returns the games to play. It is `None` when
    /// there is nothing more to do now. Many games begin in batches, so that other play goes on.
    pub(crate) fn begin_games(
        &mut self,
        mut new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> Option<Vec<(MatchRecord, Sides)>> {
        let pause = self.entries.timer(TournamentTimer::Pause);
        let may_begin = self.record.phase == Phase::Running && !out.timers.is_set(pause);
        let mut pairs =
            if may_begin { self.rules.next_games(&self.situation()) } else { Vec::new() };
        if self.is_waiting {
            // Those who are here may play, but not in an arena, where more games mean more points.
            let is_arena = self.time_left().is_some();
            let is_free = |&entry: &EntryId| self.entries.state(entry) == EntryState::Free;
            pairs.retain(|sides| !is_arena && sides.iter().all(is_free));
        }
        // A link that has gone quiet may be down, and then its entrant must not win by forfeit.
        let is_gone = |entry| self.entries.state(entry) == EntryState::Gone;
        let is_quiet = |entry| !is_gone(entry) && !self.entries.is_here(entry, out);
        pairs.retain(|&[x, o]| !(is_gone(x) && is_quiet(o) || is_gone(o) && is_quiet(x)));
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
                self.live.insert(record.id, Some(sides));
                sides.into_iter().for_each(|entry| self.note_game_begun(entry, out));
                games.push((record, sides.map(|entry| self.entries.player(entry))));
                continue;
            }
            // It is stored as a match, so that `results` explains the standings.
            let winner = Mark::BOTH.into_iter().find(|&side| is_here[side]);
            let ending = Ending { winner, reason: Reason::Forfeit };
            self.cost_of_batch += 1;
            self.score(sides, [Duration::ZERO; 2], ending, out);
            out.record(Record::Unplayed(Box::new(record), ending));
        }
        Some(games)
    }

    fn note_game_begun(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.set_state(entry, EntryState::Busy, out);
        self.tell_words(entry, out);
        if self.time_left().is_some() {
            out.timers.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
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

    pub(crate) fn restore_game(&mut self, record: &MatchRecord) {
        let entry = |seat: &SeatRecord| {
            Some(self.entry_named(&seat.name).filter(|it| it.after_match < record.id)?.id)
        };
        let [x, o] = record.seats.each_ref().map(entry);
        self.live.insert(record.id, x.zip(o).map(|(x, o)| [x, o]));
    }

    pub(crate) fn end_game(&mut self, game: &MatchRecord, times: [Duration; 2], out: &mut Output) {
        let Some((sides, ending)) = self.live.remove(&game.id).flatten().zip(game.ending) else {
            return;
        };
        self.score(sides, times, ending, out);
        for (side, entry) in Mark::BOTH.into_iter().zip(sides) {
            let timed_out = ending.reason == Reason::Time && ending.winner != Some(side);
            // Someone who is out has no game left to be absent from.
            let counts = timed_out && self.outlook(entry) != Outlook::Out;
            self.entries
                .change(entry, |it| it.time_outs = if counts { it.time_outs + 1 } else { 0 });
            self.tell_rank(entry, out);
        }
    }

    fn score(&mut self, sides: [EntryId; 2], times: [Duration; 2], end: Ending, out: &mut Output) {
        self.scoreboard.note_play(sides, times, Some(end));
        let is_last_game = knockout::are_games_over(sides, &self.scoreboard);
        for side in Mark::BOTH {
            // Otherwise someone could go on, or be champion, by the very game that they left.
            if is_last_game && has_given_up(side, end) {
                self.retire(sides[side], out);
            }
        }
        self.rules = format::rules(&self.record, &self.scoreboard);
        sides.into_iter().for_each(|entry| self.tell_words(entry, out));
    }

    /// A person gets time to see the result of any game, in this tournament or not.
    pub(crate) fn rest(&mut self, entry: EntryId, out: &mut Output) {
        self.entries.change(entry, |it| {
            it.plays_elsewhere_until = it.plays_elsewhere_until.and(Some(out.timers.now()))
        });
        if self.scoreboard.entry(entry).kind != Kind::Program {
            out.timers.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        let is_over_for = |entry| matches!(self.outlook(entry), Outlook::Done | Outlook::Out);
        self.live.is_empty() && !self.takes_entrants() && self.entries.ids().all(is_over_for)
    }

    /// One that has not started is cancelled: it has no table, and leaves no trace.
    pub(crate) fn end(&self, out: &mut Output) -> Option<FinalTable> {
        let TournamentRecord { id, word: room, phase, .. } = self.record.clone();
        self.entries.cancel_absences(out);
        if phase == Phase::Open {
            out.record(Record::Cancelled(id));
            return None;
        }
        let lines = self.standings();
        let standings = lines.iter().map(|(_, standing)| standing.clone()).collect();
        let finished = TournamentRecord { phase: Phase::Finished, ..self.record.clone() };
        out.record(Record::Tournament(finished));
        out.record(Record::FinalTable(id, lines));
        Some(FinalTable { id, room, standings, bracket: self.bracket() })
    }
}
