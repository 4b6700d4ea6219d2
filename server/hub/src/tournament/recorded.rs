//! The entrants that are students' recorded AIs. They are always here, and play at a set pace.

use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Kind, Name, Recording};

use super::entries::EntryState;
use super::lifecycle::Tournament;
use super::shared::Effect;
use crate::classroom::RecordedAi;
use crate::clock::{Clock, TournamentTimer};
use crate::ids::{EntryId, MatchId};
use crate::records::Record;

const SLOWEST_PACE: Duration = Duration::from_secs(1);
/// One AI's games take this long, if they all end in ties. Waiting for opponents adds to it.
const TIME_FOR_ALL_GAMES: Duration = Duration::from_secs(150);
/// With more entrants the tournament takes longer, and does not get any faster.
const MOST_AT_FULL_PACE: usize = 60;
const MOVES_A_GAME: u32 = 9;
/// An AI rests after a game for the time of this many moves.
const MOVES_A_REST: u32 = 2;

impl Tournament {
    pub(crate) fn recording_of(&self, name: &Name) -> Option<&Arc<Recording>> {
        if self.scoreboard.recordings.is_empty() {
            return None;
        }
        self.scoreboard.recordings.get(&self.entry_named(name)?.id)
    }

    /// The time between two moves of recorded AIs, so that a room can follow them.
    pub(crate) fn pace(&self) -> Duration {
        let entrants = self.entrants().clamp(2, MOST_AT_FULL_PACE);
        let games = self.record.format.games_each(entrants).max(1) as u32;
        SLOWEST_PACE.min(TIME_FOR_ALL_GAMES / games / (MOVES_A_GAME + MOVES_A_REST))
    }

    pub(super) fn enter_recorded(
        &mut self,
        ai: RecordedAi,
        last_match: MatchId,
        clock: &mut Clock,
    ) {
        let entry = self.scoreboard.add(ai.name, Kind::Program, last_match);
        self.scoreboard.recordings.insert(entry, ai.recording.clone());
        self.effects.push(Effect::Store(Record::RecordedEntry(
            self.record.id,
            entry,
            ai.recording,
        )));
        self.assign(entry, None, clock);
    }

    /// The hub tells of a player's state. A recorded AI's follows from its games.
    pub(super) fn update_if_recorded(&mut self, entry: EntryId, clock: &mut Clock) {
        if self.scoreboard.recordings.contains_key(&entry) {
            let is_playing = self.live.values().flatten().any(|sides| sides.contains(&entry));
            let state = if is_playing { EntryState::Busy } else { EntryState::Free };
            self.entries.set_state(entry, state, clock);
        }
    }

    pub(super) fn rest_if_recorded(&mut self, entry: EntryId, clock: &mut Clock) {
        if self.scoreboard.recordings.contains_key(&entry) {
            clock.set(self.entries.timer(TournamentTimer::Rest(entry)), self.pace() * MOVES_A_REST);
            self.update_if_recorded(entry, clock);
        }
    }
}
