//! A knockout. Two entrants play a pairing of two games, and one of them goes on. The bracket is
//! not stored: it follows from the draw, the finished games and who has retired.

use std::cmp::Reverse;
use std::time::Duration;

use foldhash::HashMap;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::rules::{Field, Outlook, Rules};
use crate::ids::{EntryId, TournamentId};
use crate::outgoing::{Decision, Stage, Wait};
use crate::records::{Bracket, By, GAMES_A_PAIRING, Pairing, Round};
use crate::tournament::entries::{Briefing, EntryState};
use crate::tournament::scoreboard::Scoreboard;

impl Pairing<EntryId> {
    fn opponent_of(&self, entry: EntryId) -> Option<EntryId> {
        self.a.into_iter().chain(self.b).find(|&side| side != entry)
    }
}

pub(crate) struct Knockout {
    rounds: Vec<Vec<Pairing<EntryId>>>,
    /// The round and the position of each entrant's latest pairing.
    reached: HashMap<EntryId, (usize, usize)>,
    /// For each round, the places above its losers. A removed entrant takes none.
    places_above: Vec<u32>,
}

/// The draw depends on nothing but the seed, the tournament's number and the names. So neither the
/// order of entry nor the games before it change it.
pub(crate) fn draw(scoreboard: &Scoreboard, seed: [u8; 32], id: TournamentId) -> Vec<EntryId> {
    let mut rng = ChaCha8Rng::from_seed(seed);
    rng.set_stream(id.0);
    let mut entries: Vec<EntryId> = scoreboard.entrants().map(|entry| entry.id).collect();
    entries.sort_by_cached_key(|&entry| scoreboard.entry(entry).name.folded());
    entries.shuffle(&mut rng);
    entries
}

/// A knockout's bracket as it stands. Before the draw it is empty.
pub fn bracket(draw: &[EntryId], scoreboard: &Scoreboard) -> Bracket {
    let name = |entry: Option<EntryId>| entry.map(|entry| scoreboard.entry(entry).name.clone());
    let with_names = |pairing: &Pairing<EntryId>| Pairing {
        a: name(pairing.a),
        b: name(pairing.b),
        winner: name(pairing.winner),
        by: pairing.by,
        thinking: pairing.thinking,
    };
    Knockout::new(draw, scoreboard)
        .rounds
        .iter()
        .map(|round| round.iter().map(with_names).collect())
        .collect()
}

impl Knockout {
    pub(crate) fn new(draw: &[EntryId], scoreboard: &Scoreboard) -> Knockout {
        let pairings = draw.len().next_power_of_two() / 2;
        let byes = 2 * pairings - draw.len().min(2 * pairings);
        let mut entrants = draw.iter().copied();
        let mut round: Vec<Pairing<EntryId>> = Vec::new();
        let depth = Depth { round: 0, is_final: pairings == 1 };
        for position in 0..pairings {
            let a = entrants.next();
            // This spreads the byes evenly over the first round.
            let is_bye = (position + 1) * byes / pairings > position * byes / pairings;
            let bye = Pairing { a, b: None, winner: a, by: Some(By::Bye), thinking: None };
            round.push(if is_bye { bye } else { decide(a, entrants.next(), depth, scoreboard) });
        }
        let mut rounds = Vec::new();
        let mut reached = HashMap::default();
        reached.reserve(draw.len());
        while !round.is_empty() {
            for (position, pairing) in round.iter().enumerate() {
                reached.extend(
                    pairing
                        .a
                        .into_iter()
                        .chain(pairing.b)
                        .map(|entry| (entry, (rounds.len(), position))),
                );
            }
            let depth = Depth { round: rounds.len() + 1, is_final: round.len() == 2 };
            let mut next = Vec::new();
            for two in round.chunks_exact(2) {
                let a = two[0].winner;
                let b = two[1].winner;
                if two[0].by.is_some() && two[1].by.is_some() {
                    next.push(decide(a, b, depth, scoreboard));
                } else {
                    next.push(Pairing { a, b, winner: None, by: None, thinking: None });
                }
            }
            rounds.push(round);
            round = next;
        }
        let is_in_table = |entry: EntryId| !scoreboard.entry(entry).is_removed;
        let takes_a_place = |pairing: &&Pairing<EntryId>| match pairing.winner {
            Some(winner) => is_in_table(winner),
            None => pairing.by.is_none() || pairing.a.into_iter().chain(pairing.b).any(is_in_table),
        };
        // So the last rank is at most the number of entrants.
        let most = scoreboard.entrants().count().saturating_sub(1);
        let places =
            rounds.iter().map(|round| round.iter().filter(takes_a_place).count().min(most) as u32);
        Knockout { places_above: places.collect(), rounds, reached }
    }

