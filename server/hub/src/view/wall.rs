//! The whole room, as the projector shows it. Nothing private may be added here: no address, and
//! no word of a room that is not a tournament.

use std::time::Duration;

use ttt_protocol::{Name, Snapshot, Standing};

use super::wall_layout::{WallLayout, WallPage};
use crate::hub::Hub;
use crate::players::Place;
use crate::records::{Bracket, FinalTable, Phase, champion};

pub const TIME_A_PAGE: Duration = Duration::from_secs(8);
const ROWS_A_PAGE: usize = 30;
/// A final table takes turns with live games for this long.
const TABLE_SHARES_FOR: Duration = Duration::from_secs(10 * 60);
/// It fills an empty wall for this long, and so is gone by the next day's lab.
const TABLE_STAYS_FOR: Duration = Duration::from_secs(12 * 60 * 60);
const ROUNDS: usize = 6;
const WAITING: usize = 12;
const RESULTS: usize = 6;
const TOURNAMENTS: usize = 3;
/// The tournaments at the side share this many rows.
const STANDINGS: usize = 10;

/// Every list is cut to what a screen can show, however full the server.
pub struct Wall {
    pub main: MainArea,
    pub live: usize,
    /// Counted from 1.
    pub page: usize,
    pub pages: usize,
    pub waiting: Vec<Name>,
    pub all_waiting: usize,
    pub results: Vec<Snapshot>,
    pub tournaments: Vec<WallTournament>,
    /// Whether any game has been played on this server.
    pub has_history: bool,
}

pub enum MainArea {
    /// A board or a gap for each place in the grid.
    Boards(Vec<Option<Snapshot>>),
    Table(Name, Vec<Standing>),
    Bracket(WallBracket),
}

pub struct WallBracket {
    pub room: Name,
    pub rounds: Bracket,
    /// The knockout is over, and nobody has won it.
    pub has_no_champion: bool,
}

pub struct WallTournament {
    pub room: Name,
    pub phase: Phase,
    pub takes_entrants: bool,
    pub entrants: usize,
    pub arena_left: Option<Duration>,
    pub standings: Vec<Standing>,
    /// The first few of the entrants for whom it waits during an outage.
    pub awaited: Vec<Name>,
    pub all_awaited: usize,
}

impl Hub {
    pub fn wall(&self, layout: &mut WallLayout) -> Wall {
        let live: Vec<_> = self.matches.iter().map(|live| live.record()).collect();
        let result_of = |id| self.recent.results().find(|record| record.id == id).cloned();
        layout.update(&live, result_of, self.now());
        let boards: Vec<&WallPage> =
            layout.pages.iter().filter(|page| page.iter().any(Option::is_some)).collect();
        let table = self.final_table();
        let mut pages = self.pages_without_boards(table.as_ref(), live.is_empty());
        // The pages start again when a tournament ends, so that its winner is shown first.
        let since =
            self.now() - self.recent.table().map_or(Duration::ZERO, |recent| recent.noted_at);
        let count = (pages.len() + boards.len()).max(1);
        let page = (since.as_secs() / TIME_A_PAGE.as_secs()) as usize % count;
        let main = match page.checked_sub(pages.len()) {
            None => pages.swap_remove(page),
            Some(number) => {
                MainArea::Boards(boards.get(number).map_or(Vec::new(), |page| self.boards(page)))
            }
        };
        let mut tournaments = self.unfinished_tournaments();
        if let Some((last, _)) = table
            && !matches!(main, MainArea::Table(..))
        {
            tournaments.push(WallTournament {
                room: last.room,
                phase: Phase::Finished,
                takes_entrants: false,
                entrants: last.standings.len(),
                arena_left: None,
                standings: last.standings.into_iter().take(3).collect(),
                awaited: Vec::new(),
                all_awaited: 0,
            });
        }
        let is_waiting =
            |place| matches!(place, Place::InQueue | Place::InRoom | Place::InTournament);
        let waiting = self.players.iter().filter(|player| is_waiting(player.place));
        let waiting: Vec<&Name> = waiting.map(|player| &player.name).collect();
        Wall {
            main,
            live: live.len(),
            page: page + 1,
            pages: count,
            all_waiting: waiting.len(),
            waiting: waiting.into_iter().take(WAITING).cloned().collect(),
            results: self
                .recent
                .results()
                .take(RESULTS)
                .map(|record| record.snapshot(None))
                .collect(),
            tournaments,
            has_history: self.matches.last_id().0 > 0,
        }
    }

