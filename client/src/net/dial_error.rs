//! Why a server could not be reached, and what to try.

use std::io;

use ttt_protocol::VERSION;

#[derive(Debug, thiserror::Error)]
pub(super) enum DialError {
    #[error("unknown host; check the spelling, or use the server's IP address")]
    UnknownHost,
    #[error(
        "the lookup of that name timed out; check your network, or use the server's IP address"
    )]
    LookupTimedOut,
    #[error(
        "the connection was closed before any answer; if it goes through an SSH tunnel or a proxy, \
         the server behind it may be down"
    )]
    Closed,
    #[error("connection refused; the server is not running, or the port is wrong")]
    Refused,
    #[error("timed out; a firewall is in the way, or you are on the wrong network")]
    TimedOut,
    #[error("{0}; a firewall is in the way, or you are on the wrong network{tip}", tip = permission_tip(.0, cfg!(target_os = "macos")))]
    Unreachable(io::Error),
    #[error("the server's certificate {0}")]
    Untrusted(String),
    #[error(
        "the server does not speak TLS; check the port. If this address is for browsers, use the \
         whiteboard's line for terminals, such as: ttt join {0}"
    )]
    NoTls(String),
    #[error("the server needs TLS, and {0:#}")]
    CannotUseTls(anyhow::Error),
    #[error("the server asks for TLS")]
    AsksForTls,
    #[error(
        "something else is on that port: it is not a ttt server, or not answering as one; check the \
         port. If this address is for browsers, use the whiteboard's line for terminals, such as: ttt join {0}"
    )]
    NotTtt(String),
    #[error(
        "the server speaks protocol version {0} and this client version {VERSION}; upgrade the {older}",
        older = if *.0 > VERSION { "client" } else { "server" }
    )]
    Version(u16),
}

/// Since macOS 15, this is also the error of a terminal that may not use the local network.
fn permission_tip(error: &io::Error, is_macos: bool) -> &'static str {
    if is_macos && error.kind() == io::ErrorKind::HostUnreachable {
        ". Or allow your terminal in System Settings, under Privacy & Security, Local Network"
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_macos_and_only_no_route_get_the_tip_about_the_permission() {
        let tip = |kind: io::ErrorKind, is_macos| permission_tip(&kind.into(), is_macos);
        assert!(tip(io::ErrorKind::HostUnreachable, true).contains("Local Network"));
        assert_eq!(
            [tip(io::ErrorKind::HostUnreachable, false), tip(io::ErrorKind::TimedOut, true)],
            ["", ""]
        );
    }
}
