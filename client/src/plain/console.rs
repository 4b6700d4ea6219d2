//! Prompts and answers, on a terminal or through pipes.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use tokio::sync::mpsc;
use ttt_protocol::{Shape, Text};
use ttt_screen::typed::{Keyword, keyword_in, tidy};

use super::lines::{self, InputLine, MAX_LINE_BYTES};
use crate::system::{Signal, Signals, Stopped};
use crate::text::output;

pub(super) fn move_prompt(shape: Shape) -> String {
    format!("Your move (row column, or 1-{}): ", shape.area())
}

pub(super) enum Typed {
    /// A tidied line; empty if there is nothing to do but ask again.
    Text(String),
    Quit,
    EndOfInput,
}

pub(super) struct Console {
    lines: mpsc::Receiver<InputLine>,
    signals: Signals,
    pub piped: bool,
    prompting: bool,
    /// A script's next line, which has been read and must wait for a prompt.
    held: Option<InputLine>,
}

impl Console {
    pub(super) fn open() -> io::Result<Console> {
        let piped = !io::stdin().is_terminal();
        Ok(Console {
            lines: lines::read(),
            signals: Signals::catch()?,
            piped,
            prompting: false,
            held: None,
        })
    }

    /// Shows a prompt, unless one is up already.
    pub(super) fn prompt(&mut self, text: &str) -> io::Result<()> {
        if !self.prompting {
            self.prompting = true;
            io::stdout().write_all(text.as_bytes())?;
        }
        io::stdout().flush()
    }

    /// Goes on waiting for an answer to the last prompt, without showing it again.
    pub(super) fn keep_prompt(&mut self) {
        self.prompting = true;
    }

    /// Ends the prompt's line, so that something else can be printed.
    pub(super) fn drop_prompt(&mut self) -> io::Result<()> {
        if self.prompting {
            self.prompting = false;
            output::print_line("")?;
        }
        Ok(())
    }

    /// A pipe gets none, because it would spoil the start of a line.
    pub(super) fn ring_bell(&self) -> io::Result<()> {
        if io::stdout().is_terminal() { io::stdout().write_all(b"\x07") } else { Ok(()) }
    }

    pub(super) fn refuse(&mut self, why: impl std::fmt::Display) -> io::Result<()> {
        self.drop_prompt()?;
        output::print_line(&format!("Sorry, {why}."))
    }

    /// Safe to cancel.
    pub(super) async fn answer(&mut self) -> Result<Typed> {
        self.answer_or(|_| false).await
    }

    /// A script's lines wait for a prompt, unless they `need_no_prompt`. A person's are heard at
    /// once, so that nothing typed out of turn is played later. Safe to cancel.
    pub(super) async fn answer_or(
        &mut self,
        need_no_prompt: impl Fn(&str) -> bool,
    ) -> Result<Typed> {
        let line = loop {
            let is_due = match &self.held {
                Some(InputLine::Text(text)) if need_no_prompt(&tidy(text)) => true,
                _ => self.prompting || !self.piped,
            };
            if is_due && let Some(line) = self.held.take() {
                break line;
            }
            tokio::select! {
                biased;
                signal = self.signals.next() => {
                    self.drop_prompt()?;
                    return if matches!(signal, Signal::Interrupt) { Ok(Typed::Quit) } else { Err(Stopped.into()) };
                }
                line = self.lines.recv(), if self.held.is_none() => self.held = Some(line.unwrap_or(InputLine::End)),
            }
        };
        let text = match line {
            InputLine::Text(text) => text,
            InputLine::TooLong => {
                self.refuse(format!(
                    "that line is over the limit of {} KiB",
                    MAX_LINE_BYTES / 1024
                ))?;
                return Ok(Typed::Text(String::new()));
            }
            InputLine::End => return Ok(self.drop_prompt().map(|()| Typed::EndOfInput)?),
            InputLine::Lost => return Err(Stopped.into()),
        };
        if self.piped {
            output::print_line(
                &Text::from(text.trim_start_matches('\u{feff}').replace('\t', " ")).to_string(),
            )?;
        } else if !io::stdout().is_terminal() {
            self.drop_prompt()?;
        }
        self.prompting = false;
        let text = tidy(&text);
        Ok(if keyword_in(&text) == Some(Keyword::Quit) { Typed::Quit } else { Typed::Text(text) })
    }
}
