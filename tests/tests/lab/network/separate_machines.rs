//! Separate machines, made from network namespaces.

use ttt_tests::*;

/// Three hosts on one switch, at 192.0.2.1 to 192.0.2.3. Nothing leads out.
struct Network {
    home: Home,
    prefix: String,
}

impl Network {
    fn new(test: &str) -> Network {
        let network = Network {
            home: Home::default(),
            prefix: format!("ttt-{}-{test}-", std::process::id()),
        };
        let ip = |line: String| drop(network.home.output(&format!("ip {line}")));
        let switch = format!("{}0", network.prefix);
        ip(format!("netns add {switch}"));
        ip(format!("-n {switch} link add name switch up type bridge"));
        for number in 1..=3 {
            let host = format!("{}{number}", network.prefix);
            ip(format!("netns add {host}"));
            ip(format!("-n {host} link add eth0 type veth peer name port{number} netns {switch}"));
            ip(format!("-n {switch} link set port{number} master switch up"));
            ip(format!("-n {host} address add 192.0.2.{number}/24 dev eth0"));
            ip(format!("-n {host} link set eth0 up"));
            ip(format!("-n {host} link set lo up"));
            eventually("the link came up", || {
                network.home.output(&format!("ip -n {host} link show eth0")).contains("state UP")
            });
        }
        network
    }

    fn on(&self, host: u8, line: &str) -> String {
        format!("ip netns exec {}{host} {line}", self.prefix)
    }

    /// Starts a server on host 1, and returns it with the command that it printed.
    fn serve(&self, flags: &str) -> (Process, String) {
        let mut server = self.home.start(&self.on(1, &format!("ttt-server {flags}")));
        server.expect("ttt join");
        let command = format!("ttt join{}", server.expect("\n").trim_end());
        (server, command)
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        for number in 0..=3 {
            self.home.run(&format!("ip netns delete {}{number}", self.prefix), "");
        }
    }
}

#[test]
#[ignore = "needs root"]
fn other_machines_play_with_the_command_that_the_server_printed() {
    let network = Network::new("play");
    let (_server, command) = network.serve("");
    assert_eq!(command, "ttt join 192.0.2.1");
    let homes = [Home::default(), Home::default()];
    let mut alone = homes[0].start(&network.on(2, &format!("{command} --name solo --vs ai")));
    assert!(alone.play_out().contains("It looks like"));
    let mut ada = homes[0].start(&network.on(2, &command));
    let mut bob = homes[1].start(&network.on(3, &command));
    std::thread::scope(|scope| {
        for player in [&mut ada, &mut bob] {
            scope.spawn(|| assert!(player.play_out().contains(", playing student")));
        }
    });
    network.home.start(&network.on(1, "ttt join ::1 --name six --vs ai")).expect("Your move");
}

#[test]
#[ignore = "needs root and curl"]
fn the_qr_code_follows_the_servers_address() {
    let network = Network::new("qr");
    let (_server, _) = network.serve("");
    let (_other, _) = network.serve("--listen 8000 --data other --advertise 192.0.2.9:7333");
    let run = |line: &str| network.home.output(&network.on(1, line));
    let code_at = |port| run(&format!("curl --fail --noproxy * http://127.0.0.1:{port}/qr.svg"));
    assert_ne!(code_at(7333), code_at(8000));
    run("ip address delete 192.0.2.1/24 dev eth0");
    run("ip address add 192.0.2.9/24 dev eth0");
    assert_eq!(code_at(7333), code_at(8000));
}

#[test]
#[ignore = "needs root"]
fn one_address_cannot_take_more_than_its_share() {
    let network = Network::new("share");
    let (_server, command) = network.serve("--max-per-address 2");
    let join = |host| network.on(host, &format!("{command} --vs ai"));
    let mut admitted = [1, 1, 2, 2, 3].map(|host| network.home.start(&join(host)));
    admitted.iter_mut().for_each(|player| drop(player.expect("Your move")));
    network.home.fails(&join(2), 1, "limit of 2 connections (--max-per-address)");
    let browser =
        "exec 3<>/dev/tcp/192.0.2.1/7333; printf 'GET / HTTP/1.1\\r\\n\\r\\n' >&3; cat <&3";
    network.home.write("browser.sh", browser);
    let page = network.home.output(&network.on(2, "bash browser.sh"));
    assert!(page.starts_with("HTTP/1.1 429") && page.contains("--max-per-address"), "{page}");
}

#[test]
#[ignore = "needs root"]
fn a_host_that_swallows_packets_is_a_time_out() {
    let network = Network::new("silent");
    network
        .home
        .output(&network.on(2, "ip neighbour add 192.0.2.1 lladdr 02:00:00:00:00:99 dev eth0"));
    network.home.fails(&network.on(2, "ttt join 192.0.2.1"), 1, "timed out; a firewall");
}

