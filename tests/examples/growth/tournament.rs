//! A whole round robin, played flat out.

use anyhow::Result;
use tokio::task::JoinSet;
use ttt_protocol::{Opponent, ServerMessage};
use ttt_tests::{Player, Server};

use crate::measure::{compare, cpu_us};

async fn compete(mut player: Player) -> Result<()> {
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
    compare(["CPU a game, by number of entrants (µs)"], &[50, 500], 3, async |entrants| {
        let server = Server::start("");
        server.home.output("ttt-server tournament open cup");
        let mut players = JoinSet::new();
        for number in 0..entrants {
            let mut player =
                Player::join(server.address, &format!("p{number}"), Opponent::Room("cup".parse()?))
                    .await?;
            while !matches!(player.next().await?, ServerMessage::Waiting { .. }) {}
            players.spawn(compete(player));
        }
        server.home.output("ttt-server tournament start cup");
        players.join_all().await.into_iter().collect::<Result<()>>()?;
        Ok([cpu_us(&server.process) / (entrants * (entrants - 1)) as f64])
    })
    .await
}
