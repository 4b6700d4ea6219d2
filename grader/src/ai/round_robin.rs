//! The class's tournament, played from the answers that are recorded already.

use std::collections::HashMap;

use ttt_protocol::{Board, Game};

use super::judge::live_positions;

/// What a move leads to.
#[derive(Clone, Copy)]
enum AfterMove {
    /// The live position with this number.
    Position(usize),
    /// The game is over, and the mover has this many half points.
    End(u32),
}

/// For each position, what each answer leads to. A missing or illegal answer loses.
fn all_moves() -> Vec<[AfterMove; 10]> {
    let positions = live_positions();
    let numbers: HashMap<&Board, usize> = positions.iter().map(Game::board).zip(0..).collect();
    let mut all = vec![[AfterMove::End(0); 10]; positions.len()];
    for (game, moves) in positions.iter().zip(&mut all) {
        for (square, next) in game.successors() {
            moves[game.shape().position(square)] = match next.ending() {
                Some(ending) => AfterMove::End(if ending.is_tie() { 1 } else { 2 }),
                None => AfterMove::Position(numbers[next.board()]),
            };
        }
    }
    all
}

/// Each program's points and rank. Each pair plays twice, and moves first in turn.
pub fn play(programs: &[&[u8]]) -> Vec<(f64, usize)> {
    let all_moves = all_moves();
    let mut half_points = vec![0; programs.len()];
    for x in 0..programs.len() {
        for o in (0..programs.len()).filter(|&o| o != x) {
            let mut mover = x;
            let mut other = o;
            let mut position = 0;
            let movers_share = loop {
                match all_moves[position][usize::from(programs[mover][position])] {
                    AfterMove::Position(next) => position = next,
                    AfterMove::End(share) => break share,
                }
                std::mem::swap(&mut mover, &mut other);
            };
            half_points[mover] += movers_share;
            half_points[other] += 2 - movers_share;
        }
    }
    let rank = |own: u32| 1 + half_points.iter().filter(|&&other| other > own).count();
    half_points.iter().map(|&own| (f64::from(own) / 2.0, rank(own))).collect()
}
