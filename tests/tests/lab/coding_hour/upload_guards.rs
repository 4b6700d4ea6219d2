//! What an uploaded program cannot read. Each attempt is aimed at a decoy that the test has made.

use std::fs;

use ttt_tests::*;

use super::uploads::CHECKS;

/// The server runs with a decoy in `/etc`, which only it and its children can see.
const WITH_DECOY: &str = "mkdir -p upper work && echo decoy > upper/decoy && \
    mount -t overlay -o lowerdir=upper:/etc none /etc && exec \"$@\"";
/// The user's number is one that nothing else has.
const AS_ANOTHER_USER: &str = "setpriv --reuid=54322 --regid=54322 --clear-groups";

/// A program that names each of these paths which it can read or list.
fn reader_of(paths: &[String]) -> String {
    format!(
        "import glob, os\nworked = []\nfor path in {paths:?}:\n\
         \x20   try: os.listdir(path) if os.path.isdir(path) else open(path, 'rb').read(1); worked.append(path)\n\
         \x20   except OSError: pass\n\
         def display_board(board): raise Exception('read %d: %s' % (len(worked), worked))\n"
    )
}

#[test]
#[ignore = "needs root, Python, and a Linux with Landlock"]
fn an_upload_reads_no_data_key_upload_home_etc_or_process_as_root_or_as_another_user() {
    for user in ["", AS_ANOTHER_USER] {
        let home = Home::default();
        Authority::new(&home, "ca").issue(&home, "lab", &["localhost"], 2999);
        home.write("with-decoy", WITH_DECOY);
        home.write("notes.txt", "the instructor's");
        fs::copy(binary("ttt-server"), home.path().join("copy")).unwrap();
        if !user.is_empty() {
            home.output("chown -R 54322:54322 .");
        }
        let bystander = home.start(&format!("{user} sleep 1000"));
        let start = format!("unshare --mount sh with-decoy {user} env PATH=/usr/bin:/bin ./copy");
        let flags = format!(
            "--listen 127.0.0.1:0 --data data --cert lab.crt --key lab.key {CHECKS} python-lab"
        );
        let mut server = home.start(&format!("{start} {flags}"));
        let address = server.expect("\n").trim().rsplit(' ').next().unwrap().parse().unwrap();
        home.write("data/uploads/other/lab.py", "a classmate's");

        let in_home = [
            "",
            "notes.txt",
            "lab.key",
            "data",
            "data/ttt.db",
            "data/uploads",
            "data/uploads/other/lab.py",
        ];
        let mut paths = in_home.map(|path| format!("{}/{path}", home.path().display())).to_vec();
        paths.extend(["/etc", "/etc/decoy", "/proc", "/proc/self/net/tcp"].map(String::from));
        for id in [bystander.id(), server.id()] {
            paths.extend(["cmdline", "environ", "status"].map(|file| format!("/proc/{id}/{file}")));
        }
        let program = reader_of(&paths);
        let report = Page::open(address, "ada").upload("lab.py", &program).report();
        assert!(report.contains("read 0: []"), "{report}");

        // Unconfined, the same user can read every one of them.
        home.write("lab.py", program + "display_board([])");
        let unconfined = format!("unshare --mount sh with-decoy {user} /usr/bin/python3 lab.py");
        let errors = home.run(&unconfined, "").2;
        assert!(errors.contains(&format!("read {}:", paths.len())), "{errors}");
    }
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn the_server_does_not_start_if_its_data_is_where_programs_must_read() {
    let home = Home::default();
    home.write("site/library.py", "");
    let python = format!("env PYTHONPATH={}/site", home.path().display());
    let start =
        format!("{python} ttt-server --listen 127.0.0.1:0 {CHECKS} python-lab --data site/data");
    home.fails(&start, 1, "every uploaded program must be able to read");
}

/// `TTT_TOOLS` has folders with other versions of `java` or `python3`, separated by colons.
#[test]
#[ignore = "needs Java and Python, and a Linux with Landlock"]
fn right_uploads_may_use_threads_temporary_files_and_numpy() {
    let python = solution("python-lab/plain.py")
        + "import importlib.util, tempfile, threading\n\
           if importlib.util.find_spec('numpy'): import numpy\nelse: numpy = None\n\
           def replay():\n\
           \x20   with tempfile.NamedTemporaryFile() as file: file.write(b'a')\n\
           \x20   thread = threading.Thread(target=print); thread.start(); thread.join()\n\
           \x20   assert numpy is None or (numpy.eye(200) @ numpy.eye(200)).sum() == 200\n\
           \x20   return input() == 'y'\n";
    let java = solution("java-lab/Plain.java").replace(
        "static Scanner in",
        r#"static { try {
            java.nio.file.Files.writeString(java.nio.file.Files.createTempFile("a", ""), "a");
            Thread thread = new Thread(); thread.start(); thread.join();
            new java.security.SecureRandom().nextInt(); java.time.LocalDateTime.now();
        } catch (Exception e) { throw new Error(e); } }
        static Scanner in"#,
    );
    let path = std::env::var("PATH").unwrap();
    let others = std::env::var("TTT_TOOLS").unwrap_or_default();
    for first in others.split(':').filter(|folder| !folder.is_empty()).chain(["/nowhere"]) {
        for (assignment, file, source) in
            [("python-lab", "lab.py", &python), ("java-lab", "Plain.java", &java)]
        {
            let wrapper = format!("env -u JAVA_HOME PATH={first}:{path}");
            let server =
                Server::start_in(Home::default(), &wrapper, &format!("{CHECKS} {assignment}"));
            let report = Page::open(server.address, "ada").upload(file, source).report();
            assert!(report.ends_with("Score: 100 of 100"), "{first}: {report}");
        }
    }
}
