//! Beginners' programs, as real child processes.

use ttt_tests::*;

/// After three time-outs, a check waits long for a slow start. This ends that wait at once.
const EXIT_AT_THE_FOURTH_START: &str = "echo >>starts; [ $(wc -l <starts) -gt 3 ] && exit";

/// A program that does `mischief` when asked about `XO.......`, and otherwise plays legally.
fn home_with(mischief: &str) -> Home {
    let home = Home::default();
    let legal = "before=${cells%%.*}; echo move $((${#before} / 3)) $((${#before} % 3))";
    home.write("ai.sh", format!("while read cells mark win; do\ncase $cells in XO.......) {mischief};; *) {legal};; esac\ndone"));
    home
}

#[test]
fn each_fault_is_reported_with_its_board_and_counted_once() {
    for (mischief, key, words) in [
        ("echo move 0 1", "illegal", "row 0 column 1 is taken"),
        ("echo move -1 3", "illegal", "off the board"),
        ("echo move 1,2", "illegal", "malformed: \"move 1,2\""),
        ("printf 'Trace\\033[2J line 7\\n' >&2; exit 3", "failed", "Trace\u{fffd}[2J line 7"),
        ("kill -SEGV $$", "failed", "SIGSEGV"),
        ("exit 0", "failed", "without printing"),
    ] {
        let home = home_with(mischief);
        let grade = home.grade("--as first -- sh ai.sh");
        assert!(
            grade[key] == 1 && grade["verdict"] == "broken" && grade["positions"] == 2423,
            "{mischief}: {grade}"
        );
        let (status, report, _) = home.run("ttt check --as first -- sh ai.sh", "");
        assert!(
            status == 1 && report.contains(words) && report.contains("\"XO....... X 3\""),
            "{report}"
        );
    }
}

#[test]
fn the_third_time_out_ends_the_check_and_the_report_shows_the_last_output() {
    let home = Home::default();
    for (script, last) in [
        ("printf 'Enter a row: '; cat >/dev/null", "Enter a row:"),
        ("printf 'move 0 0'; sleep 99", "  move 0 0"),
    ] {
        home.write("starts", "");
        home.write("ai.sh", format!("{EXIT_AT_THE_FOURTH_START}\n{script}"));
        let (_, report, _) = home.run("ttt check --timeout 1s -- sh ai.sh", "");
        for words in
            ["after 3 of 4520", "Time-outs: 3.", "endless loop", "keyboard", "flushed", last]
        {
            assert!(report.contains(words), "{words}: {report}");
        }
    }
}

#[test]
fn a_late_answer_is_never_taken_for_the_next_position() {
    let grade = home_with("sleep 3; echo move 0 0").grade("--as first --timeout 2s -- sh ai.sh");
    // A busy machine may add a time-out of its own.
    assert!(
        grade["timeouts"] != 0 && grade["illegal"] == 0 && grade["complete"] == true,
        "{grade}"
    );
}

#[test]
fn megabytes_of_debugging_block_nothing_and_a_long_line_hides_no_answer() {
    let flood = "head -c 3000000 /dev/zero | tr '\\0' x; echo move 0 0; yes debugging | head -c 3000000 >&2; echo move 2 2";
    let home = home_with(flood);
    assert_eq!(home.grade("--as first -- sh ai.sh")["verdict"], "legal");
}

#[test]
fn a_program_may_exit_after_each_answer_and_sees_none_of_our_variables() {
    let home = Home::default();
    let answer = "read cells rest; before=${cells%%.*}; printf \"move $((${#before} / 3)) $((${#before} % 3))$TTT_PASSWORD\"; exit 7";
    home.write("ai.sh", answer);
    home.output("env TTT_PASSWORD=hoot ttt check --as second -- sh ai.sh");
}

