//! Unusual folders, settings and networks around the server.

use std::io::Read;
use std::net::TcpListener;

use ttt_tests::*;

#[test]
fn a_server_whose_files_are_deleted_says_so_and_stops() {
    for file in ["", "ttt.lock", "ttt.db"] {
        let mut server = Server::start("");
        server.home.output(&format!("rm -r {}/{file}", server.data().display()));
        assert_eq!(server.process.status(), 1);
        assert!(server.process.errors.all().contains("deleted"));
    }
}

#[test]
fn a_long_path_works_and_a_longer_one_is_named_as_the_cause() {
    let folder = |parts: usize| vec!["x".repeat(99); parts].join("/");
    let server = Server::start(&format!("--data {}", folder(3)));
    assert!(server.json(&format!("status --data {}", folder(3)))["players"].is_array());
    server.home.fails(
        &format!("ttt-server --listen 127.0.0.1:0 --data {}", folder(6)),
        1,
        "SQLite's limit",
    );
}

/// exFAT cannot hold a socket. Here a folder with the socket's name has the same effect.
#[test]
fn the_instructor_reaches_a_server_whose_folder_cannot_hold_a_socket() {
    let home = Home::default();
    home.write("data/ttt.sock/in-the-way", "");
    let mut server = Server::start_in(home, "", "--data data");
    server.join("--name ada --vs ai").expect("Your move");
    assert_eq!(server.json("status --data data")["players"][0]["name"], "ada");
    server.process.signal(Signal::TERM);
    assert_eq!(server.process.status(), 0);
}

#[test]
#[ignore = "needs strace"]
fn a_data_folder_on_nfs_gets_a_warning() {
    // strace makes the kernel's answer start with the number of NFS.
    let on_nfs = "strace -D -o trace -e inject=statfs:poke_exit=@arg2=6969000000000000";
    for (wrapper, is_warned) in [(on_nfs, true), ("", false)] {
        let mut server = Server::start_in(Home::default(), wrapper, "");
        let log = server.process.errors.expect("starting");
        assert_eq!(log.contains("network drive") && log.contains("--data"), is_warned, "{log}");
    }
}

#[test]
fn an_empty_password_is_no_password() {
    let server = Server::start_in(Home::default(), "env TTT_PASSWORD=", "");
    server.assert_playable();
    server.home.output("env TTT_PASSWORD= ttt-server status");
    server
        .home
        .start(&format!("env TTT_PASSWORD= ttt join {} --vs ai", server.address))
        .expect("Your move");
}

#[test]
#[ignore = "needs root"]
fn results_can_be_read_from_a_read_only_backup_and_a_full_disk() {
    for signal in [Signal::TERM, Signal::KILL] {
        let mut server = Server::start("--data data");
        server.assert_playable();
        server.process.signal(signal);
        server.process.status();
        for spoil in ["mount -o remount,ro disk", "cat /dev/zero > disk/filler"] {
            let script = format!(
                "mkdir -p disk; mount -t tmpfs -o size=2m tmpfs disk; cp data/ttt.db data/ttt.db-wal disk; {spoil}\n{} results --data disk",
                binary("ttt-server").display()
            );
            server.home.write("script", script);
            assert!(server.home.output("unshare --mount sh script").contains("canary"), "{spoil}");
        }
    }
}

#[test]
fn a_tunnel_with_no_server_behind_it_is_named() {
    let tunnel = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("ttt join {}", tunnel.local_addr().unwrap());
    std::thread::spawn(move || tunnel.incoming().for_each(drop));
    Home::default().fails(&line, 1, "tunnel");
}

#[test]
fn typing_into_nc_gets_readable_help_and_a_tls_handshake_is_named() {
    let server = Server::start("");
    for typed in ["hello\n", "HELP\n", "\n"] {
        let (mut nc, mut help) = (Raw::connect(server.address), String::new());
        nc.write(typed.as_bytes());
        nc.stream.read_to_string(&mut help).unwrap();
        assert!(help.contains("ttt join") && help.contains("greeting"), "{help}");
    }
    let mut browser = Raw::connect(server.address);
    browser.write(b"\x16\x03\x01\x02\x00\x01");
    eventually("status named it", || server.home.output("ttt-server status").contains("TLS"));
}

#[test]
fn only_the_clients_can_be_downloaded() {
    let home = Home::default();
    home.write("files/ttt-macos-aarch64", "the client");
    home.write("files/secret", "the grades");
    let server = Server::start_in(home, "", "--downloads files");
    let get = |path| crate::playing::web_pages::get(&server, path);
    assert!(get("/get/ttt-macos-aarch64").ends_with("the client"));
    assert!(get("/get").contains("install ~/Downloads/ttt-macos-aarch64 ~/.local/bin/ttt"));
    for path in [
        "/get/secret",
        "/get/../files/secret",
        "/get/..%2ffiles%2fsecret",
        "/get/ttt-linux-aarch64",
    ] {
        assert!(get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
}
