//! The web's side of the port. The pages themselves are tested in `tests/browser`.

use std::io::Read;
use std::net::TcpStream;
use std::process::Command;
use std::time::Instant;

use serde_json::json;
use ttt_tests::*;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

fn request(server: &Server, text: &str) -> Raw {
    let mut raw = Raw::connect(server.address);
    raw.write(text.as_bytes());
    raw
}

fn response(mut raw: Raw) -> String {
    let mut bytes = Vec::new();
    let _ = raw.stream.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into()
}

pub(crate) fn get(server: &Server, path: &str) -> String {
    response(request(server, &format!("GET {path} HTTP/1.1\r\nHost: lab\r\n\r\n")))
}

fn socket(server: &Server, path: &str, origin: &str) -> Result<WebSocket<TcpStream>, String> {
    let request = ClientRequestBuilder::new(format!("ws://lab:1{path}").parse().unwrap())
        .with_header("Origin", origin);
    tungstenite::client(request, Raw::connect(server.address).stream)
        .map(|(socket, _)| socket)
        .map_err(|error| error.to_string())
}

fn say(server: &Server, path: &str, text: String) -> WebSocket<TcpStream> {
    let mut socket = socket(server, path, "http://lab:1").unwrap();
    socket.send(text.into()).unwrap();
    socket
}

fn open_wall(server: &Server) -> WebSocket<TcpStream> {
    say(server, "/wall/socket", json!({ "password": "" }).to_string())
}

/// Reads until a message has these words. A goodbye fails the test.
#[track_caller]
fn expect(socket: &mut WebSocket<TcpStream>, words: &str) {
    let start = Instant::now();
    loop {
        let message = socket.read().unwrap().to_string();
        assert!(!message.contains("goodbye") && start.elapsed() < PATIENCE, "{message}");
        if message.contains(words) {
            return;
        }
    }
}

fn join(name: &str) -> String {
    let key = [1; 16];
    json!({ "type": "join", "key": key, "name": name, "password": "", "vs": "ai", "room": "", "size": 3, "level": "Random", "redial": false }).to_string()
}

#[test]
fn pages_come_with_a_strict_policy_unless_the_web_is_off() {
    let mut server = Server::start("");
    server.process.expect(&format!("http://{}/\n", server.address));
    for (path, status) in
        [("/", "200"), ("/wall", "200"), ("/qr.svg", "200"), ("/../ttt.db", "404")]
    {
        let response = get(&server, path);
        assert!(
            response.starts_with(&format!("HTTP/1.1 {status}"))
                && response.contains("content-security-policy: default-src 'none';"),
            "{response}"
        );
    }
    let mut server = Server::start("--no-web");
    let answer = get(&server, "/");
    assert!(answer.starts_with("HTTP/1.1 404") && answer.contains("run: ttt join"), "{answer}");
    assert!(!server.process.expect("Data folder").contains("http:"));
    server.assert_playable();
}

#[test]
fn the_policy_names_websockets_because_safari_15_needs_that() {
    let page = get(&Server::start(""), "/");
    assert!(page.contains("connect-src 'self' ws: wss:;"), "{page}");
}

/// Firefox sends a ping when its network changes.
#[test]
fn a_browsers_own_ping_changes_nothing() {
    let server = Server::start("");
    let wall = json!({ "password": "" }).to_string();
    let mut sockets = [("/wall/socket", wall), ("/socket", join("ada"))].map(|(path, first)| {
        let mut socket = socket(&server, path, "http://lab:1").unwrap();
        for message in [Message::Ping("".into()), first.into(), Message::Ping("".into())] {
            socket.send(message).unwrap();
        }
        socket
    });
    expect(&mut sockets[1], "Your move");
    let centre = json!({ "type": "move", "id": 1, "ply": 0, "row": 1, "column": 1 });
    sockets[1].send(centre.to_string().into()).unwrap();
    for socket in &mut sockets {
        expect(socket, "\"ply\":2");
    }
}

#[test]
fn the_wall_says_that_there_are_no_games_yet_only_while_that_is_true() {
    let mut server = Server::start("");
    expect(&mut open_wall(&server), "No games yet");
    server.assert_playable();
    server.restart();
    expect(&mut open_wall(&server), "No game is under way");
}

#[test]
fn a_websocket_from_another_origin_is_refused() {
    let server = Server::start("");
    for path in ["/socket", "/wall/socket"] {
        for origin in ["http://other:1", "http://lab:2", "http://lab:1.other", "null"] {
            assert!(
                socket(&server, path, origin).is_err_and(|error| error.contains("403")),
                "{origin}"
            );
        }
        assert!(socket(&server, path, "http://LAB:1").is_ok());
    }
}

#[test]
fn bad_messages_a_stalled_wall_and_half_a_request_affect_no_game() {
    let server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    ada.play(5);
    let _stalled = open_wall(&server);
    for (path, text, words) in [
        ("/socket", "x".repeat(1025), "limit of 1 KiB"),
        ("/wall/socket", "x".repeat(1025), "limit of 1 KiB"),
        ("/socket", "{".into(), "malformed"),
        ("/socket", join("a\u{202e}b"), "direction-override"),
    ] {
        let reply = say(&server, path, text).read().unwrap().to_string();
        assert!(reply.contains("goodbye") && reply.contains(words), "{reply}");
    }
    assert!(get(&server, &"/x".repeat(10_000)).starts_with("HTTP/1.1 4"));
    let _half = request(&server, "GET / HTTP/1.1\r\nHo");
    server.assert_playable();
    bob.play(1);
    ada.expect("0 │ O │");
}

#[test]
fn the_wall_is_told_nothing_private() {
    let server = Server::start("--advertise lab.example");
    let (mut ada, _bob) = server.pair();
    ada.expect("You are");
    let mut cy = server.join("--name cy --room hideaway");
    cy.expect("Waiting");
    let view = open_wall(&server).read().unwrap().to_string();
    assert!(
        ["ada", "bob", "cy", "ttt join lab.example"].iter().all(|public| view.contains(public)),
        "{view}"
    );
    assert!(
        !["owls", "hideaway", "127.", "key"].iter().any(|private| view.contains(private)),
        "{view}"
    );
}

#[test]
#[ignore = "needs Chromium, nginx, and Node with `npm ci` done"]
fn both_pages_work_in_chromium() {
    run_with_node("tests/browser/pages.test.js");
}

#[test]
#[ignore = "needs Chromium, and Node with `npm ci` done"]
fn the_lobby_works_in_chromium() {
    run_with_node("tests/browser/lobby.test.js");
}

#[test]
#[ignore = "needs Chromium, and Node with `npm ci` done"]
fn the_pages_need_nothing_that_safari_15_lacks() {
    run_with_node("tests/browser/old_browsers.test.js");
}

#[test]
#[ignore = "needs Chromium, Firefox, and Node with `npm ci` done"]
fn both_browsers_survive_a_bad_network() {
    run_with_node("tests/browser/network.test.js");
}

#[test]
#[ignore = "needs Chromium, Firefox, and Node with `npm ci` done"]
fn both_browsers_keep_every_answer_in_view() {
    run_with_node("tests/browser/in_view.test.js");
}

#[test]
#[ignore = "needs Chromium, Firefox, Java, Python, and Node with `npm ci` done"]
fn both_browsers_take_a_student_through_the_coding_hour() {
    run_with_node("tests/browser/work.test.js");
}

fn run_with_node(file: &str) {
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", &project_file(file)]);
    assert!(
        node.env("TTT", binary("ttt"))
            .env("TTT_SERVER", binary("ttt-server"))
            .status()
            .unwrap()
            .success()
    );
}
