//! Draws the whole window for a player or a watcher: the lobby, a match or a table, and the words
//! around it.

use ratatui::prelude::*;
use ratatui::widgets::{Clear, Paragraph};
use ttt_protocol::{Mark, Standing};
use ttt_screen::{
    Moment, OwnTournament, Prompt, Role, Row, Screen, View, clip, clock_text, counted,
};

use super::controls::{Controls, Targets};
use super::lobby::{self, Buttons};
use super::page::{Page, RED, body_of, centre, coloured, mark_style, too_small};
use super::picker::{self, Picker};
use super::{board, game, work};
use crate::text::look::Look;
use crate::work::WorkState;

const NARROWEST: u16 = 30;
/// The columns that a challenge's two buttons take.
const ANSWERS_WIDTH: u16 = 24;
/// A long message may cover this many rows at the end of a list.
const ROWS_TO_SPARE: u16 = 7;

/// Returns what can be clicked, or `None` if the window is too small.
pub(super) fn draw(
    frame: &mut Frame,
    screen: &Screen,
    view: &View,
    work: Option<&WorkState>,
    controls: &Controls,
    look: Look,
) -> Option<Targets> {
    let Some((mut targets, aside)) = draw_body(frame, screen, view, controls, look) else {
        let [.., smallest] = board::grids(screen.shape(), look.ascii);
        let (width, height) = smallest.extent();
        let for_match = (width.max(NARROWEST), height + 2);
        too_small(frame, if screen.is_in_lobby() { lobby::SMALLEST } else { for_match });
        return None;
    };
    let mut keys = keys(screen, controls);
    let mut page = Page {
        title: title(screen, view),
        status: status(screen, view, controls, look),
        announcement: view.announcement.clone(),
        detail: detail(screen, view, controls),
        keys: &[],
    };
    if screen.is_at_work()
        && let (Some(work), Some(around)) = (work, screen.work_view())
    {
        targets.most_scroll =
            work::draw(frame, body_of(frame), work, &around, &controls.reading, look);
        let name =
            screen.name().filter(|_| !work.is_at_home).map(|name| format!(" You are {name}."));
        page.title = format!("{}: {}.{}", work.assignment, work.file, name.unwrap_or_default());
        if controls.leaving.is_none() {
            keys = work::keys(work, &around, &controls.reading);
            page.status = work::status(work, &around).into();
            // The headline tells of a lost link, or of a wait for a game.
            page.detail = format!("{} {}", view.headline, page.detail).trim().into();
        }
        if page.detail.is_empty() && page.announcement.is_none() {
            page.detail = work::detail(work).into();
        }
    }
    page.keys = &keys;
    let covered = page.draw(frame, aside, look);
    targets.buttons.retain(|(_, place)| !place.intersects(covered));
    if let Some(challenge) = screen.challenge_row() {
        targets.answers = draw_challenge(frame, challenge, look);
    }
    Some(targets)
}

/// Also returns the part of the body that a long message may take.
fn draw_body(
    frame: &mut Frame,
    screen: &Screen,
    view: &View,
    controls: &Controls,
    look: Look,
) -> Option<(Targets, Rect)> {
    let body = body_of(frame);
    if body.width < NARROWEST || body.height == 0 {
        return None;
    }
    let mut targets = Targets::default();
    let mut aside = last_rows(body);
    if screen.shows_table() {
        draw_table(frame, body, screen);
    } else if let Some(list) = screen.lobby_view() {
        let part = screen.part_to_find();
        let (buttons, people_area) =
            lobby::draw(frame.buffer_mut(), body, &list, part, &controls.cursor, look)?;
        targets.buttons = buttons;
        aside = last_rows(people_area);
    } else if screen.snapshot().is_some() {
        (targets.squares, aside) = game::draw(frame, body, screen, view, controls, look)?;
    } else if !screen.is_at_work() {
        draw_marks(frame, body, look);
    }
    Some((targets, aside))
}

fn last_rows(list: Rect) -> Rect {
    Rect { y: list.bottom().saturating_sub(ROWS_TO_SPARE), ..list }.intersection(list)
}

/// As many lines as fit, and always the player's own.
fn draw_table(frame: &mut Frame, body: Rect, screen: &Screen) {
    let Some(table) = screen.table() else { return };
    let room = usize::from(body.height).saturating_sub(1);
    let mut shown: Vec<Standing> = table.standings.iter().take(room).cloned().collect();
    let own = table.standings.iter().skip(room).find(|line| Some(&line.name) == screen.name());
    if let (Some(own), Some(last)) = (own, shown.last_mut()) {
        *last = own.clone();
    }
    let text = Text::from(Standing::table(&shown).to_string());
    let size = (body.width.min(text.width() as u16), body.height.min(text.height() as u16));
    frame.render_widget(text, centre(body, size).unwrap_or(body));
}

/// A large X and O, for when there is nothing else to show.
fn draw_marks(frame: &mut Frame, body: Rect, look: Look) {
    let face = |mark, row: usize| {
        Span::styled(board::large_mark(mark, look.ascii)[row], mark_style(mark, look))
    };
    let mut lines = Vec::new();
    for row in 0..3 {
        lines.push(Line::from(vec![face(Mark::X, row), "   ".into(), face(Mark::O, row)]));
    }
    let area = centre(body, (body.width, 3)).unwrap_or(body);
    frame.render_widget(Paragraph::new(lines).centered(), area);
}

