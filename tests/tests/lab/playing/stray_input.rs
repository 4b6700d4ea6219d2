//! No click or key plays a move that the player did not mean.

use ttt_tests::*;

use crate::playing::full_screen::against_bob;

/// Plays square 9, and shows that it was the first move of the game.
#[track_caller]
fn assert_nothing_was_played(ada: &mut Window, bob: &mut Process) {
    ada.press("9\r");
    let boards = bob.expect("Your move");
    assert!(boards.contains("2 │   │   │ X │") && boards.matches("│ X").count() == 1, "{boards}");
}

#[test]
fn a_paste_only_fills_the_typed_line() {
    let server = Server::start("");
    let (mut ada, mut bob) = against_bob(&server, "", Window::open);
    assert!(ada.screen().bracketed_paste());
    ada.press("\x1b[200~quickly\r    5\r\x1b[201~");
    ada.expect("quickly");
    ada.press(&"\x7f".repeat(20));
    assert_nothing_was_played(&mut ada, &mut bob);
}

#[test]
fn option_and_an_arrow_does_not_leave() {
    let server = Server::start("");
    let mut ada =
        Window::open(&server.home, &format!("ttt join {} --room owls --first me", server.address));
    ada.expect("Waiting for");
    ada.press("\x1b\x1b[A");
    let mut bob = server.join("--name bob --room owls");
    ada.expect("Your move");
    ada.wait_out_the_pause();
    // Only the arrow's own bytes are dropped, even when the next key comes with them.
    ada.press("\x1b\x1b[A\x1b\x1bOA\x1b\x1b[1;2A7");
    ada.expect(" 7_");
    ada.press("\x7f");
    assert_nothing_was_played(&mut ada, &mut bob);
}

#[test]
fn keys_are_off_while_the_window_is_too_small() {
    let mut window = Window::open(&Home::default(), "ttt");
    window.expect("Your move");
    window.resize(30, 6);
    window.expect("too small");
    window.press("\r\x03");
    assert_eq!(window.status(), 0);
    window.screen();
    assert!(!String::from_utf8_lossy(&window.output).contains("│ X │"));
}

#[test]
fn a_second_click_does_not_reach_the_next_game() {
    let mut window = Window::open(&Home::default(), "ttt play --vs human --first me --mark X");
    let centre = window.expect("[   5   ]");
    window.press("1\r4\r2\r5\r3\r");
    window.expect("Play again?");
    window.wait_out_the_pause();
    // One write holds both, so that no delay can come between them.
    window.press(&format!("y\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", centre.0 + 5, centre.1 + 1));
    window.expect("Match 2");
    window.wait_out_the_pause();
    // Had the click been played, this move would be O's.
    window.press("9\r");
    window.expect("X row 2 column 2");
}

#[test]
fn words_and_keys_do_what_was_meant() {
    for answer in ["yes\r", "\r", "н"] {
        let mut window = Window::open(&Home::default(), "ttt play --vs human --first me --mark X");
        window.expect("Now it's X's turn!");
        // These clear the screen, and make the keypad send digits.
        let start = String::from_utf8_lossy(&window.output).into_owned();
        assert!(start.contains("\x1b[2J") && start.contains("\x1b>"));
        window.press("1\r1\r");
        window.expect("position 1 is taken");
        window.press("4\r2\r5\r3\r");
        window.expect("Play again?");
        window.wait_out_the_pause();
        window.press(answer);
        window.expect("Match 2");
        assert!(!window.screen().contents().contains("Sorry"));
    }
    for leave in ["exit\r", "q\r"] {
        let mut window = Window::open(&Home::default(), "ttt");
        window.expect("Your move");
        window.press(leave);
        assert_eq!(window.status(), 0);
    }
}

#[test]
fn a_typed_position_shows_its_square_before_enter() {
    let mut window = Window::open(&Home::default(), "ttt --size 15");
    window.expect("Your move");
    window.press("77");
    window.expect("77_  is row 5 column 1");
}

#[test]
fn a_slip_on_the_command_line_works_or_shows_what_was_meant() {
    let server = Server::start("");
    let (home, address) = (&server.home, server.address);
    home.write("Ai.java", "");
    home.start(&format!("ttt {address} --vs ai --size 15x15")).expect("14 │");
    home.start(&format!("ttt join http://{address}/?room=cup&name=ann")).expect("room cup");
    home.start(&format!("ttt join {} {} --vs ai", address.ip(), address.port()))
        .expect("Your move");
    for (line, meant) in [
        (&*format!("ttt join {address} --vs Ann Lee"), "\"Ann Lee\""),
        (&format!("ttt join {address} --name Ann Lee"), "\"Ann Lee\""),
        ("ttt bot Ai.java", "ttt bot "),
        ("ttt Ai.java", "ttt check Ai.java"),
    ] {
        home.fails(line, 2, meant);
    }
    Home::default().fails("ttt join", 2, "ttt join 192.0.2.7");
    assert!(!home.output("ttt check --help").contains("--trace"));
}

#[test]
fn a_space_without_quotation_marks_is_named_as_the_cause() {
    let server = Server::start("");
    server.home.output("ttt-server tournament open cup");
    for (line, status) in [
        ("ttt watch localhost Ann Lee", 2),
        ("ttt join localhost --room night owls", 2),
        ("ttt grade my class.zip --out grades", 2),
        ("ttt-server kick Ann Lee --ban", 2),
        ("ttt-server unban Ann Lee", 2),
        ("ttt-server results --since 2026-12-01 14:00", 2),
        ("ttt-server tournament add cup Ann Lee", 1),
        ("ttt-server tournament remove cup Ann Lee", 1),
    ] {
        server.home.fails(line, status, "with a space needs quotation marks");
    }
    for line in ["ttt join localhost --rom owls", "ttt-server kick ann --bann"] {
        let (_, _, errors) = server.home.run(line, "");
        assert!(errors.contains("similar argument") && !errors.contains("quotation"), "{errors}");
    }
}
