//! A knockout. Two entrants play a tie of two games, and one of them goes on. The bracket is
//! not stored: it follows from the draw, the finished games and who has retired.

use std::cmp::Reverse;

use foldhash::HashMap;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::Serialize;
use ttt_protocol::Name;
use ttt_protocol::plural::counted;
use ttt_protocol::screen::place;

use super::{Outlook, Rules, Situation, Words};
use crate::hub::tournament::entries::EntryState;
use crate::hub::tournament::scoreboard::Scoreboard;
use crate::journal::{EntryId, Round, TournamentId};

const GAMES_A_TIE: u32 = 2;

/// What decided a tie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum By {
    Games,
    Time,
    Forfeit,
    Bye,
}

/// With names, this is the shape of `standings --bracket --json`. The tie is decided once `by` is
/// set. A side or the winner that is still `None` then is nobody: there was a bye, or both have left.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tie<Entrant> {
    pub a: Option<Entrant>,
    pub b: Option<Entrant>,
    pub winner: Option<Entrant>,
    pub by: Option<By>,
}

impl Tie<EntryId> {
    fn opponent_of(&self, entry: EntryId) -> Option<EntryId> {
        self.a.into_iter().chain(self.b).find(|&side| side != entry)
    }
}

/// The rounds, from the first. Ties 2n and 2n + 1 of a round lead to tie n of the next.
pub(crate) type Bracket = Vec<Vec<Tie<Name>>>;

pub(crate) fn champion(bracket: &Bracket) -> Option<&Name> {
    bracket.last()?.first()?.winner.as_ref()
}

pub(super) struct Knockout {
    rounds: Vec<Vec<Tie<EntryId>>>,
    /// The round and the position of each entrant's latest tie.
    reached: HashMap<EntryId, (usize, usize)>,
    removed: Vec<EntryId>,
}

pub(super) fn describe(entrants: usize) -> String {
    format!(
        "it is a knockout of {}. Each tie is two games, and if they are level, less thinking time wins",
        counted(entrants.next_power_of_two().ilog2(), "round")
    )
}

/// The draw depends on nothing but the seed, the tournament's number and the names. So neither the
/// order of entry nor the games before it change it.
pub(super) fn draw(scoreboard: &Scoreboard, seed: [u8; 32], id: TournamentId) -> Vec<EntryId> {
    let mut rng = ChaCha8Rng::from_seed(seed);
    rng.set_stream(id);
    let mut entries: Vec<EntryId> = scoreboard.entrants().map(|entry| entry.id).collect();
    entries.sort_by_cached_key(|&entry| scoreboard.entry(entry).name.folded());
    entries.shuffle(&mut rng);
    entries
}

/// It is empty where there is no draw.
pub(crate) fn bracket(draw: &[EntryId], scoreboard: &Scoreboard) -> Bracket {
    let name = |entry: Option<EntryId>| entry.map(|entry| scoreboard.entry(entry).name.clone());
    let with_names = |tie: &Tie<EntryId>| Tie {
        a: name(tie.a),
        b: name(tie.b),
        winner: name(tie.winner),
        by: tie.by,
    };
    Knockout::new(draw, scoreboard)
        .rounds
        .iter()
        .map(|round| round.iter().map(with_names).collect())
        .collect()
}

impl Knockout {
    pub(super) fn new(draw: &[EntryId], scoreboard: &Scoreboard) -> Knockout {
        let ties = draw.len().next_power_of_two() / 2;
        let byes = 2 * ties - draw.len().min(2 * ties);
        let mut entrants = draw.iter().copied();
        let mut round: Vec<Tie<EntryId>> = Vec::new();
        let stage = Stage { round: 0, is_final: ties == 1 };
        for position in 0..ties {
            let a = entrants.next();
            // This spreads the byes evenly over the first round.
            let is_bye = (position + 1) * byes / ties > position * byes / ties;
            let bye = Tie { a, b: None, winner: a, by: Some(By::Bye) };
            round.push(if is_bye { bye } else { decide(a, entrants.next(), stage, scoreboard) });
        }
        let (mut rounds, mut reached) = (Vec::new(), HashMap::default());
        reached.reserve(draw.len());
        while !round.is_empty() {
            for (position, tie) in round.iter().enumerate() {
                reached.extend(
                    tie.a.into_iter().chain(tie.b).map(|entry| (entry, (rounds.len(), position))),
                );
            }
            let stage = Stage { round: rounds.len() + 1, is_final: round.len() == 2 };
            let mut next = Vec::new();
            for two in round.chunks_exact(2) {
                let (a, b) = (two[0].winner, two[1].winner);
                if two[0].by.is_some() && two[1].by.is_some() {
                    next.push(decide(a, b, stage, scoreboard));
                } else {
                    next.push(Tie { a, b, winner: None, by: None });
                }
            }
            rounds.push(std::mem::replace(&mut round, next));
        }
        Knockout { rounds, reached, removed: scoreboard.removed().map(|entry| entry.id).collect() }
    }

