//! `standings --bracket`: a knockout, drawn as a tree from left to right.

use std::io::Write;

use anyhow::{Result, ensure};
use ttt_protocol::Name;
use unicode_width::UnicodeWidthStr;

use crate::store::Store;
use ttt_hub::records::Bracket;
use ttt_hub::records::By;
use ttt_hub::records::Format;
use ttt_hub::records::Pairing;
use ttt_hub::records::Phase;
use ttt_hub::records::TournamentRecord;

pub(super) fn print(
    store: &Store,
    record: &TournamentRecord,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let room = &record.word;
    ensure!(
        record.format == Format::Knockout,
        "{room} is not a knockout, so it has no bracket; leave out --bracket"
    );
    let bracket = store.bracket(record)?;
    let text = match bracket.last().map(|round| &round[0].winner) {
        _ if json => serde_json::to_string(&bracket)?,
        None => format!("The draw of {room} is made when it starts."),
        Some(None) if record.phase == Phase::Finished => {
            format!("Tournament {room}, finished with no champion\n\n{}", draw(&bracket))
        }
        Some(None) => format!("Tournament {room}, no champion yet\n\n{}", draw(&bracket)),
        Some(Some(champion)) => {
            format!("Tournament {room}, champion: {champion}\n\n{}", draw(&bracket))
        }
    };
    Ok(writeln!(out, "{text}")?)
}

/// Each winner stands on the line halfway between the two sides of their pairing.
fn draw(bracket: &Bracket) -> String {
    let name = |side: &Option<Name>, or: &str| side.as_ref().map_or(or.into(), Name::to_string);
    let winner = |pairing: &Pairing<Name>| match pairing.by {
        Some(By::Time) => name(&pairing.winner, "") + " (time)",
        Some(By::Forfeit) => name(&pairing.winner, "nobody") + " (forfeit)",
        Some(By::Games | By::Bye) | None => name(&pairing.winner, "?"),
    };
    let mut labels: Vec<String> = bracket[0]
        .iter()
        .flat_map(|pairing| [name(&pairing.a, ""), name(&pairing.b, "(bye)")])
        .collect();
    let mut lines = vec![String::new(); 2 * labels.len() - 1];
    for (number, round) in bracket.iter().enumerate() {
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let step = 1 << number;
        for (at, line) in lines.iter_mut().enumerate() {
            // Each pairing takes four steps: its first side, its winner, its second side, and a gap.
            let place = (at + 1) % (4 * step);
            *line += &if place == step || place == 3 * step {
                let label = &labels[at / (2 * step)];
                let corner = if place == step { '┐' } else { '┘' };
                format!("{label} {}{corner} ", "─".repeat(width - label.width() + 1))
            } else {
                let is_between = place > step && place < 3 * step;
                let edge = if place == 2 * step {
                    '├'
                } else if is_between {
                    '│'
                } else {
                    ' '
                };
                format!("{}{edge} ", " ".repeat(width + 2))
            };
        }
        labels = round.iter().map(winner).collect();
    }
    let middle = lines.len() / 2;
    lines[middle] += &labels[0];
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
