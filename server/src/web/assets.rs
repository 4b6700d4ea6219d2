//! The pages, which are part of the binary.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{HeaderValue, header};
use axum::response::{Html, IntoResponse, Response};
use qrcode::{QrCode, render::svg};
use serde::Deserialize;
use tokio::task::spawn_blocking;
use ttt_protocol::Name;

use super::site::Site;
use crate::net::invitation::query_for;

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

pub(super) const FILES: &[(&str, &str, &str)] = &[
    ("/wall", HTML, include_str!("pages/wall.html")),
    ("/icon.svg", SVG, include_str!("pages/icon.svg")),
    ("/common.css", CSS, include_str!("pages/common.css")),
    ("/play.css", CSS, include_str!("pages/play.css")),
    ("/lobby.css", CSS, include_str!("pages/lobby.css")),
    ("/work.css", CSS, include_str!("pages/work.css")),
    ("/wall.css", CSS, include_str!("pages/wall.css")),
    ("/aim.js", SCRIPT, include_str!("pages/aim.js")),
    ("/board.js", SCRIPT, include_str!("pages/board.js")),
    ("/bracket.js", SCRIPT, include_str!("pages/bracket.js")),
    ("/enlarged.js", SCRIPT, include_str!("pages/enlarged.js")),
    ("/tiles.js", SCRIPT, include_str!("pages/tiles.js")),
    ("/dom.js", SCRIPT, include_str!("pages/dom.js")),
    ("/form.js", SCRIPT, include_str!("pages/form.js")),
    ("/screen.js", SCRIPT, include_str!("pages/screen.js")),
    ("/session.js", SCRIPT, include_str!("pages/session.js")),
    ("/link.js", SCRIPT, include_str!("pages/link.js")),
    ("/lobby.js", SCRIPT, include_str!("pages/lobby.js")),
    ("/play.js", SCRIPT, include_str!("pages/play.js")),
    ("/seats.js", SCRIPT, include_str!("pages/seats.js")),
    ("/rows.js", SCRIPT, include_str!("pages/rows.js")),
    ("/side.js", SCRIPT, include_str!("pages/side.js")),
    ("/drafts.js", SCRIPT, include_str!("pages/drafts.js")),
    ("/feedback.js", SCRIPT, include_str!("pages/feedback.js")),
    ("/upload.js", SCRIPT, include_str!("pages/upload.js")),
    ("/work.js", SCRIPT, include_str!("pages/work.js")),
    ("/wall.js", SCRIPT, include_str!("pages/wall.js")),
];

/// Safari before 15.4 does not count our own WebSocket as `'self'`, so `ws:` and `wss:` are named.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub(super) async fn play_page(State(site): State<Arc<Site>>) -> Html<String> {
    Html(spawn_blocking(move || fill_in_play_page(&site)).await.unwrap_or_default())
}

fn fill_in_play_page(site: &Site) -> String {
    let mut page = include_str!("pages/index.html").to_owned();
    if site.admission.password.is_some() {
        page = page.replace("id=\"password-field\" hidden", "id=\"password-field\"");
    }
    if site.downloads.has_any() {
        page = page.replace("hidden href=\"get\"", "href=\"get\"");
    }
    if site.inviter.has_lesson {
        page = page.replace(">Play</button>", ">Start</button>");
        page = page.replace("<!-- command -->", &site.command());
    }
    page
}

#[derive(Deserialize)]
pub(super) struct QrOptions {
    /// The wall gives the word, so that nobody learns it here without the password.
    room: Option<Name>,
}

pub(super) async fn qr_code(
    State(site): State<Arc<Site>>,
    Query(options): Query<QrOptions>,
) -> Response {
    let draw = move || {
        let url = site.inviter.best().url + &query_for(options.room.as_ref());
        QrCode::new(url).map(|code| code.render::<svg::Color>().build()).unwrap_or_default()
    };
    ([(header::CONTENT_TYPE, SVG)], spawn_blocking(draw).await.unwrap_or_default()).into_response()
}

pub(super) async fn add_headers(mut response: Response) -> Response {
    // A WebSocket's answer has its own `connection` header, and is no page.
    if response.status().is_informational() {
        return response;
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        // A page must always be the one that goes with the running server.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONNECTION, "close"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
