//! What the lobby costs those who play, and what one viewer is sent.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;
use ttt_protocol::{ClientMessage, LobbyJoin, LobbyPage, Opponent, ServerCodec, ServerMessage};
use ttt_tests::{Player, Raw, Server};

use crate::bystander;
use crate::measure::{compare, cpu_us};

const TIME_TO_THINK: Duration = Duration::from_millis(200);
const TIME_TO_MEASURE: Duration = Duration::from_secs(5);

/// A player who waits for nothing.
pub(crate) async fn enter_lobby(
    address: SocketAddr,
    name: &str,
    shows_list: bool,
) -> Result<Player> {
    let join = Raw::join_message(name, Opponent::Anyone);
    let join = LobbyJoin { join, shows_list, wants_game: false, challenge: None };
    Player::connect(address, &ClientMessage::JoinLobby(join)).await
}

async fn play_for_ever(mut player: Player, moves: Arc<AtomicU64>) -> Result<()> {
    loop {
        let shown = player.snapshot().await?;
        if shown.turn().is_some() && shown.turn() != shown.you {
            continue;
        }
        sleep(TIME_TO_THINK.mul_f64(rand::random_range(0.5..1.5))).await;
        if shown.turn().is_some() {
            player.play(shown.id, &shown.game).await?;
            moves.fetch_add(1, Ordering::Relaxed);
        } else {
            player.send(&ClientMessage::Again).await?;
        }
    }
}

/// Starts this many people who play each other, and returns the count of their moves.
pub(crate) async fn start_playing(
    address: SocketAddr,
    players: usize,
    tasks: &mut JoinSet<Result<()>>,
) -> Result<Arc<AtomicU64>> {
    let moves = Arc::new(AtomicU64::new(0));
    for number in 0..players {
        let player = Player::join(address, &format!("player {number}"), Opponent::Human).await?;
        tasks.spawn(play_for_ever(player, moves.clone()));
    }
    Ok(moves)
}

pub(crate) async fn cpu_for_a_move(server: u32, moves: &AtomicU64) -> f64 {
    sleep(TIME_TO_THINK * 5).await;
    let cpu_before = cpu_us(server);
    let moves_before = moves.load(Ordering::Relaxed);
    sleep(TIME_TO_MEASURE).await;
    (cpu_us(server) - cpu_before) / (moves.load(Ordering::Relaxed) - moves_before) as f64
}

/// 1,800 play, and 200 more are in the lobby.
async fn fill(
    server: &Server,
    viewers: usize,
    tasks: &mut JoinSet<Result<()>>,
) -> Result<Arc<AtomicU64>> {
    for number in 0..200 {
        // These names come last, so that each page is of people whose games change.
        let mut idler =
            enter_lobby(server.address, &format!("viewer {number}"), number < viewers).await?;
        tasks.spawn(async move { Err(idler.idle().await) });
    }
    start_playing(server.address, 1800, tasks).await
}

async fn next_page(viewer: &mut Player) -> Result<LobbyPage> {
    loop {
        if let ServerMessage::Lobby(page) = viewer.next().await? {
            return Ok(page);
        }
    }
}

async fn bytes_of_a_page(players: usize) -> Result<[f64; 1]> {
    let server = Server::start("--max-players 30000");
    let mut tasks = JoinSet::new();
    for number in 0..players {
        let mut idler = enter_lobby(server.address, &format!("player {number:05}"), false).await?;
        tasks.spawn(async move { idler.idle().await });
    }
    let mut viewer = enter_lobby(server.address, "viewer", true).await?;
    let mut bytes = BytesMut::new();
    ServerCodec::default()
        .encode(&ServerMessage::Lobby(next_page(&mut viewer).await?), &mut bytes)?;
    let part = format!("r {:05}", players - 100);
    viewer.send(&ClientMessage::Look { part: part.as_str().into(), skip: 0 }).await?;
    let mut page = next_page(&mut viewer).await?;
    while page.part.as_str() != part {
        page = next_page(&mut viewer).await?;
    }
    ensure!(page.people.len() == 1, "the classmate was not found");
    Ok([bytes.len() as f64])
}

pub(crate) async fn run() -> Result<()> {
    compare(["CPU for a move, by number of viewers (µs)"], &[0, 200], 3, async |viewers| {
        let server = Server::start("");
        let mut tasks = JoinSet::new();
        let moves = fill(&server, viewers, &mut tasks).await?;
        Ok([cpu_for_a_move(server.process.id(), &moves).await])
    })
    .await?;
    bystander::print_heading();
    let server = Server::start("");
    let mut tasks = JoinSet::new();
    fill(&server, 200, &mut tasks).await?;
    let wait = async {
        sleep(TIME_TO_MEASURE).await;
        Ok(())
    };
    bystander::measure("200 of 2,000 look at the lobby", &server, wait).await?;
    drop((tasks, server));
    compare(["a viewer's page, by number of players (bytes)"], &[1000, 10_000], 1, bytes_of_a_page)
        .await
}
