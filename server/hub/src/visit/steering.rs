//! The instructor's commands for tournaments. Each is checked in full before anything changes.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use ttt_protocol::{Name, Shape};

use crate::hub::Hub;
use crate::ids::TournamentId;
use crate::instruction::{Done, InstructionError};
use crate::outgoing::{Dismissal, Notice};
use crate::players::Place;
use crate::records::{Format, Phase, TournamentRecord};
use crate::tournament::format::rules::Outlook;
use crate::tournament::lifecycle::Tournament;
use crate::tournament::scoreboard::Scoreboard;
use crate::tournament::shared::Event;

const MAX_GAMES: u64 = 1_000_000;

impl Hub {
    fn find_tournament(&self, room: &Name) -> Result<&Tournament, InstructionError> {
        self.tournaments.named(room).ok_or_else(|| InstructionError::UnknownRoom(room.clone()))
    }

    /// On a tournament that has not started, this changes the settings.
    pub(crate) fn open_tournament(
        &mut self,
        room: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> Result<Done, InstructionError> {
        let is_new = self.tournaments.named(&room).is_none();
        let id = match self.tournaments.named(&room) {
            Some(open) if open.has_started() => return Err(InstructionError::AlreadyStarted(room)),
            Some(open) => {
                check_entrants(format, open.entrants())?;
                let word = room.clone();
                let record =
                    TournamentRecord { word, format, shape, move_time, ..open.record().clone() };
                let id = record.id;
                self.tell_tournament(id, Event::Opened(record));
                id
            }
            None => self.add_tournament(room.clone(), format, shape, move_time),
        };
        // These gave its word before it was a tournament's.
        let mut waiting = Vec::new();
        for player in self.players.iter().filter(|player| player.asks_for_room(&room)) {
            if player.place != Place::AtTable && self.tournaments.of(player.id).is_none() {
                waiting.push((player.id, player.name.clone(), player.key));
            }
        }
        for (player, name, key) in waiting {
            if self.tournaments[id].may_enter(&name, key).is_ok() {
                self.enter(id, player);
                self.call_entrant(player);
            }
        }
        Ok(Done::Opened { room, is_new, entrants: self.tournaments[id].entrants(), format })
    }

    /// A new tournament, with no entrants.
    pub(crate) fn add_tournament(
        &mut self,
        word: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    ) -> TournamentId {
        let id = self.tournaments.unused_id();
        let (phase, draw) = (Phase::Open, Vec::new());
        let record = TournamentRecord { id, word, format, shape, move_time, phase, draw };
        self.tournaments.add(Tournament::new(
            record.clone(),
            Scoreboard::default(),
            &BTreeMap::new(),
            &[],
            self.settings.grace,
            &mut self.world.clock,
        ));
        self.tell_everyone();
        self.tell_tournament(id, Event::Opened(record));
        id
    }

    /// Opens a knockout, enters everyone who is here and in no other tournament, and starts it.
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
        let (mut newcomers, mut in_another, mut away) = (Vec::new(), Vec::new(), Vec::new());
        for player in self.players.iter() {
            if open.is_some_and(|open| open.entry_of(player.id).is_some()) {
                continue;
            }
            if !self.world.links.is_connected(player.id) {
                away.push(player.name.clone());
            } else if self.outlook_of(player.id).is_some_and(|outlook| outlook != Outlook::Out) {
                in_another.push(player.name.clone());
            } else {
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
        newcomers.retain(|&player| self.tournaments[id].entry_of(player).is_none());
        for player in newcomers {
            self.world.notify(player, Notice::Entered(room.clone()));
            self.enter(id, player);
        }
        self.start_tournament(room, in_another, away)
    }

    /// The two lists are for the answer.
    pub(crate) fn start_tournament(
        &mut self,
        room: Name,
        in_another: Vec<Name>,
        away: Vec<Name>,
    ) -> Result<Done, InstructionError> {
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
        // Each entrant learns who has entered, and then that it starts.
        let players = self.tournaments[id].players();
        self.tell_tournament(id, Event::Refresh);
        for &player in &players {
            self.tell(player);
        }
        self.tell_tournament(id, Event::Started { seed: self.rng.get_seed() });
        for player in players {
            if self.players[player].place != Place::InTournament {
                self.call_entrant(player);
            }
            self.players.note_change(player);
        }
        Ok(Done::Started { room, entrants, format, in_another, away })
    }

    pub(crate) fn stop_tournament(&mut self, room: Name) -> Result<Done, InstructionError> {
        let id = self.find_tournament(&room)?.record().id;
        self.tell_tournament(id, Event::Stopped);
        let Some(tournament) = self.tournaments.get(id) else { return Ok(Done::Cancelled(room)) };
        let mut games_left = 0;
        for match_id in tournament.live_matches() {
            if self.matches.get_mut(match_id).is_deserted(&self.world) {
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
            self.tell_tournament(id, Event::TakenBack(entry));
        }
        for player in players {
            self.world.notify(player, Notice::Entered(room.clone()));
            self.enter(id, player);
            self.call_entrant(player);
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
        let mut players = self.tournaments[id].players();
        self.tell_tournament(id, Event::Removed(&entries));
        self.end_games_of_removed_ais();
        for name in names {
            self.recent.hide_results_of(name);
        }
        players.retain(|&player| self.tournaments[id].entry_of(player).is_none());
        for player in players {
            self.dismiss(player, Dismissal::Removed(room.clone()));
        }
        let tournament = &self.tournaments[id];
        Ok(Done::Removed {
            names: names.to_vec(),
            room,
            entrants: tournament.entrants(),
            champion: tournament.champion(),
        })
    }
}

pub(super) fn check_entrants(format: Format, count: usize) -> Result<(), InstructionError> {
    let limit = format.max_entrants();
    if count > limit { Err(InstructionError::TooManyEntrants { count, limit }) } else { Ok(()) }
}

fn check_games(format: Format, entrants: usize) -> Result<(), InstructionError> {
    let games = format.games_in_all(entrants);
    if games > MAX_GAMES { Err(InstructionError::TooManyGames { games }) } else { Ok(()) }
}
