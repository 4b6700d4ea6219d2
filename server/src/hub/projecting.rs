//! Gathers what the projector shows.

use std::time::Duration;

use ttt_protocol::{Name, Standing};

use super::Hub;
use super::state::players::Activity;
use crate::record::Phase;
use crate::wall::{Wall, WallTournament};

pub(super) const MATCHES_A_PAGE: usize = 40;
pub(super) const TIME_A_PAGE: Duration = Duration::from_secs(8);
const WAITING: usize = 12;
const TOURNAMENTS: usize = 3;
/// Shared among the tournaments shown.
const STANDINGS: usize = 10;

impl Hub {
    pub(crate) fn wall(&self) -> Wall {
        let pages = self.live.len().div_ceil(MATCHES_A_PAGE).max(1);
        let page = (self.deadlines.now().as_secs() / TIME_A_PAGE.as_secs()) as usize % pages;
        let shown = self.live.keys().skip(page * MATCHES_A_PAGE).take(MATCHES_A_PAGE);
        let waiting =
            self.players.iter().filter(|(_, player)| player.activity == Activity::Waiting);
        let waiting: Vec<_> = waiting.map(|(_, player)| &player.name).collect();
        Wall {
            matches: shown.map(|&id| self.snapshot(id, None)).collect(),
            live: self.live.len(),
            page,
            pages,
            all_waiting: waiting.len(),
            waiting: waiting.into_iter().take(WAITING).cloned().collect(),
            results: self.recent.results.iter().map(|record| record.snapshot(None)).collect(),
            tournaments: self.tournaments_to_project(),
        }
    }

    /// The newest unfinished ones, or else the last to finish.
    fn tournaments_to_project(&self) -> Vec<WallTournament> {
        let rows = STANDINGS / self.tournaments.len().clamp(1, TOURNAMENTS);
        let project = |room: &Name, phase, table: &[Standing]| WallTournament {
            room: room.clone(),
            phase,
            entrants: table.len(),
            standings: table.iter().take(rows).cloned().collect(),
        };
        let unfinished = self.tournaments.values().rev().take(TOURNAMENTS).map(|tournament| {
            let phase = if tournament.record.phase == Phase::Open { "open" } else { "running" };
            project(&tournament.record.word, phase, &tournament.scoreboard.table())
        });
        let finished = self.recent.final_table.iter().filter(|_| self.tournaments.is_empty());
        unfinished.chain(finished.map(|(room, table)| project(room, "finished", table))).collect()
    }
}
