//! The data folder, and what comes out of it.

use std::fs;

use serde_json::json;
use ttt_protocol::*;
use ttt_tests::*;

/// A server that has been stopped cleanly, with one finished game.
fn stopped_server() -> Server {
    let mut server = Server::start("");
    server.assert_playable();
    server.process.signal(Signal::TERM);
    assert_eq!(server.process.status(), 0);
    server
}

#[test]
fn results_are_safe_in_a_spreadsheet_and_exact_in_json() {
    let mut server = Server::start("");
    let mut zoe = server.join("--name =Zoë,\"1\" --room owls --first me");
    zoe.expect("Waiting for");
    let mut bob = server.join("--name bob --room owls");
    bob.type_line("4\n5");
    assert_eq!(zoe.finish(b"1\n2\n3\n").0, 0);
    let results = server.results();
    let started = results[0]["started"].as_str().unwrap();
    let expected = json!({
        "match": 1, "started": started, "x": "=Zoë,\"1\"", "o": "bob", "first": "X", "size": 3, "win": 3,
        "result": "X", "reason": "line", "moves": [1, 4, 2, 5, 3], "tournament": null,
        "tournament_id": null, "x_kind": "terminal", "o_kind": "terminal",
    });
    assert!(results == [expected] && started.len() == 20 && started.ends_with('Z'), "{results:?}");
    server.process.kill();
    let header = "\u{feff}match,started,x,o,first,size,win,result,reason,moves,tournament,tournament_id,x_kind,o_kind";
    let row =
        format!("1,{started},\"'=Zoë,\"\"1\"\"\",bob,X,3,3,X,line,1 4 2 5 3,,,terminal,terminal");
    assert_eq!(server.home.output("ttt-server results"), format!("{header}\n{row}\n"));
}

#[test]
fn no_key_is_stored() {
    let mut server = Server::start("");
    let join =
        Join { key: Key(*b"sixteen-byte-key"), ..Raw::join_message("findable", Opponent::Ai) };
    Raw::open_with(
        server.address,
        &[Raw::GREETING, &Raw::frame(&ClientMessage::Join(join))].concat(),
    )
    .snapshot();
    server.process.kill();
    let files =
        server.data().read_dir().unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok());
    let stored: String = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(stored.contains("findable") && !stored.contains("sixteen-byte-key"));
}

#[test]
fn a_second_server_cannot_share_the_folder() {
    let server = Server::start("");
    server.home.fails("ttt-server --listen 127.0.0.1:0", 1, "another ttt-server");
    server.assert_playable();
}

#[test]
fn results_from_the_wrong_folder_are_an_error() {
    Home::default().fails("ttt-server results", 1, "--data");
}

#[test]
fn a_newer_or_damaged_database_is_refused_and_left_alone() {
    let server = stopped_server();
    let path = server.data().join("ttt.db");
    let good = fs::read(&path).unwrap();
    let patched = |at: usize, with: &[u8]| [&good[..at], with, &good[at + with.len()..]].concat();
    for (bytes, words) in [
        // SQLite keeps the schema's version at byte 60, and the application's id at 68.
        (patched(60, &[0, 0, 0, 99]), "newer"),
        (patched(68, b"else"), "not a ttt database"),
        (patched(4096, &[0xff; 4096]), "damaged"),
        (good[..6000].to_vec(), "damaged"),
        (b"this is not a database".repeat(99), "damaged"),
        (b"x".to_vec(), "damaged"),
    ] {
        fs::write(&path, &bytes).unwrap();
        server.home.fails("ttt-server --listen 127.0.0.1:0", 1, words);
        server.home.fails("ttt-server results", 1, words);
        assert!(fs::read(&path).unwrap() == bytes, "{words}");
    }
}

/// Plays until the server gives up, makes room, and finds the game where the player left it.
fn fill_the_disk(mut server: Server, make_room: impl FnOnce(&Home)) {
    let mut ada = server.join("--vs ai");
    let mut squares = (1..=9).cycle();
    loop {
        match ada.out.expect_any(&["Your move", "Play again?", "Reconnecting"]) {
            news if news.ends_with("move") => ada.type_line(squares.next().unwrap()),
            news if news.ends_with('?') => ada.type_line("y"),
            _ => break,
        }
    }
    assert_eq!(server.process.status(), 1);
    assert!(server.process.errors.all().contains("the disk is full"));
    assert!(ada.expect("\n").contains("the disk is full"));
    make_room(&server.home);
    server.restart();
    let finished = ada.out.so_far().matches("It looks like").count();
    assert!(finished > 0 && finished == server.results().len());
    ada.expect("You are X");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_grow_stops_the_server_and_loses_nothing() {
    fill_the_disk(Server::start_in(Home::default(), "prlimit --fsize=300000", ""), |_| {});
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_stops_the_server_and_loses_nothing() {
    struct Mounted(String);
    impl Drop for Mounted {
        fn drop(&mut self) {
            Home::default().output(&format!("umount --lazy {}", self.0));
        }
    }
    let (home, disk) = (Home::default(), tempfile::tempdir().unwrap());
    let at = disk.path().display().to_string();
    home.output(&format!("mount -t tmpfs -o size=400k tmpfs {at}"));
    let _mounted = Mounted(at.clone());
    fs::create_dir(home.path().join(".local")).unwrap();
    std::os::unix::fs::symlink(&at, home.path().join(".local/share")).unwrap();
    fill_the_disk(Server::start_in(home, "", ""), |home| {
        drop(home.output(&format!("mount -o remount,size=8m {at}")))
    });
}
