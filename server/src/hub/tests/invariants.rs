//! What must hold between the hub's parts after every event.

use ttt_protocol::screen::Prompt;

use super::lab::Lab;
use crate::hub::Hub;
use crate::hub::deadlines::Timer;
use crate::hub::players::Place;
use crate::hub::tournament::EntryState;

impl Hub {
    pub(super) fn check_invariants(&self) {
        assert!(self.steps.is_empty());
        let [queued, members] = self.lobby.everyone();
        for &id in queued.iter().chain(&members) {
            assert!(!matches!(self.players[id].place, Place::InTournament | Place::Nowhere));
        }
        for id in self.series.everyone() {
            assert!(matches!(
                self.players[id].place,
                Place::AtResult | Place::InQueue | Place::InRoom
            ));
        }
        for live in self.matches.iter() {
            for (side, id) in live.people() {
                assert_eq!(self.players[id].place, Place::Seated(live.record().id, side));
            }
        }
        for player in self.players.iter() {
            let id = player.id;
            let (is_here, entry) = (self.out.is_connected(id), self.tournaments.of(id));
            let state = entry
                .filter(|(it, entry)| !it.must_rejoin(*entry))
                .map(|(it, entry)| it.state(entry));
            let is_well_placed = match player.place {
                Place::Nowhere => !is_here && entry.is_some(),
                Place::InQueue | Place::InRoom | Place::AtTable | Place::AtCancelled => is_here,
                Place::InTournament => {
                    is_here
                        && state != Some(EntryState::Busy)
                        && (entry.is_some() || player.owed_table.is_some())
                }
                Place::Seated(match_id, _) => self.matches.get(match_id).is_some(),
                Place::AtResult => is_here || self.out.timers.left(Timer::Result(id)).is_some(),
            };
            assert!(is_well_placed, "{player:?}");
            assert_eq!(queued.contains(&id), player.place == Place::InQueue);
            assert!(members.contains(&id) || player.place != Place::InRoom);
            if let Some(state) = state {
                // Only an entrant who counts as away can be forfeited for absence.
                assert_eq!(
                    matches!(state, EntryState::Away | EntryState::Gone),
                    !is_here,
                    "{player:?} is {state:?}"
                );
                assert_eq!(
                    matches!(state, EntryState::Free | EntryState::Resting),
                    player.place == Place::InTournament
                );
            }
        }
    }
}

impl Lab {
    /// Each connected player's screen must show a next step, and the one that the hub expects.
    pub(super) fn check_screens(&self) {
        let hub = &self.engine.hub;
        for client in &self.clients {
            let Some(id) = client.conn.and_then(|conn| hub.players.on_connection(conn)) else {
                continue;
            };
            let (screen, place) = (&client.screen, hub.players[id].place);
            let shows_next_step = match place {
                Place::Seated(id, _) => {
                    screen.is_playing() && screen.shown_match() == Some((id, false))
                }
                Place::InQueue | Place::InRoom | Place::InTournament | Place::AtCancelled => {
                    screen.is_waiting() && !screen.is_finished()
                }
                Place::AtResult if hub.series.has_offered(id) => screen.is_waiting(),
                Place::AtResult => screen.prompt() == Some(Prompt::Again),
                Place::AtTable => screen.is_finished() && screen.table().is_some(),
                Place::Nowhere => false,
            };
            let last_lines = &client.lines[client.lines.len().saturating_sub(8)..];
            assert!(
                shows_next_step,
                "a player has no next step in {place:?}, after {last_lines:#?}"
            );
        }
    }
}
