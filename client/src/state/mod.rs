//! What the server has told us, and the words for it. Every front end shows this one view.

mod hear;

use std::time::Duration;

use tokio::time::Instant;
use ttt_protocol::{Board, Mark, Name, Shape, Snapshot, Text};

/// How long before a move's time runs out the player is warned.
pub(crate) const WARNING: Duration = Duration::from_secs(15);

/// One item of the running account that plain mode prints.
pub(crate) enum News {
    Line(String),
    Board(Board),
}

/// What the player is being asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prompt {
    Move,
    Again,
}

/// Who is at this keyboard.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Player,
    BothPlayers,
    Watcher,
    /// A watcher of one player's matches.
    Follower,
}

pub(crate) struct Tournament {
    pub room: Name,
    pub entrants: Vec<Name>,
    /// Our rank and points, after the latest game.
    pub standing: Option<String>,
}

pub(crate) struct Waiting {
    whom: Text,
    pub ai_at: Option<Instant>,
    /// What was said just before, which will be stale once the wait is over.
    pub remark: Option<String>,
}

#[derive(Default)]
pub(crate) struct State {
    pub role: Role,
    /// The latest snapshot, and when it came.
    shown: Option<(Snapshot, Instant)>,
    pub waiting: Option<Waiting>,
    /// While the link is down, the line that says so.
    pub offline: Option<String>,
    pub rematch_offered: bool,
    /// How the latest finished match ended. In a tournament the next one replaces it at once.
    pub last_result: Option<String>,
    pub tournament: Option<Tournament>,
    /// Once the tournament is over, there is nothing left to do but show this.
    pub final_table: Option<String>,
    /// The matches that this process has seen both under way and ended.
    pub games_finished: u32,
    /// The latest thing said that the rest of this state does not show.
    pub remark: Option<String>,
    /// A move or a wish to play again has been sent, and not yet answered.
    awaiting_answer: bool,
    /// The match ended while our move was on its way, so its refusal will be stale.
    overtaken: bool,
    warn_at: Option<Instant>,
    news: Vec<News>,
}

impl State {
    pub(crate) fn new(role: Role) -> State {
        State { role, ..State::default() }
    }

    fn one_keyboard(&self) -> bool {
        self.role == Role::BothPlayers
    }

    pub(crate) fn is_watching(&self) -> bool {
        matches!(self.role, Role::Watcher | Role::Follower)
    }

    pub(crate) fn snapshot(&self) -> Option<&Snapshot> {
        self.shown.as_ref().map(|(snapshot, _)| snapshot)
    }

    /// The board on screen, or the classic one before there is any.
    pub(crate) fn shape(&self) -> Shape {
        self.snapshot().map_or(Shape::CLASSIC, |snapshot| snapshot.game.shape())
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.waiting.is_none()
            && self.snapshot().is_some_and(|shown| shown.you.and(shown.turn()).is_some())
    }

    pub(crate) fn prompt(&self) -> Option<Prompt> {
        let busy = self.offline.is_some() || self.waiting.is_some() || self.awaiting_answer;
        let snapshot = self.snapshot().filter(|snapshot| !busy && snapshot.you.is_some())?;
        match snapshot.turn() {
            None => (!snapshot.tournament && self.tournament.is_none()).then_some(Prompt::Again),
            turn => (self.one_keyboard() || turn == snapshot.you).then_some(Prompt::Move),
        }
    }

    /// Why a move made now is refused, there being no prompt for one.
    pub(crate) fn why_no_move(&self) -> &'static str {
        match () {
            () if self.offline.is_some() => "the link is down: wait until it is back",
            () if self.is_watching() => "you are only watching: type quit to leave",
            () if self.is_playing() => "it is not your turn",
            () => "no game is under way",
        }
    }

    pub(crate) fn await_answer(&mut self) {
        (self.awaiting_answer, self.warn_at, self.remark) = (true, None, None);
    }

    /// What is left by now of one of the snapshot's clocks.
    pub(crate) fn left(&self, clock_ms: Option<u64>) -> Option<Duration> {
        let (_, since) = self.shown.as_ref()?;
        Some(Duration::from_millis(clock_ms?).saturating_sub(since.elapsed()))
    }

    pub(crate) fn warning_due(&self) -> Option<Instant> {
        self.warn_at.filter(|_| self.prompt() == Some(Prompt::Move))
    }

    pub(crate) fn warn(&mut self) -> Vec<News> {
        self.warn_at = None;
        let left = self.left(self.snapshot().and_then(|snapshot| snapshot.clock_ms));
        vec![News::Line(format!(
            "Hurry: {} s left to move, or you lose on time.",
            seconds(left.unwrap_or_default())
        ))]
    }

    pub(crate) fn introduction(&self, snapshot: &Snapshot) -> Option<String> {
        let you = snapshot.you?;
        Some(match self.one_keyboard() {
            true => format!("{} goes first.", snapshot.seat(snapshot.game.first()).name),
            false => format!("You are {you}, playing {}.", snapshot.seat(you.other()).name),
        })
    }

    /// The last board and its result, to leave behind on the screen.
    pub(crate) fn summary(&self) -> Vec<News> {
        let last_game = self.snapshot().into_iter().flat_map(|last| {
            [heading(last), News::Board(last.game.board().clone())]
                .into_iter()
                .chain(result_lines(last))
        });
        last_game.chain(self.final_table.clone().map(News::Line)).collect()
    }
}

impl Waiting {
    pub(crate) fn line(&self) -> String {
        match self.ai_at.map(|at| seconds(at - Instant::now())) {
            Some(left) => format!("Waiting for {}. The AI steps in after {left} s.", self.whom),
            None => format!("Waiting for {}.", self.whom),
        }
    }
}

fn heading(Snapshot { id, seats: [x, o], .. }: &Snapshot) -> News {
    News::Line(format!("Match {id}: {} (X) vs {} (O)", x.name, o.name))
}

/// How a match ended; nothing if it has not.
fn result_lines(snapshot: &Snapshot) -> impl Iterator<Item = News> + use<> {
    let score = snapshot.ending.filter(|_| !snapshot.tournament).map(|_| snapshot.score());
    [snapshot.explanation(), snapshot.ending.map(|ending| ending.to_string()), score]
        .into_iter()
        .flatten()
        .map(News::Line)
}

pub(crate) fn turn_line(turn: Mark) -> String {
    format!("Now it's {turn}'s turn!")
}

pub(crate) fn away_line(name: &str, held: Duration) -> String {
    format!("{name} is away; their seat is held for {} s.", seconds(held))
}

/// Rounded up, as a countdown is.
pub(crate) fn seconds(time: Duration) -> u128 {
    time.as_millis().div_ceil(1000)
}
