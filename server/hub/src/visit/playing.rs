//! The players move, until the match ends.

use std::sync::Arc;

use tracing::info;
use ttt_protocol::{ClientMessage, Ending, Kind, Mark, Opponent, Reason, ServerMessage, Square};

use crate::clock::Timer;
use crate::hub::{Hub, Step};
use crate::ids::{MatchId, PlayerId};
use crate::matches::Match;
use crate::outgoing::{Dismissal, Notice, Outgoing, Refusal};
use crate::players::Place;
use crate::records::{Interest, MatchRecord, Record};
use crate::tournament::shared::Event;
use crate::world::LOG;

impl Hub {
    /// Does what the player asks, or tells them why not.
    pub(crate) fn answer_player(&mut self, player: PlayerId, message: ClientMessage) {
        // News stands until the player does something. A look at the list is not that.
        if !matches!(message, ClientMessage::Look { .. }) && !self.news.is_empty() {
            self.set_news(player, None);
        }
        let outcome = match message {
            ClientMessage::Move { match_id, ply, square } => {
                self.make_move(player, MatchId(match_id), ply, square)
            }
            ClientMessage::Forfeit { match_id } => self.forfeit(player, MatchId(match_id)),
            ClientMessage::Again => self.ask_to_play_again(player),
            ClientMessage::Quit => {
                self.dismiss(player, Dismissal::Quit);
                Ok(())
            }
            other => self.answer_in_lobby(player, other),
        };
        if let Err(refusal) = outcome {
            self.players.activity_mut(player).refusals += 1;
            let name = self.players[player].name.as_str();
            info!(target: LOG, name, reason = refusal.to_string(), "message refused");
            self.world.tell(player, Outgoing::Refusal(refusal));
        }
    }

    fn make_move(
        &mut self,
        player: PlayerId,
        id: MatchId,
        ply: u8,
        square: Square,
    ) -> Result<(), Refusal> {
        // The move was on its way when the game was called off, which is no fault of the player's.
        if self.players[player].called_off == Some(id) {
            return Ok(());
        }
        let side = self.side_in(player, id)?;
        let live = self.matches.get_mut(id);
        // A move that is sent twice, or arrives late, names a turn that is over.
        if ply != live.record().game.ply() {
            return Err(Refusal::WrongTurn);
        }
        if self.world.clock.is_stopped() {
            return live.hold_move(side, square, &mut self.world);
        }
        live.apply_move(side, square, &mut self.world)?;
        let activity = self.players.activity_mut(player);
        activity.last_move = Some(self.world.clock.now());
        activity.refusals = 0;
        // A first move against the AI ends the player's offers.
        if ply < 2 {
            self.players.note_change(player);
        }
        self.update_match(id);
        Ok(())
    }

    fn forfeit(&mut self, player: PlayerId, id: MatchId) -> Result<(), Refusal> {
        let side = self.side_in(player, id)?;
        // A program forfeits when it fails, so the instructor sees this as they see a refusal.
        self.players.activity_mut(player).refusals += 1;
        self.give_up(id, side, Reason::Forfeit);
        Ok(())
    }

    fn side_in(&self, player: PlayerId, id: MatchId) -> Result<Mark, Refusal> {
        match self.players[player].place {
            Place::Seated(seated_in, side) if seated_in == id => Ok(side),
            _ => Err(Refusal::NotYourMatch(id)),
        }
    }

    /// Whom the player is playing now, unless that is the AI.
    pub(crate) fn opponent_in_game(&self, player: PlayerId) -> Option<PlayerId> {
        let Place::Seated(id, side) = self.players[player].place else { return None };
        self.matches.get(id)?.sides()[side.other()]
    }

    /// Ends any game of the player's with no result, because they are wanted for another.
    pub(crate) fn call_off_game(&mut self, player: PlayerId) {
        let Place::Seated(id, _) = self.players[player].place else { return };
        self.matches.get_mut(id).call_off();
        let Some(ended) = self.matches.take_if_ended(id, &mut self.world) else { return };
        // A last snapshot would make the player's client ask whether to play again, or leave.
        for (side, seated) in ended.people() {
            if seated == player || self.is_tournament_next(seated) {
                self.players.set_called_off(seated, id);
                self.world.notify(seated, Notice::CalledOff);
            } else {
                self.world
                    .send(seated, ServerMessage::Match(ended.snapshot(Some(side), &self.world)));
            }
        }
        self.audience.show(&ended, &mut self.world);
        self.end_match(*ended);
    }