    /// The entrant's latest pairing. Before the draw they have none.
    fn pairing_of(&self, entry: EntryId) -> Option<&Pairing<EntryId>> {
        let &(round, position) = self.reached.get(&entry)?;
        Some(&self.rounds[round][position])
    }

    /// Whom an entrant in this pairing waits for, when their opponent is not known yet.
    fn wait_for_other_side(&self, round: Round, position: usize, scoreboard: &Scoreboard) -> Wait {
        let mut sides = Vec::new();
        if let Some(open) =
            self.rounds[round - 1][2 * position..].iter().find(|pairing| pairing.by.is_none())
        {
            for entry in open.a.into_iter().chain(open.b) {
                sides.push(scoreboard.entry(entry).name.clone());
            }
        }
        Wait::Winner { round, sides }
    }
}

/// Where in the bracket a pairing is.
#[derive(Clone, Copy)]
struct Depth {
    round: Round,
    is_final: bool,
}

pub(crate) fn are_games_over([a, b]: [EntryId; 2], scoreboard: &Scoreboard) -> bool {
    scoreboard.between(a, b).ended >= GAMES_A_PAIRING
}

/// Whether this entrant cannot win the pairing, whatever its games say.
fn has_left(entry: EntryId, depth: Depth, games_are_over: bool, scoreboard: &Scoreboard) -> bool {
    match scoreboard.retired_in(entry) {
        Some(round) => round == depth.round,
        // Schema 3 did not store the round of a removal.
        None => scoreboard.entry(entry).is_removed && (depth.is_final || !games_are_over),
    }
}

/// Both sides are known. One that is `None` is nobody.
fn decide(
    a: Option<EntryId>,
    b: Option<EntryId>,
    depth: Depth,
    scoreboard: &Scoreboard,
) -> Pairing<EntryId> {
    let undecided = Pairing { a, b, winner: None, by: None, thinking: None };
    let mut games_are_over = false;
    if let (Some(a), Some(b)) = (a, b) {
        let games = scoreboard.between(a, b);
        if games.ended < games.begun() {
            return undecided;
        }
        games_are_over = are_games_over([a, b], scoreboard);
    }
    let mut staying: Vec<EntryId> = a.into_iter().chain(b).collect();
    staying.retain(|&entry| !has_left(entry, depth, games_are_over, scoreboard));
    let winner = match staying[..] {
        [a, b] if games_are_over => Some(better_of(a, b, scoreboard)),
        [_, _] => return undecided,
        _ => staying.first().copied(),
    };
    let mut by = By::Forfeit;
    if games_are_over
        && let Some(winner) = winner
        && let Some(loser) = undecided.opponent_of(winner)
    {
        let won = scoreboard.between(winner, loser);
        let lost = scoreboard.between(loser, winner);
        let is_level = won.wins == lost.wins && won.given_up == lost.given_up;
        if won.wins > lost.wins && won.wins > lost.given_up {
            by = By::Games;
        } else if is_level && won.wins + won.ties > 0 && staying.contains(&loser) {
            by = By::Time;
        }
    }
    let thinking = match (a, b, by) {
        (Some(a), Some(b), By::Time) => Some(thinking_times(a, b, scoreboard)),
        _ => None,
    };
    Pairing { a, b, winner, by: Some(by), thinking }
}

/// What each of the two has used in their games with each other.
fn thinking_times(a: EntryId, b: EntryId, scoreboard: &Scoreboard) -> [Duration; 2] {
    let tallies = [scoreboard.between(a, b), scoreboard.between(b, a)];
    tallies.map(|tally| Duration::from_micros(tally.thinking_micros.into()))
}

fn better_of(a: EntryId, b: EntryId, scoreboard: &Scoreboard) -> EntryId {
    // Giving a game up saves thinking time, so it must count before the time does.
    let merit = |entry, opponent| {
        let games = scoreboard.between(entry, opponent);
        (games.wins, Reverse(games.given_up), Reverse(games.thinking_micros))
    };
    if merit(a, b) >= merit(b, a) { a } else { b }
}

