//! Live games, their clocks, and the seats that are held for absent players.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::Rng;
use ttt_protocol::{Ending, Kind, Mark, Reason, ServerMessage, Snapshot, Square};

use super::deadlines::Timer;
use super::event::{PlayerId, Time};
use super::output::{Output, millis};
use super::refusal::Refusal;
use crate::ai;
use crate::journal::{MatchId, MatchRecord, Record};

/// A seat is held longer against the AI, because nobody else is kept waiting.
const GRACE_FACTOR_AGAINST_AI: u32 = 10;

/// X's player, then O's. The AI has none.
pub(super) type Sides = [Option<PlayerId>; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Presence {
    Here,
    Away,
    /// Away for longer than the seat is held.
    Gone,
}

#[derive(Debug)]
pub(super) struct Match {
    record: MatchRecord,
    players: Sides,
    move_time: Option<Duration>,
    /// After a restart it is `None` until the mover is back, so that costs them no thinking time.
    turn_began: Option<Time>,
    /// Each side's time since the server started. It is `None` where it decides nothing.
    thinking: Option<[Duration; 2]>,
}

impl Match {
    pub(super) fn new(record: MatchRecord, players: Sides, move_time: Option<Duration>) -> Match {
        Match { record, players, move_time, turn_began: None, thinking: None }
    }

    pub(super) fn count_thinking(&mut self) {
        self.thinking = Some([Duration::ZERO; 2]);
    }

    pub(super) fn record(&self) -> &MatchRecord {
        &self.record
    }

    /// The record, the players, and their thinking times.
    pub(super) fn into_parts(self) -> (MatchRecord, Sides, [Duration; 2]) {
        (self.record, self.players, self.thinking.unwrap_or_default())
    }

    /// The sides that the AI does not play.
    pub(super) fn people(&self) -> impl Iterator<Item = (Mark, PlayerId)> + use<> {
        Mark::BOTH.into_iter().zip(self.players).filter_map(|(mark, player)| Some((mark, player?)))
    }

    pub(super) fn time_of_turn(&self, now: Time) -> Duration {
        now - self.turn_began.unwrap_or(now)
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
            snapshot.clock_ms = out.timers.left(Timer::Move(snapshot.id)).map(millis);
            for side in Mark::BOTH {
                if self.presence(side, out) != Presence::Here {
                    let left = out.timers.left(Timer::Seat(snapshot.id, side));
                    snapshot.seats[side].held_ms = Some(left.map_or(0, millis));
                }
            }
        }
        snapshot
    }

    fn begin_turn(&mut self, out: &mut Output) {
        self.turn_began = Some(out.timers.now());
        if let Some(length) = self.move_time {
            out.timers.set(Timer::Move(self.record.id), length);
        }
    }

    /// The time is stored move by move, so that a restart changes nobody's.
    fn end_turn(&mut self, side: Mark, out: &mut Output) {
        let mut times = [Duration::ZERO; 2];
        // Only whole microseconds are stored, so only they may count.
        times[side] = Duration::from_micros(self.time_of_turn(out.timers.now()).as_micros() as u64);
        self.turn_began = None;
        if let Some(thinking) = &mut self.thinking {
            thinking[side] += times[side];
            out.record(Record::Thought(self.record.id, times));
        }
    }

    /// If the time is shorter than the match had, its players are told `why`.
    pub(super) fn shorten_move_time(&mut self, time: Duration, why: &str, out: &mut Output) {
        if self.move_time.is_none_or(|old| old > time) {
            let timer = Timer::Move(self.record.id);
            if !self.is_out_of_time(out) {
                out.timers.set(timer, time.min(out.timers.left(timer).unwrap_or(time)));
            }
            self.move_time = Some(time);
            self.people().for_each(|(_, player)| out.notify(player, why));
        }
    }

    /// With both players away, a match can be out of time and not yet over.
    fn is_out_of_time(&self, out: &Output) -> bool {
        self.move_time.is_some() && !out.timers.is_running(Timer::Move(self.record.id))
    }

    pub(super) fn hold_seat(&self, side: Mark, grace: Duration, out: &mut Output) {
        let factor = if self.players.contains(&None) { GRACE_FACTOR_AGAINST_AI } else { 1 };
        out.timers.set(Timer::Seat(self.record.id, side), grace * factor);
    }

    pub(super) fn return_to_seat(&mut self, side: Mark, out: &mut Output) {
        out.timers.cancel(Timer::Seat(self.record.id, side));
        if self.record.game.turn() == side {
            self.turn_began.get_or_insert(out.timers.now());
        }
    }

    fn presence(&self, side: Mark, out: &Output) -> Presence {
        if self.players[side].is_none_or(|player| out.is_connected(player)) {
            Presence::Here
        } else if out.timers.is_running(Timer::Seat(self.record.id, side)) {
            Presence::Away
        } else {
            Presence::Gone
        }
    }

    pub(super) fn is_anyone_gone(&self, out: &Output) -> bool {
        self.people().any(|(side, _)| self.presence(side, out) == Presence::Gone)
    }

    /// Nobody wins by waiting while they are away themselves. So with both away, nothing is
    /// decided until one returns or both are gone.
    fn ending_by_clocks(&self, out: &Output) -> Option<Ending> {
        let who_is =
            |presence| self.people().find(|&(side, _)| self.presence(side, out) == presence);
        let lost_by = |loser: Mark, reason| Some(Ending { winner: Some(loser.other()), reason });
        if who_is(Presence::Here).is_none() {
            let all_gone = who_is(Presence::Away).is_none();
            all_gone.then_some(Ending { winner: None, reason: Reason::Absent })
        } else if let Some((gone, _)) = who_is(Presence::Gone) {
            lost_by(gone, Reason::Absent)
        } else if self.is_out_of_time(out) {
            lost_by(self.record.game.turn(), Reason::Time)
        } else {
            None
        }
    }
}

pub(super) struct Matches {
    live: BTreeMap<MatchId, Box<Match>>,
    last_id: MatchId,
}

impl Matches {
    pub(super) fn new(last_id: MatchId) -> Matches {
        Matches { live: BTreeMap::new(), last_id }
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
        if new.presence(new.record.game.turn(), out) != Presence::Here {
            new.turn_began = None;
        }
        self.live.insert(new.record.id, Box::new(new));
    }

    /// Nobody could move while the server stood still.
    pub(super) fn restart_turns(&mut self, now: Time) {
        self.live.values_mut().for_each(|live| live.turn_began = live.turn_began.and(Some(now)));
    }

    /// Takes the match out if it is over, and records how it ended.
    pub(super) fn take_if_over(&mut self, id: MatchId, out: &mut Output) -> Option<Box<Match>> {
        let live = self.live.get_mut(&id)?;
        let ending = live.record.ending.or_else(|| live.ending_by_clocks(out))?;
        live.end_turn(live.record.game.turn(), out);
        live.record.ending = Some(ending);
        out.timers.cancel(Timer::Move(id));
        out.record(Record::Ended { id, game: live.record.game.clone(), ending });
        self.live.remove(&id)
    }
}
