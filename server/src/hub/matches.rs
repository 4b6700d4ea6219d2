//! Live games, their clocks, and the seats that are held for absent players.
//!
//! A clock runs only while the player who would win by it is there. So nobody wins while they are
//! away, and an outage that takes both players costs neither of them anything.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::Rng;
use ttt_protocol::{Ending, Kind, Mark, RECONNECT_LIMIT, Reason, ServerMessage, Snapshot, Square};

use super::deadlines::{Timer, TournamentTimer};
use super::event::{PlayerId, Time};
use super::output::{Output, millis};
use super::refusal::Refusal;
use super::thinking::Thinking;
use crate::ai;
use crate::journal::{MatchId, MatchRecord, Record};

/// A seat is held longer against the AI, because nobody else is kept waiting.
const GRACE_FACTOR_AGAINST_AI: u32 = 10;

/// X's player, then O's. The AI has none.
pub(super) type Sides = [Option<PlayerId>; 2];

#[derive(Debug)]
pub(super) struct Match {
    record: MatchRecord,
    players: Sides,
    move_time: Option<Duration>,
    grace: Duration,
    thinking: Thinking,
    /// Only a knockout stores its thinking times.
    stores_thinking: bool,
    /// The board of this turn has left the server. Until then the turn has not begun, so a slow
    /// disk costs the mover no time.
    is_sent: bool,
    /// The match's tournament waits for its entrants, so absence does not count.
    tournament_waits: bool,
}

impl Match {
    pub(super) fn new(
        record: MatchRecord,
        players: Sides,
        move_time: Option<Duration>,
        grace: Duration,
    ) -> Match {
        Match {
            record,
            players,
            move_time,
            grace,
            thinking: Thinking::default(),
            stores_thinking: false,
            is_sent: false,
            tournament_waits: false,
        }
    }

    pub(super) fn store_thinking(&mut self) {
        self.stores_thinking = true;
    }

    pub(super) fn set_tournament_waits(&mut self, waits: bool) {
        self.tournament_waits = waits;
    }

    pub(super) fn record(&self) -> &MatchRecord {
        &self.record
    }

    /// The record, the players, and their thinking times.
    pub(super) fn into_parts(self) -> (MatchRecord, Sides, [Duration; 2]) {
        let thinking =
            if self.stores_thinking { self.thinking.totals() } else { Default::default() };
        (self.record, self.players, thinking)
    }

    /// The sides that the AI does not play.
    pub(super) fn people(&self) -> impl Iterator<Item = (Mark, PlayerId)> + use<> {
        Mark::BOTH.into_iter().zip(self.players).filter_map(|(mark, player)| Some((mark, player?)))
    }

    pub(super) fn time_of_turn(&self, now: Time) -> Duration {
        self.thinking.time_of_turn(now)
    }

    /// The rules are checked here again, because a client can send anything.
    pub(super) fn play(
        &mut self,
        side: Mark,
        square: Square,
        out: &mut Output,
    ) -> Result<(), Refusal> {
        self.record.game.play(side, square)?;
        self.end_turn(side, out);
        let MatchRecord { id, game, ending, .. } = &mut self.record;
        *ending = game.ending();
        if ending.is_none() {
            out.record(Record::Moved { id: *id, game: game.clone() });
            self.begin_turn(out);
        }
        Ok(())
    }

    /// Makes the AI's move if it is the AI's turn, and tells whether it was.
    pub(super) fn play_ai(&mut self, rng: &mut impl Rng, out: &mut Output) -> bool {
        let side = self.record.game.turn();
        let Kind::Ai(level) = self.record.seats[side].kind else { return false };
        self.play(side, ai::choose(level, &self.record.game, rng), out).is_ok()
    }

    /// With `needs_a_move`, the other side wins only if it has moved.
    pub(super) fn give_up(&mut self, loser: Mark, reason: Reason, needs_a_move: bool) {
        let game = &self.record.game;
        let other_has_moved = game.ply() > u8::from(game.first() == loser);
        let winner = (other_has_moved || !needs_a_move).then_some(loser.other());
        self.record.ending = Some(Ending { winner, reason });
    }

