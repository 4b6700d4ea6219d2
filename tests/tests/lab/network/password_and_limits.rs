//! The password and the limits.

use std::time::{Duration, Instant};

use ttt_protocol::*;
use ttt_tests::*;

#[test]
fn the_password_is_needed_and_never_shown() {
    let mut server = Server::start_in(Home::default(), "env RUST_LOG=trace TTT_PASSWORD=hoöt", "");
    let join = format!("ttt join {} --vs ai", server.address);
    server.home.fails(&join, 1, "needs a password");
    let asked = Instant::now();
    server.home.fails(&format!("{join} --password hoöts"), 1, "wrong password");
    assert!(asked.elapsed() >= Duration::from_secs(1));
    server.home.start(&format!("env TTT_PASSWORD=hoo\u{308}t {join}")).expect("Your move");
    server.process.signal(Signal::TERM);
    let said = server.process.out.all() + &server.process.errors.all();
    assert!(said.contains("wrong password") && !said.contains("hoöt"));
    assert!(!server.home.output("env TTT_PASSWORD=hoöt ttt-server --help").contains("hoöt"));
}

#[test]
fn a_full_server_refuses_newcomers_but_takes_its_own_players_back() {
    let server = Server::start("--max-players 1");
    Raw::join(server.address, "ada", Opponent::Ai).snapshot();
    Raw::join(server.address, "bob", Opponent::Ai).assert_dismissed("limit of 1 (--max-players)");
    assert_eq!(Raw::join(server.address, "ada", Opponent::Ai).snapshot().id, 1);
}

#[test]
fn a_flood_is_cut_off_but_valid_moves_never_are() {
    let server = Server::start("");
    for message in [ClientMessage::Again, ClientMessage::Pong] {
        let mut flooder = Raw::join(server.address, "flooder", Opponent::Human);
        flooder.write(&Raw::frame(&message).repeat(5000));
        flooder.assert_dismissed("limit of 100");
    }
    let mut quick = Raw::join(server.address, "quick", Opponent::Ai);
    for _ in 0..2000 {
        let Snapshot { id, game, ending, .. } = quick.snapshot();
        match game.board().empty_squares().next() {
            _ if ending.is_some() => quick.send(&ClientMessage::Again),
            Some(square) if game.turn() == Mark::X => {
                quick.send(&ClientMessage::Move { match_id: id, ply: game.ply(), square })
            }
            _ => {}
        }
    }
    assert!(server.results().len() > 200);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_files_neither_stops_nor_spins_the_server() {
    let mut server = Server::start_in(Home::default(), "prlimit --nofile=64", "");
    let (mut ada, mut bob) = server.pair();
    ada.play(5);
    let crowd: Vec<_> = (0..200).map(|_| Raw::connect(server.address)).collect();
    server.process.errors.expect("cannot accept");
    bob.play(1);
    ada.expect("0 │ O │");
    let stat = format!("/proc/{}/stat", server.process.id());
    eventually("the server slept", || std::fs::read_to_string(&stat).unwrap().contains(") S "));
    drop(crowd);
    server.assert_playable();
}
