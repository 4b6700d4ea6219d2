//! Flags and subcommands, and the task that they add up to.

use std::num::NonZeroU32;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use ttt_protocol::{First, Level, Mark, Name, Opponent, Request, Shape};

use crate::look::Look;
use crate::net::{Address, Remote};
use crate::session::{Plan, Venue};
use crate::{check, program};

const EXAMPLES: &str = "\
Examples:
  ttt                                  play the AI, with no network
  ttt play --vs human                  two people at one keyboard
  ttt play --size 9                    five in a row on a larger board
  ttt join 192.0.2.7                   play whoever is waiting on a server
  ttt join 192.0.2.7 --room owls       play the friend who gives the same word
  ttt watch 192.0.2.7                  watch the games there
  ttt check TicTacToe.java             grade your own AI
  ttt bot 192.0.2.7 TicTacToe.java     let it play on a server";

/// Tic-tac-toe, alone or across a lab
#[derive(Parser)]
#[command(name = "ttt", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
    /// Print line by line instead of filling the screen
    #[arg(long, global = true, display_order = 100)]
    plain: bool,
    /// Draw the grid with + - |
    #[arg(long, global = true, display_order = 100)]
    ascii: bool,
    /// Show each frame on standard error, as bytes and decoded
    #[arg(long, global = true, display_order = 100)]
    trace: bool,
    /// The server's password, if it has one
    #[arg(long, global = true, display_order = 100, value_name = "WORD")]
    #[arg(env = "TTT_PASSWORD", hide_env_values = true)]
    password: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Play on this machine, with no network (the default)
    #[command(after_help = "Examples:\n  ttt play --level perfect\n  ttt play --vs human --mark O")]
    Play(Play),
    /// Play on a server
    #[command(
        after_help = "Examples:\n  ttt join 192.0.2.7\n  ttt join lab:8000 --name Ada --room owls"
    )]
    Join(Join),
    /// Watch one live match after another
    #[command(after_help = "Examples:\n  ttt watch 192.0.2.7\n  ttt watch 192.0.2.7 Ada")]
    Watch {
        /// The server: a name or an address, with or without a port
        #[arg(value_name = "ADDR")]
        address: Address,
        /// Follow this player from match to match
        name: Option<Name>,
    },
    /// Turn squares red until three make a line
    Practice,
    /// Grade your own AI on every 3x3 position
    #[command(
        after_help = "Examples:\n  ttt check TicTacToe.java\n  ttt check --require unbeaten --json tictactoe.py\n  ttt check -- ./my-ai"
    )]
    Check(check::Options),
    /// Let your own AI play on a server
    #[command(
        after_help = "Examples:\n  ttt bot 192.0.2.7 --vs ai --games 10 TicTacToe.java\n  ttt bot 192.0.2.7 --room cup -- ./my-ai"
    )]
    Bot {
        #[command(flatten)]
        join: Join,
        /// How many games to play [default: 1, or a whole tournament]
        #[arg(long, value_name = "N")]
        games: Option<NonZeroU32>,
        #[command(flatten)]
        program: program::Options,
    },
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args, Default, PartialEq)]
struct Play {
    /// human is two people at one keyboard [default: ai]
    #[arg(long, ignore_case = true, value_parser = one_of([("ai", Opponent::Ai), ("human", Opponent::Human)]))]
    vs: Option<Opponent>,
    /// Makes the draws and the AI's moves repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    game: Game,
}

#[derive(clap::Args)]
struct Join {
    /// The server: a name or an address, with or without a port
    #[arg(value_name = "ADDR")]
    address: Address,
    /// What others see [default: your login name]
    #[arg(long)]
    name: Option<Name>,
    /// anyone gets the AI if nobody comes; human goes on waiting [default: anyone]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of([("anyone", Opponent::Anyone), ("human", Opponent::Human), ("ai", Opponent::Ai)]))]
    vs: Option<Opponent>,
    /// Play whoever gives the same word, or enter the tournament of that name
    #[arg(long, value_name = "WORD", conflicts_with = "vs")]
    room: Option<Name>,
    #[command(flatten)]
    game: Game,
}

