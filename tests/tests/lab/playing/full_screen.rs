//! The real client in a pseudo-terminal.

use ttt_tests::*;

const UP: &str = "\x1b[A";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

/// ada in a window, as X and to move, against bob on a pipe.
pub(crate) fn against_bob(
    server: &Server,
    flags: &str,
    open: fn(&Home, &str) -> Window,
) -> (Window, Process) {
    let mut ada = open(
        &server.home,
        &format!("ttt join {} --name ada --room owls --first me {flags}", server.address),
    );
    ada.expect("Waiting for the other player in room owls");
    let bob = server.join("--name bob --room owls");
    ada.expect("Your move");
    (ada, bob)
}

pub(crate) fn leave_lobby(window: &mut Window) {
    window.expect("Lobby. You are");
    window.wait_out_the_pause();
    window.press("qy");
}

#[test]
fn a_game_by_mouse_leaves_its_result_in_the_scrollback() {
    let mut window = Window::open(&Home::default(), "ttt play --vs human --first me");
    let o = window.expect("▄▀▀▀▄");
    window.click(o);
    for (position, turn) in [(1, 'O'), (4, 'X'), (2, 'O'), (5, 'X'), (3, 'O')] {
        window.expect(&format!("Now it's {turn}'s turn!"));
        let square =
            window.expect(&format!("   {position}   {}", if position == 5 { " " } else { "  │" }));
        window.click((square.0 + 3, square.1));
    }
    window.expect("It looks like O wins! Play again?");
    window.wait_out_the_pause();
    window.press("y");
    window.expect("Match 2");
    window.expect("wins 1");
    window.wait_out_the_pause();
    window.press("1\r");
    window.expect("last move");
    window.press("qy");
    assert!(window.status() == 0 && window.is_restored());
    window.expect("0 │ O │   │   │");
}

#[test]
fn offline_nothing_that_is_typed_ahead_is_lost() {
    for flags in ["", "--plain"] {
        let mut window =
            Window::open(&Home::default(), &format!("ttt play --vs human --first me {flags}"));
        window.expect("choose X or O");
        window.press(if flags.is_empty() { "x" } else { "x\r" });
        window.press("1\r4\r2\r5\r3\r");
        window.expect("It looks like X wins!");
    }
}

#[test]
fn a_game_by_keys() {
    let server = Server::start("");
    let (mut ada, mut bob) = against_bob(&server, "", Window::open);
    ada.expect("You are X, playing bob.");
    assert!(ada.output.contains(&7), "the bell did not ring");
    ada.press(&format!("{UP}{UP}{LEFT}\r"));
    ada.expect("Now it's O's turn!");
    ada.press("9\r");
    ada.expect("Sorry, it is not your turn.");
    bob.play(4);
    ada.expect("O row 1 column 0");
    ada.press("1 0\r");
    ada.expect("is taken");
    ada.press("0,2\x7f1\r");
    bob.play(5);
    ada.expect("O row 1 column 1");
    ada.press(&format!("{RIGHT}\r"));
    ada.expect("It looks like X wins!");
    bob.type_line("y");
    ada.expect("bob would like a rematch.");
    ada.wait_out_the_pause();
    ada.press("n");
    leave_lobby(&mut ada);
    assert!(ada.status() == 0 && ada.is_restored());
}

#[test]
fn the_practice_board_ignores_its_gaps_and_resets_after_a_line() {
    let mut window = Window::open(&Home::default(), "ttt practice");
    let (left, row) = window.expect("[");
    let (middle, reds) =
        (left + 4, |window: &mut Window| window.screen().contents().matches('R').count());
    window.click((middle, row));
    window.expect("R");
    window.click((middle + 6, row));
    window.click((middle, row + 3));
    window.click((middle + 13, row));
    eventually("two were red", || reds(&mut window) == 2);
    let colours = [-13, -6, 0]
        .map(|by| window.screen().cell(row, middle.wrapping_add_signed(by)).unwrap().bgcolor());
    assert_eq!(colours, [vt100::Color::Idx(244), vt100::Color::Default, vt100::Color::Idx(167)]);
    window.press("4\r");
    window.expect("Three red in a row!");
    assert_eq!(reds(&mut window), 0);
    window.press("q");
    assert!(window.status() == 0 && window.is_restored());
}

