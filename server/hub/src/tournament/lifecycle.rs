//! One tournament, from its opening to its end. This is the same in every format.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Kind, Name, Standing};
use ttt_screen::is_called;

use super::attendance::Attendance;
use super::entries::{Briefing, Entries, EntryState};
use super::format::rules::{Field, Outlook, Rules};
use super::format::{self, knockout};
use super::scoreboard::Scoreboard;
use super::shared::{Effect, Event};
use crate::clock::{Clock, TournamentTimer};
use crate::ids::{Date, EntryId, KeyHash, MatchId, PlayerId};
use crate::names::is_same_student;
use crate::outgoing::{Dismissal, Stage, Wait};
use crate::presence::Presence;
use crate::records::{
    Bracket, EntryRecord, FinalTable, Format, MatchRecord, Phase, Record, TournamentRecord,
    champion,
};

/// An arena's time is stored each second, so a restart gives back at most one.
const SECOND: Duration = Duration::from_secs(1);

pub(crate) struct Tournament {
    pub(super) record: TournamentRecord,
    pub(super) scoreboard: Scoreboard,
    pub(super) rules: Box<dyn Rules>,
    pub(super) entries: Entries,
    /// X's entry and O's in each game under way. An older server may have deleted them.
    pub(super) live: BTreeMap<MatchId, Option<[EntryId; 2]>>,
    /// The cost of the games that have begun in this batch.
    pub(super) cost_of_batch: usize,
    pub(super) attendance: Attendance,
    pub(super) is_waiting: bool,
    /// The entrants' names at the last refresh. So a class that enters at once is told of it once.
    names: Arc<Vec<Name>>,
    /// When its players were last here, if it has lapsed.
    lapsed: Option<Date>,
    /// What the present event has led to.
    pub(super) effects: Vec<Effect>,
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

    pub(crate) fn champion(&self) -> Option<Name> {
        champion(&self.bracket()).cloned()
    }

    /// The entries with this first name, also those that were removed.
    pub(crate) fn entries_called(&self, typed: &Name) -> Vec<Name> {
        let all = self.scoreboard.entrants().chain(self.scoreboard.removed());
        all.map(|entry| entry.name.clone()).filter(|name| is_called(name, typed)).collect()
    }

    /// A student may have one entry in person, and one as a program.
    pub(crate) fn entries_of_student(&self, name: &Name) -> Vec<EntryId> {
        let own = self.scoreboard.entrants().filter(|entry| is_same_student(&entry.name, name));
        own.map(|entry| entry.id).collect()
    }

    pub(crate) fn games(&self) -> &[Arc<MatchRecord>] {
        &self.scoreboard.games
    }

