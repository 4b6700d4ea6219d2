//! The grade, written for a beginner.

use ttt_protocol::{Game, Square};
use ttt_screen::Grid;

use super::check::{EarlyEnd, Findings};
use super::judge::{Counts, Example, Grade, Mistake, Verdict};
use super::position::ProgramKind;
use crate::run::Fault;

const COLUMN: usize = 28;

pub fn write(findings: &Findings, ascii: bool) -> String {
    let grade = &findings.grade;
    let mut parts = vec![format!("Verdict: {}. {}", grade.verdict, meaning(grade))];
    parts.extend(cause(findings).map(str::to_owned));
    parts.extend(early_end(findings));
    if grade.both.positions == 0 {
        return parts.join("\n\n");
    }
    if grade.verdict == Verdict::Broken && grade.complete && grade.reachable_faults == 0 {
        let sentence = "No fault can arise in its own games. It fails only on boards that its own moves \
                        never lead to, but it must answer every board.";
        parts.push(sentence.into());
    }
    parts.push(counts_text(grade));
    let is_broken = grade.verdict == Verdict::Broken;
    let mut has_costless_mistakes = false;
    // While some answers are not moves at all, how good the others are is beside the point.
    for (&mistake, &count) in &grade.times_made {
        if is_broken && mistake >= Mistake::MissedWin {
            break;
        }
        match grade.examples.get(&mistake) {
            Some(example) => parts.push(explain(mistake, count, example, findings, ascii)),
            None if mistake == Mistake::Blunder => {
                parts.push(format!("Blunders: {count}. Each is a missed win or block, as above."));
            }
            None => has_costless_mistakes = true,
        }
    }
    if has_costless_mistakes {
        let sentence = "Missed wins and blocks that are not drawn cost nothing: your program still wins \
                        those games later, or they were lost already.";
        parts.push(sentence.into());
    }
    if !is_broken && let Some(game) = &grade.losing_game {
        parts.push(describe_losing_game(game, &findings.kind, ascii));
    }
    parts.join("\n\n")
}

/// The board on which a program failed during a game, and the cause.
pub fn describe_fault(
    kind: &ProgramKind,
    hint: Option<&str>,
    game: &Game,
    fault: &Fault,
    ascii: bool,
) -> String {
    let board = board_with(game, None, "The board", kind, ascii).join("\n");
    let advice = hint.unwrap_or(fault.guesses());
    format!("{}\n{board}\n{fault}\n{advice}", kind.describe_question(game)).trim_end().to_owned()
}

/// One line on why the check failed or ended early. It is empty if it did neither.
pub(crate) fn reason(findings: &Findings) -> String {
    let fault = findings.grade.examples.values().find_map(|example| example.made.as_ref().err());
    let fault = fault.map(|fault| fault.to_string().lines().next().unwrap_or_default().to_owned());
    let sentences =
        fault.into_iter().chain(cause(findings).map(str::to_owned)).chain(early_end(findings));
    sentences.collect::<Vec<_>>().join(" ")
}

/// A cause is only a guess from the source, so it is left out if nothing went wrong.
fn cause(findings: &Findings) -> Option<&str> {
    if findings.grade.verdict == Verdict::Broken { findings.cause.as_deref() } else { None }
}

fn early_end(findings: &Findings) -> Option<String> {
    let why = match findings.early_end? {
        EarlyEnd::Budget => "stopped when its --budget ran out",
        EarlyEnd::Stopped => "was stopped",
        EarlyEnd::TimeOuts => "stopped at the third time-out",
        EarlyEnd::Exits => {
            "stopped because the program kept ending in the same way, with no answer"
        }
        EarlyEnd::AnsweredTwice => "stopped because answers could no longer be matched to boards",
    };
    Some(format!(
        "The check {why}, after {} of {} positions.",
        findings.grade.both.positions, findings.planned
    ))
}

