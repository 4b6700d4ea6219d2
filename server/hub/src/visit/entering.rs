//! A player enters a tournament, steps aside from it, and is called back to play.

use std::time::Duration;

use ttt_protocol::{Name, Opponent, Request};

use crate::clock::Timer;
use crate::event::{Arrival, LobbyUse};
use crate::hub::{Hub, Step};
use crate::ids::{EntryId, MatchId, PlayerId, TournamentId};
use crate::outgoing::{Busy, Dismissal, Notice, Outgoing, Parting, Refusal};
use crate::players::{Place, Player};
use crate::records::{Interest, Phase, Record, SentAway};
use crate::tournament::format::rules::Outlook;
use crate::tournament::shared::Event;

/// How long two people may go on playing, once a tournament needs one of them.
pub const TIME_TO_FINISH: Duration = Duration::from_secs(30);

impl Hub {
    /// Passes on an event about the player's entry, if they have one.
    pub(crate) fn tell_own_tournament(
        &mut self,
        player: PlayerId,
        event: impl FnOnce(EntryId) -> Event<'static>,
    ) {
        if let Some((tournament, entry)) = self.tournaments.of(player) {
            self.tell_tournament(tournament.record().id, event(entry));
        }
    }

    pub(crate) fn outlook_of(&self, player: PlayerId) -> Option<Outlook> {
        self.tournaments.of(player).map(|(tournament, entry)| tournament.outlook(entry))
    }

    /// The word of the tournament whose next game may need this player at any moment.
    pub(crate) fn tournament_needing(&self, player: PlayerId) -> Option<Name> {
        let (tournament, entry) = self.tournaments.of(player)?;
        let is_needed = match tournament.outlook(entry) {
            Outlook::MustPlay => true,
            Outlook::MayPlay => self.players[player].intent.interest == Interest::Following,
            Outlook::Done | Outlook::Out => false,
        };
        let record = tournament.record();
        if is_needed && record.phase == Phase::Running { Some(record.word.clone()) } else { None }
    }

    /// Whether a tournament, or its final table, comes after the player's present game.
    pub(crate) fn is_tournament_next(&self, id: PlayerId) -> bool {
        let Player { table, intent, .. } = &self.players[id];
        let has_tournament = match self.tournaments.of(id) {
            Some(_) => intent.interest != Interest::Elsewhere,
            None => {
                intent.request.room().is_some_and(|word| self.tournaments.named(word).is_some())
            }
        };
        table.is_some() || has_tournament
    }

    pub(crate) fn set_interest(&mut self, player: PlayerId, interest: Interest) {
        self.world.clock.cancel(Timer::Excuse(player));
        self.players.change_intent(player, &mut self.world, |intent| intent.interest = interest);
    }

    /// The player gives up any other entry.
    pub(crate) fn enter(&mut self, id: TournamentId, player: PlayerId) {
        self.leave_table(player);
        self.tell_own_tournament(player, Event::Withdrawn);
        let Player { key, ref name, kind, .. } = self.players[player];
        let last_match = self.matches.last_id();
        self.tell_tournament(
            id,
            Event::Entered { player, key, name: name.clone(), kind, last_match },
        );
        self.set_interest(player, Interest::Following);
    }

    /// Does nothing unless the room that the player asks for is a tournament's.
    fn enter_asked_tournament(&mut self, player: PlayerId) -> Result<(), Dismissal> {
        let Player { intent, name, key, .. } = &self.players[player];
        let asked = &intent.request;
        let Some(tournament) = asked.room().and_then(|word| self.tournaments.named(word)) else {
            return Ok(());
        };
        if tournament.entry_of(player).is_some() {
            self.set_interest(player, Interest::Following);
            return Ok(());
        }
        tournament.may_enter(name, *key)?;
        let record = tournament.record();
        let asks_for_another_board = asked.shape.is_some_and(|shape| shape != record.shape);
        if asks_for_another_board || asked.mark.is_some() || asked.first.is_some() {
            self.world.notify(player, Notice::TournamentSetsOptions);
        }
        self.enter(record.id, player);
        Ok(())
    }

