//! Reads a child's output all the time, so that no amount of it can block anything.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::sync::mpsc;
use ttt_protocol::Text;

use crate::text::background::Printer;

const MAX_LINE_BYTES: u64 = 64 * 1024;
const TAIL_LINES: usize = 20;
const TAIL_LINE_BYTES: usize = 300;

/// The last lines of debugging, from both streams.
#[derive(Clone, Default)]
pub(super) struct Tail(Arc<Mutex<VecDeque<Vec<u8>>>>);

impl Tail {
    fn push(&self, line: &[u8]) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == TAIL_LINES {
            lines.pop_front();
        }
        lines.push_back(line[..line.len().min(TAIL_LINE_BYTES)].into());
    }

    pub(super) fn take(&self) -> Vec<String> {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.drain(..).map(|line| printable(&String::from_utf8_lossy(&line))).collect()
    }
}

fn printable(line: &str) -> String {
    Text::from(line.trim_end().replace('\t', "    ")).to_string()
}

/// A runner's message is one line, with U+001F wherever it would break.
pub(super) fn restore_line_breaks(message: &str) -> String {
    message.split('\x1f').map(printable).collect::<Vec<_>>().join("\n")
}

/// Where answers go, and how to know one.
pub(super) struct Answers {
    /// A runner starts its lines with a word that the student's code cannot guess.
    pub prefix: Option<String>,
    pub sender: mpsc::Sender<String>,
}

impl Answers {
    fn accept(&self, line: &[u8]) -> bool {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let answer = match &self.prefix {
            Some(prefix) => line.strip_prefix(prefix.as_bytes()),
            None => line.starts_with(b"move ").then_some(line),
        };
        let Some(answer) = answer else { return false };
        // Answers that nobody asked for are dropped, not stored.
        let _ = self.sender.try_send(String::from_utf8_lossy(answer).trim().into());
        true
    }
}

pub(super) async fn read_output(
    stream: impl AsyncRead + Unpin,
    answers: Option<Answers>,
    tail: Tail,
    echo: Option<Printer>,
) {
    let mut stream = BufReader::new(stream);
    let mut line = Vec::new();
    let mut in_long_line = false;
    while let Ok(1..) = (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await {
        let ended = line.pop_if(|byte| *byte == b'\n').is_some();
        line.pop_if(|byte| *byte == b'\r');
        if !in_long_line && !line.is_empty() {
            let answered = answers.as_ref().is_some_and(|answers| answers.accept(&line));
            // An answer whose line was never ended must be shown after a time-out.
            if !answered || !ended {
                tail.push(&line);
            }
            if !answered && let Some(echo) = &echo {
                let _ = echo.print_line(line.as_slice());
            }
        }
        in_long_line = !ended;
        line.clear();
    }
}
