//! Turns the terminal's events into what the player meant.

use std::io;
use std::time::Duration;

use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;

/// Nobody presses two keys this close together, so they are parts of one thing.
const AT_ONCE: Duration = Duration::from_millis(10);

#[derive(Clone, PartialEq)]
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

/// Blocks until there is an event. `None` is one that means nothing here.
pub(super) fn read() -> io::Result<Option<TerminalEvent>> {
    let input = match event::read()? {
        // Windows reports releases too.
        Event::Key(key) if key.kind == KeyEventKind::Press => return read_key(key),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            Input::Click(Position::new(mouse.column, mouse.row))
        }
        Event::Paste(text) => Input::Paste(text),
        Event::Resize(..) => Input::Redraw,
        _ => return Ok(None),
    };
    Ok(Some(TerminalEvent::Input(input)))
}

fn read_key(key: KeyEvent) -> io::Result<Option<TerminalEvent>> {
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
        // Option and an arrow can come as Esc followed by the arrow's own bytes.
        KeyCode::Esc if event::poll(AT_ONCE)? => {
            skip_escape_sequence()?;
            return Ok(None);
        }
        // Some terminals do not mark a paste, and its first space would play a move.
        KeyCode::Char(' ') if event::poll(AT_ONCE)? => Input::Paste(" ".into()),
        KeyCode::Char(letter) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
        KeyCode::Tab => Input::Paste(" ".into()),
        other => Input::Key(other),
    };
    Ok(Some(TerminalEvent::Input(input)))
}

/// Stops at the letter that ends the sequence, because what follows is a new key.
fn skip_escape_sequence() -> io::Result<()> {
    while event::poll(AT_ONCE)? {
        let letter = event::read()?.as_key_event().and_then(|key| key.code.as_char());
        if !matches!(letter, Some('[' | 'O' | '<' | ';' | '0'..='9')) {
            break;
        }
    }
    Ok(())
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
