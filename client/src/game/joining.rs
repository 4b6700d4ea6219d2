//! Joins a server as a player. A laptop's login is seldom on the class's roster, so a person is asked.
//! So is a student who comes to work, because a login can be shared.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use ttt_protocol::{Name, Request};
use ttt_screen::LobbyWishes;

use crate::net::{Link, Remote};

/// The server's refusals of a name that is not on its roster, or is there twice, both have this word.
const ROSTER: &str = "roster";

/// `remote` is left with the name that was typed, so that it is remembered.
pub(super) async fn join(
    remote: &mut Remote,
    request: Request,
    lobby: Option<LobbyWishes>,
    trace: bool,
) -> Result<Link> {
    let may_ask = remote.name.is_none() && io::stdin().is_terminal() && io::stderr().is_terminal();
    if remote.name.is_none() && lobby.as_ref().is_some_and(|wishes| wishes.is_working) {
        let why = "The instructor sees your progress under your name.".to_owned();
        let answer = tokio::task::spawn_blocking(|| ask_for_name(why)).await??;
        remote.name =
            Some(answer.context("the input ended before a name was given; give one with --name")?);
    }
    loop {
        let mut link = Link::player(remote.clone(), request.clone(), lobby.clone(), trace).await?;
        if !may_ask {
            return Ok(link);
        }
        match link.wait_for_answer().await {
            Ok(()) => return Ok(link),
            Err(refusal) if refusal.to_string().contains(ROSTER) => {
                let why = match remote.name {
                    None => "This class has a roster.".to_owned(),
                    Some(_) => {
                        format!("Sorry, {}.", refusal.to_string().trim_end_matches(" with --name"))
                    }
                };
                // On a thread of its own, so that Ctrl-C works meanwhile.
                let answer = tokio::task::spawn_blocking(|| ask_for_name(why)).await??;
                remote.name = Some(answer.ok_or(refusal)?);
            }
            Err(refusal) => return Err(refusal),
        }
    }
}

/// It is `None` if the input ends.
fn ask_for_name(mut why: String) -> io::Result<Option<Name>> {
    loop {
        write!(io::stderr(), "{why}\nYour full name: ")?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.parse() {
            Ok(name) => return Ok(Some(name)),
            Err(flaw) => why = format!("Sorry, {flaw}."),
        }
    }
}
