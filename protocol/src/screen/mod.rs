//! What a screen shows, worked out once for the terminal and the browser.
//! Messages and the time go in. Out come what to show,
//! and what the player may do now.
//!
//! It is public only so that both of ttt's programs can use it. It may change in any release.

mod receive;
mod rejoin;
mod replay;
#[cfg(test)]
mod tests;
mod view;
mod words;

use std::time::Duration;

pub use self::rejoin::Rejoin;
pub use self::replay::{Moment, TurningPoint};
pub use self::view::{Countdown, View};
pub use self::words::{HURRY, clock_text, place, rematch_offer, table_text};
use crate::{Board, ClientMessage, IllegalMove, Name, Shape, Snapshot, Square, Standing, Text};

/// The time since some fixed moment, which the caller chooses.
pub type Time = Duration;

/// Clicks and keys are ignored for this long after [`Screen::shown_match`] changes.
pub const INPUT_PAUSE: Duration = Duration::from_millis(400);

/// One item of what plain mode prints.
#[derive(Debug, PartialEq)]
pub enum News {
    Line(String),
    Board(Board),
}

/// What the player is being asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prompt {
    Move,
    Again,
}

/// Who is looking at the screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Player,
    /// Two people at one keyboard.
    BothPlayers,
    Watcher,
    /// A watcher of one player's matches.
    Follower,
}

/// Why a move cannot be made.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoMove {
    #[error("the link is down: wait until it is back")]
    Offline,
    #[error("you are only watching: type quit to leave")]
    Watching,
    #[error("it is not your turn")]
    OutOfTurn,
    #[error("no game is under way")]
    NoGame,
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

pub struct OwnTournament {
    pub room: Name,
    pub entrants: Vec<Name>,
    standing: Option<String>,
    /// Where we are in a knockout. It says more than the rank does.
    round: Option<String>,
    /// When an arena stops starting games.
    ends_at: Option<Time>,
}

/// A tournament's final table.
pub struct ShownTable {
    pub room: Name,
    pub standings: Vec<Standing>,
}

struct Waiting {
    whom: Text,
    ai_at: Option<Time>,
    /// What was said just before. It is out of date once the wait is over.
    remark: Option<String>,
}

#[derive(Default)]
pub struct Screen {
    role: Role,
    /// The name that the server gave us.
    name: Option<Name>,
    snapshot: Option<Snapshot>,
    snapshot_at: Time,
    /// The longest clock seen in this match, which stands for the time for a whole move.
    move_time: Duration,
    warned: bool,
    waiting: Option<Waiting>,
    /// While the link is down, the line that says so.
    offline: Option<String>,
    /// How the latest finished match ended, for when the next one has replaced it.
    last_result: Option<String>,
    /// A match whose result the player saw on an earlier connection.
    result_seen: Option<u64>,
    tournament: Option<OwnTournament>,
    table: Option<ShownTable>,
    /// Until then, no match replaces the table.
    table_stays_until: Time,
    finished: bool,
    games_finished: u32,
    /// The latest thing said that nothing else here shows.
    remark: Option<String>,
    /// A move or a wish to play again has been sent, and not yet answered.
    awaiting_answer: bool,
    /// The match ended while our move was on its way, so its refusal means nothing.
    ignore_refusal: bool,
    news: Vec<News>,
}

impl Screen {
    pub fn new(role: Role) -> Screen {
        Screen { role, ..Screen::default() }
    }

    /// For a page that was showing this match's result before it connected again.
    pub fn after_result(match_id: Option<u64>) -> Screen {
        Screen { result_seen: match_id, ..Screen::default() }
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    pub fn tournament(&self) -> Option<&OwnTournament> {
        self.tournament.as_ref()
    }

    pub fn table(&self) -> Option<&ShownTable> {
        self.table.as_ref()
    }

    /// The board on screen, or the classic one before there is any.
    pub fn shape(&self) -> Shape {
        self.snapshot().map_or(Shape::CLASSIC, |snapshot| snapshot.game.shape())
    }

    /// The matches that have been seen here both under way and ended.
    pub fn games_finished(&self) -> u32 {
        self.games_finished
    }

    /// Whether our tournament is over, so that nothing is left but to show its table.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn is_watching(&self) -> bool {
        matches!(self.role, Role::Watcher | Role::Follower)
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn is_playing(&self) -> bool {
        let is_live = |snapshot: &Snapshot| snapshot.you.is_some() && snapshot.ending.is_none();
        !self.is_waiting() && !self.finished && self.snapshot().is_some_and(is_live)
    }

    /// The match on screen, and whether it has ended. Input that was meant for one screen must
    /// not act on the next.
    pub fn shown_match(&self) -> Option<(u64, bool)> {
        self.snapshot().map(|snapshot| (snapshot.id, snapshot.ending.is_some()))
    }

    pub fn prompt(&self) -> Option<Prompt> {
        if self.offline.is_some() || self.is_waiting() || self.awaiting_answer || self.finished {
            return None;
        }
        let snapshot = self.snapshot()?;
        let you = snapshot.you?;
        match snapshot.turn() {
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
        } else if self.is_playing() {
            Err(NoMove::OutOfTurn)
        } else {
            Err(NoMove::NoGame)
        }
    }

    /// Checks a move, and returns the message to send. The board changes when the server answers.
    pub fn play(&mut self, square: Square) -> Result<ClientMessage, NoMove> {
        let Snapshot { id, game, .. } = self.may_move()?;
        game.clone().play(game.turn(), square)?;
        let message = ClientMessage::Move { match_id: *id, ply: game.ply(), square };
        self.await_answer();
        Ok(message)
    }

    /// Takes the prompt down until the server has answered what was just sent.
    pub fn await_answer(&mut self) {
        self.awaiting_answer = true;
        self.remark = None;
    }

    /// Shows a sentence of the front end's own, until the next move.
    pub fn set_remark(&mut self, sentence: String) {
        // While the link is down the screen says only that. This would show when it was stale.
        if self.offline.is_none() {
            self.remark = Some(sentence);
        }
    }

    /// The last board and its result, to leave behind on the screen.
    pub fn summary(&self) -> Vec<News> {
        let mut news = Vec::new();
        if let Some(snapshot) = self.snapshot() {
            news.push(News::Line(words::heading(snapshot)));
            news.push(News::Board(snapshot.game.board().clone()));
            news.extend(words::result_lines(snapshot, self.role).into_iter().map(News::Line));
        }
        news.extend(self.remark.clone().filter(|_| self.finished).map(News::Line));
        news.extend(self.table().map(|table| News::Line(table_text(table))));
        news
    }
}
