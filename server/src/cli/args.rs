//! Flags and subcommands.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap::{error::ErrorKind, parser::ValueSource};
use ttt_protocol::{DEFAULT_PORT, Name, Password, parse_duration};

const EXAMPLES: &str = "\
Examples:
  ttt-server                           serve, and print the line for the whiteboard
  ttt-server --password owl            let in only those who know the word
  ttt-server status --follow           see who is stuck
  ttt-server tournament open cup       let students enter with --room cup
  ttt-server tournament start cup      begin play
  ttt-server results > results.csv     take the results home

Times read 500ms, 10s, 2m, or a number of seconds. Logs follow RUST_LOG.";

/// Hosts tic-tac-toe for a teaching lab
#[derive(Parser)]
#[command(name = "ttt-server", version, after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub serve: Serve,
    /// Where games are kept [default: ttt in your data folder]
    #[arg(long, global = true, env = "TTT_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Serve {
    /// An address, a port, or both; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "[::]:7333", value_parser = listen_address)]
    pub listen: SocketAddr,
    /// How long a player waits before the AI takes the empty seat
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    pub fill_after: Duration,
    /// Makes the draws and the AI's moves repeatable
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The time for one move between two players, or off
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = move_time)]
    pub move_time: MoveTime,
    /// How long an absent player's seat is held (ten times this against the AI)
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    pub grace: Duration,
    /// A word that players must give; it crosses the network unencrypted
    #[arg(long, value_name = "WORD", env = "TTT_PASSWORD", hide_env_values = true)]
    pub password: Option<Password>,
    /// The most players at one time
    #[arg(long, value_name = "N", default_value = "10000")]
    pub max_players: NonZeroUsize,
    /// The most connections from one address, other than loopback
    #[arg(long, value_name = "N", default_value = "250")]
    pub max_per_address: NonZeroUsize,
    /// The name or address to print for the whiteboard
    #[arg(long, value_name = "HOST", value_parser = host)]
    pub advertise: Option<String>,
    /// Serve no pages: terminals and programs only
    #[arg(long)]
    pub no_web: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show who is here, with those who seem stuck at the top
    Status {
        /// Print one JSON object instead
        #[arg(long)]
        json: bool,
        /// Print again every second
        #[arg(long)]
        follow: bool,
    },
    /// Remove a player, and free their name and seat
    Kick { name: Name },
    /// Hold a tournament
    #[command(
        after_help = "Examples:\n  ttt-server tournament open cup --games 4\n  ttt-server tournament start cup\n  ttt-server tournament standings cup --csv"
    )]
    Tournament {
        #[command(subcommand)]
        action: super::tournament::Action,
    },
    /// Print every finished match as CSV, with the server running or not
    Results {
        /// Print one JSON array instead
        #[arg(long)]
        json: bool,
    },
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

impl Args {
    /// Exits with status 2 if the command line makes no sense.
    pub(super) fn understand() -> Args {
        let mut command = Args::command();
        let matches = command.get_matches_mut();
        let given = |flag: &&clap::Arg| {
            matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let for_serving = command
            .get_arguments()
            .filter(|flag| {
                !flag.is_global_set() && matches.try_contains_id(flag.get_id().as_str()).is_ok()
            })
            .find(given);
        if let (Some(name), Some(flag)) =
            (matches.subcommand_name(), for_serving.and_then(clap::Arg::get_long))
        {
            usage_error(format!(
                "--{flag} before {name} would be ignored; leave it out, or put it after"
            ));
        }
        Args::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

pub(super) fn usage_error(why: impl std::fmt::Display) -> ! {
    Args::command().error(ErrorKind::ValueValidation, why).exit()
}

/// An alias, because clap would take a plain `Option` for a flag that may be left out.
pub(super) type MoveTime = Option<Duration>;

pub(super) fn move_time(text: &str) -> Result<MoveTime, String> {
    if text.trim().eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    positive_time(text).map(Some).map_err(|why| format!("{why}; off means no limit"))
}

pub(super) fn positive_time(text: &str) -> Result<Duration, String> {
    match parse_duration(text) {
        Ok(time) if time.as_millis() == 0 => Err("the time must be more than zero".into()),
        other => other.map_err(|error| error.to_string()),
    }
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((ip, DEFAULT_PORT).into());
    }
    let port = text.trim_start_matches(':');
    if port.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = port.parse().map_err(|_| "a port is a number from 0 to 65535")?;
        return Ok((Ipv6Addr::UNSPECIFIED, port).into());
    }
    let found = text.to_socket_addrs().or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    let best = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    best.ok_or("give an address of this machine and a port, such as 0.0.0.0:7333")
}

fn host(text: &str) -> Result<String, &'static str> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    let fits = |c: char| c.is_alphanumeric() || "._-:[]".contains(c);
    let valid = (1..=255).contains(&text.len()) && text.chars().all(fits);
    valid.then(|| text.into()).ok_or("give a host name or an address, such as lab.example.edu")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listen_address_may_leave_out_either_half() {
        for (text, full) in [
            ("8000", "[::]:8000"),
            (":0", "[::]:0"),
            ("127.0.0.1", "127.0.0.1:7333"),
            ("[::1]", "[::1]:7333"),
            ("::", "[::]:7333"),
            ("[::1]:9", "[::1]:9"),
            ("localhost:9", "127.0.0.1:9"),
        ] {
            assert_eq!(listen_address(text).unwrap().to_string(), full);
        }
        assert!(listen_address("70000").is_err());
    }
}
