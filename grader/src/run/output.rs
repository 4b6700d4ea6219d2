//! Reads a child's output all the time, so that no amount of it can block anything.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::sync::mpsc;
use ttt_protocol::Text;

const MAX_LINE_BYTES: u64 = 64 * 1024;
/// A runner's reply may hold a whole file, or a compiler's messages.
const MAX_RUNNER_LINE_BYTES: u64 = 8 * 1024 * 1024;
const TAIL_LINES: usize = 200;
const TAIL_LINE_BYTES: usize = 1000;
const SHOWN_LINES: usize = 20;
const SHOWN_LINE_CHARS: usize = 300;

/// Gets each line that a program prints.
pub type Echo = Arc<dyn Fn(&[u8]) + Send + Sync>;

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
        lines.drain(..).map(|line| String::from_utf8_lossy(&line).into_owned()).collect()
    }
}

/// The same lines, with nothing in them that could command a terminal.
pub fn printable(text: &str) -> String {
    let safe = |line: &str| Text::from(line.trim_end().replace('\t', "    ")).to_string();
    text.trim_end().lines().map(safe).collect::<Vec<_>>().join("\n")
}

/// The end of what a program printed, for a report.
pub(crate) fn last_lines(printed: &[String]) -> Vec<String> {
    let lines: Vec<&String> = printed.iter().filter(|line| !line.trim().is_empty()).collect();
    let shorten = |line: &&String| printable(line).chars().take(SHOWN_LINE_CHARS).collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(shorten).collect()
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
    echo: Option<Echo>,
) {
    let is_runner = answers.as_ref().is_some_and(|answers| answers.prefix.is_some());
    let longest = if is_runner { MAX_RUNNER_LINE_BYTES } else { MAX_LINE_BYTES };
    let mut stream = BufReader::new(stream);
    let mut line = Vec::new();
    let mut in_long_line = false;
    while let Ok(1..) = (&mut stream).take(longest).read_until(b'\n', &mut line).await {
        let ended = line.pop_if(|byte| *byte == b'\n').is_some();
        line.pop_if(|byte| *byte == b'\r');
        if !in_long_line {
            let answered = answers.as_ref().is_some_and(|answers| answers.accept(&line));
            // An answer whose line was never ended must be shown after a time-out.
            if !answered || !ended {
                tail.push(&line);
            }
            if !answered
                && !line.is_empty()
                && let Some(echo) = &echo
            {
                echo(&line);
            }
        }
        in_long_line = !ended;
        line.clear();
    }
}
