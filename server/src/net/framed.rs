//! The terminal client's transport: a greeting, then length-framed bincode.

use std::io;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::Framed;
use ttt_protocol::{
    ClientMessage, Kind, ServerCodec, ServerMessage, VERSION, read_greeting, write_greeting,
};

use super::connection::{self, Transport};
use super::door::{Door, Visit};
use crate::dismissal::Dismissal;

/// Enough for the usual messages. The default would cost every player 16 KiB.
const BUFFER_BYTES: usize = 256;
const WRITE_BYTES: usize = 8 * 1024;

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
    let mut framed = Framed::with_capacity(stream, ServerCodec::default(), BUFFER_BYTES);
    framed.set_backpressure_boundary(WRITE_BYTES);
    match refusal {
        None => connection::serve(&mut framed, door, visit).await,
        refusal => connection::end(&mut framed, door, visit, refusal).await,
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport for Framed<S, ServerCodec> {
    const KIND: Kind = Kind::Terminal;

    async fn receive(&mut self) -> Result<ClientMessage, Dismissal> {
        Ok(self
            .next()
            .await
            .unwrap_or_else(|| Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()))?)
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Dismissal> {
        Ok(self.feed(message).await?)
    }

    async fn flush(&mut self) -> Result<(), Dismissal> {
        Ok(SinkExt::flush(self).await?)
    }

    async fn close(&mut self) {
        hang_up(self.get_mut()).await;
    }
}

/// Closing with input unread would reset the link, and the last words could be lost.
pub(crate) async fn hang_up(stream: &mut (impl AsyncRead + AsyncWrite + Unpin)) {
    let _ = stream.shutdown().await;
    let _ = tokio::io::copy(&mut stream.take(1 << 20), &mut tokio::io::sink()).await;
}
