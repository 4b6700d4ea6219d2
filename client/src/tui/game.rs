//! The game's screen, for players and watchers.

use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};
use ttt_protocol::screen::Grid;
use ttt_protocol::screen::{
    Moment, OwnTournament, Prompt, Role, Screen, ShownTable, View, clock_text,
};
use ttt_protocol::{Game, Kind, Mark, Snapshot, Standing};

use super::board;
use super::controls::Controls;
use super::page::{GRAY, Page, RED, centre, clip, coloured, mark_style, too_small};
use super::picker::{Picker, Squares};
use crate::text::look::Look;

const PANEL: (u16, u16) = (26, 10);
const GAP: u16 = 3;
const NARROWEST: u16 = 30;

/// Returns where the squares are, or `None` if the window is too small.
pub(super) fn draw(
    frame: &mut Frame,
    screen: &Screen,
    view: &View,
    controls: &Controls,
    look: Look,
) -> Option<Squares> {
    let caption = moment(screen, controls).map(|moment| moment.caption);
    let page = Page {
        title: title(screen, view),
        status: status(screen, view, controls, look),
        detail: controls.picker.echo(screen.shape()).or(caption).unwrap_or_else(|| detail(view)),
        keys: keys(screen, controls),
    };
    let body = page.draw(frame, look);
    let squares = if body.width < NARROWEST || body.height == 0 {
        None
    } else if screen.is_watching()
        && let Some(table) = screen.table()
    {
        Some(draw_table(frame, body, table))
    } else if let Some(snapshot) = screen.snapshot() {
        draw_match(frame, body, screen, view, snapshot, controls, look)
    } else {
        Some(draw_lobby(frame, body, screen, look))
    };
    if squares.is_none() {
        let [.., smallest] = board::grids(screen.shape(), look.ascii);
        let (width, height) = smallest.extent();
        too_small(frame, (width.max(NARROWEST), height + 2));
    }
    squares
}

fn moment(screen: &Screen, controls: &Controls) -> Option<Moment> {
    Some(Moment::after(screen.snapshot()?, controls.step?))
}

fn title(screen: &Screen, view: &View) -> String {
    let Some(OwnTournament { room, entrants, .. }) = screen.tournament() else {
        let title =
            screen.snapshot().map(|shown| format!("Match {}: {}", shown.id, shown.game.shape()));
        return title.unwrap_or_default();
    };
    let standing = view.standing.clone().unwrap_or(format!("{} entered", entrants.len()));
    let time = view.arena_left.map(|left| format!(", {} left", clock_text(left)));
    format!("Tournament {room}: {standing}{}", time.unwrap_or_default())
}

/// As many lines as fit. The whole table is printed when the watcher leaves.
fn draw_table(frame: &mut Frame, body: Rect, table: &ShownTable) -> Squares {
    let text = Text::from(Standing::table(&table.standings).to_string());
    let size = (body.width.min(text.width() as u16), body.height.min(text.height() as u16));
    frame.render_widget(text, centre(body, size).unwrap_or(body));
    Squares::new()
}

fn draw_lobby(frame: &mut Frame, body: Rect, screen: &Screen, look: Look) -> Squares {
    if let Some(OwnTournament { entrants, .. }) = screen.tournament() {
        let names: Vec<_> = entrants.iter().map(|name| name.as_str()).collect();
        let list = Paragraph::new(vec![
            "Entered so far".bold().into(),
            Line::default(),
            names.join(", ").into(),
        ]);
        frame.render_widget(
            list.centered().wrap(Wrap { trim: true }),
            body.inner(Margin::new(4, 1)),
        );
        return Squares::new();
    }
    let [x, o] = Mark::BOTH.map(|mark| {
        board::large_mark(mark, look.ascii).map(|line| Span::styled(line, mark_style(mark, look)))
    });
    let lines: Vec<_> =
        x.into_iter().zip(o).map(|(x, o)| Line::from(vec![x, "   ".into(), o])).collect();
    let area = centre(body, (body.width, 3)).unwrap_or(body);
    frame.render_widget(Paragraph::new(lines).centered().wrap(Wrap { trim: false }), area);
    Squares::new()
}

