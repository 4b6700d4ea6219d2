//! `ttt work`, and what the instructor sees of it.

use std::fs;
use std::net::{SocketAddr, TcpListener};

use serde_json::{Value, json};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;
use ttt_protocol::*;
use ttt_tests::*;

pub(crate) struct Student {
    pub home: Home,
    pub terminal: Process,
    pub file: String,
}

impl Student {
    pub(crate) fn sit(address: SocketAddr, name: &str) -> Student {
        Student::run(Home::default(), &format!("ttt work {address} --name {name} --password owl"))
    }

    /// Waits until the starter has been seen.
    pub(crate) fn run(home: Home, line: &str) -> Student {
        let mut terminal = home.start(line);
        terminal.expect("\nWatching ");
        let file = terminal.expect(". ").trim_end_matches(". ").to_owned();
        terminal.expect("Each save is checked here");
        Student { home, terminal, file }
    }

    /// Returns what is printed, up to these words.
    #[track_caller]
    pub(crate) fn save(&mut self, text: impl AsRef<[u8]>, words: &str) -> String {
        self.home.write(&self.file, text);
        self.terminal.expect(words)
    }
}

/// Waits until this student's row of `progress` has these values.
#[track_caller]
pub(crate) fn expect_row(server: &Server, name: &str, wanted: Value) -> Value {
    let mut found = Value::Null;
    eventually(&format!("{name} has {wanted}"), || {
        let rows = server.json("progress");
        found = rows.as_array().unwrap().iter().find(|row| row["name"] == name).cloned().into();
        wanted.as_object().unwrap().iter().all(|(key, value)| found[key] == *value)
    });
    found
}

/// A course whose solution is `tests/courses/text/line.py`.
pub(crate) fn own_course() -> Home {
    let home = Home::default();
    home.copy("tests/courses/text/assignment.toml");
    home.write("line.py", "# Write the functions here.\n");
    home
}

fn expect_bar(server: &Server, part: usize, done: usize, students: usize) {
    eventually("the wall agrees", || {
        let class = &look_at_wall(server.address)["class"];
        class["parts"][part][1] == done && class["students"] == students
    });
}

#[test]
#[ignore = "needs Java and Python"]
fn the_console_progress_and_the_wall_follow_a_class_through_a_kill_and_a_dropped_link() {
    let course = own_course();
    let own_course = format!("{}/assignment.toml", course.path().display());
    for (assignment, right, broken) in [
        ("java-lab", solution("java-lab/Plain.java"), "\nclass A { int SECRET_WORD }"),
        ("python-lab", solution("python-lab/plain.py"), "\ndef SECRET_WORD(:"),
        (
            &own_course,
            fs::read_to_string(project_file("tests/courses/text/line.py")).unwrap(),
            "\ndef SECRET_WORD(:",
        ),
    ] {
        let mut server = Server::start(&format!("--assignment {assignment}"));
        server.process.expect("    ttt work 127.");
        let mut console = Window::open(&server.home, "ttt-server console");
        let relay = Relay::to(server.address);
        let mut ada = Student::sit(relay.address, "ada");
        let mut bob = Student::sit(server.address, "bob");
        expect_row(&server, "ada", json!({ "score": 0, "checks": 0, "last_check": null }));
        expect_bar(&server, 0, 0, 2);

        bob.save(broken, "Score: 0 of");
        bob.terminal.type_line("hand");
        bob.terminal.expect("\nYour hand is up, and you are next.");
        let row = expect_row(
            &server,
            "bob",
            json!({ "problem": "does not compile, line 2", "checks": 1 }),
        );
        assert!(row["hand_seconds"].is_u64() && row["checked_by"] == "client", "{row}");
        let (_, hand_row) = console.expect("HAND");
        assert_eq!(console.expect("does not compile, line 2").1, hand_row);

        relay.cut();
        ada.terminal.expect("Reconnecting");
        server.restart();
        ada.save(format!("{right}\n\n"), "Score: ");
        expect_row(&server, "ada", json!({ "checks": 0 }));
        relay.mend();
        let row = expect_row(&server, "ada", json!({ "checks": 1, "problem": null }));
        assert_eq!(row["score"], row["out_of"]);
        assert!(row["parts"].as_object().unwrap().values().all(|state| state == "done"));
        expect_bar(&server, 0, 1, 2);
        console.expect("###");
        assert!(!look_at_wall(server.address).to_string().contains("\"ada\""));

        expect_row(&server, "bob", json!({ "checks": 1 }));
        bob.terminal.expect("Connected again");
        server.home.output("ttt-server helped Bob");
        bob.terminal.expect("\nYour hand is down");
        server.process.kill();
        expect_row(&server, "bob", json!({ "hand_seconds": null }));
        server.home.output("ttt-server forget --before 2999-01-01 --yes");
        assert_eq!(server.json("progress"), json!([]));
    }
}

