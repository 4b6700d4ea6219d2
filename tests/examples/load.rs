//! The load generator: `load PORT PLAYERS SECONDS THINK_MS`.
//!
//! It seats the players in pairs on a server on this machine, warms up, prints `ready`, plays for
//! SECONDS and prints one line of JSON. With SECONDS 0 it only seats them. Either way it then
//! keeps its connections until it is killed. It fails on a refusal, a stall or a wrong result.

use std::net::SocketAddr;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use ttt_protocol::{ClientMessage, Mark, Opponent, Snapshot};
use ttt_tests::Player;

const WARM_UP: Duration = Duration::from_secs(3);
const STALL: Duration = Duration::from_secs(30);

/// From sending each move until the opponent has it. `None` outside the measured time.
static LATENCIES: Mutex<Option<Vec<Duration>>> = Mutex::new(None);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Result<Vec<u64>, _> =
        std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[port, players, seconds, think_ms]) = arguments.as_deref() else {
        bail!("usage: load PORT PLAYERS SECONDS THINK_MS");
    };
    ensure!(players >= 2 && players % 2 == 0, "PLAYERS must be even, and at least 2");
    rlimit::increase_nofile_limit(u64::MAX)?;
    let address = SocketAddr::from(([127, 0, 0, 1], u16::try_from(port)?));
    let seating: JoinSet<_> =
        (0..players / 2).map(|number| timeout(STALL, Pair::seat(address, number))).collect();
    let mut matches = JoinSet::new();
    for pair in seating.join_all().await {
        let think = (seconds > 0).then_some(Duration::from_millis(think_ms));
        matches.spawn(pair.context("seating stalled")??.run(think));
    }
    tokio::select! {
        Some(failure) = matches.join_next() => failure?,
        outcome = measure(seconds) => outcome,
    }
}

async fn measure(seconds: u64) -> Result<()> {
    if seconds > 0 {
        sleep(WARM_UP).await;
    }
    println!("ready");
    if seconds > 0 {
        let start = Instant::now();
        *LATENCIES.lock().unwrap() = Some(Vec::new());
        sleep(Duration::from_secs(seconds)).await;
        let mut latencies = LATENCIES
            .lock()
            .unwrap()
            .take()
            .filter(|all| !all.is_empty())
            .context("no move was made")?;
        let (moves, seconds) = (latencies.len(), start.elapsed().as_secs_f64());
        let [p50, p99] =
            [50, 99].map(|rank| latencies.select_nth_unstable(moves * rank / 100).1.as_micros());
        println!(r#"{{"moves":{moves},"seconds":{seconds},"p50_us":{p50},"p99_us":{p99}}}"#);
    }
    std::future::pending().await
}

struct Pair {
    x: Player,
    o: Player,
    /// The match as it should be, by our own application of the rules.
    expected: Snapshot,
}

impl Pair {
    async fn seat(address: SocketAddr, number: u64) -> Result<Pair> {
        // Two generators can share a server.
        let word = format!("{:x}-{number}", std::process::id());
        let join = async |side| {
            Player::join(address, &format!("{side}{word}"), Opponent::Room(word.parse()?)).await
        };
        let (mut a, mut b) = tokio::try_join!(join('a'), join('b'))?;
        let (expected, _) = tokio::try_join!(a.snapshot(), b.snapshot())?;
        let (x, o) = if expected.you == Some(Mark::X) { (a, b) } else { (b, a) };
        Ok(Pair { x, o, expected })
    }

    /// Returns only on failure. With no time to think, it does not play at all.
    async fn run(mut self, think: Option<Duration>) -> Result<()> {
        let Some(think) = think else { return self.pause(Duration::MAX).await };
        // Spreads the matches over one period.
        self.pause(think.mul_f64(rand::random())).await?;
        loop {
            timeout(STALL, self.take_turn()).await.context("a match stalled")??;
            self.pause(think).await?;
        }
    }

    async fn pause(&mut self, length: Duration) -> Result<()> {
        if length.is_zero() {
            return Ok(());
        }
        tokio::select! {
            () = sleep(length) => Ok(()),
            error = self.x.idle() => Err(error),
            error = self.o.idle() => Err(error),
        }
    }

    async fn take_turn(&mut self) -> Result<()> {
        let Snapshot { id, game, .. } = &mut self.expected;
        let (mover, opponent) = if game.turn() == Mark::X {
            (&mut self.x, &mut self.o)
        } else {
            (&mut self.o, &mut self.x)
        };
        let sent = Instant::now();
        let square = mover.play(*id, game).await?;
        let arrived = opponent.snapshot().await?;
        if let Some(latencies) = &mut *LATENCIES.lock().unwrap() {
            latencies.push(sent.elapsed());
        }
        game.play(game.turn(), square)?;
        for shown in [arrived, mover.snapshot().await?] {
            ensure!(
                (shown.id, &shown.game, shown.ending) == (*id, game, game.ending()),
                "expected {game:?}, and got {shown:?}"
            );
        }
        if game.ending().is_some() {
            self.x.send(&ClientMessage::Again).await?;
            self.o.send(&ClientMessage::Again).await?;
            (self.expected, _) = tokio::try_join!(self.x.snapshot(), self.o.snapshot())?;
        }
        Ok(())
    }
}