    /// How much longer games start, if this is an arena under way.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        if self.record.phase == Phase::Running { self.record.format.time_left() } else { None }
    }

    /// The same to the millisecond, but only while that time runs.
    pub(crate) fn running_time_left(&self, clock: &Clock) -> Option<Duration> {
        let at_last_second = self.time_left().filter(|_| !self.is_waiting)?;
        let of_this_second = clock.left(self.entries.timer(TournamentTimer::Second))?;
        Some(at_last_second.saturating_sub(SECOND) + of_this_second)
    }

    pub(crate) fn has_started(&self) -> bool {
        self.record.phase != Phase::Open
    }

    pub(crate) fn takes_entrants(&self) -> bool {
        self.record.phase == Phase::Open || self.time_left().is_some()
    }

    /// The names to show this entrant. A newcomer need not wait for the next refresh to see their own.
    pub(crate) fn names_for(&self, entry: EntryId) -> Arc<Vec<Name>> {
        let is_listed = self.entries.get(entry).is_some_and(|entry| entry.is_listed);
        if is_listed { self.names.clone() } else { Arc::new(self.names_now()) }
    }

    fn names_now(&self) -> Vec<Name> {
        self.scoreboard.entrants().map(|entry| entry.name.clone()).collect()
    }

    /// Whether this player may enter by asking, without the instructor.
    pub(crate) fn may_enter(&self, name: &Name, key: KeyHash) -> Result<(), Dismissal> {
        let entry = self.entry_named(name);
        let limit = self.record.format.max_entrants();
        let is_theirs = |removed: &EntryRecord| {
            removed.key == Some(key) || entry.is_some_and(|own| own.id == removed.id)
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

    pub(crate) fn standing(&self, entry: EntryId) -> Option<&Standing> {
        self.entries.get(entry)?.standing.as_ref()
    }

    pub(super) fn field(&self) -> Field<'_> {
        let Tournament { scoreboard, entries, live, .. } = self;
        Field { scoreboard, entries, live_games: live.len() }
    }

    pub(crate) fn outlook(&self, entry: EntryId) -> Outlook {
        match (self.record.phase, self.rules.outlook(&self.field(), entry)) {
            (Phase::Open, _) => Outlook::MayPlay,
            (Phase::Running, outlook) | (_, outlook @ Outlook::Out) => outlook,
            (Phase::Closing | Phase::Finished, _) => Outlook::Done,
        }
    }

    /// The entrant's round, why they are in it, and what they wait for between two games.
    pub(crate) fn briefing(&self, entry: EntryId) -> Briefing {
        let mut briefing = self.rules.briefing(&self.field(), entry);
        let has_no_next_round =
            self.record.phase == Phase::Closing && self.state(entry) != EntryState::Busy;
        if has_no_next_round && matches!(briefing.stage, Some(Stage::Round { .. })) {
            briefing = Briefing { stage: Some(Stage::Stopped), ..Briefing::default() };
        }
        briefing.wait = Some(match self.record.phase {
            _ if self.must_rejoin(entry) => Wait::Rejoin,
            Phase::Open => Wait::TournamentStart,
            Phase::Running if self.is_waiting && self.outlook(entry) != Outlook::Out => {
                Wait::AbsentEntrants
            }
            Phase::Running => briefing.wait.unwrap_or(Wait::NextOpponent),
            Phase::Closing | Phase::Finished => Wait::LastGames,
        });
        briefing
    }
}

// What happens to it.
impl Tournament {
    /// A new tournament, or a stored one with its `live` games. Every entrant begins as away.
    pub(crate) fn new(
        record: TournamentRecord,
        scoreboard: Scoreboard,
        players: &BTreeMap<EntryId, PlayerId>,
        live: &[MatchRecord],
        grace: Duration,
        clock: &mut Clock,
    ) -> Tournament {
        let mut entries = Entries::new(record.id, grace);
        for entry in scoreboard.entrants() {
            entries.assign(entry.id, players.get(&entry.id).copied(), clock);
        }
        let is_own = |game: &&MatchRecord| game.tournament == Some(record.id);
        let live = live.iter().filter(is_own).map(|game| (game.id, scoreboard.sides_of(game)));
        let mut tournament = Tournament {
            live: live.collect(),
            rules: format::rules_of(&record, &scoreboard),
            record,
            scoreboard,
            entries,
            cost_of_batch: 0,
            attendance: Attendance::AtLeastHalf,
            is_waiting: false,
            names: Arc::default(),
            lapsed: None,
            effects: Vec::new(),
        };
        for entry in Vec::from_iter(tournament.entries.ids()) {
            tournament.rest_if_recorded(entry, clock);
        }
        tournament.start_next_second(clock);
        tournament.refresh();
        tournament
    }

