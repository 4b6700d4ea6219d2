//! The terminal client's transport: a greeting, then length-framed bincode.

use std::io;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::Framed;
use ttt_protocol::{
    ClientMessage, Kind, ServerCodec, ServerMessage, VERSION, WireError, read_greeting,
    write_greeting,
};

use super::connection::{self, Transport};
use super::door::{Door, Visit};
use crate::dismissal::Dismissal;

/// Enough for the usual messages. The default would cost every player 16 KiB.
const BUFFER_BYTES: usize = 256;
const WRITE_BYTES: usize = 8 * 1024;

pub(crate) async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    mut stream: S,
    door: &Door,
    visit: Visit,
) {
    let refusal = match visit.in_time(read_greeting(&mut stream)).await {
        Ok(Ok(VERSION)) => None,
        Ok(Ok(other)) => Some(Dismissal::Version(other)),
        Ok(Err(error)) => Some(error.into()),
        Err(late) => Some(late),
    };
    answer(stream, door, visit, refusal).await;
}

/// Greets even a client that is refused, so that it can read why.
pub(crate) async fn answer<S>(mut stream: S, door: &Door, visit: Visit, refusal: Option<Dismissal>)
where
    S: AsyncRead + AsyncWrite + Unpin,
{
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

    async fn receive(&mut self) -> Result<ClientMessage, WireError> {
        self.next().await.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), WireError> {
        self.feed(message).await
    }

    async fn flush(&mut self) -> Result<(), WireError> {
        SinkExt::flush(self).await
    }

    async fn close(&mut self) {
        let stream = self.get_mut();
        let _ = stream.shutdown().await;
        // Closing with input unread would reset the link, and the goodbye could be lost.
        let _ = tokio::io::copy(&mut stream.take(1 << 20), &mut tokio::io::sink()).await;
    }
}
