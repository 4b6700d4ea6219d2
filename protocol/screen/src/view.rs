//! What a screen shows at one moment.

use std::time::Duration;

use super::state::{Role, Screen, Time};
use super::words::{self, HURRY};
use ttt_protocol::{Mark, Snapshot};

/// The warning comes this long before a move's time runs out, or halfway if that is later.
const WARNING: Duration = Duration::from_secs(15);

/// Words, and the time that follows them.
#[derive(Debug, PartialEq)]
pub struct Countdown {
    /// Such as `The AI steps in after`.
    pub words: String,
    /// The time that is left now.
    pub left: Duration,
}

/// The words and the clocks around the board.
#[derive(Debug)]
pub struct View {
    /// One line that says what is going on.
    pub headline: String,
    /// The sentences under the headline. It may be empty.
    pub remark: String,
    /// The opponent's offer of a rematch. The remark has it too.
    pub rematch_offer: Option<String>,
    /// The pause's message, and the instructor's line.
    pub announcement: Option<String>,
    /// How soon the line goes.
    pub announcement_left: Option<Duration>,
    /// The clocks here stand still.
    pub is_paused: bool,
    /// A wait that will end by itself.
    pub countdown: Option<Countdown>,
    /// The time left for this move.
    pub clock: Option<Duration>,
    /// How long until the mover is warned. It is zero from then on.
    pub warning_in: Option<Duration>,
    /// The running score. A tournament has none.
    pub score: Option<String>,
    /// Our rank and points in a tournament, or our round in a knockout.
    pub standing: Option<String>,
    /// How much longer an arena starts games.
    pub arena_left: Option<Duration>,
}

impl View {
    /// Whether the mover's time is nearly over.
    pub fn is_urgent(&self) -> bool {
        self.warning_in == Some(Duration::ZERO)
    }

    /// How soon one of the clocks shows another second, if any is running.
    pub fn next_change(&self) -> Option<Duration> {
        if self.is_paused {
            return self.announcement_left;
        }
        let countdown = self.countdown.as_ref().map(|countdown| countdown.left);
        let clocks =
            [countdown, self.clock, self.warning_in, self.arena_left, self.announcement_left];
        let running = clocks.into_iter().flatten().filter(|left| !left.is_zero());
        running.map(|left| Duration::from_millis(u64::from(left.subsec_millis()) + 1)).min()
    }
}

impl Screen {
    /// What to show at this moment.
    pub fn view(&self, now: Time) -> View {
        let (announcement, announcement_left) = self.announcement(now);
        let now = self.game_time(now);
        let warning_in = self.warning_at().map(|at| at.saturating_sub(now));
        // During an outage an arena's time may stand still.
        let mut ends_at = None;
        if !self.finished && self.offline.is_none() {
            ends_at = self.tournament().and_then(|tournament| tournament.ends_at);
        }
        let casual_match = self.snapshot().filter(|snapshot| !snapshot.tournament);
        // The round names an opponent, so it must not stand over a game against someone else.
        let is_in_another_game = self.is_playing() && casual_match.is_some();
        let standing = self.tournament().and_then(|own| {
            let round = own.round.clone().filter(|_| !is_in_another_game);
            round.or(own.standing.clone())
        });
        View {
            headline: self.headline(warning_in == Some(Duration::ZERO)),
            remark: self.sentences().join(" "),
            rematch_offer: self.rematch_offer.clone(),
            announcement,
            announcement_left,
            is_paused: self.is_paused(),
            countdown: self.countdown(now),
            clock: self.move_clock(now),
            warning_in,
            score: casual_match.map(Snapshot::score),
            standing,
            arena_left: ends_at.map(|at| at.saturating_sub(now)),
        }
    }

    /// How the player did, in a few words, and perhaps why. It is `None` except on a result screen.
    pub fn verdict(&self) -> Option<(String, Option<String>)> {
        if self.finished
            && let Some(table) = self.table()
        {
            let own = self.own_line(&table.standings)?;
            let firsts = table.standings.iter().filter(|line| line.rank == 1).count();
            if own.rank == 1 && firsts == 1 {
                return Some(("You won the tournament".into(), None));
            }
            let place = words::place(own.rank, table.standings.len() as u32);
            return Some((format!("Your place: {place}"), None));
        }
        if !self.shows_result() || self.offline.is_some() {
            return None;
        }
        let (verdict, reason) = words::verdict(self.snapshot()?)?;
        Some((verdict.into(), reason))
    }

    /// The match whose clocks are running, as far as we know.
    fn live_match(&self) -> Option<&Snapshot> {
        if self.offline.is_some() || self.is_waiting() {
            return None;
        }
        self.snapshot().filter(|snapshot| snapshot.ending.is_none())
    }

