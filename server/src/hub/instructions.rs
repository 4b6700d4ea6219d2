//! Carries out the instructor's commands. Each is checked in full before anything changes.

use std::time::Duration;

use ttt_protocol::plural::counted;
use ttt_protocol::{Name, Shape};

use super::dismissal::Dismissal;
use super::event::{Instruction, PlayerId};
use super::players::Place;
use super::refusal::{InstructionError, InstructionResult};
use super::tournament::{MAX_ENTRANTS, Tournament};
use super::{Hub, Step};
use crate::journal::{BAN_HOURS, Ban, Date, Format, Phase, TournamentId};

const MAX_GAMES: u64 = 1_000_000;
/// The class for which `open` works out a round robin's cost.
const USUAL_CLASS: usize = 40;
/// More games for each than this will not fit in a lab hour, if people play them.
const MANY_GAMES: u64 = 20;

impl Hub {
    pub(super) fn run_instruction(&mut self, instruction: Instruction) -> InstructionResult {
        match instruction {
            Instruction::Kick(name) => {
                let player = self.find_player(&name)?;
                self.steps.push_back(Step::Dismiss(player, Dismissal::Kicked));
                Ok(format!("Kicked {}. The name is free.", self.players[player].name))
            }
            Instruction::Ban { name, until } => Ok(self.ban(name, until)),
            Instruction::Unban(name) if self.players.is_banned(&name) => {
                self.players.unban(&name, &mut self.out);
                Ok(format!("{name} may join again."))
            }
            Instruction::Unban(name) => Err(InstructionError::NotBanned(name)),
            Instruction::Open { room, format, shape, move_time } => {
                self.open_tournament(room, format, shape, move_time)
            }
            Instruction::Start(room) => self.start_tournament(room),
            Instruction::Stop(room) => {
                let tournament = self.find_tournament(&room)?;
                let games = tournament.live_games();
                self.tournaments.stop(tournament.record.id, &mut self.out);
                Ok(format!("Stopped {room}. Games left to finish: {games}."))
            }
            Instruction::Add { room, names } => {
                let players: Result<_, _> =
                    names.iter().map(|name| self.find_player(name)).collect();
                self.add_entrants(room, players?)
            }
            Instruction::AddAll(room) => {
                let is_free = |&player: &PlayerId| {
                    self.out.is_connected(player) && self.tournaments.of(player).is_none()
                };
                let players = self.players.iter().map(|(id, _)| id).filter(is_free).collect();
                self.add_entrants(room, players)
            }
            Instruction::Remove { room, names } => self.remove_entrants(room, &names),
        }
    }

    fn find_player(&self, name: &Name) -> Result<PlayerId, InstructionError> {
        self.players.named(name).ok_or_else(|| InstructionError::UnknownPlayer(name.clone()))
    }

    fn find_tournament(&self, room: &Name) -> Result<&Tournament, InstructionError> {
        self.tournaments.named(room).ok_or_else(|| InstructionError::UnknownRoom(room.clone()))
    }

    /// The name may be on the wall although its user has gone, so it can be banned even then.
    fn ban(&mut self, name: Name, until: Date) -> String {
        let player = self.players.named(&name);
        let key = player.map(|player| self.players[player].key);
        self.players.ban(Ban { name: name.clone(), key, until }, &mut self.out);
        let entry_in = |it: &Tournament| Some((it.record.id, it.entry_named(&name)?));
        for (id, entry) in self.tournaments.iter().filter_map(entry_in).collect::<Vec<_>>() {
            self.tournaments.remove(id, entry, &mut self.out);
        }
        self.recent.hide_results_of(&name);
        let Some(player) = player else {
            return format!(
                "Nobody called {name} is here now. The name is banned for {BAN_HOURS} hours."
            );
        };
        self.steps.push_back(Step::Dismiss(player, Dismissal::Banned));
        format!("Kicked {name}, and banned them for {BAN_HOURS} hours. ttt-server unban undoes it.")
    }

