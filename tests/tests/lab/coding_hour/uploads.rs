//! Files that browsers send. The page itself is tested in `tests/browser`.

use std::fs;

use serde_json::json;
use ttt_tests::*;

use super::work::expect_row;
use crate::playing::web_pages::get;

pub(super) const CHECKS: &str = "--check-uploads --password owl --assignment";
const ENDLESS: &str = "import os, time\nos.fork()\nwhile True: time.sleep(0.1)";

/// The processes that run in the server's folder for uploads, or name it.
fn processes_in(server: &Server) -> usize {
    let folder = server.data().join("uploads");
    let is_in_it = |process: &fs::DirEntry| {
        let words = fs::read(process.path().join("cmdline")).unwrap_or_default();
        fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd.starts_with(&folder))
            || String::from_utf8_lossy(&words).contains(folder.to_str().unwrap())
    };
    fs::read_dir("/proc").unwrap().flatten().filter(is_in_it).count()
}

fn expect_nothing_left(server: &Server) {
    eventually("no process is left", || processes_in(server) == 0);
    eventually("no file is left", || {
        fs::read_dir(server.data().join("uploads")).unwrap().count() == 0
    });
}

#[test]
fn without_the_flag_there_is_no_way_to_send_a_file() {
    let server = Server::start("--assignment python-lab");
    let request = tungstenite::client("ws://lab/check/socket", Raw::connect(server.address).stream);
    assert!(request.unwrap_err().to_string().contains("404"));
    let _page = Page::open(server.address, "ada");
    assert!(get(&server, "/").contains(&format!("ttt work {}", server.address)));
    let children = format!("/proc/{0}/task/{0}/children", server.process.id());
    assert_eq!(fs::read_to_string(children).unwrap_or_default(), "");
    assert!(!server.data().join("uploads").exists());
}

#[test]
fn the_server_names_what_it_lacks_to_check_uploads() {
    let home = Home::default();
    let start = "ttt-server --listen 127.0.0.1:0 --check-uploads";
    home.fails(start, 2, "--assignment");
    home.fails(&format!("{start} --assignment java-lab"), 1, "--password");
    let without_java =
        format!("env PATH=/nowhere JAVA_HOME= {start} --assignment java-lab --password owl");
    home.fails(&without_java, 1, "cannot use --check-uploads");
}

#[test]
#[ignore = "needs Java and Python, and a Linux with Landlock"]
fn an_upload_gets_the_report_of_check_and_leaves_nothing_behind() {
    for (path, slip) in [
        ("java-lab/Plain.java", "row < 0 || "),
        ("python-lab/plain.py", "position < 1 or "),
        ("python-lab/notebook.ipynb", "def "),
    ] {
        let (assignment, file) = path.split_once('/').unwrap();
        let mut server = Server::start(&format!("{CHECKS} {assignment}"));
        let page = Page::open(server.address, "ada");
        for source in [solution(path).replace(slip, ""), solution(path)] {
            let report = page.upload(file, &source).report();
            server.home.write(file, &source);
            let printed =
                server.home.run(&format!("ttt check --assignment {assignment} {file}"), "").1;
            assert_eq!(report.lines().last(), printed.lines().last());
        }
        expect_row(&server, "ada", json!({ "score": 100, "checks": 2, "checked_by": "server" }));
        expect_nothing_left(&server);
        server.process.errors.expect("unencrypted");
    }
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn the_wrong_file_is_refused_at_once_and_so_is_a_stranger() {
    let server = Server::start(&format!("{CHECKS} python-lab"));
    let page = Page::open(server.address, "ada");
    for (name, bytes, words) in [
        ("Lab.java", 9, "not a .py"),
        ("Lab.class", 9, "not a .py"),
        ("lab.pdf", 9, "such as tic_tac_toe.py"),
        ("lab.py.txt", 9, "rename it to lab.py"),
        ("lab.py", 0, "is empty"),
        ("lab.py", 257 << 10, "256 KiB"),
        ("lab.ipynb", 6 << 20, "5 MiB"),
    ] {
        let report = page.upload(name, vec![b'#'; bytes]).report();
        assert!(report.contains(words), "{report}");
    }
    let report = Upload::start(server.address, [7; 16], "lab.py", b"#").report();
    assert!(report.contains("not connected"), "{report}");
    expect_row(&server, "ada", json!({ "checks": 0 }));
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_new_upload_ends_the_last_and_a_killed_server_leaves_no_process_or_file() {
    let mut server = Server::start(&format!("{CHECKS} python-lab"));
    let page = Page::open(server.address, "ada");
    let mut first = page.upload("lab.py", ENDLESS);
    eventually("it runs", || processes_in(&server) > 1);
    let mut second = page.upload("lab.py", solution("python-lab/plain.py"));
    assert!(first.report().contains("a newer file"));
    assert!(second.report().ends_with("Score: 100 of 100"));
    expect_nothing_left(&server);

    let _third = page.upload("lab.py", ENDLESS);
    eventually("it runs", || processes_in(&server) > 1);
    server.restart();
    expect_nothing_left(&server);
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_greedy_program_is_stopped_and_told_why_and_a_classmate_still_gets_their_score() {
    let server = Server::start(&format!("{CHECKS} python-lab"));
    let [ada, bob] = ["ada", "bob"].map(|name| Page::open(server.address, name));
    let right = solution("python-lab/plain.py");
    for (greed, words) in [
        (
            "while True:\n try:\n  if os.fork() == 0: signal.pause()\n except OSError: pass",
            "processes and threads",
        ),
        ("def replay():\n while True: print('x' * 10**6)", "replay: 0 of"),
        (
            "for n in range(10**6):\n try: open(f'{n}', 'w').write('x' * 2**20)\n except OSError: pass",
            "on the disk",
        ),
        ("while True: os.mkdir('a'); os.chdir('a')", "on the disk"),
        ("def replay(): return bytes(3 << 30)", "MemoryError"),
        ("def replay(): return mmap.mmap(-1, 3 << 30)", "Cannot allocate memory"),
        ("kept = [mmap.mmap(-1, 4 << 20) for _ in range(600)]; signal.pause()", "GiB of memory"),
        (
            "for _ in range(5):\n if os.fork() == 0:\n  kept = b'x' * (500 << 20); signal.pause()\nsignal.pause()",
            "GiB of memory",
        ),
    ] {
        let source = format!("import mmap, os, signal\n{right}\n{greed}");
        let mut greedy = ada.upload("lab.py", source);
        // With three cores or more the two are checked at once. With fewer, one waits for the other.
        let mut honest = bob.upload("lab.py", &right);
        let report = greedy.report();
        // On a busy machine the minute can be over before so much has been filled or printed.
        let is_long = greed.contains("500 << 20") || greed.contains("print");
        let is_too_slow = is_long && report.contains("after a minute");
        assert!(
            (report.contains(words) || is_too_slow) && report.len() < 20_000,
            "{greed}: {report}"
        );
        let report = honest.report();
        assert!(report.ends_with("Score: 100 of 100"), "{greed}: {report}");
    }
    expect_nothing_left(&server);
}
