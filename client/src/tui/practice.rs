//! The practice board, full screen.

use anyhow::Result;
use ratatui::prelude::*;
use ttt_protocol::{Shape, Square};
use ttt_screen::typed::{Keyword, keyword_in, parse_move};

use super::board::draw_at_sides;
use super::input::Input;
use super::page::{GRAY, Page, RED, body_of, centre, too_small};
use super::picker::{Pick, Picker, Squares};
use super::terminal::FullScreen;
use crate::game::practice::Practice;
use crate::text::look::Look;

/// The squares' widths and heights, from the largest.
const SIZES: [(u16, u16); 3] = [(11, 5), (7, 3), (3, 1)];
const GAP: (u16, u16) = (2, 1);

pub(crate) async fn practise(look: Look) -> Result<()> {
    let mut terminal = FullScreen::open()?;
    let mut board = Practice::default();
    let mut picker = Picker::default();
    let mut message = String::new();
    loop {
        let squares = terminal.draw(|frame| draw(frame, &board, &picker, &message, look))?;
        let input = terminal.next_input().await?;
        if squares.is_empty() && input != Input::Interrupt {
            continue;
        }
        if input == Input::Interrupt || picker.keyword_of_key(&input) == Some(Keyword::Quit) {
            return Ok(());
        }
        let chosen = match picker.pick(&input, Shape::CLASSIC, &squares) {
            Some(Pick::Line(line)) if keyword_in(&line) == Some(Keyword::Quit) => return Ok(()),
            Some(Pick::Line(line)) => parse_move(&line, Shape::CLASSIC),
            Some(Pick::Square(square)) => Ok(square),
            None => continue,
        };
        message = match chosen {
            Ok(square) => {
                board.toggle(square);
                board.clear_lines().join(" ")
            }
            Err(why) => format!("Sorry, {why}."),
        };
    }
}

pub(super) fn draw(
    frame: &mut Frame,
    board: &Practice,
    picker: &Picker,
    message: &str,
    look: Look,
) -> Squares {
    let page = Page {
        title: "Practice: turn a line of three squares red".into(),
        status: message.into(),
        announcement: None,
        detail: picker.echo(Shape::CLASSIC).unwrap_or_default(),
        keys: Picker::KEYS,
    };
    page.draw(frame, Rect::ZERO, look);
    let body = body_of(frame);
    let fit = |(width, height)| {
        Some((centre(body, (3 * width + 2 * GAP.0, 3 * height + 2 * GAP.1))?, width, height))
    };
    let Some((area, width, height)) = SIZES.into_iter().find_map(fit) else {
        too_small(frame, (13, 5));
        return Squares::new();
    };
    let draw_square = |square: Square| {
        let row = u16::from(square.row);
        let column = u16::from(square.column);
        let cell = Rect::new(
            area.x + column * (width + GAP.0),
            area.y + row * (height + GAP.1),
            width,
            height,
        );
        let red = board.is_red(square);
        let (fill, style) = match (look.colour, red) {
            (true, _) => (" ", Style::new().fg(Color::Black).bg(if red { RED } else { GRAY })),
            (false, true) => (" ", Style::new().reversed()),
            (false, false) => (if look.ascii { "." } else { "░" }, Style::new()),
        };
        let buffer = frame.buffer_mut();
        for at in cell.positions() {
            buffer[at].set_symbol(fill).set_style(style);
        }
        if red {
            buffer.set_string(cell.x + width / 2, cell.y + height / 2, "R", style.bold());
        }
        if picker.cursor(Shape::CLASSIC) == square {
            draw_at_sides(buffer, cell, ["[", "]"], style.bold());
        }
        (square, cell)
    };
    Shape::CLASSIC.squares().map(draw_square).collect()
}