    pub(crate) fn give_up(&mut self, id: MatchId, loser: Mark, reason: Reason) {
        // Nobody asked for a game that the countdown began, so leaving it before one's first move is no loss.
        let live = self.matches.get_mut(id);
        let game = live.record();
        let is_first_game = game.ties + game.seats[0].wins + game.seats[1].wins == 0;
        let asked_for_anyone =
            |player: PlayerId| self.players[player].intent.request.opponent == Opponent::Anyone;
        let has_stand_in = matches!(game.seats[loser.other()].kind, Kind::Ai(_))
            && live.sides()[loser].is_some_and(asked_for_anyone);
        let is_free_to_go =
            reason == Reason::Resigned && has_stand_in && is_first_game && !live.has_moved(loser);
        live.give_up(loser, reason, is_free_to_go);
        self.update_match(id);
    }

    pub(crate) fn end_by_absence(&mut self, id: MatchId, winner: Option<Mark>) {
        self.matches.get_mut(id).end_by_absence(winner);
        self.update_match(id);
    }

    /// Shows a match as it is now, and then ends it or lets the AI move. A move, a clock and a lost
    /// link all lead here, so there is one place where a game can end.
    pub(crate) fn update_match(&mut self, id: MatchId) {
        if let Some(ended) = self.matches.take_if_ended(id, &mut self.world) {
            ended.show(&mut self.world);
            self.audience.show(&ended, &mut self.world);
            self.end_match(*ended);
        } else if let Some(live) = self.matches.update_clocks(id, &mut self.world) {
            live.show(&mut self.world);
            self.audience.show(live, &mut self.world);
            if let Some(pace) = live.pace() {
                self.world.clock.set(Timer::RecordedMove(id), pace);
            } else if live.play_waiting_move(&mut self.rng, &mut self.world) {
                self.update_match(id);
            }
        }
    }

    pub(crate) fn play_waiting_move(&mut self, id: MatchId) {
        if self.matches.get(id).is_some()
            && self.matches.get_mut(id).play_waiting_move(&mut self.rng, &mut self.world)
        {
            for (_, player) in self.matches.get_mut(id).people() {
                self.players.note_change(player);
            }
            self.update_match(id);
        }
    }

    /// Takes the players from their seats to the result.
    fn end_match(&mut self, ended: Match) {
        let Some(ending) = ended.record().ending else { return };
        log_result(ended.record(), ending);
        // Every move gets an answer, also one that was kept through a pause.
        if let Some(player) = ended.mover_in_vain()
            && self.players[player].called_off != Some(ended.record().id)
        {
            self.world.tell(player, Outgoing::Refusal(Refusal::MoveTooLate));
        }
        if let Some(id) = ended.record().tournament {
            self.tell_tournament(id, Event::GameEnded(ended.record(), ended.thinking_times()));
        }
        for (_, player) in ended.people() {
            self.set_news(player, None);
            if self.players[player].intent.interest == Interest::Excused {
                self.set_interest(player, Interest::Following);
            }
            // A game that was called off has no result to look at.
            if !ended.record().was_called_off() {
                self.tell_own_tournament(player, Event::SawResult);
            }
        }

        let sides = ended.sides();
        let record = Arc::new(ended.into_record());
        if !record.was_called_off() {
            self.recent.note_result(record.clone());
        }
        if self.matches.is_empty() && !self.audience.is_empty() {
            self.audience.show_next_match(record.id, &self.matches, &mut self.world);
        }
        let are_all_asked = sides
            .into_iter()
            .flatten()
            .all(|player| self.may_be_asked_to_play_again(player, &record));
        let has_people = sides != [None, None];
        if has_people
            && are_all_asked
            && ending.reason != Reason::Absent
            && !record.was_called_off()
        {
            self.series.add(record.clone(), sides);
        } else {
            self.world.record(Record::Closed(record.id));
        }
        for player in sides.into_iter().flatten() {
            self.players.activity_mut(player).games += 1;
            if record.tournament.is_none() && !sides.contains(&None) {
                self.players.set_last_game(player, record.clone());
            }
            self.players.move_to(player, Place::AtResult, &self.world);
            if !self.world.links.is_connected(player) {
                self.hold_place_at_result(player);
            } else if !self.may_be_asked_to_play_again(player, &record) {
                self.steps.push_back(Step::FindGame(player));
            }
        }
    }
}

fn log_result(record: &MatchRecord, ending: Ending) {
    let x = record.seats[Mark::X].name.as_str();
    let o = record.seats[Mark::O].name.as_str();
    let winner = ending.winner.map(tracing::field::display);
    info!(target: LOG, id = record.id.0, x, o, winner, reason = ?ending.reason, "match ended");
}
