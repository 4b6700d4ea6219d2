//! The console's loop: ask the server, draw, and wait for a key.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{cursor, execute, terminal};

use ttt_screen::counted;

use super::line;
use super::screen::{self, Contents};
use crate::instructor::socket::{self, AdminRequest, Overview};
use crate::system;

const REFRESH: Duration = Duration::from_millis(500);
/// The loop looks this often whether it should end.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// With no wait at all, crossterm does not look for input.
const SHORTEST_WAIT: Duration = Duration::from_millis(1);
const EVENTS_A_DRAWING: usize = 5000;
const LINES_A_SCROLL: usize = 5;
const NO_SUSPENDING: &str =
    "Ctrl-Z is off here, because it would stop the server. To stop the games, type pause.";

/// Where the server runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Server {
    Here,
    Elsewhere,
}

pub(super) enum End {
    /// Ctrl-C.
    Interrupted,
    /// The terminal has gone, or the server is stopping.
    Closed,
}

/// The terminal, until this is dropped.
struct FullScreen(ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>);

impl FullScreen {
    fn open() -> io::Result<FullScreen> {
        // ratatui's own clean-up prints when it fails, which panics once the terminal has closed.
        let screen =
            FullScreen(ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?));
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All)
        )?;
        // An old console on Windows cannot tell pasted text from typed text.
        let _ = execute!(io::stdout(), event::EnableBracketedPaste);
        Ok(screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        // From the background, that would suspend the whole server.
        if system::is_in_foreground() {
            let _ = terminal::disable_raw_mode();
        }
        let _ = execute!(io::stdout(), event::DisableBracketedPaste);
        let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    }
}

/// Runs until Ctrl-C, until the terminal goes, or until `closing` has a message.
pub(super) fn run(folder: &Path, server: Server, closing: &mpsc::Receiver<()>) -> io::Result<End> {
    let mut terminal = FullScreen::open()?;
    let mut contents = Contents::new(server == Server::Here);
    let overviews = ask_in_background(folder.into());
    let mut has_changed = true;
    while closing.try_recv().is_err() && system::is_in_foreground() {
        for overview in overviews.answers.try_iter() {
            contents.note_overview(overview);
            has_changed = true;
        }
        if has_changed {
            terminal.0.draw(|frame| screen::draw(frame, &mut contents))?;
        }
        has_changed = event::poll(LONGEST_WAIT)?;
        // All that has come is taken before the next drawing, so a flood of keys cannot freeze the console.
        for _ in 0..EVENTS_A_DRAWING {
            if !has_changed || !event::poll(SHORTEST_WAIT)? {
                break;
            }
            match event::read()? {
                Event::Paste(text) => {
                    let outcome = contents.line.paste(&text);
                    contents.note_edit(outcome);
                }
                Event::Key(key) if key.is_press() => {
                    if let Some(end) = press(key, &mut contents, folder) {
                        return Ok(end);
                    }
                    if key.code == KeyCode::Enter {
                        let _ = overviews.ask_now.send(());
                    }
                }
                _ => {}
            }
        }
    }
    Ok(End::Closed)
}

struct Overviews {
    /// `None` while the server does not answer.
    answers: mpsc::Receiver<Option<Overview>>,
    ask_now: mpsc::Sender<()>,
}

/// A server that is slow to answer must not keep the console from taking Ctrl-C.
fn ask_in_background(folder: PathBuf) -> Overviews {
    // While the terminal is stuck, this thread waits too.
    let (sender, answers) = mpsc::sync_channel(1);
    let (ask_now, asked) = mpsc::channel();
    std::thread::spawn(move || {
        while sender.send(socket::ask(&folder, &AdminRequest::Overview).ok()).is_ok() {
            let _ = asked.recv_timeout(REFRESH);
        }
    });
    Overviews { answers, ask_now }
}

/// Returns how the console ends, if this key ends it.
pub(super) fn press(mut key: KeyEvent, contents: &mut Contents, folder: &Path) -> Option<End> {
    let has_control = key.modifiers == KeyModifiers::CONTROL;
    // A line that was typed before the console had started ends in this.
    if key.code == KeyCode::Char('j') && has_control {
        key = KeyCode::Enter.into();
    }
    let was_asked = std::mem::take(&mut contents.asks_to_stop);
    if was_asked {
        contents.show_answer(String::new());
    }
    match key.code {
        KeyCode::Char('c') if has_control => {
            let players = contents.connected_players();
            if !contents.line.is_empty() {
                contents.line.clear();
                contents.show_answer(String::new());
            } else if was_asked || players == 0 || !contents.owns_server {
                return Some(End::Interrupted);
            } else {
                contents.asks_to_stop = true;
                contents.show_answer(format!(
            "Stop the server, with {} connected? Press Ctrl-C again to stop it, or Esc to go on.",
            counted(players, "player")
        ));
            }
        }
        KeyCode::Char('n') if was_asked => {}
        KeyCode::Enter if contents.line.is_too_long() => {}
        KeyCode::Enter => {
            let typed = contents.line.submit();
            contents.show_answer(line::run(&typed, folder));
        }
        KeyCode::Tab => {
            let names = contents.names();
            let choices = contents.line.complete(&names);
            if choices.len() > 1 {
                contents.show_answer(choices.join("  "));
            }
        }
        KeyCode::Char('z') if has_control && contents.owns_server => {
            contents.show_answer(NO_SUSPENDING.into());
        }
        KeyCode::Esc => contents.show_answer(String::new()),
        KeyCode::PageDown => contents.scroll += LINES_A_SCROLL,
        KeyCode::PageUp => contents.scroll = contents.scroll.saturating_sub(LINES_A_SCROLL),
        _ => {
            let outcome = contents.line.edit(key);
            contents.note_edit(outcome);
        }
    }
    None
}
