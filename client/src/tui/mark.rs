//! At one keyboard, player 1 chooses a mark.

use anyhow::Result;
use ratatui::crossterm::event::KeyCode::{Char, Enter, Esc, Left, Right};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Padding, Paragraph};
use ttt_protocol::Mark;

use super::board::{draw_at_sides, large_mark};
use super::input::Input;
use super::page::{Page, body_of, centre, mark_style, too_small};
use super::terminal::FullScreen;
use crate::text::look::Look;

/// `None` if the player leaves instead.
pub(super) async fn choose(terminal: &mut FullScreen, look: Look) -> Result<Option<Mark>> {
    let mut chosen = Mark::X;
    loop {
        let buttons = terminal.draw(|frame| draw(frame, chosen, look))?;
        let input = terminal.next_input().await?;
        // The window is too small to show the question.
        if buttons.is_empty() && input != Input::Interrupt {
            continue;
        }
        match input {
            Input::Interrupt => return Ok(None),
            Input::Key(Char('x')) => return Ok(Some(Mark::X)),
            Input::Key(Char('o' | '0')) => return Ok(Some(Mark::O)),
            Input::Key(Enter | Char(' ')) => return Ok(Some(chosen)),
            Input::Key(Left | Right) => chosen = chosen.other(),
            Input::Key(Char('q') | Esc) => return Ok(None),
            Input::Click(at)
                if let Some(&(mark, _)) = buttons.iter().find(|(_, rect)| rect.contains(at)) =>
            {
                return Ok(Some(mark));
            }
            _ => {}
        }
    }
}

pub(super) fn draw(frame: &mut Frame, chosen: Mark, look: Look) -> Vec<(Mark, Rect)> {
    let page = Page {
        title: "Two players at one keyboard".into(),
        status: "Player 1, choose X or O".into(),
        announcement: None,
        detail: String::new(),
        keys: &[("x", "or"), ("o", "choose"), ("click", "a mark"), ("q", "leave")],
    };
    page.draw(frame, Rect::ZERO, look);
    let Some(both) = centre(body_of(frame), (26, 5)) else {
        too_small(frame, (26, 5));
        return Vec::new();
    };
    let buttons = vec![
        (Mark::X, Rect { width: 11, ..both }),
        (Mark::O, Rect { x: both.x + 15, width: 11, ..both }),
    ];
    for &(mark, rect) in &buttons {
        let face = Paragraph::new(Text::from_iter(large_mark(mark, look.ascii))).centered();
        frame.render_widget(
            face.style(mark_style(mark, look)).block(Block::new().padding(Padding::top(1))),
            rect,
        );
        if mark == chosen {
            draw_at_sides(frame.buffer_mut(), rect, ["[", "]"], Style::reset().bold().reversed());
        }
    }
    buttons
}
