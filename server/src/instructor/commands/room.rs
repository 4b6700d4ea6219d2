//! The commands that run the room. Each is one instruction for the hub.

use clap::Subcommand;
use clap::error::ErrorKind;
use ttt_hub::records::{BAN_HOURS, BAN_SECONDS};
use ttt_hub::{Instruction, Meetings};
use ttt_protocol::{Name, Shape};

use super::values::{MoveTime, move_time};
use crate::instructor::when::{self, When};
use crate::journal::date_now;

#[derive(Subcommand)]
pub(crate) enum RoomAction {
    /// Stop every game and every clock
    Pause {
        /// What every screen and the wall then show
        message: Vec<String>,
    },
    /// Let the games go on, with the time that they had
    Resume,
    /// Show one line on every screen and on the wall
    Say {
        /// Up to 200 characters. With none, the line is taken down
        message: Vec<String>,
    },
    /// Seat everyone who is not playing a person, two by two
    Pair {
        /// Seat only these two
        #[arg(value_name = "NAME")]
        names: Vec<Name>,
    },
    /// Enter everyone who is connected in a knockout, and start it
    Knockout {
        #[arg(default_value = "cup")]
        room: Name,
        #[command(flatten)]
        games: GameOptions,
    },
    /// Lower a student's hand
    Helped {
        #[arg(value_name = "NAME", required = true)]
        words: Vec<String>,
    },
    /// Start a round robin of the students' AIs
    Programs {
        #[arg(value_name = "WORD", default_value = "programs")]
        room: Name,
        /// Take the AIs of all who were here from then on: today, 3h (ago), or 2026-12-25 [default: 2h]
        #[arg(long, value_name = "WHEN", value_parser = when::parse)]
        since: Option<When>,
    },
    /// Remove a player, and free their name and seat
    Kick {
        name: Name,
        #[arg(long, help = format!("Also keep them out for {BAN_HOURS} hours, and take the name off the wall"))]
        ban: bool,
    },
    /// End a ban
    Unban { name: Name },
}

/// The games of a tournament.
#[derive(clap::Args)]
pub(crate) struct GameOptions {
    /// The time for one move, or off
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = move_time)]
    pub move_time: MoveTime,
    /// Squares along a side, 3 to 15
    #[arg(long, value_name = "N", default_value = "3")]
    size: u8,
    /// Marks in a row that win [default: the size, at most 5]
    #[arg(long, value_name = "K")]
    win: Option<u8>,
}

impl GameOptions {
    pub(super) fn shape(&self) -> Result<Shape, clap::Error> {
        Shape::new(self.size, self.win).map_err(usage_error)
    }
}

fn usage_error(why: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{why}\n"))
}

impl RoomAction {
    pub(super) fn into_instruction(self) -> Result<Instruction, clap::Error> {
        Ok(match self {
            RoomAction::Pause { message } => Instruction::Pause(message.join(" ")),
            RoomAction::Resume => Instruction::Resume,
            RoomAction::Say { message } => Instruction::Say(message.join(" ")),
            RoomAction::Pair { names } => match &names[..] {
                [] => Instruction::PairAll(Meetings::default()),
                [a, b] => Instruction::PairTwo([a.clone(), b.clone()]),
                _ => {
                    return Err(usage_error(
                        "give two names, or none; a name with a space needs quotation marks",
                    ));
                }
            },
            RoomAction::Knockout { room, .. } | RoomAction::Programs { room, .. }
                if ["stop", "cancel", "end"].contains(&room.as_str()) =>
            {
                return Err(usage_error(format!(
                    "that would start a tournament called {room}; to end one, give its name, as in: tournament stop cup"
                )));
            }
            RoomAction::Helped { words } => {
                Instruction::Helped(words.join(" ").parse().map_err(usage_error)?)
            }
            RoomAction::Programs { room, since } => {
                Instruction::Programs { room, since: since.map(|since| since.start) }
            }
            RoomAction::Knockout { room, games } => {
                Instruction::Knockout { room, shape: games.shape()?, move_time: games.move_time }
            }
            RoomAction::Kick { name, ban: false } => Instruction::Kick(name),
            RoomAction::Kick { name, ban: true } => {
                Instruction::Ban { name, until: date_now() + BAN_SECONDS }
            }
            RoomAction::Unban { name } => Instruction::Unban(name),
        })
    }
}
