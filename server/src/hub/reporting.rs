//! Tells the instructor who is stuck.

use std::time::Duration;

use tracing::info;
use ttt_protocol::Kind;

use super::Hub;
use super::entering::MAX_TIME_OUTS;
use super::state::players::{Activity, Player, PlayerId};
use crate::event::Failure;
use crate::record::Phase;
use crate::status::{
    ClientKind, FailureStatus, MatchStatus, PlayerStatus, State, Status, TournamentStatus,
};

const LONG_WAIT: Duration = Duration::from_secs(30);
const MANY_REFUSALS: u32 = 3;

impl Hub {
    pub(crate) fn note_failure(&mut self, failure: Failure) {
        let Failure { address, name, reason } = &failure;
        info!(name = name.as_ref().map(|name| name.as_str()), %address, reason, "connection refused");
        self.recent.note_failure(failure, self.deadlines.now());
    }

    pub(crate) fn status(&self) -> Status {
        let watchers = self.audience.iter().map(|watcher| PlayerStatus {
            name: watcher.name.clone(),
            state: State::Watching,
            opponent: None,
            kind: ClientKind::Terminal,
            address: Some(watcher.address),
            games: 0,
            seconds_since_move: None,
            stuck: None,
        });
        let matches = self.live.values().map(|table| {
            let [x, o] = table.record.seats.each_ref().map(|seat| seat.name.clone());
            MatchStatus { id: table.record.id, x, o, ply: table.record.game.ply() }
        });
        let tournaments = self.tournaments.values().map(|tournament| TournamentStatus {
            room: tournament.record.word.clone(),
            started: tournament.record.phase != Phase::Open,
            entrants: tournament.entrants.len(),
            live_games: tournament.live_games,
        });
        let failures = self.recent.failures.iter().cloned().map(
            |(Failure { address, name, reason }, at, times)| FailureStatus {
                address,
                name,
                reason,
                times,
                seconds_ago: (self.deadlines.now() - at).as_secs(),
            },
        );
        Status {
            players: self
                .players
                .iter()
                .map(|(id, player)| self.player_status(id, player))
                .chain(watchers)
                .collect(),
            matches: matches.collect(),
            tournaments: tournaments.collect(),
            failures: failures.collect(),
        }
    }

    fn player_status(&self, id: PlayerId, player: &Player) -> PlayerStatus {
        let now = self.deadlines.now();
        let state = match player.activity {
            _ if player.conn().is_none() => State::Away,
            Activity::Playing(_) => State::Playing,
            Activity::Waiting | Activity::Finished { wants_rematch: true, .. } => State::Waiting,
            Activity::Idle | Activity::Finished { .. } => State::Idle,
        };
        let opponent = match player.activity {
            Activity::Playing(game) => self.live.get(&game),
            _ => None,
        };
        let waited = now - player.waiting_since;
        let stuck = match player.activity {
            _ if state == State::Away => Some("away".into()),
            _ if player.refusals >= MANY_REFUSALS => {
                Some(format!("refused or forfeited {} times running", player.refusals))
            }
            Activity::Idle if player.time_outs >= MAX_TIME_OUTS => {
                Some("ran out of time twice; must rejoin".into())
            }
            // An entrant who waits is where they should be.
            Activity::Waiting if player.entry.is_none() && waited >= LONG_WAIT => {
                let room = player.room.as_ref().map(|word| format!(" in room {word}"));
                Some(format!("waiting {} s{}", waited.as_secs(), room.unwrap_or_default()))
            }
            _ => None,
        };
        PlayerStatus {
            name: player.name.clone(),
            state,
            opponent: opponent
                .map(|table| table.record.seats[table.side_of(id).other() as usize].name.clone()),
            kind: match player.kind {
                Kind::Terminal => ClientKind::Terminal,
                Kind::Browser => ClientKind::Browser,
                Kind::Program | Kind::Ai(_) => ClientKind::Program,
            },
            address: player.address,
            games: player.games,
            seconds_since_move: player.last_move.map(|at| (now - at).as_secs()),
            stuck,
        }
    }
}