    /// The bracket of a knockout under way, or else the last tournament's bracket or table.
    fn pages_without_boards(
        &self,
        last: Option<&(FinalTable, Duration)>,
        is_empty: bool,
    ) -> Vec<MainArea> {
        let running =
            self.tournaments.iter().rfind(|tournament| !tournament.record().draw.is_empty());
        if let Some(knockout) = running {
            return vec![MainArea::Bracket(
                self.bracket(&knockout.record().word, knockout.bracket()),
            )];
        }
        let Some((table, _)) = last.filter(|(_, age)| is_empty || *age < TABLE_SHARES_FOR) else {
            return Vec::new();
        };
        if !table.bracket.is_empty() {
            let mut bracket = self.bracket(&table.room, table.bracket.clone());
            bracket.has_no_champion = champion(&table.bracket).is_none();
            return vec![MainArea::Bracket(bracket)];
        }
        let rows = table.standings.len();
        let count = rows.div_ceil(ROWS_A_PAGE);
        let page = |number: usize| {
            let lines = &table.standings[number * rows / count..(number + 1) * rows / count];
            MainArea::Table(table.room.clone(), lines.to_vec())
        };
        (0..count).map(page).collect()
    }

    /// Only its last rounds fit. A banned name is left out.
    fn bracket(&self, room: &Name, mut rounds: Bracket) -> WallBracket {
        rounds.drain(..rounds.len().saturating_sub(ROUNDS));
        for pairing in rounds.iter_mut().flatten() {
            for side in [&mut pairing.a, &mut pairing.b, &mut pairing.winner] {
                side.take_if(|name| self.players.is_banned(name));
            }
        }
        WallBracket { room: room.clone(), rounds, has_no_champion: false }
    }

    fn boards(&self, page: &WallPage) -> Vec<Option<Snapshot>> {
        let mut boards = Vec::new();
        for place in page {
            boards.push(place.as_ref().and_then(|tile| match &tile.result {
                Some((record, _)) => Some(record.snapshot(None)),
                None => Some(self.matches.get(tile.id)?.snapshot(None, &self.world)),
            }));
        }
        boards
    }

    /// The latest final table without its banned names, and its age. A new tournament ends it.
    fn final_table(&self) -> Option<(FinalTable, Duration)> {
        let recent = self.recent.table()?;
        let age = recent.age + (self.now() - recent.noted_at);
        let mut table = recent.table.clone();
        table.standings.retain(|line| !self.players.is_banned(&line.name));
        let mut records = self.tournaments.iter().map(|tournament| tournament.record());
        let is_replaced = records.any(|record| record.id > table.id && record.phase != Phase::Open);
        if age < TABLE_STAYS_FOR && !is_replaced { Some((table, age)) } else { None }
    }

    /// The newest ones.
    fn unfinished_tournaments(&self) -> Vec<WallTournament> {
        let shown: Vec<_> = self.tournaments.iter().rev().take(TOURNAMENTS).collect();
        let mut tournaments = Vec::new();
        for tournament in &shown {
            let record = tournament.record();
            // A knockout's bracket says more than its ranks do.
            let rows = if record.draw.is_empty() { STANDINGS / shown.len() } else { 0 };
            let lines = tournament.standings().into_iter().take(rows);
            let awaited = tournament.awaited(&self.world);
            tournaments.push(WallTournament {
                room: record.word.clone(),
                phase: record.phase,
                takes_entrants: tournament.takes_entrants(),
                entrants: tournament.entrants(),
                arena_left: tournament.time_left(),
                standings: lines.map(|(_, line)| line).collect(),
                all_awaited: awaited.len(),
                awaited: awaited.into_iter().take(WAITING).collect(),
            });
        }
        tournaments
    }
}
