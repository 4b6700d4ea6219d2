//! The instructor's view of the room. This is the shape of `status --json`.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{Kind, Name};

use crate::event::Failure;
use crate::hub::Hub;
use crate::outgoing::Stuck;
use crate::players::{Place, Player};
use crate::presence::Presence;
use crate::recent::RecentFailure;
use crate::records::Phase;

const LONG_WAIT: Duration = Duration::from_secs(30);
const LONG_TURN: Duration = Duration::from_secs(45);
/// After a restart, every client that is still running is back well within this.
const TIME_TO_REDIAL: Duration = Duration::from_secs(30);
const MANY_REFUSALS: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub paused: bool,
    pub players: Vec<PlayerStatus>,
    pub matches: Vec<MatchStatus>,
    pub tournaments: Vec<TournamentStatus>,
    pub failures: Vec<FailureStatus>,
    /// The word of a tournament that has just ended, and its winner.
    pub champion: Option<(Name, Name)>,
}

#[derive(Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: Name,
    pub state: PlayerState,
    pub opponent: Option<Name>,
    pub kind: ClientKind,
    pub address: Option<IpAddr>,
    pub games: u32,
    pub seconds_since_move: Option<u64>,
    /// Why this player may need help.
    pub stuck: Option<String>,
    pub room: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PlayerState {
    Waiting,
    Playing,
    Away,
    Idle,
    Watching,
}

#[derive(Debug, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ClientKind {
    Terminal,
    Browser,
    Program,
}

