//! Compares answers with the solved game.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize, Serializer};
use ttt_protocol::{Board, Game, Mark, Shape, Square};

use super::player::Answer;
use crate::run::Fault;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    PartialOrd,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Broken,
    Legal,
    Unbeaten,
    Perfect,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Counts {
    pub positions: usize,
    pub illegal: usize,
    pub failed: usize,
    pub missed_wins: usize,
    pub missed_blocks: usize,
    pub blunders: usize,
}

impl Counts {
    fn add(&mut self, mistake: Mistake) {
        match mistake {
            Mistake::Crash | Mistake::TimeOut => self.failed += 1,
            Mistake::Malformed
            | Mistake::Twice
            | Mistake::NoNewMark
            | Mistake::NotOneMove
            | Mistake::OffBoard
            | Mistake::Taken => self.illegal += 1,
            Mistake::MissedWin => self.missed_wins += 1,
            Mistake::MissedBlock => self.missed_blocks += 1,
            Mistake::Blunder => self.blunders += 1,
        }
    }
}

/// In the order in which a student should fix them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mistake {
    Twice,
    Crash,
    TimeOut,
    Malformed,
    NoNewMark,
    NotOneMove,
    OffBoard,
    Taken,
    MissedWin,
    MissedBlock,
    Blunder,
}

/// The simplest position in which a kind of mistake cost something. A missed win or block that is
/// also a blunder is an example of the first only.
pub(crate) struct Example {
    pub game: Game,
    /// The move made, or what happened instead.
    pub made: Result<Square, Fault>,
    pub better: Square,
    pub output: Vec<String>,
}

/// It is filled in answer by answer, and then finished.
#[derive(Default, Serialize)]
pub struct Grade {
    #[serde(flatten)]
    pub(crate) both: Counts,
    pub(crate) first: Counts,
    pub(crate) second: Counts,
    #[serde(serialize_with = "as_positions")]
    pub losing_game: Option<Game>,
    pub verdict: Verdict,
    pub complete: bool,
    pub timeouts: usize,
    pub reachable_faults: usize,
    #[serde(skip)]
    pub(crate) moves: HashMap<Board, Square>,
    #[serde(skip)]
    pub(crate) examples: BTreeMap<Mistake, Example>,
    #[serde(skip)]
    pub(crate) times_made: BTreeMap<Mistake, usize>,
}

fn as_positions<S: Serializer>(game: &Option<Game>, serializer: S) -> Result<S::Ok, S::Error> {
    let positions = |game: &Game| {
        game.moves().iter().map(|&square| game.shape().position(square)).collect::<Vec<_>>()
    };
    game.as_ref().map(positions).serialize(serializer)
}

/// Every 3×3 position with a move to make, in the same order.
pub(crate) fn live_positions() -> Vec<Game> {
    all_positions().into_iter().filter(|game| game.ending().is_none()).collect()
}

/// Every 3×3 position with X first, those with fewest marks first.
pub(crate) fn all_positions() -> Vec<Game> {
    let mut positions = vec![Game::new(Shape::CLASSIC, Mark::X)];
    let mut seen = HashSet::new();
    for index in 0.. {
        let Some(game) = positions.get(index).cloned() else { break };
        let next = game.successors().map(|(_, next)| next);
        positions.extend(next.filter(|next| seen.insert(next.board().clone())));
    }
    positions
}

impl Grade {
    /// The legal move that the program made here, if it made one.
    pub(crate) fn move_in(&self, game: &Game) -> Option<Square> {
        self.moves.get(game.board()).copied()
    }

    /// A position is reachable if it can arise when the program makes all its side's moves.
    pub(crate) fn add(
        &mut self,
        game: &Game,
        Answer { outcome, output }: Answer,
        is_reachable: bool,
    ) {
        self.reachable_faults += usize::from(is_reachable && outcome.is_err());
        let mistakes = match outcome {
            Ok(square) => {
                self.moves.insert(game.board().clone(), square);
                mistakes_in(game, square)
            }
            Err(ref fault) => vec![(kind_of(fault), best_move(game))],
        };
        let side = if game.turn() == Mark::X { &mut self.first } else { &mut self.second };
        for counts in [&mut self.both, side] {
            counts.positions += 1;
            for (mistake, _) in &mistakes {
                counts.add(*mistake);
            }
        }
        for (mistake, _) in &mistakes {
            *self.times_made.entry(*mistake).or_default() += 1;
        }
        let has_a_cost =
            outcome.is_err() || mistakes.iter().any(|(kind, _)| *kind == Mistake::Blunder);
        if let Some(&(mistake, better)) = mistakes.first()
            && has_a_cost
            && self.examples.get(&mistake).is_none_or(|known| game.ply() < known.game.ply())
        {
            let example = Example { game: game.clone(), made: outcome, better, output };
            self.examples.insert(mistake, example);
        }
    }

