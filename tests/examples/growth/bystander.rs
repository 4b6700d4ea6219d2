//! How long a player's moves take while others load the server in the worst ways.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use ttt_protocol::{ClientMessage, Join, LobbyJoin, Opponent, ServerMessage};
use ttt_tests::{Player, Raw, Server};

use crate::measure::memory_kib;
use crate::tournament::{compete, enter};

const TIME_UNDER_LOAD: Duration = Duration::from_secs(5);
const TIME_TO_THINK: Duration = Duration::from_millis(2);
/// The server delays a Look that comes sooner after the last.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// Plays the AI until `done`, and returns how long each move took.
fn play_beside(address: SocketAddr, done: &AtomicBool) -> Vec<Duration> {
    // A server without a password ignores this one.
    let join =
        Join { password: "owl".parse().ok(), ..Raw::join_message("bystander", Opponent::Ai) };
    let mut bystander = Raw::open_with(address, Raw::GREETING);
    bystander.send(&ClientMessage::Join(join));
    let mut shown = bystander.snapshot();
    let mut waits = Vec::new();
    while !done.load(Ordering::Relaxed) {
        if shown.turn().is_none() {
            bystander.send(&ClientMessage::Again);
        } else if shown.turn() == shown.you {
            std::thread::sleep(TIME_TO_THINK);
            let square = shown.game.board().empty_squares().next().unwrap();
            let sent = Instant::now();
            bystander.send(&ClientMessage::Move {
                match_id: shown.id,
                ply: shown.game.ply(),
                square,
            });
            shown = bystander.snapshot();
            waits.push(sent.elapsed());
            continue;
        }
        shown = bystander.snapshot();
    }
    waits
}

/// Asks for the lobby's list until `done`, as a program so that nobody pairs it.
pub(crate) fn look_beside(address: SocketAddr, done: &AtomicBool) -> Vec<Duration> {
    let join = Join { program: true, ..Raw::join_message("bystander", Opponent::Ai) };
    let mut bystander = Raw::open_with(address, Raw::GREETING);
    bystander.send(&ClientMessage::JoinLobby(LobbyJoin {
        join,
        shows_list: false,
        wants_game: false,
        challenge: None,
    }));
    let mut waits = Vec::new();
    while !done.load(Ordering::Relaxed) {
        std::thread::sleep(TIME_BETWEEN_LOOKS);
        let sent = Instant::now();
        bystander.send(&ClientMessage::Look { part: "".into(), skip: 0 });
        bystander.until(|message| matches!(message, ServerMessage::Lobby(_)).then_some(()));
        waits.push(sent.elapsed());
    }
    waits
}

/// The server is already prepared when `load` starts.
pub(crate) async fn measure(
    case: &str,
    server: &Server,
    load: impl Future<Output = Result<()>>,
) -> Result<()> {
    measure_with(play_beside, case, server, load).await
}

pub(crate) async fn measure_with(
    bystand: fn(SocketAddr, &AtomicBool) -> Vec<Duration>,
    case: &str,
    server: &Server,
    load: impl Future<Output = Result<()>>,
) -> Result<()> {
    let (address, done) = (server.address, Arc::new(AtomicBool::new(false)));
    let stop = done.clone();
    let bystander = tokio::task::spawn_blocking(move || bystand(address, &stop));
    let outcome = load.await;
    done.store(true, Ordering::Relaxed);
    let mut waits = bystander.await?;
    waits.sort();
    let [median, worst] =
        [waits.len() / 2, waits.len() - 1].map(|at| waits[at].as_secs_f64() * 1e3);
    let memory = memory_kib(server.process.id(), "VmHWM").context("the server exited")? / 1024.0;
    println!("{case:<44}{median:>12.2}{worst:>12.1}{memory:>14.1}");
    outcome
}

pub(crate) async fn for_a_while(load: impl Future<Output = Result<()>>) -> Result<()> {
    timeout(TIME_UNDER_LOAD, load).await.unwrap_or(Ok(()))
}

async fn rejoin_a_finished_tournament() -> Result<()> {
    let server = Server::start("");
    server.home.output("ttt-server tournament open cup --games 20");
    let players: JoinSet<_> = enter(&server, 30).await?.into_iter().map(compete).collect();
    server.home.output("ttt-server tournament start cup");
    players.join_all().await.into_iter().collect::<Result<()>>()?;
    let rejoin = async {
        loop {
            let mut player =
                Player::join(server.address, "p0", Opponent::Room("cup".parse()?)).await?;
            while !matches!(
                player.next().await?,
                ServerMessage::Table { .. } | ServerMessage::Waiting { .. }
            ) {}
        }
    };
    measure("one rejoins a finished tournament in a loop", &server, for_a_while(rejoin)).await
}

async fn play_a_knockout() -> Result<()> {
    let server = Server::start("");
    server.home.output("ttt-server tournament open cup --knockout");
    let players: JoinSet<_> = enter(&server, 1000).await?.into_iter().map(compete).collect();
    measure("1,000 programs play a knockout", &server, async {
        let mut start = server.home.start("ttt-server tournament start cup");
        players.join_all().await.into_iter().collect::<Result<()>>()?;
        ensure!(start.status() == 0, "it did not start");
        Ok(())
    })
    .await
}

async fn follow_one_player() -> Result<()> {
    let server = Server::start("");
    let mut audience = JoinSet::new();
    for _ in 0..600 {
        let follow = Some("star".parse()?);
        let watch = ClientMessage::Watch { name: "watcher".parse()?, password: None, follow };
        let mut watcher = Player::connect(server.address, &watch).await?;
        audience.spawn(async move { watcher.idle().await });
    }
    let mut star = Player::join(server.address, "star", Opponent::Ai).await?;
    let play = async {
        loop {
            let shown = star.snapshot().await?;
            sleep(TIME_TO_THINK).await;
            match shown.turn() {
                None => star.send(&ClientMessage::Again).await?,
                turn if turn == shown.you => _ = star.play(shown.id, &shown.game).await?,
                Some(_) => {}
            }
        }
    };
    measure("600 watchers follow one player", &server, for_a_while(play)).await?;
    ensure!(audience.try_join_next().is_none(), "a watcher was dropped");
    Ok(())
}

async fn rejoin_many_times_at_once() -> Result<()> {
    let server = Server::start("");
    let mut opponent = Player::join(server.address, "opponent", Opponent::Human).await?;
    let rejoin = async {
        loop {
            let joins = (0..70).map(|_| Player::join(server.address, "eager", Opponent::Human));
            let _connections = joins.collect::<JoinSet<_>>().join_all().await;
            sleep(Duration::from_millis(100)).await;
        }
    };
    let load = async {
        tokio::select! {
            error = opponent.idle() => Err(error.context("the opponent was dropped")),
            outcome = for_a_while(rejoin) => outcome,
        }
    };
    measure("one rejoins 70 times at once", &server, load).await
}

pub(crate) fn print_heading() {
    println!("{:<44}{:>12}{:>12}{:>14}", "load", "median (ms)", "worst (ms)", "memory (MiB)");
}

pub(crate) async fn run() -> Result<()> {
    print_heading();
    measure("none", &Server::start(""), for_a_while(std::future::pending())).await?;
    for _ in 0..5 {
        play_a_knockout().await?;
    }
    rejoin_a_finished_tournament().await?;
    follow_one_player().await?;
    rejoin_many_times_at_once().await
}
