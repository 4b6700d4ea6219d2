//! The addresses by which other machines can reach this one.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use ttt_protocol::{DEFAULT_PORT, Name};

use ttt_hub::words::room_flag;

/// Interfaces with these names usually lead to containers, virtual machines or a VPN.
const VIRTUAL: &[&str] = &[
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vbox",
    "virtualbox",
    "vmnet",
    "vmware",
    "lxc",
    "tun",
    "utun",
    "wg",
    "tailscale",
];

/// What `--advertise` gives.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advertised {
    /// Where terminals connect, with or without a port.
    pub host: String,
    /// Behind a proxy: the scheme and host that browsers use, with nothing after them.
    pub origin: Option<String>,
    /// Behind a proxy: the path under which the pages are, such as `/ttt`. It may be empty.
    pub prefix: String,
}

impl FromStr for Advertised {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Advertised, &'static str> {
        let text = text.trim().trim_end_matches('/');
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let (authority, prefix) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let scheme = scheme.to_lowercase();
        let is_valid = ["http", "https"].contains(&scheme.as_str())
            && (1..=255).contains(&authority.len())
            && authority.chars().all(|c| c.is_alphanumeric() || "._-:[]".contains(c))
            && prefix.chars().all(|c| c.is_ascii_alphanumeric() || "._-~/".contains(c));
        if !is_valid {
            return Err("give a host name, an address or a URL, such as https://lab.example/ttt/");
        }
        // The server's own pages have these paths.
        if matches!(prefix.split('/').nth(1), Some("wall" | "get" | "socket" | "check"))
            || prefix.contains('.')
        {
            return Err(
                "the URL's path cannot hold a dot, or start with /wall, /get, /check or /socket",
            );
        }
        if scheme == "http" && prefix.is_empty() {
            return Ok(Advertised { host: authority.into(), origin: None, prefix: String::new() });
        }
        // The URL's port is the proxy's, which terminals do not use.
        let with_port = authority.rsplit_once(':').filter(|_| !authority.ends_with(']'));
        let host = with_port.map_or(authority, |(host, _)| host).into();
        let usual_port = if scheme == "https" { ":443" } else { ":80" };
        let origin = format!("{scheme}://{}", authority.trim_end_matches(usual_port));
        Ok(Advertised { host, origin: Some(origin), prefix: prefix.into() })
    }
}

impl Advertised {
    pub(crate) fn host_without_port(&self) -> &str {
        let host = match self.host.rsplit_once(':') {
            Some((host, _)) if host.ends_with(']') || !host.contains(':') => host,
            _ => &self.host,
        };
        host.trim_matches(['[', ']'])
    }
}

/// One way to reach this server.
pub(crate) struct Invitation {
    pub command: String,
    pub url: String,
}

impl Invitation {
    pub(crate) fn command_for(&self, room: Option<&Name>) -> String {
        match room {
            Some(room) => format!("{} {}", self.command, room_flag(room)),
            None => self.command.clone(),
        }
    }
}

/// What to add to a URL so that its form has the room filled in.
pub(crate) fn query_for(room: Option<&Name>) -> String {
    room.map_or(String::new(), |room| {
        let escaped: String = form_urlencoded::byte_serialize(room.as_str().as_bytes()).collect();
        format!("?room={escaped}")
    })
}

#[derive(Clone)]
pub(crate) struct Inviter {
    pub bound: SocketAddr,
    pub advertised: Option<Advertised>,
    pub has_tls: bool,
    /// The server has an assignment, so students come to work.
    pub has_lesson: bool,
}