    fn time_left(&self, now: Time, clock_ms: u64) -> Duration {
        Duration::from_millis(clock_ms).saturating_sub(now.saturating_sub(self.snapshot_at))
    }

    pub(super) fn move_clock(&self, now: Time) -> Option<Duration> {
        Some(self.time_left(now, self.live_match()?.clock_ms?))
    }

    pub(super) fn warning_at(&self) -> Option<Time> {
        let clock = Duration::from_millis(self.live_match()?.clock_ms?);
        self.snapshot_at.checked_add(clock.saturating_sub(WARNING.min(self.move_time / 2)))
    }

    /// In a tournament the wait begins at once, and must not hide the result.
    fn shows_result(&self) -> bool {
        let has_ended = self.snapshot().is_some_and(|snapshot| snapshot.ending.is_some());
        has_ended && (!self.is_waiting() || self.tournament.is_some() || self.is_watching())
    }

    fn headline(&self, urgent: bool) -> String {
        if let Some(line) = &self.offline {
            return line.clone();
        }
        if self.is_paused() {
            return "Paused. Every game and every clock stands still.".into();
        }
        if self.shows_table()
            && let Some(table) = self.table()
        {
            return words::table_title(table);
        }
        if !self.shows_result()
            && let Some(waiting) = self.waiting.as_ref()
        {
            return format!("Waiting for {}.", waiting.whom);
        }
        let Some(snapshot) = self.snapshot() else { return self.headline_without_match() };
        if let Some(ending) = snapshot.ending {
            ending.to_string()
        } else if self.role != Role::Player || snapshot.you != snapshot.turn() {
            words::turn(snapshot.game.turn())
        } else if urgent {
            HURRY.into()
        } else {
            "Your move".into()
        }
    }

    fn headline_without_match(&self) -> String {
        if let Some(challenge) = self.challenge() {
            format!("Waiting for {} to answer.", challenge.to)
        } else if self.is_in_lobby() {
            "Choose a classmate, or a game.".into()
        } else if self.is_at_work() {
            String::new()
        } else {
            "Connecting...".into()
        }
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.offline.is_some() {
            return sentences;
        }
        let wait_remark = self.waiting.as_ref().and_then(|waiting| waiting.remark.clone());
        let remark = self.remark.clone().or(wait_remark);
        if self.finished {
            sentences.extend(self.last_result.clone());
            sentences.extend(remark);
        } else if let Some(snapshot) = self.snapshot()
            && self.shows_result()
        {
            sentences.extend(remark);
            sentences.extend(self.rematch_offer.clone());
            sentences.extend(snapshot.explanation());
            sentences.extend(words::turning_point(snapshot, self.role));
            if let Some(waiting) = &self.waiting {
                sentences.push(format!("Waiting for {}.", waiting.whom));
            }
        } else if self.is_waiting() || self.is_at_home() {
            sentences.extend(remark.or(self.last_result.clone()));
        } else if let Some(snapshot) = self.snapshot()
            && snapshot.game.ply() < 2
        {
            sentences.extend(remark.or(self.last_result.clone()));
            sentences.extend(self.reason_for(snapshot));
            sentences.extend(words::introduction(snapshot, self.role));
            if self.has_lobby() && self.is_playing() && !self.is_playing_a_person() {
                sentences.push("Your classmates are in the lobby.".into());
            }
        } else {
            sentences.extend(remark);
        }
        sentences
    }

    /// Why a tournament's game has begun. For any other, the server says it.
    pub(super) fn reason_for(&self, snapshot: &Snapshot) -> Option<String> {
        let own = self.tournament().filter(|_| snapshot.tournament && snapshot.you.is_some())?;
        Some(format!("This game is in the tournament {}.", own.room))
    }

    fn countdown(&self, now: Time) -> Option<Countdown> {
        if let Some(at) = self.waiting.as_ref().and_then(|waiting| waiting.ai_at)
            && self.offline.is_none()
        {
            let words = "The AI steps in after".into();
            return Some(Countdown { words, left: at.saturating_sub(now) });
        }
        let snapshot = self.live_match()?;
        let side = Mark::BOTH.into_iter().find(|&side| snapshot.seat(side).held_ms.is_some())?;
        let seat = snapshot.seat(side);
        let mut left = self.time_left(now, seat.held_ms?);
        if self.is_watching() {
            let words = format!("{} is away: the seat is held for", seat.name);
            return Some(Countdown { words, left });
        }
        // The absent player's clock keeps running, and may run out first.
        if snapshot.turn() == Some(side) {
            left = left.min(self.move_clock(now).unwrap_or(left));
        }
        Some(Countdown { words: format!("{} is away: you win in", seat.name), left })
    }
}
