//! A game, to be looked at again move by move.

use std::cmp::Ordering;

use ttt_protocol::{Game, Reason, Shape, Snapshot, Square};

/// The loser's first move that gave a 3×3 game away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurningPoint {
    /// Counted from 1.
    pub number: usize,
    /// The square that the loser took.
    pub played: Square,
    /// A square that would not have lost.
    pub better: Square,
}

impl TurningPoint {
    /// `None` unless a 3×3 game was lost to a line.
    pub fn of(snapshot: &Snapshot) -> Option<TurningPoint> {
        let ending = snapshot.ending.filter(|ending| ending.reason == Reason::Line)?;
        if snapshot.game.shape() != Shape::CLASSIC {
            return None;
        }
        let loser = ending.winner?.other();
        snapshot.game.moves().iter().enumerate().find_map(|(made, &played)| {
            let before = game_after(&snapshot.game, made);
            let &(better, best_value) = before.prospects().iter().max_by_key(|(_, value)| value)?;
            let loses = before.prospects().contains(&(played, Ordering::Less));
            let has_turned = before.turn() == loser && loses && best_value != Ordering::Less;
            has_turned.then_some(TurningPoint { number: made + 1, played, better })
        })
    }

    /// What a screen says when it shows this move.
    pub fn caption(self) -> String {
        format!("The game turned here: {} would have saved it.", self.better)
    }
}

/// One position of a game that is stepped through.
pub struct Moment {
    /// The game as it was then.
    pub game: Game,
    /// A sentence about the move that led here.
    pub caption: String,
    /// If the game turned at this move, the square to mark.
    pub better: Option<Square>,
}

impl Moment {
    /// The position after this many of the match's moves.
    pub fn after(snapshot: &Snapshot, moves: usize) -> Moment {
        let game = game_after(&snapshot.game, moves);
        let turning_point = TurningPoint::of(snapshot).filter(|point| point.number == moves);
        let mut caption = match game.moves().last() {
            Some(last) => format!(
                "Move {moves} of {}: {} took {last}.",
                snapshot.game.ply(),
                game.turn().other()
            ),
            None => "Before the first move.".into(),
        };
        caption.extend(turning_point.map(|point| format!(" {}", point.caption())));
        Moment { game, caption, better: turning_point.map(|point| point.better) }
    }
}

fn game_after(whole: &Game, moves: usize) -> Game {
    let mut game = Game::new(whole.shape(), whole.first());
    for &square in whole.moves().iter().take(moves) {
        game.play(game.turn(), square).expect("each of a game's moves was legal");
    }
    game
}
