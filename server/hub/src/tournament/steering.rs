//! The instructor's commands for tournaments. Each is checked in full before anything changes.

use std::collections::HashSet;
use std::time::Duration;

use ttt_protocol::{Name, Shape};

use super::format::rules::Outlook;
use super::lifecycle::Tournament;
use super::scoreboard::Scoreboard;
use crate::hub::{Hub, Step};
use crate::ids::{PlayerId, TournamentId};
use crate::instruction::{Done, InstructionError};
use crate::outgoing::{Dismissal, Notice};
use crate::players::Place;
use crate::records::{Format, Phase, TournamentRecord, champion};

const MAX_GAMES: u64 = 1_000_000;

impl Hub {
    fn find_tournament(&self, room: &Name) -> Result<&Tournament, InstructionError> {
        self.tournaments.named(room).ok_or_else(|| InstructionError::UnknownRoom(room.clone()))
    }

    pub(crate) fn champion_of(&self, id: TournamentId) -> Option<Name> {
        champion(&self.tournaments.get(id)?.bracket()).cloned()
    }

    /// On a tournament that has not started, this changes the settings.
    pub(crate) fn open_tournament(
        &mut self,
        room: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> Result<Done, InstructionError> {
        let mut record = TournamentRecord {
            id: self.tournaments.unused_id(),
            word: room.clone(),
            format,
            shape,
            move_time,
            phase: Phase::Open,
            draw: Vec::new(),
        };
        let is_new = self.tournaments.named(&room).is_none();
        if let Some(open) = self.tournaments.named(&room) {
            if open.record().phase != Phase::Open {
                return Err(InstructionError::AlreadyStarted(room));
            }
            check_entrants(format, open.entrants())?;
            record.id = open.record().id;
        } else {
            self.tournaments.add(Tournament::new(
                record.clone(),
                Scoreboard::default(),
                self.settings.grace,
            ));
        }
        let id = record.id;
        self.tournaments.change(id).change_settings(record, &mut self.world);
        for player in self.players_who_ask_for(&room) {
            if self.find_tournament(&room)?.may_enter(&self.players[player]).is_ok() {
                self.enter_and_call(id, player);
            }
        }
        let entrants = self.find_tournament(&room)?.entrants();
        Ok(Done::Opened { room, is_new, entrants, format })
    }

    /// Those who gave this word before it was a tournament's, and are in no other.
    fn players_who_ask_for(&self, room: &Name) -> Vec<PlayerId> {
        let mut found = Vec::new();
        for player in self.players.iter() {
            if player.asks_for_room(room)
                && player.place != Place::AtTable
                && self.tournaments.of(player.id).is_none()
            {
                found.push(player.id);
            }
        }
        found
    }

    pub(crate) fn names_in_no_tournament(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for player in self.players.iter() {
            if self.world.links.is_connected(player.id) && self.tournaments.of(player.id).is_none()
            {
                names.push(player.name.clone());
            }
        }
        names
    }

    fn enter_and_call(&mut self, id: TournamentId, player: PlayerId) {
        self.enter(id, player);
        self.call_entrant(player);
        self.steps.push_back(Step::FindGame(player));
    }

    /// Opens a knockout, enters everyone whom no other tournament needs, and starts it.
    pub(crate) fn hold_knockout(
        &mut self,
        room: Name,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> Result<Done, InstructionError> {
        let open = self.tournaments.named(&room);
        if open.is_some_and(|open| open.record().phase != Phase::Open) {
            return Err(InstructionError::AlreadyStarted(room));
        }
        if let Some(record) = open.map(Tournament::record)
            && (record.shape != shape || record.move_time != move_time)
        {
            return Err(InstructionError::OpenWithOtherGames(room));
        }
        let mut newcomers = Vec::new();
        for player in self.players.iter() {
            let has_entered = open.is_some_and(|open| open.entry_of(player.id).is_some());
            let is_here = self.world.links.is_connected(player.id);
            if is_here && !has_entered && !self.is_in_running_tournament(player.id) {
                newcomers.push(player.id);
            }
        }
        let entrants = newcomers.len() + open.map_or(0, Tournament::entrants);
        if entrants < 2 {
            return Err(InstructionError::TooFewForKnockout(entrants));
        }
        check_entrants(Format::Knockout, entrants)?;

        self.open_tournament(room.clone(), Format::Knockout, shape, move_time)?;
        let id = self.find_tournament(&room)?.record().id;
        // Opening it has entered those who had asked for its word.
        newcomers.retain(|&player| {
            self.tournaments.get(id).is_some_and(|own| own.entry_of(player).is_none())
        });
        for &player in &newcomers {
            self.world.notify(player, Notice::Entered(room.clone()));
            self.enter(id, player);
        }
        for player in newcomers {
            self.call_entrant(player);
            self.steps.push_back(Step::FindGame(player));
        }
        self.start_tournament(room)
    }

    /// Someone who has been knocked out is free again.
    fn is_in_running_tournament(&self, player: PlayerId) -> bool {
        self.tournaments.of(player).is_some_and(|(tournament, entry)| {
            tournament.record().phase != Phase::Open && tournament.outlook(entry) != Outlook::Out
        })
    }

    pub(crate) fn start_tournament(&mut self, room: Name) -> Result<Done, InstructionError> {
        let tournament = self.find_tournament(&room)?;
        let TournamentRecord { id, format, phase, .. } = *tournament.record();
        let entrants = tournament.entrants();
        if phase != Phase::Open {
            return Err(InstructionError::AlreadyStarted(room));
        }
        if entrants < 2 {
            return Err(InstructionError::TooFew { room, count: entrants });
        }
        check_games(format, entrants)?;
        let room = tournament.record().word.clone();
        self.recent.note_tournament_start();
        self.tournaments.change(id).start(self.rng.get_seed(), &mut self.world);
        for player in self.tournaments.change(id).players() {
            if self.players[player].place != Place::InTournament {
                self.call_entrant(player);
                self.steps.push_back(Step::FindGame(player));
            }
            self.players.note_change(player);
        }
        Ok(Done::Started { room, entrants, format })
    }

    pub(crate) fn stop_tournament(&mut self, room: Name) -> Result<Done, InstructionError> {
        let TournamentRecord { id, phase, .. } = *self.find_tournament(&room)?.record();
        if phase == Phase::Open {
            self.end_tournament(id);
            return Ok(Done::Cancelled(room));
        }
        self.tournaments.change(id).set_phase(Phase::Closing, &mut self.world);
        let mut games_left = 0;
        for match_id in self.tournaments.change(id).live_matches() {
            if self.matches.change(match_id).is_deserted(&self.world) {
                self.end_by_absence(match_id, None);
            } else {
                games_left += 1;
            }
        }
        Ok(Done::Stopped { room, games_left })
    }

    /// A removed entrant can be added while they are away.
    pub(crate) fn add_entrants(
        &mut self,
        room: Name,
        mut names: Vec<Name>,
    ) -> Result<Done, InstructionError> {
        let tournament = self.find_tournament(&room)?;
        let TournamentRecord { id, format, phase, .. } = *tournament.record();
        if phase == Phase::Closing {
            return Err(InstructionError::Ending(room));
        }
        if !tournament.record().draw.is_empty() {
            return Err(InstructionError::DrawIsMade(room));
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.folded()));
        let mut players = Vec::new();
        let mut absent = Vec::new();
        let mut entrants = tournament.entrants();
        for name in names {
            let entry = tournament.entry_named(&name);
            if entry.is_none_or(|entry| entry.is_removed) {
                entrants += 1;
            }
            if let Some(entry) = entry
                && entry.is_removed
                && self.players.named(&name).is_none()
            {
                absent.push(entry.id);
                continue;
            }
            let player = self.find_player(&name)?;
            match self.tournaments.of(player) {
                Some((other, _)) if other.record().id != id => {
                    return Err(InstructionError::InAnother {
                        name,
                        room: other.record().word.clone(),
                    });
                }
                Some(_) => {}
                None => players.push(player),
            }
        }
        check_entrants(format, entrants)?;
        if phase == Phase::Running {
            check_games(format, entrants)?;
        }
        let added = players.len() + absent.len();
        for entry in absent {
            self.tournaments.change(id).take_back(entry, &mut self.world);
        }
        for player in players {
            self.world.notify(player, Notice::Entered(room.clone()));
            self.enter_and_call(id, player);
        }
        Ok(Done::Added { room, added, entrants })
    }

    pub(crate) fn remove_entrants(
        &mut self,
        room: Name,
        names: &[Name],
    ) -> Result<Done, InstructionError> {
        let tournament = self.find_tournament(&room)?;
        let id = tournament.record().id;
        let mut entries = Vec::new();
        for name in names {
            match tournament.entry_named(name) {
                Some(entry) if !entry.is_removed => entries.push(entry.id),
                _ => {
                    let nearest = self
                        .players
                        .nearest_name(name, |player| tournament.entry_of(player).is_some());
                    return Err(InstructionError::NotEntered { name: name.clone(), room, nearest });
                }
            }
        }
        for name in names {
            self.recent.hide_results_of(name);
        }
        for player in self.tournaments.change(id).remove(&entries, &mut self.world) {
            self.dismiss(player, Dismissal::Removed(room.clone()));
        }
        let entrants = self.find_tournament(&room)?.entrants();
        Ok(Done::Removed { room, entrants, champion: self.champion_of(id) })
    }

    /// Returns the tournaments that had the name.
    pub(crate) fn remove_from_every_tournament(&mut self, name: &Name) -> Vec<TournamentId> {
        let mut entries = Vec::new();
        for tournament in self.tournaments.iter() {
            if let Some(entry) = tournament.entry_named(name) {
                entries.push((tournament.record().id, entry.id));
            }
        }
        for &(id, entry) in &entries {
            self.tournaments.change(id).remove(&[entry], &mut self.world);
        }
        entries.into_iter().map(|(id, _)| id).collect()
    }
}

fn check_entrants(format: Format, count: usize) -> Result<(), InstructionError> {
    let limit = format.max_entrants();
    if count > limit { Err(InstructionError::TooManyEntrants { count, limit }) } else { Ok(()) }
}

fn check_games(format: Format, entrants: usize) -> Result<(), InstructionError> {
    let games = format.games_in_all(entrants);
    if games > MAX_GAMES { Err(InstructionError::TooManyGames { games }) } else { Ok(()) }
}
