//! Plain mode: lines in and lines out, for pipes and screen readers.

mod console;
mod lines;
mod practice;

use anyhow::{Result, bail};
use ttt_protocol::screen::Prompt;
use ttt_protocol::{Mark, Shape};

use self::console::{Console, Typed};
pub(crate) use self::practice::practise;
use crate::game::input_pause::InputPause;
use crate::game::session::{Session, SessionOptions};
use crate::text::grid;
use crate::text::look::Look;
use crate::text::output::{print_line, print_news};
use crate::text::typed::{Keyword, keyword_in};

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

fn move_prompt(shape: Shape) -> String {
    format!("Your move (row column, or 1-{}): ", shape.area())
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
    while !session.screen.is_finished() {
        pause.note_screen(&session.screen);
        let shape = session.screen.shape();
        let prompt = session.screen.prompt();
        match prompt {
            Some(Prompt::Move) => console.prompt(&move_prompt(shape))?,
            Some(Prompt::Again) => console.prompt("Play again? [y/n] ")?,
            None => console.drop_prompt()?,
        }
        let answer = tokio::select! {
            biased;
            answer = console.answer(), if session.takes_input() => answer?,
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
        let keyword = keyword_in(&text);
        if keyword == Some(Keyword::Help) {
            print_line(&grid::help(shape, look.ascii))?;
        } else if pause.is_on() && !console.piped {
            console.refuse("that came too soon after the change above, so it was ignored")?;
        } else if prompt == Some(Prompt::Again) && keyword == Some(Keyword::Yes) {
            session.again();
        } else if prompt == Some(Prompt::Again) && keyword == Some(Keyword::No) {
            return Ok(false);
        } else if prompt == Some(Prompt::Move) && keyword == Some(Keyword::Yes) && console.piped {
            // News makes us repeat "Play again?", and a script may have answered it twice.
            console.keep_prompt();
        } else if let Err(why) = session.play_typed(&text) {
            console.refuse(why)?;
        }
    }
    Ok(false)
}
