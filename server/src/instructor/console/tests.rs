//! The console's screens and its line, with no terminal.

use std::path::Path;

use ratatui::crossterm::event::KeyCode;
use ratatui::{Terminal, backend::TestBackend};
use serde_json::json;

use super::screen::{self, Contents};
use super::session::press;

const NAMES: [&str; 4] = ["Ada Lee", "Ada Long", "Bob", "O'Neil"];

fn room_of(players: usize, paused: bool) -> Contents {
    let mut rows = Vec::new();
    for number in 0..players {
        let name = NAMES.get(number).map_or(format!("student{number}"), |name| name.to_string());
        let stuck = (number == 0).then_some("has not moved for 52 s");
        rows.push(json!({
            "name": name, "state": "playing", "opponent": "AI (random)", "kind": "terminal",
            "address": "192.0.2.9", "games": 2, "seconds_since_move": 3, "stuck": stuck, "room": null,
        }));
    }
    let overview = json!({
        "whiteboard": ["Whiteboard:  ttt join 192.0.2.7   or   http://192.0.2.7:7333/", "Projector:   http://192.0.2.7:7333/wall"],
        "status": { "paused": paused, "players": rows, "matches": [], "tournaments": [], "failures": [] },
        "log": ["INFO starting", "INFO joined name=\"Bob\""],
    });
    let mut contents = Contents::new(true);
    contents.note_overview(Some(serde_json::from_value(overview).unwrap()));
    contents
}

fn type_keys(contents: &mut Contents, keys: &str) {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '^' => KeyCode::Up,
            letter => KeyCode::Char(letter),
        };
        press(code.into(), contents, Path::new("no-such-folder"));
    }
}

fn render(contents: &mut Contents, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::draw(frame, contents)).unwrap();
    terminal.backend().clone()
}

#[test]
fn every_screen_looks_as_it_did() {
    insta::assert_snapshot!("empty", render(&mut room_of(0, false), 80, 24));
    insta::assert_snapshot!("forty_paused", render(&mut room_of(40, true), 80, 24));
    insta::assert_snapshot!("large", render(&mut room_of(20, false), 120, 40));
    for (name, keys) in [("help", "help\n"), ("mistyped", "pasue\n")] {
        let mut contents = room_of(4, false);
        type_keys(&mut contents, keys);
        insta::assert_snapshot!(name, render(&mut contents, 80, 24));
    }
}

#[test]
fn no_size_of_window_panics_or_loses_the_line() {
    let mut contents = room_of(40, true);
    type_keys(&mut contents, "--help\nsay 井字遊戲");
    for (width, height) in
        (1..90).step_by(4).flat_map(|width| (1..30).map(move |height| (width, height)))
    {
        assert_eq!(render(&mut contents, width, height).buffer()[(0, height - 1)].symbol(), ">");
    }
}

#[test]
fn tab_completes_commands_and_names_and_up_brings_a_line_back() {
    for (keys, line) in [
        ("kn\t", "knockout "),
        ("tournament sto\t", "tournament stop "),
        ("kick b\t", "kick Bob "),
        ("pair a\t", "pair \"Ada L"),
        ("pair a\to\to\t", "pair \"Ada Long\" O'Neil "),
        ("kick z\t", "kick z"),
        ("help\npasue\n^^", "help"),
    ] {
        let mut contents = room_of(4, false);
        type_keys(&mut contents, keys);
        assert_eq!(contents.line.input.value(), line, "{keys:?}");
    }
}
