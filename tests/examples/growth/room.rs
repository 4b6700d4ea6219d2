//! What the instructor's commands for the whole room cost, and what an open console does.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;
use ttt_protocol::{Announcement, ClientMessage, Level, Opponent, Request, ServerMessage};
use ttt_tests::{Home, Player, Server, Window};

use crate::bystander;
use crate::lobby::{cpu_for_a_move, enter_lobby, start_playing};
use crate::measure::{compare, cpu_us};

/// Each of them is in a game against the AI.
async fn fill(server: &Server, size: usize) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for number in 0..size {
        players.push(enter_lobby(server.address, &format!("player {number}"), true).await?);
    }
    for player in &mut players {
        let request =
            Request { opponent: Opponent::Ai, level: Level::Random, ..Request::default() };
        player.send(&ClientMessage::Seek(request)).await?;
    }
    until_all(players, |message| matches!(message, ServerMessage::Match(_))).await
}

async fn until_all(players: Vec<Player>, is_it: fn(&ServerMessage) -> bool) -> Result<Vec<Player>> {
    let wait = |mut player: Player| async move {
        while !is_it(&player.next().await?) {}
        anyhow::Ok(player)
    };
    players.into_iter().map(wait).collect::<JoinSet<_>>().join_all().await.into_iter().collect()
}

type Command = (&'static str, fn(&ServerMessage) -> bool);

const COMMANDS: [Command; 4] = [
    ("say hello", |message| matches!(message, ServerMessage::Announcement(Announcement::Said(_)))),
    ("pause", |message| matches!(message, ServerMessage::Announcement(Announcement::Paused(_)))),
    ("resume", |message| matches!(message, ServerMessage::Announcement(Announcement::Resumed))),
    ("pair", |message| matches!(message, ServerMessage::Match(_))),
];

async fn run_command(
    server: &Server,
    players: Vec<Player>,
    (words, is_it): Command,
) -> Result<Vec<Player>> {
    let mut command = server.home.start(&format!("ttt-server {words}"));
    let players = until_all(players, is_it).await?;
    spawn_blocking(move || command.status()).await?;
    Ok(players)
}

async fn cpu_of_each(size: usize) -> Result<[f64; 4]> {
    let server = Server::start("");
    let mut players = fill(&server, size).await?;
    let mut costs = [0.0; 4];
    for (cost, command) in costs.iter_mut().zip(COMMANDS) {
        let before = cpu_us(server.process.id());
        players = run_command(&server, players, command).await?;
        *cost = (cpu_us(server.process.id()) - before) / 1000.0;
    }
    Ok(costs)
}

/// No move is played in a pause, so this bystander looks at the lobby's list instead.
async fn wait_beside_each() -> Result<()> {
    let server = Server::start("");
    let mut players = fill(&server, 2000).await?;
    bystander::print_heading();
    for command in COMMANDS {
        let load = async {
            sleep(Duration::from_millis(100)).await;
            players = run_command(&server, std::mem::take(&mut players), command).await?;
            Ok(())
        };
        bystander::measure_with(
            bystander::look_beside,
            &format!("{} for 2,000", command.0),
            &server,
            load,
        )
        .await?;
    }
    Ok(())
}

async fn cpu_with_console(consoles: usize) -> Result<[f64; 1]> {
    let home = Home::default();
    let flag = if consoles == 0 { "--plain" } else { "" };
    let mut window = Window::open(&home, &format!("ttt-server --listen 127.0.0.1:0 {flag}"));
    window.expect("ttt join ");
    let screen = window.screen().contents();
    let address: SocketAddr = screen
        .split("ttt join ")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next())
        .context("no address")?
        .parse()?;
    let mut tasks = JoinSet::new();
    let moves = start_playing(address, 200, &mut tasks).await?;
    let server = window.id();
    let read_terminal = async {
        loop {
            window.screen();
            sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        cost = cpu_for_a_move(server, &moves) => Ok([cost]),
        never = read_terminal => never,
    }
}

pub(crate) async fn run() -> Result<()> {
    wait_beside_each().await?;
    let labels = ["CPU of say, by players (ms)", "of pause", "of resume", "of pair"];
    compare(labels, &[1000, 10_000], 3, cpu_of_each).await?;
    compare(["CPU for a move, by open consoles (µs)"], &[0, 1], 5, cpu_with_console).await
}
