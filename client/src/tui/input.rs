//! Turns the terminal's events into what the player meant.

use std::io;
use std::time::Duration;

use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;

/// Nobody presses two keys this close together, so they are parts of one thing.
const AT_ONCE: Duration = Duration::from_millis(10);

/// Over ssh, one key's bytes can arrive this far apart.
const SLOW_LINK: Duration = Duration::from_millis(250);
const FOR_EVER: Duration = Duration::MAX;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Input {
    Key(KeyCode),
    Click(Position),
    /// It only ever fills the typed line.
    Paste(String),
    /// Ctrl-C.
    Interrupt,
    /// Nothing was asked for, but the screen must be drawn again.
    Redraw,
}

pub(super) enum TerminalEvent {
    Input(Input),
    Repaint,
    Suspend,
    Closed,
}

/// Gives the terminal's next event, or `None` if there is none in that time. Tests have their own.
pub(super) trait Events: FnMut(Duration) -> io::Result<Option<Event>> {}
impl<F: FnMut(Duration) -> io::Result<Option<Event>>> Events for F {}

pub(super) fn from_terminal(wait: Duration) -> io::Result<Option<Event>> {
    if wait == FOR_EVER || event::poll(wait)? { event::read().map(Some) } else { Ok(None) }
}

/// crossterm takes an escape byte that comes alone for the Esc key, and the rest of an arrow's
/// bytes for letters. This puts them together again.
pub(super) struct Reader<E> {
    events: E,
    /// It was read to see what followed another, and is not used yet.
    next: Option<Event>,
    is_after_esc: bool,
}

impl<E: Events> Reader<E> {
    pub(super) fn new(events: E) -> Reader<E> {
        Reader { events, next: None, is_after_esc: false }
    }

    /// Windows reports a key's release too, which means nothing here.
    fn peek(&mut self, wait: Duration) -> io::Result<Option<&Event>> {
        while self.next.is_none() {
            let Some(event) = (self.events)(wait)? else { break };
            self.next = Some(event).filter(|event| !event.is_key_release());
        }
        Ok(self.next.as_ref())
    }

    fn peek_letter(&mut self, wait: Duration) -> io::Result<Option<char>> {
        Ok(self.peek(wait)?.and_then(Event::as_key_event).and_then(|key| key.code.as_char()))
    }

    /// Blocks until there is an event. `None` is one that means nothing here.
    pub(super) fn read_event(&mut self) -> io::Result<Option<TerminalEvent>> {
        let starts_a_sequence = matches!(self.peek_letter(FOR_EVER)?, Some('[' | 'O'));
        if std::mem::take(&mut self.is_after_esc) && starts_a_sequence {
            return Ok(self.read_sequence()?.map(TerminalEvent::Input));
        }
        let input = match self.next.take() {
            Some(Event::Key(key)) => return self.read_key(key),
            Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                Input::Click(Position::new(mouse.column, mouse.row))
            }
            Some(Event::Paste(text)) => Input::Paste(text),
            Some(Event::Resize(..)) => Input::Redraw,
            _ => return Ok(None),
        };
        Ok(Some(TerminalEvent::Input(input)))
    }

    fn read_key(&mut self, key: KeyEvent) -> io::Result<Option<TerminalEvent>> {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        let alt = key.modifiers.contains(KeyModifiers::ALT);
        if control && !alt {
            return Ok(with_control(key.code));
        }
        // On Windows, AltGr comes as Ctrl and Alt together.
        let is_alt_gr = control && matches!(key.code, KeyCode::Char(letter) if letter != ' ');
        if alt && !is_alt_gr {
            return Ok(None);
        }
        let input = match key.code {
            KeyCode::Esc if !self.is_esc_alone()? => return Ok(None),
            // Some terminals do not mark a paste, and its first space would play a move.
            KeyCode::Char(' ') if self.peek(AT_ONCE)?.is_some_and(Event::is_key) => {
                Input::Paste(" ".into())
            }
            KeyCode::Char(letter) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
            KeyCode::Tab => Input::Paste(" ".into()),
            other => Input::Key(other),
        };
        Ok(Some(TerminalEvent::Input(input)))
    }

    fn is_esc_alone(&mut self) -> io::Result<bool> {
        self.is_after_esc = true;
        let is_with_a_letter = self.peek_letter(AT_ONCE)?.is_some();
        if matches!(self.peek_letter(SLOW_LINK)?, Some('[' | 'O')) {
            return Ok(false);
        }
        // Alt and a letter come as Esc and that letter.
        self.next.take_if(|_| is_with_a_letter);
        Ok(!is_with_a_letter)
    }

    /// Stops at the letter that ends the sequence, because what follows is a new key.
    fn read_sequence(&mut self) -> io::Result<Option<Input>> {
        self.next = None;
        let mut middle = String::new();
        while let Some(letter) = self.peek_letter(SLOW_LINK * 4)? {
            self.next = None;
            let key = match letter {
                '0'..='9' | ';' | '<' => {
                    middle.push(letter);
                    continue;
                }
                'A' => KeyCode::Up,
                'B' => KeyCode::Down,
                'C' => KeyCode::Right,
                'D' => KeyCode::Left,
                'M' => return Ok(click_at(&middle)),
                _ => return Ok(None),
            };
            return Ok(Some(Input::Key(key)));
        }
        Ok(None)
    }
}

/// A press of the left button is `<0;COLUMN;ROW`, counted from 1.
fn click_at(numbers: &str) -> Option<Input> {
    let (column, row) = numbers.strip_prefix("<0;")?.split_once(';')?;
    let from_0 = |number: &str| number.parse::<u16>().ok()?.checked_sub(1);
    Some(Input::Click(Position::new(from_0(column)?, from_0(row)?)))
}

fn with_control(key: KeyCode) -> Option<TerminalEvent> {
    match key.as_char()? {
        'c' => Some(TerminalEvent::Input(Input::Interrupt)),
        'z' => Some(TerminalEvent::Suspend),
        'l' => Some(TerminalEvent::Repaint),
        'j' => Some(TerminalEvent::Input(Input::Key(KeyCode::Enter))),
        'h' => Some(TerminalEvent::Input(Input::Key(KeyCode::Backspace))),
        'd' => Some(TerminalEvent::Input(Input::Key(KeyCode::Esc))),
        _ => None,
    }
}