/// It takes the title's row, where it covers no board and nobody is about to click.
fn draw_challenge(frame: &mut Frame, mut challenge: Row, look: Look) -> Buttons {
    let area = Rect { height: 1, ..frame.area() };
    let [words_area, answers_area] = area
        .layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(ANSWERS_WIDTH + 1)]));
    // A long name gives way, so that the board is always seen.
    let room_for_label = usize::from(words_area.width).saturating_sub(challenge.detail.len() + 3);
    let words = format!(" {} {} ", clip(&challenge.label, room_for_label.max(8)), challenge.detail);
    frame.render_widget(Clear, area);
    frame.render_widget(words.bold().reversed(), words_area);
    for (button, key) in challenge.buttons.iter_mut().zip(["+", "-"]) {
        if button.choice.is_some() {
            button.label = format!("{key} {}", button.label);
        }
    }
    lobby::draw_buttons(frame.buffer_mut(), answers_area, &challenge.buttons, None, look)
}

fn title(screen: &Screen, view: &View) -> String {
    if let Some(OwnTournament { room, entrants, .. }) = screen.tournament() {
        let standing = view.standing.clone().unwrap_or(format!("{} entered", entrants.len()));
        let time = view.arena_left.map(|left| format!(", {} left", clock_text(left)));
        format!("Tournament {room}: {standing}{}", time.unwrap_or_default())
    } else if let Some(table) = screen.table().filter(|_| screen.shows_table()) {
        format!("Final table: {}", counted(table.standings.len(), "entrant"))
    } else if let Some(shown) = screen.snapshot() {
        format!("Match {}: {}", shown.id, shown.game.shape())
    } else if let Some(name) = screen.name()
        && screen.is_in_lobby()
    {
        format!("Lobby. You are {name}.")
    } else {
        String::new()
    }
}

fn status(screen: &Screen, view: &View, controls: &Controls, look: Look) -> Line<'static> {
    if controls.leaving.is_some() {
        let has_lobby = screen.way_out().is_some();
        let home = if screen.has_work() { "your work" } else { "the lobby" };
        return if screen.is_playing() && has_lobby {
            format!("Go to {home}, and give up this game? [y/n]")
        } else if has_lobby {
            format!("Go to {home}? [y/n]")
        } else if screen.is_playing() {
            "Leave, and give up this game? [y/n]".into()
        } else if screen.is_in_lobby() {
            "Leave the server? [y/n]".into()
        } else {
            "Leave? [y/n]".into()
        }
        .into();
    }
    let headline = view.headline.clone();
    let is_playing = screen.role() == Role::Player;
    let own_mark =
        if is_playing { screen.snapshot().and_then(|snapshot| snapshot.you) } else { None };
    match (screen.prompt(), own_mark) {
        (Some(Prompt::Again), _) => format!("{headline} Play again? [y/n]").into(),
        (Some(Prompt::Move), Some(_)) if view.is_urgent() => {
            Line::styled(headline, coloured(RED, look))
        }
        (Some(Prompt::Move), Some(mark)) => Line::styled(headline, mark_style(mark, look)),
        _ => headline.into(),
    }
}

fn detail(screen: &Screen, view: &View, controls: &Controls) -> String {
    if let Some(echo) = controls.picker.echo(screen.shape()) {
        echo
    } else if let (Some(snapshot), Some(step)) = (screen.snapshot(), controls.step) {
        let offer = view.rematch_offer.as_deref().unwrap_or_default();
        format!("{} {offer}", Moment::after(snapshot, step).caption)
    } else if let Some(countdown) = &view.countdown {
        format!("{} {}. {}", countdown.words, clock_text(countdown.left), view.remark)
    } else {
        view.remark.clone()
    }
}

fn keys(screen: &Screen, controls: &Controls) -> Vec<(&'static str, &'static str)> {
    const STEP: (&str, &str) = ("left, right", "step through the game");
    let has_ended = screen.snapshot().is_some_and(|shown| shown.ending.is_some());
    let has_lobby = screen.way_out().is_some();
    let is_asked_again = screen.prompt() == Some(Prompt::Again);
    let home = screen.home();
    if controls.leaving.is_some() && screen.is_playing() {
        vec![("y", "resign"), ("n", "play on")]
    } else if controls.leaving.is_some() && has_lobby {
        vec![("y", home), ("n", "stay")]
    } else if controls.leaving.is_some() {
        vec![("y", "leave"), ("n", "stay")]
    } else if screen.is_in_lobby() && has_lobby {
        [&[("Esc", home)], &lobby::KEYS[1..]].concat()
    } else if screen.is_in_lobby() {
        lobby::KEYS.into()
    } else if screen.is_playing() && has_lobby {
        vec![("q", home), picker::CLICK, picker::ARROWS, picker::TYPING]
    } else if screen.is_playing() {
        Picker::KEYS.into()
    } else if screen.shows_table() && has_lobby {
        vec![("Enter", if screen.has_work() { "back to your work" } else { "back to the lobby" })]
    } else if is_asked_again && has_lobby {
        vec![("y", "play again"), ("n", home), STEP]
    } else if is_asked_again {
        vec![("y", "play again"), ("n", "leave"), STEP]
    } else if has_ended && has_lobby {
        vec![("q", home), STEP]
    } else if has_ended {
        vec![("q", "leave"), STEP]
    } else if screen.role() == Role::Watcher {
        vec![("q", "leave"), ("arrows", "another match")]
    } else if has_lobby {
        vec![("q", home)]
    } else {
        vec![("q", "leave")]
    }
}
