//! `ttt-server tournament`.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Subcommand;
use serde_json::json;
use ttt_protocol::{Name, Standing};

use super::bracket;
use super::columns::in_columns;
use super::export::Export;
use super::room::GameOptions;
use super::values::{games_a_pair, positive_time};
use crate::instructor::socket;
use crate::instructor::when::date_text;
use crate::store::Store;
use crate::store::tournaments::Summary;
use crate::store::words::StoredWord;
use ttt_hub::Instruction;
use ttt_hub::records::Format;
use ttt_hub::records::Phase;
use ttt_hub::records::TournamentRecord;

#[derive(Subcommand)]
pub(crate) enum TournamentAction {
    /// Make a room into a tournament, which students enter with --room, or change it before its start
    Open {
        room: Name,
        /// A round robin: the games that each pair plays, an even number
        #[arg(long, value_name = "N", default_value = "2", value_parser = games_a_pair)]
        games: u32,
        /// An arena instead: free entrants are paired for this long
        #[arg(long = "for", value_name = "TIME", value_parser = positive_time, conflicts_with = "games")]
        length: Option<Duration>,
        /// A knockout instead: pairings of two games, down to one champion
        #[arg(long, conflicts_with_all = ["games", "length"])]
        knockout: bool,
        #[command(flatten)]
        options: GameOptions,
    },
    /// Enter players who are on the server, with nothing for them to type
    Add {
        room: Name,
        #[arg(value_name = "NAME", required_unless_present = "all")]
        names: Vec<Name>,
        /// Every connected player who is in no other tournament
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
    /// Take entries out. Their games then count for nobody
    Remove {
        room: Name,
        #[arg(value_name = "NAME", required = true)]
        names: Vec<Name>,
    },
    /// List every tournament, with the server running or not
    List {
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
    /// Begin play
    Start { room: Name },
    /// Let the games under way finish, and drop the rest; before the start, cancel it
    Stop { room: Name },
    /// Print the table, with the server running or not
    Standings {
        room: Name,
        /// An earlier tournament with this word, by its number in the list
        #[arg(long, value_name = "N")]
        id: Option<u64>,
        /// Print one JSON object
        #[arg(long, conflicts_with = "csv")]
        json: bool,
        /// Print CSV, for a spreadsheet
        #[arg(long)]
        csv: bool,
        /// Draw a knockout's bracket
        #[arg(long, conflicts_with = "csv")]
        bracket: bool,
    },
}

pub(super) fn run(folder: &Path, action: TournamentAction, out: &mut dyn Write) -> Result<()> {
    let instruction = match action {
        TournamentAction::Open { room, games, length, knockout, options } => {
            let format = match length {
                Some(left) => Format::Arena { left },
                None if knockout => Format::Knockout,
                None => Format::RoundRobin { games },
            };
            Instruction::Open {
                room,
                format,
                shape: options.shape()?,
                move_time: options.move_time,
            }
        }
        TournamentAction::Add { room, all: true, .. } => Instruction::AddAll(room),
        TournamentAction::Add { room, names, all: false } => Instruction::Add { room, names },
        TournamentAction::Remove { room, names } => Instruction::Remove { room, names },
        TournamentAction::Start { room } => Instruction::Start(room),
        TournamentAction::Stop { room } => Instruction::Stop(room),
        TournamentAction::List { json } => {
            return print_list(&Store::read_only(folder)?, json, out);
        }
        TournamentAction::Standings { room, id, json, csv, bracket } => {
            let store = Store::read_only(folder)?;
            let record = find(&store, &room, id)?;
            return if bracket {
                bracket::print(&store, &record, json, out)
            } else {
                print_standings(&store, &record, json, csv, out)
            };
        }
    };
    socket::instruct(folder, instruction, out)
}

fn print_list(store: &Store, json: bool, out: &mut dyn Write) -> Result<()> {
    let rows = store.tournament_summaries()?.into_iter().map(
        |Summary { record, opened, entrants, games }| {
            let format = record.format.to_string();
            let phase = record.phase.word();
            let opened = date_text(opened);
            [
                json!(record.id.0),
                json!(record.word),
                json!(format),
                json!(phase),
                json!(opened),
                json!(entrants),
                json!(games),
            ]
        },
    );
    if json {
        let mut export = Export::begin(
            out,
            ["id", "room", "format", "phase", "opened", "entrants", "games"],
            true,
        )?;
        for row in rows {
            export.row(row)?;
        }
        return Ok(export.end()?);
    }
    let header = ["ID", "ROOM", "FORMAT", "PHASE", "OPENED", "ENTRANTS", "GAMES"];
    let mut lines = in_columns(header, rows.map(|row| row.each_ref().map(super::export::cell)));
    if lines.is_empty() {
        lines
            .push("There are no tournaments yet. Make one with: ttt-server tournament open".into());
    }
    Ok(writeln!(out, "{}", lines.join("\n"))?)
}

/// The latest tournament with this word, or the one with this number.
fn find(store: &Store, room: &Name, id: Option<u64>) -> Result<TournamentRecord> {
    let is_meant = |record: &TournamentRecord| {
        record.word.folded() == room.folded() && id.is_none_or(|id| id == record.id.0)
    };
    let number = id.map(|id| format!(" with the number {id}")).unwrap_or_default();
    let missing =
        format!("there is no tournament called {room}{number}; see ttt-server tournament list");
    store.tournaments()?.into_iter().rfind(is_meant).context(missing)
}

fn print_standings(
    store: &Store,
    record: &TournamentRecord,
    json: bool,
    csv: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let finished = record.phase == Phase::Finished;
    let lines = store.standings(record.id)?;
    if csv {
        let mut export = Export::begin(
            out,
            ["rank", "name", "points", "wins", "ties", "losses", "kind"],
            false,
        )?;
        for (line, kind) in &lines {
            let Standing { rank, name, wins, ties, losses } = line;
            let points = json!(line.points().to_string());
            export.row([
                json!(rank),
                json!(name),
                points,
                json!(wins),
                json!(ties),
                json!(losses),
                json!(kind.word()),
            ])?;
        }
        return Ok(export.end()?);
    }
    let text = if json {
        let mut standings = Vec::new();
        for (line, kind) in &lines {
            let mut object = json!(line);
            object["points"] = json!(line.points());
            object["kind"] = json!(kind.word());
            standings.push(object);
        }
        json!({ "finished": finished, "standings": standings }).to_string()
    } else {
        let state = match (finished, lines.iter().any(|(line, _)| line.rank == 1)) {
            (true, true) => "finished",
            (true, false) => "finished with no champion",
            (false, _) => "not finished",
        };
        let standings: Vec<Standing> = lines.into_iter().map(|(line, _)| line).collect();
        format!("Tournament {}, {state}\n{}", record.word, Standing::table(&standings))
    };
    Ok(writeln!(out, "{text}")?)
}