    /// A player has joined, or come back. A client that redials repeats its old request, which is no new wish.
    pub(crate) fn note_arrival_in_tournament(
        &mut self,
        player: PlayerId,
        arrival: &Arrival,
        has_new_request: bool,
    ) {
        if let Some(SentAway { tournament: Some(room) }) = &arrival.past.sent_away {
            self.world.notify(player, Notice::TakenOut(room.clone()));
        }
        // A screen with a lobby is opened again with no options, also by one who entered from it.
        let is_plain_return =
            arrival.lobby == LobbyUse::OnScreen && arrival.request == Request::default();
        let has_new_request = has_new_request && !is_plain_return;
        if !arrival.redial {
            self.tell_own_tournament(player, Event::Woke);
            let asks_for_its_own = self
                .tournaments
                .of(player)
                .is_some_and(|(own, _)| self.players[player].asks_for_room(&own.record().word));
            let outlook = self.outlook_of(player);
            if asks_for_its_own || !(has_new_request || outlook == Some(Outlook::Out)) {
                self.set_interest(player, Interest::Following);
            } else if outlook == Some(Outlook::MayPlay)
                && arrival.request.opponent == Opponent::Human
            {
                // Nobody will come to the queue while the whole room plays in an arena.
                self.set_interest(player, Interest::Excused);
                self.world.clock.set(Timer::Excuse(player), self.settings.fill_after);
            } else {
                self.step_aside(player);
            }
            if has_new_request || outlook.is_none() {
                // A refusal comes again when the player needs a game, and is told then.
                let _ = self.enter_asked_tournament(player);
            }
        }
        if self.players[player].intent.interest == Interest::Following {
            self.clear_the_way(player);
        }
    }

    /// The player does something else now, and keeps their entry.
    pub(crate) fn step_aside(&mut self, player: PlayerId) {
        let Some((tournament, entry)) = self.tournaments.of(player) else { return };
        let must_play = tournament.outlook(entry) == Outlook::MustPlay;
        let is_expected = must_play || !tournament.has_started();
        if self.players[player].asks_for_room(&tournament.record().word) {
            self.want_no_game(player);
        }
        self.tell_own_tournament(player, Event::Woke);
        self.set_interest(
            player,
            if is_expected { Interest::Excused } else { Interest::Elsewhere },
        );
        if must_play {
            self.world.clock.set(Timer::Excuse(player), self.settings.grace);
        }
    }

    /// The entrant's next game, or their wait, is to be the tournament's.
    pub(crate) fn call_entrant(&mut self, player: PlayerId) {
        self.set_interest(player, Interest::Following);
        self.clear_the_way(player);
        self.steps.push_back(Step::FindGame(player));
    }

    /// If the player's tournament needs them, a game against the AI makes way at once.
    fn clear_the_way(&mut self, player: PlayerId) {
        if self.game_in_the_way(player).is_some() && self.opponent_in_game(player).is_none() {
            self.call_off_game(player);
        }
        self.limit_game_in_the_way(player);
    }

    /// If the player's tournament needs them, it does not wait long for their other game.
    pub(crate) fn limit_game_in_the_way(&mut self, player: PlayerId) {
        let Some((id, room)) = self.game_in_the_way(player) else { return };
        if self.world.clock.is_set(Timer::CallOff(id)) {
            return;
        }
        self.world.clock.set(Timer::CallOff(id), TIME_TO_FINISH);
        let entrant = self.players[player].name.clone();
        let warning = Notice::EndsSoon { room, entrant, time: TIME_TO_FINISH };
        for (_, seated) in self.matches.get_mut(id).people() {
            self.world.notify(seated, warning.clone());
        }
    }

    /// The player's game outside any tournament, and the word of the tournament that needs them.
    pub(crate) fn game_in_the_way(&self, player: PlayerId) -> Option<(MatchId, Name)> {
        let Place::Seated(id, _) = self.players[player].place else { return None };
        let room = self.tournament_needing(player)?;
        let is_casual = self.matches.get(id)?.record().tournament.is_none();
        if is_casual { Some((id, room)) } else { None }
    }

