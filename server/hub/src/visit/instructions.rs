//! Carries out the instructor's commands. Each is checked in full before anything changes.

use ttt_protocol::Name;

use crate::hub::Hub;
use crate::ids::{Date, PlayerId, Time};
use crate::instruction::{Done, Instruction, InstructionError};
use crate::outgoing::Dismissal;
use crate::records::Ban;

impl Hub {
    /// The instructor's way into the hub.
    pub fn instruct(
        &mut self,
        now: Time,
        instruction: Instruction,
    ) -> Result<Done, InstructionError> {
        self.fire_timers(now);
        let outcome = match instruction {
            Instruction::Pause(message) => self.pause(&message),
            Instruction::Resume => Ok(self.resume()),
            Instruction::Say(message) => self.say(&message),
            Instruction::PairAll(met) => self.pair_all(&met),
            Instruction::PairTwo(names) => self.pair_two(&names),
            Instruction::Knockout { room, shape, move_time } => {
                self.hold_knockout(room, shape, move_time)
            }
            Instruction::Kick(name) => self.kick(&name),
            Instruction::Ban { name, until } => Ok(self.ban(name, until)),
            Instruction::Unban(name) => self.unban(name),
            Instruction::Open { room, format, shape, move_time } => {
                self.open_tournament(room, format, shape, move_time)
            }
            Instruction::Start(room) => self.start_tournament(room),
            Instruction::Stop(room) => self.stop_tournament(room),
            Instruction::Add { room, names } => self.add_entrants(room, names),
            Instruction::AddAll(room) => self.add_entrants(room, self.names_in_no_tournament()),
            Instruction::Remove { room, names } => self.remove_entrants(room, &names),
        };
        self.follow_up();
        outcome
    }

    pub(crate) fn find_player(&self, name: &Name) -> Result<PlayerId, InstructionError> {
        self.players.named(name).ok_or_else(|| InstructionError::UnknownPlayer {
            name: name.clone(),
            nearest: self.players.nearest_name(name, |_| true),
        })
    }

    fn kick(&mut self, name: &Name) -> Result<Done, InstructionError> {
        let player = self.find_player(name)?;
        self.dismiss(player, Dismissal::Kicked);
        Ok(Done::Kicked(self.players[player].name.clone()))
    }

    /// The name may be on the wall although its user has gone, so it can be banned even then.
    fn ban(&mut self, name: Name, until: Date) -> Done {
        let player = self.players.named(&name);
        let key = player.map(|player| self.players[player].key);
        self.players.ban(Ban { name: name.clone(), key, until }, &mut self.world);
        let tournaments = self.remove_from_every_tournament(&name);
        self.recent.hide_results_of(&name);
        if let Some(player) = player {
            self.dismiss(player, Dismissal::Banned);
        }
        let champions = tournaments.into_iter().filter_map(|id| self.champion_of(id)).collect();
        let nearest = self.players.nearest_name(&name, |_| true);
        Done::Banned { name, was_here: player.is_some(), nearest, champions }
    }

    fn unban(&mut self, name: Name) -> Result<Done, InstructionError> {
        if !self.players.is_banned(&name) {
            return Err(InstructionError::NotBanned(name));
        }
        self.players.unban(&name, &mut self.world);
        Ok(Done::Unbanned(name))
    }
}
