//! The full-screen front end.

mod board;
mod controls;
mod game;
mod input;
#[cfg(test)]
mod key_tests;
mod lobby;
mod lobby_cursor;
mod mark;
mod page;
mod picker;
mod practice;
mod scene;
mod terminal;
#[cfg(test)]
mod tests;
mod work;

use anyhow::Result;
use tokio::time::sleep;

use self::controls::{AfterInput, Controls};
pub(crate) use self::practice::practise;
use self::terminal::FullScreen;
use crate::game::session::{Session, SessionOptions};
use crate::text::look::Look;
use crate::text::output::print_news;

pub(crate) async fn play(mut options: SessionOptions, look: Look) -> Result<()> {
    let mut terminal = None;
    if options.needs_mark() {
        let Some(mark) = mark::choose(terminal.insert(FullScreen::open()?), look).await? else {
            return Ok(());
        };
        options.request.mark = Some(mark);
    }
    // A server that cannot be reached is reported without a flash of the full screen.
    let mut session = Session::open(options).await?;
    let outcome =
        show_screens(terminal.map_or_else(FullScreen::open, Ok)?, &mut session, look).await;
    if outcome.is_ok() {
        session.leave().await;
    }
    // The terminal has been restored, so this stays in the scrollback.
    let shown = print_news(&session.screen.summary(), look);
    outcome.and(shown.map_err(Into::into))
}

/// The whole screen is drawn anew after every key and every message. Nothing remembers what was
/// drawn before, so nothing can be left over from it.
async fn show_screens(mut terminal: FullScreen, session: &mut Session, look: Look) -> Result<()> {
    let mut controls = Controls::default();
    loop {
        controls.note_screen(&session.screen);
        if let Some(work) = session.work() {
            controls.reading.note_work(work);
        }
        let view = session.view();
        let targets = terminal.draw(|frame| {
            scene::draw(frame, &session.screen, &view, session.work(), &controls, look)
        })?;
        if let Some(targets) = &targets {
            controls.note_buttons(&targets.buttons);
        }
        let tick = view.next_change();
        let is_working = session.screen.has_work() && !session.screen.is_playing();
        let was_waiting = session.screen.is_waiting() || session.screen.challenge().is_some();
        let invitations = session.screen.invitations().len();
        tokio::select! {
            input = terminal.next_input(), if session.takes_input() => {
                if controls.handle_input(&input?, session, targets.as_ref()) == AfterInput::Leave {
                    return Ok(());
                }
            }
            news = session.next_news() => {
                news?;
                let has_found_person = was_waiting && session.screen.is_playing_a_person();
                let is_called_away = is_working && session.screen.is_playing();
                if has_found_person || is_called_away || session.screen.invitations().len() > invitations {
                    terminal.ring_bell()?;
                }
            }
            () = sleep(tick.unwrap_or_default()), if tick.is_some() => {}
        }
    }
}
