//! Reads the values of flags.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ttt_protocol::{DEFAULT_PORT, Password, parse_duration};

/// These are aliases, because clap would take a plain `Option` for a flag that may be left out.
pub(crate) type MoveTime = Option<Duration>;
pub(crate) type MaybePassword = Option<Password>;

/// An empty `TTT_PASSWORD` means no password.
pub(super) fn password(text: &str) -> Result<MaybePassword, ttt_protocol::BadPassword> {
    if text.trim().is_empty() { Ok(None) } else { text.parse().map(Some) }
}

pub(super) fn existing_folder(text: &str) -> Result<PathBuf> {
    ensure!(Path::new(text).is_dir(), "there is no such folder; check its name");
    Ok(text.into())
}

/// A default, as its flag would spell it.
pub(super) fn time_text(time: Option<Duration>) -> String {
    time.map_or("off".into(), |time| humantime::format_duration(time).to_string())
}

pub(super) fn move_time(text: &str) -> Result<MoveTime> {
    if text.trim().eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    positive_time(text).map(Some).map_err(|why| anyhow!("{why}; off means no limit"))
}

pub(super) fn positive_time(text: &str) -> Result<Duration> {
    let time = parse_duration(text)?;
    ensure!(time.as_millis() > 0, "the time must be more than zero");
    Ok(time)
}

pub(super) fn games_a_pair(text: &str) -> Result<u32> {
    let is_allowed = |games: &u32| (2..=1000).contains(games) && games.is_multiple_of(2);
    let advice = "give an even number from 2 to 1000, so that each side moves first equally often";
    text.trim().parse().ok().filter(is_allowed).context(advice)
}

pub(super) fn listen_address(text: &str) -> Result<SocketAddr> {
    let text = text.trim();
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((ip, DEFAULT_PORT).into());
    }
    let port = text.trim_start_matches(':');
    if port.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = port.parse().context("a port is a number from 0 to 65535")?;
        return Ok((Ipv6Addr::UNSPECIFIED, port).into());
    }
    let found = text.to_socket_addrs().or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    let best = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    best.context("give an address of this machine and a port, such as 0.0.0.0:7333")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listen_address_may_leave_out_either_half() {
        for (text, full) in [
            ("8000", "[::]:8000"),
            (":0", "[::]:0"),
            ("127.0.0.1", "127.0.0.1:7333"),
            ("[::1]", "[::1]:7333"),
            ("::", "[::]:7333"),
            ("[::1]:9", "[::1]:9"),
            ("localhost:9", "127.0.0.1:9"),
        ] {
            assert_eq!(listen_address(text).unwrap().to_string(), full);
        }
        assert!(listen_address("70000").is_err());
    }
}
