//! Carries out the instructor's commands. Each is checked in full before anything changes.

use std::collections::HashSet;
use std::time::Duration;

use ttt_protocol::plural::counted;
use ttt_protocol::{Name, Shape, shell};

use super::dismissal::Dismissal;
use super::event::{Instruction, PlayerId, Time};
use super::players::Place;
use super::refusal::{InstructionError, InstructionResult};
use super::tournament::Tournament;
use super::tournament::format::Format;
use super::tournament::format::knockout::champion;
use super::tournament::scoreboard::Scoreboard;
use super::{Hub, Step};
use crate::journal::{BAN_HOURS, Ban, Date, Phase, TournamentId, TournamentRecord};

const MAX_GAMES: u64 = 1_000_000;
/// The class for which `open` works out a tournament's length.
const USUAL_CLASS: usize = 40;
/// More games for each than this will not fit in a lab hour, if people play them.
const MANY_GAMES: u64 = 20;

impl Hub {
    pub(crate) fn instruct(&mut self, now: Time, instruction: Instruction) -> InstructionResult {
        self.fire_timers(now);
        let outcome = self.run_instruction(instruction);
        self.follow_up();
        outcome
    }

    fn run_instruction(&mut self, instruction: Instruction) -> InstructionResult {
        match instruction {
            Instruction::Kick(name) => {
                let player = self.find_player(&name)?;
                self.dismiss(player, Dismissal::Kicked);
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
            Instruction::Stop(room) => self.stop_tournament(room),
            Instruction::Add { room, names } => self.add_entrants(room, names),
            Instruction::AddAll(room) => {
                let here = self.players.iter().filter(|it| self.out.is_connected(it.id));
                let free = here.filter(|it| self.tournaments.of(it.id).is_none());
                self.add_entrants(room, free.map(|player| player.name.clone()).collect())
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
        let entry_in = |it: &Tournament| Some((it.record().id, it.entry_named(&name)?.id));
        let entries: Vec<_> = self.tournaments.iter().filter_map(entry_in).collect();
        for &(id, entry) in &entries {
            self.tournaments.change(id).remove(&[entry], &mut self.out);
        }
        self.recent.hide_results_of(&name);
        let Some(player) = player else {
            return format!(
                "Nobody called {name} is here now. The name is banned for {BAN_HOURS} hours."
            );
        };
        self.dismiss(player, Dismissal::Banned);
        let champion: String = entries.iter().map(|&(id, _)| self.describe_champion(id)).collect();
        format!(
            "Kicked {name}, and banned them for {BAN_HOURS} hours. ttt-server unban undoes it.{champion}"
        )
    }

    /// A removal can decide a knockout, and that cannot be undone.
    fn describe_champion(&self, id: TournamentId) -> String {
        let bracket = self.tournaments.get(id).map(Tournament::bracket).unwrap_or_default();
        champion(&bracket).map_or(String::new(), |name| format!(" That makes {name} the champion."))
    }

    /// On a tournament that has not started, this changes the settings.
    fn open_tournament(
        &mut self,
        room: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> InstructionResult {
        let open = self.tournaments.named(&room);
        if open.is_some_and(|it| it.record().phase != Phase::Open) {
            return Err(InstructionError::AlreadyStarted(room));
        }
        check_size(format, open.map_or(0, Tournament::entrants), false)?;
        let id = open.map_or(self.tournaments.unused_id(), |it| it.record().id);
        let is_new = open.is_none();
        let (word, phase, draw) = (room.clone(), Phase::Open, Vec::new());
        let record = TournamentRecord { id, word, format, shape, move_time, phase, draw };
        if is_new {
            let grace = self.settings.grace;
            self.tournaments.add(Tournament::new(record.clone(), Scoreboard::default(), grace));
        }
        self.tournaments.change(id).change_settings(record, &mut self.out);
        let in_room =
            self.players.iter().filter(|it| it.asks_for_room(&room) && it.place != Place::AtTable);
        let free = in_room.map(|player| player.id).filter(|&it| self.tournaments.of(it).is_none());
        for player in free.collect::<Vec<_>>() {
            if self.find_tournament(&room)?.may_enter(&self.players[player]).is_ok() {
                self.enter_player(id, player);
            }
        }
        let (count, flag) = (self.find_tournament(&room)?.entrants(), room_flag(&room));
        let done = if is_new { "Opened" } else { "Changed" };
        Ok(format!(
            "{done} {room}. Students enter with {flag}. Entered so far: {count}.\nWith {USUAL_CLASS} entrants, {}.\n\
             To change it before the start, open it again, perhaps with --knockout or --for 10m. The entrants stay.",
            format.describe(USUAL_CLASS)
        ))
    }

    fn enter_player(&mut self, id: TournamentId, player: PlayerId) {
        self.enter(id, player);
        self.call_entrant(player);
        self.steps.push_back(Step::FindGame(player));
    }

    fn start_tournament(&mut self, room: Name) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let TournamentRecord { id, format, phase, .. } = *tournament.record();
        let count = tournament.entrants();
        if phase != Phase::Open {
            return Err(InstructionError::AlreadyStarted(room));
        }
        if count < 2 {
            return Err(InstructionError::TooFew { room, count });
        }
        check_size(format, count, true)?;
        let started = tournament.describe_start();
        self.tournaments.change(id).start(self.rng.get_seed(), &mut self.out);
        for player in self.tournaments.change(id).players() {
            if self.players[player].place != Place::InTournament {
                self.call_entrant(player);
                self.steps.push_back(Step::FindGame(player));
            }
        }
        let is_long = format.games_each(count) > MANY_GAMES;
        let warning =
            "\nThat is long for people to play. stop ends it early, with the table so far.";
        Ok(if is_long { started + warning } else { started })
    }

    fn stop_tournament(&mut self, room: Name) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record().id;
        if tournament.record().phase == Phase::Open {
            self.end_tournament(id);
            return Ok(format!(
                "Cancelled {room}. Those who gave its word wait for you to open it again."
            ));
        }
        self.tournaments.change(id).set_phase(Phase::Closing, &mut self.out);
        let mut games = 0;
        for match_id in self.tournaments.change(id).live_matches() {
            if self.matches.change(match_id).is_deserted(&self.out) {
                self.end_by_absence(match_id, None);
            } else {
                games += 1;
            }
        }
        Ok(format!("Stopped {room}. Games left to finish: {games}."))
    }

    /// A removed entrant can be added while they are away.
    fn add_entrants(&mut self, room: Name, mut names: Vec<Name>) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let TournamentRecord { id, format, phase, ref draw, .. } = *tournament.record();
        if phase == Phase::Closing {
            return Err(InstructionError::Ending(room));
        }
        if !draw.is_empty() {
            return Err(InstructionError::DrawIsMade(room));
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.folded()));
        let (mut players, mut absent, mut count) = (Vec::new(), Vec::new(), tournament.entrants());
        for name in names {
            let entry = tournament.entry_named(&name);
            count += usize::from(entry.is_none_or(|entry| entry.is_removed));
            if let Some(removed) =
                entry.filter(|it| it.is_removed && self.players.named(&name).is_none())
            {
                absent.push(removed.id);
                continue;
            }
            let player = self.find_player(&name)?;
            match self.tournaments.of(player).map(|(entered, _)| entered.record()) {
                Some(other) if other.id != id => {
                    return Err(InstructionError::InAnother { name, room: other.word.clone() });
                }
                Some(_) => {}
                None => players.push(player),
            }
        }
        check_size(format, count, phase == Phase::Running)?;
        let added = players.len() + absent.len();
        for entry in absent {
            self.tournaments.change(id).take_back(entry, &mut self.out);
        }
        let sentence = format!("The instructor has entered you in the tournament {room}.");
        for player in players {
            self.out.notify(player, &sentence);
            self.enter_player(id, player);
        }
        Ok(format!("Added {added} to {room}, which now has {}.", counted(count, "entrant")))
    }

