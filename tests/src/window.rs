//! A terminal window with a program in it.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::time::Instant;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcgetattr, tcsetwinsize};

use crate::{Home, PATIENCE, eventually};

/// The program is killed when this is dropped.
pub struct Window {
    child: Child,
    /// Our end of the pseudo-terminal. No thread reads it, so dropping it really closes it.
    master: Option<File>,
    parser: vt100::Parser,
    settings_before: String,
    /// Everything that the program has written so far.
    pub output: Vec<u8>,
}

impl Window {
    /// 80 by 24, with the program as the leader of the terminal's session.
    pub fn open(home: &Home, line: &str) -> Window {
        Window::open_with(home, &format!("setsid --ctty {line}"))
    }

    /// A window whose closing sends the program no signal, as under `nohup`.
    pub fn open_detached(home: &Home, line: &str) -> Window {
        Window::open_with(home, &format!("setsid {line}"))
    }

    fn open_with(home: &Home, line: &str) -> Window {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        rustix::fs::fcntl_setfl(&master, OFlags::NONBLOCK).unwrap();
        tcsetwinsize(&master, size(80, 24)).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let end = || {
            rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())
                .unwrap()
        };
        let master = File::from(master);
        let settings_before = settings(&master);
        let child = home.command(line).stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Window {
            child,
            master: Some(master),
            parser: vt100::Parser::new(24, 80, 0),
            settings_before,
            output: Vec::new(),
        }
    }

    fn master(&self) -> &File {
        self.master.as_ref().expect("the window is open")
    }

    pub fn screen(&mut self) -> &vt100::Screen {
        let mut bytes = Vec::new();
        // This ends in an error when there is no more for now, or ever.
        let _ = self.master().read_to_end(&mut bytes);
        self.parser.process(&bytes);
        self.output.extend(bytes);
        self.parser.screen()
    }

    /// Waits for `words` to be on the screen, and returns their column and row.
    #[track_caller]
    pub fn expect(&mut self, words: &str) -> (u16, u16) {
        let start = Instant::now();
        loop {
            let screen = self.screen();
            for (row, text) in (0..).zip(screen.rows(0, screen.size().1)) {
                if let Some(at) = text.find(words) {
                    return (text[..at].chars().count() as u16, row);
                }
            }
            assert!(start.elapsed() < PATIENCE, "{words:?} never showed:\n{}", screen.contents());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }

    pub fn press(&mut self, keys: &str) {
        let mut left = keys.as_bytes();
        while !left.is_empty() {
            match self.master().write(left) {
                Ok(count) => left = &left[count..],
                // The program may be waiting for its output to be read.
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => _ = self.screen(),
                Err(error) => panic!("{error}"),
            }
        }
    }

    /// A new screen ignores input for a moment, and nothing shows when that is over.
    pub fn wait_out_the_pause(&self) {
        std::thread::sleep(ttt_screen::INPUT_PAUSE);
    }

    pub fn click(&mut self, (column, row): (u16, u16)) {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.parser.screen_mut().set_size(rows, columns);
        tcsetwinsize(self.master(), size(columns, rows)).unwrap();
    }

    pub fn close(&mut self) {
        self.master = None;
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// One line of the kernel's account of the program.
    pub fn kernel_says(&self, key: &str) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().into()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How many of the program's threads want a processor now.
    pub fn running_threads(&self) -> usize {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.id())).unwrap().flatten();
        let states =
            threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("status")).ok());
        states.filter(|status| status.contains("State:\tR")).count()
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn status(&mut self) -> i32 {
        eventually("the process exited", || {
            // The program may be waiting for its output to be read.
            if self.master.is_some() {
                self.screen();
            }
            self.has_exited()
        });
        self.child.wait().unwrap().code().unwrap_or(-1)
    }

    /// Whether the shell would find the terminal as it left it.
    pub fn is_restored(&mut self) -> bool {
        let same_settings = settings(self.master()) == self.settings_before;
        let screen = self.screen();
        let mouse_off = screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None;
        same_settings && mouse_off && !screen.alternate_screen() && !screen.hide_cursor()
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn size(columns: u16, rows: u16) -> Winsize {
    Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }
}

fn settings(master: &File) -> String {
    format!("{:?}", tcgetattr(master).unwrap())
}