impl Inviter {
    /// Best first, and at least one. A laptop's address can change, so this looks each time.
    pub(crate) fn invitations(&self) -> Vec<Invitation> {
        let advertised = self.advertised.as_ref();
        let proxy_url =
            advertised.and_then(|it| Some(format!("{}{}/", it.origin.as_ref()?, it.prefix)));
        let scheme = if self.has_tls { "https" } else { "http" };
        let verb = if self.has_lesson { "work" } else { "join" };
        let invite = |host: String| Invitation {
            command: format!("ttt {verb} {}", shortest_address(&host, self.has_tls)),
            url: proxy_url.clone().unwrap_or(format!("{scheme}://{host}/")),
        };
        candidates(self.bound, advertised.map(|it| it.host.as_str()))
            .into_iter()
            .map(invite)
            .collect()
    }

    pub(crate) fn best(&self) -> Invitation {
        self.invitations().swap_remove(0)
    }
}

/// The shortest way to write `host:port` in any shell.
fn shortest_address(host: &str, has_tls: bool) -> String {
    let address = match host.strip_suffix(&format!(":{DEFAULT_PORT}")) {
        bare if has_tls => format!("tls://{}", bare.unwrap_or(host)),
        Some(bare) => bare.trim_matches(['[', ']']).into(),
        None => host.into(),
    };
    ttt_screen::quoted(&address)
}

/// Each as `host:port`.
fn candidates(bound: SocketAddr, advertise: Option<&str>) -> Vec<String> {
    if let Some(host) = advertise {
        return vec![with_port(host, bound.port())];
    }
    let addresses = own_addresses(bound).into_iter();
    addresses.map(|ip| SocketAddr::new(ip, bound.port()).to_string()).collect()
}

/// Best first.
pub(crate) fn own_addresses(bound: SocketAddr) -> Vec<IpAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound.ip()];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    let usable = up.filter(|interface| bound.is_ipv6() || interface.ip().is_ipv4());
    rank(usable.map(|interface| (interface.name.as_str(), interface.ip())).collect())
}

fn rank(mut found: Vec<(&str, IpAddr)>) -> Vec<IpAddr> {
    // A link-local IPv6 address works only with the name of an interface on the other machine.
    found.retain(|(_, ip)| {
        !ip.is_loopback() && !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local())
    });
    found.sort_by_key(|(name, ip)| {
        let self_assigned = matches!(ip, IpAddr::V4(ip) if ip.is_link_local());
        (
            VIRTUAL.iter().any(|prefix| name.to_lowercase().starts_with(prefix)),
            self_assigned,
            ip.is_ipv6(),
        )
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
            ("vEthernet (WSL)", "172.18.0.1"),
            ("wlan0", "fe80::1"),
            ("wlan0", "2001:db8::7"),
            ("wlan0", "192.0.2.7"),
        ];
        let ranked = rank(found.map(|(name, ip)| (name, ip.parse().unwrap())).to_vec());
        let expected = ["192.0.2.7", "2001:db8::7", "172.17.0.1", "172.18.0.1"];
        assert_eq!(ranked, expected.map(|ip| ip.parse::<IpAddr>().unwrap()));
    }

    #[test]
    fn an_advertised_url_is_for_browsers_and_its_host_is_for_terminals() {
        for (text, command, url) in [
            ("http://lab/", "ttt join lab", "http://lab:7333/"),
            ("HTTPS://lab:443", "ttt join lab", "https://lab/"),
            ("https://lab:8443/ttt/", "ttt join lab", "https://lab:8443/ttt/"),
            ("http://[::1]/a/b", "ttt join ::1", "http://[::1]/a/b/"),
        ] {
            let bound = ([0, 0, 0, 0], DEFAULT_PORT).into();
            let best =
                Inviter { bound, advertised: text.parse().ok(), has_tls: false, has_lesson: false }
                    .best();
            assert_eq!((best.command.as_str(), best.url.as_str()), (command, url));
        }
    }

    #[test]
    fn an_advertised_host_keeps_its_own_port() {
        let hosts = ["lab", "lab:80", "::1", "[::1]", "[::1]:80"].map(|host| with_port(host, 7));
        assert_eq!(hosts, ["lab:7", "lab:80", "[::1]:7", "[::1]:7", "[::1]:80"]);
    }
}
