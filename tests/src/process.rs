//! A child process, driven through pipes.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};

use crate::{PATIENCE, eventually};

/// Everything that a stream has said, and how far a test has read it.
pub struct Transcript {
    chunks: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
    read: usize,
}

impl Transcript {
    pub fn of(mut stream: impl Read + Send + 'static) -> Transcript {
        let (sender, chunks) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = stream.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Transcript { chunks, bytes: Vec::new(), read: 0 }
    }

    /// Waits for `words`, and returns what came since the last wait, up to their end.
    #[track_caller]
    pub fn expect(&mut self, words: &str) -> String {
        self.expect_any(&[words])
    }

    #[track_caller]
    pub fn expect_any(&mut self, choices: &[&str]) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let unread = &self.bytes[self.read..];
            let end_of = |words: &&str| {
                Some(
                    unread.windows(words.len()).position(|run| run == words.as_bytes())?
                        + words.len(),
                )
            };
            if let Some(end) = choices.iter().filter_map(end_of).min() {
                self.read += end;
                return String::from_utf8_lossy(&unread[..end]).into();
            }
            assert!(self.pull(deadline), "{choices:?} never came. What did:\n{}", self.so_far());
        }
    }

    /// Waits for more. Tells whether any came before the stream ended or the deadline passed.
    pub fn pull(&mut self, deadline: Instant) -> bool {
        let chunk = self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        chunk.map(|chunk| self.bytes.extend(chunk)).is_ok()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn so_far(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    /// Waits for the stream to end, and returns all of it.
    pub fn all(&mut self) -> String {
        let deadline = Instant::now() + PATIENCE;
        while self.pull(deadline) {}
        self.so_far()
    }
}

/// Killed when dropped.
pub struct Process {
    child: Child,
    pub out: Transcript,
    pub errors: Transcript,
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let out = Transcript::of(child.stdout.take().unwrap());
        let errors = Transcript::of(child.stderr.take().unwrap());
        Process { child, out, errors }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) -> String {
        self.out.expect(words)
    }

    pub fn type_line(&mut self, line: impl std::fmt::Display) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Waits for the prompt, then types a move.
    #[track_caller]
    pub fn play(&mut self, position: usize) {
        self.expect("Your move");
        self.type_line(position);
    }

    /// Tries each position in turn until the game is over. Returns what was printed meanwhile.
    #[track_caller]
    pub fn play_out(&mut self) -> String {
        let mut printed = String::new();
        for position in (1..=9).cycle() {
            printed += &self.out.expect_any(&["Your move", "Play again? [y/n] "]);
            if printed.ends_with("[y/n] ") {
                break;
            }
            self.type_line(position);
        }
        printed
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for the exit. The status is -1 if a signal caused it.
    #[track_caller]
    pub fn status(&mut self) -> i32 {
        eventually("the process exited", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code().unwrap_or(-1)
    }

    /// Gives the last of the input, and returns the status and both outputs.
    #[track_caller]
    pub fn finish(mut self, input: &[u8]) -> (i32, String, String) {
        // The program may rightly exit before it has read everything.
        let _ = self.child.stdin.take().unwrap().write_all(input);
        (self.status(), self.out.all(), self.errors.all())
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
