//! One running process, which dies with all its descendants when dropped.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, Command};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::output::{Answers, Echo, Tail, read_output};
use crate::system::ProcessTree;

const TIME_TO_READ_THE_REST: Duration = Duration::from_secs(2);

pub(crate) enum Reply {
    Line(String),
    Exited(ExitStatus),
}

pub(crate) struct Child {
    process: tokio::process::Child,
    /// It is `None` once it has been killed.
    tree: Option<ProcessTree>,
    input: ChildStdin,
    lines: mpsc::Receiver<String>,
    readers: JoinSet<()>,
    tail: Tail,
    /// How many questions it has answered.
    pub answers: u32,
    had_extra_answer: bool,
    is_runner: bool,
}

impl Child {
    pub(crate) fn spawn(
        mut command: Command,
        prefix: Option<String>,
        echo: Option<Echo>,
    ) -> io::Result<Child> {
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TTT_"))
        {
            command.env_remove(name);
        }
        command
            .env("PYTHONUNBUFFERED", "1")
            .env("PYTHONUTF8", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut process, tree) = ProcessTree::spawn(&mut command)?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(input), Some(out), Some(errors)) = pipes else {
            unreachable!("all three were piped")
        };
        // A second answer fits too, so that it can be noticed.
        let (sender, lines) = mpsc::channel(2);
        let mut readers = JoinSet::new();
        let tail = Tail::default();
        let is_runner = prefix.is_some();
        readers.spawn(read_output(errors, None, tail.clone(), echo.clone()));
        readers.spawn(read_output(out, Some(Answers { prefix, sender }), tail.clone(), echo));
        Ok(Child {
            tree: Some(tree),
            process,
            input,
            lines,
            readers,
            tail,
            answers: 0,
            had_extra_answer: false,
            is_runner,
        })
    }

    pub(crate) async fn ask(&mut self, question: &str) -> Reply {
        // A second answer to the last question is not an answer to this one.
        while self.answers > 0 && self.lines.try_recv().is_ok() {
            self.had_extra_answer = true;
        }
        // If it has exited, the reply will say so.
        let _ = self.input.write_all(format!("{question}\n").as_bytes()).await;
        let reply = self.reply().await;
        if matches!(reply, Reply::Line(_)) {
            self.answers += 1;
            // A runner prints in one pipe. Any other program's debugging may still be in the second.
            if !self.is_runner {
                tokio::task::yield_now().await;
            }
        }
        reply
    }

    async fn reply(&mut self) -> Reply {
        tokio::select! {
            biased;
            Some(line) = self.lines.recv() => Reply::Line(line),
            status = self.process.wait() => {
                // Its answer may still be in the pipe.
                self.finish().await;
                self.lines.try_recv().map_or(Reply::Exited(status.unwrap_or_default()), Reply::Line)
            }
        }
    }

    pub(crate) async fn has_extra_answer(&mut self, wait: Duration) -> bool {
        if !wait.is_zero() && matches!(timeout(wait, self.lines.recv()).await, Ok(Some(_))) {
            return true;
        }
        self.had_extra_answer || !self.lines.is_empty()
    }

    pub(crate) fn take_output(&self) -> Vec<String> {
        self.tail.take()
    }

    /// Kills it, and returns the last of what it had printed.
    pub(crate) async fn kill_and_take_output(mut self) -> Vec<String> {
        self.finish().await;
        self.take_output()
    }

    async fn finish(&mut self) {
        self.tree = None;
        let _ = timeout(TIME_TO_READ_THE_REST, async {
            while self.readers.join_next().await.is_some() {}
        })
        .await;
    }
}
