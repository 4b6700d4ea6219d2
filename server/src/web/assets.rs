//! The pages, which are part of the binary.

use axum::body::Bytes;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::{Router, middleware, routing::get};
use qrcode::{QrCode, render::svg};

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

const FILES: [(&str, &str, &str); 12] = [
    ("/wall", HTML, include_str!("pages/wall.html")),
    ("/icon.svg", SVG, include_str!("pages/icon.svg")),
    ("/common.css", CSS, include_str!("pages/common.css")),
    ("/play.css", CSS, include_str!("pages/play.css")),
    ("/wall.css", CSS, include_str!("pages/wall.css")),
    ("/board.js", SCRIPT, include_str!("pages/board.js")),
    ("/dom.js", SCRIPT, include_str!("pages/dom.js")),
    ("/game.js", SCRIPT, include_str!("pages/game.js")),
    ("/link.js", SCRIPT, include_str!("pages/link.js")),
    ("/play.js", SCRIPT, include_str!("pages/play.js")),
    ("/seats.js", SCRIPT, include_str!("pages/seats.js")),
    ("/wall.js", SCRIPT, include_str!("pages/wall.js")),
];

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn routes(url: &str, has_password: bool) -> Router {
    let mut index = include_str!("pages/index.html").to_owned();
    if has_password {
        index = index.replace("id=\"password-field\" hidden", "id=\"password-field\"");
    }
    let qr_code =
        QrCode::new(url).map(|code| code.render::<svg::Color>().build()).unwrap_or_default();
    let made = [("/", HTML, Bytes::from(index)), ("/qr.svg", SVG, Bytes::from(qr_code))];
    let files =
        FILES.into_iter().map(|(path, kind, text)| (path, kind, Bytes::from(text))).chain(made);
    files
        .fold(Router::new(), |router, (path, kind, body)| {
            router.route(path, get(([(header::CONTENT_TYPE, kind)], body)))
        })
        .fallback((
            StatusCode::NOT_FOUND,
            "There is no such page. Play at /, or see the room at /wall.\n",
        ))
        .layer(middleware::map_response(add_headers))
}

async fn add_headers(mut response: Response) -> Response {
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
