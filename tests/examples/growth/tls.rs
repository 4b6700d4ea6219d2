//! What TLS costs the server: for a move, and when a whole room connects at once.

use std::net::SocketAddr;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio_rustls::TlsConnector;
use ttt_protocol::{ClientMessage, Opponent};
use ttt_tests::{Player, Raw, Server};

use crate::bystander::{measure, print_heading};
use crate::measure::{compare, cpu_us};

const PAIRS: usize = 50;
const MOVES_A_PAIR: usize = 2000;

async fn join(tls: Option<TlsConnector>, address: SocketAddr, number: usize) -> Result<Player> {
    let join = Raw::join_message(
        &format!("p{number}"),
        Opponent::Room(format!("r{}", number / 2).parse()?),
    );
    Player::connect_with(tls.as_ref(), address, &ClientMessage::Join(join)).await
}

async fn play(mut pair: [Player; 2]) -> Result<()> {
    let mut moves = 0;
    while moves < MOVES_A_PAIR {
        for player in &mut pair {
            let shown = player.snapshot().await?;
            if shown.turn().is_none() {
                player.send(&ClientMessage::Again).await?;
            } else if shown.turn() == shown.you {
                player.play(shown.id, &shown.game).await?;
                moves += 1;
            }
        }
    }
    Ok(())
}

pub(crate) async fn run() -> Result<()> {
    compare(["CPU a move (µs): 0 is plain, and 1 is TLS"], &[0, 1], 7, async |has_tls| {
        let (server, authority) = Server::start_with_tls("");
        let tls = (has_tls == 1).then(|| authority.connector());
        let mut pairs = Vec::new();
        for number in 0..PAIRS {
            let join = |side| join(tls.clone(), server.address, 2 * number + side);
            pairs.push([join(0).await?, join(1).await?]);
        }
        let before = cpu_us(server.process.id());
        let games: JoinSet<_> = pairs.into_iter().map(play).collect();
        games.join_all().await.into_iter().collect::<Result<()>>()?;
        Ok([(cpu_us(server.process.id()) - before) / (PAIRS * MOVES_A_PAIR) as f64])
    })
    .await?;
    print_heading();
    for _ in 0..5 {
        let (server, authority) = Server::start_with_tls("");
        measure("200 handshakes at once", &server, async {
            // The bystander must be playing before they begin.
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            let joins: JoinSet<_> =
                (0..200).map(|it| join(Some(authority.connector()), server.address, it)).collect();
            joins.join_all().await.into_iter().collect::<Result<Vec<Player>>>().map(drop)
        })
        .await?;
    }
    Ok(())
}
