//! Players come, come back and go.

use tracing::info;
use ttt_protocol::{Reason, ServerMessage};

use super::Hub;
use super::state::deadlines::Timer;
use super::state::players::{Activity, PlayerId};
use crate::dismissal::Dismissal;
use crate::event::{ConnId, Failure, Hello};
use crate::record::{Over, Past};

impl Hub {
    pub(crate) fn join(&mut self, conn: ConnId, hello: Hello, past: Past) {
        let id = match self.identify(&hello, &past) {
            Ok(id) => id,
            Err(why) => {
                self.note_failure(Failure {
                    address: hello.address,
                    name: Some(hello.name),
                    reason: why.to_string(),
                });
                return self.reply(conn, why.goodbye(hello.kind));
            }
        };
        // The server may be the last to learn that the old connection is dead.
        self.send(id, Dismissal::Replaced.goodbye(self.players[id].kind));
        self.players.connect(id, Some(conn));
        self.step_out(id);
        self.withdraw(id);
        let player = &mut self.players[id];
        (player.kind, player.address, player.request) =
            (hello.kind, Some(hello.address), hello.request);
        if !hello.redial {
            player.time_outs = 0;
        }
        let name = player.name.clone();
        info!(name = name.as_str(), address = %hello.address, "joined");
        self.send(id, ServerMessage::Welcome { name });
        self.catch_up(id, past);
    }

    /// Shows a player who has just joined what they missed, and where they stand.
    fn catch_up(&mut self, id: PlayerId, past: Past) {
        if let Some(tournament) =
            self.tournament_asked_by(id).filter(|&asked| self.entry_held(id, asked).is_some())
        {
            self.send(id, self.roster(tournament));
        }
        if let Some(ended) = &past.ended {
            self.send(
                id,
                ServerMessage::Match(ended.snapshot(ended.side_of(self.players[id].key))),
            );
        }
        match (self.players[id].activity, past.tournament, past.ended) {
            (Activity::Playing(match_id), ..) => self.resume(id, match_id),
            (_, Some(Over::Table { room, standings }), _) => {
                self.send(id, ServerMessage::Table { room, standings })
            }
            // The player is looking at a result, and will say whether to play again.
            (.., Some(ended)) if !self.goes_straight_on(id, &ended) => {}
            _ => self.seek(id),
        }
    }

    /// Finds the player who owns the key, or makes a new one.
    fn identify(&mut self, hello: &Hello, past: &Past) -> Result<PlayerId, Dismissal> {
        if let Some(flaw) = hello.request.flaw() {
            return Err(Dismissal::BadRequest(flaw.into()));
        }
        if let Some(Over::WithoutThem) = past.tournament {
            return Err(Dismissal::TournamentOver);
        }
        if hello.redial && self.recent.kicked.contains(&hello.key) {
            return Err(Dismissal::Kicked);
        }
        self.recent.kicked.retain(|&key| key != hello.key);
        if let Some(known) = self.players.with_key(hello.key) {
            return Ok(known);
        }
        if self.players.len() >= self.settings.max_players {
            return Err(Dismissal::ServerFull(self.settings.max_players));
        }
        let name = match self.players.named(&hello.name) {
            _ if hello.name.is_reserved() => return Err(Dismissal::NameReserved),
            None => hello.name.clone(),
            Some(_) if hello.renumber => self.players.renumber(&hello.name),
            Some(_) => return Err(Dismissal::NameTaken(hello.name.clone())),
        };
        Ok(self.players.find_or_add(hello.key, name, hello.kind))
    }

    /// The link has dropped without a word, so a seat is held.
    pub(crate) fn close(&mut self, conn: ConnId) {
        let Some(id) = self.players.on(conn) else { return self.forget_watcher(conn) };
        self.players.connect(id, None);
        self.step_out(id);
        info!(name = self.players[id].name.as_str(), "disconnected");
        match self.players[id].activity {
            Activity::Playing(match_id) => self.hold_seat(id, match_id),
            _ => self.let_go(id),
        }
    }

    /// Sends a player away for good. A live match is lost, for `reason`.
    pub(super) fn expel(&mut self, id: PlayerId, reason: Reason, why: Dismissal) {
        let (name, reason_given) = (self.players[id].name.clone(), why.to_string());
        match self.players[id].address {
            Some(address) if !matches!(why, Dismissal::Quit | Dismissal::Kicked) => {
                self.note_failure(Failure { address, name: Some(name), reason: reason_given });
            }
            _ => info!(name = name.as_str(), kicked = matches!(why, Dismissal::Kicked), "left"),
        }
        self.step_out(id);
        let conn = self.players.connect(id, None);
        let goodbye = why.goodbye(self.players[id].kind);
        let last_look = match self.players[id].activity {
            Activity::Playing(match_id) => Some(self.concede(id, match_id, reason)),
            _ => {
                self.let_go(id);
                None
            }
        };
        if let Some(conn) = conn {
            let messages = last_look.map(ServerMessage::Match).into_iter().chain([goodbye]);
            messages.for_each(|message| self.reply(conn, message));
        }
    }

    /// Forgets a player who has neither a connection nor a seat, unless they have an entry.
    pub(super) fn let_go(&mut self, id: PlayerId) {
        self.withdraw(id);
        self.leave_room(id);
        if !self.is_entrant(id) {
            self.players.remove(id);
        }
    }

    /// Takes a player out of whatever they are waiting for. A live match is left alone.
    pub(super) fn withdraw(&mut self, id: PlayerId) {
        match self.players[id].activity {
            Activity::Idle | Activity::Playing(_) => return,
            Activity::Waiting => {
                self.lobby.leave_queue(self.players[id].request.shape(), id);
                self.deadlines.cancel(Timer::Fill(id));
            }
            Activity::Finished { id: match_id, .. } => self.walk_away(id, match_id),
        }
        self.players[id].activity = Activity::Idle;
    }
}
