//! Gives each board a place on the wall, and keeps it there. This state belongs to the wall, so
//! the hub keeps nothing for a wall that nobody has open.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;

use crate::ids::{MatchId, Time};
use crate::records::{MatchRecord, SeatRecord};

pub const TIME_TO_SHOW_A_RESULT: Duration = Duration::from_secs(4);
/// Recorded AIs play so quickly that the wall would otherwise show little but results.
const TIME_TO_SHOW_THEIR_RESULT: Duration = Duration::from_secs(1);
/// With more on a page, the names could not be read from the back of a room.
const MAX_PLACES: usize = 30;
/// A page's grid changes in a few large steps, because each step moves every board.
const GRIDS: [usize; 7] = [1, 2, 4, 6, 12, 20, MAX_PLACES];
/// Pages are joined only when they would be well short of full, so that they do not split again.
const PLACES_AFTER_JOINING: usize = 24;

#[derive(Clone)]
pub(super) struct Tile {
    pub id: MatchId,
    /// The finished match, and when it leaves the wall.
    pub result: Option<(Arc<MatchRecord>, Time)>,
}

pub(super) type WallPage = Vec<Option<Tile>>;

#[derive(Default)]
pub struct WallLayout {
    pub(super) pages: Vec<WallPage>,
}

impl WallLayout {
    /// `result_of` finds a finished match that may be shown.
    pub(super) fn update(
        &mut self,
        live: &[&MatchRecord],
        result_of: impl Fn(MatchId) -> Option<Arc<MatchRecord>>,
        now: Time,
        is_paused: bool,
    ) {
        let mut unplaced: HashSet<MatchId> = live.iter().map(|record| record.id).collect();
        let mut at_results: HashSet<String> = HashSet::default();
        for place in self.pages.iter_mut().flatten() {
            let Some(tile) = place else { continue };
            if unplaced.remove(&tile.id) {
                continue;
            }
            let until = |record: &MatchRecord| match &tile.result {
                Some((_, until)) => *until,
                None if record.seats.iter().all(SeatRecord::is_recorded) => {
                    now + TIME_TO_SHOW_THEIR_RESULT
                }
                None => now + TIME_TO_SHOW_A_RESULT,
            };
            match result_of(tile.id).map(|record| (until(&record), record)) {
                Some((until, record)) if now < until => {
                    at_results.extend(players_of(&record));
                    tile.result = Some((record, until));
                }
                _ => *place = None,
            }
        }
        // A player's next game waits for their last to leave, so that the grid need not grow. In
        // a pause nothing leaves.
        if is_paused {
            at_results.clear();
        }
        let must_wait =
            |record: &MatchRecord| players_of(record).any(|name| at_results.contains(&name));
        let new = live.iter().filter(|record| unplaced.contains(&record.id) && !must_wait(record));
        self.place(new.map(|record| Tile { id: record.id, result: None }).collect());
        self.pages.iter_mut().for_each(shrink);
    }

    fn place(&mut self, mut new: Vec<Tile>) {
        let mut filled: Vec<usize> =
            self.pages.iter().map(|page| page.iter().flatten().count()).collect();
        let count = filled.iter().sum::<usize>() + new.len();
        let needed = count.div_ceil(MAX_PLACES);
        if needed > self.pages.len() || count.div_ceil(PLACES_AFTER_JOINING) < self.pages.len() {
            let placed = std::mem::take(&mut self.pages).into_iter().flatten().flatten();
            new = placed.chain(new).collect();
            self.pages = vec![Vec::new(); needed];
            filled = vec![0; needed];
        }
        for tile in new {
            let Some(emptiest) = (0..filled.len()).min_by_key(|&page| filled[page]) else { return };
            filled[emptiest] += 1;
            let page = &mut self.pages[emptiest];
            page.resize(page.len().max(grid_for(filled[emptiest])), None);
            if let Some(place) = page.iter_mut().find(|place| place.is_none()) {
                *place = Some(tile);
            }
        }
    }
}

/// The names of those who can have only one such game at a time.
fn players_of(record: &MatchRecord) -> impl Iterator<Item = String> {
    let seats =
        record.seats.iter().filter(|seat| seat.key.is_some() || record.tournament.is_some());
    seats.map(|seat| seat.name.to_string())
}

fn grid_for(boards: usize) -> usize {
    GRIDS.into_iter().find(|&grid| grid >= boards).unwrap_or(MAX_PLACES)
}

/// A grid shrinks only once it is half empty, so that it does not grow again at once.
fn shrink(page: &mut WallPage) {
    let boards = page.iter().flatten().count();
    if 2 * boards <= page.len() {
        page.retain(Option::is_some);
        page.resize(grid_for(boards), None);
    }
}
