//! The class as a grid of students and functions. Each state has a sign, so it needs no colour.

use ratatui::prelude::*;
use ttt_hub::classroom::view::{ClassView, StudentView};
use ttt_protocol::{Name, PartState};
use ttt_screen::{clip, clock_text};
use unicode_width::UnicodeWidthStr;

use crate::instructor::commands::wrap;

pub(super) const KEY: &str = "# done  + partly  x failed  . not written  ? unknown";
/// The columns for a name where there is room, and the fewest that it ever gets.
const WIDE_NAME: usize = 15;
const NARROW_NAME: usize = 9;
/// However large the class, so many of those who need help have their problem shown.
const LEAST_URGENT: usize = 3;
/// Each function has one of these above its column.
const LABELS: &str = "123456789abcdefghijklmnopqrstuvwxyz";

/// At most `height` lines.
pub(super) fn lines(
    class: &ClassView,
    absent: &[Name],
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let mut foot = Vec::new();
    if let Some((mistake, count)) = &class.common_mistake {
        foot.push(clip(&format!("Most common ({count}): {mistake}"), width));
    }
    if !absent.is_empty() {
        let names: Vec<&str> = absent.iter().map(Name::as_str).collect();
        foot.push(clip(&format!("Not here ({}): {}", names.len(), names.join(", ")), width));
    }
    let parts = class.totals.parts.len();
    let students = &class.students;
    let most_columns = (width / cell_width(NARROW_NAME, parts)).max(1);
    let grid_rows = |urgent: usize| 1 + (students.len() - urgent).div_ceil(most_columns);
    let mut urgent = students.iter().take_while(|one| needs_help(one)).count();

    // The names of the functions give way, if that lets every student be shown.
    let names = functions(class, width);
    let least = urgent.min(LEAST_URGENT) + grid_rows(urgent.min(LEAST_URGENT)) + foot.len();
    if least > height || least + names.len() <= height {
        foot.splice(0..0, names);
    }
    foot.truncate(height / 2);
    let rows = height - foot.len();

    // Those who need help get a whole line each: as many as leave room for all the others.
    while urgent > LEAST_URGENT.min(rows / 2) && urgent + grid_rows(urgent) > rows {
        urgent -= 1;
    }
    let mut lines = Vec::new();
    for student in &students[..urgent] {
        lines.push(urgent_line(student, parts, width));
    }
    let others = grid(&students[urgent..], parts, width, rows - urgent);
    lines.extend(others.into_iter().chain(foot).map(Line::from));
    lines
}

fn needs_help(student: &StudentView) -> bool {
    student.hand_seconds.is_some() || student.is_stuck
}

/// A sign for why they need help, the name, a space, and the signs.
fn cell_width(name: usize, parts: usize) -> usize {
    1 + name + 1 + parts
}

/// Such as `1=initBoard 2=moveHuman`.
fn functions(class: &ClassView, width: usize) -> Vec<String> {
    let labelled = LABELS.chars().zip(&class.totals.parts);
    let mut items: Vec<String> =
        labelled.map(|(label, (name, _))| format!("{label}={name}")).collect();
    if class.ais > 0 {
        items.push(format!("(AIs in: {})", class.ais));
    }
    wrap(items.iter().map(String::as_str), width)
}

fn signs(student: &StudentView, parts: usize) -> String {
    let sign = |part| match student.parts.get(part) {
        Some(PartState::Done) => '#',
        Some(PartState::Partly) => '+',
        Some(PartState::Failed) => 'x',
        Some(PartState::NotWritten) => '.',
        None => '?',
    };
    (0..parts).map(sign).collect()
}

/// Someone who has left has their name in brackets.
fn padded_name(student: &StudentView, columns: usize) -> String {
    let mut name = student.name.to_string();
    // Dots to show a cut would take too much of a narrow column.
    while name.width() > columns - if student.is_away { 2 } else { 0 } {
        name.pop();
    }
    if student.is_away {
        name = format!("({name})");
    }
    let padding = " ".repeat(columns.saturating_sub(name.width()));
    name + &padding
}

fn urgent_line(student: &StudentView, parts: usize, width: usize) -> Line<'static> {
    let why = match student.hand_seconds {
        Some(seconds) => format!("HAND {}", clock_text(std::time::Duration::from_secs(seconds))),
        None => "STUCK".into(),
    };
    let problem = student.problem.as_deref().unwrap_or_default();
    let rest = format!(" {} {} {problem}", padded_name(student, WIDE_NAME), signs(student, parts));
    let why = format!("{why:<10}");
    let rest = clip(&rest, width.saturating_sub(why.len()));
    Line::from(vec![why.bold().reversed(), rest.into()])
}

/// The students go down each column. It has the widest names with which all fit in `height` lines.
fn grid(students: &[StudentView], parts: usize, width: usize, height: usize) -> Vec<String> {
    if students.is_empty() || height == 0 {
        return Vec::new();
    }
    let columns_with = |name| (width / cell_width(name, parts)).max(1);
    let wanted = students.len().div_ceil((height - 1).max(1));
    let columns = wanted.clamp(columns_with(WIDE_NAME), columns_with(NARROW_NAME));
    let name_width = (width / columns).saturating_sub(cell_width(0, parts)).max(NARROW_NAME);
    let mut rows = students.len().div_ceil(columns);
    if 1 + rows > height {
        rows = height.saturating_sub(2);
    }
    let shown = &students[..students.len().min(rows * columns)];

    let mut lines = vec![String::new(); 1 + rows];
    let labels: String = LABELS.chars().cycle().take(parts).collect();
    for column in shown.chunks(rows.max(1)) {
        lines[0] += &format!(" {:name_width$} {labels}", "");
        for (line, student) in lines[1..].iter_mut().zip(column) {
            let flag = if needs_help(student) { '!' } else { ' ' };
            *line +=
                &format!("{flag}{} {}", padded_name(student, name_width), signs(student, parts));
        }
    }
    if shown.len() < students.len() {
        let hidden = students.len() - shown.len();
        lines.push(format!(
            " and {hidden} more. A larger window shows them, and so does ttt-server progress."
        ));
    }
    lines.split_off(lines.len().saturating_sub(height))
}
