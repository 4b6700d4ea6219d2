//! What every screen has: a title, a body, two lines of messages and the keys.

use ratatui::prelude::*;
use ratatui::widgets::{Clear, Paragraph, Wrap};
use ttt_protocol::Mark;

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
    /// The instructor's words, which stand out.
    pub announcement: Option<String>,
    pub detail: String,
    /// Each key with what it does, the most needed first.
    pub keys: &'a [(&'a str, &'a str)],
}

/// The rows of a window, from the top.
struct Rows {
    title: Rect,
    body: Rect,
    messages: Rect,
    keys: Rect,
}

impl Rows {
    fn of(area: Rect) -> Rows {
        // A window that is narrow or has rows to spare lets a long message run on.
        let spare = u16::from(area.width < 80 || area.height > 25);
        let rows = |y, height| Rect { y, height, ..area }.intersection(area);
        let body = rows(1, area.height.saturating_sub(4 + spare));
        let messages = rows(body.bottom(), 2 + spare);
        Rows { title: rows(0, 1), body, messages, keys: rows(messages.bottom(), 1) }
    }
}

/// The space that a page leaves for its body. It does not depend on the words, so a board never moves.
pub(super) fn body_of(frame: &Frame) -> Rect {
    Rows::of(frame.area()).body
}

impl Page<'_> {
    /// Draws all but the body. A detail that is too long for its row goes in `aside`, a part of the
    /// body that can be spared. Returns what it has covered of that.
    pub(super) fn draw(self, frame: &mut Frame, aside: Rect, look: Look) -> Rect {
        let rows = Rows::of(frame.area());
        let heading =
            Line::from(vec![" ttt ".reversed().bold(), format!("  {}", self.title).into()]);
        frame.render_widget(heading, rows.title);

        let status = self.status.bold();
        let mut lines: Vec<Line> = Vec::new();
        lines.extend(self.announcement.map(|words| words.bold().reversed().into()));
        if !self.detail.is_empty() {
            lines.push(self.detail.into());
        }
        let all = wrapped([vec![status.clone()], lines.clone()].concat()).centered();
        let mut covered = Rect::ZERO;
        if fits(&all, rows.messages) {
            frame.render_widget(all, rows.messages);
        } else if fits(&wrapped(lines.first().cloned().unwrap_or_default()), aside) {
            let rest = wrapped(lines);
            let height = aside.height.min(rest.line_count(aside.width) as u16);
            covered = Rect { y: aside.bottom() - height, height, ..aside };
            frame.render_widget(Clear, covered);
            frame.render_widget(rest, covered);
            frame.render_widget(wrapped(status).centered(), rows.messages);
        } else {
            // In a small window the message matters more than the keys.
            frame.render_widget(all, rows.messages.union(rows.keys));
            return covered;
        }
        frame.render_widget(hints(self.keys, rows.keys.width, look), rows.keys);
        covered
    }
}

pub(super) fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn fits(text: &Paragraph, area: Rect) -> bool {
    !area.is_empty() && text.line_count(area.width) <= area.height.into()
}

/// As many of the keys as there is room for.
fn hints(keys: &[(&str, &str)], width: u16, look: Look) -> Line<'static> {
    let mut hints = Line::default().centered();
    for (key, action) in keys {
        let key = format!(" {key}").bold();
        let action = Span::styled(format!(" {action} "), coloured(GRAY, look));
        if hints.width() + key.width() + action.width() <= width.into() {
            hints.extend([key, action]);
        }
    }
    hints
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
    frame.render_widget(wrapped(text).centered(), area);
}

/// A rectangle of this size in the middle of `area`, if it fits.
pub(super) fn centre(area: Rect, (width, height): (u16, u16)) -> Option<Rect> {
    let across = area.width.checked_sub(width)?;
    let down = area.height.checked_sub(height)?;
    Some(Rect::new(area.x + across / 2, area.y + down / 2, width, height))
}
