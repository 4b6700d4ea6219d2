//! The tactical level. It looks at each line of squares that is just long enough to win, and at
//! the threats that one more mark would make. The names are those of five in a row: a four is one
//! mark short of a win, and a three is two short.

use ttt_protocol::{Game, Mark, Square};

/// How many shorter lines one more mark in a line is worth.
const LINE_GROWTH: u64 = 4;
/// Building our own lines counts for a little more than spoiling the opponent's.
const ATTACK: u64 = 5;
const DEFENCE: u64 = 4;

/// What a mark on one square would make, from the least to the most dangerous.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Threat {
    Nothing,
    TwoOpenThrees,
    FourAndOpenThree,
    /// Two squares would then win, as with an open four.
    TwoFours,
    Win,
}

/// What one side would gain from one square.
#[derive(Clone, Copy, Default)]
struct Gain {
    wins: bool,
    /// A square with which the side could then win, and whether there is a second one.
    four: Option<Square>,
    two_fours: bool,
    four_directions: [bool; 4],
    /// In each direction, how many lines would become threes. Two or more make an open three.
    threes: [u8; 4],
    lines: u64,
}

impl Gain {
    fn open_threes(&self) -> usize {
        (0..4)
            .filter(|&direction| self.threes[direction] >= 2 && !self.four_directions[direction])
            .count()
    }

    fn threat(&self) -> Threat {
        if self.wins {
            Threat::Win
        } else if self.two_fours {
            Threat::TwoFours
        } else if self.four.is_some() && self.open_threes() >= 1 {
            Threat::FourAndOpenThree
        } else if self.open_threes() >= 2 {
            Threat::TwoOpenThrees
        } else {
            Threat::Nothing
        }
    }
}

/// The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MoveScore {
    /// The greater of the threat that the move makes, and the one that it prevents.
    threat: Threat,
    /// Of two equal threats, making ours comes first.
    attacks: bool,
    lines: u64,
}

pub(super) fn score_moves(game: &Game) -> Vec<(Square, MoveScore)> {
    let gains = gains(game);
    let me = game.turn();
    let score = |square| {
        let both = gains[game.shape().position(square) - 1];
        let mine = both[me];
        let theirs = both[me.other()];
        let threat = mine.threat().max(theirs.threat());
        let attacks = threat != Threat::Nothing && mine.threat() == threat;
        let lines = ATTACK * mine.lines + DEFENCE * theirs.lines;
        (square, MoveScore { threat, attacks, lines })
    };
    game.board().empty_squares().map(score).collect()
}

/// For each square in reading order, X's gain and O's.
fn gains(game: &Game) -> Vec<[Gain; 2]> {
    let board = game.board();
    let shape = game.shape();
    let mut gains = vec![[Gain::default(); 2]; shape.area()];
    let mut line = Vec::new();
    let mut empty = Vec::new();
    for squares in shape.lines() {
        line.clear();
        line.extend(squares);
        empty.clear();
        let mut has = [false; 2];
        for &square in &line {
            match board.get(square) {
                Some(mark) => has[mark] = true,
                None => empty.push(square),
            }
        }
        let direction = direction_of(line[0], line[1]);
        // A line that holds a mark of the other side can never win.
        for mark in Mark::BOTH.into_iter().filter(|mark| !has[mark.other()]) {
            for &square in &empty {
                let gain = &mut gains[shape.position(square) - 1][mark];
                gain.lines += LINE_GROWTH.pow((line.len() - empty.len()) as u32);
                match empty[..] {
                    [_] => gain.wins = true,
                    [a, b] => {
                        let winning = if a == square { b } else { a };
                        gain.two_fours |= gain.four.is_some_and(|other| other != winning);
                        gain.four = Some(winning);
                        gain.four_directions[direction] = true;
                    }
                    [_, _, _] if has[mark] => gain.threes[direction] += 1,
                    _ => {}
                }
            }
        }
    }
    gains
}

/// A number from 0 to 3, for two squares that follow each other in a line.
fn direction_of(first: Square, second: Square) -> usize {
    if first.row == second.row { 0 } else { usize::from(2 + second.column - first.column) }
}
