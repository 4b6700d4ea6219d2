//! Pings a quiet link, and gives up a silent or flooding one. Players and the wall both use it.

use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};
use ttt_protocol::SILENCE_LIMIT;

use crate::hub::dismissal::Dismissal;

const PING_AFTER: Duration = Duration::from_secs(5);
const MAX_REFUSALS: u32 = 100;
const WINDOW: Duration = Duration::from_secs(10);

pub(crate) struct Heartbeat {
    last_heard: Instant,
    last_sent: Instant,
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
            timer,
            unanswered_pings: 0,
            refusals: (now, 0),
        }
    }

    /// Returns the time, so that the caller need not ask for it again.
    pub(crate) fn note_heard(&mut self) -> Instant {
        self.last_heard = Instant::now();
        self.last_heard
    }

    pub(crate) fn note_sent(&mut self) {
        self.last_sent = Instant::now();
    }

    /// A pong that answers no ping counts as a refused message.
    pub(crate) fn note_pong(&mut self) -> Result<(), Dismissal> {
        if self.unanswered_pings == 0 {
            return self.note_refusal();
        }
        self.unanswered_pings -= 1;
        Ok(())
    }

    pub(crate) fn note_refusal(&mut self) -> Result<(), Dismissal> {
        let (since, count) = self.refusals;
        self.refusals =
            if since.elapsed() < WINDOW { (since, count + 1) } else { (Instant::now(), 1) };
        let flood = Dismissal::Flood { count: MAX_REFUSALS, seconds: WINDOW.as_secs() };
        if self.refusals.1 > MAX_REFUSALS { Err(flood) } else { Ok(()) }
    }

    /// Waits until a ping must be sent. Safe to cancel.
    pub(crate) async fn ping_due(&mut self) -> Result<(), Dismissal> {
        loop {
            self.timer.as_mut().await;
            let now = Instant::now();
            let give_up_at = self.last_heard + SILENCE_LIMIT;
            let ping_at = self.last_heard.min(self.last_sent) + PING_AFTER;
            if now >= give_up_at {
                return Err(Dismissal::Silent);
            }
            if now >= ping_at {
                self.timer.as_mut().reset(give_up_at.min(now + PING_AFTER));
                self.unanswered_pings += 1;
                return Ok(());
            }
            self.timer.as_mut().reset(ping_at);
        }
    }
}
