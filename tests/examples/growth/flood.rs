//! What a flood of searches in a full lobby costs a bystander.

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::{Duration, sleep};
use ttt_protocol::{ClientMessage, ServerMessage};
use ttt_tests::{Player, Server};

use crate::bystander;
use crate::lobby::enter_lobby;

const ROOM: usize = 2000;
const LOOKS_AT_ONCE: usize = 20;

/// Each search is for the last page, so it passes every name and then fills a page.
async fn search_for_ever(mut player: Player) -> Result<()> {
    let look = ClientMessage::Look { part: "player".into(), skip: ROOM as u32 - 51 };
    loop {
        for _ in 0..LOOKS_AT_ONCE {
            player.send(&look).await?;
        }
        for _ in 0..LOOKS_AT_ONCE {
            while !matches!(player.next().await?, ServerMessage::Lobby(_)) {}
        }
    }
}

pub(crate) async fn run() -> Result<()> {
    bystander::print_heading();
    for flooders in [1, 200, ROOM] {
        let server = Server::start("");
        let mut players = Vec::new();
        for number in 0..ROOM {
            players.push(enter_lobby(server.address, &format!("player {number}"), false).await?);
        }
        let mut tasks = JoinSet::new();
        for (number, mut player) in players.into_iter().enumerate() {
            if number < flooders {
                tasks.spawn(search_for_ever(player));
            } else {
                tasks.spawn(async move { Err(player.idle().await) });
            }
        }
        // By then the joins are over.
        sleep(Duration::from_secs(1)).await;
        let wait = async {
            sleep(Duration::from_secs(5)).await;
            Ok(())
        };
        bystander::measure(&format!("{flooders} of 2,000 search without end"), &server, wait)
            .await?;
        anyhow::ensure!(tasks.try_join_next().is_none(), "a player was dropped");
    }
    Ok(())
}
