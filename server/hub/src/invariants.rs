//! What must hold between the hub's parts. The simulations call these checks after every event.

use std::collections::BTreeMap;

use ttt_screen::{Choice, Prompt, Screen};

use crate::challenges::Pending;
use crate::clock::Timer;
use crate::event::LobbyUse;
use crate::hub::Hub;
use crate::ids::{ConnId, MatchId, PlayerId, Time, TournamentId};
use crate::players::{Place, Player};
use crate::records::Interest;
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
            for player in pending.to.into_iter().chain([pending.from]) {
                let is_there = if pending.is_offer {
                    self.world.links.is_connected(player)
                } else {
                    self.players.get(player).is_some()
                };
                assert!(is_there, "{pending:?}");
            }
            assert!(self.opponent_in_game(pending.from).is_none(), "{pending:?}");
        }
        for id in
            self.viewers.ids().chain(self.with_stand_in.iter().chain(self.told.keys()).copied())
        {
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
                Place::Nowhere => {
                    !is_here && (entry.is_some() || !self.challenges.concerning(id).is_empty())
                }
                Place::InQueue | Place::InRoom | Place::AtTable | Place::AtCancelled => is_here,
                Place::InLobby => is_here && player.lobby != LobbyUse::None,
                Place::InTournament => {
                    is_here
                        && state != Some(EntryState::Busy)
                        && (entry.is_some() || player.table.is_some())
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

    /// Whether every screen has been told all that it will be, until something else happens.
    pub fn has_told_all(&self) -> bool {
        let is_refresh_due = |id| self.world.real_clock.is_set(Timer::Entrants(id));
        self.slow_steps.is_empty()
            && !self.unfinished_tournament_ids().into_iter().any(is_refresh_due)
    }

    /// What this connection's screen shows that is not so, or lacks for its next step. This goes by the
    /// hub's parts and the screen's words, and not by `Situation`, so that it checks that too.
    pub fn find_untruth(&self, conn: ConnId, screen: &Screen, now: Time) -> Option<&'static str> {
        let id = self.players.on_connection(conn)?;
        let (player, view) = (&self.players[id], screen.view(now));
        let is_waiting_for = |words: &str| {
            screen.is_waiting() && format!("{} {}", view.headline, view.remark).contains(words)
        };
        let has_challenge = self.challenges.sent_by(id).is_some();
        let has_next_step = match player.place {
            Place::InLobby | Place::InTournament if self.is_watching(id) => true,
            Place::InLobby => {
                !screen.is_waiting() && (has_challenge || screen.prompt() == Some(Prompt::Lobby))
            }
            Place::Seated(game, _) => {
                let live = self.matches.get(game).map(|live| &live.record().game);
                screen.is_playing()
                    && screen
                        .snapshot()
                        .is_some_and(|shown| shown.id == game.0 && Some(&shown.game) == live)
            }
            Place::InQueue | Place::InRoom | Place::InTournament | Place::AtCancelled => {
                screen.is_waiting() && !screen.is_finished()
            }
            Place::AtResult if self.series.has_offered(id) => screen.is_waiting(),
            Place::AtResult => screen.prompt() == Some(Prompt::Again),
            Place::AtTable => screen.is_finished() && screen.table().is_some(),
            Place::Nowhere => false,
        };
        let says_whom = match player.place {
            _ if screen.is_paused() || screen.shows_table() || screen.is_watching() => true,
            Place::InQueue => is_waiting_for("another player"),
            Place::InRoom => is_waiting_for("in room"),
            Place::AtCancelled => is_waiting_for("opened again"),
            _ => true,
        };
        let shows_list = screen.is_at_home() || screen.way_out() == Some(Choice::CloseTable);
        let received = self.challenges.received_by(id).map(|pending| pending.id);
        let is_denied = |pending: &Pending| {
            view.remark.starts_with(&format!("{} is no longer waiting", pending.from_name))
        };
        let opponent = self.series.of(id).and_then(|series| series.opponent_of(id));
        let has_offer = player.place == Place::AtResult
            && opponent.is_some_and(|other| self.series.has_offered(other));
        let own = self.tournaments.of(id).filter(|_| player.intent.interest != Interest::Elsewhere);
        let shown_word = screen.tournament().map(|shown| &shown.room);
        let mut checks = vec![
            ("no next step", has_next_step),
            ("another wait", says_whom),
            (
                "the countdown",
                (view.countdown.is_some() && screen.is_waiting())
                    == self.world.clock.is_set(Timer::Fill(id)),
            ),
            ("the list", self.viewers.has_page(id) == shows_list),
            ("watching", self.is_watching(id) == screen.is_watching()),
            ("their own challenge", has_challenge == screen.challenge().is_some()),
            (
                "the challenges to them",
                received.eq(screen.invitations().iter().map(|shown| shown.id)),
            ),
            ("a live challenge as over", !self.challenges.received_by(id).any(is_denied)),
            ("the offer of a rematch", view.rematch_offer.is_some() == has_offer),
            (
                "their entry",
                player.table.is_some() || own.map(|(own, _)| &own.record().word) == shown_word,
            ),
        ];
        if self.has_told_all() && player.lobby != LobbyUse::None {
            let words: Vec<String> =
                self.announcements.all().iter().map(ToString::to_string).collect();
            let shown = view.announcement.clone().unwrap_or_default();
            checks.push(("the pause", screen.is_paused() == self.is_paused()));
            checks.push((
                "the line",
                shown.contains("Instructor:") == self.announcements.line.is_some(),
            ));
            checks.push(("other words", shown.is_empty() || words.join(" / ").contains(&shown)));
        }
        if self.has_told_all()
            && let (Some((own, entry)), Some(shown)) = (own, screen.tournament())
        {
            let line = own
                .standings()
                .into_iter()
                .find(|&(other, _)| other == entry)
                .map(|(_, line)| line);
            let rank = line.map(|line| format!("Rank {} of", line.rank)).unwrap_or_default();
            let shows_rank = view.standing.as_ref().is_some_and(|shown| shown.starts_with(&rank));
            checks.push(("the entrants", shown.entrants.len() == own.entrants()));
            checks.push((
                "their rank",
                !own.has_started() || !own.record().draw.is_empty() || shows_rank,
            ));
        }
        checks.into_iter().find(|&(_, is_true)| !is_true).map(|(what, _)| what)
    }

    /// All that a restart must bring back, in words.
    pub fn lasting_facts(&self) -> Vec<String> {
        let name = |player: Option<PlayerId>| player.map(|player| &self.players[player].name);
        let mut facts =
            vec![format!("{:?} {:?}", self.announcements.pause, self.matches.last_id())];
        for live in self.matches.iter() {
            facts.push(format!("{:?} {:?}", live.record(), live.thinking_times()));
        }
        for own in self.tournaments.iter() {
            let players: Vec<_> =
                own.players().into_iter().map(|player| name(Some(player))).collect();
            facts.push(format!(
                "{:?} {:?} {:?} {players:?}",
                own.record(),
                own.standings(),
                own.bracket()
            ));
        }
        for pending in self.challenges.iter().filter(|pending| !pending.is_offer) {
            facts.push(format!(
                "{} {:?} {:?} {:?}",
                pending.id,
                pending.from_name,
                name(pending.to),
                pending.wish()
            ));
        }
        for Player { id, name, key, kind, intent, .. } in self.players.iter() {
            let last_game = self.series.of(*id).map(|series| series.last());
            let has_challenge =
                self.challenges.concerning(*id).iter().any(|pending| !pending.is_offer);
            if self.players[*id].is_seated()
                || last_game.is_some()
                || self.tournaments.of(*id).is_some()
                || has_challenge
            {
                facts.push(format!(
                    "{name} {key:?} {kind:?} {intent:?} {last_game:?} {:?}",
                    self.news.get(*key)
                ));
            }
        }
        facts.extend(
            self.players
                .bans()
                .iter()
                .filter(|ban| ban.until > self.world.date())
                .map(|ban| format!("{ban:?}")),
        );
        facts.sort();
        facts
    }

    /// Panics if anything is left of those who have gone.
    pub fn check_that_nothing_is_left(&self) {
        assert!(self.players.is_empty(), "{:?}", self.players);
        assert!(self.news.is_empty() && self.told.is_empty());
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
