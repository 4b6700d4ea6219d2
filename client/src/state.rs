//! What the server has told us, and the words for it. Every front end shows this one view.

use std::time::Duration;

use tokio::time::Instant;
use ttt_protocol::{Board, Kind, Mark, Name, ServerMessage, Shape, Snapshot, Standing, Text};

use crate::net::Heard;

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

    pub(crate) fn hear(&mut self, heard: Heard) -> Vec<News> {
        match heard {
            Heard::Lost(why) => {
                (self.awaiting_answer, self.overtaken, self.rematch_offered) =
                    (false, false, false);
                self.offline = Some(format!("Reconnecting: {why}."));
                self.say(format!("Reconnecting: {why}."));
            }
            Heard::Message(message) => self.hear_message(message),
        }
        std::mem::take(&mut self.news)
    }

    fn hear_message(&mut self, message: ServerMessage) {
        match message {
            // Until the next message says where we stand, what is on screen is still stale.
            ServerMessage::Welcome { .. } if self.offline.is_some() => {
                self.say("Connected again.".into())
            }
            ServerMessage::Waiting { whom, ai_in_ms } => {
                let ai_at =
                    ai_in_ms.and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms)));
                let waiting = Waiting { whom, ai_at, remark: self.remark.take() };
                // At one keyboard the other player is already here.
                if !self.one_keyboard() {
                    self.say(waiting.line());
                    (self.waiting, self.offline, self.awaiting_answer) =
                        (Some(waiting), None, false);
                }
            }
            ServerMessage::Match(snapshot) => self.see(snapshot),
            ServerMessage::Refused(_) if std::mem::take(&mut self.overtaken) => {}
            ServerMessage::Refused(why) => {
                self.awaiting_answer = false;
                self.remark(format!("Sorry, {why}."));
            }
            ServerMessage::Notice(sentence) => {
                self.rematch_offered = false;
                self.remark(sentence.to_string());
            }
            ServerMessage::RematchOffered => self.rematch_offered = !self.one_keyboard(),
            ServerMessage::Entrants { room, names } => self.meet_entrants(room, names),
            ServerMessage::Rank { standing, of } => {
                let line = format!("Rank {} of {of}, points {}", standing.rank, standing.points());
                self.say(format!("{line}."));
                if let Some(tournament) = &mut self.tournament {
                    tournament.standing = Some(line);
                }
            }
            ServerMessage::Table { room, standings } => {
                let table =
                    format!("The tournament {room} is over.\n{}", Standing::table(&standings));
                self.final_table = Some(table.clone());
                self.say(table);
            }
            _ => {}
        }
    }

    fn meet_entrants(&mut self, room: Name, entrants: Vec<Name>) {
        let (known, standing) =
            self.tournament.take().map_or((0, None), |old| (old.entrants.len(), old.standing));
        let newcomers: Vec<_> = entrants.iter().skip(known).map(Name::as_str).collect();
        if !newcomers.is_empty() {
            self.say(format!(
                "Entered in the tournament {room}: {} ({} in all).",
                newcomers.join(", "),
                entrants.len()
            ));
        }
        self.tournament = Some(Tournament { room, entrants, standing });
    }

    fn see(&mut self, new: Snapshot) {
        let resumed = self.offline.take().is_some();
        let same_match = self.shown.take().map(|(old, _)| old).filter(|old| old.id == new.id);
        if same_match.as_ref().is_some_and(|old| old.ending.is_none()) && new.ending.is_some() {
            self.games_finished += 1;
        }
        // After an outage a live match is introduced afresh, but a result is not told twice.
        let old =
            same_match.filter(|old| !resumed || (old.ending.is_some() && new.ending.is_some()));
        let moved = old.as_ref().is_none_or(|old| old.game.ply() != new.game.ply());
        let ended = new.ending.is_some() && old.as_ref().is_none_or(|old| old.ending.is_none());
        if old.is_none() {
            self.introduce(&new);
        } else if moved || ended {
            self.remark = None;
        }
        if moved {
            if self.is_watching() {
                self.news.push(heading(&new));
            }
            self.news.push(News::Board(new.game.board().clone()));
        }
        self.note_absences(old.as_ref(), &new);
        if ended {
            self.news.extend(result_lines(&new));
        } else if let Some(turn) =
            new.turn().filter(|&turn| moved && (self.one_keyboard() || new.you != Some(turn)))
        {
            self.say(turn_line(turn));
        }
        if moved || ended {
            self.overtaken |= self.awaiting_answer && !moved;
            self.awaiting_answer = false;
        }
        let now = Instant::now();
        let clock = new.clock_ms.map(Duration::from_millis);
        self.warn_at = clock.and_then(|left| now.checked_add(left - WARNING.min(left / 2)));
        (self.shown, self.waiting, self.rematch_offered) = (Some((new, now)), None, false);
    }

    fn introduce(&mut self, snapshot: &Snapshot) {
        let Some(you) = snapshot.you else { return };
        let (opponent, shape) = (snapshot.seat(you.other()), snapshot.game.shape());
        if snapshot.ending.is_some() {
            self.remark("This match ended while you were away.".into());
        }
        if shape != Shape::CLASSIC {
            self.say(format!("The board is {shape}."));
        }
        if opponent.kind == Kind::Program {
            self.say(format!("{} is a program.", opponent.name));
        }
        self.news.extend(self.introduction(snapshot).map(News::Line));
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

    fn note_absences(&mut self, old: Option<&Snapshot>, new: &Snapshot) {
        for side in Mark::BOTH.into_iter().filter(|_| new.ending.is_none()) {
            let seat = new.seat(side);
            match (old.and_then(|old| old.seat(side).held_ms), seat.held_ms) {
                (None, Some(ms)) => {
                    self.say(away_line(seat.name.as_str(), Duration::from_millis(ms)))
                }
                (Some(_), None) => self.remark(format!("{} is back.", seat.name)),
                _ => {}
            }
        }
    }

    fn say(&mut self, line: String) {
        self.news.push(News::Line(line));
    }

    fn remark(&mut self, line: String) {
        self.remark = Some(line.clone());
        self.say(line);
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