    /// The only way to change a tournament.
    pub(crate) fn handle(&mut self, event: Event, clock: &mut Clock) -> Vec<Effect> {
        match event {
            Event::Opened(record) => {
                self.record = record;
                self.set_phase(Phase::Open, clock);
            }
            Event::Entered { player, key, name, kind, last_match } => {
                let entry = match self.entry_named(&name) {
                    Some(known) => known.id,
                    None => self.scoreboard.add(name, kind, last_match),
                };
                self.assign(entry, Some((player, key)), clock);
            }
            Event::RecordedEntered { ai, last_match } => self.enter_recorded(ai, last_match, clock),
            Event::Withdrawn(entry) => self.withdraw(entry, clock),
            Event::Removed(entries) => self.remove(entries, clock),
            Event::TakenBack(entry) => self.assign(entry, None, clock),
            Event::Seen { entry, presence, is_ready, kind } => {
                self.see(entry, presence, is_ready, kind, clock)
            }
            Event::Woke(entry) => {
                if let Some(entrant) = self.entries.get_mut(entry) {
                    entrant.time_outs = 0;
                }
            }
            Event::Started { seed } => {
                self.record.draw = format::draw(&self.record, &self.scoreboard, seed);
                self.entries.start(clock);
                self.set_phase(Phase::Running, clock);
                self.refresh();
            }
            Event::Stopped if self.record.phase == Phase::Open => self.end(clock),
            Event::Stopped => self.set_phase(Phase::Closing, clock),
            Event::Lapsed(date) => {
                self.lapsed = Some(date);
                for entry in Vec::from_iter(self.entries.ids()) {
                    self.retire(entry);
                }
                self.set_phase(Phase::Closing, clock);
            }
            Event::GameEnded(game, thinking) => self.end_game(game, thinking, clock),
            Event::SawResult(entry) => self.rest(entry, clock),
            Event::Timer(timer) => self.fire(timer, clock),
            Event::Refresh => self.refresh(),
            Event::Settled { last_match } => {
                // The hub carries out the effects of one of these before it asks again for the next.
                self.take_attendance(clock);
                if self.effects.is_empty() {
                    self.begin_games(last_match, clock);
                }
                if self.effects.is_empty() && self.is_over() {
                    self.end(clock);
                }
            }
        }
        std::mem::take(&mut self.effects)
    }

    /// Makes an entry count, also one that was removed, and gives it to this player or to nobody.
    pub(super) fn assign(
        &mut self,
        entry: EntryId,
        to: Option<(PlayerId, KeyHash)>,
        clock: &mut Clock,
    ) {
        let old = self.scoreboard.entry(entry).clone();
        if let EntryRecord { is_removed: true, key: Some(key), .. } = old {
            self.store(Record::Readmitted(key));
        }
        let (player, key) = to.unzip();
        self.store_entry(EntryRecord { is_removed: false, key, ..old });
        self.entries.assign(entry, player, clock);
        self.update_if_recorded(entry, clock);
        self.note_change(entry);
    }

    fn withdraw(&mut self, entry: EntryId, clock: &mut Clock) {
        self.note_change(entry);
        if self.record.phase != Phase::Open {
            return self.assign(entry, None, clock);
        }
        self.entries.remove(entry, clock);
        self.scoreboard.delete(entry);
        self.store(Record::EntryWithdrawn(self.record.id, entry));
    }

    fn remove(&mut self, entries: &[EntryId], clock: &mut Clock) {
        for &entry in entries {
            self.retire(entry);
            self.note_change(entry);
            self.entries.remove(entry, clock);
            self.store_entry(EntryRecord {
                is_removed: true,
                ..self.scoreboard.entry(entry).clone()
            });
        }
        self.rules = format::rules_of(&self.record, &self.scoreboard);
    }

    fn see(
        &mut self,
        entry: EntryId,
        presence: Presence,
        is_ready: bool,
        kind: Kind,
        clock: &mut Clock,
    ) {
        if let Some(entrant) = self.entries.get_mut(entry) {
            entrant.is_quiet = presence == Presence::Quiet;
        }
        let state = match presence {
            Presence::Away => EntryState::Away,
            _ if is_ready => EntryState::Free,
            _ => EntryState::Busy,
        };
        self.entries.set_state(entry, state, clock);
        if self.scoreboard.entry(entry).kind != kind {
            self.store_entry(EntryRecord { kind, ..self.scoreboard.entry(entry).clone() });
        }
    }

