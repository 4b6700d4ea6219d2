//! Who a player is, and what game they ask for.

use serde::{Deserialize, Serialize};

use super::level::Level;
use super::name::Name;
use super::secret::{Key, Password};
use crate::{Mark, Shape};

/// Who a player is. Each of their connections begins with one of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    /// The name that others see.
    pub name: Name,
    /// If the name is taken, number it instead of refusing it.
    pub renumber: bool,
    /// The client picks its key, so it can prove who it is even if the first answer was lost.
    pub key: Key,
    /// The server's password, if it has one.
    pub password: Option<Password>,
    /// A student's program makes the moves.
    pub program: bool,
    /// The client is dialling again by itself, not at a person's command.
    pub redial: bool,
    /// The match on the player's screen. If it is over, the server shows how it ended.
    pub last_match: Option<u64>,
    /// The game that the player would like.
    pub request: Request,
}

/// The game that a player would like. `None` leaves the choice to the server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Whom to play.
    pub opponent: Opponent,
    /// The board.
    pub shape: Option<Shape>,
    /// The player's own mark.
    pub mark: Option<Mark>,
    /// Who moves first.
    pub first: Option<First>,
    /// The level of the AI, if it plays.
    pub level: Level,
}

/// Whom a player would like to play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Opponent {
    /// Another player, or the AI if none comes.
    #[default]
    Anyone,
    /// Another player, however long that takes.
    Human,
    /// The AI, at once.
    Ai,
    /// Whoever gives the same word.
    Room(Name),
}

/// Who makes the first move of every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum First {
    /// The player who asks.
    Me,
    /// Their opponent.
    Opponent,
    /// Either, drawn for each game.
    Random,
}

impl Join {
    /// A person's first join, with no password, under exactly this name.
    pub fn new(name: Name, key: Key, request: Request) -> Join {
        Join {
            name,
            renumber: false,
            key,
            password: None,
            program: false,
            redial: false,
            last_match: None,
            request,
        }
    }
}

impl Request {
    /// The word of the room asked for, if any.
    pub fn room(&self) -> Option<&Name> {
        match &self.opponent {
            Opponent::Room(word) => Some(word),
            _ => None,
        }
    }

    /// The board asked for, or the classic one.
    pub fn shape(&self) -> Shape {
        self.shape.unwrap_or(Shape::CLASSIC)
    }

    /// Why no server could follow this request, if none could.
    pub fn flaw(&self) -> Option<&'static str> {
        let may_meet_ai = matches!(self.opponent, Opponent::Anyone | Opponent::Ai);
        (may_meet_ai && self.level == Level::Perfect && self.shape() != Shape::CLASSIC).then_some(
            "the perfect level plays only on 3x3, because larger boards have too many positions \
             to solve; try the tactical level",
        )
    }
}