#[derive(clap::Args, Default, PartialEq)]
struct Game {
    /// Your mark
    #[arg(long, ignore_case = true, value_parser = one_of([("X", Mark::X), ("O", Mark::O)]))]
    mark: Option<Mark>,
    /// Who makes the first move of every game
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of([("me", First::Me), ("opponent", First::Opponent), ("random", First::Random)]))]
    first: Option<First>,
    /// How well the AI plays [default: random]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of([("random", Level::Random), ("tactical", Level::Tactical), ("perfect", Level::Perfect)]))]
    level: Option<Level>,
    /// Squares along a side, 3 to 15 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=15))]
    size: Option<u8>,
    /// Marks in a row that win [default: the size, at most 5]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(3..=15))]
    win: Option<u8>,
}

pub(crate) enum Task {
    Game(Plan),
    Practice,
    Check(check::Options),
    Bot { plan: Plan, games: Option<NonZeroU32>, program: program::Options },
    Completions(clap_complete::Shell),
}

impl Args {
    /// Exits with status 2 if the command line makes no sense.
    pub(crate) fn understand() -> (Task, Look) {
        let args = Args::parse();
        let look = Look::detect(args.plain, args.ascii, args.trace);
        let task = args
            .task()
            .unwrap_or_else(|why| Args::command().error(ErrorKind::ValueValidation, why).exit());
        (task, look)
    }

    fn task(self) -> anyhow::Result<Task> {
        let misplaced = self.command.is_some() && self.play != Play::default();
        anyhow::ensure!(
            !misplaced,
            "a game's options go after the command, as in: ttt join ADDR --size 5"
        );
        let (password, trace) = (self.password.filter(|word| !word.is_empty()), self.trace);
        let remote = |address, name| -> anyhow::Result<Remote> {
            Ok(Remote { address, name, password: password.as_deref().map(str::parse).transpose()? })
        };
        let plan = |Join { address, name, vs, room, game },
                    venue: fn(Remote) -> Venue|
         -> anyhow::Result<Plan> {
            let request = game.request(room.map(Opponent::Room).or(vs).unwrap_or_default())?;
            Ok(Plan { venue: venue(remote(address, name)?), request, trace })
        };
        Ok(match self.command.unwrap_or(Command::Play(self.play)) {
            Command::Play(Play { vs, seed, game }) => {
                let request = game.request(vs.unwrap_or(Opponent::Ai))?;
                Task::Game(Plan { venue: Venue::Here { seed }, request, trace })
            }
            Command::Join(join) => Task::Game(plan(join, Venue::Player)?),
            Command::Bot { join, games, program } => {
                Task::Bot { plan: plan(join, Venue::Program)?, games, program }
            }
            Command::Check(options) => Task::Check(options),
            Command::Watch { address, name } => {
                let venue = Venue::Watcher { remote: remote(address, None)?, follow: name };
                Task::Game(Plan { venue, request: Request::default(), trace })
            }
            Command::Practice => Task::Practice,
            Command::Completions { shell } => Task::Completions(shell),
        })
    }
}

impl Game {
    fn request(self, opponent: Opponent) -> anyhow::Result<Request> {
        let Game { mark, first, level, size, win } = self;
        let shape = size.or(win).map(|_| Shape::new(size.unwrap_or(3), win)).transpose()?;
        let request = Request { opponent, shape, mark, first, level: level.unwrap_or_default() };
        request.flaw().map_or(Ok(request), |flaw| Err(anyhow::anyhow!(flaw)))
    }
}

/// Parses a choice of words into the protocol's own enums, which know nothing of clap.
fn one_of<T, const N: usize>(choices: [(&'static str, T); N]) -> impl TypedValueParser<Value = T>
where
    T: Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.each_ref().map(|(word, _)| *word)).try_map(move |given| {
        let choice = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        choice.map(|(_, value)| value.clone()).ok_or("that is not one of the choices")
    })
}
