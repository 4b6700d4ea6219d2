//! A match from its first move to its result.

use std::time::Duration;

use tracing::info;
use ttt_protocol::{Ending, Mark, Reason, ServerMessage, Snapshot, Square};

use super::state::deadlines::Timer;
use super::state::matches::{Match, Presence};
use super::state::players::{Activity, PlayerId};
use super::{Hub, millis};
use crate::ai;
use crate::record::{MatchId, MatchRecord, Record};

/// The AI is patient: it keeps nobody else waiting.
const GRACE_FACTOR_AGAINST_AI: u32 = 10;

impl Hub {
    pub(super) fn new_match_id(&mut self) -> MatchId {
        self.last_match_id += 1;
        self.last_match_id
    }

    pub(super) fn start(&mut self, record: MatchRecord) {
        self.records.push(Record::Started(Box::new(record.clone())));
        let id = self.set_up(record);
        self.gather_watchers(id);
        self.next_turn(id);
    }

    /// Brings back a match from before a restart. Its players count as just gone away.
    pub(super) fn restore_match(&mut self, record: MatchRecord) {
        let room = record.room.clone();
        let id = self.set_up(record);
        for (_, player) in self.live[&id].people() {
            if let Some(word) = &room {
                self.enter_room(player, word);
            }
            self.hold_seat(player, id);
        }
        self.next_turn(id);
    }

    fn set_up(&mut self, record: MatchRecord) -> MatchId {
        let id = record.id;
        let players = record.seats.each_ref().map(|seat| {
            let player = self.players.find_or_add(seat.key?, seat.name.clone(), seat.kind);
            (self.players[player].activity, self.players[player].kind) =
                (Activity::Playing(id), seat.kind);
            Some(player)
        });
        let move_time = match record.tournament {
            Some(tournament) => self.tournaments[&tournament].record.move_time,
            None => self.settings.move_time.filter(|_| !players.contains(&None)),
        };
        let presence = [Presence::Here; 2];
        self.live.insert(
            id,
            Box::new(Match { record, players, presence, move_time, out_of_time: false }),
        );
        id
    }

    pub(super) fn play(
        &mut self,
        player: PlayerId,
        id: MatchId,
        ply: u8,
        square: Square,
    ) -> Result<(), String> {
        let side = self.side_in(player, id)?;
        let game = &mut self.live_mut(id).record.game;
        if ply != game.ply() {
            return Err("that move was meant for another turn; look at the board again".into());
        }
        game.play(side, square).map_err(|illegal| illegal.to_string())?;
        let (now, player) = (self.deadlines.now(), &mut self.players[player]);
        (player.last_move, player.refusals) = (Some(now), 0);
        self.after_move(id);
        Ok(())
    }

    pub(super) fn forfeit(&mut self, player: PlayerId, id: MatchId) -> Result<(), String> {
        self.side_in(player, id)?;
        self.players[player].refusals += 1;
        self.concede(player, id, Reason::Forfeit);
        Ok(())
    }

    fn side_in(&self, player: PlayerId, id: MatchId) -> Result<Mark, String> {
        if self.players[player].activity != Activity::Playing(id) {
            return Err(format!("match {id} is over, or is not yours"));
        }
        Ok(self.live[&id].side_of(player))
    }

    fn after_move(&mut self, id: MatchId) {
        let game = &self.live[&id].record.game;
        match game.ending() {
            Some(ending) => self.finish(id, ending),
            None => {
                self.records.push(Record::Moved { id, game: game.clone() });
                self.next_turn(id);
            }
        }
    }

    fn next_turn(&mut self, id: MatchId) {
        let table = &self.live[&id];
        let ai_level = table.ai_to_move();
        if let Some(length) = table.move_time {
            self.deadlines.set(Timer::Move(id), length);
        }
        self.show(id);
        if let Some(level) = ai_level {
            let square = ai::choose(level, &self.live[&id].record.game, &mut self.rng);
            let game = &mut self.live_mut(id).record.game;
            game.play(game.turn(), square).expect("the AI picks an empty square");
            self.after_move(id);
        }
    }

