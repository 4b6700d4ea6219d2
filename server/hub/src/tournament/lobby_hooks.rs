//! Where tournaments have a say in the lobby. An entrant is free to use it, except while their
//! tournament needs them to play.

use ttt_protocol::{Name, OpenTournament, Request, ServerMessage};

use super::format::rules::Outlook;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::outgoing::{Busy, Dismissal, Notice, Refusal};
use crate::players::Place;
use crate::records::Phase;

/// A row of the lobby has room for this many.
const TOURNAMENTS_LISTED: usize = 3;

impl Hub {
    /// The word of the tournament whose next game may need this player at any moment.
    pub(crate) fn tournament_needing(&self, player: PlayerId) -> Option<Name> {
        let (tournament, entry) = self.tournaments.of(player)?;
        let record = tournament.record();
        let is_needed = record.phase == Phase::Running && tournament.is_waiting_for(entry);
        if is_needed { Some(record.word.clone()) } else { None }
    }

    pub(crate) fn waits_for_start(&self, player: PlayerId) -> bool {
        self.tournaments.of(player).is_some_and(|(own, _)| own.record().phase == Phase::Open)
    }

    pub(crate) fn tournaments_open_to(&self, player: PlayerId) -> Vec<OpenTournament> {
        let mut open = Vec::new();
        for tournament in self.tournaments.iter() {
            let may_enter = match tournament.entry_of(player) {
                Some(entry) => {
                    let has_games =
                        matches!(tournament.outlook(entry), Outlook::MustPlay | Outlook::MayPlay);
                    has_games && (!tournament.is_introduced(entry) || tournament.must_rejoin(entry))
                }
                None => tournament.may_enter(&self.players[player]).is_ok(),
            };
            if may_enter && open.len() < TOURNAMENTS_LISTED {
                let room = tournament.record().word.clone();
                open.push(OpenTournament { room, entrants: tournament.entrants() as u32 });
            }
        }
        open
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

    /// A player in the lobby asks for this game, which may enter them in a tournament or take them
    /// out of one. Unlike a join, a refusal does not end the visit.
    pub(crate) fn tournaments_follow_request(
        &mut self,
        player: PlayerId,
        request: &Request,
    ) -> Result<(), Refusal> {
        let asked = request.room().and_then(|word| self.tournaments.named(word));
        if let Some(tournament) = asked
            && let Some(entry) = tournament.entry_of(player)
        {
            let id = tournament.record().id;
            self.tournaments.change(id).note_return(entry);
            return Ok(());
        }
        self.check_free_to_leave(player)?;
        if let Some(tournament) = asked {
            tournament.may_enter(&self.players[player]).map_err(Refusal::Barred)?;
            self.enter(tournament.record().id, player);
        } else if request.room().is_some_and(|word| !self.queues.has_place(player, word)) {
            return Err(Refusal::Barred(Dismissal::RoomFull));
        } else {
            self.tournaments_let_go(player);
        }
        Ok(())
    }

    /// A player in the lobby stops waiting. Before the start, that gives their entry up.
    pub(crate) fn tournaments_stop_waiting(&mut self, player: PlayerId) -> Result<(), Refusal> {
        self.check_free_to_leave(player)?;
        if self.players[player].place != Place::InTournament {
            return Ok(());
        }
        let Some((tournament, entry)) = self.tournaments.change_for(player) else { return Ok(()) };
        let room = tournament.record().word.clone();
        if tournament.record().phase == Phase::Open {
            tournament.give_up_entry(entry, &mut self.world);
            self.forget_tournament(player);
        } else {
            self.tournaments_let_go(player);
        }
        self.world.notify(player, Notice::LeftTournament(room));
        Ok(())
    }

    /// A player goes from a game, a result or a table to the lobby. An entrant goes on waiting there,
    /// unless they have no game left, or walk out of an arena's game.
    pub(crate) fn tournaments_leave_screen(&mut self, player: PlayerId) {
        let is_waiting = self.players[player].place == Place::InTournament;
        let Some((tournament, entry)) = self.tournaments.change_for(player) else { return };
        let room = tournament.record().word.clone();
        match (tournament.record().phase, tournament.outlook(entry)) {
            (Phase::Open, _) | (_, Outlook::MustPlay) => tournament.note_return(entry),
            (_, Outlook::MayPlay) if is_waiting => {}
            (_, Outlook::MayPlay) if tournament.is_introduced(entry) => {
                self.tournaments_let_go(player);
                self.world.notify(player, Notice::LeftTournament(room));
            }
            _ => self.tournaments_let_go(player),
        }
    }

    /// The player does something else now. They keep their entry, and are called when they must play.
    pub(crate) fn tournaments_let_go(&mut self, player: PlayerId) {
        self.note_table_seen(player);
        let now = self.now();
        let Some((tournament, entry)) = self.tournaments.change_for(player) else { return };
        let was_introduced = tournament.is_introduced(entry);
        tournament.let_play_elsewhere(entry, now);
        tournament.note_connection(entry, &self.players[player], &mut self.world);
        if self.players[player].asks_for_room(&tournament.record().word) {
            self.want_no_game(player);
        }
        if was_introduced {
            self.forget_tournament(player);
        }
    }

    /// A client forgets its tournament at a welcome.
    pub(crate) fn forget_tournament(&mut self, player: PlayerId) {
        let name = self.players[player].name.clone();
        self.world.send(player, ServerMessage::Welcome { name });
    }
}
