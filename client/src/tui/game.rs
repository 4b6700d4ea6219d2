//! A match: its board, and the panel that names its players.

use ratatui::prelude::*;
use ttt_protocol::{Game, Kind, Mark, Snapshot};
use ttt_screen::{Grid, Moment, Role, Screen, View, clip, clock_text};

use super::board;
use super::controls::Controls;
use super::page::{GRAY, RED, centre, coloured, mark_style};
use super::picker::Squares;
use crate::text::look::Look;

const PANEL_HEIGHT: u16 = 10;
const NARROWEST_PANEL: u16 = 26;
const WIDEST_PANEL: u16 = 36;
const GAP: u16 = 3;

/// Where a match's parts go.
struct Areas {
    board: Rect,
    panel: Rect,
    /// What is left under the panel.
    aside: Rect,
}

/// The panel goes beside the board, or in a narrow window above it. It is `None` if they do not fit.
fn arrange(grid: Grid, body: Rect) -> Option<Areas> {
    let (width, height) = grid.extent();
    let panel_width = body.width.saturating_sub(width + GAP).clamp(NARROWEST_PANEL, WIDEST_PANEL);
    // The panel's column is as high as the largest board, so that a long message has room in it.
    let column_height = height.max(PANEL_HEIGHT).max(body.height.min(2 * PANEL_HEIGHT));
    if let Some(both) = centre(body, (width + GAP + panel_width, column_height)) {
        let board = centre(Rect { width, ..both }, (width, height))?;
        let column = Rect { x: both.x + width + GAP, y: both.y + 1, width: panel_width, ..both };
        let panel = Rect { height: PANEL_HEIGHT, ..column }.intersection(both);
        let aside = Rect { y: panel.bottom(), ..column }.intersection(both);
        return Some(Areas { board, panel, aside });
    }
    let both = centre(body, (body.width.min(60).max(width), height + 2))?;
    let board = centre(Rect { y: both.y + 2, height, ..both }, (width, height))?;
    Some(Areas { board, panel: Rect { height: 2, ..both }, aside: Rect::ZERO })
}

/// Returns where the squares are and what room is left, or `None` if the window is too small.
pub(super) fn draw(
    frame: &mut Frame,
    body: Rect,
    screen: &Screen,
    view: &View,
    controls: &Controls,
    look: Look,
) -> Option<(Squares, Rect)> {
    let snapshot = screen.snapshot()?;
    let shape = snapshot.game.shape();
    let grid =
        board::grids(shape, look.ascii).into_iter().find(|&grid| arrange(grid, body).is_some())?;
    let areas = arrange(grid, body)?;
    let moment = controls.step.map(|step| Moment::after(snapshot, step));
    let game = moment.as_ref().map_or(&snapshot.game, |moment| &moment.game);
    frame.render_widget(panel(screen, view, snapshot, game, areas.panel, look), areas.panel);
    let cursor = if screen.is_playing() { Some(controls.picker.cursor(shape)) } else { None };
    let squares = board::draw(frame.buffer_mut(), areas.board, grid, game, cursor, look);
    let better = moment.and_then(|moment| moment.better);
    if let Some(&(_, cell)) = squares.iter().find(|(square, _)| Some(*square) == better) {
        board::draw_at_sides(
            frame.buffer_mut(),
            cell,
            [">", "<"],
            Style::reset().bold().reversed(),
        );
    }
    Some((squares, areas.aside))
}

fn panel(
    screen: &Screen,
    view: &View,
    snapshot: &Snapshot,
    game: &Game,
    area: Rect,
    look: Look,
) -> Text<'static> {
    let beside = area.height > 2;
    let faint = |text: String| Span::styled(text, coloured(GRAY, look));
    let mut lines = Vec::new();
    for mark in Mark::BOTH {
        let seat = snapshot.seat(mark);
        let to_move = snapshot.turn() == Some(mark);
        let tag = if snapshot.you == Some(mark) && screen.role() == Role::Player {
            " (you)"
        } else if seat.kind == Kind::Program {
            " (program)"
        } else {
            ""
        };
        let mut facts = vec![Span::from(if beside { "  " } else { "" })];
        if view.score.is_some() {
            facts.push(faint(format!("  wins {}", seat.wins)));
        }
        if to_move && let Some(left) = view.clock {
            let clock = format!("  {}", clock_text(left));
            facts.push(if view.is_urgent() {
                Span::styled(clock + " !", coloured(RED, look).bold())
            } else {
                clock.into()
            });
        }
        facts.extend(seat.held_ms.map(|_| "  away".bold()));
        let shared = if beside { 0 } else { facts.iter().map(Span::width).sum() };
        let name = clip(
            seat.name.as_str(),
            usize::from(area.width).saturating_sub(4 + tag.len() + shared),
        );
        let mut line = Line::from(vec![
            if to_move { "> " } else { "  " }.bold(),
            Span::styled(format!("{mark} "), mark_style(mark, look)),
            if to_move { name.bold() } else { name.into() },
            faint(tag.into()),
        ]);
        if beside {
            lines.extend([line, facts.into(), Line::default()]);
        } else {
            line.extend(facts);
            lines.push(line);
        }
    }
    if view.score.is_some() {
        lines.extend([faint(format!("    ties {}", snapshot.ties)).into(), Line::default()]);
    }
    if let Some(last) = game.moves().last() {
        lines.push(faint("    last move".into()).into());
        lines.push(format!("  {} {last}", game.turn().other()).into());
    }
    lines.into()
}
