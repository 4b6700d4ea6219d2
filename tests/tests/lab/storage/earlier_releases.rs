//! What a release stored must open whole. The fixtures must never be made again.

use std::fs;

use serde_json::Value;
use ttt_protocol::*;
use ttt_tests::*;

const OLDER_SCHEMAS: [&str; 4] = ["schema-1", "schema-2", "schema-3", "schema-4"];

fn home_with(fixture: &str) -> Home {
    let home = Home::default();
    home.copy(&format!("tests/fixtures/{fixture}/ttt.db"));
    home
}

/// Later releases may add keys to an object.
fn holds(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, value)| holds(&found[key], value)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(a, b)| holds(a, b))
        }
        _ => found == expected,
    }
}

#[track_caller]
fn assert_reads_whole(home: &Home, fixture: &str) {
    let expected = fs::read(project_file(&format!("tests/fixtures/{fixture}/expected.json")));
    let expected: serde_json::Map<_, _> = serde_json::from_slice(&expected.unwrap()).unwrap();
    for (key, expected) in &expected {
        let is_command = ["results", "attendance", "tournament list"].contains(&key.as_str());
        let command = if is_command { key.clone() } else { format!("tournament standings {key}") };
        let found = home.output(&format!("ttt-server {command} --json --data ."));
        assert!(holds(&serde_json::from_str(&found).unwrap(), expected), "{key}: {found}");
    }
}

fn room(word: &str) -> Opponent {
    Opponent::Room(word.parse().unwrap())
}

#[test]
fn a_database_of_schema_1_opens_whole() {
    let server = Server::start_in(home_with("schema-1"), "env TTT_DATA=.", "");
    assert_reads_whole(&server.home, "schema-1");
    let resumed = Raw::join(server.address, "Zoë", Opponent::Ai).snapshot();
    assert_eq!(
        (resumed.game.moves(), resumed.score()),
        (&[Square::new(1, 1)][..], "Score: Zoë 1, bob 0, ties 1.".into())
    );
    Raw::join(server.address, "third", room("owls")).assert_dismissed("full");
    // The clock runs once both players are back.
    let mut fay = Raw::join(server.address, "fay", room("plate"));
    let shown = fay.snapshot();
    let opponent = &shown.seat(shown.you.unwrap().other()).name;
    let entrant = Raw::join(server.address, opponent.as_str(), room("plate")).snapshot();
    assert!(entrant.tournament && entrant.clock_ms > Some(200_000));
    assert_eq!(entrant.game.shape(), Shape::new(5, Some(4)).unwrap());
    server.home.output("ttt-server tournament start arena --data .");
}

#[test]
fn commands_that_only_read_leave_an_older_schema_as_it_is() {
    for fixture in OLDER_SCHEMAS {
        let home = home_with(fixture);
        let before = fs::read(home.path().join("ttt.db")).unwrap();
        assert_reads_whole(&home, fixture);
        assert!(home.output("ttt-server attendance --data .").contains("Zoë"));
        assert!(home.output("ttt-server tournament list --data .").contains("cup"));
        home.output("ttt-server forget --before today --data .");
        assert!(fs::read(home.path().join("ttt.db")).unwrap() == before);
    }
}

/// A limit on the size of files stops the migration at each of its writes in turn.
#[test]
fn a_migration_that_is_cut_short_loses_nothing() {
    for fixture in OLDER_SCHEMAS {
        let mut cut_short = 0;
        for bytes in (0..).step_by(8192) {
            let home = home_with(fixture);
            let line = format!("prlimit --fsize={bytes} ttt-server --listen 127.0.0.1:0 --data .");
            let mut server = home.start(&line);
            let has_started = server.out.pull(std::time::Instant::now() + PATIENCE);
            server.kill();
            assert_reads_whole(&home, fixture);
            assert_reads_whole(&Server::start_in(home, "", "--data .").home, fixture);
            if has_started {
                break;
            }
            cut_short += 1;
        }
        assert!(cut_short > 2);
    }
}

#[test]
fn a_database_of_schema_2_opens_whole() {
    let server = Server::start_in(home_with("schema-2"), "env TTT_DATA=.", "");
    assert_reads_whole(&server.home, "schema-2");
    let resumed = Raw::join(server.address, "dee", room("owls")).snapshot();
    assert_eq!(resumed.game.moves(), [Square::new(1, 1)]);
    let rematch = Raw::join(server.address, "Zoë", Opponent::Ai).snapshot();
    assert_eq!(rematch.score(), "Score: Zoë 0, AI (random) 1, ties 0.");
    assert!(Raw::join(server.address, "fay", room("cup")).snapshot().tournament);
}

#[test]
fn a_database_of_schema_3_opens_whole_and_its_knockout_goes_on() {
    let home = home_with("schema-3");
    assert_reads_whole(&home, "schema-3");
    let server = Server::start_in(home, "env TTT_DATA=.", "");
    assert_reads_whole(&server.home, "schema-3");
    assert_eq!(server.json("status --data .")["matches"][0]["o"], "cy");
    server.home.output("ttt-server tournament remove plate ann --data .");
    let bracket = server.json("tournament standings plate --bracket --data .");
    assert_eq!(bracket[1][1]["winner"], "cy");
}

#[test]
fn a_database_of_schema_4_opens_with_its_pause_its_knockout_and_its_ban() {
    let home = home_with("schema-4");
    // The ban has run out since the fixture was made.
    let database = rusqlite::Connection::open(home.path().join("ttt.db")).unwrap();
    assert_eq!(database.execute("UPDATE bans SET until = unixepoch() + 3600", []), Ok(1));
    drop(database);
    let server = Server::start_in(home, "env TTT_DATA=.", "");
    assert_reads_whole(&server.home, "schema-4");
    Raw::join(server.address, "rude", Opponent::Ai).assert_dismissed("banned");
    assert_eq!(server.json("status --data .")["paused"], true);
    let mut players = ["cy", "ann"].map(|name| Raw::join(server.address, name, room("plate")));
    for player in &mut players {
        assert_eq!(player.snapshot().game.moves(), [Square::new(1, 1)]);
    }
    server.home.output("ttt-server resume --data .");
    players[1].send(&ClientMessage::Move { match_id: 3, ply: 1, square: Square::new(0, 0) });
    players[0].until(|message| {
        matches!(message, ServerMessage::Match(shown) if shown.game.ply() == 2).then_some(())
    });
}