#[test]
#[ignore = "needs Python"]
fn no_line_of_a_file_crosses_the_link_and_nor_does_a_classmates_progress() {
    let server = Server::start("--assignment python-lab");
    let (port, bytes) = record(server.address);
    let (other_port, others_bytes) = record(server.address);
    let mut ada = Student::sit(([127, 0, 0, 1], port).into(), "ada");
    let _bob = Student::sit(([127, 0, 0, 1], other_port).into(), "bob");
    let files = [
        "def SECRET_WORD(:\n",
        "raise Exception('SECRET_WORD')\n",
        "import SECRET_WORD\ndef display_board(board): SECRET_WORD.go()\n",
        "def display_board(board): raise ValueError('SECRET_WORD')\n",
        "def display_board(SECRET_WORD): print('SECRET_WORD')\n",
        "def display_board(board, SECRET_WORD): pass\n",
    ];
    for (number, file) in files.into_iter().enumerate() {
        ada.home.write(&ada.file, file);
        ada.terminal.out.expect_any(&["Score: ", "There is no score"]);
        let row = expect_row(&server, "ada", json!({ "checks": number + 1 }));
        let problem = row["problem"].as_str().unwrap().split(',').next().unwrap();
        assert!(String::from_utf8_lossy(&bytes.lock().unwrap()).contains(problem));
        assert!(!String::from_utf8_lossy(&others_bytes.lock().unwrap()).contains(problem));
    }
    assert!(!String::from_utf8_lossy(&bytes.lock().unwrap()).contains("SECRET_WORD"));
}

#[test]
#[ignore = "needs Python"]
fn every_way_of_saving_is_checked_and_a_bad_file_gets_a_clear_line() {
    let right = solution("python-lab/plain.py");
    let mut ada = Student::run(Home::default(), "ttt work --assignment python-lab");
    let path = ada.home.path().join(&ada.file);
    ada.save(&right, "Score: 100 of 100");
    ada.home.write("new", right.replace("== \"y\"", "== \"y\" or True"));
    fs::rename(ada.home.path().join("new"), &path).unwrap();
    ada.terminal.expect("Next: mend replay");
    fs::rename(&path, ada.home.path().join("old")).unwrap();
    ada.save(&right, "Score: 100 of 100");
    ada.home.write(&ada.file, &right[..right.len() / 2]);
    ada.save(&right, "Score: 100 of 100");

    ada.save("", "is empty");
    ada.save(vec![b'#'; 7 << 20], "over the limit of 256 KiB");
    fs::remove_file(&path).unwrap();
    ada.terminal.expect("has gone");
    ada.save("def display_board(board):\n    while True: pass", "Score: 0 of 100");
    ada.save(&right, "Score: 100 of 100");
    ada.terminal.type_line("quit");
    assert_eq!(ada.terminal.status(), 0);
    // The second time, the file is left as it is.
    let printed = ada.home.start("ttt work --assignment python-lab").expect("Score: 100 of 100");
    assert!(!printed.contains("Wrote"), "{printed}");
}

#[test]
#[ignore = "needs Python"]
fn pair_and_knockout_take_students_from_their_work_and_a_kick_leaves_them_at_it() {
    let server = Server::start("--assignment python-lab");
    let mut students = ["ada", "bob"].map(|name| Student::sit(server.address, name));
    for (instruction, end) in [("pair", "Play again?"), ("knockout", "The tournament cup is over")]
    {
        server.home.output(&format!("ttt-server {instruction}"));
        std::thread::scope(|scope| {
            for Student { terminal, .. } in &mut students {
                scope.spawn(move || {
                    let mut positions = (1..=9).cycle();
                    while !terminal.out.expect_any(&["Your move", end]).ends_with(end) {
                        terminal.type_line(positions.next().unwrap());
                    }
                    if instruction == "pair" {
                        terminal.type_line("n");
                    }
                    terminal.expect("Save your file");
                });
            }
        });
    }
    server.home.output("ttt-server kick ada");
    students[0].terminal.expect("You are off the server");
    students[0].save(solution("python-lab/plain.py"), "Score: 100 of 100");
}

#[test]
#[ignore = "needs Python"]
fn the_full_screen_shows_the_next_step_with_the_hand_the_report_and_the_lobby_a_key_away() {
    let server = Server::start("--assignment python-lab");
    let home = Home::default();
    let mut window = Window::open(&home, &format!("ttt work {}", server.address));
    window.expect("Your full name:");
    window.press("Ada Lee\r");
    window.expect("never your code");
    window.expect("Each save is checked here");
    home.write("tic_tac_toe.py", solution("python-lab/plain.py").replace("== \" \"", "!= \" \""));
    window.expect("Next: mend space_check");
    for (key, words) in [
        ("h", "Your hand is up"),
        ("r", "the next step"),
        ("l", "Lobby. You are Ada Lee."),
        ("\x1b", "lower your hand"),
    ] {
        window.wait_out_the_pause();
        window.press(key);
        window.expect(words);
    }
    assert!(server.json("progress")[0]["hand_seconds"].is_u64());
}