/// Returns the areas of the board and of the panel, if both fit. The panel goes beside the board,
/// or in a narrow window above it.
fn arrange(grid: Grid, body: Rect) -> Option<(Rect, Rect)> {
    let (width, height) = grid.extent();
    if let Some(both) = centre(body, (width + GAP + PANEL.0, height.max(PANEL.1))) {
        let board = centre(Rect { width, ..both }, (width, height))?;
        let panel = centre(Rect { x: both.x + width + GAP, width: PANEL.0, ..both }, PANEL)?;
        return Some((board, panel));
    }
    let both = centre(body, (body.width.min(60).max(width), height + 2))?;
    let board = centre(Rect { y: both.y + 2, height, ..both }, (width, height))?;
    Some((board, Rect { height: 2, ..both }))
}

fn draw_match(
    frame: &mut Frame,
    body: Rect,
    screen: &Screen,
    view: &View,
    snapshot: &Snapshot,
    controls: &Controls,
    look: Look,
) -> Option<Squares> {
    let grids = board::grids(snapshot.game.shape(), look.ascii);
    let grid = grids.into_iter().find(|&grid| arrange(grid, body).is_some())?;
    let (board_area, panel_area) = arrange(grid, body)?;
    let moment = moment(screen, controls);
    let game = moment.as_ref().map_or(&snapshot.game, |moment| &moment.game);
    frame.render_widget(panel(screen, view, snapshot, game, panel_area, look), panel_area);
    let cursor = screen.is_playing().then(|| controls.picker.cursor(snapshot.game.shape()));
    let squares = board::draw(frame.buffer_mut(), board_area, grid, game, cursor, look);
    let better = moment.and_then(|moment| moment.better);
    if let Some(&(_, cell)) = squares.iter().find(|(square, _)| Some(*square) == better) {
        board::draw_at_sides(
            frame.buffer_mut(),
            cell,
            [">", "<"],
            Style::reset().bold().reversed(),
        );
    }
    Some(squares)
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

fn status(screen: &Screen, view: &View, controls: &Controls, look: Look) -> Line<'static> {
    if controls.leaving.is_some() {
        return if screen.is_playing() {
            "Leave, and give up this game? [y/n]"
        } else {
            "Leave? [y/n]"
        }
        .into();
    }
    let headline = view.headline.clone();
    let own_mark = screen
        .snapshot()
        .and_then(|snapshot| snapshot.you)
        .filter(|_| screen.role() == Role::Player);
    match (screen.prompt(), own_mark) {
        (Some(Prompt::Again), _) => format!("{headline} Play again? [y/n]").into(),
        (Some(Prompt::Move), Some(_)) if view.is_urgent() => {
            Line::styled(headline, coloured(RED, look))
        }
        (Some(Prompt::Move), Some(mark)) => Line::styled(headline, mark_style(mark, look)),
        _ => headline.into(),
    }
}

fn detail(view: &View) -> String {
    match &view.countdown {
        Some(countdown) => {
            format!("{} {}. {}", countdown.words, clock_text(countdown.left), view.remark)
        }
        None => view.remark.clone(),
    }
}

fn keys(screen: &Screen, controls: &Controls) -> &'static [(&'static str, &'static str)] {
    const STEP: (&str, &str) = ("left, right", "step through the game");
    let has_ended = screen.snapshot().is_some_and(|shown| shown.ending.is_some());
    if controls.leaving.is_some() && screen.is_playing() {
        &[("y", "resign and leave"), ("n", "play on")]
    } else if controls.leaving.is_some() {
        &[("y", "leave"), ("n", "stay")]
    } else if screen.prompt() == Some(Prompt::Again) {
        &[("y", "play again"), ("n", "leave"), STEP]
    } else if screen.is_playing() {
        Picker::KEYS
    } else if has_ended {
        &[("q", "leave"), STEP]
    } else if screen.role() == Role::Watcher {
        &[("q", "leave"), ("arrows", "another match")]
    } else {
        &[("q", "leave")]
    }
}
