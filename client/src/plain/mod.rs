//! Plain mode: lines in and lines out, for pipes and screen readers.

mod console;
mod lines;
mod lobby;
mod practice;

use std::io;

use anyhow::{Result, anyhow, bail};
use ttt_protocol::Mark;
use ttt_screen::typed::{Keyword, keyword_in};
use ttt_screen::{Choice, NoMove, Prompt, Screen};

use self::console::{Console, Typed, move_prompt};
pub(crate) use self::practice::practise;
use crate::game::input_pause::InputPause;
use crate::game::session::{Session, SessionOptions};
use crate::text::grid;
use crate::text::look::Look;
use crate::text::output::{print_line, print_news};

const INPUT_ENDED: &str = "the input ended before the game did; give a line for every move";

pub(crate) async fn play(mut options: SessionOptions, look: Look) -> Result<()> {
    let mut console = None;
    if options.needs_mark() {
        let Some(mark) = choose_mark(console.insert(Console::open()?)).await? else {
            return Ok(());
        };
        options.request.mark = Some(mark);
    }
    // Until there is a seat to give up, Ctrl-C is left to end the process at once.
    let mut session = Session::open(options).await?;
    let mut console = console.map_or_else(Console::open, Ok)?;
    let input_ended = play_until_leaving(&mut session, &mut console, look).await?;
    let abandoned = input_ended && session.screen.is_playing();
    print_news(&session.leave().await, look)?;
    if abandoned {
        bail!(INPUT_ENDED);
    }
    Ok(())
}

async fn choose_mark(console: &mut Console) -> Result<Option<Mark>> {
    loop {
        console.prompt("Player 1, choose X or O: ")?;
        match console.answer().await? {
            Typed::Text(text) if text == "x" => return Ok(Some(Mark::X)),
            Typed::Text(text) if text == "o" || text == "0" => return Ok(Some(Mark::O)),
            Typed::Text(text) if text.is_empty() => {}
            Typed::Text(_) => console.refuse("that is not a mark: type X or O")?,
            Typed::Quit => return Ok(None),
            Typed::EndOfInput => bail!(INPUT_ENDED),
        }
    }
}

/// Plays until the player leaves. Tells whether that was by running out of input.
async fn play_until_leaving(
    session: &mut Session,
    console: &mut Console,
    look: Look,
) -> Result<bool> {
    let mut pause = InputPause::default();
    while !session.screen.is_finished() || session.screen.has_work() {
        let has_work = session.screen.has_work();
        if session.screen.is_finished() && session.screen.may_choose() {
            session.choose(Choice::Lobby)?;
        }
        let is_new_scene = pause.note_screen(&session.screen);
        if is_new_scene && has_work && session.screen.is_playing() {
            console.ring_bell()?;
        }
        let shape = session.screen.shape();
        let prompt = session.screen.prompt();
        match prompt {
            Some(Prompt::Move) => console.prompt(&move_prompt(shape))?,
            Some(Prompt::Again) => console.prompt("Play again? [y/n] ")?,
            Some(Prompt::Lobby) if has_work => console.prompt(lobby::WORK_PROMPT)?,
            Some(Prompt::Lobby) => console.prompt(lobby::PROMPT)?,
            None if session.is_alone() => console.prompt("Save your file, or type quit: ")?,
            None => console.drop_prompt()?,
        }
        let takes_input = session.takes_input();
        let wait = lobby::Wait::of(&session.screen);
        let answer = tokio::select! {
            biased;
            answer = console.answer_or(|line| wait.takes(line)), if takes_input => answer?,
            news = session.next_news() => {
                if !news.as_ref().is_ok_and(Vec::is_empty) {
                    console.drop_prompt()?;
                }
                print_news(&news?, look)?;
                continue;
            }
        };
        let Typed::Text(text) = answer else { return Ok(matches!(answer, Typed::EndOfInput)) };
        if text.is_empty() {
            continue;
        }
        let is_too_soon = pause.is_on() && !console.piped;
        let keyword = keyword_in(&text);
        let outcome = match (prompt, keyword) {
            (_, Some(Keyword::Help)) => Ok(print_help(&session.screen, look)?),
            _ if text == "hand" && session.work().is_some_and(|work| work.is_at_home) => {
                Err(anyhow!("there is no instructor here; a hand needs a server"))
            }
            _ if let Some((word, rest)) = lobby::word_in(&text) => {
                lobby::choice_for(word, rest, &session.screen)
                    .and_then(|choice| Ok(session.choose(choice)?))
            }
            _ if is_too_soon => {
                Err(anyhow!("that came too soon after the change above, so it was ignored"))
            }
            (Some(Prompt::Again), Some(Keyword::No)) if has_work => {
                Ok(session.choose(Choice::Lobby)?)
            }
            (Some(Prompt::Lobby), Some(Keyword::Yes | Keyword::No)) if has_work => Ok(()),
            (Some(Prompt::Again | Prompt::Lobby), Some(Keyword::No)) => return Ok(false),
            (Some(Prompt::Again), Some(Keyword::Yes)) => {
                session.again();
                Ok(())
            }
            (Some(Prompt::Lobby), Some(Keyword::Yes)) => Ok(session.choose(Choice::Anyone)?),
            // News makes us repeat "Play again?", and a script may have answered it twice.
            (Some(Prompt::Move), Some(Keyword::Yes)) if console.piped => {
                console.keep_prompt();
                Ok(())
            }
            _ if session.screen.may_choose()
                && session.screen.may_move() == Err(NoMove::NoGame)
                && prompt != Some(Prompt::Again) =>
            {
                Err(anyhow!("no game is under way: type who, challenge NAME, play or quit"))
            }
            _ => session.play_typed(&text),
        };
        if let Err(why) = outcome {
            console.refuse(why)?;
        }
    }
    Ok(false)
}

fn print_help(screen: &Screen, look: Look) -> io::Result<()> {
    print_line(&grid::help(screen.shape(), look.ascii))?;
    if screen.may_choose() {
        print_line(lobby::HELP)?;
    }
    if screen.has_work() {
        print_line(lobby::WORK_HELP)?;
    }
    Ok(())
}