    pub(super) fn hold_seat(&mut self, player: PlayerId, id: MatchId) {
        let table = &self.live[&id];
        let factor = if table.opponent_of(player).is_some() { 1 } else { GRACE_FACTOR_AGAINST_AI };
        let side = table.side_of(player);
        self.deadlines.set(Timer::Hold(id, side), self.settings.grace * factor);
        self.set_presence(id, side, Presence::Away);
    }

    pub(super) fn resume(&mut self, player: PlayerId, id: MatchId) {
        let side = self.live[&id].side_of(player);
        self.deadlines.cancel(Timer::Hold(id, side));
        self.set_presence(id, side, Presence::Here);
    }

    pub(super) fn give_up_on(&mut self, id: MatchId, side: Mark) {
        self.set_presence(id, side, Presence::Gone);
    }

    fn set_presence(&mut self, id: MatchId, side: Mark, presence: Presence) {
        self.live_mut(id).presence[side as usize] = presence;
        self.judge(id);
    }

    pub(super) fn time_out(&mut self, id: MatchId) {
        self.live_mut(id).out_of_time = true;
        self.judge(id);
    }

    fn judge(&mut self, id: MatchId) {
        match self.live[&id].verdict() {
            Some(ending) => self.finish(id, ending),
            None => self.show(id),
        }
    }

    /// Ends the match in the opponent's favour, and returns the loser's last look at it.
    pub(super) fn concede(&mut self, loser: PlayerId, id: MatchId, reason: Reason) -> Snapshot {
        let table = self.live_mut(id);
        let side = table.side_of(loser);
        let ending = Ending { winner: Some(side.other()), reason };
        table.record.ending = Some(ending);
        let last_look = table.record.snapshot(Some(side));
        self.finish(id, ending);
        last_look
    }

    fn finish(&mut self, id: MatchId, ending: Ending) {
        for timer in [Timer::Move(id), Timer::Hold(id, Mark::X), Timer::Hold(id, Mark::O)] {
            self.deadlines.cancel(timer);
        }
        self.live_mut(id).record.ending = Some(ending);
        self.show(id);
        let table = self.live.remove(&id).expect("only a live match can finish");
        let [x, o] = table.record.seats.each_ref().map(|seat| seat.name.as_str());
        info!(id, x, o, winner = ending.winner.map(tracing::field::display), reason = ?ending.reason, "match ended");
        self.records.push(Record::Ended { id, game: table.record.game.clone(), ending });
        self.recent.note_result(table.record.clone());
        self.release_watchers(id);
        table.people().for_each(|(_, player)| self.players[player].games += 1);
        if let Some(tournament) = table.record.tournament {
            self.score_game(tournament, &table, ending);
        }
        self.linger(table);
    }

    /// Sends the match as it stands to its players, and then to its watchers.
    pub(super) fn show(&mut self, id: MatchId) {
        for (side, player) in self.live[&id].people() {
            self.send(player, ServerMessage::Match(self.snapshot(id, Some(side))));
        }
        self.show_watchers(id);
    }

    pub(super) fn snapshot(&self, id: MatchId, you: Option<Mark>) -> Snapshot {
        let table = &self.live[&id];
        let mut snapshot = table.record.snapshot(you);
        if snapshot.ending.is_none() {
            snapshot.clock_ms = self.deadlines.left(Timer::Move(id)).map(millis);
            for side in Mark::BOTH
                .into_iter()
                .filter(|&side| table.presence[side as usize] != Presence::Here)
            {
                let left = self.deadlines.left(Timer::Hold(id, side)).unwrap_or(Duration::ZERO);
                snapshot.seats[side as usize].held_ms = Some(millis(left));
            }
        }
        snapshot
    }

    fn live_mut(&mut self, id: MatchId) -> &mut Match {
        self.live.get_mut(&id).expect("nothing refers to a match that has finished")
    }
}
