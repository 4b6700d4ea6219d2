//! The game's screen, for players and watchers.

use std::time::Duration;

use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};
use ttt_protocol::{Kind, Mark, Snapshot};

use super::board;
use super::controls::Controls;
use super::page::{GRAY, Page, RED, centre, clip, ink, mark_style, too_small};
use super::picker::{Picker, Squares};
use crate::look::Look;
use crate::state::{Prompt, Role, State, Tournament, WARNING, away_line, seconds, turn_line};

const PANEL: (u16, u16) = (26, 10);
const GAP: u16 = 3;
const NARROWEST: u16 = 30;

pub(super) fn draw(frame: &mut Frame, state: &State, controls: &Controls, look: Look) -> Squares {
    let title = match &state.tournament {
        Some(Tournament { room, entrants, standing }) => Some(format!(
            "Tournament {room}: {}",
            standing.clone().unwrap_or(format!("{} entered", entrants.len()))
        )),
        None => state.snapshot().map(|shown| format!("Match {}: {}", shown.id, shown.game.shape())),
    };
    let page = Page {
        title: title.unwrap_or_default(),
        status: status(state, controls, look),
        detail: detail(state, controls),
        keys: keys(state, controls),
    };
    let body = page.draw(frame, look);
    let squares = match state.snapshot() {
        _ if body.width < NARROWEST || body.height == 0 => None,
        Some(snapshot) => draw_match(frame, body, state, snapshot, controls, look),
        None => Some(draw_lobby(frame, body, state, look)),
    };
    squares.unwrap_or_else(|| {
        too_small(frame);
        Squares::new()
    })
}

