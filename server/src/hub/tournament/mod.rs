//! The unfinished tournaments, and who is entered in which. A player has at most one entry.

mod entries;
mod one;
mod pairing;
pub(crate) mod scoreboard;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::{Name, ServerMessage, Shape};

use self::entries::Entries;
pub(super) use self::entries::{Entry, EntryState};
#[cfg(test)]
pub(super) use self::one::REST;
pub(super) use self::one::Tournament;
use self::scoreboard::Scoreboard;
use super::deadlines::{Timer, TournamentTimer};
use super::dismissal::Dismissal;
use super::event::{PlayerId, Time};
use super::output::Output;
use super::players::Player;
use crate::journal::{
    EntryId, EntryRecord, FinalTable, Format, MatchId, MatchRecord, Phase, Record, TournamentId,
    TournamentRecord,
};

pub(super) const MAX_ENTRANTS: usize = 500;
/// A class that enters at once is told of it once, not once for each of them.
const NAMES_DELAY: Duration = Duration::from_millis(500);

/// What a tournament needs the hub to do next.
pub(super) enum TournamentStep {
    Play(Box<MatchRecord>, [Option<PlayerId>; 2]),
    /// It is over, with this table and these entrants.
    Finish(FinalTable, Vec<PlayerId>),
}

pub(super) struct Tournaments {
    all: BTreeMap<TournamentId, Tournament>,
    entry_of: HashMap<PlayerId, (TournamentId, EntryId)>,
    /// Those in which something has happened that may start a game, or end them.
    needs_pairing: BTreeSet<TournamentId>,
    last_id: TournamentId,
    grace: Duration,
}

