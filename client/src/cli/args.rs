//! Flags and subcommands, and the task that they add up to.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use ttt_grader::ai::{DEFAULT_TIMEOUT, ProgramOptions};
use ttt_grader::class::gradebook::GradebookOptions;
use ttt_grader::class::{GradeOptions, worker};
use ttt_grader::program::Language;
use ttt_protocol::{First, Level, Mark, Name, Opponent, Password, Request, Shape, parse_duration};

use super::corrections;
use crate::game::session::{Mode, SessionOptions};
use crate::marking::check::CheckOptions;
use crate::marking::starter::StarterOptions;
use crate::net::{Address, Remote};
use crate::text::look::Look;
use crate::text::output::quoted;

const EXAMPLES: &str = "\
Examples:
  ttt                                  play the AI, with no network
  ttt play --vs human                  two people at one keyboard
  ttt play --size 9                    five in a row on a larger board
  ttt join 192.0.2.7                   play whoever is waiting on a server
  ttt join 192.0.2.7 --room owls       play the friend who gives the same word
  ttt watch 192.0.2.7                  watch the games there
  ttt starter java-lab                 get an assignment's file
  ttt check --assignment java-lab TicTacToe.java      see your score
  ttt check TicTacToe.java             grade your own AI
  ttt play TicTacToe.java              play against it
  ttt bot 192.0.2.7 TicTacToe.java     let it play on a server
  ttt grade class.zip --out grades     grade a whole class";

/// Tic-tac-toe, alone or across a lab
#[derive(Parser)]
#[command(name = "ttt", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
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
enum Action {
    /// Play on this machine, with no network (the default)
    #[command(
        after_help = "Examples:\n  ttt play --level perfect\n  ttt play --vs human --mark O\n  ttt play TicTacToe.java"
    )]
    Play {
        #[command(flatten)]
        play: Play,
        /// Play against your own AI, in a .java, .py or .ipynb file
        #[arg(conflicts_with_all = ["vs", "level"])]
        file: Option<PathBuf>,
        /// A few lines that fit ttt's functions to your course's starter code
        #[arg(long, value_name = "FILE", requires = "file")]
        adapter: Option<PathBuf>,
    },
    /// Play on a server
    #[command(
        after_help = "Examples:\n  ttt join 192.0.2.7\n  ttt join lab:8000 --name Ada --room owls"
    )]
    Join(JoinOptions),
    /// Watch one live match after another
    #[command(after_help = "Examples:\n  ttt watch 192.0.2.7\n  ttt watch 192.0.2.7 Ada")]
    Watch {
        #[command(flatten)]
        server: ServerOptions,
        /// Follow this player from match to match
        name: Option<Name>,
    },
    /// Turn squares red until three make a line
    Practice,
    /// Write the file that an assignment starts from
    #[command(after_help = "Examples:\n  ttt starter java-lab\n  ttt starter cs50 --out week-1")]
    Starter(StarterOptions),
    /// Mark your assignment, or grade your AI on every 3x3 position
    #[command(
        after_help = "Examples:\n  ttt check --assignment java-lab TicTacToe.java\n  ttt check TicTacToe.java\n  ttt check --require unbeaten --json tictactoe.py\n  ttt check -- ./my-ai"
    )]
    Check(CheckOptions),
    /// Grade a whole class, from a folder or a zip
    #[command(
        after_help = "Examples:\n  ttt grade submissions.zip --out grades --assignment java-lab --points 10\n  ttt grade submissions.zip --list\n  ttt grade late --out grades --assignment java-lab --points 10 --update"
    )]
    Grade(GradeOptions),
    /// Make the file that imports the scores into your course's gradebook
    #[command(
        after_help = "Example:\n  ttt gradebook grades/grades.csv export.csv --column TicTacToe --out import.csv"
    )]
    Gradebook(GradebookOptions),
    /// Let your own AI play on a server
    #[command(
        after_help = "Examples:\n  ttt bot 192.0.2.7 --vs ai --games 10 TicTacToe.java\n  ttt bot 192.0.2.7 --room cup -- ./my-ai"
    )]
    Bot {
        #[command(flatten)]
        join: JoinOptions,
        /// How many games to play [default: 1, or a whole tournament]
        #[arg(long, value_name = "N")]
        games: Option<NonZeroU32>,
        #[command(flatten)]
        program: ProgramOptions,
    },
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
struct Play {
    /// human is two people at one keyboard [default: ai]
    #[arg(long, ignore_case = true, value_parser = one_of([("ai", Opponent::Ai), ("human", Opponent::Human)]))]
    vs: Option<Opponent>,
    /// Makes the draws and the AI's moves repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
struct ServerOptions {
    /// The server: a name or an address, with or without a port. With tls:// it must have TLS
    #[arg(value_name = "ADDR")]
    address: Address,
    /// For a server with a certificate, also trust the authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

#[derive(clap::Args)]
struct JoinOptions {
    #[command(flatten)]
    server: ServerOptions,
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
    game: GameOptions,
}

#[derive(clap::Args, Default, PartialEq)]
struct GameOptions {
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
    #[arg(long, value_name = "N", value_parser = board_size)]
    size: Option<u8>,
    /// Marks in a row that win [default: the size, at most 5]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(3..=15))]
    win: Option<u8>,
}

pub(crate) enum Task {
    Game(SessionOptions),
    AgainstProgram { program: ProgramOptions, seed: Option<u64>, request: Request, trace: bool },
    Practice,
    Starter(StarterOptions),
    Check(CheckOptions),
    Grade(GradeOptions),
    Gradebook(GradebookOptions),
    GradeOne,
    Confine { writable: PathBuf, readable: Vec<PathBuf>, command: Vec<OsString> },
    Bot { session: SessionOptions, games: Option<NonZeroU32>, program: ProgramOptions },
    Completions(clap_complete::Shell),
}

impl Args {
    /// Some commands accept the shared flags but have no use for them, so their help hides them.
    pub(crate) fn definition() -> clap::Command {
        let hide_unused = |command: clap::Command| {
            let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue).hide(true);
            command.args([
                switch("plain"),
                switch("trace"),
                Arg::new("password").long("password").hide(true),
            ])
        };
        let names = ["starter", "check", "grade", "gradebook"];
        names.into_iter().fold(Args::command(), |all, name| all.mut_subcommand(name, hide_unused))
    }

