//! `ttt-server attendance`: who came, and how they did.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use ttt_protocol::{Mark, Name};
use ttt_sheets::ChosenColumns;

use super::export::Export;
use crate::instructor::when::{Period, date_text};
use crate::roster::RosterFile;
use crate::store::Store;
use ttt_hub::Date;
use ttt_hub::names::second_names;
use ttt_sheets::Roster;

const COLUMNS: [&str; 8] =
    ["name", "id", "first_seen", "last_seen", "games", "wins", "ties", "losses"];

#[derive(clap::Args)]
pub(crate) struct AttendanceOptions {
    #[command(flatten)]
    period: Period,
    /// List every student on this roster, with their ID
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's columns, as for the server
    #[arg(long, value_name = "TITLES", requires = "roster")]
    roster_columns: Option<ChosenColumns>,
    /// Print one JSON array instead
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Attendee {
    name: String,
    id: Option<String>,
    first_seen: Option<Date>,
    last_seen: Option<Date>,
    games: u32,
    wins: u32,
    ties: u32,
    losses: u32,
}

struct Attendance {
    roster: Roster,
    /// From a name on an earlier roster to that student's name on this one.
    new_spellings: HashMap<String, Name>,
    by_folded_name: BTreeMap<String, Attendee>,
}

impl Attendance {
    /// The server may have run without the roster, so a name is looked up as if it were typed.
    fn attendee(&mut self, name: &Name) -> &mut Attendee {
        let name = self.new_spellings.get(&name.folded()).unwrap_or(name);
        let known = self.by_folded_name.contains_key(&name.folded());
        let student = if known { None } else { self.roster.find(name).ok() };
        let name = student.map_or(name, |student| &student.name);
        let new = || Attendee { name: name.to_string(), ..Attendee::default() };
        self.by_folded_name.entry(name.folded()).or_insert_with(new)
    }
}

impl Attendee {
    fn note_seen(&mut self, date: Date) {
        self.first_seen = Some(self.first_seen.unwrap_or(date).min(date));
        self.last_seen = self.last_seen.max(Some(date));
    }
}

pub(super) fn print(store: &Store, options: AttendanceOptions) -> Result<()> {
    let period = options.period.dates()?;
    let roster = match options.roster {
        Some(path) => RosterFile { path, columns: options.roster_columns }.read()?.0,
        None => Roster::default(),
    };
    let mut by_folded_name = BTreeMap::new();
    for student in roster.students() {
        let name = student.name.to_string();
        let id = student.id.clone();
        by_folded_name.insert(student.name.folded(), Attendee { name, id, ..Attendee::default() });
    }
    let mut new_spellings = HashMap::new();
    for earlier in store.students()? {
        let name = roster.find_again(&earlier).map(|student| &student.name);
        if let Some(name) = name {
            new_spellings.insert(earlier.name.folded(), name.clone());
        }
        // A student and their program share a row.
        for second in second_names(&earlier.name) {
            new_spellings.insert(second.folded(), name.unwrap_or(&earlier.name).clone());
        }
    }
    let mut attendance = Attendance { roster, new_spellings, by_folded_name };
    store.for_each_match(&period, None, |stored| {
        let record = &stored.record;
        // A game that was forfeited unplayed says nothing about who was there.
        let was_unplayed = record.tournament.is_some() && record.game.ply() == 0;
        for side in Mark::BOTH.into_iter().filter(|&side| record.seats[side].key.is_some()) {
            let attendee = attendance.attendee(&record.seats[side].name);
            if !was_unplayed {
                attendee.note_seen(stored.started);
            }
            if let Some(ending) = record.ending {
                attendee.games += 1;
                attendee.wins += u32::from(ending.winner == Some(side));
                attendee.ties += u32::from(ending.is_tie());
                attendee.losses += u32::from(ending.winner == Some(side.other()));
            }
        }
        anyhow::Ok(())
    })?;
    store.for_each_sighting(&period, |sighting| {
        let attendee = attendance.attendee(&sighting.name);
        // Someone who only left in this period came for the one before.
        if sighting.joined || attendee.first_seen.is_some() {
            attendee.note_seen(sighting.date);
        }
    })?;
    let mut export = Export::begin(std::io::stdout().lock(), COLUMNS, options.json)?;
    for attendee in attendance.by_folded_name.into_values() {
        let Attendee { name, id, first_seen, last_seen, games, wins, ties, losses } = attendee;
        if first_seen.is_some()
            || name.parse().is_ok_and(|name| attendance.roster.find(&name).is_ok())
        {
            let [first, last] = [first_seen, last_seen].map(|date| json!(date.map(date_text)));
            export.row([
                json!(name),
                json!(id),
                first,
                last,
                json!(games),
                json!(wins),
                json!(ties),
                json!(losses),
            ])?;
        }
    }
    Ok(export.end()?)
}
