//! Reads the values of flags.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use ttt_protocol::{BadDuration, DEFAULT_PORT, Password, parse_duration};

const MAX_GAMES: u32 = 1000;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadValue {
    #[error("there is no such folder; check its name")]
    NoFolder,
    #[error(transparent)]
    Time(#[from] BadDuration),
    #[error("the time must be more than zero")]
    ZeroTime,
    #[error("{0}; off means no limit")]
    MoveTime(Box<BadValue>),
    #[error(
        "give an even number from 2 to {MAX_GAMES}, so that each side moves first equally often"
    )]
    Games,
    #[error("a port is a number from 0 to 65535")]
    Port,
    #[error("give an address of this machine and a port, such as 0.0.0.0:7333")]
    Address,
}

/// These are aliases, because clap would take a plain `Option` for a flag that may be left out.
pub(super) type MoveTime = Option<Duration>;
pub(super) type MaybePassword = Option<Password>;

/// An empty `TTT_PASSWORD` means no password.
pub(super) fn password(text: &str) -> Result<MaybePassword, ttt_protocol::BadPassword> {
    if text.trim().is_empty() { Ok(None) } else { text.parse().map(Some) }
}

pub(super) fn existing_folder(text: &str) -> Result<PathBuf, BadValue> {
    let path = PathBuf::from(text);
    if path.is_dir() { Ok(path) } else { Err(BadValue::NoFolder) }
}

/// A default, as its flag would spell it.
pub(super) fn time_text(time: Option<Duration>) -> String {
    time.map_or("off".into(), |time| humantime::format_duration(time).to_string())
}

pub(super) fn move_time(text: &str) -> Result<MoveTime, BadValue> {
    if text.trim().eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    positive_time(text).map(Some).map_err(|why| BadValue::MoveTime(Box::new(why)))
}

pub(super) fn positive_time(text: &str) -> Result<Duration, BadValue> {
    let time = parse_duration(text)?;
    if time.as_millis() == 0 { Err(BadValue::ZeroTime) } else { Ok(time) }
}

pub(super) fn games_a_pair(text: &str) -> Result<u32, BadValue> {
    let games: u32 = text.trim().parse().map_err(|_| BadValue::Games)?;
    let is_allowed = (2..=MAX_GAMES).contains(&games) && games.is_multiple_of(2);
    if is_allowed { Ok(games) } else { Err(BadValue::Games) }
}

pub(super) fn listen_address(text: &str) -> Result<SocketAddr, BadValue> {
    let text = text.trim();
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((ip, DEFAULT_PORT).into());
    }
    let port = text.trim_start_matches(':');
    if port.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = port.parse().map_err(|_| BadValue::Port)?;
        return Ok((Ipv6Addr::UNSPECIFIED, port).into());
    }
    let found = text.to_socket_addrs().or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    let best = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    best.ok_or(BadValue::Address)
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
