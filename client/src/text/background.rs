//! Output that is written by a thread of its own, so that a reader who pauses stops no game.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::mpsc;

/// Lines beyond this are dropped until the reader catches up.
const MAX_UNWRITTEN_BYTES: usize = 16 * 1024 * 1024;

#[derive(Clone)]
pub(crate) struct Printer {
    lines: mpsc::UnboundedSender<Vec<u8>>,
    unwritten: Arc<AtomicUsize>,
}

impl Printer {
    pub(crate) fn to(mut stream: impl Write + Send + 'static) -> Printer {
        let (lines, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        let printer = Printer { lines, unwritten: Arc::default() };
        let unwritten = printer.unwritten.clone();
        std::thread::spawn(move || {
            while let Some(line) = queue.blocking_recv()
                && stream.write_all(&line).is_ok()
            {
                unwritten.fetch_sub(line.len(), Ordering::SeqCst);
            }
        });
        printer
    }

    /// Fails once the stream has been closed.
    pub(crate) fn print_line(&self, line: impl Into<Vec<u8>>) -> io::Result<()> {
        if self.unwritten.load(Ordering::SeqCst) > MAX_UNWRITTEN_BYTES {
            return Ok(());
        }
        let mut line = line.into();
        line.push(b'\n');
        self.unwritten.fetch_add(line.len(), Ordering::SeqCst);
        self.lines.send(line).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    pub(crate) async fn flush(&self) {
        while self.unwritten.load(Ordering::SeqCst) > 0 && !self.lines.is_closed() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
