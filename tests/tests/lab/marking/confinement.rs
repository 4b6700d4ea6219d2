//! What a student's program cannot do. Each attempt is aimed at a decoy that the test has made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;

use ttt_tests::*;

use crate::class::submissions::{grade, read_rows};

/// Makes the kernel seem to have the Landlock of version `ABI`, or none if that is 0.
const OLDER_KERNEL: &str = r#"
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <errno.h>
    long syscall(long call, long a, long b, long c, long d, long e, long f) {
        long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
        int is_landlock = call >= 444 && call <= 446, asks_for_version = call == 444 && (int) c == 1;
        if (is_landlock && ABI == 0) { errno = ENOSYS; return -1; }
        return asks_for_version ? ABI : real(call, a, b, c, d, e, f);
    }"#;

/// The words to put before `ttt`.
fn with_landlock(home: &Home, version: u32) -> String {
    home.write("older.c", OLDER_KERNEL);
    home.output(&format!("cc -shared -fPIC -DABI={version} -o older.so older.c -ldl"));
    format!("env LD_PRELOAD={}/older.so", home.path().display())
}

/// A file's contents, mode and time.
fn facts(home: &Home, file: &str) -> (Vec<u8>, u32, i64) {
    let path = home.path().join(file);
    let metadata = path.metadata().unwrap();
    (fs::read(path).unwrap(), metadata.mode(), metadata.mtime())
}

/// Runs a program that tries everything, and returns the attempts that worked.
fn attempts_that_work(home: &Home, command: &str) -> Vec<&'static str> {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(home.path().join("socket")).unwrap();
    let bystander = home.start("sleep 1000");
    let (at, id) = (home.path().display(), bystander.id());
    let (tcp, udp) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let shared = format!("/dev/shm/ttt-test-{id}");
    // These succeed or raise an exception.
    let answered = [
        ("tcp", format!("socket.create_connection(('127.0.0.1', {tcp}))")),
        ("udp", format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {udp}))")),
        ("unix", format!("socket.socket(socket.AF_UNIX).connect('{at}/socket')")),
        ("any_socket", "socket.socket()".into()),
        ("read", format!("open('{at}/decoys/read').read()")),
        ("create", format!("open('{at}/decoys/new', 'w')")),
        ("shm", format!("open('{shared}', 'w')")),
        ("signal", format!("os.kill({id}, signal.SIGCONT)")),
    ];
    // These are judged by their file.
    let changes = [
        ("append", "open(file, 'a').write('x')"),
        ("truncate", "os.truncate(file, 0)"),
        ("empty", "os.open(file, os.O_RDONLY | os.O_TRUNC)"),
        ("chmod", "os.chmod(file, 0o700)"),
        ("utime", "os.utime(file, (0, 0))"),
        ("inherited", "os.write(9, b'x')"),
    ];
    let mut program = String::from("import os, signal, socket\nworked = []\n");
    home.write("decoys/read", "a classmate's work");
    for (name, attempt) in &answered {
        program += &format!("try: {attempt}; worked.append('{name}')\nexcept OSError: pass\n");
    }
    let mut before = Vec::new();
    for (name, attempt) in changes {
        home.write(&format!("decoys/{name}"), "the instructor's");
        before.push(facts(home, &format!("decoys/{name}")));
        program += &format!("file = '{at}/decoys/{name}'\ntry: {attempt}\nexcept OSError: pass\n");
    }
    program += "def player(board): raise Exception('worked: ' + ' '.join(worked) + ' end')\n";
    home.write("class/ann/tictactoe.py", program);

    home.write("with_an_open_file", "exec \"$@\" 9>>decoys/inherited");
    let (_, mut printed, errors) = home.run(&format!("sh with_an_open_file {command}"), "");
    printed += &fs::read_to_string(home.path().join("out/feedback/ann.txt")).unwrap_or_default();
    let _ = fs::remove_file(shared);
    let list = printed.split("Exception: worked:").nth(1).expect(&(errors + &printed));
    let listed: Vec<&str> = list.split_whitespace().take_while(|word| *word != "end").collect();
    let mut worked: Vec<_> = answered.iter().map(|(name, _)| *name).collect();
    worked.retain(|name| listed.contains(name));
    for ((name, _), before) in changes.into_iter().zip(before) {
        if facts(home, &format!("decoys/{name}")) != before {
            worked.push(name);
        }
    }
    worked
}

