//! TLS on the one port.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, UNIX_EPOCH};

use ttt_tests::*;

#[test]
fn no_name_password_or_key_crosses_the_network_through_a_game_and_a_restart() {
    for scheme in ["tls://", ""] {
        let (mut server, _) = Server::start_with_tls("--password hootingowl");
        server.process.expect(&format!("ttt join tls://localhost:{}", server.address.port()));
        server.process.expect("https://localhost:");
        let (port, seen) = record(server.address);
        let reach = format!("{scheme}localhost:{port} --ca ca.pem --password hootingowl");
        let mut watcher = server.home.start(&format!("ttt watch {reach} --trace"));
        let mut player = server.home.start(&format!("ttt join {reach} --name lovelace --vs ai"));
        player.play(5);
        watcher.expect("lovelace");
        watcher.errors.expect("Welcome");
        server.restart();
        player.expect("Connected again");
        assert!(player.play_out().contains("It looks like"));

        let seats = server.home.path().join(format!(".local/state/ttt/seats/localhost_{port}"));
        let seat =
            std::fs::read(seats.read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
        let seat: serde_json::Value = serde_json::from_slice(&seat).unwrap();
        let key: Vec<u8> = serde_json::from_value(seat["key"].clone()).unwrap();
        let seen = seen.lock().unwrap();
        // Without TLS, which loopback may do, the same search finds all three.
        for secret in [&b"lovelace"[..], b"hootingowl", &key] {
            assert_eq!(seen.windows(secret.len()).any(|bytes| bytes == secret), scheme.is_empty());
        }
    }
}

#[test]
fn a_bad_certificate_or_key_stops_the_start_with_its_cause() {
    let home = Home::default();
    let authority = Authority::new(&home, "ca");
    for (file, host, year) in [
        ("lab", "localhost", 2999),
        ("old", "localhost", 2001),
        ("any", "*.lab.test", 2999),
        ("far", "192.0.2.9", 2999),
    ] {
        authority.issue(&home, file, &[host], year);
    }
    let whole = home.output("cat lab.crt");
    authority.issue(&home, "campus", &["*.uni.test", "uni.test"], 2999);
    home.write("cut.crt", &whole[..200]);
    for (cert, key, cause) in [
        ("none.crt", "lab.key", "cannot read none.crt"),
        ("lab.crt", "none.key", "cannot read none.key"),
        ("cut.crt", "lab.key", "damaged"),
        ("old.crt", "old.key", "expired"),
        ("lab.crt", "old.key", "does not match"),
        ("lab.key", "lab.crt", "swap"),
        ("lab.crt", "lab.crt", "no private key"),
        ("any.crt", "any.key", "--advertise"),
        ("campus.crt", "campus.key", "--advertise"),
        ("far.crt", "far.key", "--advertise"),
        ("lab.crt", "lab.key --advertise lab.test:80", "is for localhost, and not for lab.test"),
    ] {
        home.fails(&format!("ttt-server --listen 127.0.0.1:0 --cert {cert} --key {key}"), 1, cause);
    }
    home.write("both.pem", home.output("cat lab.key lab.crt"));
    home.start("ttt-server --listen 127.0.0.1:0 --cert both.pem").expect("tls://localhost");
    let flags = "--cert campus.crt --key campus.key --advertise lab.uni.test";
    home.start(&format!("ttt-server --listen 127.0.0.1:0 {flags}")).expect("tls://lab.uni.test");
}

#[test]
fn the_server_warns_of_a_missing_intermediate_and_of_the_last_week() {
    let home = Home::default();
    let authority = Authority::new(&home, "ca");
    for (days, chain) in [(6, "lab.crt"), (8, "lab.crt ca.pem")] {
        let expiry = UNIX_EPOCH.elapsed().unwrap() + Duration::from_secs(days * 24 * 60 * 60);
        authority.issue_until(&home, "lab", &["localhost"], expiry);
        home.write("chain.pem", home.output(&format!("cat {chain}")));
        let mut server =
            home.start("ttt-server --listen 127.0.0.1:0 --cert chain.pem --key lab.key");
        server.expect("Data folder");
        home.output("ttt-server status");
        server.signal(Signal::TERM);
        let log = server.errors.all();
        assert_eq!([log.contains("no intermediate"), log.contains("expires at")], [days == 6; 2]);
    }
}

#[test]
fn a_client_that_cannot_trust_the_server_says_why_and_sends_nothing() {
    let (mut server, _) = Server::start_with_tls("");
    let (port, plain) = (server.address.port(), Server::start(""));
    let other = Authority::new(&server.home, "other");
    for (address, ca, cause) in [
        (format!("localhost:{port}"), "other.pem", "unknown authority"),
        (format!("127.0.0.1:{port}"), "ca.pem", "another name"),
        (plain.address.to_string(), "ca.pem", "does not speak TLS"),
        (format!("localhost:{port}"), "lab.key", "cannot read a certificate"),
    ] {
        server.home.fails(&format!("ttt join tls://{address} --ca {ca}"), 1, cause);
    }
    server.home.fails(&format!("ttt join tsl://localhost:{port}"), 2, "tls://, https://");
    server.home.fails(
        &format!("ttt join https://{}/ --ca ca.pem", plain.address),
        1,
        "ttt join 127.",
    );
    assert!(
        server.json("attendance") == serde_json::json!([])
            && plain.json("attendance") == serde_json::json!([])
    );

    let mut player =
        server.home.start(&format!("ttt join tls://localhost:{port} --ca ca.pem --vs ai"));
    player.expect("Your move");
    other.issue(&server.home, "lab", &["localhost"], 2999);
    server.restart();
    assert!(player.status() == 1 && player.errors.all().contains("unknown authority"));
}

#[test]
fn a_stalled_or_garbled_handshake_is_ended_and_holds_nobody_up() {
    let (server, _) = Server::start_with_tls("");
    let peers = [&b"\x16\x03\x01\x02\x00half"[..], b"\x16\x03\x01\x00\x04junk"].map(|bytes| {
        let mut peer = TcpStream::connect(server.address).unwrap();
        peer.set_read_timeout(Some(PATIENCE)).unwrap();
        peer.write_all(bytes).unwrap();
        peer
    });
    let line = format!("ttt join tls://localhost:{} --ca ca.pem --vs ai", server.address.port());
    assert!(server.home.start(&line).play_out().contains("It looks like"));
    for mut peer in peers {
        peer.read_to_end(&mut Vec::new()).unwrap();
    }
    assert!(server.home.output("ttt-server status").contains("TLS handshake failed"));
}

#[test]
#[ignore = "needs OpenSSL, curl and Python"]
fn other_programs_speak_to_it_with_either_kind_of_key_and_an_intermediate() {
    for kind in ["rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-256"] {
        let home = Home::default();
        let make = |name: &str, rest: &str| {
            home.output(&format!("openssl req -x509 -nodes -newkey {kind} -subj /CN={name} -keyout {name}.key -out {name}.pem {rest}"))
        };
        let may_sign = "-addext keyUsage=keyCertSign";
        make("root", may_sign);
        make("middle", &format!("-CA root.pem -CAkey root.key {may_sign}"));
        make(
            "lab",
            "-CA middle.pem -CAkey middle.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        );
        home.write("chain.pem", home.output("cat lab.pem middle.pem"));
        let mut server =
            home.start("ttt-server --listen 127.0.0.1:0 --cert chain.pem --key lab.key");
        server.expect("tls://");
        let host = server.expect("\n");
        let host = host.trim();
        assert!(
            home.output(&format!(
                "openssl s_client -verify_return_error -CAfile root.pem -connect {host}"
            ))
            .contains("Verification: OK")
        );
        assert!(
            home.output(&format!("curl --fail --noproxy * --cacert root.pem https://{host}/get"))
                .contains("tls://localhost")
        );
        let client = project_file("protocol/examples/client.py");
        assert!(
            home.output(&format!("env SSL_CERT_FILE=root.pem python3 {client} tls://{host}"))
                .contains("Result:")
        );
        home.build_first_empty();
        home.output(&format!("ttt bot tls://{host} --ca root.pem --vs ai -- ./first_empty"));
    }
}

#[test]
#[ignore = "needs openssl"]
fn a_certificate_that_is_marked_as_an_authority_is_named_at_both_ends() {
    let home = Home::default();
    home.output("openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=lab -addext subjectAltName=DNS:localhost -keyout lab.key -out lab.crt");
    let mut server = Server::start_in(home, "", "--cert lab.crt --key lab.key");
    server.process.errors.expect("is marked as an authority");
    let join = format!("ttt join tls://{} --ca lab.crt", server.address);
    server.home.fails(&join, 1, "is marked as an authority");
}
