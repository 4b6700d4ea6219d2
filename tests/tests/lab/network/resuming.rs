//! Closed terminals, dead links, absent opponents and a killed server.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;
use ttt_protocol::{Opponent, ServerCodec, ServerMessage, Snapshot};
use ttt_tests::*;

#[test]
fn the_same_command_in_a_new_terminal_takes_the_seat_back() {
    for signal in [Signal::HUP, Signal::TERM, Signal::KILL] {
        let server = Server::start("");
        let (mut ada, mut bob) = server.pair();
        ada.play(5);
        bob.expect("Your move");
        bob.signal(signal);
        ada.expect("bob is away; their seat is held for 60 s.");
        bob.status();
        Home::default().fails(
            &format!("ttt join {} --name bob --room owls", server.address),
            1,
            "taken",
        );
        let mut bob = server.join("--name bob --room owls");
        bob.expect("You are O, playing ada.");
        bob.expect("1 │   │ X │   │");
        bob.play(1);
        ada.expect("bob is back.");
        ada.expect("0 │ O │");
    }
}

#[test]
fn a_private_key_replaces_a_connection_that_is_still_alive() {
    let server = Server::start("");
    let mut old = server.join("--vs ai");
    old.play(5);
    old.expect("Your move");
    let only_entry =
        |folder: std::path::PathBuf| folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let key = only_entry(only_entry(server.home.path().join(".local/state/ttt/seats")));
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    // A copy is not locked, just as the original is not once its client has died unheard.
    std::fs::copy(&key, key.with_file_name("copy.json")).unwrap();
    server.join("--vs ai").expect("│ X │");
    assert_eq!(old.status(), 1);
    assert!(old.errors.all().contains("taken over") && !old.out.all().contains("Reconnecting"));
}

#[test]
fn a_home_that_cannot_be_written_still_resumes_in_the_same_terminal() {
    let mut server = Server::start("");
    let mut ada =
        server.home.start(&format!("env HOME=/dev/null ttt join {} --vs ai", server.address));
    ada.play(5);
    ada.expect("Your move");
    server.restart();
    ada.expect("Reconnecting");
    ada.expect("│ X │");
    assert!(ada.play_out().contains("It looks like"));
}

#[test]
fn an_absent_player_loses_and_is_shown_how() {
    let server = Server::start("--grace 200ms");
    let (mut ada, mut bob) = server.pair();
    bob.expect("You are");
    bob.kill();
    let ending = "bob stayed absent for too long.\nIt looks like X wins!";
    ada.expect(ending);
    let mut bob = server.join("--name bob --room owls");
    bob.expect(ending);
    bob.expect("Play again?");
}

#[test]
fn a_slow_player_loses() {
    let server = Server::start("--move-time 200ms");
    let (mut ada, _bob) = server.pair();
    ada.expect("ada ran out of time.\nIt looks like O wins!");
}

/// A real server could end the game before a busy client has warned, so this one never ends it.
#[test]
fn a_slow_player_is_warned() {
    let real = Server::start("");
    let snapshot = Raw::join(real.address, "ada", Opponent::Ai).snapshot();
    let hurried = ServerMessage::Match(Snapshot { clock_ms: Some(200), ..snapshot });
    let mut bytes = BytesMut::from(Raw::GREETING);
    ServerCodec::default().encode(&hurried, &mut bytes).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut ada = real.home.start(&format!("ttt join {}", listener.local_addr().unwrap()));
    let (mut stream, _) = listener.accept().unwrap();
    stream.write_all(&bytes).unwrap();
    ada.expect("left to move");
}

#[test]
fn a_move_that_is_lost_with_its_link_is_asked_for_again() {
    let server = Server::start("");
    let proxy = lose_first_move(server.address);
    let mut ada = server.home.start(&format!("ttt join {proxy} --name ada --room owls --first me"));
    ada.expect("Waiting for");
    let mut bob = server.join("--name bob --room owls");
    ada.play(5);
    ada.expect("Reconnecting");
    ada.play(1);
    bob.expect("0 │ X │   │   │\n  ├───┼───┼───┤\n1 │   │   │   │");
}