fn meaning(grade: &Grade) -> &'static str {
    match grade.verdict {
        Verdict::Broken if grade.both.positions == 0 => {
            "Your program gave no answer in the time that it had."
        }
        Verdict::Broken => "In some positions your program made no legal move.",
        Verdict::Legal if grade.losing_game.is_none() => {
            "Every move so far was allowed. Only a whole check can say more."
        }
        Verdict::Legal => "Every move was allowed, but your program can be beaten.",
        Verdict::Unbeaten => {
            "Nobody can beat your program, but some of its moves are not the best."
        }
        Verdict::Perfect => "Your program never throws away a win or a tie.",
    }
}

fn counts_text(grade: &Grade) -> String {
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

fn explain(
    mistake: Mistake,
    count: usize,
    example: &Example,
    findings: &Findings,
    ascii: bool,
) -> String {
    let (title, lesson) = match mistake {
        Mistake::Twice => ("Second answers", ""),
        Mistake::Crash => ("Crashes", ""),
        Mistake::TimeOut => ("Time-outs", ""),
        Mistake::Malformed => ("Malformed answers", ""),
        Mistake::NoNewMark => ("Answers with no move", ""),
        Mistake::NotOneMove => ("Answers that are not one move", ""),
        Mistake::OffBoard => ("Moves off the board", ""),
        Mistake::Taken => ("Moves onto a taken square", ""),
        Mistake::MissedWin => ("Missed wins", " It could have won at once."),
        Mistake::MissedBlock => ("Missed blocks", " It left the opponent a win in one move."),
        Mistake::Blunder => ("Blunders", " It gave up a win or a tie that best play would keep."),
    };
    let Example { game, made, better, output } = example;
    let kind = &findings.kind;
    let you = kind.shown_mark(game, game.turn());
    let mut lines = vec![
        format!("This is the simplest such board, with you as {you}."),
        kind.describe_question(game),
    ];
    let [left, right] =
        if made.is_ok() { ["Yours", "Better"] } else { ["The board", "A good move"] };
    let left = board_with(game, made.as_ref().ok().copied(), left, kind, ascii);
    let right = board_with(game, Some(*better), right, kind, ascii);
    lines.extend(left.iter().zip(right).map(|(left, right)| format!("{left:<COLUMN$}{right}")));
    if let Err(fault) = made {
        let guesses = if findings.cause.is_none() { fault.guesses() } else { "" };
        lines.extend(fault.to_string().lines().chain(guesses.lines()).map(str::to_owned));
    }
    if !output.is_empty() {
        lines.push("Its last output:".into());
        lines.extend(output.iter().map(|line| format!("  {line}")));
    }
    format!("{title}: {count}.{lesson}\n  {}", lines.join("\n  "))
}

/// A caption, then the board with a move in brackets.
fn board_with(
    game: &Game,
    chosen: Option<Square>,
    caption: &str,
    kind: &ProgramKind,
    ascii: bool,
) -> Vec<String> {
    let shown = |mark| kind.shown_mark(game, mark);
    let cell = |square| match game.board().get(square) {
        Some(mark) => format!(" {} ", shown(mark)),
        None if chosen == Some(square) => format!("[{}]", shown(game.turn())),
        None => "   ".into(),
    };
    let caption = chosen.map_or(format!("{caption}:"), |square| format!("{caption}: {square}"));
    [vec![caption], Grid::small(game.shape(), ascii).lines(cell)].concat()
}

fn describe_losing_game(game: &Game, kind: &ProgramKind, ascii: bool) -> String {
    let shown = |mark| kind.shown_mark(game, mark);
    let cell =
        |square| match (game.board().get(square), game.moves().iter().position(|&at| at == square))
        {
            (Some(mark), Some(index)) => format!("{}{} ", shown(mark), index + 1),
            _ => "   ".into(),
        };
    let positions: Vec<_> =
        game.moves().iter().map(|&square| game.shape().position(square).to_string()).collect();
    format!(
        "A shortest game that beats your program, which is {}: positions {}.\n  \
         The numbers below give the order of the moves.\n  {}",
        shown(game.turn()),
        positions.join(" "),
        Grid::small(game.shape(), ascii).lines(cell).join("\n  ")
    )
}
