//! What a screen knows, and what the player may do now.

use std::time::Duration;

use super::announcements::Pause;
use super::lobby::state::Lobby;
use super::work::Work;
use ttt_protocol::{
    Board, ClientMessage, IllegalMove, Kind, Name, Request, Shape, Snapshot, Square, Standing, Text,
};

/// The time since some fixed moment, which the caller chooses.
pub type Time = Duration;

/// Clicks and keys are ignored for this long after [`Screen::scene`] changes.
pub const INPUT_PAUSE: Duration = Duration::from_millis(400);

/// One item of what plain mode prints.
#[derive(Debug, PartialEq)]
pub enum News {
    /// Text, without its line end.
    Line(String),
    /// A board to draw.
    Board(Board),
}

/// What the player is being asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prompt {
    /// To take a square.
    Move,
    /// Whether to play again.
    Again,
    /// What to do next, as they have no game and wait for none.
    Lobby,
}

/// What fills the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum Scene {
    /// Nothing yet.
    #[default]
    Empty,
    /// The lobby's list.
    Lobby,
    /// The student's work.
    Work,
    /// The live match with this number.
    Game(u64),
    /// That match, once it has ended.
    Result(u64),
    /// A final table.
    Table,
}

/// Who is looking at the screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// One of the two players.
    #[default]
    Player,
    /// Two people at one keyboard.
    BothPlayers,
    /// A watcher of any match.
    Watcher,
    /// A watcher of one player's matches.
    Follower,
}

/// Why a move, or a choice in the lobby, cannot be made.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoMove {
    /// The link is down.
    #[error("the link is down: wait until it is back")]
    Offline,
    /// The instructor has stopped the games.
    #[error("the instructor has paused the games: wait until they go on")]
    Paused,
    /// Watchers cannot move.
    #[error("you are only watching: type quit to leave")]
    Watching,
    /// The client has not asked for the lobby.
    #[error("there is no lobby here: it needs ttt join")]
    NoLobby,
    /// The client has not asked for the assignment.
    #[error("only a student who works can raise a hand: it needs ttt work")]
    NotWorking,
    /// The opponent is to move.
    #[error("it is not your turn")]
    OutOfTurn,
    /// No match is live.
    #[error("no game is under way")]
    NoGame,
    /// The rules refuse it.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// The tournament in which the player has an entry.
pub struct OwnTournament {
    /// The tournament's word.
    pub room: Name,
    /// All who have entered, in order.
    pub entrants: Vec<Name>,
    pub(super) standing: Option<String>,
    /// Where we are in a knockout. It says more than the rank does.
    pub(super) round: Option<String>,
    /// When an arena stops starting games.
    pub(super) ends_at: Option<Time>,
}

/// A tournament's final table.
pub struct ShownTable {
    /// The tournament's word.
    pub room: Name,
    /// The lines, best first.
    pub standings: Vec<Standing>,
    /// Until then, no match replaces it.
    pub(super) stays_until: Time,
}

pub(super) struct Waiting {
    pub(super) whom: Text,
    pub(super) ai_at: Option<Time>,
    /// What was said just before. It is out of date once the wait is over.
    pub(super) remark: Option<String>,
}

/// What has been sent to the server, and not yet answered.
#[derive(Default)]
pub(super) struct Unanswered {
    /// A move, a forfeit or a wish to play again. The prompt stays down meanwhile.
    pub(super) request: Option<Sent>,
    /// A move in a match that has ended since. The server will refuse it, which is no news.
    pub(super) late_move: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sent {
    Move,
    Other,
}

/// All that one player has been told, and what follows from it.
#[derive(Default)]
pub struct Screen {
    pub(super) role: Role,
    /// The name that the server gave us.
    pub(super) name: Option<Name>,
    pub(super) snapshot: Option<Snapshot>,
    pub(super) snapshot_at: Time,
    /// The longest clock seen in this match, which stands for the time for a whole move.
    pub(super) move_time: Duration,
    pub(super) warned: bool,
    pub(super) waiting: Option<Waiting>,
    /// While the link is down, the line that says so.
    pub(super) offline: Option<String>,
    /// How the latest finished match ended, for when the next one has replaced it.
    pub(super) last_result: Option<String>,
    /// A match whose result the player saw on an earlier connection.
    pub(super) result_seen: Option<u64>,
    pub(super) tournament: Option<OwnTournament>,
    pub(super) table: Option<ShownTable>,
    pub(super) finished: bool,
    pub(super) games_finished: u32,
    /// The latest thing said that nothing else here shows.
    pub(super) remark: Option<String>,
    /// The sentence that says that the opponent wants a rematch.
    pub(super) rematch_offer: Option<String>,
    pub(super) unanswered: Unanswered,
    /// `None` for a client that has not asked for the lobby.
    pub(super) lobby: Option<Lobby>,
    /// `None` for a player who has not come to work.
    pub(super) work: Option<Work>,
    pub(super) pause: Option<Pause>,
    /// The instructor's latest line, and when it goes.
    pub(super) line: Option<(String, Time)>,
    pub(super) news: Vec<News>,
}

impl Screen {
    /// A screen that has been told nothing yet.
    pub fn new(role: Role) -> Screen {
        Screen { role, ..Screen::default() }
    }

    /// The screen of a player who asks for the lobby, and for this game.
    pub fn with_lobby(request: &Request, shows_list: bool) -> Screen {
        Screen { lobby: Some(Lobby::new(request, shows_list)), ..Screen::default() }
    }