#[test]
fn every_way_of_choosing_to_leave_resigns_and_restores_the_terminal() {
    for keys in ["y", "uit\r", "\x03", "n\x03"] {
        let server = Server::start("");
        let (mut ada, mut bob) = against_bob(&server, "", Window::open);
        assert!(!ada.is_restored());
        ada.press("q");
        ada.expect("give up this game?");
        ada.press(keys);
        bob.expect("ada resigned");
        if !keys.contains('\x03') {
            leave_lobby(&mut ada);
        }
        assert!(ada.status() == 0 && ada.is_restored(), "{keys:?}");
    }
}

#[test]
fn a_signal_or_an_error_restores_the_terminal() {
    let server = Server::start("");
    let (mut ada, mut bob) = against_bob(&server, "", Window::open);
    let mut third = Window::open(&server.home, &format!("ttt join {} --room owls", server.address));
    assert!(third.status() == 1 && third.is_restored());
    third.expect("error: that room is full");
    ada.signal(Signal::TERM);
    assert!(ada.status() == 1 && ada.is_restored());
    bob.expect("ada is away");
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_game_is_continued() {
    let suspensions: [fn(&mut Window); 2] =
        [|window| window.press("\x1a"), |window| window.signal(Signal::TSTP)];
    let mut window = Window::open(&Home::default(), "ttt");
    for suspend in suspensions {
        window.expect("Your move");
        suspend(&mut window);
        eventually("it stopped", || window.kernel_says("State:").starts_with('T'));
        assert!(window.is_restored());
        window.signal(Signal::CONT);
    }
    window.expect("Your move");
    window.press("\r");
    window.expect("last move");
}

#[test]
fn closing_the_window_ends_the_process_and_holds_the_seat() {
    for open in [Window::open, Window::open_detached] {
        for flags in ["", "--plain"] {
            let server = Server::start("");
            let (mut ada, mut bob) = against_bob(&server, flags, open);
            ada.close();
            assert_eq!(ada.status(), 1);
            bob.expect("ada is away");
        }
    }
}

#[test]
fn a_small_window_says_so_and_recovers() {
    let mut window = Window::open(&Home::default(), "ttt --size 15");
    window.expect("14 │ .");
    window.resize(60, 10);
    window.expect("too small");
    window.resize(120, 40);
    window.expect("14 │   │");
}

#[test]
#[ignore = "needs strace"]
fn a_resize_just_after_the_start_is_seen() {
    // Listening for a resize starts with this call, which strace delays as a busy machine might.
    let slowly = "strace -D -f -o /dev/null -e inject=socketpair:delay_enter=500ms";
    let mut window = Window::open(&Home::default(), &format!("{slowly} ttt"));
    window.expect("Your move");
    window.resize(30, 6);
    window.expect("too small");
}

#[test]
fn a_long_burst_of_keys_is_read_to_its_end() {
    let mut window = Window::open(&Home::default(), "ttt --size 15");
    window.expect("Your move");
    // This is a mouse that moves, and then two digits, all held up on a slow link.
    window.press(&format!("{}77", "\x1b[<35;10;10M".repeat(250)));
    window.expect("77_");
}

#[test]
fn plain_mode_on_a_terminal_has_colour_unless_told_otherwise() {
    for (command, coloured) in
        [("ttt --plain", true), ("env NO_COLOR=1 ttt --plain", false), ("env TERM=dumb ttt", false)]
    {
        let mut window = Window::open(&Home::default(), &format!("{command} --first opponent"));
        window.expect("Your move (row");
        assert_eq!(window.output.contains(&0x1b), coloured, "{command}");
    }
}

#[test]
fn in_plain_mode_a_move_typed_out_of_turn_is_never_played() {
    let server = Server::start("");
    let (mut ada, mut bob) = against_bob(&server, "--plain", Window::open);
    ada.press("1\r");
    ada.expect("Now it's O's turn!");
    ada.press("9\r");
    ada.expect("Sorry, it is not your turn.");
    bob.play(5);
    ada.expect("│ O │");
    ada.press("2\r");
    assert!(bob.expect("Your move").contains("0 │ X │ X │   │"));
}

#[test]
fn a_watcher_switches_with_the_arrow_keys() {
    let server = Server::start("");
    let mut window = Window::open(&server.home, &format!("ttt watch {}", server.address));
    window.expect("Waiting for a match to start");
    let _players = ["ada", "bob"].map(|name| {
        let mut player = server.join(&format!("--vs ai --name {name}"));
        player.expect("Your move");
        player
    });
    for (key, name) in [("", "X ada"), (RIGHT, "X bob"), (LEFT, "X ada")] {
        window.press(key);
        window.expect(name);
    }
    window.press("q");
    assert!(window.status() == 0 && window.is_restored());
}
