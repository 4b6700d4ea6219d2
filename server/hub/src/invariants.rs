//! What must hold between the hub's parts. The simulations call these checks after every event.

use std::collections::BTreeMap;

use ttt_screen::{Choice, Prompt, Screen};

use crate::clock::Timer;
use crate::event::LobbyUse;
use crate::hub::Hub;
use crate::ids::{ConnId, MatchId, TournamentId};
use crate::players::Place;
use crate::tournament::entries::EntryState;

impl Hub {
    /// Panics if two parts disagree about a player.
    pub fn check_invariants(&self) {
        assert!(self.steps.is_empty());
        let [queued, members] = self.queues.everyone();
        for &id in queued.iter().chain(&members) {
            assert!(!matches!(self.players[id].place, Place::InTournament | Place::Nowhere));
        }
        for id in self.series.everyone() {
            assert!(matches!(
                self.players[id].place,
                Place::AtResult | Place::InQueue | Place::InRoom
            ));
        }
        for pending in self.challenges.iter() {
            assert!(self.world.links.is_connected(pending.from), "{pending:?}");
            assert!(pending.to.is_none_or(|to| self.world.links.is_connected(to)), "{pending:?}");
            assert!(self.opponent_in_game(pending.from).is_none(), "{pending:?}");
        }
        for id in self.viewers.ids().chain(self.making_do.iter().copied()) {
            assert!(self.world.links.is_connected(id));
        }
        for live in self.matches.iter() {
            for (side, id) in live.people() {
                assert_eq!(self.players[id].place, Place::Seated(live.record().id, side));
            }
        }
        for player in self.players.iter() {
            let id = player.id;
            let is_here = self.world.links.is_connected(id);
            let entry = self.tournaments.of(id);
            let state = match entry {
                Some((tournament, entry)) if !tournament.must_rejoin(entry) => {
                    Some(tournament.state(entry))
                }
                _ => None,
            };
            let is_well_placed = match player.place {
                Place::Nowhere => !is_here && entry.is_some(),
                Place::InQueue | Place::InRoom | Place::AtTable | Place::AtCancelled => is_here,
                Place::InLobby => is_here && player.lobby != LobbyUse::None,
                Place::InTournament => {
                    is_here
                        && state != Some(EntryState::Busy)
                        && (entry.is_some() || player.owed_table.is_some())
                }
                Place::Seated(match_id, _) => self.matches.get(match_id).is_some(),
                Place::AtResult => is_here || self.world.clock.left(Timer::Result(id)).is_some(),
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

    /// Whether this connection's screen shows a next step, and the one that the hub expects.
    pub fn agrees_with_screen(&self, conn: ConnId, screen: &Screen) -> bool {
        let Some(player) = self.players.on_connection(conn) else { return true };
        let challenges = self.challenges.received_by(player).map(|pending| pending.id);
        let shown = screen.invitations().iter().map(|invitation| invitation.id);
        let has_challenge = self.challenges.sent_by(player).is_some();
        let shows_list = screen.is_in_lobby() || screen.way_out() == Some(Choice::CloseTable);
        if !challenges.eq(shown)
            || has_challenge != screen.challenge().is_some()
            || self.viewers.has_page(player) != shows_list
            || self.is_watching(player) != screen.is_watching()
        {
            return false;
        }
        match self.players[player].place {
            Place::InLobby | Place::InTournament if self.is_watching(player) => true,
            Place::InLobby => has_challenge || screen.prompt() == Some(Prompt::Lobby),
            Place::Seated(id, _) => {
                screen.is_playing() && screen.shown_match() == Some((id.0, false))
            }
            Place::InQueue | Place::InRoom | Place::InTournament | Place::AtCancelled => {
                screen.is_waiting() && !screen.is_finished()
            }
            Place::AtResult if self.series.has_offered(player) => screen.is_waiting(),
            Place::AtResult => screen.prompt() == Some(Prompt::Again),
            Place::AtTable => screen.is_finished() && screen.table().is_some(),
            Place::Nowhere => false,
        }
    }

    /// Panics if anything is left of those who have gone.
    pub fn check_that_nothing_is_left(&self) {
        assert!(self.players.is_empty(), "{:?}", self.players);
        assert!(self.audience.is_empty(), "{:?}", self.audience);
        assert!(self.matches.is_empty() && self.unfinished_tournament_ids().is_empty());
        assert_eq!(self.challenges.iter().count() + self.viewers.ids().count(), 0);
        assert_eq!(self.next_deadline(), None);
    }

    /// Each live match's number of moves and the milliseconds on its clock, if the room is paused.
    pub fn clocks_in_a_pause(&self) -> Option<BTreeMap<MatchId, (u8, Option<u128>)>> {
        if !self.is_paused() {
            return None;
        }
        let mut clocks = BTreeMap::new();
        for record in self.matches.iter().map(|live| live.record()) {
            let left = self.world.clock.left(Timer::Move(record.id));
            clocks.insert(record.id, (record.game.ply(), left.map(|left| left.as_millis())));
        }
        Some(clocks)
    }

    pub fn unfinished_tournament_ids(&self) -> Vec<TournamentId> {
        self.tournaments.iter().map(|tournament| tournament.record().id).collect()
    }

    /// The tournament in which this connection's player has an entry.
    pub fn tournament_of(&self, conn: ConnId) -> Option<TournamentId> {
        let (tournament, _) = self.tournaments.of(self.players.on_connection(conn)?)?;
        Some(tournament.record().id)
    }
}
