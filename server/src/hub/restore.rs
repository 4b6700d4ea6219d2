//! Builds the hub from what was saved. Everyone counts as having just gone away.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::{Kind, Mark, Opponent, Request};

use super::event::{PlayerId, Time};
use super::matches::{Matches, Presence};
use super::players::{Place, Players};
use super::recent::{Recent, RecentTable};
use super::settings::Settings;
use super::tournament::Tournaments;
use super::tournament::scoreboard::Scoreboard;
use super::{Hub, Step};
use crate::journal::{Ban, FinalTable, MatchId, MatchRecord, TournamentId, TournamentRecord};

/// What a restarted hub starts from.
#[derive(Default)]
pub(crate) struct Saved {
    pub last_match_id: MatchId,
    pub last_tournament_id: TournamentId,
    /// The live matches, and then the finished ones that a rematch may follow.
    pub matches: Vec<MatchRecord>,
    pub tournaments: Vec<(TournamentRecord, Scoreboard)>,
    /// The latest final table, and its age.
    pub table: Option<(FinalTable, Duration)>,
    pub bans: Vec<Ban>,
}

impl Hub {
    pub(crate) fn new(settings: Settings, seed: u64, saved: Saved) -> Hub {
        let table =
            saved.table.map(|(table, age)| RecentTable { table, age, noted_at: Time::ZERO });
        let mut hub = Hub {
            out: Default::default(),
            settings,
            rng: ChaCha8Rng::seed_from_u64(seed),
            players: Players::new(saved.bans),
            lobby: Default::default(),
            matches: Matches::new(saved.last_match_id, settings.grace),
            series: Default::default(),
            tournaments: Tournaments::new(saved.last_tournament_id, settings.grace),
            audience: Default::default(),
            recent: Recent { table, ..Recent::default() },
            steps: VecDeque::new(),
        };
        for (record, scoreboard) in saved.tournaments {
            hub.restore_tournament(record, scoreboard);
        }
        for record in saved.matches {
            hub.restore_match(record);
        }
        hub
    }

    fn restore_tournament(&mut self, record: TournamentRecord, scoreboard: Scoreboard) {
        let entries: Vec<_> = scoreboard.lines.values().map(|line| line.entry.clone()).collect();
        let request =
            Request { opponent: Opponent::Room(record.word.clone()), ..Request::default() };
        let id = record.id;
        self.tournaments.restore(record, scoreboard, &mut self.out);
        for entry in entries {
            let Some(key) = entry.key else { continue };
            let player = self.players.find_or_add(key, entry.name, entry.kind, request.clone());
            // Schema 1 allowed several entries. The others wait for the player to ask for them.
            if self.tournaments.of(player).is_none() {
                self.tournaments.assign(id, entry.id, player, &mut self.out);
            }
        }
    }

    fn restore_match(&mut self, record: MatchRecord) {
        let id = record.id;
        let players: [Option<PlayerId>; 2] = record.seats.each_ref().map(|seat| {
            Some(self.players.find_or_add(
                seat.key?,
                seat.name.clone(),
                seat.kind,
                request_for(&record),
            ))
        });
        let host = record.host;
        let room = record.room.clone();
        let is_live = record.ending.is_none();
        if is_live {
            if let Some(tournament) = record.tournament {
                self.tournaments.restore_game(tournament, &record);
            }
            let move_time = self.move_time(&record);
            self.matches.add(record, players, move_time, &mut self.out);
            self.steps.push_back(Step::UpdateMatch(id));
        } else {
            self.series.add(Arc::new(record), players);
        }
        for side in [host, host.other()] {
            let Some(player) = players[side] else { continue };
            if let Some(word) = &room {
                self.lobby.enter_room(player, word);
            }
            if is_live {
                self.players.move_to(player, Place::Seated(id, side), &self.out);
                self.matches.set_presence(id, side, Presence::Away, &mut self.out);
            } else {
                self.hold_place_at_result(player);
            }
        }
    }
}

/// Requests are not saved, so this one stands in until the player is back.
fn request_for(record: &MatchRecord) -> Request {
    let mut request = Request { shape: Some(record.game.shape()), ..Request::default() };
    if let Some(word) = &record.room {
        request.opponent = Opponent::Room(word.clone());
    }
    for side in Mark::BOTH {
        if let Kind::Ai(level) = record.seats[side].kind {
            request.opponent = Opponent::Ai;
            request.level = level;
        }
    }
    request
}

/// Whether `asked` could not have led to the match that `stand_in` was made for.
pub(super) fn asks_for_another_game(stand_in: &Request, asked: &Request) -> bool {
    let same_board = stand_in.shape() == asked.shape();
    match (&stand_in.opponent, &asked.opponent) {
        (Opponent::Room(old), Opponent::Room(new)) => old.folded() != new.folded(),
        (Opponent::Ai, Opponent::Ai | Opponent::Anyone) => {
            !same_board || stand_in.level != asked.level
        }
        (Opponent::Anyone, Opponent::Anyone | Opponent::Human) => !same_board,
        _ => true,
    }
}
