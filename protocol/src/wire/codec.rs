//! Frames: a four-byte big-endian length, then one message in bincode.

use std::io;

use bincode::Options;
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::VariantNames;
use tokio_util::bytes::{BufMut, BytesMut};
use tokio_util::codec::{Decoder, Encoder, LengthDelimitedCodec};

use super::message::{ClientMessage, ServerMessage};

/// The longest message that a client may send, in bytes.
pub const MAX_CLIENT_FRAME: usize = 1024;
const MAX_SERVER_FRAME: usize = 1024 * 1024;
const HEADER: usize = 4;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    #[error("the greeting is not ttt's")]
    NotTtt,
    #[error("a frame is over the limit of {} KiB", .limit / 1024)]
    TooLong { limit: usize },
    #[error("a message is malformed ({0})")]
    Malformed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The client's end: writes [`ClientMessage`]s and reads [`ServerMessage`]s.
#[derive(Debug)]
pub struct ClientCodec(LengthDelimitedCodec);

/// The server's end: writes [`ServerMessage`]s and reads [`ClientMessage`]s.
#[derive(Debug)]
pub struct ServerCodec(LengthDelimitedCodec);

impl Default for ClientCodec {
    fn default() -> Self {
        ClientCodec(frames_up_to(MAX_SERVER_FRAME))
    }
}

impl Default for ServerCodec {
    fn default() -> Self {
        ServerCodec(frames_up_to(MAX_CLIENT_FRAME))
    }
}

impl Decoder for ClientCodec {
    type Item = ServerMessage;
    type Error = WireError;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<ServerMessage>, WireError> {
        while let Some(frame) = next_frame(&mut self.0, input)? {
            // A newer server may have more to say than this release knows.
            let known = ServerMessage::VARIANTS.len();
            if frame.first().is_none_or(|&choice| usize::from(choice) < known) {
                return parse(&frame).map(Some);
            }
        }
        Ok(None)
    }
}

impl Decoder for ServerCodec {
    type Item = ClientMessage;
    type Error = WireError;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<ClientMessage>, WireError> {
        next_frame(&mut self.0, input)?.map(|frame| parse(&frame)).transpose()
    }
}

impl Encoder<&ClientMessage> for ClientCodec {
    type Error = WireError;

    fn encode(&mut self, message: &ClientMessage, output: &mut BytesMut) -> Result<(), WireError> {
        append_frame(message, MAX_CLIENT_FRAME, output)
    }
}

impl Encoder<&ServerMessage> for ServerCodec {
    type Error = WireError;

    fn encode(&mut self, message: &ServerMessage, output: &mut BytesMut) -> Result<(), WireError> {
        append_frame(message, MAX_SERVER_FRAME, output)
    }
}

fn frames_up_to(limit: usize) -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(limit).new_codec()
}

fn next_frame(
    frames: &mut LengthDelimitedCodec,
    input: &mut BytesMut,
) -> Result<Option<BytesMut>, WireError> {
    frames.decode(input).map_err(|_| WireError::TooLong { limit: frames.max_frame_length() })
}

/// From a slice, bincode checks a forged length before it allocates, and rejects trailing bytes.
fn parse<M: DeserializeOwned>(frame: &[u8]) -> Result<M, WireError> {
    bincode::options().deserialize(frame).map_err(|error| malformed(&error))
}

fn append_frame(
    message: &impl Serialize,
    limit: usize,
    output: &mut BytesMut,
) -> Result<(), WireError> {
    let body = bincode::options().serialize(message).map_err(|error| malformed(&error))?;
    if body.len() > limit {
        return Err(WireError::TooLong { limit });
    }
    output.reserve(HEADER + body.len());
    output.put_u32(body.len() as u32);
    output.put_slice(&body);
    Ok(())
}

fn malformed(error: &bincode::ErrorKind) -> WireError {
    WireError::Malformed(match error {
        bincode::ErrorKind::Io(_) => "it ends too soon".into(),
        other => other.to_string(),
    })
}
