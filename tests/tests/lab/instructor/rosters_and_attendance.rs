//! The instructor's term: rosters, attendance, steering a tournament, and forgetting.

use jiff::Timestamp;
use serde_json::Value;
use ttt_protocol::Opponent;
use ttt_tests::*;

fn column(rows: &Value, key: &str) -> Vec<String> {
    let text = |row: &Value| row[key].as_str().map_or(row[key].to_string(), String::from);
    rows.as_array().unwrap().iter().map(text).collect()
}

/// Two programs play the tournament `cup`, and a third student only looks in.
fn hold_a_lab(server: &Server, [first, second, third]: &[String; 3]) {
    server.home.output("ttt-server tournament open cup");
    let bots = [first, second].map(|name| {
        let line = format!("ttt bot {} --name {name} --room cup -- ./first_empty", server.address);
        let mut bot = server.home.start(&line);
        bot.expect("Waiting for");
        bot
    });
    server.home.output("ttt-server tournament start cup");
    bots.into_iter().for_each(|mut bot| assert_eq!(bot.status(), 0));
    let mut visitor = server.join(&format!("--name {third} --vs human"));
    visitor.expect("Waiting for");
    visitor.signal(Signal::INT);
    visitor.status();
}

/// Makes everything that is stored two days older.
fn let_two_days_pass(server: &mut Server) {
    server.process.kill();
    let database = rusqlite::Connection::open(server.data().join("ttt.db")).unwrap();
    for (table, time) in [
        ("matches", "started"),
        ("tournaments", "opened"),
        ("tournaments", "changed"),
        ("sightings", "date"),
    ] {
        database.execute(&format!("UPDATE {table} SET {time} = {time} - 2 * 86400"), []).unwrap();
    }
    drop(database);
    server.restart();
}

#[test]
fn whoever_stays_until_the_server_stops_was_last_seen_then() {
    let mut server = Server::start("");
    let _ada = Raw::join(server.address, "ada", Opponent::Human);
    eventually("she is here", || server.home.output("ttt-server status").contains("ada"));
    server.process.kill();
    let database = rusqlite::Connection::open(server.data().join("ttt.db")).unwrap();
    let an_hour_later = "UPDATE sightings SET date = unixepoch('2020-01-01 09:00');
                         UPDATE last_seen SET date = unixepoch('2020-01-01 10:00')";
    database.execute_batch(an_hour_later).unwrap();
    drop(database);
    for _ in 0..2 {
        let rows = server.home.output("env TZ=UTC ttt-server attendance --json");
        let last_seen = column(&serde_json::from_str(&rows).unwrap(), "last_seen");
        assert!(last_seen[0].starts_with("2020-01-01T10:00"), "{rows}");
        server.restart();
    }
}

#[test]
fn whoever_goes_while_the_server_is_asleep_was_last_seen_before_and_the_others_play_on() {
    let server = Server::start("");
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| {
        let mut player = server.join(&format!("--name {name} --vs ai --first me"));
        player.expect("Your move");
        player
    });
    server.process.signal(Signal::STOP);
    let asleep_at = Timestamp::now().as_second();
    ada.kill();
    // This gives up later than the players do.
    server.home.fails("ttt-server status", 1, "no answer");
    server.process.signal(Signal::CONT);
    bob.expect("Connected again");
    bob.type_line(5);
    eventually("his move was played", || {
        server.json("status")["matches"][1]["ply"].as_u64() >= Some(2)
    });

    let rows = serde_json::from_str(&server.home.output("ttt-server attendance --json")).unwrap();
    let since_then = |date: &String| date.parse::<Timestamp>().unwrap().as_second() - asleep_at;
    let seen: Vec<i64> = column(&rows, "last_seen").iter().map(since_then).collect();
    assert!(seen[0] <= 1 && seen[1] >= 15, "{seen:?}");
}

