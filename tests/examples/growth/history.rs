//! A term's worth of finished matches, made by copying one real one.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ttt_tests::Server;

use crate::measure::{compare, memory_kib};

const COLUMNS: &str =
    "started, x, x_kind, x_key, x_wins, o, o_kind, o_key, o_wins, ties, size, win, first";

/// The peak memory of a command in KiB, and its time in seconds.
fn run_command(server: &Server, command: &str) -> Result<(f64, f64)> {
    let (start, mut peak) = (Instant::now(), 0.0);
    let mut child = server.home.command(command).stdout(Stdio::null()).spawn()?;
    while let Some(memory) = memory_kib(child.id(), "VmHWM") {
        peak = memory;
        std::thread::sleep(Duration::from_millis(1));
    }
    ensure!(child.wait()?.success(), "{command} failed");
    Ok((peak, start.elapsed().as_secs_f64()))
}

pub(crate) async fn run() -> Result<()> {
    let labels = [
        "start-up (ms)",
        "the server's memory (KiB)",
        "results: time a match (µs)",
        "peak memory of results --since (KiB)",
        "peak memory of attendance (KiB)",
        "peak memory of tournament list (KiB)",
    ];
    compare(labels, &[100_000, 1_000_000], 3, async |matches| {
        let mut server = Server::start("");
        server.assert_playable();
        server.home.output("ttt-server tournament open cup");
        server.process.kill();
        let copy = format!(
            "UPDATE tournaments SET phase = 'finished';
             WITH RECURSIVE copies(n) AS (VALUES (2) UNION ALL SELECT n + 1 FROM copies WHERE n < {matches})
             INSERT INTO matches ({COLUMNS}, tournament) SELECT {COLUMNS}, 1 FROM copies, matches WHERE id = 1;
             INSERT INTO endings SELECT matches.id, moves, winner, reason
             FROM matches, (SELECT * FROM endings LIMIT 1) WHERE matches.id > 1"
        );
        rusqlite::Connection::open(server.data().join("ttt.db"))?.execute_batch(&copy)?;
        let start = Instant::now();
        server.restart();
        let start_up = start.elapsed().as_secs_f64() * 1e3;

        ensure!(server.json("attendance")[0]["games"] == matches, "not every match was counted");
        let (results, seconds) = run_command(&server, "ttt-server results --since 1h")?;
        let (attendance, _) = run_command(&server, "ttt-server attendance")?;
        let (list, _) = run_command(&server, "ttt-server tournament list")?;
        let resident = memory_kib(server.process.id(), "VmRSS").context("the server exited")?;
        Ok([start_up, resident, seconds * 1e6 / matches as f64, results, attendance, list])
    })
    .await
}
