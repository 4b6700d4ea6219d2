//! The log. It goes to standard error, and its latest lines are kept for the console.

use std::collections::VecDeque;
use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{filter::Targets, prelude::*};

const QUEUED_LINES: usize = 16_384;
const KEPT_LINES: usize = 10;
const KEPT_WARNINGS: usize = 100;
const PAUSE: Duration = Duration::from_millis(10);

/// What the log's thread shares with the console.
#[derive(Clone, Default)]
pub(super) struct Log(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    latest: VecDeque<Vec<u8>>,
    is_terminal_taken: bool,
    /// The first warnings that the console kept off the terminal.
    hidden_warnings: Vec<Vec<u8>>,
}

impl Log {
    /// Lines are written by a thread of their own, and dropped if it falls far behind: a terminal
    /// that is stuck must not hold up the games.
    pub(super) fn start() -> (Log, WorkerGuard) {
        let log = Log::default();
        let is_terminal = io::stderr().is_terminal();
        let writer = Writer { log: log.clone(), stderr: BufWriter::new(io::stderr()), is_terminal };
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(writer);
        let asked = std::env::var("RUST_LOG").ok().filter(|text| !text.is_empty());
        let filter = asked.and_then(|text| text.parse().ok());
        // On Windows this also turns the escape codes on.
        let is_capable = anstream::stderr().current_choice() == anstream::ColorChoice::AlwaysAnsi;
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(writer)
            .with_ansi(is_capable && is_terminal);
        tracing_subscriber::registry()
            .with(filter.unwrap_or_else(|| Targets::new().with_default(Level::INFO)))
            .with(lines.with_target(false).log_internal_errors(false))
            .init();
        (log, guard)
    }

    /// Oldest first, and without colour.
    pub(super) fn latest(&self) -> Vec<String> {
        let plain = |line: &Vec<u8>| {
            anstream::adapter::strip_str(String::from_utf8_lossy(line).trim_end()).to_string()
        };
        self.lock().latest.iter().map(plain).collect()
    }

    /// The console shows few lines, and not for long. These must not be lost with it.
    pub(super) fn print_hidden_warnings(&self) {
        let warnings = std::mem::take(&mut self.lock().hidden_warnings);
        let _ = io::stderr().write_all(&warnings.concat());
    }

    /// While the console fills the terminal, nothing is written over it.
    pub(super) fn set_terminal_taken(&self, is_taken: bool) {
        self.lock().is_terminal_taken = is_taken;
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().expect("nothing panics while it holds the log")
    }
}

struct Writer {
    log: Log,
    stderr: BufWriter<Stderr>,
    is_terminal: bool,
}

impl Write for Writer {
    /// Each call brings one whole line.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut shared = self.log.lock();
        shared.latest.push_back(line.to_vec());
        if shared.latest.len() > KEPT_LINES {
            shared.latest.pop_front();
        }
        let is_hidden = shared.is_terminal_taken && self.is_terminal;
        let text = String::from_utf8_lossy(line);
        let is_a_warning = text.contains(" WARN") || text.contains("ERROR");
        if is_hidden && is_a_warning && shared.hidden_warnings.len() < KEPT_WARNINGS {
            shared.hidden_warnings.push(line.to_vec());
        }
        // The write may block, and must not hold the lock while it does.
        drop(shared);
        if !is_hidden {
            self.stderr.write_all(line)?;
        }
        Ok(line.len())
    }

    /// It pauses afterwards, so that a busy server wakes the thread once for many lines.
    fn flush(&mut self) -> io::Result<()> {
        self.stderr.flush()?;
        std::thread::sleep(PAUSE);
        Ok(())
    }
}
