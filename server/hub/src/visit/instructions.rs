//! Carries out the instructor's commands. Each is checked in full before anything changes.

use ttt_protocol::Name;

use crate::hub::Hub;
use crate::ids::{Date, PlayerId, Time};
use crate::instruction::{Done, Instruction, InstructionError};
use crate::names::is_same_student;
use crate::outgoing::Dismissal;
use crate::players::Player;
use crate::records::Ban;
use crate::tournament::shared::Event;

impl Hub {
    /// The instructor's way into the hub.
    pub fn instruct(
        &mut self,
        now: Time,
        mut instruction: Instruction,
    ) -> Result<Done, InstructionError> {
        self.fire_timers(now);
        self.complete_names(&mut instruction)?;
        let outcome = match instruction {
            Instruction::Pause(message) => self.pause(&message),
            Instruction::Resume => Ok(self.resume()),
            Instruction::Say(message) => self.say(&message),
            Instruction::PairAll(met) => self.pair_all(&met),
            Instruction::PairTwo(names) => self.pair_two(&names),
            Instruction::Knockout { room, shape, move_time } => {
                self.hold_knockout(room, shape, move_time)
            }
            Instruction::Helped(name) => match &mut self.classroom {
                Some(classroom) => classroom.help(&name, &mut self.world),
                None => Err(InstructionError::NoLesson),
            },
            Instruction::Programs { room, since } => self.hold_programs(room, since),
            Instruction::Kick(name) => self.kick(&name),
            Instruction::Ban { name, until } => Ok(self.ban(name, until)),
            Instruction::Unban(name) => self.unban(name),
            Instruction::Open { room, format, shape, move_time } => {
                self.open_tournament(room, format, shape, move_time)
            }
            Instruction::Start(room) => self.start_tournament(room, Vec::new(), Vec::new()),
            Instruction::Stop(room) => self.stop_tournament(room),
            Instruction::Add { room, names } => self.add_entrants(room, names),
            Instruction::AddAll(room) => {
                let is_free = |player: &&Player| {
                    self.world.links.is_connected(player.id)
                        && self.tournaments.of(player.id).is_none()
                };
                let names = self.players.iter().filter(is_free).map(|player| player.name.clone());
                self.add_entrants(room, names.collect())
            }
            Instruction::Remove { room, names } => self.remove_entrants(room, &names),
        };
        self.follow_up();
        outcome
    }

    /// A first name that fits one person is enough.
    fn complete_names(&self, instruction: &mut Instruction) -> Result<(), InstructionError> {
        let (wants_people, tournament) = match &*instruction {
            // A ban on the wrong person is too costly, so it takes only the whole name.
            Instruction::Ban { .. } | Instruction::Unban(_) => return Ok(()),
            // Only a raised hand can be meant.
            Instruction::Helped(_) => return Ok(()),
            Instruction::Add { room, .. } | Instruction::Remove { room, .. } => {
                (false, self.tournaments.named(room))
            }
            other => (matches!(other, Instruction::PairTwo(_)), None),
        };
        let is_removal = matches!(instruction, Instruction::Remove { .. });
        for name in instruction.names_mut() {
            if tournament.is_some_and(|tournament| tournament.entry_named(name).is_some()) {
                continue;
            }
            let mut players = self.players.called(name, |_| true);
            if wants_people {
                players = self.players.prefer_people(players);
            }
            let mut found: Vec<Name> =
                players.iter().map(|&id| self.players[id].name.clone()).collect();
            // An entry can outlast its player.
            if let Some(tournament) = tournament
                && self.players.named(name).is_none()
            {
                found.retain(|player| !is_removal && tournament.entry_named(player).is_none());
                found.extend(tournament.entries_called(name));
            }
            match &found[..] {
                [] => {}
                [only] => *name = only.clone(),
                _ => return Err(InstructionError::Ambiguous(found)),
            }
        }
        Ok(())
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
    /// A student, their program and their recorded AI share a ban.
    fn ban(&mut self, name: Name, until: Date) -> Done {
        let is_theirs = |player: &&Player| is_same_student(&player.name, &name);
        let players: Vec<PlayerId> =
            self.players.iter().filter(is_theirs).map(|player| player.id).collect();
        if players.is_empty() {
            self.players.ban(Ban { name: name.clone(), key: None, until }, &mut self.world);
        }
        let ais = self.ai_names_of(&name);
        for ai in &ais {
            self.players.ban(Ban { name: ai.clone(), key: None, until }, &mut self.world);
            self.recent.hide_results_of(ai);
        }
        let mut tournaments = Vec::new();
        for tournament in self.tournaments.iter() {
            let names = ais.iter().chain([&name]);
            let entries: Vec<_> =
                names.flat_map(|name| tournament.entries_of_student(name)).collect();
            if !entries.is_empty() {
                tournaments.push((tournament.record().id, entries));
            }
        }
        for (id, entries) in &tournaments {
            self.tell_tournament(*id, Event::Removed(entries));
        }
        for &player in &players {
            let Player { ref name, key, .. } = self.players[player];
            self.players.ban(Ban { name: name.clone(), key: Some(key), until }, &mut self.world);
            self.dismiss(player, Dismissal::Banned);
        }
        self.end_games_of_removed_ais();
        self.recent.hide_results_of(&name);
        let champions =
            tournaments.iter().filter_map(|&(id, _)| self.tournaments[id].champion()).collect();
        let nearest = self.players.nearest_name(&name, |_| true);
        Done::Banned { name, was_here: !players.is_empty(), nearest, champions }
    }

    fn unban(&mut self, name: Name) -> Result<Done, InstructionError> {
        if !self.players.is_banned(&name) {
            return Err(InstructionError::NotBanned(name));
        }
        for name in self.ai_names_of(&name).iter().chain([&name]) {
            self.players.unban(name, &mut self.world);
        }
        Ok(Done::Unbanned(name))
    }
}
