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

/// A player that looks one move ahead, and weighs both sides' open and closed runs.
fn greedy(game: &Game, defence: f64, rng: &mut ChaCha8Rng) -> Square {
    let (board, size, win) =
        (game.board(), i32::from(game.shape().size()), i32::from(game.shape().win()));
    let at = |row: i32, column: i32| {
        let on_board = (0..size).contains(&row) && (0..size).contains(&column);
        on_board.then(|| board.get(Square::new(row as u8, column as u8)))
    };
    let worth = |square: Square, mark: Mark| -> f64 {
        let run = |(down, right): (i32, i32)| {
            let (mut length, mut open_ends) = (1, 0);
            for sign in [1, -1] {
                let step = |n: i32| {
                    at(
                        i32::from(square.row) + sign * n * down,
                        i32::from(square.column) + sign * n * right,
                    )
                };
                let own = (1..).take_while(|&n| step(n) == Some(Some(mark))).count() as i32;
                length += own;
                open_ends += i32::from(step(own + 1) == Some(None));
            }
            match open_ends {
                _ if length >= win => 1e12,
                0 => 0.0,
                _ => 10f64.powi(length + open_ends - 1),
            }
        };
        [(0, 1), (1, 0), (1, 1), (1, -1)].map(run).iter().sum()
    };
    let score =
        |square| (worth(square, game.turn()) + defence * worth(square, game.turn().other())) as u64;
    *best_of(board.empty_squares().map(|square| (square, score(square))).collect())
        .choose(rng)
        .unwrap()
}

#[test]
fn tactical_scores_three_quarters_against_a_greedy_player() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for defence in [0.5, 0.9] {
        let mut half_points = 0;
        for first in Mark::BOTH.repeat(20) {
            let mut game = Game::new(Shape::new(15, None).unwrap(), first);
            while game.ending().is_none() {
                let is_ours = game.turn() == Mark::X;
                let square = if is_ours {
                    choose(Level::Tactical, &game, &mut rng)
                } else {
                    greedy(&game, defence, &mut rng)
                };
                game.play(game.turn(), square).unwrap();
            }
            half_points +=
                game.ending().unwrap().winner.map_or(1, |winner| 2 * u32::from(winner == Mark::X));
        }
        assert!(half_points >= 60, "{half_points} half points of 80, at a defence of {defence}");
    }
}

#[test]
fn tactical_stops_an_open_three() {
    let moves =
        [(7, 5), (0, 0), (7, 6), (0, 14), (7, 7)].map(|(row, column)| Square::new(row, column));
    let game = Game::try_from((Shape::new(15, None).unwrap(), Mark::X, moves.to_vec())).unwrap();
    let square = choose(Level::Tactical, &game, &mut ChaCha8Rng::seed_from_u64(1));
    assert!([Square::new(7, 4), Square::new(7, 8)].contains(&square), "{square}");
}

#[test]
fn on_the_classic_board_tactical_can_be_beaten() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let is_lost = |_| {
        let mut game = Game::new(Shape::CLASSIC, Mark::X);
        for level in [Level::Perfect, Level::Tactical].repeat(5) {
            if game.ending().is_none() {
                game = after(&game, choose(level, &game, &mut rng));
            }
        }
        game.ending().unwrap().winner == Some(Mark::X)
    };
    assert!((0..200).any(is_lost));
}
