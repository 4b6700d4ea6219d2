//! Feeds the projector's page. It asks the hub for the room a few times a second, so no move
//! ever waits for a wall.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use ttt_protocol::{SILENCE_LIMIT, WireError};

use super::player::Browser;
use super::{Invitation, socket, view};
use crate::dismissal::Dismissal;
use crate::hub::Hub;
use crate::net::connection::{self, PING_AFTER};
use crate::net::door::{Door, Visit};

const REFRESH: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct Hello {
    password: String,
}

pub(super) struct Projector {
    door: Arc<Door>,
    invitation: Arc<Invitation>,
    /// The latest view and when it was made, shared by all the walls.
    latest: Mutex<Option<(Instant, Utf8Bytes)>>,
}

impl Projector {
    pub(super) fn new(door: Arc<Door>, invitation: Invitation) -> Projector {
        Projector { door, invitation: Arc::new(invitation), latest: Mutex::default() }
    }

    pub(super) async fn serve(&self, mut socket: WebSocket, visit: Visit) {
        let Err(why) = self.feed(&mut socket, &visit).await;
        match why {
            // The page always tries without one first, to learn whether to ask.
            Dismissal::NoPassword => connection::part(&mut Browser(socket), Some(why)).await,
            _ => connection::end(&mut Browser(socket), &self.door, visit, Some(why)).await,
        }
    }

    async fn feed(
        &self,
        socket: &mut WebSocket,
        visit: &Visit,
    ) -> Result<std::convert::Infallible, Dismissal> {
        let hello: Hello =
            visit.in_time(socket::receive(socket)).await??.ok_or(Dismissal::NotJoined)?;
        self.door.check_password(hello.password.parse().ok().as_ref()).await?;
        let mut refresh = interval(REFRESH);
        refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut shown, mut heard, mut pinged) =
            (Utf8Bytes::default(), Instant::now(), Instant::now());
        let mut unanswered_pings = 0u32;
        loop {
            tokio::select! {
                message = socket::receive::<Hello>(socket) => {
                    let expected = message?.is_none().then(|| unanswered_pings.checked_sub(1)).flatten();
                    unanswered_pings = expected.ok_or(WireError::Malformed("a wall only listens".into()))?;
                    heard = Instant::now();
                    continue;
                }
                _ = refresh.tick() => {}
            }
            if heard.elapsed() >= SILENCE_LIMIT {
                return Err(Dismissal::Silent);
            }
            let (view, ping) =
                (self.view().await.ok_or(Dismissal::Shutdown)?, pinged.elapsed() >= PING_AFTER);
            if ping {
                (pinged, unanswered_pings) = (Instant::now(), unanswered_pings + 1);
            }
            // With a ping it is sent even unchanged, so that the page can tell a quiet room from a dead link.
            if ping || view != shown {
                shown = view.clone();
                timeout(SILENCE_LIMIT, send(socket, view, ping))
                    .await
                    .map_err(|_| Dismissal::Silent)??;
            }
        }
    }

    async fn view(&self) -> Option<Utf8Bytes> {
        let mut latest = self.latest.lock().await;
        if latest.as_ref().is_none_or(|(made, _)| made.elapsed() >= REFRESH / 2) {
            let (wall, invitation) =
                (self.door.driver.look(Hub::wall).await?, self.invitation.clone());
            // Forty boards are too much JSON for the thread that carries moves.
            let text =
                tokio::task::spawn_blocking(move || view::wall(&wall, &invitation).to_string())
                    .await
                    .ok()?;
            *latest = Some((Instant::now(), text.into()));
        }
        latest.as_ref().map(|(_, view)| view.clone())
    }
}

async fn send(socket: &mut WebSocket, view: Utf8Bytes, ping: bool) -> Result<(), WireError> {
    if ping {
        socket::queue_ping(socket).await?;
    }
    socket::queue(socket, Message::Text(view)).await?;
    socket::flush(socket).await
}
