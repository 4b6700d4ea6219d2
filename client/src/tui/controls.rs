//! What each key and click does on the game's screen.

use ratatui::crossterm::event::KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};

use super::picker::{Picker, Squares};
use super::terminal::Input::{self, Key};
use crate::input::{BadMove, means_help, means_quit};
use crate::session::Session;
use crate::state::Prompt;

#[derive(Default)]
pub(super) struct Controls {
    pub picker: Picker,
    /// While the player is being asked whether to resign, what they have typed since.
    pub leaving: Option<String>,
}

impl Controls {
    /// Acts on an input, and tells whether the player is leaving.
    pub(super) fn handle(
        &mut self,
        input: Input,
        session: &mut Session,
        squares: &Squares,
    ) -> bool {
        let state = &session.state;
        let asked_again = state.prompt() == Some(Prompt::Again);
        match (input, &mut self.leaving) {
            (Input::Interrupt, _) | (Key(Char('y')), Some(_)) => return true,
            (Key(Char('n') | Esc) | Input::Click(_), Some(_)) => self.leaving = None,
            // Typing the whole of "quit" is answer enough.
            (Key(Enter), Some(typed)) => return typed.len() > 1 && means_quit(typed),
            (Key(Char(letter)), Some(typed)) if typed.len() < 5 => typed.push(letter),
            (_, Some(_)) => {}
            _ if self.picker.means_leave(input) && !state.is_playing() => return true,
            _ if self.picker.means_leave(input) => self.leaving = Some("q".into()),
            (Key(Char('n')), _) if asked_again => return true,
            (Key(Char('y' | 'r')), _) if asked_again => session.again(),
            (Key(key @ (Left | Up | Right | Down)), _) if state.is_watching() => {
                session.switch(matches!(key, Right | Down))
            }
            _ if state.is_playing() => self.pick(input, session, squares),
            _ => {}
        }
        false
    }

    fn pick(&mut self, input: Input, session: &mut Session, squares: &Squares) {
        let shape = session.state.shape();
        let wants_help = means_help(&self.picker.typed);
        let refusal = match self.picker.pick(input, shape, squares) {
            None => return,
            Some(Err(BadMove::NotAMove)) if wants_help => {
                let help = format!(
                    "Type a row and a column from 0, or a position from 1 to {}, then Enter.",
                    shape.area()
                );
                return session.state.remark = Some(help);
            }
            Some(_) if session.state.prompt() != Some(Prompt::Move) => {
                session.state.why_no_move().into()
            }
            Some(Err(unreadable)) => unreadable.to_string(),
            Some(Ok(square)) => match session.play(square) {
                Ok(()) => return,
                Err(illegal) => illegal.to_string(),
            },
        };
        session.state.remark = Some(format!("Sorry, {refusal}."));
    }

    /// Half a move must not linger into the next game, nor a question about a game that is over.
    pub(super) fn forget_game(&mut self) {
        self.picker.typed.clear();
        self.leaving = None;
    }
}