fn draw_lobby(frame: &mut Frame, body: Rect, state: &State, look: Look) -> Squares {
    if let Some(Tournament { entrants, .. }) = &state.tournament {
        let names: Vec<_> = entrants.iter().map(|name| name.as_str()).collect();
        let list = Paragraph::new(vec![
            "Entered so far".bold().into(),
            Line::default(),
            names.join(", ").into(),
        ]);
        frame.render_widget(
            list.centered().wrap(Wrap { trim: true }),
            body.inner(Margin::new(4, body.height / 5)),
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

/// Puts the players beside the board, or in a narrow window above it.
fn draw_match(
    frame: &mut Frame,
    body: Rect,
    state: &State,
    snapshot: &Snapshot,
    controls: &Controls,
    look: Look,
) -> Option<Squares> {
    let (grid, board_area, panel_area) =
        board::grids(snapshot.game.shape(), look.ascii).into_iter().find_map(|grid| {
            let (width, height) = grid.extent();
            if let Some(both) = centre(body, (width + GAP + PANEL.0, height.max(PANEL.1))) {
                let panel =
                    centre(Rect { x: both.x + width + GAP, width: PANEL.0, ..both }, PANEL)?;
                return Some((grid, centre(Rect { width, ..both }, (width, height))?, panel));
            }
            let both = centre(body, (body.width.min(60).max(width), height + 2))?;
            Some((
                grid,
                centre(Rect { y: both.y + 2, height, ..both }, (width, height))?,
                Rect { height: 2, ..both },
            ))
        })?;
    frame.render_widget(panel(state, snapshot, panel_area, look), panel_area);
    let cursor = state.is_playing().then(|| controls.picker.cursor(snapshot.game.shape()));
    Some(board::draw(frame.buffer_mut(), board_area, grid, &snapshot.game, cursor, look))
}

fn panel(state: &State, snapshot: &Snapshot, area: Rect, look: Look) -> Text<'static> {
    let beside = area.height > 2;
    let faint = |text: String| Span::styled(text, ink(GRAY, look));
    let mut lines = Vec::new();
    for mark in Mark::BOTH {
        let (seat, to_move) = (snapshot.seat(mark), snapshot.turn() == Some(mark));
        let tag = match seat.kind {
            _ if snapshot.you == Some(mark) && state.role == Role::Player => " (you)",
            Kind::Program => " (program)",
            _ => "",
        };
        let mut facts =
            vec![faint(format!("{}wins {}", if beside { "    " } else { "  " }, seat.wins))];
        if let Some(left) =
            state.left(snapshot.clock_ms).filter(|_| to_move && state.offline.is_none())
        {
            let clock = format!("  {}:{:02}", seconds(left) / 60, seconds(left) % 60);
            facts.push(if left <= WARNING {
                Span::styled(clock + " !", ink(RED, look).bold())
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
    lines.extend([faint(format!("    ties {}", snapshot.ties)).into(), Line::default()]);
    if let Some(last) = snapshot.game.moves().last() {
        lines.push(faint("    last move".into()).into());
        lines.push(format!("  {} {last}", snapshot.game.turn().other()).into());
    }
    lines.into()
}

fn status(state: &State, controls: &Controls, look: Look) -> Line<'static> {
    let snapshot = match (&state.offline, &state.waiting, state.snapshot()) {
        _ if controls.leaving.is_some() => return "Leave, and give up this game? [y/n]".into(),
        (Some(offline), ..) => return offline.clone().into(),
        (_, Some(waiting), _) => return waiting.line().into(),
        (.., None) => return "Connecting...".into(),
        (.., Some(snapshot)) => snapshot,
    };
    let turn = snapshot.game.turn();
    match snapshot.ending {
        Some(ending) if state.prompt() == Some(Prompt::Again) => {
            format!("{ending} Play again? [y/n]").into()
        }
        Some(ending) => ending.to_string().into(),
        None if state.role != Role::Player || snapshot.you != Some(turn) => turn_line(turn).into(),
        None if state.left(snapshot.clock_ms).is_some_and(|left| left <= WARNING) => {
            Line::styled("Your move: hurry, or you lose on time!", ink(RED, look))
        }
        None => Line::styled("Your move", mark_style(turn, look)),
    }
}

fn detail(state: &State, controls: &Controls) -> String {
    let about_match = || {
        let snapshot = state.snapshot()?;
        let opponent = snapshot.you.map(|you| &snapshot.seat(you.other()).name);
        let away = snapshot
            .seats
            .iter()
            .find_map(|seat| Some(away_line(seat.name.as_str(), state.left(seat.held_ms)?)));
        match (snapshot.ending, opponent) {
            (Some(_), Some(name)) if state.rematch_offered => {
                Some(format!("{name} would like a rematch."))
            }
            (Some(_), _) if state.waiting.is_some() => state.last_result.clone(),
            (Some(_), _) => None,
            _ if away.is_some() => away,
            _ if snapshot.game.ply() < 2 => state
                .last_result
                .iter()
                .cloned()
                .chain(state.introduction(snapshot))
                .reduce(join_sentences),
            _ => None,
        }
    };
    let explained =
        state.snapshot().and_then(Snapshot::explanation).filter(|_| state.waiting.is_none());
    let remark = state.remark.iter().chain(&explained).cloned().reduce(join_sentences);
    controls
        .picker
        .echo()
        .or(remark)
        .or_else(|| state.waiting.as_ref()?.remark.clone())
        .or_else(about_match)
        .unwrap_or_default()
}

fn join_sentences(first: String, second: String) -> String {
    first + " " + &second
}

fn keys(state: &State, controls: &Controls) -> &'static [(&'static str, &'static str)] {
    match state.prompt() {
        _ if controls.leaving.is_some() => &[("y", "resign and leave"), ("n", "play on")],
        Some(Prompt::Again) => &[("y", "play again"), ("n", "leave")],
        _ if state.is_playing() => Picker::KEYS,
        _ if state.role == Role::Watcher => &[("q", "leave"), ("arrows", "another match")],
        _ => &[("q", "leave")],
    }
}

/// How soon a countdown on the screen will change, if any is running.
pub(super) fn next_tick(state: &State) -> Option<Duration> {
    let clocks = state
        .snapshot()
        .into_iter()
        .flat_map(|shown| [shown.clock_ms, shown.seats[0].held_ms, shown.seats[1].held_ms]);
    let ai = state
        .waiting
        .as_ref()
        .and_then(|waiting| Some(waiting.ai_at? - tokio::time::Instant::now()));
    let running =
        clocks.filter_map(|clock| state.left(clock)).chain(ai).filter(|left| !left.is_zero());
    running
        .map(|left| Duration::from_nanos(left.subsec_nanos().into()))
        .min()
        .filter(|_| state.offline.is_none())
}
