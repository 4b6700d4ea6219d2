//! The grade, written for a beginner.

use ttt_protocol::{Game, Mark, Square};

use super::grade::{Counts, Example, Grade, Mistake, Verdict};
use crate::grid::Grid;
use crate::program::question;

const COLUMN: usize = 28;

pub(super) fn write(grade: &Grade, planned: usize, always_o: bool, ascii: bool) -> String {
    let mut parts = vec![format!("Verdict: {}. {}", grade.verdict, meaning(grade.verdict))];
    if grade.both.positions < planned {
        parts.push(format!(
            "The check stopped at the third time-out, after {} of {planned} positions.",
            grade.both.positions
        ));
    }
    parts.push(table(grade));
    parts.extend(
        grade.examples.iter().map(|(&mistake, example)| explain(mistake, example, always_o, ascii)),
    );
    parts.extend(grade.losing_game.as_ref().map(|game| retell(game, ascii)));
    parts.join("\n\n")
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Broken => "In some positions your program made no legal move.",
        Verdict::Legal => "Every move was allowed, but your program can be beaten.",
        Verdict::Unbeaten => {
            "Nobody can beat your program, but some of its moves are not the best."
        }
        Verdict::Perfect => "Your program never throws away a win or a tie.",
    }
}

fn table(grade: &Grade) -> String {
    let row = |label: &str, count: fn(&Counts) -> usize| {
        format!(
            "{label:<22}{:>11}{:>14}{:>7}",
            count(&grade.first),
            count(&grade.second),
            count(&grade.both)
        )
    };
    [
        format!("{:22}going first  going second    all", ""),
        row("positions asked", |counts| counts.positions),
        row("illegal answers", |counts| counts.illegal),
        row("crashes and time-outs", |counts| counts.failed),
        row("missed wins", |counts| counts.missed_wins),
        row("missed blocks", |counts| counts.missed_blocks),
        row("blunders", |counts| counts.blunders),
    ]
    .join("\n")
}

fn explain(mistake: Mistake, example: &Example, always_o: bool, ascii: bool) -> String {
    let (title, lesson) = match mistake {
        Mistake::Crash => ("Crashes", ""),
        Mistake::TimeOut => ("Time-outs", ""),
        Mistake::Malformed => ("Malformed answers", ""),
        Mistake::NotOneMove => ("Answers that are not one move", ""),
        Mistake::OffBoard => ("Moves off the board", ""),
        Mistake::Taken => ("Moves onto a taken square", ""),
        Mistake::MissedWin => ("Missed wins", " It could have won at once."),
        Mistake::MissedBlock => ("Missed blocks", " It left the opponent a win in one move."),
        Mistake::Blunder => ("Blunders", " It gave up a win or a tie that best play would keep."),
    };
    let Example { count, game, made, better, output } = example;
    let swapped =
        if always_o && game.turn() == Mark::X { " moveAI saw X and O swapped." } else { "" };
    let mut lines = vec![format!(
        "The simplest board is \"{}\", with you as {}.{swapped}",
        question(game),
        game.turn()
    )];
    let (left, right) = match made {
        Ok(square) => (
            board_with(game, Some(*square), "Yours", ascii),
            board_with(game, Some(*better), "Better", ascii),
        ),
        Err(_) => (
            board_with(game, None, "The board", ascii),
            board_with(game, Some(*better), "A good move", ascii),
        ),
    };
    lines.extend(left.iter().zip(right).map(|(left, right)| format!("{left:<COLUMN$}{right}")));
    lines
        .extend(made.as_ref().err().into_iter().flat_map(|fault| fault.lines().map(str::to_owned)));
    if !output.is_empty() {
        lines.push("Its last output:".into());
        lines.extend(output.iter().map(|line| format!("  {line}")));
    }
    format!("{title}: {count}.{lesson}\n  {}", lines.join("\n  "))
}

/// A caption, then the board with a move in brackets.
fn board_with(game: &Game, chosen: Option<Square>, caption: &str, ascii: bool) -> Vec<String> {
    let cell = |square| match game.board().get(square) {
        Some(mark) => format!(" {mark} "),
        None if chosen == Some(square) => format!("[{}]", game.turn()),
        None => "   ".into(),
    };
    let caption = chosen.map_or(format!("{caption}:"), |square| format!("{caption}: {square}"));
    [vec![caption], Grid::small(game.shape(), ascii).lines(cell)].concat()
}

fn retell(game: &Game, ascii: bool) -> String {
    let cell =
        |square| match (game.board().get(square), game.moves().iter().position(|&at| at == square))
        {
            (Some(mark), Some(index)) => format!("{mark}{} ", index + 1),
            _ => "   ".into(),
        };
    let positions: Vec<_> =
        game.moves().iter().map(|&square| game.shape().position(square).to_string()).collect();
    format!(
        "A shortest game that beats your program, which is {}: positions {}.\n  \
         The numbers below give the order of the moves.\n  {}",
        game.turn(),
        positions.join(" "),
        Grid::small(game.shape(), ascii).lines(cell).join("\n  ")
    )
}
