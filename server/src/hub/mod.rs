//! The hub decides everything and touches nothing: events and the time go in, messages and
//! records come out. It reads no clock, draws only seeded numbers and never iterates a `HashMap`,
//! so a whole lab can be replayed from a seed.
//!
//! The files under `state` hold data and know nothing of each other's workings. The files here
//! are the stories that move it: arriving, being paired, playing, watching, competing.

mod arrival;
mod commands;
mod competing;
mod entering;
mod pairing;
mod play;
mod projecting;
mod rematch;
mod reporting;
mod state;
#[cfg(all(test, feature = "standalone"))]
mod tests;
mod watching;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use tracing::info;
use ttt_protocol::{ClientMessage, Reason, ServerMessage};

use self::state::audience::Audience;
use self::state::deadlines::{Deadlines, Timer};
use self::state::lobby::Lobby;
use self::state::matches::Match;
use self::state::players::{PlayerId, Players};
use self::state::recent::Recent;
use self::state::tournament::Tournament;
use crate::dismissal::Dismissal;
use crate::event::{ConnId, Time};
use crate::record::{MatchId, Record, Saved, TournamentId};

pub(crate) type Outgoing = (ConnId, Arc<ServerMessage>);

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub fill_after: Duration,
    pub move_time: Option<Duration>,
    pub grace: Duration,
    pub max_players: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            fill_after: Duration::from_secs(10),
            move_time: Some(Duration::from_secs(120)),
            grace: Duration::from_secs(60),
            max_players: 10_000,
        }
    }
}

pub(crate) struct Hub {
    settings: Settings,
    rng: ChaCha8Rng,
    deadlines: Deadlines,
    players: Players,
    lobby: Lobby,
    audience: Audience,
    live: BTreeMap<MatchId, Box<Match>>,
    /// Matches whose players are both still there, and may want a rematch.
    finished: BTreeMap<MatchId, Box<Match>>,
    last_match_id: MatchId,
    /// The unfinished ones, and their folded words.
    tournaments: BTreeMap<TournamentId, Tournament>,
    tournament_words: HashMap<String, TournamentId>,
    /// The tournaments in which something has happened since [`Hub::settle`].
    stirred: BTreeSet<TournamentId>,
    last_tournament_id: TournamentId,
    recent: Recent,
    messages: Vec<Outgoing>,
    records: Vec<Record>,
}

impl Hub {
    pub(crate) fn new(settings: Settings, seed: u64, saved: Saved) -> Hub {
        let mut hub = Hub {
            settings,
            rng: ChaCha8Rng::seed_from_u64(seed),
            deadlines: Deadlines::default(),
            players: Players::default(),
            lobby: Lobby::default(),
            audience: Audience::default(),
            live: BTreeMap::new(),
            finished: BTreeMap::new(),
            last_match_id: saved.last_match_id,
            tournaments: BTreeMap::new(),
            tournament_words: HashMap::new(),
            stirred: BTreeSet::new(),
            last_tournament_id: saved.last_tournament_id,
            recent: Recent::default(),
            messages: Vec::new(),
            records: Vec::new(),
        };
        saved.tournaments.into_iter().for_each(|tournament| hub.restore_tournament(tournament));
        saved.live.into_iter().for_each(|record| hub.restore_match(record));
        hub
    }

    /// Lets time pass, acting on each deadline at its own moment.
    pub(crate) fn advance(&mut self, to: Time) {
        while let Some(timer) = self.deadlines.advance(to) {
            match timer {
                Timer::Fill(player) => self.seat_against_ai(player),
                Timer::Move(id) => self.time_out(id),
                Timer::Hold(id, side) => self.give_up_on(id, side),
                Timer::Rematch(id) => self.break_up(id),
                Timer::MoveOn(conn) => self.move_on(conn),
                Timer::Absence(id, entry) => self.end_grace(id, entry),
                Timer::Arena(id) => self.count_down(id),
                Timer::Roster(id) => self.announce(id, self.roster(id)),
            }
            self.settle();
        }
    }

    pub(crate) fn restart_clocks(&mut self, now: Time) {
        self.deadlines.restart(now);
        for id in self.live.keys().copied().collect::<Vec<_>>() {
            self.show(id);
        }
    }

    pub(crate) fn hear(&mut self, conn: ConnId, message: ClientMessage) {
        let Some(player) = self.players.on(conn) else { return self.hear_watcher(conn, &message) };
        let outcome = match message {
            ClientMessage::Move { match_id, ply, square } => {
                self.play(player, match_id, ply, square)
            }
            ClientMessage::Again => self.again(player),
            ClientMessage::Forfeit { match_id } => self.forfeit(player, match_id),
            ClientMessage::Quit => return self.expel(player, Reason::Resigned, Dismissal::Quit),
            _ => Err("that message is not for a player who has joined".into()),
        };
        if let Err(reason) = outcome {
            self.players[player].refusals += 1;
            info!(name = self.players[player].name.as_str(), reason, "message refused");
            self.send(player, ServerMessage::Refused(reason.into()));
        }
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.deadlines.next()
    }

    pub(crate) fn take_records(&mut self) -> impl Iterator<Item = Record> {
        self.records.drain(..)
    }

    pub(crate) fn take_messages(&mut self) -> impl Iterator<Item = Outgoing> {
        self.messages.drain(..)
    }

    /// A player who is away misses nothing: coming back brings a fresh snapshot.
    fn send(&mut self, player: PlayerId, message: impl Into<Arc<ServerMessage>>) {
        if let Some(conn) = self.players[player].conn() {
            self.reply(conn, message);
        }
    }

    fn reply(&mut self, conn: ConnId, message: impl Into<Arc<ServerMessage>>) {
        self.messages.push((conn, message.into()));
    }

    fn notify(&mut self, player: PlayerId, sentence: String) {
        self.send(player, ServerMessage::Notice(sentence.into()));
    }
}

fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}