    /// It sends the whole match, not the move. A client that has missed a message is then right
    /// again with the next one, and resuming needs no message of its own.
    pub(super) fn show(&self, out: &mut Output) {
        for (side, player) in self.people() {
            out.send(player, ServerMessage::Match(self.snapshot(Some(side), out)));
        }
    }

    pub(super) fn snapshot(&self, you: Option<Mark>, out: &Output) -> Snapshot {
        let mut snapshot = self.record.snapshot(you);
        if snapshot.ending.is_none() {
            if self.move_clock_counts(out) {
                snapshot.clock_ms = out.timers.left(Timer::Move(snapshot.id)).map(millis);
            }
            for (side, player) in self.people() {
                if !out.is_connected(player) {
                    snapshot.seats[side].held_ms = Some(millis(self.seat_held_for(side, out)));
                }
            }
        }
        snapshot
    }

    /// How long this absent player's seat is held, if nobody comes or goes meanwhile.
    fn seat_held_for(&self, side: Mark, out: &Output) -> Duration {
        let left = |timer| out.timers.left(timer).unwrap_or_default();
        if let Some(time) = out.timers.left(Timer::Deserted(self.record.id)) {
            return time;
        }
        let seat = left(Timer::Seat(self.record.id, side));
        match self.record.tournament {
            Some(id) => seat + left(Timer::Tournament(id, TournamentTimer::Outage)),
            None => seat,
        }
    }

    fn begin_turn(&mut self, out: &mut Output) {
        self.is_sent = false;
        if let Some(length) = self.move_time {
            out.timers.set_paused(Timer::Move(self.record.id), length);
        }
    }

    /// The time is stored move by move, so that a restart changes nobody's.
    fn end_turn(&mut self, side: Mark, out: &mut Output) {
        let mut times = [Duration::ZERO; 2];
        times[side] = self.thinking.end_turn(side, out.timers.now());
        if self.stores_thinking {
            out.record(Record::Thought(self.record.id, times));
        }
    }

    /// If the time is shorter than the match had, its players are told `why`.
    pub(super) fn shorten_move_time(&mut self, time: Duration, why: &str, out: &mut Output) {
        if self.move_time.is_none_or(|old| old > time) {
            let timer = Timer::Move(self.record.id);
            out.timers.set_paused(timer, time.min(out.timers.left(timer).unwrap_or(time)));
            self.move_time = Some(time);
            self.people().for_each(|(_, player)| out.notify(player, why));
        }
    }

    pub(super) fn hold_seat(&self, side: Mark, out: &mut Output) {
        out.timers.set_paused(Timer::Seat(self.record.id, side), self.grace);
    }

    pub(super) fn return_to_seat(&self, side: Mark, out: &mut Output) {
        out.timers.cancel(Timer::Seat(self.record.id, side));
    }

    /// The time since this side was last heard is not thinking time.
    pub(super) fn note_silence(&mut self, side: Mark, since: Time) {
        if self.record.game.turn() == side {
            self.thinking.stop(since);
        }
    }

    /// The AI is always here.
    fn is_here(&self, side: Mark, out: &Output) -> bool {
        self.players[side].is_none_or(|player| out.is_reachable(player))
    }

    pub(super) fn is_deserted(&self, out: &Output) -> bool {
        self.people().all(|(_, player)| !out.is_connected(player))
    }

    /// Whether the mover could lose on time now.
    pub(super) fn move_clock_counts(&self, out: &Output) -> bool {
        let mover = self.record.game.turn();
        let is_excused = self.tournament_waits && !self.is_here(mover, out);
        self.move_time.is_some() && self.is_here(mover.other(), out) && !is_excused
    }

    /// Starts and stops the clocks, by who is here. Those that start do so at the moment `at`.
    pub(super) fn update_clocks(&mut self, at: Time, out: &mut Output) {
        let id = self.record.id;
        if self.is_sent && self.is_here(self.record.game.turn(), out) {
            self.thinking.start(at);
        } else {
            self.thinking.stop(at);
        }
        if self.is_sent && self.move_clock_counts(out) {
            out.timers.resume(Timer::Move(id), at);
        } else {
            out.timers.pause(Timer::Move(id));
        }
        let is_deserted = self.is_deserted(out);
        for side in Mark::BOTH {
            if self.is_here(side.other(), out) && !is_deserted && !self.tournament_waits {
                out.timers.resume(Timer::Seat(id, side), at);
            } else {
                out.timers.pause(Timer::Seat(id, side));
            }
        }
        if is_deserted && !self.tournament_waits {
            out.timers.set_once(Timer::Deserted(id), self.wait_when_deserted());
        } else {
            out.timers.cancel(Timer::Deserted(id));
        }
    }

