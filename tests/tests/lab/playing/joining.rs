//! People meet and play over TCP.

use std::collections::BTreeMap;
use std::sync::Barrier;
use std::thread;

use ttt_protocol::Opponent;
use ttt_tests::*;

#[test]
fn two_people_play_and_have_a_rematch() {
    let mut server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    bob.expect("You are O, playing ada.\n");
    bob.expect("Now it's X's turn!");
    // A script's lines wait for their prompts.
    bob.type_line("4\n5\ny");
    ada.type_line("1\n2\n3\ny");
    for player in [&mut ada, &mut bob] {
        player.expect("It looks like X wins!\nScore: ada 1, bob 0, ties 0.\nPlay again? [y/n] ");
        player.expect("You are");
    }
    server.process.errors.expect("joined");
    assert!(server.process.errors.expect("reason=Line").contains("match ended"));
}

#[test]
fn the_ai_fills_an_empty_seat_and_a_seed_repeats_its_moves() {
    let games = [(); 2].map(|()| {
        let server = Server::start("--fill-after 100ms --seed 7");
        let mut ada = server.join("");
        ada.expect("Waiting for");
        ada.expect("You are X, playing AI (random).");
        ada.play_out()
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn an_opponents_leaving_shows_while_we_are_typing() {
    let server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    ada.expect("Your move");
    bob.expect("Now it's");
    bob.signal(Signal::INT);
    ada.expect("bob resigned.\nIt looks like X wins!");
    assert_eq!((bob.status(), &server.results()[0]["reason"]), (0, &"resigned".into()));
}

#[test]
fn two_terminals_under_one_login_are_two_players() {
    let server = Server::start("");
    let mut first = server.join("--vs human");
    first.expect("Waiting for");
    server.join("").expect("playing student.");
    first.expect("playing student2.");
}

#[test]
fn taken_and_reserved_names_and_full_rooms_are_refused() {
    let server = Server::start("");
    let (mut ada, _bob) = server.pair();
    ada.expect("You are");
    let join = format!("ttt join http://{}/", server.address);
    server.home.fails(&format!("{join} --name ＡDA"), 1, "taken; choose another with --name");
    server.home.fails(&format!("{join} --room OWLS"), 1, "room is full");
    Raw::join(server.address, "ai (perfect)", Opponent::Ai).assert_dismissed("reserved");
}

#[test]
fn two_hundred_who_join_at_once_all_get_a_game() {
    let server = Server::start("");
    let start = Barrier::new(200);
    let seated: Vec<_> = thread::scope(|scope| {
        let (address, start) = (server.address, &start);
        let join = |number| {
            scope.spawn(move || {
                start.wait();
                let mut player = Raw::join(address, &format!("p{number}"), Opponent::Human);
                (format!("p{number}"), player.snapshot(), player)
            })
        };
        let threads: Vec<_> = (0..200).map(join).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let mut matches = BTreeMap::<_, Vec<_>>::new();
    for (name, snapshot, _) in &seated {
        assert_eq!(snapshot.seat(snapshot.you.unwrap()).name.as_str(), name);
        matches.entry(snapshot.id).or_default().push(snapshot.you);
    }
    assert_eq!(matches.len(), 100);
    assert!(matches.values().all(|sides| sides.len() == 2 && sides[0] != sides[1]));
}

#[test]
fn a_signal_stops_the_server_cleanly_and_the_players_are_told() {
    for signal in [Signal::INT, Signal::TERM] {
        let mut server = Server::start("");
        let mut ada = server.join("--vs ai");
        ada.expect("Your move");
        server.process.signal(signal);
        ada.expect("\nReconnecting: the server is shutting down.");
        assert_eq!(server.process.status(), 0);
        server.restart();
        ada.expect("You are X");
    }
}

#[test]
fn the_banner_gives_the_advertised_host_and_a_port_in_use_is_named() {
    let mut server = Server::start("--advertise lab.example");
    server.process.expect(&format!("ttt join lab.example:{}\n", server.address.port()));
    server.process.expect(&format!("Data folder: {}\n", server.data().display()));
    Home::default().fails(&format!("ttt-server --listen {}", server.address), 1, "already in use");
}

#[test]
fn a_trace_shows_every_frame_but_no_secret() {
    let server = Server::start("--password hoot");
    let (_, _, trace) = server.join("--vs ai --password hoot --trace").finish(b"5\nquit\n");
    assert!(trace.starts_with("> 74 74 74 3a 00 01 0d 0a\n"), "{trace}");
    assert!(trace.contains("> 00 00 00 05 02 01 00 01 01\n  Move { match_id: 1, ply: 0,"));
    assert!(trace.contains("< 00 00 00 09 01 07 73 74 75 64 65 6e 74\n  Welcome"));
    assert!(
        trace.contains(&"2a ".repeat(16))
            && !trace.contains("hoot")
            && !trace.contains("68 6f 6f 74")
    );
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_plays_a_game() {
    let server = Server::start("");
    let (ip, port) = (server.address.ip(), server.address.port());
    server.home.copy("protocol/examples/client.py");
    let out = server.home.output(&format!("python3 client.py {ip} {port} Zoë"));
    let result = &server.results()[0];
    assert_eq!(result["x"], "Zoë");
    assert!(out.ends_with(&format!("Result: {}\n", result["result"].as_str().unwrap())), "{out}");
}
