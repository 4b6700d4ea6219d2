//! A server's address, however it was copied from the whiteboard.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use ttt_protocol::{DEFAULT_PORT, Name};

const UNKNOWN_SCHEME: &str = "ttt does not know how this address starts; write tls://, https:// \
    or wss:// for TLS, or else tcp://, http://, ws:// or nothing";

/// A server, as a person typed or pasted it.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// A name, or an IP address.
    pub host: String,
    /// The usual one, if none was given.
    pub port: u16,
    /// The scheme demands TLS. Without that, it is still used if the server asks for it.
    pub has_tls: bool,
    /// A pasted address may have `room=` after its `?`.
    pub room: Option<Name>,
    /// It may also have `name=`.
    pub name: Option<Name>,
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Address, &'static str> {
        let query =
            text.split('#').next().and_then(|text| text.split_once('?')).unwrap_or_default().1;
        let option = |wanted: &str| {
            let mut pairs = form_urlencoded::parse(query.trim().as_bytes());
            let value = pairs.find(|(key, value)| key == wanted && !value.trim().is_empty());
            let name = value.map(|(_, value)| value.parse()).transpose();
            name.map_err(|_| "its room and its name must each have 1 to 32 printable characters")
        };
        let room = option("room")?;
        let name = option("name")?;
        let text: String = text.trim().nfkc().collect();
        let (scheme, text) = text.split_once("://").unwrap_or(("", &text));
        let has_tls = match scheme.to_lowercase().as_str() {
            "tls" | "https" | "wss" => true,
            "" | "tcp" | "http" | "ws" => false,
            _ => return Err(UNKNOWN_SCHEME),
        };
        // `https//lab` and `tls:/lab` are no hosts.
        let first_word = text.split([':', '/']).next().unwrap_or_default().to_lowercase();
        if text.contains('/') && ["tls", "https", "wss", "http"].contains(&first_word.as_str()) {
            return Err(UNKNOWN_SCHEME);
        }
        let text = text.split(['/', '?', '#']).next().unwrap_or_default();
        let is_ipv6 =
            |host: &str| host.split('%').next().is_some_and(|ip| ip.parse::<Ipv6Addr>().is_ok());
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => {
                let port = port.parse().ok().filter(|&port| port != 0);
                (host, port.ok_or("the port after the colon must be a number from 1 to 65535")?)
            }
            _ => (text, DEFAULT_PORT),
        };
        let host = host.trim_matches(['[', ']']);
        // What follows a % is an interface's name, in which case matters.
        let (host, zone) = host.split_at(host.find('%').unwrap_or(host.len()));
        let host = host.to_lowercase() + zone;
        let fits = |c: char| {
            c.is_alphanumeric() || "._-".contains(c) || (":%".contains(c) && is_ipv6(&host))
        };
        if !(1..=253).contains(&host.len()) || !host.chars().all(fits) {
            return Err("give a host name or an IP address, such as 192.0.2.7 or lab:7333");
        }
        Ok(Address { host, port, has_tls, room, name })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Address { host, port, .. } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        for (text, meant) in [
            (" Lab ", "lab:7333"),
            ("192.0.2.7：80", "192.0.2.7:80"),
            ("::1", "[::1]:7333"),
            ("[::1]", "[::1]:7333"),
            ("[fe80::1%eth0]:80", "[fe80::1%eth0]:80"),
            ("FE80::7%enP1s0", "[fe80::7%enP1s0]:7333"),
            ("http://lab:80/", "lab:80"),
            ("HTTP://[::1]:80/wall?x=1", "[::1]:80"),
        ] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn a_pasted_address_keeps_its_room_and_name() {
        let address: Address = "http://lab/?vs=ai&room=caf%C3%A9&name=Ann+Lee#top".parse().unwrap();
        assert_eq!((address.room, address.name), ("café".parse().ok(), "Ann Lee".parse().ok()));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            ":80",
            "lab:",
            "lab:0",
            "lab:99999",
            "a b",
            "a:b:1",
            "\x1b[2J",
            "tsl://lab",
            "https//lab",
        ] {
            assert!(text.parse::<Address>().is_err(), "{text:?}");
        }
    }
}
