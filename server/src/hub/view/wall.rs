//! The whole room, as the projector shows it. Nothing private may be added here: no address, and
//! no word of a room that is not a tournament.

use std::time::Duration;

use ttt_protocol::{Name, Snapshot, Standing};

use super::wall_layout::{WallLayout, WallPage};
use crate::hub::Hub;
use crate::hub::players::Place;
use crate::journal::{FinalTable, Format, Phase};

pub(in crate::hub) const TIME_A_PAGE: Duration = Duration::from_secs(8);
const ROWS_A_PAGE: usize = 30;
/// A final table takes turns with live games for this long.
const TABLE_SHARES_FOR: Duration = Duration::from_secs(10 * 60);
/// It fills an empty wall for this long, and so is gone by the next day's lab.
const TABLE_STAYS_FOR: Duration = Duration::from_secs(12 * 60 * 60);
const WAITING: usize = 12;
const RESULTS: usize = 6;
const TOURNAMENTS: usize = 3;
/// The tournaments at the side share this many rows.
const STANDINGS: usize = 10;

/// Every list is cut to what a screen can show, however full the server.
pub(crate) struct Wall {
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

pub(crate) enum MainArea {
    /// A board or a gap for each place in the grid.
    Boards(Vec<Option<Snapshot>>),
    Table(FinalTable),
}

pub(crate) struct WallTournament {
    pub room: Name,
    pub phase: Phase,
    pub entrants: usize,
    pub arena_left: Option<Duration>,
    pub standings: Vec<Standing>,
}

impl Hub {
    pub(crate) fn wall(&self, layout: &mut WallLayout) -> Wall {
        let live: Vec<_> = self.matches.iter().map(|live| &live.record).collect();
        let result_of = |id| self.recent.results.iter().find(|record| record.id == id).cloned();
        layout.update(&live, result_of, self.now());
        let boards: Vec<&WallPage> =
            layout.pages.iter().filter(|page| page.iter().any(Option::is_some)).collect();
        let table = self.final_table();
        let in_main = table.as_ref().filter(|(_, age)| live.is_empty() || *age < TABLE_SHARES_FOR);
        let rows = in_main.map_or(&[][..], |(table, _)| &table.standings);
        let table_pages = rows.len().div_ceil(ROWS_A_PAGE);
        let pages = (table_pages + boards.len()).max(1);
        // The pages start again when a tournament ends, so that its winner is shown first.
        let since =
            self.now() - self.recent.table.as_ref().map_or(Duration::ZERO, |it| it.noted_at);
        let page = (since.as_secs() / TIME_A_PAGE.as_secs()) as usize % pages;
        let main = match in_main {
            Some((table, _)) if page < table_pages => {
                let standings = rows
                    [page * rows.len() / table_pages..(page + 1) * rows.len() / table_pages]
                    .to_vec();
                MainArea::Table(FinalTable { id: table.id, room: table.room.clone(), standings })
            }
            _ => MainArea::Boards(
                boards.get(page - table_pages).map_or(Vec::new(), |it| self.boards(it)),
            ),
        };
        let mut tournaments = self.unfinished_tournaments();
        if let (Some((table, _)), MainArea::Boards(_)) = (table, &main) {
            let FinalTable { room, mut standings, .. } = table;
            let entrants = standings.len();
            standings.truncate(3);
            let phase = Phase::Finished;
            tournaments.push(WallTournament { room, phase, entrants, arena_left: None, standings });
        }
        let is_waiting =
            |place| matches!(place, Place::InQueue | Place::InRoom | Place::InTournament);
        let waiting = self.players.iter().filter(|(_, player)| is_waiting(player.place()));
        let waiting: Vec<&Name> = waiting.map(|(_, player)| &player.name).collect();
        Wall {
            main,
            live: live.len(),
            page: page + 1,
            pages,
            all_waiting: waiting.len(),
            waiting: waiting.into_iter().take(WAITING).cloned().collect(),
            results: self.recent.results.iter().take(RESULTS).map(|it| it.snapshot(None)).collect(),
            tournaments,
            has_history: self.matches.last_id() > 0,
        }
    }

    fn boards(&self, page: &WallPage) -> Vec<Option<Snapshot>> {
        let mut boards = Vec::new();
        for place in page {
            boards.push(place.as_ref().and_then(|tile| match &tile.result {
                Some((record, _)) => Some(record.snapshot(None)),
                None => Some(self.matches.get(tile.id)?.snapshot(None, &self.out)),
            }));
        }
        boards
    }

    /// The latest final table without its banned names, and its age.
    fn final_table(&self) -> Option<(FinalTable, Duration)> {
        let recent = self.recent.table.as_ref()?;
        let age = recent.age + (self.now() - recent.noted_at);
        let mut table = recent.table.clone();
        table.standings.retain(|line| !self.players.is_banned(&line.name));
        (age < TABLE_STAYS_FOR).then_some((table, age))
    }

    /// The newest ones.
    fn unfinished_tournaments(&self) -> Vec<WallTournament> {
        let shown: Vec<_> = self.tournaments.iter().rev().take(TOURNAMENTS).collect();
        let mut tournaments = Vec::new();
        for tournament in &shown {
            let record = &tournament.record;
            let top = tournament.scoreboard.standings().into_iter().take(STANDINGS / shown.len());
            tournaments.push(WallTournament {
                room: record.word.clone(),
                phase: record.phase,
                entrants: tournament.entrants(),
                arena_left: match record.format {
                    Format::Arena { left } if record.phase == Phase::Running => Some(left),
                    Format::Arena { .. } | Format::RoundRobin { .. } => None,
                },
                standings: top.map(|(_, standing)| standing).collect(),
            });
        }
        tournaments
    }
}
