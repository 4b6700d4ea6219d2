//! The lobby: a player looks at the room, and chooses a game to play or to watch.

use ttt_protocol::{
    Challenge, ClientMessage, Doing, Name, Opponent, Reason, Request, ServerMessage, Text,
};

use crate::clock::Timer;
use crate::event::{LobbyUse, Watcher};
use crate::hub::{Hub, Step};
use crate::ids::{MatchId, PlayerId};
use crate::outgoing::{Dismissal, Parting, Refusal};
use crate::players::Place;
use crate::records::Interest;
use crate::viewers::LIST_REFRESH;

impl Hub {
    pub(crate) fn answer_in_lobby(
        &mut self,
        player: PlayerId,
        message: ClientMessage,
    ) -> Result<(), Refusal> {
        if self.players[player].lobby == LobbyUse::None {
            return Err(Refusal::NotForPlayers);
        }
        match message {
            ClientMessage::Look { part, skip } => self.look(player, part, skip),
            ClientMessage::Seek(request) => self.seek(player, request)?,
            ClientMessage::ToLobby { resigns } => self.go_to_lobby(player, resigns.map(MatchId))?,
            ClientMessage::Follow(name) if self.players[player].lobby == LobbyUse::OnScreen => {
                self.follow(player, &name)?
            }
            ClientMessage::Challenge(wish) if self.recorded_ai_named(&wish.to).is_some() => {
                self.challenge(player, wish)?
            }
            ClientMessage::Challenge(wish) => {
                let to = self.players[self.find_connected(&wish.to, player, true)?].name.clone();
                self.challenge(player, Challenge { to, ..wish })?;
            }
            ClientMessage::Withdraw => {
                self.withdraw_challenge(player);
                // It gets an answer even if there was none to take back.
                if let Some(told) = self.told.get_mut(&player) {
                    told.challenges = None;
                }
                self.players.note_change(player);
            }
            ClientMessage::Answer { id, accept: true } => self.accept(player, id)?,
            ClientMessage::Answer { id, accept: false } => self.decline(player, id)?,
            _ => return Err(Refusal::NotForPlayers),
        }
        Ok(())
    }

    /// The player whom `asker` means.
    fn find_connected(
        &self,
        name: &Name,
        asker: PlayerId,
        wants_a_person: bool,
    ) -> Result<PlayerId, Refusal> {
        let mut found = self.players.called(name, |other| self.world.links.is_connected(other));
        if wants_a_person {
            found = self.players.prefer_people(found);
            found.retain(|&other| self.world.links.is_connected(other));
        }
        if found.len() > 1 {
            found.retain(|&other| other != asker);
        }
        match found[..] {
            [] => Err(self.not_here(name, asker)),
            [only] => Ok(only),
            _ => Err(Refusal::Ambiguous(
                found.iter().map(|&id| self.players[id].name.clone()).collect(),
            )),
        }
    }

    pub(crate) fn not_here(&self, name: &Name, asker: PlayerId) -> Refusal {
        let is_other = |other| other != asker && self.world.links.is_connected(other);
        Refusal::NotHere { name: name.clone(), nearest: self.players.nearest_name(name, is_other) }
    }

    fn look(&mut self, player: PlayerId, part: Text, skip: u32) {
        if self.players[player].lobby == LobbyUse::OnRequest {
            let page = self.lobby_page(player, part, skip);
            self.world.send(player, ServerMessage::Lobby(page));
        } else if self.viewers.has_page(player) {
            // Someone who is choosing must not be taken away, to the AI or to a stranger.
            if self.world.clock.is_set(Timer::Fill(player)) {
                self.want_no_game(player);
                self.find_game(player);
            }
            self.viewers.add(player, part, &mut self.world);
            self.players.note_change(player);
        }
    }

    fn seek(&mut self, player: PlayerId, request: Request) -> Result<(), Refusal> {
        if self.players[player].is_seated() {
            return Err(Refusal::AlreadyBusy);
        }
        if let Some(flaw) = request.flaw() {
            return Err(Refusal::Barred(Dismissal::BadRequest(flaw)));
        }
        self.fit_entry_to_request(player, &request)?;
        self.leave_table(player);
        if self.is_watching(player) {
            // Only the list, or a game, takes the watched game off their screen.
            self.stop_watching(player);
            self.open_list(player);
        }
        self.players.change_intent(player, &mut self.world, |intent| {
            intent.request = request;
            intent.wants_game = true;
        });
        self.find_game(player);
        Ok(())
    }

    fn go_to_lobby(&mut self, player: PlayerId, resigns: Option<MatchId>) -> Result<(), Refusal> {
        if matches!(self.players[player].place, Place::Seated(id, _) if resigns != Some(id)) {
            return Err(Refusal::GameHasBegun);
        }
        let place = self.players[player].place;
        let still_has_a_friend_to_meet = self.was_taken_from_a_room(player);
        self.take_entry_to_lobby(player)?;
        self.leave_table(player);
        let mut parting = Some(Parting::Lobby);
        if let Place::Seated(id, side) = place {
            self.give_up(id, side, Reason::Resigned);
            // The result has told the opponent already.
            parting = None;
        }
        self.end_series(player, parting);
        self.stop_watching(player);
        if !still_has_a_friend_to_meet {
            self.want_no_game(player);
        }
        self.find_game(player);
        self.open_list(player);
        Ok(())
    }

