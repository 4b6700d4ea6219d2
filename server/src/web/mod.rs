//! Browsers, on the same port as everyone else.

mod assets;
mod bracket_view;
mod downloads;
mod get_page;
mod player;
mod site;
mod socket;
mod to_page;
mod upload;
mod view;
mod wall;
mod wall_view;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::{Extension, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Router, routing::get};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use ttt_protocol::MAX_CLIENT_FRAME;

use self::downloads::Downloads;
use self::player::Browser;
use self::site::Site;
use crate::net::admission::{Admission, Peer};
use crate::net::goodbye::Goodbye;
use crate::net::invitation::Inviter;
use crate::net::{connection, counter::CountedConnection, framed};
use crate::uploads::Uploads;

const MAX_REQUEST_HEAD_BYTES: usize = 16 * 1024;
/// This is enough for a client to download over very poor Wi-Fi.
const TIME_TO_RESPOND: Duration = Duration::from_secs(10 * 60);

pub(crate) struct Web {
    router: Router,
    site: Arc<Site>,
}

/// One connection. A WebSocket outlives its request, and must still be counted.
struct WebPeer {
    peer: Peer,
    /// The server has TLS, and this browser came from another machine without it.
    lacks_tls: bool,
    has_asked: AtomicBool,
    _connection: CountedConnection,
}

impl Web {
    pub(crate) fn new(
        admission: Arc<Admission>,
        inviter: Inviter,
        downloads: PathBuf,
        uploads: Option<Uploads>,
    ) -> Web {
        let prefix =
            inviter.advertised.as_ref().map_or(String::new(), |proxy| proxy.prefix.clone());
        let downloads = Downloads::new(downloads);
        let site =
            Arc::new(Site { admission, inviter, downloads, uploads, wall: Default::default() });
        let mut router = routes("");
        // A proxy may pass its path on, or take it off.
        if !prefix.is_empty() {
            let to_folder = get(Redirect::temporary(&format!("{prefix}/")));
            router = router.merge(routes(&prefix)).route(&prefix, to_folder);
        }
        let missing = "There is no such page. Play at /, or see the room at /wall.\n";
        let router = router
            .fallback((StatusCode::NOT_FOUND, missing))
            .with_state(site.clone())
            .layer(middleware::from_fn_with_state(site.clone(), check_request))
            .layer(middleware::map_response(assets::add_headers));
        Web { router, site }
    }

