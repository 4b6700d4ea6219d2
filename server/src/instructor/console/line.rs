//! The console's line: its history, its completion, and what it runs.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use crate::instructor::commands;
use crate::instructor::commands::args::{Action, Args, Command};

/// The commands that the console takes.
pub(super) const WORDS: [&str; 11] = [
    "helped",
    "programs",
    "pair",
    "pause",
    "resume",
    "say",
    "knockout",
    "kick",
    "unban",
    "tournament",
    "help",
];

/// So many of the first are of use only with an assignment.
pub(super) const WORDS_FOR_A_LESSON: usize = 2;

const MAX_CHARS: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error(
    "a line must have fewer than {MAX_CHARS} characters, so that was not taken; Ctrl-C clears the line"
)]
pub(super) struct TooLong;

#[derive(Default)]
pub(super) struct CommandLine {
    pub input: Input,
    /// Oldest first.
    history: Vec<String>,
    /// How many lines back in the history the input is from.
    back: usize,
}

impl CommandLine {
    pub(super) fn is_empty(&self) -> bool {
        self.input.value().is_empty()
    }

    /// A line that has reached the limit may have lost its end, so it must not run.
    pub(super) fn is_too_long(&self) -> bool {
        self.input.value().chars().count() >= MAX_CHARS
    }

    pub(super) fn clear(&mut self) {
        self.go_back(0);
    }

    pub(super) fn edit(&mut self, key: KeyEvent) -> Result<(), TooLong> {
        match key.code {
            KeyCode::Up if self.back < self.history.len() => self.go_back(self.back + 1),
            KeyCode::Down if self.back > 0 => self.go_back(self.back - 1),
            KeyCode::Char(_)
                if self.is_too_long() && !key.modifiers.contains(KeyModifiers::CONTROL) => {}
            _ => _ = self.input.handle_event(&Event::Key(key)),
        }
        if self.is_too_long() { Err(TooLong) } else { Ok(()) }
    }

    /// Pasted text only fills the line. Its line ends become spaces, so nothing in it runs.
    pub(super) fn paste(&mut self, text: &str) -> Result<(), TooLong> {
        let text =
            text.trim_end_matches(['\r', '\n']).replace("\r\n", " ").replace(char::is_control, " ");
        if self.input.value().chars().count() + text.chars().count() >= MAX_CHARS {
            return Err(TooLong);
        }
        for letter in text.chars() {
            self.input.handle(InputRequest::InsertChar(letter));
        }
        Ok(())
    }

    fn go_back(&mut self, back: usize) {
        self.back = back;
        let old = self.history.get(self.history.len() - back);
        self.input = Input::new(old.cloned().unwrap_or_default());
    }

    pub(super) fn submit(&mut self) -> String {
        let typed = self.input.value_and_reset().trim().to_owned();
        if !typed.is_empty() && self.history.last() != Some(&typed) {
            self.history.push(typed.clone());
        }
        self.back = 0;
        typed
    }

    /// Completes the last word as far as its choices agree, and returns them.
    pub(super) fn complete(&mut self, names: &[String]) -> Vec<String> {
        let typed = self.input.value().to_owned();
        let is_in_quotes = typed.matches('"').count() % 2 == 1;
        let start =
            if is_in_quotes { typed.rfind('"') } else { typed.rfind(' ').map(|space| space + 1) };
        let (before, word) = typed.split_at(start.unwrap_or(0));
        let word = word.trim_start_matches('"').to_lowercase();
        let mut choices: Vec<String> = match before.trim() {
            "" => WORDS.map(String::from).into(),
            "tournament" => subcommands_of("tournament"),
            _ => names.to_vec(),
        };
        choices.retain(|choice| choice.to_lowercase().starts_with(&word));
        let completed = match &choices[..] {
            [] => return choices,
            [only] => format!("{} ", quoted(only)),
            [first, ..] => {
                let mut common = first.clone();
                while !choices
                    .iter()
                    .all(|choice| choice.to_lowercase().starts_with(&common.to_lowercase()))
                {
                    common.pop();
                }
                if common.contains(' ') { format!("\"{common}") } else { common }
            }
        };
        self.input = Input::new(format!("{before}{completed}"));
        choices
    }
}

