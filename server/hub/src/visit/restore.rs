//! Builds the hub from what was saved. Everyone counts as having just gone away.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::{Kind, Name, Recording, Text};

use crate::classroom::{Classroom, SavedClassroom};
use crate::clock::Timer;
use crate::hub::{Hub, Step};
use crate::ids::{Date, KeyHash, MatchId, PlayerId, Time, TournamentId};
use crate::matches::Matches;
use crate::news::News;
use crate::players::{Place, Players};
use crate::records::{
    Ban, ChallengeRecord, FinalTable, Intent, MatchRecord, Pause, Phase, PlayerRecord,
    ThinkingRecord, TournamentRecord,
};
use crate::settings::Settings;
use crate::thinking::Thinking;
use crate::tournament::all::Tournaments;
use crate::tournament::lifecycle::Tournament;
use crate::tournament::scoreboard::Scoreboard;
use crate::world::World;

/// What a restarted hub starts from.
#[derive(Default)]
pub struct Saved {
    /// Today's date.
    pub date: Date,
    /// When anyone was last connected. Data of an earlier schema does not say.
    pub last_seen: Option<Date>,
    pub last_match_id: MatchId,
    pub last_tournament_id: TournamentId,
    pub players: Vec<PlayerRecord>,
    /// The live matches, and then the finished ones that a rematch may follow.
    pub matches: Vec<MatchRecord>,
    pub thinking: BTreeMap<MatchId, ThinkingRecord>,
    /// The recording that plays in each live match against a student's AI.
    pub recorded_seats: BTreeMap<MatchId, Arc<Recording>>,
    pub tournaments: Vec<(TournamentRecord, Scoreboard)>,
    pub challenges: Vec<ChallengeRecord>,
    pub news: Vec<(KeyHash, Text, Date)>,
    /// The latest final table, and its age.
    pub table: Option<(FinalTable, Duration)>,
    pub bans: Vec<Ban>,
    pub pause: Option<Pause>,
    /// `None` on a server with no assignment.
    pub classroom: Option<SavedClassroom>,
}

impl Hub {
    /// The same `seed` gives the same draws, and the same moves from the AI.
    pub fn new(settings: Settings, seed: u64, saved: Saved) -> Hub {
        let mut hub = Hub {
            world: World {
                started: saved.date,
                last_seen: saved.last_seen.unwrap_or_default(),
                ..World::default()
            },
            settings,
            rng: ChaCha8Rng::seed_from_u64(seed),
            players: Players::new(saved.bans),
            queues: Default::default(),
            challenges: Default::default(),
            with_stand_in: Default::default(),
            classroom: None,
            viewers: Default::default(),
            matches: Matches::new(saved.last_match_id),
            series: Default::default(),
            tournaments: Tournaments::new(saved.last_tournament_id),
            audience: Default::default(),
            recent: Default::default(),
            announcements: Default::default(),
            news: News::new(saved.news),
            told: Default::default(),
            times_left_over: Default::default(),
            steps: VecDeque::new(),
            slow_steps: VecDeque::new(),
        };
        if saved.last_seen.is_none() {
            hub.world.note_someone_here();
        }
        hub.classroom = saved.classroom.map(Classroom::new);
        for record in saved.players {
            hub.restore_player(record);
        }
        if let Some((table, age)) = saved.table {
            hub.recent.note_table(&table, age, Time::ZERO);
        }
        let live = &saved.matches[..saved.matches.partition_point(|game| game.ending.is_none())];
        for (record, scoreboard) in saved.tournaments {
            hub.restore_tournament(record, scoreboard, live);
        }
        // Dates are in whole seconds, so one less is sure to have passed. In a pause no time passes.
        let seconds_down =
            if saved.pause.is_some() { 0 } else { saved.date - hub.world.last_seen - 1 };
        let downtime = Duration::from_secs(seconds_down.max(0) as u64);
        for record in saved.matches {
            let thinking = saved.thinking.get(&record.id).copied().unwrap_or_default();
            let thinking = Thinking::restore(thinking, &record.game, downtime);
            let recording = saved.recorded_seats.get(&record.id).cloned();
            hub.restore_match(record, thinking, recording);
        }
        for ChallengeRecord { id, from, to, wish } in saved.challenges {
            if let Some(from) = hub.players.with_key(from) {
                let to = to.and_then(|to| hub.players.with_key(to)).map(|to| &hub.players[to]);
                hub.challenges.put(id, &hub.players[from], to, wish, false, &mut hub.world);
            }
        }
        if let Some(Pause { message, clocks }) = saved.pause {
            hub.world.clock.set_stopped(true);
            hub.announcements.pause = Some(message);
            for (id, left) in clocks {
                if hub.world.clock.is_set(Timer::Move(id)) {
                    hub.world.clock.set_held(Timer::Move(id), left);
                }
            }
        }
        hub.end_what_has_lapsed();
        hub.follow_up();
        hub
    }

