//! Browsers, on the same port as everyone else.

mod assets;
mod player;
mod socket;
mod view;
mod wall;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Extension, State, WebSocketUpgrade, ws::WebSocket};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::get};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use ttt_protocol::MAX_CLIENT_FRAME;

use self::wall::Projector;
use crate::dismissal::Dismissal;
use crate::net::door::{Door, Visit};
use crate::net::{connection, framed, quota::Ticket};

const MAX_REQUEST_HEAD_BYTES: usize = 16 * 1024;
const TIME_TO_REFUSE: Duration = Duration::from_secs(1);

/// How to reach this server, for the projector to show.
pub(crate) struct Invitation {
    pub command: String,
    pub url: String,
}

#[derive(Clone)]
pub(crate) struct Web {
    router: Router,
    door: Arc<Door>,
}

/// A WebSocket outlives its request, so it takes the connection's ticket along.
type Caller = Extension<(Visit, Arc<Ticket>)>;

impl Web {
    pub(crate) fn new(door: Arc<Door>, invitation: Invitation) -> Web {
        let router = assets::routes(&invitation.url, door.password.is_some())
            .route("/socket", get(play).with_state(door.clone()))
            .route(
                "/wall/socket",
                get(project).with_state(Arc::new(Projector::new(door.clone(), invitation))),
            );
        Web { router, door }
    }

    /// Answers one request. Without keep-alive, a browser holds no socket that it is not using.
    pub(crate) async fn serve(self, stream: TcpStream, visit: Visit, ticket: Ticket) {
        let service = TowerToHyperService::new(
            self.router.layer(Extension((visit.clone(), Arc::new(ticket)))),
        );
        let mut exchange = http1::Builder::new()
            .max_buf_size(MAX_REQUEST_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        if let Err(late) = visit.in_time(&mut exchange).await
            && let Some(parts) = exchange.into_parts()
        {
            refuse(parts.io.into_inner(), &self.door, &visit, &late).await;
        }
    }
}

pub(crate) async fn refuse(mut stream: TcpStream, door: &Door, visit: &Visit, why: &Dismissal) {
    door.report(visit, why).await;
    let status = match why {
        Dismissal::SlowGreeting(_) => StatusCode::REQUEST_TIMEOUT,
        _ => StatusCode::TOO_MANY_REQUESTS,
    };
    let response = format!(
        "HTTP/1.1 {status}\r\ncontent-type: text/plain\r\nconnection: close\r\n\r\nSorry, {why}.\n"
    );
    let last_words = async {
        let _ = stream.write_all(response.as_bytes()).await;
        framed::hang_up(&mut stream).await;
    };
    let _ = timeout(TIME_TO_REFUSE, last_words).await;
}

async fn play(
    State(door): State<Arc<Door>>,
    Extension((visit, ticket)): Caller,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    upgrade(&headers, request, async move |socket| {
        connection::serve(&mut player::Browser(socket), &door, visit).await;
        drop(ticket);
    })
}

async fn project(
    State(projector): State<Arc<Projector>>,
    Extension((visit, ticket)): Caller,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    upgrade(&headers, request, async move |socket| {
        projector.serve(socket, visit).await;
        drop(ticket);
    })
}

fn upgrade<F>(
    headers: &HeaderMap,
    request: WebSocketUpgrade,
    serve: impl FnOnce(WebSocket) -> F + Send + 'static,
) -> Response
where
    F: Future<Output = ()> + Send + 'static,
{
    if !is_same_origin(headers) {
        let why = "Sorry, only this server's own pages may open a WebSocket to it.\n";
        return (StatusCode::FORBIDDEN, [(header::CONNECTION, "close")], why).into_response();
    }
    request
        .max_message_size(MAX_CLIENT_FRAME)
        .max_frame_size(MAX_CLIENT_FRAME)
        .read_buffer_size(MAX_CLIENT_FRAME)
        .on_upgrade(serve)
}

/// Any page can make its visitor's browser dial us, but cannot hide where it came from. A request
/// with no origin is not from a browser, and could as well use the other protocol.
fn is_same_origin(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    text(header::ORIGIN).is_none_or(|origin| {
        let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        authority
            .zip(text(header::HOST))
            .is_some_and(|(authority, host)| authority.eq_ignore_ascii_case(host))
    })
}
