//! The work screen: a line for each function, and under them the next thing to mend.

use ratatui::crossterm::event::KeyCode;
use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};
use ttt_grader::assignment::{Feedback, PartLine};
use ttt_protocol::PartState;
use ttt_screen::WorkView;

use super::page::{BLUE, GRAY, RED, coloured};
use crate::text::look::Look;
use crate::work::{WHAT_IS_SENT, WorkState};

const GAP: usize = 3;
const LINES_A_PAGE: usize = 10;

/// Which part of the work the student has turned to.
#[derive(Default)]
pub(super) struct Reading {
    pub shows_report: bool,
    /// The lines that have been scrolled past.
    pub scroll: usize,
    /// The number of checks when the student last scrolled. A new check is read from its top.
    checks: u32,
}

impl Reading {
    pub(super) fn note_work(&mut self, work: &WorkState) {
        if std::mem::replace(&mut self.checks, work.checks) != work.checks {
            self.scroll = 0;
        }
    }

    /// `most` is as far as there is to scroll.
    pub(super) fn press(&mut self, key: KeyCode, most: usize) {
        self.scroll = match key {
            KeyCode::Down => self.scroll + 1,
            KeyCode::Up => self.scroll.saturating_sub(1),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll + LINES_A_PAGE,
            KeyCode::PageUp => self.scroll.saturating_sub(LINES_A_PAGE),
            KeyCode::Char('r') | KeyCode::Esc => {
                self.shows_report = !self.shows_report && key != KeyCode::Esc;
                0
            }
            _ => self.scroll,
        };
        self.scroll = self.scroll.min(most);
    }
}

/// Returns how far there is to scroll.
pub(super) fn draw(
    frame: &mut Frame,
    body: Rect,
    work: &WorkState,
    around: &WorkView,
    reading: &Reading,
    look: Look,
) -> usize {
    let Some(feedback) = &work.feedback else { return 0 };
    let mut lines = Vec::new();
    if reading.shows_report {
        lines.extend(feedback.report.lines().map(Line::from));
    } else {
        let mut below = vec![Line::default()];
        if work.checks == 0 {
            below.extend(work.written.iter().map(|line| Line::from(line.as_str())));
        }
        let mut next = feedback.next.lines();
        below.extend(next.next().map(|headline| Line::from(headline).bold()));
        below.extend(next.map(Line::from));
        if let Some(news) = work.no_ai.as_ref().or(around.ai.as_ref()) {
            below.push(Line::default());
            below.extend(news.lines().map(Line::from));
        }
        let is_tight = feedback.parts.len() + below.len() > body.height.into();
        lines = part_lines(feedback, if is_tight { body.width.into() } else { 0 }, look);
        lines.extend(below);
    }
    // Leading spaces are kept, because a board needs them.
    let text = Paragraph::new(lines).wrap(Wrap { trim: false });
    let most = text.line_count(body.width).saturating_sub(body.height.into());
    let scroll = reading.scroll.min(most);
    frame.render_widget(text.scroll((scroll as u16, 0)), body);
    if scroll < most {
        let last_row = Rect { y: body.bottom() - 1, height: 1, ..body };
        let more = format!("{:1$}", "(The Down key shows more.)", usize::from(body.width));
        frame.render_widget(Span::styled(more, coloured(GRAY, look)), last_row);
    }
    most
}

/// In two columns if they fit in `width`.
fn part_lines(feedback: &Feedback, width: usize, look: Look) -> Vec<Line<'static>> {
    let name_width = feedback.parts.iter().map(|part| part.name.chars().count()).max().unwrap_or(0);
    let mut lines: Vec<Line> =
        feedback.parts.iter().map(|part| part_line(part, name_width, look)).collect();
    let widest = lines.iter().map(Line::width).max().unwrap_or(0);
    if 2 * widest + GAP <= width {
        let right = lines.split_off(lines.len().div_ceil(2));
        for (line, beside) in lines.iter_mut().zip(right) {
            line.push_span(" ".repeat(widest + GAP - line.width()));
            line.extend(beside);
        }
    }
    lines
}

fn part_line(part: &PartLine, name_width: usize, look: Look) -> Line<'static> {
    let (sign, colour) = match part.state {
        Some(PartState::Done) => (if look.ascii { "+" } else { "✓" }, BLUE),
        Some(PartState::Partly | PartState::Failed) => (if look.ascii { "x" } else { "✗" }, RED),
        Some(PartState::NotWritten) | None => (" ", GRAY),
    };
    let style = coloured(colour, look);
    Line::from(vec![
        Span::styled(format!("{sign} "), style.bold()),
        format!("{:name_width$}  ", part.name).into(),
        Span::styled(part.words.clone(), style),
    ])
}

/// How the latest check went, and the hand.
pub(super) fn status(work: &WorkState, around: &WorkView) -> String {
    let mut status = match &work.feedback {
        Some(_) if work.checks == 0 && !work.is_checking => format!("Watching {}.", work.file),
        Some(feedback) if !work.is_checking => {
            let score = if feedback.score.is_empty() { "No score" } else { &feedback.score };
            format!("{score} (check {}).", work.checks)
        }
        _ => format!("Checking {}...", work.file),
    };
    if let Some(hand) = &around.hand {
        status += &format!(" {hand}");
    }
    status
}

pub(super) fn detail(work: &WorkState) -> &'static str {
    if work.is_at_home { "" } else { WHAT_IS_SENT }
}

pub(super) fn keys(
    work: &WorkState,
    around: &WorkView,
    reading: &Reading,
) -> Vec<(&'static str, &'static str)> {
    let mut keys = Vec::new();
    if !work.is_at_home {
        keys.push(("h", if around.hand.is_some() { "lower your hand" } else { "raise your hand" }));
    }
    keys.push(("r", if reading.shows_report { "the next step" } else { "whole report" }));
    keys.extend([("l", "lobby"), ("q", "leave"), ("arrows", "scroll")]);
    keys
}
