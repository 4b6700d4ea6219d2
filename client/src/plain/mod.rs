//! Plain mode: lines in and lines out, for pipes and screen readers.

mod console;
mod practice;

use anyhow::{Result, bail};
use ttt_protocol::{Mark, Shape};

use self::console::{Answer, Console};
pub(crate) use self::practice::practise;
use crate::grid;
use crate::input::{means_help, parse_move};
use crate::look::Look;
use crate::output::{say, tell};
use crate::session::{Plan, Session};
use crate::state::Prompt;

const INPUT_ENDED: &str = "the input ended before the game did; give a line for every move";

pub(crate) async fn play(mut plan: Plan, look: Look) -> Result<()> {
    let mut console = None;
    if plan.needs_mark() {
        let Some(mark) = choose_mark(console.insert(Console::open()?)).await? else {
            return Ok(());
        };
        plan.request.mark = Some(mark);
    }
    // Until there is a seat to give up, Ctrl-C is left to end the process at once.
    let mut session = Session::open(plan).await?;
    let mut console = console.map_or_else(Console::open, Ok)?;
    let input_ended = converse(&mut session, &mut console, look).await?;
    let abandoned = input_ended && session.state.is_playing();
    tell(&session.leave().await, look)?;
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
            Answer::Text(text) if text == "x" => return Ok(Some(Mark::X)),
            Answer::Text(text) if text == "o" || text == "0" => return Ok(Some(Mark::O)),
            Answer::Text(text) if text.is_empty() => {}
            Answer::Text(_) => console.sorry("that is not a mark: type X or O")?,
            Answer::Quit => return Ok(None),
            Answer::EndOfInput => bail!(INPUT_ENDED),
        }
    }
}

/// Plays until the player leaves. Tells whether that was by running out of input.
async fn converse(session: &mut Session, console: &mut Console, look: Look) -> Result<bool> {
    while session.state.final_table.is_none() {
        let shape = session.state.shape();
        let prompt = session.state.prompt();
        match prompt {
            Some(Prompt::Move) => console.prompt(&move_prompt(shape))?,
            Some(Prompt::Again) => console.prompt("Play again? [y/n] ")?,
            None => console.drop_prompt()?,
        }
        let answer = tokio::select! {
            biased;
            answer = console.answer(), if session.takes_input() => answer?,
            news = session.next() => {
                if !news.as_ref().is_ok_and(Vec::is_empty) {
                    console.drop_prompt()?;
                }
                tell(&news?, look)?;
                continue;
            }
        };
        let Answer::Text(text) = answer else { return Ok(matches!(answer, Answer::EndOfInput)) };
        match (prompt, text.as_str()) {
            (_, "") => {}
            (_, text) if means_help(text) => say(&grid::help(shape, look.ascii))?,
            (Some(Prompt::Again), "y" | "yes") => session.again(),
            (Some(Prompt::Again), "n" | "no") => return Ok(false),
            (Some(Prompt::Again), _) => console.sorry("the game is over: type y or n")?,
            (Some(Prompt::Move), text) => {
                match parse_move(text, shape).map(|square| session.play(square)) {
                    Ok(Ok(())) => {}
                    Ok(Err(illegal)) => console.sorry(illegal)?,
                    Err(unreadable) => console.sorry(unreadable)?,
                }
            }
            (None, _) => console.sorry(session.state.why_no_move())?,
        }
    }
    Ok(false)
}
