//! The console's screens and its line, with no terminal.

use std::path::Path;

use ratatui::crossterm::event::KeyCode;
use ratatui::{Terminal, backend::TestBackend};
use serde_json::{Value, json};

use super::screen::{self, Contents};
use super::session::press;

const NAMES: [&str; 4] = ["Ada Lee", "Ada Long", "Bob", "O'Neil"];

fn room_of(players: usize, paused: bool) -> Contents {
    showing(overview_of(players, paused))
}

fn showing(overview: Value) -> Contents {
    let mut contents = Contents::new(true);
    contents.note_overview(Some(serde_json::from_value(overview).unwrap()));
    contents
}

/// Nine functions. The first students have a hand up, and the next one is stuck.
fn class_of(students: usize, hands: usize) -> Contents {
    let parts = [
        "display_board",
        "player_input",
        "place_marker",
        "win_check",
        "choose_first",
        "space_check",
        "full_board_check",
        "player_choice",
        "replay",
    ];
    let mut overview = overview_of(students, false);
    for player in overview["status"]["players"].as_array_mut().unwrap() {
        player["opponent"] = Value::Null;
        player["stuck"] = Value::Null;
    }
    overview["status"]["failures"] = json!([{ "address": "192.0.2.9", "name": "Cy", "reason": "the password is wrong", "times": 1, "seconds_ago": 5 }]);
    let mut rows = Vec::new();
    for number in 0..students {
        let mut states = vec!["done"; number % 9];
        states.push(if number % 2 == 0 { "partly" } else { "failed" });
        states.resize(9, "not-written");
        let name = ["Zoë Featherstonehaugh", "Ada Lee", "José María Núñez", "Bo"][number % 4];
        rows.push(json!({
            "name": format!("{name} {number}"), "parts": states, "problem": "does not compile, line 12",
            "hand_seconds": (number < hands).then(|| 200 - number), "is_stuck": number == hands,
            "is_away": number == 20,
        }));
    }
    let totals = json!({ "assignment": "python-lab", "students": students, "parts": parts.map(|part| (part, 23)) });
    overview["class"] = json!({ "totals": totals, "students": rows, "common_mistake": ["does not compile", 7], "ais": 0 });
    overview["absent"] = json!(["Cy Young", "Dee Dee"]);
    showing(overview)
}

fn overview_of(players: usize, paused: bool) -> Value {
    let mut rows = Vec::new();
    for number in 0..players {
        let name = NAMES.get(number).map_or(format!("student{number}"), |name| name.to_string());
        let stuck = (number == 0).then_some("has not moved for 52 s");
        rows.push(json!({
            "name": name, "state": "playing", "opponent": "AI (random)", "kind": "terminal",
            "address": "192.0.2.9", "games": 2, "seconds_since_move": 3, "stuck": stuck, "room": null,
        }));
    }
    json!({
        "whiteboard": ["Whiteboard:  ttt join 192.0.2.7   or   http://192.0.2.7:7333/", "Projector:   http://192.0.2.7:7333/wall"],
        "status": { "paused": paused, "players": rows, "matches": [], "tournaments": [], "failures": [] },
        "log": ["INFO starting", "INFO joined name=\"Bob\""],
    })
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
    insta::assert_snapshot!("class", render(&mut class_of(40, 2), 80, 24));
    insta::assert_snapshot!("many_hands", render(&mut class_of(40, 12), 80, 24));
    for (name, keys) in [("help", "help\n"), ("mistyped", "pasue\n")] {
        let mut contents = room_of(4, false);
        type_keys(&mut contents, keys);
        insta::assert_snapshot!(name, render(&mut contents, 80, 24));
    }
}

#[test]
fn an_answer_hides_no_student() {
    let mut contents = class_of(40, 2);
    contents.show_answer("Ada's hand is down.".into());
    assert!(render(&mut contents, 80, 24).to_string().contains("Bo 39"));
}

#[test]
fn no_size_of_window_panics_or_loses_the_line() {
    let mut class = class_of(40, 5);
    let mut contents = room_of(40, true);
    type_keys(&mut contents, "--help\nsay 井字遊戲");
    for (width, height) in
        (1..90).step_by(4).flat_map(|width| (1..30).map(move |height| (width, height)))
    {
        for contents in [&mut contents, &mut class] {
            assert_eq!(render(contents, width, height).buffer()[(0, height - 1)].symbol(), ">");
        }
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
