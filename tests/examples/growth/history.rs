//! A term's worth of finished matches, made by copying one real one.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ttt_tests::Server;

use crate::measure::{compare, memory_kib};

const COLUMNS: &str = "started, x, x_kind, x_key, x_wins, o, o_kind, o_key, o_wins, ties, size, win, \
                       first, rematch_first";

pub(crate) async fn run() -> Result<()> {
    let labels = [
        "start-up (ms)",
        "the server's memory (KiB)",
        "peak memory of results (KiB)",
        "results: time a match (µs)",
    ];
    compare(labels, &[100_000, 1_000_000], 3, async |matches| {
        let mut server = Server::start("");
        server.assert_playable();
        server.process.kill();
        let copy = format!(
            "WITH RECURSIVE copies(n) AS (VALUES (2) UNION ALL SELECT n + 1 FROM copies WHERE n < {matches})
             INSERT INTO matches ({COLUMNS}) SELECT {COLUMNS} FROM copies, matches WHERE id = 1;
             INSERT INTO endings SELECT matches.id, moves, winner, reason
             FROM matches, (SELECT * FROM endings LIMIT 1) WHERE matches.id > 1"
        );
        rusqlite::Connection::open(server.data().join("ttt.db"))?.execute_batch(&copy)?;
        let start = Instant::now();
        server.restart();
        let start_up = start.elapsed().as_secs_f64() * 1e3;

        let start = Instant::now();
        let mut results =
            server.home.command("ttt-server results").stdout(Stdio::piped()).spawn()?;
        let (mut lines, mut peak) = (0, None);
        for _ in BufReader::new(results.stdout.take().context("no output")?).lines() {
            if lines % 1000 == 0 {
                peak = memory_kib(results.id(), "VmHWM").or(peak);
            }
            lines += 1;
        }
        ensure!(results.wait()?.success() && lines == matches + 1, "results printed {lines} lines");
        let resident = memory_kib(server.process.id(), "VmRSS").context("the server exited")?;
        Ok([
            start_up,
            resident,
            peak.context("no sample")?,
            start.elapsed().as_secs_f64() * 1e6 / matches as f64,
        ])
    })
    .await
}
