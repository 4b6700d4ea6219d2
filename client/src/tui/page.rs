//! What every screen has: a title, a body, two lines of messages and the keys.

use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};
use ttt_protocol::Mark;
use unicode_width::UnicodeWidthStr;

use crate::text::look::Look;

/// Middle tones, which can be read on white and on black.
pub(super) const RED: Color = Color::Indexed(167);
pub(super) const BLUE: Color = Color::Indexed(32);
pub(super) const GRAY: Color = Color::Indexed(244);

const MOST_ROWS_AROUND_BODY: u16 = 5;

pub(super) fn coloured(colour: Color, look: Look) -> Style {
    if look.colour { Style::new().fg(colour) } else { Style::new() }
}

pub(super) fn mark_style(mark: Mark, look: Look) -> Style {
    coloured(if mark == Mark::X { RED } else { BLUE }, look).bold()
}

pub(super) struct Page<'a> {
    pub title: String,
    pub status: Line<'a>,
    pub detail: String,
    /// Each key with what it does, the most needed first.
    pub keys: &'a [(&'a str, &'a str)],
}

impl Page<'_> {
    /// Draws all but the body, and returns the space left for it.
    pub(super) fn draw(self, frame: &mut Frame, look: Look) -> Rect {
        let area = frame.area();
        // A window that is narrow or has rows to spare lets a long message run on.
        let spare = u16::from(area.width < 80 || area.height > 25);
        let rows = |y, height| Rect { y, height, ..area }.intersection(area);
        let body = rows(1, area.height.saturating_sub(4 + spare));
        let title = rows(0, 1);
        let messages = rows(body.bottom(), 2 + spare);
        let keys = rows(messages.bottom(), 1);
        let heading =
            Line::from(vec![" ttt ".reversed().bold(), format!("  {}", self.title).into()]);
        frame.render_widget(heading, title);
        let rows_for = |width: usize| width.div_ceil(usize::from(area.width).max(1));
        let needed = rows_for(self.status.width()).max(1) + rows_for(self.detail.width());
        let text = Paragraph::new(vec![self.status.bold(), self.detail.into()])
            .centered()
            .wrap(Wrap { trim: true });
        // A long message takes the row of the keys, so that the board need not move.
        if needed > messages.height.into() {
            frame.render_widget(text, messages.union(keys));
            return body;
        }
        frame.render_widget(text, messages);
        let mut hints = Line::default().centered();
        for (key, action) in self.keys {
            let hint = [
                format!(" {key}").bold(),
                Span::styled(format!(" {action} "), coloured(GRAY, look)),
            ];
            if hints.width() + hint.iter().map(Span::width).sum::<usize>() <= area.width.into() {
                hints.extend(hint);
            }
        }
        frame.render_widget(hints, keys);
        body
    }
}

/// `body` is the least width and height that the screen's body needs.
pub(super) fn too_small(frame: &mut Frame, body: (u16, u16)) {
    let area = frame.area();
    frame.buffer_mut().reset();
    let columns = body.0;
    let rows = body.1 + MOST_ROWS_AROUND_BODY;
    let text = format!(
        "Window too small: make it {columns}x{rows}, or use --plain. Keys are off, except Ctrl-C."
    );
    frame.render_widget(Paragraph::new(text).centered().wrap(Wrap { trim: true }), area);
}

/// A rectangle of this size in the middle of `area`, if it fits.
pub(super) fn centre(area: Rect, (width, height): (u16, u16)) -> Option<Rect> {
    let across = area.width.checked_sub(width)?;
    let down = area.height.checked_sub(height)?;
    Some(Rect::new(area.x + across / 2, area.y + down / 2, width, height))
}

/// Cuts text to a number of columns, showing that it did.
pub(super) fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut prefixes = text.char_indices().rev().map(|(end, _)| &text[..end]);
    format!("{}..", prefixes.find(|prefix| prefix.width() + 2 <= columns).unwrap_or_default())
}
