//! A task that speaks to the server, so that a front end need only pass messages.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use futures_util::{SinkExt, StreamExt};
use rand::{TryRng, rngs::SysRng};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::codec::Framed;
use ttt_protocol::{
    ClientMessage, Join, Key, Name, Request, SILENCE_LIMIT, ServerMessage, WireError,
};
use ttt_server::Embedded;

use super::dial::{first_dial, greet};
use super::{Remote, login_name, redial, seat::SeatFile, trace::Traced};

pub(crate) enum Heard {
    Message(ServerMessage),
    /// The link is down, for this reason, and is being dialled again.
    Lost(String),
}

pub(crate) struct Link {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    incoming: mpsc::Receiver<Result<Heard>>,
}

/// The task's side of a [`Link`].
pub(super) struct Pump {
    pub outgoing: mpsc::UnboundedReceiver<ClientMessage>,
    pub incoming: mpsc::Sender<Result<Heard>>,
    /// The first message of every connection, kept up to date for the next one.
    hello: ClientMessage,
    seat: Option<SeatFile>,
    /// Whether the present connection has been let in.
    pub welcomed: bool,
}

/// Why a connection ended.
pub(super) enum Stop {
    Quit,
    Lost(String),
    Fatal(anyhow::Error),
}

impl Link {
    pub(crate) async fn embedded(
        server: &Embedded,
        name: Name,
        request: Request,
        trace: bool,
    ) -> Result<Link> {
        let wire = greet(server.connect(), trace).await?;
        let (link, mut pump) = Link::new(ClientMessage::Join(new_join(name, request)), None);
        tokio::spawn(async move { pump.run(wire, false).await });
        Ok(link)
    }

    pub(crate) async fn player(
        remote: Remote,
        request: Request,
        program: bool,
        trace: bool,
    ) -> Result<Link> {
        let Remote { address, name, password } = remote;
        let wire = first_dial(&address, trace).await?;
        let renumber = name.is_none();
        let mut join = Join {
            renumber,
            password,
            program,
            ..new_join(name.unwrap_or_else(login_name), request)
        };
        let seat = SeatFile::claim(&address, &mut join).inspect_err(|error| {
            let _ = writeln!(
                io::stderr(),
                "note: your seat's key cannot be saved ({error}), so keep this terminal open"
            );
        });
        let (link, pump) = Link::new(ClientMessage::Join(join), seat.ok());
        tokio::spawn(redial::keep_up(pump, wire, address, trace));
        Ok(link)
    }

    pub(crate) async fn watcher(remote: Remote, follow: Option<Name>, trace: bool) -> Result<Link> {
        let wire = first_dial(&remote.address, trace).await?;
        let (link, pump) = Link::new(
            ClientMessage::Watch { name: login_name(), password: remote.password, follow },
            None,
        );
        tokio::spawn(redial::keep_up(pump, wire, remote.address, trace));
        Ok(link)
    }

    fn new(hello: ClientMessage, seat: Option<SeatFile>) -> (Link, Pump) {
        let (to_pump, from_link) = mpsc::unbounded_channel();
        let (to_link, from_pump) = mpsc::channel(64);
        let pump = Pump { outgoing: from_link, incoming: to_link, hello, seat, welcomed: false };
        (Link { outgoing: to_pump, incoming: from_pump }, pump)
    }

    /// While the link is down a move is dropped: the next snapshot will ask for it again.
    pub(crate) fn send(&self, message: ClientMessage) {
        let _ = self.outgoing.send(message);
    }

    /// `None` once the server has confirmed a quit.
    pub(crate) async fn next(&mut self) -> Option<Result<Heard>> {
        self.incoming.recv().await
    }
}

pub(super) fn new_join(name: Name, request: Request) -> Join {
    let mut key = Key([0; 16]);
    SysRng.try_fill_bytes(&mut key.0).expect("the system has a source of randomness");
    Join::new(name, key, request)
}

impl Pump {
    /// Serves one connection to its end.
    pub(super) async fn run<S>(&mut self, mut wire: Framed<S, Traced>, heartbeats: bool) -> Stop
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        self.welcomed = false;
        let mut heard = Instant::now();
        let mut quitting = false;
        let mut to_send = Some(self.hello.clone());
        loop {
            if let Some(message) = to_send.take() {
                quitting |= message == ClientMessage::Quit;
                // If this fails, reading will tell why, and may still find a goodbye.
                let _ = timeout(SILENCE_LIMIT, wire.send(&message)).await;
            }
            let frame = tokio::select! {
                biased;
                message = self.outgoing.recv() => {
                    let Some(message) = message else { return Stop::Quit };
                    self.note_sent(&message);
                    to_send = Some(message);
                    continue;
                }
                frame = wire.next() => frame,
                () = sleep_until(heard + SILENCE_LIMIT), if heartbeats => {
                    return Stop::Lost(format!("the server has been silent for {} s", SILENCE_LIMIT.as_secs()));
                }
            };
            heard = Instant::now();
            match frame {
                Some(Ok(ServerMessage::Ping)) => to_send = Some(ClientMessage::Pong),
                Some(Ok(ServerMessage::Goodbye { redial: true, reason })) => {
                    return Stop::Lost(reason.to_string());
                }
                Some(Ok(ServerMessage::Goodbye { .. })) if quitting => return Stop::Quit,
                Some(Ok(ServerMessage::Goodbye { reason, .. })) => {
                    return Stop::Fatal(anyhow!(reason));
                }
                Some(Ok(message)) => {
                    self.note_heard(&message);
                    let _ = self.incoming.send(Ok(Heard::Message(message))).await;
                }
                None | Some(Err(WireError::Io(_))) => {
                    return Stop::Lost("the connection was lost".into());
                }
                Some(Err(error)) => {
                    return Stop::Fatal(anyhow!(
                        "cannot understand the server: {error}; check that both are up to date"
                    ));
                }
            }
        }
    }

    pub(super) fn note_sent(&mut self, message: &ClientMessage) {
        // Whether or not this arrives, a new connection must ask for a game too.
        if let (ClientMessage::Again, ClientMessage::Join(join)) = (message, &mut self.hello) {
            join.last_match = None;
        }
    }

    fn note_heard(&mut self, message: &ServerMessage) {
        self.welcomed = true;
        let ClientMessage::Join(join) = &mut self.hello else { return };
        let live_match = match message {
            ServerMessage::Welcome { name } => {
                (join.name, join.redial) = (name.clone(), true);
                join.last_match
            }
            ServerMessage::Match(snapshot) => {
                join.last_match = Some(snapshot.id);
                snapshot.turn().and(join.last_match)
            }
            ServerMessage::Waiting { .. } => {
                join.last_match = None;
                None
            }
            _ => return,
        };
        if let Some(seat) = &mut self.seat {
            seat.note(&join.name, live_match);
        }
    }
}
