//! Standard input, a line at a time. A plain thread reads it, because tokio's reader would
//! block the exit.

use std::io::{self, BufRead, IsTerminal, Read};

use tokio::sync::mpsc;

pub(crate) const MAX_LINE_BYTES: usize = 1024;

pub(crate) enum InputLine {
    Text(String),
    TooLong,
    End,
    /// The terminal has gone, which is not the same as choosing to leave.
    Lost,
}

pub(crate) fn read() -> mpsc::Receiver<InputLine> {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        let was_terminal = io::stdin().is_terminal();
        let last = match forward(io::stdin().lock(), &sender) {
            // A closed terminal also reads as the end of input, but is a terminal no more.
            Ok(()) if io::stdin().is_terminal() == was_terminal => InputLine::End,
            _ => InputLine::Lost,
        };
        let _ = sender.blocking_send(last);
    });
    receiver
}

fn forward(mut input: impl BufRead, lines: &mpsc::Sender<InputLine>) -> io::Result<()> {
    loop {
        let mut bytes = Vec::new();
        if input.by_ref().take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let text = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let too_long = text.len() > MAX_LINE_BYTES;
        let line = if too_long {
            InputLine::TooLong
        } else {
            InputLine::Text(String::from_utf8_lossy(text).into())
        };
        lines.blocking_send(line).map_err(|_| io::ErrorKind::BrokenPipe)?;
        if too_long && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
    }
}
