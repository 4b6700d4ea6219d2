//! Ten minutes in which 100 players a second come, play a little, and go in every way.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{interval, sleep, timeout};
use ttt_protocol::{ClientMessage, Opponent};
use ttt_tests::{Player, Server};

use crate::measure::memory_kib;

const VISITORS_A_MINUTE: u32 = 6000;

async fn visit(address: SocketAddr, number: u32) -> Result<()> {
    let opponents =
        [Opponent::Ai, Opponent::Anyone, Opponent::Room(format!("r{}", number / 6).parse()?)];
    let mut player =
        Player::join(address, &format!("p{number}"), opponents[number as usize % 3].clone())
            .await?;
    let _: Result<Result<()>, _> =
        timeout(Duration::from_millis(rand::random_range(0..3000)), async {
            loop {
                let shown = player.snapshot().await?;
                sleep(Duration::from_millis(50)).await;
                match shown.turn() {
                    None => player.send(&ClientMessage::Again).await?,
                    turn if turn == shown.you => _ = player.play(shown.id, &shown.game).await?,
                    _ => {}
                }
            }
        })
        .await;
    match rand::random_range(0..3) {
        0 => player.send(&ClientMessage::Quit).await?,
        // The link dies without a word, for longer than the server will wait.
        1 => sleep(Duration::from_secs(20)).await,
        _ => {}
    }
    Ok(())
}

pub(crate) async fn run() -> Result<()> {
    let server = Server::start("--grace 2s --fill-after 1s");
    let mut arrivals = interval(Duration::from_secs(60) / VISITORS_A_MINUTE);
    println!("minute  memory (KiB)  open files");
    for number in 1..=10 * VISITORS_A_MINUTE {
        arrivals.tick().await;
        tokio::spawn(visit(server.address, number));
        if number % VISITORS_A_MINUTE == 0 {
            let memory = memory_kib(server.process.id(), "VmRSS").context("the server exited")?;
            let files = std::fs::read_dir(format!("/proc/{}/fd", server.process.id()))?.count();
            println!("{:>6}  {memory:>12}  {files:>10}", number / VISITORS_A_MINUTE);
        }
    }
    println!("{} matches were finished", server.results().len());
    Ok(())
}
