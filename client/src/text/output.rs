//! Standard output, a line at a time. Unlike `println!`, it does not panic on a closed pipe.

use std::io::{self, Write};

use crate::grid;
use crate::look::Look;
use crate::state::News;

pub(crate) fn say(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub(crate) fn tell(news: &[News], look: Look) -> io::Result<()> {
    news.iter().try_for_each(|item| match item {
        News::Line(line) => say(line),
        News::Board(board) => say(&grid::draw(board, look)),
    })
}
