//! The instructor runs the room from the server's own terminal.

use std::net::SocketAddr;

use ttt_protocol::Opponent;
use ttt_tests::*;

const SERVE: &str = "ttt-server --listen 127.0.0.1:0";

fn address_in(console: &mut Window) -> SocketAddr {
    console.expect("Whiteboard:");
    let screen = console.screen().contents();
    screen.split("ttt join ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

fn assert_playable(home: &Home, address: SocketAddr) {
    assert!(
        home.start(&format!("ttt join {address} --vs ai")).play_out().contains("It looks like")
    );
}

fn type_line(console: &mut Window, line: &str, answer: &str) {
    console.press(&format!("{line}\r"));
    console.expect(answer);
}

/// Takes the first free square whenever asked, and never asks for another game.
fn play_until_the_table(mut student: Process) -> String {
    let mut seen = String::new();
    while !seen.contains("is over.") {
        let news = student.out.expect_any(&["Your move", "is over."]);
        if news.ends_with("Your move") {
            student.type_line(seen.matches("Your move").count() % 9 + 1);
        }
        seen += &news;
    }
    seen
}

#[test]
fn a_lab_of_forty_goes_from_the_start_to_a_champion_in_five_lines() {
    let home = Home::default();
    let mut console = Window::open(&home, SERVE);
    let address = address_in(&mut console);
    let join = |number| home.start(&format!("ttt join {address} --name s{number} --vs ai"));
    let mut students: Vec<Process> = (0..40).map(join).collect();
    console.expect("Here: 40.");
    type_line(&mut console, "pair", "Seated 20 pairs.");
    type_line(&mut console, "pause Don't touch that", "PAUSED");
    type_line(&mut console, "say The knockout is next", "Shown on 40 screens");
    for student in &mut students {
        student.expect(", playing s");
        student.expect("\nPaused by the instructor: Don't touch that\n");
        student.expect("Instructor: The knockout is next\n");
    }
    type_line(&mut console, "resume", "Resumed.");
    type_line(&mut console, "knockout", "has started with 40 entrants");
    std::thread::scope(|scope| {
        let games: Vec<_> = students
            .into_iter()
            .map(|student| scope.spawn(|| play_until_the_table(student)))
            .collect();
        let champions = games.into_iter().map(|game| game.join().unwrap());
        assert_eq!(champions.filter(|seen| seen.contains("You are the champion")).count(), 1);
    });
    console.press("\x03\x03");
    assert!(console.status() == 0 && console.is_restored());
}

#[test]
fn pasted_text_only_fills_the_line_and_ctrl_c_asks_before_it_stops_a_lab() {
    let home = Home::default();
    let mut console = Window::open(&home, SERVE);
    let address = address_in(&mut console);
    let _players = ["O'Hara", "D'Arcy"].map(|name| Raw::join(address, name, Opponent::Ai));
    console.expect("Here: 2.");
    console.press("\x1b[200~pause\rkick D'Arcy\r\x1b[201~");
    console.expect("> pause kick D'Arcy");
    console.press(&format!("\x1b[200~{}\x1b[201~", "x".repeat(50_000)));
    console.expect("fewer than 1000 characters");
    console.press("\x03");
    type_line(&mut console, "pair O'Hara D'Arcy", "Seated 1 pair.");
    // A terminal that does not mark a paste sends it as keys.
    console.press(&format!("pause {}\r", "x".repeat(50_000)));
    console.expect("fewer than 1000 characters");
    console.press("\x03\x03");
    console.expect("Stop the server, with 2 players connected?");
    assert!(home.output("ttt-server status --json").contains("\"paused\":false"));
    console.press("\x03");
    assert_eq!(console.status(), 0);
}

#[test]
fn a_mistyped_line_gets_the_shells_help_and_the_server_goes_on() {
    let home = Home::default();
    let mut console = Window::open(&home, SERVE);
    let address = address_in(&mut console);
    let _ada = Raw::join(address, "Ada Lee", Opponent::Ai);
    console.expect("Ada Lee");
    type_line(&mut console, "pasue", "similar subcommands exist");
    type_line(&mut console, "kick ad", "the nearest name is Ada Lee");
    type_line(&mut console, "knockout --size 2", "must be 3 to 15");
    type_line(&mut console, "pair", "needs two people");
    type_line(&mut console, "forget --before today", "in another terminal");
    console.resize(60, 16);
    type_line(&mut console, "kick a\t", "Kicked Ada Lee.");
    assert_playable(&home, address);
}

#[test]
fn a_terminal_that_is_suspended_not_read_or_closed_holds_up_no_game() {
    let home = Home::default();
    let mut console = Window::open(&home, SERVE);
    let address = address_in(&mut console);
    console.press("\x1a");
    console.expect("Ctrl-Z is off");
    console.signal(Signal::TSTP);
    assert_playable(&home, address);

    // Each of these makes it draw the whole screen, and nobody reads that.
    console.press(&"help\r--help\r".repeat(100));
    assert_playable(&home, address);

    console.close();
    assert_playable(&home, address);
    eventually("no thread was left spinning", || console.running_threads() == 0);

    let mut second = Window::open(&home, "ttt-server console");
    type_line(&mut second, "pause", "PAUSED");
    second.press("\x03");
    assert!(second.status() == 0 && second.is_restored() && !console.has_exited());
    assert!(home.output("ttt-server status --json").contains("\"paused\":true"));
    console.signal(Signal::TERM);
    assert_eq!(console.status(), 0);
}

#[test]
fn in_the_background_or_with_plain_it_prints_lines() {
    let home = Home::default();
    home.write(
        "background.sh",
        format!(
            "set -m\n{} --listen 127.0.0.1:0 &\nread line\nkill $!\nwait\n",
            binary("ttt-server").display()
        ),
    );
    let mut shell = Window::open(&home, "bash background.sh");
    shell.expect("For the whiteboard:");
    home.output("ttt-server say hello");
    assert!(shell.is_restored());
    shell.press("\r");
    shell.expect("shutting down");
    shell.status();

    let mut plain = Window::open(&home, &format!("{SERVE} --plain"));
    plain.expect("For the whiteboard:");
    assert!(plain.is_restored());
    home.fails("ttt-server console", 1, "needs a terminal");
    plain.close();
    plain.signal(Signal::HUP);
    home.output("ttt-server say hello");
    plain.signal(Signal::TERM);
    assert_eq!(plain.status(), 0);
}

#[test]
#[ignore = "needs Python"]
fn the_example_client_and_a_bot_go_on_after_a_pause() {
    let server = Server::start("");
    let home = &server.home;
    home.output("ttt-server pause");
    home.copy("docs/examples/tictactoe.py");
    let script = project_file("protocol/examples/client.py");
    let mut example =
        home.start(&format!("python3 {script} {} {}", server.address.ip(), server.address.port()));
    let mut bot = home.start(&format!("ttt bot {} --vs ai tictactoe.py", server.address));
    bot.expect("Paused");
    eventually("both had a game", || server.json("status")["matches"][1]["ply"] == 0);
    home.output("ttt-server resume");
    assert_eq!((example.status(), bot.status()), (0, 0));
    assert_eq!(server.results().len(), 2);
}