    /// Answers one request. Without keep-alive, a browser holds no socket that it is not using.
    pub(crate) async fn serve<S>(
        &self,
        stream: S,
        peer: Peer,
        lacks_tls: bool,
        connection: CountedConnection,
    ) where
        S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    {
        let web_peer = Arc::new(WebPeer {
            peer,
            lacks_tls,
            has_asked: AtomicBool::new(false),
            _connection: connection,
        });
        let service =
            TowerToHyperService::new(self.router.clone().layer(Extension(web_peer.clone())));
        let mut exchange = http1::Builder::new()
            .max_buf_size(MAX_REQUEST_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        let Err(late) = web_peer.peer.in_time(&mut exchange).await else { return };
        if web_peer.has_asked.load(Ordering::Relaxed) {
            let _ = timeout(TIME_TO_RESPOND, exchange).await;
        } else if let Some(parts) = exchange.into_parts() {
            self.site.admission.report(&web_peer.peer, &late).await;
            let text = format!("Sorry, {late}.");
            framed::answer_in_http(parts.io.into_inner(), "408 Request Timeout", &text).await;
        }
    }
}

/// The pages use relative addresses, so they work under any prefix.
fn routes(prefix: &str) -> Router<Arc<Site>> {
    let at = |path: &str| format!("{prefix}{path}");
    let mut router = Router::new()
        .route(&at("/"), get(assets::play_page))
        .route(&at("/qr.svg"), get(assets::qr_code))
        .route(&at("/socket"), get(open_player_socket))
        .route(&at("/check/socket"), get(open_upload_socket))
        .route(&at("/wall/"), get(Redirect::temporary("../wall")))
        .route(&at("/wall/socket"), get(open_wall_socket))
        .route(&at("/get"), get(get_page::page))
        .route(&at("/get/"), get(Redirect::temporary("../get")))
        .route(&at("/get/{name}"), get(get_page::file));
    for &(path, kind, text) in assets::FILES {
        router = router.route(&at(path), get(([(header::CONTENT_TYPE, kind)], text)));
    }
    router
}

async fn check_request(
    State(site): State<Arc<Site>>,
    Extension(web_peer): Extension<Arc<WebPeer>>,
    request: Request,
    next: Next,
) -> Response {
    web_peer.has_asked.store(true, Ordering::Relaxed);
    // A page that was open before the server had a certificate asks this while it redials.
    if web_peer.lacks_tls && request.uri().path().ends_with("/icon.svg") {
        return StatusCode::UPGRADE_REQUIRED.into_response();
    }
    if web_peer.lacks_tls {
        let origin: Vec<String> =
            site.inviter.best().url.split('/').take(3).map(Into::into).collect();
        let rest = request
            .uri()
            .path_and_query()
            .map(|path| path.as_str())
            .filter(|path| path.starts_with('/'));
        return Redirect::temporary(&(origin.join("/") + rest.unwrap_or("/"))).into_response();
    }
    let path = request.uri().path();
    let is_socket = path.ends_with("/socket");
    // A player may be coming back to their own seat, which only the hub can tell.
    let is_player =
        is_socket && !path.ends_with("/wall/socket") && !path.ends_with("/check/socket");
    let (status, why) = if !is_player && let Err(why) = web_peer.peer.check_limit() {
        (StatusCode::TOO_MANY_REQUESTS, why)
    } else if is_socket && let Err(why) = check_origin(request.headers(), &site.inviter) {
        (StatusCode::FORBIDDEN, why)
    } else {
        return next.run(request).await;
    };
    site.admission.report(&web_peer.peer, &why).await;
    (status, format!("Sorry, {why}.\n")).into_response()
}

/// Any page can make its visitor's browser dial us, but cannot hide where it came from. A request
/// with no origin is not from a browser, and could as well use the other protocol.
fn check_origin(headers: &HeaderMap, inviter: &Inviter) -> Result<(), Goodbye> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return Ok(()) };
    let host = text(header::HOST).unwrap_or_default();
    let proxy = inviter.advertised.as_ref().and_then(|proxy| proxy.origin.clone());
    let mut ours = [format!("http://{host}"), format!("https://{host}")].into_iter().chain(proxy);
    if ours.any(|ours| ours.eq_ignore_ascii_case(origin)) {
        return Ok(());
    }
    Err(Goodbye::ForeignOrigin(origin.chars().take(100).collect::<String>().into()))
}

async fn open_player_socket(
    State(site): State<Arc<Site>>,
    Extension(web_peer): Extension<Arc<WebPeer>>,
    request: WebSocketUpgrade,
) -> Response {
    with_size_limits(request).on_upgrade(async move |socket| {
        let mut browser = Browser::new(socket, site.inviter.has_lesson);
        connection::serve(&mut browser, &site.admission, web_peer.peer.clone()).await;
    })
}

async fn open_wall_socket(
    State(site): State<Arc<Site>>,
    Extension(web_peer): Extension<Arc<WebPeer>>,
    request: WebSocketUpgrade,
) -> Response {
    with_size_limits(request)
        .on_upgrade(async move |socket| wall::serve(socket, &site, &web_peer.peer).await)
}

async fn open_upload_socket(
    State(site): State<Arc<Site>>,
    Extension(web_peer): Extension<Arc<WebPeer>>,
    request: WebSocketUpgrade,
) -> Response {
    if site.uploads.is_none() {
        return (StatusCode::NOT_FOUND, "This server checks no uploads.\n").into_response();
    }
    let limit = upload::MAX_PIECE_BYTES;
    let request = with_size_limits(request).max_message_size(limit).max_frame_size(limit);
    request.on_upgrade(async move |socket| {
        if let Some(uploads) = &site.uploads {
            upload::serve(socket, uploads, &site.admission.driver, &web_peer.peer).await;
        }
    })
}

/// Writes are not limited here, because each one is flushed before the next.
fn with_size_limits(request: WebSocketUpgrade) -> WebSocketUpgrade {
    let request = request.max_message_size(MAX_CLIENT_FRAME).max_frame_size(MAX_CLIENT_FRAME);
    request.read_buffer_size(MAX_CLIENT_FRAME)
}
