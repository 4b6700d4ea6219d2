//! What to tell the server after a lost link, so that it shows the right thing.

use ttt_protocol::{Challenge, ClientMessage, Join, LobbyJoin, Opponent, ServerMessage};

/// The first message of the next connection, kept up to date.
#[derive(Clone)]
pub struct Rejoin {
    /// Who the player is, and the game that they last asked for.
    pub join: Join,
    /// `None` for a client that does not ask for the lobby.
    pub lobby: Option<LobbyWishes>,
}

/// What a [`LobbyJoin`] adds to a [`Join`].
#[derive(Clone, Default)]
pub struct LobbyWishes {
    /// See [`LobbyJoin::shows_list`].
    pub shows_list: bool,
    /// See [`LobbyJoin::wants_game`].
    pub wants_game: bool,
    /// A challenge to make on joining. From then on the server keeps it.
    pub challenge: Option<Challenge>,
    /// Whether to ask for the assignment too.
    pub is_working: bool,
}

impl Rejoin {
    /// The message itself.
    pub fn first_message(&self) -> ClientMessage {
        let join = self.join.clone();
        match self.lobby.clone() {
            None => ClientMessage::Join(join),
            Some(LobbyWishes { shows_list, wants_game, challenge, is_working }) => {
                let join = LobbyJoin { join, shows_list, wants_game, challenge };
                if is_working {
                    ClientMessage::JoinWork(join)
                } else {
                    ClientMessage::JoinLobby(join)
                }
            }
        }
    }

    /// Call this with each message that goes to the server.
    pub fn note_sent(&mut self, message: &ClientMessage) {
        // Whether or not these arrive, the next connection must ask for the same.
        match message {
            ClientMessage::Again => {
                self.join.last_match = None;
                if self.lobby.as_ref().is_some_and(|lobby| !lobby.shows_list) {
                    self.set_wants_game(true);
                }
            }
            ClientMessage::Seek(request) => {
                self.join.request = request.clone();
                self.join.last_match = None;
                self.set_wants_game(true);
            }
            // `Idle` will say if the player then wants nothing.
            ClientMessage::ToLobby { .. } => self.join.last_match = None,
            _ => {}
        }
    }

    /// Call this with each message that comes from the server.
    pub fn note_received(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Welcome { name } => {
                self.join.name = name.clone();
                self.join.redial = true;
            }
            ServerMessage::Match(snapshot) if snapshot.you.is_some() => {
                self.join.last_match = Some(snapshot.id);
            }
            ServerMessage::Waiting { .. } => self.join.last_match = None,
            ServerMessage::Idle => self.want_nothing(),
            _ => {}
        }
    }

    fn want_nothing(&mut self) {
        self.join.last_match = None;
        if self.join.request.room().is_some() {
            self.join.request.opponent = Opponent::Anyone;
        }
        self.set_wants_game(false);
    }

    fn set_wants_game(&mut self, wants_game: bool) {
        if let Some(lobby) = &mut self.lobby {
            lobby.wants_game = wants_game;
        }
    }
}