fn quoted(name: &str) -> String {
    if name.contains(char::is_whitespace) || name.starts_with(['"', '\'']) {
        format!("\"{name}\"")
    } else {
        name.into()
    }
}

fn subcommands_of(name: &str) -> Vec<String> {
    let definition = Args::command();
    let subcommands =
        definition.find_subcommand(name).into_iter().flat_map(clap::Command::get_subcommands);
    subcommands.map(|subcommand| subcommand.get_name().into()).collect()
}

/// Runs a line as a shell would run it after `ttt-server`, and returns what that prints.
pub(super) fn run(typed: &str, folder: &Path) -> String {
    let typed = typed.strip_prefix("ttt-server ").unwrap_or(typed).trim();
    let mut printed = Vec::new();
    match run_words(typed, folder, &mut printed) {
        Ok(()) => String::from_utf8_lossy(&printed).into(),
        Err(error) if error.is::<clap::Error>() => error.to_string(),
        Err(error) => format!("error: {error:#}"),
    }
}

fn run_words(typed: &str, folder: &Path, printed: &mut Vec<u8>) -> Result<()> {
    if typed.is_empty() {
        return Ok(());
    }
    if typed == "help" {
        printed.extend(help().bytes());
        return Ok(());
    }
    if ["stop", "quit", "exit"].contains(&typed) {
        bail!(
            "Ctrl-C ends this console, and the server too if it was started here. Otherwise stop the \
             server with: pkill ttt-server. To end a tournament, type tournament stop and its name"
        );
    }
    let words = split(typed)?;
    if words.iter().take_while(|word| *word != "--").any(|word| word.starts_with("--data")) {
        bail!("this console is for one server; for another, use a shell");
    }
    let words = ["ttt-server".to_owned()].into_iter().chain(words);
    match Args::from_words(words.map(OsString::from))?.action {
        Some(Action::Command(command @ (Command::Room(_) | Command::Tournament { .. }))) => {
            commands::run(command, folder, printed)
        }
        Some(Action::Command(Command::Status { .. }) | Action::Console) => {
            bail!("the status is on this screen already, and keeps itself up to date")
        }
        _ => bail!("that is for a shell; in another terminal, run: ttt-server {typed}"),
    }
}

/// A message is taken as it is, so that `say Don't move` needs no quotation marks.
fn split(typed: &str) -> Result<Vec<String>> {
    let words = split_words(typed);
    if let Some((first @ ("say" | "pause"), message)) = typed.split_once(' ') {
        let message = message.trim();
        let is_quoted = message.starts_with(['"', '\''])
            && words.as_ref().is_some_and(|words| words.len() == 2);
        if !is_quoted && !["--help", "-h"].contains(&message) {
            return Ok(vec![first.into(), "--".into(), message.into()]);
        }
    }
    words.context("a quotation mark is not closed; write a name such as \"Bob Lee\"")
}

/// Quotation marks count only around a whole word. So `O'Hara` needs no quoting.
fn split_words(typed: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut rest = typed.trim_start();
    while let Some(first) = rest.chars().next() {
        let (word, after) = match first {
            // With no second one, an apostrophe is a name's first letter.
            '"' | '\'' if first == '"' || rest[1..].contains('\'') => {
                let inside = &rest[1..];
                let ends_the_word = |&(at, _): &(usize, &str)| {
                    inside[at + 1..].chars().next().is_none_or(char::is_whitespace)
                };
                let (end, _) = inside.match_indices(first).find(ends_the_word)?;
                (&inside[..end], &inside[end + 1..])
            }
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    Some(words)
}

/// A line for each command, from its own definition.
fn help() -> String {
    let definition = Args::command();
    let mut text = String::new();
    for command in WORDS.iter().filter_map(|word| definition.find_subcommand(word)) {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        text += &format!("{:<12}{about}\n", command.get_name());
    }
    text + "For more, type help and the command. Up brings back an earlier line."
}
