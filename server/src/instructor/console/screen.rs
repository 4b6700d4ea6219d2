//! What the console shows, from the whiteboard's lines at the top to the command line at the bottom.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ratatui::prelude::*;
use ratatui::widgets::{Clear, Paragraph};
use ttt_hub::view::status::PlayerState;
use ttt_protocol::Text as SafeText;

use super::class;
use super::line::{CommandLine, TooLong, WORDS, WORDS_FOR_A_LESSON};
use crate::instructor::commands::{status, wrap};
use crate::instructor::socket::Overview;

const PROMPT: &str = "> ";
/// An answer may push the status aside, but leaves it this many lines.
const LEAST_FOR_STATUS: usize = 3;
/// While most of the class plays, its grid still has this many lines.
const LEAST_FOR_CLASS: usize = 9;

pub(super) struct Contents {
    /// The server runs in this process, so Ctrl-C stops it.
    pub owns_server: bool,
    pub line: CommandLine,
    /// The lines of a long answer that have been scrolled past.
    pub scroll: usize,
    /// Ctrl-C has been pressed once, and another would stop the server.
    pub asks_to_stop: bool,
    /// The latest that the server has sent.
    overview: Option<Overview>,
    is_answering: bool,
    /// What the last command printed.
    answer: String,
}

impl Contents {
    pub(super) fn new(owns_server: bool) -> Contents {
        let line = CommandLine::default();
        Contents {
            owns_server,
            line,
            scroll: 0,
            asks_to_stop: false,
            overview: None,
            is_answering: true,
            answer: String::new(),
        }
    }

    pub(super) fn note_overview(&mut self, overview: Option<Overview>) {
        self.is_answering = overview.is_some();
        self.overview = overview.or(self.overview.take());
    }

    pub(super) fn show_answer(&mut self, answer: String) {
        self.answer = answer;
        self.scroll = 0;
    }

    /// Shows why the line has refused something.
    pub(super) fn note_edit(&mut self, outcome: Result<(), TooLong>) {
        if let Err(why) = outcome {
            self.show_answer(format!("error: {why}"));
        }
    }

    pub(super) fn connected_players(&self) -> usize {
        let Some(Overview { status, .. }) = self.overview.as_ref() else { return 0 };
        status.players.iter().filter(|player| player.state != PlayerState::Away).count()
    }

    /// The commands to offer on an empty line.
    fn words(&self) -> String {
        match &self.overview {
            Some(Overview { class: Some(_), .. }) => WORDS.join(" "),
            _ => WORDS[WORDS_FOR_A_LESSON..].join("  "),
        }
    }

    /// The players and the tournaments, for completion.
    pub(super) fn names(&self) -> Vec<String> {
        let Some(Overview { status, .. }) = &self.overview else { return Vec::new() };
        let players = status.players.iter().map(|player| player.name.to_string());
        players
            .chain(status.tournaments.iter().map(|tournament| tournament.room.to_string()))
            .collect()
    }
}

pub(super) fn draw(frame: &mut Frame, contents: &mut Contents) {
    let area = frame.area();
    let width = usize::from(area.width);
    let whiteboard = contents
        .overview
        .as_ref()
        .map_or(Vec::new(), |overview| wrapped(&overview.whiteboard.join("\n"), width));
    // Each of the three parts below the whiteboard has a rule above it, and the last row is the line.
    let mut rows_left = usize::from(area.height).saturating_sub(whiteboard.len() + 4);
    let answer = answer_lines(contents, width, rows_left.saturating_sub(LEAST_FOR_STATUS));
    rows_left -= answer.len();
    let mut lines: Vec<Line> = whiteboard.into_iter().map(|line| Line::from(line).bold()).collect();
    // A full class takes the rules of the room and of the log too.
    let class = class_lines(contents, width, rows_left + 1);
    if class.len() > rows_left.saturating_sub(LEAST_FOR_STATUS) && !class.is_empty() {
        let status_height = rows_left + 2 - class.len();
        lines.extend(class);
        lines.extend(padded(status_lines(contents, width, status_height), status_height));
    } else {
        rows_left -= class.len();
        let log_height = rows_left / 5;
        let status_height = rows_left - log_height;
        lines.extend(class);
        lines.push(rule("The room", width));
        lines.extend(padded(status_lines(contents, width, status_height), status_height));
        lines.push(rule("Log", width));
        lines.extend(padded(log_lines(contents, log_height), log_height));
    }
    lines.push(rule(&hint(contents), width));
    lines.extend(answer.into_iter().map(Line::from));
    frame.render_widget(Text::from(lines), area);
    draw_line(frame, contents);
}

