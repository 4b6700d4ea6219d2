use std::collections::{BTreeMap, BTreeSet, HashMap};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::{Board, Mark, Shape};

use super::*;

#[test]
fn the_random_level_is_uniform_over_the_empty_squares() {
    let game =
        Game::try_from((Shape::CLASSIC, Mark::X, vec![Square::new(1, 1), Square::new(0, 0)]))
            .unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut counts = BTreeMap::new();
    for _ in 0..70_000 {
        *counts.entry(choose(Level::Random, &game, &mut rng)).or_insert(0.0) += 1.0;
    }
    assert!(counts.keys().copied().eq(game.board().empty_squares()));
    let chi_squared: f64 =
        counts.values().map(|count: &f64| (count - 10_000.0).powi(2) / 10_000.0).sum();
    // With six degrees of freedom, a fair choice is above this once in a thousand trials.
    assert!(chi_squared < 22.46, "{chi_squared}");
}

/// Plain negamax, apart from the solver: 1 is a win for the side to move. It notes every live
/// position that it meets.
fn search(game: &Game, seen: &mut HashMap<Board, (Game, i8)>) -> i8 {
    match (game.ending(), seen.get(game.board())) {
        (Some(ending), _) => -i8::from(ending.winner.is_some()),
        (_, Some(&(_, value))) => value,
        _ => {
            let value = game.successors().map(|(_, next)| -search(&next, seen)).max().unwrap();
            seen.insert(game.board().clone(), (game.clone(), value));
            value
        }
    }
}

fn after(game: &Game, square: Square) -> Game {
    game.successors().find(|(at, _)| *at == square).expect("the move is legal").1
}

fn assert_tactical(game: &Game, square: Square) {
    let [wins, blocks] = [game.turn(), game.turn().other()]
        .map(|mark| game.board().winning_squares(mark).collect::<Vec<_>>());
    let urgent = if wins.is_empty() { blocks } else { wins };
    assert!(urgent.is_empty() || urgent.contains(&square), "{game:?} {square}");
}

#[test]
fn in_every_position_perfect_never_blunders_and_tactical_wins_or_blocks() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for first in Mark::BOTH {
        let mut positions = HashMap::new();
        search(&Game::new(Shape::CLASSIC, first), &mut positions);
        assert_eq!(positions.len(), 4520);
        for (game, value) in positions.clone().values() {
            for _ in 0..4 {
                let next = after(game, choose(Level::Perfect, game, &mut rng));
                assert_eq!(-search(&next, &mut positions), *value, "{next:?}");
            }
            assert_tactical(game, choose(Level::Tactical, game, &mut rng));
        }
    }
}

#[test]
fn perfect_varies_among_equal_moves() {
    let (game, mut rng) = (Game::new(Shape::CLASSIC, Mark::X), ChaCha8Rng::seed_from_u64(1));
    let openings: BTreeSet<_> = (0..200).map(|_| choose(Level::Perfect, &game, &mut rng)).collect();
    assert_eq!(openings.len(), 9);
}

#[test]
fn on_large_boards_tactical_wins_or_blocks_and_beats_random() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (size, win) in [(6, 3), (9, 5), (15, 5)] {
        for opponent in [Level::Random, Level::Tactical].repeat(3) {
            let mut game = Game::new(Shape::new(size, Some(win)).unwrap(), Mark::O);
            while game.ending().is_none() {
                let level = if game.turn() == Mark::X { Level::Tactical } else { opponent };
                let square = choose(level, &game, &mut rng);
                if level == Level::Tactical {
                    assert_tactical(&game, square);
                }
                game.play(game.turn(), square).unwrap();
            }
            assert!(opponent == Level::Tactical || game.ending().unwrap().winner == Some(Mark::X));
        }
    }
}
