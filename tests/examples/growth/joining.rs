//! Everyone joins at once; then the server is killed, and everyone comes back at once.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Result, ensure};
use tokio::task::JoinSet;
use ttt_protocol::Opponent;
use ttt_tests::{Player, Server};

use crate::measure::{compare, cpu_us};

async fn seat_all(address: SocketAddr, players: usize) -> Result<Vec<Player>> {
    let seat = |number| async move {
        let mut player = Player::join(address, &format!("p{number}"), Opponent::Human).await?;
        ensure!(player.snapshot().await?.id <= players as u64 / 2, "a match was lost");
        Ok(player)
    };
    (0..players).map(seat).collect::<JoinSet<_>>().join_all().await.into_iter().collect()
}

pub(crate) async fn run() -> Result<()> {
    let labels = [
        "joining: CPU a player (µs)",
        "joining: until all are seated (ms)",
        "after a restart: CPU a player (µs)",
        "after a restart: until all are seated (ms)",
    ];
    compare(labels, &[1000, 10_000], 3, async |players| {
        let mut server = Server::start("");
        let start = Instant::now();
        let seated = seat_all(server.address, players).await?;
        let (cpu, time) = (cpu_us(server.process.id()) / players as f64, start.elapsed());
        server.process.kill();
        drop(seated);
        let start = Instant::now();
        server.restart();
        let _back = seat_all(server.address, players).await?;
        Ok([
            cpu,
            time.as_secs_f64() * 1e3,
            cpu_us(server.process.id()) / players as f64,
            start.elapsed().as_secs_f64() * 1e3,
        ])
    })
    .await
}