    /// Whoever was connected when the server stopped has been away since then.
    fn restore_player(&mut self, record: PlayerRecord) -> PlayerId {
        if let Some(known) = self.players.with_key(record.key) {
            return known;
        }
        let was_connected = record.away_since.is_none();
        let away_since = record.away_since.or(Some(self.world.last_seen));
        let player = self.players.find_or_add(PlayerRecord { away_since, ..record });
        if was_connected {
            self.players.store(player, &mut self.world);
        }
        self.players.note_change(player);
        player
    }

    fn restore_tournament(
        &mut self,
        record: TournamentRecord,
        scoreboard: Scoreboard,
        live: &[MatchRecord],
    ) {
        let is_later = self.recent.table().is_some_and(|recent| recent.table.id < record.id);
        if is_later && record.phase != Phase::Open {
            self.recent.note_tournament_start();
        }
        let mut players = BTreeMap::new();
        for entry in scoreboard.entrants() {
            let Some(key) = entry.key else { continue };
            let player = self.restore_player(unrecorded(key, &entry.name, entry.kind));
            // Schema 1 allowed several entries. The others wait for the player to ask for them.
            if self.tournaments.of(player).is_none()
                && !players.values().any(|&other| other == player)
            {
                players.insert(entry.id, player);
            }
        }
        let clock = &mut self.world.clock;
        self.tournaments.add(Tournament::new(
            record,
            scoreboard,
            &players,
            live,
            self.settings.grace,
            clock,
        ));
    }

    fn restore_match(
        &mut self,
        record: MatchRecord,
        thinking: Thinking,
        recording: Option<Arc<Recording>>,
    ) {
        let (id, host, is_live) = (record.id, record.host, record.ending.is_none());
        let players = record
            .seats
            .each_ref()
            .map(|seat| Some(self.restore_player(unrecorded(seat.key?, &seat.name, seat.kind))));
        for side in [host, host.other()] {
            let Some(player) = players[side] else { continue };
            if let Some(word) = &record.room {
                self.queues.enter_room(player, word);
            }
            self.players.move_to(
                player,
                if is_live { Place::Seated(id, side) } else { Place::AtResult },
                &self.world,
            );
        }
        if is_live {
            self.add_match(record, players);
            self.matches.get_mut(id).restore_thinking(thinking);
            if let Some(recording) = recording {
                self.matches.get_mut(id).set_recording(host.other(), recording);
            }
            self.steps.push_back(Step::UpdateMatch(id));
        } else {
            self.series.add(Arc::new(record), players);
            for player in players.into_iter().flatten() {
                self.hold_place_at_result(player);
            }
        }
    }
}

/// A player as an earlier schema knew them: only from a seat or an entry.
fn unrecorded(key: KeyHash, name: &Name, kind: Kind) -> PlayerRecord {
    let intent = Intent { wants_game: true, ..Intent::default() };
    PlayerRecord { key, name: name.clone(), kind, intent, away_since: None }
}
