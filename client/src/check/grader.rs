//! Compares answers with the solved game.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize, Serializer};
use ttt_protocol::{Board, Game, Mark, Shape, Square};

use crate::program::{Answer, Fault};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    PartialOrd,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[value(skip)]
    Broken,
    Legal,
    Unbeaten,
    Perfect,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Counts {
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
    NotOneMove,
    OffBoard,
    Taken,
    MissedWin,
    MissedBlock,
    Blunder,
}

/// The simplest position in which a kind of mistake was made, and how often it was made in all.
pub(crate) struct Example {
    pub count: usize,
    pub game: Game,
    /// The move made, or what happened instead.
    pub made: Result<Square, Fault>,
    pub better: Square,
    pub output: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Grade {
    #[serde(flatten)]
    pub both: Counts,
    pub first: Counts,
    pub second: Counts,
    #[serde(serialize_with = "as_positions")]
    pub losing_game: Option<Game>,
    pub verdict: Verdict,
    pub complete: bool,
    pub timeouts: usize,
    pub reachable_faults: usize,
    #[serde(skip)]
    pub moves: HashMap<Board, Square>,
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
pub(crate) fn live_positions() -> Vec<Game> {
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
pub(crate) struct Grader {
    both: Counts,
    sides: [Counts; 2],
    examples: BTreeMap<Mistake, Example>,
    moves: HashMap<Board, Square>,
    reachable_faults: usize,
}

impl Grader {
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
        for counts in [&mut self.both, &mut self.sides[game.turn()]] {
            counts.positions += 1;
            for (mistake, _) in &mistakes {
                counts.add(*mistake);
            }
        }
        for (mistake, better) in mistakes {
            let new = |count| Example {
                count,
                game: game.clone(),
                made: outcome.clone(),
                better,
                output: output.clone(),
            };
            let example = self.examples.entry(mistake).or_insert_with(|| new(0));
            if game.ply() < example.game.ply() {
                *example = new(example.count);
            }
            example.count += 1;
        }
    }

    pub(crate) fn finish(self, planned: usize) -> Grade {
        let losses = Mark::BOTH.into_iter().filter_map(|side| self.shortest_loss(side));
        let losing_game = losses.min_by_key(Game::ply);
        let complete = self.both.positions == planned;
        let verdict = if self.both.illegal + self.both.failed > 0 || self.both.positions == 0 {
            Verdict::Broken
        } else if losing_game.is_some() || !complete {
            Verdict::Legal
        } else if self.both.blunders > 0 {
            Verdict::Unbeaten
        } else {
            Verdict::Perfect
        };
        let Grader { both, sides: [first, second], examples, moves, reachable_faults } = self;
        let timeouts = examples.get(&Mistake::TimeOut).map_or(0, |example| example.count);
        Grade {
            both,
            first,
            second,
            losing_game,
            verdict,
            complete,
            timeouts,
            reachable_faults,
            moves,
            examples,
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
        Fault::Crashed(_) | Fault::Exited(_) | Fault::Silent | Fault::CalledExit => Mistake::Crash,
        Fault::TimedOut { .. } => Mistake::TimeOut,
        Fault::AnsweredTwice => Mistake::Twice,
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
