//! Updates the projector's page. It asks the hub for the room a few times a second, so no move
//! ever waits for a wall.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use serde::Deserialize;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use ttt_hub::{Hub, MatchId};
use ttt_protocol::SILENCE_LIMIT;

use super::bracket_view::EnlargedView;
use super::player::Browser;
use super::site::Site;
use super::socket;
use super::to_page::ToPage;
use super::wall_view::WallView;
use crate::net::admission::Peer;
use crate::net::connection;
use crate::net::goodbye::Goodbye;
use crate::net::heartbeat::{Beat, Heartbeat};

const REFRESH: Duration = Duration::from_millis(500);
/// A click is answered after this, so that no page can make the hub work without a break.
const TIME_TO_OPEN: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
struct FromWall {
    password: String,
}

/// The page's only other message, which says what it wants to be shown.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wishes {
    /// The game that someone has clicked on.
    enlarge: Option<u64>,
    /// The page that must not turn, counted from 1.
    hold: Option<usize>,
}

pub(super) async fn serve(mut socket: WebSocket, site: &Arc<Site>, peer: &Peer) {
    let Err(why) = send_views(&mut socket, site, peer).await;
    let mut browser = Browser::new(socket, false);
    match why {
        // The page tries without a password first, to learn whether to ask for one.
        Goodbye::NoPassword => connection::say_goodbye(&mut browser, &why).await,
        _ => connection::refuse(&mut browser, &site.admission, peer, &why).await,
    }
}

async fn send_views(
    socket: &mut WebSocket,
    site: &Arc<Site>,
    peer: &Peer,
) -> Result<Infallible, Goodbye> {
    let first: FromWall = peer.in_time(socket::receive_first(socket)).await??;
    site.admission.check_password(first.password.parse().ok().as_ref()).await?;
    let mut refresh = interval(REFRESH);
    refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut heartbeat = Heartbeat::new();
    let mut shown = Arc::from("");
    let mut wishes = Wishes::default();
    let mut shown_enlarged = String::new();
    loop {
        tokio::select! {
            message = socket::receive::<Wishes>(socket) => {
                heartbeat.note_heard();
                match message? {
                    Some(new) => {
                        wishes = new;
                        shown_enlarged.clear();
                        refresh.reset_after(TIME_TO_OPEN);
                    }
                    None => heartbeat.note_pong()?,
                }
                continue;
            }
            beat = heartbeat.next_beat() => match beat? {
                Beat::Ping => socket::queue_ping(socket).await?,
                Beat::Quiet(_) => continue,
            },
            _ = refresh.tick() => {
                let view = latest_view(site, wishes.hold).await.ok_or(Goodbye::SHUTDOWN)?;
                let game = enlarged_view(site, wishes.enlarge).await.ok_or(Goodbye::SHUTDOWN)?;
                if view == shown && game == shown_enlarged {
                    continue;
                }
                if view != shown {
                    socket::queue(socket, &view).await?;
                }
                if game != shown_enlarged {
                    socket::queue(socket, &game).await?;
                }
                shown = view;
                shown_enlarged = game;
            }
        }
        timeout(SILENCE_LIMIT, socket::flush(socket)).await.map_err(|_| Goodbye::Silent)??;
        heartbeat.note_sent();
    }
}

/// It is empty while no game is enlarged, and `None` once the server has stopped.
async fn enlarged_view(site: &Site, id: Option<u64>) -> Option<String> {
    let Some(id) = id else { return Some(String::new()) };
    let game = site.admission.driver.read_hub(move |hub| hub.enlarged_game(MatchId(id))).await?;
    let game = game.map(|game| Box::new(EnlargedView::new(&game)));
    Some(ToPage::Enlarged { id, game }.to_json())
}

async fn latest_view(site: &Arc<Site>, held_page: Option<usize>) -> Option<Arc<str>> {
    let mut shared = site.wall.lock().await;
    shared.views.retain(|_, (made, _)| made.elapsed() < REFRESH / 2);
    if let Some((_, view)) = shared.views.get(&held_page) {
        return Some(view.clone());
    }
    let mut layout = std::mem::take(&mut shared.layout);
    let read = move |hub: &Hub| (hub.wall(&mut layout, held_page), layout);
    let (wall, layout) = site.admission.driver.read_hub(read).await?;
    shared.layout = layout;
    // Forty boards are too much JSON for the thread that carries moves.
    let site = site.clone();
    let to_json = move || ToPage::Wall(WallView::new(wall, &site)).to_json();
    let view: Arc<str> = spawn_blocking(to_json).await.ok()?.into();
    shared.views.insert(held_page, (Instant::now(), view.clone()));
    Some(view)
}
