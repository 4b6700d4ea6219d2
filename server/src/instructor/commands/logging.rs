//! The log, on standard error.

use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::time::Duration;

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{filter::Targets, prelude::*};

const QUEUED_LOG_LINES: usize = 16_384;
const PAUSE: Duration = Duration::from_millis(10);

/// Logs are written by a thread of their own, and dropped if it falls far behind: a paused
/// terminal must not pause the games.
pub(super) fn start() -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(QUEUED_LOG_LINES)
        .finish(PausingWriter(BufWriter::new(io::stderr())));
    let asked = std::env::var("RUST_LOG").ok().filter(|text| !text.is_empty());
    let filter = asked.and_then(|text| text.parse().ok());
    // On Windows this also turns the escape codes on.
    let is_capable = anstream::stderr().current_choice() == anstream::ColorChoice::AlwaysAnsi;
    let colour = is_capable && io::stderr().is_terminal();
    let lines =
        tracing_subscriber::fmt::layer().with_writer(writer).with_ansi(colour).with_target(false);
    tracing_subscriber::registry()
        .with(filter.unwrap_or_else(|| Targets::new().with_default(Level::INFO)))
        .with(lines.log_internal_errors(false))
        .init();
    guard
}

/// Pauses after each flush, so that a busy server wakes the thread once for many lines.
struct PausingWriter(BufWriter<Stderr>);

impl Write for PausingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect(|()| std::thread::sleep(PAUSE))
    }
}
