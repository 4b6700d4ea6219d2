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
#[ignore = "needs root, curl and the releases, which .ci/run builds"]
fn with_tls_another_machine_is_sent_to_the_secure_address() {
    let network = Network::new("tls");
    Authority::new(&network.home, "ca").issue(&network.home, "lab", &["192.0.2.1"], 2999);
    let (_server, command) = network.serve("--cert lab.crt --key lab.key");
    assert_eq!(command, "ttt join tls://192.0.2.1");
    for release in RELEASES {
        network.home.fails(
            &network.on(2, &format!("{} join 192.0.2.1", released(release, "ttt"))),
            1,
            &command,
        );
    }
    let curl = "curl --head --noproxy * http://192.0.2.1:7333/wall?a=1";
    assert!(
        network
            .home
            .output(&network.on(2, curl))
            .contains("location: https://192.0.2.1:7333/wall?a=1")
    );
    network
        .home
        .start(&network.on(2, &format!("{command} --ca ca.pem --vs ai")))
        .expect("Your move");
}