    fn open_tournament(
        &mut self,
        room: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> InstructionResult {
        if self.tournaments.named(&room).is_some() {
            return Err(InstructionError::AlreadyOpen(room));
        }
        let id = self.tournaments.open(room.clone(), format, shape, move_time, &mut self.out);
        for player in self.lobby.members(&room) {
            if self.players[player].asks_for_room(&room) {
                self.enter_player(id, player);
            }
        }
        let tournament = self.find_tournament(&room)?;
        let cost = match format {
            Format::Arena { left } => format!("Games will start for {}.", time_text(left)),
            Format::RoundRobin { games } => format!(
                "Each pair plays {games} games: with {USUAL_CLASS} entrants that is {} games each. \
                 For a fixed length, stop it and open it again with --for 10m.",
                tournament.games_each(USUAL_CLASS)
            ),
        };
        let count = tournament.entrants();
        let flag = room_flag(&room);
        Ok(format!("Opened {room}. Students enter with {flag}. Entered so far: {count}.\n{cost}"))
    }

    /// A player who is in a game finishes it first.
    fn enter_player(&mut self, id: TournamentId, player: PlayerId) {
        let last_match = self.matches.last_id();
        self.tournaments.enter(id, player, &self.players[player], last_match, &mut self.out);
        self.tournaments.introduce(player, &mut self.out);
        self.steps.push_back(Step::FindGame(player));
    }

    fn start_tournament(&mut self, room: Name) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record.id;
        let count = tournament.entrants();
        if tournament.record.phase != Phase::Open {
            return Err(InstructionError::AlreadyStarted(room));
        }
        if count < 2 {
            return Err(InstructionError::TooFew { room, count });
        }
        let in_all = count_games(tournament, count)?;
        let each = tournament.games_each(count);
        let plan = match tournament.record.format {
            Format::Arena { left } => format!("games start for {}", time_text(left)),
            Format::RoundRobin { games } => {
                format!(
                    "each pair plays {games} games, which is {each} games each and {in_all} in all"
                )
            }
        };
        let mut started =
            format!("The tournament {room} has started with {count} entrants: {plan}.");
        for player in tournament.players() {
            if self.players[player].place() != Place::InTournament {
                self.steps.push_back(Step::FindGame(player));
            }
        }
        self.tournaments.start(id, &started, &mut self.out);
        if each > MANY_GAMES {
            started += "\nThat is long for people to play. To fit an hour, stop it and open it \
                        again with --for 10m.";
        }
        Ok(started)
    }

    fn add_entrants(&mut self, room: Name, mut players: Vec<PlayerId>) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record.id;
        if tournament.record.phase == Phase::Closing {
            return Err(InstructionError::Ending(room));
        }
        players.sort();
        players.dedup();
        for &player in &players {
            if let Some((other, _)) =
                self.tournaments.of(player).filter(|(it, _)| it.record.id != id)
            {
                let name = self.players[player].name.clone();
                let room = other.record.word.clone();
                return Err(InstructionError::InAnother { name, room });
            }
        }
        players.retain(|&player| self.tournaments.of(player).is_none());
        let is_new =
            |player: &&PlayerId| tournament.entry_named(&self.players[**player].name).is_none();
        let count = tournament.entrants() + players.iter().filter(is_new).count();
        if count > MAX_ENTRANTS {
            return Err(InstructionError::TooManyEntrants { count, limit: MAX_ENTRANTS });
        }
        if tournament.record.phase == Phase::Running {
            count_games(tournament, count)?;
        }
        for &player in &players {
            self.out.notify(
                player,
                &format!("The instructor has entered you in the tournament {room}."),
            );
            self.enter_player(id, player);
        }
        let entrants = counted(count, "entrant");
        Ok(format!("Added {} to {room}, which now has {entrants}.", players.len()))
    }

    fn remove_entrants(&mut self, room: Name, names: &[Name]) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record.id;
        let mut entries = Vec::new();
        for name in names {
            let missing =
                || InstructionError::NotEntered { name: name.clone(), room: room.clone() };
            entries.push((name, tournament.entry_named(name).ok_or_else(missing)?));
        }
        for (name, entry) in entries {
            self.recent.hide_results_of(name);
            if let Some(player) = self.tournaments.remove(id, entry, &mut self.out) {
                self.steps.push_back(Step::Dismiss(player, Dismissal::Removed(room.clone())));
            }
        }
        let entrants = counted(self.find_tournament(&room)?.entrants(), "entrant");
        Ok(format!("Removed. Their games count for nobody, and {room} now has {entrants}."))
    }
}

/// The flag with which a student enters this room, as any shell will take it.
pub(crate) fn room_flag(room: &Name) -> String {
    if room.as_str().chars().all(char::is_alphanumeric) {
        format!("--room {room}")
    } else {
        format!("--room=\"{room}\"")
    }
}

/// All the games of a round robin with this many entrants, if that is within the limit.
fn count_games(tournament: &Tournament, entrants: usize) -> Result<u64, InstructionError> {
    let games = tournament.games_each(entrants) * entrants as u64 / 2;
    if games > MAX_GAMES { Err(InstructionError::TooManyGames { games }) } else { Ok(games) }
}

fn time_text(time: Duration) -> String {
    if time.as_millis().is_multiple_of(60_000) {
        format!("{} min", time.as_secs() / 60)
    } else {
        format!("{} s", time.as_secs_f64())
    }
}
