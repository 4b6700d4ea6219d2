//! A knockout's bracket on the wall, and the games that can be opened from it.

use std::collections::HashMap;
use std::sync::Arc;

use ttt_protocol::{Mark, Name, Snapshot};

use crate::hub::Hub;
use crate::ids::{MatchId, TournamentId};
use crate::records::{Bracket, FinalTable, MatchRecord, Pairing, Phase, TournamentRecord};

/// Only this many of the last rounds are shown.
const ROUNDS: usize = 6;
/// It stands for a banned name. A gap would say that nobody had played or won there.
const HIDDEN: &str = "(name hidden)";

pub struct WallBracket {
    pub room: Name,
    pub phase: Phase,
    /// The number of the first round that is shown, from 1.
    pub first_round: usize,
    pub rounds: Vec<Vec<WallPairing>>,
}

/// A banned name is hidden.
pub struct WallPairing {
    pub pairing: Pairing<Name>,
    /// The first side's, and the second's. A win is two, and a tie one.
    pub half_points: [u32; 2],
    /// Oldest first.
    pub games: Vec<MatchId>,
    pub is_playing: bool,
}

/// One game that fills the wall.
pub struct EnlargedGame {
    pub snapshot: Snapshot,
    /// The bracket that has it, if it belongs to a knockout.
    pub bracket: Option<WallBracket>,
}

impl Hub {
    /// The bracket of each knockout that is under way.
    pub(super) fn running_brackets(&self) -> Vec<WallBracket> {
        let mut brackets = Vec::new();
        for tournament in self.tournaments.iter() {
            let TournamentRecord { id, word, phase, draw, .. } = tournament.record();
            if !draw.is_empty() {
                let games = tournament.games();
                brackets.push(self.wall_bracket(*id, word, *phase, tournament.bracket(), games));
            }
        }
        brackets
    }

    pub(super) fn final_bracket(&self, table: &FinalTable) -> WallBracket {
        let FinalTable { id, room, bracket, games, .. } = table;
        self.wall_bracket(*id, room, Phase::Finished, bracket.clone(), games)
    }

    fn wall_bracket(
        &self,
        id: TournamentId,
        room: &Name,
        phase: Phase,
        bracket: Bracket,
        finished: &[Arc<MatchRecord>],
    ) -> WallBracket {
        let live = self
            .matches
            .iter()
            .map(|live| live.record())
            .filter(|game| game.tournament == Some(id));
        let mut games_of: HashMap<&str, Vec<&MatchRecord>> = HashMap::new();
        for game in finished.iter().map(Arc::as_ref).chain(live) {
            for seat in &game.seats {
                games_of.entry(seat.name.as_str()).or_default().push(game);
            }
        }
        let hidden = bracket.len().saturating_sub(ROUNDS);
        let mut rounds = Vec::new();
        for round in bracket.into_iter().skip(hidden) {
            let mut shown = Vec::new();
            for pairing in round {
                let games = pairing.a.as_ref().and_then(|name| games_of.get(name.as_str()));
                shown.push(self.wall_pairing(pairing, games.map_or(&[], Vec::as_slice)));
            }
            rounds.push(shown);
        }
        WallBracket { room: room.clone(), phase, first_round: hidden + 1, rounds }
    }

    /// `games` are all those of the pairing's first side.
    fn wall_pairing(&self, pairing: Pairing<Name>, games: &[&MatchRecord]) -> WallPairing {
        let mut shown =
            WallPairing { pairing, half_points: [0; 2], games: Vec::new(), is_playing: false };
        for game in games {
            let is_b = |&side: &Mark| Some(&game.seats[side].name) == shown.pairing.b.as_ref();
            let Some(b) = Mark::BOTH.into_iter().find(is_b) else { continue };
            match game.ending {
                None => shown.is_playing = true,
                Some(ending) if ending.is_tie() => {
                    shown.half_points = shown.half_points.map(|sum| sum + 1)
                }
                Some(ending) if ending.winner == Some(b) => shown.half_points[1] += 2,
                Some(ending) if ending.winner.is_some() => shown.half_points[0] += 2,
                Some(_) => {}
            }
            if self.may_show(game) {
                shown.games.push(game.id);
            }
        }
        let Pairing { a, b, winner, .. } = &mut shown.pairing;
        for side in [a, b, winner] {
            if side.as_ref().is_some_and(|name| self.players.is_banned(name)) {
                *side = HIDDEN.parse().ok();
            }
        }
        shown
    }

    fn may_show(&self, game: &MatchRecord) -> bool {
        game.seats.iter().all(|seat| !self.players.is_banned(&seat.name))
    }

    /// A game that someone has enlarged on the wall: one that is live, recent, or of a bracket.
    pub fn enlarged_game(&self, id: MatchId) -> Option<EnlargedGame> {
        let live = self.matches.get(id).map(|live| live.record());
        let running = self.tournaments.iter().flat_map(|tournament| tournament.games());
        let last = self.recent.table().into_iter().flat_map(|recent| &recent.table.games);
        let mut finished = self.recent.results().chain(running).chain(last).map(Arc::as_ref);
        let game = live.or_else(|| finished.find(|game| game.id == id))?;
        if !self.may_show(game) {
            return None;
        }
        let mut brackets = Vec::new();
        if game.tournament.is_some() {
            brackets = self.running_brackets();
            brackets.extend(self.recent.table().map(|recent| self.final_bracket(&recent.table)));
        }
        let bracket = brackets.into_iter().find(|bracket| bracket.pairing_with(id).is_some());
        Some(EnlargedGame { snapshot: game.snapshot(None), bracket })
    }
}

impl WallBracket {
    pub fn pairing_with(&self, game: MatchId) -> Option<&WallPairing> {
        self.rounds.iter().flatten().find(|shown| shown.games.contains(&game))
    }

    pub fn champion(&self) -> Option<&Name> {
        self.rounds.last()?.first()?.pairing.winner.as_ref()
    }
}
