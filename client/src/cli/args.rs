//! Flags and subcommands, and the task that they add up to.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use ttt_class::GradeOptions;
use ttt_grader::ai::{DEFAULT_TIMEOUT, ProgramOptions};
use ttt_grader::assignment::Assignment;
use ttt_grader::run::is_source_file;
use ttt_grader::worker::InternalCommand;
use ttt_protocol::{
    BadName, Challenge, First, Level, Mark, Name, Opponent, Password, Request, Shape,
    parse_duration,
};
use ttt_screen::Address;
use ttt_screen::LobbyWishes;

use super::corrections;
use crate::game::load::ProgramToLoad;
use crate::game::session::{Mode, SessionOptions};
use crate::marking::check::CheckOptions;
use crate::marking::flags::{ProgramFlags, find_assignment};
use crate::marking::grade::GradeFlags;
use crate::marking::gradebook::GradebookFlags;
use crate::marking::starter::{BuiltInFlags, StarterFlags};
use crate::net::{LastServer, Remote, login_name};
use crate::text::look::Look;
use crate::text::output::quoted;
use crate::work::WorkOptions;

const EXAMPLES: &str = "\
Examples:
  ttt                                  play the AI, with no network
  ttt play --vs human                  two people at one keyboard
  ttt play --size 9                    five in a row on a larger board
  ttt join 192.0.2.7                   go to a server's lobby, and play whoever waits
  ttt join 192.0.2.7 --vs Ada          challenge a classmate
  ttt join 192.0.2.7 --room owls       play the friend who gives the same word
  ttt work 192.0.2.7                   get the lab's assignment, and have each save checked
  ttt watch 192.0.2.7                  watch the games there
  ttt starter java-lab                 get an assignment's file
  ttt check --assignment java-lab TicTacToe.java      see your score
  ttt check TicTacToe.java             grade your own AI
  ttt play TicTacToe.java              play against it
  ttt bot 192.0.2.7 TicTacToe.java     let it play on a server
  ttt grade class.zip --out grades     grade a whole class";

const NO_ADDRESS: &str =
    "the server's address is missing; give the one on the whiteboard, as in: ttt join 192.0.2.7";