#[test]
fn two_weeks_of_two_sections_stay_apart_and_the_first_can_be_forgotten() {
    let mut server = Server::start("");
    server.home.build_first_empty();
    let section = |word: &str| [1, 2, 3].map(|number| format!("{word}{number}"));
    let mut labs = ["monday", "wednesday", "monday", "wednesday"].map(section);
    labs[0][0] = "droppedout".into();
    labs[1][2] = "camejustonce".into();
    for lab in &labs {
        hold_a_lab(&server, lab);
        let_two_days_pass(&mut server);
    }
    for (lab, days_ago) in labs.iter().zip([8, 6, 4, 2]) {
        let period = format!("--since {}d --until {}d", days_ago + 1, days_ago - 1);
        let attendance = server.json(&format!("attendance {period}"));
        let mut seen: Vec<_> =
            column(&attendance, "name").into_iter().zip(column(&attendance, "games")).collect();
        let mut expected: Vec<_> =
            lab.iter().cloned().zip(["2", "2", "0"].map(String::from)).collect();
        seen.sort();
        expected.sort();
        assert_eq!(seen, expected);
        let mut first_movers =
            column(&server.json(&format!("results {period} --tournament cup")), "x");
        first_movers.sort();
        assert_eq!(first_movers, lab[..2]);
    }
    assert_eq!(column(&server.json("tournament list"), "id"), ["1", "2", "3", "4"]);
    assert!(
        server.home.output("ttt-server tournament standings cup --id 1").contains("droppedout")
    );

    server.home.fails("ttt-server forget --before 5d --yes", 1, "stop");
    server.process.kill();
    let is_stored = |name: &str| {
        let files = server.data().read_dir().unwrap().flatten();
        let mut contents = files.filter_map(|file| std::fs::read(file.path()).ok());
        contents.any(|bytes| String::from_utf8_lossy(&bytes).contains(name))
    };
    assert!(server.home.output("ttt-server forget --before 5d").contains("--yes"));
    assert!(is_stored("droppedout") && is_stored("camejustonce"));
    server.home.output("ttt-server forget --before 5d --yes");
    assert!(!is_stored("droppedout") && !is_stored("camejustonce") && is_stored("monday1"));
    assert_eq!(server.results().len(), 4);
}

#[test]
fn a_roster_decides_who_plays_and_under_which_name() {
    let home = Home::default();
    home.write("class.csv", "First name;Last name;ID number;Email address\r\nZoë;Ada;=7;za1@lab.example\r\nBo;Cy;8;bc2@lab.example\r\n");
    let server = Server::start_in(home, "", "--roster class.csv");
    let mut zoe = server.join("--name ZA1 --vs ai");
    assert!(zoe.play_out().contains("Zoë Ada"));
    let (status, _, refusal) = server.join("--name eve").finish(b"");
    assert!(status == 1 && refusal.contains("roster") && !refusal.contains("Zoë"), "{refusal}");
    let rows = server.json("attendance --roster class.csv");
    assert_eq!(column(&rows, "name"), ["Bo Cy", "Zoë Ada"]);
    assert!(rows[0]["first_seen"].is_null() && rows[1]["games"] == 1 && rows[1]["id"] == "=7");
    assert!(server.home.output("ttt-server attendance --roster class.csv").contains(",'=7,"));
    server.home.write("empty.csv", "Name\n");
    server.home.fails(
        "ttt-server --listen 127.0.0.1:0 --data other --roster empty.csv",
        1,
        "empty.csv",
    );
}

#[test]
fn a_changed_roster_counts_at_once_and_attendance_follows_a_new_spelling() {
    let home = Home::default();
    home.write("class.csv", "Rufname;Familie;Nr\nJon;Smith;7\n");
    let flags = "--roster class.csv --roster-columns name=Rufname+Familie,id=Nr";
    home.fails("ttt-server --listen 127.0.0.1:0 --roster class.csv", 1, "Rufname, Familie, Nr");
    let mut server = Server::start_in(home, "", flags);
    server.join("--name jonsmith --vs ai").play_out();
    server.home.write("class.csv", "Rufname;Familie;Nr\nJohn;Smyth;7\nBo Peter;Ng;8\n");
    let mut bo = server.home.command(&format!("ttt join {} --vs ai --name", server.address));
    assert!(Process::start(bo.arg("bo ng")).play_out().contains("Bo Peter Ng"));
    let rows = server.json(&format!("attendance {flags}"));
    assert_eq!(
        [column(&rows, "name"), column(&rows, "games")],
        [["Bo Peter Ng", "John Smyth"], ["1", "1"]]
    );
    server.home.write("class.csv", "");
    server.process.errors.expect("the old roster stays");
    server.join("--name johnsmyth --vs ai").expect("Your move");
}

