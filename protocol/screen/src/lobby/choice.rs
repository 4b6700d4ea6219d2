//! What a player can choose in the lobby, and the message that each choice sends.

use serde::{Deserialize, Serialize};

use super::state::Lobby;
use crate::state::{NoMove, Screen};
use ttt_protocol::{Challenge, ClientMessage, Invitation, Level, Name, Opponent, Request, Shape};

/// No name is longer.
const MAX_PART_CHARS: usize = 32;

/// Something that the player can do with one key, one touch or one word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Choice {
    /// Waits for any opponent.
    Anyone,
    /// Plays the AI.
    Ai(Level),
    /// Sets the board for the next choice.
    Board(Shape),
    /// Enters this tournament.
    Enter(Name),
    /// Challenges this person.
    Challenge(Name),
    /// Takes that challenge back.
    Withdraw,
    /// Accepts the [`Invitation`] with this number.
    Accept(u64),
    /// Declines it.
    Decline(u64),
    /// Watches this player.
    Watch(Name),
    /// Lists those whose names have this in them.
    Find(String),
    /// Puts a final table away.
    CloseTable,
    /// Gives up the match with this number, and goes to the lobby.
    Resign(u64),
    /// Leaves a result, or stops waiting or watching.
    Lobby,
    /// Turns from the lobby to the student's work, or with `false` the other way.
    Work(bool),
    /// Raises the student's hand, or with `false` lowers it.
    Hand(bool),
}

impl Screen {
    /// Notes the choice, and returns the message to send.
    pub fn choose(&mut self, choice: Choice) -> Result<ClientMessage, NoMove> {
        let lobby = self.lobby.as_mut().ok_or(NoMove::NoLobby)?;
        match (&choice, &mut self.work) {
            (Choice::Work(_) | Choice::Hand(_), None) => return Err(NoMove::NotWorking),
            // The work goes on while the link is down.
            (Choice::Work(is_shown), Some(work)) => work.is_behind_lobby = !is_shown,
            _ if self.offline.is_some() => return Err(NoMove::Offline),
            _ => {}
        }
        // In plain mode a prompt that stayed up would take a script's next line too early.
        lobby.holds_prompt = !lobby.shows_list;
        // A second press then finds nothing to answer.
        if let Choice::Accept(id) | Choice::Decline(id) = choice {
            lobby.received.retain(|invitation| invitation.id != id);
        }
        let message = match choice {
            Choice::Anyone => lobby.seek(Opponent::Anyone, lobby.request.level),
            Choice::Ai(level) => lobby.seek(Opponent::Ai, level),
            Choice::Enter(room) => ClientMessage::Seek(Request {
                opponent: Opponent::Room(room),
                ..Request::default()
            }),
            Choice::Board(shape) => {
                lobby.shape = shape;
                lobby.look()
            }
            Choice::Challenge(to) => ClientMessage::Challenge(Challenge { to, shape: lobby.shape }),
            Choice::Withdraw => ClientMessage::Withdraw,
            Choice::Accept(id) => ClientMessage::Answer { id, accept: true },
            Choice::Decline(id) => ClientMessage::Answer { id, accept: false },
            Choice::Watch(name) => ClientMessage::Follow(name),
            Choice::Find(part) => {
                lobby.part = part.trim_start().chars().take(MAX_PART_CHARS).collect();
                lobby.look()
            }
            Choice::CloseTable => {
                self.table = None;
                lobby.look()
            }
            Choice::Resign(id) => ClientMessage::ToLobby { resigns: Some(id) },
            Choice::Lobby => ClientMessage::ToLobby { resigns: None },
            Choice::Work(_) => {
                lobby.part.clear();
                lobby.look()
            }
            Choice::Hand(is_up) => ClientMessage::Hand(is_up),
        };
        self.remark = None;
        Ok(message)
    }

    /// Whether the link is up, and the last choice has been answered.
    pub fn may_choose(&self) -> bool {
        self.offline.is_none() && self.lobby.as_ref().is_some_and(|lobby| !lobby.holds_prompt)
    }

    /// Whether the lobby is this screen's home, to which leaving a game leads.
    pub fn has_lobby(&self) -> bool {
        self.lobby.as_ref().is_some_and(|lobby| lobby.shows_list)
    }

    /// Whether the lobby's list, or the work in front of it, is on the screen now.
    pub fn is_at_home(&self) -> bool {
        self.table.is_none() && self.lobby.as_ref().is_some_and(|lobby| lobby.is_open)
    }

    /// Whether the lobby's list is on the screen now.
    pub fn is_in_lobby(&self) -> bool {
        self.is_at_home() && !self.is_at_work()
    }

    /// What leaving this screen means. With `None`, it ends the visit.
    pub fn way_out(&self) -> Option<Choice> {
        let lobby = self.lobby.as_ref()?;
        if self.is_in_lobby() && self.has_work() {
            Some(Choice::Work(true))
        } else if !lobby.shows_list || self.is_at_home() || self.offline.is_some() {
            None
        } else if lobby.is_open {
            Some(Choice::CloseTable)
        } else if self.is_playing() {
            Some(Choice::Resign(self.snapshot()?.id))
        } else {
            Some(Choice::Lobby)
        }
    }

    /// The board that is chosen in the lobby, if there is a lobby.
    pub fn chosen_board(&self) -> Option<Shape> {
        self.lobby.as_ref().map(|lobby| lobby.shape)
    }

    /// What has been typed, to find someone.
    pub fn part_to_find(&self) -> &str {
        self.lobby.as_ref().map_or("", |lobby| &lobby.part)
    }

    /// The challenges and offers that the player can answer, oldest first.
    pub fn invitations(&self) -> &[Invitation] {
        self.lobby.as_ref().map_or(&[], |lobby| &lobby.received)
    }

    /// The player's own challenge, while it waits for an answer.
    pub fn challenge(&self) -> Option<&Challenge> {
        self.lobby.as_ref()?.sent.as_ref()
    }
}

impl Lobby {
    fn look(&self) -> ClientMessage {
        ClientMessage::Look { part: self.part.as_str().into(), skip: 0 }
    }

    fn seek(&self, opponent: Opponent, level: Level) -> ClientMessage {
        let shape = Some(self.shape);
        let mut request = Request { opponent, shape, level, ..self.request.clone() };
        // The level that the player came with may not fit the board that they have chosen since.
        if request.opponent == Opponent::Anyone && request.flaw().is_some() {
            request.level = Level::Tactical;
        }
        ClientMessage::Seek(request)
    }
}
