//! The class's tournament, played from the answers that are recorded already.

use ttt_protocol::{Game, Mark, Recording, Shape};

/// Each program's points and rank. Each pair plays twice, and moves first in turn.
pub fn play(programs: &[&Recording]) -> Vec<(f64, usize)> {
    let mut half_points = vec![0; programs.len()];
    for x in 0..programs.len() {
        for o in (0..programs.len()).filter(|&o| o != x) {
            let for_x = match winner([programs[x], programs[o]]) {
                Some(Mark::X) => 2,
                None => 1,
                Some(Mark::O) => 0,
            };
            half_points[x] += for_x;
            half_points[o] += 2 - for_x;
        }
    }
    let rank = |own: u32| 1 + half_points.iter().filter(|&&other| other > own).count();
    half_points.iter().map(|&own| (f64::from(own) / 2.0, rank(own))).collect()
}

/// `sides` is X's recording, then O's. A missing or illegal answer loses.
fn winner(sides: [&Recording; 2]) -> Option<Mark> {
    let mut game = Game::new(Shape::CLASSIC, Mark::X);
    loop {
        if let Some(ending) = game.ending() {
            return ending.winner;
        }
        let mover = game.turn();
        let answer = sides[mover].answers(&game).pop();
        if answer.is_none_or(|square| game.play(mover, square).is_err()) {
            return Some(mover.other());
        }
    }
}
