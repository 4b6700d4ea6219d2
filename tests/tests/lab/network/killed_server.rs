//! Fifty real clients play on while the server is killed again and again.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use serde_json::Value;
use ttt_tests::*;

const GAMES_EACH: usize = 8;
const EMPTY: &str = "         ";

/// A final board's cells, and the end of the line that announced the result.
type Seen = (String, String);

fn last_board(printed: &str) -> String {
    let rows: Vec<_> = printed.lines().filter(|line| line.contains('│')).collect();
    let cells = rows[rows.len() - 3..].iter().flat_map(|row| row.split('│').skip(1).take(3));
    cells.map(|cell| cell.chars().nth(1).unwrap()).collect()
}

/// Plays at random. Each move waits for `pace`, so that the test can kill the server between any two.
fn play(mut player: Process, seed: u64, pace: &SyncSender<()>) -> Vec<Seen> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (mut games, mut board) = (Vec::new(), EMPTY.to_owned());
    while games.len() < GAMES_EACH {
        let news = player.out.expect_any(&["┘", "It looks like", "1-9): ", "[y/n] "]);
        if news.ends_with('┘') {
            let newer = last_board(&news);
            let kept = board.chars().zip(newer.chars()).all(|(old, new)| old == ' ' || old == new);
            assert!(kept, "a move that had been shown was lost:\n{}", player.out.so_far());
            board = newer;
        } else if news.ends_with("like") {
            games.push((std::mem::replace(&mut board, EMPTY.into()), player.expect("!")));
        } else if news.ends_with("1-9): ") {
            let _ = pace.send(());
            player.type_line(board.match_indices(' ').choose(&mut rng).unwrap().0 + 1);
        } else {
            player.type_line("y");
        }
    }
    games
}

fn as_seen(result: &Value) -> Seen {
    assert!(result["reason"] == "line" || result["reason"] == "full", "{result}");
    let mut cells = [' '; 9];
    let marks = if result["first"] == "X" { ['X', 'O'] } else { ['O', 'X'] };
    for (position, mark) in result["moves"].as_array().unwrap().iter().zip(marks.iter().cycle()) {
        cells[position.as_u64().unwrap() as usize - 1] = *mark;
    }
    let words = match result["result"].as_str().unwrap() {
        "tie" => " it's a tie!".into(),
        mark => format!(" {mark} wins!"),
    };
    (cells.iter().collect(), words)
}

#[test]
fn twenty_kills_cost_fifty_players_nothing() {
    let mut server = Server::start("");
    let (pace, moves) = sync_channel(0);
    let start = |number: u64| {
        let opponent =
            if number < 40 { format!("--room r{}", number / 2) } else { "--vs ai".into() };
        let mut player = server.join(&format!("--name p{number} {opponent}"));
        player.out.expect_any(&["Waiting for", "You are"]);
        let pace = pace.clone();
        thread::spawn(move || play(player, number, &pace))
    };
    let players: Vec<_> = (0..50).map(start).collect();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..20 {
        // Even the shortest games add up to more moves than this, so every kill is in mid-play.
        for _ in 0..rng.random_range(1..50) {
            moves.recv_timeout(PATIENCE).unwrap();
        }
        server.restart();
    }
    drop(moves);
    let seen: Vec<_> = players.into_iter().map(|player| player.join().unwrap()).collect();
    let results = server.results();
    assert_eq!(results.len(), 30 * GAMES_EACH);
    for (number, games) in seen.iter().enumerate() {
        let name = format!("p{number}");
        let stored = results.iter().filter(|result| result["x"] == name || result["o"] == name);
        assert_eq!(&stored.map(as_seen).collect::<Vec<_>>(), games, "{name}");
    }
}
