//! Serves one connection: passes messages both ways, and answers pings.
//!
//! It is a task of its own, so that pings are answered while the screen waits for a key or a
//! student's program thinks. A slow player is then never taken for a dead link.

use anyhow::{Result, anyhow};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::codec::Framed;
use ttt_protocol::{ClientMessage, SILENCE_LIMIT, ServerMessage, WireError};
use ttt_screen::Rejoin;

use super::seat::SeatFile;
use super::trace::Traced;

pub(crate) enum LinkEvent {
    Message(ServerMessage),
    /// The link is down, for this reason, and is being dialled again.
    Lost(String),
}

/// The first message of every connection.
pub(super) enum FirstMessage {
    Join(Rejoin, Option<SeatFile>),
    Watch(ClientMessage),
}

pub(super) struct LinkTask {
    pub outgoing: mpsc::UnboundedReceiver<ClientMessage>,
    pub incoming: mpsc::Sender<Result<LinkEvent>>,
    pub first_message: FirstMessage,
    /// Whether the present connection has been let in.
    pub welcomed: bool,
}

/// Why a connection ended.
pub(super) enum LinkEnd {
    Quit,
    Lost(String),
    Fatal(anyhow::Error),
}

impl LinkTask {
    /// Serves one connection to its end.
    pub(super) async fn serve_connection<S>(
        &mut self,
        mut frames: Framed<S, Traced>,
        heartbeats: bool,
    ) -> LinkEnd
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        self.welcomed = false;
        let mut heard = Instant::now();
        let mut quitting = false;
        // Every connection starts with the same join, so coming back is no special case.
        let mut to_send = Some(match &self.first_message {
            FirstMessage::Join(rejoin, _) => rejoin.first_message(),
            FirstMessage::Watch(message) => message.clone(),
        });
        loop {
            if let Some(message) = to_send.take() {
                quitting |= message == ClientMessage::Quit;
                // If this fails, reading will tell why, and may still find a goodbye.
                let _ = timeout(SILENCE_LIMIT, frames.send(&message)).await;
            }
            let frame = tokio::select! {
                biased;
                message = self.outgoing.recv() => {
                    let Some(message) = message else { return LinkEnd::Quit };
                    self.note_sent(&message);
                    to_send = Some(message);
                    continue;
                }
                frame = frames.next() => frame,
                () = sleep_until(heard + SILENCE_LIMIT), if heartbeats => {
                    if quitting {
                        return LinkEnd::Quit;
                    }
                    return LinkEnd::Lost(format!("the server has been silent for {} s", SILENCE_LIMIT.as_secs()));
                }
            };
            heard = Instant::now();
            match frame {
                Some(Ok(ServerMessage::Ping)) => to_send = Some(ClientMessage::Pong),
                Some(Ok(ServerMessage::Goodbye { .. }) | Err(_)) | None if quitting => {
                    return LinkEnd::Quit;
                }
                Some(Ok(ServerMessage::Goodbye { redial: true, reason })) => {
                    return LinkEnd::Lost(reason.to_string());
                }
                Some(Ok(ServerMessage::Goodbye { reason, .. })) => {
                    return LinkEnd::Fatal(anyhow!(reason));
                }
                Some(Ok(message)) => {
                    self.note_received(&message);
                    let _ = self.incoming.send(Ok(LinkEvent::Message(message))).await;
                }
                None | Some(Err(WireError::Io(_))) => {
                    return LinkEnd::Lost("the connection was lost".into());
                }
                Some(Err(error)) => {
                    return LinkEnd::Fatal(anyhow!(
                        "cannot understand the server: {error}; check that both are up to date"
                    ));
                }
            }
        }
    }

    pub(super) fn is_working(&self) -> bool {
        let FirstMessage::Join(rejoin, _) = &self.first_message else { return false };
        rejoin.lobby.as_ref().is_some_and(|wishes| wishes.is_working)
    }

    pub(super) fn note_sent(&mut self, message: &ClientMessage) {
        if let FirstMessage::Join(rejoin, _) = &mut self.first_message {
            rejoin.note_sent(message);
        }
    }

    fn note_received(&mut self, message: &ServerMessage) {
        self.welcomed = true;
        let FirstMessage::Join(rejoin, seat) = &mut self.first_message else { return };
        rejoin.note_received(message);
        // A new terminal needs to be shown only a result that this one did not see.
        let live_match = match message {
            ServerMessage::Match(snapshot) if snapshot.ending.is_some() => None,
            ServerMessage::Match(_)
            | ServerMessage::Welcome { .. }
            | ServerMessage::Idle
            | ServerMessage::Waiting { .. } => rejoin.join.last_match,
            _ => return,
        };
        if let Some(seat) = seat {
            seat.note(&rejoin.join.name, live_match);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_silent_server_is_given_up_at_the_limit() {
        let (_to_task, outgoing) = mpsc::unbounded_channel();
        let (incoming, _from_task) = mpsc::channel(1);
        let first_message = FirstMessage::Watch(ClientMessage::Pong);
        let mut task = LinkTask { outgoing, incoming, first_message, welcomed: false };
        let (ours, _theirs) = tokio::io::duplex(64);
        let start = Instant::now();
        let end = task.serve_connection(Framed::new(ours, Traced::new(false)), true).await;
        assert!(matches!(end, LinkEnd::Lost(why) if why.contains("silent for 15 s")));
        assert_eq!(start.elapsed(), SILENCE_LIMIT);
    }

    #[tokio::test(start_paused = true)]
    async fn whoever_has_quit_does_not_redial_however_the_connection_ends() {
        for ending in ["goodbye", "closed", "silence"] {
            let (to_task, outgoing) = mpsc::unbounded_channel();
            let (incoming, _from_task) = mpsc::channel(1);
            let first_message = FirstMessage::Watch(ClientMessage::Pong);
            let mut task = LinkTask { outgoing, incoming, first_message, welcomed: false };
            let (ours, theirs) = tokio::io::duplex(256);
            let mut server = Framed::new(theirs, ttt_protocol::ServerCodec::default());
            let goodbye = ServerMessage::Goodbye { redial: true, reason: "asleep".into() };
            match ending {
                "goodbye" => server.send(&goodbye).await.unwrap(),
                "closed" => drop(server),
                _ => {}
            }
            to_task.send(ClientMessage::Quit).unwrap();
            let end = task.serve_connection(Framed::new(ours, Traced::new(false)), true).await;
            assert!(matches!(end, LinkEnd::Quit), "{ending}");
        }
    }
}
