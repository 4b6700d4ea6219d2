//! One tournament, from its opening to its last game. This is the same in every format.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Ending, Game, Kind, Mark, Name, Reason, Standing};

use super::attendance::Attendance;
use super::entries::{Entries, EntryState};
use super::format::rules::{GAMES_A_BATCH, Outlook, Rules, Situation};
use super::format::{self, knockout};
use super::scoreboard::{Scoreboard, has_given_up};
use crate::clock::{PAUSE_BETWEEN_BATCHES, TournamentTimer};
use crate::ids::{EntryId, MatchId, PlayerId, Time};
use crate::matches::{Matches, Sides};
use crate::outgoing::{Dismissal, Notice, Wait};
use crate::players::Player;
use crate::records::{
    Bracket, EntryRecord, FinalTable, Format, MatchRecord, Phase, Record, SeatRecord,
    TournamentRecord,
};
use crate::world::World;

/// How long a person rests after a game, and how often an arena's entrant may start one.
pub const REST: Duration = Duration::from_secs(2);
/// An arena's time is stored each second, so a restart gives back at most one.
const SECOND: Duration = Duration::from_secs(1);
/// A class that enters at once is told of it once, not once for each of them.
const NAMES_DELAY: Duration = Duration::from_millis(500);
/// A game that is played costs the server as much as this many that are forfeited.
const COST_OF_A_PLAYED_GAME: usize = 5;

pub(crate) struct Tournament {
    pub(super) record: TournamentRecord,
    pub(super) scoreboard: Scoreboard,
    pub(super) rules: Box<dyn Rules>,
    pub(super) entries: Entries,
    /// X's entry and O's in each game under way. An older server may have deleted them.
    live: BTreeMap<MatchId, Option<[EntryId; 2]>>,
    /// The cost of the games that have begun in this batch.
    cost_of_batch: usize,
    pub(super) attendance: Attendance,
    pub(super) is_waiting: bool,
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

    /// The entry under this name, also one that the instructor has removed.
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

    pub(crate) fn games(&self) -> &[Arc<MatchRecord>] {
        &self.scoreboard.games
    }