impl From<Kind> for ClientKind {
    fn from(kind: Kind) -> ClientKind {
        match kind {
            Kind::Terminal => ClientKind::Terminal,
            Kind::Browser => ClientKind::Browser,
            Kind::Program | Kind::Ai(_) => ClientKind::Program,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct MatchStatus {
    pub id: u64,
    pub x: Name,
    pub o: Name,
    pub ply: u8,
}

#[derive(Serialize, Deserialize)]
pub struct TournamentStatus {
    pub room: Name,
    pub started: bool,
    pub entrants: usize,
    pub live_games: usize,
    /// The entrants who are away, while too few are here for the tournament to go on.
    pub waiting_for: Vec<Name>,
}

#[derive(Serialize, Deserialize)]
pub struct FailureStatus {
    pub address: IpAddr,
    pub name: Option<Name>,
    pub reason: String,
    pub times: u32,
    pub seconds_ago: u64,
}

impl Status {
    /// Those who seem stuck first, then by name.
    pub fn sorted(mut self) -> Status {
        self.players.sort_by_cached_key(|player| (player.stuck.is_none(), player.name.folded()));
        self
    }
}

impl Hub {
    pub fn status(&self) -> Status {
        let players = self.players.iter().map(|player| self.player_status(player));
        let watchers =
            self.audience.iter().filter(|&(conn, _)| self.players.on_connection(conn).is_none());
        let watchers = watchers.map(|(_, watcher)| PlayerStatus {
            name: watcher.name.clone(),
            state: PlayerState::Watching,
            opponent: None,
            kind: ClientKind::Terminal,
            address: Some(watcher.address),
            games: 0,
            seconds_since_move: None,
            stuck: None,
            room: None,
        });
        let matches = self.matches.iter().map(|live| {
            let [x, o] = live.record().seats.each_ref().map(|seat| seat.name.clone());
            MatchStatus { id: live.record().id.0, x, o, ply: live.record().game.ply() }
        });
        let tournaments = self.tournaments.iter().map(|tournament| TournamentStatus {
            room: tournament.record().word.clone(),
            started: tournament.record().phase != Phase::Open,
            entrants: tournament.entrants(),
            live_games: tournament.live_games(),
            waiting_for: tournament.awaited(),
        });
        let failures = self.recent.failures().map(|RecentFailure { failure, last_at, times }| {
            let Failure { address, name, reason } = failure.clone();
            let seconds_ago = (self.real_now() - *last_at).as_secs();
            FailureStatus { address, name, reason, times: *times, seconds_ago }
        });
        Status {
            paused: self.is_paused(),
            players: players.chain(watchers).collect(),
            matches: matches.collect(),
            tournaments: tournaments.collect(),
            failures: failures.collect(),
            champion: self.latest_champion(),
        }
    }

    fn player_status(&self, player: &Player) -> PlayerStatus {
        let mut opponent = None;
        if let Place::Seated(match_id, side) = player.place {
            opponent = self
                .matches
                .get(match_id)
                .map(|live| live.record().seats[side.other()].name.clone());
        }
        let entered_in =
            self.tournaments.of(player.id).map(|(tournament, _)| &tournament.record().word);
        PlayerStatus {
            name: player.name.clone(),
            state: self.state_of(player),
            opponent,
            kind: player.kind.into(),
            address: player.address,
            games: player.activity.games,
            seconds_since_move: player.activity.last_move.map(|at| (self.now() - at).as_secs()),
            stuck: self.why_stuck(player).map(|why| why.to_string()),
            room: entered_in.or(player.intent.request.room()).cloned(),
        }
    }

    fn state_of(&self, player: &Player) -> PlayerState {
        if !self.world.links.is_connected(player.id) {
            return PlayerState::Away;
        }
        match player.place {
            Place::Seated(..) => PlayerState::Playing,
            Place::InQueue | Place::InRoom | Place::InTournament | Place::AtCancelled => {
                PlayerState::Waiting
            }
            Place::AtResult if self.series.has_offered(player.id) => PlayerState::Waiting,
            Place::InLobby if self.is_watching(player.id) => PlayerState::Watching,
            Place::InLobby if self.challenges.sent_by(player.id).is_some() => PlayerState::Waiting,
            Place::InLobby | Place::AtResult | Place::AtTable | Place::Nowhere => PlayerState::Idle,
        }
    }

    fn why_stuck(&self, player: &Player) -> Option<Stuck> {
        let entry = self.tournaments.of(player.id);
        if !self.world.links.is_connected(player.id) {
            let is_redialling = player.address.is_none() && self.real_now() < TIME_TO_REDIAL;
            // Whoever closes their terminal at a result has probably just finished.
            let is_missed = player.is_seated() || entry.is_some();
            return if is_missed && !is_redialling { Some(Stuck::Away) } else { None };
        }
        if self.world.links.presence(player.id) == Presence::Quiet {
            return Some(Stuck::QuietLink);
        }
        if player.activity.refusals >= MANY_REFUSALS {
            return Some(Stuck::Refusals(player.activity.refusals));
        }
        if entry.is_some_and(|(tournament, entry)| tournament.must_rejoin(entry)) {
            return Some(Stuck::TimedOutTwice);
        }
        let waited = self.now() - player.place_since;
        match player.place {
            Place::Seated(match_id, side) => {
                let live = self.matches.get(match_id)?;
                let turn = live.time_of_turn(self.now());
                // Nobody waits for someone who plays the AI, and they may be doing something else.
                let is_awaited =
                    live.record().game.turn() == side && live.sides()[side.other()].is_some();
                let is_slow = is_awaited && turn >= LONG_TURN;
                if is_slow { Some(Stuck::NotMoving(turn)) } else { None }
            }
            Place::InRoom => {
                let word = player.intent.request.room()?.clone();
                match self.tournament_spelled_like(&word) {
                    Some(meant) => Some(Stuck::MisspeltRoom { word, meant: meant.clone() }),
                    None if waited >= LONG_WAIT => Some(Stuck::InRoom { word, waited }),
                    None => None,
                }
            }
            Place::AtCancelled => Some(Stuck::AtCancelled),
            Place::InQueue if waited >= LONG_WAIT => Some(Stuck::InQueue(waited)),
            _ => None,
        }
    }

    /// One letter may be wrong, missing or extra, or two may be swapped.
    fn tournament_spelled_like(&self, word: &Name) -> Option<&Name> {
        let mut words = self.tournaments.iter().map(|tournament| &tournament.record().word);
        words.find(|meant| strsim::osa_distance(&meant.folded(), &word.folded()) == 1)
    }
}
