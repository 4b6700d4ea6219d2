//! What stays in the terminal when the full screen closes.

use super::state::{News, Screen};
use super::words;

impl Screen {
    /// The last board and its result, and any final table.
    pub fn summary(&self) -> Vec<News> {
        let mut news = Vec::new();
        if let Some(snapshot) = self.snapshot() {
            news.push(News::Line(words::heading(snapshot)));
            news.push(News::Board(snapshot.game.board().clone()));
            news.extend(words::result_lines(snapshot, self.role).into_iter().map(News::Line));
        }
        if self.finished {
            news.extend(self.remark.clone().map(News::Line));
        }
        if let Some(table) = self.table() {
            news.push(News::Line(words::table_text(table)));
        }
        news
    }
}
