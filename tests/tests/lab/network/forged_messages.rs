//! Clients that break the protocol.

use ttt_protocol::*;
use ttt_tests::*;

#[test]
fn nonsense_gets_a_reason_and_harms_no_other_game() {
    let server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    ada.play(5);
    let greeted = |bytes: &[u8]| [Raw::GREETING, bytes].concat();
    for (bytes, reason) in [
        (b"\xff\xfe garbage".to_vec(), "greeting"),
        (b"ttt:\x00\x63\r\n".to_vec(), "version 99"),
        (greeted(b"\xff\xff\xff\xff"), "limit of 1 KiB"),
        (greeted(b"\0\0\0\x02\x77\x77"), "malformed"),
        (greeted(b"\0\0\0\x03\x01\x01\x1b"), "control"),
        (greeted(&Raw::frame(&ClientMessage::Again)), "first message"),
    ] {
        Raw::open_with(server.address, &bytes).assert_dismissed(reason);
    }
    let _half_a_frame = Raw::open_with(server.address, &greeted(b"\0\0\0\x20\x01"));
    drop(Raw::open_with(server.address, &greeted(b"\0\0")));
    bob.play(1);
    ada.expect("0 │ O │");
}

#[test]
fn illegal_moves_are_refused_and_change_nothing() {
    let server = Server::start("");
    let mut players = ["ada", "bob"].map(|name| Raw::join(server.address, name, Opponent::Human));
    let [start, _] = players.each_mut().map(Raw::snapshot);
    if start.turn() != start.you {
        players.reverse();
    }
    let [mut first, mut second] = players;
    let mut outsider = Raw::join(server.address, "cy", Opponent::Ai);
    let play =
        |ply, row| ClientMessage::Move { match_id: start.id, ply, square: Square::new(row, 0) };
    let refused = |player: &mut Raw, message, words| {
        player.send(&message);
        assert!(player.refusal().contains(words), "{words}");
    };
    refused(&mut second, play(0, 0), "not your turn");
    refused(&mut outsider, play(0, 0), "not yours");
    refused(&mut outsider, ClientMessage::Forfeit { match_id: start.id }, "not yours");
    refused(&mut first, play(0, 255), "off the board");
    refused(&mut first, play(3, 0), "another turn");
    refused(&mut first, ClientMessage::Again, "already");
    refused(&mut first, ClientMessage::Join(Raw::join_message("dee", Opponent::Ai)), "has joined");
    first.send(&play(0, 2));
    assert_eq!(second.snapshot().game.moves(), [Square::new(2, 0)]);
    refused(&mut second, play(1, 2), "taken");
}

#[test]
fn frames_may_come_a_byte_at_a_time_or_all_at_once() {
    for chunk in [1, 1000] {
        let server = Server::start("");
        let join = Raw::frame(&ClientMessage::Join(Raw::join_message("ada", Opponent::Ai)));
        let play =
            Raw::frame(&ClientMessage::Move { match_id: 1, ply: 0, square: Square::new(1, 1) });
        let mut ada = Raw::connect(server.address);
        [Raw::GREETING, &join, &play].concat().chunks(chunk).for_each(|bytes| ada.write(bytes));
        ada.read_greeting();
        assert_eq!([(); 3].map(|()| ada.snapshot().game.ply()), [0, 1, 2]);
    }
}
