//! What each key and click does for a player or a watcher.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};
use ratatui::layout::Rect;
use tokio::time::Instant;
use ttt_screen::typed::{Keyword, keyword_in};
use ttt_screen::{Choice, INPUT_PAUSE, LobbyView, Prompt, Row, Screen};

use super::input::Input::{self, Key};
use super::lobby::Buttons;
use super::lobby_cursor::Cursor;
use super::picker::{Pick, Picker, Squares};
use super::work::Reading;
use crate::game::input_pause::InputPause;
use crate::game::session::Session;

/// An Enter this soon after `y` finishes that answer, and is not a move.
const TIME_TO_FINISH_A_WORD: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AfterInput {
    Stay,
    Leave,
}

/// Where the things that can be clicked were last drawn.
#[derive(Default)]
pub(super) struct Targets {
    pub squares: Squares,
    pub buttons: Buttons,
    /// The buttons that answer a challenge.
    pub answers: Buttons,
    /// How far the work can be scrolled.
    pub most_scroll: usize,
}

#[derive(Default)]
pub(super) struct Controls {
    pub picker: Picker,
    pub cursor: Cursor,
    pub reading: Reading,
    /// While the player steps through a finished game, the number of moves shown.
    pub step: Option<usize>,
    /// While the player is being asked whether to leave, what they have typed.
    pub leaving: Option<String>,
    pause: InputPause,
    /// Until the player has pressed something, no key can be left over from an earlier screen.
    has_had_input: bool,
    /// The challenge on the screen. One that has only just come cannot be answered by mistake.
    challenge: Option<Row>,
    challenge_pause: InputPause,
    /// The lobby's buttons as they were last drawn, and when each new one took another's place.
    buttons: Buttons,
    replaced_at: Vec<(Choice, Instant)>,
    /// When a letter of a name was last typed in the lobby.
    typed_at: Option<Instant>,
    /// A move that was begun during the pause is ignored to its end, or to this moment.
    ignore_move_until: Option<Instant>,
    /// `y` acts at once, but the player may go on to type `es` and Enter.
    rest_of_yes: Option<(&'static str, Instant)>,
}

impl Controls {
    /// Half a move must not reach the next game, nor a question about a game that is over.
    pub(super) fn note_screen(&mut self, screen: &Screen) {
        if self.pause.note_screen(screen) {
            if !self.has_had_input && screen.is_playing() {
                self.pause.end();
            }
            self.picker.typed.clear();
            self.leaving = None;
            self.step = None;
            self.cursor = Cursor::default();
        }
        let challenge = screen.challenge_row();
        if challenge.as_ref().map(|row| &row.buttons)
            != self.challenge.as_ref().map(|row| &row.buttons)
        {
            self.challenge_pause.start();
        }
        self.challenge = challenge;
    }

    /// A press of a button that has only just taken another's place was meant for that other one.
    /// The player's own search may move the buttons at once.
    pub(super) fn note_buttons(&mut self, buttons: &Buttons) {
        self.replaced_at.retain(|(_, at)| at.elapsed() < INPUT_PAUSE);
        let is_typing = self.typed_at.is_some_and(|at| at.elapsed() < INPUT_PAUSE);
        for (choice, place) in buttons {
            let is_replaced =
                |(old, old_place): &(Choice, Rect)| old_place.intersects(*place) && old != choice;
            if !is_typing && self.buttons.iter().any(is_replaced) {
                self.replaced_at.push((choice.clone(), Instant::now()));
            }
        }
        self.buttons = buttons.clone();
    }

    fn has_just_come(&self, choice: &Choice) -> bool {
        self.replaced_at.iter().any(|(new, at)| new == choice && at.elapsed() < INPUT_PAUSE)
    }

    /// `targets` is `None` while the window is too small to show anything.
    pub(super) fn handle_input(
        &mut self,
        input: &Input,
        session: &mut Session,
        targets: Option<&Targets>,
    ) -> AfterInput {
        if *input == Input::Interrupt {
            return AfterInput::Leave;
        }
        let Some(targets) = targets else { return AfterInput::Stay };
        if *input == Input::Redraw || self.finishes_yes(input) || self.is_too_early(input) {
            return AfterInput::Stay;
        }
        self.has_had_input = true;
        if let Some(typed) = self.leaving.take() {
            return self.answer_about_leaving(input, typed, session);
        }
        if let Some(answer) = self.answer_to_challenge(input, &targets.answers) {
            if !self.challenge_pause.is_on() {
                choose(answer, session);
            }
        } else if session.screen.is_at_work() {
            self.use_work(input, session, targets.most_scroll);
        } else if let Some(list) = session.screen.lobby_view() {
            self.use_lobby(input, &list, session, &targets.buttons);
        } else {
            return self.use_board(input, session, &targets.squares);
        }
        AfterInput::Stay
    }

    /// Its keys are `+` and `-`, because no move begins with them. Just after a letter, a `-` is
    /// part of a name.
    fn answer_to_challenge(&self, input: &Input, answers: &Buttons) -> Option<Choice> {
        let buttons = &self.challenge.as_ref()?.buttons;
        let is_typing = !self.picker.typed.is_empty();
        let is_in_name = self.typed_at.is_some_and(|at| at.elapsed() < TIME_TO_FINISH_A_WORD);
        match input {
            Key(Char('+')) if !is_typing => buttons[0].choice.clone(),
            Key(Char('-')) if !is_typing && !is_in_name => buttons[1].choice.clone(),
            _ => clicked(input, answers),
        }
    }