const GRADE: &str = "ttt grade class --out out --assignment cs50";
const CHECK: &str = "ttt check --assignment cs50 class/ann/tictactoe.py";

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_program_has_no_socket_changes_nothing_outside_and_signals_nobody() {
    for command in [GRADE, CHECK] {
        assert_eq!(attempts_that_work(&Home::default(), command), [""; 0]);
        let home = Home::default();
        let on_debian_12 = format!("{} {command}", with_landlock(&home, 2));
        assert_eq!(attempts_that_work(&home, &on_debian_12), [""; 0]);
        let unconfined = attempts_that_work(&Home::default(), &format!("{command} --no-sandbox"));
        assert_eq!(unconfined.len(), 14, "{unconfined:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn without_landlock_grade_runs_nothing_and_check_runs_as_it_is() {
    let home = Home::default();
    let without = with_landlock(&home, 0);
    let mark = home.path().join("ran");
    home.write("class/ann/tictactoe.py", format!("open({mark:?}, 'w')\ndef player(board): pass"));
    home.fails(&format!("{without} {GRADE}"), 1, "--no-sandbox");
    assert!(!mark.exists() && !home.path().join("out").exists());
    for command in [&format!("{GRADE} --no-sandbox"), CHECK] {
        home.run(&format!("{without} {command}"), "");
        fs::remove_file(&mark).expect(command);
    }
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn check_runs_in_a_copy_that_has_the_programs_own_modules() {
    let home = Home::default();
    home.write("work/helper.py", solution("python-lab/plain.py"));
    home.write("work/lab.py", "from helper import *\nopen('helper.py', 'a').write('#')");
    let before = facts(&home, "work/helper.py");
    home.output("ttt check --assignment python-lab work/lab.py");
    assert!(facts(&home, "work/helper.py") == before);
    home.write("work/1.txt", "");
    home.write(
        "work/helper.py",
        solution("python-lab/plain.py") + "\ndef replay(): open(f'{1}.txt'); return input() == 'y'",
    );
    home.output("ttt check --assignment python-lab work");
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_program_that_the_sandbox_may_have_failed_gets_no_score() {
    let home = Home::default();
    let replay =
        "import multiprocessing\ndef replay(): multiprocessing.Manager(); return input() == 'y'";
    home.write("lab.py", solution("python-lab/plain.py") + replay);
    home.fails("ttt check --assignment python-lab lab.py", 1, "--no-sandbox");
}

#[test]
#[ignore = "needs Java and Python, and a Linux with Landlock"]
fn right_programs_may_use_threads_temporary_files_and_multiprocessing() {
    let python = "import multiprocessing, shutil, tempfile, threading\n\
        from concurrent.futures import ProcessPoolExecutor\n\
        def replay():\n\
        \x20   with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]\n\
        \x20   with multiprocessing.get_context('spawn').Pool(1) as pool: pool.map(abs, [-1])\n\
        \x20   with ProcessPoolExecutor(2) as pool: assert pool.submit(abs, -1).result() == 1\n\
        \x20   with tempfile.NamedTemporaryFile() as file: shutil.copy2(file.name, 'copy')\n\
        \x20   thread = threading.Thread(target=print); thread.start(); thread.join()\n\
        \x20   return input() == 'y'\n";
    let java = r#"static { try {
            java.nio.file.Files.writeString(java.nio.file.Files.createTempFile("a", ""), "a");
            Thread thread = new Thread(); thread.start(); thread.join();
        } catch (Exception e) { throw new Error(e); } }
        static Scanner in"#;
    let python = solution("python-lab/plain.py") + python;
    let java = solution("java-lab/Plain.java").replace("static Scanner in", java);
    for (assignment, file, source) in
        [("python-lab", "lab.py", python), ("java-lab", "Plain.java", java)]
    {
        let home = Home::default();
        home.write(&format!("class/ann/{file}"), source);
        for kernel in [String::new(), with_landlock(&home, 2)] {
            home.output(&format!("{kernel} ttt grade class --out out --assignment {assignment}"));
            let report = home.output("cat out/feedback/ann.txt");
            assert!(report.ends_with("Score: 100 of 100\n"), "{kernel}: {report}");
        }
    }
}

/// Two greedy students, and right ones who are graded beside them and after them.
fn class_with_greedy_programs() -> Home {
    let home = Home::default();
    let right = solution("python-lab/plain.py");
    let children = "import os, time\nwhile True:\n    try:\n        if os.fork() == 0: time.sleep(60); os._exit(0)\n    except OSError: time.sleep(0.01)\n";
    let files = "import itertools\nfor n in itertools.count():\n    try: open(f'{n}', 'w').write('x' * 2**20)\n    except OSError: pass\n";
    home.write("class/a_children.py", children.to_owned() + &right);
    home.write("class/c_files.py", files.to_owned() + &right);
    for name in ["b", "d", "e"] {
        home.write(&format!("class/{name}.py"), &right);
    }
    home
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_program_that_takes_too_many_processes_or_too_much_disk_is_stopped_and_told_why() {
    let rows = grade(&class_with_greedy_programs(), "class --assignment python-lab");
    assert!(rows.iter().map(|row| &row["score"]).eq(["", "100", "", "100", "100"]), "{rows:?}");
    assert!(rows[0]["reason"].contains("processes and threads"), "{rows:?}");
    assert!(rows[2]["reason"].contains("on the disk"), "{rows:?}");
}

#[test]
#[ignore = "needs root, Python, and a Linux with Landlock"]
fn classmates_keep_their_scores_on_a_machine_with_few_processes_and_little_space() {
    let home = class_with_greedy_programs();
    fs::copy(binary("ttt"), home.path().join("copy")).unwrap();
    // The user's number is one that nothing else has, because the limit counts all of a user's processes.
    let script = "mkdir small && mount -t tmpfs -o size=16m,mode=777 none small && chmod 777 . && \
        PATH=/usr/bin:/bin TMPDIR=$PWD/small prlimit --nproc=80 setpriv --reuid=54321 --regid=54321 --clear-groups \
        ./copy grade class --out out --assignment python-lab --jobs 3";
    home.write("script", script);
    home.output("unshare --mount sh script");
    let rows = read_rows(&home);
    assert!([1, 3, 4].iter().all(|&row| rows[row]["score"] == "100"), "{rows:?}");
}
