//! The terminal client's transport: a greeting, then length-framed bincode.
//!
//! TCP carries bytes, not messages: one read may hold half a message, or three. So each message
//! starts with its length, and the codec collects bytes until a whole one is there.

use std::io;

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::{Encoder, FramedRead};
use ttt_protocol::{
    ClientMessage, Kind, ServerCodec, ServerMessage, USE_TLS, VERSION, WireError, read_greeting,
    write_greeting,
};

use super::admission::{Admission, Peer};
use super::connection::{self, Transport};
use crate::net::goodbye::Goodbye;
use ttt_hub::Reader;

/// Enough for the usual messages. The default would cost every player 8 KiB.
const BUFFER_BYTES: usize = 96;

/// Greets even a client that is refused, so that it can read why.
pub(crate) async fn serve<S>(mut stream: S, admission: &Admission, peer: Peer)
where
    S: AsyncRead + AsyncWrite + Unpin,
{
    let refusal = match peer.in_time(read_greeting(&mut stream)).await {
        Ok(Ok(VERSION)) => None,
        Ok(Ok(other)) => Some(Goodbye::Version(other)),
        Ok(Err(error)) => Some(error.into()),
        Err(late) => Some(late),
    };
    if write_greeting(&mut stream, VERSION).await.is_err() {
        return;
    }
    let mut transport = FramedStream::new(stream);
    match refusal {
        None => connection::serve(&mut transport, admission, peer).await,
        Some(why) => Box::pin(connection::refuse(&mut transport, admission, &peer, &why)).await,
    }
}

/// The greeting itself says so, because a client sends its secrets as soon as it has been greeted.
/// Our client then dials again, so this is no failure to tell the instructor of.
pub(crate) async fn ask_for_tls(mut stream: impl AsyncRead + AsyncWrite + Unpin, why: &Goodbye) {
    if write_greeting(&mut stream, USE_TLS).await.is_ok() {
        connection::say_goodbye(&mut FramedStream::new(stream), why).await;
    }
}

/// `Framed` would do, but it writes with `writev`, which costs the kernel more than `send`.
struct FramedStream<S> {
    frames: FramedRead<S, ServerCodec>,
    unsent: BytesMut,
}

impl<S: AsyncRead> FramedStream<S> {
    fn new(stream: S) -> FramedStream<S> {
        let frames = FramedRead::with_capacity(stream, ServerCodec::default(), BUFFER_BYTES);
        FramedStream { frames, unsent: BytesMut::new() }
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport for FramedStream<S> {
    const KIND: Kind = Kind::Terminal;
    const READER: Reader = Reader::Terminal;

    async fn read_message(&mut self) -> Result<ClientMessage, Goodbye> {
        // Left to itself a small buffer shrinks, until one move takes several reads.
        self.frames.read_buffer_mut().reserve(BUFFER_BYTES / 2);
        let closed = || Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        match (
            self.frames.next().await.unwrap_or_else(closed),
            self.frames.read_buffer().first_chunk(),
        ) {
            (Err(WireError::TooLong { .. }), Some(&header)) => Err(Goodbye::LongFrame(header)),
            (message, _) => Ok(message?),
        }
    }

    fn unfinished_frame(&self) -> Option<Goodbye> {
        let unread = self.frames.read_buffer();
        (!unread.is_empty()).then(|| Goodbye::UnfinishedFrame {
            length: unread.first_chunk().map(|&header| u32::from_be_bytes(header)),
            received: unread.len(),
        })
    }

    async fn queue_goodbye(&mut self, why: &Goodbye) -> Result<(), Goodbye> {
        let redial = why.invites_redial();
        let reason = why.explain(Self::READER).into();
        self.queue(&ServerMessage::Goodbye { redial, reason }).await
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Goodbye> {
        Ok(self.frames.decoder_mut().encode(message, &mut self.unsent)?)
    }

    async fn flush(&mut self) -> Result<(), Goodbye> {
        while !self.unsent.is_empty() {
            // What has been written is noted at once, so that a cancelled flush repeats nothing.
            let written = self.frames.get_mut().write(&self.unsent).await.map_err(WireError::Io)?;
            self.unsent.advance(written);
        }
        // A TLS stream may hold bytes back until it is flushed.
        Ok(self.frames.get_mut().flush().await.map_err(WireError::Io)?)
    }

    async fn close(&mut self) {
        close_without_reset(self.frames.get_mut()).await;
    }
}

/// Closing with input unread would reset the link, and the last message could be lost.
async fn close_without_reset(stream: &mut (impl AsyncRead + AsyncWrite + Unpin)) {
    let _ = stream.shutdown().await;
    let _ = tokio::io::copy(&mut stream.take(1 << 20), &mut tokio::io::sink()).await;
}

/// Answers someone who does not speak in frames, and closes the link.
pub(crate) async fn answer_and_close(mut stream: impl AsyncRead + AsyncWrite + Unpin, text: &str) {
    let send_and_close = async {
        let _ = stream.write_all(text.as_bytes()).await;
        close_without_reset(&mut stream).await;
    };
    let _ = tokio::time::timeout(connection::TIME_TO_CLOSE, send_and_close).await;
}

/// Answers a browser with a sentence, where no page can be served.
pub(crate) async fn answer_in_http(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    status: &str,
    text: &str,
) {
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: text/plain; charset=utf-8\r\nconnection: close"
    );
    answer_and_close(stream, &format!("{head}\r\n\r\n{text}\n")).await;
}
