//! Compares answers with the solved game.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fmt;

use serde::{Serialize, Serializer};
use ttt_protocol::{Board, Game, Mark, Shape, Square};

use crate::program::{Answer, Fault};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    #[value(skip)]
    Broken,
    Legal,
    Unbeaten,
    Perfect,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Default, Serialize)]
pub(super) struct Counts {
    pub positions: usize,
    pub illegal: usize,
    pub failed: usize,
    pub missed_wins: usize,
    pub missed_blocks: usize,
    pub blunders: usize,
}

/// In the order in which a student should mend them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mistake {
    Crash,
    TimeOut,
    Malformed,
    NotOneMove,
    OffBoard,
    Taken,
    MissedWin,
    MissedBlock,
    Blunder,
}

/// The simplest position in which a kind of mistake was made, and how often it was made in all.
pub(super) struct Example {
    pub count: usize,
    pub game: Game,
    /// The move made, or what happened instead.
    pub made: Result<Square, String>,
    pub better: Square,
    pub output: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Grade {
    #[serde(flatten)]
    pub both: Counts,
    pub first: Counts,
    pub second: Counts,
    #[serde(serialize_with = "as_positions")]
    pub losing_game: Option<Game>,
    pub verdict: Verdict,
    #[serde(skip)]
    pub examples: BTreeMap<Mistake, Example>,
}

fn as_positions<S: Serializer>(game: &Option<Game>, serializer: S) -> Result<S::Ok, S::Error> {
    let positions = |game: &Game| {
        game.moves().iter().map(|&square| game.shape().position(square)).collect::<Vec<_>>()
    };
    game.as_ref().map(positions).serialize(serializer)
}

/// Every 3×3 position with a move to make and X first, those with fewest marks first.
pub(super) fn live_positions() -> Vec<Game> {
    let mut positions = vec![Game::new(Shape::CLASSIC, Mark::X)];
    let mut seen = HashSet::new();
    for index in 0.. {
        let Some(game) = positions.get(index).cloned() else { break };
        let next = game.successors().map(|(_, next)| next);
        positions.extend(
            next.filter(|next| next.ending().is_none() && seen.insert(next.board().clone())),
        );
    }
    positions
}

#[derive(Default)]
pub(super) struct Grader {
    both: Counts,
    sides: [Counts; 2],
    examples: BTreeMap<Mistake, Example>,
    moves: HashMap<Board, Square>,
}

impl Grader {
    /// Positions must come simplest first.
    pub(super) fn add(&mut self, game: &Game, Answer { outcome, output }: Answer) {
        let mistakes = match outcome {
            Ok(square) => {
                self.moves.insert(game.board().clone(), square);
                mistakes_in(game, square)
            }
            Err(ref fault) => vec![(kind_of(fault), best_move(game))],
        };
        for counts in [&mut self.both, &mut self.sides[game.turn() as usize]] {
            counts.positions += 1;
            for (mistake, _) in &mistakes {
                *match mistake {
                    Mistake::Crash | Mistake::TimeOut => &mut counts.failed,
                    Mistake::Malformed
                    | Mistake::NotOneMove
                    | Mistake::OffBoard
                    | Mistake::Taken => &mut counts.illegal,
                    Mistake::MissedWin => &mut counts.missed_wins,
                    Mistake::MissedBlock => &mut counts.missed_blocks,
                    Mistake::Blunder => &mut counts.blunders,
                } += 1;
            }
        }
        for (mistake, better) in mistakes {
            let example = self.examples.entry(mistake).or_insert_with(|| {
                let made = outcome.as_ref().copied().map_err(Fault::to_string);
                Example { count: 0, game: game.clone(), made, better, output: output.clone() }
            });
            example.count += 1;
        }
    }

    pub(super) fn finish(self) -> Grade {
        let losing_game = Mark::BOTH
            .into_iter()
            .filter_map(|side| self.shortest_loss(side))
            .min_by_key(Game::ply);
        let verdict = match () {
            () if self.both.illegal + self.both.failed > 0 => Verdict::Broken,
            () if losing_game.is_some() => Verdict::Legal,
            () if self.both.blunders > 0 => Verdict::Unbeaten,
            () => Verdict::Perfect,
        };
        let Grader { both, sides: [first, second], examples, .. } = self;
        Grade { both, first, second, losing_game, verdict, examples }
    }

    /// Breadth first: the program makes the moves that it gave, and its opponent tries them all.
    fn shortest_loss(&self, side: Mark) -> Option<Game> {
        let mut games = VecDeque::from([Game::new(Shape::CLASSIC, Mark::X)]);
        while let Some(game) = games.pop_front() {
            if game.ending().is_some_and(|ending| ending.winner == Some(side.other())) {
                return Some(game);
            }
            let possible =
                |square| game.turn() != side || self.moves.get(game.board()) == Some(&square);
            games.extend(
                game.successors().filter(|&(square, _)| possible(square)).map(|(_, next)| next),
            );
        }
        None
    }
}

fn kind_of(fault: &Fault) -> Mistake {
    match fault {
        Fault::Crashed(_) => Mistake::Crash,
        Fault::TimedOut(_) => Mistake::TimeOut,
        Fault::Malformed(_) => Mistake::Malformed,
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
