//! `ttt-server status`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use terminal_size::{Height, Width, terminal_size_of};
use ttt_protocol::{Name, Text};
use ttt_screen::counted;

use super::columns::{in_columns, wrap};
use crate::instructor::socket::{self, AdminRequest};
use ttt_hub::view::status::PlayerState;
use ttt_hub::view::status::PlayerStatus;
use ttt_hub::view::status::Status;

const REFRESH: Duration = Duration::from_secs(1);
/// This clears the screen, and has long lines cut off instead of wrapped.
const START_FRAME: &str = "\x1b[H\x1b[2J\x1b[?7l";
const END_FRAME: &str = "\x1b[?7h";

pub(super) fn print(folder: &Path, json: bool, follow: bool) -> Result<()> {
    // On Windows this turns the escape codes on.
    let mut out = anstream::AutoStream::always(io::stdout());
    let mut status: Status = socket::ask(folder, &AdminRequest::Status)?;
    loop {
        let text = if json {
            serde_json::to_string(&status)?
        } else if follow
            && let Some((Width(width), Height(height))) = terminal_size_of(io::stdout())
        {
            let text =
                describe(&status, "Stuck", width.into(), usize::from(height).saturating_sub(1))
                    .join("\n");
            format!("{START_FRAME}{text}{END_FRAME}")
        } else {
            describe(&status, "Stuck", usize::MAX, usize::MAX).join("\n")
        };
        writeln!(out, "{text}")?;
        if !follow {
            return Ok(());
        }
        status = next_status(folder);
    }
}

/// A server that has answered once may only be restarting, so this waits for it.
fn next_status(folder: &Path) -> Status {
    let mut has_said_so = false;
    loop {
        std::thread::sleep(REFRESH);
        if let Ok(status) = socket::ask(folder, &AdminRequest::Status) {
            return status;
        }
        if !std::mem::replace(&mut has_said_so, true) {
            let _ = writeln!(
                io::stderr(),
                "The server does not answer. Waiting for it; Ctrl-C ends this."
            );
        }
    }
}

/// At most `height` lines. Those who are stuck come first, with their whole reason.
/// `stuck_label` stands before their number.
pub(crate) fn describe(
    status: &Status,
    stuck_label: &str,
    width: usize,
    height: usize,
) -> Vec<String> {
    let (stuck, others): (Vec<&PlayerStatus>, Vec<&PlayerStatus>) =
        status.players.iter().partition(|player| player.stuck.is_some());
    let here = status.players.len();
    let matches = status.matches.len();
    let mut lines =
        vec![format!("Here: {here}. {stuck_label}: {}. Live matches: {matches}.", stuck.len())];
    if status.paused {
        lines[0] += " PAUSED until resume.";
    }
    if let Some((room, name)) = &status.champion {
        lines.push(format!("{name} won {room}."));
    }
    for tournament in &status.tournaments {
        let phase = if tournament.started {
            format!("{} under way", counted(tournament.live_games, "game"))
        } else {
            "not started".into()
        };
        lines.push(format!(
            "Tournament {}: {}, {phase}.",
            tournament.room,
            counted(tournament.entrants, "entrant")
        ));
        if !tournament.waiting_for.is_empty() {
            let names: Vec<&str> = tournament.waiting_for.iter().map(Name::as_str).collect();
            let line = format!(
                "Too few are connected, so {} waits, and nobody forfeits. It waits for: {}.",
                tournament.room,
                names.join(", ")
            );
            lines.extend(wrap(line.split(' '), width));
        }
    }
    for player in stuck {
        let reason = player.stuck.as_deref().unwrap_or_default();
        // The reason of someone who waits names their room already.
        let room = player.room.as_ref().filter(|_| player.state != PlayerState::Waiting);
        let room = room.map(|room| format!("room {room}, ")).unwrap_or_default();
        let line = format!(
            "STUCK {}: {reason} ({room}{}, {})",
            player.name,
            player.kind,
            or_dash(player.address)
        );
        lines.extend(wrap(line.split(' '), width));
    }
    let failures = failure_lines(status, height / 6);
    let lines_left = height.saturating_sub(lines.len() + failures.len());
    lines.extend(player_lines(&others, width, lines_left));
    lines.extend(failures);
    if lines.len() > height {
        lines.truncate(height.saturating_sub(1));
        lines.push("There is more: make this window taller, or run ttt-server status.".into());
    }
    lines
}

/// For a console that is full of the class: the first lines, with the latest connection that failed.
pub(crate) fn describe_briefly(
    status: &Status,
    stuck_label: &str,
    width: usize,
    height: usize,
) -> Vec<String> {
    let mut lines = describe(status, stuck_label, width, usize::MAX);
    lines.truncate(height.max(1));
    let latest = status.failures.iter().min_by_key(|failure| failure.seconds_ago);
    if let Some(failure) = latest.filter(|failure| failure.seconds_ago < 60) {
        lines[0] += &format!(" Refused {}: {}", or_dash(failure.name.as_ref()), failure.reason);
    }
    lines
}

/// A row for each player if that fits. Otherwise only their names, so that nobody is hidden.
fn player_lines(players: &[&PlayerStatus], width: usize, height: usize) -> Vec<String> {
    if players.len() < height {
        let rows = players.iter().map(|player| {
            [
                player.name.to_string(),
                player.state.to_string(),
                or_dash(player.room.as_ref()),
                or_dash(player.opponent.as_ref()),
                or_dash(player.seconds_since_move.map(brief)),
                player.games.to_string(),
                player.kind.to_string(),
                or_dash(player.address),
            ]
        });
        return in_columns(
            ["NAME", "STATE", "ROOM", "OPPONENT", "MOVED", "GAMES", "KIND", "ADDRESS"],
            rows,
        );
    }
    let mut players = players.to_vec();
    players.sort_by_key(|player| player.state.to_string());
    let mut lines = Vec::new();
    for group in players.chunk_by(|a, b| a.state == b.state) {
        let mut items = vec![format!("{}:", group[0].state)];
        items.extend(group.iter().map(|player| match &player.room {
            Some(room) => format!("{} ({room}),", player.name),
            None => format!("{},", player.name),
        }));
        lines.extend(wrap(items.iter().map(String::as_str), width));
    }
    lines
}

fn failure_lines(status: &Status, most: usize) -> Vec<String> {
    let rows = status.failures.iter().take(most).map(|failure| {
        let reason = Text::from(failure.reason.split(';').next().unwrap_or_default());
        let when = format!("{} ago", brief(failure.seconds_ago));
        [
            when,
            failure.address.to_string(),
            or_dash(failure.name.as_ref()),
            failure.times.to_string(),
            reason.to_string(),
        ]
    });
    in_columns(["FAILED", "ADDRESS", "NAME", "TIMES", "WHY"], rows)
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn brief(seconds: u64) -> String {
    if seconds < 120 { format!("{seconds}s") } else { format!("{}m", seconds / 60) }
}