    fn wait_when_deserted(&self) -> Duration {
        if self.players.contains(&None) {
            self.grace * GRACE_FACTOR_AGAINST_AI
        } else {
            self.grace.max(RECONNECT_LIMIT)
        }
    }

    /// A mover who is not there has lost by absence, and has not been thinking for too long.
    pub(super) fn run_out_of_time(&mut self, out: &Output) {
        let mover = self.record.game.turn();
        let is_connected = self.players[mover].is_some_and(|player| out.is_connected(player));
        let reason = if is_connected { Reason::Time } else { Reason::Absent };
        self.record.ending = Some(Ending { winner: Some(mover.other()), reason });
    }

    /// With no winner, both players have stayed away.
    pub(super) fn end_by_absence(&mut self, winner: Option<Mark>) {
        self.record.ending = Some(Ending { winner, reason: Reason::Absent });
    }
}

pub(super) struct Matches {
    live: BTreeMap<MatchId, Box<Match>>,
    last_id: MatchId,
    /// The matches that have been shown since the hub's messages were last sent.
    unsent: Vec<MatchId>,
}

impl Matches {
    pub(super) fn new(last_id: MatchId) -> Matches {
        Matches { live: BTreeMap::new(), last_id, unsent: Vec::new() }
    }

    pub(super) fn last_id(&self) -> MatchId {
        self.last_id
    }

    pub(super) fn new_id(&mut self) -> MatchId {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn get(&self, id: MatchId) -> Option<&Match> {
        self.live.get(&id).map(|live| &**live)
    }

    pub(super) fn change(&mut self, id: MatchId) -> &mut Match {
        self.live.get_mut(&id).expect("no player is seated in a match that has ended")
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &Match> {
        self.live.values().map(|live| &**live)
    }

    /// The live match after or before this one. The last is followed by the first.
    pub(super) fn beside(&self, id: MatchId, forward: bool) -> Option<&Match> {
        let beside = if forward {
            self.live.range(id + 1..).next().or(self.live.first_key_value())
        } else {
            self.live.range(..id).next_back().or(self.live.last_key_value())
        };
        beside.map(|(_, live)| &**live)
    }

    pub(super) fn add(&mut self, mut new: Match, out: &mut Output) {
        new.begin_turn(out);
        self.live.insert(new.record.id, Box::new(new));
    }

    /// Nobody could move while the server stood still.
    pub(super) fn restart_turns(&mut self) {
        for live in self.live.values_mut() {
            live.thinking.restart_turn();
        }
    }

    /// The hub's messages have left the server, so the turns that they show begin.
    pub(super) fn note_sent(&mut self, at: Time, out: &mut Output) {
        for id in self.unsent.drain(..) {
            if let Some(live) = self.live.get_mut(&id) {
                live.is_sent = true;
                live.update_clocks(at, out);
            }
        }
    }

    /// Brings a match's clocks up to date. If it is over, this takes it out and records the result.
    pub(super) fn update(&mut self, id: MatchId, out: &mut Output) -> Option<Box<Match>> {
        let live = self.live.get_mut(&id)?;
        let Some(ending) = live.record.ending else {
            live.update_clocks(out.timers.now(), out);
            if !live.is_sent {
                self.unsent.push(id);
            }
            return None;
        };
        live.end_turn(live.record.game.turn(), out);
        out.timers.cancel(Timer::Move(id));
        out.timers.cancel(Timer::Deserted(id));
        for side in Mark::BOTH {
            out.timers.cancel(Timer::Seat(id, side));
        }
        out.record(Record::Ended { id, game: live.record.game.clone(), ending });
        self.live.remove(&id)
    }
}
