//! The students' AIs, played from their recordings.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use ttt_tests::*;

use super::uploads::CHECKS;
use super::work::{Student, own_course};

const RANDOM_MOVE: &str = "row = random.nextInt(3);\n            column = random.nextInt(3);";

/// A right lab whose AI takes a square that depends on the whole board, and on nothing else.
fn lab_without_chance() -> String {
    let chosen = "int at = Math.floorMod(java.util.Arrays.deepHashCode(board) / 7 + tries++, 9);\n\
                  row = at / 3; column = at % 3;";
    let source = solution("java-lab/Plain.java").replace("int row;", "int row, tries = 0;");
    assert!(source.contains(RANDOM_MOVE));
    source.replace(RANDOM_MOVE, chosen)
}

/// The moves of a game against `opponent`, in which the person tries these positions in turn.
fn moves_against(server: &Server, name: &str, flags: &str, positions: &[usize]) -> Value {
    let mut person = server.join(&format!("--name {name} {flags}"));
    if flags.is_empty() {
        person.expect("Waiting for");
        person.type_line("challenge ada's AI");
    }
    let mut positions = positions.iter().cycle();
    while person.out.expect_any(&["Your move", "Play again?"]).ends_with("Your move") {
        person.type_line(positions.next().unwrap());
    }
    server.results().pop().unwrap()
}

#[test]
#[ignore = "needs Java"]
fn recorded_games_equal_the_programs_own_and_a_random_ais_vary() {
    let server = Server::start("--assignment java-lab --fill-after 10m");
    let mut ada = Student::sit(server.address, "ada");
    ada.save(lab_without_chance(), "our AI is in");
    let mut orders = Vec::new();
    for step in [1, 2, 4, 5] {
        orders.push((0..9).map(|turn| turn * step % 9 + 1).collect::<Vec<usize>>());
    }
    for (number, order) in orders.iter().enumerate() {
        let recorded = moves_against(&server, &format!("a{number}"), "", order);
        let (mark, their_mark) = if recorded["x"] == "ada's AI" { ("O", "X") } else { ("X", "O") };
        let first = if recorded["first"] == mark { "opponent" } else { "me" };
        let line = format!(
            "ttt bot {} --name b{number} --room r{number} --mark {their_mark} --first {first} TicTacToe.java",
            server.address
        );
        let mut bot = ada.home.start(&line);
        bot.expect("Waiting for");
        let live =
            moves_against(&server, &format!("c{number}"), &format!("--room r{number}"), order);
        assert_eq!(recorded["moves"], live["moves"], "{recorded} {live}");
    }

    ada.save(solution("java-lab/Plain.java"), "Score: 100");
    let (mut games, mut played) = (BTreeSet::new(), 0);
    eventually("its games vary", || {
        played += 1;
        games.insert(
            moves_against(&server, &format!("d{played}"), "", &orders[0])["moves"].to_string(),
        );
        // An AI without chance has one game for each side that starts.
        games.len() > 4
    });
}

#[test]
#[ignore = "needs Python"]
fn play_and_bot_find_a_courses_own_ai_and_a_perfect_one_never_loses() {
    let server = Server::start("");
    server.home.write("tictactoe.py", solution("cs50/table.py"));
    server.home.output(&format!(
        "ttt bot {} --assignment cs50 --vs ai --games 40 --name ada tictactoe.py",
        server.address
    ));
    let has_lost = |game: &Value| {
        game[game["result"].as_str().unwrap_or("none").to_lowercase()]
            .as_str()
            .is_some_and(|name| name != "ada")
    };
    assert_eq!(server.results().len(), 40);
    assert!(!server.results().iter().any(has_lost));

    server.home.copy("tests/courses/text/line.py");
    let course = own_course();
    let line = format!("ttt play --assignment {}/assignment.toml line.py", course.path().display());
    assert!(server.home.start(&line).play_out().contains("It looks like"));
}

#[test]
#[ignore = "needs Java"]
fn an_ai_that_hangs_somewhere_is_left_out_and_shown_the_board() {
    let server = Server::start("--assignment java-lab");
    let mut ada = Student::sit(server.address, "ada");
    let hang = "while (board[1][1] == 'X' && board[0][0] == 'X' && board[2][2] == 'O') {} int row;";
    let mut printed =
        ada.save(solution("java-lab/Plain.java").replace("int row;", hang), "is left out");
    printed += &ada.terminal.expect("Save your file");
    assert!(printed.contains("│ X │") && printed.contains("still running"), "{printed}");

    // Its own mark is O, whichever side it plays. The report is about another function.
    let centre =
        "static void initBoard(char[][] b) {} static void moveAI(char[][] b) { b[1][1] = 'O'; }";
    ada.save(format!("class A {{ {centre} }}"), "is left out: moveAI goes wrong here.");
    let printed = ada.terminal.expect("Save your file");
    assert!(printed.contains("for O") && printed.contains("changed nothing"), "{printed}");
    server.home.fails("ttt-server programs", 1, "found 0");
}

#[test]
#[ignore = "needs Java, and a Linux with Landlock"]
fn students_enter_and_leave_and_their_ais_play_through_a_pause_and_a_kill() {
    let mut server = Server::start(&format!("{CHECKS} java-lab"));
    Student::sit(server.address, "ada").save(lab_without_chance(), "our AI is in");
    let mut sent =
        Page::open(server.address, "bob").upload("Plain.java", solution("java-lab/Plain.java"));
    while sent.next_message().is_some() {}
    let cy = Page::open(server.address, "cy");
    Window::open(&server.home, "ttt-server console").expect("AIs in: 2");
    let started = server.home.output("ttt-server programs");
    assert!(started.contains("2 AIs") && started.contains("no AI yet: cy."), "{started}");
    drop(cy);

    eventually("a move is on the wall", || {
        look_at_wall(server.address)["boards"][0]["ply"].as_u64() > Some(0)
    });
    server.home.output("ttt-server pause");
    let paused = look_at_wall(server.address)["boards"][0]["id"].clone();
    server.restart();
    assert_eq!(look_at_wall(server.address)["boards"][0]["id"], paused);
    server.home.output("ttt-server resume");
    eventually("it ends", || look_at_wall(server.address)["table"].is_object());

    let (wall, results) = (look_at_wall(server.address), server.results());
    let standings = server.json("tournament standings programs");
    assert!(results.iter().all(|game| game["reason"] == "line" || game["reason"] == "full"));
    for (shown, line) in wall["table"]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .zip(standings["standings"].as_array().unwrap())
    {
        let is_won = |game: &&Value| {
            game[game["result"].as_str().unwrap_or("none").to_lowercase()] == line["name"]
        };
        let wins = json!(results.iter().filter(is_won).count());
        assert_eq!([&shown["name"], &shown["wins"], &line["wins"]], [&line["name"], &wins, &wins]);
        assert_eq!(shown["games"], results.len());
    }
}
