//! JSON over a WebSocket, for both pages.

use std::io;

use axum::extract::ws::{Message, WebSocket};
use futures_util::SinkExt;
use serde::de::DeserializeOwned;
use ttt_protocol::{MAX_CLIENT_FRAME, WireError};
use tungstenite::Error::{Capacity, Utf8};

use super::to_page::ToPage;

/// `None` is a heartbeat. Safe to cancel.
pub(super) async fn receive<T: DeserializeOwned>(
    socket: &mut WebSocket,
) -> Result<Option<T>, WireError> {
    match socket.recv().await.transpose().map_err(wire_error)? {
        Some(Message::Text(text)) => {
            serde_json::from_str(&text).map_err(|error| WireError::Malformed(error.to_string()))
        }
        Some(Message::Ping(_) | Message::Pong(_)) => Ok(None),
        Some(Message::Binary(_)) => Err(WireError::Malformed("it is not text".into())),
        Some(Message::Close(_)) | None => Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
    }
}

/// A browser may ping before it has said anything, as Firefox does when its network changes.
pub(super) async fn receive_first<T: DeserializeOwned>(
    socket: &mut WebSocket,
) -> Result<T, WireError> {
    loop {
        if let Some(message) = receive(socket).await? {
            return Ok(message);
        }
    }
}

pub(super) async fn queue(socket: &mut WebSocket, json: &str) -> Result<(), WireError> {
    socket.feed(Message::text(json)).await.map_err(wire_error)
}

/// The browser answers this ping by itself, even while it keeps a background tab asleep.
pub(super) async fn queue_ping(socket: &mut WebSocket) -> Result<(), WireError> {
    socket.feed(Message::Ping(Default::default())).await.map_err(wire_error)?;
    queue(socket, &ToPage::Ping.to_json()).await
}

pub(super) async fn flush(socket: &mut WebSocket) -> Result<(), WireError> {
    socket.flush().await.map_err(wire_error)
}

pub(super) async fn close(socket: &mut WebSocket) {
    let _ = socket.close().await;
    while let Some(Ok(_)) = socket.recv().await {}
}

fn wire_error(error: axum::Error) -> WireError {
    let error = error.into_inner();
    match error.downcast_ref() {
        Some(Capacity(_)) => WireError::TooLong { limit: MAX_CLIENT_FRAME },
        Some(Utf8(_)) => WireError::Malformed("it is not UTF-8".into()),
        _ => io::Error::other(error).into(),
    }
}
