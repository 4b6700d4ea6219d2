//! `/get`: a client to download, and exactly what to type next.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use tokio::task::spawn_blocking;
use tokio_util::io::ReaderStream;

use super::downloads::CLIENTS;
use super::site::Site;

/// Small pieces let moves go out between them.
const PIECE_BYTES: usize = 32 * 1024;

pub(super) async fn page(State(site): State<Arc<Site>>, headers: HeaderMap) -> Html<String> {
    let agent = headers.get(header::USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let visitors = visitors_client(agent);
    let offers = spawn_blocking(move || offers(&site, visitors)).await.unwrap_or_default();
    Html(include_str!("pages/get.html").replace("<!-- offers -->", &offers))
}

pub(super) async fn file(State(site): State<Arc<Site>>, Path(name): Path<String>) -> Response {
    let saved_as = format!("attachment; filename=\"{name}\"");
    let open = move || {
        let file = std::fs::File::open(site.downloads.path_of(&name)?).ok()?;
        Some((file.metadata().ok()?.len(), file))
    };
    let Ok(Some((length, file))) = spawn_blocking(open).await else {
        return (StatusCode::NOT_FOUND, "There is no such client here. See /get.\n")
            .into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, saved_as),
    ];
    let pieces = ReaderStream::with_capacity(tokio::fs::File::from_std(file), PIECE_BYTES);
    (headers, Body::from_stream(pieces)).into_response()
}

/// How the names of this visitor's clients start. Every Mac's browser says that it is on Intel, so
/// both kinds are offered.
fn visitors_client(agent: &str) -> Option<&'static str> {
    let says = |word| agent.contains(word);
    if says("Android") || says("iPhone") || says("iPad") {
        None
    } else if says("Windows") {
        Some("ttt-windows")
    } else if says("Macintosh") {
        Some("ttt-macos")
    } else if says("aarch64") {
        Some("ttt-linux-aarch64")
    } else if says("Linux") || says("CrOS") {
        Some("ttt-linux-x86_64")
    } else {
        None
    }
}

fn offers(site: &Site, visitors: Option<&str>) -> String {
    let command = site.command();
    let mut theirs = String::new();
    let mut others = String::new();
    for (name, system) in CLIENTS {
        let Some(Ok(hash)) = site.downloads.path_of(name).map(|path| site.downloads.sha256(path))
        else {
            continue;
        };
        let is_theirs = visitors.is_some_and(|start| name.starts_with(start));
        let (list, open) = if is_theirs { (&mut theirs, " open") } else { (&mut others, "") };
        *list += &format!(
            "<details{open}><summary>{system}</summary><ol>\
             <li><a href=\"get/{name}\" download>Download {name}</a><small>SHA-256: {hash}</small></li>\
             {}</ol></details>\n",
            steps(name, &command)
        );
    }
    if theirs.is_empty() {
        theirs =
            "<p>This server has no client that we know will run on your system. You can play in \
                  the browser, or ask the instructor.</p>"
                .into();
    }
    if !others.is_empty() {
        theirs += "<h2>Other systems</h2>";
    }
    theirs + &others
}

/// They install it as `ttt`, so that the whiteboard's line and every later message work as they are.
fn steps(name: &str, command: &str) -> String {
    let run = format!(
        "<li>In that window or a new one, go to the folder for your work, and type:<pre>{command}</pre></li>"
    );
    if name.ends_with(".exe") {
        // Windows has this folder on every user's PATH.
        return format!(
            "<li>Open PowerShell, and type:<pre>move -Force ~\\Downloads\\{name} \
             ~\\AppData\\Local\\Microsoft\\WindowsApps\\ttt.exe</pre></li>{run}\
             <li>The program is not signed. If the browser warns you, choose Keep. If Windows says \
             “Windows protected your PC”, choose More info, and then Run anyway.</li>"
        );
    }
    let mut steps = format!(
        "<li>Open a terminal, and type:<pre>mkdir -p ~/.local/bin\n\
         install ~/Downloads/{name} ~/.local/bin/ttt\n\
         export PATH=\"$HOME/.local/bin:$PATH\"\n\
         echo 'export PATH=\"$HOME/.local/bin:$PATH\"' &gt;&gt; ~/.${{SHELL##*/}}rc</pre></li>{run}"
    );
    if name.contains("macos") {
        steps += "<li>The program is not signed, so macOS may say that it cannot be opened or verified. \
             Then type this, and try again:<pre>xattr -d com.apple.quarantine ~/.local/bin/ttt</pre></li>\
             <li>If it says “no route to host”, allow your terminal in System Settings, under \
             Privacy &amp; Security, Local Network.</li>";
    }
    steps
}
