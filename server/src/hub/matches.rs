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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Here,
    Away,
    /// Away for longer than the seat is held.
    Gone,
}

#[derive(Debug)]
pub(super) struct Match {
    pub record: MatchRecord,
    /// X's player, then O's. The AI has none.
    pub players: [Option<PlayerId>; 2],
    pub presence: [Presence; 2],
    pub turn_began: Time,
    move_time: Option<Duration>,
    out_of_time: bool,
}

impl Match {
    /// The sides that the AI does not play.
    pub(super) fn people(&self) -> impl Iterator<Item = (Mark, PlayerId)> + use<> {
        Mark::BOTH.into_iter().zip(self.players).filter_map(|(mark, player)| Some((mark, player?)))
    }

    pub(super) fn snapshot(&self, you: Option<Mark>, out: &Output) -> Snapshot {
        let mut snapshot = self.record.snapshot(you);
        if snapshot.ending.is_none() {
            let id = self.record.id;
            snapshot.clock_ms = out.deadlines.left(Timer::Move(id)).map(millis);
            for side in Mark::BOTH {
                if self.presence[side] != Presence::Here {
                    let left = out.deadlines.left(Timer::Seat(id, side)).unwrap_or_default();
                    snapshot.seats[side].held_ms = Some(millis(left));
                }
            }
        }
        snapshot
    }

    pub(super) fn show(&self, out: &mut Output) {
        for (side, player) in self.people() {
            out.send(player, ServerMessage::Match(self.snapshot(Some(side), out)));
        }
    }

    /// Nobody wins by waiting while they are away themselves. So with both away, nothing is
    /// decided until one returns or both are gone.
    fn ending_by_clocks(&self) -> Option<Ending> {
        let who_is = |presence| self.people().find(|&(side, _)| self.presence[side] == presence);
        let lost_by = |loser: Mark, reason| Some(Ending { winner: Some(loser.other()), reason });
        if who_is(Presence::Here).is_none() {
            let all_gone = who_is(Presence::Away).is_none();
            all_gone.then_some(Ending { winner: None, reason: Reason::Absent })
        } else if let Some((gone, _)) = who_is(Presence::Gone) {
            lost_by(gone, Reason::Absent)
        } else if self.out_of_time {
            lost_by(self.record.game.turn(), Reason::Time)
        } else {
            None
        }
    }

    fn begin_turn(&mut self, out: &mut Output) {
        self.turn_began = out.deadlines.now();
        if let Some(length) = self.move_time {
            out.deadlines.set(Timer::Move(self.record.id), length);
        }
    }

    fn play(&mut self, side: Mark, square: Square, out: &mut Output) -> Result<(), Refusal> {
        let MatchRecord { id, game, ending, .. } = &mut self.record;
        game.play(side, square)?;
        *ending = game.ending();
        if ending.is_none() {
            out.records.push(Record::Moved { id: *id, game: game.clone() });
            self.begin_turn(out);
        }
        Ok(())
    }
}

pub(super) struct Matches {
    live: BTreeMap<MatchId, Box<Match>>,
    last_id: MatchId,
    grace: Duration,
}

impl Matches {
    pub(super) fn new(last_id: MatchId, grace: Duration) -> Matches {
        Matches { live: BTreeMap::new(), last_id, grace }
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

    pub(super) fn add(
        &mut self,
        record: MatchRecord,
        players: [Option<PlayerId>; 2],
        move_time: Option<Duration>,
        out: &mut Output,
    ) {
        let presence = [Presence::Here; 2];
        let mut new = Match {
            record,
            players,
            presence,
            turn_began: Time::ZERO,
            move_time,
            out_of_time: false,
        };
        new.begin_turn(out);
        self.live.insert(new.record.id, Box::new(new));
    }

    pub(super) fn play(
        &mut self,
        id: MatchId,
        side: Mark,
        ply: u8,
        square: Square,
        out: &mut Output,
    ) -> Result<(), Refusal> {
        let live = self.live.get_mut(&id).ok_or(Refusal::NotYourMatch(id))?;
        if ply != live.record.game.ply() {
            return Err(Refusal::WrongTurn);
        }
        live.play(side, square, out)
    }

    /// Makes the AI's move if it is the AI's turn, and tells whether it was.
    pub(super) fn play_ai(&mut self, id: MatchId, rng: &mut impl Rng, out: &mut Output) -> bool {
        let Some(live) = self.live.get_mut(&id) else { return false };
        let side = live.record.game.turn();
        let Kind::Ai(level) = live.record.seats[side].kind else { return false };
        let square = ai::choose(level, &live.record.game, rng);
        live.play(side, square, out).is_ok()
    }

    /// With `needs_a_move`, the other side wins only if it has moved.
    pub(super) fn give_up(&mut self, id: MatchId, loser: Mark, reason: Reason, needs_a_move: bool) {
        if let Some(live) = self.live.get_mut(&id) {
            let game = &live.record.game;
            let other_has_moved = game.ply() > u8::from(game.first() == loser);
            let winner = (other_has_moved || !needs_a_move).then_some(loser.other());
            live.record.ending = Some(Ending { winner, reason });
        }
    }

    pub(super) fn set_presence(
        &mut self,
        id: MatchId,
        side: Mark,
        now: Presence,
        out: &mut Output,
    ) {
        let Some(live) = self.live.get_mut(&id) else { return };
        live.presence[side] = now;
        if now == Presence::Away {
            let against_ai = live.players[side.other()].is_none();
            let factor = if against_ai { GRACE_FACTOR_AGAINST_AI } else { 1 };
            out.deadlines.set(Timer::Seat(id, side), self.grace * factor);
        } else {
            out.deadlines.cancel(Timer::Seat(id, side));
        }
    }

    pub(super) fn run_out_of_time(&mut self, id: MatchId) {
        if let Some(live) = self.live.get_mut(&id) {
            live.out_of_time = true;
        }
    }

    /// Takes the match out if it is over, and records how it ended.
    pub(super) fn take_if_over(&mut self, id: MatchId, out: &mut Output) -> Option<Box<Match>> {
        let live = self.live.get_mut(&id)?;
        let ending = live.record.ending.or_else(|| live.ending_by_clocks())?;
        live.record.ending = Some(ending);
        for timer in [Timer::Move(id), Timer::Seat(id, Mark::X), Timer::Seat(id, Mark::O)] {
            out.deadlines.cancel(timer);
        }
        out.records.push(Record::Ended { id, game: live.record.game.clone(), ending });
        self.live.remove(&id)
    }
}
