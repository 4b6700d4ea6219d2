//! The addresses by which other machines can reach this one.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use ttt_protocol::DEFAULT_PORT;

use crate::web::Invitation;

/// Interfaces with these names usually lead to containers, virtual machines or a VPN.
const VIRTUAL: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vbox", "vmnet", "lxc", "tun", "utun", "wg", "tailscale"];

/// One for each candidate, best first. There is always at least one.
pub(super) fn invitations(bound: SocketAddr, advertise: Option<&str>) -> Vec<Invitation> {
    let invite =
        |host: String| Invitation { command: join_command(&host), url: format!("http://{host}/") };
    candidates(bound, advertise).into_iter().map(invite).collect()
}

/// The shortest command that reaches `host:port` from any shell.
fn join_command(host: &str) -> String {
    match host.strip_suffix(&format!(":{DEFAULT_PORT}")) {
        Some(bare) => format!("ttt join {}", bare.trim_matches(['[', ']'])),
        None if host.starts_with('[') => format!("ttt join \"{host}\""),
        None => format!("ttt join {host}"),
    }
}

/// Each as `host:port`.
fn candidates(bound: SocketAddr, advertise: Option<&str>) -> Vec<String> {
    if let Some(host) = advertise {
        return vec![with_port(host, bound.port())];
    }
    if !bound.ip().is_unspecified() {
        return vec![bound.to_string()];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    let usable = up.filter(|interface| bound.is_ipv6() || interface.ip().is_ipv4());
    let ranked = rank(usable.map(|interface| (interface.name.as_str(), interface.ip())).collect());
    ranked.into_iter().map(|ip| SocketAddr::new(ip, bound.port()).to_string()).collect()
}

fn rank(mut found: Vec<(&str, IpAddr)>) -> Vec<IpAddr> {
    // A link-local IPv6 address works only with the name of an interface on the other machine.
    found.retain(|(_, ip)| {
        !ip.is_loopback() && !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local())
    });
    found.sort_by_key(|(name, ip)| {
        let self_assigned = matches!(ip, IpAddr::V4(ip) if ip.is_link_local());
        (VIRTUAL.iter().any(|prefix| name.starts_with(prefix)), self_assigned, ip.is_ipv6())
    });
    if found.is_empty() {
        return vec![[127, 0, 0, 1].into()];
    }
    found.into_iter().map(|(_, ip)| ip).collect()
}

fn with_port(host: &str, port: u16) -> String {
    match host.parse::<Ipv6Addr>() {
        Ok(ip) => format!("[{ip}]:{port}"),
        Err(_) if host.contains(':') && !host.ends_with(']') => host.into(),
        Err(_) => format!("{host}:{port}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_real_network_comes_before_containers_and_ipv6() {
        let found = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("wlan0", "fe80::1"),
            ("wlan0", "2001:db8::7"),
            ("wlan0", "192.0.2.7"),
        ];
        let ranked = rank(found.map(|(name, ip)| (name, ip.parse().unwrap())).to_vec());
        assert_eq!(format!("{ranked:?}"), "[192.0.2.7, 2001:db8::7, 172.17.0.1]");
    }

    #[test]
    fn an_advertised_host_keeps_its_own_port() {
        let hosts = ["lab", "lab:80", "::1", "[::1]", "[::1]:80"].map(|host| with_port(host, 7));
        assert_eq!(hosts, ["lab:7", "lab:80", "[::1]:7", "[::1]:7", "[::1]:80"]);
    }
}
