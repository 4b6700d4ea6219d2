//! Turns, legal moves and the outcome.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::board::Board;
use super::illegal::IllegalMove;
use super::mark::Mark;
use super::shape::{Shape, Square};

/// Why a match ended. Only the first two come from the board.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    /// The winner made a line.
    Line,
    /// The board filled up, which is a tie.
    Full,
    /// The loser quit.
    Resigned,
    /// The loser's time for a move ran out.
    Time,
    /// The loser, or both players, stayed away.
    Absent,
    /// The loser gave this game up, or the instructor sent them away.
    Forfeit,
}

/// How a match ended. With no winner it is a tie if the board is full, and otherwise void.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// `None` for a tie, and for a match with no result.
    pub winner: Option<Mark>,
    /// Why it ended.
    pub reason: Reason,
}

impl Ending {
    /// Whether the board filled up with no line.
    pub fn is_tie(self) -> bool {
        self.reason == Reason::Full
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.winner {
            Some(mark) => write!(f, "It looks like {mark} wins!"),
            None if self.is_tie() => f.write_str("It looks like it's a tie!"),
            None => f.write_str("The game ended with no result."),
        }
    }
}

/// A sequence of legal moves. It travels as that sequence, and is replayed on arrival.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "(Shape, Mark, Vec<Square>)")]
pub struct Game {
    first: Mark,
    moves: Vec<Square>,
    board: Board,
    ending: Option<Ending>,
}

impl Game {
    /// An empty board, on which `first` moves first.
    pub fn new(shape: Shape, first: Mark) -> Game {
        Game { first, moves: Vec::new(), board: Board::new(shape), ending: None }
    }

    /// The board's size, and the length of a winning line.
    pub fn shape(&self) -> Shape {
        self.board.shape()
    }

    /// The board as it is now.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The side that made, or makes, the first move.
    pub fn first(&self) -> Mark {
        self.first
    }

    /// The squares taken so far, in order.
    pub fn moves(&self) -> &[Square] {
        &self.moves
    }

    /// The number of moves made so far.
    pub fn ply(&self) -> u8 {
        self.moves.len() as u8
    }

    /// The side that moves next, if the game goes on.
    pub fn turn(&self) -> Mark {
        if self.moves.len().is_multiple_of(2) { self.first } else { self.first.other() }
    }

    /// How the board ended the game, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The squares of the winning line; empty unless there is one.
    pub fn winning_line(&self) -> Vec<Square> {
        let mover = self.turn().other();
        self.moves.last().and_then(|&last| self.board.line_through(mover, last)).unwrap_or_default()
    }

    /// Each legal move, with the game that it leads to.
    pub fn successors(&self) -> impl Iterator<Item = (Square, Game)> {
        self.board.empty_squares().filter_map(|square| {
            let mut next = self.clone();
            next.play(self.turn(), square).ok().map(|()| (square, next))
        })
    }

    /// Makes a move. An illegal one changes nothing.
    pub fn play(&mut self, mark: Mark, square: Square) -> Result<(), IllegalMove> {
        if self.ending.is_some() {
            return Err(IllegalMove::Over);
        }
        if mark != self.turn() {
            return Err(IllegalMove::OutOfTurn(self.turn()));
        }
        self.board.place(mark, square)?;
        self.moves.push(square);
        if self.board.line_through(mark, square).is_some() {
            self.ending = Some(Ending { winner: Some(mark), reason: Reason::Line });
        } else if self.moves.len() == self.shape().area() {
            self.ending = Some(Ending { winner: None, reason: Reason::Full });
        }
        Ok(())
    }
}

impl TryFrom<(Shape, Mark, Vec<Square>)> for Game {
    type Error = IllegalMove;

    fn try_from((shape, first, moves): (Shape, Mark, Vec<Square>)) -> Result<Game, IllegalMove> {
        let mut game = Game::new(shape, first);
        moves.into_iter().try_for_each(|square| game.play(game.turn(), square))?;
        Ok(game)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.shape(), self.first, &self.moves).serialize(serializer)
    }
}

/// Shows what is on the wire, so that a trace can be read beside its bytes.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let moves: Vec<_> = self.moves.iter().map(|square| (square.row, square.column)).collect();
        let mut game = f.debug_struct("Game");
        game.field("shape", &self.shape()).field("first", &self.first).field("moves", &moves);
        game.finish()
    }
}
