//! Tells from a waking of the loop whether the server has not been running, and for how long.

use std::time::Duration;

use tracing::warn;
use ttt_hub::{Date, Event, Time};
use ttt_protocol::SILENCE_LIMIT;

const STALL: Duration = Duration::from_secs(1);
/// In seconds. Less than this can come from rounding.
const SHORTEST_SLEEP: Date = 2;

/// What the clocks say when the loop wakes.
pub(crate) struct Waking {
    /// When the loop had committed its last batch.
    pub idle_since: Time,
    /// When its timer should have woken it, if one was set.
    pub due: Option<Time>,
    pub now: Time,
    /// How many seconds the machine's date is ahead of the hub's. On Linux and macOS only this
    /// shows that a laptop was shut, because their `Instant` does not count that time.
    pub slept: Date,
}

impl Waking {
    /// What the hub must be told before anything else, each with its time.
    pub(crate) fn events(&self) -> Vec<(Time, Event)> {
        let mut events = Vec::new();
        let late = self.due.map_or(Duration::ZERO, |due| self.now.saturating_sub(due));
        // A wait for the disk makes the loop late too, but meanwhile the links are kept alive.
        let silence = late.min(self.now - self.idle_since);
        if silence >= SILENCE_LIMIT || self.slept >= SILENCE_LIMIT.as_secs() as Date {
            events.push((self.idle_since, Event::LinksLost));
        }
        if late > STALL {
            warn!(?late, "the server stalled; every clock starts again");
            events.push((self.now, Event::Stalled));
        }
        if self.slept.abs() >= SHORTEST_SLEEP {
            events.push((self.now, Event::Slept(self.slept)));
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All times are in seconds.
    fn told(idle_since: u64, due: Option<u64>, now: u64, slept: Date) -> Vec<String> {
        let time = Duration::from_secs;
        let waking =
            Waking { idle_since: time(idle_since), due: due.map(time), now: time(now), slept };
        let describe = |(at, event): (Time, Event)| match event {
            Event::LinksLost => format!("links lost at {}", at.as_secs()),
            Event::Stalled => format!("stalled at {}", at.as_secs()),
            Event::Slept(seconds) => format!("slept {seconds}"),
            _ => panic!("no other event comes of a waking"),
        };
        waking.events().into_iter().map(describe).collect()
    }

    #[test]
    fn a_long_sleep_ends_the_links_when_it_began_whichever_clock_shows_it() {
        assert_eq!(told(10, Some(11), 11, 600), ["links lost at 10", "slept 600"]);
        assert_eq!(told(10, Some(11), 611, 0), ["links lost at 10", "stalled at 611"]);
    }

    #[test]
    fn a_short_sleep_a_slow_disk_and_a_clock_that_is_set_back_end_no_link() {
        assert_eq!(told(10, Some(11), 11, 14), ["slept 14"]);
        assert_eq!(told(10, Some(11), 25, 0), ["stalled at 25"]);
        assert_eq!(told(70, Some(11), 70, 0), ["stalled at 70"]);
        assert_eq!(told(10, Some(11), 11, -3600), ["slept -3600"]);
    }

    #[test]
    fn neither_rounding_nor_a_long_wait_with_no_timer_is_a_sleep() {
        assert!(told(10, Some(11), 11, 1).is_empty());
        assert!(told(10, None, 9000, -1).is_empty());
    }
}
