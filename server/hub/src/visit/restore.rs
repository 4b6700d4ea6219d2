//! Builds the hub from what was saved. Everyone counts as having just gone away.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::{Kind, Mark, Opponent, Request};

use crate::hub::{Hub, Step};
use crate::ids::{MatchId, Time, TournamentId};
use crate::matches::Matches;
use crate::players::{Place, Players};
use crate::records::Phase;
use crate::records::{Ban, EntryRecord, FinalTable, MatchRecord, Pause, TournamentRecord};
use crate::settings::Settings;
use crate::tournament::all::Tournaments;
use crate::tournament::lifecycle::Tournament;
use crate::tournament::scoreboard::Scoreboard;

/// What a restarted hub starts from.
#[derive(Default)]
pub struct Saved {
    pub last_match_id: MatchId,
    pub last_tournament_id: TournamentId,
    /// The live matches, and then the finished ones that a rematch may follow.
    pub matches: Vec<MatchRecord>,
    pub tournaments: Vec<(TournamentRecord, Scoreboard)>,
    /// The latest final table, and its age.
    pub table: Option<(FinalTable, Duration)>,
    pub bans: Vec<Ban>,
    pub pause: Option<Pause>,
}

impl Hub {
    /// The same `seed` gives the same draws, and the same moves from the AI.
    pub fn new(settings: Settings, seed: u64, saved: Saved) -> Hub {
        let mut hub = Hub {
            world: Default::default(),
            settings,
            rng: ChaCha8Rng::seed_from_u64(seed),
            players: Players::new(saved.bans),
            queues: Default::default(),
            challenges: Default::default(),
            making_do: Default::default(),
            viewers: Default::default(),
            matches: Matches::new(saved.last_match_id),
            series: Default::default(),
            tournaments: Tournaments::new(saved.last_tournament_id),
            audience: Default::default(),
            recent: Default::default(),
            pause_message: None,
            latest_line: None,
            steps: VecDeque::new(),
            slow_steps: VecDeque::new(),
        };
        if let Some((table, age)) = saved.table {
            hub.recent.note_table(&table, age, Time::ZERO);
        }
        for (record, scoreboard) in saved.tournaments {
            let is_later = hub.recent.table().is_some_and(|recent| recent.table.id < record.id);
            if is_later && record.phase != Phase::Open {
                hub.recent.note_tournament_start();
            }
            hub.restore_tournament(record, scoreboard);
        }
        for record in saved.matches {
            hub.restore_match(record);
        }
        if let Some(pause) = saved.pause {
            hub.restore_pause(pause);
        }
        hub.follow_up();
        hub
    }

    fn restore_tournament(&mut self, record: TournamentRecord, scoreboard: Scoreboard) {
        let entries: Vec<_> = scoreboard.entrants().cloned().collect();
        let asked = Request { opponent: Opponent::Room(record.word.clone()), ..Request::default() };
        let mut tournament = Tournament::new(record, scoreboard, self.settings.grace);
        for EntryRecord { id, name, key, kind, .. } in entries {
            let player = key.map(|key| self.players.find_or_add(key, name, kind, asked.clone()));
            // Schema 1 allowed several entries. The others wait for the player to ask for them.
            let is_free = |&player: &_| {
                self.tournaments.of(player).is_none() && tournament.entry_of(player).is_none()
            };
            tournament.assign(id, player.filter(is_free), &mut self.world);
        }
        tournament.start_next_second(&mut self.world);
        self.tournaments.add(tournament);
    }

    fn restore_match(&mut self, record: MatchRecord) {
        let id = record.id;
        let players = record.seats.clone().map(|seat| {
            Some(self.players.find_or_add(seat.key?, seat.name, seat.kind, request_for(&record)))
        });
        let host = record.host;
        let room = record.room.clone();
        let is_live = record.ending.is_none();
        if is_live {
            if let Some(tournament) = record.tournament {
                self.tournaments.change(tournament).restore_game(&record);
            }
            self.add_match(record, players);
            self.steps.push_back(Step::UpdateMatch(id));
        } else {
            self.series.add(Arc::new(record), players);
        }
        for side in [host, host.other()] {
            let Some(player) = players[side] else { continue };
            if let Some(word) = &room {
                self.queues.enter_room(player, word);
            }
            if is_live {
                self.players.move_to(player, Place::Seated(id, side), &self.world);
                self.matches.change(id).hold_seat(side, &mut self.world);
                self.tournaments_note_seat(player);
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
pub(crate) fn asks_for_another_game(stand_in: &Request, asked: &Request) -> bool {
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
