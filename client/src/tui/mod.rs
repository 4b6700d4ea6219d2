//! The full-screen front end.

mod board;
mod controls;
mod game;
mod mark;
mod page;
mod picker;
mod practice;
mod terminal;
#[cfg(test)]
mod tests;

use anyhow::Result;
use tokio::time::sleep;
use ttt_protocol::Kind;

use self::controls::Controls;
pub(crate) use self::practice::practise;
use self::terminal::Terminal;
use crate::look::Look;
use crate::output::tell;
use crate::session::{Plan, Session};
use crate::state::State;

pub(crate) async fn play(mut plan: Plan, look: Look) -> Result<()> {
    let mut terminal = None;
    if plan.needs_mark() {
        let Some(mark) = mark::choose(terminal.insert(Terminal::open()?), look).await? else {
            return Ok(());
        };
        plan.request.mark = Some(mark);
    }
    // A server that cannot be reached is reported without a flash of the full screen.
    let mut session = Session::open(plan).await?;
    let outcome = run(terminal.map_or_else(Terminal::open, Ok)?, &mut session, look).await;
    if outcome.is_ok() {
        session.leave().await;
    }
    // The terminal has been given back, so this stays in the scrollback.
    let shown = tell(&session.state.summary(), look);
    outcome.and(shown.map_err(Into::into))
}

async fn run(mut terminal: Terminal, session: &mut Session, look: Look) -> Result<()> {
    let mut controls = Controls::default();
    while session.state.final_table.is_none() {
        let squares = terminal.draw(|frame| game::draw(frame, &session.state, &controls, look))?;
        let (tick, was_waiting) =
            (game::next_tick(&session.state), session.state.waiting.is_some());
        tokio::select! {
            input = terminal.input(), if session.takes_input() => if controls.handle(input?, session, &squares) {
                return Ok(());
            },
            news = session.next() => {
                news?;
                if !session.state.is_playing() {
                    controls.forget_game();
                } else if was_waiting && faces_a_person(&session.state) {
                    terminal.ring_bell()?;
                }
            }
            () = sleep(tick.unwrap_or_default()), if tick.is_some() => {}
        }
    }
    Ok(())
}

fn faces_a_person(state: &State) -> bool {
    state
        .snapshot()
        .is_some_and(|shown| shown.seats.iter().all(|seat| !matches!(seat.kind, Kind::Ai(_))))
}