    /// In a knockout, the entrant wins nothing more. What has been decided stands.
    pub(super) fn retire(&mut self, entry: EntryId) {
        if self.scoreboard.retired_in(entry).is_none()
            && !self.scoreboard.entry(entry).is_removed
            && let Some(round) = self.rules.undecided_round(entry)
        {
            self.scoreboard.retire(entry, round);
            self.store(Record::Retired(self.record.id, entry, round));
        }
    }

    pub(super) fn note_change(&mut self, entry: EntryId) {
        self.effects.extend(self.entries.player(entry).map(Effect::Changed));
    }

    fn store(&mut self, record: Record) {
        self.effects.push(Effect::Store(record));
    }

    fn store_entry(&mut self, record: EntryRecord) {
        self.store(Record::Entry(self.record.id, record.clone()));
        self.scoreboard.set(record);
    }

    fn set_phase(&mut self, phase: Phase, clock: &mut Clock) {
        self.record.phase = phase;
        self.rules = format::rules_of(&self.record, &self.scoreboard);
        self.store(Record::Tournament(self.record.clone()));
        self.start_next_second(clock);
    }

    fn start_next_second(&self, clock: &mut Clock) {
        if let Some(left) = self.time_left() {
            clock.set(self.entries.timer(TournamentTimer::Second), left.min(SECOND));
        }
    }

    fn fire(&mut self, timer: TournamentTimer, clock: &mut Clock) {
        match timer {
            TournamentTimer::Second if self.is_waiting => self.start_next_second(clock),
            TournamentTimer::Second => {
                let Some(left) = self.time_left() else { return };
                self.record.format = Format::Arena { left: left.saturating_sub(SECOND) };
                self.set_phase(if left <= SECOND { Phase::Closing } else { Phase::Running }, clock);
            }
            TournamentTimer::Absence(entry) if self.record.phase == Phase::Open => {
                self.withdraw(entry, clock)
            }
            TournamentTimer::Absence(entry) => {
                self.entries.set_state(entry, EntryState::Gone, clock)
            }
            TournamentTimer::Rest(entry) if self.entries.state(entry) == EntryState::Resting => {
                self.entries.set_state(entry, EntryState::Free, clock)
            }
            // The `Settled` that follows does the work.
            TournamentTimer::Rest(_) | TournamentTimer::NextBatch | TournamentTimer::Outage => {}
        }
    }

    fn refresh(&mut self) {
        let names = self.names_now();
        if names != *self.names {
            self.names = Arc::new(names);
        }
        let has_started = self.has_started();
        for (entry, standing) in self.standings() {
            if let Some(entrant) = self.entries.get_mut(entry) {
                entrant.is_listed = true;
                entrant.standing = has_started.then_some(standing);
            }
        }
    }

    fn is_over(&self) -> bool {
        let is_over_for = |entry| matches!(self.outlook(entry), Outlook::Done | Outlook::Out);
        self.live.is_empty() && !self.takes_entrants() && self.entries.ids().all(is_over_for)
    }

    /// One that has not started is cancelled: it has no table, and leaves no trace.
    fn end(&mut self, clock: &mut Clock) {
        let TournamentRecord { id, word: room, phase, .. } = self.record.clone();
        self.entries.cancel_absences(clock);
        if phase == Phase::Open {
            self.store(Record::Cancelled(id));
            return self.effects.push(Effect::End(None));
        }
        let lines = self.standings();
        let standings = lines.iter().map(|(_, standing)| standing.clone()).collect();
        self.store(Record::Tournament(TournamentRecord {
            phase: Phase::Finished,
            ..self.record.clone()
        }));
        self.store(Record::FinalTable(id, lines));
        if let Some(date) = self.lapsed {
            self.store(Record::Lapsed(id, date));
        }
        let (bracket, games) = (self.bracket(), self.games().to_vec());
        let table = FinalTable { id, room, standings, bracket, games };
        self.effects.push(Effect::End(Some(Box::new(table))));
    }

    pub(crate) fn lapsed(&self) -> Option<Date> {
        self.lapsed
    }
}