    pub(crate) fn finish(&mut self, planned: usize) {
        self.count_writing_over_its_own_mark_as_taken();
        let losses = Mark::BOTH.into_iter().filter_map(|side| self.shortest_loss(side));
        self.losing_game = losses.min_by_key(Game::ply);
        self.complete = self.both.positions == planned;
        self.timeouts = self.times_made.get(&Mistake::TimeOut).copied().unwrap_or(0);
        self.verdict = if self.both.illegal + self.both.failed > 0 || self.both.positions == 0 {
            Verdict::Broken
        } else if self.losing_game.is_some() || !self.complete {
            Verdict::Legal
        } else if self.both.blunders > 0 {
            Verdict::Unbeaten
        } else {
            Verdict::Perfect
        };
    }

    /// An O that is written over an O changes nothing. If that happens only on boards with an O, and
    /// other taken squares are chosen too, it is all one fault.
    fn count_writing_over_its_own_mark_as_taken(&mut self) {
        let only_with_an_o =
            self.examples.get(&Mistake::NoNewMark).is_some_and(|example| example.game.ply() > 1);
        if only_with_an_o && let Some(taken) = self.times_made.get(&Mistake::Taken).copied() {
            self.examples.remove(&Mistake::NoNewMark);
            let unchanged = self.times_made.remove(&Mistake::NoNewMark).unwrap_or(0);
            self.times_made.insert(Mistake::Taken, taken + unchanged);
        }
    }

    /// Breadth first: the program makes the moves that it gave, and its opponent tries them all.
    fn shortest_loss(&self, side: Mark) -> Option<Game> {
        let mut games = VecDeque::from([Game::new(Shape::CLASSIC, Mark::X)]);
        while let Some(game) = games.pop_front() {
            if game.ending().is_some_and(|ending| ending.winner == Some(side.other())) {
                return Some(game);
            }
            let possible = |square| game.turn() != side || self.move_in(&game) == Some(square);
            games.extend(
                game.successors().filter(|&(square, _)| possible(square)).map(|(_, next)| next),
            );
        }
        None
    }
}

fn kind_of(fault: &Fault) -> Mistake {
    match fault {
        Fault::Crashed { .. }
        | Fault::Exited(_)
        | Fault::Silent
        | Fault::CalledExit
        | Fault::AskedAgain => Mistake::Crash,
        Fault::TimedOut { .. } => Mistake::TimeOut,
        Fault::AnsweredTwice => Mistake::Twice,
        Fault::Malformed(_) => Mistake::Malformed,
        Fault::NoNewMark => Mistake::NoNewMark,
        Fault::NotOneMove(_) => Mistake::NotOneMove,
        Fault::OffBoard(..) => Mistake::OffBoard,
        Fault::Taken(_) => Mistake::Taken,
    }
}

fn best_move(game: &Game) -> Square {
    game.prospects().iter().max_by_key(|(_, value)| value).expect("the position is live").0
}

/// Each mistake in a legal move, with the move that would have avoided it.
fn mistakes_in(game: &Game, square: Square) -> Vec<(Mistake, Square)> {
    let [wins, threats] = [game.turn(), game.turn().other()]
        .map(|mark| game.board().winning_squares(mark).collect::<Vec<_>>());
    let mut mistakes = match (&wins[..], &threats[..]) {
        ([win, ..], _) if !wins.contains(&square) => vec![(Mistake::MissedWin, *win)],
        ([], [threat]) if *threat != square => vec![(Mistake::MissedBlock, *threat)],
        _ => Vec::new(),
    };
    let value =
        |square| game.prospects().iter().find(|(at, _)| *at == square).map(|(_, value)| value);
    if value(square) < value(best_move(game)) {
        mistakes.push((Mistake::Blunder, best_move(game)));
    }
    mistakes
}