    /// How much longer games start, if this is an arena under way.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        if self.record.phase == Phase::Running { self.record.format.time_left() } else { None }
    }

    pub(crate) fn takes_entrants(&self) -> bool {
        self.record.phase == Phase::Open || self.time_left().is_some()
    }

    /// Whether this player may enter by asking, without the instructor.
    pub(crate) fn may_enter(&self, player: &Player) -> Result<(), Dismissal> {
        let entry = self.entry_named(&player.name);
        let limit = self.record.format.max_entrants();
        let is_theirs = |removed: &EntryRecord| {
            removed.key == Some(player.key) || entry.is_some_and(|own| own.id == removed.id)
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

    pub(crate) fn state(&self, entry: EntryId) -> EntryState {
        self.entries.state(entry)
    }

    pub(crate) fn is_introduced(&self, entry: EntryId) -> bool {
        self.entries.get(entry).is_some_and(|entry| entry.told.is_some())
    }

    fn plays_elsewhere_until(&self, entry: EntryId) -> Option<Time> {
        self.entries.get(entry)?.plays_elsewhere_until
    }

    pub(super) fn situation(&self) -> Situation<'_> {
        let Tournament { scoreboard, entries, live, .. } = self;
        Situation { scoreboard, entries, live_games: live.len() }
    }

    pub(crate) fn outlook(&self, entry: EntryId) -> Outlook {
        match (self.record.phase, self.rules.outlook(&self.situation(), entry)) {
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
        let rules = format::rules_of(&record, &scoreboard);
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
    pub(crate) fn enter(&mut self, player: &Player, last_match: MatchId, world: &mut World) {
        let entry = match self.entry_named(&player.name) {
            Some(known) => known.id,
            None => self.scoreboard.add(player.name.clone(), player.kind, last_match),
        };
        self.take_back(entry, world);
        self.assign(entry, Some(player.id), world);
        self.note_connection(entry, player, world);
    }

    /// Makes an entry count, also one that was removed. It has no player yet.
    pub(crate) fn take_back(&mut self, entry: EntryId, world: &mut World) {
        if let EntryRecord { is_removed: true, key: Some(key), .. } = self.scoreboard.entry(entry) {
            world.record(Record::Readmitted(*key));
        }
        self.store_entry(
            EntryRecord { is_removed: false, key: None, ..self.scoreboard.entry(entry).clone() },
            world,
        );
        self.assign(entry, None, world);
        world.real_clock.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
    }

    pub(crate) fn assign(&mut self, entry: EntryId, player: Option<PlayerId>, world: &mut World) {
        self.entries.assign(entry, player, world);
    }

    /// Before the start the entry is deleted. After it, the name's next user can take it over.
    pub(crate) fn give_up_entry(&mut self, entry: EntryId, world: &mut World) {
        if self.record.phase != Phase::Open {
            return self.take_back(entry, world);
        }
        self.entries.remove(entry, world);
        self.scoreboard.delete(entry);
        world.record(Record::EntryWithdrawn(self.record.id, entry));
        world.real_clock.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
    }

    /// Takes the entries out at one moment, so that none goes on because of another's removal.
    /// Only the instructor can bring them back. Returns their players.
    pub(crate) fn remove(&mut self, entries: &[EntryId], world: &mut World) -> Vec<PlayerId> {
        let mut players = Vec::new();
        for &entry in entries {
            self.retire(entry, world);
            players.extend(self.entries.remove(entry, world));
            self.store_entry(
                EntryRecord { is_removed: true, ..self.scoreboard.entry(entry).clone() },
                world,
            );
        }
        self.rules = format::rules_of(&self.record, &self.scoreboard);
        world.real_clock.set_once(self.entries.timer(TournamentTimer::Names), NAMES_DELAY);
        // Everyone's points may have changed.
        self.tell_all_afresh(world);
        players
    }

    /// In a knockout, the entrant wins nothing more. What has been decided stands.
    fn retire(&mut self, entry: EntryId, world: &mut World) {
        if self.scoreboard.retired_in(entry).is_none()
            && !self.scoreboard.entry(entry).is_removed
            && let Some(round) = self.rules.undecided_round(entry)
        {
            self.scoreboard.retire(entry, round);
            world.record(Record::Retired(self.record.id, entry, round));
        }
    }

    fn store_entry(&mut self, record: EntryRecord, world: &mut World) {
        world.record(Record::Entry(self.record.id, record.clone()));
        self.scoreboard.set(record);
    }

    /// Brings the entry up to date with how its player is connected, if they are.
    pub(crate) fn note_connection(&mut self, entry: EntryId, player: &Player, world: &mut World) {
        let old = self.scoreboard.entry(entry).clone();
        self.store_entry(EntryRecord { key: Some(player.key), kind: player.kind, ..old }, world);
        if let Some(entrant) = self.entries.change(entry) {
            entrant.told = None;
        }
        let state =
            if world.links.is_connected(player.id) { EntryState::Busy } else { EntryState::Away };
        self.entries.set_state(entry, state, world);
    }

    /// The entrant has asked for another kind of game, and is not paired before `until`.
    pub(crate) fn let_play_elsewhere(&mut self, entry: EntryId, until: Time) {
        if let Some(entrant) = self.entries.change(entry) {
            entrant.time_outs = 0;
            entrant.plays_elsewhere_until = Some(until);
        }
    }

    /// The entrant has shown that they are there, and want to play here.
    pub(crate) fn note_return(&mut self, entry: EntryId) {
        if let Some(entrant) = self.entries.change(entry) {
            entrant.time_outs = 0;
            entrant.plays_elsewhere_until = None;
        }
    }

    pub(crate) fn note_absence(&mut self, entry: EntryId, world: &mut World) {
        self.entries.set_state(entry, EntryState::Away, world);
    }

    /// Makes the player wait for their next game.
    pub(crate) fn wait(&mut self, entry: EntryId, world: &mut World) {
        self.introduce(entry, world);
        self.entries.set_state(entry, EntryState::Free, world);
        if let Some(told) = self.entries.change_told(entry) {
            told.briefing.wait = None;
        }
        if self.must_rejoin(entry)
            && let Some(player) = self.entries.player(entry)
        {
            world.notify(player, Notice::TimedOutTwice);
            world.tell_waiting(player, Wait::Rejoin);
        } else {
            self.brief(entry, world);
        }
    }
}

// Games are played.
impl Tournament {
    /// Only before the start.
    pub(crate) fn change_settings(&mut self, record: TournamentRecord, world: &mut World) {
        self.record = record;
        self.set_phase(Phase::Open, world);
    }

    pub(crate) fn start(&mut self, seed: [u8; 32], world: &mut World) {
        self.record.draw = format::draw(&self.record, &self.scoreboard, seed);
        self.entries.start(world);
        // The latest entrants must be named first, unless that would delay a large start.
        let are_names_due = world.real_clock.is_set(self.entries.timer(TournamentTimer::Names));
        if are_names_due && self.entrants() <= GAMES_A_BATCH {
            for entry in self.entries.ids() {
                self.tell_names(entry, world);
            }
        }
        self.set_phase(Phase::Running, world);
    }

    pub(crate) fn set_phase(&mut self, phase: Phase, world: &mut World) {
        if self.record.phase != phase {
            self.record.phase = phase;
            self.entries.forget_told_ranks();
        }
        self.rules = format::rules_of(&self.record, &self.scoreboard);
        world.record(Record::Tournament(self.record.clone()));
        self.start_next_second(world);
        self.tell_all(world);
    }

    pub(crate) fn start_next_second(&self, world: &mut World) {
        if self.record.phase != Phase::Open {
            let length = self.time_left().unwrap_or(SECOND).min(SECOND);
            world.clock.set(self.entries.timer(TournamentTimer::Second), length);
        }
    }

    /// Returns the players whom the hub should look at again.
    pub(crate) fn fire(&mut self, timer: TournamentTimer, world: &mut World) -> Vec<PlayerId> {
        match timer {
            TournamentTimer::Second => return self.count_second(world),
            TournamentTimer::Names => return self.players(),
            TournamentTimer::Absence(entry) if self.record.phase == Phase::Open => {
                let player = self.entries.player(entry);
                self.give_up_entry(entry, world);
                return player.into_iter().collect();
            }
            TournamentTimer::Absence(entry) => {
                self.entries.set_state(entry, EntryState::Gone, world)
            }
            TournamentTimer::Rest(entry) if self.entries.state(entry) == EntryState::Resting => {
                self.entries.set_state(entry, EntryState::Free, world)
            }
            // The next calls of `take_attendance` and `begin_games` do the work.
            TournamentTimer::Rest(_) | TournamentTimer::NextBatch | TournamentTimer::Outage => {}
        }
        Vec::new()
    }

    /// Returns the entrants who play elsewhere, since they may have to be called back.
    fn count_second(&mut self, world: &mut World) -> Vec<PlayerId> {
        if let Some(left) = self.time_left()
            && !self.is_waiting
        {
            self.record.format = Format::Arena { left: left.saturating_sub(SECOND) };
            self.set_phase(if left <= SECOND { Phase::Closing } else { Phase::Running }, world);
        } else {
            self.start_next_second(world);
            self.tell_all(world);
        }
        let elsewhere =
            self.entries.ids().filter(|&entry| self.plays_elsewhere_until(entry).is_some());
        elsewhere.filter_map(|entry| self.entries.player(entry)).collect()
    }

    /// Forfeits the games of those who are gone, and returns the games to play. It is `None` when
    /// there is nothing more to do now. Many games begin in batches, so that other play goes on.
    pub(crate) fn begin_games(
        &mut self,
        matches: &mut Matches,
        world: &mut World,
    ) -> Option<Vec<(MatchRecord, Sides)>> {
        let next_batch = self.entries.timer(TournamentTimer::NextBatch);
        let may_begin = self.record.phase == Phase::Running && !world.clock.is_set(next_batch);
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
        let is_quiet = |entry| !is_gone(entry) && !self.entries.is_here(entry, world);
        pairs.retain(|&[x, o]| !(is_gone(x) && is_quiet(o) || is_gone(o) && is_quiet(x)));
        if pairs.is_empty() {
            self.cost_of_batch = 0;
            return None;
        }
        let mut games = Vec::new();
        for sides in pairs {
            if self.cost_of_batch >= GAMES_A_BATCH {
                world.clock.set(next_batch, PAUSE_BETWEEN_BATCHES);
                break;
            }
            let record = self.new_match(matches.new_id(), sides);
            let is_here = sides.map(|entry| self.entries.state(entry) == EntryState::Free);
            if is_here == [true; 2] {
                self.cost_of_batch += COST_OF_A_PLAYED_GAME;
                self.live.insert(record.id, Some(sides));
                for entry in sides {
                    self.note_game_begun(entry, world);
                }
                games.push((record, sides.map(|entry| self.entries.player(entry))));
                continue;
            }
            // It is stored as a match, so that `results` explains the standings.
            let winner = Mark::BOTH.into_iter().find(|&side| is_here[side]);
            let ending = Ending { winner, reason: Reason::Forfeit };
            self.cost_of_batch += 1;
            self.score(sides, [Duration::ZERO; 2], ending, world);
            self.keep_game(MatchRecord { ending: Some(ending), ..record.clone() });
            world.record(Record::Unplayed(Box::new(record), ending));
        }
        Some(games)
    }

    fn note_game_begun(&mut self, entry: EntryId, world: &mut World) {
        self.entries.set_state(entry, EntryState::Busy, world);
        self.brief(entry, world);
        if self.time_left().is_some() {
            world.clock.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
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
            Some(self.entry_named(&seat.name).filter(|entry| entry.after_match < record.id)?.id)
        };
        let [x, o] = record.seats.each_ref().map(entry);
        self.live.insert(record.id, x.zip(o).map(|(x, o)| [x, o]));
    }

    pub(crate) fn end_game(&mut self, game: &MatchRecord, times: [Duration; 2], world: &mut World) {
        let Some(Some(sides)) = self.live.remove(&game.id) else { return };
        let Some(ending) = game.ending else { return };
        self.score(sides, times, ending, world);
        self.keep_game(game.clone());
        for (side, entry) in Mark::BOTH.into_iter().zip(sides) {
            let timed_out = ending.reason == Reason::Time && ending.winner != Some(side);
            // Someone who is out has no game left to be absent from.
            let counts = timed_out && self.outlook(entry) != Outlook::Out;
            if let Some(entrant) = self.entries.change(entry) {
                entrant.time_outs = if counts { entrant.time_outs + 1 } else { 0 };
            }
            self.tell_rank(entry, world);
        }
    }

    fn keep_game(&mut self, game: MatchRecord) {
        if self.record.format == Format::Knockout {
            self.scoreboard.games.push(Arc::new(game));
        }
    }

    fn score(&mut self, sides: [EntryId; 2], times: [Duration; 2], end: Ending, world: &mut World) {
        self.scoreboard.note_play(sides, times, Some(end));
        let is_last_game = knockout::are_games_over(sides, &self.scoreboard);
        for side in Mark::BOTH {
            // Otherwise someone could go on, or be champion, by the very game that they left.
            if is_last_game && has_given_up(side, end) {
                self.retire(sides[side], world);
            }
        }
        self.rules = format::rules_of(&self.record, &self.scoreboard);
        for entry in sides {
            self.brief(entry, world);
        }
    }

    /// An entrant who wanted another game has now had it.
    pub(crate) fn note_game_over(&mut self, entry: EntryId, world: &World) {
        if let Some(entrant) = self.entries.change(entry)
            && entrant.plays_elsewhere_until.is_some()
        {
            entrant.plays_elsewhere_until = Some(world.clock.now());
        }
    }

    /// A person gets time to see the result of any game, in this tournament or not.
    pub(crate) fn rest(&mut self, entry: EntryId, world: &mut World) {
        if self.scoreboard.entry(entry).kind != Kind::Program {
            world.clock.set(self.entries.timer(TournamentTimer::Rest(entry)), REST);
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        let is_over_for = |entry| matches!(self.outlook(entry), Outlook::Done | Outlook::Out);
        self.live.is_empty() && !self.takes_entrants() && self.entries.ids().all(is_over_for)
    }

    /// One that has not started is cancelled: it has no table, and leaves no trace.
    pub(crate) fn end(&self, world: &mut World) -> Option<FinalTable> {
        let TournamentRecord { id, word: room, phase, .. } = self.record.clone();
        self.entries.cancel_absences(world);
        if phase == Phase::Open {
            world.record(Record::Cancelled(id));
            return None;
        }
        let lines = self.standings();
        let standings = lines.iter().map(|(_, standing)| standing.clone()).collect();
        let finished = TournamentRecord { phase: Phase::Finished, ..self.record.clone() };
        world.record(Record::Tournament(finished));
        world.record(Record::FinalTable(id, lines));
        Some(FinalTable {
            id,
            room,
            standings,
            bracket: self.bracket(),
            games: self.games().to_vec(),
        })
    }
}
