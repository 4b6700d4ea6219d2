//! Pings a quiet link, and gives up a silent or flooding one. Players and the wall both use it.

use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};
use ttt_protocol::{SILENCE_LIMIT, Snapshot};

use crate::net::goodbye::Goodbye;

const PING_AFTER: Duration = Duration::from_secs(5);
/// In a tournament's game every second may count, so a link that is down must be noticed sooner.
const PING_AFTER_IN_A_TOURNAMENT: Duration = Duration::from_secs(1);
/// A link is quiet once a ping has had no answer for this long.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);
const MAX_REFUSALS: u32 = 100;
const WINDOW: Duration = Duration::from_secs(10);

/// What a connection must do because nothing has happened.
pub(crate) enum Beat {
    Ping,
    /// The link may be down. It has been silent for this long.
    Quiet(Duration),
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Working,
    /// Nothing has been heard since this ping.
    Pinged(Instant),
    Quiet,
}

pub(crate) struct Heartbeat {
    last_heard: Instant,
    last_sent: Instant,
    last_ping: Instant,
    ping_after: Duration,
    link: Link,
    /// It is moved when it fires, not for every message.
    timer: Pin<Box<Sleep>>,
    unanswered_pings: u32,
    /// When the present window began, and the messages refused in it.
    refusals: (Instant, u32),
}

impl Heartbeat {
    pub(crate) fn new() -> Heartbeat {
        let now = Instant::now();
        let timer = Box::pin(sleep(PING_AFTER));
        Heartbeat {
            last_heard: now,
            last_sent: now,
            last_ping: now,
            ping_after: PING_AFTER,
            link: Link::Working,
            timer,
            unanswered_pings: 0,
            refusals: (now, 0),
        }
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.link == Link::Quiet
    }

    /// Sets the pace of the pings by the match that the client is shown.
    pub(crate) fn note_shown(&mut self, shown: &Snapshot) {
        if !shown.tournament || shown.you.is_none() || shown.ending.is_some() {
            self.ping_after = PING_AFTER;
        } else if self.ping_after != PING_AFTER_IN_A_TOURNAMENT {
            self.ping_after = PING_AFTER_IN_A_TOURNAMENT;
            self.timer.as_mut().reset(Instant::now());
        }
    }

    /// Returns the time, so that the caller need not ask for it again.
    pub(crate) fn note_heard(&mut self) -> Instant {
        self.last_heard = Instant::now();
        self.link = Link::Working;
        self.last_heard
    }

    pub(crate) fn note_sent(&mut self) {
        self.last_sent = Instant::now();
    }

    /// A pong that answers no ping counts as a refused message.
    pub(crate) fn note_pong(&mut self) -> Result<(), Goodbye> {
        if self.unanswered_pings == 0 {
            return self.note_refusal();
        }
        self.unanswered_pings -= 1;
        Ok(())
    }

    pub(crate) fn note_refusal(&mut self) -> Result<(), Goodbye> {
        let (since, count) = self.refusals;
        self.refusals =
            if since.elapsed() < WINDOW { (since, count + 1) } else { (Instant::now(), 1) };
        let flood = Goodbye::Flood { count: MAX_REFUSALS, seconds: WINDOW.as_secs() };
        if self.refusals.1 > MAX_REFUSALS { Err(flood) } else { Ok(()) }
    }

    /// Waits until there is something to do. Safe to cancel.
    pub(crate) async fn next_beat(&mut self) -> Result<Beat, Goodbye> {
        loop {
            self.timer.as_mut().await;
            let now = Instant::now();
            let give_up_at = self.last_heard + SILENCE_LIMIT;
            if now >= give_up_at {
                return Err(Goodbye::Silent);
            }
            let idle_since = self.last_heard.min(self.last_sent).max(self.last_ping);
            let ping_at = idle_since + self.ping_after;
            let mut wake_at = ping_at.min(give_up_at);
            if let Link::Pinged(at) = self.link {
                if now >= at + TIME_TO_ANSWER {
                    self.link = Link::Quiet;
                    return Ok(Beat::Quiet(now - self.last_heard));
                }
                wake_at = wake_at.min(at + TIME_TO_ANSWER);
            }
            if now >= ping_at {
                if self.link == Link::Working {
                    self.link = Link::Pinged(now);
                }
                self.last_ping = now;
                self.unanswered_pings += 1;
                return Ok(Beat::Ping);
            }
            self.timer.as_mut().reset(wake_at);
        }
    }
}
