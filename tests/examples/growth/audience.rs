//! 2,000 players at 200 ms, alone and then with watchers, five walls and `status --follow`.

use std::net::{SocketAddr, TcpStream};

use anyhow::{Context, Result};
use serde_json::Value;
use tokio::task::{JoinSet, spawn_blocking};
use ttt_protocol::ClientMessage;
use ttt_tests::{Player, Server};

use crate::measure::compare;

/// Reads until the server goes.
fn open_wall(address: SocketAddr) -> Result<()> {
    let (mut wall, _) =
        tungstenite::client(format!("ws://{address}/wall/socket"), TcpStream::connect(address)?)?;
    wall.send(r#"{"password":""}"#.into())?;
    std::thread::spawn(move || while wall.read().is_ok() {});
    Ok(())
}

pub(crate) async fn run() -> Result<()> {
    compare(["the players' p99, by number of watchers (µs)"], &[0, 20, 200], 5, async |watchers| {
        let server = Server::start_on_localhost("");
        let mut load = server.home.start(&format!("load {} 2000 10 200", server.address.port()));
        let mut audience = JoinSet::new();
        for _ in 0..watchers {
            let watch =
                ClientMessage::Watch { name: "watcher".parse()?, password: None, follow: None };
            let mut watcher = Player::connect(server.address, &watch).await?;
            audience.spawn(async move { watcher.idle().await });
        }
        let _status = (watchers > 0).then(|| server.home.start("ttt-server status --follow"));
        for _ in 0..watchers.min(5) {
            open_wall(server.address)?;
        }
        let figures = spawn_blocking(move || {
            load.expect("ready\n");
            load.expect("\n")
        });
        let figures: Value = tokio::select! {
            figures = figures => serde_json::from_str(&figures?)?,
            Some(dropped) = audience.join_next() => return Err(dropped?),
        };
        Ok([figures["p99_us"].as_f64().context("no p99")?])
    })
    .await
}
