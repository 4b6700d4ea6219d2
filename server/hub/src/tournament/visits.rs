//! Enters players in tournaments, calls them to play, and keeps the games coming.

use crate::clock::TournamentTimer;
use crate::event::LobbyUse;
use crate::hub::{Hub, Step};
use crate::ids::{PlayerId, TournamentId};
use crate::outgoing::{Dismissal, Notice};
use crate::players::Place;
use crate::records::Phase;
use crate::tournament::format::rules::Outlook;
use ttt_protocol::Opponent;

impl Hub {
    /// Someone who waits for any opponent must learn that the others are in a tournament.
    pub(crate) fn mention_tournament(&mut self, player: PlayerId) {
        let open = self.tournaments.iter().rfind(|tournament| tournament.takes_entrants());
        if let Some(tournament) = open
            && self.players[player].queue_board().is_some()
            && self.players[player].lobby != LobbyUse::OnScreen
        {
            let room = tournament.record().word.clone();
            let has_started = tournament.record().phase != Phase::Open;
            self.world.notify(player, Notice::TournamentOpen { room, has_started });
        }
    }

    pub(crate) fn is_called_by_tournament(&self, player: PlayerId) -> bool {
        match self.tournaments.of(player) {
            Some((tournament, entry)) => {
                tournament.comes_next_for(entry, &self.players[player], self.now())
            }
            None => false,
        }
    }

    /// Does nothing unless the room that the player asks for is a tournament's.
    pub(crate) fn enter_asked_tournament(&mut self, player: PlayerId) -> Result<(), Dismissal> {
        let asked = &self.players[player].request;
        let Some(tournament) = asked.room().and_then(|word| self.tournaments.named(word)) else {
            return Ok(());
        };
        if tournament.entry_of(player).is_some() {
            return Ok(());
        }
        tournament.may_enter(&self.players[player])?;
        let record = tournament.record();
        let asks_for_another_board = asked.shape.is_some_and(|shape| shape != record.shape);
        if asks_for_another_board || asked.mark.is_some() || asked.first.is_some() {
            self.world.notify(player, Notice::TournamentSetsOptions);
        }
        self.enter(record.id, player);
        Ok(())
    }

    /// The player gives up any other entry.
    pub(crate) fn enter(&mut self, id: TournamentId, player: PlayerId) {
        if let Some((other, entry)) = self.tournaments.change_for(player) {
            other.give_up_entry(entry, &mut self.world);
        }
        let last_match = self.matches.last_id();
        self.tournaments.change(id).enter(&self.players[player], last_match, &mut self.world);
    }

    /// Tells an entrant of their tournament. Once it has started, a game against the AI makes way at once.
    pub(crate) fn call_entrant(&mut self, player: PlayerId) {
        if let Some((tournament, entry)) = self.tournaments.change_for(player) {
            tournament.introduce(entry, &mut self.world);
        }
        if self.game_in_the_way(player).is_some() && self.opponent_in_game(player).is_none() {
            self.call_off_game(player);
        }
        self.tournaments_note_seat(player);
    }

    pub(crate) fn tell_names_of_entrants(&mut self, player: PlayerId) {
        if let Some((tournament, entry)) = self.tournaments.of(player) {
            tournament.tell_names(entry, &mut self.world);
        }
    }

    /// Starts the games that can start, or ends the tournament if it is over.
    pub(crate) fn continue_tournament(&mut self, id: TournamentId) {
        self.take_attendance(id);
        let tournament = self.tournaments.change(id);
        if let Some(games) = tournament.begin_games(&mut self.matches, &mut self.world) {
            for (record, sides) in games {
                self.start_match(record, sides);
            }
        } else if tournament.is_over() {
            self.end_tournament(id);
        } else {
            self.tournaments.note_up_to_date(id);
        }
    }

    /// While a tournament waits for its entrants, so do its games.
    fn take_attendance(&mut self, id: TournamentId) {
        let tournament = self.tournaments.change(id);
        let was_waiting = tournament.is_waiting();
        if !tournament.take_attendance(&mut self.world) {
            return;
        }
        let waits = tournament.is_waiting();
        let room = tournament.record().word.clone();
        let news =
            if waits { Notice::TournamentWaits(room) } else { Notice::TournamentGoesOn(room) };
        for match_id in tournament.live_matches() {
            let live = self.matches.change(match_id);
            live.set_tournament_waits(waits);
            if live.people().all(|(_, player)| self.world.links.is_reachable(player)) {
                continue;
            }
            let people = live.people();
            self.update_match(match_id);
            if waits != was_waiting {
                for (_, player) in people {
                    self.world.notify(player, news.clone());
                }
            }
        }
    }

    pub(crate) fn fire_tournament_timer(&mut self, id: TournamentId, timer: TournamentTimer) {
        // A tournament's timers are left running when it ends.
        if self.tournaments.get(id).is_none() {
            return;
        }
        for player in self.tournaments.change(id).fire(timer, &mut self.world) {
            if timer == TournamentTimer::Names {
                self.slow_steps.push_back(Step::TellNames(player));
            } else {
                self.players.note_possible_departure(player);
                self.call_back_if_needed(player);
            }
        }
    }

    /// For an entrant who has asked for another kind of game.
    fn call_back_if_needed(&mut self, player: PlayerId) {
        // Nobody will come to the queue while the whole room plays in an arena.
        let entrant = &self.players[player];
        let waits_in_vain = entrant.place == Place::InQueue
            && entrant.request.opponent == Opponent::Human
            && self.now() >= entrant.place_since + self.settings.fill_after;
        if let Some((tournament, entry)) = self.tournaments.change_for(player)
            && waits_in_vain
            && tournament.outlook(entry) == Outlook::MayPlay
        {
            tournament.note_return(entry);
        }
        if self.is_called_by_tournament(player) {
            self.steps.push_back(Step::FindGame(player));
        }
    }
}
