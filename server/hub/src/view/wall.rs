//! The whole room, as the projector shows it. Nothing private may be added here: no address, and
//! no word of a room that is not a tournament.

use std::time::Duration;

use ttt_protocol::{Announcement, Name, Snapshot, Standing};

use super::wall_bracket::WallBracket;
use super::wall_layout::{WallLayout, WallPage};
use crate::classroom::view::ClassTotals;
use crate::hub::Hub;
use crate::players::Place;
use crate::records::{FinalTable, Phase};
use crate::tournament::format::rules::Outlook;

pub const TIME_A_PAGE: Duration = Duration::from_secs(8);
const ROWS_A_PAGE: usize = 30;
/// A final table takes turns with live games for this long.
const TABLE_SHARES_FOR: Duration = Duration::from_secs(10 * 60);
/// It fills an empty wall for this long, and so is gone by the next day's lab.
const TABLE_STAYS_FOR: Duration = Duration::from_secs(12 * 60 * 60);
const WAITING: usize = 12;
const RESULTS: usize = 6;
const TOURNAMENTS: usize = 3;
/// A table at the side has at most this many rows.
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
    pub announcements: Vec<Announcement>,
    /// The latest tournament's word, and its only winner.
    pub champion: Option<(Name, Name)>,
}

pub enum MainArea {
    /// A board or a gap for each place in the grid.
    Boards(Vec<Option<Snapshot>>),
    Table(Name, Vec<Standing>),
    Bracket(WallBracket),
    /// How far the class is with its assignment.
    Class(ClassTotals),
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
    /// The pages take turns, unless there is a `held_page`, whose number counts from 1.
    pub fn wall(&self, layout: &mut WallLayout, held_page: Option<usize>) -> Wall {
        let live: Vec<_> = self.matches.iter().map(|live| live.record()).collect();
        let result_of = |id| self.recent.results().find(|record| record.id == id).cloned();
        layout.update(&live, result_of, self.now(), self.is_paused());
        let boards: Vec<&WallPage> =
            layout.pages.iter().filter(|page| page.iter().any(Option::is_some)).collect();
        let mut table = self.final_table();
        let champion = self.latest_champion();
        if self.recent.table().is_some_and(|recent| recent.is_replaced) {
            table = None;
        }
        let is_empty = live.is_empty() && self.classroom.is_none();
        let mut pages = self.pages_without_boards(table.as_ref(), is_empty);
        if pages.is_empty() {
            pages.extend(self.class_at_work().map(MainArea::Class));
        }
        // The pages start again when a tournament ends, so that its winner is shown first.
        let since =
            self.real_now() - self.recent.table().map_or(Duration::ZERO, |recent| recent.noted_at);
        let count = (pages.len() + boards.len()).max(1);
        let page = match held_page {
            Some(held) => held.clamp(1, count) - 1,
            None => (since.as_secs() / TIME_A_PAGE.as_secs()) as usize % count,
        };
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
                standings: whole_ranks(last.standings),
                awaited: Vec::new(),
                all_awaited: 0,
            });
        }
        let waiting = self.players.iter().filter(|player| match player.place {
            Place::InQueue | Place::InRoom => true,
            Place::InTournament => {
                matches!(self.outlook_of(player.id), Some(Outlook::MustPlay | Outlook::MayPlay))
            }
            _ => false,
        });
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
            announcements: self.announcements.all(),
            champion,
        }
    }

    /// The class's progress, until a tournament starts or half of the class plays.
    fn class_at_work(&self) -> Option<ClassTotals> {
        let totals = self.classroom.as_ref()?.totals(self.world.date());
        let playing: usize = self.matches.iter().map(|live| live.people().count()).sum();
        let has_tournament = self.tournaments.iter().any(|own| own.has_started());
        let are_most_playing = playing > 0 && 2 * playing >= totals.students;
        (!has_tournament && !are_most_playing).then_some(totals)
    }

    /// The last tournament's bracket or table, and then the bracket of each knockout under way.
    fn pages_without_boards(
        &self,
        last: Option<&(FinalTable, Duration)>,
        is_empty: bool,
    ) -> Vec<MainArea> {
        let running = self.running_brackets();
        let mut pages = match last {
            Some((table, age)) if *age < TABLE_SHARES_FOR || (is_empty && running.is_empty()) => {
                self.pages_of(table)
            }
            _ => Vec::new(),
        };
        pages.extend(running.into_iter().map(MainArea::Bracket));
        pages
    }

    fn pages_of(&self, table: &FinalTable) -> Vec<MainArea> {
        if !table.bracket.is_empty() {
            return vec![MainArea::Bracket(self.final_bracket(table))];
        }
        let rows = table.standings.len();
        let count = rows.div_ceil(ROWS_A_PAGE);
        let page = |number: usize| {
            let lines = &table.standings[number * rows / count..(number + 1) * rows / count];
            MainArea::Table(table.room.clone(), lines.to_vec())
        };
        (0..count).map(page).collect()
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

    /// The latest final table without its banned names, and its age.
    fn final_table(&self) -> Option<(FinalTable, Duration)> {
        let recent = self.recent.table()?;
        let age = recent.age + (self.real_now() - recent.noted_at);
        let mut table = recent.table.clone();
        table.standings.retain(|line| !self.players.is_banned(&line.name));
        if age < TABLE_STAYS_FOR { Some((table, age)) } else { None }
    }

    /// The latest tournament's word and its only winner. A ban hides a name, and crowns nobody else.
    pub(super) fn latest_champion(&self) -> Option<(Name, Name)> {
        let recent = self.recent.table()?;
        if recent.is_replaced || recent.age + (self.real_now() - recent.noted_at) >= TABLE_STAYS_FOR
        {
            return None;
        }
        let table = &recent.table;
        let firsts: Vec<&Standing> = table.standings.iter().filter(|line| line.rank == 1).collect();
        match firsts[..] {
            [only] if !self.players.is_banned(&only.name) => {
                Some((table.room.clone(), only.name.clone()))
            }
            _ => None,
        }
    }

    /// The newest ones.
    fn unfinished_tournaments(&self) -> Vec<WallTournament> {
        let shown: Vec<_> = self.tournaments.iter().rev().take(TOURNAMENTS).collect();
        let mut tournaments = Vec::new();
        for tournament in &shown {
            let record = tournament.record();
            // A knockout's bracket says more than its ranks do.
            let mut standings = Vec::new();
            if record.draw.is_empty() {
                standings.extend(tournament.standings().into_iter().map(|(_, line)| line));
            }
            let awaited = tournament.awaited();
            tournaments.push(WallTournament {
                room: record.word.clone(),
                phase: record.phase,
                takes_entrants: tournament.takes_entrants(),
                entrants: tournament.entrants(),
                arena_left: tournament.time_left(),
                standings: whole_ranks(standings),
                all_awaited: awaited.len(),
                awaited: awaited.into_iter().take(WAITING).collect(),
            });
        }
        tournaments
    }
}

/// The top of a table. Those who share a rank are all shown, or none of them is.
fn whole_ranks(mut standings: Vec<Standing>) -> Vec<Standing> {
    if let Some(rank_left_out) = standings.get(STANDINGS).map(|line| line.rank) {
        standings.retain(|line| line.rank < rank_left_out);
    }
    standings
}