    /// The place that the entrant is sure of. The losers of a round of four ties share fifth place.
    fn place(&self, entry: EntryId) -> u32 {
        let Some(&(round, position)) = self.reached.get(&entry) else { return u32::MAX };
        let is_champion = self.rounds[round][position].winner == Some(entry);
        if is_champion { 1 } else { self.rounds[round].len() as u32 + 1 }
    }

    fn name_of_round(&self, round: usize) -> String {
        let name = match self.rounds[round].len() {
            1 => ", the final",
            2 => ", the semi-final",
            _ => "",
        };
        format!("Round {} of {}{name}", round + 1, self.rounds.len())
    }

    /// Whom an entrant in this tie waits for, when their opponent is not known yet.
    fn describe_other_side(
        &self,
        round: usize,
        position: usize,
        scoreboard: &Scoreboard,
    ) -> String {
        let is_open = |tie: &&Tie<EntryId>| tie.by.is_none();
        let open = self.rounds[round - 1][2 * position..].iter().find(is_open);
        let name = |entry| &scoreboard.entry(entry).name;
        match open.map(|tie| (tie.a, tie.b)) {
            Some((Some(a), Some(b))) => format!("the winner of {} and {}", name(a), name(b)),
            Some((Some(one), None) | (None, Some(one))) => {
                format!("the winner of {}'s next tie", name(one))
            }
            _ => format!("the winner of a tie in round {round}, which has not begun"),
        }
    }
}

/// Where in the bracket a tie is.
#[derive(Clone, Copy)]
struct Stage {
    round: Round,
    is_final: bool,
}

pub(in crate::hub::tournament) fn are_games_over(
    [a, b]: [EntryId; 2],
    scoreboard: &Scoreboard,
) -> bool {
    scoreboard.between(a, b).ended >= GAMES_A_TIE
}

/// Whether this entrant cannot win the tie, whatever its games say.
fn has_left(entry: EntryId, stage: Stage, games_are_over: bool, scoreboard: &Scoreboard) -> bool {
    match scoreboard.retired_in(entry) {
        Some(round) => round == stage.round,
        // Schema 3 did not store the round of a removal.
        None => scoreboard.entry(entry).is_removed && (stage.is_final || !games_are_over),
    }
}

/// Both sides are known. One that is `None` is nobody.
fn decide(
    a: Option<EntryId>,
    b: Option<EntryId>,
    stage: Stage,
    scoreboard: &Scoreboard,
) -> Tie<EntryId> {
    let undecided = Tie { a, b, winner: None, by: None };
    let mut games_are_over = false;
    if let (Some(a), Some(b)) = (a, b) {
        let games = scoreboard.between(a, b);
        if games.ended < games.begun() {
            return undecided;
        }
        games_are_over = are_games_over([a, b], scoreboard);
    }
    let mut staying: Vec<EntryId> = a.into_iter().chain(b).collect();
    staying.retain(|&entry| !has_left(entry, stage, games_are_over, scoreboard));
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
    Tie { a, b, winner, by: Some(by) }
}

fn better_of(a: EntryId, b: EntryId, scoreboard: &Scoreboard) -> EntryId {
    // Giving a game up saves thinking time, so it must count before the time does.
    let merit = |entry, opponent| {
        let games = scoreboard.between(entry, opponent);
        (games.wins, Reverse(games.given_up), Reverse(games.thinking_micros))
    };
    if merit(a, b) >= merit(b, a) { a } else { b }
}

