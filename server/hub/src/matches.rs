//! Live games, their clocks, and the seats that are held for absent players.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rand::Rng;
use rand::seq::IndexedRandom;
use ttt_protocol::{
    Ending, Kind, Mark, RECONNECT_LIMIT, Reason, Recording, ServerMessage, Snapshot, Square,
};

use crate::ai;
use crate::clock::{Timer, TournamentTimer, millis};
use crate::ids::{MatchId, PlayerId, Time};
use crate::outgoing::Refusal;
use crate::presence::RunningClocks;
use crate::records::{CALLED_OFF, Format, MatchRecord, Record, TournamentRecord};
use crate::thinking::Thinking;
use crate::world::World;

/// A seat is held longer against the AI, because nobody else is kept waiting.
const GRACE_FACTOR_AGAINST_AI: u32 = 10;

const STORE_THINKING_EVERY: Duration = Duration::from_secs(1);

/// X's player, then O's, so a `Mark` can be the index. The AI has none.
pub(crate) type Sides = [Option<PlayerId>; 2];

#[derive(Debug)]
pub(crate) struct Match {
    record: MatchRecord,
    players: Sides,
    move_time: Option<Duration>,
    grace: Duration,
    thinking: Thinking,
    /// Only a knockout stores its thinking times.
    stores_thinking: bool,
    /// In an arena a game that is given up at once is worth nothing, so speed cannot beat strength.
    win_needs_a_move: bool,
    /// The board of this turn has left the server. Until then the turn has not begun, so a slow
    /// disk costs the mover no time.
    is_sent: bool,
    /// The match's tournament waits for its entrants, so absence does not count.
    tournament_waits: bool,
    /// A move that came during a pause. It is played afterwards, so its client need know nothing of pauses.
    held_move: Option<Square>,
    /// What plays X and O, where a student's recorded AI does.
    recordings: [Option<Arc<Recording>>; 2],
    /// The time between two moves, where no person's moves set the pace.
    pace: Option<Duration>,
}

