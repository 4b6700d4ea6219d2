//! What each key and click does on the game's screen.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};
use tokio::time::Instant;
use ttt_protocol::screen::{INPUT_PAUSE, Prompt, Screen};

use super::input::Input::{self, Key};
use super::picker::{Choice, Picker, Squares};
use crate::game::input_pause::InputPause;
use crate::game::session::Session;
use crate::text::typed::{Keyword, keyword_in};

/// An Enter this soon after `y` finishes that answer, and is not a move.
const TIME_TO_FINISH_A_WORD: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AfterInput {
    Stay,
    Leave,
}

#[derive(Default)]
pub(super) struct Controls {
    pub picker: Picker,
    /// While the player steps through a finished game, the number of moves shown.
    pub step: Option<usize>,
    /// While the player is being asked whether to leave, what they have typed.
    pub leaving: Option<String>,
    pause: InputPause,
    /// A move that was begun during the pause is ignored to its end, or to this moment.
    ignore_move_until: Option<Instant>,
    /// `y` acts at once, but the player may go on to type `es` and Enter.
    rest_of_yes: Option<(&'static str, Instant)>,
}

impl Controls {
    /// Half a move must not reach the next game, nor a question about a game that is over.
    pub(super) fn note_screen(&mut self, screen: &Screen) {
        if self.pause.note_screen(screen) {
            self.picker.typed.clear();
            self.leaving = None;
            self.step = None;
        }
    }

    /// `squares` is `None` while the window is too small to show anything.
    pub(super) fn handle_input(
        &mut self,
        input: &Input,
        session: &mut Session,
        squares: Option<&Squares>,
    ) -> AfterInput {
        if *input == Input::Interrupt {
            return AfterInput::Leave;
        }
        let Some(squares) = squares else { return AfterInput::Stay };
        if *input == Input::Redraw || self.finishes_yes(input) || self.is_too_early(input) {
            return AfterInput::Stay;
        }
        if let Some(typed) = self.leaving.take() {
            return self.answer_about_leaving(input, typed);
        }
        let screen = &session.screen;
        let asked_again = screen.prompt() == Some(Prompt::Again);
        let moves_of_result =
            screen.snapshot().filter(|it| it.ending.is_some()).map(|it| it.game.moves().len());
        match (input, self.picker.keyword_of_key(input)) {
            // An Esc can be the first byte of another key, so it never acts alone.
            (Key(Esc), Some(Keyword::Quit)) => self.leaving = Some(String::new()),
            (_, Some(Keyword::Quit)) if !screen.is_playing() => return AfterInput::Leave,
            (_, Some(Keyword::Quit)) => self.leaving = Some("q".into()),
            (_, Some(Keyword::No)) if asked_again => return AfterInput::Leave,
            (_, Some(Keyword::Yes)) if asked_again => {
                self.rest_of_yes = Some(("es", Instant::now()));
                session.again();
            }
            (Key(Enter | Char('r')), _) if asked_again && self.picker.typed.is_empty() => {
                session.again()
            }
            (Key(key @ (Left | Right)), _) if let Some(moves) = moves_of_result => {
                let shown = self.step.unwrap_or(moves);
                let next = if *key == Left { shown.saturating_sub(1) } else { shown + 1 };
                self.step = Some(next).filter(|&next| next < moves);
            }
            (Key(key @ (Left | Up | Right | Down)), _) if screen.is_watching() => {
                session.switch(matches!(key, Right | Down));
            }
            _ => match self.picker.pick(input, screen.shape(), squares) {
                Some(choice) => return carry_out(choice, session),
                None => return AfterInput::Stay,
            },
        }
        AfterInput::Stay
    }

    fn finishes_yes(&mut self, input: &Input) -> bool {
        let Some((rest, since)) = self.rest_of_yes.take() else { return false };
        match input {
            Key(Enter) => rest.len() < 2 || since.elapsed() < TIME_TO_FINISH_A_WORD,
            Key(Char(letter)) if rest.starts_with(*letter) => {
                self.rest_of_yes = Some((&rest[1..], since));
                true
            }
            _ => false,
        }
    }

    fn is_too_early(&mut self, input: &Input) -> bool {
        let now = Instant::now();
        let is_in_old_move = self.ignore_move_until.take().is_some_and(|until| now < until);
        if !is_in_old_move && !self.pause.is_on() {
            return false;
        }
        if matches!(input, Key(Char('0'..='9' | ' ' | ','))) {
            self.ignore_move_until = Some(now + INPUT_PAUSE);
        }
        true
    }

    /// Typing the whole of `quit`, or `q` and Enter, is answer enough.
    fn answer_about_leaving(&mut self, input: &Input, mut typed: String) -> AfterInput {
        match input {
            Key(Enter) if keyword_in(&typed) == Some(Keyword::Quit) => return AfterInput::Leave,
            Key(Char(letter)) => match keyword_in(&letter.to_string()) {
                Some(Keyword::Yes) if typed.len() <= 1 => return AfterInput::Leave,
                Some(Keyword::No) => {}
                _ => {
                    typed.push(*letter);
                    // Any other word that starts with q is only text.
                    if "quit".starts_with(&typed) {
                        self.leaving = Some(typed);
                    } else {
                        self.picker.typed = typed;
                    }
                }
            },
            Key(Esc | Left | Right | Up | Down) | Input::Click(_) => {}
            _ => self.leaving = Some(typed),
        }
        AfterInput::Stay
    }
}

fn carry_out(choice: Choice, session: &mut Session) -> AfterInput {
    let asked_again = session.screen.prompt() == Some(Prompt::Again);
    let outcome = match choice {
        Choice::Square(_) if !session.screen.is_playing() => Ok(()),
        Choice::Square(square) => session.send_move(square).map_err(anyhow::Error::from),
        Choice::Line(line) => match keyword_in(&line) {
            Some(Keyword::Quit) => return AfterInput::Leave,
            Some(Keyword::No) if asked_again => return AfterInput::Leave,
            Some(Keyword::Yes) if asked_again => {
                session.again();
                Ok(())
            }
            Some(Keyword::Help) => {
                let area = session.screen.shape().area();
                let help = format!(
                    "Type a row and a column from 0, or a position from 1 to {area}, then Enter."
                );
                session.screen.set_remark(help);
                Ok(())
            }
            _ => session.play_typed(&line),
        },
    };
    if let Err(why) = outcome {
        session.screen.set_remark(format!("Sorry, {why}."));
    }
    AfterInput::Stay
}