fn draw_line(frame: &mut Frame, contents: &Contents) {
    let line = &contents.line;
    let area = frame.area();
    let row = Rect { y: area.bottom().saturating_sub(1), height: 1, ..area }.intersection(area);
    let room = usize::from(area.width).saturating_sub(PROMPT.len() + 1);
    let hidden = line.input.visual_scroll(room);
    let typed = Rect { x: row.x + PROMPT.len() as u16, ..row }.intersection(row);
    frame.render_widget(Clear, row);
    frame.render_widget(PROMPT.bold(), row);
    if line.input.value().is_empty() {
        frame.render_widget(contents.words().dim(), typed);
    } else {
        let text = Paragraph::new(line.input.value()).scroll((0, hidden as u16));
        frame.render_widget(text, typed);
    }
    frame.set_cursor_position((
        typed.x + line.input.visual_cursor().saturating_sub(hidden) as u16,
        row.y,
    ));
}

fn hint(contents: &Contents) -> String {
    let leaving =
        if contents.owns_server { "stops the server" } else { "leaves the server running" };
    format!("Type a command. Tab completes. Ctrl-C {leaving}")
}

fn rule(title: &str, width: usize) -> Line<'static> {
    Line::from(format!("{:-<width$}", format!("-- {title} "))).dim()
}

fn padded(mut lines: Vec<Line<'static>>, height: usize) -> Vec<Line<'static>> {
    lines.resize(height, Line::default());
    lines
}

/// A line that fits keeps its spaces, because it may be a row of a table.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(|line| SafeText::from(line).to_string()) {
        if Span::from(&line).width() <= width {
            lines.push(line);
        } else {
            lines.extend(wrap(line.split(' '), width));
        }
    }
    lines
}

fn answer_lines(contents: &mut Contents, width: usize, most: usize) -> Vec<String> {
    let mut lines = wrapped(contents.answer.trim(), width);
    if lines.len() > most {
        let shown = most.saturating_sub(1);
        contents.scroll = contents.scroll.min(lines.len() - shown);
        lines = lines.into_iter().skip(contents.scroll).take(shown).collect();
        lines.push("(Page Up and Page Down show the rest. Esc puts it away.)".into());
        lines.truncate(most);
    }
    lines
}

/// The class has nearly all the rows while it works, and a third of them once most of it plays.
fn class_lines(contents: &Contents, width: usize, rows: usize) -> Vec<Line<'static>> {
    let overview = contents.overview.as_ref().filter(|_| contents.is_answering);
    let Some(Overview { class: Some(class), absent, status, .. }) = overview else {
        return Vec::new();
    };
    let playing = status.players.iter().filter(|player| player.opponent.is_some()).count();
    let height = if 2 * playing > status.players.len() {
        rows.min(LEAST_FOR_CLASS.max(rows / 3))
    } else {
        rows
    };
    let for_status = status.tournaments.len() + usize::from(status.champion.is_some());
    let mut lines = vec![rule(&format!("{}:  {}", class.totals.assignment, class::KEY), width)];
    lines.extend(class::lines(class, absent, width, height.saturating_sub(1 + for_status)));
    lines.truncate(rows);
    lines
}

fn status_lines(contents: &Contents, width: usize, height: usize) -> Vec<Line<'static>> {
    let overview = match &contents.overview {
        _ if !contents.is_answering => {
            return vec!["The server does not answer. Waiting for it.".bold().into()];
        }
        Some(overview) => overview,
        None => return Vec::new(),
    };
    let mut lines = Vec::new();
    let is_brief = overview.class.is_some() && height < 2 * LEAST_FOR_STATUS;
    let describe = if is_brief { status::describe_briefly } else { status::describe };
    // The grid above has those who are stuck in their work.
    let stuck_label = if overview.class.is_some() { "Stuck in games" } else { "Stuck" };
    for text in describe(&overview.status, stuck_label, width, height) {
        let stands_out = text.starts_with("STUCK") || (lines.is_empty() && overview.status.paused);
        lines.push(if stands_out { text.bold().reversed().into() } else { text.into() });
    }
    lines
}

fn log_lines(contents: &Contents, height: usize) -> Vec<Line<'static>> {
    let Some(Overview { log, .. }) = &contents.overview else { return Vec::new() };
    let latest = &log[log.len().saturating_sub(height)..];
    latest.iter().map(|line| SafeText::from(with_local_time(line)).to_string().into()).collect()
}

/// A line of the log begins with the whole date in UTC, which would take a third of the window.
fn with_local_time(line: &str) -> String {
    if let Some((date, rest)) = line.split_once(' ')
        && let Ok(date) = date.parse::<Timestamp>()
    {
        return format!(
            "{} {}",
            date.to_zoned(TimeZone::system()).strftime("%H:%M:%S"),
            rest.trim_start()
        );
    }
    line.into()
}
