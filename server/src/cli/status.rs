//! `ttt-server status`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use ttt_protocol::Text;
use unicode_width::UnicodeWidthStr;

use super::admin::{self, Request};
use crate::status::Status;

const REFRESH: Duration = Duration::from_secs(1);
/// The top left corner; then long lines are cut off instead of wrapped.
const START_FRAME: &str = "\x1b[H\x1b[2J\x1b[?7l";
const END_FRAME: &str = "\x1b[?7h";

pub(super) fn print(folder: &Path, json: bool, follow: bool) -> Result<()> {
    loop {
        let status: Status = admin::ask(folder, &Request::Status)?;
        let window = rustix::termios::tcgetwinsize(io::stdout())
            .ok()
            .filter(|window| follow && window.ws_row > 0);
        let text = match window {
            _ if json => serde_json::to_string(&status)?,
            Some(window) => format!(
                "{START_FRAME}{}{END_FRAME}",
                describe(&status, usize::from(window.ws_row) - 1)
            ),
            None => describe(&status, usize::MAX),
        };
        writeln!(io::stdout(), "{text}")?;
        if !follow {
            return Ok(());
        }
        std::thread::sleep(REFRESH);
    }
}

/// At most about `height` lines, so that those who are stuck do not scroll off the top.
fn describe(status: &Status, height: usize) -> String {
    let stuck = status.players.iter().filter(|player| player.stuck.is_some()).count();
    let mut top = vec![format!(
        "Here: {}. Stuck: {stuck}. Live matches: {}.",
        status.players.len(),
        status.matches.len()
    )];
    top.extend(status.tournaments.iter().map(|it| {
        let phase = if it.started {
            format!("{} games under way", it.live_games)
        } else {
            "not started".into()
        };
        format!("Tournament {}: {} entrants, {phase}.", it.room, it.entrants)
    }));
    let failures = status.failures.iter().take(height / 5).map(|it| {
        let reason = Text::from(it.reason.split(';').next().unwrap_or_default());
        [
            format!("{} ago", brief(it.seconds_ago)),
            it.address.to_string(),
            or_dash(it.name.as_ref()),
            it.times.to_string(),
            reason.to_string(),
        ]
    });
    let failures = table(["FAILED", "ADDRESS", "NAME", "TIMES", "WHY"], failures);
    let room = height.saturating_sub(top.len() + failures.len() + 3);
    let players = status.players.iter().take(room).map(|it| {
        [
            it.name.to_string(),
            format!("{:?}", it.state).to_lowercase(),
            or_dash(it.opponent.as_ref()),
            format!("{:?}", it.kind).to_lowercase(),
            or_dash(it.address),
            it.games.to_string(),
            or_dash(it.seconds_since_move.map(brief)),
            it.stuck.clone().unwrap_or_default(),
        ]
    });
    let mut players =
        table(["NAME", "STATE", "OPPONENT", "KIND", "ADDRESS", "GAMES", "MOVED", "STUCK"], players);
    if status.players.len() > room {
        players.push(format!("and {} more", status.players.len() - room));
    }
    [top, players, failures].concat().join("\n")
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn brief(seconds: u64) -> String {
    if seconds < 120 { format!("{seconds}s") } else { format!("{}m", seconds / 60) }
}

/// A blank line and then aligned columns, or nothing if there are no rows.
fn table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Vec::new();
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let pad =
        |(cell, width): (&String, usize)| format!("{cell}{}", " ".repeat(width - cell.width() + 2));
    let lines = rows
        .iter()
        .map(|row| row.iter().zip(widths).map(pad).collect::<String>().trim_end().to_owned());
    [String::new()].into_iter().chain(lines).collect()
}
