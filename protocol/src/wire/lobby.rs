//! The lobby: who is here, and who wants to play whom. Only a client that asks for it gets any of this.

use serde::{Deserialize, Serialize};

use super::name::Name;
use super::request::Join;
use super::text::Text;
use crate::Shape;

/// A [`Join`] that also asks for the lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LobbyJoin {
    /// Who the player is, and what game they would like.
    pub join: Join,
    /// The list is on the player's screen, so the server keeps it fresh while they are in the lobby.
    pub shows_list: bool,
    /// Whether to look for that game now. If not, the player waits for nothing.
    pub wants_game: bool,
    /// A challenge to make at once. It waits for a player who is not here yet.
    pub challenge: Option<Challenge>,
}

/// A wish to play one person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    /// The person who is challenged.
    pub to: Name,
    /// The board.
    pub shape: Shape,
}

/// A challenge or an offer, as the player who can accept it sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    /// The number that an answer must give.
    pub id: u64,
    /// The person who wants to play.
    pub from: Name,
    /// The board.
    pub shape: Shape,
    /// The server has made it, for someone who waits for any opponent.
    pub is_offer: bool,
}

/// One page of the lobby's list. Its size is the same in a room of any size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyPage {
    /// The part of a name that the player is looking for. It may be empty.
    pub part: Text,
    /// The other players whose names have that part, by name.
    pub people: Vec<Person>,
    /// If there are more of them, how many to skip for the next page.
    pub next: Option<u32>,
    /// How many other players are connected.
    pub others: u32,
    /// The tournaments that this player can enter.
    pub tournaments: Vec<OpenTournament>,
}

/// One line of the lobby's list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// The player's name.
    pub name: Name,
    /// A student's program makes the moves.
    pub is_program: bool,
    /// Whether a challenge would reach them now.
    pub takes_challenges: bool,
    /// What they are doing.
    pub doing: Doing,
}

/// What a player is doing. A private room's word is never part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doing {
    /// Nothing, or looking at a result.
    Free,
    /// Waiting for an opponent.
    Waiting,
    /// Watching a game.
    Watching,
    /// Playing the server's AI.
    PlayingAi,
    /// Playing this player.
    Playing(Name),
    /// Waiting for a game in this tournament.
    InTournament(Name),
}

/// A tournament that takes entrants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenTournament {
    /// The tournament's word.
    pub room: Name,
    /// How many have entered.
    pub entrants: u32,
}
