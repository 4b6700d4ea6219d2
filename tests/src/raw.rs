//! A client that sends whatever a test likes.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};
use ttt_protocol::*;

use crate::PATIENCE;

pub struct Raw {
    pub stream: TcpStream,
    codec: ClientCodec,
    unread: BytesMut,
}

impl Raw {
    pub const GREETING: &[u8] = b"ttt:\x00\x01\r\n";

    pub fn connect(address: SocketAddr) -> Raw {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Raw { stream, codec: ClientCodec::default(), unread: BytesMut::new() }
    }

    /// Sends `bytes` in place of a greeting, and reads the server's.
    pub fn open_with(address: SocketAddr, bytes: &[u8]) -> Raw {
        let mut raw = Raw::connect(address);
        raw.write(bytes);
        raw.read_greeting();
        raw
    }

    pub fn join(address: SocketAddr, name: &str, opponent: Opponent) -> Raw {
        let mut raw = Raw::open_with(address, Raw::GREETING);
        raw.send(&ClientMessage::Join(Raw::join_message(name, opponent)));
        raw
    }

    /// The key is made from the name, so the same name is the same player.
    pub fn join_message(name: &str, opponent: Opponent) -> Join {
        let mut key = Key([0; 16]);
        key.0.iter_mut().zip(name.bytes()).for_each(|(byte, letter)| *byte = letter);
        let request = Request { opponent, ..Request::default() };
        let name = name.parse().unwrap();
        Join::new(name, key, request)
    }

    /// The first message of a student who comes to work.
    pub fn work_message(name: &str) -> ClientMessage {
        let join = Raw::join_message(name, Opponent::Anyone);
        ClientMessage::JoinWork(LobbyJoin {
            join,
            shows_list: false,
            wants_game: false,
            challenge: None,
        })
    }

    pub fn frame(message: &ClientMessage) -> Vec<u8> {
        let mut bytes = BytesMut::new();
        ClientCodec::default().encode(message, &mut bytes).unwrap();
        bytes.to_vec()
    }

    pub fn read_greeting(&mut self) {
        let mut greeting = [0; 8];
        self.stream.read_exact(&mut greeting).unwrap();
        assert_eq!(greeting, Raw::GREETING);
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, message: &ClientMessage) {
        self.write(&Raw::frame(message));
    }

    /// Reads until `pick` accepts a message. Pings go unanswered.
    #[track_caller]
    pub fn until<T>(&mut self, pick: impl Fn(ServerMessage) -> Option<T>) -> T {
        loop {
            while let Some(message) = self.codec.decode(&mut self.unread).unwrap() {
                if let Some(picked) = pick(message) {
                    return picked;
                }
            }
            let mut buffer = [0; 4096];
            let count = self.stream.read(&mut buffer).unwrap();
            assert!(count > 0, "the server closed the connection first");
            self.unread.extend(&buffer[..count]);
        }
    }

    #[track_caller]
    pub fn snapshot(&mut self) -> Snapshot {
        self.until(
            |message| {
                if let ServerMessage::Match(snapshot) = message { Some(snapshot) } else { None }
            },
        )
    }

    #[track_caller]
    pub fn refusal(&mut self) -> String {
        self.until(|message| {
            if let ServerMessage::Refused(why) = message { Some(why.to_string()) } else { None }
        })
    }

    /// Waits for a goodbye with these words, and then for the end of the connection.
    #[track_caller]
    pub fn assert_dismissed(mut self, words: &str) {
        let reason = self.until(|message| match message {
            ServerMessage::Goodbye { reason, .. } => Some(reason.to_string()),
            _ => None,
        });
        assert!(reason.contains(words), "{reason}");
        assert_eq!(self.stream.read(&mut [0]).unwrap_or(0), 0);
    }
}
