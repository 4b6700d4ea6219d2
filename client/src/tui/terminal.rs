//! Fills the terminal, and restores it however the program ends.

use std::io::{self, IsTerminal, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::style::Print;
use ratatui::crossterm::{cursor, event, execute, terminal};
use ratatui::{Frame, backend::CrosstermBackend};
use tokio::sync::mpsc;

use super::input::{self, Input, TerminalEvent};
use crate::system::{self, Signal, Signals, Stopped};

/// Another program may have left the keypad sending codes instead of digits.
const KEYPAD_DIGITS: &str = "\x1b>";
const CHECK_FOR_CLOSING_EVERY: Duration = Duration::from_millis(250);

static IS_FULL_SCREEN: AtomicBool = AtomicBool::new(false);

pub(super) struct FullScreen {
    // ratatui's own clean-up prints when it fails, which panics once the terminal has closed.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<Stdout>>>,
    events: mpsc::UnboundedReceiver<TerminalEvent>,
    signals: Signals,
}

impl FullScreen {
    pub(super) fn open() -> Result<FullScreen> {
        let signals = Signals::catch()?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // First, or the message would vanish with the alternate screen.
            leave_full_screen();
            report_panic(panic);
        }));
        let (sender, events) = mpsc::unbounded_channel();
        let suspend = sender.clone();
        system::on_suspend_signal(move || drop(suspend.send(TerminalEvent::Suspend)))?;
        tokio::spawn(watch_for_closing(sender.clone()));
        let screen =
            ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let terminal = FullScreen { screen, events, signals };
        enter_full_screen()?;
        // crossterm listens for a resize only from its first use, so that must come before a frame.
        event::poll(Duration::ZERO)?;
        // Reading a terminal blocks, which would stop every task, so it gets a thread of its own.
        std::thread::spawn(move || {
            let mut reader = input::Reader::new(input::from_terminal);
            while let Ok(event) = reader.read_event() {
                if let Some(event) = event {
                    let _ = sender.send(event);
                }
            }
            sender.send(TerminalEvent::Closed)
        });
        Ok(terminal)
    }

    /// Returns what `draw` returns, such as where it put the squares.
    pub(super) fn draw<T: Default>(&mut self, draw: impl FnOnce(&mut Frame) -> T) -> io::Result<T> {
        let mut result = T::default();
        self.screen.draw(|frame| result = draw(frame))?;
        Ok(result)
    }

    pub(super) fn ring_bell(&mut self) -> io::Result<()> {
        self.screen.backend_mut().write_all(b"\x07")
    }

    /// Safe to cancel.
    pub(super) async fn next_input(&mut self) -> Result<Input> {
        let event = tokio::select! {
            signal = self.signals.next() => match signal {
                Signal::Interrupt => TerminalEvent::Input(Input::Interrupt),
                Signal::Terminate => TerminalEvent::Closed,
            },
            event = self.events.recv() => event.unwrap_or(TerminalEvent::Closed),
        };
        match event {
            TerminalEvent::Input(input) => return Ok(input),
            TerminalEvent::Closed => return Err(Stopped.into()),
            TerminalEvent::Repaint => {}
            TerminalEvent::Suspend => {
                leave_full_screen();
                system::suspend();
                enter_full_screen()?;
            }
        }
        clear()?;
        // Forgetting both frames makes the next one be drawn in full.
        self.screen.swap_buffers();
        self.screen.swap_buffers();
        Ok(Input::Redraw)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        leave_full_screen();
    }
}

fn enter_full_screen() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IS_FULL_SCREEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), terminal::EnterAlternateScreen, event::EnableMouseCapture)?;
    // Old consoles on Windows cannot do this, and play well enough without it.
    let _ = execute!(io::stdout(), event::EnableBracketedPaste, Print(KEYPAD_DIGITS));
    // GNU screen has no alternate screen by default, so the old text is still there.
    clear()
}

fn clear() -> io::Result<()> {
    execute!(io::stdout(), terminal::Clear(terminal::ClearType::All))
}

/// Under nohup no signal tells of a closed terminal, and crossterm's reader never returns from one.
async fn watch_for_closing(events: mpsc::UnboundedSender<TerminalEvent>) {
    while io::stdin().is_terminal() {
        tokio::time::sleep(CHECK_FOR_CLOSING_EVERY).await;
    }
    let _ = events.send(TerminalEvent::Closed);
}

fn leave_full_screen() {
    if IS_FULL_SCREEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), event::DisableBracketedPaste);
        let _ = execute!(
            io::stdout(),
            event::DisableMouseCapture,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
