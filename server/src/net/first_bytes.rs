//! Tells who has connected from the first bytes that they send.

use tokio::io::{AsyncBufRead, AsyncBufReadExt};
use tokio::net::TcpStream;

use super::admission::Peer;

pub(crate) const ENOUGH: usize = 256;

#[derive(Debug, PartialEq)]
pub(crate) enum PeerKind {
    /// A ttt client, or something that can be refused in frames.
    Client,
    Browser,
    /// Someone typing into a program such as `nc`.
    Person,
    Tls,
}

/// The bytes stay in the socket, for whoever serves it.
pub(crate) async fn peek(stream: &TcpStream, peer: &Peer) -> PeerKind {
    let mut bytes = [0; ENOUGH];
    match peer.in_time(stream.peek(&mut bytes)).await {
        Ok(Ok(count)) => classify(&bytes[..count]),
        _ => PeerKind::Client,
    }
}

/// Decrypted bytes cannot be left in the socket, so they stay in the stream's buffer.
pub(crate) async fn look_in_buffer(
    stream: &mut (impl AsyncBufRead + Unpin),
    peer: &Peer,
) -> PeerKind {
    match peer.in_time(stream.fill_buf()).await {
        Ok(Ok(bytes)) => classify(bytes),
        _ => PeerKind::Client,
    }
}

fn classify(bytes: &[u8]) -> PeerKind {
    let text = String::from_utf8_lossy(bytes);
    let is_binary = |c: char| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace());
    // An HTTP method is in capitals. A first line that has not ended may yet be a request.
    let is_request = text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.split_once('\n').is_none_or(|(line, _)| line.contains(" HTTP/"));
    if bytes.starts_with(&[0x16, 0x03]) {
        PeerKind::Tls
    } else if is_request {
        PeerKind::Browser
    } else if "ttt:".starts_with(&*text) || text.contains(is_binary) {
        PeerKind::Client
    } else {
        PeerKind::Person
    }
}

pub(crate) fn help(join_command: &str) -> String {
    format!(
        "This is a ttt server. It speaks a binary protocol, so typing will not work.\r\n\
         To play, run: {join_command}\r\n\
         To write your own client, first send the greeting, which is these 8 bytes:\r\n\
         74 74 74 3a 00 01 0d 0a (\"ttt:\", the version as two bytes, then CR LF).\r\n\
         The rest is in docs/protocol.md.\r\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_peer_is_recognised() {
        let cases: [(&[u8], PeerKind); 9] = [
            (b"t", PeerKind::Client),
            (b"ttt:\x00\x01\r\n", PeerKind::Client),
            (b"\xff\xfe", PeerKind::Client),
            (b"GET / HTTP/1.1\r\n", PeerKind::Browser),
            (b"GE", PeerKind::Browser),
            (b"Hello\n", PeerKind::Person),
            (b"ttt:1\n", PeerKind::Person),
            (b"\n", PeerKind::Person),
            (b"\x16\x03\x01\x02", PeerKind::Tls),
        ];
        for (bytes, kind) in cases {
            assert_eq!(classify(bytes), kind, "{bytes:?}");
        }
    }
}