    /// Whether `pair` gave the player this game while they waited in a room. They go back to it.
    fn was_taken_from_a_room(&self, id: PlayerId) -> bool {
        let player = &self.players[id];
        let Some(word) = player.intent.request.room() else { return false };
        let has_game = matches!(player.place, Place::Seated(..) | Place::AtResult);
        let is_entrant = player.table.is_some()
            || self.tournaments.of(id).is_some()
            || self.is_tournament_next(id);
        has_game && !is_entrant && self.queues.has_place(id, word) && !self.queues.is_in_a_room(id)
    }

    /// The player no longer waits for the game that they had asked for.
    pub(crate) fn want_no_game(&mut self, player: PlayerId) {
        self.players.change_intent(player, &mut self.world, |intent| {
            intent.wants_game = false;
            if intent.request.room().is_some() {
                intent.request.opponent = Opponent::Anyone;
            }
            if intent.interest == Interest::Excused {
                intent.interest = Interest::Following;
            }
        });
    }

    /// An entrant may watch while they wait, and keeps their place.
    fn follow(&mut self, player: PlayerId, name: &Name) -> Result<(), Refusal> {
        let ai = self.recorded_ai_named(name).map(|ai| self.as_person(ai));
        let name = match &ai {
            Some(ai) => ai.name.clone(),
            None => self.players[self.find_connected(name, player, false)?].name.clone(),
        };
        if self.players[player].is_seated() {
            return Err(Refusal::AlreadyBusy);
        }
        let first = self.match_of(&name);
        // A recorded AI in a tournament may be between two games.
        if first.is_none() && ai.is_none_or(|ai| ai.doing == Doing::Free) {
            return Err(Refusal::NotPlaying(name));
        }
        self.stop_watching(player);
        if self.players[player].place != Place::InTournament {
            self.leave_table(player);
            self.want_no_game(player);
            self.find_game(player);
            self.tell(player);
        }
        if let Some(conn) = self.world.links.connection_of(player)
            && let Some(address) = self.players[player].address
        {
            self.viewers.remove(player);
            self.world.send(player, ServerMessage::Following(name.clone()));
            let watcher =
                Watcher { name: self.players[player].name.clone(), follow: Some(name), address };
            self.audience.add(conn, watcher, first, &mut self.world);
        }
        Ok(())
    }

    pub(crate) fn is_watching(&self, player: PlayerId) -> bool {
        let conn = self.world.links.connection_of(player);
        conn.is_some_and(|conn| self.audience.watching(conn).is_some())
    }

    pub(crate) fn stop_watching(&mut self, player: PlayerId) {
        if let Some(conn) = self.world.links.connection_of(player) {
            self.audience.remove(conn);
        }
    }

    /// Shows the list even to an entrant, who would otherwise go on looking at their last game.
    pub(crate) fn open_list(&mut self, player: PlayerId) {
        if self.players[player].lobby == LobbyUse::OnScreen {
            self.viewers.add(player, Text::default(), &mut self.world);
            self.players.note_change(player);
        }
    }

    /// Opens or closes the player's list, by where an event has left them.
    pub(crate) fn review_list(&mut self, player: PlayerId) {
        let place = self.players[player].place;
        if !matches!(place, Place::InLobby | Place::InTournament) {
            self.stop_watching(player);
        }
        let is_viewer = self.viewers.part_of(player).is_some();
        let is_in_lobby = match place {
            Place::InLobby | Place::InQueue | Place::InRoom | Place::AtCancelled => true,
            Place::InTournament => {
                is_viewer || self.tournaments.of(player).is_some_and(|(own, _)| !own.has_started())
            }
            Place::AtResult => is_viewer && self.series.has_offered(player),
            Place::Seated(..) | Place::AtTable | Place::Nowhere => false,
        };
        if !is_in_lobby
            || self.players[player].lobby != LobbyUse::OnScreen
            || self.is_watching(player)
        {
            self.viewers.remove(player);
            return;
        }
        if !is_viewer {
            self.viewers.add(player, Text::default(), &mut self.world);
        }
        self.refresh_list(player);
    }

    pub(crate) fn refresh_lists(&mut self) {
        // On a machine that is too slow for its room, a round is left out.
        if self.slow_steps.is_empty() {
            self.slow_steps.extend(self.viewers.ids().map(Step::RefreshList));
        }
        if self.viewers.ids().next().is_some() {
            self.world.real_clock.set(Timer::Lists, LIST_REFRESH);
        }
    }

    pub(crate) fn refresh_list(&mut self, player: PlayerId) {
        if let Some(part) = self.viewers.part_of(player) {
            let page = self.lobby_page(player, part.clone(), 0);
            self.viewers.send_if_changed(player, page, &mut self.world);
        }
    }
}