impl Match {
    pub(crate) fn new(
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
            win_needs_a_move: false,
            is_sent: false,
            tournament_waits: false,
            held_move: None,
            recordings: [None, None],
            pace: None,
        }
    }

    pub(crate) fn follow_rules_of(&mut self, tournament: &TournamentRecord) {
        self.move_time = tournament.move_time;
        self.stores_thinking = tournament.format == Format::Knockout;
        self.win_needs_a_move = matches!(tournament.format, Format::Arena { .. });
    }

    pub(crate) fn set_recording(&mut self, side: Mark, recording: Arc<Recording>) {
        self.recordings[side] = Some(recording);
    }

    pub(crate) fn set_pace(&mut self, pace: Duration) {
        self.pace = (self.players == [None, None]).then_some(pace);
    }

    pub(crate) fn pace(&self) -> Option<Duration> {
        self.pace
    }

    pub(crate) fn restore_thinking(&mut self, thinking: Thinking) {
        self.thinking = thinking;
    }

    pub(crate) fn set_tournament_waits(&mut self, waits: bool) {
        self.tournament_waits = waits;
    }

    pub(crate) fn record(&self) -> &MatchRecord {
        &self.record
    }

    pub(crate) fn into_record(self) -> MatchRecord {
        self.record
    }

    pub(crate) fn sides(&self) -> Sides {
        self.players
    }

    /// X's time and O's. Both are zero where they do not count.
    pub(crate) fn thinking_times(&self) -> [Duration; 2] {
        if self.stores_thinking { self.thinking.totals() } else { [Duration::ZERO; 2] }
    }

    /// The sides that the AI does not play.
    pub(crate) fn people(&self) -> impl Iterator<Item = (Mark, PlayerId)> + use<> {
        Mark::BOTH.into_iter().zip(self.players).filter_map(|(mark, player)| Some((mark, player?)))
    }

    pub(crate) fn time_of_turn(&self, now: Time) -> Duration {
        self.thinking.time_of_turn(now)
    }

    /// The rules are checked here again, because a client can send anything.
    pub(crate) fn apply_move(
        &mut self,
        side: Mark,
        square: Square,
        world: &mut World,
    ) -> Result<(), Refusal> {
        self.record.game.play(side, square).map_err(Refusal::Illegal)?;
        self.held_move = None;
        self.end_turn(side, world);
        let MatchRecord { id, game, ending, .. } = &mut self.record;
        *ending = game.ending();
        if ending.is_none() {
            world.record(Record::Moved { id: *id, game: game.clone() });
            self.begin_turn(world);
        }
        Ok(())
    }

    pub(crate) fn hold_move(
        &mut self,
        side: Mark,
        square: Square,
        world: &mut World,
    ) -> Result<(), Refusal> {
        self.record.game.clone().play(side, square).map_err(Refusal::Illegal)?;
        self.held_move = Some(square);
        self.update_clocks(world.clock.now(), world);
        Ok(())
    }

    /// A client that connects again is asked for its move again.
    pub(crate) fn drop_held_move(&mut self, side: Mark, world: &mut World) {
        if self.record.game.turn() == side && self.held_move.take().is_some() {
            self.update_clocks(world.clock.now(), world);
        }
    }

    /// Plays a move that was held, or the AI's. Returns whether there was one to play.
    pub(crate) fn play_waiting_move(&mut self, rng: &mut impl Rng, world: &mut World) -> bool {
        let side = self.record.game.turn();
        let square = match (self.held_move, self.record.seats[side].kind) {
            _ if world.clock.is_stopped() => return false,
            (Some(square), _) => square,
            (None, Kind::Ai(level)) => ai::choose(level, &self.record.game, rng),
            (None, _) => {
                let Some(recording) = &self.recordings[side] else { return false };
                let answers = recording.answers(&self.record.game);
                let Some(&square) = answers.choose(rng) else { return false };
                square
            }
        };
        self.apply_move(side, square, world).is_ok()
    }

    pub(crate) fn has_waiting_move(&self) -> bool {
        self.held_move.is_some() || self.players[self.record.game.turn()].is_none()
    }

    /// The player whose move was kept for after a pause, and has not been played.
    pub(crate) fn mover_in_vain(&self) -> Option<PlayerId> {
        self.held_move.and(self.players[self.record.game.turn()])
    }

    /// A player who `is_free_to_go` loses nothing by it.
    pub(crate) fn give_up(&mut self, loser: Mark, reason: Reason, is_free_to_go: bool) {
        let counts = !is_free_to_go && (self.has_moved(loser.other()) || !self.win_needs_a_move);
        let winner = if counts { Some(loser.other()) } else { None };
        self.record.ending = Some(Ending { winner, reason });
    }

    pub(crate) fn has_moved(&self, side: Mark) -> bool {
        let game = &self.record.game;
        let own_first_move = if game.first() == side { 1 } else { 2 };
        game.ply() >= own_first_move
    }

    /// Sends its players the whole match, not the move. A client that has missed a message is then right
    /// again with the next one, and resuming needs no message of its own.
    pub(crate) fn show(&self, world: &mut World) {
        for (side, player) in self.people() {
            world.send(player, ServerMessage::Match(self.snapshot(Some(side), world)));
        }
    }

    pub(crate) fn snapshot(&self, you: Option<Mark>, world: &World) -> Snapshot {
        let mut snapshot = self.record.snapshot(you);
        if snapshot.ending.is_none() {
            if self.move_clock_counts(world) {
                snapshot.clock_ms = world.clock.left(Timer::Move(self.record.id)).map(millis);
            }
            for (side, player) in self.people() {
                if !world.links.is_connected(player) {
                    snapshot.seats[side].held_ms = Some(millis(self.seat_held_for(side, world)));
                }
            }
        }
        snapshot
    }

    /// How long this absent player's seat is held, if nobody comes or goes meanwhile.
    fn seat_held_for(&self, side: Mark, world: &World) -> Duration {
        let left = |timer| world.clock.left(timer).unwrap_or_default();
        if let Some(time) = world.clock.left(Timer::Deserted(self.record.id)) {
            return time;
        }
        let seat = left(Timer::Seat(self.record.id, side));
        match self.record.tournament {
            Some(id) => seat + left(Timer::Tournament(id, TournamentTimer::Outage)),
            None => seat,
        }
    }

    fn begin_turn(&mut self, world: &mut World) {
        self.is_sent = false;
        if let Some(length) = self.move_time {
            world.clock.set_held(Timer::Move(self.record.id), length);
        }
    }

    /// The time is stored move by move, so that a restart changes nobody's.
    fn end_turn(&mut self, side: Mark, world: &mut World) {
        let mut times = [Duration::ZERO; 2];
        times[side] = self.thinking.end_turn(side, world.clock.now());
        if self.stores_thinking {
            world.record(Record::Thought(self.record.id, times));
        }
    }

    /// The time since this side was last heard is not thinking time.
    pub(crate) fn note_silence(&mut self, side: Mark, since: Time) {
        if self.record.game.turn() == side {
            self.thinking.stop(since);
        }
    }

    fn running_clocks(&self, world: &World) -> RunningClocks {
        let sides = self.players.map(|player| player.map(|player| world.links.presence(player)));
        RunningClocks::of(sides, self.record.game.turn(), self.tournament_waits)
    }

    pub(crate) fn is_deserted(&self, world: &World) -> bool {
        let has_people = self.people().next().is_some();
        has_people && self.people().all(|(_, player)| !world.links.is_connected(player))
    }

    /// Whether the mover could lose on time now.
    pub(crate) fn move_clock_counts(&self, world: &World) -> bool {
        self.move_time.is_some() && self.running_clocks(world).turn
    }

    /// Starts and stops the clocks, by who is here. Those that start do so at the moment `at`.
    pub(crate) fn update_clocks(&mut self, at: Time, world: &mut World) {
        let id = self.record.id;
        let running = self.running_clocks(world);
        let awaits_move = self.is_sent && self.held_move.is_none();
        if awaits_move && running.thinking {
            self.thinking.start(at);
        } else {
            self.thinking.stop(at);
        }
        world.clock.run_if(awaits_move && running.turn, Timer::Move(id), at);
        for (side, player) in self.people() {
            let seat = Timer::Seat(id, side);
            if world.links.is_connected(player) {
                world.clock.cancel(seat);
                continue;
            }
            if !world.clock.is_set(seat) {
                world.clock.set_held(seat, self.grace);
            }
            world.clock.run_if(running.seats[side], seat, at);
        }
        if running.desertion {
            world.clock.set_once(Timer::Deserted(id), self.wait_when_deserted());
        } else {
            world.clock.cancel(Timer::Deserted(id));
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
    pub(crate) fn run_out_of_time(&mut self, world: &World) {
        let mover = self.record.game.turn();
        let is_connected =
            self.players[mover].is_some_and(|player| world.links.is_connected(player));
        let reason = if is_connected { Reason::Time } else { Reason::Absent };
        self.record.ending = Some(Ending { winner: Some(mover.other()), reason });
    }

    pub(crate) fn call_off(&mut self) {
        self.record.ending = Some(CALLED_OFF);
    }

    /// With no winner, both players have stayed away.
    pub(crate) fn end_by_absence(&mut self, winner: Option<Mark>) {
        self.record.ending = Some(Ending { winner, reason: Reason::Absent });
    }
}

pub(crate) struct Matches {
    live: BTreeMap<MatchId, Box<Match>>,
    last_id: MatchId,
    /// The matches that have been shown since the hub's messages were last sent.
    unsent: Vec<MatchId>,
}

impl Matches {
    pub(crate) fn new(last_id: MatchId) -> Matches {
        Matches { live: BTreeMap::new(), last_id, unsent: Vec::new() }
    }

    pub(crate) fn last_id(&self) -> MatchId {
        self.last_id
    }

    /// A match has taken this number.
    pub(crate) fn note_id(&mut self, id: MatchId) {
        self.last_id = self.last_id.max(id);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub(crate) fn get(&self, id: MatchId) -> Option<&Match> {
        self.live.get(&id).map(|live| &**live)
    }

    pub(crate) fn get_mut(&mut self, id: MatchId) -> &mut Match {
        self.live.get_mut(&id).expect("no player is seated in a match that has ended")
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Match> {
        self.live.values().map(|live| &**live)
    }

    /// The live match after or before this one. The last is followed by the first.
    pub(crate) fn beside(&self, id: MatchId, forward: bool) -> Option<&Match> {
        let beside = if forward {
            self.live.range(MatchId(id.0 + 1)..).next().or(self.live.first_key_value())
        } else {
            self.live.range(..id).next_back().or(self.live.last_key_value())
        };
        beside.map(|(_, live)| &**live)
    }

    pub(crate) fn add(&mut self, mut new: Match, world: &mut World) {
        self.note_id(new.record.id);
        if new.stores_thinking {
            world.real_clock.set_once(Timer::Thinking, STORE_THINKING_EVERY);
        }
        new.begin_turn(world);
        self.live.insert(new.record.id, Box::new(new));
    }

    /// The server has stood still since `at`, which counts as a dropped link does.
    pub(crate) fn stop_thinking(&mut self, at: Time) {
        for live in self.live.values_mut() {
            live.thinking.stop(at);
        }
    }

    /// Stores how long each knockout's move has taken so far, so that a restart does not erase that.
    pub(crate) fn store_thinking(&self, world: &mut World) {
        for live in self.iter().filter(|live| live.stores_thinking) {
            world.real_clock.set_once(Timer::Thinking, STORE_THINKING_EVERY);
            if live.running_clocks(world).thinking && !world.clock.is_stopped() {
                let time = live.time_of_turn(world.clock.now());
                world.record(Record::Thinking(live.record.id, time));
                world.note_someone_here();
            }
        }
    }

    /// The hub's messages have left the server, so the turns that they show begin.
    pub(crate) fn note_sent(&mut self, at: Time, world: &mut World) {
        for id in self.unsent.drain(..) {
            if let Some(live) = self.live.get_mut(&id) {
                live.is_sent = true;
                live.update_clocks(at, world);
            }
        }
    }

    /// Brings the clocks of a live match up to date, before it is shown.
    pub(crate) fn update_clocks(&mut self, id: MatchId, world: &mut World) -> Option<&mut Match> {
        let live = self.live.get_mut(&id)?;
        live.update_clocks(world.clock.now(), world);
        if !live.is_sent {
            self.unsent.push(id);
        }
        Some(live)
    }

    /// If the match is over, this takes it out and records the result.
    pub(crate) fn take_if_ended(&mut self, id: MatchId, world: &mut World) -> Option<Box<Match>> {
        let live = self.live.get_mut(&id)?;
        let ending = live.record.ending?;
        live.end_turn(live.record.game.turn(), world);
        world.clock.cancel(Timer::Move(id));
        world.clock.cancel(Timer::Deserted(id));
        world.clock.cancel(Timer::CallOff(id));
        world.clock.cancel(Timer::RecordedMove(id));
        for side in Mark::BOTH {
            world.clock.cancel(Timer::Seat(id, side));
        }
        world.record(Record::Ended { id, game: live.record.game.clone(), ending });
        self.live.remove(&id)
    }
}
