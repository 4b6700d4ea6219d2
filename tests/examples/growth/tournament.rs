//! A whole round robin, played flat out.

use anyhow::Result;
use tokio::task::JoinSet;
use ttt_protocol::{ClientMessage, Join, Opponent, ServerMessage};
use ttt_tests::{Player, Raw, Server};

use crate::measure::{compare, cpu_us};

/// Enters this many programs in the tournament `cup`.
pub(crate) async fn enter(server: &Server, entrants: usize) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for number in 0..entrants {
        let join = Raw::join_message(&format!("p{number}"), Opponent::Room("cup".parse()?));
        let join = ClientMessage::Join(Join { program: true, ..join });
        let mut player = Player::connect(server.address, &join).await?;
        while !matches!(player.next().await?, ServerMessage::Waiting { .. }) {}
        players.push(player);
    }
    Ok(players)
}

pub(crate) async fn compete(mut player: Player) -> Result<()> {
    loop {
        match player.next().await? {
            ServerMessage::Match(shown) if shown.turn() == shown.you => {
                _ = player.play(shown.id, &shown.game).await?
            }
            ServerMessage::Table { .. } => return Ok(()),
            _ => {}
        }
    }
}

pub(crate) async fn run() -> Result<()> {
    compare(["CPU a game, by number of entrants (µs)"], &[50, 500], 1, async |entrants| {
        let server = Server::start("");
        server.home.output("ttt-server tournament open cup");
        let players: JoinSet<_> =
            enter(&server, entrants).await?.into_iter().map(compete).collect();
        server.home.output("ttt-server tournament start cup");
        players.join_all().await.into_iter().collect::<Result<()>>()?;
        Ok([cpu_us(server.process.id()) / (entrants * (entrants - 1)) as f64])
    })
    .await
}