const NO_ADDRESS_FOR_WORK: &str = "the server's address is missing; give the one on the whiteboard, \
    as in: ttt work 192.0.2.7. At home, run: ttt work --assignment java-lab";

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
        /// Find the AI as this assignment's check does: java-lab, python-lab, cs50, or an assignment's file
        #[arg(long, value_name = "NAME", requires = "file", conflicts_with_all = ["adapter", "size", "win"])]
        assignment: Option<String>,
    },
    /// Work on an assignment, and have your file checked at each save
    #[command(
        after_help = "Examples:\n  ttt work 192.0.2.7\n  ttt work 192.0.2.7 --name Ada --file Mine.java\n  ttt work --assignment java-lab"
    )]
    Work {
        /// The server: a name or an address, with or without a port [default: the last one]
        #[arg(value_name = "ADDR")]
        address: Option<Address>,
        /// Work at home, with no server: java-lab, python-lab, cs50, or an assignment's file
        #[arg(long, value_name = "NAME", conflicts_with_all = ["address", "vs", "room", "ca"])]
        assignment: Option<String>,
        /// Your file [default: the starter, in this folder]
        #[arg(long, value_name = "FILE")]
        file: Option<PathBuf>,
        #[command(flatten)]
        options: JoinOptions,
    },
    /// Play on a server
    #[command(
        after_help = "Examples:\n  ttt join 192.0.2.7\n  ttt join lab:8000 --name Ada --vs Bob\n  ttt join"
    )]
    Join {
        /// The server: a name or an address, with or without a port [default: the last one]
        #[arg(value_name = "ADDR")]
        address: Option<Address>,
        #[command(flatten)]
        options: JoinOptions,
    },
    /// Watch one live match after another
    #[command(after_help = "Examples:\n  ttt watch 192.0.2.7\n  ttt watch 192.0.2.7 Ada")]
    Watch {
        /// The server: a name or an address, with or without a port
        #[arg(value_name = "ADDR")]
        address: Address,
        #[command(flatten)]
        server: ServerOptions,
        /// Follow this player from match to match
        name: Option<Name>,
    },
    /// Turn squares red until three make a line
    Practice,
    /// Write the file that an assignment starts from
    #[command(after_help = "Examples:\n  ttt starter java-lab\n  ttt starter cs50 --out week-1")]
    Starter(StarterFlags),
    /// Write a built-in assignment's file and starter, to change for your own course
    #[command(after_help = "Example:\n  ttt assignment java-lab --out lab-5")]
    Assignment(BuiltInFlags),
    /// Mark your assignment, or grade your AI on every 3x3 position
    #[command(
        after_help = "Examples:\n  ttt check --assignment java-lab TicTacToe.java\n  ttt check TicTacToe.java\n  ttt check --require unbeaten --json tictactoe.py\n  ttt check -- ./my-ai"
    )]
    Check(CheckOptions),
    /// Grade a whole class, from a folder or a zip
    #[command(
        after_help = "Examples:\n  ttt grade submissions.zip --out grades --assignment java-lab --points 10\n  ttt grade submissions.zip --list\n  ttt grade late --out grades --assignment java-lab --points 10 --update"
    )]
    Grade(GradeFlags),
    /// Make the file that imports the scores into your course's gradebook
    #[command(
        after_help = "Example:\n  ttt gradebook grades/grades.csv export.csv --column TicTacToe --out import.csv"
    )]
    Gradebook(GradebookFlags),
    /// Let your own AI play on a server
    #[command(
        after_help = "Examples:\n  ttt bot 192.0.2.7 --vs ai --games 10 TicTacToe.java\n  ttt bot 192.0.2.7 --room cup -- ./my-ai"
    )]
    Bot {
        /// The server: a name or an address, with or without a port
        #[arg(value_name = "ADDR")]
        address: Address,
        #[command(flatten)]
        join: JoinOptions,
        /// How many games to play [default: 1, or a whole tournament]
        #[arg(long, value_name = "N")]
        games: Option<NonZeroU32>,
        /// Find the AI as this assignment's check does: java-lab, python-lab, cs50, or an assignment's file
        #[arg(long, value_name = "NAME", requires = "file", conflicts_with_all = ["adapter", "size", "win"])]
        assignment: Option<String>,
        #[command(flatten)]
        program: ProgramFlags,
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
    /// For a server with a certificate, also trust the authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

#[derive(clap::Args)]
struct JoinOptions {
    #[command(flatten)]
    server: ServerOptions,
    /// What others see [default: your login name; ttt work asks]
    #[arg(long)]
    name: Option<Name>,
    /// anyone, human, ai, or a name to challenge. anyone gets the AI if nobody comes [default: anyone]
    #[arg(long, value_name = "WHOM", value_parser = versus)]
    vs: Option<Versus>,
    /// Play whoever gives the same word, or enter the tournament of that name
    #[arg(long, value_name = "WORD", conflicts_with = "vs")]
    room: Option<Name>,
    #[command(flatten)]
    game: GameOptions,
}

/// What `--vs` asks for.
#[derive(Clone)]
enum Versus {
    Kind(Opponent),
    Person(Name),
}

fn versus(text: &str) -> Result<Versus, BadName> {
    let name: Name = text.parse()?;
    Ok(match name.folded().as_str() {
        "anyone" => Versus::Kind(Opponent::Anyone),
        "human" => Versus::Kind(Opponent::Human),
        "ai" => Versus::Kind(Opponent::Ai),
        _ => Versus::Person(name),
    })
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
    AgainstProgram { program: ProgramToLoad, seed: Option<u64>, request: Request, trace: bool },
    Practice,
    Starter(StarterFlags, Assignment),
    Assignment(BuiltInFlags),
    Check(CheckOptions, Option<Assignment>),
    Grade(GradeOptions),
    Gradebook(GradebookFlags),
    Internal(InternalCommand),
    Bot { session: SessionOptions, games: Option<NonZeroU32>, program: Box<ProgramToLoad> },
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
        let names = ["starter", "assignment", "check", "grade", "gradebook"];
        names.into_iter().fold(Args::command(), |all, name| all.mut_subcommand(name, hide_unused))
    }

    /// A request for help or for the version also comes back as an error.
    pub(crate) fn from_command_line() -> Result<(Task, Look), clap::Error> {
        let words: Vec<OsString> = std::env::args_os().skip(1).collect();
        // clap is not told of these, or it would suggest them.
        if let Some(command) = InternalCommand::of(&words) {
            return Ok((Task::Internal(command), Look::detect(true, false, false)));
        }
        let words = corrections::correct(words);
        let usage_error = |why: String| clap::Error::raw(ErrorKind::ValueValidation, why + "\n");
        let line = [OsString::from("ttt")].into_iter().chain(words.clone());
        let matches = Args::definition().try_get_matches_from(line).map_err(|mut error| {
            corrections::suggest_quotation_marks(&mut error);
            let advice =
                corrections::advice(&words, error.kind() == ErrorKind::MissingRequiredArgument);
            match advice {
                Some(advice) if error.use_stderr() => usage_error(advice),
                _ => error,
            }
        })?;
        let args = Args::from_arg_matches(&matches)?;
        let look = Look::detect(args.plain, args.ascii, args.trace);
        Ok((args.task(look).map_err(|why| usage_error(why.to_string()))?, look))
    }

    fn task(self, look: Look) -> anyhow::Result<Task> {
        let misplaced = self.action.is_some() && self.play != Play::default();
        anyhow::ensure!(
            !misplaced,
            "a game's options go after the command, as in: ttt join ADDR --size 5"
        );
        let password = self.password.as_deref();
        let trace = self.trace;
        Ok(
            match self.action.unwrap_or(Action::Play {
                play: self.play,
                file: None,
                adapter: None,
                assignment: None,
            }) {
                Action::Play {
                    play: Play { seed, game, .. },
                    file: Some(file),
                    adapter,
                    assignment,
                } => {
                    anyhow::ensure!(
                        is_source_file(&file),
                        "{0} is not a .java, .py or .ipynb file; if it is a server, run: ttt join {0}",
                        quoted(&file)
                    );
                    let timeout = parse_duration(DEFAULT_TIMEOUT)?;
                    let options =
                        ProgramOptions { timeout, adapter, file: Some(file), command: Vec::new() };
                    let assignment = assignment.as_deref().map(find_assignment).transpose()?;
                    let program = ProgramToLoad { options, assignment };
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
                Action::Join { address, options } => {
                    let (mode, request) = options.for_person(address, password, look, None)?;
                    Task::Game(SessionOptions { mode, request, trace })
                }
                Action::Work { assignment: Some(name), file, options, .. } => {
                    let lesson = Box::new(find_assignment(&name)?.to_lesson(false));
                    let work = WorkOptions { file, is_at_home: true, ascii: look.ascii };
                    let mode = Mode::AtHome { lesson, work, shows_list: look.full_screen };
                    Task::Game(SessionOptions {
                        mode,
                        request: options.game.request(Opponent::Anyone)?,
                        trace,
                    })
                }
                Action::Work { address, file, options, .. } => {
                    let work = WorkOptions { file, is_at_home: false, ascii: look.ascii };
                    let (mode, request) =
                        options.for_person(address, password, look, Some(work))?;
                    Task::Game(SessionOptions { mode, request, trace })
                }
                Action::Bot { address, join, games, assignment, program } => {
                    anyhow::ensure!(
                        !matches!(join.vs, Some(Versus::Person(_))),
                        "a program cannot challenge a person; give --vs anyone, human or ai, or agree on a --room"
                    );
                    let (remote, request) = join.split(address, password)?;
                    let session = SessionOptions { mode: Mode::Program(remote), request, trace };
                    let assignment = assignment.as_deref().map(find_assignment).transpose()?;
                    Task::Bot {
                        session,
                        games,
                        program: Box::new(ProgramToLoad { options: program.options(), assignment }),
                    }
                }
                Action::Starter(flags) => {
                    let assignment = find_assignment(&flags.assignment)?;
                    Task::Starter(flags, assignment)
                }
                Action::Assignment(flags) => Task::Assignment(flags),
                Action::Check(options) => {
                    let assignment = options.assignment.read()?;
                    Task::Check(options, assignment)
                }
                Action::Grade(flags) => Task::Grade(flags.into_options()?),
                Action::Gradebook(options) => Task::Gradebook(options),
                Action::Watch { address, server, name } => {
                    let remote = server.into_remote(address, None, password)?;
                    let mode = Mode::Watcher { remote, follow: name };
                    Task::Game(SessionOptions { mode, request: Request::default(), trace })
                }
                Action::Practice => Task::Practice,
                Action::Completions { shell } => Task::Completions(shell),
            },
        )
    }
}

impl ServerOptions {
    fn into_remote(
        self,
        address: Address,
        name: Option<Name>,
        password: Option<&str>,
    ) -> anyhow::Result<Remote> {
        // An empty `TTT_PASSWORD` means no password.
        let password = password
            .filter(|word| !word.trim().is_empty())
            .map(str::parse::<Password>)
            .transpose()?;
        Ok(Remote { address, name, password, ca: self.ca })
    }
}

impl JoinOptions {
    /// With no address, it is the last server, under the last name.
    fn for_person(
        mut self,
        address: Option<Address>,
        password: Option<&str>,
        look: Look,
        work: Option<WorkOptions>,
    ) -> anyhow::Result<(Mode, Request)> {
        let no_address = if work.is_some() { NO_ADDRESS_FOR_WORK } else { NO_ADDRESS };
        let mut reminder = None;
        let address = match address {
            Some(address) => address,
            None => {
                let last = LastServer::load().context(no_address)?;
                self.server.ca = self.server.ca.or(last.ca);
                let mut line = format!("Joining your last server, {}", last.address);
                // A login can be shared, and progress must not go under a classmate's name.
                if work.is_none() {
                    self.name = self.name.or(last.name);
                    line += &format!(", as {}", self.name.clone().unwrap_or_else(login_name));
                }
                reminder = Some(line + ".");
                last.address.parse().ok().context(no_address)?
            }
        };
        let vs = self.vs.clone();
        let has_vs = vs.is_some();
        let (remote, request) = self.split(address, password)?;
        let challenge = match vs {
            Some(Versus::Person(to)) => Some(Challenge { to, shape: request.shape() }),
            _ => None,
        };
        // Someone who comes to work gets no game unasked.
        let asks_for_game = work.is_none() || has_vs || request.room().is_some();
        let wishes = LobbyWishes {
            shows_list: look.full_screen,
            wants_game: asks_for_game && challenge.is_none(),
            challenge,
            is_working: work.is_some(),
        };
        Ok((Mode::Player { remote, wishes, reminder, work }, request))
    }

    /// A flag overrules what a pasted address says.
    fn split(self, address: Address, password: Option<&str>) -> anyhow::Result<(Remote, Request)> {
        let JoinOptions { server, name, vs, room, game } = self;
        let opponent = match (vs, room.or(address.room.clone())) {
            (Some(Versus::Kind(opponent)), _) => opponent,
            (None, Some(word)) => Opponent::Room(word),
            (Some(Versus::Person(_)), _) | (None, None) => Opponent::Anyone,
        };
        let name = name.or(address.name.clone());
        Ok((server.into_remote(address, name, password)?, game.request(opponent)?))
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
