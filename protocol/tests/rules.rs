//! The rules, held against published counts and a naive judge.

use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ttt_protocol::{Board, Game, IllegalMove, Mark, Shape, Square};

/// Calls `visit` for every game in the tree, with the number of 9!ths of random play that reach it.
fn walk(game: &Game, share: u64, visit: &mut impl FnMut(&Game, u64)) {
    visit(game, share);
    for (_, next) in game.successors() {
        walk(&next, share / u64::from(9 - game.ply()), visit);
    }
}

/// X's wins, O's wins and ties.
fn outcome(game: &Game) -> Option<usize> {
    game.ending().map(|ending| ending.winner.map_or(2, |mark| mark as usize))
}

#[test]
fn the_game_tree_has_the_published_counts() {
    const ALL: u64 = 362_880;
    let mut positions = HashMap::new();
    let (mut games, mut chances, mut lengths) = ([0; 3], [0; 3], BTreeMap::new());
    walk(&Game::new(Shape::CLASSIC, Mark::X), ALL, &mut |game, share| {
        positions.insert(game.board().clone(), outcome(game));
        if let Some(outcome) = outcome(game) {
            games[outcome] += 1;
            chances[outcome] += share;
            *lengths.entry(game.ply()).or_insert(0) += 1;
        }
    });
    let count = |wanted| positions.values().filter(|&&outcome| outcome == wanted).count();
    assert_eq!(positions.len(), 5478);
    assert_eq!([None, Some(0), Some(1), Some(2)].map(count), [4520, 626, 316, 16]);
    assert_eq!(games, [131_184, 77_904, 46_080]);
    assert_eq!(lengths, [(5, 1440), (6, 5328), (7, 47_952), (8, 72_576), (9, 127_872)].into());
    assert_eq!(chances, [ALL * 737 / 1260, ALL * 121 / 420, ALL * 8 / 63]);
}

/// The Tic-Tac-Toe Endgame data set: David Aha, UCI Machine Learning Repository, CC BY 4.0.
#[test]
#[ignore = "needs the endgame data set, at the path in TTT_ENDGAMES"]
fn every_published_endgame_is_judged_rightly() {
    let data = std::fs::read_to_string(std::env::var("TTT_ENDGAMES").unwrap()).unwrap();
    let published: HashSet<_> = data.lines().map(str::to_owned).collect();
    let mut ours = HashSet::new();
    walk(&Game::new(Shape::CLASSIC, Mark::X), 0, &mut |game, _| {
        if let Some(outcome) = outcome(game) {
            let cell = |square| game.board().get(square).map_or("b,", |m| ["x,", "o,"][m as usize]);
            let cells: String = Shape::CLASSIC.squares().map(cell).collect();
            ours.insert(cells + if outcome == 0 { "positive" } else { "negative" });
        }
    });
    assert_eq!(published.len(), 958);
    assert_eq!(ours, published);
}

fn has_line_by_naive_scan(board: &Board, mark: Mark) -> bool {
    let (size, win) = (i32::from(board.shape().size()), i32::from(board.shape().win()));
    let owns =
        |row, column| column >= 0 && board.get(Square::new(row as u8, column as u8)) == Some(mark);
    (0..size * size).any(|start| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|(down, right)| {
            (0..win).all(|n| owns(start / size + n * down, start % size + n * right))
        })
    })
}

fn shuffled_boards() -> impl Strategy<Value = (Shape, Vec<Square>)> {
    (3..=15u8, 3..=15u8).prop_flat_map(|(size, win)| {
        let shape = Shape::new(size, Some(3 + win % (size - 2))).unwrap();
        (Just(shape), Just(shape.squares().collect::<Vec<_>>()).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_board_is_judged_as_a_naive_scan_judges_it((shape, squares) in shuffled_boards()) {
        let mut game = Game::new(shape, Mark::O);
        for square in squares {
            let mover = game.turn();
            game.play(mover, square).unwrap();
            let won = has_line_by_naive_scan(game.board(), mover);
            prop_assert_eq!(game.ending().and_then(|ending| ending.winner), won.then_some(mover));
            if won {
                let owned = |square| game.board().get(square) == Some(mover);
                prop_assert!(game.winning_line().len() >= shape.win().into());
                prop_assert!(game.winning_line().into_iter().all(owned));
                prop_assert!(shape.lines().any(|mut line| line.all(owned)));
                break;
            }
        }
        prop_assert!(game.ending().is_some());
    }
}

#[test]
fn a_line_longer_than_needed_wins() {
    let moves = [(0, 0), (4, 0), (0, 1), (4, 1), (0, 3), (4, 3), (0, 4), (4, 4), (0, 2)];
    let moves = moves.map(|(row, column)| Square::new(row, column)).to_vec();
    let mut game = Game::try_from((Shape::new(5, Some(3)).unwrap(), Mark::X, moves)).unwrap();
    assert_eq!(game.winning_line().len(), 5);
    assert_eq!(game.play(Mark::O, Square::new(4, 2)), Err(IllegalMove::Over));
}

#[test]
fn shapes_keep_to_their_limits() {
    assert_eq!([3, 4, 5, 15].map(|size| Shape::new(size, None).unwrap().win()), [3, 4, 5, 5]);
    for (size, win) in [(2, None), (16, None), (255, None), (3, Some(4)), (9, Some(2))] {
        assert!(Shape::new(size, win).is_err());
    }
}