/// Why this entrant went on or out, if the pairing is decided.
fn decision(
    pairing: &Pairing<EntryId>,
    entry: EntryId,
    scoreboard: &Scoreboard,
) -> Option<Decision> {
    let by = pairing.by?;
    let Some(other) = pairing.opponent_of(entry) else {
        return Some(if by == By::Bye { Decision::Bye } else { Decision::NoOpponent });
    };
    let opponent = scoreboard.entry(other).name.clone();
    if pairing.winner.is_none() {
        return Some(Decision::NeitherGoesOn { opponent });
    }
    let thinking = thinking_times(entry, other, scoreboard);
    Some(Decision::Played { opponent, has_won: pairing.winner == Some(entry), by, thinking })
}

impl Rules for Knockout {
    fn next_games(&self, now: &Field) -> Vec<[EntryId; 2]> {
        let open = self.rounds.iter().flatten().filter(|pairing| pairing.by.is_none());
        let can_play = |&(a, b): &(EntryId, EntryId)| {
            let games = || now.scoreboard.between(a, b);
            now.entries.is_free_or_gone(a)
                && now.entries.is_free_or_gone(b)
                && games().begun() == games().ended
        };
        let pairs = open.filter_map(|pairing| pairing.a.zip(pairing.b)).filter(can_play);
        pairs.map(|(a, b)| now.scoreboard.x_in_turn(a, b)).collect()
    }

    fn outlook(&self, _: &Field, entry: EntryId) -> Outlook {
        match self.pairing_of(entry) {
            Some(pairing) if pairing.by.is_none() => Outlook::MustPlay,
            Some(pairing) if pairing.winner != Some(entry) => Outlook::Out,
            _ => Outlook::Done,
        }
    }

    fn briefing(&self, now: &Field, entry: EntryId) -> Briefing {
        let Some(&(round, position)) = self.reached.get(&entry) else { return Briefing::default() };
        let pairing = &self.rounds[round][position];
        let scoreboard = now.scoreboard;
        if pairing.by.is_some() {
            let is_out = pairing.winner != Some(entry);
            let stage = if is_out {
                Stage::Out {
                    rank: self.rank(scoreboard, entry),
                    entrants: now.entries.len() as u32,
                }
            } else {
                Stage::Champion
            };
            let wait = Wait::FinalTable { is_out };
            return Briefing {
                decision: decision(pairing, entry, scoreboard),
                stage: Some(stage),
                wait: Some(wait),
            };
        }
        let mut last_decision = None;
        if round > 0 {
            let came_from = if pairing.a == Some(entry) { 2 * position } else { 2 * position + 1 };
            last_decision = decision(&self.rounds[round - 1][came_from], entry, scoreboard);
        }
        let mut game = None;
        let wait = match pairing.opponent_of(entry) {
            Some(other) => {
                let name = scoreboard.entry(other).name.clone();
                game = Some((name.clone(), scoreboard.between(entry, other).ended + 1));
                let is_away =
                    matches!(now.entries.state(other), EntryState::Away | EntryState::Gone);
                Wait::Opponent { name, is_away }
            }
            None => self.wait_for_other_side(round, position, scoreboard),
        };
        let stage = Stage::Round { number: round + 1, of: self.rounds.len(), game };
        Briefing { decision: last_decision, stage: Some(stage), wait: Some(wait) }
    }

    /// The rank that the entrant is sure of. The losers of a round of four pairings share fifth place.
    fn rank(&self, _: &Scoreboard, entry: EntryId) -> u32 {
        // Before the draw, all are level.
        let Some(&(round, position)) = self.reached.get(&entry) else { return 1 };
        let is_champion = self.rounds[round][position].winner == Some(entry);
        // Others' removal moves an entrant up, but only the champion is first.
        if is_champion { 1 } else { (self.places_above[round] + 1).max(2) }
    }

    fn undecided_round(&self, entry: EntryId) -> Option<Round> {
        let &(round, position) = self.reached.get(&entry)?;
        let is_decided = self.rounds[round][position].by.is_some();
        Some(if is_decided { round + 1 } else { round })
    }
}
