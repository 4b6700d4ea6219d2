//! An AI's answers on the 3×3 board, so that it can play without being run.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::mark::Mark;
use super::shape::{Shape, Square};

const SQUARES: usize = 9;

/// Every position with a move to make, in the order of their codes.
static POSITIONS: LazyLock<Positions> = LazyLock::new(Positions::list);

struct Positions {
    games: Vec<Game>,
    codes: Vec<u16>,
    /// For each position, its free squares as bits.
    free: Vec<u16>,
    /// For each position, the bit of each move that does not end the game, and the index that it leads to.
    /// A server checks a whole class's recordings at once, so this is worked out beforehand.
    onwards: Vec<Vec<(u16, usize)>>,
}

impl Positions {
    fn list() -> Positions {
        let mut by_code = BTreeMap::new();
        let mut unseen = vec![Game::new(Shape::CLASSIC, Mark::X)];
        while let Some(game) = unseen.pop() {
            if game.ending().is_none() && !by_code.contains_key(&code_of(&game)) {
                unseen.extend(game.successors().map(|(_, next)| next));
                by_code.insert(code_of(&game), game);
            }
        }
        let (codes, games) = by_code.into_iter().unzip();
        let mut positions = Positions { games, codes, free: Vec::new(), onwards: Vec::new() };
        for game in &positions.games {
            positions.free.push(game.board().empty_squares().map(bit_of).sum());
            let step = |(square, next)| Some((bit_of(square), positions.index_of(code_of(&next))?));
            let onwards = game.successors().filter_map(step).collect();
            positions.onwards.push(onwards);
        }
        positions
    }

    /// It is `None` once the game is over.
    fn index_of(&self, code: u16) -> Option<usize> {
        self.codes.binary_search(&code).ok()
    }
}

/// The squares in reading order, as the digits of a number in base 3. A free square is 0, the first
/// mover's is 1, and the other side's is 2.
fn code_of(game: &Game) -> u16 {
    let moves = game.moves().iter().enumerate();
    moves.map(|(ply, &square)| worth_of_move(ply, square)).sum()
}

fn worth_of_move(ply: usize, square: Square) -> u16 {
    let digit = if ply.is_multiple_of(2) { 1 } else { 2 };
    digit * 3u16.pow((SQUARES - Shape::CLASSIC.position(square)) as u32)
}

fn bit_of(square: Square) -> u16 {
    1 << (Shape::CLASSIC.position(square) - 1)
}

fn squares_in(set: u16) -> impl Iterator<Item = Square> {
    Shape::CLASSIC.squares().filter(move |&square| set & bit_of(square) != 0)
}

/// For each of [`Recording::positions`], the squares that an AI has chosen there.
///
/// ```
/// use ttt_protocol::{Recording, Square};
///
/// let mut recording = Recording::default();
/// for game in Recording::positions() {
///     recording.add(game, game.board().empty_squares().next().unwrap());
/// }
/// assert_eq!(recording.check(), Ok(()));
/// assert_eq!(recording.answers(&Recording::positions()[0]), [Square::new(0, 0)]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u16>")]
pub struct Recording(Vec<u16>);

/// Why a recording cannot play.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadRecording {
    /// It has this many positions.
    #[error("it has {0} positions, and must have 4520")]
    Length(usize),
    /// The position with this index has an answer that is no free square.
    #[error("its answer in position {0} is not a free square")]
    Illegal(usize),
    /// Its own answers can lead to the position with this index, where it has none.
    #[error("its games can reach position {0}, where it has no answer")]
    Missing(usize),
}

impl Default for Recording {
    fn default() -> Recording {
        Recording(vec![0; Recording::LENGTH])
    }
}

impl TryFrom<Vec<u16>> for Recording {
    type Error = BadRecording;

    fn try_from(sets: Vec<u16>) -> Result<Recording, BadRecording> {
        if sets.len() != Recording::LENGTH {
            return Err(BadRecording::Length(sets.len()));
        }
        Ok(Recording(sets))
    }
}

impl Recording {
    /// The number of positions.
    pub const LENGTH: usize = 4520;

    /// Every 3×3 position with a move to make, with X as the first mover.
    pub fn positions() -> &'static [Game] {
        &POSITIONS.games
    }

    /// Each position's answers as bits. The lowest bit is the first square.
    pub fn sets(&self) -> &[u16] {
        &self.0
    }

    fn index_of(game: &Game) -> Option<usize> {
        if game.shape() == Shape::CLASSIC { POSITIONS.index_of(code_of(game)) } else { None }
    }

    /// The answers in this position, whichever mark moved first. There may be none.
    pub fn answers(&self, game: &Game) -> Vec<Square> {
        let set = Recording::index_of(game).map_or(0, |index| self.0[index]);
        squares_in(set).collect()
    }

    /// Notes one more answer in this position.
    pub fn add(&mut self, game: &Game, square: Square) {
        if let Some(index) = Recording::index_of(game) {
            self.0[index] |= bit_of(square);
        }
    }

    /// Whether it can play every game to its end, on either side, with legal moves only.
    pub fn check(&self) -> Result<(), BadRecording> {
        for (index, free) in POSITIONS.free.iter().enumerate() {
            if self.0[index] & !free != 0 {
                return Err(BadRecording::Illegal(index));
            }
        }
        Mark::BOTH.into_iter().try_for_each(|side| self.check_side(side))
    }

    /// A move only ever raises the code, so one pass in order finds all that can be reached.
    fn check_side(&self, side: Mark) -> Result<(), BadRecording> {
        let mut is_reached = vec![false; Recording::LENGTH];
        is_reached[0] = true;
        for (index, game) in POSITIONS.games.iter().enumerate() {
            if !is_reached[index] {
                continue;
            }
            let mut moves = self.0[index];
            if game.turn() != side {
                moves = POSITIONS.free[index];
            } else if moves == 0 {
                return Err(BadRecording::Missing(index));
            }
            for &(bit, next) in &POSITIONS.onwards[index] {
                is_reached[next] |= moves & bit != 0;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_free() -> Recording {
        let mut recording = Recording::default();
        for game in Recording::positions() {
            recording.add(game, game.board().empty_squares().next().unwrap());
        }
        recording
    }

    #[test]
    fn a_position_is_the_same_whichever_mark_began() {
        assert_eq!(Recording::positions().len(), Recording::LENGTH);
        let game = Game::try_from((Shape::CLASSIC, Mark::O, vec![Square::new(0, 0)])).unwrap();
        assert_eq!(first_free().answers(&game), [Square::new(0, 1)]);
    }

    #[test]
    fn only_a_gap_that_its_own_games_can_reach_is_refused() {
        let with_gap = |positions: [usize; 2]| {
            let moves = positions.map(|position| Shape::CLASSIC.square(position).unwrap());
            let game = Game::try_from((Shape::CLASSIC, Mark::X, moves.to_vec())).unwrap();
            let mut recording = first_free();
            recording.0[Recording::index_of(&game).unwrap()] = 0;
            recording.check()
        };
        assert!(matches!(with_gap([1, 5]), Err(BadRecording::Missing(_))));
        assert_eq!(with_gap([9, 5]), Ok(()));
    }

    #[test]
    fn a_taken_square_and_one_off_the_board_are_refused() {
        for set in [1 << 8, 1 << 9] {
            let mut recording = first_free();
            recording.0[1] |= set;
            assert_eq!(recording.check(), Err(BadRecording::Illegal(1)));
        }
        assert_eq!(Recording::try_from(vec![1]), Err(BadRecording::Length(1)));
    }
}
