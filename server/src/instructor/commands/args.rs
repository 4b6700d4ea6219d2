//! Flags and subcommands.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use ttt_protocol::{DEFAULT_PORT, parse_duration};
use ttt_sheets::ChosenColumns;

use super::attendance::AttendanceOptions;
use super::forget::ForgetOptions;
use super::progress::ProgressOptions;
use super::results::ResultsOptions;
use super::room::RoomAction;
use super::tournament::TournamentAction;
use super::values::{
    MaybePassword, MoveTime, existing_folder, listen_address, move_time, password, time_text,
};
use crate::net::invitation::Advertised;
use ttt_hub::Settings;

const DEFAULT: Settings = Settings::DEFAULT;

const EXAMPLES: &str = "\
Examples:
  ttt-server                           serve, and run the room from this terminal
  ttt-server --password owl            let in only those who know the word
  ttt-server --assignment java-lab     hold a coding hour
  ttt-server programs                  let the students' AIs play each other
  ttt-server pair                      seat the class two by two
  ttt-server pause Look at the front   stop every clock, with a message
  ttt-server knockout                  play down to one champion
  ttt-server results > results.csv     save the results
  ttt-server attendance --since today  see who came

Times read 500ms, 10s, 2m, or a number of seconds. Logs follow RUST_LOG.";

/// Hosts tic-tac-toe for a teaching lab
#[derive(Parser)]
#[command(name = "ttt-server", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub serve: Serve,
    /// Where games are kept [default: ttt in your data folder]
    #[arg(long, global = true, env = "TTT_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Serve {
    /// An address, a port, or both; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = format!("[::]:{DEFAULT_PORT}"), value_parser = listen_address)]
    pub listen: SocketAddr,
    /// Hand this out, and follow the class: java-lab, python-lab, cs50, or an assignment's file
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Check the files that browsers send. This runs the students' code here, confined
    #[arg(long, requires = "assignment", conflicts_with = "no_web")]
    pub check_uploads: bool,
    /// How long a player waits before the AI takes the empty seat
    #[arg(long, value_name = "TIME", default_value = time_text(Some(DEFAULT.fill_after)), value_parser = parse_duration)]
    pub fill_after: Duration,
    /// Makes the draws and the AI's moves repeatable
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The time for one move between two players, or off
    #[arg(long, value_name = "TIME", default_value = time_text(DEFAULT.move_time), value_parser = move_time)]
    pub move_time: MoveTime,
    /// How long an absent player's seat is held (ten times this against the AI)
    #[arg(long, value_name = "TIME", default_value = time_text(Some(DEFAULT.grace)), value_parser = parse_duration)]
    pub grace: Duration,
    /// A word that players must give; without --cert it crosses the network unencrypted
    #[arg(long, value_name = "WORD", env = "TTT_PASSWORD", hide_env_values = true)]
    #[arg(default_value = "", hide_default_value = true, value_parser = password)]
    pub password: MaybePassword,
    /// Let only the students in this file play: a list of names, or a course's CSV
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The roster's columns, where ttt does not know their titles: name=Vorname+Nachname,login=…,id=…
    #[arg(long, value_name = "TITLES", requires = "roster")]
    pub roster_columns: Option<ChosenColumns>,
    /// The most players at one time
    #[arg(long, value_name = "N", default_value = DEFAULT.max_players.to_string())]
    pub max_players: NonZeroUsize,
    /// The most connections and held seats for one address, other than loopback
    #[arg(long, value_name = "N", default_value = DEFAULT.max_per_address.to_string())]
    pub max_per_address: NonZeroUsize,
    /// The name or address to print for the whiteboard, or the whole URL of a proxy
    #[arg(long, value_name = "HOST")]
    pub advertise: Option<Advertised>,
    /// Speak TLS with this certificate: a PEM file, with any intermediate certificates
    #[arg(long, value_name = "FILE")]
    pub cert: Option<PathBuf>,
    /// The certificate's private key, as a PEM file [default: the one in the --cert file]
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// The folder of clients that /get offers [default: the folder of ttt-server]
    #[arg(long, value_name = "DIR", value_parser = existing_folder)]
    pub downloads: Option<PathBuf>,
    /// Serve no pages: terminals and programs only
    #[arg(long)]
    pub no_web: bool,
    /// Print the whiteboard's lines and the log, and show no console
    #[arg(long)]
    pub plain: bool,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    #[command(flatten)]
    Command(Command),
    /// Show the console of a server that is already running on this machine
    Console,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Room(RoomAction),
    /// Show who is here, with those who seem stuck at the top
    Status {
        /// Print one JSON object instead
        #[arg(long)]
        json: bool,
        /// Print again every second
        #[arg(long)]
        follow: bool,
    },
    /// Hold a tournament
    #[command(
        after_help = "Examples:\n  ttt-server tournament open cup --games 4\n  ttt-server tournament start cup\n  ttt-server tournament standings cup --csv"
    )]
    Tournament {
        #[command(subcommand)]
        action: TournamentAction,
    },
    /// Print every finished match as CSV, with the server running or not
    Results(ResultsOptions),
    /// Print who came, as CSV, with the server running or not
    Attendance(AttendanceOptions),
    /// Print how far each student has come, as CSV, with the server running or not
    Progress(ProgressOptions),
    /// Delete old matches, tournaments, attendance and progress, with the server stopped
    Forget(ForgetOptions),
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

impl Args {
    /// The first word is the program's name. A request for help also comes back as an error.
    pub(crate) fn from_words(words: impl Iterator<Item = OsString>) -> Result<Args, clap::Error> {
        let mut command = Args::command();
        let matches = command.try_get_matches_from_mut(words).map_err(suggest_quotation_marks)?;
        if let Some(name) = matches.subcommand_name() {
            for flag in command.get_arguments().filter(|flag| !flag.is_global_set()) {
                let id = flag.get_id().as_str();
                let was_typed = matches.try_contains_id(id).is_ok()
                    && matches.value_source(id) == Some(ValueSource::CommandLine);
                if was_typed && let Some(long) = flag.get_long() {
                    let why = format!(
                        "--{long} before {name} would be ignored; leave it out, or put it after"
                    );
                    return Err(Args::command().error(ErrorKind::ValueValidation, why));
                }
            }
        }
        Args::from_arg_matches(&matches)
    }
}

/// One word too many is usually the second half of a full name, or of a date with a time.
fn suggest_quotation_marks(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::InvalidArg).is_some_and(|word| !word.to_string().starts_with('-'))
    {
        let tip = "a name, a date or a path with a space needs quotation marks";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
