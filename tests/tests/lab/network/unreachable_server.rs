//! The client says which kind of trouble it met. A time-out is among the tests with namespaces.

use std::io::{Read, Write};
use std::net::TcpListener;

use ttt_tests::*;

fn assert_explained(reply: &'static [u8], words: &str) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let stranger = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(reply).unwrap();
        let mut heard = Vec::new();
        let _ = stream.read_to_end(&mut heard);
        heard
    });
    Home::default().fails(&format!("ttt join {address} --password hoot"), 1, words);
    assert_eq!(stranger.join().unwrap(), Raw::GREETING, "a stranger must hear only the greeting");
}

#[test]
fn an_unknown_host() {
    // A name with an empty label fails without a packet being sent.
    Home::default().fails("ttt join no..such", 1, "unknown host");
}

#[test]
fn a_port_with_no_server() {
    let mut server = Server::start("");
    server.process.kill();
    server.home.fails(&format!("ttt join {}", server.address), 1, "refused");
}

#[test]
fn something_else_on_the_port() {
    assert_explained(b"SSH-2.0-OpenSSH\r\n", "something else");
    assert_explained(b"", "something else");
}

#[test]
fn another_version() {
    assert_explained(b"ttt:\x00\x09\r\n", "upgrade the client");
    assert_explained(b"ttt:\x00\x00\r\n", "upgrade the server");
}