impl Tournaments {
    pub(super) fn new(last_id: TournamentId, grace: Duration) -> Tournaments {
        Tournaments {
            all: BTreeMap::new(),
            entry_of: HashMap::default(),
            needs_pairing: BTreeSet::new(),
            last_id,
            grace,
        }
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Tournament> {
        self.all.values()
    }

    pub(super) fn get(&self, id: TournamentId) -> Option<&Tournament> {
        self.all.get(&id)
    }

    pub(super) fn named(&self, word: &Name) -> Option<&Tournament> {
        self.iter().find(|tournament| tournament.record.word.folded() == word.folded())
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<(&Tournament, &Entry)> {
        let (id, entry) = self.entry_of.get(&player)?;
        Some((&self.all[id], &self.all[id].entries.all[entry]))
    }

    /// Any change may let a game start, so this also asks for pairing.
    fn change(&mut self, id: TournamentId) -> &mut Tournament {
        self.needs_pairing.insert(id);
        self.all.get_mut(&id).expect("no part refers to a tournament that has finished")
    }

    fn change_entry(&mut self, player: PlayerId) -> Option<&mut Entry> {
        let &(id, entry) = self.entry_of.get(&player)?;
        self.change(id).entries.all.get_mut(&entry)
    }

    pub(super) fn open(
        &mut self,
        word: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
        out: &mut Output,
    ) -> TournamentId {
        self.last_id += 1;
        let id = self.last_id;
        let record = TournamentRecord { id, word, format, shape, move_time, phase: Phase::Open };
        out.records.push(Record::Tournament(record.clone()));
        self.restore(record, Scoreboard::default(), out);
        id
    }

    /// Its entries have no players until [`Tournaments::assign`] gives them some.
    pub(super) fn restore(
        &mut self,
        record: TournamentRecord,
        scoreboard: Scoreboard,
        out: &mut Output,
    ) {
        let mut entries = Entries::new(record.id, self.grace);
        for &entry in scoreboard.lines.keys() {
            entries.assign(entry, None, out);
        }
        let tournament = Tournament { record, scoreboard, entries, live: BTreeMap::new() };
        tournament.start_next_second(out);
        self.needs_pairing.insert(tournament.record.id);
        self.all.insert(tournament.record.id, tournament);
    }

    pub(super) fn restore_game(&mut self, id: TournamentId, record: &MatchRecord) {
        let tournament = self.change(id);
        let [x, o] = record.seats.each_ref().map(|seat| {
            let entry = tournament.entry_named(&seat.name)?;
            (tournament.scoreboard.lines[&entry].entry.after_match < record.id).then_some(entry)
        });
        tournament.live.insert(record.id, x.zip(o).map(|(x, o)| [x, o]));
    }

    pub(super) fn start(&mut self, id: TournamentId, sentence: &str, out: &mut Output) {
        let tournament = self.change(id);
        tournament.entries.restart_graces(out);
        for entry in tournament.entries.all.values_mut() {
            entry.plays_elsewhere_until = None;
        }
        tournament.announce(tournament.names(), out);
        tournament.announce(ServerMessage::Notice(sentence.into()), out);
        tournament.set_phase(Phase::Running, out);
        tournament.tell_progress(out);
    }

    pub(super) fn stop(&mut self, id: TournamentId, out: &mut Output) {
        let tournament = self.change(id);
        for entry in tournament.entries.all.values_mut() {
            entry.told_rank = None;
        }
        tournament.set_phase(Phase::Closing, out);
    }

    /// Whether a player of this name may enter by asking, without the instructor.
    pub(super) fn may_enter(&self, id: TournamentId, name: &Name) -> Result<(), Dismissal> {
        let tournament = &self.all[&id];
        let phase = tournament.record.phase;
        if tournament.entry_named(name).is_some() {
            Ok(())
        } else if tournament.entrants() == MAX_ENTRANTS {
            Err(Dismissal::TournamentFull(MAX_ENTRANTS))
        } else if phase == Phase::Open || (phase == Phase::Running && tournament.is_arena()) {
            Ok(())
        } else {
            Err(Dismissal::Late)
        }
    }

    /// Gives the player a new entry, or the one under their name. They give up any other entry.
    pub(super) fn enter(
        &mut self,
        id: TournamentId,
        player_id: PlayerId,
        player: &Player,
        last_match: MatchId,
        out: &mut Output,
    ) {
        self.give_up_entry(player_id, out);
        let tournament = self.change(id);
        let entry = tournament.entry_named(&player.name).unwrap_or_else(|| {
            let id = tournament.entries.all.last_key_value().map_or(0, |(last, _)| last + 1);
            let name = player.name.clone();
            let kind = player.kind;
            tournament.scoreboard.add(EntryRecord {
                id,
                name,
                key: None,
                kind,
                after_match: last_match,
            });
            id
        });
        out.deadlines.set_once(Timer::Tournament(id, TournamentTimer::Names), NAMES_DELAY);
        self.assign(id, entry, player_id, out);
        self.note_connection(player_id, player, out);
    }

    pub(super) fn assign(
        &mut self,
        id: TournamentId,
        entry: EntryId,
        to: PlayerId,
        out: &mut Output,
    ) {
        self.entry_of.insert(to, (id, entry));
        self.change(id).entries.assign(entry, Some(to), out);
    }

    /// Brings the player's entry up to date with how they are connected, if they are.
    pub(super) fn note_connection(
        &mut self,
        player_id: PlayerId,
        player: &Player,
        out: &mut Output,
    ) {
        let Some(&(id, entry)) = self.entry_of.get(&player_id) else { return };
        if let Some(line) = self.change(id).scoreboard.lines.get_mut(&entry) {
            line.entry.key = Some(player.key);
            line.entry.kind = player.kind;
            out.records.push(Record::Entry(id, line.entry.clone()));
        }
        if let Some(entry) = self.change_entry(player_id) {
            entry.is_introduced = false;
            entry.told_rank = None;
        }
        let state = if out.is_connected(player_id) { EntryState::Busy } else { EntryState::Away };
        self.set_state(player_id, state, out);
    }

    /// A person has joined on purpose, either for the tournament or for something else.
    pub(super) fn note_fresh_join(&mut self, player: PlayerId, wants_other_game: bool, now: Time) {
        let plays_elsewhere_until = wants_other_game.then_some(now + self.grace);
        if let Some(entry) = self.change_entry(player) {
            entry.time_outs = 0;
            entry.plays_elsewhere_until = plays_elsewhere_until;
        }
    }

    pub(super) fn set_state(&mut self, player: PlayerId, state: EntryState, out: &mut Output) {
        if let Some(&(id, entry)) = self.entry_of.get(&player) {
            self.change(id).entries.set_state(entry, state, out);
        }
    }

    /// Whether the player's next game is the tournament's. An entrant who has asked for something
    /// else gets one game of it, and is then called back only if a round robin needs them.
    pub(super) fn has_next_game_for(&self, player: PlayerId, now: Time) -> bool {
        let Some(&(id, entry)) = self.entry_of.get(&player) else { return false };
        let tournament = &self.all[&id];
        match tournament.entries.all[&entry].plays_elsewhere_until {
            None => true,
            Some(until) => now >= until && tournament.owes_games(entry),
        }
    }

    /// Tells the player, once for each connection, which tournament they are in.
    pub(super) fn introduce(&mut self, player: PlayerId, out: &mut Output) {
        if let Some(entry) = self.change_entry(player).filter(|entry| !entry.is_introduced) {
            entry.is_introduced = true;
            entry.plays_elsewhere_until = None;
            let (id, _) = self.entry_of[&player];
            out.send(player, self.all[&id].names());
        }
    }

    /// Makes the player wait for their next game.
    pub(super) fn wait(&mut self, player: PlayerId, out: &mut Output) {
        self.introduce(player, out);
        self.set_state(player, EntryState::Free, out);
        let Some((tournament, entry)) = self.of(player) else { return };
        let whom = if entry.must_rejoin() {
            out.notify(player, "You ran out of time twice in a row, so you count as absent.");
            "you to leave and join again"
        } else {
            match tournament.record.phase {
                Phase::Open => "the tournament to start",
                Phase::Running => "your next opponent, or the end of the tournament",
                Phase::Closing | Phase::Finished => "the last games to end",
            }
        };
        out.tell_waiting(player, whom);
    }

    /// Takes note of any match that has ended, because an entrant may have been in it.
    pub(super) fn note_result(
        &mut self,
        record: &MatchRecord,
        players: [Option<PlayerId>; 2],
        out: &mut Output,
    ) {
        if let (Some(id), Some(ending)) = (record.tournament, record.ending) {
            self.change(id).score_game(record.id, ending, out);
        }
        for player in players.into_iter().flatten() {
            if let Some(&(id, entry)) = self.entry_of.get(&player) {
                self.all[&id].rest_after_game(entry, out);
            }
            if let Some(until) =
                self.change_entry(player).and_then(|it| it.plays_elsewhere_until.as_mut())
            {
                *until = out.deadlines.now();
            }
        }
    }

    /// Before the start the entry is withdrawn. After it, the name's next user can take it over.
    pub(super) fn give_up_entry(&mut self, player: PlayerId, out: &mut Output) {
        let Some((id, entry)) = self.entry_of.remove(&player) else { return };
        let tournament = self.change(id);
        if tournament.record.phase == Phase::Open {
            self.remove(id, entry, out);
        } else if let Some(line) = tournament.scoreboard.lines.get_mut(&entry) {
            line.entry.key = None;
            out.records.push(Record::Entry(id, line.entry.clone()));
            tournament.entries.assign(entry, None, out);
        }
    }

    /// Takes an entry out altogether, and returns its player.
    pub(super) fn remove(
        &mut self,
        id: TournamentId,
        entry: EntryId,
        out: &mut Output,
    ) -> Option<PlayerId> {
        let tournament = self.change(id);
        tournament.scoreboard.remove(entry);
        for sides in tournament.live.values_mut() {
            if sides.is_some_and(|sides| sides.contains(&entry)) {
                *sides = None;
            }
        }
        let player = tournament.entries.remove(entry, out)?.player;
        // Everyone's points may have changed.
        for other in tournament.entries.all.values_mut() {
            other.told_rank = None;
        }
        out.records.push(Record::EntryRemoved(id, entry));
        out.deadlines.set_once(Timer::Tournament(id, TournamentTimer::Names), NAMES_DELAY);
        self.entry_of.remove(&player?);
        player
    }

    /// Returns the players whom the hub should look at again.
    pub(super) fn fire(
        &mut self,
        id: TournamentId,
        timer: TournamentTimer,
        out: &mut Output,
    ) -> Vec<PlayerId> {
        let tournament = self.change(id);
        match timer {
            TournamentTimer::Second => {
                tournament.count_second(out);
                let elsewhere =
                    tournament.entries.all.values().filter(|it| it.plays_elsewhere_until.is_some());
                return elsewhere.filter_map(|entry| entry.player).collect();
            }
            TournamentTimer::Absence(entry) if tournament.record.phase == Phase::Open => {
                return self.remove(id, entry, out).into_iter().collect();
            }
            TournamentTimer::Absence(entry) => {
                tournament.entries.set_state(entry, EntryState::Gone, out)
            }
            TournamentTimer::Rest(entry) => {
                if tournament.entries.all[&entry].state() == EntryState::Resting {
                    tournament.entries.set_state(entry, EntryState::Free, out);
                }
            }
            TournamentTimer::Names => tournament.announce(tournament.names(), out),
            // The next call of `next` does the work.
            TournamentTimer::Forfeits => {}
        }
        Vec::new()
    }

    /// The next game to start or tournament to finish, if there is one.
    pub(super) fn next(
        &mut self,
        mut new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> Option<TournamentStep> {
        while let Some(&id) = self.needs_pairing.first() {
            let tournament = self.change(id);
            if let Some(sides) = tournament.next_pair() {
                let (record, players) = tournament.begin_game(new_id(), sides, out);
                return Some(TournamentStep::Play(Box::new(record), players));
            }
            let is_over = tournament.forfeit_or_finish(&mut new_id, out);
            self.needs_pairing.remove(&id);
            if is_over && let Some(tournament) = self.all.remove(&id) {
                return Some(self.finish(tournament, out));
            }
        }
        None
    }

    fn finish(&mut self, mut tournament: Tournament, out: &mut Output) -> TournamentStep {
        let id = tournament.record.id;
        let players = tournament.players();
        tournament.set_phase(Phase::Finished, out);
        for timer in [TournamentTimer::Names, TournamentTimer::Forfeits] {
            out.deadlines.cancel(Timer::Tournament(id, timer));
        }
        for &entry in tournament.scoreboard.lines.keys() {
            tournament.entries.remove(entry, out);
        }
        for player in &players {
            self.entry_of.remove(player);
        }
        let lines = tournament.scoreboard.standings();
        let standings = lines.iter().map(|(_, standing)| standing.clone()).collect();
        out.records.push(Record::FinalTable(id, lines));
        TournamentStep::Finish(FinalTable { id, room: tournament.record.word, standings }, players)
    }
}
