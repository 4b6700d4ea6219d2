//! The terminal client's transport: a greeting, then length-framed bincode.

use std::io;

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::{Encoder, FramedRead};
use ttt_protocol::{
    ClientMessage, Kind, ServerCodec, ServerMessage, VERSION, WireError, read_greeting,
    write_greeting,
};

use super::connection::{self, Transport};
use super::door::{Door, Visit};
use crate::dismissal::Dismissal;

/// Enough for the usual messages. The default would cost every player 8 KiB.
const BUFFER_BYTES: usize = 256;

/// Greets even a client that is refused, so that it can read why.
pub(crate) async fn serve<S>(
    mut stream: S,
    door: &Door,
    visit: Visit,
    mut refusal: Option<Dismissal>,
) where
    S: AsyncRead + AsyncWrite + Unpin,
{
    if refusal.is_none() {
        refusal = match visit.in_time(read_greeting(&mut stream)).await {
            Ok(Ok(VERSION)) => None,
            Ok(Ok(other)) => Some(Dismissal::Version(other)),
            Ok(Err(error)) => Some(error.into()),
            Err(late) => Some(late),
        };
    }
    if write_greeting(&mut stream, VERSION).await.is_err() {
        return;
    }
    let frames = FramedRead::with_capacity(stream, ServerCodec::default(), BUFFER_BYTES);
    let mut wire = Wire { frames, unsent: BytesMut::new() };
    match refusal {
        None => connection::serve(&mut wire, door, visit).await,
        refusal => connection::end(&mut wire, door, visit, refusal).await,
    }
}

/// `Framed` would do, but it writes with `writev`, which costs the kernel more than `send`.
struct Wire<S> {
    frames: FramedRead<S, ServerCodec>,
    unsent: BytesMut,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport for Wire<S> {
    const KIND: Kind = Kind::Terminal;

    async fn receive(&mut self) -> Result<ClientMessage, Dismissal> {
        // Left to itself a small buffer dwindles, until one move takes several reads.
        self.frames.read_buffer_mut().reserve(BUFFER_BYTES / 2);
        let closed = || Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        Ok(self.frames.next().await.unwrap_or_else(closed)?)
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Dismissal> {
        Ok(self.frames.decoder_mut().encode(message, &mut self.unsent)?)
    }

    async fn flush(&mut self) -> Result<(), Dismissal> {
        while !self.unsent.is_empty() {
            // What has been written is noted at once, so that a cancelled flush repeats nothing.
            let written = self.frames.get_mut().write(&self.unsent).await.map_err(WireError::Io)?;
            self.unsent.advance(written);
        }
        Ok(())
    }

    async fn close(&mut self) {
        hang_up(self.frames.get_mut()).await;
    }
}

/// Closing with input unread would reset the link, and the last words could be lost.
pub(crate) async fn hang_up(stream: &mut (impl AsyncRead + AsyncWrite + Unpin)) {
    let _ = stream.shutdown().await;
    let _ = tokio::io::copy(&mut stream.take(1 << 20), &mut tokio::io::sink()).await;
}
