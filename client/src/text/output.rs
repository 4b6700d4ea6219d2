//! Standard output, a line at a time. Unlike `println!`, it does not panic on a closed pipe.

use std::io::{self, Write};
use std::path::Path;

use ttt_grader::run::printable;
use ttt_protocol::Text;
use ttt_screen::News;

use super::grid;
use super::look::Look;

pub(crate) fn print_line(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// For what is not the command's result.
pub(crate) fn print_note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub(crate) fn print_news(news: &[News], look: Look) -> io::Result<()> {
    news.iter().try_for_each(|item| print_line(&text_of(item, look)))
}

pub(crate) fn text_of(news: &News, look: Look) -> String {
    match news {
        News::Line(line) => line.clone(),
        News::Board(board) => grid::draw(board, look),
    }
}

/// A path as it must be typed in a command.
pub(crate) fn quoted(path: &Path) -> String {
    ttt_screen::quoted(&Text::from(path.to_string_lossy().as_ref()).to_string())
}
