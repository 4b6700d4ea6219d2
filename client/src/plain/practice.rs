//! The practice board in plain mode.

use anyhow::Result;
use ttt_protocol::Shape;
use ttt_screen::Grid;
use ttt_screen::typed::{Keyword, keyword_in, parse_move};

use super::console::{Console, Typed, move_prompt};
use crate::game::practice::Practice;
use crate::text::grid;
use crate::text::look::Look;
use crate::text::output::print_line;

pub(crate) async fn practise(look: Look) -> Result<()> {
    let red = if look.colour { " \x1b[1;31mR\x1b[0m " } else { " R " };
    let show = |board: &Practice| {
        let cell = |square| if board.is_red(square) { red } else { "   " }.into();
        print_line(&Grid::small(Shape::CLASSIC, look.ascii).lines(cell).join("\n"))
    };
    let mut console = Console::open()?;
    let mut board = Practice::default();
    show(&board)?;
    loop {
        console.prompt(&move_prompt(Shape::CLASSIC))?;
        let Typed::Text(text) = console.answer().await? else { return Ok(()) };
        if text.is_empty() {
            continue;
        }
        if keyword_in(&text) == Some(Keyword::Help) {
            print_line(&grid::help(Shape::CLASSIC, look.ascii))?;
            continue;
        }
        match parse_move(&text, Shape::CLASSIC) {
            Err(why) => console.refuse(why)?,
            Ok(square) => {
                board.toggle(square);
                show(&board)?;
                let lines = board.clear_lines();
                if !lines.is_empty() {
                    print_line(&lines.join("\n"))?;
                    show(&board)?;
                }
            }
        }
    }
}
