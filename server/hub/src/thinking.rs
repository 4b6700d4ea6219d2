//! The time that each side of a match spends on its moves. It decides a level knockout pairing.

use std::time::Duration;

use ttt_protocol::Mark;

use crate::ids::Time;

/// The stopwatch for one move. It runs only while the mover's link works.
#[derive(Debug, Default)]
struct Turn {
    /// When the mover could first see the board.
    seen_at: Option<Time>,
    running_since: Option<Time>,
    /// The time on the stopwatch when it was last stopped.
    counted: Duration,
}

#[derive(Debug, Default)]
pub(crate) struct Thinking {
    turn: Turn,
    /// X's time and O's, since the server started.
    totals: [Duration; 2],
    /// The number of moves in each total.
    moves: [u32; 2],
}

impl Thinking {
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

    pub(crate) fn restart_turn(&mut self) {
        self.turn = Turn::default();
    }

    /// Adds the turn to the mover's total, and returns how long it counts as.
    ///
    /// A player can go on thinking with their link down, and the server cannot tell. So such a turn
    /// counts as at least the opponent's average move, though never as more than it lasted. Nobody
    /// can then become the quicker of the two by dropping their link.
    pub(crate) fn end_turn(&mut self, mover: Mark, now: Time) -> Duration {
        let opponent = mover.other();
        let average = self.totals[opponent] / self.moves[opponent].max(1);
        let whole_turn = now.saturating_sub(self.turn.seen_at.unwrap_or(now));
        let time = self.time_of_turn(now).max(average.min(whole_turn));
        // Only whole microseconds are stored, so only they may count.
        let time = Duration::from_micros(time.as_micros() as u64);
        self.totals[mover] += time;
        self.moves[mover] += 1;
        self.restart_turn();
        time
    }
}
