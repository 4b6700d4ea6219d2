//! `ttt-server tournament`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Subcommand;
use serde::Serialize;
use ttt_protocol::{Name, Shape, Standing};

use super::args::{MoveTime, move_time, positive_time, usage_error};
use super::spreadsheet::{self, inert, write_row};
use super::{admin, cannot_use};
use crate::command::{Command, CommandError};
use crate::record::{Format, Phase};
use crate::store::Store;

const MAX_GAMES: u32 = 1000;

#[derive(Subcommand)]
pub(super) enum Action {
    /// Make a room into a tournament, which students enter with --room
    Open {
        room: Name,
        /// A round robin: the games that each pair plays, an even number
        #[arg(long, value_name = "N", default_value = "2", value_parser = even_number)]
        games: u32,
        /// An arena instead: free entrants are paired for this long
        #[arg(long = "for", value_name = "TIME", value_parser = positive_time, conflicts_with = "games")]
        length: Option<Duration>,
        /// The time for one move, or off
        #[arg(long, value_name = "TIME", default_value = "60s", value_parser = move_time)]
        move_time: MoveTime,
        /// Squares along a side, 3 to 15
        #[arg(long, value_name = "N", default_value = "3")]
        size: u8,
        /// Marks in a row that win [default: the size, at most 5]
        #[arg(long, value_name = "K")]
        win: Option<u8>,
    },
    /// Begin play
    Start { room: Name },
    /// Let the games under way finish, and drop the rest
    Stop { room: Name },
    /// Print the table, with the server running or not
    Standings {
        room: Name,
        /// Print one JSON object
        #[arg(long, conflicts_with = "csv")]
        json: bool,
        /// Print CSV, for a spreadsheet
        #[arg(long)]
        csv: bool,
    },
}

fn even_number(text: &str) -> Result<u32, String> {
    let games = text
        .trim()
        .parse()
        .ok()
        .filter(|games: &u32| (2..=MAX_GAMES).contains(games) && games.is_multiple_of(2));
    games.ok_or(format!(
        "give an even number from 2 to {MAX_GAMES}, so that each side moves first equally often"
    ))
}

pub(super) fn run(folder: &Path, action: Action) -> Result<()> {
    let command = match action {
        Action::Open { room, games, length, move_time, size, win } => {
            let shape = Shape::new(size, win).unwrap_or_else(|why| usage_error(why));
            let format = length.map_or(Format::RoundRobin { games }, |left| Format::Arena { left });
            Command::Open { room, format, shape, move_time }
        }
        Action::Start { room } => Command::Start(room),
        Action::Stop { room } => Command::Stop(room),
        Action::Standings { room, json, csv } => return print_standings(folder, room, json, csv),
    };
    admin::command(folder, command)
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    points: f64,
}

fn print_standings(folder: &Path, room: Name, json: bool, csv: bool) -> Result<()> {
    let read = || {
        let store = Store::read_only(folder)?;
        store.tournament(&room)?.map(|record| store.with_games(record)).transpose()
    };
    let saved =
        read().with_context(|| cannot_use(folder))?.ok_or(CommandError::UnknownRoom(room))?;
    let (finished, standings) = (saved.record.phase == Phase::Finished, saved.standings());
    let mut out = io::stdout().lock();
    if json {
        let lines: Vec<_> =
            standings.iter().map(|standing| Line { standing, points: standing.points() }).collect();
        writeln!(out, "{}", serde_json::json!({ "finished": finished, "standings": lines }))?;
    } else if csv {
        let mut csv = spreadsheet::writer(out)?;
        write_row(&mut csv, &["rank", "name", "points", "wins", "ties", "losses"])?;
        for line in &standings {
            let [rank, wins, ties, losses] =
                [line.rank, line.wins, line.ties, line.losses].map(|count| count.to_string());
            write_row(
                &mut csv,
                &[
                    &rank,
                    &inert(line.name.as_str()),
                    &line.points().to_string(),
                    &wins,
                    &ties,
                    &losses,
                ],
            )?;
        }
        csv.flush()?;
    } else {
        let state = if finished { "finished" } else { "not finished" };
        writeln!(
            out,
            "Tournament {}, {state}\n{}",
            saved.record.word,
            Standing::table(&standings)
        )?;
    }
    Ok(())
}