#[test]
#[ignore = "needs root and curl"]
fn with_tls_a_browser_on_another_machine_is_sent_to_the_secure_address() {
    let network = Network::new("tls");
    Authority::new(&network.home, "ca").issue(&network.home, "lab", &["192.0.2.1"], 2999);
    let (_server, command) = network.serve("--cert lab.crt --key lab.key");
    assert_eq!(command, "ttt join tls://192.0.2.1");
    let curl = "curl --head --noproxy * http://192.0.2.1:7333/wall?a=1";
    let answer = network.home.output(&network.on(2, curl));
    assert!(answer.contains("location: https://192.0.2.1:7333/wall?a=1"));
}

/// The key in the only seat file under this home.
fn saved_key(home: &Home) -> Vec<u8> {
    let file = home.output("find .local/state/ttt/seats -type f");
    let seat: serde_json::Value =
        serde_json::from_str(&home.output(&format!("cat {file}"))).unwrap();
    serde_json::from_value(seat["key"].clone()).unwrap()
}

#[test]
#[ignore = "needs root and strace"]
fn no_way_of_writing_the_address_sends_a_secret_in_plain_text() {
    let network = Network::new("secrets");
    let home = &network.home;
    Authority::new(home, "ca").issue(home, "lab", &["192.0.2.1"], 2999);
    let _secure = network.serve("--cert lab.crt --key lab.key --password hootingowl");
    let _plain = network.serve("--listen 8000 --data plain --password hootingowl");
    let join = |address: &str| {
        let record = "strace -f -xx -s 65536 -yy -e trace=write,writev,sendto,sendmsg -o calls";
        let flags = "--ca ca.pem --name lovelace --password hootingowl --vs ai";
        let (_, out, _) =
            home.run(&network.on(2, &format!("{record} ttt join {address} {flags}")), "quit\n");
        assert!(out.contains("Your move"), "{address}: {out}");
        let calls = home.output("grep -F <TCP calls");
        let is_sent = |secret: &[u8]| {
            calls.contains(&secret.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
        };
        ([b"lovelace", &b"hootingowl"[..], &saved_key(home)].map(is_sent), out)
    };
    for (address, switches) in [
        ("tls://192.0.2.1", false),
        ("https://192.0.2.1:7333/", false),
        ("WSS://192.0.2.1:7333/socket", false),
        ("192.0.2.1", true),
        ("192.0.2.1 7333", true),
        ("http://192.0.2.1:7333/", true),
        ("ws://192.0.2.1", true),
        ("tcp://192.0.2.1", true),
    ] {
        let (sent, out) = join(address);
        assert_eq!((sent, out.contains("encrypted with TLS")), ([false; 3], switches), "{address}");
    }
    // The same search finds all three on the way to a server with no certificate.
    home.output("rm -r .local/state");
    assert_eq!(join("192.0.2.1:8000").0, [true; 3]);
}

#[test]
#[ignore = "needs root"]
fn a_student_keeps_their_seat_when_the_server_gains_a_certificate() {
    let network = Network::new("gains");
    let home = &network.home;
    Authority::new(home, "ca").issue(home, "lab", &["lab.test"], 2999);
    // `ip netns exec` gives each command mounts of its own.
    home.write("hosts", "192.0.2.1 lab.test\n");
    home.write("named.sh", "mount --bind hosts /etc/hosts && exec \"$@\"");
    let join = |name: &str, address: &str| {
        let line = format!("sh named.sh ttt join {address} --ca ca.pem --name {name} --vs ai");
        home.start(&network.on(2, &line))
    };
    let (server, _) = network.serve("");
    let mut students = [join("ada", "lab.test"), join("bob", "192.0.2.1")];
    for student in &mut students {
        student.play(5);
        student.expect("Your move");
    }
    drop(server);
    let (_server, command) = network.serve("--cert lab.crt --key lab.key");
    assert_eq!(command, "ttt join tls://lab.test");
    let [mut ada, mut bob] = students;
    ada.expect("encrypted with TLS");
    ada.expect("Your move");
    assert!(bob.status() == 1 && bob.errors.all().contains("use the name that the server printed"));
    assert!(join("bob", "tls://lab.test").expect("Your move").contains("│ X │"));
}

#[test]
#[ignore = "needs root, Chromium and the packages of tests/browser"]
fn a_browser_keeps_its_seat_when_the_server_gains_a_certificate() {
    let network = Network::new("page");
    let [ttt, server] = ["ttt", "ttt-server"].map(|name| binary(name).display().to_string());
    Authority::new(&network.home, "ca").issue(&network.home, "lab", &["lab.test"], 2999);
    let story = project_file("tests/browser/certificate.story.js");
    let line = format!("env TTT={ttt} TTT_SERVER={server} TTT_IP=192.0.2.1 node --test {story}");
    let (status, out, _) = network.home.run(&network.on(1, &line), "");
    assert_eq!(status, 0, "{out}");
}
