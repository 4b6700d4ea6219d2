//! `--trace`: the real codec, showing its work.

use std::fmt::Debug;
use std::io::{self, Write};

use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};
use ttt_protocol::LobbyJoin;
use ttt_protocol::{
    ClientCodec, ClientMessage, Key, Password, ServerMessage, WireError, write_greeting,
};

pub(super) struct Traced {
    codec: ClientCodec,
    on: bool,
    /// What the codec has consumed of a frame that is not yet whole.
    consumed: Vec<u8>,
}

impl Traced {
    pub(super) fn new(on: bool) -> Traced {
        Traced { codec: ClientCodec::default(), on, consumed: Vec::new() }
    }

    pub(super) async fn greeting(&self, direction: char, version: u16) {
        let mut bytes = Vec::new();
        if self.on && write_greeting(&mut bytes, version).await.is_ok() {
            show(direction, &bytes, &format_args!("Greeting {{ version: {version} }}"));
        }
    }
}

impl Encoder<&ClientMessage> for Traced {
    type Error = WireError;

    fn encode(&mut self, message: &ClientMessage, output: &mut BytesMut) -> Result<(), WireError> {
        if self.on {
            let mut bytes = BytesMut::new();
            self.codec.encode(&without_secrets(message.clone()), &mut bytes)?;
            show('>', &bytes, message);
        }
        self.codec.encode(message, output)
    }
}

impl Decoder for Traced {
    type Item = ServerMessage;
    type Error = WireError;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<ServerMessage>, WireError> {
        if !self.on {
            return self.codec.decode(input);
        }
        let before = input.clone();
        let message = self.codec.decode(input)?;
        self.consumed.extend(&before[..before.len() - input.len()]);
        if let Some(message) = &message {
            show('<', &std::mem::take(&mut self.consumed), message);
        }
        Ok(message)
    }
}

/// Stars (2a) stand in for the bytes of the key and the password.
fn without_secrets(mut message: ClientMessage) -> ClientMessage {
    let stars = |password: &Option<Password>| password.as_ref().and("***".parse().ok());
    match &mut message {
        ClientMessage::Join(join) | ClientMessage::JoinLobby(LobbyJoin { join, .. }) => {
            join.key = Key([b'*'; 16]);
            join.password = stars(&join.password);
        }
        ClientMessage::Watch { password, .. } => *password = stars(password),
        _ => {}
    }
    message
}

fn show(direction: char, bytes: &[u8], meaning: &dyn Debug) {
    let hex: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let _ = io::stderr()
        .write_all(format!("{direction} {}\n  {meaning:?}\n", hex.join(" ")).as_bytes());
}
