//! Borrows the terminal, and gives it back as it was however the program ends.

use std::io::{self, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::layout::Position;
use ratatui::{Frame, backend::CrosstermBackend};
use tokio::sync::mpsc;

use crate::signals::{Signal, Signals, Stopped};

static BORROWED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub(super) enum Input {
    Key(KeyCode),
    Click(Position),
    /// Ctrl-C.
    Interrupt,
    /// Nothing was asked for, but the screen must be drawn again.
    Redraw,
}

enum Notice {
    Input(Input),
    Repaint,
    Suspend,
    Closed,
}

pub(super) struct Terminal {
    // ratatui's own clean-up prints when it fails, which panics once the terminal has closed.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<Stdout>>>,
    notices: mpsc::UnboundedReceiver<Notice>,
    signals: Signals,
}

impl Terminal {
    pub(super) fn open() -> Result<Terminal> {
        let signals = Signals::catch()?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // First, or the message would vanish with the alternate screen.
            give_back();
            report_panic(panic);
        }));
        let (sender, notices) = mpsc::unbounded_channel();
        #[cfg(unix)]
        unix::watch(&sender)?;
        let screen =
            ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let terminal = Terminal { screen, notices, signals };
        borrow()?;
        std::thread::spawn(move || {
            while let Ok(event) = event::read() {
                understand(event).map(|notice| sender.send(notice));
            }
            sender.send(Notice::Closed)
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
    pub(super) async fn input(&mut self) -> Result<Input> {
        let notice = tokio::select! {
            signal = self.signals.next() => match signal {
                Signal::Interrupt => Notice::Input(Input::Interrupt),
                Signal::Terminate => Notice::Closed,
            },
            notice = self.notices.recv() => notice.unwrap_or(Notice::Closed),
        };
        match notice {
            Notice::Input(input) => return Ok(input),
            Notice::Closed => return Err(Stopped.into()),
            Notice::Repaint => {}
            Notice::Suspend => {
                give_back();
                #[cfg(unix)]
                unix::stop();
                borrow()?;
            }
        }
        execute!(io::stdout(), terminal::Clear(terminal::ClearType::All))?;
        // Forgetting both frames makes the next one be drawn in full.
        self.screen.swap_buffers();
        self.screen.swap_buffers();
        Ok(Input::Redraw)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn borrow() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    BORROWED.store(true, Ordering::SeqCst);
    execute!(io::stdout(), terminal::EnterAlternateScreen, event::EnableMouseCapture)
}

fn give_back() {
    if BORROWED.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            event::DisableMouseCapture,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn understand(event: Event) -> Option<Notice> {
    Some(match event {
        // Windows reports releases too.
        Event::Key(key) if key.kind != KeyEventKind::Press => return None,
        Event::Key(key) if key.modifiers.contains(KeyModifiers::CONTROL) => match key.code {
            KeyCode::Char('c') => Notice::Input(Input::Interrupt),
            KeyCode::Char('z') => Notice::Suspend,
            KeyCode::Char('l') => Notice::Repaint,
            KeyCode::Char('j') => Notice::Input(Input::Key(KeyCode::Enter)),
            KeyCode::Char('h') => Notice::Input(Input::Key(KeyCode::Backspace)),
            KeyCode::Char('d') => Notice::Input(Input::Key(KeyCode::Esc)),
            _ => return None,
        },
        Event::Key(key) => Notice::Input(Input::Key(match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            KeyCode::Tab => KeyCode::Char(' '),
            other => other,
        })),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            Notice::Input(Input::Click(Position::new(mouse.column, mouse.row)))
        }
        Event::Resize(..) => Notice::Input(Input::Redraw),
        _ => return None,
    })
}

#[cfg(unix)]
mod unix {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{self, Signal};
    use tokio::signal::unix::{SignalKind, signal};

    use super::{Notice, io, mpsc};

    pub(super) fn watch(notices: &mpsc::UnboundedSender<Notice>) -> io::Result<()> {
        let (closed, suspend) = (notices.clone(), notices.clone());
        // Under nohup no signal tells of a closed terminal, and crossterm's reader spins on one.
        std::thread::spawn(move || {
            while poll(&mut [PollFd::new(&io::stdin(), PollFlags::empty())], None)
                == Err(rustix::io::Errno::INTR)
            {}
            closed.send(Notice::Closed)
        });
        let mut asked = signal(SignalKind::from_raw(Signal::TSTP.as_raw()))?;
        tokio::spawn(async move {
            while asked.recv().await.is_some() && suspend.send(Notice::Suspend).is_ok() {}
        });
        Ok(())
    }

    /// Returns when the shell continues us. As Ctrl-Z does, it also stops a script that ran us.
    pub(super) fn stop() {
        let _ = if rustix::termios::tcgetpgrp(io::stdin()) == Ok(process::getpgrp()) {
            process::kill_current_process_group(Signal::STOP)
        } else {
            process::kill_process(process::getpid(), Signal::STOP)
        };
    }
}