    fn use_work(&mut self, input: &Input, session: &mut Session, most_scroll: usize) {
        let has_instructor = session.work().is_some_and(|work| !work.is_at_home);
        let hand = session.screen.work_view().and_then(|work| work.hand_button.choice);
        match input {
            Key(Char('h')) if has_instructor && let Some(hand) = hand => choose(hand, session),
            Key(Char('l')) => choose(Choice::Work(false), session),
            Key(Char('q')) => self.leaving = Some("q".into()),
            Key(key) => self.reading.press(*key, most_scroll),
            _ => {}
        }
    }

    fn use_lobby(
        &mut self,
        input: &Input,
        list: &LobbyView,
        session: &mut Session,
        buttons: &Buttons,
    ) {
        let part = session.screen.part_to_find().to_owned();
        self.typed_at = if matches!(input, Key(Char(_))) { Some(Instant::now()) } else { None };
        // This was meant for a challenge that has just gone.
        if part.is_empty() && matches!(input, Key(Char('+' | '-'))) {
            self.typed_at = None;
            return;
        }
        if part.is_empty() && *input == Key(Esc) && session.screen.has_work() {
            choose(Choice::Work(true), session);
        } else if part.is_empty() && self.picker.keyword_of_key(input) == Some(Keyword::Quit) {
            // It may be the first letter of a name, so it only asks.
            let typed =
                if let Key(Char(letter)) = input { letter.to_string() } else { String::new() };
            self.leaving = Some(typed);
        } else if let Some(choice) =
            clicked(input, buttons).or_else(|| self.cursor.pick(input, list, &part))
        {
            // The cursor follows a person, so Enter on one is never meant for another.
            let is_on_a_person =
                *input == Key(Enter) && matches!(choice, Choice::Challenge(_) | Choice::Watch(_));
            if is_on_a_person || !self.has_just_come(&choice) {
                choose(choice, session);
            }
        } else if session.view().countdown.is_some() {
            // Any use of the lobby stops the countdown to the AI.
            choose(Choice::Find(part), session);
        }
    }

    fn use_board(&mut self, input: &Input, session: &mut Session, squares: &Squares) -> AfterInput {
        let screen = &session.screen;
        let asked_again = screen.prompt() == Some(Prompt::Again);
        let result = screen.snapshot().filter(|shown| shown.ending.is_some());
        match (input, self.picker.keyword_of_key(input)) {
            (Key(Enter | Char(' ')) | Input::Click(_), _)
                if screen.shows_table() && screen.has_lobby() =>
            {
                return leave_screen(session);
            }
            // An Esc can be the first byte of another key, so it never acts alone.
            (Key(Esc), Some(Keyword::Quit)) => self.leaving = Some(String::new()),
            (_, Some(Keyword::Quit)) if !screen.is_playing() => return leave_screen(session),
            (_, Some(Keyword::Quit)) => self.leaving = Some("q".into()),
            (_, Some(Keyword::No)) if asked_again => return leave_screen(session),
            (_, Some(Keyword::Yes)) if asked_again => {
                self.rest_of_yes = Some(("es", Instant::now()));
                session.again();
            }
            (Key(Enter | Char('r')), _) if asked_again && self.picker.typed.is_empty() => {
                session.again()
            }
            (Key(key @ (Left | Right)), _) if let Some(result) = result => {
                let moves = result.game.moves().len();
                let shown = self.step.unwrap_or(moves);
                let next = if *key == Left { shown.saturating_sub(1) } else { shown + 1 };
                self.step = if next < moves { Some(next) } else { None };
            }
            (Key(key @ (Left | Up | Right | Down)), _) if screen.is_watching() => {
                session.switch(matches!(key, Right | Down));
            }
            _ => {
                if let Some(pick) = self.picker.pick(input, screen.shape(), squares) {
                    return carry_out(pick, session);
                }
            }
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
    fn answer_about_leaving(
        &mut self,
        input: &Input,
        mut typed: String,
        session: &mut Session,
    ) -> AfterInput {
        let is_answer = typed.chars().count() <= 1;
        match input {
            Key(Enter) if keyword_in(&typed) == Some(Keyword::Quit) => {
                return leave_screen(session);
            }
            Key(Char(letter)) => match keyword_in(&letter.to_string()) {
                Some(Keyword::Yes) if is_answer => return leave_screen(session),
                Some(Keyword::No) if is_answer => {}
                _ => {
                    typed.push(*letter);
                    // Any other word that starts with q is only text.
                    if "quit".starts_with(&typed) {
                        self.leaving = Some(typed);
                    } else if let Some(list) = session.screen.lobby_view() {
                        self.use_lobby(&Input::Paste(typed), &list, session, &Buttons::new());
                    } else if !session.screen.is_at_work() {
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

fn clicked(input: &Input, buttons: &Buttons) -> Option<Choice> {
    let Input::Click(at) = input else { return None };
    let (choice, _) = buttons.iter().find(|(_, place)| place.contains(*at))?;
    Some(choice.clone())
}

fn choose(choice: Choice, session: &mut Session) {
    if let Err(why) = session.choose(choice) {
        session.screen.set_remark(format!("Sorry, {why}."));
    }
}

/// Leaving a game leads to the lobby. Only leaving that, or a screen that has none, ends the client.
fn leave_screen(session: &mut Session) -> AfterInput {
    let Some(choice) = session.screen.way_out() else { return AfterInput::Leave };
    choose(choice, session);
    AfterInput::Stay
}

fn carry_out(pick: Pick, session: &mut Session) -> AfterInput {
    let asked_again = session.screen.prompt() == Some(Prompt::Again);
    let outcome = match pick {
        Pick::Square(_) if !session.screen.is_playing() => Ok(()),
        Pick::Square(square) => session.send_move(square).map_err(anyhow::Error::from),
        Pick::Line(line) => match keyword_in(&line) {
            Some(Keyword::Quit) => return leave_screen(session),
            Some(Keyword::No) if asked_again => return leave_screen(session),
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
