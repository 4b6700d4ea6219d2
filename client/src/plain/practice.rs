//! The practice board in plain mode.

use anyhow::Result;
use ttt_protocol::Shape;

use super::console::{Answer, Console};
use super::move_prompt;
use crate::game::practice::Practice;
use crate::text::grid::{self, Grid};
use crate::text::look::Look;
use crate::text::output::say;
use crate::text::typed::{Word, parse_move, word_of};

pub(crate) async fn practise(look: Look) -> Result<()> {
    let red = if look.colour { " \x1b[1;31mR\x1b[0m " } else { " R " };
    let show = |board: &Practice| {
        let cell = |square| if board.is_red(square) { red } else { "   " }.into();
        say(&Grid::small(Shape::CLASSIC, look.ascii).lines(cell).join("\n"))
    };
    let mut console = Console::open()?;
    let mut board = Practice::default();
    show(&board)?;
    loop {
        console.prompt(&move_prompt(Shape::CLASSIC))?;
        let Answer::Text(text) = console.answer().await? else { return Ok(()) };
        match parse_move(&text, Shape::CLASSIC) {
            _ if text.is_empty() => {}
            _ if word_of(&text) == Some(Word::Help) => {
                say(&grid::help(Shape::CLASSIC, look.ascii))?
            }
            Err(why) => console.sorry(why)?,
            Ok(square) => {
                board.toggle(square);
                show(&board)?;
                let lines = board.clear_lines();
                if !lines.is_empty() {
                    say(&lines.join("\n"))?;
                    show(&board)?;
                }
            }
        }
    }
}
