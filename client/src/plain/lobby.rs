//! The lobby's words in plain mode. They can be typed at any prompt.

use anyhow::{Result, bail};
use ttt_protocol::{Invitation, Name};
use ttt_screen::{Choice, Screen, is_called};

pub(super) const PROMPT: &str = "Lobby (who, challenge NAME, play or quit): ";
pub(super) const WORK_PROMPT: &str =
    "Save your file, or type hand, who, challenge NAME, play or quit: ";
pub(super) const WORK_HELP: &str =
    "Type hand to ask the instructor for help, and again to lower it.";
pub(super) const HELP: &str = "Type who to see who is here, and challenge NAME to ask one of them \
    for a game. Answer a challenge with accept or decline. With no game, play waits for anyone.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Who,
    Challenge,
    Accept,
    Decline,
    Play,
    Hand,
}

/// The first word of a tidied line, if it is one of the lobby's, and the rest of the line.
pub(super) fn word_in(line: &str) -> Option<(Word, &str)> {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let word = match first {
        "who" => Word::Who,
        "challenge" => Word::Challenge,
        "accept" => Word::Accept,
        "decline" => Word::Decline,
        "play" => Word::Play,
        "hand" => Word::Hand,
        _ => return None,
    };
    Some((word, rest))
}

/// A waiting player has no prompt, but their script may use the lobby all the same.
pub(super) struct Wait {
    is_waiting: bool,
    is_invited: bool,
}

impl Wait {
    pub(super) fn of(screen: &Screen) -> Wait {
        let has_challenge_out = screen.challenge().is_some() && !screen.is_playing();
        let is_waiting = screen.may_choose() && (screen.is_waiting() || has_challenge_out);
        Wait { is_waiting, is_invited: !screen.invitations().is_empty() }
    }

    pub(super) fn takes(&self, line: &str) -> bool {
        match word_in(line) {
            Some((Word::Who | Word::Challenge | Word::Hand, _)) => self.is_waiting,
            Some((Word::Accept | Word::Decline, _)) => self.is_waiting && self.is_invited,
            Some((Word::Play, _)) | None => false,
        }
    }
}

pub(super) fn choice_for(word: Word, rest: &str, screen: &Screen) -> Result<Choice> {
    Ok(match word {
        Word::Who => Choice::Find(String::new()),
        Word::Play | Word::Challenge if !rest.is_empty() => Choice::Challenge(name_in(rest)?),
        Word::Play => Choice::Anyone,
        Word::Hand => Choice::Hand(screen.work_view().is_some_and(|work| work.hand.is_none())),
        Word::Challenge => bail!("add a name, as in: challenge Ada. Type who to see the names"),
        Word::Accept => Choice::Accept(invitation_from(rest, screen)?.id),
        Word::Decline => Choice::Decline(invitation_from(rest, screen)?.id),
    })
}

/// A name with a space may come in quotation marks, as it must in a shell.
fn name_in(text: &str) -> Result<Name> {
    let unquoted = text.strip_prefix(['"', '“']).and_then(|text| text.strip_suffix(['"', '”']));
    Ok(unquoted.unwrap_or(text).parse()?)
}

fn invitation_from<'a>(name: &str, screen: &'a Screen) -> Result<&'a Invitation> {
    let mut found: Vec<&Invitation> = screen.invitations().iter().collect();
    if !name.is_empty() {
        let typed = name_in(name)?;
        let is_exact = |invitation: &&Invitation| invitation.from.folded() == typed.folded();
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        } else {
            found.retain(|invitation| is_called(&invitation.from, &typed));
        }
    }
    match found[..] {
        [only] => Ok(only),
        [] if name.is_empty() => bail!("nobody is waiting for your answer"),
        [] => bail!("{name} is not waiting for your answer"),
        [first, ..] => {
            bail!("several are waiting for your answer; add a name, such as {}", first.from)
        }
    }
}