    /// A request for help or for the version also comes back as an error.
    pub(crate) fn from_command_line() -> Result<(Task, Look), clap::Error> {
        let words: Vec<OsString> = std::env::args_os().skip(1).collect();
        if let Some(task) = internal_task(&words) {
            return Ok((task, Look::detect(true, false, false)));
        }
        let words = corrections::correct(words);
        let usage_error = |why: String| clap::Error::raw(ErrorKind::ValueValidation, why + "\n");
        let line = [OsString::from("ttt")].into_iter().chain(words.clone());
        let matches = Args::definition().try_get_matches_from(line).map_err(|mut error| {
            corrections::suggest_quotation_marks(&mut error);
            let advice =
                corrections::advice(&words, error.kind() == ErrorKind::MissingRequiredArgument);
            advice.filter(|_| error.use_stderr()).map_or(error, usage_error)
        })?;
        let args = Args::from_arg_matches(&matches)?;
        let look = Look::detect(args.plain, args.ascii, args.trace);
        Ok((args.task().map_err(|why| usage_error(why.to_string()))?, look))
    }

    fn task(self) -> anyhow::Result<Task> {
        let misplaced = self.action.is_some() && self.play != Play::default();
        anyhow::ensure!(
            !misplaced,
            "a game's options go after the command, as in: ttt join ADDR --size 5"
        );
        let password = self.password.as_deref();
        let trace = self.trace;
        Ok(
            match self.action.unwrap_or(Action::Play { play: self.play, file: None, adapter: None })
            {
                Action::Play { play: Play { seed, game, .. }, file: Some(file), adapter } => {
                    anyhow::ensure!(
                        Language::of(&file).is_some(),
                        "{0} is not a .java, .py or .ipynb file; if it is a server, run: ttt join {0}",
                        quoted(&file)
                    );
                    let timeout = parse_duration(DEFAULT_TIMEOUT)?;
                    let program =
                        ProgramOptions { timeout, adapter, file: Some(file), command: Vec::new() };
                    Task::AgainstProgram {
                        program,
                        seed,
                        request: game.request(Opponent::Ai)?,
                        trace,
                    }
                }
                Action::Play { play: Play { vs, seed, game }, .. } => {
                    let request = game.request(vs.unwrap_or(Opponent::Ai))?;
                    Task::Game(SessionOptions { mode: Mode::Offline { seed }, request, trace })
                }
                Action::Join(join) => {
                    let (remote, request) = join.split(password)?;
                    Task::Game(SessionOptions { mode: Mode::Player(remote), request, trace })
                }
                Action::Bot { join, games, program } => {
                    let (remote, request) = join.split(password)?;
                    let session = SessionOptions { mode: Mode::Program(remote), request, trace };
                    Task::Bot { session, games, program }
                }
                Action::Starter(options) => Task::Starter(options),
                Action::Check(mut options) => {
                    options.assignment.read_points().map_err(anyhow::Error::msg)?;
                    Task::Check(options)
                }
                Action::Grade(mut options) => {
                    options.assignment.read_points().map_err(anyhow::Error::msg)?;
                    Task::Grade(options)
                }
                Action::Gradebook(options) => Task::Gradebook(options),
                Action::Watch { server, name } => {
                    let remote = server.into_remote(None, password)?;
                    let mode = Mode::Watcher { remote, follow: name };
                    Task::Game(SessionOptions { mode, request: Request::default(), trace })
                }
                Action::Practice => Task::Practice,
                Action::Completions { shell } => Task::Completions(shell),
            },
        )
    }
}

/// The commands that `grade` runs for itself. clap is not told of them, or it would suggest them.
fn internal_task(words: &[OsString]) -> Option<Task> {
    match words {
        [only] if only == worker::COMMAND => Some(Task::GradeOne),
        [first, writable, rest @ ..] if first == "confine" => {
            let (readable, command) = rest.split_at(rest.iter().position(|word| word == "--")?);
            let readable = readable.iter().map(PathBuf::from).collect();
            let command = command[1..].to_vec();
            (!command.is_empty()).then(|| Task::Confine {
                writable: writable.into(),
                readable,
                command,
            })
        }
        _ => None,
    }
}

impl ServerOptions {
    fn into_remote(self, name: Option<Name>, password: Option<&str>) -> anyhow::Result<Remote> {
        let ServerOptions { address, ca } = self;
        // An empty `TTT_PASSWORD` means no password.
        let password = password
            .filter(|word| !word.trim().is_empty())
            .map(str::parse::<Password>)
            .transpose()?;
        Ok(Remote { address, name, password, ca })
    }
}

impl JoinOptions {
    /// A flag overrules what a pasted address says.
    fn split(self, password: Option<&str>) -> anyhow::Result<(Remote, Request)> {
        let JoinOptions { server, name, vs, room, game } = self;
        let pasted_room = server.address.room.clone().map(Opponent::Room);
        let opponent = room.map(Opponent::Room).or(vs).or(pasted_room).unwrap_or_default();
        let name = name.or(server.address.name.clone());
        Ok((server.into_remote(name, password)?, game.request(opponent)?))
    }
}

impl GameOptions {
    fn request(self, opponent: Opponent) -> anyhow::Result<Request> {
        let GameOptions { mark, first, level, size, win } = self;
        let mut shape = None;
        if size.is_some() || win.is_some() {
            shape = Some(Shape::new(size.unwrap_or(3), win)?);
        }
        let request = Request { opponent, shape, mark, first, level: level.unwrap_or_default() };
        if let Some(flaw) = request.flaw() {
            anyhow::bail!(flaw);
        }
        Ok(request)
    }
}

/// `15x15` is as good as `15`.
fn board_size(text: &str) -> anyhow::Result<u8> {
    let sides: Vec<Option<u8>> =
        text.split(['x', 'X', '×', '*']).map(|side| side.trim().parse().ok()).collect();
    match sides[..] {
        [Some(size)] => Ok(Shape::new(size, None)?.size()),
        [Some(rows), Some(columns)] if rows == columns => board_size(&rows.to_string()),
        _ => anyhow::bail!("boards are square; give one number from 3 to 15, as in --size 15"),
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