#[test]
#[cfg(target_os = "linux")]
fn however_ttt_ends_no_descendant_is_left() {
    let server = Server::start("");
    for command in ["check".to_owned(), format!("bot {} --vs ai", server.address)] {
        for signal in
            [None, Some(Signal::INT), Some(Signal::TERM), Some(Signal::HUP), Some(Signal::QUIT)]
        {
            let home = Home::default();
            // One grandchild leaves its process group, and is orphaned too.
            let script = "trap '' INT TERM HUP; (setsid sleep 99 & echo $! >>new); sleep 99 & echo $! $$ >>new; cat new >>pids; wait";
            home.write("ai.sh", format!("{EXIT_AT_THE_FOURTH_START}\n{script}"));
            let timeout = if signal.is_some() { "60s" } else { "500ms" };
            let mut ttt = home.start(
                &format!("ttt {command} --timeout {timeout} -- sh ai.sh")
                    .replace("--vs", &format!("--name n{} --vs", signal.map_or(0, Signal::as_raw))),
            );
            let pids = || std::fs::read_to_string(home.path().join("pids")).unwrap_or_default();
            eventually("the program started", || !pids().is_empty());
            signal.inspect(|&signal| ttt.signal(signal));
            assert_ne!(ttt.status(), -1);
            for pid in pids().split_whitespace() {
                assert!(!std::path::Path::new("/proc").join(pid).exists(), "{command}, {signal:?}");
            }
        }
    }
}

#[test]
fn a_bot_that_fails_forfeits_one_game_and_plays_the_next() {
    let server = Server::start("");
    server
        .home
        .write("ai.sh", "[ -e ran ] && exec ./first_empty; touch ran; echo thinking hard; exit 3");
    server.home.build_first_empty();
    let (status, out, errors) = server
        .home
        .run(&format!("ttt bot {} --vs ai --size 7 --games 2 -- sh ai.sh", server.address), "");
    assert!(
        status == 0
            && out.contains("student forfeited")
            && !out.contains("Your move")
            && !out.contains("again?"),
        "{out}"
    );
    assert!(
        errors.contains("thinking hard")
            && errors.contains("exit status: 3")
            && errors.contains(&".".repeat(49)),
        "{errors}"
    );
    let results = server.results();
    assert!(
        results.len() == 2
            && results[0]["reason"] == "forfeit"
            && results[1]["reason"] != "forfeit"
    );
}

#[test]
fn a_bot_is_marked_sees_the_first_mover_as_x_and_thinks_through_a_restart() {
    let mut server = Server::start("");
    server.home.write(
        "ai.sh",
        "read line; echo \"asked $line\"; until [ -e go ]; do sleep 0.05; done; echo move 2 2",
    );
    let mut ada = server.join("--name ada --room owls --mark O --first me");
    ada.expect("Waiting for");
    let mut bot = server
        .home
        .start(&format!("ttt bot {} --name bot --room owls -- sh ai.sh", server.address));
    ada.expect("bot is a program.\nYou are O, playing bot.");
    ada.play(1);
    bot.errors.expect("asked X........ O 3");
    server.process.kill();
    bot.expect("Reconnecting");
    server.home.write("go", "");
    server.restart();
    ada.expect("2 │   │   │ X │");
}

#[test]
fn a_helper_that_a_compiler_leaves_running_delays_nothing() {
    let home = Home::default();
    home.write("Ai.java", "");
    // The helper lasts for as long as the test's folder does.
    let helper = "(while [ -e $PWD/Ai.java ]; do sleep 0.1; done) &";
    home.write("bin/javac", format!("#!/bin/sh\n{helper}\necho 'java.version = 1.8'; exit 1"));
    home.output("chmod +x bin/javac");
    home.fails("env PATH=bin:/bin:/usr/bin ttt check Ai.java", 1, "(version 1.8) does not work");
}

#[test]
fn what_is_missing_is_named() {
    let home = Home::default();
    ["Ai.java", "ai.py", "ai.c"].iter().for_each(|file| home.write(file, ""));
    for (arguments, words) in [
        ("Ai.java", "javac was not found"),
        ("ai.py", "python3 was not found"),
        ("other.py", "cannot read other.py"),
        ("ai.c", "after --"),
        ("-- my-ai", "my-ai was not found"),
    ] {
        home.fails(&format!("env PATH=/nowhere ttt check {arguments}"), 1, words);
    }
}