#[test]
fn without_a_jdk_the_student_is_told_what_to_install_and_the_instructor_sees_it() {
    let server = Server::start("--assignment java-lab");
    let home = Home::default();
    let mut ada = home.start(&format!("env PATH=/nowhere JAVA_HOME= ttt work {}", server.address));
    ada.type_line("ada");
    ada.expect("Wrote TicTacToe.java");
    ada.expect("JDK");
    let problem = "has no working Java to check with";
    expect_row(&server, "ada", json!({ "problem": problem, "score": null, "parts": null }));
    assert_eq!(server.json("status")["matches"], json!([]));
}

#[test]
fn a_faulty_assignment_stops_the_server_and_a_server_without_one_says_so() {
    let server = Server::start("");
    server.home.write("lab.toml", "name = 'Lab'\nstarter = \n");
    server.home.fails(
        "ttt-server --listen 127.0.0.1:0 --data other --assignment lab.toml",
        1,
        "line 2",
    );
    server.home.fails(&format!("ttt work {} --name ada", server.address), 1, "has no assignment");
    server.home.fails("ttt-server programs", 1, "--assignment");
}

#[test]
fn forget_deletes_those_who_were_connected_when_an_earlier_assignment_ended() {
    let mut first = Server::start("--assignment java-lab");
    let _ada = Page::open(first.address, "ada");
    first.process.kill();
    let data = first.data();
    let mut second = Server::start(&format!("--assignment cs50 --data {}", data.display()));
    second.process.kill();
    let db = rusqlite::Connection::open(data.join("ttt.db")).unwrap();
    db.execute("UPDATE last_seen SET date = unixepoch('2999-06-01')", []).unwrap();
    drop(db);
    assert_eq!(first.json("progress"), json!([]));
    assert_eq!(first.json("progress --assignment java-lab")[0]["name"], "ada");
    first.home.output("ttt-server forget --before 2999-01-01 --yes");
    assert_eq!(first.json("progress --assignment java-lab"), json!([]));
}

#[test]
fn a_report_must_fit_the_assignment_and_stays_text() {
    let server = Server::start("--assignment java-lab");
    let mut raw = Raw::open_with(server.address, Raw::GREETING);
    raw.send(&Raw::work_message("ada"));
    let report = |score, words: &str| {
        let problem = Some(Problem { kind: ProblemKind::Mistake, words: words.into(), line: None });
        let findings = Findings { score, parts: Vec::new(), problem };
        ClientMessage::Report(Report {
            run: u64::MAX,
            checks: u32::MAX,
            uncompiled: 0,
            age_ms: u64::MAX,
            findings,
        })
    };
    for bad in [report(Some(1), "a"), report(None, &"a".repeat(161))] {
        raw.send(&bad);
        assert!(raw.refusal().contains("report"));
    }
    raw.send(&report(None, "=1+1\x1b[2J"));
    expect_row(&server, "ada", json!({ "checks": u32::MAX }));
    let csv = server.home.output("ttt-server progress");
    assert!(csv.contains("'=1+1") && !csv.contains('\x1b'), "{csv}");
}

#[test]
fn a_server_can_write_only_plain_new_files_in_the_folder() {
    let server = Server::start("--assignment python-lab");
    let mut raw = Raw::open_with(server.address, Raw::GREETING);
    raw.send(&Raw::work_message("ada"));
    let lesson =
        raw.until(
            |message| if let ServerMessage::Lesson(lesson) = message { Some(lesson) } else { None },
        );
    for name in ["../up.py", "sub/in.py", "sub\\in.py", ".hidden.py", "run.sh", "mine.txt"] {
        let mut forged = lesson.clone();
        forged.file = format!("given = ['{name}']\n{}", forged.file);
        forged.files.push(CourseFile { name: name.into(), text: "forged".into() });
        let mut bytes = BytesMut::from(Raw::GREETING);
        ServerCodec::default().encode(&ServerMessage::Lesson(forged), &mut bytes).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let home = Home::default();
        home.write("work/mine.txt", "mine");
        home.write("work/sub/other", "");
        let line = format!("env -C work ttt work {} --name ada", listener.local_addr().unwrap());
        let mut student = home.start(&line);
        let (mut stream, _) = listener.accept().unwrap();
        std::io::Write::write_all(&mut stream, &bytes).unwrap();
        if name == "mine.txt" {
            student.expect("Watching");
        } else {
            student.errors.expect("cannot use the server's assignment");
        }
        assert_eq!(home.run("grep -rl forged .", "").1, "", "{name}");
    }
}
