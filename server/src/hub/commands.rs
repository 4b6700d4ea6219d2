//! Carries out the instructor's commands.

use ttt_protocol::{Name, Reason, ServerMessage};

use super::Hub;
use super::state::players::Activity;
use crate::command::{Command, CommandError, Outcome};
use crate::dismissal::Dismissal;
use crate::record::{Format, Phase, TournamentId, TournamentRecord};

impl Hub {
    pub(crate) fn obey(&mut self, command: Command) -> Outcome {
        match command {
            Command::Kick(name) => self.kick(name),
            Command::Open { room, format, shape, move_time } => {
                let id = self.last_tournament_id + 1;
                self.open(TournamentRecord {
                    id,
                    word: room,
                    format,
                    shape,
                    move_time,
                    phase: Phase::Open,
                })
            }
            Command::Start(room) => self.start_tournament(room),
            Command::Stop(room) => {
                let id = self.find_tournament(&room)?;
                self.set_phase(id, Phase::Closing);
                Ok(format!(
                    "Stopped {room}. Games left to finish: {}.",
                    self.tournaments[&id].live_games
                ))
            }
        }
    }

    fn find_tournament(&self, room: &Name) -> Result<TournamentId, CommandError> {
        self.tournament_named(room).ok_or_else(|| CommandError::UnknownRoom(room.clone()))
    }

    fn kick(&mut self, name: Name) -> Outcome {
        let player = self.players.named(&name).ok_or(CommandError::UnknownPlayer(name))?;
        let done = format!("Kicked {}. The name is free.", self.players[player].name);
        for id in self.tournaments.keys().copied().collect::<Vec<_>>() {
            if let Some(entry) = self.entry_held(player, id) {
                self.assign(id, entry, None);
            }
        }
        self.recent.note_kick(self.players[player].key);
        self.expel(player, Reason::Forfeit, Dismissal::Kicked);
        Ok(done)
    }

    fn open(&mut self, record: TournamentRecord) -> Outcome {
        let (id, room) = (record.id, record.word.clone());
        if self.tournament_named(&room).is_some() {
            return Err(CommandError::AlreadyOpen(room));
        }
        self.last_tournament_id = id;
        self.add_tournament(record);
        self.set_phase(id, Phase::Open);
        for player in self.lobby.room(&room).to_vec() {
            match self.players[player].activity {
                // They finish their game first. A new tournament has room for two.
                Activity::Playing(_) => drop(self.enter(player, id)),
                // Parting from the other one has brought them in already.
                _ if self.players[player].entry.is_some() => {}
                _ => {
                    self.withdraw(player);
                    self.seek(player);
                }
            }
        }
        Ok(format!(
            "Opened {room}. Students enter with --room. Entered so far: {}.",
            self.tournaments[&id].entrants.len()
        ))
    }

    fn start_tournament(&mut self, room: Name) -> Outcome {
        let id = self.find_tournament(&room)?;
        let tournament = &self.tournaments[&id];
        let count = tournament.entrants.len();
        let plan = match (tournament.record.phase, tournament.record.format) {
            (Phase::Open, _) if count < 2 => return Err(CommandError::TooFew { room, count }),
            (Phase::Open, Format::RoundRobin { games }) => format!("each pair plays {games} games"),
            (Phase::Open, Format::Arena { left }) => format!("games start for {left:?}"),
            _ => return Err(CommandError::AlreadyStarted(room)),
        };
        // Time away before the start costs nothing.
        for entry in 0..count {
            if !self.tournaments[&id].is_free(entry) {
                self.start_grace(id, entry);
            }
        }
        let started = format!("The tournament {room} has started with {count} entrants: {plan}.");
        self.announce(id, self.roster(id));
        self.announce(id, ServerMessage::Notice(started.as_str().into()));
        self.set_phase(id, Phase::Running);
        Ok(started)
    }
}