    /// For a page that was showing this match's result before it connected again.
    pub fn note_result_seen(&mut self, match_id: Option<u64>) {
        self.result_seen = match_id;
    }

    /// Who is looking at it.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The name that the server gave us, once it has.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// The match on screen, live or ended.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    /// The tournament that we are in.
    pub fn tournament(&self) -> Option<&OwnTournament> {
        self.tournament.as_ref()
    }

    /// The final table on screen.
    pub fn table(&self) -> Option<&ShownTable> {
        self.table.as_ref()
    }

    /// The board on screen, or the classic one before there is any.
    pub fn shape(&self) -> Shape {
        self.snapshot().map_or(Shape::CLASSIC, |snapshot| snapshot.game.shape())
    }

    /// Whether a final table takes the whole screen.
    pub fn shows_table(&self) -> bool {
        let is_lobby_open = self.lobby.as_ref().is_some_and(|lobby| lobby.is_open);
        self.table.is_some() && (self.finished || self.is_watching() || is_lobby_open)
    }

    /// The matches that have been seen here both under way and ended.
    pub fn games_finished(&self) -> u32 {
        self.games_finished
    }

    /// Whether our tournament is over, so that nothing is left but to show its table.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether we only watch.
    pub fn is_watching(&self) -> bool {
        matches!(self.role, Role::Watcher | Role::Follower)
    }

    /// Whether the server has told us to wait.
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Whether we have a seat in a live match.
    pub fn is_playing(&self) -> bool {
        let is_live = |snapshot: &Snapshot| snapshot.you.is_some() && snapshot.ending.is_none();
        !self.is_waiting() && !self.finished && self.snapshot().is_some_and(is_live)
    }

    /// Whether that match is against someone other than the AI.
    pub fn is_playing_a_person(&self) -> bool {
        let has_ai = |snapshot: &Snapshot| {
            snapshot.seats.iter().any(|seat| matches!(seat.kind, Kind::Ai(_)))
        };
        self.is_playing() && !self.snapshot().is_some_and(has_ai)
    }

    /// The match on screen, and whether it has ended.
    pub fn shown_match(&self) -> Option<(u64, bool)> {
        self.snapshot().map(|snapshot| (snapshot.id, snapshot.ending.is_some()))
    }

    /// Input that was meant for one scene must not act on the next.
    pub fn scene(&self) -> Scene {
        match self.shown_match() {
            _ if self.shows_table() => Scene::Table,
            _ if self.is_in_lobby() => Scene::Lobby,
            _ if self.is_at_work() => Scene::Work,
            Some((id, false)) => Scene::Game(id),
            Some((id, true)) => Scene::Result(id),
            None => Scene::Empty,
        }
    }

    /// What the player is being asked now, if anything.
    pub fn prompt(&self) -> Option<Prompt> {
        if self.offline.is_some()
            || self.is_waiting()
            || self.unanswered.request.is_some()
            || self.finished
        {
            return None;
        }
        if let Some(lobby) = &self.lobby {
            if lobby.holds_prompt {
                return None;
            }
            if lobby.is_idle && lobby.sent.is_none() {
                return Some(Prompt::Lobby);
            }
        }
        let snapshot = self.snapshot()?;
        let you = snapshot.you?;
        match snapshot.turn() {
            Some(_) if self.is_paused() => None,
            Some(turn) if turn == you || self.role == Role::BothPlayers => Some(Prompt::Move),
            None if !snapshot.tournament && self.tournament.is_none() => Some(Prompt::Again),
            Some(_) | None => None,
        }
    }

    /// The match in which the player may move now.
    pub fn may_move(&self) -> Result<&Snapshot, NoMove> {
        if self.prompt() == Some(Prompt::Move) {
            self.snapshot().ok_or(NoMove::NoGame)
        } else if self.offline.is_some() {
            Err(NoMove::Offline)
        } else if self.is_watching() {
            Err(NoMove::Watching)
        } else if self.is_paused() {
            Err(NoMove::Paused)
        } else if self.is_playing() {
            Err(NoMove::OutOfTurn)
        } else {
            Err(NoMove::NoGame)
        }
    }

    /// Takes the prompt down, and returns the message to send. The board changes when the server answers.
    pub fn choose_square(&mut self, square: Square) -> Result<ClientMessage, NoMove> {
        let Snapshot { id, game, .. } = self.may_move()?;
        game.clone().play(game.turn(), square)?;
        let message = ClientMessage::Move { match_id: *id, ply: game.ply(), square };
        self.note_sent(&message);
        Ok(message)
    }

    /// Takes the prompt down until the server has answered what was just sent.
    pub fn note_sent(&mut self, message: &ClientMessage) {
        let is_move = matches!(message, ClientMessage::Move { .. });
        self.unanswered.request = Some(if is_move { Sent::Move } else { Sent::Other });
        self.rematch_offer = None;
        self.remark = None;
    }

    /// Shows a sentence of the front end's own, until the next move.
    pub fn set_remark(&mut self, sentence: String) {
        // While the link is down the screen says only that. This would show when it was stale.
        if self.offline.is_none() {
            self.remark = Some(sentence);
        }
    }

    pub(super) fn own_line<'a>(&self, standings: &'a [Standing]) -> Option<&'a Standing> {
        let name = self.name()?.folded();
        standings.iter().find(|line| line.name.folded() == name)
    }
}