    fn remove_entrants(&mut self, room: Name, names: &[Name]) -> InstructionResult {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record().id;
        let mut entries = Vec::new();
        for name in names {
            let entry = tournament.entry_named(name).filter(|it| !it.is_removed);
            let missing = InstructionError::NotEntered { name: name.clone(), room: room.clone() };
            entries.push(entry.ok_or(missing)?.id);
        }
        for name in names {
            self.recent.hide_results_of(name);
        }
        for player in self.tournaments.change(id).remove(&entries, &mut self.out) {
            self.dismiss(player, Dismissal::Removed(room.clone()));
        }
        let entrants = counted(self.find_tournament(&room)?.entrants(), "entrant");
        let champion = self.describe_champion(id);
        Ok(format!(
            "Removed. Their games count for nobody, and {room} now has {entrants}.{champion}"
        ))
    }
}

/// The flag with which a student enters this room, as any shell will take it.
pub(crate) fn room_flag(room: &Name) -> String {
    let word = shell::quoted(room.as_str());
    // Without the `=`, such a word would be read as a flag.
    if room.as_str().starts_with('-') { format!("--room={word}") } else { format!("--room {word}") }
}

fn check_size(format: Format, count: usize, is_starting: bool) -> Result<(), InstructionError> {
    let (limit, games) = (format.max_entrants(), format.games_each(count) * count as u64 / 2);
    if count > limit {
        Err(InstructionError::TooManyEntrants { count, limit })
    } else if is_starting && games > MAX_GAMES {
        Err(InstructionError::TooManyGames { games })
    } else {
        Ok(())
    }
}