#[test]
fn a_ban_outlasts_a_restart_until_it_is_ended() {
    let mut server = Server::start("");
    let mut rude = server.join("--name rude --vs ai");
    rude.expect("Your move");
    server.home.output("ttt-server kick rude --ban");
    assert_eq!(rude.status(), 1);
    server.restart();
    Home::default().fails(&format!("ttt join {} --name RUDE", server.address), 1, "instructor");
    server.home.output("ttt-server unban rude");
    server.join("--name rude --vs ai").expect("Your move");
}

#[test]
fn a_student_who_mistyped_the_word_is_found_and_let_in() {
    let server = Server::start("");
    server.home.output("ttt-server tournament open cup");
    let mut others: Vec<_> =
        (0..18).map(|n| server.join(&format!("--name student{n} --room cup"))).collect();
    others.iter_mut().for_each(|other| drop(other.expect("Waiting for")));
    let mut zed = server.join("--name zed --room cpu");
    zed.expect("Waiting for");
    let mut window = Window::open(&server.home, "ttt-server status --follow");
    assert!(window.expect("STUCK zed").1 < 4);
    (0..18).for_each(|n| _ = window.expect(&format!("student{n}")));
    assert!(server.home.output("ttt-server tournament start cup").contains("34 games each"));
    server.home.output("ttt-server tournament add cup --all");
    zed.expect("Entered in the tournament cup");
    server.home.output("ttt-server tournament remove cup zed");
    assert_eq!(zed.status(), 1);
    assert_eq!(server.json("tournament list")[0]["entrants"], 18);
}

#[test]
fn a_time_after_2106_is_not_damage() {
    let mut server = Server::start("");
    server.assert_playable();
    server.process.kill();
    let database = rusqlite::Connection::open(server.data().join("ttt.db")).unwrap();
    database.execute("UPDATE matches SET started = 5000000000", []).unwrap();
    assert_eq!(server.results()[0]["started"], "2128-06-11T08:53:20Z");
    server.home.fails("ttt-server results --since 01/02/2026", 2, "ambiguous");
}

#[test]
fn a_week_after_a_killed_lab_its_names_are_free_and_its_game_is_nobodys_business() {
    let mut server = Server::start("");
    let (mut ada, mut bob) = server.pair();
    bob.expect("playing ada");
    server.home.output("ttt-server pause");
    [&mut server.process, &mut ada, &mut bob].into_iter().for_each(Process::kill);
    let database = rusqlite::Connection::open(server.data().join("ttt.db")).unwrap();
    let a_week_earlier = "UPDATE last_seen SET date = date - 7 * 86400;
                          UPDATE matches SET started = started - 7 * 86400";
    database.execute_batch(a_week_earlier).unwrap();
    drop(database);
    server.restart();
    assert_eq!(server.results()[0]["result"], "none");
    let at_the_same_machine = server.join("--name ada --vs ai").play_out();
    assert!(!at_the_same_machine.contains("bob"), "{at_the_same_machine}");
    Raw::join(server.address, "bob", ttt_protocol::Opponent::Ai).snapshot();
}

#[test]
fn under_a_roster_a_student_is_asked_their_name_and_their_program_joins_beside_them() {
    let home = Home::default();
    home.write("class.csv", "Name\nAnn Lee\nBo Ng\n");
    let mut server = Server::start_in(home, "", "--roster class.csv");
    let mut ann = Window::open(&server.home, &format!("ttt join {} --vs bo", server.address));
    ann.expect("Your full name:");
    ann.press("nobody\r");
    ann.expect("not on the class's roster");
    ann.press("ann lee\r");
    ann.expect("You have challenged Bo Ng");
    server.home.build_first_empty();
    let line = format!("ttt bot {} --name Lee,Ann --vs human -- ./first_empty", server.address);
    let mut bot = server.home.start(&line);
    bot.expect("Waiting for");
    server.restart();
    bot.expect("Connected again");
    eventually("both were back", || server.json("status")["players"][1]["state"] == "waiting");
    assert_eq!(column(&server.json("status")["players"], "name"), ["Ann Lee", "Ann Lee (bot)"]);
    assert_eq!(column(&server.json("attendance"), "name"), ["Ann Lee"]);
}
