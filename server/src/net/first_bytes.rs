//! Tells who has connected from the first bytes that they send.

use tokio::net::TcpStream;

use super::admission::Peer;

#[derive(Debug, PartialEq)]
pub(crate) enum Speaker {
    /// A ttt client, or something that can be refused in frames.
    Client,
    Browser,
    /// Someone typing into a program such as `nc`.
    Person,
    Tls,
}

/// The bytes stay in the socket, for whoever serves it.
pub(crate) async fn recognise(stream: &TcpStream, peer: &Peer) -> Speaker {
    let mut bytes = [0; 256];
    match peer.in_time(stream.peek(&mut bytes)).await {
        Ok(Ok(count)) => classify(&bytes[..count]),
        _ => Speaker::Client,
    }
}

fn classify(bytes: &[u8]) -> Speaker {
    let text = String::from_utf8_lossy(bytes);
    let is_binary = |c: char| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace());
    // An HTTP method is in capitals. A first line that has not ended may yet be a request.
    let is_request = text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.split_once('\n').is_none_or(|(line, _)| line.contains(" HTTP/"));
    if bytes.starts_with(&[0x16, 0x03]) {
        Speaker::Tls
    } else if is_request {
        Speaker::Browser
    } else if "ttt:".starts_with(&*text) || text.contains(is_binary) {
        Speaker::Client
    } else {
        Speaker::Person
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
    fn each_speaker_is_recognised() {
        let cases: [(&[u8], Speaker); 9] = [
            (b"t", Speaker::Client),
            (b"ttt:\x00\x01\r\n", Speaker::Client),
            (b"\xff\xfe", Speaker::Client),
            (b"GET / HTTP/1.1\r\n", Speaker::Browser),
            (b"GE", Speaker::Browser),
            (b"Hello\n", Speaker::Person),
            (b"ttt:1\n", Speaker::Person),
            (b"\n", Speaker::Person),
            (b"\x16\x03\x01\x02", Speaker::Tls),
        ];
        for (bytes, speaker) in cases {
            assert_eq!(classify(bytes), speaker, "{bytes:?}");
        }
    }
}
