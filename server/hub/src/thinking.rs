//! The time that each side of a match spends on its moves. It decides a level knockout pairing.

use std::time::Duration;

use ttt_protocol::{Game, Mark};

use crate::ids::Time;
use crate::records::ThinkingRecord;

/// The stopwatch for one move. It runs only while the mover's link works.
#[derive(Debug, Default)]
struct Turn {
    /// When the mover could first see the board.
    seen_at: Option<Time>,
    running_since: Option<Time>,
    /// The time on the stopwatch when it was last stopped.
    counted: Duration,
    /// How long the turn had lasted when the server started.
    before_restart: Duration,
}

#[derive(Debug, Default)]
pub(crate) struct Thinking {
    turn: Turn,
    /// X's time and O's.
    totals: [Duration; 2],
    /// The number of moves in each total.
    moves: [u32; 2],
}

impl Thinking {
    /// Goes on after a restart, which counts as a link that was down for `downtime`.
    pub(crate) fn restore(saved: ThinkingRecord, game: &Game, downtime: Duration) -> Thinking {
        let ply = u32::from(game.ply());
        let moves =
            Mark::BOTH.map(|side| if side == game.first() { ply.div_ceil(2) } else { ply / 2 });
        let turn = Turn {
            seen_at: Some(Time::ZERO),
            running_since: None,
            counted: saved.turn,
            before_restart: saved.turn + downtime,
        };
        Thinking { turn, totals: saved.totals, moves }
    }

    pub(crate) fn totals(&self) -> [Duration; 2] {
        self.totals
    }

    pub(crate) fn time_of_turn(&self, now: Time) -> Duration {
        match self.turn.running_since {
            Some(since) => self.turn.counted + now.saturating_sub(since),
            None => self.turn.counted,
        }
    }

    pub(crate) fn start(&mut self, at: Time) {
        self.turn.seen_at.get_or_insert(at);
        self.turn.running_since.get_or_insert(at);
    }

    pub(crate) fn stop(&mut self, at: Time) {
        self.turn.counted = self.time_of_turn(at);
        self.turn.running_since = None;
    }

    /// Adds the turn to the mover's total, and returns how long it counts as.
    ///
    /// A player can go on thinking with their link down, and the server cannot tell. So such a turn
    /// counts as at least the opponent's average move, though never as more than it lasted. Nobody
    /// can then become the quicker of the two by dropping their link.
    pub(crate) fn end_turn(&mut self, mover: Mark, now: Time) -> Duration {
        let opponent = mover.other();
        let average = self.totals[opponent] / self.moves[opponent].max(1);
        let whole_turn =
            self.turn.before_restart + now.saturating_sub(self.turn.seen_at.unwrap_or(now));
        let time = self.time_of_turn(now).max(average.min(whole_turn));
        // Only whole microseconds are stored, so only they may count.
        let time = Duration::from_micros(time.as_micros() as u64);
        self.totals[mover] += time;
        self.moves[mover] += 1;
        self.turn = Turn::default();
        time
    }
}
