//! Frames: a four-byte big-endian length, then one message in bincode.

use std::io;

use bincode::{ErrorKind, Options};
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::VariantNames;
use tokio_util::bytes::{Buf, BufMut, BytesMut};
use tokio_util::codec::{Decoder, Encoder, LengthDelimitedCodec};

use super::message::{ClientMessage, ServerMessage};

/// The longest message that a client may send, in bytes.
pub const MAX_CLIENT_FRAME: usize = 1024;
const MAX_SERVER_FRAME: usize = 1024 * 1024;
const HEADER: usize = 4;

/// Why a greeting or a frame could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// The other end's first bytes are not ttt's greeting.
    #[error("the greeting is not ttt's")]
    NotTtt,
    /// A frame is longer than its direction allows.
    #[error("a frame is over the limit of {} KiB", .limit / 1024)]
    TooLong {
        /// The most that it may hold, in bytes.
        limit: usize,
    },
    /// A frame holds no message. The text says how far it made sense.
    #[error("a message is malformed ({0})")]
    Malformed(String),
    /// The link has failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The client's end: writes [`ClientMessage`]s and reads [`ServerMessage`]s.
///
/// ```
/// use tokio_util::{bytes::BytesMut, codec::Encoder};
/// use ttt_protocol::{ClientCodec, ClientMessage};
///
/// let mut bytes = BytesMut::new();
/// ClientCodec::default().encode(&ClientMessage::Again, &mut bytes)?;
/// assert_eq!(bytes[..], [0, 0, 0, 1, 3]);
/// # Ok::<(), ttt_protocol::WireError>(())
/// ```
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
    // The header stays in the buffer until its frame is whole, so that an error can describe it.
    let mut builder = LengthDelimitedCodec::builder();
    builder.max_frame_length(limit).num_skip(0).length_adjustment(HEADER as isize).new_codec()
}

fn next_frame(
    frames: &mut LengthDelimitedCodec,
    input: &mut BytesMut,
) -> Result<Option<BytesMut>, WireError> {
    let too_long = WireError::TooLong { limit: frames.max_frame_length() };
    let mut frame = frames.decode(input).map_err(|_| too_long)?;
    if let Some(frame) = &mut frame {
        frame.advance(HEADER);
    }
    Ok(frame)
}

/// From a slice, bincode checks a forged length before it allocates, and rejects trailing bytes.
fn parse<M: DeserializeOwned + VariantNames>(frame: &[u8]) -> Result<M, WireError> {
    bincode::options().deserialize(frame).map_err(|_| WireError::Malformed(explain::<M>(frame)))
}

/// Says how far decoding got, for someone who is writing their own client.
fn explain<M: DeserializeOwned + VariantNames>(frame: &[u8]) -> String {
    let Some(&choice) = frame.first() else { return "the frame is empty".into() };
    let Some(message) = M::VARIANTS.get(usize::from(choice)) else {
        let last = M::VARIANTS.len() - 1;
        return format!("its first byte is {choice}, and the messages are numbered 0 to {last}");
    };
    let decode = |length: usize| {
        bincode::options().allow_trailing_bytes().deserialize::<M>(&frame[..length])
    };
    let ends_too_soon =
        |length| decode(length).is_err_and(|error| matches!(*error, ErrorKind::Io(_)));
    // The shortest start of the frame that is not merely too short ends at the byte at fault.
    let lengths: Vec<usize> = (0..=frame.len()).collect();
    let read = lengths.partition_point(|&length| ends_too_soon(length));
    let size = frame.len();
    if read > size {
        return format!("a {message} ends too soon: it needs more than its {}", bytes(size));
    }
    let why = match decode(read).map_err(|error| *error) {
        Ok(_) => {
            return format!(
                "a {message} is complete after {}, but the frame has {size}",
                bytes(read)
            );
        }
        Err(ErrorKind::InvalidTagEncoding(_) | ErrorKind::InvalidBoolEncoding(_)) => {
            "that byte must be 00 or 01".into()
        }
        Err(other) => other.to_string(),
    };
    format!(
        "a {message} was read as far as byte {read} of {size}, which is {:02x}: {why}",
        frame[read - 1]
    )
}

fn bytes(count: usize) -> String {
    if count == 1 { "1 byte".into() } else { format!("{count} bytes") }
}

fn append_frame(
    message: &impl Serialize,
    limit: usize,
    output: &mut BytesMut,
) -> Result<(), WireError> {
    let body = bincode::options()
        .serialize(message)
        .map_err(|error| WireError::Malformed(error.to_string()))?;
    if body.len() > limit {
        return Err(WireError::TooLong { limit });
    }
    output.reserve(HEADER + body.len());
    output.put_u32(body.len() as u32);
    output.put_slice(&body);
    Ok(())
}
