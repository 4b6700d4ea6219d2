//! Closed terminals, dead links, absent opponents and a killed server.

use std::os::unix::fs::PermissionsExt;
use std::thread;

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
fn a_slow_player_is_warned_and_then_loses() {
    let server = Server::start("--move-time 3s");
    let (mut ada, _bob) = server.pair();
    ada.expect("left to move");
    ada.expect("ada ran out of time.\nIt looks like O wins!");
}

#[test]
fn a_suspended_server_costs_nobody_the_game() {
    let mut server = Server::start("--move-time 4s");
    let (mut ada, mut bob) = server.pair();
    ada.expect("Your move");
    server.process.signal(Signal::STOP);
    // The length of the stall is the input here: it must outlast the clock.
    thread::sleep(std::time::Duration::from_millis(4500));
    server.process.signal(Signal::CONT);
    server.process.errors.expect("afresh");
    ada.type_line(5);
    bob.expect("Your move");
}

#[test]
#[ignore = "needs 15 s of real time, since two real programs must notice"]
fn a_silently_dead_link_is_noticed_at_both_ends_and_the_game_goes_on() {
    let server = Server::start("");
    let proxy = Proxy::to(server.address);
    let mut ada =
        server.home.start(&format!("ttt join {} --name ada --room owls --first me", proxy.address));
    ada.expect("Waiting for");
    let mut bob = server.join("--name bob --room owls");
    ada.expect("Your move");
    proxy.set_cut(true);
    ada.type_line(5);
    ada.expect("Reconnecting: the server has been silent");
    bob.expect("ada is away");
    proxy.set_cut(false);
    // The move that was lost on the way is asked for again.
    ada.play(1);
    bob.expect("0 │ X │   │   │\n  ├───┼───┼───┤\n1 │   │   │   │");
    assert!(!bob.out.so_far().contains("Reconnecting"));
}
