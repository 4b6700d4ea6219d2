//! The programs for Windows, and those in the archive for Linux.

use ttt_tests::*;

use crate::coding_hour::work::{Student, expect_row};

/// A client plays the AI. Then it and a client built here play a tournament through a restart.
fn play_a_game_and_a_tournament(server_program: &str, client_program: &str) {
    let mut server = Server::start_program(server_program);
    let join = |server: &Server, program: &str, flags: &str| {
        server.home.start(&format!("{program} join {} {flags}", server.address))
    };
    let instruct =
        |server: &Server, line| server.home.output(&format!("{server_program} {line} --data data"));
    assert!(
        join(&server, client_program, "--name solo --vs ai").play_out().contains("It looks like")
    );
    instruct(&server, "tournament open cup");
    let mut entrants = [(client_program, "Zoë"), ("ttt", "bob")].map(|(program, name)| {
        let mut entrant = join(&server, program, &format!("--name {name} --room cup"));
        entrant.expect("Waiting for");
        entrant
    });
    instruct(&server, "tournament start cup");
    entrants.iter_mut().for_each(|entrant| drop(entrant.expect("You are")));
    assert!(instruct(&server, "status").contains("Zoë"));
    server.restart();
    // A move that is sent to the dead server is asked for again, which would shift these lines.
    entrants.iter_mut().for_each(|entrant| drop(entrant.expect("Connected again")));
    entrants[0].type_line("1\n2\n3\n1\n2\n3");
    entrants[1].type_line("4\n5\n4\n5\n9");
    for mut entrant in entrants {
        assert_eq!(entrant.status(), 0);
        let out = entrant.out.all();
        assert!(
            out.lines().last().is_some_and(
                |it| it.contains("2     0.0     0     0       2") && it.ends_with("bob")
            ),
            "{out}"
        );
    }
}

/// A container may be given only some of the machine's cores, so core 0 is not always allowed.
fn first_allowed_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, list) = status.split_once("Cpus_allowed_list:").unwrap();
    list.trim_start().chars().take_while(char::is_ascii_digit).collect()
}

/// Wine is kept on one core. Its programs wait for its server at every step, and on a busy virtual
/// machine each wait across cores is slow.
fn under_wine(program: &str) -> String {
    let tools = project_file("target/ci");
    let path = format!("{tools}/windows-python;{tools}/windows-java/Library/lib/jvm/bin");
    let core = first_allowed_core();
    let file = if program == "ttt" {
        "clients/ttt-windows-x86_64.exe"
    } else {
        "servers/windows-x86_64/ttt-server.exe"
    };
    format!(
        "env WINEPREFIX={tools}/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= WINEPATH={path} \
         LANG=C.UTF-8 taskset --cpu-list {core} wine {}/{file}",
        project_file("target/dist/programs")
    )
}

#[test]
#[ignore = "needs Wine and the Windows programs, which .ci/run builds"]
fn windows_plays_with_linux_in_both_directions() {
    play_a_game_and_a_tournament(&under_wine("ttt-server"), "ttt");
    play_a_game_and_a_tournament("ttt-server", &under_wine("ttt"));
}

#[test]
#[ignore = "needs Wine and the Windows programs, which .ci/run builds"]
fn windows_checks_python_and_java_and_grades_a_class() {
    let home = Home::default();
    home.write(
        "class/ai.py",
        "def minimax(b):\n    print('│')\n    return divmod(sum(b, []).index(None), 3)",
    );
    home.write("class/Zoë.java", include_str!("../../../../docs/examples/TicTacToe.java"));
    for file in ["ai.py", "Zoë.java"] {
        let report = home.output(&format!("{} check class/{file}", under_wine("ttt")));
        assert!(report.starts_with("Verdict: legal"), "{report}");
    }
    // Wine sees one core, so without `--jobs` the files would be graded one at a time.
    let grade = format!("{} grade class --out out --jobs 2", under_wine("ttt"));
    home.fails(&grade, 1, "--no-sandbox");
    home.output(&format!("{grade} --no-sandbox"));
    let sheet = std::fs::read_to_string(home.path().join("out/grades.csv")).unwrap();
    assert_eq!(sheet.matches(",legal,").count(), 2, "{sheet}");
}

#[test]
#[ignore = "needs Wine and the Windows programs, which .ci/run builds"]
fn on_windows_an_error_keeps_its_window_open() {
    let home = Home::default();
    // A file that is dropped on the program comes as its whole path.
    let mut dropped = Window::open(&home, &format!("{} C:\\Ai.java", under_wine("ttt")));
    dropped.expect("ttt check");
    dropped.expect("Press Enter to close.");
    assert!(!dropped.has_exited());
    // Wine discards a key that comes before it has begun to read.
    eventually("Enter closed the window", || {
        dropped.press("\r");
        dropped.screen();
        dropped.has_exited()
    });
    assert_eq!(dropped.status(), 2);
}

#[test]
#[ignore = "needs root, curl and the archive that .ci/run makes"]
fn the_client_from_an_archives_server_finds_a_name_and_plays_on_glibc_2_17() {
    let home = Home::default();
    home.output(&format!("tar -xf {}", project_file("target/dist/ttt-lab-linux-x86_64.tar.gz")));
    let server = Server::start_program(&format!(
        "{}/ttt-lab-linux-x86_64/ttt-server",
        home.path().display()
    ));
    let curl = format!("curl --fail --noproxy * http://{}/get", server.address);
    let old = project_file("target/ci/glibc-x86_64");
    home.write("old/etc/hosts", format!("{} lab.test\n", server.address.ip()));
    home.write("old/etc/nsswitch.conf", "hosts: files\n");
    home.output(&format!("cp -r {old}/x86_64-conda-linux-gnu/sysroot/lib64 old"));
    home.output(&format!("cp {old}/lib/libgcc_s.so.1 old/lib64"));
    home.output(&format!("{curl}/ttt-linux-x86_64 --output old/ttt"));
    let (page, hash) = (home.output(&curl), home.output("sha256sum old/ttt"));
    assert!(page.contains(&hash[..64]) && page.contains("ttt-windows-x86_64.exe"), "{page}");
    // That glibc has no getrandom, so keys come from these.
    home.output("mkdir old/dev");
    home.output("mknod old/dev/random c 1 8");
    home.output("mknod old/dev/urandom c 1 9");
    home.output("chmod +x old/ttt");
    let mut player =
        home.start(&format!("chroot old /ttt join lab.test:{} --vs ai", server.address.port()));
    assert!(player.play_out().contains("It looks like"));
}

#[test]
#[ignore = "needs Wine and the Windows programs, which .ci/run builds"]
fn windows_checks_each_save_in_plain_mode() {
    let server = Server::start("--assignment python-lab");
    let line = format!("{} work {} --name ada", under_wine("ttt"), server.address);
    let mut ada = Student::run(Home::default(), &line);
    ada.save(solution("python-lab/plain.py").replace('\n', "\r\n"), "Score: 100 of 100");
    ada.terminal.type_line("hand\r");
    ada.terminal.expect("Your hand is up");
    expect_row(&server, "ada", serde_json::json!({ "score": 100, "checks": 1 }));
}
