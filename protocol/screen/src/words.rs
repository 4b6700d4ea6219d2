//! The sentences that more than one screen uses.

use std::time::Duration;
use unicode_width::UnicodeWidthStr;

use super::replay::TurningPoint;
use super::state::{Role, ShownTable};
use ttt_protocol::{Mark, Reason, Snapshot, Standing};

/// The headline once the mover has been warned.
pub const HURRY: &str = "Your move: hurry, or you lose on time!";

/// Rounded up, as a countdown is.
pub(super) fn seconds(time: Duration) -> u128 {
    time.as_millis().div_ceil(1000)
}

/// Minutes and seconds, such as `0:56`.
pub fn clock_text(time: Duration) -> String {
    format!("{}:{:02}", seconds(time) / 60, seconds(time) % 60)
}

/// A final table, with its title.
pub fn table_text(table: &ShownTable) -> String {
    format!("{}\n{}", table_title(table), Standing::table(&table.standings))
}

/// A knockout that was stopped, or whose finalists have both left, has nobody in first place.
pub(super) fn table_title(table: &ShownTable) -> String {
    let has_champion = table.standings.iter().any(|line| line.rank == 1);
    let remark = if has_champion { "" } else { " It has no champion." };
    format!("The tournament {} is over.{remark}", table.room)
}

pub(super) fn heading(snapshot: &Snapshot) -> String {
    let [x, o] = &snapshot.seats;
    format!("Match {}: {} (X) vs {} (O)", snapshot.id, x.name, o.name)
}

pub(super) fn introduction(snapshot: &Snapshot, role: Role) -> Option<String> {
    let you = snapshot.you?;
    if role == Role::BothPlayers {
        return Some(format!("{} goes first.", snapshot.seat(snapshot.game.first()).name));
    }
    Some(format!("You are {you}, playing {}.", snapshot.seat(you.other()).name))
}

pub(super) fn turn(mark: Mark) -> String {
    format!("Now it's {mark}'s turn!")
}

pub(super) fn standing(standing: &Standing, of: u32) -> String {
    format!("Rank {}, points {}", place(standing.rank, of), standing.points())
}

/// Such as `3 of 8`. Once both finalists are removed, the only entrant left is second.
pub fn place(rank: u32, entrants: u32) -> String {
    format!("{rank} of {}", entrants.max(rank))
}

/// How a match ended, or nothing if it has not.
pub(super) fn result_lines(snapshot: &Snapshot, role: Role) -> Vec<String> {
    let mut lines = Vec::new();
    let Some(ending) = snapshot.ending else { return lines };
    lines.extend(turning_point(snapshot, role));
    lines.extend(snapshot.explanation());
    lines.push(ending.to_string());
    if !snapshot.tournament {
        lines.push(snapshot.score());
    }
    lines
}

pub(super) fn last_result(snapshot: &Snapshot) -> Option<String> {
    let ending = snapshot.ending?;
    let result = match ending.winner {
        Some(winner) => format!("{} won", snapshot.seat(winner).name),
        None if ending.is_tie() => "a tie".into(),
        None => "no result".into(),
    };
    Some(match snapshot.explanation() {
        Some(cause) => format!("Last game: {result}. {cause}"),
        None => format!("Last game: {result}."),
    })
}

/// Only the loser is told this.
pub(super) fn turning_point(snapshot: &Snapshot, role: Role) -> Option<String> {
    let loser = snapshot.ending?.winner?.other();
    let who = match role {
        Role::BothPlayers => snapshot.seat(loser).name.as_str(),
        _ if snapshot.you == Some(loser) => "you",
        _ => return None,
    };
    let TurningPoint { number, played, better } = TurningPoint::of(snapshot)?;
    Some(format!(
        "The game turned at move {number}, when {who} took {played}: {better} would have saved it."
    ))
}

/// The result as its player would say it, and the reason if the board alone shows that.
pub(super) fn verdict(snapshot: &Snapshot) -> Option<(&'static str, Option<String>)> {
    let (ending, you) = (snapshot.ending?, snapshot.you?);
    let line = |who: &str| {
        let length = snapshot.game.shape().win();
        (ending.reason == Reason::Line).then(|| format!("{who} made {length} in a row."))
    };
    Some(match ending.winner {
        Some(winner) if winner == you && snapshot.tournament => ("You won this game", line("You")),
        Some(winner) if winner == you => ("You won", line("You")),
        Some(winner) => ("You lost", line(snapshot.seat(winner).name.as_str())),
        None if ending.is_tie() => ("It's a tie", Some("The board is full.".into())),
        None => ("No result", None),
    })
}

/// Cuts text to a number of columns, showing that it did.
pub fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut prefixes = text.char_indices().rev().map(|(end, _)| &text[..end]);
    format!("{}..", prefixes.find(|prefix| prefix.width() + 2 <= columns).unwrap_or_default())
}
