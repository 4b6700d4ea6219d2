//! The instructor's commands.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use ttt_tests::*;

#[test]
fn status_shows_the_room_and_the_connections_that_failed() {
    let mut server = Server::start("--password hoot");
    let mut ada = server.join("--name ada --vs ai --password hoot");
    ada.expect("Your move");
    server.home.fails(
        &format!("ttt join {} --name bob --password toot", server.address),
        1,
        "password",
    );
    Raw::open_with(server.address, b"ttt:\0\0\r\n").assert_dismissed("version");
    let status = server.json("status");
    let [player] = &status["players"].as_array().unwrap()[..] else { panic!("{status}") };
    assert_eq!(
        ["name", "state", "opponent", "kind"].map(|key| &player[key]),
        ["ada", "playing", "AI (random)", "terminal"]
    );
    assert_eq!(status["matches"], json!([{ "id": 1, "x": "ada", "o": "AI (random)", "ply": 0 }]));
    let table = server.home.output("ttt-server status");
    assert!(
        ["ada   playing", "bob", "wrong password", "version 0"]
            .iter()
            .all(|words| table.contains(words)),
        "{table}"
    );

    let mut follow = server.home.start("ttt-server status --json --follow");
    assert!(serde_json::from_str::<Value>(&follow.expect("\n")).is_ok());
    ada.kill();
    follow.expect(r#""state":"away""#);
    server.process.kill();
    follow.errors.expect("does not answer");
    server.restart();
    follow.expect(r#""address":null"#);
}

#[test]
fn a_kicked_player_is_told_does_not_redial_and_frees_the_name() {
    let server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    bob.expect("You are");
    server.home.output("ttt-server kick BOB");
    assert!(
        bob.status() == 1
            && bob.errors.all().contains("instructor")
            && !bob.out.all().contains("Reconnecting")
    );
    ada.expect("bob forfeited the game.");
    Home::default()
        .start(&format!("ttt join {} --name bob --vs ai", server.address))
        .expect("Your move");
}

#[test]
fn each_wrong_command_gets_a_clear_error() {
    let mut server = Server::start("");
    let fails = |server: &Server, command: &str, status, words| {
        server.home.fails(&format!("ttt-server {command}"), status, words)
    };
    fails(&server, "kick nobody", 1, "no player called nobody");
    for action in ["start", "stop", "standings"] {
        fails(&server, &format!("tournament {action} cup"), 1, "no tournament called cup");
    }
    for (flags, words) in [
        ("--games 3", "even"),
        ("--games 2 --for 1m", "--for"),
        ("--size 16", "size"),
        ("--for 0", "zero"),
    ] {
        fails(&server, &format!("tournament open cup {flags}"), 2, words);
    }
    fails(&server, "--move-time 5s tournament open cup", 2, "--move-time");
    server.home.output("ttt-server tournament open cup");
    assert!(server.home.output("ttt-server tournament open CUP").contains("Changed CUP"));
    server.home.output("ttt-server tournament open cup");
    let mut ada = server.join("--name ada --room cup");
    ada.expect("Waiting for the tournament");
    fails(&server, "tournament start cup", 1, "needs two entrants");
    let _bob = server.join("--name bob --room cup");
    ada.expect("Entered in the tournament cup: bob (2 in all).");
    server.home.output("ttt-server tournament start cup");
    fails(&server, "tournament start cup", 1, "already started");
    server.home.fails(&format!("ttt join {} --room cup", server.address), 1, "already started");
    server.process.kill();
    for command in ["status", "kick ada", "tournament stop cup"] {
        fails(&server, command, 1, "no server is running");
    }
}

#[test]
fn people_play_a_tournament_without_being_asked_to_play_again() {
    let server = Server::start("");
    server.home.output("ttt-server tournament open cup --size 4 --win 3");
    let mut entrants = ["=Zoë", "bob"].map(|name| {
        let mut entrant = server.join(&format!("--name {name} --room cup"));
        entrant.expect("Waiting for");
        entrant
    });
    entrants[0].type_line("1\n2\n3\n1\n2\n3");
    entrants[1].type_line("5\n6\n5\n6\n16");
    server.home.output("ttt-server tournament start cup");
    for mut entrant in entrants {
        assert_eq!(entrant.status(), 0);
        let out = entrant.out.all();
        assert!(
            out.contains(" of 2, points ")
                && out.ends_with("   2     0.0     0     0       2      2    0%  bob\n")
                && !out.contains("Play again"),
            "{out}"
        );
    }
    let csv = server.home.output("ttt-server tournament standings cup --csv");
    assert_eq!(
        csv,
        "\u{feff}rank,name,points,wins,ties,losses,kind\n1,'=Zoë,2,2,0,0,terminal\n2,bob,0,0,0,2,terminal\n"
    );
}

#[test]
fn thirty_programs_finish_a_round_robin_through_a_killed_server() {
    let mut server = Server::start("");
    // Each program waits for the file `go` after its hundredth move, so the kill comes midway.
    let program = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(int count, char **words) {
            char cells[10], mark; int win, asked = 0;
            srand(atoi(words[1]));
            while (scanf("%9s %c %d", cells, &mark, &win) == 3) {
                if (++asked > 100) while (access("go", F_OK)) usleep(20000);
                int at; do at = rand() % 9; while (cells[at] != '.');
                printf("move %d %d\n", at / 3, at % 3); fflush(stdout);
            }
        }"#;
    server.home.write("ai.c", program);
    server.home.output("cc -o ai ai.c");
    server.home.output("ttt-server tournament open cup");
    let bot = |number| {
        server.home.start(&format!(
            "ttt bot {} --name p{number} --room cup -- ./ai {number}",
            server.address
        ))
    };
    let mut bots: Vec<_> = (1..=30).map(bot).collect();
    bots.iter_mut().for_each(|bot| drop(bot.expect("Waiting for")));
    server.home.output("ttt-server tournament start cup");
    eventually("it was well under way", || server.results().len() > 200);
    server.restart();
    assert_eq!(server.json("tournament standings cup")["finished"], false);
    server.home.write("go", "");
    bots.iter_mut().for_each(|bot| assert_eq!(bot.status(), 0));

    let (results, mut tallies, mut pairs) = (server.results(), BTreeMap::new(), BTreeMap::new());
    for result in &results {
        assert!(
            result["tournament"] == "cup"
                && (result["reason"] == "line" || result["reason"] == "full"),
            "{result}"
        );
        *pairs.entry(["x", "o", "first"].map(|key| result[key].to_string())).or_insert(0) += 1;
        for (side, mark) in [("x", "X"), ("o", "O")] {
            let column = if result["result"] == "tie" {
                1
            } else if result["result"] == mark {
                0
            } else {
                2
            };
            tallies.entry(result[side].as_str().unwrap()).or_insert([0; 3])[column] += 1;
        }
    }
    assert_eq!((results.len(), pairs.len()), (870, 870));
    let table = server.json("tournament standings cup");
    assert!(table["finished"] == true && table["standings"].as_array().unwrap().len() == 30);
    for line in table["standings"].as_array().unwrap() {
        let [wins, ties, losses] = tallies[line["name"].as_str().unwrap()];
        let rank =
            1 + tallies.values().filter(|other| 2 * other[0] + other[1] > 2 * wins + ties).count();
        let points = f64::from(2 * wins + ties) / 2.0;
        assert_eq!(
            line,
            &json!({ "rank": rank, "name": line["name"], "points": points, "wins": wins, "ties": ties, "losses": losses, "kind": "program" })
        );
    }
}

#[test]
fn a_deep_data_folder_works_and_is_private() {
    let data = "deep/".repeat(40);
    let server = Server::start(&format!("--data {data}"));
    assert!(
        server.home.output(&format!("env TTT_DATA={data} ttt-server status")).contains("Here: 0.")
    );
    let folder = server.home.path().join(data);
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([folder]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
#[ignore = "needs root"]
fn another_user_can_neither_command_the_server_nor_read_its_data() {
    // The second folder is shared with other files, so the server cannot close the folder itself.
    for data in ["private", "."] {
        let home = Home::default();
        std::fs::copy(binary("ttt-server"), home.path().join("server")).unwrap();
        home.output("chmod 755 .");
        let server = Server::start_in(home, "", &format!("--data {data}"));
        server.assert_playable();
        let as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups";
        server.home.output(&format!("{as_nobody} ./server --version"));
        for (command, words) in [
            ("status", "only the owner"),
            ("kick canary", "only the owner"),
            ("results", "who may use"),
        ] {
            server.home.fails(&format!("{as_nobody} ./server {command} --data {data}"), 1, words);
        }
        for file in ["ttt.db", "ttt.db-wal"] {
            assert!(
                server
                    .home
                    .run(&format!("{as_nobody} cat {data}/{file}"), "")
                    .2
                    .contains("Permission denied")
            );
        }
    }
}

#[test]
fn programs_play_a_knockout_through_a_killed_server_and_its_bracket_is_drawn() {
    let mut server = Server::start("--seed 1");
    server.home.build_first_empty();
    server.home.output("ttt-server tournament open cup --knockout");
    assert_eq!(server.json("tournament standings cup --bracket"), json!([]));
    let bot = |number| {
        let line =
            format!("ttt bot {} --name p{number} --room cup -- ./first_empty", server.address);
        let mut bot = server.home.start(&line);
        bot.expect("Waiting for");
        bot
    };
    let mut bots: Vec<_> = (1..=5).map(bot).collect();
    // One entrant stands still, so the kill comes before the end.
    bots[0].signal(Signal::STOP);
    server.home.output("ttt-server tournament start cup");
    eventually("a tie was played", || server.results().len() >= 2);
    server.restart();
    bots[0].signal(Signal::CONT);
    bots.iter_mut().for_each(|bot| assert_eq!(bot.status(), 0));

    let table = server.json("tournament standings cup");
    let ranks: Vec<_> =
        table["standings"].as_array().unwrap().iter().map(|it| &it["rank"]).collect();
    assert_eq!(ranks, [1, 2, 3, 3, 5]);
    assert_eq!(
        (server.results().len(), &server.json("tournament list")[0]["format"]),
        (8, &json!("knockout"))
    );
    let (rounds, champion) =
        (server.json("tournament standings cup --bracket"), &table["standings"][0]["name"]);
    assert!(rounds[2][0]["winner"] == *champion && rounds[2][0]["by"] == "time", "{rounds}");
    assert_eq!(
        rounds[0]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["b"].is_null() && it["by"] == "bye")
            .count(),
        3
    );
    let drawn = server.home.output("ttt-server tournament standings cup --bracket");
    let middle = drawn.lines().nth(2 + 7).unwrap();
    assert!(middle.ends_with(&format!("├ {} (time)", champion.as_str().unwrap())), "{drawn}");
    assert!(bots.iter_mut().all(|bot| bot.out.all().contains("on thinking time")));
}