    /// A player needs a game. Returns whether a tournament, or its final table, has seen to them.
    pub(crate) fn wait_for_tournament(&mut self, player: PlayerId) -> bool {
        if let Some(table) = self.players[player].table.clone() {
            if self.tournaments.of(player).is_none() {
                self.wait_apart(player, Place::AtTable);
                self.world.record(Record::TableSent(self.players[player].key));
                return true;
            }
            self.show_past_table(player, &table);
        }
        let is_following = |hub: &Hub| {
            hub.tournaments.of(player).is_some()
                && hub.players[player].intent.interest == Interest::Following
        };
        // A redial is no new wish, so it takes nobody from one tournament to another.
        let may_change =
            !self.players[player].has_redialled || self.tournaments.of(player).is_none();
        if may_change
            && !is_following(self)
            && let Err(why) = self.enter_asked_tournament(player)
        {
            // A client that has reconnected may repeat a choice that was refused.
            if self.players[player].has_redialled
                && self.players[player].lobby == LobbyUse::OnScreen
            {
                self.world.tell(player, Outgoing::Refusal(Refusal::Barred(why)));
                self.want_no_game(player);
                return false;
            }
            self.dismiss(player, why);
            return true;
        }
        if is_following(self) {
            self.wait_apart(player, Place::InTournament);
        }
        is_following(self)
    }

    /// Takes the player out of any queue, room and series, to a place that a tournament has for them.
    pub(crate) fn wait_apart(&mut self, player: PlayerId, place: Place) {
        self.queues.leave_queue(player, &mut self.world);
        self.queues.leave_room(player);
        self.end_series(player, Some(Parting::AnotherGame));
        self.players.move_to(player, place, &self.world);
    }

    /// A player in the lobby asks for this game, which may enter them in a tournament or take them
    /// out of one. Unlike a join, a refusal does not end the visit.
    pub(crate) fn fit_entry_to_request(
        &mut self,
        player: PlayerId,
        request: &Request,
    ) -> Result<(), Refusal> {
        let asked = request.room().and_then(|word| self.tournaments.named(word));
        if asked.is_some_and(|tournament| tournament.entry_of(player).is_some()) {
            self.tell_own_tournament(player, Event::Woke);
            self.set_interest(player, Interest::Following);
            return Ok(());
        }
        self.check_free_to_leave(player)?;
        if let Some(tournament) = asked {
            let Player { name, key, .. } = &self.players[player];
            tournament.may_enter(name, *key).map_err(Refusal::Barred)?;
            self.enter(tournament.record().id, player);
        } else if request.room().is_some_and(|word| !self.queues.has_place(player, word)) {
            return Err(Refusal::Barred(Dismissal::RoomFull));
        } else {
            self.step_aside(player);
        }
        Ok(())
    }

    /// An entrant may leave an arena, but not a tournament that cannot end without them.
    fn check_free_to_leave(&self, player: PlayerId) -> Result<(), Refusal> {
        match self.tournaments.of(player) {
            Some((tournament, entry)) if tournament.outlook(entry) == Outlook::MustPlay => {
                Err(Refusal::OwnBusy(Busy::InTournament(tournament.record().word.clone())))
            }
            _ => Ok(()),
        }
    }

    /// An entrant goes to the lobby. If they are there already, they mean to stop waiting, which
    /// before the start gives their entry up. Otherwise they go on waiting there, unless they have
    /// no game left, or walk out of an arena's game.
    pub(crate) fn take_entry_to_lobby(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let Some((tournament, entry)) = self.tournaments.of(player) else { return Ok(()) };
        let left = Notice::LeftTournament(tournament.record().word.clone());
        let (has_started, outlook) = (tournament.has_started(), tournament.outlook(entry));
        let is_waiting = self.players[player].place == Place::InTournament;
        let is_following = self.players[player].intent.interest == Interest::Following;
        if is_waiting && self.viewers.has_page(player) {
            self.check_free_to_leave(player)?;
            if !has_started {
                self.tell_own_tournament(player, Event::Withdrawn);
            }
            self.step_aside(player);
            self.world.notify(player, left);
        } else if !has_started || outlook == Outlook::MustPlay {
            self.tell_own_tournament(player, Event::Woke);
            self.set_interest(player, Interest::Following);
        } else if outlook != Outlook::MayPlay || !is_waiting {
            self.step_aside(player);
            if outlook == Outlook::MayPlay && is_following {
                self.world.notify(player, left);
            }
        }
        Ok(())
    }
}