/// Why this entrant went on or out, if the tie is decided.
fn explain(tie: &Tie<EntryId>, entry: EntryId, scoreboard: &Scoreboard) -> Option<String> {
    let by = tie.by?;
    let has_won = tie.winner == Some(entry);
    let Some(other) = tie.opponent_of(entry) else {
        let news = if by == By::Bye {
            "You have a bye in round 1."
        } else {
            "Nobody was left to play you."
        };
        return Some(news.into());
    };
    let name = &scoreboard.entry(other).name;
    if tie.winner.is_none() {
        return Some(format!("Neither you nor {name} finished the last game, so neither goes on."));
    }
    let (own, others) = (scoreboard.between(entry, other), scoreboard.between(other, entry));
    let start = if has_won { format!("You beat {name}") } else { format!("{name} beat you") };
    let [own_time, others_time] = [own, others].map(|it| f64::from(it.thinking_micros) / 1e6);
    let digits = if (own_time - others_time).abs() < 0.1 { 6 } else { 1 };
    Some(match by {
        By::Time => format!(
            "{start} on thinking time, as the games were level: you used {own_time:.digits$} s, and they {others_time:.digits$} s."
        ),
        By::Forfeit | By::Bye => format!("{start} by forfeit."),
        By::Games => format!("{start} in the games."),
    })
}

impl Rules for Knockout {
    fn next_games(&self, now: &Situation) -> Vec<[EntryId; 2]> {
        let open = self.rounds.iter().flatten().filter(|tie| tie.by.is_none());
        let can_play = |&(a, b): &(EntryId, EntryId)| {
            let games = || now.scoreboard.between(a, b);
            now.entries.is_free_or_gone(a)
                && now.entries.is_free_or_gone(b)
                && games().begun() == games().ended
        };
        let pairs = open.filter_map(|tie| tie.a.zip(tie.b)).filter(can_play);
        pairs.map(|(a, b)| now.scoreboard.x_in_turn(a, b)).collect()
    }

    fn outlook(&self, now: &Situation, entry: EntryId) -> (Outlook, Words) {
        let Some(&(round, position)) = self.reached.get(&entry) else {
            return (Outlook::Done, Words::default());
        };
        let (tie, scoreboard) = (&self.rounds[round][position], now.scoreboard);
        let mut words = Words { waits_for: "the final table".into(), ..Words::default() };
        if let Some(news) = explain(tie, entry, scoreboard) {
            words.news = news;
            if tie.winner == Some(entry) {
                words.round = "You are the champion".into();
                return (Outlook::Done, words);
            }
            let place = place(self.rank(scoreboard, entry), now.entries.len() as u32);
            words.round = format!("You are out, in place {place}");
            words.waits_for += " (to play meanwhile, leave and join again with no room)";
            return (Outlook::Out, words);
        }
        let before = round
            .checked_sub(1)
            .map(|it| &self.rounds[it][2 * position + usize::from(tie.b == Some(entry))]);
        words.news = before.and_then(|tie| explain(tie, entry, scoreboard)).unwrap_or_default();
        words.round = self.name_of_round(round);
        words.waits_for = match tie.opponent_of(entry) {
            Some(other) => {
                let name = &scoreboard.entry(other).name;
                let game = scoreboard.between(entry, other).ended + 1;
                words.round += &format!(", against {name}: game {game} of {GAMES_A_TIE}");
                let is_away =
                    matches!(now.entries.state(other), EntryState::Away | EntryState::Gone);
                if is_away { format!("{name}, who is away") } else { name.to_string() }
            }
            None => self.describe_other_side(round, position, scoreboard),
        };
        (Outlook::MustPlay, words)
    }

    fn rank(&self, _: &Scoreboard, entry: EntryId) -> u32 {
        // Before the draw, all are level.
        if self.rounds.is_empty() {
            return 1;
        }
        let place = self.place(entry);
        let removed_above = self.removed.iter().filter(|&&it| self.place(it) < place).count();
        // Others' removal moves an entrant up, but only the champion is first.
        if place == 1 { 1 } else { place.saturating_sub(removed_above as u32).max(2) }
    }

    fn is_out(&self, entry: EntryId) -> bool {
        let Some(&(round, position)) = self.reached.get(&entry) else { return false };
        let tie = &self.rounds[round][position];
        tie.by.is_some() && tie.winner != Some(entry)
    }

    fn undecided_round(&self, entry: EntryId) -> Option<Round> {
        let &(round, position) = self.reached.get(&entry)?;
        let is_decided = self.rounds[round][position].by.is_some();
        Some(if is_decided { round + 1 } else { round })
    }
}
